//! Gives a contact new points, hands the old impulses on to them, and says how long they will do.

use instep_math::{Vec3, lit};

use super::rows::{has_low_seam, tangents};
use super::{Contact, ContactPoint, Extras, MAX_POINTS, Surface, no_slide};
use crate::body::{Body, BodyKind};
use crate::scalar::{Scalar, Word, coefficient};
use crate::tuning::{MAX_FRICTION, MAX_LENGTH, MAX_SPEED};

impl<R: Scalar> Contact<R> {
    /// Whether the points still hold: neither body has been edited or has turned by more than a
    /// few millimetres at its surface, and they have not moved that far against each other.
    #[inline]
    pub fn can_recycle(&self, first: &Body<R>, second: &Body<R>) -> bool {
        let moved = second.pose().position - first.pose().position - self.span;
        self.flags.is_current
            && self.revisions == [first.revision(), second.revision()]
            && moved.abs().max_element() <= first.tolerance_with(second)
    }

    /// Forbids recycling until the next refresh, as after a change of shape or material.
    pub fn expire(&mut self) {
        self.flags.is_current = false;
    }

    /// Replaces the points, of which it takes the first four. There may be none.
    ///
    /// `normal` is of unit length and points from the first body toward the second. A point takes
    /// over the impulse of the old one with its feature, or failing that, of one in its place. The
    /// points must be within about the [reach](crate::Mass::reach) of each body that moves, since
    /// the step takes its scale from that.
    pub fn refresh(
        &mut self,
        first: &Body<R>,
        second: &Body<R>,
        normal: Vec3<R>,
        points: &[ContactPoint<R>],
        surface: &Surface<R>,
    ) {
        let span = second.pose().position - first.pose().position;
        self.refresh_at([first, second], span, normal, points, surface);
    }

    /// The same for points that were found with the second centre of mass at `span` from the first.
    #[doc(hidden)]
    pub fn refresh_at(
        &mut self,
        [first, second]: [&Body<R>; 2],
        span: Vec3<R>,
        normal: Vec3<R>,
        points: &[ContactPoint<R>],
        surface: &Surface<R>,
    ) {
        let points = points.get(..MAX_POINTS).unwrap_or(points);
        let tolerance = first.tolerance_with(second);
        let size = |body: &Body<R>| (body.kind() == BodyKind::Static, body.mass().reach);
        self.keep_impulses(normal, points, tolerance);
        self.revisions = [first.revision(), second.revision()];
        self.span = span;
        (self.flags.is_current, self.flags.reuses) = (true, 0);
        self.flags.arms_from_second = size(second) < size(first);
        self.normal = normal.map(coefficient).to_array();
        self.set_points(points, tolerance);
        self.set_surface(surface);
        self.prepared.0.forget();
    }

    /// Takes the separations back by `time` seconds, at the rates that the velocities give.
    #[doc(hidden)]
    pub fn backdate(&mut self, bodies: [&Body<R>; 2], time: R) {
        let (mut separations, farthest) = (self.separations, R::of(MAX_LENGTH));
        for (separation, (_, closing)) in separations.iter_mut().zip(self.approaches(bodies)) {
            *separation = (*separation + closing * time).clamp(-farthest, farthest);
        }
        self.separations = separations;
    }

    /// Notes that its points were found for this many `steps`, from 1 to 4.
    #[doc(hidden)]
    pub fn keep_for(&mut self, steps: u8) {
        self.flags.reuses = steps.clamp(1, 4) - 1;
    }

    /// Counts off a step after the first of those, and returns whether one was left.
    #[doc(hidden)]
    #[inline]
    pub fn reuse(&mut self) -> bool {
        self.flags.reuses.checked_sub(1).map(|left| self.flags.reuses = left).is_some()
    }

    /// Drops its points until the next refresh, which it asks for.
    #[doc(hidden)]
    pub fn clear(&mut self) {
        self.keep_impulses(Vec3::ZERO, &[], R::ZERO);
        self.set_points(&[], R::ZERO);
        self.expire();
    }

