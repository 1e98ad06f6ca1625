//! Q32.32 fixed point, in integers only.

mod angle;
mod divide;
mod elementary;
mod multiply;
mod power;
mod root;
mod scalar;
pub(crate) mod sum;
mod text;
mod wide;

use core::iter::Sum;
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Rem, Sub, SubAssign};

use fixed::types::I32F32;

pub use wide::WideFixed;

/// A Q32.32 number: from -2^31 to just under 2^31, in steps of 2^-32 (about 2.3e-10).
///
/// Most methods come from [`Real`](crate::Real). Debug and release builds behave alike, nothing
/// panics, and no later version will change a result.
///
/// | Case | Result |
/// |---|---|
/// | Rounding of `*`, `/` and roots | To nearest, halves away from zero, so `(-a) * b == -(a * b)` |
/// | Overflow of `+`, `-`, `*` | Wraps. Checked and saturating forms exist |
/// | Overflow of `/`, division by zero | `MAX` or `MIN`, by sign; `0 / 0` is 0 |
/// | Square root of a negative number | 0 |
///
/// Building with `--cfg instep_trap_overflow` turns every wrap into a panic, for tests.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Fixed(I32F32);

/// Takes the value from an `overflowing_` operation.
#[inline(always)]
#[cfg_attr(instep_trap_overflow, track_caller)]
fn wrap<T>((value, overflowed): (T, bool)) -> T {
    assert!(!(cfg!(instep_trap_overflow) && overflowed), "fixed-point overflow");
    value
}

impl Fixed {
    /// The number `bits / 2^32`.
    #[inline(always)]
    pub const fn from_bits(bits: i64) -> Self {
        Self(I32F32::from_bits(bits))
    }

    /// The number times 2^32.
    #[inline(always)]
    pub const fn to_bits(self) -> i64 {
        self.0.to_bits()
    }

    /// An integer, exactly.
    #[inline]
    pub const fn from_int(value: i32) -> Self {
        Self::from_bits((value as i64) << 32)
    }

    /// The nearest value, with halves away from zero, saturating. NaN gives zero.
    #[inline]
    pub const fn saturating_from_f64(value: f64) -> Self {
        let scaled = value * 4_294_967_296.0;
        let whole = scaled as i64;
        let twice_the_rest = (scaled - whole as f64) * 2.0;
        Self::from_bits(whole.saturating_add(twice_the_rest as i64))
    }

    /// The nearest `f32`.
    #[inline]
    pub const fn to_f32(self) -> f32 {
        self.to_bits() as f32 / 4_294_967_296.0
    }

    /// The sum, wrapping even where overflow is trapped.
    #[inline]
    pub const fn wrapping_add(self, other: Self) -> Self {
        Self::from_bits(self.to_bits().wrapping_add(other.to_bits()))
    }

    /// The difference, wrapping even where overflow is trapped.
    #[inline]
    pub const fn wrapping_sub(self, other: Self) -> Self {
        Self::from_bits(self.to_bits().wrapping_sub(other.to_bits()))
    }

    /// The product, wrapping even where overflow is trapped.
    #[inline]
    pub fn wrapping_mul(self, other: Self) -> Self {
        WideFixed::product(self, other).wrapping_narrow()
    }

    /// The square root, or `None` for a negative number.
    #[inline]
    pub fn checked_sqrt(self) -> Option<Self> {
        (self.to_bits() >= 0).then(|| crate::Real::sqrt(self))
    }

    /// The natural logarithm, or `None` for zero or a negative number.
    #[inline]
    pub fn checked_ln(self) -> Option<Self> {
        (self.to_bits() > 0).then(|| elementary::ln(self))
    }

    /// The value with this sign and raw magnitude, if there is one.
    #[inline]
    fn from_magnitude(negative: bool, magnitude: u64) -> Option<Self> {
        let bits = if negative {
            0_i64.checked_sub_unsigned(magnitude)
        } else {
            i64::try_from(magnitude).ok()
        };
        bits.map(Self::from_bits)
    }

    /// The end of the range on one side of zero.
    #[inline]
    const fn limit(negative: bool) -> Self {
        Self::from_bits(if negative { i64::MIN } else { i64::MAX })
    }
}

impl Ord for Fixed {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> core::cmp::Ordering {
        self.to_bits().cmp(&other.to_bits())
    }
}

// Spelt out so that lightly optimised builds compare once, without forming an `Ordering`.
impl PartialOrd for Fixed {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<core::cmp::Ordering> {
        Some(self.cmp(other))
    }
    #[inline(always)]
    fn lt(&self, other: &Self) -> bool {
        self.to_bits() < other.to_bits()
    }
    #[inline(always)]
    fn le(&self, other: &Self) -> bool {
        self.to_bits() <= other.to_bits()
    }
    #[inline(always)]
    fn gt(&self, other: &Self) -> bool {
        self.to_bits() > other.to_bits()
    }
    #[inline(always)]
    fn ge(&self, other: &Self) -> bool {
        self.to_bits() >= other.to_bits()
    }
}

impl Add for Fixed {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::from_bits(wrap(self.to_bits().overflowing_add(other.to_bits())))
    }
}

impl Sub for Fixed {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::from_bits(wrap(self.to_bits().overflowing_sub(other.to_bits())))
    }
}

impl Neg for Fixed {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::from_bits(wrap(self.to_bits().overflowing_neg()))
    }
}

impl Mul for Fixed {
    type Output = Self;
    #[cfg_attr(microcontroller, inline(never))]
    #[cfg_attr(not(microcontroller), inline)]
    fn mul(self, other: Self) -> Self {
        if sum::Sum::IS_QUICKER {
            return sum::Sum::ZERO.add([self, other]).round();
        }
        crate::Wide::narrow(WideFixed::product(self, other))
    }
}

impl Div for Fixed {
    type Output = Self;
    #[inline]
    fn div(self, other: Self) -> Self {
        divide::saturating(self, other)
    }
}

/// The exact remainder, with the sign of `self`. A divisor of zero gives zero.
impl Rem for Fixed {
    type Output = Self;
    #[inline]
    fn rem(self, other: Self) -> Self {
        Self::from_bits(self.to_bits().checked_rem(other.to_bits()).unwrap_or(0))
    }
}

macro_rules! assignments {
    ($($trait:ident $assign:ident $method:ident),*) => {$(
        impl $trait for Fixed {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    )*};
}

assignments!(
    AddAssign add_assign add,
    SubAssign sub_assign sub,
    MulAssign mul_assign mul,
    DivAssign div_assign div
);

impl Sum for Fixed {
    fn sum<I: Iterator<Item = Self>>(values: I) -> Self {
        values.fold(Self::default(), Add::add)
    }
}

impl From<i32> for Fixed {
    #[inline]
    fn from(value: i32) -> Self {
        Self::from_int(value)
    }
}
