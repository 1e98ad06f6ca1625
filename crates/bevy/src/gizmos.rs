//! Debug lines, drawn as Bevy's gizmos.

use bevy_app::prelude::*;
use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_gizmos::gizmos::Gizmos;

use crate::lines::LineKind;
use crate::physics::Physics;

/// Draws [`Physics::debug_lines`] in every frame, as gizmos of the default group.
///
/// It needs Bevy's `GizmoPlugin`, which `DefaultPlugins` has.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct DebugLinesPlugin;

impl Plugin for DebugLinesPlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(Update, draw);
    }
}

fn draw(physics: Res<Physics>, mut gizmos: Gizmos) {
    physics.debug_lines(|from, to, kind| gizmos.line(from, to, colour(kind)));
}

fn colour(kind: LineKind) -> Color {
    let [red, green, blue] = match kind {
        LineKind::Static => [0.6, 0.6, 0.6],
        LineKind::Kinematic => [0.2, 0.8, 1.0],
        LineKind::Awake => [1.0, 0.8, 0.1],
        LineKind::Asleep => [0.3, 0.4, 0.9],
        LineKind::Sensor => [0.2, 0.9, 0.3],
        LineKind::Contact => [1.0, 0.1, 0.1],
        LineKind::Joint => [1.0, 0.3, 1.0],
        LineKind::Wheel => [1.0, 1.0, 1.0],
    };
    Color::srgb(red, green, blue)
}
