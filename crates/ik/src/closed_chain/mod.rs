//! Parallel mechanisms in which each motor turns an arm, and a rod joins each elbow to the tip.
//!
//! A rod keeps its length, `|p - eᵢ(θᵢ)| = lᵢ`, and all here follows from that. Its derivative is
//! `dᵢ · ṗ = (dᵢ · eᵢ') θ̇ᵢ` for the rod's direction `dᵢ`, or `D ṗ = B θ̇`. A singular `B` and a
//! singular `D` are Gosselin and Angeles's singularities of the first and second kind.

mod leg;

use core::array;

use instep_math::{Mat3, Real, Vec3, Wide, lit};

pub use self::leg::Elbow;
use self::leg::{Arm, Leg, meeting_point};
use crate::Error;
use crate::error::{require, within};
use crate::generalised::fits;
use crate::linear::rounding;
use crate::tolerance::{LEAST_LENGTH, LEAST_TRANSMISSION, MAX_DISTANCE, MAX_LENGTH, MAX_VALUE};

/// A mechanism of `K` motors: a [delta robot](Self::delta) or a [five-bar leg](Self::five_bar).
///
/// The motors lie in the XY plane about the origin, and the tip hangs toward -Z. At an angle of
/// zero an arm points straight outward, and a positive angle lowers it.
///
/// ```
/// use instep_ik::ClosedChain;
/// use instep_math::Vec3;
///
/// let leg = ClosedChain::<f32, 2>::five_bar(0.08, [0.1; 2], [0.2; 2])?;
/// let angles = leg.angles(Vec3::new(0.0, 0.0, -0.2))?;
/// // The torques with which the foot presses on the ground with 30 N.
/// let [rear, front] = leg.efforts(angles, Vec3::new(0.0, 0.0, -30.0))?;
/// assert!(rear > 0.0 && (rear - front).abs() < 1e-5);
/// # Ok::<(), instep_ik::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[doc(alias("Delta", "FiveBar", "ParallelRobot"))]
pub struct ClosedChain<R, const K: usize> {
    legs: [Leg<R>; K],
    assembly: Assembly,
}

/// Which of the two points where the rods can meet is the tip: the assembly mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Assembly {
    /// Below the elbows when all arms are at zero, and on that side of them as they move.
    Below,
    /// On the other side.
    Above,
}

impl<R: Real> ClosedChain<R, 3> {
    /// Clavel's delta robot, with its motors toward +X and then anticlockwise a third of a turn
    /// apart. The radii are from the centre to a motor's axis, and to the effector's joints.
    ///
    /// # Errors
    /// If a radius is not from 0 to 250 m, or a length not from 1 mm to 250 m.
    pub fn delta(base_radius: R, effector_radius: R, arm: R, rod: R) -> Result<Self, Error> {
        check_sizes(&[base_radius, effector_radius], &[arm, rod])?;
        let (sine, offset) = (lit!(R, 0.866_025_403_784_438_6), base_radius - effector_radius);
        let directions =
            [Vec3::X, Vec3::new(-R::HALF, sine, R::ZERO), Vec3::new(-R::HALF, -sine, R::ZERO)];
        let legs = directions.map(|outward| Leg { outward, offset, arm, rod, elbow: Elbow::Out });
        Ok(Self { legs, assembly: Assembly::Below })
    }
}

impl<R: Real> ClosedChain<R, 2> {
    /// A five-bar linkage in the XZ plane, with its first motor toward -X and its second `spacing`
    /// from it toward +X. They may share an axis. The Y of whatever it is given is ignored.
    ///
    /// # Errors
    /// If the spacing is not from 0 to 250 m, or a length not from 1 mm to 250 m.
    pub fn five_bar(spacing: R, arms: [R; 2], rods: [R; 2]) -> Result<Self, Error> {
        check_sizes(&[spacing], [arms, rods].as_flattened())?;
        let leg = |outward, arm, rod| Leg {
            outward,
            offset: spacing * R::HALF,
            arm,
            rod,
            elbow: Elbow::Out,
        };
        let legs = [leg(Vec3::NEG_X, arms[0], rods[0]), leg(Vec3::X, arms[1], rods[1])];
        Ok(Self { legs, assembly: Assembly::Below })
    }
}

