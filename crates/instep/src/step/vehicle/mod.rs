//! Puts the vehicles' wheels on the ground for the solver, and takes over what it made of them.
//!
//! `layout` shares out a vehicle's controls, `cast` finds the ground of each wheel by the closed forms of
//! `column`, and `chassis` makes rows of both. The solver then has the suspension, the tyres and the
//! driveline in its substeps.

mod cast;
mod chassis;
mod column;
mod layout;

use instep_math::{Aabb, Vec3};
use instep_solver::Scalar;
use instep_solver::support::{self, Driveline};
use instep_store::Buffer;

use self::cast::Road;
use self::chassis::Chassis;
use super::scratch::SupportScratch;
use super::sleep::can_push;
use crate::base::error::reserved;
use crate::base::storage::Storage;
use crate::base::tolerance::{LEAST_SLIP_SPEED, MAX_SLIP, MAX_SUPPORT_ACCELERATION};
use crate::definitions::Wheel;
use crate::index::Index;
use crate::index::filter::pair_filter;
use crate::index::scene::{near, scene};
use crate::state::Objects;
use crate::state::vehicles::{VehicleRecord, WheelRecord, wheels_of};

/// Lists the supports of each awake vehicle that has none yet.
#[inline(never)]
pub(super) fn lower_wheels<R: Scalar, S: Storage>(
    objects: &mut Objects<R, S>,
    index: &Index<R, S>,
    step: R,
    supports: &mut SupportScratch<R, S>,
) {
    let (scene, filter, done) =
        (scene!(objects, index), pair_filter!(objects), supports.drivelines.len());
    for &VehicleRecord { body: id, ref definition } in objects.vehicles.iter() {
        let listed = supports.drivelines.get(..done).unwrap_or_default();
        if !objects.bodies.get(id).is_some_and(|body| body.is_awake())
            || listed.binary_search_by_key(&id.index(), Driveline::body).is_ok()
        {
            continue;
        }
        let places = wheels_of(&objects.wheels, id);
        let wheels = objects.wheels.get_mut(places).unwrap_or_default();
        let road = Road::new(scene, &filter, &objects.solver_bodies, id, step);
        let Some(chassis) = road.and_then(|road| Chassis::new(road, definition, wheels)) else {
            continue;
        };

        let start = supports.wheels.len();
        for (number, wheel) in (0_u32..).zip(wheels) {
            let mut rows = chassis.lower(wheel, &mut supports.holds);
            if wheel.definition.anti_roll > R::ZERO
                && let Some(partner) = supports.wheels.last_mut()
            {
                (partner.partner, rows.partner) = (number, number.wrapping_sub(1));
                partner.suspension.anti_roll = rows.suspension.anti_roll;
            }
            reserved(supports.wheels.push(rows));
        }
        let (places, force) =
            (start as u32..supports.wheels.len() as u32, chassis.layout.engine.force);
        let (top_speed, lock) = (definition.top_speed, definition.differential_lock);
        reserved(supports.drivelines.push(Driveline::new(
            id.index(),
            places,
            force,
            top_speed,
            lock,
        )));
    }
}

/// The indices of the vehicle at a `place`, if it sleeps, and of a moving body that one of its wheels meets.
#[inline(never)]
pub(super) fn disturbance<R: Scalar, S: Storage>(
    objects: &Objects<R, S>,
    index: &Index<R, S>,
    place: usize,
) -> Option<[u32; 2]> {
    let VehicleRecord { body: id, definition } = objects.vehicles.get(place)?;
    let body = objects.bodies.get(*id).filter(|body| body.asleep)?;
    let (scene, filter, wheels) =
        (scene!(objects, index), pair_filter!(objects), objects.wheels_of(*id));
    let is_moving = |other: u32| {
        index.awake.contains(other)
            && objects.solver_bodies.get(other as usize).is_some_and(can_push)
    };
    // Most parked vehicles have nothing near that moves, which one query shows.
    let extent = |wheel: &Wheel<R>| {
        wheel.position.abs().element_sum() + wheel.reach() + wheel.radius + wheel.width
    };
    let extent = wheels.iter().map(|each| extent(&each.definition)).reduce(R::max)?;
    let region = Aabb::from_centre(body.pose.position, Vec3::splat(extent));
    near(scene.tree, scene.placements, &region)
        .find(|(_, other)| is_moving(other.id.body().index()))?;

    let step = objects.rules.settings().time_step();
    let road = Road::new(scene, &filter, &objects.solver_bodies, *id, step)?;
    let chassis = Chassis::new(road, definition, wheels)?;
    let met = wheels.iter().flat_map(|record| {
        let (bearing, wall) =
            chassis.road.cast(&chassis.column(record, record.heading), Vec3::ZERO);
        [bearing.map(|bearing| bearing.placed), wall.map(|wall| wall.placed)]
    });
    let other = met
        .flatten()
        .map(|placed| placed.placement.id.body().index())
        .find(|&other| is_moving(other))?;
    Some([id.index(), other])
}

/// Takes over each wheel's compression, spin and forces from the solver.
#[inline(never)]
pub(super) fn raise_wheels<R: Scalar, S: Storage>(
    objects: &mut Objects<R, S>,
    supports: &SupportScratch<R, S>,
) {
    let (step, rate) = (objects.rules.settings().time_step(), objects.rules.rate());
    for driveline in supports.drivelines.iter() {
        let Some(id) = objects.bodies.id_at(driveline.body()) else { continue };
        let Some(body) = objects.bodies.get(id).filter(|body| body.enabled) else { continue };
        let (places, all) =
            (wheels_of(&objects.wheels, id), supports.wheels.get(driveline.wheels()));
        let (records, all) =
            (objects.wheels.get_mut(places).unwrap_or_default(), all.unwrap_or_default());
        for (record, rows) in records.iter_mut().zip(all) {
            let other =
                all.get(rows.partner as usize).map_or(R::ZERO, |other| other.suspension.held_up());
            let lifted = rows.suspension.against(other).min(record.definition.travel);
            record.compression =
                lifted.max(rows.suspension.compression.min(record.definition.reach()));
            record.is_settled = true;
            take_over(record, rows, (step, rate));
            if body.asleep {
                (record.spin, record.slips) = (R::ZERO, [R::ZERO; 2]);
            }
        }
    }
}

fn take_over<R: Scalar>(
    record: &mut WheelRecord<R>,
    rows: &support::Wheel<R>,
    (step, rate): (R, R),
) {
    let within = |value: R, most: R| value.clamp(-most, most);
    record.spin = rows.rim_speed / record.definition.radius;
    record.angle += record.spin * step;
    if record.angle.abs() > R::PI {
        record.angle -= (record.angle / R::TAU).round() * R::TAU;
    }
    record.force = rows.force.map(|part| within(part, R::of(MAX_SUPPORT_ACCELERATION)));
    record.mean_force =
        rows.total.map(|part| within(part.saturating_mul(rate), R::of(MAX_SUPPORT_ACCELERATION)));
    record.slips = [R::ZERO; 2];
    record.ground = record.ground.filter(|_| rows.suspension.compression >= R::ZERO);
    if record.ground.is_some() {
        let [along, across] = rows.speeds;
        let per_speed = along.abs().max(R::of(LEAST_SLIP_SPEED)).recip();
        let slip = |speed: R| within(speed.saturating_mul(per_speed), R::of(MAX_SLIP));
        record.slips = [slip(rows.rim_speed - along), slip(across)];
    }
}
