//! Random operations on characters and vehicles.

use instep::math::{Real, Vec3, lit};
use instep::shapes::Shape;
use instep::{Body, BodyId, Character, Error, Scalar, Storage, Vehicle, Wheel, World};

use super::Dice;

const MOST_VEHICLES: usize = 3;

impl Dice {
    pub(super) fn add_rider<R: Scalar, S: Storage>(
        &mut self,
        world: &mut World<R, S>,
    ) -> Result<(), Error> {
        if self.one_in(2) {
            let capsule = Body::kinematic(Shape::capsule(lit!(0.4), lit!(0.3)));
            return world.add_character(capsule.at(self.place()), Character::default()).map(drop);
        }
        let chassis = Body::dynamic(Shape::cuboid(Vec3::new(lit!(0.4), lit!(0.1), lit!(0.7))));
        let body = world.add(chassis.at(self.place()))?;
        // The refusal would come after a change.
        _ = self.fit_wheels(world, body);
        Ok(())
    }

    pub(super) fn steer<R: Scalar, S: Storage>(
        &mut self,
        world: &mut World<R, S>,
    ) -> Result<(), Error> {
        let Some(character) = self.among(world.characters()) else { return Ok(()) };
        match self.0.below(7) {
            0 => world.launch(character.body, Vec3::Y * lit!(3) + self.0.in_cube(lit!(4))),
            1 => world.update_character(character.body, |controls| {
                (controls.step_height, controls.grip) =
                    (self.0.unit(), self.pick([R::ZERO, lit!(20)]));
                controls.turns_with_ground = self.one_in(2);
            }),
            2 => world.set_character_height(character.body, self.0.range(R::HALF, R::TWO)),
            _ => world.walk(character.body, self.0.in_cube(lit!(3))),
        }
    }

    /// `body` may get wheels.
    pub(super) fn drive<R: Scalar, S: Storage>(
        &mut self,
        world: &mut World<R, S>,
        body: BodyId,
    ) -> Result<(), Error> {
        let present: Vec<_> = world.vehicles().map(|vehicle| vehicle.body().id()).collect();
        let Some(id) = self.among(&present).filter(|_| !self.one_in(10)) else {
            return self.fit_wheels(world, body);
        };
        let [throttle, brake, steer] = self.0.in_cube(R::ONE).to_array();
        match self.0.below(12) {
            0 => world.remove_vehicle(id),
            1 | 2 => world.update_vehicle(id, |vehicle| *vehicle = self.vehicle()),
            3 | 4 => world.update_wheel(id, self.0.below(5), |wheel| *wheel = self.wheel()),
            _ => world.drive(id, throttle, brake.max(R::ZERO), steer),
        }
    }

    fn fit_wheels<R: Scalar, S: Storage>(
        &mut self,
        world: &mut World<R, S>,
        body: BodyId,
    ) -> Result<(), Error> {
        if world.vehicles().count() >= MOST_VEHICLES {
            return Ok(());
        }
        let mut wheels =
            Vec::from(Wheel::four(Vec3::new(R::HALF, lit!(-0.2), lit!(0.6)), lit!(0.25)));
        wheels.truncate(self.pick([1, 3, 4, 4, 4, 4]));
        wheels.extend(self.one_in(4).then(|| self.wheel()));
        world.add_vehicle(body, self.vehicle(), &wheels)
    }

    fn vehicle<R: Real>(&mut self) -> Vehicle<R> {
        let mut vehicle = Vehicle::default()
            .with_top_speed(self.0.range(R::ONE, lit!(8)))
            .with_differential_lock(self.0.unit())
            .with_handbrake(self.pick([R::ZERO, R::ZERO, R::ONE]));
        vehicle.engine_torque = self.one_in(4).then(|| self.0.range(R::ONE, lit!(900)));
        vehicle.brake_torque = self.one_in(4).then(|| self.0.range(R::ONE, lit!(900)));
        if self.one_in(6) { vehicle.facing(self.0.direction()) } else { vehicle }
    }

    fn wheel<R: Real>(&mut self) -> Wheel<R> {
        let mut wheel = Wheel::new(self.0.in_cube(lit!(0.6)), self.0.range(lit!(0.1), lit!(0.4)))
            .with_steering(self.0.unit())
            .with_drive(self.0.unit())
            .with_friction(self.0.range(R::ZERO, lit!(3)));
        wheel.inertia = self.one_in(3).then(|| self.0.unit());
        wheel.tyre.lateral[1][1] = self.0.range(R::HALF, R::ONE);
        wheel
    }
}
