//! `read`: the rows of `instep run --json`, for the objects that are asked for.

use std::collections::BTreeSet;

use instep_import::live::Label;
use instep_interface::View;
use serde::{Deserialize, Serialize};

use super::events::Unread;
use super::failure::{Failure, Kind};
use super::imu::ImuRow;
use super::rays::{self, HitRow, RaySpec};
use super::rpc::{Json, Outcome};
use super::session::Session;
use crate::rows::{self, BodyRow, CharacterRow, ContactRow, Exact, JointRow, SoftRow, VehicleRow};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Read {
    bodies: Choice<Label>,
    joints: Choice<Label>,
    characters: Choice<Label>,
    vehicles: Choice<Label>,
    soft: Choice<Label>,
    /// By the bodies that have them.
    contacts: Choice<Label>,
    imus: Choice<String>,
    rays: Option<Vec<RaySpec>>,
    events: bool,
    world: bool,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected true, or a list of names and ids")]
enum Choice<T> {
    All(bool),
    Some(Vec<T>),
}

#[derive(Serialize)]
struct Reading<'a> {
    step: u64,
    hash: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    bodies: Option<Vec<BodyRow<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    joints: Option<Vec<JointRow<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    characters: Option<Vec<CharacterRow<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    vehicles: Option<Vec<VehicleRow<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    soft: Option<Vec<SoftRow<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    contacts: Option<Vec<ContactRow<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    imus: Option<Vec<ImuRow<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rays: Option<Vec<Option<HitRow<'a>>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    world: Option<WorldRow>,
    #[serde(flatten)]
    events: Option<Unread<'a>>,
}

/// With the keys of a scene's `[world]`, so that it can be sent back.
#[derive(Serialize)]
struct WorldRow {
    gravity: [Exact; 3],
    rate: u32,
    substeps: u32,
    max_substeps: u32,
    bounce_speed: Exact,
    sleep: bool,
    sleep_speed: Exact,
    sleep_time: Exact,
    bounds: [[Exact; 3]; 2],
    collision_events: bool,
}

pub(super) fn read(session: &mut Session, asked: Read) -> Outcome {
    let result = Json::of(&Reading::of(session, &asked)?)?;
    if asked.events {
        session.events.mark_read(session.caller);
    }
    Ok(result)
}

impl<'a> Reading<'a> {
    fn of(session: &'a Session, asked: &Read) -> Result<Self, Failure> {
        let (world, names, annex) = (session.view(), session.names(), &session.annex);
        let touching = asked.contacts.rows(|| world.body_ids(), |label| session.body(label))?;
        Ok(Self {
            step: world.step_count(),
            hash: rows::hash(world),
            bodies: asked.bodies.rows(
                || BodyRow::all(names, world),
                |label| Ok(BodyRow::of(names, &world.body(names.body(label)?)?)),
            )?,
            joints: asked.joints.rows(
                || JointRow::all(names, world),
                |label| Ok(JointRow::of(names, &world.joint(names.joint(label)?)?)),
            )?,
            characters: asked.characters.rows(
                || CharacterRow::all(names, world),
                |label| Ok(CharacterRow::of(names, world, session.body(label)?)?),
            )?,
            vehicles: asked.vehicles.rows(
                || VehicleRow::all(names, world),
                |label| Ok(VehicleRow::of(names, &world.vehicle(session.body(label)?)?)),
            )?,
            soft: asked.soft.rows(
                || annex.soft.rows(names, world),
                |label| Ok(annex.soft.row(names, world, session.body(label)?)?),
            )?,
            contacts: touching.map(|bodies| ContactRow::among(names, world, bodies)),
            imus: asked.imus.rows(|| annex.imus.rows(), |name| annex.imus.row(name))?,
            rays: asked.rays.as_deref().map(|rays| rays::cast(session, rays)).transpose()?,
            world: asked.world.then(|| WorldRow::of(world)),
            events: asked.events.then(|| session.events.unread(session.caller, names)),
        })
    }
}

impl<T> Default for Choice<T> {
    fn default() -> Self {
        Self::All(false)
    }
}

impl<T: Ord> Choice<T> {
    /// All in order of id, or some in the order asked.
    fn rows<Row>(
        &self,
        all: impl FnOnce() -> Vec<Row>,
        one: impl Fn(&T) -> Result<Row, Failure>,
    ) -> Result<Option<Vec<Row>>, Failure> {
        match self {
            Self::All(is_asked) => Ok(is_asked.then(all)),
            // Or a short request could have a large object copied a million times.
            Self::Some(chosen) if BTreeSet::from_iter(chosen).len() < chosen.len() => {
                Err(Kind::InvalidParams.because("a list to read has the same object twice"))
            }
            Self::Some(chosen) => chosen.iter().map(one).collect::<Result<_, _>>().map(Some),
        }
    }
}

impl WorldRow {
    fn of(world: View<'_>) -> Self {
        let settings = world.settings();
        Self {
            gravity: settings.gravity.map(Exact),
            rate: settings.rate,
            substeps: settings.substeps,
            max_substeps: settings.max_substeps,
            bounce_speed: Exact(settings.bounce_speed),
            sleep: settings.sleep,
            sleep_speed: Exact(settings.sleep_speed),
            sleep_time: Exact(settings.sleep_time),
            bounds: world.bounds().map(|corner| corner.map(Exact)),
            collision_events: world.has_collision_events(),
        }
    }
}
