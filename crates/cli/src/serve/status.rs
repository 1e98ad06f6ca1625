//! `status`: what the server is doing.

use instep_interface::{SIMULATION_VERSION, scalar_name};
use serde_json::json;

use super::rpc::{Json, Outcome};
use super::session::Session;
use super::values::Nothing;
use crate::rows;

pub(super) fn status(session: &mut Session, Nothing {}: Nothing) -> Outcome {
    let (world, folder) = (session.view(), &session.rules.folder);
    Json::of(&json!({
        "step": world.step_count(),
        "hash": rows::hash(world),
        "scalar": scalar_name(world.scalar()),
        "simulation": SIMULATION_VERSION,
        "path": session.source.path.as_deref().map(|path| folder.spell(path)),
        "steps": session.world.scene().map(|scene| scene.steps()),
        "running": session.clock.is_running(),
        "speed": session.clock.speed(),
        "fault": session.clock.fault(),
        "saved": Vec::from_iter(session.saves.keys()),
        "recording": session.recording.as_ref().map(|recording| recording.summary(folder)),
    }))
}
