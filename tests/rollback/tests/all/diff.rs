//! Finding where two runs part.

use instep::fixed::{History, Number, World, real, vec3};
use instep_replay::{Cause, Comparison, Difference, Error, Parting, diff, dump};

use crate::support::*;

fn compare(first: &[u8], second: &[u8]) -> Comparison {
    diff::<Number>(&read(first), &read(second)).unwrap()
}

fn parting(first: &[u8], second: &[u8]) -> Parting {
    compare(first, second).parting.unwrap()
}

fn line(Difference { object, field, values: [first, second], .. }: &Difference) -> String {
    format!("{object} {field}: {first}, {second}")
}

/// A replay of 30 steps, and a dump of the frames 10 to 17, with `plant` done before step 14.
fn replay_and_dump(plant: impl Fn(&mut World)) -> [Vec<u8>; 2] {
    let (mut history, mut dumped) = (History::<8>::new(), Vec::new());
    let replay = record(30, |world, step| {
        if step > 3 {
            history.save(world).unwrap();
        }
        match step {
            14 => plant(world),
            18 => dumped = dump(&history).unwrap(),
            _ => {}
        }
    });
    [replay, dumped]
}

fn damp(world: &mut World) {
    world.set_damping(DOOR, real!(0), real!(0.125)).unwrap();
}

#[test]
fn equal_runs_are_equal_over_the_steps_they_share() {
    let [replay, dumped] = replay_and_dump(|_| {});
    for (other, common) in [(record(22, |_, _| {}), [0, 22]), (dumped, [10, 17])] {
        let comparison = compare(&replay, &other);
        assert_eq!(
            (comparison.common, comparison.parting, comparison.first_other_input),
            (common, None, None)
        );
    }
}

#[test]
fn other_inputs_are_named_with_the_change_and_its_effect() {
    let walk = |speed| replay_and_dump(|world| world.walk(WALKER, vec3!(0, 0, 1) * speed).unwrap());
    let ([first, first_dump], [second, second_dump]) = (walk(real!(1)), walk(real!(1.5)));
    let found = parting(&first, &second);
    assert_eq!((found.step, found.cause, found.reproduces), (14, Cause::Inputs, [Some(true); 2]));
    assert_eq!(line(&found.changes[0]), "change 0 SetCharacter[1].walk.z: 1, 1.5");
    assert!(found.fields.iter().any(|field| line(field) == "character 5 controls.walk.z: 1, 1.5"));
    assert_eq!(parting(&first_dump, &second_dump).cause, Cause::Inputs);
}

#[test]
fn dumps_show_a_planted_corruption_at_its_step() {
    let [healthy, healthy_dump] = replay_and_dump(|_| {});
    let [_, sick_dump] = replay_and_dump(|world| corrupt(world, damp));
    for healthy in [healthy_dump, healthy] {
        let found = parting(&healthy, &sick_dump);
        assert_eq!((found.step, found.cause, found.fields_step), (14, Cause::Simulation, Some(14)));
        assert!(found.fields[0].object == "body 3");
        assert!(found.fields.iter().any(|field| line(field) == "body 3 angular_damping: 0, 0.125"));
    }
}

#[test]
fn a_replay_that_cannot_be_reproduced_is_compared_at_its_next_keyframe() {
    let [healthy, _] = replay_and_dump(|_| {});
    let [sick, _] = replay_and_dump(|world| corrupt(world, damp));
    let found = parting(&healthy, &sick);
    assert_eq!((found.step, found.cause), (14, Cause::Simulation));
    assert_eq!((found.reproduces, found.fields_step), ([Some(true), Some(false)], Some(20)));
    assert!(found.fields.iter().any(|field| line(field) == "body 3 angular_damping: 0, 0.125"));
}

#[test]
fn one_flipped_bit_in_a_cache_is_named() {
    let healthy = stepped(yard(), 5).to_bytes();
    let sick = edited(&healthy, |sections| {
        // The weight of the last contact's third point, before the flags of its unused fourth.
        *sections.get_mut(&CONTACTS).unwrap().iter_mut().nth_back(1).unwrap() ^= 1;
        // The hash that a machine with this fault would have written.
        sections.get_mut(&SETTINGS).unwrap()[2] ^= 1;
    });
    let found = parting(&healthy, &sick);
    assert_eq!((found.step, found.cause, found.fields.len()), (5, Cause::Start, 1));
    assert_eq!(
        found.fields[0].object,
        "the contact of collider 0 of body 0 and collider 0 of body 2"
    );
}

#[test]
fn a_cache_is_shown_by_its_values_and_not_by_its_differences_from_a_prediction() {
    let [first, second] = [vec3!(0.25, 0.5, 0), vec3!(-2, 0.5, 0)].map(|position| {
        let mut world = yard();
        world.set_pose(CRATE, instep::math::Pose::from_position(position)).unwrap();
        stepped(world, 1).to_bytes()
    });
    let lines = Vec::from_iter(parting(&first, &second).fields.iter().map(line));
    let span = "the contact of collider 0 of body 0 and collider 0 of body 1 span.x: 0.25, -2";
    assert!(lines.iter().any(|line| line == span), "{lines:#?}");
}

#[test]
fn an_object_in_one_run_only_is_named() {
    let mut fewer = yard();
    fewer.remove_joint(fewer.joint_at(0).unwrap()).unwrap();
    let found = parting(&yard().to_bytes(), &fewer.to_bytes());
    assert!(
        found.fields.iter().any(|field| field.object == "joint 0" && field.values[1] == "none")
    );
}

#[test]
fn a_game_hash_that_differs_alone_is_told_from_a_physics_desync() {
    let run = |hash| {
        let mut world = yard();
        let recorder = instep_replay::Recorder::start(&mut world, Vec::new()).unwrap();
        world = stepped(world, 2);
        instep_replay::note_game_hash(&mut world, hash).unwrap();
        recorder.finish(&mut world).unwrap()
    };
    let found = parting(&run(1), &run(2));
    assert_eq!((found.step, found.cause), (2, Cause::Game));
}

#[test]
fn files_without_a_common_step_are_refused() {
    let [_, dumped] = replay_and_dump(|_| {});
    let outcome = diff::<Number>(&read(&record(5, |_, _| {})), &read(&dumped));
    assert!(matches!(outcome, Err(Error::NoCommonStep([[0, 5], [10, 17]]))));
}
