#nullable enable

using System;

namespace Instep
{
    public sealed partial class World
    {
        /// <summary>Gives a dynamic body wheels. The body's id then names the vehicle.</summary>
        public void AddVehicle(BodyId body, in VehicleDef def, ReadOnlySpan<WheelDef> wheels) =>
            Check(Native.instep_vehicle_create(Id, body, def, in wheels.Start(), wheels.Size()));

        /// <summary>Takes a vehicle's wheels away, and leaves its body.</summary>
        public void RemoveVehicle(BodyId vehicle) => Check(Native.instep_vehicle_destroy(Id, vehicle));

        /// <summary>Sets a vehicle's controls, which hold until they are set again.</summary>
        public void Drive(BodyId vehicle, Fixed throttle, Fixed brake, Fixed steer) =>
            Check(Native.instep_vehicle_drive(Id, vehicle, throttle, brake, steer));

        /// <summary>Reads how a vehicle moves.</summary>
        public VehicleState GetVehicleState(BodyId vehicle) =>
            Checked(Native.instep_vehicle_get_state(Id, vehicle, out var state), state);

        /// <summary>Reads what a vehicle is, and how it is driven.</summary>
        public VehicleDef GetVehicle(BodyId vehicle) =>
            Checked(Native.instep_vehicle_get_def(Id, vehicle, out var def), def);

        /// <summary>Replaces what a vehicle is, and how it is driven.</summary>
        public void SetVehicle(BodyId vehicle, in VehicleDef def) =>
            Check(Native.instep_vehicle_set_def(Id, vehicle, def));

        /// <summary>Lists a vehicle's wheels, in the order that they were given.</summary>
        public Span<WheelState> GetWheels(BodyId vehicle, ref WheelState[] buffer) =>
            Listed(Native.instep_vehicle_wheels(Id, vehicle, ref buffer, out var count), buffer, count);

        /// <summary>Replaces one wheel. They are numbered from 0.</summary>
        public void SetWheel(BodyId vehicle, uint number, in WheelDef def) =>
            Check(Native.instep_vehicle_set_wheel(Id, vehicle, number, def));
    }
}
