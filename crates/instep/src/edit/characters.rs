//! Adding and steering characters.

use instep_math::Vec3;
use instep_shapes::ShapeKind;
use instep_solver::{BodyKind, Scalar};
use instep_store::Buffer;

use crate::body::Body;
use crate::capacity::{Resource, reserved};
use crate::character::{Character, CharacterState};
use crate::envelope::Quantity;
use crate::error::Error;
use crate::id::BodyId;
use crate::storage::Storage;
use crate::world::World;

impl<R: Scalar, S: Storage> World<R, S> {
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
        let (id, count) = (self.state.bodies.vacancy(body.index)?, self.state.characters.len());
        Resource::Characters.fits(self.state.characters.reserve(count + 1))?;
        // The controller moves the body, so the body's velocity becomes the controller's.
        self.insert_body(&Body { velocity: Vec3::ZERO, ..body.clone() }, &[])?;

        let (velocity, drift) = (body.velocity, body.velocity);
        let character =
            CharacterState { body: id, controls: *controls, ground: None, velocity, drift };
        reserved(self.state.characters.merge(&[character], |each| each.body));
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
        let character = self.character_mut(id)?;
        character.drift = (character.drift + velocity).clamp_length_max(Quantity::Speed.range().1);
        character.ground = None;
        Ok(())
    }

    pub(super) fn character_mut(&mut self, id: BodyId) -> Result<&mut CharacterState<R>, Error> {
        let place = self.state.characters.binary_search_by_key(&id, |each| each.body).ok();
        place.and_then(|place| self.state.characters.get_mut(place)).ok_or(Error::NotCharacter(id))
    }
}
