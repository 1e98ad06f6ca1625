//! What a joint's motor and gearbox take from its effort.

use instep_math::Real;

use crate::error::{require, require_length, within};
use crate::forward::Drivetrain;
use crate::generalised::{Generalised, OVERFLOW, fits};
use crate::linear::{rounding, update};
use crate::tolerance::{FRICTION_PASSES, MAX_VALUE};
use crate::{Error, Posture};

/// A joint's friction and rotor inertia, on the link's side of its gears.
///
/// A robot's are a slice with an entry for each link, kept apart from the links so that a program
/// without them pays nothing. Give it to [`Posture::with_losses`]. Each number is from 0 to 1e6.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Losses<R> {
    /// Viscous friction, in N·s/m or N·m·s/rad.
    pub damping: R,
    /// Dry friction: the force in N, or the torque in N·m, that it takes to move the joint.
    #[doc(alias("coulomb_friction"))]
    pub friction: R,
    /// The inertia of a rotor times the square of its gearing, in kg or kg·m².
    #[doc(alias("rotor_inertia"))]
    pub armature: R,
}

impl<R: Real> Losses<R> {
    /// An ideal joint.
    pub const NONE: Self = Self::new(R::ZERO, R::ZERO, R::ZERO);

    /// Losses of these sizes.
    pub const fn new(damping: R, friction: R, armature: R) -> Self {
        Self { damping, friction, armature }
    }

    /// The effort that they take from a motion, saturating:
    /// `armature q̈ + damping q̇ + friction sgn(q̇)`. At rest, dry friction opposes the acceleration.
    pub fn effort(&self, speed: R, acceleration: R) -> R {
        let onset = if speed == R::ZERO { acceleration } else { speed };
        let dry = if onset == R::ZERO { R::ZERO } else { self.friction.copysign(onset) };
        let (inertial, viscous) =
            (self.armature.saturating_mul(acceleration), self.damping.saturating_mul(speed));
        inertial.saturating_add(viscous).saturating_add(dry)
    }

    /// The same, unless a term is out of range.
    fn checked_effort(&self, speed: R, acceleration: R) -> Result<R, Error> {
        let terms =
            [self.armature.saturating_mul(acceleration), self.damping.saturating_mul(speed)];
        require(terms.into_iter().all(|term| fits(term, 0)), OVERFLOW)?;
        Ok(self.effort(speed, acceleration))
    }

    fn is_valid(&self) -> bool {
        let parts = [self.damping, self.friction, self.armature];
        within(&parts, MAX_VALUE) && parts.into_iter().all(|part| part >= R::ZERO)
    }

    /// Adds the losses of a joint that moves `ratio` times as fast. By virtual work, an effort is
    /// reflected by the ratio, and one that grows with the motion by its square.
    fn add_reflected(&mut self, other: &Self, ratio: R) {
        let reflect = |part: R| part.saturating_mul(ratio.abs());
        self.damping = self.damping.saturating_add(reflect(reflect(other.damping)));
        self.friction = self.friction.saturating_add(reflect(other.friction));
        self.armature = self.armature.saturating_add(reflect(reflect(other.armature)));
    }
}

/// A [`Posture`] whose joints have [`Losses`]. Its methods are the posture's, with those included.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Geared<'a, R, const N: usize> {
    posture: &'a Posture<'a, R, N>,
    /// By joint, with those of its followers.
    losses: [Losses<R>; N],
}

impl<R: Real, const N: usize> Posture<'_, R, N> {
    /// The dynamics with these losses, one for each link. A mimic joint's act on its leader through
    /// the ratio, and a fixed joint's do nothing.
    pub fn with_losses(&self, by_link: &[Losses<R>]) -> Result<Geared<'_, R, N>, Error> {
        require_length(by_link.len(), self.robot.links.len())?;
        let mut losses = [Losses::NONE; N];
        for (link, own) in by_link.iter().enumerate() {
            let mut is_valid = own.is_valid();
            if let Some((joint, ratio)) = self.robot.driver(link)
                && let Some(total) = losses.get_mut(joint)
            {
                total.add_reflected(own, ratio);
                is_valid &= total.is_valid();
            }
            if !is_valid {
                let rule = "its damping, friction and armature must be from 0 to 1e6";
                return Err(Error::InvalidLink { link, rule });
            }
        }
        Ok(Geared { posture: self, losses })
    }
}

