//! Where the step and the drawing go in an app's schedules.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{ScheduleConfigs, ScheduleLabel};
use bevy_ecs::system::ScheduleSystem;
use bevy_time::{Fixed, Time};
use bevy_transform::TransformSystems;

use crate::components::{AttachedCollider, RigidBody};
use crate::events::PhysicsEvent;
use crate::follow::follow_transforms;
use crate::physics::Physics;
use crate::pushes::apply_pushes;
use crate::refusal::Refusal;
use crate::step::{report, step, write_back};
use crate::sync::{sync_bodies, sync_joints};
use crate::transforms::{Overstep, Unplaced, draw_bodies, place_colliders, settle_bodies};

/// The systems of this crate, to order your own against.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PhysicsSystems {
    /// Takes in components and pushes, steps, and reports. It is in `FixedPostUpdate`, or with
    /// rollback in `AdvanceWorld`, after all of `GgrsSchedule`.
    Step,
    /// Writes the transforms. It is in `RunFixedMainLoop`, after the frame's steps and before `Update`.
    /// For what has been spawned or given a parent since, it is also in `PostUpdate`.
    Interpolate,
}

/// Steps the world after each `FixedUpdate`, and keeps `Time<Fixed>` at the world's rate.
///
/// It needs Bevy's `TimePlugin`, which `MinimalPlugins` and `DefaultPlugins` both have.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct InstepPlugin;

impl Plugin for InstepPlugin {
    fn build(&self, app: &mut App) {
        add_physics(app, FixedPostUpdate);
        let before = keep_rate.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop);
        let after = measure_overstep
            .in_set(RunFixedMainLoopSystems::AfterFixedMainLoop)
            .before(PhysicsSystems::Interpolate);
        app.add_systems(RunFixedMainLoop, (before, after)).add_systems(FixedFirst, settle());
    }
}

/// All that is the same with and without rollback.
pub(crate) fn add_physics(app: &mut App, schedule: impl ScheduleLabel) {
    let is_first = !app.world().contains_resource::<Overstep>();
    assert!(is_first, "an app takes `InstepPlugin` or `InstepRollbackPlugin`, and not both");
    let stages =
        (follow_transforms, sync_bodies, sync_joints, apply_pushes, step, write_back, report);
    let interpolate = (place_colliders::<()>, draw_bodies::<()>)
        .chain()
        .in_set(PhysicsSystems::Interpolate)
        .in_set(RunFixedMainLoopSystems::AfterFixedMainLoop);
    let catch_up =
        (place_colliders::<Unplaced<AttachedCollider>>, draw_bodies::<Unplaced<RigidBody>>)
            .chain()
            .in_set(PhysicsSystems::Interpolate)
            .before(TransformSystems::Propagate);
    app.init_resource::<Physics>()
        .init_resource::<Overstep>()
        .add_message::<PhysicsEvent>()
        .add_message::<Refusal>()
        .add_systems(schedule, stages.chain().in_set(PhysicsSystems::Step))
        .add_systems(RunFixedMainLoop, interpolate)
        .add_systems(PostUpdate, catch_up);
}

/// Goes before the game's logic of each step.
pub(crate) fn settle() -> ScheduleConfigs<ScheduleSystem> {
    (place_colliders::<()>, settle_bodies).chain()
}

/// How long one step of the world is.
pub(crate) fn period(physics: &Physics) -> Duration {
    Duration::from_secs(1) / physics.world.settings().rate
}

fn keep_rate(physics: Res<Physics>, mut time: ResMut<Time<Fixed>>) {
    time.set_timestep(period(&physics));
}

fn measure_overstep(time: Res<Time<Fixed>>, mut overstep: ResMut<Overstep>) {
    overstep.0 = time.overstep_fraction_f64().min(1.0);
}
