//! The operators and standard traits of vectors.

use core::fmt;
use core::iter::Sum;
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use crate::outline::outlined;
use crate::{Hashed, Real, Vec2, Vec3, hashed_fields};

macro_rules! operators {
    ($name:ident, $size:literal, $($axis:ident),*) => {
        impl<R: Real> Neg for $name<R> {
            type Output = Self;
            #[inline(always)]
            fn neg(self) -> Self {
                outlined!(a = self => Self { $($axis: -a.$axis),* })
            }
        }
        impl<R: Real> Add for $name<R> {
            type Output = Self;
            #[inline(always)]
            fn add(self, other: Self) -> Self {
                outlined!(a = self, b = other => Self { $($axis: a.$axis + b.$axis),* })
            }
        }
        impl<R: Real> Sub for $name<R> {
            type Output = Self;
            #[inline(always)]
            fn sub(self, other: Self) -> Self {
                outlined!(a = self, b = other => Self { $($axis: a.$axis - b.$axis),* })
            }
        }
        impl<R: Real> Mul<R> for $name<R> {
            type Output = Self;
            #[cfg_attr(not(microcontroller), inline)]
            fn mul(self, factor: R) -> Self {
                Self { $($axis: self.$axis * factor),* }
            }
        }
        impl<R: Real> Div<R> for $name<R> {
            type Output = Self;
            #[cfg_attr(not(microcontroller), inline)]
            fn div(self, divisor: R) -> Self {
                Self { $($axis: self.$axis / divisor),* }
            }
        }
        operators!(@assign $name, AddAssign<Self> add_assign add, SubAssign<Self> sub_assign sub);
        operators!(@assign $name, MulAssign<R> mul_assign mul, DivAssign<R> div_assign div);

        impl<R: Real> Sum for $name<R> {
            fn sum<I: Iterator<Item = Self>>(vectors: I) -> Self {
                vectors.fold(Self::ZERO, Add::add)
            }
        }
        impl<R: Copy> From<[R; $size]> for $name<R> {
            #[cfg_attr(not(microcontroller), inline)]
            fn from(components: [R; $size]) -> Self {
                Self::from_array(components)
            }
        }
        impl<R: Copy> From<$name<R>> for [R; $size] {
            #[cfg_attr(not(microcontroller), inline)]
            fn from(vector: $name<R>) -> Self {
                vector.to_array()
            }
        }
        impl<R: Real> fmt::Display for $name<R> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                write_list(&self.to_array(), formatter)
            }
        }
        impl<R: Hashed> Hashed for $name<R> {
            hashed_fields!($($axis),*);
        }
    };
    (@assign $name:ident, $($trait:ident<$other:ty> $assign:ident $method:ident),*) => {$(
        impl<R: Real> $trait<$other> for $name<R> {
            #[cfg_attr(not(microcontroller), inline)]
            fn $assign(&mut self, other: $other) {
                *self = self.$method(other);
            }
        }
    )*};
}

operators!(Vec2, 2, x, y);
operators!(Vec3, 3, x, y, z);

/// Writes `[a, b, c]`, passing precision and width on to each number.
pub(crate) fn write_list<R: Real>(values: &[R], formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
    let mut separator = "[";
    for value in values {
        formatter.write_str(separator)?;
        fmt::Display::fmt(value, formatter)?;
        separator = ", ";
    }
    formatter.write_str("]")
}
