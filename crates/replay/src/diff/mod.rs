//! Finds the first step at which two runs part, what differs there, and why.

mod fields;

use std::borrow::Cow;
use std::cmp::Ordering;
use std::iter;
use std::vec::Vec;

use instep::{FORMAT_VERSION, SIMULATION_VERSION, Scalar};

pub use self::fields::Difference;
use crate::error::Error;
use crate::kind::Kind;
use crate::player::Player;
use crate::replay::{Frame, Replay};

/// How two runs compare over the steps that both have.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// The step counts of the first and the last frame that both have.
    pub common: [u64; 2],
    /// The first step whose changes or noted inputs differ, up to the parting. They need not have
    /// had any effect.
    pub first_other_input: Option<u64>,
    /// `None` if the runs are equal throughout.
    pub parting: Option<Parting>,
}

/// Where two runs first differ.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parting {
    /// The step count.
    pub step: u64,
    /// Why.
    pub cause: Cause,
    /// How the first unequal change before this step differs, if both files hold their changes.
    pub changes: Vec<Difference>,
    /// For each run, whether simulating it here gives the hash that it recorded for this step.
    /// `None` for a dump, a snapshot, or a replay of another simulation version.
    pub reproduces: [Option<bool>; 2],
    /// The step that `fields` are of. It is later than `step` if a run cannot be reproduced here, and
    /// is then that of its next keyframe; `None` if there is none.
    pub fields_step: Option<u64>,
    /// Every field that differs: objects first, in id order, and then the solver's caches.
    pub fields: Vec<Difference>,
}

/// Why two runs parted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// They differ in the first frame that both have, so they parted there or before.
    Start,
    /// They were equal, and other changes were made to them.
    Inputs,
    /// They were equal and the same changes were made: the simulation or its memory went wrong.
    Simulation,
    /// The worlds are equal, but the hashes given to [`note_game_hash`](crate::note_game_hash) are not.
    Game,
    /// They were equal, but a file does not tell what changes were made since.
    Unknown,
    /// They were equal and are not known to have had other changes, but they were built with
    /// versions of the crate `libm` that give other results.
    Libm,
}

/// Compares two replays, dumps or snapshots, in any mix of kinds and formats.
///
/// It goes by the recorded hashes, and simulates only from the last keyframe before the parting.
///
/// # Errors
/// If the files have no step in common, are not both in the scalar `R`, or are of two simulation versions.
#[inline(never)]
pub fn diff<R: Scalar>(first: &Replay, second: &Replay) -> Result<Comparison, Error> {
    let runs = [first, second];
    if let Some(run) = runs.iter().find(|run| run.scalar() != R::KIND) {
        return Err(Error::OtherScalar { found: run.scalar(), expected: R::KIND });
    }
    if first.simulation() != second.simulation() {
        return Err(Error::MixedVersions(runs.map(Replay::simulation)));
    }
    let has_mixed_formats = first.format() != second.format();
    let [first, second] = runs.map(|run| {
        let is_old = has_mixed_formats && run.format() != FORMAT_VERSION;
        is_old.then(|| run.with_changes_upgraded::<R>()).transpose()
    });
    let upgraded = [first?, second?];
    let runs = [0, 1].map(|side| upgraded[side].as_ref().unwrap_or(runs[side]));
    let pairs: Vec<_> = align(runs).collect();
    let (Some(start), Some(end)) = (pairs.first(), pairs.last()) else {
        let span = |run: &Replay| {
            [run.frames().first(), run.frames().last()].map(|frame| frame.map_or(0, Frame::step))
        };
        return Err(Error::NoCommonStep(runs.map(span)));
    };
    let place = pairs.iter().position(Pair::differs);
    let mut before = pairs.iter().take(place.map_or(usize::MAX, |place| place + 1)).skip(1);
    Ok(Comparison {
        common: [start.step(), end.step()],
        first_other_input: before.find(|pair| pair.has_other_input(runs)).map(Pair::step),
        parting: place.map(|place| explain::<R>(runs, pairs.split_at(place))).transpose()?,
    })
}

/// A frame of each run, with its place there.
#[derive(Clone, Copy)]
struct Pair<'a>([(usize, &'a Frame); 2]);

impl Pair<'_> {
    fn both<T>(&self, read: impl Fn(&Frame) -> T) -> [T; 2] {
        self.0.map(|(_, frame)| read(frame))
    }

    fn step(&self) -> u64 {
        self.0[0].1.step()
    }

    fn differs(&self) -> bool {
        self.worlds_differ() || are_unequal(self.both(Frame::game_hash))
    }

    fn worlds_differ(&self) -> bool {
        are_unequal(self.both(|frame| Some(frame.hash())))
    }

    fn has_other_input(&self, runs: [&Replay; 2]) -> bool {
        let [(_, a), (_, b)] = self.0;
        are_unequal([a.changes, b.changes]) || are_replays(runs) && a.inputs().ne(b.inputs())
    }
}

