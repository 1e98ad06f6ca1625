//! Everything that decides a world's future, and so everything that is saved and hashed.

use core::iter;

use instep_math::{Aabb, Digest, Hashed, Pose, Real, Vec3, hashed_fields};
use instep_solver::{self as solver, BodyKind, Scalar, Settings};
use instep_store::{Buffer, Inline};

use crate::character::CharacterState;
use crate::collider::Collider;
use crate::envelope::Quantity;
use crate::event::{Event, Overlap};
use crate::id::{BodyId, ColliderId, JointId, SlotId};
use crate::mass::{Mass, MassRule};
use crate::slots::{Slot, Slots};
use crate::storage::Storage;
use crate::touch::Touches;

/// Ends a linked list.
pub(crate) const NONE: u32 = u32::MAX;

pub(crate) type Bodies<R, S> =
    Slots<BodyId, BodyRecord<R>, <S as Storage>::Bodies<Slot<BodyRecord<R>>>>;
pub(crate) type Colliders<R, S> =
    Slots<PoolSlot, ColliderRecord<R>, <S as Storage>::Colliders<Slot<ColliderRecord<R>>>>;

#[derive(Clone)]
pub(crate) struct State<R: Scalar, S: Storage> {
    pub(crate) step: u64,
    /// Empty stands for the defaults, which keeps a new world all zero bytes.
    pub(crate) settings: Inline<Settings<R>, 1>,
    /// Likewise, empty stands for the whole envelope.
    pub(crate) bounds: Inline<Aabb<R>, 1>,
    pub(crate) bodies: Bodies<R, S>,
    /// The solver's view of each body, at the same index.
    pub(crate) motions: S::Bodies<solver::Body<R>>,
    /// A pool. Which slot a collider has depends on history, so nothing may be ordered by it.
    pub(crate) colliders: Colliders<R, S>,
    pub(crate) joints: Slots<JointId, JointRecord<R>, S::Joints<Slot<JointRecord<R>>>>,
    /// The solver's view of each joint, at the same index.
    pub(crate) constraints: S::Joints<solver::Joint<R>>,
    /// Sorted by body.
    pub(crate) characters: S::Characters<CharacterState<R>>,
    pub(crate) touches: Touches<R, S>,
    /// Sorted.
    pub(crate) overlaps: S::Overlaps<Overlap>,
    /// Sorted, and the lower id first in each.
    pub(crate) exclusions: S::Exclusions<[BodyId; 2]>,
    /// Those of the last step.
    pub(crate) events: S::Events<Event<R>>,
}

/// A place in the pool of colliders.
#[derive(Clone, Copy)]
pub(crate) struct PoolSlot {
    pub(crate) index: u32,
    generation: u32,
}

impl SlotId for PoolSlot {
    fn new(index: u32, generation: u32) -> Self {
        Self { index, generation }
    }

