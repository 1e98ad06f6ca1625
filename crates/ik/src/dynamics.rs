//! The equation of motion, `M(q) q̈ + h(q, q̇) = τ + Σ Jᵀ f`, solved for each of its parts.
//!
//! [`Robot`]'s methods are those of a [`Posture`] with a fixed base and no external forces. They
//! skip those forces outright, so that a program without any does not link their code.

use core::iter::repeat;

use instep_math::Real;

use crate::error::{require, require_length};
use crate::forward::Drivetrain;
use crate::generalised::{Generalised, OVERFLOW, fits};
use crate::newton_euler::Scaled;
use crate::{Error, Posture, Robot};

impl<R: Real, const N: usize> Robot<'_, R, N> {
    /// Writes the torques and forces that produce these accelerations, gravity and payload included.
    #[doc(alias("inverse_dynamics", "rnea"))]
    pub fn efforts(
        &self,
        values: &[R],
        speeds: &[R],
        accelerations: &[R],
        efforts: &mut [R],
    ) -> Result<(), Error> {
        let posture = &self.posture(values)?;
        let speeds = Generalised::rates(posture, speeds)?;
        let accelerations = Generalised::rates(posture, accelerations)?;
        posture.inverse(&speeds, &accelerations)?.write(posture, efforts)
    }

    /// Writes the torques and forces that hold the robot and its payload still. This is far less
    /// work than [`efforts`](Self::efforts).
    pub fn gravity_efforts(&self, values: &[R], efforts: &mut [R]) -> Result<(), Error> {
        let posture = &self.posture(values)?;
        posture.weight()?.write(posture, efforts)
    }

    /// Writes the mass matrix, as one row after another of one entry for each joint.
    pub fn mass_matrix(&self, values: &[R], matrix: &mut [R]) -> Result<(), Error> {
        self.posture(values)?.mass_matrix(matrix)
    }

    /// Writes the accelerations that these torques and forces produce.
    ///
    /// # Errors
    /// [`Error::Singular`] if a joint moves no mass, and [`Error::Coupled`] if any is a mimic.
    #[doc(alias("forward_dynamics", "aba"))]
    pub fn accelerations(
        &self,
        values: &[R],
        speeds: &[R],
        efforts: &[R],
        accelerations: &mut [R],
    ) -> Result<(), Error> {
        self.require_uncoupled()?;
        let posture = &self.posture(values)?;
        let speeds = Generalised::rates(posture, speeds)?;
        let efforts = Generalised::efforts(posture, efforts)?;
        posture.articulated(&speeds, &efforts, &Drivetrain::IDEAL)?.write(posture, accelerations)
    }

    /// The same for any robot, mimic joints included, through the mass matrix. Lend `scratch` with
    /// an entry for each pair of joints.
    ///
    /// # Errors
    /// [`Error::Singular`] if a joint moves no mass.
    pub fn coupled_accelerations(
        &self,
        values: &[R],
        speeds: &[R],
        efforts: &[R],
        scratch: &mut [R],
        accelerations: &mut [R],
    ) -> Result<(), Error> {
        let posture = &self.posture(values)?;
        let speeds = Generalised::rates(posture, speeds)?;
        let efforts = Generalised::efforts(posture, efforts)?;
        let found = posture.factorised(&speeds, &efforts, &Drivetrain::IDEAL, scratch)?;
        found.write(posture, accelerations)
    }

    pub(crate) fn require_uncoupled(&self) -> Result<(), Error> {
        let has_mimic = self.drives.iter().flatten().count() > self.joint_count();
        if has_mimic { Err(Error::Coupled) } else { Ok(()) }
    }
}

