//! Predictive coding: a value as its differences from one that the reader can work out too.
//!
//! Both are taken as flat lists of primitives, in the order in which `serde` visits them. Before
//! each eight comes a byte with a bit for each that is not as predicted, lowest bit first. Such an
//! integer follows as a [`varint`] of its wrapping difference, and such a float as its bits.
//!
//! Any prediction is lossless, whatever its type. A poor one only costs room.
//!
//! Bodies' records use it too, so this coding is part of format 2, and no simulation version may change it.

mod flatten;
#[cfg(test)]
mod tests;
mod unflatten;
mod varint;

use serde::Serialize;
use serde::de::DeserializeOwned;

use self::flatten::{Primitives, flatten};
use self::unflatten::{Source, unflatten};
use crate::save::container::Writer;
use crate::save::error::Unreadable;

/// The primitives that share a byte of flags.
const GROUP: usize = u8::BITS as usize;

/// The bits of the first primitives of a value. Any after them are predicted to be zero.
pub(super) struct Prediction {
    /// Enough for a body or a contact, and little enough for a microcontroller's stack.
    bits: [u64; 64],
    length: usize,
}

impl Prediction {
    pub(super) const ZEROS: Self = Self { bits: [0; _], length: 0 };

    pub(super) fn of(value: &impl Serialize) -> Self {
        let mut prediction = Self::ZEROS;
        flatten(value, &mut prediction);
        prediction
    }

    pub(super) fn write(&self, value: &impl Serialize, writer: &mut Writer<'_>) {
        flatten(value, &mut Encoder { prediction: self, writer, place: 0, flags_offset: 0 });
    }

    pub(super) fn read<T: DeserializeOwned>(&self, bytes: &mut &[u8]) -> Result<T, Unreadable> {
        let mut decoder = Decoder { prediction: self, bytes, place: 0, flags: 0 };
        let value = unflatten(&mut decoder);
        *bytes = decoder.bytes;
        // A flag that is left over would be that of a primitive past the end.
        if decoder.flags == 0 { value } else { Err(Unreadable::Malformed) }
    }

    #[inline]
    fn at(&self, place: usize) -> u64 {
        self.bits.get(place).copied().unwrap_or(0)
    }
}

impl Primitives for Prediction {
    #[inline]
    fn integer(&mut self, bits: u64) {
        if let Some(place) = self.bits.get_mut(self.length) {
            *place = bits;
        }
        self.length += 1;
    }

    #[inline]
    fn float(&mut self, bits: u64, _: usize) {
        self.integer(bits);
    }
}

struct Encoder<'a, 'b> {
    prediction: &'a Prediction,
    writer: &'a mut Writer<'b>,
    place: usize,
    /// Where the flags of the present group are in the writer's bytes.
    flags_offset: usize,
}

impl Encoder<'_, '_> {
    /// Flags the next primitive, and returns its prediction if that is wrong.
    #[inline]
    fn miss(&mut self, bits: u64) -> Option<u64> {
        let (predicted, bit) = (self.prediction.at(self.place), self.place % GROUP);
        self.place += 1;
        if bit == 0 {
            self.flags_offset = self.writer.length();
            self.writer.low_bytes(0, 1);
        }
        (bits != predicted).then(|| {
            self.writer.set_bits(self.flags_offset, 1 << bit);
            predicted
        })
    }
}

impl Primitives for Encoder<'_, '_> {
    fn integer(&mut self, bits: u64) {
        if let Some(predicted) = self.miss(bits) {
            varint::write(bits.wrapping_sub(predicted).cast_signed(), self.writer);
        }
    }

    fn float(&mut self, bits: u64, size: usize) {
        if self.miss(bits).is_some() {
            self.writer.low_bytes(bits, size);
        }
    }
}

struct Decoder<'a, 'b> {
    prediction: &'a Prediction,
    bytes: &'b [u8],
    place: usize,
    /// Those of the rest of the present group, with the next as the lowest bit.
    flags: u8,
}

impl Decoder<'_, '_> {
    /// The prediction of the next primitive, and whether it is wrong.
    #[inline]
    fn next(&mut self) -> Result<(u64, bool), Unreadable> {
        if self.place.is_multiple_of(GROUP) {
            self.flags = *self.bytes.split_off_first().ok_or(Unreadable::Malformed)?;
        }
        let next = (self.prediction.at(self.place), self.flags & 1 != 0);
        (self.place, self.flags) = (self.place + 1, self.flags >> 1);
        Ok(next)
    }
}

impl Source for Decoder<'_, '_> {
    #[inline]
    fn integer(&mut self) -> Result<u64, Unreadable> {
        Ok(match self.next()? {
            (predicted, false) => predicted,
            (predicted, true) => predicted
                .wrapping_add_signed(varint::take(&mut self.bytes).ok_or(Unreadable::Malformed)?),
        })
    }

    fn float(&mut self, size: usize) -> Result<u64, Unreadable> {
        Ok(match self.next()? {
            (predicted, false) => predicted,
            (_, true) => varint::take_word(&mut self.bytes, size).ok_or(Unreadable::Malformed)?,
        })
    }
}
