//! Pictures from the ray camera.

use std::collections::BTreeMap;
use std::f64::consts::{FRAC_PI_3, PI};

use instep_interface::{BodyId, Code, Number};
use instep_math::{Mat3, Pose, Quat, Vec3};
use pyo3::prelude::*;

use super::World;
use super::queries::NO_BODY;
use crate::api::convert::{Any, Context, Expected, Limit, Map, Read, Write, array, named_tuple};
use crate::api::failure::{Result, refuse};
use crate::camera::{Camera, Sample};

/// The least and the greatest depth by default, in metres.
const DEPTHS: [f64; 2] = [0.01, 1000.0];
const SIZE: [usize; 2] = [320, 240];
const SKY: [u8; 3] = [222, 230, 238];
/// For the first body, which is most often the ground.
const GREY: [f64; 3] = [0.6; 3];
/// For the others in turn.
const PALETTE: [[f64; 3]; 6] = [
    [0.9, 0.6, 0.0],
    [0.35, 0.7, 0.9],
    [0.0, 0.6, 0.5],
    [0.0, 0.45, 0.7],
    [0.8, 0.4, 0.0],
    [0.8, 0.6, 0.7],
];

/// Red, green and blue.
struct Colour([f64; 3]);

impl Read for Colour {
    fn read(value: &Any<'_>, context: Context<'_>) -> Result<Self> {
        let channels = <[f64; 3]>::read(value, context)?;
        match channels.iter().find(|channel| !(0.0..=1.0).contains(*channel)) {
            Some(channel) => refuse(Code::OutOfRange, format!("{channel} is not from 0 to 1")),
            None => Ok(Self(channels)),
        }
    }
}

/// The pose of a camera that looks along its own -Z.
fn look_at(eye: Vec3<f64>, target: Vec3<f64>, up: Vec3<f64>) -> Result<Pose<f64>> {
    let Some(back) = (eye - target).try_normalize() else {
        return refuse(Code::NoDirection, "the eye is at the target");
    };
    let Some(up) = up.try_normalize() else {
        return refuse(Code::NoDirection, "up: it has no length");
    };
    let right = up.cross(back).try_normalize().unwrap_or_else(|| back.any_orthonormal_vector());
    Ok(Pose::new(eye, Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back))))
}

fn camera(
    pose: Pose<f64>,
    size: [usize; 2],
    field_of_view: f64,
    depths: [f64; 2],
) -> Result<Camera> {
    if !(1..=Camera::MAX_PIXELS).contains(&size[0].saturating_mul(size[1])) {
        return refuse(
            Code::OutOfRange,
            format!("size: a picture has from 1 to {} pixels", Camera::MAX_PIXELS),
        );
    } else if field_of_view <= 0.0 || field_of_view >= PI {
        return refuse(Code::OutOfRange, "field_of_view: it must be between 0 and π radians");
    } else if depths[0] < 0.0 || depths[0] >= depths[1] {
        return refuse(Code::Reversed, "depths: the least must be from 0, and below the greatest");
    }
    // The host's own tangent may round differently.
    let top = instep_math::Real::tan(field_of_view / 2.0);
    let right = top * size[0] as f64 / size[1] as f64;
    Ok(Camera { pose, size, window: [[-right, right], [-top, top]], is_perspective: true, depths })
}

fn picture<'py>(
    py: Python<'py>,
    camera: &Camera,
    samples: &[Option<Sample>],
    colours: &BTreeMap<BodyId, [f64; 3]>,
) -> Result<Any<'py>> {
    // From above the camera's left shoulder.
    let light = camera.pose.transform_vector(Vec3::new(-1.0, 2.0, 2.0) / 3.0);
    let shade = |sample: Sample| {
        let turn = sample.body.index().checked_sub(1);
        let default = turn.map_or(&GREY, |turn| &PALETTE[turn as usize % PALETTE.len()]);
        sample.shade(*colours.get(&sample.body).unwrap_or(default), light)
    };
    let colour = samples.iter().flat_map(|sample| sample.map_or(SKY, shade));
    let depth = samples.iter().map(|sample| sample.map_or(f32::INFINITY, |it| it.depth as f32));
    let bodies = samples.iter().map(|sample| sample.map_or(NO_BODY, |it| it.body.to_bits() as i64));
    let [columns, rows] = camera.size;
    Ok(named_tuple(
        class!(py, Picture),
        &[
            array(py, colour.collect(), &[rows, columns, 3])?,
            array(py, depth.collect(), &[rows, columns])?,
            array(py, bodies.collect(), &[rows, columns])?,
        ],
    )?)
}

methods! { |call|
    /// A picture from an eye toward a target, by one ray through the middle of each pixel, without
    /// the GIL.
    ///
    /// By default `up` is against gravity, the `size` is (320, 240) columns and rows, the
    /// `field_of_view` is π / 3 radians from bottom to top, and the `depths` are from 0.01 to 1,000
    /// m. `colours` gives bodies a red, green and blue from 0 to 1. The other keywords are those of
    /// `cast_ray`. Wheels and water are not drawn.
    fn render(
        eye: [f64; 3], target: [f64; 3];
        * up: [f64; 3], size: [usize; 2], field_of_view: f64, depths: (f64, Limit),
        colours: Map<Expected, Colour>;
        **filter
    ) => {
        let (view, filter) = (call.view(), call.filter(filter)?);
        let gravity = Vec3::from(view.settings().gravity.map(Number::to_f64));
        let up = up.map_or((-gravity).normalize_or(Vec3::Y), Vec3::from);
        let pose = look_at(eye.into(), target.into(), up)?;
        let depths = depths.map_or(DEPTHS, |(least, greatest)| [least, greatest.0.to_f64()]);
        let size = size.unwrap_or(SIZE);
        let camera = camera(pose, size, field_of_view.unwrap_or(FRAC_PI_3), depths)?;
        let samples = call.py.detach(|| camera.look(view, filter))?;
        let colours = colours.into_iter().flat_map(|colours| colours.0);
        let colours = colours.map(|(body, colour)| (body.0, colour.0)).collect();
        picture(call.py, &camera, &samples, &colours)?
    };
}
