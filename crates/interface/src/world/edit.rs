//! The methods that change a world. Each rounds its arguments first, and then makes one change.

use instep::{BodyId, ColliderId, Heap, JointId, Scalar};

use super::World;
use crate::mirror::ToGeneric;
use crate::{
    Blast, Body, BodyEdit, Character, Collider, Error, Joint, Number, Push, Settings, Vector,
};

/// Evaluates a call on the generic world, and converts its error.
macro_rules! change {
    ($this:ident, |$world:ident| $call:expr) => {
        dispatch!(&mut $this.state, |state| {
            let $world = &mut state.world;
            Ok($call?)
        })
    };
}

/// # Changing a world
///
/// These refuse a stale id, geometry of another scalar, and all that [`instep::World`] refuses.
/// To change one field of a collider, a joint, a character or the settings, read the whole from the
/// [`view`](Self::view), and set it again: the other fields cross without loss.
impl World {
    /// Adds a body with its colliders, which get the ordinals from 0.
    pub fn add_body(&mut self, body: &Body, colliders: &[Collider]) -> Result<BodyId, Error> {
        let body = &Body { index: self.body_index(body.index), ..*body };
        match colliders.split_first() {
            Some((first, rest)) => {
                change!(self, |world| world.add_with(carrying(body, first)?, &rest.to_generic()?))
            }
            None => change!(self, |world| world.add(body.to_generic()?)),
        }
    }

    /// Changes one thing about a body.
    pub fn edit_body(&mut self, id: BodyId, edit: &BodyEdit) -> Result<(), Error> {
        dispatch!(&mut self.state, |state| edit_body(&mut state.world, id, edit))
    }

    /// Pushes and wakes an enabled dynamic body, and does nothing to any other.
    pub fn push_body(&mut self, id: BodyId, push: &Push) -> Result<(), Error> {
        dispatch!(&mut self.state, |state| push_body(&mut state.world, id, push))
    }

    /// Strikes each dynamic body within a blast's radius.
    pub fn apply_blast(&mut self, blast: &Blast) -> Result<(), Error> {
        change!(self, |world| world.apply_blast(blast.to_generic()?))
    }

    /// Removes a body or a character, with its colliders, joints and exclusions.
    pub fn remove_body(&mut self, id: BodyId) -> Result<(), Error> {
        change!(self, |world| world.remove(id))
    }

    /// Adds a collider to a body, and works out the body's mass again.
    pub fn add_collider(&mut self, body: BodyId, collider: &Collider) -> Result<ColliderId, Error> {
        change!(self, |world| {
            let collider: instep::Collider<_> = collider.to_generic()?;
            world.add_collider(body, collider)
        })
    }

    /// Replaces all about a collider but its id.
    pub fn set_collider(&mut self, id: ColliderId, collider: &Collider) -> Result<(), Error> {
        change!(self, |world| {
            let collider = collider.to_generic()?;
            world.update_collider(id, |old| *old = collider)
        })
    }

    /// Removes a collider. A dynamic body must be left with some mass.
    pub fn remove_collider(&mut self, id: ColliderId) -> Result<(), Error> {
        change!(self, |world| world.remove_collider(id))
    }

    /// Adds a joint.
    pub fn add_joint(&mut self, joint: &Joint) -> Result<JointId, Error> {
        change!(self, |world| world.add_joint(joint.to_generic()?))
    }

    /// Replaces all about a joint but its index and its bodies. It keeps its impulses, and its
    /// count of turns unless it is given an angle, so a controller may call this in every step.
    pub fn set_joint(&mut self, id: JointId, joint: &Joint) -> Result<(), Error> {
        change!(self, |world| {
            let joint = joint.to_generic()?;
            world.update_joint(id, |old| *old = joint)
        })
    }

    /// Removes a joint.
    pub fn remove_joint(&mut self, id: JointId) -> Result<(), Error> {
        change!(self, |world| world.remove_joint(id))
    }

    /// Adds a character: a kinematic body with one capsule, whose id names it.
    pub fn add_character(
        &mut self,
        body: &Body,
        capsule: &Collider,
        controls: &Character,
    ) -> Result<BodyId, Error> {
        let body = &Body { index: self.body_index(body.index), ..*body };
        change!(self, |world| world.add_character(carrying(body, capsule)?, controls.to_generic()?))
    }

    /// Replaces how a character moves.
    pub fn set_character(&mut self, body: BodyId, controls: &Character) -> Result<(), Error> {
        change!(self, |world| {
            let controls = controls.to_generic()?;
            world.update_character(body, |old| *old = controls)
        })
    }

