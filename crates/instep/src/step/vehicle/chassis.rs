//! Turns each wheel of one vehicle into the solver's rows.

use instep_math::{Mat3, Vec2, Vec3};
use instep_solver::support::{self, Hold, Patch, Suspension};
use instep_solver::{self as solver, BodyKind, Scalar};
use instep_store::Buffer;

use super::cast::{Bearing, Road};
use super::column::Column;
use super::layout::Layout;
use crate::base::error::reserved;
use crate::base::storage::Storage;
use crate::base::tolerance::{
    CONTACT_MARGIN, MAX_SUPPORT_ACCELERATION, RIM_MASS, RIM_MOBILITY_BITS, TYRE_YIELD,
};
use crate::definitions::{Ground, Material, Vehicle, Wheel};
use crate::index::scene::Placed;
use crate::state::vehicles::WheelRecord;
use crate::step::supports;

/// A vehicle as the step starts.
pub(super) struct Chassis<'a, R: Scalar, S: Storage> {
    pub(super) road: Road<'a, R, S>,
    body: &'a solver::Body<R>,
    origin: Vec3<R>,
    rotation: Mat3<R>,
    /// Left, up and forward, in the world.
    axes: [Vec3<R>; 3],
    /// One over the number of its wheels.
    share: R,
    pub(super) layout: Layout<R>,
}

impl<'a, R: Scalar, S: Storage> Chassis<'a, R, S> {
    /// `None` while its wheels rest.
    #[inline]
    pub(super) fn new(
        road: Road<'a, R, S>,
        vehicle: &Vehicle<R>,
        wheels: &[WheelRecord<R>],
    ) -> Option<Self> {
        let record =
            road.scene.bodies.get(road.chassis).filter(|body| body.kind == BodyKind::Dynamic)?;
        let body = road.solver_bodies.get(road.chassis.index() as usize)?;
        let layout = Layout::new(vehicle, wheels, body.mass().mass)?;
        let rotation = Mat3::from_quat(record.pose.rotation);
        Some(Self {
            road,
            body,
            origin: record.pose.position,
            rotation,
            axes: layout.axes.map(|axis| rotation * axis),
            share: R::from_int(wheels.len() as i32).recip(),
            layout,
        })
    }

    /// Where a wheel travels when it points along a `heading`.
    #[inline]
    pub(super) fn column(&self, record: &WheelRecord<R>, heading: Vec2<R>) -> Column<R> {
        let (wheel, [left, up, forward]) = (&record.definition, self.axes);
        let Vec2 { x: cosine, y: sine } = heading;
        Column {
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
            range: [-R::of(CONTACT_MARGIN), wheel.travel.max(record.compression)],
        }
    }

    /// Steers a wheel and finds its ground. A wall that it runs into goes among the `holds`.
    pub(super) fn lower(
        &self,
        record: &mut WheelRecord<R>,
        holds: &mut impl Buffer<Hold<R>>,
    ) -> support::Wheel<R> {
        let heading = self.layout.heading(&record.definition);
        let column = self.column(record, heading);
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
            give: wheel.reach() - wheel.travel,
            yield_force: R::of(TYRE_YIELD) * self.share,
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
        let hub = Vec3::Y * compression.max(R::ZERO).min(wheel.reach());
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
        // What one body bore would fling a lighter one.
        let ground = placed.placement.id.body();
        let is_loose = || {
            self.road.scene.bodies.get(ground).is_some_and(|body| body.kind == BodyKind::Dynamic)
        };
        if record.ground.is_some_and(|old| old.collider.body() == ground) || !is_loose() {
            rows.force = record.force;
        }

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
        supports::patch(self.road.solver_bodies, bodies, point, axes, belt)
    }
}
