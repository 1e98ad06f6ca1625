//! A hash of the caller's own state.

use super::Fixed;
use crate::placed::{self, Room};
use crate::pointers::input;
use crate::status::{Status, call};

/// A running hash of numbers, equal on every machine: XXH64 of their bits, least byte first.
#[repr(C)]
pub struct Digest {
    opaque: [u64; 64],
}

impl Room for Digest {
    type Object = instep_math::Digest;
    type Annex = ();
    const KIND: usize = 0x5eed_d161;
}

/// Sets up a digest of nothing. `size` is `sizeof *digest`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_digest_init(digest: *mut Digest, size: usize) -> Status {
    // SAFETY: the caller's object.
    call(|| unsafe { placed::put(digest, size, instep_math::Digest::new()) })
}

/// Adds numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_digest_add(
    digest: *mut Digest,
    numbers: *const Fixed,
    count: usize,
) -> Status {
    call(|| {
        // SAFETY: the caller's object and array.
        let (digest, numbers) = unsafe { (placed::get_mut(digest)?, input(numbers, count)?) };
        numbers.iter().for_each(|number| _ = digest.add(&number.get()));
        Ok(())
    })
}

/// The hash of all that has been added so far.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_digest_hash(
    digest: *const Digest,
    hash: Option<&mut u64>,
) -> Status {
    call(|| {
        // SAFETY: the caller's object.
        *given!(hash)? = unsafe { placed::get(digest) }?.finish();
        Ok(())
    })
}
