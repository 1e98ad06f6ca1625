//! Soft bodies.

use instep::math::Real;
use instep::{BodyId, Filter, Layers, SoftRef};

use super::World;
use crate::mirror::{Erase, ToGeneric};
use crate::{
    Code, Error, Pin, Ray, SoftBody, SoftHit, SoftProperties, SoftShape, SoftState, Vector, View,
};

/// The numbers of a particle's motion in bulk: 3 of position and 3 of velocity.
pub const PARTICLE_LENGTH: usize = 6;

/// # Soft bodies
///
/// A soft body has the id of a body, by which it is removed, placed, pushed or excluded as any other.
/// What only a rigid body can take gives [`Code::NotRigid`].
impl World {
    /// Adds a rope, some cloth or a soft solid, as its `shape` says.
    pub fn add_soft(&mut self, shape: &SoftShape, body: &SoftBody) -> Result<BodyId, Error> {
        let body = SoftBody { index: self.body_index(body.index), ..*body };
        change!(self, |world| world.add_soft(&shape.to_generic()?, body.to_generic()?))
    }

    /// Replaces a soft body's properties.
    pub fn set_soft(&mut self, id: BodyId, properties: &SoftProperties) -> Result<(), Error> {
        change!(self, |world| {
            let properties = properties.to_generic()?;
            world.update_soft(id, |old| *old = properties)
        })
    }

    /// Changes what a soft body collides with.
    pub fn set_soft_layers(&mut self, id: BodyId, layers: Layers) -> Result<(), Error> {
        change!(self, |world| world.set_soft_layers(id, layers))
    }

    /// Puts one particle at a position in the world, with a velocity.
    pub fn set_particle(
        &mut self,
        id: BodyId,
        particle: u32,
        position: &Vector,
        velocity: &Vector,
    ) -> Result<(), Error> {
        change!(self, |world| {
            world.set_particle(id, particle, position.to_generic()?, velocity.to_generic()?)
        })
    }

    /// Pins a particle where it is, `to` a rigid body or else to the world.
    pub fn pin(&mut self, id: BodyId, particle: u32, to: Option<BodyId>) -> Result<(), Error> {
        change!(self, |world| world.pin(id, particle, to))
    }

    /// Pins a particle at an `anchor` in a rigid body's frame, or in the world. Call it again to drag it.
    pub fn pin_at(
        &mut self,
        id: BodyId,
        particle: u32,
        to: Option<BodyId>,
        anchor: &Vector,
    ) -> Result<(), Error> {
        change!(self, |world| world.pin_at(id, particle, to, anchor.to_generic()?))
    }

    /// Lets a particle go, if it is pinned.
    pub fn release(&mut self, id: BodyId, particle: u32) -> Result<(), Error> {
        change!(self, |world| world.release(id, particle))
    }
}

/// Collects a list from a soft body.
macro_rules! list {
    ($view:ident, $id:ident, |$soft:ident| $items:expr) => {
        dispatch!($view.0, |world| {
            let $soft = world.soft_body($id)?;
            Ok($items.collect())
        })
    };
}

impl View<'_> {
    /// The id of every soft body. Each is also among the [`body_ids`](Self::body_ids).
    pub fn soft_body_ids(self) -> Vec<BodyId> {
        dispatch!(self.0, |world| world.soft_bodies().map(|soft| soft.id()).collect())
    }

    /// One soft body.
    pub fn soft_body(self, id: BodyId) -> Result<SoftState, Error> {
        Ok(dispatch!(self.0, |world| world.soft_body(id)?.erase()))
    }

    /// Where each of its particles is in the world.
    pub fn particle_positions(self, id: BodyId) -> Result<Vec<Vector>, Error> {
        list!(self, id, |soft| soft.positions().map(|position| position.erase()))
    }

    /// How fast each moves, in m/s.
    pub fn particle_velocities(self, id: BodyId) -> Result<Vec<Vector>, Error> {
        list!(self, id, |soft| soft.velocities().map(|velocity| velocity.erase()))
    }

    /// Writes a row for each, in the layout of [`PARTICLE_LENGTH`], without allocating. If it refuses, it
    /// has written nothing.
    pub fn read_particles(
        self,
        id: BodyId,
        rows: &mut [[f64; PARTICLE_LENGTH]],
    ) -> Result<(), Error> {
        dispatch!(self.0, |world| read_particles(world.soft_body(id)?, rows, Real::to_f64))
    }

    /// As [`read_particles`](Self::read_particles), with each number as its bits in the world's scalar.
    pub fn read_particle_bits(
        self,
        id: BodyId,
        rows: &mut [[u64; PARTICLE_LENGTH]],
    ) -> Result<(), Error> {
        dispatch!(self.0, |world| read_particles(world.soft_body(id)?, rows, Real::to_bits64))
    }

    /// The particles of each piece of its surface that is not torn. See [`SoftRef::facets`].
    pub fn facets(self, id: BodyId) -> Result<Vec<[u32; 3]>, Error> {
        list!(self, id, |soft| soft.facets())
    }

    /// Where each vertex of its skin is in the world. Most shapes have none.
    pub fn skin(self, id: BodyId) -> Result<Vec<Vector>, Error> {
        list!(self, id, |soft| soft.skin().map(|vertex| vertex.erase()))
    }

    /// The indices of its elements that are torn, in order.
    pub fn torn(self, id: BodyId) -> Result<Vec<u32>, Error> {
        list!(self, id, |soft| soft.torn())
    }

    /// Its pins, in order of particle.
    pub fn pins(self, id: BodyId) -> Result<Vec<Pin>, Error> {
        list!(self, id, |soft| soft.pins().map(|pin| pin.erase()))
    }

    /// The first soft body that a ray meets. [`cast_ray`](Self::cast_ray) meets only colliders.
    pub fn cast_ray_soft(self, ray: &Ray, filter: Filter<'_>) -> Result<Option<SoftHit>, Error> {
        dispatch!(self.0, |world| {
            let line =
                instep::math::Ray::new(ray.origin.to_generic()?, ray.direction.to_generic()?);
            Ok(world.cast_ray_soft(&line, ray.max_time.to_generic()?, filter)?.erase())
        })
    }
}

#[inline(never)]
fn read_particles<R: Real, T>(
    soft: SoftRef<'_, R>,
    rows: &mut [[T; PARTICLE_LENGTH]],
    convert: impl Fn(R) -> T,
) -> Result<(), Error> {
    let count = soft.positions().len();
    if count != rows.len() {
        let message = format_args!("{count} particles do not fill {} rows", rows.len());
        return Err(Error::new(Code::WrongLength, &message));
    }
    for ((p, v), row) in soft.positions().zip(soft.velocities()).zip(rows) {
        *row = [p.x, p.y, p.z, v.x, v.y, v.z].map(&convert);
    }
    Ok(())
}
