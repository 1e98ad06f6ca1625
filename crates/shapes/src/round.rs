//! Shapes of revolution about Y: sphere, capsule, cylinder and cone.

use instep_math::{Aabb, Hashed, Pose, Real, Vec2, Vec3, hashed_fields, lit};

use crate::dispatch::Form;
use crate::limits::{in_range, positive};
use crate::scaled::{Scaled, working_shift};
use crate::support::{placed, world_axes};
use crate::{Quantity, ShapeError, Solid, SupportMap};

/// A ball about the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Sphere<R> {
    /// In metres, above zero.
    pub radius: R,
}

/// All points within `radius` of a segment along Y.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Capsule<R> {
    /// Half the length of the segment, without the caps. May be zero.
    pub half_height: R,
    /// In metres, above zero.
    pub radius: R,
}

/// A cylinder along Y, centred on the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Cylinder<R> {
    /// In metres, above zero.
    pub half_height: R,
    /// In metres, above zero.
    pub radius: R,
}

/// A cone along Y, with its base at `-half_height` and its apex at `+half_height`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Cone<R> {
    /// In metres, above zero.
    pub half_height: R,
    /// Of the base, in metres, above zero.
    pub radius: R,
}

impl<R: Real> Hashed for Sphere<R> {
    hashed_fields!(radius);
}

impl<R: Real> Hashed for Capsule<R> {
    hashed_fields!(half_height, radius);
}

impl<R: Real> Hashed for Cylinder<R> {
    hashed_fields!(half_height, radius);
}

impl<R: Real> Hashed for Cone<R> {
    hashed_fields!(half_height, radius);
}

impl<R: Real> SupportMap<R> for Sphere<R> {
    #[inline]
    fn support(&self, _: Vec3<R>) -> Vec3<R> {
        Vec3::ZERO
    }

    #[inline]
    fn rounding(&self) -> R {
        self.radius
    }

    #[inline]
    fn reach(&self) -> R {
        self.radius
    }

    #[inline]
    fn bounds(&self, pose: &Pose<R>) -> Aabb<R> {
        placed(Vec3::splat(-self.radius), Vec3::splat(self.radius), pose)
    }
}

impl<R: Real> Form<R> for Sphere<R> {
    fn validate(&self) -> Result<(), ShapeError> {
        positive(self.radius, Quantity::Radius)
    }

    fn inner_radius(&self) -> R {
        self.radius
    }

    fn solid(&self) -> Option<Solid<R>> {
        let radius = self.radius;
        let volume = Scaled::product(&[lit!(4.188790204786391), radius, radius, radius]); // 4π/3
        Some(Solid::upright(volume, Vec3::splat(radius * lit!(0.6324555320336759)))) // √(2/5)
    }
}

impl<R: Real> SupportMap<R> for Capsule<R> {
    #[inline]
    fn support(&self, direction: Vec3<R>) -> Vec3<R> {
        Vec3::new(R::ZERO, towards(direction.y, self.half_height), R::ZERO)
    }

    #[inline]
    fn rounding(&self) -> R {
        self.radius
    }

    #[inline]
    fn reach(&self) -> R {
        self.half_height + self.radius
    }

    fn bounds(&self, pose: &Pose<R>) -> Aabb<R> {
        let half = (pose.rotation * self.support(Vec3::Y)).abs() + Vec3::splat(self.radius);
        placed(-half, half, pose)
    }
}

impl<R: Real> Form<R> for Capsule<R> {
    fn validate(&self) -> Result<(), ShapeError> {
        in_range(self.half_height, Quantity::HalfHeight)?;
        if self.half_height < R::ZERO {
            return Err(ShapeError::Negative(Quantity::HalfHeight));
        }
        positive(self.radius, Quantity::Radius)
    }

    fn inner_radius(&self) -> R {
        self.radius
    }

    fn solid(&self) -> Option<Solid<R>> {
        // Half the height of a cylinder of the same radius and volume.
        let equivalent = self.half_height + self.radius * lit!(2.0 / 3.0);
        let volume = Scaled::product(&[R::TWO * R::PI, self.radius, self.radius, equivalent]);
        let tube = self.half_height / equivalent;
        let caps = R::ONE - tube;

        let shift = working_shift(self.reach());
        let (h, r) = (self.half_height.scale_pow2(shift), self.radius.scale_pow2(shift));
        let of_tube = r * r * lit!(0.25) + h * h * lit!(1.0 / 3.0);
        let of_caps = r * r * lit!(0.4) + h * h + h * r * lit!(0.75);
        let across = (tube * of_tube + caps * of_caps).sqrt().scale_pow2(-shift);
        let along = self.radius * (tube * R::HALF + caps * lit!(0.4)).sqrt();
        Some(Solid::upright(volume, Vec3::new(across, along, across)))
    }
}

