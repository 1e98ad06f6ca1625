//! Adding, changing, pushing and removing bodies.

use instep_math::{Pose, Real, Vec3};
use instep_solver::{self as solver, BodyKind, Locks, Scalar};
use instep_store::Buffer;

use super::editor::Editor;
use super::mass_data::MassData;
use crate::base::capacity::Resource;
use crate::base::envelope::Quantity;
use crate::base::error::Error;
use crate::base::error::reserved;
use crate::base::id::BodyId;
use crate::base::storage::Storage;
use crate::base::tolerance::CHARACTER_MASS;
use crate::definitions::body::Body;
use crate::definitions::collider::Collider;
use crate::definitions::mass::Mass;
use crate::state::bodies::{BodyRecord, MassRule, vacant, velocities_between};
use crate::state::slots::NONE;

#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub enum BodyEdit<R> {
    Pose(Pose<R>),
    Target(Pose<R>),
    Velocity(Vec3<R>),
    AngularVelocity(Vec3<R>),
    Kind(BodyKind),
    Mass(Mass<R>),
    Damping(R, R),
    GravityScale(R),
    Locks(Locks),
    Ccd(bool),
    DropsThrough(bool),
    Enabled(bool),
    Tag(u64),
    Wake,
    NeverSleep(bool),
}

/// Vectors are in world axes, and the second of two is a point in the world.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub enum Push<R> {
    Force(Vec3<R>),
    ForceAt(Vec3<R>, Vec3<R>),
    Torque(Vec3<R>),
    Impulse(Vec3<R>),
    ImpulseAt(Vec3<R>, Vec3<R>),
    AngularImpulse(Vec3<R>),
    Acceleration(Vec3<R>),
    AngularAcceleration(Vec3<R>),
    Velocity(Vec3<R>),
    AngularVelocity(Vec3<R>),
}

