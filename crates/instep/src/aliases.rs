//! One module for each scalar, in which no type has a parameter.

/// Arithmetic as an `f64`, in which every literal is one, so that `1 / 2` is a half.
#[doc(hidden)]
#[macro_export]
macro_rules! __arithmetic {
    ([$($done:tt)*]) => { $($done)* };
    // A `literal` fragment would take any minus for its sign.
    ([$($done:tt)*] - $($rest:tt)*) => { $crate::__arithmetic!([$($done)* -] $($rest)*) };
    ([$($done:tt)*] $number:literal $($rest:tt)*) => {
        $crate::__arithmetic!([$($done)* ($number as f64)] $($rest)*)
    };
    ([$($done:tt)*] ($($inner:tt)+) $($rest:tt)*) => {
        $crate::__arithmetic!([$($done)* ($crate::__arithmetic!([] $($inner)+))] $($rest)*)
    };
    ([$($done:tt)*] $other:tt $($rest:tt)*) => { $crate::__arithmetic!([$($done)* $other] $($rest)*) };
}

/// Takes the components of `vec3!` one by one. Those made only of literals, operators and brackets
/// go through `real!`, and the rest are left as they are.
#[doc(hidden)]
#[macro_export]
macro_rules! __components {
    ($module:ident [$($done:expr,)*] $(,)?) => {
        $crate::math::Vec3::<$crate::$module::Number>::new($($done),*)
    };
    ($module:ident $done:tt $($input:tt)+) => {
        $crate::__components!(@scan [$module $done $($input)+] [] [] $($input)+,)
    };

    // The state is: where this component began, its tokens so far, and those yet to check in brackets.
    (@scan [$module:ident [$($done:tt)*] $($input:tt)+] [$($seen:tt)+] [] , $($rest:tt)*) => {
        $crate::__components!(@next $module [$($done)* $crate::$module::real!($($seen)+),] $($input)+)
    };
    (@scan $start:tt [$($seen:tt)*] [] $next:tt $($rest:tt)*) => {
        $crate::__components!(@scan $start [$($seen)* $next] [$next] $($rest)*)
    };
    (@scan $start:tt $seen:tt [($($inner:tt)+) $($check:tt)*] $($rest:tt)*) => {
        $crate::__components!(@scan $start $seen [$($inner)+ $($check)*] $($rest)*)
    };
    (@scan $start:tt $seen:tt [- $($check:tt)*] $($rest:tt)*) => {
        $crate::__components!(@scan $start $seen [$($check)*] $($rest)*)
    };
    (@scan $start:tt $seen:tt [+ $($check:tt)*] $($rest:tt)*) => {
        $crate::__components!(@scan $start $seen [$($check)*] $($rest)*)
    };
    (@scan $start:tt $seen:tt [* $($check:tt)*] $($rest:tt)*) => {
        $crate::__components!(@scan $start $seen [$($check)*] $($rest)*)
    };
    (@scan $start:tt $seen:tt [/ $($check:tt)*] $($rest:tt)*) => {
        $crate::__components!(@scan $start $seen [$($check)*] $($rest)*)
    };
    (@scan $start:tt $seen:tt [$number:literal $($check:tt)*] $($rest:tt)*) => {
        $crate::__components!(@scan $start $seen [$($check)*] $($rest)*)
    };
    (@scan [$module:ident [$($done:tt)*] $value:expr $(, $($input:tt)*)?] $($rest:tt)*) => {
        $crate::__components!($module [$($done)* $value,] $($($input)*)?)
    };
    (@next $module:ident $done:tt $taken:expr $(, $($input:tt)*)?) => {
        $crate::__components!($module $done $($($input)*)?)
    };
}

