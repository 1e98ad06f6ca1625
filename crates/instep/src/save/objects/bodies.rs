//! Bodies: what they were given, how they move, and whether they sleep.

use instep_math::{Pose, Real, Vec3};
use instep_solver::{self as solver, BodyKind, Scalar};
use instep_store::Buffer;
use serde::Serialize;

use super::{Object, Restorer, check_pose, open_slot};
use crate::base::capacity::Resource;
use crate::base::envelope::Quantity;
use crate::base::error::Error;
use crate::base::id::MAX_ORDINAL;
use crate::base::storage::Storage;
use crate::definitions::Body;
use crate::edit::mass_data::MassData;
use crate::save::error::{DecodeError, Flaw, Section, require};
use crate::state::bodies::{BodyRecord, vacant};
use crate::state::slots::{NONE, Slot};
use crate::state::{Objects, State};

#[derive(Serialize)]
#[serde(bound = "")]
pub(crate) struct SavedBody<R: Real> {
    /// Without an index or a collider.
    pub(crate) definition: Body<R>,
    pub(crate) target: Option<Pose<R>>,
    /// What has been applied for the next step, in m/s².
    pub(crate) acceleration: Vec3<R>,
    /// Likewise, in rad/s².
    pub(crate) angular_acceleration: Vec3<R>,
    pub(crate) reported_asleep: bool,
    pub(crate) next_ordinal: u32,
    /// The pose before the last step.
    pub(crate) previous: Pose<R>,
    /// Whether `move_to` or a controller brought it from there.
    pub(crate) is_led: bool,
    /// If it sleeps, the index of the next body of its island.
    pub(crate) next_asleep: Option<u32>,
}

impl<R: Real> SavedBody<R> {
    fn of(record: &BodyRecord<R>, solver_body: &solver::Body<R>) -> Self {
        // Taken apart by name, so that a new field does not compile until it is saved.
        let BodyRecord {
            kind,
            pose,
            previous,
            frame: _,
            is_traced: _,
            is_led,
            target,
            mass_rule: _,
            enabled,
            ccd,
            drops_through,
            never_sleep,
            asleep,
            reported_asleep,
            next_asleep,
            next_ordinal,
            tag,
            colliders: _,
            first_joint: _,
        } = *record;
        let definition = Body {
            index: None,
            kind,
            collider: None,
            pose,
            velocity: solver_body.velocity(),
            angular_velocity: solver_body.angular_velocity(),
            mass: record.mass(solver_body),
            linear_damping: solver_body.linear_damping(),
            angular_damping: solver_body.angular_damping(),
            gravity_scale: solver_body.gravity_scale(),
            locks: solver_body.locks(),
            ccd,
            drops_through,
            never_sleep,
            enabled,
            tag,
        };
        Self {
            definition,
            target,
            acceleration: solver_body.acceleration(),
            angular_acceleration: solver_body.angular_acceleration(),
            reported_asleep,
            next_ordinal,
            previous,
            is_led,
            next_asleep: asleep.then_some(next_asleep),
        }
    }

    /// The world's two records of the body, once its mass properties are known.
    fn build(&self, mass_data: &MassData<R>) -> Result<(BodyRecord<R>, solver::Body<R>), Flaw> {
        let Self { definition: ref body, target, reported_asleep, next_ordinal, previous, .. } =
            *self;
        let record = BodyRecord {
            target,
            reported_asleep,
            next_ordinal,
            previous,
            is_led: self.is_led,
            asleep: self.next_asleep.is_some(),
            next_asleep: self.next_asleep.unwrap_or(NONE),
            ..BodyRecord::new(body, body.pose, body.mass, mass_data.frame())
        };
        // A step holds each component to the limit, and so the length to under twice that.
        Quantity::Speed.check_length(body.velocity, R::HALF)?;
        Quantity::SurfaceSpeed.check_length(body.angular_velocity, mass_data.reach * R::HALF)?;
        if !(self.acceleration.is_finite() && self.angular_acceleration.is_finite()) {
            return Err(Error::PushNotFinite.into());
        }
        let mut solver_body = record.solver_body(body, mass_data.for_solver());
        solver_body.set_velocity(body.velocity);
        solver_body.set_angular_velocity(body.angular_velocity);
        solver_body.apply_acceleration(self.acceleration);
        solver_body.apply_angular_acceleration(self.angular_acceleration);
        Ok((record, solver_body))
    }
}

