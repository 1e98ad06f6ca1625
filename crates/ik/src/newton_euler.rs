//! Inverse dynamics, by the recursive Newton-Euler algorithm (Featherstone, *Rigid Body Dynamics
//! Algorithms*, 5.3). A floating base is a root whose motion is given, like any link's.
//!
//! Everything is in the axes of the base, and each link's quantities are about its own origin. The
//! passes over the tree then shift and never rotate, and no lever is longer than one link, which
//! matters in 32 bits. Masses are in a unit chosen for each call, so that `Fixed` neither overflows
//! on a crane nor rounds a finger away.

use instep_math::spatial::Spatial;
use instep_math::{Real, Vec3, Wide};

use crate::error::require;
use crate::generalised::{Generalised, OVERFLOW};
use crate::linear::update;
use crate::posture::ByBody;
use crate::sparse::{rotate, scale};
use crate::tolerance::{MASS_EXPONENT, RANGE_EXPONENT};
use crate::{Error, Inertia, Posture, Twist};

/// A force and a torque.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Wrench<R> {
    /// In newtons.
    pub force: Vec3<R>,
    /// In newton metres, about the point at which the force acts.
    pub torque: Vec3<R>,
}

impl<R: Real> Wrench<R> {
    /// No force and no torque.
    pub const ZERO: Self = Self::from_force(Vec3::ZERO);

    /// A force alone, as at a point foot.
    pub const fn from_force(force: Vec3<R>) -> Self {
        Self { force, torque: Vec3::ZERO }
    }

    /// Adds a wrench that acts at `lever` from this one's point. Unlike [`Spatial::impulse_from`],
    /// this has the whole range of the scalar.
    fn add_at(&mut self, lever: Vec3<R>, other: Self) {
        self.force += other.force;
        self.torque += other.torque + lever.cross(other.force);
    }

    /// The power delivered to a motion, saturating.
    pub(crate) fn dot(&self, twist: &Twist<R>) -> R {
        (self.force.dot_wide(twist.linear) + self.torque.dot_wide(twist.angular))
            .saturating_narrow()
    }
}

/// How a link's frame moves.
#[derive(Clone, Copy)]
struct Motion<R> {
    spin: Vec3<R>,
    acceleration: Twist<R>,
}

impl<R: Real> Motion<R> {
    /// The acceleration of a point that is carried at `lever` from the origin.
    fn acceleration_at(&self, lever: Vec3<R>) -> Vec3<R> {
        let Twist { linear, angular } = self.acceleration;
        linear + angular.cross(lever) + self.spin.cross(self.spin.cross(lever))
    }
}

/// A posture with a unit of mass.
pub(crate) struct Scaled<'a, R, const N: usize> {
    pub(crate) posture: &'a Posture<'a, R, N>,
    /// Masses, and so efforts, are in units of two to this power.
    pub(crate) unit: i32,
}

impl<'a, R: Real, const N: usize> Scaled<'a, R, N> {
    /// Picks the finest unit of mass in which the forces of a motion stay in range, by a further
    /// `headroom` bits.
    pub(crate) fn new(
        posture: &'a Posture<'a, R, N>,
        speeds: &Generalised<R, N>,
        accelerations: &Generalised<R, N>,
        headroom: i32,
    ) -> Result<Self, Error> {
        let (mut size, mut heaviest, mut masses) = (R::ONE, None, 0_u32);
        posture.for_each_mass(|link, frame, inertia| {
            let parts = [posture.link_pose(link).position, frame.position, inertia.centre];
            size = size.max(parts.into_iter().map(|part| part.abs().element_sum()).sum());
            heaviest = heaviest.max(inertia.magnitude());
            masses += 1;
        });
        let total = |rates: &Generalised<R, N>| {
            if rates.is_zero() {
                return R::ZERO;
            }
            let drives = posture.robot.drives.iter().flatten();
            let joints = drives.map(|drive| drive.scale.saturating_mul(rates.joint(drive.joint)));
            joints.chain(rates.base).map(R::abs).fold(R::ZERO, R::saturating_add)
        };
        let (spin, falling) = (total(speeds), posture.robot.gravity().abs().element_sum());
        let acceleration = spin.wide_mul(spin) + total(accelerations).widen() + falling.widen();
        // A bound on the torque for each unit of mass: an acceleration times two levers.
        let torque = acceleration.exponent().max(0) + 2 * (size.exponent() + 1);
        require(torque < RANGE_EXPONENT, OVERFLOW)?;

        let total_mass = heaviest.unwrap_or(0) + masses.max(1).ilog2() as i32 + 2;
        // The ratio counts twice: above in a mimic's motion, and here in its effort on the leader.
        let effort = torque + posture.robot.gearing_exponent();
        let unit = total_mass - MASS_EXPONENT.min(RANGE_EXPONENT - headroom - effort);
        Ok(Self { posture, unit })
    }

