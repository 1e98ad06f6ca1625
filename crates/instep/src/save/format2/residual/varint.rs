//! Prefix varints: as long as postcard's up to 56 bits, but the first byte gives the length.
//!
//! The lengths of residuals are too mixed for a processor to guess, so a loop over their bytes would
//! take most of the time to read one.
//!
//! A number of `n` bytes, from 1 to 8, is its zigzag code times `2^n` plus `2^(n - 1)`, little-endian.
//! A longer one is a zero byte and then its code in 8 bytes.

use crate::save::container::Writer;

const WORD: usize = size_of::<u64>();

#[inline]
pub(super) fn write(number: i64, writer: &mut Writer<'_>) {
    let code = (number << 1 ^ number >> 63).cast_unsigned();
    let length = (code | 1).ilog2() as usize / 7 + 1;
    if length <= WORD {
        writer.low_bytes((code << 1 | 1) << (length - 1), length);
    } else {
        writer.low_bytes(0, 1);
        writer.low_bytes(code, WORD);
    }
}

/// Takes one from the start of `bytes`.
#[inline]
pub(super) fn take(bytes: &mut &[u8]) -> Option<i64> {
    let code = match bytes.first()?.trailing_zeros() as usize + 1 {
        length @ ..=WORD => take_word(bytes, length)? >> length,
        _ => take_word(bytes, 1).and_then(|_| take_word(bytes, WORD))?,
    };
    Some((code >> 1).cast_signed() ^ -(code & 1).cast_signed())
}

/// Takes a little-endian number of from 1 to 8 bytes.
#[inline]
pub(super) fn take_word(bytes: &mut &[u8], length: usize) -> Option<u64> {
    let word = match bytes.first_chunk() {
        Some(&word) => u64::from_le_bytes(word),
        None => bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
    };
    *bytes = bytes.get(length..)?;
    Some(word & u64::MAX >> (8 * (WORD - length)))
}
