//! Lays the solver's caches over a world that was built from a snapshot's objects.
//!
//! Each cache must agree with its object, so a checked object cannot be swapped for a wild one.

use instep_math::{Pose, Real};
use instep_solver::{self as solver, BodyKind, Scalar};
use instep_store::Buffer;

use super::container::Reader;
use super::decode::{UNSORTED, admit, check_pose};
use super::error::{DecodeError, Flaw, Section, require};
use super::records::{BodyCache, Life, SavedTouch};
use crate::capacity::{Capacity, Resource};
use crate::envelope::Quantity;
use crate::error::Error;
use crate::id::ColliderId;
use crate::state::{NONE, State};
use crate::storage::Storage;
use crate::tolerance::{AXES_COSINE, CENTRE_SLACK};
use crate::touch::Touch;
use crate::world::World;

const UNMATCHED: &str = "it does not match its object";

impl<R: Scalar, S: Storage> World<R, S> {
    pub(super) fn read_caches(
        &mut self,
        mut reader: Reader<'_>,
        ceiling: &Capacity,
    ) -> Result<(), DecodeError> {
        let state = &mut self.state;
        let complete = |section, records: u32, objects: usize| {
            require(records as usize == objects, "it is missing")
                .map_err(|flaw| flaw.at(section, records))
        };
        let records = reader
            .section(Section::BodyCaches, |index, cache| state.read_body_cache(index, cache))?;
        complete(Section::BodyCaches, records, state.motions.len())?;
        for (id, body) in state.bodies.iter().filter(|(_, body)| body.asleep) {
            let sleeps = state.bodies.at(body.next_asleep).is_some_and(|next| next.asleep);
            require(sleeps, "the next body of its island is not asleep")
                .map_err(|flaw| flaw.at(Section::BodyCaches, id.index()))?;
        }
        let records = reader
            .section(Section::JointCaches, |index, cache| state.read_joint_cache(index, cache))?;
        complete(Section::JointCaches, records, state.constraints.len())?;
        reader.section(Section::Contacts, |place, saved| {
            admit(ceiling, Resource::Contacts, place).and_then(|()| state.read_touch(place, saved))
        })?;
        reader.finish(Section::Contacts)
    }
}

impl<R: Scalar, S: Storage> State<R, S> {
    fn read_body_cache(&mut self, index: u32, cache: BodyCache<R>) -> Result<(), Flaw> {
        let BodyCache { motion, life } = cache;
        let built = self.motions.get_mut(index as usize).ok_or(Flaw::Impossible(UNMATCHED))?;
        motion.validate()?;
        // A step makes the body's own rotation from this one.
        check_pose(Quantity::Position, &Pose::from_rotation(motion.pose().rotation))?;
        match (self.bodies.at_mut(index), life) {
            (None, None) => {}
            (Some(body), Some(Life { previous, frame, next_asleep })) => {
                check_pose(Quantity::Position, &previous)?;
                let may_sleep = body.enabled && body.kind != BodyKind::Static;
                require(may_sleep || next_asleep.is_none(), "such a body cannot sleep")?;
                require(frame == body.frame && agree(&motion, built), UNMATCHED)?;
                (body.previous, body.frame) = (previous, frame);
                (body.asleep, body.next_asleep) =
                    (next_asleep.is_some(), next_asleep.unwrap_or(NONE));
            }
            _ => return Err(Flaw::Impossible(UNMATCHED)),
        }
        *built = motion;
        Ok(())
    }

    fn read_joint_cache(
        &mut self,
        index: u32,
        cache: Option<solver::Joint<R>>,
    ) -> Result<(), Flaw> {
        let built = self.constraints.get_mut(index as usize).ok_or(Flaw::Impossible(UNMATCHED))?;
        require(cache.is_some() == self.joints.at(index).is_some(), UNMATCHED)?;
        if let Some(joint) = cache {
            joint.validate()?;
            require(joint.bodies() == built.bodies() && joint.def() == built.def(), UNMATCHED)?;
            *built = joint;
        }
        Ok(())
    }

    /// A touch may name a collider that has gone since the last step. The next step ends it.
    fn read_touch(&mut self, place: u32, saved: SavedTouch<R>) -> Result<(), Flaw> {
        let SavedTouch { colliders, parts, reported, passing, contact } = saved;
        contact.validate()?;
        for (body, _) in colliders {
            self.motions.get(body.index() as usize).ok_or(Error::NoBody(body))?;
        }
        let colliders = colliders.map(|(body, ordinal)| body.collider(ordinal));
        let slots = colliders.map(|id| self.pool_slot(id));
        let touch = Touch { colliders, parts, reported, passing, slots, contact: place };
        require(contact.bodies().map(|body| body as usize) == touch.bodies(), UNMATCHED)?;
        let follows = self.touches.active.last().is_none_or(|last| last.key() < touch.key());
        require(follows && colliders[0] < colliders[1], UNSORTED)?;
        // The first step moves those of sleeping bodies to their own list.
        Resource::Contacts.fits(self.touches.active.push(touch))?;
        Ok(Resource::Contacts.fits(self.touches.pool.push(contact))?)
    }

    /// For a pool that is in id order, as it is just after decoding.
    fn pool_slot(&self, id: ColliderId) -> u32 {
        let slots = &self.colliders.slots;
        let found = slots.binary_search_by_key(&Some(id), |slot| Some(slot.item.as_ref()?.id));
        found.map_or(NONE, |slot| slot as u32)
    }
}

/// Whether a saved motion is the one that was built from the body, but for rounding and history.
fn agree<R: Real>(saved: &solver::Body<R>, built: &solver::Body<R>) -> bool {
    let exact = |body: &solver::Body<R>| {
        let rates = [body.linear_damping(), body.angular_damping(), body.gravity_scale()];
        (body.kind(), body.locks(), body.mass(), rates)
    };
    exact(saved) == exact(built) && is_near(&saved.pose(), &built.pose())
}

fn is_near<R: Real>(a: &Pose<R>, b: &Pose<R>) -> bool {
    a.position.abs_diff_eq(b.position, R::of(CENTRE_SLACK))
        && a.rotation.dot(b.rotation).abs() >= R::of(AXES_COSINE)
}