    fn parts(self) -> (u32, u32) {
        (self.index, self.generation)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct BodyRecord<R> {
    pub(crate) kind: BodyKind,
    /// Of the body's origin. After a step it follows from the motion and the frame.
    pub(crate) pose: Pose<R>,
    /// The pose before the last step.
    pub(crate) previous: Pose<R>,
    /// The centre of mass and the principal axes, in the body's own frame.
    pub(crate) frame: Pose<R>,
    /// Where a kinematic body is to be after the next step.
    pub(crate) target: Option<Pose<R>>,
    pub(crate) mass_rule: MassRule,
    pub(crate) enabled: bool,
    pub(crate) ccd: bool,
    pub(crate) drops_through: bool,
    pub(crate) asleep: bool,
    /// What the last event about it said, or that it is awake.
    pub(crate) reported_asleep: bool,
    /// While asleep, the index of the next body in a ring through its island.
    pub(crate) next_asleep: u32,
    pub(crate) next_ordinal: u32,
    pub(crate) tag: u64,
    /// The pool slots of its first and last colliders, which are linked in order of ordinal.
    pub(crate) colliders: [u32; 2],
    /// The index of one of its joints, which are linked in no particular order.
    pub(crate) first_joint: u32,
}

impl<R: Real> Hashed for BodyRecord<R> {
    hashed_fields!(
        kind, pose, previous, frame, target, mass_rule, enabled, ccd, drops_through, asleep,
        reported_asleep, next_asleep, next_ordinal;
        skip tag, colliders, first_joint
    );
}

impl<R: Real> BodyRecord<R> {
    /// Whether the next step moves it.
    pub(crate) fn is_awake(&self) -> bool {
        self.enabled && self.kind != BodyKind::Static && !self.asleep
    }

    /// Where the centre of mass and the principal axes are.
    pub(crate) fn centre(&self) -> Pose<R> {
        self.centre_at(&self.pose)
    }

    /// Where they are when the body's origin is at `origin`.
    pub(crate) fn centre_at(&self, origin: &Pose<R>) -> Pose<R> {
        if self.frame == Pose::IDENTITY { *origin } else { *origin * self.frame }
    }

    /// The pose of the body's origin when its centre of mass and principal axes are at `centre`.
    #[inline]
    pub(crate) fn origin_at(&self, centre: &Pose<R>) -> Pose<R> {
        if self.frame == Pose::IDENTITY {
            return *centre;
        }
        let rotation = centre.rotation * self.frame.rotation.inverse();
        Pose::new(centre.position - rotation * self.frame.position, rotation)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct ColliderRecord<R: Real> {
    pub(crate) id: ColliderId,
    pub(crate) collider: Collider<R>,
    /// Of `collider`, which seldom changes.
    pub(crate) digest: u64,
    /// The pool slot of the body's next collider.
    pub(crate) next: u32,
}

impl<R: Real> Hashed for ColliderRecord<R> {
    hashed_fields!(id, digest; skip collider, next);
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct JointRecord<R> {
    pub(crate) bodies: [BodyId; 2],
    /// In each body's own frame. The solver's are about the centres of mass, which can move.
    pub(crate) frames: [Pose<R>; 2],
    /// Whether the two bodies still collide with each other.
    pub(crate) collide: bool,
    pub(crate) tag: u64,
    /// For each of the two bodies, the index of another of its joints.
    pub(crate) next: [u32; 2],
}

impl<R: Real> Hashed for JointRecord<R> {
    hashed_fields!(bodies, frames, collide; skip tag, next);
}

impl<R> JointRecord<R> {
    /// Which of the two ends the body with this index is at.
    pub(crate) fn end_of(&self, body: u32) -> usize {
        usize::from(self.bodies[0].index() != body)
    }
}

impl<R: Scalar, S: Storage> State<R, S> {
    pub(crate) const EMPTY: Self = Self {
        step: 0,
        settings: Buffer::EMPTY,
        bounds: Buffer::EMPTY,
        bodies: Slots::EMPTY,
        motions: Buffer::EMPTY,
        colliders: Slots::EMPTY,
        joints: Slots::EMPTY,
        constraints: Buffer::EMPTY,
        characters: Buffer::EMPTY,
        touches: Touches::EMPTY,
        overlaps: Buffer::EMPTY,
        exclusions: Buffer::EMPTY,
        events: Buffer::EMPTY,
    };

    pub(crate) fn settings(&self) -> Settings<R> {
        self.settings.first().copied().unwrap_or_default()
    }

    pub(crate) fn bounds(&self) -> Aabb<R> {
        let (low, high) = Quantity::Position.range();
        self.bounds.first().copied().unwrap_or(Aabb::new(Vec3::splat(low), Vec3::splat(high)))
    }

    pub(crate) fn motion(&self, body: BodyId) -> Option<&solver::Body<R>> {
        self.bodies.get(body).and(self.motions.get(body.index() as usize))
    }

    /// A body, and the mass that it was given.
    pub(crate) fn body_and_mass(&self, id: BodyId) -> Option<(&BodyRecord<R>, Mass<R>)> {
        let body = self.bodies.get(id)?;
        Some((body, body.mass(self.motion(id)?)))
    }

    /// A body's colliders with their pool slots, in order of ordinal.
    pub(crate) fn colliders_of<'a>(
        &'a self,
        body: &BodyRecord<R>,
    ) -> impl Iterator<Item = (u32, &'a ColliderRecord<R>)> + Clone + use<'a, R, S> {
        let at = |slot| Some((slot, self.colliders.at(slot)?));
        iter::successors(at(body.colliders[0]), move |(_, record)| at(record.next))
    }

    pub(crate) fn find_collider(&self, id: ColliderId) -> Option<(u32, &ColliderRecord<R>)> {
        self.colliders_of(self.bodies.get(id.body())?).find(|(_, record)| record.id == id)
    }

    /// The joints of the body with this index, in no particular order.
    pub(crate) fn joints_of(&self, body: u32) -> impl Iterator<Item = (u32, &JointRecord<R>)> {
        let at = |index| Some((index, self.joints.at(index)?));
        let first = self.bodies.at(body).and_then(|record| at(record.first_joint));
        iter::successors(first, move |(_, joint)| at(joint.next[joint.end_of(body)]))
    }

    /// Whether an exclusion or a joint keeps two bodies from colliding.
    pub(crate) fn keeps_apart(&self, a: BodyId, b: BodyId) -> bool {
        if S::LIMIT.exclusions > 0 && self.exclusions.binary_search(&[a.min(b), a.max(b)]).is_ok() {
            return true;
        }
        // Many joints may hang from one static body, so walk the other's.
        let a_is_dynamic = self.bodies.get(a).is_some_and(|body| body.kind == BodyKind::Dynamic);
        let (own, other) = if a_is_dynamic { (a, b) } else { (b, a) };
        S::LIMIT.joints > 0
            && self
                .joints_of(own.index())
                .any(|(_, joint)| !joint.collide && joint.bodies.contains(&other))
    }
}

impl<R: Scalar, S: Storage> Hashed for State<R, S> {
    fn hash_into(&self, digest: &mut Digest) {
        // Events follow from the step before, and bear on nothing after.
        let Self {
            step,
            settings: _,
            bounds: _,
            bodies,
            motions,
            colliders: _,
            joints,
            constraints,
            characters,
            touches,
            overlaps,
            exclusions,
            events: _,
        } = self;
        digest
            .add(step)
            .add(&self.settings())
            .add(&self.bounds())
            .add(&(bodies.slots.len() as u64));
        for (slot, motion) in bodies.slots.iter().zip(motions.iter()) {
            digest.add_folded(slot);
            if let Some(body) = &slot.item {
                digest.add_folded(motion);
                self.colliders_of(body).for_each(|(_, record)| record.hash_into(digest));
            }
        }
        digest.add(&(joints.slots.len() as u64));
        for (slot, constraint) in joints.slots.iter().zip(constraints.iter()).take(S::LIMIT.joints)
        {
            digest.add(slot).add(&slot.item.and(Some(constraint)));
        }
        digest.add(&**characters).add(touches).add(&**overlaps).add(&**exclusions);
    }
}
