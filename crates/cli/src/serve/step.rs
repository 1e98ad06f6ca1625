//! `step`: act, step and observe, in one round trip.

use instep_import::live::{Change, Whole};
use instep_interface::command::serve;
use serde::Deserialize;

use super::failure::{Failure, within};
use super::read::{self, Read};
use super::rpc::Outcome;
use super::session::Session;
use super::{limits, recording};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Step {
    steps: Option<Whole>,
    #[serde(default)]
    change: Vec<Change>,
    /// Whether to make the changes before every step, as a force needs, or only before the first.
    #[serde(default)]
    repeat: bool,
    #[serde(default)]
    read: Read,
}

pub(super) fn step(session: &mut Session, Step { steps, change, repeat, read }: Step) -> Outcome {
    let steps = steps.map_or(1, |steps| steps.0);
    within(steps as usize, limits::STEPS as usize, "steps in a request")?;
    if repeat {
        within(change.len().saturating_mul(steps as usize), limits::CHANGES, "repeated changes")?;
    }
    recording::check_room(session, steps, if repeat { change.len() } else { 0 })?;
    apply(session, &change)?;
    for step in 0..steps {
        if step > 0 {
            session.check_time()?;
            apply(session, if repeat { &change } else { &[] })?;
        }
        session.advance()?;
    }
    read::read(session, read).inspect(|_| {
        if steps > 0 {
            session.clock.forget_fault();
        }
    })
}

fn apply(session: &mut Session, changes: &[Change]) -> Result<(), Failure> {
    for (item, change) in changes.iter().enumerate() {
        if item > 0 {
            session.check_time()?;
        }
        serve::change(&mut session.world, &mut session.annex.names, change)
            .map_err(|error| Failure::from(error).at(format_args!("change[{item}]")))?;
    }
    Ok(())
}