    /// The efforts for a motion, under a gravity in the axes of the world.
    pub(crate) fn newton_euler(
        &self,
        speeds: &Generalised<R, N>,
        accelerations: &Generalised<R, N>,
        gravity: Vec3<R>,
    ) -> Generalised<R, N> {
        let [velocity, rate] = [speeds.base, accelerations.base].map(Spatial::from_array);
        // The base's velocity is in axes that turn, so its origin accelerates by `v̇ + ω × v`.
        // Accelerating it upward as well stands in for gravity on every link.
        let linear = rate.linear + velocity.angular.cross(velocity.linear)
            - self.posture.to_base_axes(gravity);
        let acceleration = Twist { linear, angular: rate.angular };
        let mut motions = ByBody::<_, N>::filled(Motion { spin: velocity.angular, acceleration });
        for node in self.posture.tree() {
            let mut motion = *motions.of(node.parent);
            motion.acceleration.linear = motion.acceleration_at(node.lever);
            if let Some((joint, axis)) = node.joint {
                let Motion { spin, acceleration } = &mut motion;
                let (speed, rate) = (speeds.joint(joint), accelerations.joint(joint));
                let (sliding, turning) = (axis.linear * speed, axis.angular * speed);
                let coriolis = spin.cross(sliding + sliding);
                acceleration.linear += axis.linear * rate + coriolis;
                acceleration.angular += axis.angular * rate + spin.cross(turning);
                *spin += turning;
            }
            *motions.of(node.link) = motion;
        }

        let mut wrenches = ByBody::filled(Wrench::ZERO);
        self.posture.for_each_mass(|link, frame, inertia| {
            let Inertia { mass, centre, tensor, .. } =
                inertia.in_unit(self.unit).transformed(frame);
            let motion @ Motion { spin, acceleration } = *motions.of(link);
            let force = motion.acceleration_at(centre) * mass;
            let torque = tensor * acceleration.angular + spin.cross(tensor * spin);
            wrenches.of(link).add_at(centre, Wrench { force, torque });
        });
        self.transmit(&mut wrenches)
    }

    /// The efforts that bear the robot's weight: the static part of Newton-Euler.
    pub(crate) fn weight(&self) -> Generalised<R, N> {
        let gravity = self.posture.to_base_axes(self.posture.robot.gravity());
        let mut wrenches = ByBody::filled(Wrench::ZERO);
        self.posture.for_each_mass(|link, frame, inertia| {
            let force = scale(gravity, -inertia.mass.scale_pow2(inertia.exponent - self.unit));
            let lever = frame.position + rotate(frame.rotation, inertia.centre);
            wrenches.of(link).add_at(lever, Wrench::from_force(force));
        });
        self.transmit(&mut wrenches)
    }

    /// Passes what each link needs down to the base, and gathers the part that each joint supplies.
    fn transmit(&self, wrenches: &mut ByBody<Wrench<R>, N>) -> Generalised<R, N> {
        let mut efforts = Generalised::<R, N>::ZERO;
        for node in self.posture.tree().rev() {
            let wrench = *wrenches.of(node.link);
            if let Some((joint, axis)) = node.joint
                && let Some(effort) = efforts.joints.get_mut(joint)
            {
                *effort += wrench.dot(&axis);
            }
            if node.parent.is_some() || self.posture.is_floating() {
                wrenches.of(node.parent).add_at(node.lever, wrench);
            }
        }
        let Wrench { force, torque } = wrenches.base;
        efforts.base = Spatial { linear: force, angular: torque }.to_array();
        efforts
    }

    /// The efforts that give one freedom alone a unit acceleration. Unlike the composite-body
    /// algorithm, this needs no special case for mimic joints or for the base.
    pub(crate) fn mass_row(&self, freedom: usize) -> Generalised<R, N> {
        let mut accelerations = Generalised::ZERO;
        if let Some(entry) = accelerations.entries_mut(self.posture).nth(freedom) {
            *entry = R::ONE;
        }
        self.newton_euler(&Generalised::ZERO, &accelerations, Vec3::ZERO)
    }

    /// Writes the mass matrix, exactly symmetric.
    pub(crate) fn mass_matrix(&self, matrix: &mut [R]) {
        let count = self.posture.freedom_count();
        for row in 0..count {
            for (column, entry) in (0..=row).zip(self.mass_row(row).entries(self.posture)) {
                update(matrix, [row, column], count, |_| entry);
                update(matrix, [column, row], count, |_| entry);
            }
        }
    }
}
