//! The world, and all of its public methods. Each hands the parts that it concerns to a layer
//! below, none of which can name a `World`.

#[cfg(feature = "serde")]
mod bytes;
mod characters;
mod collisions;
mod edit;
pub(crate) mod history;
pub(crate) mod imu;
#[cfg(all(feature = "_instances", not(test)))]
mod instances;
#[cfg(feature = "alloc")]
pub(crate) mod journal;
mod memory;
mod query;
mod read;
pub(crate) mod snapshot;
mod soft;
mod terrain;
#[cfg(feature = "threads")]
mod threads;
mod vehicles;
mod water;

use core::fmt;

use instep_solver::Scalar;
use instep_threads::Workers;

#[cfg(feature = "alloc")]
use self::journal::{Bookmark, Journal, Listener};
use crate::base::error::Error;
use crate::base::storage::Storage;
use crate::base::table::Table;
use crate::edit::Change;
use crate::edit::editor::editor;
use crate::index::Index;
use crate::state::State;
use crate::step::Step;
use crate::step::displacement::Moves;
use crate::step::scratch::Scratch;

/// Bodies, colliders and joints, simulated in the scalar `R` and kept in the storage `S`.
///
/// Most programs use an alias, such as `instep::fixed::World`.
#[derive(Clone)]
pub struct World<R: Scalar, S: Storage> {
    state: State<R, S>,
    index: Index<R, S>,
    scratch: Scratch<R, S>,
    #[cfg(feature = "alloc")]
    journal: Listener<R, Self>,
}

impl<R: Scalar, S: Storage> World<R, S> {
    /// An empty world with the default settings. It allocates nothing.
    pub const fn new() -> Self {
        Self {
            state: State::NEW,
            index: Index::NEW,
            scratch: Scratch::NEW,
            #[cfg(feature = "alloc")]
            journal: Listener::NONE,
        }
    }

    /// Advances the world by one step. Read [`events`](Self::events) before the next.
    ///
    /// # Errors
    /// [`Error::Full`] if a buffer is too small. The world is then as it was.
    pub fn step(&mut self) -> Result<(), Error> {
        let Self { state, index, scratch, .. } = self;
        Step { state, index, scratch, workers: Workers::ALONE }.run()?;
        #[cfg(feature = "alloc")]
        self.tell_journal(|journal, world| journal.stepped(world));
        Ok(())
    }

    /// Makes one change. For recorders; not public API.
    // Inlined so that the match folds, and firmware links only the changes that it makes. With `std`,
    // room matters less than the time to optimise a copy of the match in every method.
    #[doc(hidden)]
    #[cfg_attr(feature = "std", inline(never))]
    #[cfg_attr(not(feature = "std"), inline(always))]
    pub fn apply(&mut self, change: &Change<'_, R>) -> Result<(), Error> {
        editor!(self.state, self.index).apply(change)?;
        #[cfg(feature = "alloc")]
        self.tell_journal(|journal, _| journal.changed(change));
        Ok(())
    }

    /// Throws away the tree and the pairs. For tests that results do not depend on them.
    #[doc(hidden)]
    pub fn rebuild_broad_phase(&mut self) {
        self.index.rebuild();
    }

    /// All that sweeping does when no body is fast, for the benchmarks to time.
    #[doc(hidden)]
    pub fn has_fast_bodies(&self) -> bool {
        let (objects, mut has_fast) = (&self.state.objects, false);
        let settings = objects.rules.settings();
        let timing = (&settings, settings.time_step());
        for legs in [None, Some(&[][..])] {
            let moves =
                Moves::new(self.scene(), &self.index.awake, &objects.solver_bodies, legs, timing);
            moves.survey(&self.index.awake.bodies, &mut |_| has_fast = true);
        }
        has_fast
    }
}

#[cfg(feature = "alloc")]
#[doc(hidden)]
impl<R: Scalar, S: Storage> World<R, S> {
    pub fn journal_mut(&mut self) -> &mut Option<alloc::boxed::Box<dyn Journal<R, Self>>> {
        &mut self.journal.journal
    }

    /// Where the journal stands, or stood when this copy was made.
    pub fn bookmark(&self) -> Option<Bookmark> {
        self.journal.bookmark()
    }

    #[inline]
    fn tell_journal(&mut self, tell: impl FnOnce(&mut dyn Journal<R, Self>, &Self)) {
        self.journal.copied = None;
        if let Some(mut journal) = self.journal.journal.take() {
            tell(&mut *journal, self);
            self.journal.journal = Some(journal);
        }
    }
}

impl<R: Scalar, S: Storage> Default for World<R, S> {
    fn default() -> Self {
        Self::new()
    }
}

impl<R: Scalar, S: Storage> fmt::Debug for World<R, S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("World");
        fields
            .field("step", &self.step_count())
            .field("bodies", &self.body_count())
            .finish_non_exhaustive()
    }
}
