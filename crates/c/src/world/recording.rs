//! Recording all that is done to a world, and verifying a recording.

use std::mem::MaybeUninit;

use instep_interface as rust;

use super::handles::{WORLDS, WorldId};
use crate::pointers::{List, input};
use crate::status::{Code, Refusal, Result, Status, call};

/// Starts recording from the present state. The whole state is kept after each step whose count is a
/// multiple of `keyframe_interval`; with 0, only the first and the last are. All bytes of an earlier
/// recording must have been taken.
#[unsafe(no_mangle)]
pub extern "C" fn instep_recording_start(world: WorldId, keyframe_interval: u64) -> Status {
    call(|| {
        WORLDS.write(world.bits, |held| match held.recorded.is_empty() {
            true => Ok(held.world.start_recording(keyframe_interval)?),
            false => Err(Refusal::new(
                Code::AlreadyRecording,
                "bytes of a recording are yet to be taken",
            )),
        })
    })
}

/// The bytes wait with the world, so that a short buffer loses none.
fn keep(world: WorldId, due: impl FnOnce(&mut rust::World) -> Result<Vec<u8>>) -> Status {
    call(|| {
        WORLDS
            .write(world.bits, |held| due(&mut held.world).map(|bytes| held.recorded.extend(bytes)))
    })
}

/// Says that the steps up to this step count will not be rolled back, so that their bytes can be taken.
#[unsafe(no_mangle)]
pub extern "C" fn instep_recording_confirm(world: WorldId, step: u64) -> Status {
    keep(world, |world| Ok(world.confirm_recording(step)?))
}

/// Confirms every step, and stops recording.
#[unsafe(no_mangle)]
pub extern "C" fn instep_recording_finish(world: WorldId) -> Status {
    keep(world, |world| Ok(world.finish_recording()?))
}

/// Lists the confirmed bytes that have not been taken yet. Joined in order, they make a replay file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_recording_take(
    world: WorldId,
    bytes: *mut u8,
    capacity: usize,
    count: Option<&mut usize>,
) -> Status {
    call(|| {
        // SAFETY: the caller's list.
        let list = unsafe { List::new(bytes, capacity, count) }?;
        WORLDS.write(world.bits, |held| {
            list.fill(held.recorded.iter().copied())?;
            held.recorded.clear();
            Ok(())
        })
    })
}

/// What came of simulating a replay again.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum VerdictKind {
    /// Each of `step` steps gave its recorded hash.
    Verified,
    /// Each of `step` steps gave its hash, but the bytes stop before the recording's end.
    CutShort,
    /// The hash at the step count `step` is not the recorded one.
    Desync,
    /// Nothing was simulated, since another simulation version recorded it.
    OtherVersion,
    /// As a desync, of a recording in floats whose maths library rounds differently.
    OtherLibm,
}

/// What came of it, and where.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Verdict {
    pub kind: MaybeUninit<VerdictKind>,
    pub step: u64,
    pub reserved: [u64; 4],
}

/// Simulates every step of a replay again, in whichever scalar it was recorded, and compares each hash.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_replay_verify(
    bytes: *const u8,
    count: usize,
    verdict: Option<&mut Verdict>,
) -> Status {
    call(|| {
        // SAFETY: the caller's array.
        let (bytes, verdict) = (unsafe { input(bytes, count) }?, given!(verdict)?);
        let (kind, step) = match rust::Replay::from_bytes(bytes)?.verify(&mut || {})? {
            rust::Verdict::Verified { steps } => (VerdictKind::Verified, steps),
            rust::Verdict::CutShort { steps } => (VerdictKind::CutShort, steps),
            rust::Verdict::Desync { step, .. } => (VerdictKind::Desync, step),
            rust::Verdict::OtherVersion { .. } => (VerdictKind::OtherVersion, 0),
            rust::Verdict::OtherLibm { step } => (VerdictKind::OtherLibm, step),
            _ => unreachable!("the engine has a verdict that the header lacks"),
        };
        *verdict = Verdict { kind: MaybeUninit::new(kind), step, reserved: [0; _] };
        Ok(())
    })
}
