//! One report of `instep run`: the rigid and soft bodies, joints and contacts after a step.

use std::io::{self, Write};
use std::time::Duration;

use instep_import::live::Directory;
use instep_interface::View;
use serde::Serialize;

use crate::console::Console;
use crate::rows::{
    self, BodyRow, CharacterRow, ContactRow, Exact, JointRow, MOST_LISTED, SoftLog, SoftRow, State,
    VehicleRow,
};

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

impl<'a> Frame<'a> {
    pub(super) fn of(
        names: &'a Directory,
        world: View<'_>,
        stepping: Duration,
        softened_steps: u64,
        log: &SoftLog,
        with_contacts: bool,
    ) -> Self {
        Self {
            step: world.step_count(),
            hash: rows::hash(world),
            softened_steps,
            step_seconds: stepping.as_secs_f64(),
            bodies: BodyRow::all(names, world),
            joints: JointRow::all(names, world),
            characters: CharacterRow::all(names, world),
            vehicles: VehicleRow::all(names, world),
            soft: log.rows(names, world),
            contacts: with_contacts.then(|| ContactRow::all(names, world)),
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
        for (id, name, position, velocity, state) in movers.iter().take(MOST_LISTED) {
            let [x, y, z] = position.map(Exact::to_f64);
            let name = name.unwrap_or_default().escape_debug().to_string();
            let speed = instep_math::Vec3::from_array(velocity.map(Exact::to_f64)).length();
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
