//! Puts the vehicles' wheels on the ground for the solver, and takes over what it made of them.
//!
//! `layout` shares out a vehicle's controls, and `cast` finds the ground of each wheel, by the closed
//! forms of `column`. The solver then has the suspension, the tyres and the driveline in its substeps.

mod cast;
mod column;
mod layout;

use instep_math::{Mat3, Vec2, Vec3};
use instep_solver::support::{self, Driveline, Hold, Patch, Suspension};
use instep_solver::{self as solver, BodyKind, Scalar};
use instep_store::Buffer;

use self::cast::{Bearing, Road};
use self::column::Column;
use self::layout::Layout;
use super::scratch::SupportScratch;
use crate::base::error::reserved;
use crate::base::storage::Storage;
use crate::base::tolerance::{
    CONTACT_MARGIN, LEAST_SLIP_SPEED, MAX_SLIP, MAX_SUPPORT_ACCELERATION, RIM_MASS,
    RIM_MOBILITY_BITS,
};
use crate::definitions::{Ground, Material, Wheel};
use crate::index::Index;
use crate::index::filter::pair_filter;
use crate::index::scene::{Placed, scene};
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
        let (Some(body), Some(solver_body), Err(_)) = (
            objects.bodies.get(id).filter(|body| body.is_awake() && body.kind == BodyKind::Dynamic),
            objects.solver_bodies.get(id.index() as usize),
            listed.binary_search_by_key(&id.index(), Driveline::body),
        ) else {
            continue;
        };
        let places = wheels_of(&objects.wheels, id);
        let wheels = objects.wheels.get_mut(places).unwrap_or_default();
        let Some(layout) = Layout::new(definition, wheels, solver_body.mass().mass) else {
            continue;
        };
        let first = objects.colliders.at(body.colliders[0]);
        let rotation = Mat3::from_quat(body.pose.rotation);
        let chassis = Chassis {
            road: Road {
                scene,
                filter: &filter,
                solver_bodies: &objects.solver_bodies,
                chassis: id,
                layers: first.map(|record| record.collider.layers).unwrap_or_default(),
                drops_through: body.drops_through,
                step,
            },
            body: solver_body,
            origin: body.pose.position,
            rotation,
            axes: layout.axes.map(|axis| rotation * axis),
            share: R::from_int(wheels.len() as i32).recip(),
            layout,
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

/// A vehicle as the step starts.
struct Chassis<'a, R: Scalar, S: Storage> {
    road: Road<'a, R, S>,
    body: &'a solver::Body<R>,
    origin: Vec3<R>,
    rotation: Mat3<R>,
    /// Left, up and forward, in the world.
    axes: [Vec3<R>; 3],
    /// One over the number of its wheels.
    share: R,
    layout: Layout<R>,
}

