//! Decides which pairs of parts have a contact in this step.

use instep_math::Real;
use instep_narrowphase::inner_edges::Flat;
use instep_solver::{self as solver, Contact, Scalar};
use instep_store::{Buffer, Full, sort_by_key};
use instep_threads::Workers;

use super::posed::Posed;
use super::sorted::{for_each_missing, take_while};
use crate::base::capacity::Resource;
use crate::base::error::{Error, reserved};
use crate::base::storage::Storage;
use crate::base::tolerance::{CLEARANCE_FRACTION, CLEARANCE_SLACK, CONTACT_MARGIN};
use crate::definitions::Event;
use crate::index::placement::{Pair, Placement};
use crate::index::scene::{Placed, Scene};
use crate::query::collide::{Collision, Couple, is_composite, near_parts};
use crate::state::contact_pool::{ContactPool, Drafts};
use crate::state::contacts::{ContactPair, Contacts};

/// Lists the coming step's contacts: the present ones whose bounds still overlap, and new ones that
/// the narrow phase finds.
pub(super) struct Planner<'a, R: Scalar, S: Storage> {
    pub(super) scene: Scene<'a, R, S>,
    pub(super) solver_bodies: &'a [solver::Body<R>],
    pub(super) pool: Access<'a, R, S>,
    pub(super) planned: &'a mut S::Contacts<ContactPair>,
}

/// What a planner may do with the pool of contacts.
pub(super) enum Access<'a, R: Scalar, S: Storage> {
    /// Write drafts. `sleeping` is how many contacts sleeping bodies have.
    Drafting { pool: &'a mut ContactPool<R, S>, drafts: &'a mut Drafts, sleeping: usize },
    /// Only read it, as one of several jobs.
    #[cfg(feature = "threads")]
    Reading(&'a ContactPool<R, S>),
}

impl<R: Scalar, S: Storage> Access<'_, R, S> {
    #[inline]
    fn read(&self) -> &ContactPool<R, S> {
        match self {
            Self::Drafting { pool, .. } => pool,
            #[cfg(feature = "threads")]
            Self::Reading(pool) => pool,
        }
    }

    /// Gives a `new` pair a draft if it can, when so many are `planned` before it.
    #[inline]
    fn draft(&mut self, new: &mut ContactPair, planned: usize) -> Option<&mut Contact<R>> {
        match self {
            Self::Drafting { pool, drafts, sleeping } => {
                new.contact = pool.draft(drafts, new.bodies(), *sleeping + planned + 1)?;
                pool.get_mut(new.contact)
            }
            #[cfg(feature = "threads")]
            Self::Reading(_) => None,
        }
    }
}

