//! One step of time.
//!
//! A step first plans: it writes only scratch and speed-ups, and reserves the most room that the
//! rest could need. Then it commits, which cannot fail.

pub(crate) mod collide;
pub(crate) mod contacts;
pub(crate) mod groups;
pub(crate) mod motion;
mod pairs;
mod seams;
mod sensors;
pub(crate) mod sleep;
pub(crate) mod solve;
mod sweep;
mod touches;

use instep_solver::Scalar;
use instep_store::Buffer;

use crate::capacity::{Resource, reserved};
use crate::error::Error;
use crate::event::Event;
use crate::state::State;
use crate::storage::Storage;
use crate::world::World;

impl<R: Scalar, S: Storage> World<R, S> {
    /// Advances the world by one step. Read [`events`](Self::events) before the next.
    ///
    /// # Errors
    /// [`Error::Full`] if a buffer is too small. The world is then as it was.
    pub fn step(&mut self) -> Result<(), Error> {
        self.call_roll();
        self.find_pairs()?;
        let ending = self.plan_touches()?;
        self.plan_overlaps()?;
        self.reserve_for_commit(ending)?;

        self.state.events.clear();
        self.commit_touches();
        self.aim_at_targets();
        self.update_contacts();
        if self.wake_touched() {
            self.update_contacts();
        }
        self.smooth_seams();
        self.commit_overlaps();
        self.solve();
        self.report_contacts();
        self.break_joints();
        self.sweep_fast_bodies();
        self.move_bodies();
        self.put_to_sleep();
        self.move_characters();
        self.state.step = self.state.step.wrapping_add(1);
        #[cfg(feature = "alloc")]
        self.tell_journal(|journal, world| journal.stepped(world));
        Ok(())
    }

    /// Any sleeping island may yet wake in this step, so the room must do for all of them.
    fn reserve_for_commit(&mut self, ending: usize) -> Result<(), Error> {
        let Self { state, scratch, .. } = self;
        let contacts = scratch.touches.len() + state.touches.dormant.len();
        let (bodies, joints) = (state.bodies.slots.len(), state.joints.slots.len());
        Resource::Contacts.fits(state.touches.reserve(contacts))?;
        Resource::Contacts.fits(scratch.touches.reserve(contacts))?;
        Resource::Overlaps.fits(state.overlaps.reserve(scratch.overlaps.len()))?;
        scratch.solver.reserve(bodies, contacts, joints)?;
        // A body may wake, and sleep again, or else leave the bounds.
        let of_bodies = bodies + if state.settings().sleep { bodies } else { 0 };
        let of_sensors = state.overlaps.len() + scratch.overlaps.len();
        Resource::Events
            .fits(state.events.reserve(ending + contacts + of_sensors + joints + of_bodies))
    }
}

impl<R: Scalar, S: Storage> State<R, S> {
    pub(crate) fn report(&mut self, event: Event<R>) {
        reserved(self.events.push(event));
    }
}

/// Visits the items of `items` whose key is not in `others`. Both are sorted by that key.
fn for_each_missing<T, K: Ord>(
    items: &[T],
    mut others: &[T],
    key: impl Fn(&T) -> K,
    mut visit: impl FnMut(&T),
) {
    for item in items {
        take_while(&mut others, |other| key(other) < key(item));
        if others.first().is_none_or(|other| key(other) != key(item)) {
            visit(item);
        }
    }
}

/// Splits off the leading items that pass a test.
#[inline]
fn take_while<'a, T>(items: &mut &'a [T], test: impl Fn(&T) -> bool) -> &'a [T] {
    let count = items.iter().take_while(|item| test(item)).count();
    items.split_off(..count).unwrap_or_default()
}