impl<R: Real, const N: usize> Posture<'_, R, N> {
    /// Writes the efforts that produce these accelerations, with gravity, the payload and the
    /// external forces.
    #[doc(alias("inverse_dynamics", "rnea"))]
    pub fn efforts(
        &self,
        speeds: &[R],
        accelerations: &[R],
        efforts: &mut [R],
    ) -> Result<(), Error> {
        let speeds = Generalised::rates(self, speeds)?;
        let accelerations = Generalised::rates(self, accelerations)?;
        self.less_external(self.inverse(&speeds, &accelerations)?).write(self, efforts)
    }

    /// Writes the efforts that hold the robot still against gravity and the external forces. This
    /// is far less work than [`efforts`](Self::efforts).
    pub fn gravity_efforts(&self, efforts: &mut [R]) -> Result<(), Error> {
        self.less_external(self.weight()?).write(self, efforts)
    }

    /// Writes the mass matrix, as one row after another of one entry for each freedom.
    pub fn mass_matrix(&self, matrix: &mut [R]) -> Result<(), Error> {
        let count = self.freedom_count();
        require_length(matrix.len(), count * count)?;
        let scaled = self.scaled_for_mass_matrix(&Generalised::ZERO)?;
        // The diagonal bounds every entry, so nothing is written unless all of it fits.
        for freedom in 0..count {
            let diagonal = scaled.mass_row(freedom).entries(self).nth(freedom);
            require(diagonal.is_some_and(|entry| fits(entry, scaled.unit)), OVERFLOW)?;
        }
        scaled.mass_matrix(matrix);
        matrix.iter_mut().for_each(|entry| *entry = entry.scale_pow2(scaled.unit));
        Ok(())
    }

    /// Writes the accelerations that these efforts and the external forces produce.
    ///
    /// # Errors
    /// [`Error::Singular`] or [`Error::SingularBase`] if a freedom moves no mass, and
    /// [`Error::Coupled`] if any joint is a mimic.
    #[doc(alias("forward_dynamics", "aba"))]
    pub fn accelerations(
        &self,
        speeds: &[R],
        efforts: &[R],
        accelerations: &mut [R],
    ) -> Result<(), Error> {
        self.robot.require_uncoupled()?;
        let (speeds, efforts) = (Generalised::rates(self, speeds)?, self.applied(efforts)?);
        self.articulated(&speeds, &efforts, &Drivetrain::IDEAL)?.write(self, accelerations)
    }

    /// The same for any robot, mimic joints included, through the mass matrix. Lend `scratch` with
    /// an entry for each pair of freedoms.
    ///
    /// # Errors
    /// [`Error::Singular`] or [`Error::SingularBase`] if a freedom moves no mass.
    pub fn coupled_accelerations(
        &self,
        speeds: &[R],
        efforts: &[R],
        scratch: &mut [R],
        accelerations: &mut [R],
    ) -> Result<(), Error> {
        let (speeds, efforts) = (Generalised::rates(self, speeds)?, self.applied(efforts)?);
        self.factorised(&speeds, &efforts, &Drivetrain::IDEAL, scratch)?.write(self, accelerations)
    }

    /// `M q̈ + h`, in SI units.
    pub(crate) fn inverse(
        &self,
        speeds: &Generalised<R, N>,
        accelerations: &Generalised<R, N>,
    ) -> Result<Generalised<R, N>, Error> {
        let scaled = Scaled::new(self, speeds, accelerations, 0)?;
        scaled.newton_euler(speeds, accelerations, self.robot.gravity()).scaled(self, scaled.unit)
    }

    /// `h` at rest, in SI units.
    fn weight(&self) -> Result<Generalised<R, N>, Error> {
        let scaled = Scaled::new(self, &Generalised::ZERO, &Generalised::ZERO, 0)?;
        scaled.weight().scaled(self, scaled.unit)
    }

    /// `τ + Σ Jᵀ f`.
    pub(crate) fn applied(&self, efforts: &[R]) -> Result<Generalised<R, N>, Error> {
        let efforts = Generalised::efforts(self, efforts)?;
        Ok(efforts.zip_map(&self.external_efforts(), R::saturating_add))
    }

    pub(crate) fn less_external(&self, efforts: Generalised<R, N>) -> Generalised<R, N> {
        efforts.zip_map(&self.external_efforts(), R::saturating_sub)
    }

    /// In a unit that suits these speeds, and a unit acceleration of any freedom.
    pub(crate) fn scaled_for_mass_matrix(
        &self,
        speeds: &Generalised<R, N>,
    ) -> Result<Scaled<'_, R, N>, Error> {
        Scaled::new(self, speeds, &Generalised::collect(self, repeat(R::ONE)), 0)
    }
}
