//! Adding, changing, pushing and removing bodies.

use instep_math::{Pose, Real, Vec3};
use instep_solver::{self as solver, BodyKind, Scalar};
use instep_store::Buffer;

use super::{BodyEdit, Push};
use crate::body::Body;
use crate::capacity::{Resource, reserved};
use crate::collider::Collider;
use crate::envelope::Quantity;
use crate::error::Error;
use crate::id::BodyId;
use crate::index::near;
use crate::mass::{Mass, Physique};
use crate::state::{BodyRecord, NONE};
use crate::step::motion::velocities_between;
use crate::storage::Storage;
use crate::tolerance::CONTACT_MARGIN;
use crate::world::World;

impl<R: Scalar, S: Storage> World<R, S> {
    pub(super) fn insert_body(
        &mut self,
        body: &Body<R>,
        more: &[Collider<R>],
    ) -> Result<(), Error> {
        let id = self.admit_body(body, more)?;
        body.collider.iter().chain(more).for_each(|collider| self.attach(id, collider));
        self.state.enrol(id.index(), &mut self.index.roster);
        self.disturb(id);
        Ok(())
    }

    /// Checks a body and its colliders, makes room for them, and stores the body alone.
    // Out of line, so that its large frame is gone before the colliders enter the tree.
    #[inline(never)]
    fn admit_body(&mut self, body: &Body<R>, more: &[Collider<R>]) -> Result<BodyId, Error> {
        let id = self.state.bodies.vacancy(body.index)?;
        let colliders = body.collider.iter().chain(more);
        colliders.clone().try_for_each(Self::check_collider)?;
        let mass = body.mass.checked()?;
        let physique = Physique::of::<S>(body.kind, &mass, colliders.clone())?;
        let record = BodyRecord::new(
            body,
            Quantity::Position.check_pose(body.pose)?,
            mass,
            physique.frame(),
        );

        let mut motion = solver::Body::new(body.kind, record.centre(), physique.for_solver());
        motion.set_locks(body.locks);
        motion.set_damping(body.linear_damping, body.angular_damping);
        motion.set_gravity_scale(body.gravity_scale);
        set_velocities(&mut motion, Some(body.velocity), Some(body.angular_velocity))?;
        motion.validate()?;

        let len = self.state.bodies.len_with(id);
        Resource::Bodies.fits(self.state.bodies.slots.reserve(len))?;
        Resource::Bodies.fits(self.state.motions.reserve(len))?;
        Resource::Bodies.fits(self.index.roster.reserve_bodies(len))?;
        self.reserve_colliders(colliders.clone().count())?;

        reserved(self.state.bodies.insert(id, record));
        reserved(self.state.motions.resize(len, vacant()));
        self.store_motion(id, motion);
        Ok(id)
    }

