//! What a world accepts. Inside these limits no intermediate value overflows `Fixed`.

use core::fmt;

use instep_math::{Real, lit};

macro_rules! quantities {
    ($($variant:ident: $name:literal, $low:literal ..= $high:literal $unit:literal;)*) => {
        /// Something that a world accepts only within a range. Its text gives that range.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        #[non_exhaustive]
        pub enum Quantity {
            $(#[doc = concat!("The ", $name, ": ", $low, " to ", $high, $unit, ".")] $variant,)*
        }

        impl Quantity {
            #[inline(always)]
            pub(crate) fn range<R: Real>(self) -> (R, R) {
                match self {
                    $(Self::$variant => (lit!($low), lit!($high)),)*
                }
            }
        }

        impl fmt::Display for Quantity {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str(match self {
                    $(Self::$variant => concat!("the ", $name, " must be ", $low, " to ", $high, $unit),)*
                })
            }
        }
    };
}

quantities! {
    Position: "position on each axis", -1_000_000 ..= 1_000_000 " m";
    Offset: "offset from the body's origin on each axis", -2_000 ..= 2_000 " m";
    Speed: "speed", 0 ..= 1_000 " m/s";
    SurfaceSpeed: "surface speed from spin", 0 ..= 1_000 " m/s";
    Mass: "mass", 0.0001 ..= 1_000_000_000 " kg";
    Density: "density", 0.000001 ..= 1_000_000_000 " kg/m³";
    MovingSize: "longest side of a moving body", 0.01 ..= 250 " m";
    StaticSize: "longest side of a shape", 0.001 ..= 2_000 " m";
    Thickness: "shortest side of a solid", 0.001 ..= 2_000 " m";
    Gyration: "radius of gyration", 0.0001 ..= 250 " m";
    Slope: "steepest slope", 0 ..= 1.5 " rad";
    Stride: "step height or snap distance", 0 ..= 250 " m";
    PushForce: "push force", 0 ..= 1_000_000_000 " N";
    Friction: "friction", 0 ..= 10 "";
    Restitution: "restitution", 0 ..= 1 "";
    RollingFriction: "rolling or spinning friction", 0 ..= 10 " m";
    Angle: "angle of a joint", -1_000_000 ..= 1_000_000 " rad";
    Relief: "span from a field's lowest height to its highest", 0 ..= 2_000 " m";
    BlastRadius: "radius of a blast", 0.001 ..= 2_000 " m";
    Grip: "grip of a character", 0 ..= 10_000 " m/s²";
    CrushForce: "crush force", 0 ..= 1_000_000_000 " N";
    Height: "height of a character beyond its width", 0 ..= 250 " m";
    Throttle: "throttle", -1 ..= 1 "";
    Brake: "brake or handbrake", 0 ..= 1 "";
    Steer: "steering", -1 ..= 1 "";
    MaxSteer: "greatest steering angle", 0 ..= 1.5 " rad";
    Torque: "torque of an engine or of brakes", 0 ..= 1_000_000_000 " N·m";
    DifferentialLock: "differential lock", 0 ..= 1 "";
    WheelCount: "number of a vehicle's wheels", 1 ..= 256 "";
    WheelPosition: "position of a wheel on each axis", -250 ..= 250 " m";
    WheelRadius: "radius of a wheel", 0.005 ..= 25 " m";
    WheelWidth: "width of a wheel", 0.001 ..= 25 " m";
    WheelInertia: "inertia of a wheel", 0.00000001 ..= 1_000_000_000 " kg·m²";
    SuspensionTravel: "travel of a suspension", 0 ..= 25 " m";
    SuspensionFrequency: "frequency of a suspension", 0.05 ..= 50 " Hz";
    SuspensionDamping: "damping ratio of a suspension", 0 ..= 10 "";
    AntiRoll: "stiffness of an anti-roll bar", 0 ..= 100 " times its spring's";
    TorqueShare: "share of a torque", 0 ..= 1_000 "";
    RollingResistance: "rolling resistance", 0 ..= 1 "";
    Slip: "slip at a point of a tyre curve", 0.001 ..= 10 "";
    TyreGrip: "grip at a point of a tyre curve", 0.01 ..= 2 "";
    Drag: "drag of water", 0 ..= 1_000 " per second";
    Scatter: "distance of a particle from its soft body on each axis", -1_024 ..= 1_024 " m";
}
