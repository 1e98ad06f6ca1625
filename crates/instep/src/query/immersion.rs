//! Which water each of a body's colliders is in, and how much of it that displaces.

use instep_math::{Pose, Real, Vec3};
use instep_shapes::{Plane, Submerged};
use instep_solver::Scalar;

use crate::base::storage::Storage;
use crate::definitions::Water;
use crate::index::scene::{Placed, Scene};
use crate::state::bodies::BodyRecord;
use crate::state::waters::NumberedWater;

/// The normal of every water's surface: the axis that gravity points most against, or else +Y.
pub(crate) fn surface_normal<R: Real>(gravity: Vec3<R>) -> Vec3<R> {
    if gravity == Vec3::ZERO {
        return Vec3::Y;
    }
    let axis = gravity.abs().max_position();
    Vec3::ZERO.with(axis, R::ONE.copysign(-gravity.get(axis)))
}

/// A body among the waters.
#[derive(Clone, Copy)]
pub(crate) struct Immersion<'a, R: Scalar, S: Storage> {
    pub(crate) scene: Scene<'a, R, S>,
    pub(crate) waters: &'a [NumberedWater<R>],
    pub(crate) body: &'a BodyRecord<R>,
    /// The [`surface_normal`].
    pub(crate) up: Vec3<R>,
    /// How far above a surface a collider may be and still meet it, in metres.
    pub(crate) margin: R,
}

impl<'a, R: Scalar, S: Storage> Immersion<'a, R, S> {
    /// Each solid collider that is in water, and the first water that it is in.
    pub(crate) fn colliders(&self) -> impl Iterator<Item = (Placed<'a, R>, &'a Water<R>)> {
        let placed =
            self.scene.colliders.of(self.body).filter_map(|(slot, _)| self.scene.placed(slot));
        placed.filter(|placed| !placed.collider.sensor).filter_map(|placed| {
            let found = self.waters.iter().find(|each| self.is_in(placed, &each.water))?;
            Some((placed, &found.water))
        })
    }

    fn is_in(&self, Placed { collider, placement }: Placed<'_, R>, water: &Water<R>) -> bool {
        let middle = placement.bounds.centre();
        let outside = middle - water.bounds.closest_point(middle);
        collider.layers.is_chosen_by(water.mask)
            && outside == self.up * outside.dot(self.up).abs()
            && placement.bounds.expanded(self.margin).overlaps(&water.bounds)
    }

    /// What each of those displaces, once the body has been `moved` about a `pivot`. Centroids are from
    /// where that takes the pivot.
    pub(crate) fn displaced(
        &self,
        pivot: Vec3<R>,
        moved: Pose<R>,
    ) -> impl Iterator<Item = (Submerged<R>, &'a Water<R>)> {
        self.colliders().filter_map(move |(placed, water)| {
            let Pose { position, rotation } = placed.placement.pose;
            let pose = Pose::new(moved.rotation * (position - pivot), moved.rotation * rotation);
            let [low, high] =
                [water.bounds.min, water.bounds.max].map(|corner| (corner - pivot).dot(self.up));
            let offset = low.max(high) - (moved.position + pose.position).dot(self.up);
            let surface = Plane { normal: pose.inverse_transform_vector(self.up), offset };
            let submerged = self.scene.shape(placed).among(S::SHAPES).submerged(&surface)?;
            Some((submerged.transformed(&pose), water))
        })
    }
}
