//! Scenes, snapshots, bytes and recordings.

use std::sync::Arc;

use instep::Scalar;
use instep::math::FastF32;
use instep_interface::*;

use crate::{SCALARS, scene, vector};

/// A hull, a body that comes late and a push that lasts, so that a script has a place to keep.
const SCENE: &str = r#"
[[body]]
name = "rock"
shape = { hull = { points = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]] } }

[[body]]
shape = { sphere = { radius = 0.5 } }
position = [0, -2, 0]
spawn_step = 8

[[change]]
step = 3
until = 12
body = "rock"
force = [500, 0, 0]
"#;

fn run(world: &mut World, steps: u32) -> u64 {
    (0..steps).for_each(|_| world.step().unwrap());
    world.view().hash()
}

#[test]
fn a_scene_runs_as_it_does_in_the_generic_engine() {
    fn generic<R: Scalar>(scene: &Scene) -> u64 {
        let mut simulation = scene.build::<R>().unwrap();
        (0..20).for_each(|_| simulation.step().unwrap());
        simulation.world.hash()
    }
    let scene = scene(SCENE);
    let ours =
        SCALARS.map(|scalar| run(&mut World::from_scene(Arc::clone(&scene), scalar).unwrap(), 20));
    let judges = [generic::<Fixed>, generic::<f32>, generic::<f64>, generic::<FastF32>];
    assert_eq!(ours, judges.map(|judge| judge(&scene)));
}

#[test]
fn a_restore_takes_the_script_back_too() {
    for scalar in SCALARS {
        let mut world = World::from_scene(scene(SCENE), scalar).unwrap();
        run(&mut world, 5);
        let (snapshot, end) = (world.snapshot().unwrap(), run(&mut world, 15));
        assert_eq!((snapshot.view().body_count(), world.view().body_count()), (1, 2));
        world.restore(&snapshot).unwrap();
        assert_eq!(run(&mut world, 15), end);
        // On another thread, which a binding that releases its interpreter's lock relies on.
        let copy = std::thread::scope(|threads| {
            threads.spawn(|| World::from_snapshot(&snapshot).unwrap()).join()
        });
        assert_eq!(run(&mut copy.unwrap(), 15), end);
    }
}

#[test]
fn a_new_body_leaves_its_index_to_one_that_the_scene_has_yet_to_spawn() {
    let mut world = World::from_scene(scene(SCENE), ScalarKind::Fixed).unwrap();
    let added = world.add_body(&Body::new(BodyKind::Kinematic), &[]).unwrap();
    assert!(world.has_late_bodies());
    run(&mut world, 10);
    assert!(!world.has_late_bodies());
    assert_eq!((added.index(), world.view().body_count()), (2, 3));
}

#[test]
fn a_world_goes_on_from_its_bytes_and_its_geometry() {
    for scalar in SCALARS {
        let mut world = World::from_scene(scene(SCENE), scalar).unwrap();
        run(&mut world, 12);
        let (state, geometry) =
            (world.view().to_bytes(), world.view().geometry_to_bytes().unwrap());
        assert_eq!(Snapshot::from_bytes(&state, None).unwrap_err().code(), Code::MissingGeometry);
        let snapshot = Snapshot::from_bytes(&state, Some(&geometry)).unwrap();
        assert_eq!(run(&mut World::from_snapshot(&snapshot).unwrap(), 10), run(&mut world, 10));
    }
}

/// Twenty steps of the scene, with a push after the tenth, and the hash that they end in.
fn recorded(scalar: ScalarKind, push: f64) -> (Vec<u8>, u64) {
    let mut world = World::from_scene(scene(SCENE), scalar).unwrap();
    let rock = world.scene().unwrap().body("rock").unwrap();
    world.start_recording(KEYFRAME_INTERVAL).unwrap();
    assert_eq!(world.start_recording(1).unwrap_err().code(), Code::AlreadyRecording);
    run(&mut world, 10);
    let (mut bytes, snapshot) =
        (world.confirm_recording(u64::MAX).unwrap(), world.snapshot().unwrap());
    // A misprediction, which the recording must not keep.
    world.remove_body(rock).unwrap();
    world.restore(&snapshot).unwrap();
    world.push_body(rock, &Push::Velocity(vector(push, 0.0, 0.0))).unwrap();
    let hash = run(&mut world, 10);
    bytes.extend(world.finish_recording().unwrap());
    (bytes, hash)
}

#[test]
fn a_recording_verifies_plays_and_is_recorded_again() {
    for scalar in SCALARS {
        let (bytes, hash) = recorded(scalar, 1.0);
        let replay = Replay::from_bytes(&bytes).unwrap();
        assert_eq!(replay.verify(&mut || {}), Ok(Verdict::Verified { steps: 20 }));
        let mut player = replay.play().unwrap();
        while player.advance().unwrap().is_some() {}
        assert_eq!((player.position(), player.view().hash()), (20, hash));

        let mut again = Vec::new();
        assert_eq!(replay.rerecord(&mut again, &mut || {}).unwrap().distance, 0.0);
        assert!(replay.diff(&Replay::from_bytes(&again).unwrap()).unwrap().parting.is_none());
        let full = replay.rerecord(&mut &mut [0; 16][..], &mut || {});
        assert_eq!(full.unwrap_err().code(), Code::Io);

        let other = Replay::from_bytes(&recorded(scalar, 2.0).0).unwrap();
        let parting = replay.diff(&other).unwrap().parting.unwrap();
        assert_eq!((parting.step, parting.cause), (11, Cause::Inputs));
    }
}

/// The world that another process would make from a snapshot's bytes and its bookmark.
fn through_bytes(world: &World) -> World {
    let saved = world.snapshot().unwrap();
    let geometry = saved.view().geometry_to_bytes().unwrap();
    let mut copy = Snapshot::from_bytes(&saved.view().to_bytes(), Some(&geometry)).unwrap();
    if let Some((scene, bookmark)) = saved.bookmark() {
        copy.resume(scene.clone(), bookmark).unwrap();
    }
    World::from_snapshot(&copy).unwrap()
}

#[test]
fn a_bookmark_resumes_a_script_at_any_step_and_after_any_refusal() {
    let ball = "[[body]]\nshape = { sphere = { radius = 0.5 } }\n";
    let late = format!("{ball}spawn_step = 2\n").repeat(3);
    let push = "[[change]]\nstep = 1\nuntil = 5\nbody = \"first\"\nimpulse = [50, 0, 0]";
    let crowd = scene(&format!("{ball}name = \"first\"\n{late}{push}"));
    let new = || World::from_scene(crowd.clone(), ScalarKind::Fixed).unwrap();
    let finish = |mut world: World| {
        (world.view().step_count()..8).for_each(|_| world.step().unwrap());
        assert!(world.snapshot().unwrap().bookmark().is_none());
        world.view().hash()
    };
    let (expected, mut world) = (finish(new()), new());
    for _ in 0..7 {
        assert_eq!(finish(through_bytes(&world)), expected);
        world.step().unwrap();
    }
    // The first stops half way through the spawns, and the second after all of that step's changes.
    for ceiling in [|it: &mut Capacity| it.bodies = 2, |it: &mut Capacity| it.contacts = 2] {
        let (mut world, mut low) = (new(), SCENE_CEILING);
        ceiling(&mut low);
        world.set_ceiling(low);
        assert!((0..3).any(|_| world.step().is_err()));
        assert_eq!(finish(through_bytes(&world)), expected);
    }
}
