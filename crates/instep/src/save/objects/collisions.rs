//! The pairs of colliders that have been reported as touching.

use instep_solver::Scalar;
use instep_store::Buffer;

use super::{Object, Restorer, UNSORTED};
use crate::base::capacity::Resource;
use crate::base::id::ColliderId;
use crate::base::storage::Storage;
use crate::save::error::{Flaw, Section, require};
use crate::state::State;

/// The first record has no pair, and says that collisions are reported. A pair may name a collider
/// that has gone since the last step.
impl<R: Scalar> Object<R> for Option<[ColliderId; 2]> {
    const SECTION: Section = Section::Collisions;
    /// The first takes none, so each is admitted as it is restored.
    const RESOURCE: Option<Resource> = None;

    fn all<S: Storage>(state: &State<R, S>) -> impl Iterator<Item = Self> {
        let collisions = &state.objects.collisions;
        collisions
            .are_reported()
            .then_some(None)
            .into_iter()
            .chain(collisions.pairs.iter().copied().map(Some))
    }

    fn restore<S: Storage>(self, place: u32, world: &mut Restorer<'_, R, S>) -> Result<(), Flaw> {
        require(self.is_none() == (place == 0), UNSORTED)?;
        super::admit(world.ceiling, Some(Resource::Collisions), place.saturating_sub(1))?;
        let collisions = &mut world.state.objects.collisions;
        let Some(pair) = self else { return Ok(collisions.set_reported(true)?) };
        require(pair[0] < pair[1] && collisions.pairs.last() < Some(&pair), UNSORTED)?;
        Ok(Resource::Collisions.fits(collisions.pairs.push(pair))?)
    }

    #[cfg(feature = "alloc")]
    fn subject(&self, _: u32) -> ([u64; 3], alloc::string::String) {
        let Some([a, b]) = self else { return ([0; 3], "the reporting of collisions".into()) };
        ([1, a.to_bits(), b.to_bits()], alloc::format!("the collision of {a} and {b}"))
    }
}
