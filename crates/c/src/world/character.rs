//! Characters: capsules that walk where they are told.

use instep_interface as rust;

use super::body::BodyDef;
use super::collider::ColliderDef;
use super::handles::WorldId;
use super::ids::{BodyId, ColliderId};
use crate::convert::{Flag, FromRust, ToC, ToRust};
use crate::math::{Fixed, Vec3};
use crate::pointers::List;
use crate::status::Status;

/// How a character moves.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct CharacterDef {
    /// The velocity that it tries to keep over the ground, in m/s.
    pub walk: Vec3,
    /// The steepest ground that it stands on and climbs, in radians.
    pub max_slope: Fixed,
    /// The highest step that it climbs, in metres.
    pub step_height: Fixed,
    /// The furthest that it drops in one step to stay on the ground, in metres.
    pub snap_distance: Fixed,
    /// The most that it pushes each dynamic body with, in newtons.
    pub push_force: Fixed,
    /// How hard its feet resist a skid, in m/s².
    pub grip: Fixed,
    /// It is crushed when a dynamic body pins it with more than this, in newtons.
    pub crush_force: Fixed,
    /// Whether it turns about its up axis as its ground does.
    pub turns_with_ground: Flag,
    pub reserved: [u64; 8],
}

mirror!(CharacterDef of rust::Character, starting from rust::Character::default();
    walk, max_slope, step_height, snap_distance, push_force, grip, crush_force, turns_with_ground);

/// What a character or a wheel stands on, or a character has hit.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Ground {
    /// Its body is zero if there is no ground.
    pub collider: ColliderId,
    /// Its triangle or child. A convex shape is part 0.
    pub part: u32,
    /// In the world.
    pub point: Vec3,
    /// Of unit length.
    pub normal: Vec3,
    pub reserved: [u64; 2],
}

mirror!(Ground of rust::Ground; collider, part, point, normal);

impl FromRust<Option<rust::Ground>> for Ground {
    fn from_rust(ground: &Option<rust::Ground>) -> Self {
        ground.as_ref().map_or_else(Self::default, ToC::to_c)
    }
}

/// A character as it is now. Its body has its pose.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct CharacterState {
    /// What it stood on after the last step.
    pub ground: Ground,
    /// How it really moved in the last step, in m/s.
    pub velocity: Vec3,
    /// Its velocity besides its walk: that of its fall or jump, of a knock, or of the ground.
    pub drift: Vec3,
    /// Whether the last step left it pinned.
    pub is_crushed: Flag,
    pub reserved: [u64; 4],
}

mirror!(CharacterState of rust::CharacterState; ground, velocity, drift, is_crushed);

/// A character that stands still.
#[unsafe(no_mangle)]
pub extern "C" fn instep_default_character() -> CharacterDef {
    rust::Character::default().to_c()
}

/// Adds a character: a kinematic body with one capsule. It is destroyed as any body is.
#[unsafe(no_mangle)]
pub extern "C" fn instep_character_create(
    world: WorldId,
    body: Option<&BodyDef>,
    capsule: Option<&ColliderDef>,
    def: Option<&CharacterDef>,
    character: Option<&mut BodyId>,
) -> Status {
    world.add(given!(character), |world| {
        let (body, capsule) = (given!(body)?.to_rust()?, given!(capsule)?.to_rust()?);
        Ok(world.add_character(&body, &capsule, &given!(def)?.to_rust()?)?)
    })
}

/// Reads how a character has moved.
#[unsafe(no_mangle)]
pub extern "C" fn instep_character_get_state(
    world: WorldId,
    character: BodyId,
    state: Option<&mut CharacterState>,
) -> Status {
    world.get(given!(state), |view| Ok(view.character(character.to_rust()?)?))
}

/// Reads how it is told to move.
#[unsafe(no_mangle)]
pub extern "C" fn instep_character_get_def(
    world: WorldId,
    character: BodyId,
    def: Option<&mut CharacterDef>,
) -> Status {
    world.get(given!(def), |view| Ok(view.character(character.to_rust()?)?.controls))
}

/// Replaces that.
#[unsafe(no_mangle)]
pub extern "C" fn instep_character_set_def(
    world: WorldId,
    character: BodyId,
    def: Option<&CharacterDef>,
) -> Status {
    world.change(|world| Ok(world.set_character(character.to_rust()?, &given!(def)?.to_rust()?)?))
}

/// Sets its `walk` alone, which holds until it is set again.
#[unsafe(no_mangle)]
pub extern "C" fn instep_character_walk(
    world: WorldId,
    character: BodyId,
    velocity: Vec3,
) -> Status {
    world.change(|world| {
        let id = character.to_rust()?;
        let mut controls = world.view().character(id)?.controls;
        controls.walk = velocity.vector();
        Ok(world.set_character(id, &controls)?)
    })
}

/// Adds to its velocity: a jump, or a knock.
#[unsafe(no_mangle)]
pub extern "C" fn instep_character_launch(
    world: WorldId,
    character: BodyId,
    velocity: Vec3,
) -> Status {
    world.change(|world| Ok(world.launch(character.to_rust()?, &velocity.vector())?))
}

/// Makes it crouch or stand, where there is room. The height is from end to end.
#[unsafe(no_mangle)]
pub extern "C" fn instep_character_set_height(
    world: WorldId,
    character: BodyId,
    height: Fixed,
) -> Status {
    world.change(|world| Ok(world.set_character_height(character.to_rust()?, height.number())?))
}

/// Lists what it ran into or lay against in the last step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_character_hits(
    world: WorldId,
    character: BodyId,
    hits: *mut Ground,
    capacity: usize,
    count: Option<&mut usize>,
) -> Status {
    // SAFETY: the caller's list.
    let list = unsafe { List::new(hits, capacity, count) };
    world.list(list, |view| Ok(view.character_hits(character.to_rust()?)?))
}
