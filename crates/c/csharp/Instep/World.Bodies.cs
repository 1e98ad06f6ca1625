#nullable enable

using System;

namespace Instep
{
    public sealed partial class World
    {
        /// <summary>Whether an id names a body that is in the world now.</summary>
        public bool Contains(BodyId body) => Checked(Native.instep_body_exists(Id, body, out var exists), exists);

        /// <summary>Adds a body with no collider.</summary>
        public BodyId AddBody(in BodyDef def) =>
            Checked(Native.instep_body_create(Id, def, default, 0, out var id), id);

        /// <summary>Adds a body with one collider, which is the default one unless it is given.</summary>
        public BodyId AddBody(in BodyDef def, Shape shape, in ColliderDef? collider = null) =>
            Checked(Native.instep_body_create(Id, def, Collider(shape, collider), 1, out var id), id, shape);

        /// <summary>Adds a body with several colliders, which get the ordinals from 0.</summary>
        public BodyId AddBody(in BodyDef def, params (Shape Shape, ColliderDef Def)[] colliders)
        {
            Span<ColliderDef> defs = Array.ConvertAll(colliders, collider => Collider(collider.Shape, collider.Def));
            Status status = Native.instep_body_create(Id, def, in defs.Start(), defs.Size(), out var id);
            GC.KeepAlive(colliders);
            return Checked(status, id);
        }

        /// <summary>Removes a body of any kind, with its colliders, joints and wheels.</summary>
        public void RemoveBody(BodyId body) => Check(Native.instep_body_destroy(Id, body));

        /// <summary>Reads one body.</summary>
        public BodyState GetBodyState(BodyId body) =>
            Checked(Native.instep_body_get_state(Id, body, out var state), state);

        /// <summary>Lists every body, in order of index.</summary>
        public Span<BodyId> GetBodies(ref BodyId[] buffer) =>
            Listed(Native.instep_world_bodies(Id, ref buffer, out var count), buffer, count);

        /// <summary>Lists the bodies that the last step moved.</summary>
        public Span<BodyId> GetMovedBodies(ref BodyId[] buffer) =>
            Listed(Native.instep_world_moved_bodies(Id, ref buffer, out var count), buffer, count);

        /// <summary>Writes the pose of each body to a span of the same length.</summary>
        public void ReadPoses(ReadOnlySpan<BodyId> bodies, Span<Pose> poses) => Check(Native.instep_world_read_poses(
            Id, in bodies.Start(), ref poses.Start(), Interop.SameSize(bodies.Length, poses.Length)));

        /// <summary>Writes the pose of each body in floats, for drawing, to a span of the same length.</summary>
        public void ReadFloatPoses(ReadOnlySpan<BodyId> bodies, Span<FloatPose> poses) => Check(
            Native.instep_world_read_float_poses(
                Id, in bodies.Start(), ref poses.Start(), Interop.SameSize(bodies.Length, poses.Length)));

        /// <summary>Writes the pose and velocities of each body to a span of the same length.</summary>
        public void ReadMotions(ReadOnlySpan<BodyId> bodies, Span<Motion> motions) => Check(
            Native.instep_world_read_motions(
                Id, in bodies.Start(), ref motions.Start(), Interop.SameSize(bodies.Length, motions.Length)));

        /// <summary>Puts a body somewhere at once, meeting nothing on the way.</summary>
        public void SetPose(BodyId body, Pose pose) => Check(Native.instep_body_set_pose(Id, body, pose));

        /// <summary>Has the next step carry a kinematic body there, pushing what is in the way.</summary>
        public void MoveTo(BodyId body, Pose pose) => Check(Native.instep_body_move_to(Id, body, pose));

        /// <summary>Sets the velocity of a body's centre of mass, in m/s.</summary>
        public void SetVelocity(BodyId body, Vec3 velocity) =>
            Check(Native.instep_body_set_velocity(Id, body, velocity));

        /// <summary>Sets a body's spin about world axes, in rad/s.</summary>
        public void SetAngularVelocity(BodyId body, Vec3 spin) =>
            Check(Native.instep_body_set_angular_velocity(Id, body, spin));

