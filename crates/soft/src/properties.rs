//! What a soft body is made of, and what surrounds it.

use instep_math::{Digest, Hashed, Real, Vec3, hashed_fields, lit};

use crate::error::{Error, within};
use crate::shape::RestShape;
use crate::tuning::MAX_SPEED;

/// All that can change about a soft body but its motion. Each kind of body reads only the fields that
/// name it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Properties<R> {
    /// The tension for a unit of strain. Of a rope it is `E A`, in newtons. Of cloth it is `E t` along
    /// its threads, in newtons a metre. Default 40,000.
    pub stretch_stiffness: R,
    /// Of cloth: `G t` between its threads, in newtons a metre. By default it is half of the stretch
    /// stiffness, which is then the same in every direction.
    pub shear_stiffness: Option<R>,
    /// The moment for a unit of curvature. Of a rope it is `E I`, in N·m², and of cloth the flexural
    /// rigidity, in N·m. Default 0.
    pub bending_stiffness: R,
    /// Of cloth: the direction of one family of its threads at rest, as seen on each triangle. Default X.
    pub warp: Vec3<R>,
    /// Of closed cloth: that of the gas inside at the volume of the rest shape, in pascals. It varies
    /// as one over the volume, and is gone once anything has torn. Default 0.
    pub pressure: R,
    /// Of a solid, in pascals. Default 100,000.
    pub youngs_modulus: R,
    /// Of a solid: from 0 up to, but not, 0.5. Default 0.3.
    pub poisson_ratio: R,
    /// Its viscosity over its stiffness (Kelvin and Voigt's retardation time), in seconds. A vibration at
    /// `ω` rad/s has the damping ratio `ω` times half of this. It costs substeps. Default 0.
    pub internal_damping: R,
    /// An element tears once an edge of it is this much longer than at rest: 0.5 is half as long again.
    /// By default nothing tears.
    pub tear_strain: Option<R>,
    /// The velocity of the air, in m/s. By default there is no air, and zero is still air.
    pub wind: Option<Vec3<R>>,
    /// In kilograms a cubic metre. Default 1.2.
    pub air_density: R,
    /// The distance kept between it and other things, in metres. Default 0.005.
    pub radius: R,
    /// Coulomb's coefficient. Default 0.5.
    pub friction: R,
    /// Whether it collides with itself. Default false.
    pub self_contact: bool,
    /// The most substeps that it may ask for in a step, from 1 to 1,024. If its stiffness needs more, it
    /// is softer than it says. Default 128.
    pub max_substeps: u32,
}

impl<R: Real> Properties<R> {
    /// Rope and cloth that bend freely and hardly stretch, or a firm jelly.
    pub fn new() -> Self {
        Self {
            stretch_stiffness: lit!(40_000),
            shear_stiffness: None,
            bending_stiffness: R::ZERO,
            warp: Vec3::X,
            pressure: R::ZERO,
            youngs_modulus: lit!(100_000),
            poisson_ratio: lit!(0.3),
            internal_damping: R::ZERO,
            tear_strain: None,
            wind: None,
            air_density: lit!(1.2),
            radius: lit!(0.005),
            friction: R::HALF,
            self_contact: false,
            max_substeps: 128,
        }
    }

    /// Checks every field against its range, for a body of a valid `shape`.
    ///
    /// # Errors
    /// Names the first that is wrong. Pressure needs closed cloth.
    pub fn validate(&self, shape: &RestShape<'_, R>) -> Result<(), Error> {
        let (zero, least, most) = (R::ZERO, lit!(0.001), lit!(1_000_000_000));
        within(
            self.stretch_stiffness,
            least,
            most,
            "the stretch stiffness must be 0.001 to 1000000000",
        )?;
        let shear = self.shear_stiffness.unwrap_or(zero);
        within(shear, zero, most, "the shear stiffness must be 0 to 1000000000 N/m")?;
        within(
            self.bending_stiffness,
            zero,
            most,
            "the bending stiffness must be 0 to 1000000000",
        )?;
        within(
            self.warp.try_normalize().is_some(),
            true,
            true,
            "the warp must be a direction, and not zero",
        )?;
        within(self.pressure, zero, most, "the pressure must be 0 to 1000000000 Pa")?;
        within(self.youngs_modulus, R::ONE, most, "Young's modulus must be 1 to 1000000000 Pa")?;
        let is_ratio = (zero..R::HALF).contains(&self.poisson_ratio);
        within(is_ratio, true, true, "Poisson's ratio must be at least 0, and under 0.5")?;
        within(self.internal_damping, zero, R::ONE, "the internal damping must be 0 to 1 s")?;
        within(
            self.tear_strain.unwrap_or(least),
            least,
            lit!(10),
            "the tear strain must be 0.001 to 10",
        )?;
        check_speed(self.wind.unwrap_or(Vec3::ZERO))?;
        within(
            self.air_density,
            zero,
            lit!(20_000),
            "the density of the air must be 0 to 20000 kg/m³",
        )?;
        within(
            self.radius,
            lit!(0.0001),
            lit!(10),
            "the radius of a soft body must be 0.0001 to 10 m",
        )?;
        within(self.friction, zero, lit!(10), "the friction must be 0 to 10")?;
        within(self.max_substeps, 1, 1024, "the most substeps of a soft body must be 1 to 1024")?;
        if self.pressure > zero && !shape.is_closed() { Err(Error::OpenMesh) } else { Ok(()) }
    }

    /// Of those that its [model](crate::model) follows from.
    pub(crate) fn elastic_checksum(&self) -> u64 {
        let (air_density, friction) = (R::ZERO, R::ZERO);
        Digest::checksum(&Self { tear_strain: None, wind: None, air_density, friction, ..*self })
    }
}

pub(crate) fn check_speed<R: Real>(velocity: Vec3<R>) -> Result<(), Error> {
    let speed = if velocity.is_finite() { velocity.length() } else { R::MAX };
    within(speed, R::ZERO, R::of(MAX_SPEED), "the speed must be 0 to 1000 m/s")
}

impl<R: Real> Default for Properties<R> {
    fn default() -> Self {
        Self::new()
    }
}

impl<R: Real> Hashed for Properties<R> {
    hashed_fields!(
        stretch_stiffness,
        shear_stiffness,
        bending_stiffness,
        warp,
        pressure,
        youngs_modulus,
        poisson_ratio,
        internal_damping,
        tear_strain,
        wind,
        air_density,
        radius,
        friction,
        self_contact,
        max_substeps
    );
}
