//! The journal inside a recorded world: what has happened and is not yet confirmed.

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::any::Any;

use instep::{Bookmark, Change, GeometrySet, Journal, Scalar, Storage, World};

use crate::error::Error;
use crate::format::{Action, Outcome, chain};

/// Attaches bytes of your own, such as the players' buttons, to the coming step. They are taken
/// back by a restore as changes are. If the world is not being recorded, this does nothing.
pub fn note_input<R: Scalar, S: Storage>(world: &mut World<R, S>, input: &[u8]) {
    if let Some(log) = Log::of(world) {
        log.act(Action::Input(input.into()), GeometrySet::new());
    }
}

/// Attaches a hash of your own game state to the last step, for [`diff`](crate::diff()) to compare.
/// If the world is not being recorded, this does nothing.
///
/// # Errors
/// [`Error::AlreadyConfirmed`] if that step has been written.
pub fn note_game_hash<R: Scalar, S: Storage>(
    world: &mut World<R, S>,
    hash: u64,
) -> Result<(), Error> {
    let Some(log) = Log::of(world) else { return Ok(()) };
    let outcome = log.pending.iter_mut().rev().find_map(|item| match &mut item.record {
        Record::Step(outcome, _) => Some(outcome),
        Record::Action(..) => None,
    });
    outcome.ok_or(Error::AlreadyConfirmed)?.game_hash = Some(hash);
    Ok(())
}

pub(crate) struct Log<R: Scalar> {
    /// Where the confirmed part ends.
    pub(crate) base: Point,
    pending: VecDeque<Item<R>>,
    pub(crate) keyframe_interval: u64,
}

struct Item<R: Scalar> {
    record: Record<R>,
    after: Point,
}

pub(crate) enum Record<R: Scalar> {
    /// With the geometry that it names.
    Action(Action, GeometrySet<R>),
    /// With a keyframe, if one is due.
    Step(Outcome, Option<Vec<u8>>),
}

/// A place between two records.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Point {
    pub(crate) bookmark: Bookmark,
    /// A hash of the changes since the last step.
    changes: u64,
    /// The world's hash, if the last record was a step.
    hash: Option<u64>,
}

impl<R: Scalar> Log<R> {
    pub(crate) fn attach<S: Storage>(
        world: &mut World<R, S>,
        start: &[u8],
        keyframe_interval: u64,
    ) -> Point {
        let bookmark = Bookmark { timeline: chain(0, start), changes: 0 };
        let base = Point { bookmark, changes: 0, hash: Some(world.hash()) };
        *world.journal_mut() =
            Some(Box::new(Self { base, pending: VecDeque::new(), keyframe_interval }));
        base
    }

    pub(crate) fn of<S: Storage>(world: &mut World<R, S>) -> Option<&mut Self> {
        let journal: &mut dyn Any = world.journal_mut().as_deref_mut()?;
        journal.downcast_mut()
    }

    /// Whether the world is as the last confirmed step left it.
    pub(crate) fn is_all_confirmed(&self) -> bool {
        self.pending.is_empty()
    }

    /// Gives up the records as far as the last step whose count is at most `step`.
    pub(crate) fn confirm(&mut self, step: u64) -> impl Iterator<Item = Record<R>> {
        let is_due = |item: &Item<R>| matches!(item.record, Record::Step(outcome, _) if outcome.step <= step);
        let count = self.pending.iter().rposition(is_due).map_or(0, |last| last + 1);
        self.pending.drain(..count).map(|item| {
            self.base = item.after;
            item.record
        })
    }

    fn now(&self) -> Point {
        self.pending.back().map_or(self.base, |item| item.after)
    }

    fn act(&mut self, action: Action, geometry: GeometrySet<R>) {
        let (Action::Change(bytes) | Action::Restore(bytes) | Action::Input(bytes)) = &action;
        let Point { mut bookmark, changes, hash: _ } = self.now();
        bookmark.timeline = chain(bookmark.timeline, bytes);
        let after = Point { bookmark, changes: action.after(changes), hash: None };
        self.pending.push_back(Item { record: Record::Action(action, geometry), after });
    }

    /// Takes back all that came after the last point that passes a test, if there is one.
    fn rewind(&mut self, test: impl Fn(&Point) -> bool) -> bool {
        let kept = self.pending.iter().rposition(|item| test(&item.after)).map(|last| last + 1);
        kept.or(test(&self.base).then_some(0)).map(|kept| self.pending.truncate(kept)).is_some()
    }
}

impl<R: Scalar, S: Storage> Journal<R, World<R, S>> for Log<R> {
    fn changed(&mut self, change: &Change<'_, R>) {
        let (bytes, geometry) = change.encode();
        self.act(Action::Change(bytes), geometry);
    }

    fn stepped(&mut self, world: &World<R, S>) {
        let (step, hash, now) = (world.step_count(), world.hash(), self.now());
        let keyframe =
            (step.checked_rem(self.keyframe_interval) == Some(0)).then(|| world.to_bytes());
        let timeline = chain(now.bookmark.timeline, &hash.to_le_bytes());
        let after = Point {
            bookmark: Bookmark { timeline, changes: now.changes },
            changes: 0,
            hash: Some(hash),
        };
        self.pending.push_back(Item {
            record: Record::Step(Outcome { step, hash, game_hash: None }, keyframe),
            after,
        });
    }

    fn restored(&mut self, world: &World<R, S>, bookmark: Option<Bookmark>) {
        if self.rewind(|point| Some(point.bookmark) == bookmark) {
            return;
        }
        // A snapshot that has been through bytes has no bookmark, but its hash may be that of a step.
        let hash = Some(world.hash());
        if !self.rewind(|point| point.hash == hash) {
            self.act(Action::Restore(world.to_bytes()), GeometrySet::of(world));
        }
    }

    fn bookmark(&self) -> Bookmark {
        self.now().bookmark
    }
}
