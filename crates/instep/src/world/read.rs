//! The methods that read a world's objects.

use instep_math::{Aabb, Digest, Pose, Vec3};
use instep_solver::{Scalar, Settings};

use super::World;
use crate::base::error::Error;
use crate::base::id::{BodyId, ColliderId, JointId};
use crate::base::storage::Storage;
use crate::definitions::{Collider, ContactInfo, Event, Overlap};
use crate::query::{BodyRef, ContactRef, JointRef};

/// # Reading
impl<R: Scalar, S: Storage> World<R, S> {
    /// A hash of all that bears on the future. Equal worlds have equal hashes on every machine,
    /// whatever their storage or history. Tags are left out.
    pub fn hash(&self) -> u64 {
        Digest::of(&self.state)
    }

    /// How many steps have been taken.
    pub fn step_count(&self) -> u64 {
        self.state.step
    }

    /// Gravity, the rate and the other settings.
    pub fn settings(&self) -> Settings<R> {
        self.state.objects.rules.settings()
    }

    /// The box that bodies are disabled for leaving.
    pub fn bounds(&self) -> Aabb<R> {
        self.state.objects.rules.bounds()
    }

    /// What the last step reported.
    pub fn events(&self) -> &[Event<R>] {
        &self.state.events
    }

    /// The body with this id, or [`Error::NoBody`].
    pub fn body(&self, id: BodyId) -> Result<BodyRef<'_, R>, Error> {
        BodyRef::find(&self.state.objects, id)
    }

    /// The id of the body that has this index now.
    pub fn body_at(&self, index: u32) -> Option<BodyId> {
        self.state.objects.bodies.id_at(index)
    }

    /// Every body, in id order.
    pub fn bodies(&self) -> impl Iterator<Item = BodyRef<'_, R>> {
        BodyRef::all(&self.state.objects)
    }

    /// The bodies that the last step moved, in id order: those to draw or to send again. It follows
    /// from the state, and so holds after a restore too. It walks all the bodies.
    ///
    /// One that fell asleep in that step is among them, however little it moved. One that has been
    /// put somewhere, enabled, disabled or given another kind since then may not be.
    pub fn moved_bodies(&self) -> impl Iterator<Item = BodyRef<'_, R>> {
        // Sleep forgets the previous pose. These events come in id order.
        let slept = self.events().iter().filter_map(|event| match event {
            Event::Slept(id) => Some(*id),
            _ => None,
        });
        let mut slept = slept.peekable();
        self.bodies().filter(move |body| {
            while slept.next_if(|&id| id < body.id).is_some() {}
            body.record.previous != body.record.pose || slept.peek() == Some(&body.id)
        })
    }

    /// The box round a body's enabled colliders, sensors included, or `None` if it has none. It is as
    /// tight as [`Shape::bounds`](instep_shapes::Shape::bounds).
    ///
    /// # Errors
    /// [`Error::NoBody`].
    pub fn body_bounds(&self, id: BodyId) -> Result<Option<Aabb<R>>, Error> {
        let (pose, overlays) = (self.body(id)?.pose(), &self.state.objects.colliders.overlays);
        let enabled = self.colliders(id).filter(|(_, collider)| collider.enabled);
        let boxes = enabled.map(|(id, collider)| {
            overlays.shape(id, collider).among(S::SHAPES).bounds(&collider.placed(&pose))
        });
        Ok(boxes.reduce(|all, next| all.union(&next)))
    }

    /// How many bodies there are.
    pub fn body_count(&self) -> usize {
        self.state.objects.bodies.count()
    }

    /// The collider with this id, or [`Error::NoCollider`]. It walks the body's colliders.
    pub fn collider(&self, id: ColliderId) -> Result<&Collider<R>, Error> {
        self.state
            .objects
            .find_collider(id)
            .map(|(_, record)| &record.collider)
            .ok_or(Error::NoCollider(id))
    }

    /// Where a collider is in the world.
    pub fn collider_pose(&self, id: ColliderId) -> Result<Pose<R>, Error> {
        Ok(self.collider(id)?.placed(&self.body(id.body())?.pose()))
    }

    /// A body's colliders, in id order. A body that is not there has none.
    pub fn colliders(&self, body: BodyId) -> impl Iterator<Item = (ColliderId, &Collider<R>)> {
        let records = self
            .state
            .objects
            .bodies
            .get(body)
            .into_iter()
            .flat_map(|body| self.state.objects.colliders.of(body));
        records.map(|(_, record)| (record.id, &record.collider))
    }

    /// The joint with this id, or [`Error::NoJoint`].
    pub fn joint(&self, id: JointId) -> Result<JointRef<'_, R>, Error> {
        JointRef::find(&self.state.objects, id)
    }

    /// The id of the joint that has this index now.
    pub fn joint_at(&self, index: u32) -> Option<JointId> {
        self.state.objects.joints.id_at(index)
    }

    /// Every joint, in id order.
    pub fn joints(&self) -> impl Iterator<Item = JointRef<'_, R>> {
        JointRef::all(&self.state.objects)
    }

    /// The contacts that have begun and not ended as of the last step, in order of collider ids.
    pub fn contacts(&self) -> impl Iterator<Item = ContactInfo<R>> {
        let (contacts, solver_bodies) = (&self.state.contacts, &self.state.objects.solver_bodies);
        let begun = contacts.iter().filter(|(pair, _)| pair.has_begun);
        begun.map(|(pair, _)| pair.describe(&contacts.pool.contacts, solver_bodies))
    }

    /// Those of them that one body has, with their forces, or [`Error::NoBody`]. It walks all the
    /// world's contacts.
    pub fn contacts_of(
        &self,
        body: BodyId,
    ) -> Result<impl Iterator<Item = ContactRef<'_, R>>, Error> {
        Ok(ContactRef::all(&self.state, self.body(body)?))
    }

    /// The sum of the forces of [`contacts_of`](Self::contacts_of) a body, in newtons. Saturates.
    pub fn contact_force(&self, body: BodyId) -> Result<Vec3<R>, Error> {
        let forces = self.contacts_of(body)?.map(|contact| contact.force());
        Ok(forces.fold(Vec3::ZERO, |sum, force| sum.zip_map(force, R::saturating_add)))
    }

    /// What was inside each sensor when the last step began, in id order.
    pub fn overlaps(&self) -> &[Overlap] {
        &self.state.overlaps
    }

    /// Whether [`set_excluded`](Self::set_excluded) keeps two bodies apart.
    pub fn is_excluded(&self, [a, b]: [BodyId; 2]) -> bool {
        self.state.objects.exclusions.binary_search(&[a.min(b), a.max(b)]).is_ok()
    }
}
