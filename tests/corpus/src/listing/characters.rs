//! Characters.

use instep::CharacterState;
use instep::math::Real;

use super::{ground, maybe, vector, words};

pub(super) fn character<R: Real>(character: &CharacterState<R>) -> Vec<String> {
    let (name, controls) = (words!("character", character.body), character.controls);
    let mut lines = vec![words!(
        name,
        vector(controls.walk),
        controls.max_slope,
        controls.step_height,
        controls.snap_distance,
        controls.push_force,
        "on",
        maybe(character.ground.map(ground)),
        "velocity",
        vector(character.velocity),
        "drift",
        vector(character.drift),
    )];
    let (grip, crush, turns) = (controls.grip, controls.crush_force, controls.turns_with_ground);
    if (grip, crush, turns) != (R::from_int(20), R::from_int(10_000), false) {
        lines.push(words!(name, "grip", grip, "crush", crush, "turns", turns));
    }
    lines.extend(character.is_crushed.then(|| words!(name, "is crushed")));
    lines.extend(character.hits().map(|hit| words!(name, "hit", ground(hit))));
    lines
}
