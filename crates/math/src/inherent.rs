//! Inherent forms of the items that two traits give one type.
//!
//! `Fixed` is both `Ord` and [`Real`], so with `Real` in scope `x.max(y)` would be ambiguous (E0034).
//! An inherent item is found before either trait's.

use crate::{FastF32, Fixed, Real, Wide, WideFixed};

macro_rules! forward {
    ($type:ident as $trait:ident: $($name:ident($($argument:ident: $kind:ty),*) -> $result:ty;)*) => {
        impl $type {$(
            #[doc = concat!("The same as [`", stringify!($trait), "::", stringify!($name), "`].")]
            #[inline]
            pub fn $name(self $(, $argument: $kind)*) -> $result {
                $trait::$name(self $(, $argument)*)
            }
        )*}
    };
}

// Also in `Ord`.
forward!(Fixed as Real:
    min(other: Self) -> Self;
    max(other: Self) -> Self;
    clamp(low: Self, high: Self) -> Self;
);
forward!(WideFixed as Wide:
    min(other: Self) -> Self;
    max(other: Self) -> Self;
);

// Also in `Wide`, as a float is its own wide type.
forward!(FastF32 as Real:
    min(other: Self) -> Self;
    max(other: Self) -> Self;
    abs() -> Self;
    sqrt() -> Self;
    inv_sqrt() -> Self;
    exponent() -> i32;
    scale_pow2(power: i32) -> Self;
    to_f64() -> f64;
);

impl FastF32 {
    /// The same as [`Real::ZERO`].
    pub const ZERO: Self = <Self as Real>::ZERO;
    /// The same as [`Real::MAX`].
    pub const MAX: Self = <Self as Real>::MAX;
}
