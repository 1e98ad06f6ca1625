//! Objects that live in the caller's memory.
//!
//! Each begins with a seal, made from its type and, if it points into itself, its address. So memory
//! that is zeroed, of another type, or a copy of such an object is refused.

use core::mem;

use crate::status::{Code, Refusal, Result};

/// A struct of the header that is only room for an object.
pub(crate) trait Room: Sized {
    /// It is overwritten and abandoned without being dropped.
    type Object;
    /// What the object borrows. It lies outside the object, so a `&mut` to that does not alias it.
    type Annex;
    /// Differs for each type. It is odd, so that no seal is zero.
    const KIND: usize;
}

#[repr(C)]
struct Sealed<R: Room> {
    seal: usize,
    object: R::Object,
    annex: R::Annex,
}

fn seal<R: Room>(room: *const R) -> Result<usize> {
    const {
        assert!(size_of::<Sealed<R>>() <= size_of::<R>(), "the header's struct is too small");
        assert!(align_of::<Sealed<R>>() <= align_of::<R>() && !mem::needs_drop::<Sealed<R>>());
    }
    if room.is_null() || !room.is_aligned() {
        return Err(Refusal::new(Code::BadPointer, "an object is null or misaligned"));
    }
    Ok(if size_of::<R::Annex>() == 0 { R::KIND } else { room.addr() ^ R::KIND })
}

/// Where the annex goes, if `size` is enough for the whole. It may not be if the caller was compiled
/// with a lower `INSTEP_MAX_LINKS`.
pub(crate) fn annex<R: Room>(room: *mut R, size: usize) -> Result<*mut R::Annex> {
    seal(room)?;
    if size < size_of::<Sealed<R>>() {
        return Err(Refusal::new(Code::ShortBuffer, "`size` is too small: see INSTEP_MAX_LINKS"));
    }
    Ok(room.wrapping_byte_add(mem::offset_of!(Sealed<R>, annex)).cast())
}

/// Moves an object in.
///
/// # Safety
/// `room` is null, or to `size` bytes that keep the header's rule for pointers.
pub(crate) unsafe fn put<R: Room>(room: *mut R, size: usize, object: R::Object) -> Result {
    annex(room, size)?;
    let (seal, sealed) = (seal(room)?, room.cast::<Sealed<R>>());
    // SAFETY: it is aligned, and within those bytes.
    unsafe {
        (&raw mut (*sealed).object).write(object);
        (&raw mut (*sealed).seal).write(seal);
    }
    Ok(())
}

/// # Safety
/// `room` keeps the header's rule for pointers.
#[inline(never)]
unsafe fn find<R: Room>(room: *const R) -> Result<*mut Sealed<R>> {
    let seal = seal(room)?;
    // SAFETY: it is aligned, and the header's struct has a word at any `INSTEP_MAX_LINKS`.
    if unsafe { room.cast::<usize>().read() } != seal {
        return Err(Refusal::new(Code::NoObject, "an object is not set up, or has been moved"));
    }
    Ok(room.cast_mut().cast())
}

/// # Safety
/// As for [`find`], and the result does not outlive the call.
pub(crate) unsafe fn get<'a, R: Room>(room: *const R) -> Result<&'a R::Object> {
    // SAFETY: only `put` writes the seal, and the caller does not write to the struct.
    unsafe { Ok(&(*find(room)?).object) }
}

/// # Safety
/// As for [`get`].
pub(crate) unsafe fn get_mut<'a, R: Room>(room: *mut R) -> Result<&'a mut R::Object> {
    // SAFETY: as in `get`, and an output overlaps no other argument.
    unsafe { Ok(&mut (*find(room)?).object) }
}
