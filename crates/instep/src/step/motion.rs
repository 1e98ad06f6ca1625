//! Between the solver's centres of mass and the bodies' own origins.

use core::mem;

use instep_solver::{self as solver, BodyKind, Scalar};
use instep_store::Buffer;
use instep_threads::Workers;

use super::sweep::Leg;
use crate::base::error::reserved;
use crate::base::storage::Storage;
use crate::base::tolerance::nanoseconds;
use crate::definitions::Event;
use crate::edit::editor::Editor;
use crate::index::Index;
use crate::state::Objects;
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
    }
}

/// Brings the colliders of the awake bodies to where those now are.
#[inline(never)]
pub(super) fn move_colliders<R: Scalar, S: Storage>(
    Objects { bodies, colliders, .. }: &Objects<R, S>,
    index: &mut Index<R, S>,
    workers: Workers<'_>,
) {
    let Index { tree, placements, moved, awake, .. } = &mut *index;
    let tree = &*tree;
    workers.map_with(
        &*awake.bodies,
        nanoseconds::FOLLOW,
        (placements, |part, ask| {
            for body in part.iter().filter_map(|&index| bodies.at(index)) {
                match body.colliders {
                    [first, last] if first == last => ask(first),
                    _ => colliders.of(body).for_each(|(slot, _)| ask(slot)),
                }
            }
        }),
        |part, placements, has_escaped| {
            for body in part.iter().filter_map(|&index| bodies.at(index)) {
                for (slot, record) in colliders.of(body) {
                    if let Some(Some(placement)) = placements.get_mut(slot)
                        && !Index::<R, S>::follow(tree, placement, record, &body.pose)
                    {
                        has_escaped(slot);
                    }
                }
            }
        },
        |slot| moved.insert(slot),
    );
    for place in 0..index.moved.slots.len() {
        if let Some(&slot) = index.moved.slots.get(place)
            && let Some(body) = index.placement(slot).and_then(|it| bodies.get(it.id.body()))
        {
            index.refit(slot, body.pose.position - body.previous.position);
        }
    }
}