impl<R: Scalar, S: Storage> Editor<'_, R, S> {
    pub(super) fn insert_body(
        &mut self,
        body: &Body<R>,
        more: &[Collider<R>],
    ) -> Result<(), Error> {
        let id = self.objects.bodies.vacancy(body.index)?;
        let colliders = body.collider.iter().chain(more);
        colliders.clone().try_for_each(Self::check_collider)?;
        let mass = body.mass.checked()?;
        let mass_data =
            MassData::of_few::<S>(body.kind, &mass, colliders.clone(), !more.is_empty())?;
        self.admit_body(id, body, (mass, &mass_data), colliders.clone().count())?;
        colliders.for_each(|collider| self.attach(id, collider));
        self.reindex(id.index());
        self.wake_with_neighbours(id);
        Ok(())
    }

    /// Checks the rest of a body, makes room for it and its colliders, and stores the body alone.
    // Out of line, so that its large frame lies under neither the mass's nor the tree's.
    #[inline(never)]
    fn admit_body(
        &mut self,
        id: BodyId,
        body: &Body<R>,
        (mass, mass_data): (Mass<R>, &MassData<R>),
        colliders: usize,
    ) -> Result<(), Error> {
        let record = BodyRecord::new(
            body,
            Quantity::Position.check_pose(body.pose)?,
            mass,
            mass_data.frame(),
        );

        let mut solver_body = record.solver_body(body, mass_data.for_solver());
        set_velocities(&mut solver_body, Some(body.velocity), Some(body.angular_velocity))?;
        solver_body.validate()?;

        let len = self.objects.bodies.len_with(id);
        Resource::Bodies.fits(self.objects.bodies.slots.reserve(len))?;
        Resource::Bodies.fits(self.objects.solver_bodies.reserve(len))?;
        Resource::Bodies.fits(self.index.awake.reserve_bodies(len))?;
        self.reserve_colliders(colliders)?;

        reserved(self.objects.bodies.insert(id, record));
        reserved(self.objects.solver_bodies.resize(len, vacant()));
        self.store_solver_body(id, solver_body);
        Ok(())
    }

    pub(super) fn delete_body(&mut self, id: BodyId) -> Result<(), Error> {
        self.body(id)?;
        self.wake_with_neighbours(id);
        while S::LIMIT.joints > 0
            && let Some(joint) = self
                .objects
                .bodies
                .get(id)
                .and_then(|body| self.objects.joints.id_at(body.first_joint))
        {
            self.unlink_joint(joint);
        }
        self.objects.forget_body(id);
        if !self.objects.soft.is_empty() {
            self.forget_soft(id);
        }
        let mut slot = self.objects.bodies.remove(id).map_or(NONE, |body| body.colliders[0]);
        while let Some(record) = self.release_collider(slot) {
            slot = record.next;
        }
        // The solver body stays until the next step, which reports where the body's contacts ended.
        self.reindex(id.index());
        Ok(())
    }

    #[inline(always)]
    pub(super) fn edit_body(&mut self, id: BodyId, edit: &BodyEdit<R>) -> Result<(), Error> {
        let rate = self.objects.rules.rate();
        if let BodyEdit::Velocity(velocity) = *edit
            && self.character_up(id).is_some()
        {
            return self.set_character_velocity(id, velocity);
        }
        let (body, solver_body) = self.body_mut(id)?;
        match *edit {
            BodyEdit::Pose(pose) => return self.teleport(id, pose),
            BodyEdit::Kind(kind) => return self.set_kind_and_mass(id, Some(kind), None),
            BodyEdit::Mass(mass) => return self.set_kind_and_mass(id, None, Some(mass)),
            BodyEdit::Enabled(enabled) if enabled == body.enabled => return Ok(()),
            BodyEdit::Enabled(enabled) => self.set_enabled(id, enabled),
            BodyEdit::Tag(tag) => {
                body.tag = tag;
                return Ok(());
            }
            BodyEdit::Target(_) if body.kind != BodyKind::Kinematic => {
                return Err(Error::NotKinematic(id));
            }
            BodyEdit::Target(target) => {
                let target = Quantity::Position.check_pose(target)?;
                let [velocity, spin] =
                    velocities_between(&body.centre(), &body.centre_at(&target), rate);
                set_velocities(&mut { *solver_body }, Some(velocity), Some(spin))?;
                body.target = Some(target);
            }
            BodyEdit::Velocity(velocity) => {
                set_velocities(solver_body, Some(velocity), None)?;
                body.is_led = false;
            }
            BodyEdit::AngularVelocity(spin) => {
                set_velocities(solver_body, None, Some(spin))?;
                body.is_led = false;
            }
            BodyEdit::Damping(linear, angular) => {
                validated(solver_body, |solver_body| solver_body.set_damping(linear, angular))?
            }
            BodyEdit::GravityScale(scale) => {
                validated(solver_body, |solver_body| solver_body.set_gravity_scale(scale))?
            }
            BodyEdit::Locks(locks) => solver_body.set_locks(locks),
            BodyEdit::Ccd(ccd) => body.ccd = ccd,
            BodyEdit::DropsThrough(drops) if drops == body.drops_through => return Ok(()),
            BodyEdit::DropsThrough(drops) => {
                body.drops_through = drops;
                expire_contacts(solver_body);
            }
            BodyEdit::NeverSleep(never) => body.never_sleep = never,
            BodyEdit::Wake => {}
        }
        self.wake(id.index());
        Ok(())
    }

    #[inline(always)]
    pub(super) fn push_body(&mut self, id: BodyId, push: &Push<R>) -> Result<(), Error> {
        let (body, solver_body) = self.body_mut(id)?;
        let (Push::Force(amount)
        | Push::ForceAt(amount, _)
        | Push::Torque(amount)
        | Push::Impulse(amount)
        | Push::ImpulseAt(amount, _)
        | Push::AngularImpulse(amount)
        | Push::Acceleration(amount)
        | Push::AngularAcceleration(amount)
        | Push::Velocity(amount)
        | Push::AngularVelocity(amount)) = *push;
        if !amount.is_finite() {
            return Err(Error::PushNotFinite);
        }
        if !body.enabled || amount == Vec3::ZERO {
            return Ok(());
        }
        if body.kind != BodyKind::Dynamic {
            return if self.character_up(id).is_some() {
                self.push_character(id, push)
            } else {
                Ok(())
            };
        }
        let centre = solver_body.pose().position;
        let offset = |point: Vec3<R>| {
            let offset = point.zip_map(centre, R::saturating_sub);
            Quantity::Position
                .check_each(point)
                .and(Quantity::Offset.check_each(offset))
                .map(|()| offset)
        };
        match *push {
            Push::Force(_) => solver_body.apply_force(amount),
            Push::ForceAt(_, point) => solver_body.apply_force_at(amount, offset(point)?),
            Push::Torque(_) => solver_body.apply_torque(amount),
            Push::Impulse(_) => solver_body.apply_impulse(amount),
            Push::ImpulseAt(_, point) => solver_body.apply_impulse_at(amount, offset(point)?),
            Push::AngularImpulse(_) => solver_body.apply_angular_impulse(amount),
            Push::Acceleration(_) => solver_body.apply_acceleration(amount),
            Push::AngularAcceleration(_) => solver_body.apply_angular_acceleration(amount),
            Push::Velocity(_) => solver_body.add_velocity(amount),
            Push::AngularVelocity(_) => solver_body.add_angular_velocity(amount),
        }
        self.wake(id.index());
        Ok(())
    }

    fn teleport(&mut self, id: BodyId, pose: Pose<R>) -> Result<(), Error> {
        let pose = Quantity::Position.check_pose(pose)?;
        self.wake_with_neighbours(id);
        let (body, solver_body) = self.body_mut(id)?;
        let has_moved = body.pose.position != pose.position;
        (body.pose, body.previous, body.target) = (pose, pose, None);
        solver_body.set_pose(body.centre());
        if has_moved && let Ok(character) = self.character_mut(id) {
            character.ground = None;
        }
        self.place_colliders(id);
        Ok(())
    }

    /// Changes a body's kind or the source of its mass.
    fn set_kind_and_mass(
        &mut self,
        id: BodyId,
        kind: Option<BodyKind>,
        mass: Option<Mass<R>>,
    ) -> Result<(), Error> {
        let (body, present) = self.objects.body_and_mass(id).ok_or(Error::NoBody(id))?;
        let (kind, mass) = (kind.unwrap_or(body.kind), mass.map_or(Ok(present), Mass::checked)?);
        // A character that is knocked over weighs what it did.
        let mass = match mass {
            Mass::FromColliders if kind == BodyKind::Dynamic && self.character_up(id).is_some() => {
                Mass::Total(R::of(CHARACTER_MASS))
            }
            mass => mass,
        };
        if kind != BodyKind::Static && self.objects.colliders.overlays.has_tiles(id) {
            return Err(Error::MovingHeightField);
        }
        let mass_data = MassData::of::<S>(
            kind,
            &mass,
            self.objects.colliders.of(body).map(|(_, record)| &record.collider),
        )?;
        self.wake_with_neighbours(id);
        let (body, solver_body) = self.body_mut(id)?;
        let old = body.kind;
        if kind != old {
            (body.previous, body.target, body.reported_asleep) = (body.pose, None, false);
            body.is_led = false;
        }
        (body.kind, body.mass_rule) = (kind, MassRule::of(&mass));
        solver_body.set_kind(kind);
        self.set_mass_data(id, &mass_data);
        if kind != old {
            self.hand_over_motion(id, old);
        }
        self.place_colliders(id);
        Ok(())
    }

    /// Gives a body a new mass and centre, while each of its points keeps its place and velocity.
    pub(super) fn set_mass_data(&mut self, id: BodyId, mass_data: &MassData<R>) {
        let Ok((body, solver_body)) = self.body_mut(id) else { return };
        solver_body.set_mass(mass_data.for_solver());
        if body.frame != mass_data.frame() {
            body.frame = mass_data.frame();
            solver_body.set_velocity(
                solver_body.velocity_at(body.centre().position - solver_body.pose().position),
            );
            solver_body.set_pose(body.centre());
            self.remount_joints(id);
        }
    }

    /// Enables or disables a body.
    pub(crate) fn set_enabled(&mut self, id: BodyId, enabled: bool) {
        self.wake_with_neighbours(id);
        if let Some(body) = self.objects.bodies.get_mut(id) {
            (body.enabled, body.previous) = (enabled, body.pose);
        }
        self.place_colliders(id);
    }

    pub(super) fn place_colliders(&mut self, id: BodyId) {
        self.unsettle_wheels(id);
        if let Some(body) = self.objects.bodies.get(id) {
            let colliders = &self.objects.colliders;
            for (slot, record) in colliders.of(body) {
                self.index.place(slot, record, body, &colliders.overlays);
            }
        }
        self.reindex(id.index());
        self.wake_with_neighbours(id);
    }

    fn store_solver_body(&mut self, id: BodyId, solver_body: solver::Body<R>) {
        if let Some(place) = self.objects.solver_bodies.get_mut(id.index() as usize) {
            *place = solver_body;
        }
    }
}

