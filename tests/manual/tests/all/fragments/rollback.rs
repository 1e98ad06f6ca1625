//! Contexts for `rollback.md` and `replay-tests.md`.

use instep::fixed::*;

use super::Outcome;

type Inputs = [u8; 2];

fn rollback(
    mut world: World,
    play: fn(&mut World, &Inputs) -> Result<(), Error>,
    inputs: Inputs,
    step: u64,
) -> Outcome {
    rollback_rollback!();
    Ok(())
}

fn past_frames(
    history: History<16>,
    step_the_shooter_saw: u64,
    shot: Ray,
    range: Number,
) -> Outcome {
    rollback_rollback_2!();
    rollback_finding_a_desync!();
    Ok(())
}

fn joining(world: World, mut joiner: World, mut known: GeometrySet, ceiling: Capacity) -> Outcome {
    rollback_late_joiners_and_save_games!();
    Ok(())
}

fn recording(
    mut world: World,
    play: fn(&mut World, &Inputs) -> Result<(), Error>,
    inputs: Inputs,
    game_hash: u64,
    confirmed_step: u64,
) -> Outcome {
    rollback_recording!();
    Ok(())
}

#[allow(unnameable_test_items, reason = "the replay is the reader's, so this test must not run")]
fn saved_replay() {
    replay_tests_keeping_a_replay!();
}
