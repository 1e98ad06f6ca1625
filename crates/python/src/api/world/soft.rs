//! Ropes, cloth and soft solids.

use instep_interface::{BodyId, Layers, Number, SoftBody, SoftShape, Vector};
use pyo3::prelude::*;

use super::World;
use crate::api::convert::{Any, Write, array, floats};
use crate::api::failure::Result;

fn points<'py>(py: Python<'py>, points: &[Vector]) -> Result<Any<'py>> {
    floats(py, points.as_flattened(), &[points.len(), 3])
}

fn triangles<'py>(py: Python<'py>, triangles: &[[u32; 3]]) -> Result<Any<'py>> {
    array(py, triangles.as_flattened().to_vec(), &[triangles.len(), 3])
}

methods! { |call|
    /// Adds a rope, some cloth or a soft solid, of `mass` kilograms. It has the id of a body.
    ///
    /// The keywords are the fields of `SoftProperties`, and `index`, `position`, `rotation`,
    /// `velocity`, `damping`, `layers` and `mask`.
    fn add_soft(shape: SoftShape, mass: Number; * name: String; **fields) => {
        let body = call.apply(SoftBody::new(mass), fields)?;
        call.add_named(name, |world| world.add_soft(&shape, &body))?
    };
    /// Changes fields of a soft body's `SoftProperties`.
    fn update_soft(body: BodyId; **changes) => {
        let properties = call.apply(call.view().soft_body(body)?.properties, changes)?;
        call.world.set_soft(body, &properties)?
    };
    /// Sets the layers that a soft body is on, and those that it meets.
    fn set_soft_layers(body: BodyId, layers: u32, mask: u32) => {
        call.world.set_soft_layers(body, Layers::new(layers, mask))?
    };
    /// Puts one particle at a position in the world, at rest unless it is given a velocity.
    fn set_particle(body: BodyId, particle: u32, position: Vector; velocity: Vector) => {
        call.world.set_particle(body, particle, &position, &velocity.unwrap_or([Number::ZERO; 3]))?
    };
    /// Pins a particle `to` a rigid body, or else to the world. The `anchor` is in that body's
    /// frame, and by default where the particle is. Call it again to drag the particle.
    fn pin(body: BodyId, particle: u32; to: BodyId, anchor: Vector) => match anchor {
        Some(anchor) => call.world.pin_at(body, particle, to, &anchor)?,
        None => call.world.pin(body, particle, to)?,
    };
    /// Lets a particle go, if it is pinned.
    fn release(body: BodyId, particle: u32) => call.world.release(body, particle)?;

    /// A soft body as it is now, without its particles.
    fn soft_body(body: BodyId) => call.view().soft_body(body)?;
    /// The id of every soft body.
    fn soft_body_ids() => call.view().soft_body_ids();
    /// Where each particle is in the world, of shape (particles, 3).
    fn particle_positions(body: BodyId) => points(call.py, &call.view().particle_positions(body)?)?;
    /// How fast each particle moves, of shape (particles, 3).
    fn particle_velocities(body: BodyId) => {
        points(call.py, &call.view().particle_velocities(body)?)?
    };
    /// The particles of each piece of a soft body's surface that is not torn, of shape (facets, 3).
    fn facets(body: BodyId) => triangles(call.py, &call.view().facets(body)?)?;
    /// The vertices in the world, and the triangles, of the finer surface that a `Filled` shape
    /// has.
    fn skin(body: BodyId) => [
        points(call.py, &call.view().skin(body)?)?,
        triangles(call.py, call.view().soft_body(body)?.shape.skin_triangles())?,
    ];
    /// The indices of a soft body's elements that are torn.
    fn torn(body: BodyId) => call.view().torn(body)?;
    /// A soft body's pins, in order of particle.
    fn pins(body: BodyId) => call.view().pins(body)?;
}
