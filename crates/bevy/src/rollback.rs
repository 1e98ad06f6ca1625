//! Rollback with bevy_ggrs.
//!
//! bevy_ggrs restores the components. This module restores the world and the [`Bridge`] with them, and
//! then corrects each entity that they name, since one that is respawned has a new number.
//!
//! It matches entities by `RollbackId`, and not by `RollbackEntityMap`. That map points the wrong way for an
//! entity that is respawned and then restored from the same snapshot again, and bevy_ggrs does not apply
//! it to the components of the entities that it has just respawned.

use std::collections::HashMap;
use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::entity::{EntityHashMap, MapEntities};
use bevy_ecs::prelude::*;
use bevy_ggrs::{
    AdvanceWorld, AdvanceWorldSystems, GgrsSnapshots, LoadWorld, LoadWorldSystems, Rollback,
    RollbackApp, RollbackFrameCount, RollbackFrameRate, RollbackId, SaveWorld, SaveWorldSystems,
};
use bevy_time::Time;
use instep::fixed::Snapshot;

use crate::components::{
    AttachedCollider, CharacterController, FollowTransform, RigidBody, Serial, VehicleController,
};
use crate::joint::BodyJoint;
use crate::physics::{Bridge, Physics};
use crate::plugin::{PhysicsSystems, add_physics, period};
use crate::transforms::Overstep;

/// Takes the place of [`InstepPlugin`](crate::InstepPlugin) in an app that has a `GgrsPlugin`.
///
/// It steps the world after each run of `GgrsSchedule`, and keeps `RollbackFrameRate` at the world's
/// rate. It rolls back the world and this crate's components, gives their entities `Rollback`, and adds
/// the world's hash to the checksum. Add it before any of those entities is spawned.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct InstepRollbackPlugin;

type Frames = GgrsSnapshots<Physics, Frame>;

/// What is saved of one frame.
struct Frame {
    world: Snapshot,
    bridge: Bridge,
    /// The number that each entity had then.
    entities: HashMap<RollbackId, Entity>,
    /// The parent that each entity with a [`Serial`] had then.
    parents: HashMap<RollbackId, Entity>,
}

impl Plugin for InstepRollbackPlugin {
    fn build(&self, app: &mut App) {
        add_physics(app, AdvanceWorld);
        let step = PhysicsSystems::Step.after(AdvanceWorldSystems::Main);
        let save = (Frames::sync_depth, Frames::discard_old_snapshots, save).chain();
        let detach = detach_adopted.after(LoadWorldSystems::EntityResurrect);
        let measure = measure_overstep.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop);
        app.register_required_components::<Serial, Rollback>()
            .rollback_component_with_copy::<Serial>()
            .rollback_component_with_clone::<RigidBody>()
            .rollback_component_with_clone::<AttachedCollider>()
            .rollback_component_with_copy::<BodyJoint>()
            .rollback_component_with_copy::<CharacterController>()
            .rollback_component_with_clone::<VehicleController>()
            .rollback_component_with_copy::<FollowTransform>()
            .checksum_resource::<Physics>(|physics| physics.world.hash())
            .init_resource::<Frames>()
            .configure_sets(AdvanceWorld, step.before(AdvanceWorldSystems::Last))
            .add_systems(First, keep_rate)
            .add_systems(SaveWorld, save.in_set(SaveWorldSystems::Snapshot))
            .add_systems(LoadWorld, detach.before(LoadWorldSystems::Entity))
            .add_systems(LoadWorld, load.in_set(LoadWorldSystems::Mapping))
            .add_systems(RunFixedMainLoop, measure.before(PhysicsSystems::Interpolate));
    }
}

type Parents<'w, 's> = Query<'w, 's, (Entity, &'static RollbackId, &'static ChildOf), With<Serial>>;

fn save(
    physics: Res<Physics>,
    count: Res<RollbackFrameCount>,
    entities: Query<(Entity, &RollbackId)>,
    parents: Parents<'_, '_>,
    mut frames: ResMut<Frames>,
) {
    let frame = Frame {
        world: physics.world.snapshot(),
        bridge: physics.bridge.clone(),
        entities: entities.iter().map(|(entity, &id)| (id, entity)).collect(),
        parents: parents.iter().map(|(_, &id, child_of)| (id, child_of.parent())).collect(),
    };
    frames.push(count.0, frame);
}

/// bevy_ggrs despawns an entity that is newer than the frame, and Bevy takes its children with it. A child
/// that is older, and was moved to that parent, must be out of the way by then.
fn detach_adopted(
    frames: Res<Frames>,
    count: Res<RollbackFrameCount>,
    parents: Parents<'_, '_>,
    mut commands: Commands,
) {
    let Some(frame) = frames.peek(count.0) else { return };
    for (entity, id, child_of) in &parents {
        if frame.entities.contains_key(id) && frame.parents.get(id) != Some(&child_of.parent()) {
            commands.entity(entity).remove::<ChildOf>();
        }
    }
}

fn load(
    mut physics: ResMut<Physics>,
    mut frames: ResMut<Frames>,
    count: Res<RollbackFrameCount>,
    entities: Query<(Entity, &RollbackId, Option<&ChildOf>)>,
    mut joints: Query<&mut BodyJoint>,
    mut commands: Commands,
) {
    let frame = frames.rollback(count.0).get();
    let mut renumbered: EntityHashMap<Entity> = entities
        .iter()
        .filter_map(|(now, id, _)| Some((*frame.entities.get(id)?, now)))
        .filter(|(then, now)| then != now)
        .collect();

    let Physics { world, bridge } = &mut *physics;
    bridge.clone_from(&frame.bridge);
    bridge.refusals.check(None, world.restore(&frame.world));
    if !renumbered.is_empty() {
        bridge.map_entities(&mut renumbered);
        joints.iter_mut().for_each(|mut joint| joint.map_entities(&mut renumbered));
    }
    for (entity, id, child_of) in &entities {
        if let Some(&parent) = frame.parents.get(id).and_then(|then| renumbered.get(then))
            && child_of != Some(&ChildOf(parent))
        {
            commands.entity(entity).insert(ChildOf(parent));
        }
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
