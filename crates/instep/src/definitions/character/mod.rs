//! Characters: capsules that walk where they are told, as far as the world lets them.
//!
//! A character is a kinematic body with a controller, so queries, sensors, layers and dynamic bodies
//! see it as they see any other. Unlike any other, it has a mass that dynamic bodies feel.

#[cfg(feature = "serde")]
mod deserialize;

use instep_math::{Hashed, Real, Vec3, hashed_fields, lit};
use instep_solver::BodyKind;

use crate::base::envelope::Quantity;
use crate::base::error::Error;
use crate::base::id::{BodyId, ColliderId};
use crate::base::macros::builders;

/// How a character moves. Up is its capsule's own Y axis.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Character<R> {
    /// The velocity that it tries to keep over the ground, and steers by in the air, in m/s. Any
    /// part along its up axis counts only if no gravity acts on it.
    pub walk: Vec3<R>,
    /// The steepest ground that it stands on and climbs, in radians. Default 0.8, just over 45°.
    pub max_slope: R,
    /// The highest step that it climbs, in metres. Default 0.3.
    pub step_height: R,
    /// The furthest that it drops in one step to stay on the ground, in metres. Default 0.35.
    pub snap_distance: R,
    /// The most that it pushes each dynamic body with, in newtons. Default 1,000.
    pub push_force: R,
    /// How hard its feet resist a skid after a knock or a shove, in m/s². Default 20.
    pub grip: R,
    /// It is crushed when a dynamic body pins it with more than this, in newtons. Default 10,000.
    pub crush_force: R,
    /// Whether it turns about its up axis as its ground does. Default false.
    pub turns_with_ground: bool,
}

const DEFAULT_GRIP: i32 = 20;
const DEFAULT_CRUSH_FORCE: i32 = 10_000;

impl<R: Real> Default for Character<R> {
    fn default() -> Self {
        Self {
            walk: Vec3::ZERO,
            max_slope: lit!(0.8),
            step_height: lit!(0.3),
            snap_distance: lit!(0.35),
            push_force: lit!(1000),
            grip: R::from_int(DEFAULT_GRIP),
            crush_force: R::from_int(DEFAULT_CRUSH_FORCE),
            turns_with_ground: false,
        }
    }
}

impl<R: Real> Hashed for Character<R> {
    hashed_fields!(
        walk,
        max_slope,
        step_height,
        snap_distance,
        push_force,
        grip,
        crush_force,
        turns_with_ground
    );
}

impl<R: Real> Character<R> {
    builders! {
        /// Sets its [`walk`](Self::walk).
        fn walking(velocity: Vec3<R>) => walk;
        /// Sets its [`max_slope`](Self::max_slope).
        fn with_max_slope(angle: R) => max_slope;
        /// Sets its [`step_height`](Self::step_height).
        fn with_step_height(height: R) => step_height;
        /// Sets its [`snap_distance`](Self::snap_distance).
        fn with_snap_distance(distance: R) => snap_distance;
        /// Sets its [`push_force`](Self::push_force).
        fn with_push_force(force: R) => push_force;
        /// Sets its [`grip`](Self::grip).
        fn with_grip(deceleration: R) => grip;
        /// Sets its [`crush_force`](Self::crush_force).
        fn with_crush_force(force: R) => crush_force;
        /// Sets its [`turns_with_ground`](Self::turns_with_ground).
        fn with_turns_with_ground(turns: bool) => turns_with_ground;
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        Quantity::Speed.check_length(self.walk, R::ONE)?;
        Quantity::Slope.check(self.max_slope)?;
        Quantity::Stride.check(self.step_height)?;
        Quantity::Stride.check(self.snap_distance)?;
        Quantity::Grip.check(self.grip)?;
        Quantity::CrushForce.check(self.crush_force)?;
        Quantity::PushForce.check(self.push_force)
    }
}

/// What a character or a wheel stands on, or a character has hit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Ground<R> {
    /// The collider underfoot.
    pub collider: ColliderId,
    /// Its triangle or child. A convex shape is part 0.
    pub part: u32,
    /// In the world.
    pub point: Vec3<R>,
    /// Of unit length. On the edge of a step, that of the step's top.
    pub normal: Vec3<R>,
}

