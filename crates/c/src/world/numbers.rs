//! Conversions between the header's numbers and those of the interface.

use instep_interface::{self as rust, Number, ScalarKind, Vector};

use crate::convert::{FromRust, ToC, ToRust};
use crate::math::{Fixed, Pose, Quat, Real, Vec3};
use crate::robot::{NO_INDEX, index};
use crate::status::Result;

/// What every world of this library computes in.
///
/// cbindgen:ignore
pub(super) const SCALAR: ScalarKind = ScalarKind::Fixed;

/// `INSTEP_FIXED_NONE`, in a field whose number may be absent.
///
/// cbindgen:ignore
pub(super) const NONE: Fixed = Fixed { bits: i64::MIN };

impl Fixed {
    pub(super) fn number(&self) -> Number {
        self.get().into()
    }
}

impl Vec3 {
    pub(super) fn vector(&self) -> Vector {
        [self.x.number(), self.y.number(), self.z.number()]
    }
}

impl Quat {
    fn numbers(&self) -> [Number; 4] {
        [self.x.number(), self.y.number(), self.z.number(), self.w.number()]
    }
}

impl Pose {
    pub(super) fn pose(&self) -> rust::Pose {
        rust::Pose { position: self.position.vector(), rotation: self.rotation.numbers() }
    }
}

/// Implements [`ToRust`] by one of the methods above.
macro_rules! never_refused {
    ($($type:ty => $rust:ty, $method:ident;)*) => {$(
        impl ToRust<$rust> for $type {
            fn to_rust(&self) -> Result<$rust> {
                Ok(self.$method())
            }
        }
    )*};
}

never_refused! {
    Fixed => Number, number;
    Vec3 => Vector, vector;
    Quat => [Number; 4], numbers;
    Pose => rust::Pose, pose;
}

/// Only the interface's defaults are not held as `Fixed`, and they round to those of the engine.
impl FromRust<Number> for Fixed {
    fn from_rust(number: &Number) -> Self {
        number.as_fixed().unwrap_or_else(|| Real::saturating_from_f64(number.to_f64())).into()
    }
}

impl FromRust<Vector> for Vec3 {
    fn from_rust([x, y, z]: &Vector) -> Self {
        Self { x: x.to_c(), y: y.to_c(), z: z.to_c() }
    }
}

impl FromRust<[Number; 4]> for Quat {
    fn from_rust([x, y, z, w]: &[Number; 4]) -> Self {
        Self { x: x.to_c(), y: y.to_c(), z: z.to_c(), w: w.to_c() }
    }
}

impl FromRust<rust::Pose> for Pose {
    fn from_rust(pose: &rust::Pose) -> Self {
        Self { position: pose.position.to_c(), rotation: pose.rotation.to_c() }
    }
}

impl ToRust<Option<Number>> for Fixed {
    fn to_rust(&self) -> Result<Option<Number>> {
        Ok((self.bits != NONE.bits).then(|| self.number()))
    }
}

impl FromRust<Option<Number>> for Fixed {
    fn from_rust(number: &Option<Number>) -> Self {
        number.as_ref().map_or(NONE, ToC::to_c)
    }
}

impl ToRust<Option<u32>> for u32 {
    fn to_rust(&self) -> Result<Option<u32>> {
        Ok(index(*self))
    }
}

impl FromRust<Option<u32>> for u32 {
    fn from_rust(index: &Option<u32>) -> Self {
        index.unwrap_or(NO_INDEX)
    }
}

impl<T, C: ToRust<T>> ToRust<Vec<T>> for [C] {
    fn to_rust(&self) -> Result<Vec<T>> {
        self.iter().map(C::to_rust).collect()
    }
}
