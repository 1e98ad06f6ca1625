//! A camera without a GPU: one ray through the middle of each pixel.

use instep_interface::{BodyId, Error, Filter, Number, Ray, Vector, View};
use instep_math::{Pose, Vec3};

/// The share of a surface's colour that shows where no light falls.
const AMBIENT: f64 = 0.45;

/// It looks along its own -Z, with +Y up and +X to the right.
pub(crate) struct Camera {
    pub(crate) pose: Pose<f64>,
    /// Columns and rows.
    pub(crate) size: [usize; 2],
    /// The left and right, and the bottom and top, of the picture: in metres, and for a perspective at a depth of 1 m.
    pub(crate) window: [[f64; 2]; 2],
    pub(crate) is_perspective: bool,
    /// The least and the greatest depth that it sees, in metres.
    pub(crate) depths: [f64; 2],
}

/// What a pixel shows.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    pub(crate) body: BodyId,
    /// Along the camera's axis, in metres.
    pub(crate) depth: f64,
    pub(crate) normal: Vec3<f64>,
}

/// The first rigid or soft body that a ray meets, in lengths of its direction, with the normal there.
pub(crate) fn first_hit(
    world: View<'_>,
    mut ray: Ray,
    filter: Filter<'_>,
) -> Result<Option<(BodyId, Number, Vector)>, Error> {
    let rigid =
        world.cast_ray(&ray, filter)?.map(|hit| (hit.collider.body(), hit.time, hit.normal));
    ray.max_time = rigid.map_or(ray.max_time, |(_, time, _)| time);
    Ok(world.cast_ray_soft(&ray, filter)?.map(|hit| (hit.body, hit.time, hit.normal)).or(rigid))
}

impl Camera {
    /// The most pixels in a picture.
    pub(crate) const MAX_PIXELS: usize = 4096 * 4096;

    /// Row by row, from the top left.
    pub(crate) fn look(
        &self,
        world: View<'_>,
        filter: Filter<'_>,
    ) -> Result<Vec<Option<Sample>>, Error> {
        let [columns, rows] = self.size;
        let pixels = (0..rows).flat_map(|row| (0..columns).map(move |column| [column, row]));
        pixels.map(|pixel| self.sample(world, filter, pixel)).collect()
    }

    fn sample(
        &self,
        world: View<'_>,
        filter: Filter<'_>,
        pixel: [usize; 2],
    ) -> Result<Option<Sample>, Error> {
        let ([[left, right], [bottom, top]], [near, far]) = (self.window, self.depths);
        let [across, down] = [0, 1].map(|axis| (pixel[axis] as f64 + 0.5) / self.size[axis] as f64);
        let point = Vec3::new(left + (right - left) * across, top + (bottom - top) * down, 0.0);
        // A unit of the ray's time is a metre of depth.
        let (eye, direction) =
            if self.is_perspective { (Vec3::ZERO, point - Vec3::Z) } else { (point, -Vec3::Z) };
        let numbers = |vector: Vec3<f64>| vector.to_array().map(Number::from);
        let ray = Ray {
            origin: numbers(self.pose.transform_point(eye + direction * near)),
            direction: numbers(self.pose.transform_vector(direction)),
            max_time: (far - near).into(),
        };
        Ok(first_hit(world, ray, filter)?.map(|(body, time, normal)| Sample {
            body,
            depth: near + time.to_f64(),
            normal: normal.map(Number::to_f64).into(),
        }))
    }
}

impl Sample {
    /// Lambert's law, for a colour from 0 to 1 and the unit vector toward the light.
    pub(crate) fn shade(&self, colour: [f64; 3], light: Vec3<f64>) -> [u8; 3] {
        let brightness = AMBIENT + (1.0 - AMBIENT) * self.normal.dot(light).max(0.0);
        colour.map(|channel| (255.0 * channel * brightness + 0.5) as u8)
    }
}
