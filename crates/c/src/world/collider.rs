//! A shape on a body, with its surface and the rules for what it meets.

use std::mem::MaybeUninit;

use instep_interface::{self as rust, Combine, Geometry, Number};

use super::handles::WorldId;
use super::ids::{BodyId, ColliderId};
use super::numbers::SCALAR;
use super::shape::ShapeId;
use crate::convert::{Flag, FromRust, ToC, ToRust, check_reserved};
use crate::math::{Fixed, Pose, Vec3};
use crate::pointers::{List, input};
use crate::status::{Result, Status};

/// How the frictions or restitutions of two surfaces make one. The later rule of the two is used.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum Rule {
    /// That of the other surface. If neither has one, the geometric mean of frictions and the larger
    /// restitution.
    Default,
    Average,
    GeometricMean,
    Min,
    Multiply,
    Max,
}

choices!(Rule: Default, Average, GeometricMean, Min, Multiply, Max);

/// cbindgen:ignore
const RULES: [(Rule, Option<Combine>); 6] = [
    (Rule::Default, None),
    (Rule::Average, Some(Combine::Average)),
    (Rule::GeometricMean, Some(Combine::GeometricMean)),
    (Rule::Min, Some(Combine::Min)),
    (Rule::Multiply, Some(Combine::Multiply)),
    (Rule::Max, Some(Combine::Max)),
];

impl ToRust<Option<Combine>> for MaybeUninit<Rule> {
    fn to_rust(&self) -> Result<Option<Combine>> {
        Ok(RULES[Rule::checked(self)? as usize].1)
    }
}

impl FromRust<Option<Combine>> for MaybeUninit<Rule> {
    fn from_rust(rule: &Option<Combine>) -> Self {
        Self::new(RULES.iter().find(|pair| pair.1 == *rule).map_or(Rule::Default, |pair| pair.0))
    }
}

/// How a surface grips and bounces.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Material {
    /// The coefficient of sliding friction.
    pub friction: Fixed,
    /// The share of its speed that a body bounces back with.
    pub restitution: Fixed,
    /// The resistance to rolling.
    pub rolling_friction: Fixed,
    /// The resistance to spinning on the spot.
    pub spinning_friction: Fixed,
    /// How the surface moves over its collider, as a conveyor's does, in m/s.
    pub surface_velocity: Vec3,
    pub friction_rule: MaybeUninit<Rule>,
    pub restitution_rule: MaybeUninit<Rule>,
    pub reserved: [u64; 4],
}

mirror!(Material of rust::Material, starting from rust::Material::default();
    friction, restitution, rolling_friction, spinning_friction, surface_velocity, friction_rule,
    restitution_rule);

/// A bit for each of 32 layers. Two things meet if each is on a layer that the other meets.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Layers {
    /// The layers that it is on.
    pub member: u32,
    /// The layers that it meets.
    pub mask: u32,
}

impl ToRust<rust::Layers> for Layers {
    fn to_rust(&self) -> Result<rust::Layers> {
        Ok(rust::Layers::new(self.member, self.mask))
    }
}

impl FromRust<rust::Layers> for Layers {
    fn from_rust(layers: &rust::Layers) -> Self {
        Self { member: layers.member, mask: layers.mask }
    }
}

/// Describes a collider.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ColliderDef {
    /// It is zero in a definition that is read, and `instep_collider_set_def` then keeps the shape.
    pub shape: ShapeId,
    /// Where it is on its body.
    pub pose: Pose,
    pub material: Material,
    /// In kilograms a cubic metre.
    pub density: Fixed,
    /// In kilograms, in place of the density; or `INSTEP_FIXED_NONE`.
    pub mass: Fixed,
    pub layers: Layers,
    /// Whether it only reports what overlaps it.
    pub sensor: Flag,
    /// Whether it is solid only to what comes down on it from its own +Y side.
    pub one_way: Flag,
    /// A disabled collider keeps its mass, but meets nothing.
    pub enabled: Flag,
    /// For your own use. It is saved, but not hashed.
    pub tag: u64,
    pub reserved: [u64; 4],
}

impl ColliderDef {
    fn with(&self, geometry: Geometry) -> Result<rust::Collider> {
        check_reserved(&self.reserved)?;
        let mut collider = rust::Collider::new(geometry);
        assign!(collider, self; pose, material, density, mass, layers, sensor, one_way, enabled, tag);
        Ok(collider)
    }
}

