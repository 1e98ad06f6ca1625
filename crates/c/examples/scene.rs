//! The scene that the programs in C, C++ and C# build too. This one uses `instep` itself, never rolls
//! back, and prints the hash that they must reach.

use instep::fixed::*;
use instep::{SoftBody, SoftShape};

const STEPS: i32 = 240;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::new();
    let floor =
        world.add(Body::stationary(Shape::cuboid(vec3!(50, 0.5, 50))).at(vec3!(0, -0.5, 0)))?;

    let cube = Collider::new(Shape::cuboid(vec3!(0.5, 0.5, 0.5))).with_friction(real!(0.7));
    for level in 0..3 {
        world.add(Body::dynamic(cube.clone()).at(vec3!(
            0,
            real!(0.5) + Number::from_int(level),
            0
        )))?;
    }
    let corners = [vec3!(0, 0, 0), vec3!(1, 0, 0), vec3!(0, 1, 0), vec3!(0, 0, 1)];
    let rock = Body::dynamic(Geometry::hull(&corners)?).at(vec3!(-3, 1, 3));
    world.add(rock.with_angular_velocity(vec3!(1, 2, 3)))?;

    let door = world.add(Body::dynamic(cube).at(vec3!(5, 2, 0)))?;
    let driven = Freedom::FREE.with_motor(Target::Velocity(real!(2)), real!(50000));
    world.add_joint(Joint::hinge([floor, door], vec3!(4, 2, 0), Vec3::Y, driven))?;

    let capsule = Body::kinematic(Shape::capsule(real!(0.5), real!(0.3))).at(vec3!(-5, 0.8, 0));
    let player = world.add_character(capsule, Character::default())?;

    let chassis = Body::dynamic(Shape::cuboid(vec3!(0.7, 0.2, 1.8))).with_mass(real!(1200));
    let car = world.add(chassis.at(vec3!(12, 0.7, 0)))?;
    world.add_vehicle(car, Vehicle::default(), &Wheel::four(vec3!(0.8, -0.3, 1.3), real!(0.35)))?;

    let line = SoftShape::slack_rope(vec3!(0, 3, -5), vec3!(2, 3, -5), vec3!(0, -0.2, 0), 8)?;
    let rope = world.add_soft(&line, SoftBody::new(real!(1)))?;
    world.pin(rope, 0, None)?;

    let mut shot = None;
    for step in 0..STEPS {
        let phase = Number::from_int(step) / real!(20);
        let heading = Quat::from_axis_angle(Vec3::Y, phase.sin()) * vec3!(1.5, 0, 0);
        world.update_character(player, |controls| controls.walk = heading)?;
        world.drive(car, real!(0.5), real!(0), phase.cos() * real!(0.3))?;

        // Now and then a new ball is fired at what a ray finds, and the last one is removed.
        let ray = Ray::new(vec3!(0, 1.5, 6), vec3!(0, -0.1, -1));
        if step % 50 == 25
            && let Some(hit) = world.cast_ray(&ray, real!(100), Filter::SOLIDS)?
        {
            shot.map(|old| world.remove(old)).transpose()?;
            let ball = Body::dynamic(Shape::sphere(real!(0.25))).at(ray.origin);
            shot = Some(world.add(ball.with_velocity((hit.point - ray.origin) * real!(4)))?);
        }
        world.step()?;
    }
    assert!(shot.is_some_and(|ball| ball.generation() > 0), "balls must have come and gone");
    println!("hash: {:016x}", world.hash());
    Ok(())
}
