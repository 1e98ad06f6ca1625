//! Products and quotients with a primitive number on the left: `2 * x`, `1 / x`, `2 * v`, `0.5 * v`.
//!
//! Rust infers the right side of `x * lit!(0.5)`, `x * 2.into()` and `x * rng.unit()` only while the left
//! side has a single `Mul`. Primitives already have several. A second for `Fixed` or `FastF32`
//! would stop such code from compiling, so `x * 2` and `x * v` wait for the feature `mixed-operators`.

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
        number_and_vector!(@scalars $vector: $($float),*);
    };
    (@scalars $vector:ident: $($float:ident),*) => {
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

#[cfg(feature = "mixed-operators")]
mod second_impls {
    use core::ops::{DivAssign, MulAssign};

    use super::*;

    macro_rules! scalar_and_integer {
        ($scalar:ident: $($operator:ident $method:ident $assign:ident $assign_method:ident),*) => {$(
            /// By `from_int(n)`.
            impl $operator<i32> for $scalar {
                type Output = Self;
                #[inline]
                fn $method(self, n: i32) -> Self {
                    $operator::$method(self, Self::from_int(n))
                }
            }
            impl $assign<i32> for $scalar {
                #[inline]
                fn $assign_method(&mut self, n: i32) {
                    *self = $operator::$method(*self, n);
                }
            }
        )*};
    }

    scalar_and_integer!(Fixed: Mul mul MulAssign mul_assign, Div div DivAssign div_assign);
    scalar_and_integer!(FastF32: Mul mul MulAssign mul_assign, Div div DivAssign div_assign);
    number_and_vector!(@scalars Vec2: Fixed, FastF32);
    number_and_vector!(@scalars Vec3: Fixed, FastF32);
}
