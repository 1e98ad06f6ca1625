//! How much room a world takes, and how much a heap world may take.

use instep_solver::Scalar;
use instep_store::Buffer;

use crate::capacity::{Capacity, Resource};
use crate::storage::Storage;
use crate::world::World;

/// Evaluates `$visit` for each buffer that a field of [`Capacity`] sizes. `$tree` names the method
/// that lends the tree's buffer, and a last `mut` lends all the buffers mutably.
macro_rules! for_each_buffer {
    ($world:ident, |$buffer:ident, $resource:ident| $visit:expr, $tree:ident $(, $mutable:tt)?) => {{
        let World { state, index, scratch, .. } = $world;
        macro_rules! visit {
            ($name:ident, $place:expr) => {{
                let ($buffer, $resource) = (&$($mutable)? $place, Resource::$name);
                $visit;
            }};
        }
        visit!(Bodies, state.bodies.slots);
        visit!(Bodies, state.motions);
        visit!(Bodies, index.roster.awake_flags);
        visit!(Bodies, index.roster.awake);
        visit!(Bodies, scratch.solver.lent.sleepy);
        visit!(Colliders, state.colliders.slots);
        visit!(Colliders, *index.tree.$tree());
        visit!(Colliders, index.placements);
        visit!(Colliders, index.roster.moved_flags);
        visit!(Colliders, index.roster.moved);
        visit!(Pairs, index.pairs);
        visit!(Pairs, scratch.pairs);
        visit!(Contacts, state.touches.active);
        visit!(Contacts, state.touches.dormant);
        visit!(Contacts, state.touches.pool);
        visit!(Contacts, state.touches.free);
        visit!(Contacts, scratch.touches);
        visit!(Contacts, scratch.solver.contacts);
        visit!(Overlaps, state.overlaps);
        visit!(Overlaps, scratch.overlaps);
        visit!(Joints, state.joints.slots);
        visit!(Joints, state.constraints);
        visit!(Joints, index.roster.joints);
        visit!(Characters, state.characters);
        visit!(Exclusions, state.exclusions);
        visit!(Events, state.events);
    }};
}

impl<R: Scalar, S: Storage> World<R, S> {
    /// The most that each buffer has had to hold. A world of these sizes could have done the same.
    pub fn high_water(&self) -> Capacity {
        let mut marks = Capacity::default();
        let mut note =
            |resource, mark: usize| *marks.get_mut(resource) = mark.max(marks.get(resource));
        for_each_buffer!(self, |buffer, resource| note(resource, buffer.high_water()), buffer);
        marks
    }

    /// The bytes of all the world's buffers, scratch included, but not those of shared geometry.
    pub fn memory(&self) -> usize {
        let solver = &self.scratch.solver.lent;
        let mut bytes = solver.bodies.bytes()
            + solver.batches.bytes()
            + solver.joints.bytes()
            + solver.pivots.bytes();
        bytes += self.scratch.solver.grouping.bytes();
        for_each_buffer!(self, |buffer, _resource| bytes += buffer.bytes(), buffer);
        bytes
    }
}

#[cfg(feature = "alloc")]
impl<R: Scalar> World<R, crate::storage::Heap> {
    /// Allocates room ahead of need, so that no change or step allocates while it fits.
    ///
    /// # Errors
    /// [`Error::Full`](crate::Error::Full) if a size is past its ceiling, or memory runs out.
    pub fn reserve(&mut self, sizes: Capacity) -> Result<(), crate::Error> {
        use instep_solver::{BodyScratch, ContactScratch, JointScratch, PivotScratch};
        for_each_buffer!(
            self,
            |buffer, resource| resource.fits(buffer.preallocate(sizes.get(resource)))?,
            buffer_mut,
            mut
        );
        // An earlier call may have made the room for either.
        let crate::roster::Roster { awake, joints, .. } = &self.index.roster;
        let [bodies, joints] =
            [awake.bytes(), joints.bytes()].map(|bytes| bytes / size_of::<u32>());
        let grouping = crate::step::groups::grouping_room(bodies, joints);
        Resource::Bodies.fits(self.scratch.solver.grouping.preallocate(grouping))?;
        let solver = &mut self.scratch.solver.lent;
        Resource::Bodies
            .fits(solver.bodies.preallocate(BodyScratch::<R::Word>::needed(sizes.bodies)))?;
        Resource::Contacts
            .fits(solver.batches.preallocate(ContactScratch::<R::Word>::needed(sizes.contacts)))?;
        Resource::Joints
            .fits(solver.pivots.preallocate(PivotScratch::<R::Word>::needed(sizes.joints)))?;
        Resource::Joints.fits(solver.joints.preallocate(JointScratch::<R>::needed(sizes.joints)))
    }

    /// Sets the most that each buffer may grow to. A call that needs more fails with
    /// [`Error::Full`](crate::Error::Full). A new world has no ceiling but the machine's memory.
    ///
    /// No ceiling goes below the buffer's [`high_water`](Self::high_water) mark so far.
    pub fn set_ceiling(&mut self, ceiling: Capacity) {
        let used = self.high_water();
        for_each_buffer!(
            self,
            |buffer, resource| buffer.set_ceiling(ceiling.get(resource).max(used.get(resource))),
            buffer_mut,
            mut
        );
    }
}
