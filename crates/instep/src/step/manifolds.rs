//! Keeps each contact's points up to date, and reports when it begins and ends.

use instep_math::Vec3;
use instep_solver::{self as solver, BodyKind, Scalar};
use instep_store::Buffer;
use instep_threads::Workers;

use super::displacement::sunken;
use super::look_ahead::LookAhead;
use super::sorted::take_while;
use crate::base::error::reserved;
use crate::base::storage::Storage;
use crate::base::tolerance::{PARTED_GAP, TOUCH_GAP, nanoseconds};
use crate::definitions::Event;
use crate::index::scene::Scene;
use crate::state::bodies::Bodies;
use crate::state::contacts::{ContactPair, Contacts};
use crate::state::slots::NONE;

/// What [`update`] has seen among the contacts.
#[derive(Clone, Copy, Default)]
pub(super) struct Findings {
    pub(super) has_elastic: bool,
    /// Whether anything may have sunk far into a body that is not dynamic.
    pub(super) has_sunk: bool,
}

/// What it sees in one of them.
enum Finding {
    Elastic,
    Sunk,
    /// With its place in the pool.
    Parted(u32),
}

/// Makes afresh each contact that cannot be recycled, and drops those whose parts have parted.
/// `parted` is scratch, with room for every contact.
#[inline(never)]
pub(super) fn update<R: Scalar, S: Storage>(
    scene: Scene<'_, R, S>,
    solver_bodies: &[solver::Body<R>],
    (gravity, step): (Vec3<R>, R),
    Contacts { active, pool, .. }: &mut Contacts<R, S>,
    (events, parted): (&mut impl Buffer<Event<R>>, &mut S::Contacts<u32>),
    workers: Workers<'_>,
) -> Findings {
    let (mut findings, fall) = (Findings::default(), gravity.abs().max_element() * step * step);
    for pair in active.iter_mut().filter(|pair| pair.contact == NONE) {
        pair.contact = pool.insert(pair.bodies());
    }
    parted.clear();
    workers.map_with(
        &mut **active,
        nanoseconds::MANIFOLD,
        (&mut pool.contacts, |pairs, ask| pairs.iter().for_each(|pair| ask(pair.contact))),
        |pairs, contacts, give| {
            for pair in pairs {
                if let Some(contact) = contacts.get_mut(pair.contact)
                    && let Some([a, b]) = pair.solver_bodies(solver_bodies)
                    && (LookAhead { scene, bodies: [a, b], step, fall })
                        .update(pair, contact)
                        .is_some()
                {
                    if contact.is_elastic() {
                        give(Finding::Elastic);
                    }
                    // One that is not fast sinks by less than its leeway in the step.
                    if (a.kind() != BodyKind::Dynamic || b.kind() != BodyKind::Dynamic)
                        && sunken(scene, pair, contact, R::HALF).is_some()
                    {
                        give(Finding::Sunk);
                    }
                } else {
                    give(Finding::Parted(pair.contact));
                }
            }
        },
        |finding| match finding {
            Finding::Elastic => findings.has_elastic = true,
            Finding::Sunk => findings.has_sunk = true,
            Finding::Parted(place) => reserved(parted.push(place)),
        },
    );
    if let mut parted @ [_, ..] = &**parted {
        active.retain(|pair| {
            let stays = take_while(&mut parted, |&place| place == pair.contact).is_empty();
            if !stays {
                if pair.has_begun {
                    reserved(events.push(pair.ended(&pool.contacts, solver_bodies)));
                }
                pool.remove(pair.contact);
            }
            stays
        });
    }
    findings
}

/// Reports the contacts that began or ended under the solver.
#[inline(never)]
pub(super) fn report<R: Scalar, S: Storage>(
    bodies: &Bodies<R, S>,
    solver_bodies: &[solver::Body<R>],
    Contacts { active, pool, .. }: &mut Contacts<R, S>,
    events: &mut impl Buffer<Event<R>>,
    workers: Workers<'_>,
) {
    let pool = &*pool;
    let report = |pairs: &mut [ContactPair], report: &mut dyn FnMut(Event<R>)| {
        for pair in pairs {
            let Some(contact) = pool.get(pair.contact) else { continue };
            let gap = R::of(if pair.has_begun { PARTED_GAP } else { TOUCH_GAP });
            let is_close = || contact.separation().is_some_and(|least| least <= gap);
            let touches = !pair.passing && (contact.has_pushed() || is_close());
            if touches == pair.has_begun {
                continue;
            }
            pair.has_begun = touches;
            // The points were found before the solver moved anything, or on the way. What is not dynamic
            // moves least.
            let then = || {
                let [first, second] = pair.bodies().map(|index| bodies.at(index));
                Some(match second?.kind {
                    BodyKind::Dynamic => first?.centre().position,
                    _ => second?.centre().position - contact.span(),
                })
            };
            report(match touches.then(then).flatten() {
                Some(then) => pair.began(&pool.contacts, solver_bodies, then),
                None => pair.ended(&pool.contacts, solver_bodies),
            });
        }
    };
    workers.map(&mut **active, nanoseconds::GLANCE, report, |event| reserved(events.push(event)));
}
