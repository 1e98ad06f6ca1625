//! Mass, centre of mass and inertia, in a form whose every number has a modest size.

use instep_math::{Hashed, Pose, Quat, Real, Vec3, hashed_fields};

use crate::inertia::Moments;
use crate::limits::{points_in_range, rigid};
use crate::scaled::{Scaled, working_shift};
use crate::{Quantity, ShapeError};

/// The mass of a body and how it is spread.
///
/// The moment of inertia about principal axis `i` is `mass × radii[i]²`, a product that would
/// overflow fixed point for a heavy body and vanish for a light one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct MassProperties<R> {
    /// In kilograms.
    pub mass: R,
    /// The centre of mass.
    pub centre: Vec3<R>,
    /// Turns X, Y and Z onto the principal axes.
    pub axes: Quat<R>,
    /// The radius of gyration about each principal axis, in metres.
    pub radii: Vec3<R>,
}

impl<R: Real> Hashed for MassProperties<R> {
    hashed_fields!(mass, centre, axes, radii);
}

impl<R: Real> MassProperties<R> {
    /// Checks numbers that were given by hand.
    ///
    /// # Errors
    /// If the mass or a radius is not positive, the axes are no rotation, or anything is NaN.
    pub fn validate(&self) -> Result<(), ShapeError> {
        amount(self.mass, Quantity::Mass)?;
        rigid(&Pose::new(self.centre, self.axes))?;
        points_in_range(&[self.radii])?;
        amount(self.radii.min_element(), Quantity::Radius).map(drop)
    }

    /// The same body, moved by `pose`.
    #[must_use]
    pub fn transformed(&self, pose: &Pose<R>) -> Self {
        Self { centre: pose.transform_point(self.centre), axes: pose.rotation * self.axes, ..*self }
    }

    /// The two bodies as one. Both must be given in the same frame.
    ///
    /// # Errors
    /// [`ShapeError::MassOutOfRange`] if the sum overflows.
    pub fn combined(&self, other: &Self) -> Result<Self, ShapeError> {
        // Volume at a density of 1 is mass.
        let as_solid = |&Self { mass, centre, axes, radii }: &Self| Solid {
            volume: Scaled::new(mass, 0),
            centre,
            axes,
            radii,
        };
        as_solid(self).joined(&as_solid(other)).with_density(R::ONE)
    }
}

/// What a shape's form alone says about its mass. Made by [`Shape::solid`](crate::Shape::solid).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Solid<R> {
    pub(crate) volume: Scaled<R>,
    /// The centroid.
    pub centre: Vec3<R>,
    /// Turns X, Y and Z onto the principal axes.
    pub axes: Quat<R>,
    /// The radius of gyration about each principal axis, in metres.
    pub radii: Vec3<R>,
}

impl<R: Real> Solid<R> {
    /// In cubic metres; `None` if that overflows the scalar or rounds to zero.
    pub fn volume(&self) -> Option<R> {
        self.volume.to_real()
    }

    /// The volume as `(mantissa, exponent)`, meaning `mantissa × 2^exponent`. It always fits.
    pub fn scaled_volume(&self) -> (R, i32) {
        (self.volume.mantissa, self.volume.exponent)
    }

    /// The solid filled to `density`, in kilograms a cubic metre.
    ///
    /// # Errors
    /// If the density is not positive, or the mass does not fit the scalar.
    pub fn with_density(&self, density: R) -> Result<MassProperties<R>, ShapeError> {
        let mass = self.volume.times(amount(density, Quantity::Density)?);
        self.with_mass(mass.to_real().ok_or(ShapeError::MassOutOfRange)?)
    }

    /// The solid filled evenly with `mass`, in kilograms.
    ///
    /// # Errors
    /// If the mass is not positive and finite.
    pub fn with_mass(&self, mass: R) -> Result<MassProperties<R>, ShapeError> {
        let Self { centre, axes, radii, .. } = *self;
        Ok(MassProperties { mass: amount(mass, Quantity::Mass)?, centre, axes, radii })
    }

    /// The same solid, moved by `pose`.
    #[must_use]
    pub fn transformed(&self, pose: &Pose<R>) -> Self {
        Self { centre: pose.transform_point(self.centre), axes: pose.rotation * self.axes, ..*self }
    }

    /// Two solids of one density as one. Where they overlap, the volume counts twice.
    #[must_use]
    pub fn joined(&self, other: &Self) -> Self {
        let volume = self.volume.plus(other.volume);
        let (own_share, other_share) =
            (self.volume.share_of(volume), other.volume.share_of(volume));
        let apart = other.centre - self.centre;
        let shift = working_shift(apart.abs().max(self.radii).max(other.radii).max_element());

        let (axes, radii) = Moments::principal(shift, &|frame| {
            let mut moments = Moments::ZERO;
            for (solid, share) in [(self, own_share), (other, other_share)] {
                moments.add_body(share, frame * solid.axes, solid.radii.scale_pow2(shift));
            }
            // About their common centre, two masses act as their reduced mass at the full distance.
            moments.add_point(own_share * other_share, frame * apart.scale_pow2(shift));
            moments
        });
        Self { volume, centre: self.centre + apart * other_share, axes, radii }
    }

    /// A solid centred on the origin, whose principal axes are X, Y and Z.
    pub(crate) fn upright(volume: Scaled<R>, radii: Vec3<R>) -> Self {
        Self { volume, centre: Vec3::ZERO, axes: Quat::IDENTITY, radii }
    }
}

fn amount<R: Real>(value: R, quantity: Quantity) -> Result<R, ShapeError> {
    match value {
        _ if value <= R::ZERO => Err(ShapeError::NotPositive(quantity)),
        _ if value <= R::MAX => Ok(value),
        _ => Err(ShapeError::MassOutOfRange),
    }
}
