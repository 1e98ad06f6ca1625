//! Blasts and water.

use std::mem::MaybeUninit;

use instep_interface::{self as rust, Number};

use super::handles::WorldId;
use crate::convert::{ToC, ToRust, check_reserved};
use crate::math::{Fixed, Vec3};
use crate::status::{Result, Status};

/// How a blast of radius `r` weakens with the distance `d`.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum Falloff {
    /// Not at all.
    Constant,
    /// As `1 - d / r`.
    Linear,
    /// As the square of that.
    Quadratic,
}

choices!(Falloff as rust::Falloff: Constant, Linear, Quadratic);

/// An impulse away from a point, on every dynamic body near it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Blast {
    /// In the world.
    pub centre: Vec3,
    /// In metres.
    pub radius: Fixed,
    /// On a body at the centre, in newton seconds. A negative one pulls.
    pub impulse: Fixed,
    pub falloff: MaybeUninit<Falloff>,
    /// It strikes only colliders on one of these layers.
    pub mask: u32,
    pub reserved: [u64; 4],
}

mirror!(Blast of rust::Blast, starting from rust::Blast::new([Number::ZERO; 3], Number::ZERO, Number::ZERO);
    centre, radius, impulse, falloff, mask);

/// A blast that fades evenly to nothing at its radius.
#[unsafe(no_mangle)]
pub extern "C" fn instep_default_blast(centre: Vec3, radius: Fixed, impulse: Fixed) -> Blast {
    rust::Blast::new(centre.vector(), radius.number(), impulse.number()).to_c()
}

/// Strikes each dynamic body within a blast's radius.
#[unsafe(no_mangle)]
pub extern "C" fn instep_world_apply_blast(world: WorldId, blast: Option<&Blast>) -> Status {
    world.change(|world| Ok(world.apply_blast(&given!(blast)?.to_rust()?)?))
}

/// A box of water, in which dynamic bodies float or sink.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Water {
    /// Its corners.
    pub lower: Vec3,
    pub upper: Vec3,
    /// In kilograms a cubic metre.
    pub density: Fixed,
    /// The rate at which a floating body loses its speed through the water, per second.
    pub linear_drag: Fixed,
    /// The rate at which it loses its spin, per second.
    pub angular_drag: Fixed,
    /// The water's own velocity, in m/s.
    pub current: Vec3,
    /// It acts only on colliders on one of these layers.
    pub mask: u32,
    pub reserved: [u64; 4],
}

impl ToRust<rust::Water> for Water {
    fn to_rust(&self) -> Result<rust::Water> {
        check_reserved(&self.reserved)?;
        let mut water = rust::Water::new([self.lower.vector(), self.upper.vector()]);
        assign!(water, self; density, linear_drag, angular_drag, current, mask);
        Ok(water)
    }
}

/// Still, fresh water.
#[unsafe(no_mangle)]
pub extern "C" fn instep_default_water(lower: Vec3, upper: Vec3) -> Water {
    fields!(Water, rust::Water::new([lower.vector(), upper.vector()]);
        density, linear_drag, angular_drag, current, mask; lower: lower, upper: upper)
}

/// Adds a volume of water under a number of your choice, or replaces the one that has it.
#[unsafe(no_mangle)]
pub extern "C" fn instep_world_set_water(
    world: WorldId,
    number: u32,
    water: Option<&Water>,
) -> Status {
    world.change(|world| Ok(world.set_water(number, &given!(water)?.to_rust()?)?))
}

/// Removes a volume of water.
#[unsafe(no_mangle)]
pub extern "C" fn instep_world_remove_water(world: WorldId, number: u32) -> Status {
    world.change(|world| Ok(world.remove_water(number)?))
}