impl<R: Scalar, S: Storage> Planner<'_, R, S> {
    /// Returns how many of the present contacts end.
    #[inline(always)]
    pub(super) fn plan(
        mut self,
        pairs: &mut [Pair<R>],
        present: &[ContactPair],
        #[cfg_attr(not(feature = "threads"), expect(unused_variables))] workers: Workers<'_>,
    ) -> Result<usize, Error> {
        self.planned.clear();
        let kept = cfg_select! {
            feature = "threads" => self.plan_on(workers, pairs, present)?,
            _ => self.plan_pairs(pairs, present)?,
        };
        Ok(present.len().saturating_sub(kept))
    }

    /// [`plan_pairs`](Self::plan_pairs), in a job for each part of the pairs.
    ///
    /// A job cannot see the world's ceiling, and a pair with a mesh may have any number of contacts. So it
    /// gives up past a few for each pair, and leaves its part to the caller's thread. That takes the travels
    /// off some clearances twice, which only has them checked sooner.
    #[cfg(feature = "threads")]
    fn plan_on(
        &mut self,
        workers: Workers<'_>,
        pairs: &mut [Pair<R>],
        present: &[ContactPair],
    ) -> Result<usize, Error> {
        use crate::base::capacity::Capacity;
        use crate::base::storage::is_heap;
        use crate::base::table::{Resize, Table};
        use crate::base::tolerance::nanoseconds::GLANCE;

        if const { !is_heap::<S>() } {
            return self.plan_pairs(pairs, present);
        }
        let Some(size) = workers.part_size(pairs.len(), GLANCE) else {
            return self.plan_pairs(pairs, present);
        };
        let present_among = |pairs: &[Pair<R>]| {
            let [first, last] =
                [pairs.first(), pairs.last()].map(|pair| pair.map(|pair| pair.colliders));
            let start = present.partition_point(|each| Some(each.colliders) < first);
            present
                .get(start..present.partition_point(|each| Some(each.colliders) <= last))
                .unwrap_or_default()
        };
        let (scene, solver_bodies, pool) = (self.scene, self.solver_bodies, self.pool.read());
        let parts = workers.map_each(pairs.chunks_mut(size), &|pairs| {
            let (present, mut planned) = (present_among(pairs), S::Contacts::<ContactPair>::EMPTY);
            let ceiling =
                Capacity { contacts: present.len() + 8 * pairs.len(), ..Capacity::UNLIMITED };
            planned.resize_room(Resize::Ceiling(&ceiling), Resource::Contacts).ok()?;
            let mut planner = Planner {
                scene,
                solver_bodies,
                pool: Access::Reading(pool),
                planned: &mut planned,
            };
            Some((planner.plan_pairs(pairs, present).ok()?, planned))
        });
        pairs.chunks_mut(size).zip(parts).try_fold(0, |total, (pairs, part)| {
            let Some((kept, planned)) = part else {
                return Ok(total + self.plan_pairs(pairs, present_among(pairs))?);
            };
            Resource::Contacts
                .fits(planned.iter().try_for_each(|&pair| self.planned.push(pair)))?;
            Ok(total + kept)
        })
    }

    /// Appends the contacts of some pairs, and returns how many of them were among `present`.
    #[inline(never)]
    fn plan_pairs(
        &mut self,
        pairs: &mut [Pair<R>],
        mut present: &[ContactPair],
    ) -> Result<usize, Error> {
        let mut total = 0;
        for pair in pairs {
            let [Some(a), Some(b)] = pair.slots.map(|slot| self.scene.placement(slot)) else {
                continue;
            };
            pair.clearance = (pair.clearance - a.travel - b.travel).max(R::ZERO);
            if pair.clearance > R::ZERO || !a.bounds.overlaps(&b.bounds) || a.sensor || b.sensor {
                continue;
            }
            take_while(&mut present, |each| each.colliders < pair.colliders);
            let own = take_while(&mut present, |each| each.colliders == pair.colliders);
            let has_parts = is_composite::<R, S>(a, b);
            let kept = match own {
                [only] if only.parts == [0, 0] && !has_parts => {
                    self.planned.push(*only).map(|()| 1)
                }
                // The margin that lets old points do also covers the parts that were out of reach.
                [_, ..] if has_parts && own.iter().all(|each| self.can_recycle(each)) => {
                    own.iter().try_for_each(|each| self.planned.push(*each)).map(|()| own.len())
                }
                _ => self.plan_parts(pair, own),
            };
            total += Resource::Contacts.fits(kept)?;
        }
        Ok(total)
    }

    fn can_recycle(&self, pair: &ContactPair) -> bool {
        let found = self.pool.read().get(pair.contact).zip(pair.solver_bodies(self.solver_bodies));
        found.is_some_and(|(contact, [a, b])| contact.can_recycle(a, b))
    }

    /// Appends two colliders' contacts in order, and returns how many of them were among `present`.
    fn plan_parts(&mut self, pair: &mut Pair<R>, present: &[ContactPair]) -> Result<usize, Full> {
        let [Some(a), Some(b)] = pair.slots.map(|slot| self.scene.placed(slot)) else {
            return Ok(0);
        };
        let (start, mut kept, mut outcome) = (self.planned.len(), 0, Ok(()));
        let couple = Couple::new([a, b]);
        let (may_defer, mut has_deferred) = (!present.is_empty(), false);
        // One contact stands for a whole level stretch. An old one has a warm start, so goes first.
        for is_first in [true, false] {
            near_parts(self.scene, couple, &mut |parts| {
                let old = present.binary_search_by_key(&parts, |each| each.parts).ok();
                let (old, flat) =
                    (old.and_then(|place| present.get(place)), flat(self.scene, &couple, parts));
                let is_deferred = may_defer && old.is_none() && flat.is_some();
                has_deferred |= is_deferred;
                if outcome.is_err()
                    || is_deferred == is_first
                    || flat.is_some_and(|flat| self.is_covered(&couple, start, parts, flat))
                {
                    return;
                }
                kept += usize::from(old.is_some());
                outcome = match old {
                    Some(old) => self.planned.push(*old),
                    None => self.plan_new(pair, parts),
                };
            });
            if !has_deferred {
                break;
            }
        }
        if is_composite::<R, S>(a.placement, b.placement) {
            sort_by_key(self.planned.get_mut(start..).unwrap_or_default(), |each| each.parts);
        }
        outcome.map(|()| kept)
    }

    /// Whether a contact planned since `start` stands for these parts too, being that of the whole
    /// level stretch that they are in.
    fn is_covered(
        &self,
        couple: &Couple<'_, R>,
        start: usize,
        parts: [u32; 2],
        (flat, side): (Flat<R>, usize),
    ) -> bool {
        let ground = self.scene.shape(couple.placed[side & 1]);
        self.planned.iter().skip(start).any(|other| {
            let triangle = || ground.among(S::SHAPES).triangle(other.parts[side & 1]);
            other.parts[!side & 1] == parts[!side & 1]
                && triangle().is_some_and(|triangle| flat.holds(&triangle))
                && couple.collide_flat(self.scene, other.parts).is_some()
        })
    }

    /// Plans a contact if two parts touch. Their manifold goes into a draft, which the commit finds
    /// fit to recycle. Without a draft, the commit collides them again.
    #[inline(never)]
    fn plan_new(&mut self, pair: &mut Pair<R>, parts: [u32; 2]) -> Result<(), Full> {
        let mut new = ContactPair::new(pair.colliders, pair.slots, parts);
        let bodies = new.solver_bodies(self.solver_bodies);
        let Some(posed) = &bodies.and_then(|bodies| Posed::new(self.scene, &new, bodies)) else {
            return Ok(());
        };
        let placed = posed.placed;
        match &posed.collide(self.scene, parts) {
            Collision::Touching(manifold, frame) => {
                if let Some(contact) = self.pool.draft(&mut new, self.planned.len()) {
                    posed.adopt(self.scene, &mut new, contact, manifold, frame);
                }
                self.planned.push(new)?;
            }
            Collision::Apart(_)
                if is_composite::<R, S>(placed[0].placement, placed[1].placement) => {}
            Collision::Apart(distance) => pair.clearance = clearance(placed, *distance),
        }
        Ok(())
    }
}

