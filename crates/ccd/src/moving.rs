//! Whole shapes in motion, and the search for the parts of them that may meet.

use core::fmt;

use instep_math::{Aabb, Pose, Real, Vec3};
use instep_narrowphase::{Pair, epa};
use instep_shapes::{Part, Shape, ShapeKind, ShapeKinds, SupportMap};

use crate::piece::{self, Form, Method, Piece, Separation};
use crate::spheres::BoundingSphere;
use crate::tolerance::{BOUNDS_FRACTION, EPA_SLOTS, HORIZON, noise};
use crate::{Impact, Motion, Options, Outcome, SweepError};

#[derive(Clone, Copy)]
enum Body<'a, R: Real> {
    Shape(&'a Shape<'a, R>),
    Own(&'a dyn SupportMap<R>),
}

/// A shape and its motion.
#[derive(Clone, Copy)]
pub struct Moving<'a, R: Real> {
    body: Body<'a, R>,
    pub(crate) motion: Motion<R>,
}

impl<'a, R: Real> Moving<'a, R> {
    /// Any shape. One that fails [`Shape::validate`] gives meaningless answers.
    pub const fn new(shape: &'a Shape<'a, R>, motion: Motion<R>) -> Self {
        Self { body: Body::Shape(shape), motion }
    }

    /// A convex shape of your own.
    pub const fn convex(shape: &'a dyn SupportMap<R>, motion: Motion<R>) -> Self {
        Self { body: Body::Own(shape), motion }
    }

    #[inline]
    pub(crate) fn shape(&self) -> Option<&'a Shape<'a, R>> {
        match self.body {
            Body::Shape(shape) => Some(shape),
            Body::Own(_) => None,
        }
    }

    pub(crate) fn ball(&self) -> BoundingSphere<R> {
        let reach = match self.body {
            Body::Shape(Shape::Plane(_)) => R::MAX,
            Body::Shape(shape) => shape.reach(),
            Body::Own(shape) => shape.reach(),
        };
        BoundingSphere::around(&self.motion, reach)
    }

    /// The box in the world that holds the shape all through a sweep, once that is checked.
    #[doc(hidden)]
    pub fn swept_bounds(&self, options: &Options<R>) -> Result<SweptBounds<R>, SweepError> {
        let origin = self.motion.start.position;
        let frame = Motion::still(origin.into());
        check(&frame, &self.motion, options)?;
        let SweptBounds { bounds, velocity } =
            SweptBounds::new(&frame, &self.motion, &|pose| self.bounds(pose), options);
        Ok(SweptBounds { bounds: bounds.translated(origin), velocity })
    }

    fn bounds(&self, pose: &Pose<R>) -> Aabb<R> {
        match self.body {
            Body::Shape(shape) => shape.bounds(pose),
            Body::Own(shape) => shape.bounds(pose),
        }
    }

    /// `None` for a composite.
    #[inline]
    fn piece(&self) -> Option<Piece<'a, R>> {
        match self.body {
            Body::Shape(shape) => Piece::of(ShapeKinds::ALL, shape, self.motion),
            Body::Own(shape) => Some(Piece::convex(shape, self.motion)),
        }
    }

    /// Visits the pieces that `other` may meet, or this shape itself if it is one. `visit` returns
    /// the time after which no more are wanted.
    fn pieces(
        &self,
        other: &Self,
        options: &Options<R>,
        visit: &mut dyn FnMut(u32, &Piece<R>) -> R,
    ) {
        if let Some(piece) = self.piece() {
            visit(0, &piece);
        } else if let Body::Shape(shape) = self.body {
            let Some((_, end)) = self.ball().window(&other.ball(), options) else { return };
            let options = Options { max_time: end, ..*options };
            let swept_bounds =
                SweptBounds::new(&self.motion, &other.motion, &|pose| other.bounds(pose), &options);
            shape.parts_along(&swept_bounds.bounds, swept_bounds.velocity, end, &mut |index| {
                let Some(part) = shape.part(index) else { return R::MAX };
                let piece = Piece::of(ShapeKinds::ALL, &part.shape, self.motion.of_part(&part));
                piece.map_or(R::MAX, |piece| visit(index, &piece))
            });
        }
    }
}

impl<R: Real> fmt::Debug for Moving<'_, R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Moving")
            .field("shape", &self.shape())
            .field("motion", &self.motion)
            .finish()
    }
}

#[cfg(feature = "defmt")]
impl<R: Real> defmt::Format for Moving<'_, R> {
    fn format(&self, formatter: defmt::Formatter<'_>) {
        defmt::write!(formatter, "Moving({}, {})", self.shape(), self.motion);
    }
}

impl<R: Real> Motion<R> {
    /// The motion of a part of the shape.
    #[doc(hidden)]
    #[inline(always)]
    pub fn of_part(&self, part: &Part<R>) -> Self {
        match &part.pose {
            Some(pose) => self.carrying(pose),
            None => *self,
        }
    }
}

/// A box that goes in a straight line in a composite's frame, and holds another shape all the way.
#[doc(hidden)]
pub struct SweptBounds<R> {
    pub bounds: Aabb<R>,
    pub velocity: Vec3<R>,
}

