//! Reading a world, wherever it is kept.

use instep::math::{Real, ScalarKind};
use instep::{BodyId, ColliderId, Filter, GeometrySet, Heap, JointId, Overlap, Scalar};

use crate::mirror::{Erase, ToGeneric};
use crate::{
    BodyContact, BodyState, CharacterState, Code, Collider, Contact, Error, Event, Ground, Hit,
    JointState, Ray, Settings, Vector,
};

/// The numbers of a body's motion in bulk: 3 of position, 4 of rotation, 3 of velocity and 3 of
/// angular velocity.
pub const MOTION_LENGTH: usize = 13;

type Borrowed<'a, R> = &'a instep::World<R, Heap>;

/// The world of a [`World`](crate::World), a [`Snapshot`](crate::Snapshot) or a
/// [`Player`](crate::Player), to read and query. Lists are in order of id.
///
/// # Errors
/// A method that takes an id refuses one that names nothing.
#[derive(Clone, Copy, Debug)]
pub struct View<'a>(pub(crate) per_scalar!(Borrowed<'a>));

impl<'a> View<'a> {
    /// The numbers that it computes in.
    pub fn scalar(self) -> ScalarKind {
        self.0.scalar()
    }

    /// A hash of all that bears on the future, equal on every machine.
    pub fn hash(self) -> u64 {
        dispatch!(self.0, |world| world.hash())
    }

    /// How many steps have been taken.
    pub fn step_count(self) -> u64 {
        dispatch!(self.0, |world| world.step_count())
    }

    /// Gravity, the rate and the other settings.
    pub fn settings(self) -> Settings {
        dispatch!(self.0, |world| world.settings().erase())
    }

    /// The lowest and the highest corner of the box that bodies are disabled for leaving.
    pub fn bounds(self) -> [Vector; 2] {
        dispatch!(self.0, |world| world.bounds().erase())
    }

    /// How many bodies there are.
    pub fn body_count(self) -> usize {
        dispatch!(self.0, |world| world.body_count())
    }

    /// The id of every body.
    pub fn body_ids(self) -> Vec<BodyId> {
        let mut ids = Vec::with_capacity(self.body_count());
        dispatch!(self.0, |world| for body in world.bodies() {
            ids.push(body.id());
        });
        ids
    }

    /// The ids of the bodies that the last step moved.
    pub fn moved_body_ids(self) -> Vec<BodyId> {
        dispatch!(self.0, |world| world.moved_bodies().map(|body| body.id()).collect())
    }

    /// The lowest and the highest corner of the box round a body's enabled colliders, if it has any.
    pub fn body_bounds(self, id: BodyId) -> Result<Option<[Vector; 2]>, Error> {
        Ok(dispatch!(self.0, |world| world.body_bounds(id)?.erase()))
    }

    /// One body.
    pub fn body(self, id: BodyId) -> Result<BodyState, Error> {
        Ok(dispatch!(self.0, |world| world.body(id)?.erase()))
    }

    /// Every body.
    pub fn bodies(self) -> impl Iterator<Item = BodyState> {
        self.body_ids().into_iter().filter_map(move |id| self.body(id).ok())
    }

    /// Writes a row for each of these bodies, in the layout of [`MOTION_LENGTH`], without allocating.
    /// If it refuses, it has written nothing.
    pub fn read_motions(
        self,
        ids: &[BodyId],
        rows: &mut [[f64; MOTION_LENGTH]],
    ) -> Result<(), Error> {
        dispatch!(self.0, |world| read_motions(world, ids, rows, Real::to_f64))
    }

    /// As [`read_motions`](Self::read_motions), with each number as its bits in the world's scalar,
    /// which [`Number::from_bits`](crate::Number::from_bits) takes.
    pub fn read_motion_bits(
        self,
        ids: &[BodyId],
        rows: &mut [[u64; MOTION_LENGTH]],
    ) -> Result<(), Error> {
        dispatch!(self.0, |world| read_motions(world, ids, rows, Real::to_bits64))
    }

    /// One collider.
    pub fn collider(self, id: ColliderId) -> Result<Collider, Error> {
        Ok(dispatch!(self.0, |world| world.collider(id)?.erase()))
    }

    /// A body's colliders. A body that is not there has none.
    pub fn colliders(self, body: BodyId) -> Vec<(ColliderId, Collider)> {
        let mut all = Vec::new();
        dispatch!(self.0, |world| for (id, collider) in world.colliders(body) {
            all.push((id, collider.erase()));
        });
        all
    }

