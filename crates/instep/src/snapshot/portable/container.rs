//! What goes round the records: a header, sections that state their length, and a checksum.

use instep_math::{Digest, Real, ScalarKind};
use postcard::ser_flavors::Flavor;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::error::{DecodeError, Flaw, Section};
use crate::SIMULATION_VERSION;

/// Says how snapshots, geometry and replays are laid out. It goes up when a layout changes.
pub const FORMAT_VERSION: u32 = 1;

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
        let Reader { simulation, scalar, .. } = reader;
        // These come before any number in the scalar.
        let (step, hash) = postcard::from_bytes(reader.skip(Section::Settings)?)
            .map_err(|_| Flaw::UNREADABLE.at(Section::Settings, 0))?;
        Ok(Self { simulation, scalar, step, hash })
    }
}

#[derive(Clone)]
pub(super) struct Reader<'a> {
    pub(super) simulation: u32,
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
        let format = u32::from_le_bytes(take(&mut rest).ok_or(cut)?);
        if format != FORMAT_VERSION {
            return Err(DecodeError::UnknownFormat(format));
        }
        let simulation = u32::from_le_bytes(take(&mut rest).ok_or(cut)?);
        let [scalar] = take(&mut rest).ok_or(cut)?;
        match u64::from_le_bytes(take(&mut rest).ok_or(cut)?) {
            expected if expected > found => return Err(DecodeError::CutShort { found, expected }),
            expected if expected < found => return Err(DecodeError::TooLong { found, expected }),
            _ => {}
        }
        let (rest, stated) = rest.split_last_chunk().ok_or(cut)?;
        let scalar = SCALARS.get(usize::from(scalar)).filter(|_| checksum(bytes) == *stated);
        Ok(Self { simulation, scalar: *scalar.ok_or(DecodeError::Damaged)?, rest })
    }

    pub(super) fn new<R: Real>(bytes: &'a [u8], kind: Kind) -> Result<Self, DecodeError> {
        let reader = Self::open(bytes, kind)?;
        match reader.scalar {
            found if found == R::KIND => Ok(reader),
            found => Err(DecodeError::OtherScalar { found, expected: R::KIND }),
        }
    }

    /// Passes over the next section, and returns its records unread.
    pub(super) fn skip(&mut self, section: Section) -> Result<&'a [u8], DecodeError> {
        let length =
            take(&mut self.rest).and_then(|bytes| u64::from_le_bytes(bytes).try_into().ok());
        let records = length.and_then(|length: usize| self.rest.split_off(..length));
        records.ok_or(Flaw::Impossible("the section runs past the end").at(section, 0))
    }

    /// Hands each record of the next section to `accept` with its place, and returns their number.
    pub(super) fn section<T: DeserializeOwned>(
        &mut self,
        section: Section,
        mut accept: impl FnMut(u32, T) -> Result<(), Flaw>,
    ) -> Result<u32, DecodeError> {
        let (mut records, mut place) = (self.skip(section)?, 0);
        while !records.is_empty() {
            let (record, rest) = postcard::take_from_bytes(records)
                .map_err(|_| Flaw::UNREADABLE.at(section, place))?;
            accept(place, record).map_err(|flaw| flaw.at(section, place))?;
            (records, place) = (rest, place.saturating_add(1));
        }
        Ok(place)
    }

    pub(super) fn finish(self, last: Section) -> Result<(), DecodeError> {
        match self.rest {
            [] => Ok(()),
            _ => Err(Flaw::Impossible("more follows the last section").at(last, 0)),
        }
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
    pub(super) fn new<R: Real>(buffer: &'a mut [u8], Kind(magic, _): Kind) -> Self {
        let mut writer = Self { buffer, length: 0 };
        let scalar = SCALARS.iter().take_while(|&&scalar| scalar != R::KIND).count();
        writer.append(&magic);
        writer.append(&FORMAT_VERSION.to_le_bytes());
        writer.append(&SIMULATION_VERSION.to_le_bytes());
        writer.append(&[scalar as u8]);
        writer.append(&0_u64.to_le_bytes());
        writer
    }

    pub(super) fn section(&mut self, records: impl IntoIterator<Item: Serialize>) {
        let place = self.length;
        self.append(&0_u64.to_le_bytes());
        let start = self.length;
        for record in records {
            let outcome = postcard::serialize_with_flavor(&record, &mut *self);
            debug_assert!(outcome.is_ok(), "every list in a record knows its length");
        }
        self.put(place, &((self.length - start) as u64).to_le_bytes());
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

    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        self.append(bytes);
        Ok(())
    }

    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.try_extend(&[byte])
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

/// Runs `write`, which returns the length that it needs, until it has had a buffer that long.
#[cfg(feature = "alloc")]
pub(super) fn to_vec(guess: usize, write: &dyn Fn(&mut [u8]) -> usize) -> alloc::vec::Vec<u8> {
    let mut bytes = alloc::vec![0; guess];
    let length = write(&mut bytes);
    bytes.resize(length, 0);
    if length > guess {
        write(&mut bytes);
    }
    bytes.shrink_to_fit();
    bytes
}
