//! A car of any size and mass, and roads for it at 30, 60 and 120 steps a second.

use instep::{Body, BodyId, Scalar, Tyre, Vehicle, Wheel, WheelRef};

use super::dice::Dice;
use super::stage::*;

/// A car that faces +Z, with its wheels on a floor at a height of zero.
pub(super) struct Car<R: Scalar> {
    /// In metres. The other lengths are in proportion: those of a saloon at 0.35.
    pub(super) radius: f64,
    pub(super) mass: f64,
    pub(super) wheels: Vec<Wheel<R>>,
    pub(super) vehicle: Vehicle<R>,
}

impl<R: Scalar> Car<R> {
    pub(super) fn new(radius: f64, mass: f64) -> Self {
        let wheels = Wheel::four(vector(2.4, -0.9, 3.8) * real::<R>(radius), real(radius)).into();
        Self { radius, mass, wheels, vehicle: Vehicle::default() }
    }

    pub(super) fn any(dice: &mut Dice) -> Self {
        Self::new(dice.size(0.12, 0.7), dice.size(20.0, 20_000.0))
    }

    pub(super) fn with_wheels(mut self, change: impl Fn(Wheel<R>) -> Wheel<R>) -> Self {
        self.wheels = self.wheels.into_iter().map(change).collect();
        self
    }

    /// With equal tyres, which make a coefficient of 1 with the default floor and roll freely.
    pub(super) fn ideal(self) -> Self {
        self.with_wheels(|wheel| wheel.with_tyre(Tyre::default().with_rolling_resistance(R::ZERO)))
    }

    pub(super) fn wheelbase(&self) -> f64 {
        7.6 * self.radius
    }

    /// Of its origin, at rest.
    pub(super) fn height(&self) -> f64 {
        1.6 * self.radius
    }

    pub(super) fn body(&self) -> Body<R> {
        let r = self.radius;
        let body = Body::dynamic(block(2.0 * r, 0.5 * r, 5.0 * r)).with_mass(real(self.mass));
        body.at(vector(0.0, self.height(), 0.0))
    }

    pub(super) fn add(&self, stage: &mut Stage<R>, body: Body<R>) -> BodyId {
        let id = stage.add(body);
        stage.0.add_vehicle(id, self.vehicle, &self.wheels).unwrap();
        id
    }
}

impl Dice {
    pub(super) fn road<R: Scalar>(&mut self) -> Stage<R> {
        Stage::on(self.floor()).at_rate(self.rate())
    }

    pub(super) fn rate(&mut self) -> u32 {
        self.choose([30, 60, 120])
    }
}

impl<R: Scalar> Stage<R> {
    pub(super) fn drive(&mut self, car: BodyId, throttle: f64, brake: f64, steer: f64) {
        self.0.drive(car, real(throttle), real(brake), real(steer)).unwrap();
    }

    /// It brakes half of the time.
    pub(super) fn drive_at_random(&mut self, car: BodyId, dice: &mut Dice) {
        let [throttle, brake, steer] = [(); 3].map(|()| dice.range(-1.0, 1.0));
        self.drive(car, throttle, brake.max(0.0), steer);
    }

    pub(super) fn of_wheels(&self, car: BodyId, read: impl Fn(&WheelRef<'_, R>) -> R) -> Vec<f64> {
        self.0.vehicle(car).unwrap().wheels().map(|wheel| read(&wheel).to_f64()).collect()
    }

    /// Adds a car that rolls at a speed, and lets its wheels catch up.
    pub(super) fn roll(&mut self, car: &Car<R>, start: f64, speed: f64) -> BodyId {
        let id = car.add(self, car.body().at(vector(0.0, car.height(), start)));
        for _ in 0..self.rate() as u32 {
            self.0.set_velocity(id, vector(0.0, 0.0, speed)).unwrap();
            self.0.step().unwrap();
        }
        id
    }
}
