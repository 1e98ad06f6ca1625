//! Characters: their controls, their ground and their fall.

use instep_solver::Scalar;
use instep_store::Buffer;

use super::{NOT_FINITE, Object, Restorer, UNSORTED};
use crate::base::capacity::Resource;
use crate::base::envelope::Quantity;
use crate::base::storage::Storage;
use crate::base::tolerance::{MAX_SUPPORT_ACCELERATION, NORMAL_SLACK};
use crate::definitions::{CharacterState, Ground};
use crate::save::error::{Flaw, Section, require};
use crate::state::State;

impl<R: Scalar> Object<R> for CharacterState<R> {
    const SECTION: Section = Section::Characters;
    const RESOURCE: Option<Resource> = Some(Resource::Characters);

    fn all<S: Storage>(state: &State<R, S>) -> impl Iterator<Item = Self> {
        state.objects.characters.iter().copied()
    }

    fn restore<S: Storage>(self, _: u32, world: &mut Restorer<'_, R, S>) -> Result<(), Flaw> {
        let Self { body, controls, ground, velocity, drift, is_crushed: _, skid, load, hits } =
            self;
        world.editor().body(body)?;
        let characters = &mut world.state.objects.characters;
        require(characters.last().is_none_or(|last| last.body < body), UNSORTED)?;
        controls.validate()?;
        Quantity::Speed.check_length(drift, R::HALF)?;
        Quantity::Speed.check_length(skid, R::HALF.scale_pow2(-1))?;
        let most = R::of(MAX_SUPPORT_ACCELERATION);
        let mut parts = load.iter().flat_map(|load| load.to_array());
        require(
            parts.all(|part| (-most..=most).contains(&part)),
            "no step loads a foot like that",
        )?;
        require(velocity.is_finite(), NOT_FINITE)?;
        hits.iter().chain([&ground]).flatten().try_for_each(check_ground)?;
        Ok(Resource::Characters.fits(characters.push(self))?)
    }

    #[cfg(feature = "alloc")]
    fn subject(&self, _: u32) -> ([u64; 3], alloc::string::String) {
        let index = self.body.index();
        ([index.into(), 0, 0], alloc::format!("character {index}"))
    }
}

pub(super) fn check_ground<R: Scalar>(ground: &Ground<R>) -> Result<(), Flaw> {
    let Ground { point, normal, collider: _, part: _ } = *ground;
    Quantity::Position.check_each(point * R::HALF)?;
    let is_unit = normal.is_finite() && (normal.length() - R::ONE).abs() <= R::of(NORMAL_SLACK);
    require(is_unit, "the normal of its ground is not of unit length")
}
