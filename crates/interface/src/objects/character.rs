//! Characters: capsules that walk where they are told.

use instep::{BodyId, ColliderId};

use crate::mirror::Erase;
use crate::{Number, Vector};

mirror! {
    /// How a character moves. See [`instep::Character`].
    #[derive(Copy)]
    struct Character of instep::Character<R>, starting from |_| instep::Character::default();
    /// The velocity that it tries to keep over the ground, in m/s.
    walk: Vector,
    /// The steepest ground that it stands on and climbs, in radians.
    max_slope: Number,
    /// The highest step that it climbs, in metres.
    step_height: Number,
    /// The furthest that it drops in one step to stay on the ground, in metres.
    snap_distance: Number,
    /// The most that it pushes each dynamic body with, in newtons.
    push_force: Number,
    /// How hard its feet resist a skid, in m/s².
    grip: Number,
    /// It is crushed when a dynamic body pins it with more than this, in newtons.
    crush_force: Number,
    /// Whether it turns about its up axis as its ground does.
    turns_with_ground: bool,
}

impl Default for Character {
    fn default() -> Self {
        instep::Character::<f64>::default().erase()
    }
}

mirror! {
    /// What a character or a wheel stands on, or a character has hit.
    #[derive(Copy)]
    struct Ground of instep::Ground<R>;
    /// The collider underfoot.
    collider: ColliderId,
    /// Its triangle or child. A convex shape is part 0.
    part: u32,
    /// In the world.
    point: Vector,
    /// Of unit length.
    normal: Vector,
}

mirror! {
    /// A character as it is now.
    #[derive(Copy)]
    struct CharacterState of instep::CharacterState<R>;
    /// Its body, which has its pose.
    body: BodyId,
    /// How it is told to move.
    controls: Character,
    /// What it stood on after the last step.
    ground: Option<Ground>,
    /// How it really moved in the last step, in m/s.
    velocity: Vector,
    /// Its velocity besides its walk, in m/s: that of its fall or jump, of a knock, or of the ground.
    drift: Vector,
    /// Whether the last step left it pinned.
    is_crushed: bool,
}