impl<R: Scalar, S: Storage> Chassis<'_, R, S> {
    /// Steers a wheel and finds its ground. A wall that it runs into goes among the `holds`.
    fn lower(
        &self,
        record: &mut WheelRecord<R>,
        holds: &mut impl Buffer<Hold<R>>,
    ) -> support::Wheel<R> {
        let (wheel, [left, up, forward]) = (&record.definition, self.axes);
        let heading @ Vec2 { x: cosine, y: sine } = self.layout.heading(wheel);
        let column = Column {
            origin: self.origin + self.rotation * wheel.position,
            axes: Mat3::from_cols(
                left * cosine - forward * sine,
                up,
                forward * cosine + left * sine,
            ),
            radius: wheel.radius,
            half_width: wheel.width * R::HALF,
            // One that has just been placed rolls on whatever is within its travel.
            present: Vec3::Y * if record.is_settled { record.compression } else { wheel.travel },
            range: [-R::of(CONTACT_MARGIN), wheel.travel],
        };
        let velocity = self.body.velocity_at(column.origin - self.body.pose().position);
        let (bearing, wall) = self.road.cast(&column, velocity);
        if let Some(wall) = wall {
            let (along, across) = wall.normal.any_orthonormal_pair();
            let patch =
                self.patch(wall.placed, wall.point, [wall.normal, along, across], Vec3::ZERO);
            reserved(holds.push(Hold::wall(patch, wall.gap)));
        }
        let mut rows = self.in_the_air(record);
        let ground = bearing.map(|bearing| self.set_down(&mut rows, record, &column, &bearing));
        (record.heading, record.ground) = (heading, ground);
        rows
    }

    fn in_the_air(&self, record: &WheelRecord<R>) -> support::Wheel<R> {
        let (wheel, engine) = (&record.definition, &self.layout.engine);
        // For a mass `m` on a spring, k = m ω² and c = 2 ζ m ω.
        let (omega, per_radius) = (wheel.frequency * R::TAU, wheel.radius.recip());
        let stiffness = omega * omega * self.share;
        let suspension = Suspension {
            stiffness,
            damping: R::TWO * wheel.damping_ratio * omega * self.share,
            anti_roll: stiffness * wheel.anti_roll,
            travel: wheel.travel,
            compression: R::ZERO,
            cosine: R::ONE,
            secant: R::ONE,
        };
        let mut rows = support::Wheel::new(suspension, self.rim_mobility(wheel));
        rows.brake = self.layout.braking(wheel, per_radius);
        (rows.share, rows.gearing) = (engine.part(wheel.drive), engine.radius * per_radius);
        rows.rim_speed = record.spin * wheel.radius;
        rows
    }

    /// `m r² / I`.
    fn rim_mobility(&self, wheel: &Wheel<R>) -> R {
        let most = R::ONE.scale_pow2(RIM_MOBILITY_BITS);
        wheel.inertia.map_or((R::of(RIM_MASS) * self.share).recip(), |inertia| {
            let per_area = self.body.mass().mass.saturating_div(inertia);
            per_area.saturating_mul(wheel.radius * wheel.radius).max(most.recip()).min(most)
        })
    }

    /// Gives a wheel's rows their patch, and returns where it will be after the step.
    fn set_down(
        &self,
        rows: &mut support::Wheel<R>,
        record: &WheelRecord<R>,
        column: &Column<R>,
        bearing: &Bearing<'_, R>,
    ) -> Ground<R> {
        let (wheel, Bearing { placed, part, landing, travel }) = (&record.definition, *bearing);
        let present = record.is_settled.then_some((record.compression, record.ground.is_some()));
        let (normal, compression) = bearing.ramp(present, wheel.radius);
        let (cosine, secant) = (normal.y, normal.y.recip());
        rows.suspension = Suspension { compression, cosine, secant, ..rows.suspension };

        let radial = normal.with(0, R::ZERO).normalize_or(Vec3::Y);
        let hub = Vec3::Y * compression.max(R::ZERO).min(wheel.travel);
        let rolling = Vec3::X.cross(radial);
        let axes = [normal, rolling, normal.cross(rolling)].map(|axis| column.axes * axis);
        let material = self.road.scene.material(placed, part);
        let belt = placed.placement.pose.transform_vector(material.surface_velocity);
        let point = column.origin + column.axes * (hub - radial * wheel.radius);
        rows.patch = Some(self.patch(placed, point, axes, belt));

        let friction =
            material.friction_with(&Material::default().with_friction(wheel.tyre.friction));
        let curves = wheel.tyre.linearised(record.slips);
        (rows.friction, rows.slips) =
            (curves.map(|[grip, _]| grip * friction), curves.map(|[_, slip]| slip));
        let resistance = wheel.tyre.rolling_resistance + material.rolling_friction / wheel.radius;
        rows.brake +=
            record.force.x.saturating_mul(resistance).min(R::of(MAX_SUPPORT_ACCELERATION));
        rows.force = record.force;

        let point = column.origin + column.axes * (landing.point + travel.with(1, R::ZERO));
        Ground { collider: placed.placement.id, part, point, normal: column.axes * landing.normal }
    }

    fn patch(
        &self,
        ground: Placed<'_, R>,
        point: Vec3<R>,
        axes: [Vec3<R>; 3],
        belt: Vec3<R>,
    ) -> Patch<R> {
        let bodies = [ground.placement.id.body().index(), self.road.chassis.index()];
        super::supports::patch(self.road.solver_bodies, bodies, point, axes, belt)
    }
}

/// Takes over each wheel's compression, spin and forces from the solver.
#[inline(never)]
pub(super) fn raise_wheels<R: Scalar, S: Storage>(
    objects: &mut Objects<R, S>,
    supports: &SupportScratch<R, S>,
) {
    let step = objects.rules.settings().time_step();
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
            record.compression = rows.suspension.against(other).min(record.definition.travel);
            record.is_settled = true;
            take_over(record, rows, step);
            if body.asleep {
                (record.spin, record.slips) = (R::ZERO, [R::ZERO; 2]);
            }
        }
    }
}

fn take_over<R: Scalar>(record: &mut WheelRecord<R>, rows: &support::Wheel<R>, step: R) {
    let within = |value: R, most: R| value.max(-most).min(most);
    record.spin = rows.rim_speed / record.definition.radius;
    record.angle += record.spin * step;
    if record.angle.abs() > R::PI {
        record.angle -= (record.angle / R::TAU).round() * R::TAU;
    }
    record.force = rows.force.map(|part| within(part, R::of(MAX_SUPPORT_ACCELERATION)));
    record.slips = [R::ZERO; 2];
    record.ground = record.ground.filter(|_| rows.suspension.compression >= R::ZERO);
    if record.ground.is_some() {
        let [along, across] = rows.speeds;
        let per_speed = along.abs().max(R::of(LEAST_SLIP_SPEED)).recip();
        let slip = |speed: R| within(speed.saturating_mul(per_speed), R::of(MAX_SLIP));
        record.slips = [slip(rows.rim_speed - along), slip(across)];
    }
}
