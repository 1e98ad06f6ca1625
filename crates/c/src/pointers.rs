//! From the caller's pointers to references and slices.

use core::ffi::{CStr, c_char};
use core::mem::MaybeUninit;
use core::slice;

use crate::status::{Code, Refusal, Result};

/// What a pointer to one object is to, or a refusal that names the parameter.
macro_rules! given {
    ($pointer:ident) => {
        $pointer.ok_or_else(|| {
            let message = concat!("`", stringify!($pointer), "` is null");
            $crate::status::Refusal::new($crate::status::Code::BadPointer, message)
        })
    };
}

/// All that can be checked of what `slice::from_raw_parts` asks.
#[inline(never)]
fn check<T>(first: *const T, count: usize) -> Result {
    let message = if first.is_null() || !first.is_aligned() {
        "an array is null or misaligned"
    } else if count > isize::MAX as usize / size_of::<T>() {
        "an array's count is more than memory can hold"
    } else {
        return Ok(());
    };
    Err(Refusal::new(Code::BadPointer, message))
}

/// An array that is read. If it is empty, it may be null.
///
/// # Safety
/// `first` and `count` keep the header's rule for pointers, and the result does not outlive the call.
pub(crate) unsafe fn input<'a, T>(first: *const T, count: usize) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check(first, count)?;
    // SAFETY: checked, or promised above. Any bits are valid for the types that the header has.
    Ok(unsafe { slice::from_raw_parts(first, count) })
}

/// An array that is written.
///
/// # Safety
/// As for [`input`].
pub(crate) unsafe fn output<'a, T>(first: *mut T, count: usize) -> Result<&'a mut [T]> {
    if count == 0 {
        return Ok(&mut []);
    }
    check(first, count)?;
    // SAFETY: as in `input`, and an output overlaps no other argument.
    Ok(unsafe { slice::from_raw_parts_mut(first, count) })
}

/// Text that ends with a zero.
///
/// # Safety
/// As for [`input`].
pub(crate) unsafe fn text<'a>(first: *const c_char) -> Result<&'a str> {
    let first = (!first.is_null()).then_some(first);
    let first = first.ok_or_else(|| Refusal::new(Code::BadPointer, "a text is null"))?;
    // SAFETY: it is not null, and the caller ends it.
    let text = unsafe { CStr::from_ptr(first) }.to_str();
    text.map_err(|_| Refusal::new(Code::UnknownValue, "a text is not UTF-8"))
}

/// The caller's room for a list whose length it may not know.
pub(crate) struct List<'a, T> {
    room: &'a mut [MaybeUninit<T>],
    count: &'a mut usize,
}

impl<'a, T> List<'a, T> {
    /// # Safety
    /// As for [`input`].
    pub(crate) unsafe fn new(
        first: *mut T,
        capacity: usize,
        count: Option<&'a mut usize>,
    ) -> Result<Self> {
        // SAFETY: promised above.
        Ok(Self { room: unsafe { output(first.cast(), capacity) }?, count: given!(count)? })
    }

    /// Writes how many items there are and, if all of them fit, the items.
    pub(crate) fn fill(self, items: impl ExactSizeIterator<Item = T>) -> Result {
        *self.count = items.len();
        if items.len() > self.room.len() {
            let message = "the list does not fit `capacity`: `count` now holds its length";
            return Err(Refusal::new(Code::ShortBuffer, message));
        }
        self.room.iter_mut().zip(items).for_each(|(slot, item)| _ = slot.write(item));
        Ok(())
    }
}
