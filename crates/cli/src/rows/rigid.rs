//! The rows for rigid bodies, their joints and their contacts.

use std::io::{self, Write};

use instep_import::live::Directory;
use instep_interface::{BodyId, BodyKind, BodyState, JointState, View};
use serde::Serialize;

use super::{Exact, MOST_LISTED, label};

#[derive(Serialize)]
pub(crate) struct BodyRow<'a> {
    pub(crate) id: u64,
    pub(crate) name: Option<&'a str>,
    pub(crate) position: [Exact; 3],
    rotation: [Exact; 4],
    pub(crate) velocity: [Exact; 3],
    angular_velocity: [Exact; 3],
    pub(crate) state: State,
    substeps: u32,
    softened: bool,
}

#[derive(Serialize)]
pub(crate) struct JointRow<'a> {
    id: u64,
    name: Option<&'a str>,
    position: Exact,
    speed: Exact,
    effort: Exact,
    force: [Exact; 3],
    torque: [Exact; 3],
}

/// As its second body feels it.
#[derive(Serialize)]
pub(crate) struct ContactRow<'a> {
    bodies: [u64; 2],
    names: [Option<&'a str>; 2],
    points: Vec<[Exact; 3]>,
    normal: [Exact; 3],
    normal_force: Exact,
    friction_force: [Exact; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum State {
    Awake,
    Asleep,
    Kinematic,
    Static,
    Disabled,
}

impl State {
    const ALL: [Self; 5] =
        [Self::Awake, Self::Asleep, Self::Kinematic, Self::Static, Self::Disabled];

    pub(crate) fn of(body: &BodyState) -> Self {
        match body.kind {
            _ if !body.enabled => Self::Disabled,
            BodyKind::Static => Self::Static,
            BodyKind::Kinematic => Self::Kinematic,
            BodyKind::Dynamic if body.asleep => Self::Asleep,
            BodyKind::Dynamic => Self::Awake,
        }
    }

    pub(crate) fn word(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// How many there are in all, and then in each state.
    pub(crate) fn tally(states: impl Iterator<Item = Self> + Clone) -> String {
        let counts = Self::ALL.into_iter().filter_map(|state| {
            let count = states.clone().filter(|&each| each == state).count();
            (count > 0).then(|| format!(", {count} {}", state.word()))
        });
        format!("{}{}", states.clone().count(), counts.collect::<String>())
    }
}

impl<'a> BodyRow<'a> {
    /// Without the soft ones.
    pub(crate) fn all(names: &'a Directory, world: View<'_>) -> Vec<Self> {
        let soft = world.soft_body_ids();
        let rigid = world.bodies().filter(|body| soft.binary_search(&body.id).is_err());
        rigid.map(|body| Self::of(names, &body)).collect()
    }

    pub(crate) fn of(names: &'a Directory, body: &BodyState) -> Self {
        Self {
            id: body.id.to_bits(),
            name: names.body_name(body.id),
            position: body.pose.position.map(Exact),
            rotation: body.pose.rotation.map(Exact),
            velocity: body.velocity.map(Exact),
            angular_velocity: body.angular_velocity.map(Exact),
            state: State::of(body),
            substeps: body.substeps,
            softened: body.softened,
        }
    }
}

impl<'a> JointRow<'a> {
    pub(crate) fn all(names: &'a Directory, world: View<'_>) -> Vec<Self> {
        let joints = world.joint_ids().into_iter().flat_map(|id| world.joint(id));
        joints.map(|joint| Self::of(names, &joint)).collect()
    }

    pub(crate) fn of(names: &'a Directory, joint: &JointState) -> Self {
        Self {
            id: joint.id.to_bits(),
            name: names.joint_name(joint.id),
            position: Exact(joint.position),
            speed: Exact(joint.speed),
            effort: Exact(joint.effort),
            force: joint.force.map(Exact),
            torque: joint.torque.map(Exact),
        }
    }
}

impl<'a> ContactRow<'a> {
    pub(crate) fn all(names: &'a Directory, world: View<'_>) -> Vec<Self> {
        Self::among(names, world, world.body_ids())
    }

    /// Those that any of these bodies has, each once.
    pub(crate) fn among(names: &'a Directory, world: View<'_>, mut ids: Vec<BodyId>) -> Vec<Self> {
        // Only the second body's side has the forces as a row gives them.
        ids.sort_unstable();
        let is_chosen = |body| ids.binary_search(&body).is_ok();
        let mut seconds = ids.clone();
        if ids.len() < world.body_count() {
            let contacts = ids.iter().flat_map(|&id| world.contacts_of(id)).flatten();
            seconds.extend(contacts.map(|contact| contact.other.body()));
            seconds.sort_unstable();
            seconds.dedup();
        }
        let each = seconds.into_iter().flat_map(|id| world.contacts_of(id)).flatten();
        let rows = each.filter(|contact| contact.other < contact.collider).filter_map(|contact| {
            let bodies = [contact.other.body(), contact.collider.body()];
            bodies.into_iter().any(is_chosen).then(|| Self {
                bodies: bodies.map(BodyId::to_bits),
                names: bodies.map(|body| names.body_name(body)),
                points: contact.points.iter().map(|point| point.map(Exact)).collect(),
                normal: contact.normal.map(Exact),
                normal_force: Exact(contact.normal_force),
                friction_force: contact.friction_force.map(Exact),
            })
        });
        rows.collect()
    }

    pub(crate) fn print_all(contacts: &[Self], out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "\ncontacts: {}", contacts.len())?;
        for Self { bodies, names, normal_force, .. } in contacts.iter().take(MOST_LISTED) {
            let [first, second] = [0, 1].map(|end| label(bodies[end], names[end]));
            writeln!(out, "{:>12.4} N between {first} and {second}", normal_force.to_f64())?;
        }
        if contacts.len() > MOST_LISTED {
            writeln!(out, "        and {} more, which --json lists", contacts.len() - MOST_LISTED)?;
        }
        Ok(())
    }
}