impl<R: Scalar> Object<R> for Slot<SavedBody<R>> {
    const SECTION: Section = Section::Bodies;
    const RESOURCE: Option<Resource> = Some(Resource::Bodies);

    fn all<S: Storage>(state: &State<R, S>) -> impl Iterator<Item = Self> {
        let Objects { bodies, solver_bodies, .. } = &state.objects;
        bodies.slots.iter().zip(solver_bodies.iter()).map(|(slot, solver_body)| Slot {
            generation: slot.generation,
            item: slot.item.as_ref().map(|record| SavedBody::of(record, solver_body)),
        })
    }

    fn restore<S: Storage>(self, index: u32, world: &mut Restorer<'_, R, S>) -> Result<(), Flaw> {
        let Objects { bodies, solver_bodies, .. } = &mut world.state.objects;
        let id = open_slot(bodies, Resource::Bodies, index, self.generation)?;
        Resource::Bodies.fits(world.index.awake.reserve_bodies(index as usize + 1))?;
        let Some(saved) = self.item else {
            return Ok(Resource::Bodies.fits(solver_bodies.push(vacant()))?);
        };
        let body = &saved.definition;
        require(body.index.is_none() && body.collider.is_none(), "it has an index or a collider")?;
        [body.pose, saved.previous].iter().chain(&saved.target).try_for_each(check_pose)?;
        if saved.target.is_some() && body.kind != BodyKind::Kinematic {
            return Err(Error::NotKinematic(id).into());
        }
        let may_sleep = body.enabled && body.kind != BodyKind::Static;
        require(may_sleep || saved.next_asleep.is_none(), "such a body cannot sleep")?;
        require(saved.next_ordinal <= MAX_ORDINAL, "its next ordinal is too large")?;
        // What is stated of its mass must do until `weigh` has its colliders.
        let stated = MassData { inertia: body.mass.checked()?.stated(), reach: R::ZERO };
        let (record, solver_body) = saved.build(&stated)?;
        Resource::Bodies.fits(solver_bodies.push(solver_body))?;
        Ok(Resource::Bodies.fits(bodies.insert(id, record))?)
    }

    fn complete<S: Storage>(_: u32, world: &mut Restorer<'_, R, S>) -> Result<(), DecodeError> {
        let bodies = &world.state.objects.bodies;
        bodies.iter().filter(|(_, body)| body.asleep).try_for_each(|(id, body)| {
            let sleeps = bodies.at(body.next_asleep).is_some_and(|next| next.asleep);
            require(sleeps, "the next body of its island is not asleep")
                .map_err(|flaw| flaw.at(Self::SECTION, id.index()))
        })
    }

    #[cfg(feature = "alloc")]
    fn subject(&self, index: u32) -> ([u64; 3], alloc::string::String) {
        ([index.into(), 0, 0], alloc::format!("body {index}"))
    }
}

/// Gives the body at an index the mass properties that follow from its colliders.
pub(super) fn weigh<R: Scalar, S: Storage>(
    objects: &mut Objects<R, S>,
    index: u32,
) -> Result<(), Flaw> {
    let (Some(record), Some(solver_body)) =
        (objects.bodies.at_mut(index), objects.solver_bodies.get_mut(index as usize))
    else {
        return Ok(());
    };
    let saved = SavedBody::of(record, solver_body);
    let colliders = objects.colliders.of(record).map(|(_, each)| &each.collider);
    let mass_data = MassData::of::<S>(record.kind, &saved.definition.mass, colliders)?;
    (_, *solver_body) = saved.build(&mass_data)?;
    record.frame = mass_data.frame();
    Ok(solver_body.validate()?)
}
