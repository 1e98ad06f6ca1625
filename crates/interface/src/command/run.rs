//! What `instep run` watches for in every step.

use crate::{BodyId, Tear, View};

/// The body of lowest id whose island gave way in the last step.
pub fn first_softened(view: View<'_>) -> Option<BodyId> {
    dispatch!(view.0, |world| world.bodies().find(|body| body.is_softened()).map(|body| body.id()))
}

/// The soft bodies that were softer in the last step than their properties say.
pub fn softened_soft_bodies(view: View<'_>) -> Vec<BodyId> {
    let mut ids = Vec::new();
    dispatch!(view.0, |world| for soft in world.soft_bodies().filter(|soft| soft.is_softened()) {
        // One that does not move keeps the flag of the last step that it took.
        if world.body(soft.id()).is_ok_and(|body| body.is_enabled() && !body.is_asleep()) {
            ids.push(soft.id());
        }
    });
    ids
}

/// The tears of the last step, without the cost of converting its other events.
pub fn tears(view: View<'_>) -> Vec<Tear> {
    let mut tears = Vec::new();
    dispatch!(view.0, |world| for event in world.events() {
        if let instep::Event::Tore(tear) = event {
            tears.push(*tear);
        }
    });
    tears
}
