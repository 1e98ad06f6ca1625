//! `save`, `restore`, `forget` and `reset`: states that are kept in memory.

use instep_interface::command::serve::memory;
use serde_json::json;

use super::failure::{Failure, Kind, within};
use super::rpc::{Json, Outcome};
use super::session::{Checkpoint, Session};
use super::values::{Name, Named, Nothing};
use super::{limits, recording};
use crate::rows;

/// It replaces any of the same name.
pub(super) fn save(session: &mut Session, Named { name: Name(name) }: Named) -> Outcome {
    let others = session.saves.iter().filter(|(other, _)| **other != name).map(|(_, it)| it);
    within(others.clone().count() + 1, limits::SAVES, "saved states")?;
    let new = session.checkpoint()?;
    let bytes = others.chain([&new]).map(|it| memory(it.snapshot.view())).sum();
    within(bytes, limits::SAVED_BYTES, "bytes of saved states")?;
    session.saves.insert(name, new);
    moment(session)
}

pub(super) fn restore(session: &mut Session, Named { name: Name(name) }: Named) -> Outcome {
    let Checkpoint { snapshot, annex } = session.saves.get(&name).ok_or_else(|| unknown(&name))?;
    session.world.restore(snapshot)?;
    session.annex = annex.clone();
    start_afresh(session)
}

pub(super) fn forget(session: &mut Session, Named { name: Name(name) }: Named) -> Outcome {
    session.saves.remove(&name).ok_or_else(|| unknown(&name))?;
    Json::empty()
}

pub(super) fn reset(session: &mut Session, Nothing {}: Nothing) -> Outcome {
    session.world.restore(&session.source.start.snapshot)?;
    session.annex = session.source.start.annex.clone();
    start_afresh(session)
}

/// Events and drags belong to the time that was left, and their ids may now mean other bodies.
fn start_afresh(session: &mut Session) -> Outcome {
    (session.events, session.drags) = Default::default();
    session.clock.forget_fault();
    recording::confirm(session, memory(session.view()));
    moment(session)
}

/// The result of a method that has only the step and the hash to tell.
pub(super) fn moment(session: &Session) -> Outcome {
    let world = session.view();
    Json::of(&json!({ "step": world.step_count(), "hash": rows::hash(world) }))
}

fn unknown(name: &str) -> Failure {
    Kind::NotFound.because(format_args!("no saved state is named {name:?}"))
}