impl<R: Real> SupportMap<R> for Cylinder<R> {
    #[inline]
    fn support(&self, direction: Vec3<R>) -> Vec3<R> {
        rim_point(self.radius, towards(direction.y, self.half_height), direction)
    }

    fn reach(&self) -> R {
        hypot(self.half_height, self.radius)
    }

    fn bounds(&self, pose: &Pose<R>) -> Aabb<R> {
        let (axis, disc) = axis_and_disc(self.half_height, self.radius, pose);
        let half = axis.abs() + disc;
        placed(-half, half, pose)
    }
}

impl<R: Real> Form<R> for Cylinder<R> {
    fn validate(&self) -> Result<(), ShapeError> {
        positive(self.half_height, Quantity::HalfHeight)?;
        positive(self.radius, Quantity::Radius)
    }

    fn inner_radius(&self) -> R {
        self.half_height.min(self.radius)
    }

    fn solid(&self) -> Option<Solid<R>> {
        let Self { half_height, radius } = *self;
        let volume = Scaled::product(&[R::TWO * R::PI, radius, radius, half_height]);
        let across = hypot(radius * R::HALF, half_height * lit!(0.5773502691896257)); // √(1/3)
        let along = radius * lit!(core::f64::consts::FRAC_1_SQRT_2);
        Some(Solid::upright(volume, Vec3::new(across, along, across)))
    }
}

impl<R: Real> SupportMap<R> for Cone<R> {
    #[inline]
    fn support(&self, direction: Vec3<R>) -> Vec3<R> {
        let apex = Vec3::new(R::ZERO, self.half_height, R::ZERO);
        let rim = rim_point(self.radius, -self.half_height, direction);
        if apex.dot_wide(direction) >= rim.dot_wide(direction) { apex } else { rim }
    }

    /// The centroid, a quarter of the way up.
    #[inline]
    fn centre(&self) -> Vec3<R> {
        Vec3::new(R::ZERO, -self.half_height * R::HALF, R::ZERO)
    }

    fn reach(&self) -> R {
        hypot(self.half_height, self.radius)
    }

    fn bounds(&self, pose: &Pose<R>) -> Aabb<R> {
        let (apex, disc) = axis_and_disc(self.half_height, self.radius, pose);
        placed(apex.min(-apex - disc), apex.max(disc - apex), pose)
    }
}

impl<R: Real> Form<R> for Cone<R> {
    fn validate(&self) -> Result<(), ShapeError> {
        positive(self.half_height, Quantity::HalfHeight)?;
        positive(self.radius, Quantity::Radius)
    }

    fn inner_radius(&self) -> R {
        let sine = self.radius / hypot(self.radius, R::TWO * self.half_height);
        self.half_height * R::HALF.min(sine * lit!(1.5))
    }

    fn solid(&self) -> Option<Solid<R>> {
        let Self { half_height, radius } = *self;
        let volume = Scaled::product(&[R::PI * lit!(2.0 / 3.0), radius, radius, half_height]);
        let across = self.reach() * lit!(0.3872983346207417); // √(3/20)
        let along = radius * lit!(0.5477225575051661); // √(3/10)
        let radii = Vec3::new(across, along, across);
        Some(Solid { centre: self.centre(), ..Solid::upright(volume, radii) })
    }
}

/// `size`, negated if `direction` is negative.
#[inline(always)]
pub(crate) fn towards<R: Real>(direction: R, size: R) -> R {
    if direction < R::ZERO { -size } else { size }
}

pub(crate) fn hypot<R: Real>(a: R, b: R) -> R {
    Vec2::new(a, b).length()
}

/// The point furthest along `direction` of a circle about Y at height `y`; its centre if all tie.
#[inline]
fn rim_point<R: Real>(radius: R, y: R, direction: Vec3<R>) -> Vec3<R> {
    let radial = Vec2::new(direction.x, direction.z).normalize_or_zero() * radius;
    Vec3::new(radial.x, y, radial.y)
}

/// The turned half axis, and the half extents of a disc across it.
fn axis_and_disc<R: Real>(half_height: R, radius: R, pose: &Pose<R>) -> (Vec3<R>, Vec3<R>) {
    let [x, y, z] = world_axes(pose);
    let disc = Vec3::new(hypot(x.x, x.z), hypot(y.x, y.z), hypot(z.x, z.z));
    (Vec3::new(x.y, y.y, z.y) * half_height, disc * radius)
}
