//! One report of `instep run`: the rigid and soft bodies, joints and contacts after a step.

use std::io::{self, Write};
use std::time::Duration;

use instep_interface::{BodyKind, BodyState, Number, Scene, View};
use serde::Serialize;

use super::riders::{CharacterRow, VehicleRow};
use super::soft::{SoftLog, SoftRow};
use crate::console::Console;

/// The most bodies, and the most contacts, that the report for people lists.
pub(super) const MOST_LISTED: usize = 12;

#[derive(Serialize)]
pub(super) struct Frame<'a> {
    step: u64,
    hash: String,
    step_seconds: f64,
    softened_steps: u64,
    bodies: Vec<BodyRow<'a>>,
    joints: Vec<JointRow<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    characters: Vec<CharacterRow<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    vehicles: Vec<VehicleRow<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    soft: Vec<SoftRow<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    contacts: Option<Vec<ContactRow<'a>>>,
}

#[derive(Serialize)]
struct BodyRow<'a> {
    id: u32,
    name: Option<&'a str>,
    position: [f64; 3],
    rotation: [f64; 4],
    velocity: [f64; 3],
    angular_velocity: [f64; 3],
    state: State,
    substeps: u32,
    softened: bool,
}

#[derive(Serialize)]
struct JointRow<'a> {
    id: u32,
    name: Option<&'a str>,
    position: f64,
    speed: f64,
    effort: f64,
    force: [f64; 3],
    torque: [f64; 3],
}