impl<R: Real> Hashed for Ground<R> {
    hashed_fields!(collider, part, point, normal);
}

/// A character in a world, from [`World::character`](crate::World::character).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "defmt", defmt(bound(Character<R>: defmt::Format, Option<Ground<R>>: defmt::Format, Vec3<R>: defmt::Format)))]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct CharacterState<R> {
    /// Its body, which has its pose.
    pub body: BodyId,
    /// How it is told to move.
    pub controls: Character<R>,
    /// What it stood on after the last step.
    pub ground: Option<Ground<R>>,
    /// How it really moved in the last step, in m/s.
    pub velocity: Vec3<R>,
    /// The velocity that it has besides its walk, in m/s: that of its fall or jump, of a knock, or of
    /// the ground.
    pub drift: Vec3<R>,
    /// Whether the last step left it pinned: overlapped by something that cannot give way, or pressed by
    /// a dynamic body with more than its [`crush_force`](Character::crush_force).
    pub is_crushed: bool,
    /// The part of its drift that came from knocks, across its up axis. On the ground its grip slows that.
    pub(crate) skid: Vec3<R>,
    /// The force on its foot as the solver left it, over its mass. `None` if the solver did not carry it.
    pub(crate) load: Option<Vec3<R>>,
    pub(crate) hits: [Option<Ground<R>>; MAX_HITS],
}

/// A floor, a ceiling and the two walls of a corner.
pub(crate) const MAX_HITS: usize = 4;

impl<R: Real> Hashed for CharacterState<R> {
    hashed_fields!(body, controls, ground, velocity, drift, is_crushed, skid, load, hits);
}

impl<R: Real> CharacterState<R> {
    /// That at which it enters the solver, given what moves its ground and how fast. Ground that nothing can push
    /// takes it along at once.
    pub(crate) fn solver_velocity(&self, footing: Option<(BodyKind, Vec3<R>)>) -> Vec3<R> {
        match footing {
            Some((kind, underfoot)) if kind != BodyKind::Dynamic => underfoot + self.skid,
            _ => self.drift,
        }
    }

    /// At rest in the air.
    pub(crate) fn new(body: BodyId, controls: Character<R>) -> Self {
        let (velocity, drift, skid) = (Vec3::ZERO, Vec3::ZERO, Vec3::ZERO);
        Self {
            body,
            controls,
            ground: None,
            velocity,
            drift,
            is_crushed: false,
            skid,
            load: None,
            hits: [None; MAX_HITS],
        }
    }

    /// What it ran into or lay against in the last step, floors included: up to four parts. Each normal is
    /// toward the character, so that of a wall is the way to jump off it.
    pub fn hits(&self) -> impl Iterator<Item = Ground<R>> + use<R> {
        self.hits.into_iter().flatten()
    }

    /// Keeps the first hit of each part.
    pub(crate) fn set_hits(&mut self, hits: impl Iterator<Item = Ground<R>>) {
        self.hits = [None; MAX_HITS];
        for hit in hits {
            let is_its = |place: &&mut Option<Ground<R>>| {
                place.is_none_or(|old| (old.collider, old.part) == (hit.collider, hit.part))
            };
            self.hits
                .iter_mut()
                .find(is_its)
                .into_iter()
                .for_each(|place| _ = place.get_or_insert(hit));
        }
    }

    /// Changes its velocity at once. With `lifts`, that takes it off the ground.
    pub(crate) fn knock(&mut self, change: Vec3<R>, lifts: bool, up: Vec3<R>) {
        if change != Vec3::ZERO {
            let (_, top_speed) = Quantity::Speed.range();
            self.drift = (self.drift + change).clamp_length_max(top_speed);
            self.skid = (self.skid + change.reject_from_normalized(up)).clamp_length_max(top_speed);
            self.ground = self.ground.filter(|_| !lifts);
        }
    }
}