impl<R: Real> SweptBounds<R> {
    /// The swept bounds in `frame` of a shape that has this `motion`, and these `bounds` at each
    /// pose.
    pub fn new(
        frame: &Motion<R>,
        motion: &Motion<R>,
        bounds: &dyn Fn(&Pose<R>) -> Aabb<R>,
        options: &Options<R>,
    ) -> Self {
        let (frame, motion) = (frame.beside(frame), motion.beside(frame));
        let start = bounds(&frame.start.inv_mul(&motion.start));
        let mut velocity = frame.start.inverse_transform_vector(motion.velocity);
        let pivot = frame.start.inverse_transform_point(motion.pivot());
        let turn_radius = (start.min - pivot).abs().max((start.max - pivot).abs()).length();
        let travel = velocity.length().saturating_mul(options.max_time).min(R::of(HORIZON));
        let turn = |motion: &Motion<R>| motion.rate.saturating_mul(options.max_time).min(R::TWO);

        // A turn moves a point by no more than its arc, or than the diameter of its circle.
        let arcs = start.expanded(turn_radius * (turn(&frame) + turn(&motion)).min(R::TWO));
        let mut bounds =
            arcs.intersection(&Aabb::from_centre(pivot, Vec3::splat(turn_radius))).unwrap_or(arcs);
        let mut margin = options.gap + turn_radius * R::of(BOUNDS_FRACTION);
        if frame.spins() {
            let pivot_distance = (motion.pivot() - frame.pivot()).length() + travel;
            if turn(&frame) < R::ONE {
                margin += pivot_distance * turn(&frame);
            } else {
                (bounds, velocity) = (
                    Aabb::from_centre(
                        frame.start.inverse_transform_vector(frame.arm),
                        Vec3::splat(pivot_distance + turn_radius),
                    ),
                    Vec3::ZERO,
                );
            }
        }
        margin += noise(pivot.abs().max_element() + travel).scale_pow2(2);
        Self { bounds: bounds.expanded(margin), velocity }
    }
}

#[inline]
pub(crate) fn check<R: Real>(
    a: &Motion<R>,
    b: &Motion<R>,
    options: &Options<R>,
) -> Result<(), SweepError> {
    let horizon = R::of(HORIZON);
    let near = |a: Vec3<R>, b: Vec3<R>| {
        a.zip_map(b, |a, b| a.max(b).saturating_sub(a.min(b))).max_element() <= horizon
    };
    if !(a.is_finite() && b.is_finite()) {
        Err(SweepError::NotFinite)
    } else if !(near(a.start.position, b.start.position) && near(a.velocity, b.velocity)) {
        Err(SweepError::OutOfRange)
    } else if !(R::ZERO..).contains(&options.max_time) {
        Err(SweepError::MaxTime)
    } else if !(R::ZERO..=horizon).contains(&options.gap) {
        Err(SweepError::Gap)
    } else {
        Ok(())
    }
}

/// The earliest outcome of any two parts. Ties go to the lowest indices.
///
/// Each pair is swept over the whole interval, because an iterative root depends on its bracket,
/// and the answer must not depend on the order in which a tree offers parts.
pub(crate) fn earliest<R: Real>(
    method: Method<R>,
    a: &Moving<R>,
    b: &Moving<R>,
    options: &Options<R>,
) -> Result<Outcome<R>, SweepError> {
    let is_plane =
        |moving: &Moving<R>| moving.shape().is_some_and(|shape| shape.kind() == ShapeKind::Plane);
    if is_plane(a) && is_plane(b) {
        return Err(SweepError::Unsupported);
    }
    if let Some((a, b)) = a.piece().zip(b.piece()) {
        return Ok(pair(method, &a, &b, options));
    }
    let order = |impact: &Impact<R>| (impact.time, impact.part_a, impact.part_b);
    let mut first = Outcome::Miss;
    a.pieces(b, options, &mut |part_a, piece_a| {
        let alone = match piece_a.form {
            Form::Convex(shape) => Moving::convex(shape, piece_a.motion),
            Form::Plane(_) => *a,
        };
        b.pieces(&alone, options, &mut |part_b, piece_b| {
            let outcome = pair(method, piece_a, piece_b, options).map(|impact| Impact {
                part_a,
                part_b,
                ..impact
            });
            if let Some(impact) = outcome.impact()
                && first.impact().is_none_or(|best| order(impact) < order(best))
            {
                first = outcome;
            }
            first.time().unwrap_or(R::MAX)
        });
        first.time().unwrap_or(R::MAX)
    });
    Ok(first)
}

#[inline]
fn pair<R: Real>(
    method: Method<R>,
    a: &Piece<R>,
    b: &Piece<R>,
    options: &Options<R>,
) -> Outcome<R> {
    let outcome = piece::run(method, a, b, options);
    if !matches!(outcome, Outcome::Overlap(_)) {
        return outcome;
    }
    let overlap = piece::run(initial_overlap, a, b, options);
    let may_skip = options.skip_leaving && !a.motion.spins() && !b.motion.spins();
    // The distance between convex shapes is convex in time, so those that are not closing never will.
    let closing = |impact: &Impact<R>| {
        piece::is_closing(b.motion.velocity - a.motion.velocity, impact.normal)
    };
    if may_skip && !overlap.impact().is_some_and(closing) { Outcome::Miss } else { overlap }
}

/// The point and normal of pieces that touch at the start.
fn initial_overlap<R: Real>(a: &Piece<R>, b: &Piece<R>, _: &Options<R>) -> Outcome<R> {
    let b_in_a = a.motion.start.inv_mul(&b.motion.start);
    Outcome::Overlap(match (a.form, b.form) {
        (Form::Convex(a), Form::Convex(b)) => {
            let contact =
                epa::penetration(&Pair::new(a, b, &b_in_a), &mut [epa::Slot::EMPTY; EPA_SLOTS]);
            Impact::new(R::ZERO, contact.point_a, contact.normal)
        }
        _ => Separation::of(a, b, &b_in_a, R::ZERO, &mut Default::default())
            .map_or(Impact::new(R::ZERO, Vec3::ZERO, Vec3::Y), |apart| apart.at(R::ZERO)),
    })
}
