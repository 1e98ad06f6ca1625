//! Sweeps bodies ahead of their turn, on several threads.
//!
//! An impact changes what every later sweep may find, so bodies take their turns in order. But most meet
//! nothing, and change nothing. A scout sweeps the next few side by side, and its findings hold until
//! the next impact. It looks as far ahead as the way has been clear, so it wastes half of its work at most.

use instep_solver::Scalar;

use super::Sweeper;
use crate::base::storage::Storage;

#[cfg_attr(not(feature = "threads"), expect(dead_code, reason = "it finds nothing"))]
pub(super) struct Scout {
    /// Whether it looks only at bodies with joints.
    is_for_limbs: bool,
    /// How many bodies have had their turn since the last impact.
    streak: usize,
    /// Those before this place in the awake list are clear.
    clear: usize,
    /// Whether the one at that place is known not to be.
    is_blocked: bool,
}

impl Scout {
    pub(super) const BODIES: Self =
        Self { is_for_limbs: false, streak: 0, clear: 0, is_blocked: false };
    pub(super) const LIMBS: Self = Self { is_for_limbs: true, ..Self::BODIES };

    /// After anything has changed.
    #[inline(always)]
    pub(super) fn forget(&mut self) {
        (self.streak, self.clear, self.is_blocked) = (0, 0, false);
    }

    #[cfg(not(feature = "threads"))]
    #[inline(always)]
    pub(super) fn finds_clear<R: Scalar, S: Storage>(
        &mut self,
        _: &Sweeper<'_, R, S>,
        _: usize,
    ) -> bool {
        false
    }

    /// Whether the body whose turn it is, at a `place` in the awake list, is known to meet nothing.
    #[cfg(feature = "threads")]
    pub(super) fn finds_clear<R: Scalar, S: Storage>(
        &mut self,
        sweeper: &Sweeper<'_, R, S>,
        place: usize,
    ) -> bool {
        use crate::base::storage::is_heap;
        use crate::base::tolerance::nanoseconds::SEARCH;

        self.streak += 1;
        if const { is_heap::<S>() }
            && place >= self.clear
            && !self.is_blocked
            && sweeper.workers.part_size(self.streak, SEARCH).is_some()
        {
            let (awake, is_for_limbs) = (&sweeper.awake.bodies, self.is_for_limbs);
            let has_turn = |&later: &usize| {
                later == place
                    || sweeper
                        .due(later)
                        .is_some_and(|index| !(is_for_limbs && sweeper.is_lone(index)))
            };
            let turns =
                alloc::vec::Vec::from_iter((place..awake.len()).filter(has_turn).take(self.streak));
            let is_clear = |&index: &u32| match is_for_limbs {
                true => sweeper.is_plainly_clear(index),
                false => sweeper.first_stop(index, sweeper.obstacles(index)).is_none(),
            };
            let mut first = None;
            sweeper.workers.map(
                &*turns,
                SEARCH,
                |turns, give| {
                    let blocked =
                        turns.iter().find(|&&turn| !awake.get(turn).is_some_and(is_clear));
                    blocked.copied().into_iter().for_each(give);
                },
                |blocked| first = first.or(Some(blocked)),
            );
            self.clear = first.or(turns.last().map(|last| last + 1)).unwrap_or(0);
            self.is_blocked = first.is_some();
        }
        place < self.clear
    }
}
