//! What goes round the records: a header, sections that state their length, and a checksum.

use instep_math::{Digest, Real, ScalarKind};
use postcard::ser_flavors::Flavor;
use serde::Serialize;

use super::error::{DecodeError, Flaw, Section, Unreadable};
use crate::base::version::{FORMAT_VERSION, SIMULATION_VERSION};

/// The formats that can be read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    One = 1,
    Two = 2,
}

impl Format {
    pub(super) fn numbered(version: u32) -> Result<Self, DecodeError> {
        let known = [Self::One, Self::Two].into_iter().find(|&format| format as u32 == version);
        known.ok_or(DecodeError::UnknownFormat(version))
    }
}

/// In the order of their codes.
const SCALARS: [ScalarKind; 4] =
    [ScalarKind::Fixed, ScalarKind::F32, ScalarKind::F64, ScalarKind::FastF32];

/// Where the header gives the length of the whole.
const LENGTH_OFFSET: usize = 17;
const HEADER_SIZE: usize = LENGTH_OFFSET + size_of::<u64>();
const CHECKSUM_SIZE: usize = size_of::<u64>();

/// What the data is: its first bytes, and its name in an error.
#[derive(Clone, Copy)]
pub(super) struct Kind(pub(super) [u8; 8], pub(super) &'static str);

pub(super) const SNAPSHOT: Kind = Kind(*b"INSTEPSN", "a snapshot");

/// What an encoded snapshot says of itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Header {
    /// The [`FORMAT_VERSION`] that it is laid out in.
    pub format: u32,
    /// The [`SIMULATION_VERSION`] that wrote it. Only the same one continues bit for bit.
    pub simulation: u32,
    /// The scalar to decode it in.
    pub scalar: ScalarKind,
    /// The world's step count.
    pub step: u64,
    /// The world's hash, as its writer gave it.
    pub hash: u64,
}

impl Header {
    /// Reads the header of a snapshot, and checks its length and its checksum.
    pub fn of(snapshot: &[u8]) -> Result<Self, DecodeError> {
        let mut reader = Reader::open(snapshot, SNAPSHOT)?;
        let Reader { format, simulation, scalar, .. } = reader;
        // Every format starts with these two, before any number in the scalar.
        let first = match format {
            Format::One => postcard::from_bytes(reader.next(Section::Settings)?.bytes),
            Format::Two => postcard::from_bytes(reader.tagged(0, Section::Settings)?.bytes)
                .map(|(_fields, first): (u64, _)| first),
        };
        let (step, hash) =
            first.map_err(|_| Flaw::from(Unreadable::Malformed).at(Section::Settings, 0))?;
        Ok(Self { format: format as u32, simulation, scalar, step, hash })
    }
}

