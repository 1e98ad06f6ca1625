//! Adding, steering, pushing and resizing characters.

use instep_math::Vec3;
use instep_shapes::{Shape, ShapeKind};
use instep_solver::{BodyKind, Scalar};
use instep_store::Buffer;

use super::bodies::Push;
use super::editor::Editor;
use crate::base::capacity::Resource;
use crate::base::envelope::Quantity;
use crate::base::error::Error;
use crate::base::error::reserved;
use crate::base::id::BodyId;
use crate::base::storage::Storage;
use crate::definitions::body::Body;
use crate::definitions::character::{Character, CharacterState};
use crate::definitions::collider::Collider;

impl<R: Scalar, S: Storage> Editor<'_, R, S> {
    pub(super) fn insert_character(
        &mut self,
        body: &Body<R>,
        controls: &Character<R>,
    ) -> Result<(), Error> {
        let is_capsule = body
            .collider
            .as_ref()
            .is_some_and(|collider| collider.geometry.kind() == ShapeKind::Capsule);
        if body.kind != BodyKind::Kinematic || !is_capsule {
            return Err(Error::NotKinematicCapsule);
        }
        controls.validate()?;
        Quantity::Speed.check_length(body.velocity, R::ONE)?;
        let (id, count) = (self.objects.bodies.vacancy(body.index)?, self.objects.characters.len());
        Resource::Characters.fits(self.objects.characters.reserve(count + 1))?;
        // The controller moves the body, so the body's velocity becomes the controller's.
        self.insert_body(&Body { velocity: Vec3::ZERO, ..body.clone() }, &[])?;

        let (velocity, drift) = (body.velocity, body.velocity);
        let character = CharacterState { velocity, drift, ..CharacterState::new(id, *controls) };
        reserved(self.objects.characters.merge(&[character], |each| each.body));
        Ok(())
    }

    pub(super) fn steer_character(
        &mut self,
        id: BodyId,
        controls: &Character<R>,
    ) -> Result<(), Error> {
        controls.validate()?;
        self.character_mut(id).map(|character| character.controls = *controls)
    }

    pub(super) fn launch_character(&mut self, id: BodyId, velocity: Vec3<R>) -> Result<(), Error> {
        Quantity::Speed.check_length(velocity, R::ONE)?;
        self.objects.character(id)?;
        self.knock_character(id, |_| velocity);
        Ok(())
    }

    /// The up axis of a character whose controller moves it.
    pub(super) fn character_up(&self, id: BodyId) -> Option<Vec3<R>> {
        self.objects.character(id).ok()?;
        let body = self.objects.bodies.get(id).filter(|body| body.kind == BodyKind::Kinematic)?;
        let collider = &self.objects.colliders.at(body.colliders[0])?.collider;
        (collider.geometry.kind() == ShapeKind::Capsule)
            .then(|| collider.placed(&body.pose).transform_vector(Vec3::Y))
    }

    /// Adds to a character's drift the `change` that follows from it. It leaves the ground if that lifts it
    /// by more than gravity takes back in a step.
    pub(super) fn knock_character(
        &mut self,
        id: BodyId,
        change: impl FnOnce(&CharacterState<R>) -> Vec3<R>,
    ) -> Option<()> {
        let (up, ground) = (self.character_up(id)?, self.objects.character(id).ok()?.1.ground);
        let footing = ground.and_then(|ground| self.objects.footing(&ground));
        let (settings, scale) =
            (self.objects.rules.settings(), self.objects.solver_body(id)?.gravity_scale());
        let fall = (-settings.gravity.dot(up) * scale * settings.time_step()).max(R::ZERO);
        let character = self.character_mut(id).ok()?;
        // One that has just landed on a dynamic body has yet to hand its fall over, and jumps no lower.
        if let Some((BodyKind::Dynamic, underfoot)) = footing {
            character.drift += up * (underfoot - character.drift).dot(up).max(R::ZERO);
        }
        let change = change(character);
        character.knock(change, change.dot(up) > fall, up);
        self.wake(id.index());
        Some(())
    }

    /// Its walk counts toward the velocity as far as that goes the same way. So it can be stopped, and
    /// given the velocity that was read from it.
    pub(super) fn set_character_velocity(
        &mut self,
        id: BodyId,
        velocity: Vec3<R>,
    ) -> Result<(), Error> {
        Quantity::Speed.check_length(velocity, R::ONE)?;
        let (up, &before) =
            (self.character_up(id).unwrap_or(Vec3::Y), self.objects.character(id)?.1);
        let walk = before.controls.walk.reject_from_normalized(up).try_normalize_and_length();
        let walked =
            walk.map_or(Vec3::ZERO, |(way, pace)| way * velocity.dot(way).max(R::ZERO).min(pace));
        self.knock_character(id, |character| velocity - walked - character.drift);
        if before.ground.is_none() {
            let character = self.character_mut(id)?;
            character.skid = character.drift.reject_from_normalized(up);
        }
        self.body_mut(id).map(|(_, solver_body)| solver_body.set_velocity(Vec3::ZERO))
    }

    /// A force acts at once, as its impulse over a step. A character does not turn.
    pub(super) fn push_character(&mut self, id: BodyId, push: &Push<R>) -> Result<(), Error> {
        let step = self.objects.rules.settings().time_step();
        let (body, solver_body) = self.body_mut(id)?;
        let mass = body.character_mass(solver_body);
        let per_mass = |amount: Vec3<R>| amount.map(|part| part.saturating_div(mass));
        let change = match *push {
            Push::Force(force) | Push::ForceAt(force, _) => per_mass(force * step),
            Push::Impulse(impulse) | Push::ImpulseAt(impulse, _) => per_mass(impulse),
            Push::Acceleration(acceleration) => acceleration * step,
            Push::Velocity(change) => change,
            _ => return Ok(()),
        };
        // Twice the speed limit reverses the fastest.
        let most = Quantity::Speed.range::<R>().1 * R::TWO;
        let change = if change.abs().max_element() > most {
            change.normalize_or_zero() * most
        } else {
            change
        };
        self.knock_character(id, |_| change);
        Ok(())
    }

    /// Hands a character's motion from its controller to its body, or back, once it is no longer of a `kind`.
    pub(super) fn hand_over_motion(&mut self, id: BodyId, kind: BodyKind) -> Option<()> {
        let (up, velocity) = (self.character_up(id), self.objects.solver_body(id)?.velocity());
        let character = self.character_mut(id).ok()?;
        let own = character.velocity;
        *character = CharacterState::new(id, character.controls);
        if let Some(up) = up {
            character.knock(velocity, true, up);
            self.body_mut(id).ok()?.1.stop();
        } else if kind == BodyKind::Kinematic {
            self.body_mut(id).ok()?.1.add_velocity(own);
        }
        Some(())
    }

    /// Makes a character's capsule so tall from end to end, and leaves its foot where it is.
    pub(super) fn resize_character(&mut self, id: BodyId, height: R) -> Result<(), Error> {
        self.objects.character(id)?;
        let (up, body) = (self.character_up(id).ok_or(Error::NotKinematicCapsule)?, self.body(id)?);
        let record =
            self.objects.colliders.at(body.colliders[0]).ok_or(Error::NotKinematicCapsule)?;
        let Shape::Capsule(capsule) = record.collider.geometry.shape() else {
            return Err(Error::NotKinematicCapsule);
        };
        Quantity::Height.check(height.saturating_sub(capsule.radius * R::TWO))?;
        let half_height = height * R::HALF - capsule.radius;
        if half_height == capsule.half_height {
            return Ok(());
        }
        let rise = up * (half_height - capsule.half_height);
        Quantity::Position.check_each(body.pose.position + rise)?;
        Quantity::Position.check_each(body.previous.position + rise)?;
        let geometry = Shape::capsule(half_height, capsule.radius).into();
        self.replace_collider(record.id, Some(&Collider { geometry, ..record.collider.clone() }))?;

        let (body, solver_body) = self.body_mut(id)?;
        body.pose.position += rise;
        body.previous.position += rise;
        solver_body.set_pose(body.centre());
        self.place_colliders(id);
        Ok(())
    }

    pub(super) fn character_mut(&mut self, id: BodyId) -> Result<&mut CharacterState<R>, Error> {
        let (place, _) = self.objects.character(id)?;
        self.objects.characters.get_mut(place).ok_or(Error::NotCharacter(id))
    }
}
