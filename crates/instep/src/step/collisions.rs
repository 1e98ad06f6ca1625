//! Reports when two colliders begin and cease to touch, however many of their parts do.

use instep_math::Real;
use instep_solver::Scalar;
use instep_store::{Buffer, sort_by_key};

use crate::base::capacity::Resource;
use crate::base::error::{Error, reserved};
use crate::base::id::ColliderId;
use crate::base::storage::Storage;
use crate::base::tolerance::PARTED_GAP;
use crate::definitions::{ContactInfo, Event};
use crate::state::collisions::Collisions;
use crate::state::contacts::{ContactPair, Contacts};

/// Makes room for the pairs of some sorted `lists` of contacts and of the `swept` ones that may be
/// added. Returns how many events [`report`] may need room for.
#[inline]
pub(super) fn reserve<S: Storage>(
    collisions: &mut Collisions<S>,
    lists: [&[ContactPair]; 2],
    swept: usize,
) -> Result<usize, Error> {
    if !collisions.are_reported() {
        return Ok(0);
    }
    let (mut needed, mut last) = (collisions.pairs.len() + swept, None);
    for &ContactPair { colliders, .. } in lists.into_iter().flatten() {
        let is_next = last.replace(colliders) != Some(colliders);
        needed += usize::from(is_next && collisions.pairs.binary_search(&colliders).is_err());
    }
    Resource::Collisions.fits(collisions.pairs.reserve(needed))?;
    Ok(lists[0].len() + lists[1].len() + swept + needed)
}

/// Follows on the step's reports of contacts.
#[inline]
pub(super) fn report<R: Scalar, S: Storage>(
    collisions: &mut Collisions<S>,
    solver_bodies: &[instep_solver::Body<R>],
    contacts: &Contacts<R, S>,
    events: &mut impl Buffer<Event<R>>,
) {
    if !collisions.are_reported() {
        return;
    }
    let (pairs, first) = (&mut collisions.pairs, events.len());
    for place in 0..first {
        if let Some(&Event::ContactBegan(info)) = events.get(place)
            && pairs.binary_search(&info.colliders).is_err()
        {
            reserved(events.push(Event::CollisionBegan(info)));
        }
    }
    merge_by_pair(events, first);
    events
        .iter()
        .skip(first)
        .filter_map(began)
        .for_each(|info| reserved(pairs.push(info.colliders)));
    sort_by_key(pairs, |pair| *pair);

    // These touched before the events were switched on.
    let known = pairs.len();
    for (pair, _) in contacts.iter().filter(|(pair, _)| pair.has_begun) {
        let is_known =
            pairs.get(..known).is_some_and(|old| old.binary_search(&pair.colliders).is_ok());
        if !is_known && pairs.last() != Some(&pair.colliders) {
            reserved(pairs.push(pair.colliders));
            reserved(events.push(Event::CollisionBegan(
                pair.describe(&contacts.pool.contacts, solver_bodies),
            )));
        }
    }
    sort_by_key(pairs, |pair| *pair);

    pairs.retain(|&mut pair| {
        let stays = still_touch(pair, contacts);
        if !stays {
            reserved(events.push(Event::CollisionEnded(pair)));
        }
        stays
    });
}

fn began<R>(event: &Event<R>) -> Option<&ContactInfo<R>> {
    if let Event::CollisionBegan(info) = event { Some(info) } else { None }
}

/// Of the events from `first` on, keeps the hardest of each pair, with the impulses of the rest added.
fn merge_by_pair<R: Real>(events: &mut impl Buffer<Event<R>>, first: usize) {
    let key = |info: &ContactInfo<R>| (info.colliders, !info.impulse.order_key(), info.parts);
    sort_by_key(events.get_mut(first..).unwrap_or_default(), |event| began(event).map(key));
    let mut kept = first;
    for place in first..events.len() {
        let Some(&info) = events.get(place).and_then(began) else { continue };
        match events.get_mut(first..kept) {
            Some([.., Event::CollisionBegan(hardest)]) if hardest.colliders == info.colliders => {
                hardest.impulse = hardest.impulse.saturating_add(info.impulse);
            }
            _ => {
                events
                    .get_mut(kept)
                    .into_iter()
                    .for_each(|slot| *slot = Event::CollisionBegan(info));
                kept += 1;
            }
        }
    }
    events.truncate(kept);
}

/// Any part will do, even one whose own contact has not begun: a ball that skims a millimetre over
/// the next triangle has not left the ground.
fn still_touch<R: Scalar, S: Storage>(
    colliders: [ColliderId; 2],
    contacts: &Contacts<R, S>,
) -> bool {
    let is_close = |pair: &ContactPair| {
        let gap = contacts.pool.get(pair.contact).and_then(|contact| contact.separation());
        !pair.passing && gap.is_some_and(|gap| gap <= R::of(PARTED_GAP))
    };
    [&*contacts.active, &*contacts.sleeping].into_iter().any(|list| {
        let rest = list.iter().skip(list.partition_point(|pair| pair.colliders < colliders));
        rest.take_while(|pair| pair.colliders == colliders)
            .any(|pair| pair.has_begun || is_close(pair))
    })
}
