//! Reads characters from users' files, which may lack the later fields.
//!
//! `R` need not be a `Real` here, so a missing number is made by reading a whole one.

use instep_math::Vec3;
use serde::de::{Deserialize, Deserializer, Error, IntoDeserializer};

use super::{Character, CharacterState, DEFAULT_CRUSH_FORCE, DEFAULT_GRIP, Ground, MAX_HITS};
use crate::base::id::BodyId;

/// Reads a `T` itself, as a format without names holds it.
fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(from: D) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}

fn whole<'de, R: Deserialize<'de>, E: Error>(number: i32) -> Result<R, E> {
    R::deserialize(number.into_deserializer())
}

#[derive(serde::Deserialize)]
#[serde(rename = "Character", bound = "R: Deserialize<'de>")]
struct Controls<R> {
    walk: Vec3<R>,
    max_slope: R,
    step_height: R,
    snap_distance: R,
    push_force: R,
    #[serde(default, deserialize_with = "present")]
    grip: Option<R>,
    #[serde(default, deserialize_with = "present")]
    crush_force: Option<R>,
    #[serde(default)]
    turns_with_ground: bool,
}

impl<'de, R: Deserialize<'de>> Deserialize<'de> for Character<R> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let read = Controls::deserialize(from)?;
        Ok(Self {
            walk: read.walk,
            max_slope: read.max_slope,
            step_height: read.step_height,
            snap_distance: read.snap_distance,
            push_force: read.push_force,
            grip: read.grip.map_or_else(|| whole(DEFAULT_GRIP), Ok)?,
            crush_force: read.crush_force.map_or_else(|| whole(DEFAULT_CRUSH_FORCE), Ok)?,
            turns_with_ground: read.turns_with_ground,
        })
    }
}

#[derive(serde::Deserialize)]
#[serde(rename = "CharacterState", bound = "R: Deserialize<'de>")]
struct State<R> {
    body: BodyId,
    controls: Character<R>,
    ground: Option<Ground<R>>,
    velocity: Vec3<R>,
    drift: Vec3<R>,
    #[serde(default)]
    is_crushed: bool,
    #[serde(default, deserialize_with = "present")]
    skid: Option<Vec3<R>>,
    load: Option<Vec3<R>>,
    #[serde(default)]
    hits: [Option<Ground<R>>; MAX_HITS],
}

impl<'de, R: Deserialize<'de>> Deserialize<'de> for CharacterState<R> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let State { body, controls, ground, velocity, drift, is_crushed, skid, load, hits } =
            State::deserialize(from)?;
        let skid =
            skid.map_or_else(|| Ok(Vec3 { x: whole(0)?, y: whole(0)?, z: whole(0)? }), Ok)?;
        Ok(Self { body, controls, ground, velocity, drift, is_crushed, skid, load, hits })
    }
}