/// The plane of a triangle that is in a level stretch of its mesh, and which of the parts that is.
#[inline]
fn flat<R: Scalar, S: Storage>(
    scene: Scene<'_, R, S>,
    couple: &Couple<'_, R>,
    parts: [u32; 2],
) -> Option<(Flat<R>, usize)> {
    let side = couple.surface::<S>()? & 1;
    Some((Flat::of(&scene.shape(couple.placed[side]).among(S::SHAPES).part(parts[side])?)?, side))
}

/// Ends the contacts that were not planned, and makes the planned ones the active ones.
#[inline(never)]
pub(super) fn commit<R: Scalar, S: Storage>(
    planned: &[ContactPair],
    drafts: Drafts,
    solver_bodies: &[solver::Body<R>],
    Contacts { active, pool, .. }: &mut Contacts<R, S>,
    events: &mut impl Buffer<Event<R>>,
) {
    pool.keep_drafts(drafts);
    for_each_missing(active, planned, ContactPair::key, |pair| {
        if pair.has_begun {
            reserved(events.push(pair.ended(&pool.contacts, solver_bodies)));
        }
        pool.remove(pair.contact);
    });
    reserved(active.assign(planned));
    pool.compact(drafts, active.iter_mut().map(|pair| &mut pair.contact));
}

/// How far two colliders that are `distance` apart can surely travel without a contact.
fn clearance<R: Real>(pair: [Placed<'_, R>; 2], distance: R) -> R {
    let [a, b]: [&Placement<R>; 2] = pair.map(|placed| placed.placement);
    let size = (b.pose.position - a.pose.position).abs().element_sum() + a.reach + b.reach;
    distance - R::of(CONTACT_MARGIN) - R::of(CLEARANCE_SLACK) - size * R::of(CLEARANCE_FRACTION)
}
