//! How far a swept body may go before it has to meet an obstacle.
//!
//! The first touch will not do: a body that slides touches its floor all the time, and sinks just
//! enough to catch on each seam. So three versions of a part are swept, each inside the last.
//!
//! 1. The part itself tells where to stop, but only if the next would be hit too.
//! 2. The part shrunk by a quarter of its inner radius tells whether to stop at all.
//! 3. If even that starts in the obstacle, a ball at the centre keeps the centre out.

use instep_math::{Aabb, Pose, Real, Vec3};
use instep_shapes::{Shape, ShapeKind, ShapeKinds, SupportMap};

use crate::bilateral::bilateral;
use crate::piece::{self, Piece, Separation};
use crate::tolerance::{CORE_BITS, ELASTIC_SHRINK_BITS, SHRINK_BITS, SLENDER_BITS};
use crate::{Impact, Motion, Options, Outcome};

/// A convex shape, moved to its centre and scaled along its own axes.
#[derive(Clone, Copy)]
struct Shrunk<'a, R> {
    shape: &'a dyn SupportMap<R>,
    centre: Vec3<R>,
    scale: Vec3<R>,
    rounding: R,
    reach: R,
}

impl<R: Real> SupportMap<R> for Shrunk<'_, R> {
    fn support(&self, direction: Vec3<R>) -> Vec3<R> {
        (self.shape.support(direction.component_mul(self.scale)) - self.centre)
            .component_mul(self.scale)
    }

    fn rounding(&self) -> R {
        self.rounding
    }

    fn reach(&self) -> R {
        self.reach
    }

    fn bounds(&self, pose: &Pose<R>) -> Aabb<R> {
        Aabb::from_centre(pose.position, Vec3::splat(self.reach))
    }
}

/// What stops a swept body.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// Its surface meets the obstacle.
    Surface,
    /// It starts deeper in the obstacle than it may sink.
    Sunk,
    /// It has sunk so far that its centre would enter.
    Centre,
    /// The sweep's budget has run out, with the two still apart.
    Unfinished,
}

/// A convex part of a fast body, on its way through one step, which lasts one unit of time.
#[doc(hidden)]
pub struct SweptBody<'a, R> {
    shrunk: Shrunk<'a, R>,
    /// Of the part's centre.
    motion: Motion<R>,
    inner_radius: R,
}

impl<'a, R: Real> SweptBody<'a, R> {
    /// `None` unless the shape is convex and among `kinds`.
    #[inline(always)]
    pub fn of(
        kinds: ShapeKinds,
        shape: &'a Shape<'a, R>,
        motion: &Motion<R>,
        is_elastic: bool,
    ) -> Option<Self> {
        let is_square = matches!(shape.kind(), ShapeKind::Cuboid | ShapeKind::Cylinder);
        let (convex, inner_radius) =
            (shape.among(kinds).as_convex()?, shape.among(kinds).inner_radius());
        let bits = if is_elastic { ELASTIC_SHRINK_BITS } else { SHRINK_BITS };
        Some(Self::new(convex, is_square, (inner_radius, bits), motion))
    }

    #[inline(never)]
    fn new(
        shape: &'a dyn SupportMap<R>,
        is_square: bool,
        (inner_radius, bits): (R, i32),
        motion: &Motion<R>,
    ) -> Self {
        let (centre, skin) = (shape.centre(), inner_radius.scale_pow2(-bits));
        let Aabb { min, max } = shape.bounds(&Pose::IDENTITY);
        let reach = (centre - min).max(max - centre).length().min(shape.reach() + centre.length());
        let scale = if is_square {
            max.map(|half| R::ONE - skin / half)
        } else if shape.rounding() > R::ZERO || inner_radius == R::ZERO {
            Vec3::ONE
        } else {
            Vec3::splat(R::ONE - R::ONE.scale_pow2(-bits))
        };
        let shrunk = Shrunk {
            shape,
            centre,
            scale,
            rounding: (shape.rounding() - skin).max(R::ZERO),
            reach,
        };
        Self { shrunk, motion: motion.carrying(&centre.into()), inner_radius }
    }

