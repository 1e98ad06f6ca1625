//! Rays from one point to another.

use instep_interface::{ColliderId, Filter, Number, Ray};
use instep_math::{Pose, Vec3};
use pyo3::prelude::*;

use super::number;
use crate::pybullet::arguments::{Amount, Ignored, List, Vector};
use crate::pybullet::client::with;
use crate::pybullet::refusal::Outcome;
use crate::pybullet::rig::owner;
use crate::pybullet::simulation::Simulation;
use crate::pybullet::value::{Value, floats, numbers};

exports!(rayTest, rayTestBatch);

/// A tuple of one hit: its body, its link, the fraction of the way, the point and the normal. A miss has the body -1.
///
/// A ray passes through the convex shapes that it starts in.
#[pyfunction]
#[pyo3(signature = (rayFromPosition, rayToPosition, collisionFilterMask=-1, reportHitNumber=-1, physicsClientId=0))]
fn rayTest(
    rayFromPosition: Vector,
    rayToPosition: Vector,
    collisionFilterMask: i64,
    reportHitNumber: i32,
    physicsClientId: i32,
) -> Outcome<Value> {
    with(physicsClientId, |it| {
        Ok(row![cast(
            it,
            [rayFromPosition.0, rayToPosition.0],
            collisionFilterMask,
            reportHitNumber
        )?])
    })
}

/// As `rayTest`, for each of some rays. With a parent, they are given in its inertial frame.
#[pyfunction]
#[pyo3(signature = (rayFromPositions, rayToPositions, numThreads=None, parentObjectUniqueId=-1,
    parentLinkIndex=-1, reportHitNumber=-1, collisionFilterMask=-1, fractionEpsilon=None,
    physicsClientId=0))]
fn rayTestBatch(
    py: Python<'_>,
    rayFromPositions: List<Vector>,
    rayToPositions: List<Vector>,
    numThreads: Ignored<'_>,
    parentObjectUniqueId: i32,
    parentLinkIndex: i32,
    reportHitNumber: i32,
    collisionFilterMask: i64,
    fractionEpsilon: Option<Amount>,
    physicsClientId: i32,
) -> Outcome<Value> {
    // Each shape is hit once at most, so there are no near duplicates to merge.
    let _ = (numThreads, fractionEpsilon);
    let (count, ends) = (rayFromPositions.len(), rayToPositions.len());
    require!(ends == count, "`rayToPositions` needs {count} items, not {ends}");
    let work = |it: &mut Simulation<'_>| {
        let mut frame = Pose::IDENTITY;
        if parentObjectUniqueId >= 0 {
            let (body, link) = it.books.link(parentObjectUniqueId, parentLinkIndex)?;
            frame = it.books.multibody(body)?.centre(it.world.view(), link)?.pose;
        }
        let rays = rayFromPositions.iter().zip(&*rayToPositions);
        let rays = rays.map(|(from, to)| [from, to].map(|end| frame.transform_point(end.0)));
        rays.map(|ends| cast(it, ends, collisionFilterMask, reportHitNumber)).collect()
    };
    py.detach(|| with(physicsClientId, work))
}

/// The hit after the first `skipped`.
fn cast(
    it: &Simulation<'_>,
    [from, to]: [Vec3<f64>; 2],
    mask: i64,
    mut skipped: i32,
) -> Outcome<Value> {
    let wants_first = skipped <= 0;
    let miss = || row![-1, -1, 1.0, Vec3::ZERO, Vec3::ZERO];
    if from == to {
        return Ok(miss());
    }
    let (world, layers) = (it.world.view(), it.books.filters.layers_in(mask as u32));
    let mut ray =
        Ray { origin: numbers(from), direction: numbers(to - from), max_time: Number::ONE };
    let (filter, mut passed) = (Filter::SOLIDS.on_layers(layers), Vec::<ColliderId>::new());
    let rigid = loop {
        match world.cast_ray(&ray, filter.such_that(&|collider| !passed.contains(&collider)))? {
            Some(hit) if hit.time == Number::ZERO || skipped > 0 => {
                skipped -= i32::from(hit.time != Number::ZERO);
                passed.push(hit.collider);
            }
            found => break found,
        }
    };
    ray.max_time = rigid.map_or(ray.max_time, |hit| hit.time);
    let ((body, link), time, point, normal) = match (world.cast_ray_soft(&ray, filter)?, rigid) {
        (Some(hit), _) if wants_first => {
            ((world.body(hit.body)?.tag as i32, 0), hit.time, hit.point, hit.normal)
        }
        (_, Some(hit)) => (owner(&world.collider(hit.collider)?), hit.time, hit.point, hit.normal),
        _ => return Ok(miss()),
    };
    Ok(row![body, number(link), time.to_f64(), floats(point), floats(normal)])
}
