//! Collision filtering: which colliders may meet at all.

use instep_math::Real;
use instep_solver::BodyKind;

use crate::base::id::BodyId;
use crate::base::storage::Storage;
use crate::state::bodies::Bodies;
use crate::state::colliders::ColliderRecord;
use crate::state::joints::{Joints, joints_of};

/// The parts of a world that keep colliders apart, besides their own layers.
pub(crate) struct PairFilter<'a, R: Real, S: Storage> {
    pub(crate) bodies: &'a Bodies<R, S>,
    pub(crate) joints: &'a Joints<R, S>,
    pub(crate) exclusions: &'a S::Exclusions<[BodyId; 2]>,
}

impl<R: Real, S: Storage> Clone for PairFilter<'_, R, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R: Real, S: Storage> Copy for PairFilter<'_, R, S> {}

/// Borrows a [`PairFilter`] from the objects, field by field.
macro_rules! pair_filter {
    ($objects:expr) => {
        $crate::index::filter::PairFilter::<R, S> {
            bodies: &$objects.bodies,
            joints: &$objects.joints,
            exclusions: &$objects.exclusions,
        }
    };
}
pub(crate) use pair_filter;

impl<R: Real, S: Storage> PairFilter<'_, R, S> {
    /// Whether two colliders may collide or, if one is a sensor, be seen.
    pub(crate) fn may_meet(&self, a: &ColliderRecord<R>, b: &ColliderRecord<R>) -> bool {
        let (body_a, body_b) = (a.id.body(), b.id.body());
        if body_a == body_b || !a.collider.layers.meets(b.collider.layers) {
            return false;
        }
        let kinds_meet = match (a.collider.sensor, b.collider.sensor) {
            (false, false) => {
                self.kind(body_a) == BodyKind::Dynamic || self.kind(body_b) == BodyKind::Dynamic
            }
            (true, false) => self.kind(body_b) != BodyKind::Static,
            (false, true) => self.kind(body_a) != BodyKind::Static,
            (true, true) => true,
        };
        kinds_meet && !self.keeps_apart(body_a, body_b)
    }

    /// Whether an exclusion or a joint keeps two bodies from colliding.
    pub(crate) fn keeps_apart(&self, a: BodyId, b: BodyId) -> bool {
        if S::LIMIT.exclusions > 0 && self.exclusions.binary_search(&[a.min(b), a.max(b)]).is_ok() {
            return true;
        }
        // Many joints may hang from one static body, so walk the other's.
        let (own, other) = if self.kind(a) == BodyKind::Dynamic { (a, b) } else { (b, a) };
        S::LIMIT.joints > 0
            && joints_of::<R, S>(own.index(), self.bodies, self.joints)
                .any(|(_, joint)| !joint.collide && joint.bodies.contains(&other))
    }

    fn kind(&self, body: BodyId) -> BodyKind {
        self.bodies.get(body).map_or(BodyKind::Static, |record| record.kind)
    }
}
