//! Contexts for `world.md`, `viewer.md` and `embedded.md`.

use instep::fixed::*;

use super::Outcome;

fn features(mut world: World, [ball, post, door, wheel]: [BodyId; 4], hinge: JointId) -> Outcome {
    world_terrain!();
    world_water!();
    world_joints!();
    world_couplings!();
    world_readings!();
    world_characters!();
    Ok(())
}

/// What a renderer offers for debug lines.
trait Gizmos {
    fn line(&mut self, from: Vec3, to: Vec3, colour: u32);
}

fn drawing(world: &World, gizmos: &mut dyn Gizmos) {
    const MAX_BODIES: usize = 64;
    const GREY: u32 = 0x80_80_80;
    const RED: u32 = 0xff_00_00;
    const GREEN: u32 = 0x00_ff_00;
    viewer_drawing_in_your_own_renderer!();
}

fn inline_storage() {
    embedded_sizing_a_world!();
}
