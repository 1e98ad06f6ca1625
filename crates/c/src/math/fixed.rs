//! Q32.32 fixed point.

use core::ffi::c_char;

use instep_math::{ParseRealError, Real as _};

use crate::pointers;
use crate::status::{Code, Refusal, Status, call};

/// The engine's own type for a number.
pub(crate) type Real = instep_math::Fixed;

/// A number from -2^31 to just under 2^31, in steps of 2^-32. Results are rounded to the nearest,
/// with halves away from zero, and no later release will change one.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Fixed {
    /// The number times 2^32. Numbers compare as these do.
    pub bits: i64,
}

// Arrays of either type are read as the other. `Real` is transparent over an `i64`.
const _: () =
    assert!(size_of::<Fixed>() == size_of::<Real>() && align_of::<Fixed>() == align_of::<Real>());

impl Fixed {
    pub(crate) const fn get(self) -> Real {
        Real::from_bits(self.bits)
    }
}

impl From<Real> for Fixed {
    fn from(value: Real) -> Self {
        Self { bits: value.to_bits() }
    }
}

/// An integer, exactly.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_from_int(value: i32) -> Fixed {
    Real::from_int(value).into()
}

/// The integer part, rounded toward zero.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_to_int(x: Fixed) -> i32 {
    x.get().to_int()
}

/// The nearest number, saturating. NaN gives zero.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_from_double(value: f64) -> Fixed {
    Real::saturating_from_f64(value).into()
}

/// The nearest `double`, which is exact within 2,097,152 of zero.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_to_double(x: Fixed) -> f64 {
    x.get().to_f64()
}

/// Reads a decimal, such as `-2.5e-3`, as the nearest number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_fixed_parse(text: *const c_char, x: Option<&mut Fixed>) -> Status {
    call(|| {
        // SAFETY: the caller's text.
        let parsed = Real::parse(unsafe { pointers::text(text) }?).map_err(|error| match error {
            ParseRealError::OutOfRange => Refusal::new(Code::OutOfRange, "the number is too large"),
            _ => Refusal::new(Code::NotFinite, "the text is not a number"),
        });
        *given!(x)? = parsed?.into();
        Ok(())
    })
}

/// Writes the shortest decimal that reads back as `x`, as a list that ends with a zero. It takes at
/// most 24 bytes. Firmware lacks this.
#[cfg(feature = "std")]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_fixed_format(
    x: Fixed,
    text: *mut c_char,
    capacity: usize,
    count: Option<&mut usize>,
) -> Status {
    call(|| {
        // SAFETY: the caller's list.
        let list = unsafe { pointers::List::new(text.cast(), capacity, count) }?;
        list.fill(format!("{}\0", x.get()).bytes())
    })
}

/// `a + b`, which wraps on overflow.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_add(a: Fixed, b: Fixed) -> Fixed {
    a.get().wrapping_add(b.get()).into()
}

/// `a - b`, which wraps on overflow.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_sub(a: Fixed, b: Fixed) -> Fixed {
    a.get().wrapping_sub(b.get()).into()
}

/// `a * b`, which wraps on overflow.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_mul(a: Fixed, b: Fixed) -> Fixed {
    a.get().wrapping_mul(b.get()).into()
}

/// `a / b`, which saturates, also when `b` is zero. `0 / 0` is 0.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_div(a: Fixed, b: Fixed) -> Fixed {
    a.get().saturating_div(b.get()).into()
}

/// `a` to the power `b`, which saturates. A negative `a` to a fractional power gives 0.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_pow(a: Fixed, b: Fixed) -> Fixed {
    a.get().powf(b.get()).into()
}

/// The magnitude.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_abs(x: Fixed) -> Fixed {
    x.get().abs().into()
}

/// The greatest integer that is not above `x`.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_floor(x: Fixed) -> Fixed {
    x.get().floor().into()
}

/// The least integer that is not below `x`.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_ceil(x: Fixed) -> Fixed {
    x.get().ceil().into()
}

/// The nearest integer.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_round(x: Fixed) -> Fixed {
    x.get().round().into()
}

/// The square root. A negative number gives 0.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_sqrt(x: Fixed) -> Fixed {
    x.get().sqrt().into()
}

/// The sine of an angle in radians.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_sin(x: Fixed) -> Fixed {
    x.get().sin().into()
}

/// The cosine.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_cos(x: Fixed) -> Fixed {
    x.get().cos().into()
}

/// The tangent.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_tan(x: Fixed) -> Fixed {
    x.get().tan().into()
}

/// The angle with this sine. `x` is first held between -1 and 1.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_asin(x: Fixed) -> Fixed {
    x.get().asin().into()
}

/// The angle with this cosine. `x` is first held between -1 and 1.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_acos(x: Fixed) -> Fixed {
    x.get().acos().into()
}

/// e to the power `x`, which saturates.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_exp(x: Fixed) -> Fixed {
    x.get().exp().into()
}

/// The natural logarithm. Zero and negative numbers give the least number.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_ln(x: Fixed) -> Fixed {
    x.get().ln().into()
}

/// The angle of the point (`x`, `y`), from -π to π.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_atan2(y: Fixed, x: Fixed) -> Fixed {
    y.get().atan2(x.get()).into()
}
