//! Keeps each contact's points up to date, and reports when it begins and ends.

use instep_math::Vec3;
use instep_solver::{self as solver, BodyKind, Scalar};
use instep_store::Buffer;

use super::displacement::sunken;
use super::look_ahead::LookAhead;
use crate::base::error::reserved;
use crate::base::storage::Storage;
use crate::base::tolerance::{PARTED_GAP, TOUCH_GAP};
use crate::definitions::Event;
use crate::index::scene::Scene;
use crate::state::bodies::Bodies;
use crate::state::contacts::Contacts;
use crate::state::slots::NONE;

/// What [`update`] has seen among the contacts.
#[derive(Clone, Copy, Default)]
pub(super) struct Findings {
    pub(super) has_elastic: bool,
    /// Whether anything may have sunk far into a body that is not dynamic.
    pub(super) has_sunk: bool,
}

/// Makes afresh each contact that cannot be recycled, and drops those whose parts have parted.
#[inline(never)]
pub(super) fn update<R: Scalar, S: Storage>(
    scene: Scene<'_, R, S>,
    solver_bodies: &[solver::Body<R>],
    (gravity, step): (Vec3<R>, R),
    Contacts { active, pool, .. }: &mut Contacts<R, S>,
    events: &mut impl Buffer<Event<R>>,
) -> Findings {
    let (mut findings, fall) = (Findings::default(), gravity.abs().max_element() * step * step);
    active.retain(|pair| {
        if pair.contact == NONE {
            pair.contact = pool.insert(pair.bodies());
        }
        let (Some(contact), Some([a, b])) =
            (pool.get_mut(pair.contact), pair.solver_bodies(solver_bodies))
        else {
            return false;
        };
        if (LookAhead { scene, bodies: [a, b], step, fall }).update(pair, contact).is_some() {
            findings.has_elastic |= contact.is_elastic();
            // One that is not fast sinks by less than its leeway in the step.
            findings.has_sunk |= (a.kind() != BodyKind::Dynamic || b.kind() != BodyKind::Dynamic)
                && sunken(scene, pair, contact, R::HALF).is_some();
            return true;
        }
        if pair.has_begun {
            reserved(events.push(pair.ended(&pool.contacts, solver_bodies)));
        }
        pool.remove(pair.contact);
        false
    });
    findings
}

/// Reports the contacts that began or ended under the solver.
#[inline(never)]
pub(super) fn report<R: Scalar, S: Storage>(
    bodies: &Bodies<R, S>,
    solver_bodies: &[solver::Body<R>],
    Contacts { active, pool, .. }: &mut Contacts<R, S>,
    events: &mut impl Buffer<Event<R>>,
) {
    for pair in active.iter_mut() {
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
        reserved(events.push(match touches.then(then).flatten() {
            Some(then) => pair.began(&pool.contacts, solver_bodies, then),
            None => pair.ended(&pool.contacts, solver_bodies),
        }));
    }
}
