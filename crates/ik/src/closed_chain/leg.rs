//! Where circles and spheres meet: an arm and its rod, and the rods of all legs.

use instep_math::{Real, Vec2, Vec3, Wide};

use crate::Error;
use crate::linear::rounding;

/// Which of its two ways a leg bends to reach a point: its working mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Elbow {
    /// Outside the line from the motor to a tip below it.
    Out,
    /// Inside that line.
    In,
}

/// A motor, its arm and its rod.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Leg<R> {
    /// A unit vector in the XY plane.
    pub(super) outward: Vec3<R>,
    /// How far out the motor is, less how far out on the effector its rod ends. Moving the whole
    /// leg inward so makes the effector a point.
    pub(super) offset: R,
    pub(super) arm: R,
    pub(super) rod: R,
    pub(super) elbow: Elbow,
}

/// A leg at some angle.
#[derive(Clone, Copy)]
pub(super) struct Arm<R> {
    pub(super) elbow: Vec3<R>,
    /// The elbow's velocity at unit speed.
    pub(super) tangent: Vec3<R>,
    pub(super) rod: R,
}

impl<R: Real> Leg<R> {
    pub(super) fn arm_at(&self, (sine, cosine): (R, R)) -> Arm<R> {
        let (out, down) = (self.arm * cosine, self.arm * sine);
        Arm {
            elbow: Vec3 { z: -down, ..self.outward * (self.offset + out) },
            tangent: Vec3 { z: -out, ..self.outward * -down },
            rod: self.rod,
        }
    }

    /// The sine and cosine of the angle at which the rod ends at a point. Errors name this leg by
    /// `index`.
    pub(super) fn reach(&self, point: Vec3<R>, index: usize) -> Result<(R, R), Error> {
        let (arm, rod, from_motor) = (self.arm, self.rod, point - self.outward * self.offset);
        let noise = rounding(self.offset.abs() + arm + rod);
        // By the law of cosines, twice the dot product of the arm and the way to the point.
        let twice = from_motor.length_squared_wide() + (arm - rod).wide_mul(arm + rod);
        let slack = noise.wide_mul(arm + rod);
        let in_plane = Vec2::new(from_motor.dot(self.outward), -from_motor.z);
        let distance = in_plane.length();
        if twice.abs() > distance.wide_mul(arm + arm) + slack {
            return Err(Error::OutOfReach(index));
        } else if distance <= noise {
            return Err(Error::SerialSingularity(index));
        }
        // Of the angle between them, in the arm's plane.
        let cosine = twice.ratio(distance.wide_mul(arm + arm)).clamp(R::NEG_ONE, R::ONE);
        let sine = (R::ONE - cosine).wide_mul(R::ONE + cosine).sqrt();
        let turn = Vec2::new(cosine, if self.elbow == Elbow::Out { -sine } else { sine });
        let Vec2 { x, y } = turn.rotate(in_plane.normalize());
        Ok((y, x))
    }
}

/// Where three rods meet, or two in the XZ plane: above the elbows for a `side` of 1, and below
/// for -1.
///
/// This is trilateration, in axes with the first elbow at the origin and the second on X. Two
/// spheres meet in a plane, so only the last coordinate needs a root.
pub(super) fn meeting_point<R: Real>(arms: &[Arm<R>], side: R) -> Result<Vec3<R>, Error> {
    let [first, second, others @ ..] = arms else { return Err(Error::OpenChain) };
    let noise = rounding(first.rod + first.elbow.abs().max_element());
    // For an elbow `e`, the plane is `2 e · p = |e|² + l₀² - l²`. This gives the coordinate
    // along a new axis, from the `known` one along the `earlier` axis.
    let cut = |arm: &Arm<R>, earlier: Vec3<R>, known: R| {
        let elbow = arm.elbow - first.elbow;
        let fresh = elbow.reject_from_normalized(earlier);
        let twice = elbow.length_squared_wide()
            + (first.rod - arm.rod).wide_mul(first.rod + arm.rod)
            - elbow.dot(earlier).wide_mul(known + known);
        match fresh.try_normalize_and_length().filter(|&(_, length)| length > noise) {
            Some((axis, length)) => Some(twice.ratio((length + length).widen()))
                .filter(|coordinate| coordinate.abs() <= first.rod + noise)
                .map(|coordinate| (axis, coordinate))
                .ok_or(Error::OpenChain),
            None if twice.abs() <= noise.wide_mul(first.rod + first.rod) => {
                Err(Error::ParallelSingularity)
            }
            None => Err(Error::OpenChain),
        }
    };
    let (x_axis, x) = cut(second, Vec3::ZERO, R::ZERO)?;
    let (y_axis, y) =
        others.first().map_or(Ok((Vec3::Y, R::ZERO)), |third| cut(third, x_axis, x))?;
    let square = (first.rod - x).wide_mul(first.rod + x) - y.wide_mul(y);
    if square < -noise.wide_mul(first.rod + first.rod) {
        return Err(Error::OpenChain);
    }
    let z = square.sqrt() * side;
    Ok(first.elbow + x_axis * x + y_axis * y + x_axis.cross(y_axis) * z)
}
