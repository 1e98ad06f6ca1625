//! A vehicle that is driven, braked and steered at once.

use instep::math::{Quat, Vec3, lit};
use instep::shapes::Shape;
use instep::{Body, Error, Heap, Scalar, Tyre, Vehicle, Wheel, World};

use super::{CAR, tenths};

pub(super) fn add<R: Scalar>(world: &mut World<R, Heap>) -> Result<(), Error> {
    // Its own Z is up, and its own X forward.
    let upright = Quat::new(-R::HALF, -R::HALF, -R::HALF, R::HALF);
    let chassis = Body::dynamic(Shape::cuboid(tenths(18, 7, 2))).with_mass(lit!(900));
    world.add(chassis.with_index(CAR.index()).rotated(upright).at(tenths(0, 7, -500)))?;

    let tyre = Tyre::default()
        .with_friction(lit!(1.75))
        .with_rolling_resistance(lit!(0.02))
        .with_longitudinal([[lit!(0.03), lit!(0.6)], [lit!(0.1), R::ONE], [R::HALF, lit!(0.75)]])
        .with_lateral([[lit!(0.06), lit!(0.65)], [lit!(0.2), lit!(0.95)], [lit!(0.7), lit!(0.9)]]);
    let wheel = |x, y| Wheel::new(tenths(x, y, -3), lit!(0.35));
    let front = |y| {
        wheel(13, y)
            .with_width(lit!(0.25))
            .with_inertia(lit!(1.125))
            .with_travel(lit!(0.3))
            .with_frequency(lit!(1.625))
            .with_damping_ratio(lit!(0.625))
            .with_steering(lit!(0.875))
            .with_drive(lit!(0.4))
            .with_brake(lit!(0.7))
            .with_handbrake(lit!(0.2))
            .with_tyre(tyre)
    };
    let wheels = [front(8), front(-8).with_anti_roll(lit!(0.45)), wheel(-13, 8), wheel(-13, -8)];
    let vehicle = Vehicle::default()
        .facing(Vec3::X)
        .with_up(Vec3::Z)
        .with_handbrake(lit!(0.03125))
        .with_max_steer(lit!(0.55))
        .with_engine_torque(lit!(1100))
        .with_brake_torque(lit!(2500))
        .with_top_speed(lit!(9))
        .with_differential_lock(lit!(0.375));
    world.add_vehicle(CAR, vehicle, &wheels)?;
    world.drive(CAR, lit!(0.75), lit!(0.0625), lit!(-0.5))
}
