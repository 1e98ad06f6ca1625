//! The rows for soft bodies, and what is noted of them between reports.

use std::collections::BTreeMap;
use std::io;

use instep_import::live::Directory;
use instep_interface::command::run::{softened_soft_bodies, tears};
use instep_interface::{BodyId, Error, View};
use serde::Serialize;

use super::{Exact, MOST_LISTED, State, label};
use crate::console::Console;

#[derive(Serialize)]
pub(crate) struct SoftRow<'a> {
    pub(crate) id: u64,
    pub(crate) name: Option<&'a str>,
    /// Of its centre of mass, as is the velocity.
    pub(crate) position: [Exact; 3],
    pub(crate) velocity: [Exact; 3],
    pub(crate) state: State,
    substeps: u32,
    softened: bool,
    softened_steps: u64,
    points: Vec<[Exact; 3]>,
    pinned: Vec<u32>,
    torn: Vec<u32>,
    tears: Vec<TearRow>,
}

#[derive(Clone, Copy, Serialize)]
struct TearRow {
    step: u64,
    element: u32,
    count: u32,
}

/// What has befallen each soft body so far.
#[derive(Clone, Default)]
pub(crate) struct SoftLog(BTreeMap<BodyId, History>);

#[derive(Clone, Default)]
struct History {
    /// The first step in which it needed more substeps than it may have, and how many such there were.
    softened: Option<(u64, u64)>,
    tears: Vec<TearRow>,
}

impl SoftLog {
    /// Call it after each step.
    pub(crate) fn note(&mut self, world: View<'_>) {
        let step = world.step_count();
        for id in softened_soft_bodies(world) {
            self.0.entry(id).or_default().softened.get_or_insert((step, 0)).1 += 1;
        }
        for tear in tears(world) {
            let row = TearRow { step, element: tear.element, count: tear.count };
            self.0.entry(tear.body).or_default().tears.push(row);
        }
    }

    pub(crate) fn rows<'a>(&self, names: &'a Directory, world: View<'_>) -> Vec<SoftRow<'a>> {
        world.soft_body_ids().into_iter().flat_map(|id| self.row(names, world, id)).collect()
    }

    pub(crate) fn row<'a>(
        &self,
        names: &'a Directory,
        world: View<'_>,
        id: BodyId,
    ) -> Result<SoftRow<'a>, Error> {
        let (body, soft, history) = (world.body(id)?, world.soft_body(id)?, self.0.get(&id));
        let points = world.particle_positions(id)?;
        Ok(SoftRow {
            id: id.to_bits(),
            name: names.body_name(id),
            position: body.pose.position.map(Exact),
            velocity: body.velocity.map(Exact),
            state: State::of(&body),
            substeps: soft.substeps,
            softened: soft.softened,
            softened_steps: history.and_then(|past| past.softened).map_or(0, |(_, steps)| steps),
            points: points.into_iter().map(|point| point.map(Exact)).collect(),
            pinned: world.pins(id)?.iter().map(|pin| pin.particle).collect(),
            torn: world.torn(id)?,
            tears: history.map(|past| past.tears.clone()).unwrap_or_default(),
        })
    }

    /// Tells people of the bodies that tore, or were softer than the scene says.
    pub(crate) fn print(&self, names: &Directory, console: &mut Console) -> io::Result<()> {
        for (id, History { softened, tears }) in self.0.iter().take(MOST_LISTED) {
            let name = label(id.to_bits(), names.body_name(*id));
            if let Some((first, steps)) = softened {
                console.line(format_args!(
                    "{name} was at its ceiling of substeps, and softer than its stiffness says, in \
                     {steps} of the steps: first in step {first}. Raise its `max_substeps` or the \
                     `rate`, or give it fewer particles or more mass"
                ))?;
            }
            if let Some(first) = tears.first() {
                let lost: u64 = tears.iter().map(|tear| u64::from(tear.count)).sum();
                console.line(format_args!(
                    "{name} tore in step {}, at element {}, and has lost {lost} of its elements",
                    first.step, first.element
                ))?;
            }
        }
        match self.0.len().saturating_sub(MOST_LISTED) {
            0 => Ok(()),
            more => {
                console.line(format_args!("{more} more tore or were softened, which --json lists"))
            }
        }
    }
}
