//! Products and quotients with a primitive number on the left: `2 * x`, `1 / x`, `2 * v`, `0.5 * v`.
//!
//! `Fixed`, `FastF32` and the vectors must each keep a single `Mul` and a single `Div`. Rust infers
//! the right side of `x * lit!(0.5)`, `x * 2.into()` and `v * rng.unit()` only while there is one
//! candidate, so an `impl` for `x * 2` or `x * v` would stop those from compiling. Primitives
//! already have several.

use core::ops::{Div, Mul};

use crate::{FastF32, Fixed, Real, Vec2, Vec3};

macro_rules! integer_and_scalar {
    ($($scalar:ident),*) => {$(
        /// `from_int(n) * x`, which rounds and overflows as any product does.
        impl Mul<$scalar> for i32 {
            type Output = $scalar;
            #[inline]
            fn mul(self, factor: $scalar) -> $scalar {
                $scalar::from_int(self) * factor
            }
        }
        /// `from_int(n) / x`, which rounds and overflows as any quotient does.
        impl Div<$scalar> for i32 {
            type Output = $scalar;
            #[inline]
            fn div(self, divisor: $scalar) -> $scalar {
                $scalar::from_int(self) / divisor
            }
        }
    )*};
}

integer_and_scalar!(Fixed, FastF32);

macro_rules! number_and_vector {
    ($vector:ident: $($float:ident),*) => {
        /// `v * from_int(n)`.
        impl<R: Real> Mul<$vector<R>> for i32 {
            type Output = $vector<R>;
            #[inline]
            fn mul(self, vector: $vector<R>) -> $vector<R> {
                vector * R::from_int(self)
            }
        }
        $(impl Mul<$vector<$float>> for $float {
            type Output = $vector<$float>;
            #[inline]
            fn mul(self, vector: $vector<$float>) -> $vector<$float> {
                vector * self
            }
        })*
    };
}

number_and_vector!(Vec2: f32, f64);
number_and_vector!(Vec3: f32, f64);
