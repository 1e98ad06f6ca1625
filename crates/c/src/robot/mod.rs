//! Robots on a fixed base, in memory that the caller gives. None of this needs `std`.

mod link;
mod model;

mod dynamics;
mod kinematics;
mod moves;

pub(crate) use self::link::{NO_INDEX, index};
use crate::math::{Fixed, Real};
use crate::pointers::{input, output};
use crate::status::Result;

/// The most links of a robot. The header has the same default.
///
/// cbindgen:ignore
const MAX_LINKS: usize = match option_env!("INSTEP_MAX_LINKS") {
    None => 64,
    Some(text) => match usize::from_str_radix(text, 10) {
        Ok(links @ 1..=256) => links,
        _ => panic!("INSTEP_MAX_LINKS must be a number from 1 to 256"),
    },
};

/// An array of joint values, speeds or efforts that is read.
///
/// # Safety
/// As for [`input`].
unsafe fn reals<'a>(first: *const Fixed, count: usize) -> Result<&'a [Real]> {
    // SAFETY: promised above, and the two types have one layout.
    unsafe { input(first.cast(), count) }
}

/// One that is written.
///
/// # Safety
/// As for [`input`].
unsafe fn reals_mut<'a>(first: *mut Fixed, count: usize) -> Result<&'a mut [Real]> {
    // SAFETY: as in `reals`.
    unsafe { output(first.cast(), count) }
}
