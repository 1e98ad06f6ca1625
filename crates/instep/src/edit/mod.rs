//! Every way to change a world between steps.
//!
//! The public methods only make a [`Change`] and hand it to [`World::apply`]. The functions that
//! do the work are private to this module, so a recorder that watches `apply` misses nothing.
//! Each of them checks and reserves first, and writes only once nothing can fail.

mod bodies;
mod characters;
mod colliders;
mod joints;
mod rules;

use instep_math::{Aabb, Pose, Real, Vec3};
use instep_solver::{BodyKind, Locks, Scalar, Settings};

use crate::body::Body;
use crate::character::Character;
use crate::collider::Collider;
use crate::error::Error;
use crate::id::{BodyId, ColliderId, JointId};
use crate::joint::Joint;
use crate::mass::Mass;
use crate::storage::Storage;
use crate::world::World;

#[cfg(feature = "alloc")]
#[doc(hidden)]
pub type MoreColliders<'a, R> = alloc::borrow::Cow<'a, [Collider<R>]>;
#[cfg(not(feature = "alloc"))]
#[doc(hidden)]
pub type MoreColliders<'a, R> = &'a [Collider<R>];

/// One change to a world. For recorders; not public API.
#[doc(hidden)]
#[derive(Clone, Debug)]
#[cfg_attr(
    all(feature = "serde", feature = "alloc"),
    derive(serde::Serialize, serde::Deserialize),
    serde(bound = "")
)]
pub enum Change<'a, R: Real> {
    AddBody(Body<R>, MoreColliders<'a, R>),
    RemoveBody(BodyId),
    EditBody(BodyId, BodyEdit<R>),
    Push(BodyId, Push<R>),
    AddCollider(BodyId, Collider<R>),
    SetCollider(ColliderId, Collider<R>),
    RemoveCollider(ColliderId),
    AddJoint(Joint<R>),
    SetJoint(JointId, Joint<R>),
    RemoveJoint(JointId),
    AddCharacter(Body<R>, Character<R>),
    SetCharacter(BodyId, Character<R>),
    Launch(BodyId, Vec3<R>),
    SetExcluded([BodyId; 2], bool),
    SetSettings(Settings<R>),
    SetBounds(Aabb<R>),
}

#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum BodyEdit<R> {
    Pose(Pose<R>),
    Target(Pose<R>),
    Velocity(Vec3<R>),
    AngularVelocity(Vec3<R>),
    Kind(BodyKind),
    Mass(Mass<R>),
    Damping(R, R),
    GravityScale(R),
    Locks(Locks),
    Ccd(bool),
    DropsThrough(bool),
    Enabled(bool),
    Tag(u64),
    Wake,
}

/// Vectors are in world axes, and the second of two is a point in the world.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Push<R> {
    Force(Vec3<R>),
    ForceAt(Vec3<R>, Vec3<R>),
    Torque(Vec3<R>),
    Impulse(Vec3<R>),
    ImpulseAt(Vec3<R>, Vec3<R>),
    AngularImpulse(Vec3<R>),
    Acceleration(Vec3<R>),
    AngularAcceleration(Vec3<R>),
    Velocity(Vec3<R>),
    AngularVelocity(Vec3<R>),
}

impl<R: Scalar, S: Storage> World<R, S> {
    /// Makes one change. For recorders; not public API.
    // Inlined so that the match folds, and firmware links only the changes that it makes.
    #[doc(hidden)]
    #[inline(always)]
    pub fn apply(&mut self, change: &Change<'_, R>) -> Result<(), Error> {
        match change {
            Change::AddBody(body, more) => self.insert_body(body, more),
            Change::RemoveBody(id) => self.delete_body(*id),
            Change::EditBody(id, edit) => self.edit_body(*id, edit),
            Change::Push(id, push) => self.push_body(*id, push),
            Change::AddCollider(body, collider) => self.insert_collider(*body, collider),
            Change::SetCollider(id, collider) => self.replace_collider(*id, Some(collider)),
            Change::RemoveCollider(id) => self.replace_collider(*id, None),
            Change::AddJoint(joint) => self.insert_joint(joint),
            Change::SetJoint(id, joint) => self.replace_joint(*id, joint),
            Change::RemoveJoint(id) => self.delete_joint(*id),
            Change::AddCharacter(body, controls) => self.insert_character(body, controls),
            Change::SetCharacter(id, controls) => self.steer_character(*id, controls),
            Change::Launch(id, velocity) => self.launch_character(*id, *velocity),
            Change::SetExcluded(pair, excluded) => self.change_exclusion(*pair, *excluded),
            Change::SetSettings(settings) => self.change_settings(settings),
            Change::SetBounds(bounds) => self.change_bounds(bounds),
        }?;
        #[cfg(feature = "alloc")]
        self.tell_journal(|journal, _| journal.changed(change));
        Ok(())
    }
}