impl<R: Real, const K: usize> ClosedChain<R, K> {
    /// Chooses the branch. The default is every elbow out, and the tip below.
    #[must_use]
    pub fn with_branch(mut self, elbows: [Elbow; K], assembly: Assembly) -> Self {
        self.legs.iter_mut().zip(elbows).for_each(|(leg, elbow)| leg.elbow = elbow);
        Self { assembly, ..self }
    }

    /// Where the tip is at these angles.
    ///
    /// # Errors
    /// [`Error::OpenChain`] if the rods cannot meet, and [`Error::ParallelSingularity`] if they
    /// could meet anywhere on a circle.
    #[doc(alias("forward_kinematics"))]
    pub fn position(&self, angles: [R; K]) -> Result<Vec3<R>, Error> {
        meeting_point(&self.arms(angles)?, self.assembly.sign())
    }

    /// The angles, from -π to π, that put the tip at a position.
    ///
    /// # Errors
    /// [`Error::OutOfReach`] if a leg cannot reach it, [`Error::SerialSingularity`] if a leg would
    /// at any angle, and [`Error::OtherAssembly`] if it lies past a parallel singularity.
    #[doc(alias("inverse_kinematics"))]
    pub fn angles(&self, position: Vec3<R>) -> Result<[R; K], Error> {
        require(within(&position.to_array(), MAX_DISTANCE), "a goal must be within 10 km")?;
        let position = Self::in_plane(position);
        let (mut angles, mut rods) = ([R::ZERO; K], [Vec3::ZERO; K]);
        for (index, (leg, (angle, rod))) in
            self.legs.iter().zip(angles.iter_mut().zip(&mut rods)).enumerate()
        {
            let (sine, cosine) = leg.reach(position, index)?;
            *angle = sine.atan2(cosine);
            *rod = (position - leg.arm_at((sine, cosine)).elbow) / leg.rod;
        }
        // On the singularity itself the two assemblies are one.
        let side = Self::directions(&rods).determinant() * self.assembly.sign();
        if side < -rounding(R::ONE) { Err(Error::OtherAssembly) } else { Ok(angles) }
    }

    /// For each motor, the tip's velocity when it alone turns at unit speed: `D⁻¹ B`.
    ///
    /// # Errors
    /// Those of [`position`](Self::position), and [`Error::ParallelSingularity`] at or near one.
    pub fn jacobian(&self, angles: [R; K]) -> Result<[Vec3<R>; K], Error> {
        let (rods, levers) = self.transmission(angles)?;
        let directions = Self::directions(&rods);
        let is_regular = directions.determinant().abs() >= R::of(LEAST_TRANSMISSION);
        let inverse = directions.try_inverse().filter(|_| is_regular);
        let inverse = inverse.ok_or(Error::ParallelSingularity)?;
        let mut columns = [Vec3::ZERO; K];
        for (index, (column, lever)) in columns.iter_mut().zip(levers).enumerate() {
            *column = inverse.row(index) * lever;
        }
        Ok(columns)
    }

    /// The tip's velocity at these speeds of the motors.
    ///
    /// # Errors
    /// Those of [`jacobian`](Self::jacobian).
    pub fn velocity(&self, angles: [R; K], speeds: [R; K]) -> Result<Vec3<R>, Error> {
        check_rates(&speeds)?;
        combine(self.jacobian(angles)?, speeds)
    }

    /// The torques with which the tip exerts a force, by virtual work: `τ = Jᵀ f`.
    ///
    /// # Errors
    /// Those of [`jacobian`](Self::jacobian).
    pub fn efforts(&self, angles: [R; K], force: Vec3<R>) -> Result<[R; K], Error> {
        check_rates(&force.to_array())?;
        project(self.jacobian(angles)?, force)
    }

    /// The speeds of the motors that give the tip a velocity.
    ///
    /// # Errors
    /// Those of [`position`](Self::position), and [`Error::SerialSingularity`] at or near one.
    pub fn speeds(&self, angles: [R; K], velocity: Vec3<R>) -> Result<[R; K], Error> {
        check_rates(&velocity.to_array())?;
        project(self.inverse_jacobian(angles)?, velocity)
    }

    /// The force that the tip exerts under these torques.
    ///
    /// # Errors
    /// Those of [`speeds`](Self::speeds).
    pub fn force(&self, angles: [R; K], efforts: [R; K]) -> Result<Vec3<R>, Error> {
        check_rates(&efforts)?;
        combine(self.inverse_jacobian(angles)?, efforts)
    }

