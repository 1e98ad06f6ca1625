//! Spatial queries, contacts and events.

use instep_interface::{BodyId, Filter, Geometry, Number, Pose, Ray, Vector, View};
use pyo3::prelude::*;

use super::World;
use crate::api::convert::{Any, Limit, MaxTime, Points, Write, array, named_tuple, wrong_length};
use crate::api::failure::Result;
use crate::camera::first_hit;

/// In an array of ids, where nothing was met.
pub(super) const NO_BODY: i64 = -1;

/// What many rays met, as the entries of arrays.
#[derive(Default)]
struct Hits {
    bodies: Vec<i64>,
    times: Vec<f64>,
    points: Vec<f64>,
    normals: Vec<f64>,
}

fn cast_rays(
    view: View<'_>,
    [origins, directions]: [&[Vector]; 2],
    max_time: Number,
    filter: Filter<'_>,
) -> Result<Hits> {
    let count = match (origins.len(), directions.len()) {
        (1, count) | (count, 1) => count,
        (count, other) if count == other => count,
        (count, other) => {
            return wrong_length(count, other).map_err(|failure| failure.at("directions"));
        }
    };
    let mut hits = Hits::default();
    for (&origin, &direction) in origins.iter().cycle().zip(directions.iter().cycle()).take(count) {
        let hit = first_hit(view, Ray { origin, direction, max_time }, filter)?;
        let time = hit.map(|(_, time, _)| time.to_f64());
        hits.bodies.push(hit.map_or(NO_BODY, |(body, ..)| body.to_bits() as i64));
        hits.times.push(time.unwrap_or(f64::INFINITY));
        hits.normals.extend(hit.map_or([f64::NAN; 3], |(.., normal)| normal.map(Number::to_f64)));
        let along = |axis: usize| {
            origin[axis].to_f64() + direction[axis].to_f64() * time.unwrap_or(f64::NAN)
        };
        hits.points.extend([0, 1, 2].map(along));
    }
    Ok(hits)
}

methods! { |call|
    /// The first collider on the ray `origin + direction * time`, up to `max_time`.
    ///
    /// Every query takes these keywords: a `mask` of layers, `sensors` to find those too,
    /// `without_body`, and `without_kinds`, such as `["static"]`.
    fn cast_ray(origin: Vector, direction: Vector; max_time: MaxTime; **filter) => {
        let ray = Ray { origin, direction, max_time: MaxTime::or_none(max_time) };
        call.view().cast_ray(&ray, call.filter(filter)?)?
    };
    /// As `cast_ray`, for the soft bodies, which that passes through.
    fn cast_ray_soft(origin: Vector, direction: Vector; max_time: MaxTime; **filter) => {
        let ray = Ray { origin, direction, max_time: MaxTime::or_none(max_time) };
        call.view().cast_ray_soft(&ray, call.filter(filter)?)?
    };
    /// The first rigid or soft body on each of many rays, without the GIL. The origins and the
    /// directions are each of shape (rays, 3), or one for all.
    fn cast_rays(origins: Points, directions: Points; max_time: MaxTime; **filter) => {
        let (py, view, filter) = (call.py, call.view(), call.filter(filter)?);
        let max_time = MaxTime::or_none(max_time);
        let hits = py.detach(|| cast_rays(view, [&origins.0, &directions.0], max_time, filter))?;
        let count = hits.times.len();
        named_tuple(class!(py, Hits), &[
            array(py, hits.bodies, &[count])?,
            array(py, hits.times, &[count])?,
            array(py, hits.points, &[count, 3])?,
            array(py, hits.normals, &[count, 3])?,
        ])?
    };
    /// The first collider that a shape meets as it goes from a pose, up to `max_time` lengths of
    /// `velocity`.
    fn cast_shape(shape: Geometry, pose: Pose, velocity: Vector; max_time: MaxTime; **filter) => {
        let max_time = MaxTime::or_none(max_time);
        call.view().cast_shape(&shape, &pose, &velocity, max_time, call.filter(filter)?)?
    };
    /// The colliders that overlap a shape at a pose.
    fn overlapping(shape: Geometry, pose: Pose; **filter) => {
        call.view().overlapping(&shape, &pose, call.filter(filter)?)?
    };
    /// The nearest point on any collider within `max_distance`.
    fn closest_point(point: Vector; max_distance: Limit; **filter) => {
        call.view().closest_point(&point, Limit::or_none(max_distance), call.filter(filter)?)?
    };
    /// Every contact point of the world as it stands, found without stepping it.
    fn find_contacts() => call.view().find_contacts();

    /// The contacts that have begun and not ended, as of the last step.
    fn contacts() => call.view().contacts();
    /// Those of `contacts` that one body has, with their forces.
    fn contacts_of(body: BodyId) => call.view().contacts_of(body)?;
    /// The sum of the forces of `contacts_of`, in newtons.
    fn contact_force(body: BodyId) => call.view().contact_force(body)?;
    /// What was inside each sensor when the last step began.
    fn overlaps() => call.view().overlaps().to_vec();
    /// Has steps report when each pair of colliders begins and ceases to touch.
    fn set_collision_events(on: bool) => call.world.set_collision_events(on)?;
    /// The pairs of colliders that touch, while collision events are on.
    fn collisions() => call.view().collisions().to_vec();
    /// What the last step reported. To miss nothing, take one step at a time.
    fn events() => call.view().events();
}
