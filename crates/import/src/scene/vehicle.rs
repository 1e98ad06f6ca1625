//! The tables of a vehicle and of its wheels, in a body or in a change.

use instep::{BodyId, Heap, Scalar, SlipCurve, Vehicle, Wheel, World};
use instep_math::{Real, Vec3};
use serde::Deserialize;

use super::location::{Fault, Within, check_rules};
use crate::value::{Direction, Number, Tuple, Vector, Whole, set};

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a vehicle's table")]
pub(super) struct VehicleSpec {
    throttle: Option<Number>,
    brake: Option<Number>,
    handbrake: Option<Number>,
    steer: Option<Number>,
    forward: Option<Direction>,
    up: Option<Direction>,
    max_steer: Option<Number>,
    engine_torque: Option<Number>,
    brake_torque: Option<Number>,
    top_speed: Option<Number>,
    differential_lock: Option<Number>,
}

impl VehicleSpec {
    /// Keeps what it does not name.
    pub(super) fn apply<R: Real>(&self, vehicle: &mut Vehicle<R>) {
        set(&mut vehicle.throttle, self.throttle);
        set(&mut vehicle.brake, self.brake);
        set(&mut vehicle.handbrake, self.handbrake);
        set(&mut vehicle.steer, self.steer);
        vehicle.forward = self.forward.map_or(vehicle.forward, Direction::get);
        vehicle.up = self.up.map_or(vehicle.up, Direction::get);
        set(&mut vehicle.max_steer, self.max_steer);
        vehicle.engine_torque = self.engine_torque.map(Number::get).or(vehicle.engine_torque);
        vehicle.brake_torque = self.brake_torque.map(Number::get).or(vehicle.brake_torque);
        set(&mut vehicle.top_speed, self.top_speed);
        set(&mut vehicle.differential_lock, self.differential_lock);
    }
}

type CurveSpec = Tuple<Tuple<Number, 2>, 3>;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a wheel's table")]
pub(super) struct WheelSpec {
    number: Option<Whole>,
    position: Option<Vector>,
    radius: Option<Number>,
    width: Option<Number>,
    inertia: Option<Number>,
    travel: Option<Number>,
    frequency: Option<Number>,
    damping_ratio: Option<Number>,
    anti_roll: Option<Number>,
    steering: Option<Number>,
    drive: Option<Number>,
    brake: Option<Number>,
    handbrake: Option<Number>,
    friction: Option<Number>,
    rolling_resistance: Option<Number>,
    longitudinal: Option<CurveSpec>,
    lateral: Option<CurveSpec>,
}

impl WheelSpec {
    /// As a change, which keeps what it does not name. Without a `number`, it is for every wheel.
    pub(super) fn change<R: Scalar>(
        &self,
        world: &mut World<R, Heap>,
        id: BodyId,
    ) -> Result<(), Fault> {
        let count = world.vehicle(id)?.wheels().len() as u32;
        let mut numbers = self.number.map_or(0..=count - 1, |Whole(number)| number..=number);
        Ok(numbers.try_for_each(|number| world.update_wheel(id, number, |it| self.apply(it)))?)
    }

    /// The position and the radius of a new wheel.
    fn form<R: Real>(&self) -> Result<(Vec3<R>, R), Fault> {
        check_rules(&[(
            "number",
            self.number.is_some(),
            "only a change takes a wheel's `number`",
        )])?;
        let form = self.position.map(Vector::get).zip(self.radius.map(Number::get));
        form.ok_or_else(|| Fault::new("a wheel needs a `position` and a `radius`"))
    }

    fn single<R: Real>(&self) -> Result<Wheel<R>, Fault> {
        let (position, radius) = self.form()?;
        let mut wheel = Wheel::new(position, radius);
        self.apply(&mut wheel);
        Ok(wheel)
    }

    /// Each axle has one anti-roll bar, which its right wheel holds.
    fn four<R: Real>(&self) -> Result<[Wheel<R>; 4], Fault> {
        let (front_left, radius) = self.form()?;
        let mut wheels = Wheel::four(front_left, radius);
        for (wheel, is_right) in wheels.iter_mut().zip([false, true, false, true]) {
            let anti_roll = self.anti_roll.filter(|_| is_right);
            Self { position: None, anti_roll, ..*self }.apply(wheel);
        }
        Ok(wheels)
    }

    fn apply<R: Real>(&self, wheel: &mut Wheel<R>) {
        let curve = |Tuple(points): CurveSpec| -> SlipCurve<R> { points.map(Tuple::get) };
        wheel.position = self.position.map_or(wheel.position, Vector::get);
        set(&mut wheel.radius, self.radius);
        set(&mut wheel.width, self.width);
        wheel.inertia = self.inertia.map(Number::get).or(wheel.inertia);
        set(&mut wheel.travel, self.travel);
        set(&mut wheel.frequency, self.frequency);
        set(&mut wheel.damping_ratio, self.damping_ratio);
        set(&mut wheel.anti_roll, self.anti_roll);
        set(&mut wheel.steering, self.steering);
        set(&mut wheel.drive, self.drive);
        set(&mut wheel.brake, self.brake);
        set(&mut wheel.handbrake, self.handbrake);
        set(&mut wheel.tyre.friction, self.friction);
        set(&mut wheel.tyre.rolling_resistance, self.rolling_resistance);
        wheel.tyre.longitudinal = self.longitudinal.map_or(wheel.tyre.longitudinal, curve);
        wheel.tyre.lateral = self.lateral.map_or(wheel.tyre.lateral, curve);
    }
}

/// A body's vehicle, ready for a world.
pub(super) struct RunningGear<R> {
    vehicle: Vehicle<R>,
    wheels: Vec<Wheel<R>>,
    /// How many of the first wheels are from `four_wheels`.
    grouped: usize,
}

impl<R: Real> RunningGear<R> {
    /// From a body's `vehicle`, `four_wheels` and `wheel`, unless it has none of them.
    pub(super) fn build(
        spec: Option<VehicleSpec>,
        four: Option<WheelSpec>,
        singles: &[WheelSpec],
    ) -> Result<Option<Self>, Fault> {
        let four = four.map(|spec| spec.four()).transpose().at("four_wheels")?;
        let mut wheels = four.map(Vec::from).unwrap_or_default();
        let (grouped, mut vehicle) = (wheels.len(), Vehicle::default());
        for (item, single) in singles.iter().enumerate() {
            wheels.push(single.single().in_item("wheel", item)?);
        }
        let rule = "a vehicle needs `four_wheels`, or `[[body.wheel]]` tables";
        check_rules(&[("vehicle", spec.is_some() && wheels.is_empty(), rule)])?;
        spec.unwrap_or_default().apply(&mut vehicle);
        Ok((!wheels.is_empty()).then_some(Self { vehicle, wheels, grouped }))
    }
}

impl<R: Scalar> RunningGear<R> {
    /// A world does not say which wheel it refused, so plain ones go in first, and each is replaced.
    #[inline(never)]
    pub(super) fn add_to(&self, world: &mut World<R, Heap>, id: BodyId) -> Result<(), Fault> {
        let plain = vec![Wheel::new(Vec3::ZERO, R::ONE); self.wheels.len()];
        world.add_vehicle(id, self.vehicle, &plain).at("vehicle")?;
        self.wheels.iter().enumerate().try_for_each(|(number, &wheel)| {
            let outcome = world.update_wheel(id, number as u32, |old| *old = wheel);
            match number.checked_sub(self.grouped) {
                Some(item) => outcome.in_item("wheel", item),
                None => outcome.at("four_wheels"),
            }
        })
    }
}