fn are_unequal(values: [Option<u64>; 2]) -> bool {
    matches!(values, [Some(a), Some(b)] if a != b)
}

fn are_replays(runs: [&Replay; 2]) -> bool {
    runs.iter().all(|run| run.kind() == Kind::Replay)
}

/// The frames that have the same step count. Two replays go frame by frame once they have met, since
/// a restore can make a count jump. Two snapshots are compared whatever their counts.
fn align(runs: [&Replay; 2]) -> impl Iterator<Item = Pair<'_>> {
    let [mut first, mut second] = runs.map(|run| run.frames().iter().enumerate().peekable());
    let mut in_lockstep = runs.iter().all(|run| run.kind() == Kind::Snapshot);
    iter::from_fn(move || {
        loop {
            match first.peek()?.1.step().cmp(&second.peek()?.1.step()) {
                Ordering::Less if !in_lockstep => first.next(),
                Ordering::Greater if !in_lockstep => second.next(),
                _ => break,
            };
        }
        in_lockstep = are_replays(runs);
        Some(Pair([first.next()?, second.next()?]))
    })
}

/// `after` starts with the first pair that differs.
fn explain<R: Scalar>(
    runs: [&Replay; 2],
    (before, after): (&[Pair<'_>], &[Pair<'_>]),
) -> Result<Parting, Error> {
    let pair = after[0];
    let cause = match (before.last(), pair.both(|frame| frame.changes)) {
        _ if !pair.worlds_differ() => Cause::Game,
        (None, _) => Cause::Start,
        (_, changes) if are_unequal(changes) => Cause::Inputs,
        _ if are_unequal(runs.map(Replay::libm)) => Cause::Libm,
        (Some(last), [Some(_), Some(_)]) if last.step().wrapping_add(1) == pair.step() => {
            Cause::Simulation
        }
        _ => Cause::Unknown,
    };
    let changes = match cause {
        Cause::Inputs if are_replays(runs) => {
            fields::of_changes::<R>(runs, pair.0.map(|(_, frame)| frame))?
        }
        _ => Vec::new(),
    };
    let mut sides = [Side::<R>::new(runs[0])?, Side::new(runs[1])?];
    let reproduces = [sides[0].reproduces(pair.0[0].0)?, sides[1].reproduces(pair.0[1].0)?];
    let mut parting = Parting {
        step: pair.step(),
        cause,
        changes,
        reproduces,
        fields_step: None,
        fields: Vec::new(),
    };
    if cause == Cause::Game {
        parting.fields_step = Some(pair.step());
        parting
            .fields
            .push(fields::of_game_hashes(pair.both(|frame| frame.game_hash().unwrap_or_default())));
        return Ok(parting);
    }
    let later = after.iter().skip(1).filter(|pair| {
        pair.worlds_differ() && pair.both(|frame| frame.keyframe.is_some()).contains(&true)
    });
    for pair in iter::once(&pair).chain(later) {
        if let (Some(a), Some(b)) = (sides[0].state(pair.0[0])?, sides[1].state(pair.0[1])?) {
            (parting.fields_step, parting.fields) =
                (Some(pair.step()), fields::of_snapshots::<R>(runs, pair.step(), [&a, &b])?);
            break;
        }
    }
    Ok(parting)
}

/// Gets at the states that one run really had.
struct Side<'a, R: Scalar> {
    replay: &'a Replay,
    /// If the run can be simulated here.
    player: Option<Player<'a, R>>,
}

impl<'a, R: Scalar> Side<'a, R> {
    fn new(replay: &'a Replay) -> Result<Self, Error> {
        let can_play = replay.kind() == Kind::Replay && replay.simulation() == SIMULATION_VERSION;
        Ok(Self { replay, player: can_play.then(|| Player::new(replay)).transpose()? })
    }

    fn reproduces(&self, position: usize) -> Result<Option<bool>, Error> {
        let (Some(_), Some(previous), Some(frame)) =
            (&self.player, position.checked_sub(1), self.replay.frames().get(position))
        else {
            return Ok(None);
        };
        // The step is played bare, as a player would take over the frame's own keyframe.
        let mut player = Player::<R>::new(self.replay)?;
        player.seek(previous)?;
        player.play(frame)?;
        Ok(Some(player.world().hash() == frame.hash()))
    }

    /// An encoded snapshot, unless there is no keyframe and simulating gives another hash.
    fn state<'b>(
        &mut self,
        (position, frame): (usize, &'b Frame),
    ) -> Result<Option<Cow<'b, [u8]>>, Error> {
        match (frame.keyframe(), &mut self.player) {
            (None, Some(player)) => {
                player.seek(position)?;
                Ok(player.is_in_sync().then(|| player.world().to_bytes().into()))
            }
            (keyframe, _) => Ok(keyframe.map(Cow::from)),
        }
    }
}
