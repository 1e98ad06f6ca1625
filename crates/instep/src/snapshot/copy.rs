//! Copies one world over another, in the room that the other has.
//!
//! Every structure is taken apart by name, so that a new field does not compile until it is copied.

use instep_solver::Scalar;
use instep_store::Buffer;

use crate::capacity::Resource;
use crate::error::Error;
use crate::id::SlotId;
use crate::index::Index;
use crate::roster::Roster;
use crate::slots::{Slot, Slots};
use crate::state::{ColliderRecord, Colliders, State};
use crate::storage::Storage;
use crate::touch::Touches;
use crate::world::World;

/// A copy goes over the buffers twice, so that a refusal comes before anything is written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pass {
    /// Makes room for what the source holds.
    Reserve,
    /// Makes room for all that the source could hold without allocating.
    ReserveAsMuch,
    /// Cannot fail, after either of the others.
    Copy,
}

impl Pass {
    fn buffer<T: Clone, B: Buffer<T>>(
        self,
        resource: Resource,
        to: &mut B,
        from: &B,
    ) -> Result<(), Error> {
        resource.fits(match self {
            Self::Reserve => to.reserve(from.len()),
            Self::ReserveAsMuch => to.reserve(from.bytes() / size_of::<T>()),
            Self::Copy => to.assign(from),
        })
    }

    fn slots<I: SlotId, T: Clone, B: Buffer<Slot<T>>>(
        self,
        resource: Resource,
        to: &mut Slots<I, T, B>,
        from: &Slots<I, T, B>,
    ) -> Result<(), Error> {
        if self == Self::Copy {
            to.copy_counts(from);
        }
        self.buffer(resource, &mut to.slots, &from.slots)
    }

    fn value<T: Copy>(self, to: &mut T, from: &T) {
        if self == Self::Copy {
            *to = *from;
        }
    }
}

impl<R: Scalar, S: Storage> World<R, S> {
    pub(super) fn copy_from(&mut self, source: &Self, pass: Pass) -> Result<(), Error> {
        let Self {
            state,
            index,
            scratch: _,
            #[cfg(feature = "alloc")]
                journal: _,
        } = source;
        self.state.copy_from(state, pass)?;
        self.index.copy_from(index, pass)
    }
}

impl<R: Scalar, S: Storage> State<R, S> {
    fn copy_from(&mut self, source: &Self, pass: Pass) -> Result<(), Error> {
        let Self {
            step,
            settings,
            bounds,
            bodies,
            motions,
            colliders,
            joints,
            constraints,
            characters,
            touches: Touches { active, dormant, pool, free },
            overlaps,
            exclusions,
            events,
        } = source;
        if pass == Pass::Copy {
            (self.step, self.settings, self.bounds) = (*step, settings.clone(), bounds.clone());
        }
        pass.slots(Resource::Bodies, &mut self.bodies, bodies)?;
        pass.buffer(Resource::Bodies, &mut self.motions, motions)?;
        self.copy_colliders(colliders, pass)?;
        pass.slots(Resource::Joints, &mut self.joints, joints)?;
        pass.buffer(Resource::Joints, &mut self.constraints, constraints)?;
        pass.buffer(Resource::Characters, &mut self.characters, characters)?;
        pass.buffer(Resource::Contacts, &mut self.touches.active, active)?;
        pass.buffer(Resource::Contacts, &mut self.touches.dormant, dormant)?;
        pass.buffer(Resource::Contacts, &mut self.touches.pool, pool)?;
        pass.buffer(Resource::Contacts, &mut self.touches.free, free)?;
        pass.buffer(Resource::Overlaps, &mut self.overlaps, overlaps)?;
        pass.buffer(Resource::Exclusions, &mut self.exclusions, exclusions)?;
        pass.buffer(Resource::Events, &mut self.events, events)
    }

    /// Colliders seldom change, and to clone one may mean counting a reference atomically. So only
    /// those that differ are written.
    fn copy_colliders(&mut self, source: &Colliders<R, S>, pass: Pass) -> Result<(), Error> {
        if pass != Pass::Copy {
            return pass.slots(Resource::Colliders, &mut self.colliders, source);
        }
        let key = |ColliderRecord { id, collider, digest, next }: &ColliderRecord<R>| {
            (*id, *digest, collider.tag, *next)
        };
        self.colliders.copy_counts(source);
        let vacant = Slot { generation: 0, item: None };
        Resource::Colliders.fits(self.colliders.slots.resize(source.slots.len(), vacant))?;
        for (to, from) in self.colliders.slots.iter_mut().zip(source.slots.iter()) {
            to.generation = from.generation;
            if to.item.as_ref().map(key) != from.item.as_ref().map(key) {
                to.item.clone_from(&from.item);
            }
        }
        Ok(())
    }
}

impl<R: Scalar, S: Storage> Index<R, S> {
    fn copy_from(&mut self, source: &Self, pass: Pass) -> Result<(), Error> {
        let Self { tree, placements, pairs, roster, sensors } = source;
        match pass {
            Pass::Copy => self.tree.clone_from(tree),
            _ => pass.buffer(Resource::Colliders, self.tree.buffer_mut(), tree.buffer())?,
        }
        pass.buffer(Resource::Colliders, &mut self.placements, placements)?;
        pass.buffer(Resource::Pairs, &mut self.pairs, pairs)?;
        pass.value(&mut self.sensors, sensors);
        self.roster.copy_from(roster, pass)
    }
}

impl<S: Storage> Roster<S> {
    fn copy_from(&mut self, source: &Self, pass: Pass) -> Result<(), Error> {
        let Self { awake_flags, awake, joints, stirred, moved_flags, moved } = source;
        pass.buffer(Resource::Bodies, &mut self.awake_flags, awake_flags)?;
        pass.buffer(Resource::Bodies, &mut self.awake, awake)?;
        pass.buffer(Resource::Joints, &mut self.joints, joints)?;
        pass.value(&mut self.stirred, stirred);
        pass.buffer(Resource::Colliders, &mut self.moved_flags, moved_flags)?;
        pass.buffer(Resource::Colliders, &mut self.moved, moved)
    }
}
