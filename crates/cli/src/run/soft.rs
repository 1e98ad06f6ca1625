//! The rows of a report for soft bodies, and what is noted of them between reports.

use std::collections::BTreeMap;
use std::io;

use instep_interface::command::run::{softened_soft_bodies, tears};
use instep_interface::{BodyId, Error, Number, Scene, View};
use serde::Serialize;

use super::frame::{MOST_LISTED, State, label};
use crate::console::Console;

#[derive(Serialize)]
pub(super) struct SoftRow<'a> {
    pub(super) id: u32,
    pub(super) name: Option<&'a str>,
    /// Of its centre of mass, as is the velocity.
    pub(super) position: [f64; 3],
    pub(super) velocity: [f64; 3],
    pub(super) state: State,
    substeps: u32,
    softened: bool,
    softened_steps: u64,
    points: Vec<[f64; 3]>,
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
#[derive(Default)]
pub(super) struct SoftLog(BTreeMap<BodyId, History>);

#[derive(Default)]
struct History {
    /// The first step in which it needed more substeps than it may have, and how many such there were.
    softened: Option<(u64, u64)>,
    tears: Vec<TearRow>,
}

impl SoftLog {
    /// Call it after each step.
    pub(super) fn note(&mut self, world: View<'_>) {
        let step = world.step_count();
        for id in softened_soft_bodies(world) {
            self.0.entry(id).or_default().softened.get_or_insert((step, 0)).1 += 1;
        }
        for tear in tears(world) {
            let row = TearRow { step, element: tear.element, count: tear.count };
            self.0.entry(tear.body).or_default().tears.push(row);
        }
    }

    pub(super) fn rows<'a>(&self, scene: &'a Scene, world: View<'_>) -> Vec<SoftRow<'a>> {
        world.soft_body_ids().into_iter().flat_map(|id| self.row(scene, world, id)).collect()
    }

    fn row<'a>(&self, scene: &'a Scene, world: View<'_>, id: BodyId) -> Result<SoftRow<'a>, Error> {
        let (body, soft, history) = (world.body(id)?, world.soft_body(id)?, self.0.get(&id));
        let points = world.particle_positions(id)?;
        Ok(SoftRow {
            id: id.index(),
            name: scene.body_name(id),
            position: body.pose.position.map(Number::to_f64),
            velocity: body.velocity.map(Number::to_f64),
            state: State::of(&body),
            substeps: soft.substeps,
            softened: soft.softened,
            softened_steps: history.and_then(|past| past.softened).map_or(0, |(_, steps)| steps),
            points: points.into_iter().map(|point| point.map(Number::to_f64)).collect(),
            pinned: world.pins(id)?.iter().map(|pin| pin.particle).collect(),
            torn: world.torn(id)?,
            tears: history.map(|past| past.tears.clone()).unwrap_or_default(),
        })
    }

    /// Tells people of the bodies that tore, or were softer than the scene says.
    pub(super) fn print(&self, scene: &Scene, console: &mut Console) -> io::Result<()> {
        for (id, History { softened, tears }) in self.0.iter().take(MOST_LISTED) {
            let name = label(id.index(), scene.body_name(*id));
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