    /// The id of every joint.
    pub fn joint_ids(self) -> Vec<JointId> {
        let mut ids = Vec::new();
        dispatch!(self.0, |world| for joint in world.joints() {
            ids.push(joint.id());
        });
        ids
    }

    /// One joint.
    pub fn joint(self, id: JointId) -> Result<JointState, Error> {
        Ok(dispatch!(self.0, |world| world.joint(id)?.erase()))
    }

    /// The character whose body this is.
    pub fn character(self, body: BodyId) -> Result<CharacterState, Error> {
        Ok(dispatch!(self.0, |world| world.character(body)?.erase()))
    }

    /// What a character ran into or lay against in the last step.
    pub fn character_hits(self, body: BodyId) -> Result<Vec<Ground>, Error> {
        Ok(dispatch!(self.0, |world| world
            .character(body)?
            .hits()
            .map(|hit| hit.erase())
            .collect()))
    }

    /// The contacts that have begun and not ended, as of the last step.
    pub fn contacts(self) -> Vec<Contact> {
        let mut all = Vec::new();
        dispatch!(self.0, |world| for contact in world.contacts() {
            all.push(contact.erase());
        });
        all
    }

    /// Those of them that one body has, with their forces.
    pub fn contacts_of(self, body: BodyId) -> Result<Vec<BodyContact>, Error> {
        let mut all = Vec::new();
        dispatch!(self.0, |world| for contact in world.contacts_of(body)? {
            all.push(contact.erase());
        });
        Ok(all)
    }

    /// The sum of those forces, in newtons.
    pub fn contact_force(self, body: BodyId) -> Result<Vector, Error> {
        Ok(dispatch!(self.0, |world| world.contact_force(body)?.erase()))
    }

    /// What was inside each sensor when the last step began.
    pub fn overlaps(self) -> &'a [Overlap] {
        dispatch!(self.0, |world| world.overlaps())
    }

    /// Whether steps report the collisions of pairs of colliders.
    pub fn has_collision_events(self) -> bool {
        dispatch!(self.0, |world| world.has_collision_events())
    }

    /// Those that have begun and not ended.
    pub fn collisions(self) -> &'a [[ColliderId; 2]] {
        dispatch!(self.0, |world| world.collisions())
    }

    /// What the last step reported, in the order that it did.
    pub fn events(self) -> Vec<Event> {
        dispatch!(self.0, |world| world.events().iter().map(Erase::erase).collect())
    }

    /// The first collider that a ray meets, of those that the filter admits.
    pub fn cast_ray(self, ray: &Ray, filter: Filter<'_>) -> Result<Option<Hit>, Error> {
        dispatch!(self.0, |world| {
            let line =
                instep::math::Ray::new(ray.origin.to_generic()?, ray.direction.to_generic()?);
            Ok(world.cast_ray(&line, ray.max_time.to_generic()?, filter)?.erase())
        })
    }

    /// The state as portable bytes. Hulls, meshes, soft shapes and the like are only named in them.
    pub fn to_bytes(self) -> Vec<u8> {
        dispatch!(self.0, |world| world.to_bytes())
    }

    /// The geometry that [`to_bytes`](Self::to_bytes) only names, as portable bytes.
    pub fn geometry_to_bytes(self) -> Result<Vec<u8>, Error> {
        dispatch!(self.0, |world| export_geometry(world))
    }
}

#[inline(never)]
fn export_geometry<R: Scalar>(world: &instep::World<R, Heap>) -> Result<Vec<u8>, Error> {
    let set = GeometrySet::of(world);
    Ok(set.export(&Vec::from_iter(set.fingerprints()))?)
}

#[inline(never)]
fn read_motions<R: Scalar, T>(
    world: &instep::World<R, Heap>,
    ids: &[BodyId],
    rows: &mut [[T; MOTION_LENGTH]],
    convert: impl Fn(R) -> T,
) -> Result<(), Error> {
    if ids.len() != rows.len() {
        let message = format_args!("{} bodies do not fill {} rows", ids.len(), rows.len());
        return Err(Error::new(Code::WrongLength, &message));
    }
    for &id in ids {
        world.body(id)?;
    }
    for (&id, row) in ids.iter().zip(rows) {
        let body = world.body(id)?;
        let (p, q, v, w) =
            (body.position(), body.rotation(), body.velocity(), body.angular_velocity());
        *row = [p.x, p.y, p.z, q.x, q.y, q.z, q.w, v.x, v.y, v.z, w.x, w.y, w.z].map(&convert);
    }
    Ok(())
}
