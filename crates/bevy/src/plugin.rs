//! Where the step and the drawing go in an app's schedules.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_time::{Fixed, Time};

use crate::events::PhysicsEvent;
use crate::physics::Physics;
use crate::pushes::apply_pushes;
use crate::refusal::Refusal;
use crate::step::{report, step, write_back};
use crate::sync::{sync_bodies, sync_joints};
use crate::transforms::{Overstep, follow_transforms, place_bodies, place_colliders};

/// The systems of this crate, to order your own against.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PhysicsSystems {
    /// Takes in components and pushes, steps, and reports. It is in `FixedPostUpdate`, or with
    /// rollback in `AdvanceWorld`, after all of `GgrsSchedule`.
    Step,
    /// Writes the transforms. It is in `RunFixedMainLoop`, after the frame's steps and before `Update`.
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
        app.add_systems(RunFixedMainLoop, (before, after));
    }
}

/// All that is the same with and without rollback.
pub(crate) fn add_physics(app: &mut App, schedule: impl ScheduleLabel) {
    let is_first = !app.world().contains_resource::<Overstep>();
    assert!(is_first, "an app takes `InstepPlugin` or `InstepRollbackPlugin`, and not both");
    let stages =
        (follow_transforms, sync_bodies, sync_joints, apply_pushes, step, write_back, report);
    let interpolate = (place_colliders, place_bodies)
        .chain()
        .in_set(PhysicsSystems::Interpolate)
        .in_set(RunFixedMainLoopSystems::AfterFixedMainLoop);
    app.init_resource::<Physics>()
        .init_resource::<Overstep>()
        .add_message::<PhysicsEvent>()
        .add_message::<Refusal>()
        .add_systems(schedule, stages.chain().in_set(PhysicsSystems::Step))
        .add_systems(RunFixedMainLoop, interpolate);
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
