//! Islands fall asleep together, and wake together.

use core::mem;

use instep_math::Vec3;
use instep_solver::{self as solver, BodyKind, Member, Scalar};
use instep_store::Buffer;

use crate::base::error::reserved;
use crate::base::id::BodyId;
use crate::base::storage::Storage;
use crate::definitions::Event;
use crate::index::Index;
use crate::index::wake::Waker;
use crate::state::contacts::{ContactPair, Contacts};
use crate::state::joints::{Joints, partners_of};

/// Sets the contacts of sleeping bodies aside, and brings back those of bodies that have woken.
pub(super) fn regroup_contacts<R: Scalar, S: Storage>(
    index: &Index<R, S>,
    contacts: &mut Contacts<R, S>,
    spare: &mut S::Contacts<ContactPair>,
) {
    // A contact that has lost a collider must be looked at, so that it ends.
    contacts.regroup(spare, |pair| {
        let is_there =
            |(slot, id)| index.placement(slot).is_some_and(|placement| placement.id == id);
        pair.bodies().iter().any(|&body| index.awake.contains(body))
            || !pair.slots.into_iter().zip(pair.colliders).all(is_there)
    });
}

/// Wakes each sleeping body that a moving one touches, or is joined or geared to.
#[inline(never)]
pub(super) fn wake_touched<R: Scalar, S: Storage>(
    contacts: &[ContactPair],
    joints: &Joints<R, S>,
    mut waker: Waker<'_, R, S>,
) {
    for pair in contacts.iter().filter(|pair| !pair.passing) {
        wake_if_moved(pair.bodies(), &mut waker);
    }
    for place in 0..waker.awake.joints.len().min(S::LIMIT.joints) {
        let Some(&index) = waker.awake.joints.get(place) else { continue };
        let Some(joint) = joints.at(index) else { continue };
        let bodies = joint.bodies.map(BodyId::index);
        wake_if_moved(bodies, &mut waker);
        for (_, partner) in partners_of::<R, S>(index, joints) {
            if partner.is_enabled::<S>(waker.bodies) {
                for link in bodies
                    .map(|own| partner.bodies.map(|other| [own, other.index()]))
                    .as_flattened()
                {
                    wake_if_moved(*link, &mut waker);
                }
            }
        }
    }
}

/// Whether an awake body can move what it touches.
#[inline]
pub(super) fn can_push<R: Scalar>(body: &solver::Body<R>) -> bool {
    body.kind() == BodyKind::Dynamic
        || [body.velocity(), body.angular_velocity()] != [Vec3::ZERO; 2]
}

/// Wakes one of two bodies if it is dynamic and the other can move it.
#[inline]
pub(super) fn wake_if_moved<R: Scalar, S: Storage>([a, b]: [u32; 2], waker: &mut Waker<'_, R, S>) {
    let (mover, sleeper) = match [a, b].map(|body| waker.awake.contains(body)) {
        [true, false] => (a, b),
        [false, true] => (b, a),
        _ => return,
    };
    if waker
        .solver_bodies
        .get(sleeper as usize)
        .is_some_and(|body| body.kind() == BodyKind::Dynamic)
        && waker.solver_bodies.get(mover as usize).is_some_and(can_push)
    {
        waker.wake(sleeper);
    }
}

/// Stops each island that has rested for long enough, and links its bodies into a ring.
#[inline(never)]
pub(super) fn put_to_sleep<R: Scalar, S: Storage>(
    sleepy: &[Member],
    mut waker: Waker<'_, R, S>,
    events: &mut impl Buffer<Event<R>>,
) {
    // Since the solver chose them, a joint may have broken or a body left the bounds. That woke the
    // bodies concerned, whose islands have yet to feel it. An island's first body speaks for it.
    let is_disturbed = |bodies: &[solver::Body<R>], body: u32| {
        bodies.get(body as usize).is_none_or(|body| body.rest_steps() == 0)
    };
    for member in sleepy {
        if is_disturbed(waker.solver_bodies, member.body)
            && let Some(first) = waker.solver_bodies.get_mut(member.island as usize)
        {
            first.wake();
        }
    }
    for member in sleepy {
        if is_disturbed(waker.solver_bodies, member.island) {
            continue;
        }
        let Some(first) = waker.bodies.at_mut(member.island) else { continue };
        let next = mem::replace(&mut first.next_asleep, member.body);
        let Some(body) = waker.bodies.at_mut(member.body) else { continue };
        (body.asleep, body.reported_asleep, body.previous) = (true, true, body.pose);
        if member.body != member.island {
            body.next_asleep = next;
        }
        let is_dynamic = body.kind == BodyKind::Dynamic;
        if let Some(solver_body) = waker.solver_bodies.get_mut(member.body as usize) {
            solver_body.stop();
        }
        waker.reindex(member.body);
        if let Some(id) = waker.bodies.id_at(member.body).filter(|_| is_dynamic) {
            reserved(events.push(Event::Slept(id)));
        }
    }
}
