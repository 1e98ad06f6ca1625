//! `Fixed` as a `Real`.

use super::{Fixed, WideFixed, angle, divide, elementary, power, wrap};
use crate::real::sealed::Sealed;
use crate::{Literal, ParseRealError, Plain, Real, ScalarKind, Wide, fixed};

const FRACTION: i64 = (1 << 32) - 1;

impl Sealed for Fixed {}

impl Real for Fixed {
    type Wide = WideFixed;
    type Pick<X: Plain, S: Plain, D: Plain> = X;

    const KIND: ScalarKind = ScalarKind::Fixed;
    const NAME: &'static str = "fixed";
    const ZERO: Self = fixed!(0);
    const ONE: Self = fixed!(1);
    const NEG_ONE: Self = fixed!(-1);
    const HALF: Self = fixed!(0.5);
    const TWO: Self = fixed!(2);
    const PI: Self = Self::saturating_from_f64(core::f64::consts::PI);
    const TAU: Self = Self::saturating_from_f64(core::f64::consts::TAU);
    const FRAC_PI_2: Self = Self::saturating_from_f64(core::f64::consts::FRAC_PI_2);
    const MAX: Self = Self::limit(false);
    const MIN: Self = Self::limit(true);
    const EPSILON: Self = Self::from_bits(1);

    #[inline(always)]
    fn of(literal: Literal) -> Self {
        literal.fixed
    }
    #[inline]
    fn from_int(value: i32) -> Self {
        Self::from_int(value)
    }
    #[inline]
    fn from_f64(value: f64) -> Option<Self> {
        let in_range = (-2_147_483_648.0..2_147_483_648.0).contains(&value);
        in_range.then(|| Self::saturating_from_f64(value))
    }
    #[inline]
    fn saturating_from_f64(value: f64) -> Self {
        Self::saturating_from_f64(value)
    }
    #[inline]
    fn to_f64(self) -> f64 {
        self.to_bits() as f64 / 4_294_967_296.0
    }
    #[inline]
    fn to_int(self) -> i32 {
        (self.to_bits() / (1 << 32)) as i32
    }
    #[inline(always)]
    fn to_bits64(self) -> u64 {
        self.to_bits() as u64
    }
    #[inline(always)]
    fn from_bits64(bits: u64) -> Self {
        Self::from_bits(bits as i64)
    }
    #[inline]
    fn order_key(self) -> i64 {
        self.to_bits()
    }
    fn parse(text: &str) -> Result<Self, ParseRealError> {
        text.parse()
    }
    #[inline(always)]
    fn is_finite(self) -> bool {
        true
    }
    /// `MIN` gives `MAX`, so that a test of a magnitude against a limit cannot be fooled.
    #[inline]
    fn abs(self) -> Self {
        let magnitude = self.to_bits().unsigned_abs();
        Self::from_bits((magnitude - (magnitude >> 63)) as i64)
    }
    #[cfg(microcontroller)]
    #[inline(never)]
    fn min(self, other: Self) -> Self {
        crate::real::lesser(self, other)
    }
    #[cfg(microcontroller)]
    #[inline(never)]
    fn max(self, other: Self) -> Self {
        crate::real::greater(self, other)
    }
    #[inline]
    fn floor(self) -> Self {
        Self::from_bits(self.to_bits() & !FRACTION)
    }
    #[inline]
    fn ceil(self) -> Self {
        (self + Self::from_bits(FRACTION)).floor()
    }
    #[inline]
    fn round(self) -> Self {
        (self + Self::from_bits((1 << 31) - i64::from(self < Self::ZERO))).floor()
    }
    #[cfg_attr(microcontroller, inline(never))]
    #[cfg_attr(not(microcontroller), inline)]
    fn exponent(self) -> i32 {
        31 - self.to_bits().unsigned_abs().leading_zeros() as i32
    }
    #[cfg_attr(microcontroller, inline(never))]
    #[cfg_attr(not(microcontroller), inline)]
    fn scale_pow2(self, power: i32) -> Self {
        let (bits, shift) = (self.to_bits(), power.unsigned_abs());
        if power >= 0 {
            let scaled = bits.unbounded_shl(shift);
            return Self::from_bits(wrap((scaled, scaled.unbounded_shr(shift) != bits)));
        }
        let magnitude = ((bits.unsigned_abs().unbounded_shr(shift - 1) + 1) >> 1) as i64;
        Self::from_bits(if bits < 0 { -magnitude } else { magnitude })
    }
    #[inline(always)]
    fn wide_mul(self, other: Self) -> WideFixed {
        WideFixed::product(self, other)
    }
    #[inline(always)]
    fn widen(self) -> WideFixed {
        WideFixed::from_bits(i128::from(self.to_bits()) << 32)
    }
    #[cfg_attr(microcontroller, inline(never))]
    #[cfg_attr(not(microcontroller), inline)]
    fn mul_toward_zero(self, other: Self) -> Self {
        let product = self.wide_mul(other).to_bits() / (1 << 32);
        Self::from_bits(wrap((product as i64, i128::from(product as i64) != product)))
    }
    #[inline]
    fn checked_add(self, other: Self) -> Option<Self> {
        self.0.checked_add(other.0).map(Self)
    }
    #[inline]
    fn checked_sub(self, other: Self) -> Option<Self> {
        self.0.checked_sub(other.0).map(Self)
    }
    #[inline]
    fn checked_mul(self, other: Self) -> Option<Self> {
        self.wide_mul(other).checked_narrow()
    }
    #[inline]
    fn checked_div(self, other: Self) -> Option<Self> {
        divide::checked(self, other)
    }
    #[cfg_attr(microcontroller, inline(never))]
    #[cfg_attr(not(microcontroller), inline)]
    fn saturating_add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
    #[cfg_attr(microcontroller, inline(never))]
    #[cfg_attr(not(microcontroller), inline)]
    fn saturating_sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
    #[inline]
    fn saturating_mul(self, other: Self) -> Self {
        self.wide_mul(other).saturating_narrow()
    }
    #[inline]
    fn saturating_div(self, other: Self) -> Self {
        self / other
    }
    #[inline]
    fn recip(self) -> Self {
        Self::ONE / self
    }
    #[cfg_attr(microcontroller, inline(never))]
    #[cfg_attr(not(microcontroller), inline)]
    fn sqrt(self) -> Self {
        self.widen().sqrt()
    }
    #[inline]
    fn inv_sqrt(self) -> Self {
        self.widen().inv_sqrt()
    }
    #[inline]
    fn sin_cos(self) -> (Self, Self) {
        elementary::sin_cos(self)
    }
    #[inline]
    fn tan(self) -> Self {
        elementary::tan(self)
    }
    #[inline]
    fn atan2(self, x: Self) -> Self {
        elementary::atan2(self, x)
    }
    #[inline]
    fn asin(self) -> Self {
        elementary::asin(self)
    }
    #[inline]
    fn acos(self) -> Self {
        elementary::acos(self)
    }
    #[inline]
    fn exp(self) -> Self {
        elementary::exp(self)
    }
    #[inline]
    fn ln(self) -> Self {
        elementary::ln(self)
    }
    #[inline]
    fn powf(self, exponent: Self) -> Self {
        power::powf(self, exponent)
    }
    #[inline]
    fn to_radians(self) -> Self {
        angle::to_radians(self)
    }
    #[inline]
    fn to_degrees(self) -> Self {
        angle::to_degrees(self)
    }
}