    /// When and where to stop for an obstacle, with the normal out of the obstacle.
    pub fn stop(&self, obstacle: &Piece<R>) -> Option<(Impact<R>, Halt)> {
        let deep = match self.sweep(&self.shrunk, obstacle, R::ONE) {
            Outcome::Miss => return None,
            Outcome::Overlap(impact) => return Some((impact, Halt::Sunk)),
            Outcome::Hit(impact) => (impact, Halt::Surface),
            Outcome::Unfinished(impact) => (impact, Halt::Unfinished),
        };
        let whole =
            Shrunk { scale: Vec3::ONE, rounding: self.shrunk.shape.rounding(), ..self.shrunk };
        match self.sweep(&whole, obstacle, deep.0.time) {
            Outcome::Hit(first) => Some((first, Halt::Surface)),
            _ => Some(deep),
        }
    }

    /// As [`stop`](Self::stop), but as late as may be: only the centre is kept out.
    #[inline(never)]
    pub fn keep_centre_out(&self, obstacle: &Piece<R>) -> Option<Impact<R>> {
        let ball = |radius: R| Shrunk {
            scale: Vec3::ZERO,
            rounding: radius,
            reach: radius,
            ..self.shrunk
        };
        // A surface has no inside to keep out, and a centre that is in already must be free to leave.
        let start = self.separation(&ball(R::ZERO), obstacle)?;
        if self.inner_radius == R::ZERO || start.distance <= R::ZERO {
            return None;
        }
        let least = self.inner_radius.scale_pow2(-CORE_BITS);
        let radius = start.distance.min(self.inner_radius).scale_pow2(-1).max(least);
        let outcome = self.sweep(&ball(radius), obstacle, R::ONE);
        let Outcome::Overlap(_) = outcome else { return outcome.impact().copied() };

        let [from, to] = [R::ZERO, R::ONE]
            .map(|time| obstacle.motion.at(time).inv_mul(&self.motion.at(time)).position);
        let end = start.distance + (to - from).dot(start.normal);
        (end < start.distance.min(least)).then(|| start.at(R::ZERO).placed(&obstacle.motion.start))
    }

    /// The box of all that [`keep_centre_out`](Self::keep_centre_out) sweeps, with the part at `pose`.
    pub fn core_bounds(&self, pose: &Pose<R>) -> Aabb<R> {
        let radius = self.inner_radius.scale_pow2(-1);
        Aabb::from_centre(pose.transform_point(self.shrunk.centre), Vec3::splat(radius))
    }

    fn piece<'s>(&self, shape: &'s Shrunk<R>) -> Piece<'s, R> {
        let piece = Piece::convex(shape, self.motion);
        // The tolerance must be small beside what a long thin part is shrunk by.
        let slender = self.inner_radius.scale_pow2(SLENDER_BITS);
        Piece {
            size: if slender > R::ZERO { piece.size.min(slender) } else { piece.size },
            ..piece
        }
    }

    #[inline(never)]
    fn sweep(&self, shape: &Shrunk<R>, obstacle: &Piece<R>, max_time: R) -> Outcome<R> {
        piece::run(bilateral, obstacle, &self.piece(shape), &Options::until(max_time))
    }

    /// At the start, in the obstacle's frame.
    #[inline(never)]
    fn separation(&self, shape: &Shrunk<R>, obstacle: &Piece<R>) -> Option<Separation<R>> {
        let (piece, pose) = (self.piece(shape), obstacle.motion.start.inv_mul(&self.motion.start));
        let tolerance = piece::touching(obstacle, &piece, pose.position);
        Separation::of(obstacle, &piece, &pose, tolerance, &mut Default::default())
    }
}