    pub(super) fn delete_body(&mut self, id: BodyId) -> Result<(), Error> {
        self.body(id)?;
        self.disturb(id);
        while S::LIMIT.joints > 0
            && let Some(joint) =
                self.state.bodies.get(id).and_then(|body| self.state.joints.id_at(body.first_joint))
        {
            self.unlink_joint(joint);
        }
        self.state.exclusions.retain(|pair| !pair.contains(&id));
        self.state.characters.retain(|character| character.body != id);
        let mut slot = self.state.bodies.remove(id).map_or(NONE, |body| body.colliders[0]);
        while let Some(record) = self.release_collider(slot) {
            slot = record.next;
        }
        // The motion stays until the next step, which reports where the body's contacts ended.
        self.state.enrol(id.index(), &mut self.index.roster);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn edit_body(&mut self, id: BodyId, edit: &BodyEdit<R>) -> Result<(), Error> {
        let rate = R::from_int(self.state.settings().rate as i32);
        let (body, motion) = self.body_mut(id)?;
        match *edit {
            BodyEdit::Pose(pose) => return self.teleport(id, pose),
            BodyEdit::Kind(kind) => return self.reform(id, Some(kind), None),
            BodyEdit::Mass(mass) => return self.reform(id, None, Some(mass)),
            BodyEdit::Enabled(enabled) if enabled == body.enabled => return Ok(()),
            BodyEdit::Enabled(enabled) => self.switch(id, enabled),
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
                set_velocities(&mut { *motion }, Some(velocity), Some(spin))?;
                body.target = Some(target);
            }
            BodyEdit::Velocity(velocity) => set_velocities(motion, Some(velocity), None)?,
            BodyEdit::AngularVelocity(spin) => set_velocities(motion, None, Some(spin))?,
            BodyEdit::Damping(linear, angular) => {
                validated(motion, |motion| motion.set_damping(linear, angular))?
            }
            BodyEdit::GravityScale(scale) => {
                validated(motion, |motion| motion.set_gravity_scale(scale))?
            }
            BodyEdit::Locks(locks) => motion.set_locks(locks),
            BodyEdit::Ccd(ccd) => body.ccd = ccd,
            BodyEdit::DropsThrough(drops) if drops == body.drops_through => return Ok(()),
            BodyEdit::DropsThrough(drops) => {
                body.drops_through = drops;
                expire_contacts(motion);
            }
            BodyEdit::Wake => {}
        }
        self.wake_body(id);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn push_body(&mut self, id: BodyId, push: &Push<R>) -> Result<(), Error> {
        let (body, motion) = self.body_mut(id)?;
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
        if body.kind != BodyKind::Dynamic || !body.enabled || amount == Vec3::ZERO {
            return Ok(());
        }
        let centre = motion.pose().position;
        let offset = |point: Vec3<R>| {
            let offset = point.zip_map(centre, R::saturating_sub);
            Quantity::Position
                .check_each(point)
                .and(Quantity::Offset.check_each(offset))
                .map(|()| offset)
        };
        match *push {
            Push::Force(_) => motion.apply_force(amount),
            Push::ForceAt(_, point) => motion.apply_force_at(amount, offset(point)?),
            Push::Torque(_) => motion.apply_torque(amount),
            Push::Impulse(_) => motion.apply_impulse(amount),
            Push::ImpulseAt(_, point) => motion.apply_impulse_at(amount, offset(point)?),
            Push::AngularImpulse(_) => motion.apply_angular_impulse(amount),
            Push::Acceleration(_) => motion.apply_acceleration(amount),
            Push::AngularAcceleration(_) => motion.apply_angular_acceleration(amount),
            Push::Velocity(_) => motion.add_velocity(amount),
            Push::AngularVelocity(_) => motion.add_angular_velocity(amount),
        }
        self.wake_body(id);
        Ok(())
    }

    fn teleport(&mut self, id: BodyId, pose: Pose<R>) -> Result<(), Error> {
        let pose = Quantity::Position.check_pose(pose)?;
        self.disturb(id);
        let (body, motion) = self.body_mut(id)?;
        (body.pose, body.previous, body.target) = (pose, pose, None);
        motion.set_pose(body.centre());
        if let Ok(character) = self.character_mut(id) {
            (character.ground, character.drift) = (None, Vec3::ZERO);
        }
        self.place_colliders(id);
        Ok(())
    }

    /// Changes a body's kind or the source of its mass.
    fn reform(
        &mut self,
        id: BodyId,
        kind: Option<BodyKind>,
        mass: Option<Mass<R>>,
    ) -> Result<(), Error> {
        let (body, present) = self.state.body_and_mass(id).ok_or(Error::NoBody(id))?;
        let (kind, mass) = (kind.unwrap_or(body.kind), mass.map_or(Ok(present), Mass::checked)?);
        let physique = Physique::of::<S>(
            kind,
            &mass,
            self.state.colliders_of(body).map(|(_, record)| &record.collider),
        )?;
        self.disturb(id);
        let (body, motion) = self.body_mut(id)?;
        if kind != body.kind {
            (body.previous, body.target, body.reported_asleep) = (body.pose, None, false);
        }
        (body.kind, body.mass_rule) = (kind, mass.rule());
        motion.set_kind(kind);
        self.adopt(id, &physique);
        self.place_colliders(id);
        Ok(())
    }

    /// Gives a body a new mass and centre, while each of its points keeps its place and velocity.
    pub(super) fn adopt(&mut self, id: BodyId, physique: &Physique<R>) {
        let Ok((body, motion)) = self.body_mut(id) else { return };
        motion.set_mass(physique.for_solver());
        if body.frame != physique.frame() {
            body.frame = physique.frame();
            motion
                .set_velocity(motion.velocity_at(body.centre().position - motion.pose().position));
            motion.set_pose(body.centre());
            self.remount_joints(id);
        }
    }

    /// Enables or disables a body.
    pub(crate) fn switch(&mut self, id: BodyId, enabled: bool) {
        self.disturb(id);
        if let Some(body) = self.state.bodies.get_mut(id) {
            (body.enabled, body.previous) = (enabled, body.pose);
        }
        self.place_colliders(id);
    }

    fn place_colliders(&mut self, id: BodyId) {
        if let Some(body) = self.state.bodies.get(id) {
            self.state
                .colliders_of(body)
                .for_each(|(slot, record)| self.index.place(slot, record, body));
        }
        self.state.enrol(id.index(), &mut self.index.roster);
        self.disturb(id);
    }

    pub(super) fn wake_body(&mut self, id: BodyId) {
        self.state.wake(id.index(), &mut self.index.roster);
    }

    /// Wakes a body, and all that may rest on it or hang from it.
    pub(crate) fn disturb(&mut self, id: BodyId) {
        self.wake_body(id);
        let Some(&BodyRecord { colliders: [mut slot, _], mut first_joint, .. }) =
            self.state.bodies.get(id)
        else {
            return;
        };
        while let Some(next) = self.state.colliders.at(slot).map(|record| record.next) {
            self.wake_around(slot);
            slot = next;
        }
        while S::LIMIT.joints > 0
            && let Some(joint) = self.state.joints.at(first_joint)
        {
            let end = joint.end_of(id.index());
            first_joint = joint.next[end];
            self.wake_body(joint.bodies[1 - end]);
        }
    }

    /// Wakes what is close to a collider. A dynamic body's island already holds all that it touches.
    pub(super) fn wake_around(&mut self, slot: u32) {
        let (state, index) = (&mut self.state, &mut self.index);
        let Some(own) = index.placement(slot).filter(|own| !own.sensor) else { return };
        // Nothing sleeps before the first step, so a level loads without a search for each piece.
        if state.step == 0
            || state.bodies.get(own.id.body()).is_some_and(|body| body.kind == BodyKind::Dynamic)
        {
            return;
        }
        for (_, other) in
            near(&index.tree, &index.placements, &own.bounds.expanded(R::of(CONTACT_MARGIN)))
        {
            if state.bodies.get(other.id.body()).is_some_and(|body| body.kind == BodyKind::Dynamic)
            {
                state.wake(other.id.body().index(), &mut index.roster);
            }
        }
    }

    pub(super) fn body_mut(
        &mut self,
        id: BodyId,
    ) -> Result<(&mut BodyRecord<R>, &mut solver::Body<R>), Error> {
        self.state
            .bodies
            .get_mut(id)
            .zip(self.state.motions.get_mut(id.index() as usize))
            .ok_or(Error::NoBody(id))
    }

    fn store_motion(&mut self, id: BodyId, motion: solver::Body<R>) {
        if let Some(place) = self.state.motions.get_mut(id.index() as usize) {
            *place = motion;
        }
    }
}

impl<R: Real> BodyRecord<R> {
    pub(crate) fn new(body: &Body<R>, pose: Pose<R>, mass: Mass<R>, frame: Pose<R>) -> Self {
        let Body { kind, enabled, ccd, drops_through, tag, .. } = *body;
        Self {
            kind,
            pose,
            previous: pose,
            frame,
            target: None,
            mass_rule: mass.rule(),
            enabled,
            ccd,
            drops_through,
            asleep: false,
            reported_asleep: false,
            next_asleep: NONE,
            next_ordinal: 0,
            tag,
            colliders: [NONE; 2],
            first_joint: NONE,
        }
    }
}

/// What stands at the index of no body.
pub(crate) const fn vacant<R: Real>() -> solver::Body<R> {
    solver::Body::new(BodyKind::Static, Pose::IDENTITY, solver::Mass::ZERO)
}

/// Makes the next step find all of a body's contacts afresh.
pub(super) fn expire_contacts<R: Real>(motion: &mut solver::Body<R>) {
    motion.set_pose(motion.pose());
}

fn set_velocities<R: Real>(
    motion: &mut solver::Body<R>,
    velocity: Option<Vec3<R>>,
    spin: Option<Vec3<R>>,
) -> Result<(), Error> {
    velocity.map_or(Ok(()), |velocity| Quantity::Speed.check_length(velocity, R::ONE))?;
    spin.map_or(Ok(()), |spin| Quantity::SurfaceSpeed.check_length(spin, motion.mass().reach))?;
    if motion.kind() == BodyKind::Static
        && velocity.into_iter().chain(spin).any(|given| given != Vec3::ZERO)
    {
        return Err(Error::StaticVelocity);
    }
    velocity.into_iter().for_each(|velocity| motion.set_velocity(velocity));
    spin.into_iter().for_each(|spin| motion.set_angular_velocity(spin));
    Ok(())
}

/// Makes a change only if the solver accepts the outcome.
fn validated<R: Real>(
    motion: &mut solver::Body<R>,
    change: impl FnOnce(&mut solver::Body<R>),
) -> Result<(), Error> {
    let mut changed = *motion;
    change(&mut changed);
    changed.validate()?;
    *motion = changed;
    Ok(())
}