    /// Matches new points to old ones, by feature and then by position, to carry the warm start
    /// over.
    fn keep_impulses(&mut self, normal: Vec3<R>, points: &[ContactPoint<R>], tolerance: R) {
        let mut old = core::mem::replace(&mut self.normal_impulses, [R::Word::ZERO; MAX_POINTS]);
        let old_normal = self.normal();
        let holds = self.flags.count > 0 && !points.is_empty() && old_normal.dot(normal) > R::HALF;
        if !holds || has_low_seam(old_normal) != has_low_seam(normal) {
            self.friction_impulses = [R::Word::ZERO; 5];
        }
        if !holds {
            return self.forget_totals();
        }
        let mut normal_impulses = self.normal_impulses;
        for (normal_impulse, point) in normal_impulses.iter_mut().zip(points) {
            let mut features = self.features.iter().take(self.point_count());
            let is_near =
                |old: ContactPoint<R>| old.offset.abs_diff_eq(point.offset, tolerance * lit!(4));
            let matched = features.position(|&feature| feature == point.feature);
            let matched = matched.or_else(|| self.points().position(is_near));
            if let Some(old) = matched.and_then(|index| old.get_mut(index)) {
                *normal_impulse = core::mem::replace(old, R::Word::ZERO);
            }
        }
        self.normal_impulses = normal_impulses;
    }

    pub(super) fn forget_totals(&mut self) {
        (self.total_normal, self.total_slide) = (R::Word::ZERO, no_slide::<R>());
    }

    fn set_points(&mut self, points: &[ContactPoint<R>], tolerance: R) {
        let origin = if self.flags.arms_from_second { self.span } else { Vec3::ZERO };
        let (mut longest, mut least) = (lit!(R, 1e-4), R::MAX);
        for point in points {
            longest = longest.max((point.offset - origin).abs().max_element());
            least = least.min(point.separation);
        }
        let exponent = longest.exponent() + 1;
        let per_unit = R::ONE.scale_pow2(-exponent);
        (self.flags.count, self.flags.arm_exponent) = (points.len() as u8, exponent as i8);
        self.arms = [[R::Word::ZERO; 3]; MAX_POINTS];
        (self.separations, self.features) = ([R::ZERO; MAX_POINTS], [0; MAX_POINTS]);
        self.weights = [0; MAX_POINTS];
        let places = self.arms.iter_mut().zip(&mut self.separations);
        let labels = self.features.iter_mut().zip(&mut self.weights);
        for (((arm, separation), (feature, weight)), point) in places.zip(labels).zip(points) {
            *arm = ((point.offset - origin) * per_unit).map(coefficient).to_array();
            (*separation, *feature) = (point.separation, point.feature);
            // Full weight while it could come to touch under recycling, and a quarter as much
            // with each doubling of the height beyond that, down to none.
            let height = point.separation - least.max(R::ZERO);
            let doublings = height.max(R::ZERO).exponent() - tolerance.exponent() + 1;
            *weight = [64, 16, 4, 0][doublings.clamp(0, 3) as usize];
        }
    }

    fn set_surface(&mut self, surface: &Surface<R>) {
        let held = |value: R, most: R| value.clamp(R::ZERO, most);
        let friction = held(surface.friction, R::of(MAX_FRICTION));
        self.material = [friction, held(surface.restitution, R::ONE)].map(coefficient);
        let is_plain = *surface == Surface::new(surface.friction, surface.restitution);
        self.extras = (!is_plain && self.flags.count > 0).then(|| {
            let (length, speed) = (R::of(MAX_LENGTH), R::of(MAX_SPEED));
            let along = |tangent: Vec3<R>| tangent.dot(surface.velocity).clamp(-speed, speed);
            Extras {
                rolling: held(surface.rolling_friction, length),
                spinning: held(surface.spinning_friction, length),
                drift: tangents(self.normal()).map(along),
            }
        });
    }
}