/// As its second body feels it.
#[derive(Serialize)]
struct ContactRow<'a> {
    bodies: [u32; 2],
    names: [Option<&'a str>; 2],
    points: Vec<[f64; 3]>,
    normal: [f64; 3],
    normal_force: f64,
    friction_force: [f64; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum State {
    Awake,
    Asleep,
    Kinematic,
    Static,
    Disabled,
}

impl State {
    const ALL: [Self; 5] =
        [Self::Awake, Self::Asleep, Self::Kinematic, Self::Static, Self::Disabled];

    pub(super) fn of(body: &BodyState) -> Self {
        match body.kind {
            _ if !body.enabled => Self::Disabled,
            BodyKind::Static => Self::Static,
            BodyKind::Kinematic => Self::Kinematic,
            BodyKind::Dynamic if body.asleep => Self::Asleep,
            BodyKind::Dynamic => Self::Awake,
        }
    }

    fn word(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// How many there are in all, and then in each state.
    fn tally(states: impl Iterator<Item = Self> + Clone) -> String {
        let counts = Self::ALL.into_iter().filter_map(|state| {
            let count = states.clone().filter(|&each| each == state).count();
            (count > 0).then(|| format!(", {count} {}", state.word()))
        });
        format!("{}{}", states.clone().count(), counts.collect::<String>())
    }
}

impl<'a> Frame<'a> {
    pub(super) fn of(
        scene: &'a Scene,
        world: View<'_>,
        stepping: Duration,
        softened_steps: u64,
        log: &SoftLog,
        with_contacts: bool,
    ) -> Self {
        let soft = log.rows(scene, world);
        let is_rigid =
            |body: &BodyState| soft.binary_search_by_key(&body.id.index(), |row| row.id).is_err();
        let bodies = world.bodies().filter(is_rigid).map(|body| BodyRow {
            id: body.id.index(),
            name: scene.body_name(body.id),
            position: body.pose.position.map(Number::to_f64),
            rotation: body.pose.rotation.map(Number::to_f64),
            velocity: body.velocity.map(Number::to_f64),
            angular_velocity: body.angular_velocity.map(Number::to_f64),
            state: State::of(&body),
            substeps: body.substeps,
            softened: body.softened,
        });
        let joints = world.joint_ids().into_iter().filter_map(|id| world.joint(id).ok());
        let joints = joints.map(|joint| JointRow {
            id: joint.id.index(),
            name: scene.joint_name(joint.id),
            position: joint.position.to_f64(),
            speed: joint.speed.to_f64(),
            effort: joint.effort.to_f64(),
            force: joint.force.map(Number::to_f64),
            torque: joint.torque.map(Number::to_f64),
        });
        let (step, hash) = (world.step_count(), format!("{:016x}", world.hash()));
        Self {
            step,
            hash,
            softened_steps,
            step_seconds: stepping.as_secs_f64(),
            bodies: bodies.collect(),
            joints: joints.collect(),
            characters: CharacterRow::all(scene, world),
            vehicles: VehicleRow::all(scene, world),
            soft,
            contacts: with_contacts.then(|| ContactRow::all(scene, world)),
        }
    }

    /// One line.
    pub(super) fn print_briefly(&self, console: &mut Console) -> io::Result<()> {
        if console.json {
            console.json_line(self)
        } else {
            console.line(format_args!("step {}  hash {}", self.step, self.hash))
        }
    }

    /// A table of the bodies that can move, named ones first, and a summary.
    pub(super) fn print_outcome(&self, scalar: &str, out: &mut Console) -> io::Result<()> {
        let soft = self.soft.iter().map(|it| (it.id, it.name, it.position, it.velocity, it.state));
        let rigid = self.bodies.iter().filter(|body| body.state != State::Static);
        let rigid = rigid.map(|it| (it.id, it.name, it.position, it.velocity, it.state));
        let mut movers: Vec<_> = soft.chain(rigid).collect();
        movers.sort_by_key(|(_, name, ..)| name.is_none());
        writeln!(
            out,
            "{:>6}  {:<16} {:>10} {:>10} {:>10} {:>10}  state",
            "id", "name", "x", "y", "z", "speed"
        )?;
        for (id, name, [x, y, z], velocity, state) in movers.iter().take(MOST_LISTED) {
            let name = name.unwrap_or_default().escape_debug().to_string();
            let speed = instep_math::Vec3::from_array(*velocity).length();
            writeln!(
                out,
                "{id:>6}  {name:<16} {x:>10.4} {y:>10.4} {z:>10.4} {speed:>10.4}  {}",
                state.word()
            )?;
        }
        if movers.len() > MOST_LISTED {
            writeln!(out, "        and {} more, which --json lists", movers.len() - MOST_LISTED)?;
        }
        if let Some(contacts) = &self.contacts {
            ContactRow::print_all(contacts, out)?;
        }
        writeln!(out, "\nbodies: {}", State::tally(self.bodies.iter().map(|body| body.state)))?;
        if !self.soft.is_empty() {
            writeln!(
                out,
                "soft bodies: {}",
                State::tally(self.soft.iter().map(|soft| soft.state))
            )?;
        }
        writeln!(out, "stepped in {scalar} for {:.3} s", self.step_seconds)
    }
}

impl<'a> ContactRow<'a> {
    fn all(scene: &'a Scene, world: View<'_>) -> Vec<Self> {
        let each = world.body_ids().into_iter().flat_map(|id| world.contacts_of(id)).flatten();
        let rows = each.filter(|contact| contact.other < contact.collider).map(|contact| {
            let bodies = [contact.other.body(), contact.collider.body()];
            Self {
                bodies: bodies.map(|body| body.index()),
                names: bodies.map(|body| scene.body_name(body)),
                points: contact.points.iter().map(|point| point.map(Number::to_f64)).collect(),
                normal: contact.normal.map(Number::to_f64),
                normal_force: contact.normal_force.to_f64(),
                friction_force: contact.friction_force.map(Number::to_f64),
            }
        });
        rows.collect()
    }

    fn print_all(contacts: &[Self], out: &mut Console) -> io::Result<()> {
        writeln!(out, "\ncontacts: {}", contacts.len())?;
        for Self { bodies, names, normal_force, .. } in contacts.iter().take(MOST_LISTED) {
            let [first, second] = [0, 1].map(|end| label(bodies[end], names[end]));
            writeln!(out, "{normal_force:>12.4} N between {first} and {second}")?;
        }
        if contacts.len() > MOST_LISTED {
            writeln!(out, "        and {} more, which --json lists", contacts.len() - MOST_LISTED)?;
        }
        Ok(())
    }
}

/// What people are told that a body is called.
pub(super) fn label(index: u32, name: Option<&str>) -> String {
    name.map_or_else(|| format!("body {index}"), |name| format!("{name:?}"))
}