impl<R: Real, const N: usize> Geared<'_, R, N> {
    /// As [`Posture::efforts`], plus each joint's [`Losses::effort`].
    pub fn efforts(
        &self,
        speeds: &[R],
        accelerations: &[R],
        efforts: &mut [R],
    ) -> Result<(), Error> {
        let posture = self.posture;
        let speeds = Generalised::rates(posture, speeds)?;
        let accelerations = Generalised::rates(posture, accelerations)?;
        let mut total = posture.less_external(posture.inverse(&speeds, &accelerations)?);
        for (joint, (effort, losses)) in total.joints.iter_mut().zip(&self.losses).enumerate() {
            let lost = losses.checked_effort(speeds.joint(joint), accelerations.joint(joint))?;
            *effort = effort.saturating_add(lost);
        }
        total.write(posture, efforts)
    }

    /// As [`Posture::mass_matrix`], with each joint's armature on the diagonal.
    pub fn mass_matrix(&self, matrix: &mut [R]) -> Result<(), Error> {
        self.posture.mass_matrix(matrix)?;
        let count = self.posture.freedom_count();
        for (freedom, losses) in (self.posture.base_freedoms()..count).zip(&self.losses) {
            update(matrix, [freedom; 2], count, |entry| entry + losses.armature);
        }
        Ok(())
    }

    /// As [`Posture::accelerations`]. A joint whose speed is exactly zero stays at rest unless its
    /// load passes its dry friction. Finding out which do takes a few passes more.
    ///
    /// # Errors
    /// Also [`Error::Unsettled`].
    pub fn accelerations(
        &self,
        speeds: &[R],
        efforts: &[R],
        accelerations: &mut [R],
    ) -> Result<(), Error> {
        let posture = self.posture;
        posture.robot.require_uncoupled()?;
        let (speeds, efforts) = (Generalised::rates(posture, speeds)?, posture.applied(efforts)?);
        let found = self.stick_or_slip(&speeds, &efforts, |efforts, drivetrain| {
            posture.articulated(&speeds, efforts, drivetrain)
        })?;
        found.write(posture, accelerations)
    }

    /// The same for any robot, as [`Posture::coupled_accelerations`].
    pub fn coupled_accelerations(
        &self,
        speeds: &[R],
        efforts: &[R],
        scratch: &mut [R],
        accelerations: &mut [R],
    ) -> Result<(), Error> {
        let posture = self.posture;
        let (speeds, efforts) = (Generalised::rates(posture, speeds)?, posture.applied(efforts)?);
        let found = self.stick_or_slip(&speeds, &efforts, |efforts, drivetrain| {
            posture.factorised(&speeds, efforts, drivetrain, scratch)
        })?;
        found.write(posture, accelerations)
    }

    /// Solves the complementarity problem of the joints at rest: each is either stuck, under a
    /// load within its friction, or accelerates against the whole of it.
    ///
    /// All start stuck, and the overloaded ones are freed at once. After that, only the first joint
    /// in the wrong state changes in a pass. That is Murty's least-index rule, which cannot cycle,
    /// as the mass matrix is positive definite.
    fn stick_or_slip(
        &self,
        speeds: &Generalised<R, N>,
        efforts: &Generalised<R, N>,
        mut solve: impl FnMut(&Generalised<R, N>, &Drivetrain<R, N>) -> Result<Generalised<R, N>, Error>,
    ) -> Result<Generalised<R, N>, Error> {
        let mut drivetrain = Drivetrain::<R, N>::IDEAL;
        // What is left of each effort after friction, and the way that a joint at rest is slipping.
        let (mut net, mut slips) = (*efforts, [R::ZERO; N]);
        for joint in 0..N {
            let (losses, speed) = (self.losses[joint], speeds.joint(joint));
            drivetrain.armature[joint] = losses.armature;
            drivetrain.is_stuck[joint] = speed == R::ZERO && losses.friction > R::ZERO;
            let lost = losses.checked_effort(speed, R::ZERO)?;
            net.joints[joint] = net.joints[joint].saturating_sub(lost);
        }
        // Rounding could free and catch a joint on the verge for ever, so each catch widens the
        // margin by which its load must pass its friction.
        let mut catches = [0; N];
        for pass in 0..FRICTION_PASSES * N {
            let accelerations = solve(&net, &drivetrain)?;
            let needed = match drivetrain.is_stuck.contains(&true) {
                true => self.posture.inverse(speeds, &accelerations)?,
                false => Generalised::ZERO,
            };
            let mut is_settled = true;
            for joint in 0..N {
                let (friction, effort) = (self.losses[joint].friction, efforts.joint(joint));
                let load = effort.saturating_sub(needed.joint(joint));
                let noise = rounding(friction.saturating_add(effort.abs()));
                let margin = noise.saturating_mul(R::from_int(1 << catches[joint].min(30)));
                if drivetrain.is_stuck[joint] && load.abs() > friction.saturating_add(margin) {
                    (drivetrain.is_stuck[joint], slips[joint]) = (false, load.signum());
                    net.joints[joint] = effort.saturating_sub(friction.copysign(load));
                } else if slips[joint] * accelerations.joint(joint) < R::ZERO {
                    (drivetrain.is_stuck[joint], slips[joint]) = (true, R::ZERO);
                    catches[joint] += 1;
                } else {
                    continue;
                }
                is_settled = false;
                if pass > 0 {
                    break;
                }
            }
            if is_settled {
                return Ok(accelerations);
            }
        }
        Err(Error::Unsettled)
    }
}
