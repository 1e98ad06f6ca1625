//! Takes files of format 2 apart, as `docs/formats.md` describes them.

use std::iter;

use postcard::take_from_bytes;

const HEADER: usize = 17;
const CHECKSUM: usize = 8;

/// The bytes that are left of a file.
pub(crate) type Bytes<'a, 'b> = &'a mut &'b [u8];

pub(crate) fn skip<'b>(bytes: Bytes<'_, 'b>, count: usize) -> &'b [u8] {
    bytes.split_off(..count).unwrap()
}

pub(crate) fn varint(bytes: Bytes<'_, '_>) -> u64 {
    let value;
    (value, *bytes) = take_from_bytes(bytes).unwrap();
    value
}

/// Bytes that follow their count.
pub(crate) fn list<'b>(bytes: Bytes<'_, 'b>) -> &'b [u8] {
    let length = varint(bytes);
    skip(bytes, length as usize)
}

fn little_endian(bytes: Bytes<'_, '_>, size: usize) -> u64 {
    skip(bytes, size).iter().rfold(0, |value, &byte| value << 8 | u64::from(byte))
}

/// The tag and the records of each section of a snapshot.
pub(crate) fn sections(file: &[u8]) -> impl Iterator<Item = (u64, &[u8])> {
    let mut rest = &file[HEADER + 8..file.len() - CHECKSUM];
    iter::from_fn(move || {
        let bytes = (!rest.is_empty()).then_some(&mut rest)?;
        let (tag, length) = (little_endian(bytes, 4), little_endian(bytes, 8));
        Some((tag, skip(bytes, length as usize)))
    })
}

/// The entries of each block of a replay or a dump.
pub(crate) fn blocks(file: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = &file[HEADER..];
    iter::from_fn(move || {
        let bytes = (!rest.is_empty()).then_some(&mut rest)?;
        let (length, _inverted) = (little_endian(bytes, 4), skip(bytes, 4));
        let entries = skip(bytes, length as usize);
        skip(bytes, CHECKSUM);
        Some(entries)
    })
}