    /// The rows of `B⁻¹ D`.
    fn inverse_jacobian(&self, angles: [R; K]) -> Result<[Vec3<R>; K], Error> {
        let (mut rows, levers) = self.transmission(angles)?;
        for (index, ((row, lever), leg)) in rows.iter_mut().zip(levers).zip(&self.legs).enumerate()
        {
            if lever.abs() <= leg.arm * R::of(LEAST_TRANSMISSION) {
                return Err(Error::SerialSingularity(index));
            }
            *row = row.map(|part| part / lever);
        }
        Ok(rows)
    }

    /// The rods' directions `dᵢ`, and their levers `dᵢ · eᵢ'` about their motors.
    fn transmission(&self, angles: [R; K]) -> Result<([Vec3<R>; K], [R; K]), Error> {
        let arms = self.arms(angles)?;
        let tip = meeting_point(&arms, self.assembly.sign())?;
        let (mut rods, mut levers) = ([Vec3::ZERO; K], [R::ZERO; K]);
        for ((rod, lever), arm) in rods.iter_mut().zip(&mut levers).zip(&arms) {
            *rod = (tip - arm.elbow).normalize();
            *lever = rod.dot(arm.tangent);
        }
        Ok((rods, levers))
    }

    fn arms(&self, angles: [R; K]) -> Result<[Arm<R>; K], Error> {
        require(within(&angles, MAX_VALUE), "angles must be within 1e6")?;
        let mut arms = [Arm { elbow: Vec3::ZERO, tangent: Vec3::ZERO, rod: R::ZERO }; K];
        for ((arm, leg), angle) in arms.iter_mut().zip(&self.legs).zip(angles) {
            *arm = leg.arm_at(angle.sin_cos());
        }
        Ok(arms)
    }

    /// `Dᵀ`, whose determinant is positive if the tip is above. A five-bar's plane acts as a third
    /// rod.
    fn directions(rods: &[Vec3<R>; K]) -> Mat3<R> {
        let [x, y, z] = array::from_fn(|index| rods.get(index).copied().unwrap_or(Vec3::NEG_Y));
        Mat3::from_cols(x, y, z)
    }

    fn in_plane(vector: Vec3<R>) -> Vec3<R> {
        if K == 2 { Vec3 { y: R::ZERO, ..vector } } else { vector }
    }
}

impl Assembly {
    fn sign<R: Real>(self) -> R {
        if self == Self::Above { R::ONE } else { R::NEG_ONE }
    }
}

/// `Σ weightᵢ vectorᵢ`.
fn combine<R: Real, const K: usize>(
    vectors: [Vec3<R>; K],
    weights: [R; K],
) -> Result<Vec3<R>, Error> {
    let part = |axis| {
        let terms =
            vectors.iter().zip(weights).map(|(vector, weight)| vector.get(axis).wide_mul(weight));
        narrow(terms.fold(R::Wide::ZERO, |sum, term| sum + term))
    };
    Ok(Vec3::new(part(0)?, part(1)?, part(2)?))
}

/// The dot product of each with one vector.
fn project<R: Real, const K: usize>(
    vectors: [Vec3<R>; K],
    other: Vec3<R>,
) -> Result<[R; K], Error> {
    let mut products = [R::ZERO; K];
    for (product, vector) in products.iter_mut().zip(vectors) {
        *product = narrow(vector.dot_wide(other))?;
    }
    Ok(products)
}

fn narrow<R: Real>(value: R::Wide) -> Result<R, Error> {
    let value = value.saturating_narrow();
    require(fits(value, 0), "a resulting speed, force or torque passes 5e8").map(|()| value)
}

fn check_rates<R: Real>(rates: &[R]) -> Result<(), Error> {
    require(within(rates, MAX_VALUE), "speeds, forces and torques must be within 1e6")
}

fn check_sizes<R: Real>(offsets: &[R], lengths: &[R]) -> Result<(), Error> {
    let are_offsets_valid =
        within(offsets, MAX_LENGTH) && offsets.iter().all(|&offset| offset >= R::ZERO);
    require(are_offsets_valid, "a radius or a spacing must be from 0 to 250 m")?;
    let are_lengths_valid =
        within(lengths, MAX_LENGTH) && lengths.iter().all(|&length| length >= R::of(LEAST_LENGTH));
    require(are_lengths_valid, "an arm or a rod must be from 1 mm to 250 m long")
}
