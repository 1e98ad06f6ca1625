//! From a pixel to a ray.

use instep_math::{Pose, Ray, Real, Vec2, Vec3};

/// A view onto the world. It looks along its own -Z, with +Y up and +X to the right.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Camera<R> {
    pose: Pose<R>,
    /// In pixels.
    size: Vec2<R>,
    /// Half the height of the view: in metres, and for a perspective at a depth of one metre.
    half_height: R,
    perspective: bool,
}

impl<R: Real> Camera<R> {
    /// A camera with a vertical field of view in radians, and a picture of `size` pixels.
    pub fn perspective(pose: Pose<R>, field_of_view: R, size: Vec2<R>) -> Self {
        Self { pose, size, half_height: (field_of_view * R::HALF).tan(), perspective: true }
    }

    /// A camera that sees `height` metres from bottom to top, in a picture of `size` pixels.
    pub fn orthographic(pose: Pose<R>, height: R, size: Vec2<R>) -> Self {
        Self { pose, size, half_height: height * R::HALF, perspective: false }
    }

    /// The ray through a point of the picture, with a direction of unit length.
    ///
    /// Pixels count from the top left corner, so the middle of the first is `(0.5, 0.5)`. A picture
    /// without height gives a zero direction, which queries refuse.
    pub fn ray(&self, pixel: Vec2<R>) -> Ray<R> {
        if self.size.y <= R::ZERO {
            return Ray::new(self.pose.position, Vec3::ZERO);
        }
        let doubled = Vec2::new(pixel.x + pixel.x - self.size.x, self.size.y - pixel.y - pixel.y);
        let across = doubled.map(|pixels| pixels.mul_div(self.half_height, self.size.y));
        let (origin, direction) = if self.perspective {
            (Vec3::ZERO, across.extend(R::NEG_ONE).normalize_or_zero())
        } else {
            (across.extend(R::ZERO), Vec3::NEG_Z)
        };
        Ray::new(self.pose.transform_point(origin), self.pose.transform_vector(direction))
    }
}
