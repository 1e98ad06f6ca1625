//! Ropes, cloth and soft solids.

use instep_interface::{self as rust, Number, Vector};

use super::collider::Layers;
use super::handles::WorldId;
use super::ids::BodyId;
use super::motion::Float3;
use super::shape::Triangle;
use super::soft_shape::SoftShapeId;
use crate::convert::{Flag, FromRust, ToC, ToRust, check_reserved};
use crate::math::{Fixed, Pose, Vec3};
use crate::pointers::List;
use crate::status::{Result, Status};

/// What a soft body is made of, and what surrounds it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SoftProperties {
    /// Of a rope, in newtons, or of cloth, in newtons a metre.
    pub stretch_stiffness: Fixed,
    /// Of cloth, in newtons a metre. `INSTEP_FIXED_NONE` is 3/8 of the stretch stiffness.
    pub shear_stiffness: Fixed,
    /// Of a rope, in N·m², or of cloth, in N·m.
    pub bending_stiffness: Fixed,
    /// Of cloth: the direction of one family of its threads at rest.
    pub warp: Vec3,
    /// Of the gas in closed cloth at its rest volume, in pascals.
    pub pressure: Fixed,
    /// Of a solid, in pascals.
    pub youngs_modulus: Fixed,
    /// Of a solid: from 0 up to, but not, 0.5.
    pub poisson_ratio: Fixed,
    /// Its viscosity over its stiffness, in seconds.
    pub internal_damping: Fixed,
    /// The strain of an edge at which its element tears. With `INSTEP_FIXED_NONE`, nothing does.
    pub tear_strain: Fixed,
    /// The velocity of the air, in m/s. It is ignored unless `has_air` is set.
    pub wind: Vec3,
    /// In kilograms a cubic metre.
    pub air_density: Fixed,
    /// The distance kept between it and other things, in metres.
    pub radius: Fixed,
    /// Coulomb's coefficient.
    pub friction: Fixed,
    /// The most substeps that it may ask for in a step.
    pub max_substeps: u32,
    /// Whether there is air at all. By default there is none.
    pub has_air: Flag,
    /// Whether it collides with itself.
    pub self_contact: Flag,
    pub reserved: [u64; 8],
}

impl ToRust<rust::SoftProperties> for SoftProperties {
    fn to_rust(&self) -> Result<rust::SoftProperties> {
        check_reserved(&self.reserved)?;
        let mut properties = rust::SoftProperties::default();
        assign!(properties, self;
            stretch_stiffness, shear_stiffness, bending_stiffness, warp, pressure, youngs_modulus,
            poisson_ratio, internal_damping, tear_strain, air_density, radius, friction, max_substeps,
            self_contact);
        properties.wind = self.has_air.is_set().then(|| self.wind.vector());
        Ok(properties)
    }
}

impl FromRust<rust::SoftProperties> for SoftProperties {
    fn from_rust(properties: &rust::SoftProperties) -> Self {
        fields!(Self, properties;
            stretch_stiffness, shear_stiffness, bending_stiffness, warp, pressure, youngs_modulus,
            poisson_ratio, internal_damping, tear_strain, air_density, radius, friction, max_substeps,
            self_contact;
            has_air: properties.wind.is_some().to_c(),
            wind: properties.wind.unwrap_or([Number::ZERO; 3]).to_c())
    }
}

/// Describes a soft body, besides its shape.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SoftDef {
    /// Chooses its id, as a body's does.
    pub index: u32,
    /// In kilograms. It is spread by length, area or volume.
    pub mass: Fixed,
    /// Takes the points of its shape into the world.
    pub pose: Pose,
    /// Of every particle, in m/s.
    pub velocity: Vec3,
    /// Per second, as a body's linear damping.
    pub damping: Fixed,
    pub properties: SoftProperties,
    pub layers: Layers,
    pub reserved: [u64; 4],
}

mirror!(SoftDef of rust::SoftBody, starting from rust::SoftBody::new(Number::ONE);
    index, mass, pose, velocity, damping, properties, layers);

/// A soft body as it is now. Its body's state has its centre of mass, its velocity and its sleep.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SoftState {
    /// In kilograms.
    pub mass: Fixed,
    pub properties: SoftProperties,
    pub layers: Layers,
    /// The corners of the box round it.
    pub lower: Vec3,
    pub upper: Vec3,
    /// How many it took in its last step.
    pub substeps: u32,
    /// Whether it needed more than its `max_substeps`, and so was softer than it says.
    pub softened: Flag,
    pub reserved: [u64; 4],
}

impl FromRust<rust::SoftState> for SoftState {
    fn from_rust(soft: &rust::SoftState) -> Self {
        fields!(Self, soft; mass, properties, layers, substeps, softened;
            lower: soft.bounds[0].to_c(), upper: soft.bounds[1].to_c())
    }
}

impl FromRust<Vector> for Float3 {
    fn from_rust(point: &Vector) -> Self {
        Vec3::from_rust(point).into()
    }
}

impl FromRust<[u32; 3]> for Triangle {
    fn from_rust(&[a, b, c]: &[u32; 3]) -> Self {
        Self { a, b, c }
    }
}

