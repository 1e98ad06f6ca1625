//! Records two runs whose inputs differ by a hair in one step, and finds where they part.

use std::error::Error;

use instep::fixed::{Body, Number, Shape, World, real, vec3};
use instep_replay::{Recorder, Replay, diff};

fn play(kick: Number) -> Result<Replay, Box<dyn Error>> {
    let mut world = World::new();
    world.add(Body::stationary(Shape::cuboid(vec3!(50, 0.5, 50))))?;
    let ball = world.add(Body::dynamic(Shape::sphere(real!(0.5))).at(vec3!(0, 1, 0)))?;

    let mut recorder = Recorder::start(&mut world, Vec::new())?;
    for step in 1..=120 {
        if step == 45 {
            world.add_velocity(ball, vec3!(1, 0, 0) * kick)?;
        }
        world.step()?;
        recorder.confirm_all(&mut world)?;
    }
    Ok(Replay::from_bytes(&recorder.finish(&mut world)?)?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let (first, second) = (play(real!(2))?, play(real!(2.000001))?);
    println!("the first run: {}", first.verify::<Number>()?);

    let parting = diff::<Number>(&first, &second)?.parting.ok_or("the runs are equal")?;
    println!("they part at step {}; cause: {:?}", parting.step, parting.cause);
    for difference in parting.changes.iter().chain(parting.fields.iter().take(3)) {
        println!(
            "  {}, {}: {}",
            difference.object,
            difference.field,
            difference.values.join(" against ")
        );
    }
    Ok(())
}
