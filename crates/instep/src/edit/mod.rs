//! Every way to change a world between steps.
//!
//! The public methods only make a [`Change`] and hand it to `World::apply`, so a recorder that
//! watches that function misses nothing. Each edit checks and reserves first, and writes only once
//! nothing can fail.

mod blast;
pub(crate) mod bodies;
mod characters;
mod colliders;
mod couplings;
mod disturb;
pub(crate) mod editor;
pub(crate) mod heights;
mod joints;
pub(crate) mod mass_data;
mod materials;
mod rules;
mod soft;
mod vehicles;
mod waters;
mod winding;

use instep_math::{Aabb, Real, Vec3};
use instep_soft::Properties;
use instep_solver::{Scalar, Settings};

use self::bodies::{BodyEdit, Push};
use self::editor::Editor;
pub use self::soft::ShapeName;
use crate::base::error::Error;
use crate::base::id::{BodyId, ColliderId, JointId};
use crate::base::storage::Storage;
use crate::definitions::{
    Blast, Body, Character, Collider, Joint, Layers, Material, Pin, SoftBody, Vehicle, Water, Wheel,
};

/// A list in a change, which owns it if it was read from a replay.
#[cfg(feature = "alloc")]
type Items<'a, T> = alloc::borrow::Cow<'a, [T]>;
#[cfg(not(feature = "alloc"))]
type Items<'a, T> = &'a [T];

#[doc(hidden)]
pub type MoreColliders<'a, R> = Items<'a, Collider<R>>;

/// One change to a world. For recorders; not public API.
#[doc(hidden)]
#[derive(Clone, Debug)]
#[cfg_attr(all(feature = "serde", feature = "alloc"), derive(serde::Serialize), serde(bound = ""))]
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
    SetMaterials(ColliderId, Items<'a, Material<R>>),
    SetPartMaterials(ColliderId, u32, Items<'a, u8>),
    SetHeights(ColliderId, [u32; 2], u32, Items<'a, R>),
    SetCollisionEvents(bool),
    Blast(Blast<R>),
    SetHeight(BodyId, R),
    AddVehicle(BodyId, Vehicle<R>, Items<'a, Wheel<R>>),
    RemoveVehicle(BodyId),
    SetVehicle(BodyId, Vehicle<R>),
    SetWheel(BodyId, u32, Wheel<R>),
    /// The throttle, the brake and the steering.
    Drive(BodyId, [R; 3]),
    SetWater(u32, Water<R>),
    RemoveWater(u32),
    AddSoft(ShapeName<R>, SoftBody<R>),
    SetSoft(BodyId, Properties<R>, Layers),
    /// Its index, its position and its velocity.
    SetParticle(BodyId, u32, [Vec3<R>; 2]),
    Pin(BodyId, Pin<R>),
    Release(BodyId, u32),
}

impl<R: Scalar, S: Storage> Editor<'_, R, S> {
    // Inlined so that the match folds, and firmware links only the changes that it makes.
    #[inline(always)]
    pub(crate) fn apply(&mut self, change: &Change<'_, R>) -> Result<(), Error> {
        let before = self.screen_for_soft(change)?;
        self.make(change)?;
        match before {
            Some(before) => self.follow_host(before),
            None => Ok(()),
        }
    }

    #[inline(always)]
    fn make(&mut self, change: &Change<'_, R>) -> Result<(), Error> {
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
            Change::SetMaterials(id, materials) => self.list_materials(*id, materials),
            Change::SetPartMaterials(id, first, numbers) => {
                self.assign_materials(*id, *first, numbers)
            }
            Change::SetHeights(id, first, columns, heights) => {
                self.edit_heights(*id, (*first, *columns), heights)
            }
            Change::SetCollisionEvents(on) => self.objects.collisions.set_reported(*on),
            Change::Blast(blast) => self.detonate(blast),
            Change::SetHeight(id, height) => self.resize_character(*id, *height),
            Change::AddVehicle(id, vehicle, wheels) => self.insert_vehicle(*id, vehicle, wheels),
            Change::RemoveVehicle(id) => self.delete_vehicle(*id),
            Change::SetVehicle(id, vehicle) => self.replace_vehicle(*id, vehicle),
            Change::SetWheel(id, number, wheel) => self.replace_wheel(*id, *number, wheel),
            Change::Drive(id, controls) => self.drive_vehicle(*id, *controls),
            Change::SetWater(number, water) => self.put_water(*number, water),
            Change::RemoveWater(number) => self.delete_water(*number),
            Change::AddSoft(shape, body) => self.insert_soft(shape, body),
            Change::SetSoft(id, properties, layers) => self.replace_soft(*id, properties, *layers),
            Change::SetParticle(id, index, [position, velocity]) => {
                self.place_particle(*id, *index, *position, *velocity)
            }
            Change::Pin(id, pin) => self.put_pin(*id, *pin),
            Change::Release(id, particle) => self.delete_pin(*id, *particle),
        }
    }
}