pub(super) struct Reader<'a> {
    pub(super) format: Format,
    simulation: u32,
    scalar: ScalarKind,
    /// The sections that are still to be read.
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    fn open(bytes: &'a [u8], Kind(magic, name): Kind) -> Result<Self, DecodeError> {
        let found = bytes.len() as u64;
        let cut = DecodeError::CutShort { found, expected: (HEADER_SIZE + CHECKSUM_SIZE) as u64 };
        if bytes.iter().zip(magic).any(|(&byte, expected)| byte != expected) {
            return Err(DecodeError::WrongKind(name));
        }
        let mut rest = bytes.get(magic.len()..).ok_or(cut)?;
        let format = Format::numbered(u32::from_le_bytes(take(&mut rest).ok_or(cut)?))?;
        let simulation = u32::from_le_bytes(take(&mut rest).ok_or(cut)?);
        let [scalar] = take(&mut rest).ok_or(cut)?;
        match u64::from_le_bytes(take(&mut rest).ok_or(cut)?) {
            expected if expected > found => return Err(DecodeError::CutShort { found, expected }),
            expected if expected < found => return Err(DecodeError::TooLong { found, expected }),
            _ => {}
        }
        let (rest, stated) = rest.split_last_chunk().ok_or(cut)?;
        let scalar = SCALARS.get(usize::from(scalar)).filter(|_| checksum(bytes) == *stated);
        Ok(Self { format, simulation, scalar: *scalar.ok_or(DecodeError::Damaged)?, rest })
    }

    pub(super) fn new<R: Real>(bytes: &'a [u8], kind: Kind) -> Result<Self, DecodeError> {
        let reader = Self::open(bytes, kind)?;
        match reader.scalar {
            found if found == R::KIND => Ok(reader),
            found => Err(DecodeError::OtherScalar { found, expected: R::KIND }),
        }
    }

    /// Whether the solver's caches in the file are those of this solver, which never wrote format 1.
    pub(super) fn has_caches(&self) -> bool {
        self.simulation == SIMULATION_VERSION && !matches!(self.format, Format::One)
    }

    /// Takes the next section's length and records.
    pub(super) fn next(&mut self, section: Section) -> Result<Records<'a>, DecodeError> {
        let length =
            take(&mut self.rest).and_then(|bytes| u64::from_le_bytes(bytes).try_into().ok());
        let bytes = length.and_then(|length: usize| self.rest.split_off(..length));
        let bytes =
            bytes.ok_or(Flaw::Impossible("the section runs past the end").at(section, 0))?;
        Ok(Records { section, bytes })
    }

    /// In format 2, that of the next section.
    pub(super) fn next_tag(&self) -> Option<u32> {
        self.rest.first_chunk().copied().map(u32::from_le_bytes)
    }

    /// In format 2, refuses a next section with a lower tag, which a later release must have added.
    pub(super) fn refuse_before(&self, tag: u32) -> Result<(), DecodeError> {
        let passed_over = self.next_tag().filter(|&next| next < tag);
        passed_over.map_or(Ok(()), |next| Err(DecodeError::UnknownSection(next)))
    }

    /// As [`tagged`](Self::tagged), once every known section with a lower tag has been taken.
    pub(super) fn known(&mut self, tag: u32, section: Section) -> Result<Records<'a>, DecodeError> {
        self.refuse_before(tag)?;
        self.tagged(tag, section)
    }

    /// In format 2, takes the section with this tag. One that is left out has no records.
    pub(super) fn tagged(
        &mut self,
        tag: u32,
        section: Section,
    ) -> Result<Records<'a>, DecodeError> {
        match self.rest.strip_prefix(&tag.to_le_bytes()) {
            Some(rest) => {
                self.rest = rest;
                self.next(section)
            }
            None => Ok(Records { section, bytes: &[] }),
        }
    }

    pub(super) fn finish(self, last: Section) -> Result<(), DecodeError> {
        match self.rest {
            [] => Ok(()),
            _ => Err(Flaw::Impossible("more follows the last section").at(last, 0)),
        }
    }
}

/// The unread contents of a section.
#[derive(Clone, Copy)]
pub(super) struct Records<'a> {
    pub(super) section: Section,
    pub(super) bytes: &'a [u8],
}

/// Takes the record with a place from the start of some bytes.
type TakeRecord<'a, 'b> = &'a mut dyn FnMut(u32, &mut &'b [u8]) -> Result<(), Flaw>;

impl<'a> Records<'a> {
    /// Calls `take` until no bytes are left, and returns how many records there were.
    pub(super) fn for_each(mut self, take: TakeRecord<'_, 'a>) -> Result<u32, DecodeError> {
        let mut place = 0;
        while !self.bytes.is_empty() {
            take(place, &mut self.bytes).map_err(|flaw| flaw.at(self.section, place))?;
            place = place.saturating_add(1);
        }
        Ok(place)
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    let (first, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(*first)
}

/// Of all but the last bytes, which are where it goes.
fn checksum(whole: &[u8]) -> [u8; CHECKSUM_SIZE] {
    let covered = whole.get(..whole.len().saturating_sub(CHECKSUM_SIZE)).unwrap_or_default();
    Digest::new().add_bytes(covered).finish().to_le_bytes()
}

/// Writes what fits in a buffer and counts the rest, so that a failure can say how much is needed.
pub(super) struct Writer<'a> {
    buffer: &'a mut [u8],
    length: usize,
}

impl<'a> Writer<'a> {
    /// For records without a file round them.
    pub(super) fn bare(buffer: &'a mut [u8]) -> Self {
        Self { buffer, length: 0 }
    }

