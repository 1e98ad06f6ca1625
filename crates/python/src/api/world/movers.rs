//! Characters and vehicles.

use instep_interface::{
    Body, BodyId, BodyKind, Character, Code, Collider, Number, Vector, Vehicle, Wheel,
};
use pyo3::prelude::*;

use super::World;
use crate::api::convert::{Any, Context, Fields, Write};
use crate::api::failure::{Result, refuse};

/// Each keyword goes to the first that has such a field.
impl<A: Fields, B: Fields> Fields for (A, B) {
    fn set(&mut self, name: &str, value: &Any<'_>, context: Context<'_>) -> Result<bool> {
        Ok(self.0.set(name, value, context)? || self.1.set(name, value, context)?)
    }
}

methods! { |call|
    /// Adds a character: a kinematic capsule that walks where it is told. The keywords are the
    /// fields of `Character`, and those of `add_body`.
    fn add_character(capsule: Collider; * name: String; **fields) => {
        let start = (Body::new(BodyKind::Kinematic), Character::default());
        let (body, controls) = call.apply(start, fields)?;
        call.add_named(name, |world| world.add_character(&body, &capsule, &controls))?
    };
    /// Changes fields of a `Character`.
    fn update_character(body: BodyId; **changes) => {
        let controls = call.apply(call.view().character(body)?.controls, changes)?;
        call.world.set_character(body, &controls)?
    };
    /// Sets the velocity that a character tries to keep over the ground.
    fn walk(body: BodyId, velocity: Vector) => {
        let mut controls = call.view().character(body)?.controls;
        controls.walk = velocity;
        call.world.set_character(body, &controls)?
    };
    /// Adds to a character's velocity: a jump, or a knock.
    fn launch(body: BodyId, velocity: Vector) => call.world.launch(body, &velocity)?;
    /// Makes a character crouch or stand, where there is room. The height is from end to end.
    fn set_character_height(body: BodyId, height: Number) => {
        call.world.set_character_height(body, height)?
    };
    /// A character as it is now.
    fn character(body: BodyId) => call.view().character(body)?;
    /// What a character ran into or lay against in the last step.
    fn character_hits(body: BodyId) => call.view().character_hits(body)?;

    /// Gives a dynamic body wheels. The keywords are the fields of `Vehicle`.
    fn add_vehicle(body: BodyId, wheels: Vec<Wheel>; **fields) => {
        let vehicle = call.apply(Vehicle::default(), fields)?;
        call.world.add_vehicle(body, &vehicle, &wheels)?
    };
    /// Changes fields of a `Vehicle`.
    fn update_vehicle(body: BodyId; **changes) => {
        let vehicle = call.apply(call.view().vehicle(body)?.definition, changes)?;
        call.world.set_vehicle(body, &vehicle)?
    };
    /// Changes fields of a `Wheel`. They are numbered from 0.
    fn update_wheel(body: BodyId, number: u32; **changes) => {
        let Some(wheel) = call.view().vehicle(body)?.wheels.get(number as usize).copied() else {
            return refuse(Code::NoWheel, format!("{body} has no wheel {number}"));
        };
        let wheel = call.apply(wheel.definition, changes)?;
        call.world.set_wheel(body, number, &wheel)?
    };
    /// Sets a vehicle's throttle (-1 to 1), brake (0 to 1) and steering (-1 to 1, positive to the
    /// left), which hold until they are set again. What is not given is 0.
    fn drive(body: BodyId; throttle: Number, brake: Number, steer: Number) => {
        let or_zero = |given: Option<Number>| given.unwrap_or(Number::ZERO);
        call.world.drive(body, or_zero(throttle), or_zero(brake), or_zero(steer))?
    };
    /// Takes a body's wheels away, and leaves the body.
    fn remove_vehicle(body: BodyId) => call.world.remove_vehicle(body)?;
    /// A vehicle as it is now, with its wheels.
    fn vehicle(body: BodyId) => call.view().vehicle(body)?;
}
