//! What `instep serve` does to a running world with a scene's tables.
//!
//! Unlike the rest of this crate's calls, these may be refused half way. The server rolls back.

use std::path::Path;
use std::sync::Arc;

use instep_import::live::{Added, Additions, Allowance, Change, Directory};

use crate::{Error, View, World};

/// Adds objects, whose paths are relative to a folder, and enters their names.
pub fn add(
    world: &mut World,
    names: &mut Directory,
    additions: &Additions,
    source: (&Path, Allowance),
) -> Result<Added, Error> {
    Ok(dispatch!(&mut world.state, |state| additions.apply(source, names, &mut state.world))?)
}

/// Makes one change.
pub fn change(world: &mut World, names: &mut Arc<Directory>, change: &Change) -> Result<(), Error> {
    Ok(dispatch!(&mut world.state, |state| change.apply(names, &mut state.world))?)
}

/// The bytes of a world's buffers, without the geometry that it shares.
pub fn memory(view: View<'_>) -> usize {
    dispatch!(view.0, |world| world.memory())
}

/// The triangles and convex parts of all its colliders. What they share is counted for each.
pub fn part_count(view: View<'_>) -> usize {
    let mut count = 0_usize;
    dispatch!(view.0, |world| for body in world.bodies() {
        for (_, collider) in world.colliders(body.id()) {
            count = count.saturating_add(collider.geometry.shape().part_count() as usize);
        }
    });
    count
}