/// A soft body of `mass` kilograms, at rest where the points of its shape are.
#[unsafe(no_mangle)]
pub extern "C" fn instep_default_soft(mass: Fixed) -> SoftDef {
    rust::SoftBody::new(mass.number()).to_c()
}

/// Adds a rope, some cloth or a soft solid. It is placed, pushed and destroyed as any body is.
#[unsafe(no_mangle)]
pub extern "C" fn instep_soft_create(
    world: WorldId,
    shape: SoftShapeId,
    def: Option<&SoftDef>,
    soft: Option<&mut BodyId>,
) -> Status {
    world.add(given!(soft), |world| {
        let body = given!(def)?.to_rust()?;
        Ok(world.add_soft(&shape.to_rust()?, &body)?)
    })
}

/// Reads a soft body, without its particles.
#[unsafe(no_mangle)]
pub extern "C" fn instep_soft_get_state(
    world: WorldId,
    soft: BodyId,
    state: Option<&mut SoftState>,
) -> Status {
    world.get(given!(state), |view| Ok(view.soft_body(soft.to_rust()?)?))
}

/// Replaces its properties.
#[unsafe(no_mangle)]
pub extern "C" fn instep_soft_set_properties(
    world: WorldId,
    soft: BodyId,
    properties: Option<&SoftProperties>,
) -> Status {
    world.change(|world| Ok(world.set_soft(soft.to_rust()?, &given!(properties)?.to_rust()?)?))
}

/// Changes what it collides with.
#[unsafe(no_mangle)]
pub extern "C" fn instep_soft_set_layers(world: WorldId, soft: BodyId, layers: Layers) -> Status {
    world.change(|world| Ok(world.set_soft_layers(soft.to_rust()?, layers.to_rust()?)?))
}

/// Puts one particle at a position in the world, with a velocity.
#[unsafe(no_mangle)]
pub extern "C" fn instep_soft_set_particle(
    world: WorldId,
    soft: BodyId,
    particle: u32,
    position: Vec3,
    velocity: Vec3,
) -> Status {
    world.change(|world| {
        Ok(world.set_particle(soft.to_rust()?, particle, &position.vector(), &velocity.vector())?)
    })
}

/// Pins a particle where it is, `to` a rigid body, or to the world if that id is zero.
#[unsafe(no_mangle)]
pub extern "C" fn instep_soft_pin(
    world: WorldId,
    soft: BodyId,
    particle: u32,
    to: BodyId,
) -> Status {
    world.change(|world| Ok(world.pin(soft.to_rust()?, particle, to.optional())?))
}

/// Pins it at an `anchor` in that body's frame, or in the world. Call this again to drag it.
#[unsafe(no_mangle)]
pub extern "C" fn instep_soft_pin_at(
    world: WorldId,
    soft: BodyId,
    particle: u32,
    to: BodyId,
    anchor: Vec3,
) -> Status {
    world.change(|world| {
        Ok(world.pin_at(soft.to_rust()?, particle, to.optional(), &anchor.vector())?)
    })
}

/// Lets a particle go, if it is pinned.
#[unsafe(no_mangle)]
pub extern "C" fn instep_soft_release(world: WorldId, soft: BodyId, particle: u32) -> Status {
    world.change(|world| Ok(world.release(soft.to_rust()?, particle)?))
}

/// Lists where each particle is in the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_soft_positions(
    world: WorldId,
    soft: BodyId,
    positions: *mut Vec3,
    capacity: usize,
    count: Option<&mut usize>,
) -> Status {
    // SAFETY: the caller's list.
    let list = unsafe { List::new(positions, capacity, count) };
    world.list(list, |view| Ok(view.particle_positions(soft.to_rust()?)?))
}

/// Lists how fast each moves, in m/s.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_soft_velocities(
    world: WorldId,
    soft: BodyId,
    velocities: *mut Vec3,
    capacity: usize,
    count: Option<&mut usize>,
) -> Status {
    // SAFETY: the caller's list.
    let list = unsafe { List::new(velocities, capacity, count) };
    world.list(list, |view| Ok(view.particle_velocities(soft.to_rust()?)?))
}

/// Lists where each is in floats, for drawing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_soft_float_positions(
    world: WorldId,
    soft: BodyId,
    positions: *mut Float3,
    capacity: usize,
    count: Option<&mut usize>,
) -> Status {
    // SAFETY: the caller's list.
    let list = unsafe { List::new(positions, capacity, count) };
    world.list(list, |view| Ok(view.particle_positions(soft.to_rust()?)?))
}

/// Lists the particles of each piece of its surface that is not torn. A rope's repeat their last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_soft_facets(
    world: WorldId,
    soft: BodyId,
    facets: *mut Triangle,
    capacity: usize,
    count: Option<&mut usize>,
) -> Status {
    // SAFETY: the caller's list.
    let list = unsafe { List::new(facets, capacity, count) };
    world.list(list, |view| Ok(view.facets(soft.to_rust()?)?))
}

/// Lists where each vertex of the mesh that it fills now is, for drawing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_soft_skin(
    world: WorldId,
    soft: BodyId,
    vertices: *mut Float3,
    capacity: usize,
    count: Option<&mut usize>,
) -> Status {
    // SAFETY: the caller's list.
    let list = unsafe { List::new(vertices, capacity, count) };
    world.list(list, |view| Ok(view.skin(soft.to_rust()?)?))
}
