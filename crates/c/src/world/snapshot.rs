//! Saving a world and going back to it. A world's lock is always taken before a snapshot's.

use instep_interface::{Bookmark, Snapshot, scalar_name};

use super::handles::{Table, WORLDS, WorldId};
use super::numbers::SCALAR;
use crate::pointers::{List, input};
use crate::status::{Code, Refusal, Status, call};

/// Names a saved world within this process. Zero names none.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SnapshotId {
    pub bits: u64,
}

static SNAPSHOTS: Table<Snapshot> = Table::new("snapshot");

/// Saves all of a world that bears on its future, in a new snapshot.
#[unsafe(no_mangle)]
pub extern "C" fn instep_snapshot_create(
    world: WorldId,
    snapshot: Option<&mut SnapshotId>,
) -> Status {
    call(|| {
        let snapshot = given!(snapshot)?;
        snapshot.bits =
            SNAPSHOTS.insert(WORLDS.read(world.bits, |held| Ok(held.world.snapshot()?))?);
        Ok(())
    })
}

/// Frees a snapshot.
#[unsafe(no_mangle)]
pub extern "C" fn instep_snapshot_destroy(snapshot: SnapshotId) -> Status {
    call(|| SNAPSHOTS.remove(snapshot.bits))
}

/// Saves a world over an older snapshot, whose memory it reuses.
#[unsafe(no_mangle)]
pub extern "C" fn instep_world_save(world: WorldId, snapshot: SnapshotId) -> Status {
    call(|| {
        WORLDS.read(world.bits, |held| {
            SNAPSHOTS.write(snapshot.bits, |saved| Ok(held.world.save(saved)?))
        })
    })
}

/// Goes back to a snapshot of this or any other world. Ids, sleep and events come back too. A
/// recording takes back the steps since then, unless they are confirmed.
#[unsafe(no_mangle)]
pub extern "C" fn instep_world_restore(world: WorldId, snapshot: SnapshotId) -> Status {
    world.change(|world| SNAPSHOTS.read(snapshot.bits, |saved| Ok(world.restore(saved)?)))
}

/// Lists a snapshot's state as portable bytes. They only name its hulls, meshes and soft shapes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_snapshot_state_bytes(
    snapshot: SnapshotId,
    bytes: *mut u8,
    capacity: usize,
    count: Option<&mut usize>,
) -> Status {
    call(|| {
        // SAFETY: the caller's list.
        let list = unsafe { List::new(bytes, capacity, count) }?;
        list.fill(SNAPSHOTS.read(snapshot.bits, |saved| Ok(saved.view().to_bytes()))?.into_iter())
    })
}

/// Lists the geometry that those bytes name, as portable bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_snapshot_geometry_bytes(
    snapshot: SnapshotId,
    bytes: *mut u8,
    capacity: usize,
    count: Option<&mut usize>,
) -> Status {
    call(|| {
        // SAFETY: the caller's list.
        let list = unsafe { List::new(bytes, capacity, count) }?;
        list.fill(
            SNAPSHOTS
                .read(snapshot.bits, |saved| Ok(saved.view().geometry_to_bytes()?))?
                .into_iter(),
        )
    })
}

/// Reads such bytes, from any language, as a new snapshot for `world`. A world of primitives needs no
/// geometry. Bytes hold no scene, so if `world` was loaded from one, the snapshot goes on with that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_snapshot_from_bytes(
    world: WorldId,
    state: *const u8,
    state_count: usize,
    geometry: *const u8,
    geometry_count: usize,
    snapshot: Option<&mut SnapshotId>,
) -> Status {
    call(|| {
        // SAFETY: the caller's arrays.
        let (state, geometry) =
            unsafe { (input(state, state_count)?, input(geometry, geometry_count)?) };
        let snapshot = given!(snapshot)?;
        let scene = WORLDS.read(world.bits, |held| Ok(held.world.scene().cloned()))?;
        let mut saved = Snapshot::from_bytes(state, (!geometry.is_empty()).then_some(geometry))?;
        let scalar = saved.view().scalar();
        if scalar != SCALAR {
            let message = format!("the snapshot is in {}, not fixed", scalar_name(scalar));
            return Err(Refusal::new(Code::OtherScalar, message));
        }
        if let Some(scene) = scene {
            saved.resume(scene, Bookmark::BEFORE_STEP)?;
        }
        snapshot.bits = SNAPSHOTS.insert(saved);
        Ok(())
    })
}
