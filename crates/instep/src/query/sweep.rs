//! Casts a shape through a world.

use instep_broadphase::{BroadPhase, Cast};
use instep_ccd::{Impact, Motion, Moving, Options, Outcome, SweptBounds, time_of_impact};
use instep_math::{Pose, Vec3};
use instep_shapes::{Shape, ShapeKind};
use instep_solver::Scalar;

use super::filter::Filter;
use super::spatial::Hit;
use crate::base::envelope::Quantity;
use crate::base::error::Error;
use crate::base::id::ColliderId;
use crate::base::storage::Storage;
use crate::index::scene::Scene;

pub(crate) fn cast_shape<R: Scalar, S: Storage>(
    scene: Scene<'_, R, S>,
    shape: &Shape<'_, R>,
    pose: Pose<R>,
    velocity: Vec3<R>,
    max_time: R,
    filter: Filter<'_>,
) -> Result<Option<Hit<R>>, Error> {
    let motion = Motion::linear(Quantity::Position.check_pose(pose)?, velocity);
    let outcome = sweep_shape(scene, shape, &motion, &Options::until(max_time), filter)?;
    Ok(outcome.and_then(|(collider, outcome)| {
        let &Impact { time, point, normal, part_a, .. } = outcome.impact()?;
        Some(Hit { collider, part: part_a, time, point, normal })
    }))
}

pub(crate) fn sweep_shape<R: Scalar, S: Storage>(
    scene: Scene<'_, R, S>,
    shape: &Shape<'_, R>,
    motion: &Motion<R>,
    options: &Options<R>,
    filter: Filter<'_>,
) -> Result<Option<(ColliderId, Outcome<R>)>, Error> {
    shape.validate()?;
    if shape.kind() == ShapeKind::Plane {
        return Err(Error::MovingPlane);
    }
    Quantity::Position.check_pose(motion.start())?;
    let moving = Moving::new(shape, *motion);
    let SweptBounds { bounds, velocity } = moving.swept_bounds(options)?;
    let cast = Cast::aabb(&bounds, velocity, options.max_time);

    let mut first: Option<(R, ColliderId, Outcome<R>)> = None;
    scene.tree.cast(&cast, &mut |slot| {
        // Holding each time to when the collider's own box is met makes it safe to prune by.
        if let Some(placed) = filter.admit(scene, slot)
            && let Some(earliest) = cast.time_to(&placed.placement.bounds)
            && let (id, still) = (placed.placement.id, Motion::still(placed.placement.pose))
            && let Ok(outcome) =
                time_of_impact(&Moving::new(&scene.shape(placed), still), &moving, options)
            && let Some(time) = outcome.time().map(|time| time.max(earliest))
            && first.is_none_or(|(best, best_id, _)| (time, id) < (best, best_id))
        {
            first = Some((time, id, outcome));
        }
        first.map_or(R::MAX, |(time, ..)| time.saturating_add(R::EPSILON))
    });
    Ok(first.map(|(_, id, outcome)| (id, outcome)))
}
