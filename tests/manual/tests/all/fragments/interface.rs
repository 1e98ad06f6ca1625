//! Contexts for `interface.md`.

use std::sync::Arc;

use instep_interface::*;

use super::Outcome;

fn robots_and_soft_bodies(mut world: World) -> Outcome {
    interface_robots!();
    interface_soft_bodies!();
    Ok(())
}
