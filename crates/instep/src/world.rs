//! A world, and the ways to read it.

use core::fmt;

use instep_math::{Aabb, Digest, Pose};
use instep_solver::{Scalar, Settings};
use instep_store::Buffer;

use crate::collider::Collider;
use crate::error::Error;
use crate::event::{ContactInfo, Event, Overlap};
use crate::id::{BodyId, ColliderId, JointId};
use crate::index::{Index, Pair};
#[cfg(feature = "alloc")]
use crate::journal::Listener;
use crate::state::State;
use crate::step::contacts::describe;
use crate::step::solve::SolverScratch;
use crate::storage::Storage;
use crate::touch::Touch;
use crate::view::{BodyRef, JointRef};

/// Bodies, colliders and joints, simulated in the scalar `R` and kept in the storage `S`.
///
/// Most programs use an alias, such as `instep::fixed::World`.
#[derive(Clone)]
pub struct World<R: Scalar, S: Storage> {
    pub(crate) state: State<R, S>,
    pub(crate) index: Index<R, S>,
    pub(crate) scratch: Scratch<R, S>,
    #[cfg(feature = "alloc")]
    pub(crate) journal: Listener<R, S>,
}

/// What a step writes before it reads. Nothing here lasts from one step to the next.
#[derive(Clone)]
pub(crate) struct Scratch<R: Scalar, S: Storage> {
    pub(crate) pairs: S::Pairs<Pair<R>>,
    pub(crate) touches: S::Contacts<Touch>,
    pub(crate) overlaps: S::Overlaps<Overlap>,
    pub(crate) solver: SolverScratch<R, S>,
}

impl<R: Scalar, S: Storage> World<R, S> {
    /// An empty world with the default settings. It allocates nothing.
    pub const fn new() -> Self {
        let scratch = Scratch {
            pairs: Buffer::EMPTY,
            touches: Buffer::EMPTY,
            overlaps: Buffer::EMPTY,
            solver: SolverScratch::EMPTY,
        };
        Self {
            state: State::EMPTY,
            index: Index::EMPTY,
            scratch,
            #[cfg(feature = "alloc")]
            journal: Listener::NONE,
        }
    }

    /// A hash of all that bears on the future. Equal worlds have equal hashes on every machine,
    /// whatever their storage or history. Tags are left out.
    pub fn hash(&self) -> u64 {
        Digest::of(&self.state)
    }

    /// How many steps have been taken.
    pub fn step_count(&self) -> u64 {
        self.state.step
    }

    /// Gravity, the rate and the other settings.
    pub fn settings(&self) -> Settings<R> {
        self.state.settings()
    }

    /// The box that bodies are disabled for leaving.
    pub fn bounds(&self) -> Aabb<R> {
        self.state.bounds()
    }

    /// What the last step reported.
    pub fn events(&self) -> &[Event<R>] {
        &self.state.events
    }

    /// The body with this id, or [`Error::NoBody`].
    pub fn body(&self, id: BodyId) -> Result<BodyRef<'_, R>, Error> {
        let found = self.state.bodies.get(id).zip(self.state.motions.get(id.index() as usize));
        found.map(|(record, motion)| BodyRef { id, record, motion }).ok_or(Error::NoBody(id))
    }

    /// The id of the body that has this index now.
    pub fn body_at(&self, index: u32) -> Option<BodyId> {
        self.state.bodies.id_at(index)
    }

    /// Every body, in id order.
    pub fn bodies(&self) -> impl Iterator<Item = BodyRef<'_, R>> {
        self.state.bodies.iter().filter_map(|(id, _)| self.body(id).ok())
    }

    /// How many bodies there are.
    pub fn body_count(&self) -> usize {
        self.state.bodies.count()
    }

    /// The collider with this id, or [`Error::NoCollider`]. It walks the body's colliders.
    pub fn collider(&self, id: ColliderId) -> Result<&Collider<R>, Error> {
        self.state
            .find_collider(id)
            .map(|(_, record)| &record.collider)
            .ok_or(Error::NoCollider(id))
    }

    /// Where a collider is in the world.
    pub fn collider_pose(&self, id: ColliderId) -> Result<Pose<R>, Error> {
        Ok(self.collider(id)?.placed(&self.body(id.body())?.pose()))
    }

    /// A body's colliders, in id order. A body that is not there has none.
    pub fn colliders(&self, body: BodyId) -> impl Iterator<Item = (ColliderId, &Collider<R>)> {
        let records =
            self.state.bodies.get(body).into_iter().flat_map(|body| self.state.colliders_of(body));
        records.map(|(_, record)| (record.id, &record.collider))
    }

    /// The joint with this id, or [`Error::NoJoint`].
    pub fn joint(&self, id: JointId) -> Result<JointRef<'_, R>, Error> {
        let find = || {
            let (record, constraint) =
                (self.state.joints.get(id)?, self.state.constraints.get(id.index() as usize)?);
            let motions =
                [self.state.motion(record.bodies[0])?, self.state.motion(record.bodies[1])?];
            Some(JointRef { id, record, constraint, motions })
        };
        find().ok_or(Error::NoJoint(id))
    }

    /// The id of the joint that has this index now.
    pub fn joint_at(&self, index: u32) -> Option<JointId> {
        self.state.joints.id_at(index)
    }

    /// Every joint, in id order.
    pub fn joints(&self) -> impl Iterator<Item = JointRef<'_, R>> {
        self.state.joints.iter().filter_map(|(id, _)| self.joint(id).ok())
    }

    /// The contacts that have begun and not ended as of the last step, in order of collider ids.
    pub fn contacts(&self) -> impl Iterator<Item = ContactInfo<R>> {
        let touches = self.state.touches.iter().filter(|(touch, _)| touch.reported);
        touches.map(|(touch, _)| describe(touch, &self.state.touches.pool, &self.state.motions))
    }

    /// What was inside each sensor when the last step began, in id order.
    pub fn overlaps(&self) -> &[Overlap] {
        &self.state.overlaps
    }

    /// Whether [`set_excluded`](Self::set_excluded) keeps two bodies apart.
    pub fn is_excluded(&self, [a, b]: [BodyId; 2]) -> bool {
        self.state.exclusions.binary_search(&[a.min(b), a.max(b)]).is_ok()
    }

    /// Throws away the tree and the pairs. For tests that results do not depend on them.
    #[doc(hidden)]
    pub fn rebuild_broad_phase(&mut self) {
        self.index.rebuild();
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
