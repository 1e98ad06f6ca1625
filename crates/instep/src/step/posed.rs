//! Makes the contact of two colliders, as they stand at the start of a step or at some time in it.

use instep_math::{Pose, Real, Vec3};
use instep_narrowphase::Manifold;
use instep_solver::{self as solver, BodyKind, Contact, ContactPoint, MAX_POINTS, Scalar, Surface};

use crate::base::storage::Storage;
use crate::base::tolerance::TOUCH_GAP;
use crate::index::scene::{Placed, Scene};
use crate::query::collide::{Collision, Couple};
use crate::state::contacts::ContactPair;

/// The colliders of a contact pair at one time, and their bodies.
pub(crate) struct Posed<'a, R: Real> {
    pub(super) placed: [Placed<'a, R>; 2],
    pub(super) bodies: [&'a solver::Body<R>; 2],
    /// Of the colliders.
    pub(super) poses: [Pose<R>; 2],
    /// Of mass.
    pub(super) centres: [Vec3<R>; 2],
}

impl<'a, R: Scalar> Posed<'a, R> {
    /// As the step starts.
    #[inline(never)]
    pub(crate) fn new<S: Storage>(
        scene: Scene<'a, R, S>,
        pair: &ContactPair,
        bodies: [&'a solver::Body<R>; 2],
    ) -> Option<Self> {
        let placed @ [a, b] = [scene.placed(pair.slots[0])?, scene.placed(pair.slots[1])?];
        let centres = [bodies[0].pose().position, bodies[1].pose().position];
        Some(Self { placed, bodies, poses: [a.placement.pose, b.placement.pose], centres })
    }

    /// Takes each body's centre of mass to the pose that is given for it.
    #[inline]
    pub(super) fn carry<S: Storage>(
        &mut self,
        scene: Scene<'_, R, S>,
        to: impl Fn(&solver::Body<R>) -> Pose<R>,
    ) {
        for side in 0..2 {
            let centre = to(self.bodies[side]);
            self.poses[side] = scene.carried(self.placed[side].placement, &centre);
            self.centres[side] = centre.position;
        }
    }

    #[inline]
    pub(super) fn couple(&self) -> Couple<'_, R> {
        Couple { placed: self.placed, poses: self.poses.each_ref() }
    }

    /// Collides a pair's parts. If they do not touch, it gives `None` and leaves the contact alone.
    #[inline(never)]
    pub(crate) fn refresh<S: Storage>(
        &self,
        scene: Scene<'_, R, S>,
        pair: &mut ContactPair,
        contact: &mut Contact<R>,
    ) -> Option<()> {
        let Collision::Touching(manifold, frame) = &self.collide(scene, pair.parts) else {
            return None;
        };
        self.adopt(scene, pair, contact, manifold, frame);
        Some(())
    }

    /// Gives a contact the points at which two parts touch, if they do.
    #[inline(never)]
    pub(super) fn find_points<S: Storage>(
        &self,
        scene: Scene<'_, R, S>,
        parts: [u32; 2],
        contact: &mut Contact<R>,
    ) {
        if let Collision::Touching(manifold, frame) = &self.collide(scene, parts) {
            self.fill(scene, parts, contact, manifold, frame);
        }
    }

    /// The collision of two parts as the solver needs it: with no seam in a level floor, and no
    /// way out along an axis that is locked.
    #[inline]
    pub(super) fn collide<S: Storage>(
        &self,
        scene: Scene<'_, R, S>,
        parts: [u32; 2],
    ) -> Collision<R> {
        let couple = self.couple();
        if let Some(flat) = couple.surface::<S>().and_then(|_| couple.collide_flat(scene, parts)) {
            return flat;
        }
        match self.locked_axis() {
            None => couple.collide(scene, parts),
            Some(axis) => self.collide_within(scene, parts, axis),
        }
    }

    /// Finds another way out of an overlap, if the shortest is along a locked `axis`. What only lies
    /// against a surface, such as a puck on its table, is not to be pushed off it.
    #[inline(never)]
    fn collide_within<S: Storage>(
        &self,
        scene: Scene<'_, R, S>,
        parts: [u32; 2],
        axis: Vec3<R>,
    ) -> Collision<R> {
        let [a, b] = self.placed.map(|placed| placed.placement.inner_radius);
        // A surface has no inner radius.
        let thinner = if a.min(b) > R::ZERO { a.min(b) } else { a.max(b) };
        let collision = self.couple().collide(scene, parts);
        let is_stuck = matches!(&collision, Collision::Touching(manifold, frame)
            if frame.transform_vector(manifold.normal).dot(axis).abs() > R::HALF && manifold.separation() < -thinner);
        is_stuck
            .then(|| self.couple().collide_across(scene, parts, axis))
            .flatten()
            .unwrap_or(collision)
    }

    /// The one world axis along which neither body can be pushed, as in plane mode.
    fn locked_axis(&self) -> Option<Vec3<R>> {
        let [a, b] = self.bodies.map(|body| match body.kind() {
            BodyKind::Dynamic => body.locks().linear,
            _ => [true; 3],
        });
        match [a[0] && b[0], a[1] && b[1], a[2] && b[2]] {
            [true, false, false] => Some(Vec3::X),
            [false, true, false] => Some(Vec3::Y),
            [false, false, true] => Some(Vec3::Z),
            _ => None,
        }
    }

    /// [`fill`](Self::fill)s a contact, and decides whether a one-way platform is open to it. What
    /// began to pass through is held only once it is clear on top, or it would be thrown up through
    /// the platform.
    #[inline(never)]
    pub(super) fn adopt<S: Storage>(
        &self,
        scene: Scene<'_, R, S>,
        pair: &mut ContactPair,
        contact: &mut Contact<R>,
        manifold: &Manifold<R>,
        frame: &Pose<R>,
    ) {
        self.fill(scene, pair.parts, contact, manifold, frame);
        let [a, b] = self.placed;
        if !(a.collider.one_way || b.collider.one_way) {
            pair.passing = false;
            return;
        }
        let normal = frame.transform_vector(manifold.normal);
        let is_sunk = || manifold.separation() < -R::of(TOUCH_GAP);
        pair.passing =
            [(a, b, normal), (b, a, -normal)].into_iter().any(|(platform, other, outward)| {
                platform.collider.one_way
                    && (!scene.holds(platform, other, outward) || pair.passing && is_sunk())
            });
    }

    /// Gives a contact the points of a manifold whose frame stands at `frame` in the world.
    #[inline(never)]
    pub(super) fn fill<S: Storage>(
        &self,
        scene: Scene<'_, R, S>,
        parts: [u32; 2],
        contact: &mut Contact<R>,
        manifold: &Manifold<R>,
        frame: &Pose<R>,
    ) {
        // Relative to the first body, so that far from the origin no bit is different.
        let frame = Pose::new(frame.position - self.centres[0], frame.rotation);
        let mut points =
            [ContactPoint { offset: Vec3::ZERO, separation: R::ZERO, feature: 0 }; MAX_POINTS];
        for (point, found) in points.iter_mut().zip(manifold.points()) {
            let offset = frame.transform_point(found.position);
            *point = ContactPoint { offset, separation: found.separation, feature: found.id };
        }
        let points = points.get(..manifold.points().len()).unwrap_or(&[]);
        self.set_points(scene, parts, contact, frame.transform_vector(manifold.normal), points);
    }

    #[inline(never)]
    pub(super) fn set_points<S: Storage>(
        &self,
        scene: Scene<'_, R, S>,
        parts: [u32; 2],
        contact: &mut Contact<R>,
        normal: Vec3<R>,
        points: &[ContactPoint<R>],
    ) {
        let span = self.centres[1] - self.centres[0];
        contact.refresh_at(self.bodies, span, normal, points, &surface(scene, self.placed, parts));
    }
}

fn surface<R: Scalar, S: Storage>(
    scene: Scene<'_, R, S>,
    pair: [Placed<'_, R>; 2],
    parts: [u32; 2],
) -> Surface<R> {
    let (a, b) = (scene.material(pair[0], parts[0]), scene.material(pair[1], parts[1]));
    let [first_run, second_run] =
        [(pair[0], a), (pair[1], b)].map(|(placed, material)| match material.surface_velocity {
            run if run == Vec3::ZERO => Vec3::ZERO,
            run => placed.placement.pose.transform_vector(run),
        });
    let mut surface = Surface::new(a.friction_with(b), a.restitution_with(b));
    surface.rolling_friction = a.rolling_friction.max(b.rolling_friction);
    surface.spinning_friction = a.spinning_friction.max(b.spinning_friction);
    surface.velocity = first_run - second_run;
    surface
}
