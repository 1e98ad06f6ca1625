//! Between the solver's centres of mass and the bodies' own origins.

use core::mem;

use instep_solver::{self as solver, BodyKind, Scalar};
use instep_store::Buffer;

use super::sweep::Leg;
use crate::base::error::reserved;
use crate::base::storage::Storage;
use crate::definitions::Event;
use crate::edit::editor::Editor;
use crate::state::bodies::{Bodies, velocities_between};

/// Gives each kinematic body that has a target the velocities that take it there.
#[inline(never)]
pub(super) fn aim_at_targets<R: Scalar, S: Storage>(
    rate: R,
    awake: &[u32],
    bodies: &Bodies<R, S>,
    solver_bodies: &mut [solver::Body<R>],
) {
    for &index in awake {
        if let Some(body) = bodies.at(index)
            && let Some(target) = body.target
            && let Some(solver_body) = solver_bodies.get_mut(index as usize)
        {
            let [velocity, spin] =
                velocities_between(&body.centre(), &body.centre_at(&target), rate);
            solver_body.set_velocity(velocity);
            solver_body.set_angular_velocity(spin);
        }
    }
}

/// Takes over the poses that the solver reached, reports who woke, and disables who left the bounds.
/// It leaves the `legs` as the next step expects them.
#[inline(never)]
pub(super) fn move_bodies<R: Scalar, S: Storage>(
    mut editor: Editor<'_, R, S>,
    legs: &mut [Leg<R>],
    events: &mut impl Buffer<Event<R>>,
) {
    let bounds = editor.objects.rules.bounds();
    for place in 0..editor.index.awake.bodies.len() {
        let index = editor.index.awake.bodies.get(place);
        let Some(id) = index.and_then(|&index| editor.objects.bodies.id_at(index)) else {
            continue;
        };
        let Ok((body, solver_body)) = editor.body_mut(id) else { continue };
        if let Some(leg) = legs.get_mut(id.index() as usize) {
            body.is_traced = mem::replace(leg, Leg::FIRST).is_traced();
        }
        if body.never_sleep {
            solver_body.wake();
        }
        let target = body.target.take();
        let pose = target.unwrap_or_else(|| body.origin_at(&solver_body.pose()));
        let has_left = !bounds.contains_point(pose.position);
        (body.previous, body.is_led) = (body.pose, target.is_some());
        if !has_left {
            body.pose = pose;
        }
        if has_left || target.is_some() {
            solver_body.set_pose(body.centre());
            solver_body.stop();
        }
        if has_left {
            // One that leaves as it wakes reports its waking when it is enabled again.
            reserved(events.push(Event::LeftBounds(id)));
            editor.set_enabled(id, false);
            continue;
        }
        if mem::take(&mut body.reported_asleep) && body.kind == BodyKind::Dynamic {
            reserved(events.push(Event::Woke(id)));
        }
        if let Some(body) = editor.objects.bodies.get(id) {
            let colliders = editor.objects.colliders.of(body);
            colliders.for_each(|(slot, record)| editor.index.follow(slot, record, &pose));
        }
    }
}
