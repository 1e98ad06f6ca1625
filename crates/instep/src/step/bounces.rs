//! Elastic impacts, which happen one after another.
//!
//! The solver meets all of its contacts at once. It would spread a blow over a row of balls, when
//! each should hand the whole of it to the next. So bodies that touch bounce here, a pair at a time,
//! before the solver runs. Those that are still apart are kept from it, and meet in a
//! [sweep](super::sweep), or else here in the next step. Jointed bodies are left to the solver.
//!
//! So is a body that is pinched, as a ball is under a crate. It would need bounces without end
//! (inelastic collapse), and for want of them it sinks into what it touches.

use instep_math::Vec3;
use instep_solver::{self as solver, BodyKind, Contact, Scalar, Settings};

use super::displacement::leeway;
use super::sweep::{Leg, is_jointed};
use crate::base::storage::Storage;
use crate::index::awake::AwakeSet;
use crate::index::scene::Scene;
use crate::state::contacts::Contacts;

/// The most walks over the contacts. They go each way in turn, so two take a blow along a row of
/// any length. The solver has what is left after the last.
const MOST_WALKS: usize = 16;

#[inline(never)]
pub(super) fn resolve<R: Scalar, S: Storage>(
    settings: &Settings<R>,
    (scene, awake, legs): (Scene<'_, R, S>, &AwakeSet<S>, &mut [Leg<R>]),
    solver_bodies: &mut [solver::Body<R>],
    Contacts { active, pool, .. }: &mut Contacts<R, S>,
) {
    for pair in active.iter().filter(|pair| !pair.passing) {
        let contact = pool.get(pair.contact).filter(|contact| contact.is_elastic());
        let Some(separation) = contact.and_then(Contact::separation) else { continue };
        for collider in pair.slots.into_iter().filter_map(|slot| scene.placement(slot)) {
            // Twice as deep as a sweep lets it sink.
            let (index, most) =
                (collider.id.body().index(), leeway(collider.inner_radius).scale_pow2(-3));
            if let Some(leg) = legs.get_mut(index as usize).filter(|_| awake.contains(index)) {
                leg.is_pinched |= separation < -most;
            }
        }
    }
    let is_free = |index: u32| {
        scene.bodies.at(index).is_some_and(|body| {
            body.kind != BodyKind::Dynamic
                || awake.contains(index)
                    && !is_jointed::<R, S>(body)
                    && legs.get(index as usize).is_some_and(|leg| !leg.is_pinched)
        })
    };
    let (mut walks, mut is_over) = (0, false);
    loop {
        let mut has_bounced = false;
        for place in 0..active.len() {
            let place = if walks % 2 == 0 { place } else { active.len() - 1 - place };
            if let Some(pair) = active.get(place).filter(|pair| !pair.passing)
                && let Some(contact) = pool.get_mut(pair.contact).filter(|each| each.is_elastic())
                && pair.bodies().into_iter().all(is_free)
                && let Ok([a, b]) =
                    solver_bodies.get_disjoint_mut(pair.bodies().map(|body| body as usize))
                && contact.bounces([a, b], settings)
            {
                let is_apart = contact.separation() > Some(a.tolerance_with(b));
                if is_over && is_apart {
                    contact.clear();
                } else if !is_over && !is_apart {
                    bounce(settings, [a, b], contact);
                    has_bounced = true;
                }
            }
        }
        // One more walk, when the velocities are known, takes out the contacts that are apart.
        if is_over {
            return;
        }
        walks += 1;
        is_over = !has_bounced || walks == MOST_WALKS;
    }
}

fn bounce<R: Scalar>(
    settings: &Settings<R>,
    [a, b]: [&mut solver::Body<R>; 2],
    contact: &mut Contact<R>,
) {
    let falls = !contact.is_loaded();
    let leads =
        [&*a, &*b].map(|body| if falls { lead(settings, body, R::ZERO) } else { Vec3::ZERO });
    strike(settings, [a, b], leads, contact, (true, true));
}

/// What a falling body's velocity lacks of its true one, `before` seconds earlier.
///
/// Semi-implicit Euler keeps the velocity of half a substep ago, so that is `g (h / 2 - before)`. A
/// ball that bounced without it would lose `h u` of its height each time.
pub(super) fn lead<R: Scalar>(
    settings: &Settings<R>,
    body: &solver::Body<R>,
    before: R,
) -> Vec3<R> {
    let halves = (2 * settings.rate * settings.substeps).wrapping_shl(body.refinement());
    settings.gravity * (body.gravity_scale() * (R::from_int(halves as i32).recip() - before))
}

/// [`Contact::strike`], with a [`lead`] added to each velocity for the moment.
#[inline(never)]
pub(super) fn strike<R: Scalar>(
    settings: &Settings<R>,
    [a, b]: [&mut solver::Body<R>; 2],
    [first, second]: [Vec3<R>; 2],
    contact: &mut Contact<R>,
    manner: (bool, bool),
) {
    a.add_velocity(first);
    b.add_velocity(second);
    contact.strike([a, b], settings, manner);
    a.add_velocity(-first);
    b.add_velocity(-second);
}
