//! Making, stepping and destroying a world, and what holds for all of it.

use std::ffi::c_char;
use std::path::Path;

use instep_interface::{self as rust, Scene};

use super::handles::{Held, WORLDS, WorldId};
use super::ids::{BodyId, JointId};
use super::numbers::SCALAR;
use crate::convert::{Flag, FromRust, ToC, ToRust};
use crate::math::{Fixed, Vec3};
use crate::pointers::text;
use crate::status::{Code, Refusal, Result, Status, call};

/// What holds for a whole world.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Settings {
    /// In m/s².
    pub gravity: Vec3,
    /// Steps a second.
    pub rate: u32,
    /// The fewest parts that the solver cuts a step into.
    pub substeps: u32,
    /// An island that needs a finer step doubles its substeps, as long as they stay within this.
    pub max_substeps: u32,
    /// Whether bodies at rest fall asleep.
    pub sleep: Flag,
    /// A slower body is at rest, in m/s.
    pub sleep_speed: Fixed,
    /// How long a body must rest to fall asleep, in seconds.
    pub sleep_time: Fixed,
    /// Slower impacts do not bounce, in m/s.
    pub bounce_speed: Fixed,
    pub reserved: [u64; 8],
}

mirror!(Settings of rust::Settings, starting from rust::Settings::default();
    gravity, rate, substeps, max_substeps, sleep, sleep_speed, sleep_time, bounce_speed);

/// The release of the library that is running, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn instep_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Peers reach the same hashes only if this is the same for them all.
#[unsafe(no_mangle)]
pub extern "C" fn instep_simulation_version() -> u32 {
    rust::SIMULATION_VERSION
}

/// Earth's gravity along -Y, and 60 steps a second.
#[unsafe(no_mangle)]
pub extern "C" fn instep_default_settings() -> Settings {
    rust::Settings::default().to_c()
}

fn hold(id: Result<&mut WorldId>, make: impl FnOnce() -> Result<rust::World>) -> Status {
    call(|| {
        let id = id?;
        id.bits = WORLDS.insert(Held { world: make()?, recorded: Vec::new() });
        Ok(())
    })
}

/// Makes an empty world.
#[unsafe(no_mangle)]
pub extern "C" fn instep_world_create(
    settings: Option<&Settings>,
    world: Option<&mut WorldId>,
) -> Status {
    hold(given!(world), || {
        let mut world = rust::World::new(SCALAR);
        world.set_settings(&given!(settings)?.to_rust()?)?;
        Ok(world)
    })
}

/// Makes a world from a scene file. Its steps also make the changes that the scene has due.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_world_load(
    path: *const c_char,
    world: Option<&mut WorldId>,
) -> Status {
    // SAFETY: the caller's text.
    hold(given!(world), || Ok(rust::World::load(Path::new(unsafe { text(path) }?), SCALAR)?))
}

/// Frees a world with all that is in it. Its snapshots and shapes remain.
#[unsafe(no_mangle)]
pub extern "C" fn instep_world_destroy(world: WorldId) -> Status {
    call(|| WORLDS.remove(world.bits))
}

/// Takes one step. The changes that its scene has due count as calls of their own, so those before a
/// refusal stay made.
#[unsafe(no_mangle)]
pub extern "C" fn instep_world_step(world: WorldId) -> Status {
    world.change(|world| Ok(world.step()?))
}

/// Has its steps shared among from 1 to 256 threads, which the library starts. Every number gives the same
/// results. At first it is 1, the caller's thread.
#[unsafe(no_mangle)]
pub extern "C" fn instep_world_set_threads(world: WorldId, threads: u32) -> Status {
    world.change(|world| Ok(world.set_threads(threads as usize)?))
}

/// How many steps have been taken.
#[unsafe(no_mangle)]
pub extern "C" fn instep_world_step_count(world: WorldId, steps: Option<&mut u64>) -> Status {
    world.get(given!(steps), |view| Ok(view.step_count()))
}

/// A hash of all that bears on the future, equal on every machine and from every language.
#[unsafe(no_mangle)]
pub extern "C" fn instep_world_hash(world: WorldId, hash: Option<&mut u64>) -> Status {
    world.get(given!(hash), |view| Ok(view.hash()))
}

/// Reads the settings.
#[unsafe(no_mangle)]
pub extern "C" fn instep_world_get_settings(
    world: WorldId,
    settings: Option<&mut Settings>,
) -> Status {
    world.get(given!(settings), |view| Ok(view.settings()))
}

/// Replaces the settings. A change of gravity wakes every body.
#[unsafe(no_mangle)]
pub extern "C" fn instep_world_set_settings(world: WorldId, settings: Option<&Settings>) -> Status {
    world.change(|world| Ok(world.set_settings(&given!(settings)?.to_rust()?)?))
}

/// Sets the corners of the box that bodies are disabled for leaving.
#[unsafe(no_mangle)]
pub extern "C" fn instep_world_set_bounds(world: WorldId, lower: Vec3, upper: Vec3) -> Status {
    world.change(|world| Ok(world.set_bounds(&[lower.vector(), upper.vector()])?))
}

fn find<T, C: FromRust<T>>(
    world: WorldId,
    name: Result<&str>,
    id: Result<&mut C>,
    (code, noun): (Code, &str),
    named: fn(&Scene, &str) -> Option<T>,
) -> Status {
    call(|| {
        let name = name?;
        let found = WORLDS
            .read(world.bits, |held| Ok(held.world.scene().and_then(|scene| named(scene, name))))?;
        let missing = || Refusal::new(code, format!("the world's scene has no {noun} {name:?}"));
        *id? = found.ok_or_else(missing)?.to_c();
        Ok(())
    })
}

/// The body that has a name in the world's scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_world_find_body(
    world: WorldId,
    name: *const c_char,
    body: Option<&mut BodyId>,
) -> Status {
    // SAFETY: the caller's text.
    find(world, unsafe { text(name) }, given!(body), (Code::NoBody, "body"), Scene::body)
}

/// The joint that has a name in the world's scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_world_find_joint(
    world: WorldId,
    name: *const c_char,
    joint: Option<&mut JointId>,
) -> Status {
    // SAFETY: the caller's text.
    find(world, unsafe { text(name) }, given!(joint), (Code::NoJoint, "joint"), Scene::joint)
}
