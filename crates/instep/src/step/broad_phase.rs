//! The broad phase: keeps the list of colliders whose fat boxes overlap. Only those in the move
//! buffer, which left their box or were changed, are looked up in the tree.

use instep_broadphase::BroadPhase;
use instep_math::Real;
use instep_solver::Scalar;
use instep_store::{Buffer, Full, sort_by_unique_key};
use instep_threads::{Shared, Workers};

use crate::base::capacity::Resource;
use crate::base::error::Error;
use crate::base::storage::Storage;
use crate::index::Index;
use crate::index::filter::PairFilter;
use crate::index::placement::Pair;
use crate::state::colliders::{ColliderRecord, Colliders};

#[inline(never)]
pub(super) fn find_pairs<R: Scalar, S: Storage>(
    colliders: &Colliders<R, S>,
    filter: &PairFilter<'_, R, S>,
    index: &mut Index<R, S>,
    found: &mut S::Pairs<Pair<R>>,
    workers: Workers<'_>,
) -> Result<(), Error> {
    // Fat boxes make more pairs, and how many depends on history. Whether a step fits must not, so
    // it is refused only if the pairs do not fit without padding either.
    let outcome = update_pairs(colliders, filter, index, found, workers).or_else(|_| {
        index.rebuild();
        update_pairs(colliders, filter, index, found, workers)
    });
    Resource::Pairs.fits(outcome)
}

fn update_pairs<R: Scalar, S: Storage>(
    colliders: &Colliders<R, S>,
    filter: &PairFilter<'_, R, S>,
    index: &mut Index<R, S>,
    found: &mut S::Pairs<Pair<R>>,
    workers: Workers<'_>,
) -> Result<(), Full> {
    let moved = &index.moved;
    if moved.slots.is_empty() {
        return Ok(());
    }
    index.pairs.retain(|pair| !pair.slots.iter().any(|&slot| moved.contains(slot)));
    found.clear();
    let search =
        |slots: &[u32], keep: &mut Keep<'_, R>| search(colliders, filter, index, slots, keep);
    share(&moved.slots, search, &mut |pair| found.push(pair), workers)?;
    sort_by_unique_key(found, key);
    index.pairs.merge(found, key)?;
    index.moved.clear();
    Ok(())
}

type Keep<'a, R> = dyn FnMut(Pair<R>) -> Result<(), Full> + 'a;

/// Finds the pairs of the colliders in some pool `slots` of the move buffer.
#[cfg_attr(not(feature = "threads"), inline(always))]
fn search<R: Scalar, S: Storage>(
    colliders: &Colliders<R, S>,
    filter: &PairFilter<'_, R, S>,
    index: &Index<R, S>,
    slots: &[u32],
    keep: &mut Keep<'_, R>,
) -> Result<(), Full> {
    let is_awake = |record: &ColliderRecord<R>| index.awake.contains(record.id.body().index());
    for &slot in slots {
        let (Some(own), Some(fat)) = (colliders.at(slot), index.fat_bounds(slot)) else { continue };
        for other_slot in index.tree.overlapping(&fat) {
            // Two that both moved find each other, and one of them keeps the pair.
            if other_slot <= slot && index.moved.contains(other_slot) {
                continue;
            }
            let Some(other) = colliders.at(other_slot) else { continue };
            let watched = own.collider.sensor || other.collider.sensor;
            if (watched || is_awake(own) || is_awake(other)) && filter.may_meet(own, other) {
                keep(pair((own, slot), (other, other_slot)))?;
            }
        }
    }
    Ok(())
}

/// A job sees no ceiling, and a heap of colliders in one spot has more pairs than any memory holds. So it
/// gives up past a few dozen for each of its slots, and leaves them to the caller's thread.
#[inline(always)]
fn share<R: Real>(
    slots: &[u32],
    search: impl Fn(&[u32], &mut Keep<'_, R>) -> Result<(), Full> + Shared,
    keep: &mut Keep<'_, R>,
    #[cfg_attr(not(feature = "threads"), expect(unused_variables))] workers: Workers<'_>,
) -> Result<(), Full> {
    #[cfg(feature = "threads")]
    if let Some(size) = workers.part_size(slots.len(), crate::base::tolerance::nanoseconds::SEARCH)
    {
        let find = |part: &[u32]| {
            let mut found = instep_store::Heap::EMPTY;
            found.set_ceiling(32 * part.len());
            search(part, &mut |pair| found.push(pair)).ok().map(|()| found)
        };
        let found = workers.map_each(slots.chunks(size), &find);
        return slots.chunks(size).zip(found).try_for_each(|(part, found)| match found {
            Some(found) => found.iter().copied().try_for_each(&mut *keep),
            None => search(part, keep),
        });
    }
    search(slots, keep)
}

fn pair<R: Real>(a: (&ColliderRecord<R>, u32), b: (&ColliderRecord<R>, u32)) -> Pair<R> {
    let (a, b) = if a.0.id < b.0.id { (a, b) } else { (b, a) };
    Pair { colliders: [a.0.id, b.0.id], slots: [a.1, b.1], clearance: R::ZERO }
}

#[inline]
fn key<R>(pair: &Pair<R>) -> u128 {
    u128::from(pair.colliders[0].to_bits()) << 64 | u128::from(pair.colliders[1].to_bits())
}
