//! The methods for characters.

use instep_math::Vec3;
use instep_solver::Scalar;

use super::World;
use crate::base::envelope::Quantity;
use crate::base::error::Error;
use crate::base::id::BodyId;
use crate::base::storage::Storage;
use crate::definitions::{Body, Character, CharacterState};
use crate::edit::Change;
use crate::step::character::overhead;

/// # Characters
///
/// A character is named by the id of its body. Remove, place, push, disable or lock it as any body.
/// Its controller rests while the body is not kinematic, or its first collider is not a capsule.
impl<R: Scalar, S: Storage> World<R, S> {
    /// Adds a character. `body` must be kinematic, with a capsule as its collider. It weighs 80 kg,
    /// unless the body is given a mass.
    pub fn add_character(
        &mut self,
        body: Body<R>,
        controls: Character<R>,
    ) -> Result<BodyId, Error> {
        let id = self.state.objects.bodies.vacancy(body.index)?;
        self.apply(&Change::AddCharacter(body, controls)).map(|()| id)
    }

    /// Sets [`Character::walk`], which holds until it is set again.
    pub fn walk(&mut self, character: BodyId, velocity: Vec3<R>) -> Result<(), Error> {
        self.update_character(character, |controls| controls.walk = velocity)
    }

    /// Adds to a character's velocity: a jump if that is upward, and otherwise a knock. It works in
    /// the air too, so check [`CharacterState::ground`] first for an ordinary jump.
    pub fn launch(&mut self, character: BodyId, velocity: Vec3<R>) -> Result<(), Error> {
        self.apply(&Change::Launch(character, velocity))
    }

    /// Makes a character crouch or stand: its capsule becomes so tall from end to end, in metres, and
    /// its foot stays where it is. Under something too low, it gives [`Error::NoRoom`].
    pub fn set_character_height(&mut self, character: BodyId, height: R) -> Result<(), Error> {
        self.character(character)?;
        Quantity::Height.check(height)?;
        match overhead(&self.state.objects, &self.index, character, height) {
            Some(collider) => Err(Error::NoRoom(collider)),
            None => self.apply(&Change::SetHeight(character, height)),
        }
    }

    /// Changes anything about how a character moves.
    pub fn update_character(
        &mut self,
        character: BodyId,
        update: impl FnOnce(&mut Character<R>),
    ) -> Result<(), Error> {
        let mut controls = self.character(character)?.controls;
        update(&mut controls);
        self.apply(&Change::SetCharacter(character, controls))
    }

    /// The character whose body this is, or [`Error::NotCharacter`].
    pub fn character(&self, body: BodyId) -> Result<&CharacterState<R>, Error> {
        self.state.objects.character(body).map(|(_, character)| character)
    }

    /// Every character, in id order.
    pub fn characters(&self) -> &[CharacterState<R>] {
        &self.state.objects.characters
    }
}