        /// <summary>Sets what moves a body.</summary>
        public void SetKind(BodyId body, BodyKind kind) => Check(Native.instep_body_set_kind(Id, body, kind));

        /// <summary>Sets where a body's mass comes from.</summary>
        public void SetMass(BodyId body, in Mass mass) => Check(Native.instep_body_set_mass(Id, body, mass));

        /// <summary>Sets the rates at which a body's velocity and its spin decay, per second.</summary>
        public void SetDamping(BodyId body, Fixed linear, Fixed angular) =>
            Check(Native.instep_body_set_damping(Id, body, linear, angular));

        /// <summary>Sets the multiple of gravity that a body feels.</summary>
        public void SetGravityScale(BodyId body, Fixed scale) =>
            Check(Native.instep_body_set_gravity_scale(Id, body, scale));

        /// <summary>Sets a body's locks, and stops any motion on those axes.</summary>
        public void SetLocks(BodyId body, Locks locks) => Check(Native.instep_body_set_locks(Id, body, locks));

        /// <summary>Sets whether a body is swept as closely as a bullet needs.</summary>
        public void SetCcd(BodyId body, bool ccd) => Check(Native.instep_body_set_ccd(Id, body, ccd));

        /// <summary>Sets whether one-way platforms let a body fall through.</summary>
        public void SetDropsThrough(BodyId body, bool drops) =>
            Check(Native.instep_body_set_drops_through(Id, body, drops));

        /// <summary>Sets whether a body stays awake however still it is.</summary>
        public void SetNeverSleep(BodyId body, bool never) =>
            Check(Native.instep_body_set_never_sleep(Id, body, never));

        /// <summary>Sets whether a body takes part in the simulation.</summary>
        public void SetEnabled(BodyId body, bool enabled) => Check(Native.instep_body_set_enabled(Id, body, enabled));

        /// <summary>Sets a body's tag. Unlike the other changes, this does not wake it.</summary>
        public void SetTag(BodyId body, ulong tag) => Check(Native.instep_body_set_tag(Id, body, tag));

        /// <summary>Stops two bodies from colliding with, or sensing, each other; or lets them again.</summary>
        public void SetExcluded(BodyId body, BodyId other, bool excluded) =>
            Check(Native.instep_body_set_excluded(Id, body, other, excluded));

        /// <summary>Wakes a body and its island.</summary>
        public void Wake(BodyId body) => Check(Native.instep_body_wake(Id, body));

        /// <summary>
        /// Pushes a dynamic body on its centre of mass through the next step, in newtons and world axes.
        /// </summary>
        public void ApplyForce(BodyId body, Vec3 force) => Check(Native.instep_body_apply_force(Id, body, force));

        /// <summary>Pushes a dynamic body on a point in the world through the next step.</summary>
        public void ApplyForce(BodyId body, Vec3 force, Vec3 point) =>
            Check(Native.instep_body_apply_force_at(Id, body, force, point));

        /// <summary>Turns a dynamic body through the next step, in newton metres.</summary>
        public void ApplyTorque(BodyId body, Vec3 torque) => Check(Native.instep_body_apply_torque(Id, body, torque));

        /// <summary>Strikes a dynamic body on its centre of mass at once, in newton seconds.</summary>
        public void ApplyImpulse(BodyId body, Vec3 impulse) =>
            Check(Native.instep_body_apply_impulse(Id, body, impulse));

        /// <summary>Strikes a dynamic body on a point in the world at once.</summary>
        public void ApplyImpulse(BodyId body, Vec3 impulse, Vec3 point) =>
            Check(Native.instep_body_apply_impulse_at(Id, body, impulse, point));

        /// <summary>Spins a dynamic body at once, in newton metre seconds.</summary>
        public void ApplyAngularImpulse(BodyId body, Vec3 impulse) =>
            Check(Native.instep_body_apply_angular_impulse(Id, body, impulse));
    }
}
