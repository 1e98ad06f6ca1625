//! Straight lines and circular arcs of a frame.

use instep_math::{Pose, Quat, Real, Vec3};

use crate::Error;
use crate::error::{is_pose_within, require, within};
use crate::linear::rounding;
use crate::tolerance::{MAX_DISTANCE, MAX_LENGTH};

/// A way from one pose to another. The rotation turns about one axis, in step with the distance.
///
/// A path has no timing: [`ToolMove`](crate::ToolMove) gives it that.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct ToolPath<R> {
    start: Pose<R>,
    end: Pose<R>,
    /// `None` for a line.
    arc: Option<Arc<R>>,
    /// Of the rotation: a unit vector in the frame of the poses.
    axis: Vec3<R>,
    /// Radians about the axis, not negative.
    pub(super) angle: R,
}

/// After turning by `φ`, a point has moved by the chord `(along cos ½φ + across sin ½φ) sin ½φ`.
/// Unlike a centre and a radius, this loses nothing to rounding on a shallow arc.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
struct Arc<R> {
    /// The first tangent, as long as the diameter.
    along: Vec3<R>,
    /// From the start to the opposite point of the circle.
    across: Vec3<R>,
    radius: R,
    /// Half of the angle that it turns through.
    half_sweep: R,
}

impl<R: Real> ToolPath<R> {
    /// A straight line, with the shortest turn between the two rotations.
    ///
    /// # Errors
    /// If a pose is not within 10 km, with a unit rotation.
    #[doc(alias("movel", "LIN"))]
    pub fn line(start: Pose<R>, end: Pose<R>) -> Result<Self, Error> {
        require(
            is_pose_within(&start, MAX_DISTANCE) && is_pose_within(&end, MAX_DISTANCE),
            POSE_RULE,
        )?;
        let (axis, angle) = (end.rotation * start.rotation.inverse()).to_axis_angle();
        Ok(Self { start, end, arc: None, axis, angle })
    }

    /// The arc through a point on the way, with the shortest turn between the two rotations.
    ///
    /// # Errors
    /// Also if the three points are not on a circle whose radius is within 250 m.
    #[doc(alias("movec", "CIRC"))]
    pub fn arc(start: Pose<R>, via: Vec3<R>, end: Pose<R>) -> Result<Self, Error> {
        let line = Self::line(start, end)?;
        require(within(&via.to_array(), MAX_DISTANCE), POSE_RULE)?;
        let (first, second) =
            ((via - start.position).normalize(), (end.position - via).normalize());
        // By the inscribed angle theorem, the two chords bend by half of the sweep. So does the
        // first tangent from the whole chord, which is `2 r sin ½φ` long.
        let bend = first.cross(second).try_normalize_and_length();
        let ((normal, sine), cosine) =
            (bend.ok_or(Error::OutOfRange(RADIUS_RULE))?, first.dot(second));
        let (half_sweep, chord) = (sine.atan2(cosine), end.position - start.position);
        let radius = chord.length().saturating_div(sine + sine);
        // A tiny sine, as of a circle that is all but closed, leaves its plane to rounding.
        require(radius <= R::of(MAX_LENGTH) && sine > rounding(R::ONE), RADIUS_RULE)?;
        let along = chord * (cosine / sine) + chord.cross(normal);
        Ok(Self {
            arc: Some(Arc { along, across: normal.cross(along), radius, half_sweep }),
            ..line
        })
    }

    /// The arc of a frame that is carried round a unit axis through `centre`, like a hand on a
    /// crank. The angle may be negative, or more than a full turn.
    ///
    /// # Errors
    /// If the pose or the axis is invalid, the radius is over 250 m, or the angle over 250 rad.
    pub fn around(start: Pose<R>, centre: Vec3<R>, axis: Vec3<R>, angle: R) -> Result<Self, Error> {
        require(
            is_pose_within(&start, MAX_DISTANCE) && within(&centre.to_array(), MAX_DISTANCE),
            POSE_RULE,
        )?;
        require(axis.is_normalized(), "an axis must be of unit length")?;
        require(within(&[angle], MAX_LENGTH), "an arc's angle must be within 250 rad")?;
        let (axis, angle) = (axis.normalize() * angle.signum(), angle.abs());
        let inward = (centre - start.position).reject_from_normalized(axis);
        let (across, radius) = (inward + inward, inward.length());
        require(radius <= R::of(MAX_LENGTH), RADIUS_RULE)?;
        let arc = Arc { along: across.cross(axis), across, radius, half_sweep: angle * R::HALF };
        let path = Self { start, end: start, arc: Some(arc), axis, angle };
        Ok(Self { end: path.between_ends(R::ONE), ..path })
    }

    /// The metres that the frame's origin travels.
    pub fn length(&self) -> R {
        match &self.arc {
            Some(arc) => (arc.radius + arc.radius) * arc.half_sweep,
            None => self.start.position.distance(self.end.position),
        }
    }

    /// The pose at a fraction of the way. It is exactly the start up to 0, and the end from 1.
    pub fn pose_at(&self, fraction: R) -> Pose<R> {
        if fraction >= R::ONE {
            self.end
        } else if fraction > R::ZERO {
            self.between_ends(fraction)
        } else {
            self.start
        }
    }

    /// That of an arc that has one.
    pub(super) fn radius(&self) -> Option<R> {
        self.arc.map(|arc| arc.radius).filter(|&radius| radius > R::ZERO)
    }

    fn between_ends(&self, fraction: R) -> Pose<R> {
        let chord = match &self.arc {
            Some(arc) => {
                let (sine, cosine) = (arc.half_sweep * fraction).sin_cos();
                (arc.along * cosine + arc.across * sine) * sine
            }
            None => (self.end.position - self.start.position) * fraction,
        };
        let turn = Quat::from_axis_angle(self.axis, self.angle * fraction);
        Pose::new(self.start.position + chord, turn * self.start.rotation)
    }
}

const POSE_RULE: &str = "a path's poses and points must be within 10 km, with unit rotations";
const RADIUS_RULE: &str = "an arc must lie on one circle, whose radius is within 250 m";
