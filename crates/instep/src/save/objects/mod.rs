//! What is saved of each kind of object, and how a world is built from that, trusting nothing.
//!
//! Objects hold all that a user can see, by meaning, and are rebuilt under the checks of the calls
//! that would add them. [`caches`] then go on top, unless another simulation version wrote them.

pub(super) mod bodies;
pub(super) mod caches;
mod characters;
pub(super) mod colliders;
mod collisions;
pub(super) mod contacts;
mod events;
pub(super) mod joints;
pub(super) mod overlays;
pub(super) mod soft;
mod vehicles;
mod waters;
pub(super) mod world;

use instep_math::{Pose, Real};
use instep_solver::{self as solver, Scalar};
use instep_store::Buffer;
use serde::Serialize;

use super::container::Records;
use super::error::{DecodeError, Flaw, Section, require};
use super::layout::Read;
use super::names::Names;
use crate::base::capacity::{Capacity, Resource};
use crate::base::envelope::Quantity;
use crate::base::error::Error;
use crate::base::id::{MAX_GENERATION, MAX_INDEX, SlotId};
use crate::base::storage::Storage;
use crate::base::tolerance::UNIT_SLACK;
use crate::edit::editor::Editor;
use crate::index::Index;
use crate::state::State;
use crate::state::slots::{Slot, Slots};

const UNSORTED: &str = "it is out of order";
const NOT_FINITE: &str = "a number is not finite";

/// One record of a snapshot. `diff` shows its fields by their `serde` names.
pub(super) trait Object<R: Scalar>: Serialize + Sized {
    const SECTION: Section;
    /// What each takes one of.
    const RESOURCE: Option<Resource>;

    /// Those of a world, in order.
    fn all<S: Storage>(state: &State<R, S>) -> impl Iterator<Item = Self>;

    /// Checks the record at `place` in its section, and adds it.
    fn restore<S: Storage>(self, place: u32, world: &mut Restorer<'_, R, S>) -> Result<(), Flaw>;

    /// Does what must wait until all `count` records of the section are in.
    fn complete<S: Storage>(
        _count: u32,
        _world: &mut Restorer<'_, R, S>,
    ) -> Result<(), DecodeError> {
        Ok(())
    }

    /// A key that tells it from the others of its section, and its name.
    #[cfg(feature = "alloc")]
    fn subject(&self, place: u32) -> ([u64; 3], alloc::string::String);

    /// Of the geometry that it names.
    #[cfg(feature = "alloc")]
    fn fingerprint_mut(&mut self) -> Option<&mut u64> {
        None
    }

    /// What it adds to [`Sink::solver_bodies`].
    #[cfg(feature = "alloc")]
    fn solver_body(&self) -> Option<solver::Body<R>> {
        None
    }
}

/// Takes the objects of a snapshot, section by section, from the reader of any format.
pub(super) trait Sink<R: Scalar>: Sized {
    fn accept<T: Object<R>>(&mut self, place: u32, object: T) -> Result<(), Flaw>;

    fn end_section<T: Object<R>>(&mut self, _count: u32) -> Result<(), DecodeError> {
        Ok(())
    }

    /// Those of the body caches that it has accepted, by index, which contacts are coded against.
    /// A sink that keeps none is given no caches.
    fn solver_bodies(&self) -> Option<&[solver::Body<R>]> {
        None
    }

    /// Accepts each of some records, as `read` makes an object of it.
    fn accept_each<'a, T: Object<R>>(
        &mut self,
        records: Records<'a>,
        mut read: impl FnMut(&mut &'a [u8]) -> Result<T, Flaw>,
    ) -> Result<(), DecodeError> {
        let count = records.for_each(&mut |place, bytes| self.accept(place, read(bytes)?))?;
        self.end_section::<T>(count)
    }

    /// Accepts each of some records in the layout `L`.
    fn accept_all<L>(&mut self, records: Records<'_>) -> Result<(), DecodeError>
    where
        L: Read<R, Value: Object<R>>,
    {
        self.accept_each(records, |bytes| Ok(L::read(bytes)?))
    }
}

/// A world that is being built from a snapshot.
pub(super) struct Restorer<'a, R: Scalar, S: Storage> {
    pub(super) state: &'a mut State<R, S>,
    pub(super) index: &'a mut Index<R, S>,
    pub(super) names: &'a Names<'a, R>,
    pub(super) ceiling: &'a Capacity,
}

impl<R: Scalar, S: Storage> Sink<R> for Restorer<'_, R, S> {
    fn accept<T: Object<R>>(&mut self, place: u32, object: T) -> Result<(), Flaw> {
        admit(self.ceiling, T::RESOURCE, place)?;
        object.restore(place, self)
    }

    fn end_section<T: Object<R>>(&mut self, count: u32) -> Result<(), DecodeError> {
        T::complete(count, self)
    }

    fn solver_bodies(&self) -> Option<&[solver::Body<R>]> {
        Some(&self.state.objects.solver_bodies)
    }
}

impl<R: Scalar, S: Storage> Restorer<'_, R, S> {
    /// Who sleeps is in the file, so nothing that is added wakes its neighbours.
    fn editor(&mut self) -> Editor<'_, R, S> {
        Editor { objects: &mut self.state.objects, index: self.index, has_stepped: false }
    }
}

/// Refuses the record at `place` if the ceiling has no room for it.
pub(super) fn admit(
    ceiling: &Capacity,
    resource: Option<Resource>,
    place: u32,
) -> Result<(), Flaw> {
    match resource.map(|resource| (resource, ceiling.get(resource))) {
        Some((resource, limit)) if place as usize >= limit => {
            Err(Error::Full { resource, needed: place as usize + 1, limit }.into())
        }
        _ => Ok(()),
    }
}

/// Appends a vacant slot to a table, and returns the id that an object there has.
fn open_slot<I: SlotId, T: Clone, B: Buffer<Slot<T>>>(
    table: &mut Slots<I, T, B>,
    resource: Resource,
    index: u32,
    generation: u32,
) -> Result<I, Flaw> {
    if index > MAX_INDEX {
        return Err(Error::IndexTooLarge(index).into());
    }
    require(generation <= MAX_GENERATION, "its generation is too large")?;
    resource.fits(table.slots.push(Slot { generation, item: None }))?;
    Ok(I::new(index, generation))
}

/// Unlike an edit, this must not normalise the rotation: that could change its bits.
fn check_pose<R: Real>(pose: &Pose<R>) -> Result<(), Flaw> {
    let unit = Quantity::Position.check_pose(*pose)?.rotation.to_array();
    let is_close = |(unit, given): (R, R)| unit.saturating_sub(given).abs() <= R::of(UNIT_SLACK);
    require(
        unit.into_iter().zip(pose.rotation.to_array()).all(is_close),
        "a rotation is not of unit length",
    )
}
