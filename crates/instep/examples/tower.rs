//! Throws a ball at a tower, prints what happens, and ends on a hash that every machine agrees on.

use instep::fixed::{Body, Event, Number, Shape, World, real, vec3};

fn main() -> Result<(), instep::Error> {
    let mut world = World::new();
    world.add(Body::stationary(Shape::cuboid(vec3!(50, 0.5, 50))))?;
    for level in 1..=5 {
        let place = vec3!(0, 1, 0) * Number::from_int(level);
        world.add(Body::dynamic(Shape::cuboid(vec3!(0.5, 0.5, 0.5))).at(place))?;
    }
    let ball = Body::dynamic(Shape::sphere(real!(0.5))).at(vec3!(-8, 3, 0));
    let ball = world.add(ball.with_velocity(vec3!(20, 2, 0)))?;

    for step in 1..=180 {
        world.step()?;
        for event in world.events() {
            if let Event::ContactBegan(contact) = event
                && let [other, own] = contact.colliders
                && own.body() == ball
            {
                println!(
                    "step {step}: the ball hits {} with {:.0} N s",
                    other.body(),
                    contact.impulse
                );
            }
        }
    }
    println!("hash {:016x}", world.hash());
    Ok(())
}
