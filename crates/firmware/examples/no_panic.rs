//! A proof by the linker that `World::step` cannot panic. It is linked, never run.
//!
//! The panic handler calls a function that does not exist, so the program links only if the
//! optimiser has removed every path to it. The world has every kind of shape and buffer.

#![no_std]
#![no_main]

use instep::World;

mod proof;

use self::proof::Number;

instep::inline_storage! {
    /// A smaller world has no code to solve in groups, or to cast through its tree.
    struct Everything {
        bodies: 400, joints: 8, overlaps: 8, exclusions: 8, characters: 2, vehicles: 2,
        materials: 8, material_blocks: 8, height_tiles: 8, collisions: 8, waters: 8,
        soft_bodies: 2, particles: 16,
    }
}

/// The world comes from outside, so the optimiser must allow for any state at all.
#[unsafe(no_mangle)]
extern "C" fn _start(world: &mut World<Number, Everything>) -> bool {
    world.step().is_ok()
}