    pub(super) fn new<R: Real>(buffer: &'a mut [u8], Kind(magic, _): Kind) -> Self {
        let mut writer = Self::bare(buffer);
        let scalar = SCALARS.iter().take_while(|&&scalar| scalar != R::KIND).count();
        writer.append(&magic);
        writer.append(&FORMAT_VERSION.to_le_bytes());
        writer.append(&SIMULATION_VERSION.to_le_bytes());
        writer.append(&[scalar as u8]);
        writer.append(&0_u64.to_le_bytes());
        writer
    }

    /// How many bytes have been written, or would have been.
    pub(super) fn length(&self) -> usize {
        self.length
    }

    /// Appends one value in postcard's wire format.
    pub(super) fn value<T: Serialize>(&mut self, value: &T) {
        let outcome = postcard::serialize_with_flavor(value, self);
        debug_assert!(outcome.is_ok(), "every list in a record knows its length");
    }

    /// Appends the lowest `length` bytes of a word, from 1 to 8, lowest first.
    #[inline]
    pub(super) fn low_bytes(&mut self, word: u64, length: usize) {
        // One store is quicker than a loop. The checksum, at the latest, goes over the surplus.
        let bytes = word.to_le_bytes();
        match self.buffer.get_mut(self.length..).and_then(<[u8]>::first_chunk_mut) {
            Some(place) => *place = bytes,
            None => self.put(self.length, bytes.get(..length).unwrap_or_default()),
        }
        self.length += length;
    }

    /// Sets some bits of the byte that was written at `offset`.
    #[inline]
    pub(super) fn set_bits(&mut self, offset: usize, bits: u8) {
        if let Some(byte) = self.buffer.get_mut(offset) {
            *byte |= bits;
        }
    }

    /// Appends a tag, a length and what `write` writes, unless that is nothing.
    pub(super) fn section(&mut self, tag: u32, write: &mut dyn FnMut(&mut Self)) {
        let (before, start) = (self.length, self.length + size_of::<u32>() + size_of::<u64>());
        self.length = start;
        write(self);
        if self.length == start {
            self.length = before;
            return;
        }
        self.put(before, &tag.to_le_bytes());
        self.put(before + size_of::<u32>(), &((self.length - start) as u64).to_le_bytes());
    }

    /// The length of the whole. If that is past the buffer's, the buffer holds nothing of use.
    pub(super) fn finish(mut self) -> usize {
        let length = self.length + CHECKSUM_SIZE;
        self.put(LENGTH_OFFSET, &(length as u64).to_le_bytes());
        if let Some(checksum) = self.buffer.get(..length).map(checksum) {
            self.append(&checksum);
        }
        length
    }

    #[inline]
    fn append(&mut self, bytes: &[u8]) {
        self.put(self.length, bytes);
        self.length += bytes.len();
    }

    #[inline]
    fn put(&mut self, offset: usize, bytes: &[u8]) {
        if let Some(place) = self.buffer.get_mut(offset..offset + bytes.len()) {
            place.copy_from_slice(bytes);
        }
    }
}

impl Flavor for &mut Writer<'_> {
    type Output = ();

    /// A varint comes through here byte by byte, which takes less time than a call of `memcpy`.
    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.append(&[byte]);
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

/// Runs `write`, which returns the length that it needs, until it has had a buffer that long.
#[cfg(feature = "alloc")]
pub(crate) fn to_vec(guess: usize, write: &dyn Fn(&mut [u8]) -> usize) -> alloc::vec::Vec<u8> {
    let mut bytes = alloc::vec![0; guess];
    let length = write(&mut bytes);
    bytes.resize(length, 0);
    if length > guess {
        write(&mut bytes);
    }
    bytes.shrink_to_fit();
    bytes
}
