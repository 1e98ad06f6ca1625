//! The solver's caches, which only the simulation version that wrote them can use.
//!
//! Each must agree with its object, so a checked object cannot be swapped for a wild one.

use instep_math::{Pose, Real};
use instep_solver::{self as solver, Contact, Scalar};
use serde::{Deserialize, Serialize};

use super::contacts::ContactKey;
use super::{Object, Restorer, check_pose};
use crate::base::capacity::Resource;
use crate::base::storage::Storage;
use crate::base::tolerance::{AXES_COSINE, CENTRE_SLACK};
use crate::save::error::{DecodeError, Flaw, Section, require};
use crate::state::{Objects, State};

pub(crate) const UNMATCHED: &str = "it does not match its object";

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct BodyCache<R: Real> {
    pub(crate) is_traced: bool,
    /// The centre of mass and the principal axes, if there is a body.
    pub(crate) frame: Option<Pose<R>>,
    /// Also at an index without a body: the next step says where a removed one's contacts ended.
    pub(crate) solver_body: solver::Body<R>,
}

impl<R: Scalar> Object<R> for BodyCache<R> {
    const SECTION: Section = Section::BodyCaches;
    const RESOURCE: Option<Resource> = Some(Resource::Bodies);

    fn all<S: Storage>(state: &State<R, S>) -> impl Iterator<Item = Self> {
        let Objects { bodies, solver_bodies, .. } = &state.objects;
        bodies.slots.iter().zip(solver_bodies.iter()).map(|(slot, &solver_body)| Self {
            solver_body,
            frame: slot.item.map(|body| body.frame),
            is_traced: slot.item.is_some_and(|body| body.is_traced),
        })
    }

    fn restore<S: Storage>(self, index: u32, world: &mut Restorer<'_, R, S>) -> Result<(), Flaw> {
        let (Self { solver_body, frame, is_traced }, objects) = (self, &mut world.state.objects);
        let built =
            objects.solver_bodies.get_mut(index as usize).ok_or(Flaw::Impossible(UNMATCHED))?;
        solver_body.validate()?;
        // A step makes the body's own rotation from this one.
        check_pose(&Pose::from_rotation(solver_body.pose().rotation))?;
        match (objects.bodies.at_mut(index), frame) {
            (None, None) if !is_traced => {}
            // Equal frames may still differ in the sign of a zero.
            (Some(body), Some(frame)) if frame == body.frame && agree(&solver_body, built) => {
                (body.frame, body.is_traced) = (frame, is_traced);
            }
            _ => return Err(Flaw::Impossible(UNMATCHED)),
        }
        *built = solver_body;
        Ok(())
    }

    fn complete<S: Storage>(count: u32, world: &mut Restorer<'_, R, S>) -> Result<(), DecodeError> {
        has_all(Self::SECTION, count, world.state.objects.solver_bodies.len())
    }

    #[cfg(feature = "alloc")]
    fn subject(&self, index: u32) -> ([u64; 3], alloc::string::String) {
        ([index.into(), 0, 0], alloc::format!("the cache of body {index}"))
    }

    #[cfg(feature = "alloc")]
    fn solver_body(&self) -> Option<solver::Body<R>> {
        Some(self.solver_body)
    }
}

impl<R: Scalar> Object<R> for Option<solver::Joint<R>> {
    const SECTION: Section = Section::JointCaches;
    const RESOURCE: Option<Resource> = Some(Resource::Joints);

    fn all<S: Storage>(state: &State<R, S>) -> impl Iterator<Item = Self> {
        let Objects { joints, solver_joints, .. } = &state.objects;
        joints
            .slots
            .iter()
            .zip(solver_joints.iter())
            .map(|(slot, &joint)| slot.item.and(Some(joint)))
    }

    fn restore<S: Storage>(self, index: u32, world: &mut Restorer<'_, R, S>) -> Result<(), Flaw> {
        let Objects { joints, solver_joints, .. } = &mut world.state.objects;
        let built = solver_joints.get_mut(index as usize).ok_or(Flaw::Impossible(UNMATCHED))?;
        require(self.is_some() == joints.at(index).is_some(), UNMATCHED)?;
        if let Some(joint) = self {
            joint.validate()?;
            let meaning =
                |joint: &solver::Joint<R>| (joint.bodies(), *joint.def(), joint.wound_twist());
            require(meaning(&joint) == meaning(built), UNMATCHED)?;
            *built = joint;
        }
        Ok(())
    }

    fn complete<S: Storage>(count: u32, world: &mut Restorer<'_, R, S>) -> Result<(), DecodeError> {
        has_all(Self::SECTION, count, world.state.objects.solver_joints.len())
    }

    #[cfg(feature = "alloc")]
    fn subject(&self, index: u32) -> ([u64; 3], alloc::string::String) {
        ([index.into(), 0, 0], alloc::format!("the cache of joint {index}"))
    }
}

#[derive(Serialize)]
#[serde(bound = "")]
pub(crate) struct ContactCache<R: Scalar> {
    #[serde(skip)]
    pub(crate) key: ContactKey,
    pub(crate) contact: Contact<R>,
}

impl<R: Scalar> Object<R> for ContactCache<R> {
    const SECTION: Section = Section::Contacts;
    const RESOURCE: Option<Resource> = Some(Resource::Contacts);

    fn all<S: Storage>(state: &State<R, S>) -> impl Iterator<Item = Self> {
        state.contacts.iter().map(|(pair, &contact)| Self { key: ContactKey::of(pair), contact })
    }

    fn restore<S: Storage>(self, place: u32, world: &mut Restorer<'_, R, S>) -> Result<(), Flaw> {
        self.contact.validate()?;
        let contacts = &mut world.state.contacts;
        let pair = contacts.active.get(place as usize).filter(|pair| {
            ContactKey::of(pair) == self.key && pair.bodies() == self.contact.bodies()
        });
        let built = pair.and_then(|pair| contacts.pool.get_mut(pair.contact));
        *built.ok_or(Flaw::Impossible(UNMATCHED))? = self.contact;
        Ok(())
    }

    fn complete<S: Storage>(count: u32, world: &mut Restorer<'_, R, S>) -> Result<(), DecodeError> {
        has_all(Self::SECTION, count, world.state.contacts.active.len())
    }

    #[cfg(feature = "alloc")]
    fn subject(&self, _: u32) -> ([u64; 3], alloc::string::String) {
        self.key.subject()
    }
}

fn has_all(section: Section, caches: u32, objects: usize) -> Result<(), DecodeError> {
    require(caches as usize == objects, "it is missing").map_err(|flaw| flaw.at(section, caches))
}

/// Whether a saved solver body is the one that was built from the body, but for rounding and history.
fn agree<R: Real>(saved: &solver::Body<R>, built: &solver::Body<R>) -> bool {
    let exact = |body: &solver::Body<R>| {
        let rates = [body.linear_damping(), body.angular_damping(), body.gravity_scale()];
        (body.kind(), body.locks(), body.mass(), rates)
    };
    let [a, b] = [saved.pose(), built.pose()];
    exact(saved) == exact(built)
        && a.position.abs_diff_eq(b.position, R::of(CENTRE_SLACK))
        && a.rotation.dot(b.rotation).abs() >= R::of(AXES_COSINE)
}
