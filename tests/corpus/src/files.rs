//! The files that this build would leave as its corpus.

use std::error::Error;

use instep::math::{Pose, lit};
use instep::{GeometrySet, Heap, History, Scalar, World};
use instep_replay::{Recorder, dump, note_game_hash, note_input};

use crate::gallery::{BALLOON, CAR, LIFT, ROCK, TOP, gallery, tenths};
use crate::{listing, script};

/// How a file's name ends, after that of its scalar, and its bytes.
pub type File = (&'static str, Vec<u8>);

/// Plays the script in the gallery, and keeps a file of each kind with the listings of its worlds.
pub fn make<R: Scalar>() -> Result<Vec<File>, Box<dyn Error>> {
    let mut world = gallery::<R>()?;
    let mut files = vec![("start.txt", listing::of(&world).into_bytes())];

    let (start, mut history) = (world.snapshot(), History::<R, Heap, 2>::new());
    let mut recorder = Recorder::start(&mut world, Vec::new())?;
    for step in 0..script::STEPS {
        note_input(&mut world, &[step as u8, 7]);
        script::act(&mut world, &start, step)?;
        world.step()?;
        note_game_hash(&mut world, 1000 + step)?;
        history.save(&world)?;
        recorder.confirm_all(&mut world)?;
    }
    files.extend([("replay", recorder.finish(&mut world)?), ("dump", dump(&history)?)]);
    for (frame, ending) in history.frames().zip(["before-end.txt", "end.txt"]) {
        files.push((ending, listing::of(frame).into_bytes()));
    }

    leave_work_for_the_next_step(&mut world)?;
    let geometry = GeometrySet::of(&world);
    files.extend([
        ("geometry", geometry.export(&Vec::from_iter(geometry.fingerprints()))?),
        ("snapshot", world.to_bytes()),
        ("snapshot.txt", listing::of(&world).into_bytes()),
    ]);
    Ok(files)
}

/// A target, pushes, a body that has woken unreported, a wheel that has yet to find the ground, and
/// contacts of a body that has gone.
fn leave_work_for_the_next_step<R: Scalar>(
    world: &mut World<R, Heap>,
) -> Result<(), instep::Error> {
    world.move_to(LIFT, Pose::from_position(tenths(-52, 25, 2)))?;
    world.apply_acceleration(ROCK, tenths(500, 0, 0))?;
    world.apply_angular_acceleration(ROCK, tenths(0, 250, 0))?;
    world.wake(TOP)?;
    world.update_wheel(CAR, 3, |wheel| wheel.radius = lit!(0.375))?;
    world.remove(BALLOON)
}