impl ToRust<rust::Collider> for ColliderDef {
    fn to_rust(&self) -> Result<rust::Collider> {
        self.with(self.shape.to_rust()?)
    }
}

impl FromRust<rust::Collider> for ColliderDef {
    fn from_rust(collider: &rust::Collider) -> Self {
        fields!(Self, collider; pose, material, density, mass, layers, sensor, one_way, enabled, tag;
            shape: ShapeId::default())
    }
}

/// The surface that a collider has by default.
#[unsafe(no_mangle)]
pub extern "C" fn instep_default_material() -> Material {
    rust::Material::default().to_c()
}

/// A solid collider of water's density at its body's origin.
#[unsafe(no_mangle)]
pub extern "C" fn instep_default_collider(shape: ShapeId) -> ColliderDef {
    let any = rust::Shape::Sphere { radius: Number::ONE }.build(SCALAR);
    ColliderDef { shape, ..rust::Collider::new(any.expect("a unit sphere is valid")).to_c() }
}

/// Adds a collider to a body, and works out the body's mass again.
#[unsafe(no_mangle)]
pub extern "C" fn instep_collider_create(
    world: WorldId,
    body: BodyId,
    def: Option<&ColliderDef>,
    collider: Option<&mut ColliderId>,
) -> Status {
    world.add(given!(collider), |world| {
        Ok(world.add_collider(body.to_rust()?, &given!(def)?.to_rust()?)?)
    })
}

/// Removes a collider. A dynamic body must be left with some mass.
#[unsafe(no_mangle)]
pub extern "C" fn instep_collider_destroy(world: WorldId, collider: ColliderId) -> Status {
    world.change(|world| Ok(world.remove_collider(collider.to_rust()?)?))
}

/// Reads a collider, apart from its shape.
#[unsafe(no_mangle)]
pub extern "C" fn instep_collider_get_def(
    world: WorldId,
    collider: ColliderId,
    def: Option<&mut ColliderDef>,
) -> Status {
    world.get(given!(def), |view| Ok(view.collider(collider.to_rust()?)?))
}

/// Replaces all about a collider but its id.
#[unsafe(no_mangle)]
pub extern "C" fn instep_collider_set_def(
    world: WorldId,
    collider: ColliderId,
    def: Option<&ColliderDef>,
) -> Status {
    world.change(|world| {
        let (id, def) = (collider.to_rust()?, given!(def)?);
        let collider = match def.shape.bits {
            0 => def.with(world.view().collider(id)?.geometry)?,
            _ => def.to_rust()?,
        };
        Ok(world.set_collider(id, &collider)?)
    })
}

/// Lists a body's colliders.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_body_colliders(
    world: WorldId,
    body: BodyId,
    colliders: *mut ColliderId,
    capacity: usize,
    count: Option<&mut usize>,
) -> Status {
    // SAFETY: the caller's list.
    world.list(unsafe { List::new(colliders, capacity, count) }, |view| {
        let body = view.body(body.to_rust()?)?.id;
        Ok(view.colliders(body).into_iter().map(|(id, _)| id).collect())
    })
}

/// Sets the materials that a collider's triangles or children may have. They are numbered from 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_collider_set_materials(
    world: WorldId,
    collider: ColliderId,
    materials: *const Material,
    count: usize,
) -> Status {
    world.change(|world| {
        // SAFETY: the caller's array.
        let materials = unsafe { input(materials, count) }?.to_rust()?;
        Ok(world.set_materials(collider.to_rust()?, &materials)?)
    })
}

/// Gives the parts from `first` on the materials of these numbers. Zero is the collider's own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_collider_set_part_materials(
    world: WorldId,
    collider: ColliderId,
    first: u32,
    numbers: *const u8,
    count: usize,
) -> Status {
    world.change(|world| {
        // SAFETY: the caller's array.
        let numbers = unsafe { input(numbers, count) }?;
        Ok(world.set_part_materials(collider.to_rust()?, first, numbers)?)
    })
}

/// Replaces a rectangle of a height field's heights, which is `columns` wide.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_collider_set_heights(
    world: WorldId,
    collider: ColliderId,
    first_column: u32,
    first_row: u32,
    columns: u32,
    heights: *const Fixed,
    count: usize,
) -> Status {
    world.change(|world| {
        // SAFETY: the caller's array.
        let heights = unsafe { input(heights, count) }?.to_rust()?;
        Ok(world.set_heights(collider.to_rust()?, [first_column, first_row], columns, &heights)?)
    })
}