    /// Adds to a character's velocity: a jump, or a knock.
    pub fn launch(&mut self, character: BodyId, velocity: &Vector) -> Result<(), Error> {
        change!(self, |world| world.launch(character, velocity.to_generic()?))
    }

    /// Makes a character crouch or stand, where there is room. The height is from end to end.
    pub fn set_character_height(&mut self, character: BodyId, height: Number) -> Result<(), Error> {
        change!(self, |world| world.set_character_height(character, height.to_generic()?))
    }

    /// Stops two bodies from colliding with, or sensing, each other; or lets them again.
    pub fn set_excluded(&mut self, bodies: [BodyId; 2], excluded: bool) -> Result<(), Error> {
        change!(self, |world| world.set_excluded(bodies, excluded))
    }

    /// Replaces the settings. A change of gravity wakes every body.
    pub fn set_settings(&mut self, settings: &Settings) -> Result<(), Error> {
        change!(self, |world| {
            let settings = settings.to_generic()?;
            world.update_settings(|old| *old = settings)
        })
    }

    /// Has steps report when each pair of colliders begins and ceases to touch.
    pub fn set_collision_events(&mut self, on: bool) -> Result<(), Error> {
        change!(self, |world| world.set_collision_events(on))
    }

    /// Sets the lowest and the highest corner of the box that bodies are disabled for leaving.
    pub fn set_bounds(&mut self, corners: &[Vector; 2]) -> Result<(), Error> {
        change!(self, |world| world.set_bounds(corners.to_generic()?))
    }
}

#[inline(never)]
fn carrying<R: Scalar>(body: &Body, collider: &Collider) -> Result<instep::Body<R>, Error> {
    let mut body: instep::Body<R> = body.to_generic()?;
    body.collider = Some(collider.to_generic()?);
    Ok(body)
}

#[inline(never)]
fn edit_body<R: Scalar>(
    world: &mut instep::World<R, Heap>,
    id: BodyId,
    edit: &BodyEdit,
) -> Result<(), Error> {
    Ok(match edit {
        BodyEdit::Pose(pose) => world.set_pose(id, pose.to_generic()?),
        BodyEdit::MoveTo(target) => world.move_to(id, target.to_generic()?),
        BodyEdit::Velocity(velocity) => world.set_velocity(id, velocity.to_generic()?),
        BodyEdit::AngularVelocity(spin) => world.set_angular_velocity(id, spin.to_generic()?),
        BodyEdit::Kind(kind) => world.set_kind(id, *kind),
        BodyEdit::Mass(mass) => world.set_mass(id, mass.to_generic()?),
        BodyEdit::Damping(linear, angular) => {
            world.set_damping(id, linear.to_generic()?, angular.to_generic()?)
        }
        BodyEdit::GravityScale(scale) => world.set_gravity_scale(id, scale.to_generic()?),
        BodyEdit::Locks(locks) => world.set_locks(id, *locks),
        BodyEdit::Ccd(ccd) => world.set_ccd(id, *ccd),
        BodyEdit::DropsThrough(drops) => world.set_drops_through(id, *drops),
        BodyEdit::NeverSleep(never) => world.set_never_sleep(id, *never),
        BodyEdit::Enabled(enabled) => world.set_enabled(id, *enabled),
        BodyEdit::Tag(tag) => world.set_tag(id, *tag),
        BodyEdit::Wake => world.wake(id),
    }?)
}

#[inline(never)]
fn push_body<R: Scalar>(
    world: &mut instep::World<R, Heap>,
    id: BodyId,
    push: &Push,
) -> Result<(), Error> {
    Ok(match push {
        Push::Force(force) => world.apply_force(id, force.to_generic()?),
        Push::ForceAt(force, point) => {
            world.apply_force_at(id, force.to_generic()?, point.to_generic()?)
        }
        Push::Torque(torque) => world.apply_torque(id, torque.to_generic()?),
        Push::Impulse(impulse) => world.apply_impulse(id, impulse.to_generic()?),
        Push::ImpulseAt(impulse, point) => {
            world.apply_impulse_at(id, impulse.to_generic()?, point.to_generic()?)
        }
        Push::AngularImpulse(impulse) => world.apply_angular_impulse(id, impulse.to_generic()?),
        Push::Acceleration(rate) => world.apply_acceleration(id, rate.to_generic()?),
        Push::AngularAcceleration(rate) => world.apply_angular_acceleration(id, rate.to_generic()?),
        Push::Velocity(change) => world.add_velocity(id, change.to_generic()?),
        Push::AngularVelocity(change) => world.add_angular_velocity(id, change.to_generic()?),
    }?)
}
