//! Turns confirmed steps into bytes, and leaves it to the caller where they go.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use core::{fmt, mem};

use instep::math::libm_fingerprint;
use instep::{GeometrySet, History, Scalar, Storage, World};

use crate::error::Error;
use crate::format::{BlockWriter, DUMP, Entry, Outcome, REPLAY};
use crate::log::{Log, Point, Record};

/// How many steps apart keyframes are, unless [`Tape::set_keyframe_interval`] says otherwise.
pub const KEYFRAME_INTERVAL: u64 = 600;

/// A recording that does no output of its own: each call returns the bytes to append to the file.
/// With `std`, a [`Recorder`](crate::Recorder) writes them for you.
///
/// Steps wait in the world's memory until they are confirmed.
pub struct Tape {
    encoder: Encoder,
    /// Where the world's log should begin, which tells the right world from another.
    base: Point,
    ends_in_keyframe: bool,
}

impl fmt::Debug for Tape {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Tape").finish_non_exhaustive()
    }
}

impl Tape {
    /// Starts recording a world from its present state.
    ///
    /// # Errors
    /// [`Error::AlreadyRecording`].
    pub fn start<R: Scalar, S: Storage>(world: &mut World<R, S>) -> Result<Self, Error> {
        if world.journal_mut().is_some() {
            return Err(Error::AlreadyRecording);
        }
        let (mut encoder, start) = (Encoder::new::<R>(REPLAY), world.to_bytes());
        encoder.frame(world, start.clone())?;
        encoder.end_block()?;
        let base = Log::attach(world, &start, KEYFRAME_INTERVAL);
        Ok(Self { encoder, base, ends_in_keyframe: true })
    }

    /// Has a keyframe kept after each step whose count is a multiple of `steps`, or none for 0.
    /// They make seeking quick, and show [`diff`](crate::diff()) what this machine really held.
    ///
    /// # Errors
    /// [`Error::NotRecording`].
    pub fn set_keyframe_interval<R: Scalar, S: Storage>(
        &self,
        world: &mut World<R, S>,
        steps: u64,
    ) -> Result<(), Error> {
        self.log(world).map(|log| log.keyframe_interval = steps)
    }

    /// Says that the steps up to the step count `step` will not be rolled back, and returns the bytes
    /// that are now due.
    ///
    /// # Errors
    /// [`Error::NotRecording`].
    pub fn confirm<R: Scalar, S: Storage>(
        &mut self,
        world: &mut World<R, S>,
        step: u64,
    ) -> Result<Vec<u8>, Error> {
        let log = self.log(world)?;
        for record in log.confirm(step) {
            match record {
                Record::Action(action, geometry) => {
                    self.encoder.geometry(&geometry)?;
                    self.encoder.block.push(Entry::Action(action));
                }
                Record::Step(outcome, keyframe) => {
                    self.ends_in_keyframe = keyframe.is_some();
                    self.encoder.block.push(Entry::Step(outcome));
                    self.encoder.block.extend(keyframe.map(Entry::Keyframe));
                    self.encoder.end_block()?;
                }
            }
        }
        self.base = log.base;
        Ok(mem::take(&mut self.encoder.writer.bytes))
    }

    /// Confirms the steps up to `step`, drops any later ones, and stops recording. Returns the last bytes.
    ///
    /// # Errors
    /// [`Error::NotRecording`].
    pub fn finish_at<R: Scalar, S: Storage>(
        mut self,
        world: &mut World<R, S>,
        step: u64,
    ) -> Result<Vec<u8>, Error> {
        let mut bytes = self.confirm(world, step)?;
        if self.log(world)?.is_all_confirmed() && !self.ends_in_keyframe {
            self.encoder.block.push(Entry::Keyframe(world.to_bytes()));
        }
        *world.journal_mut() = None;
        bytes.extend(self.encoder.finish()?);
        Ok(bytes)
    }

    fn log<'a, R: Scalar, S: Storage>(
        &self,
        world: &'a mut World<R, S>,
    ) -> Result<&'a mut Log<R>, Error> {
        Log::of(world).filter(|log| log.base == self.base).ok_or(Error::NotRecording)
    }
}

/// A file of every frame in a ring, for [`diff`](crate::diff()). Write one on each peer when their
/// hashes differ: it shows what they really held, even if no other machine can make it happen again.
///
/// Save each frame straight after its step. If the world was being recorded, the dump also tells
/// whether the peers made the same changes.
///
/// # Errors
/// [`Error::NoStart`] if the ring is empty.
pub fn dump<R: Scalar, S: Storage, const N: usize>(
    history: &History<R, S, N>,
) -> Result<Vec<u8>, Error> {
    let mut encoder = Encoder::new::<R>(DUMP);
    history.frames().next().ok_or(Error::NoStart)?;
    for world in history.frames() {
        encoder.frame(world, world.to_bytes())?;
        encoder.block.extend(world.bookmark().map(|bookmark| Entry::Changes(bookmark.changes)));
        encoder.end_block()?;
    }
    encoder.finish()
}

/// Gathers entries into blocks, and writes each geometry once.
struct Encoder {
    writer: BlockWriter,
    block: Vec<Entry>,
    fingerprints: BTreeSet<u64>,
}

impl Encoder {
    fn new<R: Scalar>(magic: [u8; 8]) -> Self {
        Self {
            writer: BlockWriter::new(magic, R::KIND),
            block: Vec::from_iter((!R::IS_FIXED).then(|| Entry::Libm(libm_fingerprint::<R>()))),
            fingerprints: BTreeSet::new(),
        }
    }

    fn geometry<R: Scalar>(&mut self, named: &GeometrySet<R>) -> Result<(), Error> {
        let new =
            Vec::from_iter(named.fingerprints().filter(|&each| self.fingerprints.insert(each)));
        if !new.is_empty() {
            self.block.push(Entry::Geometry(named.export(&new)?));
        }
        Ok(())
    }

    /// A frame that stands alone.
    fn frame<R: Scalar, S: Storage>(
        &mut self,
        world: &World<R, S>,
        snapshot: Vec<u8>,
    ) -> Result<(), Error> {
        self.geometry(&GeometrySet::of(world))?;
        let outcome = Outcome { step: world.step_count(), hash: world.hash(), game_hash: None };
        self.block.extend([Entry::Step(outcome), Entry::Keyframe(snapshot)]);
        Ok(())
    }

    fn end_block(&mut self) -> Result<(), Error> {
        self.writer.block(&mem::take(&mut self.block))
    }

    fn finish(mut self) -> Result<Vec<u8>, Error> {
        self.block.push(Entry::End);
        self.end_block()?;
        Ok(self.writer.bytes)
    }
}
