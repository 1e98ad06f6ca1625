//! Bodies that spin fast on the spot: tops, and coins on their rims.
//!
//! The solver gives a body all of a step's impulses, and then lets it turn freely. A top's axis then
//! goes round its angular momentum (nutation), up to twice as fast as it spins. As that nears a whole
//! circle in a step, each step's impulse meets it in the same phase, and they add up until it falls.
//! More substeps do not help. So a top on static ground takes several whole steps, each shorter.

use instep_math::Vec3;
use instep_solver::{self as solver, BodyKind, Scalar};
use instep_store::Buffer;
use instep_threads::Workers;

use super::look_ahead::LookAhead;
use super::scratch::Scratch;
use super::solve::Dynamics;
use super::sweep::is_jointed;
use crate::base::error::reserved;
use crate::base::storage::Storage;
use crate::base::tolerance::{CONTACT_MARGIN, MAX_TOP_TURN};
use crate::index::scene::Scene;
use crate::state::contacts::ContactPair;

/// The most steps a second that the solver takes.
const MOST_STEPS: u32 = 2000;

/// Steps the tops among the `awake` bodies, and lists them in `scratch.bodies`. The `step` is in seconds.
#[inline(never)]
pub(super) fn spin<R: Scalar, S: Storage>(
    dynamics: &mut Dynamics<'_, R>,
    (scene, awake, step): (Scene<'_, R, S>, &[u32], R),
    pairs: &mut [ContactPair],
    scratch: &mut Scratch<R, S>,
) {
    let Scratch { bodies: tops, solved_contacts, solver: room, sleepy, .. } = scratch;
    let is_top = |&index: &u32| {
        dynamics.bodies.get(index as usize).is_some_and(|body| spins_on_the_spot(body, step))
            && scene.bodies.at(index).is_some_and(|body| !is_jointed::<R, S>(body))
            && room.supports.drivelines.iter().all(|vehicle| vehicle.body() != index)
            && !room.soft.touches(index)
    };
    awake.iter().copied().filter(is_top).for_each(|index| reserved(tops.push(index)));
    // In all, it takes as many substeps as any island may.
    let mut settings = *dynamics.settings;
    let passes = (settings.max_substeps.checked_div(settings.substeps))
        .min(MOST_STEPS.checked_div(settings.rate))
        .unwrap_or(0);
    if tops.is_empty() || passes < 2 {
        return tops.clear();
    }
    (settings.rate, settings.max_substeps, settings.sleep) = (settings.rate * passes, 1, false);

    let step = settings.time_step();
    let is_static =
        |index: u32| scene.bodies.at(index).is_some_and(|body| body.kind == BodyKind::Static);
    for pair in pairs.iter() {
        let [a, b] = pair.bodies();
        if has_top(pair, tops) && !is_static(a) && !is_static(b) {
            tops.retain(|&mut top| top != a && top != b);
        }
    }
    let mut dynamics = Dynamics {
        settings: &settings,
        bodies: dynamics.bodies,
        contacts: dynamics.contacts,
        joints: &mut [],
    };
    for top in tops.iter() {
        let Some(body) = dynamics.bodies.get(*top as usize) else { continue };
        let pushes = [body.acceleration(), body.angular_acceleration()];
        for pass in 0..passes {
            solved_contacts.clear();
            for pair in pairs.iter_mut().filter(|pair| !pair.passing && pair.bodies().contains(top))
            {
                if let (Some(contact), Some(bodies), 1..) = (
                    dynamics.contacts.get_mut(pair.contact as usize),
                    pair.solver_bodies(dynamics.bodies),
                    pass,
                ) {
                    LookAhead { scene, bodies, step, fall: R::ZERO }
                        .refresh_ahead(pair, contact, 1);
                    contact.carry_totals();
                }
                reserved(solved_contacts.push(pair.contact));
            }
            if let (Some(body), 1..) = (dynamics.bodies.get_mut(*top as usize), pass) {
                body.apply_acceleration(pushes[0]);
                body.apply_angular_acceleration(pushes[1]);
            }
            dynamics.solve_listed(
                [core::slice::from_ref(top), solved_contacts, &[]],
                room,
                sleepy,
                Workers::ALONE,
            );
        }
    }
}

#[inline(never)]
pub(super) fn has_top(pair: &ContactPair, tops: &[u32]) -> bool {
    pair.bodies().into_iter().any(|body| is_among(tops, body))
}

/// Whether a body is in a sorted list.
#[inline]
pub(super) fn is_among(tops: &[u32], body: u32) -> bool {
    !tops.is_empty() && tops.binary_search(&body).is_ok()
}

/// It must stay on the parts that it starts the step on, and have an axis that can nod.
#[inline]
fn spins_on_the_spot<R: Scalar>(body: &solver::Body<R>, step: R) -> bool {
    let size = |vector: Vec3<R>| vector.abs().max_element() * step;
    let radii = body.mass().radii;
    size(body.angular_velocity()) > R::of(MAX_TOP_TURN)
        && size(body.velocity()) < R::of(CONTACT_MARGIN) * R::HALF
        && body.kind() == BodyKind::Dynamic
        && radii.max_element() - radii.min_element() > radii.max_element().scale_pow2(-8)
}
