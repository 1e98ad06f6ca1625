//! A character's table, in a body or in a change.

use instep::Character;
use instep_math::Real;
use serde::Deserialize;

use crate::value::{Number, Vector, set};

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table, which may be empty")]
pub(super) struct CharacterSpec {
    walk: Option<Vector>,
    max_slope: Option<Number>,
    step_height: Option<Number>,
    snap_distance: Option<Number>,
    push_force: Option<Number>,
    grip: Option<Number>,
    crush_force: Option<Number>,
    turns_with_ground: Option<bool>,
}

impl CharacterSpec {
    /// Keeps what it does not name.
    pub(super) fn over<R: Real>(self, mut character: Character<R>) -> Character<R> {
        character.walk = self.walk.map_or(character.walk, Vector::get);
        set(&mut character.max_slope, self.max_slope);
        set(&mut character.step_height, self.step_height);
        set(&mut character.snap_distance, self.snap_distance);
        set(&mut character.push_force, self.push_force);
        set(&mut character.grip, self.grip);
        set(&mut character.crush_force, self.crush_force);
        character.turns_with_ground = self.turns_with_ground.unwrap_or(character.turns_with_ground);
        character
    }
}
