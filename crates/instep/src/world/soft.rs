//! The methods for soft bodies.

use instep_math::{Ray, Vec2, Vec3};
use instep_soft::{Properties, SoftShape};
use instep_solver::Scalar;

use super::World;
use crate::base::envelope::Quantity;
use crate::base::error::Error;
use crate::base::id::BodyId;
use crate::base::storage::Storage;
use crate::definitions::{Layers, Pin, SoftBody};
use crate::edit::{Change, ShapeName};
use crate::query::{Camera, Filter, SoftHit, SoftRef, soft, spatial};

/// # Soft bodies
///
/// A soft body is named by the id of a dynamic body that has no collider, and that follows its centre of mass.
/// Remove, place, disable, wake, damp or exclude it as any body, and give it a velocity, a force or an impulse
/// at its centre: each acts on all its particles. What only a rigid body can take gives [`Error::NotRigid`].
impl<R: Scalar, S: Storage> World<R, S> {
    /// Adds a rope, some cloth or a soft solid, as its `shape` says.
    ///
    /// ```
    /// use instep::fixed::{SoftBody, SoftShape, World, real, vec3};
    ///
    /// let mut world = World::new();
    /// let shape = SoftShape::rope(vec3!(0, 0, 0), vec3!(2, 0, 0), 10)?;
    /// let rope = world.add_soft(&shape, SoftBody::new(real!(0.5)).with_damping(real!(4)))?;
    /// world.pin(rope, 0, None)?;
    /// for _ in 0..400 {
    ///     world.step()?;
    /// }
    /// assert!(world.soft_body(rope)?.position(10).unwrap().abs_diff_eq(vec3!(0, -2, 0), real!(0.01)));
    /// # Ok::<(), instep::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a number is out of range, the index is taken, or there is no room.
    pub fn add_soft(&mut self, shape: &SoftShape<R>, body: SoftBody<R>) -> Result<BodyId, Error> {
        let id = self.state.objects.bodies.vacancy(body.index)?;
        let name = ShapeName { fingerprint: shape.fingerprint(), shape: Some(shape.clone()) };
        self.apply(&Change::AddSoft(name, body)).map(|()| id)
    }

    /// The soft body with this id, or [`Error::NotSoft`].
    pub fn soft_body(&self, id: BodyId) -> Result<SoftRef<'_, R>, Error> {
        let objects = &self.state.objects;
        objects.soft.get(id).map(|record| SoftRef::new(objects, record))
    }

    /// Every soft body, in id order.
    pub fn soft_bodies(&self) -> impl ExactSizeIterator<Item = SoftRef<'_, R>> {
        let objects = &self.state.objects;
        objects.soft.records.iter().map(|record| SoftRef::new(objects, record))
    }

    /// Changes a soft body's properties, and wakes it. The wind, the friction and the tear strain are cheap to
    /// change. Any other has the next step work its elements out afresh.
    pub fn update_soft(
        &mut self,
        id: BodyId,
        update: impl FnOnce(&mut Properties<R>),
    ) -> Result<(), Error> {
        let record = self.state.objects.soft.get(id)?;
        let (mut properties, layers) = (record.properties, record.layers);
        update(&mut properties);
        self.apply(&Change::SetSoft(id, properties, layers))
    }

    /// Changes what a soft body collides with.
    pub fn set_soft_layers(&mut self, id: BodyId, layers: Layers) -> Result<(), Error> {
        let properties = self.state.objects.soft.get(id)?.properties;
        self.apply(&Change::SetSoft(id, properties, layers))
    }

    /// Puts one particle at a position in the world, with a velocity. Its body's centre follows in the next step.
    pub fn set_particle(
        &mut self,
        id: BodyId,
        particle: u32,
        position: Vec3<R>,
        velocity: Vec3<R>,
    ) -> Result<(), Error> {
        self.apply(&Change::SetParticle(id, particle, [position, velocity]))
    }

    /// Pins a particle where it is, `to` a rigid body or else to the world. It replaces any pin that it had.
    pub fn pin(&mut self, id: BodyId, particle: u32, to: Option<BodyId>) -> Result<(), Error> {
        let position = self
            .soft_body(id)?
            .position(particle)
            .ok_or(instep_soft::Error::NoParticle(particle))?;
        let anchor = match to {
            Some(body) => self.body(body)?.pose().inverse_transform_point(position),
            None => position,
        };
        self.pin_at(id, particle, to, anchor)
    }

    /// Pins a particle at an `anchor` in a rigid body's frame, or in the world. Call it again to drag the particle.
    ///
    /// It moves with that point, and closes any gap at up to 4 m/s. It does not collide with that
    /// body, and it is let go if that is removed.
    pub fn pin_at(
        &mut self,
        id: BodyId,
        particle: u32,
        to: Option<BodyId>,
        anchor: Vec3<R>,
    ) -> Result<(), Error> {
        self.apply(&Change::Pin(id, Pin { particle, body: to, anchor }))
    }

    /// Lets a particle go, if it is pinned. It keeps its velocity.
    pub fn release(&mut self, id: BodyId, particle: u32) -> Result<(), Error> {
        self.apply(&Change::Release(id, particle))
    }

    /// As [`cast_ray`](Self::cast_ray), for soft bodies, which have no colliders. It meets cloth and solids at
    /// their facets, and a rope at its radius. Cast both, and take the earlier, to find what is seen.
    pub fn cast_ray_soft(
        &self,
        ray: &Ray<R>,
        max_time: R,
        filter: Filter<'_>,
    ) -> Result<Option<SoftHit<R>>, Error> {
        spatial::check_ray(ray, max_time)?;
        Ok(soft::cast_ray(&self.state.objects, ray, max_time, filter))
    }

    /// The soft body that a camera shows at a pixel, unless a collider hides it.
    pub fn pick_soft(
        &self,
        camera: &Camera<R>,
        pixel: Vec2<R>,
        filter: Filter<'_>,
    ) -> Result<Option<SoftHit<R>>, Error> {
        let (_, half_world) = Quantity::Position.range::<R>();
        let max_time =
            self.pick(camera, pixel, filter)?.map_or(half_world.scale_pow2(2), |hit| hit.time);
        self.cast_ray_soft(&camera.ray(pixel), max_time, filter)
    }
}
