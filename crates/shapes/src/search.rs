//! A search among parts whose limit shrinks as it finds them: by time of a cast, or by distance.

use instep_broadphase::{BroadPhase, Bvh, Cast};
use instep_math::{Aabb, Real, Vec3};

/// Takes the index of a part, and returns the limit beyond which nothing more is wanted.
pub(crate) type Visitor<'v, R> = &'v mut dyn FnMut(u32) -> R;

pub(crate) struct Search<R: Real> {
    pub(crate) from: Aabb<R>,
    /// The velocity of a cast, and the cast up to `limit`. `None` when searching by distance.
    motion: Option<(Vec3<R>, Cast<R>)>,
    limit: R,
}

impl<R: Real> Search<R> {
    pub(crate) fn along(from: &Aabb<R>, velocity: Vec3<R>, max_time: R) -> Self {
        let motion = Some((velocity, Cast::aabb(from, velocity, max_time)));
        Self { from: *from, motion, limit: max_time }
    }

    pub(crate) fn near(from: &Aabb<R>, max_distance: R) -> Self {
        Self { from: *from, motion: None, limit: max_distance }
    }

    /// Whether anything inside `bounds` could be within the limit.
    pub(crate) fn admits(&self, bounds: &Aabb<R>) -> bool {
        if let Some((_, cast)) = &self.motion {
            return cast.meets(bounds);
        }
        let below = self.from.min.zip_map(bounds.max, R::saturating_sub);
        let above = bounds.min.zip_map(self.from.max, R::saturating_sub);
        below.max(above).max(Vec3::ZERO).length() <= self.limit
    }

    /// Visits one part, if its box is within the limit.
    pub(crate) fn offer(&mut self, index: u32, bounds: &Aabb<R>, visit: Visitor<'_, R>) {
        let limit = if self.admits(bounds) { visit(index) } else { self.limit };
        if limit < self.limit {
            *self = match self.motion {
                Some((velocity, _)) => Self::along(&self.from, velocity, limit),
                None => Self::near(&self.from, limit),
            };
        }
    }

    /// Visits the leaves of a tree.
    pub(crate) fn walk(&self, tree: Bvh<'_, R>, visit: Visitor<'_, R>) {
        match &self.motion {
            Some((_, cast)) => tree.cast(cast, visit),
            None => tree.nearest(&self.from, self.limit, visit),
        }
    }
}
