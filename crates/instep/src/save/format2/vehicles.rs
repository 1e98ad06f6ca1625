//! The records of vehicles and their wheels.

use instep_math::{Vec2, Vec3};
use instep_solver::Scalar;

use super::definitions::Ground;
use super::macros::records;
use crate::definitions as world;
use crate::save::container::Writer;
use crate::save::error::Unreadable;
use crate::save::layout::*;
use crate::state::vehicles as state;

records! {
    Vehicle: world::Vehicle<R> => {
        0 => throttle: Number = R::ZERO,
        1 => brake: Number = R::ZERO,
        2 => handbrake: Number = R::ZERO,
        3 => steer: Number = R::ZERO,
        4 => forward: Vector = Vec3::Z,
        5 => up: Vector = Vec3::Y,
        6 => max_steer: Number,
        7 => engine_torque: Option<Number> = None,
        8 => brake_torque: Option<Number> = None,
        9 => top_speed: Number,
        10 => differential_lock: Number,
    }
    Wheel: world::Wheel<R> => {
        0 => position: Vector,
        1 => radius: Number,
        2 => width: Number,
        3 => inertia: Option<Number> = None,
        4 => travel: Number,
        5 => frequency: Number,
        6 => damping_ratio: Number = R::HALF,
        7 => anti_roll: Number = R::ZERO,
        8 => steering: Number = R::ZERO,
        9 => drive: Number = R::ONE,
        10 => brake: Number = R::ONE,
        11 => handbrake: Number = R::ONE,
        12 => tyre: Tyre,
    }
    Tyre: world::Tyre<R> => {
        0 => friction: Number = R::TWO,
        1 => rolling_resistance: Number,
        2 => longitudinal: [[Number; 2]; 3],
        3 => lateral: [[Number; 2]; 3],
    }
    SavedVehicle: state::VehicleRecord<R> => {
        0 => body: BodyId,
        1 => definition: Vehicle,
    }
    SavedWheel: state::WheelRecord<R> => {
        0 => body: BodyId,
        1 => definition: Wheel,
        2 => compression: Number = R::ZERO,
        3 => is_settled: bool = true,
        4 => spin: Number = R::ZERO,
        5 => angle: Number = R::ZERO,
        6 => heading: Heading = Vec2::X,
        7 => ground: Option<Ground> = None,
        8 => force: Vector = Vec3::ZERO,
        9 => slips: [Number; 2] = [R::ZERO; 2],
        10 => mean_force: Vector = Vec3::ZERO,
    }
}

converted! {
    Heading: Vec2<R>, as [Number; 2] => Vec2::from_array, Vec2::to_array;
}