macro_rules! scalar_module {
    // `$d` is a dollar sign, for the macros that this one defines. `$convert` makes the scalar of a
    // literal, and `$round` of an `f64` whose magnitude is below `$limit`.
    (
        $d:tt $(#[$doc:meta])* $module:ident: $scalar:ty, $real:ident, $vec3:ident,
        |$value:ident| $convert:tt, |$double:ident < $limit:tt| $round:tt
    ) => {
        #[doc(hidden)]
        #[macro_export]
        macro_rules! $real {
            (@parsed $d tokens:tt $d $value:literal) => $convert;
            (@parsed [$d($d token:tt)+] $d other:expr) => {
                const {
                    let $double: f64 = $crate::__arithmetic!([] $d($d token)+);
                    ::core::assert!($double.abs() < $limit, "the constant is out of this scalar's range");
                    $round
                }
            };
            (@parse $d tokens:tt $d whole:expr) => {
                $crate::$module::real!(@parsed $d tokens $d whole)
            };
            (@ $d($d token:tt)*) => {
                ::core::compile_error!("expected one constant expression")
            };
            ($d($d token:tt)+) => {
                $crate::$module::real!(@parse [$d($d token)+] $d($d token)+)
            };
        }

        #[doc(hidden)]
        #[macro_export]
        macro_rules! $vec3 {
            ($d($d token:tt)+) => {
                $crate::__components!($module [] $d($d token)+)
            };
        }

        $(#[$doc])*
        pub mod $module {
            /// A constant of this scalar, from a decimal literal: `real!(0.5)`, `real!(-3)`.
            ///
            /// It also takes arithmetic on literals and `f64` constants: `real!(1 / 3)`. That is done
            /// in `f64` at compile time, and does not compile if the result is out of range.
            #[doc(inline)]
            pub use $real as real;
            /// A vector of this scalar: `vec3!(0, 0.5, -3)`, `vec3!(-x, 1 / 3, speed * time)`.
            ///
            /// A component is a literal, arithmetic on literals as in [`real!`], or any expression
            /// of type [`Number`]. The vector is a constant if its components are.
            #[doc(inline)]
            pub use $vec3 as vec3;

            pub use crate::math::{Real, Rng};
            pub use crate::{
                BodyId, BodyKind, Capacity, ColliderId, Combine, Error, Falloff, Filter, JointId, Layers,
                Locks, Overlap,
            };

            /// The scalar.
            pub type Number = $scalar;
            /// A world on the heap.
            #[cfg(feature = "alloc")]
            pub type World = crate::World<Number, crate::Heap>;
            /// A world in a storage declared with [`inline_storage!`](crate::inline_storage).
            pub type InlineWorld<S> = crate::World<Number, S>;
            /// A snapshot of a world on the heap.
            #[cfg(feature = "alloc")]
            pub type Snapshot = crate::Snapshot<Number, crate::Heap>;
            /// Snapshots of the last `N` steps of a world on the heap.
            #[cfg(feature = "alloc")]
            pub type History<const N: usize> = crate::History<Number, crate::Heap, N>;
            /// [`GeometrySet`](crate::GeometrySet) in this scalar.
            #[cfg(all(feature = "alloc", feature = "serde"))]
            pub type GeometrySet = crate::GeometrySet<Number>;
            /// A [`Shape`](crate::shapes::Shape) that is a primitive, or whose tables are constants.
            pub type Shape = crate::shapes::Shape<'static, Number>;
            /// [`BodyRef`](crate::BodyRef) in this scalar.
            pub type BodyRef<'a> = crate::BodyRef<'a, Number>;
            /// [`JointRef`](crate::JointRef) in this scalar.
            pub type JointRef<'a> = crate::JointRef<'a, Number>;
            /// [`ContactRef`](crate::ContactRef) in this scalar.
            pub type ContactRef<'a> = crate::ContactRef<'a, Number>;
            /// [`VehicleRef`](crate::VehicleRef) in this scalar.
            pub type VehicleRef<'a> = crate::VehicleRef<'a, Number>;
            /// [`WheelRef`](crate::WheelRef) in this scalar.
            pub type WheelRef<'a> = crate::WheelRef<'a, Number>;
            /// [`SoftRef`](crate::SoftRef) in this scalar.
            pub type SoftRef<'a> = crate::SoftRef<'a, Number>;
            /// [`Coupling`](crate::Coupling) in this scalar, which names its leader by id.
            pub type Coupling = crate::Coupling<Number, JointId>;
            /// [`Mark`](crate::Mark) in this scalar.
            pub type Mark<'a> = crate::Mark<'a, Number>;

            aliases!(math: Aabb, Mat3, Pose, Quat, Ray, Vec2, Vec3);
            aliases!(shapes: Geometry, MassProperties);
            aliases!(solver: Freedom, JointKind, Motor, Pd, Settings, Spring, Target);
            aliases!(: Body, Camera, Character, Collider, Event, Joint, Mass, Material, Mount);
            aliases!(: CharacterState, Closest, ContactInfo, ContactPoint, Ground, Hit);
            aliases!(: Blast, Imu, ImuReading, SlipCurve, Tyre, Vehicle, Water, Wheel);
            aliases!(: Pin, SoftBody, SoftHit, SoftProperties, SoftShape);
        }
    };
}

macro_rules! aliases {
    ($module:ident: $($name:ident),*) => {$(
        #[doc = concat!("[`", stringify!($name), "`](crate::", stringify!($module), "::", stringify!($name), ") in this scalar.")]
        pub type $name = crate::$module::$name<Number>;
    )*};
    (: $($name:ident),*) => {$(
        #[doc = concat!("[`", stringify!($name), "`](crate::", stringify!($name), ") in this scalar.")]
        pub type $name = crate::$name<Number>;
    )*};
}

scalar_module!($
    /// Everything in Q32.32 fixed point: the same bits on every machine, with or without an FPU.
    fixed: crate::math::Fixed, __fixed_real, __fixed_vec3, |value| { $crate::math::fixed!($value) },
    |double < 2_147_483_648.0| { $crate::math::Fixed::saturating_from_f64(double) }
);
scalar_module!($
    /// Everything in `f32`: the fastest, and the same bits wherever IEEE 754 holds.
    float32: f32, __f32_real, __f32_vec3, |value| { $value as f32 },
    |double < { f32::MAX as f64 }| { double as f32 }
);
scalar_module!($
    /// Everything in `f64`.
    float64: f64, __f64_real, __f64_vec3, |value| { $value as f64 },
    |double < { f64::INFINITY }| { double }
);
scalar_module!($
    /// Everything in `f32` with cheap, rough trigonometry, for a Cortex-M4F.
    fast_float32: crate::math::FastF32, __fast_real, __fast_vec3, |value| { $crate::math::FastF32($value as f32) },
    |double < { f32::MAX as f64 }| { $crate::math::FastF32(double as f32) }
);