/// Makes the next step find all of a body's contacts afresh.
pub(super) fn expire_contacts<R: Real>(solver_body: &mut solver::Body<R>) {
    solver_body.set_pose(solver_body.pose());
}

fn set_velocities<R: Real>(
    solver_body: &mut solver::Body<R>,
    velocity: Option<Vec3<R>>,
    spin: Option<Vec3<R>>,
) -> Result<(), Error> {
    velocity.map_or(Ok(()), |velocity| Quantity::Speed.check_length(velocity, R::ONE))?;
    spin.map_or(Ok(()), |spin| {
        Quantity::SurfaceSpeed.check_length(spin, solver_body.mass().reach)
    })?;
    let moves = |given: &Option<Vec3<R>>| given.as_ref().is_some_and(|given| *given != Vec3::ZERO);
    if solver_body.kind() == BodyKind::Static && (moves(&velocity) || moves(&spin)) {
        return Err(Error::StaticVelocity);
    }
    velocity.into_iter().for_each(|velocity| solver_body.set_velocity(velocity));
    spin.into_iter().for_each(|spin| solver_body.set_angular_velocity(spin));
    Ok(())
}

/// Makes a change only if the solver accepts the outcome.
fn validated<R: Real>(
    solver_body: &mut solver::Body<R>,
    change: impl FnOnce(&mut solver::Body<R>),
) -> Result<(), Error> {
    let mut changed = *solver_body;
    change(&mut changed);
    changed.validate()?;
    *solver_body = changed;
    Ok(())
}
