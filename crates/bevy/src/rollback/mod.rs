//! Rollback with bevy_ggrs.
//!
//! bevy_ggrs restores the components. This module restores the world and the [`Bridge`] with them, and
//! then corrects each entity that they name, since one that is respawned has a new number.
//!
//! It matches entities by `RollbackId`, and not by `RollbackEntityMap`. That map points the wrong way for an
//! entity that is respawned and then restored from the same snapshot again, and bevy_ggrs does not apply
//! it to the components of the entities that it has just respawned.

mod props;
mod scene;

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemChangeTick;
use bevy_ggrs::{
    AdvanceWorld, AdvanceWorldSystems, GgrsSnapshots, LoadWorld, LoadWorldSystems, LocalPlayers,
    Rollback, RollbackApp, RollbackFrameCount, RollbackFrameRate, SaveWorld, SaveWorldSystems,
};
use bevy_time::Time;
use instep::fixed::Snapshot;

use self::scene::{FrameStart, Nodes, Scene};
use crate::components::{
    AttachedCollider, CharacterController, FollowTransform, RigidBody, Serial, VehicleController,
};
use crate::joint::BodyJoint;
use crate::physics::{Bridge, Physics};
use crate::plugin::{PhysicsSystems, add_physics, period, settle};
use crate::transforms::Overstep;

/// Takes the place of [`InstepPlugin`](crate::InstepPlugin) in an app that has a `GgrsPlugin`.
///
/// It steps the world after each run of `GgrsSchedule`, and keeps `RollbackFrameRate` at the world's
/// rate. It rolls back the world and this crate's components, gives their entities `Rollback`, and adds
/// the world's hash to the checksum. Add it before any of those entities is spawned.
///
/// For each entity with `Rollback` it also restores the parent, and undoes what `GgrsSchedule` did to the
/// `Transform`.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct InstepRollbackPlugin;

type Frames = GgrsSnapshots<Physics, Frame>;

/// What is saved of one frame.
struct Frame {
    world: Snapshot,
    bridge: Bridge,
    scene: Scene,
    saved_at: Tick,
}

impl Plugin for InstepRollbackPlugin {
    fn build(&self, app: &mut App) {
        add_physics(app, AdvanceWorld);
        let step = PhysicsSystems::Step.after(AdvanceWorldSystems::Main);
        let save = (Frames::sync_depth, Frames::discard_old_snapshots, save).chain();
        let start = (settle(), props::note_scenery, scene::note_start).chain();
        let finish = (scene::note_moves, props::note_origins);
        let spare =
            (props::release, scene::detach_adopted).after(LoadWorldSystems::EntityResurrect);
        let restore = (scene::restore_parents, scene::restore_transforms, scene::restore_serials);
        let load = (load, restore).chain_ignore_deferred();
        let measure = measure_overstep.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop);
        app.register_required_components::<Serial, Rollback>()
            .rollback_component_with_clone::<RigidBody>()
            .rollback_component_with_clone::<AttachedCollider>()
            .rollback_component_with_copy::<BodyJoint>()
            .rollback_component_with_copy::<CharacterController>()
            .rollback_component_with_clone::<VehicleController>()
            .rollback_component_with_copy::<FollowTransform>()
            .checksum_resource::<Physics>(|physics| physics.world.hash())
            .init_resource::<Frames>()
            .init_resource::<FrameStart>()
            .init_resource::<props::Scenery>()
            .add_observer(scene::note_removal)
            .configure_sets(AdvanceWorld, step.before(AdvanceWorldSystems::Last))
            .add_systems(PreStartup, require_ggrs)
            .add_systems(First, keep_rate)
            .add_systems(AdvanceWorld, start.in_set(AdvanceWorldSystems::First))
            .add_systems(AdvanceWorld, finish.in_set(AdvanceWorldSystems::Last))
            .add_systems(SaveWorld, save.in_set(SaveWorldSystems::Snapshot))
            .add_systems(LoadWorld, spare.before(LoadWorldSystems::Entity))
            .add_systems(LoadWorld, load.in_set(LoadWorldSystems::Mapping))
            .add_systems(RunFixedMainLoop, measure.before(PhysicsSystems::Interpolate));
    }
}

/// The two plugins may be added in either order, so this waits for the app to start.
fn require_ggrs(players: Option<Res<LocalPlayers>>) {
    assert!(players.is_some(), "`InstepRollbackPlugin` needs a `GgrsPlugin` in the same app");
}

fn save(
    physics: Res<Physics>,
    count: Res<RollbackFrameCount>,
    nodes: Nodes<'_, '_>,
    ticks: SystemChangeTick,
    mut frames: ResMut<Frames>,
) {
    let frame = Frame {
        world: physics.world.snapshot(),
        bridge: physics.bridge.clone(),
        scene: nodes.save(),
        saved_at: ticks.this_run(),
    };
    frames.push(count.0, frame);
}

/// Leaves the loaded frame as the latest in [`Frames`].
fn load(
    mut physics: ResMut<Physics>,
    mut frames: ResMut<Frames>,
    count: Res<RollbackFrameCount>,
    nodes: Nodes<'_, '_>,
    mut joints: Query<&mut BodyJoint>,
) {
    let frame = frames.rollback(count.0).get();
    let Physics { world, bridge } = &mut *physics;
    bridge.clone_from(&frame.bridge);
    bridge.refusals.check(None, world.restore(&frame.world));

    let mut renumbered = nodes.renumbered(&frame.scene);
    if !renumbered.is_empty() {
        bridge.map_entities(&mut renumbered);
        joints.iter_mut().for_each(|mut joint| joint.map_entities(&mut renumbered));
    }
}

fn keep_rate(physics: Res<Physics>, mut commands: Commands, rate: Option<Res<RollbackFrameRate>>) {
    let wanted = physics.world.settings().rate as usize;
    if rate.is_none_or(|rate| rate.0 != wanted) {
        commands.insert_resource(RollbackFrameRate(wanted));
    }
}

/// bevy_ggrs keeps its accumulator to itself, so this keeps one like it: the time that has passed, less
/// that of the frames that were played. Holding it within one step lets it recover from a stall.
fn measure_overstep(
    physics: Res<Physics>,
    time: Res<Time>,
    count: Res<RollbackFrameCount>,
    mut overstep: ResMut<Overstep>,
    mut last: Local<(i32, Duration)>,
) {
    let (period, (last_count, last_lag)) = (period(&physics), *last);
    let played = u32::try_from(count.0.wrapping_sub(last_count)).unwrap_or(0);
    let lag = (last_lag + time.delta()).saturating_sub(period * played).min(period);
    *last = (count.0, lag);
    overstep.0 = lag.div_duration_f64(period);
}
