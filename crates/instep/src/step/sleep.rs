//! Islands fall asleep together, and wake together.

use instep_math::Vec3;
use instep_solver::{self as solver, BodyKind, Scalar};
use instep_store::Buffer;

use crate::capacity::reserved;
use crate::event::Event;
use crate::id::BodyId;
use crate::roster::Roster;
use crate::state::{NONE, State};
use crate::storage::Storage;
use crate::world::World;

impl<R: Scalar, S: Storage> World<R, S> {
    /// Brings the lists of awake bodies, joints and touches up to date. No result can tell.
    pub(super) fn call_roll(&mut self) {
        let Self { state, index, scratch, .. } = self;
        if !core::mem::take(&mut index.roster.stirred) {
            return;
        }
        index.roster.list_awake();
        state.list_joints(&mut index.roster);
        // A touch that has lost a collider must be looked at, so that it ends.
        state.touches.regroup(&mut scratch.touches, |touch| {
            let is_there =
                |(slot, id)| index.placement(slot).is_some_and(|placement| placement.id == id);
            touch.bodies().iter().any(|&body| index.roster.is_awake(body))
                || !touch.slots.into_iter().zip(touch.colliders).all(is_there)
        });
    }

    /// Wakes each sleeping body that a moving one touches or is joined to. Returns whether any woke.
    pub(super) fn wake_touched(&mut self) -> bool {
        let Self { state, index, .. } = self;
        let roster = &mut index.roster;
        for place in 0..state.touches.active.len() {
            if let Some(touch) = state.touches.active.get(place).filter(|touch| !touch.passing) {
                state.rouse(touch.bodies().map(|body| body as u32), roster);
            }
        }
        for place in 0..roster.joints.len().min(S::LIMIT.joints) {
            if let Some(joint) = roster.joints.get(place).and_then(|&joint| state.joints.at(joint))
            {
                state.rouse(joint.bodies.map(|body| body.index()), roster);
            }
        }
        let any_woke = roster.stirred;
        self.call_roll();
        any_woke
    }

    /// Stops each island that has rested for long enough, and links its bodies into a ring.
    #[inline(never)]
    pub(super) fn put_to_sleep(&mut self) {
        let Self { state, index, scratch, .. } = self;
        // A joint has broken or a body has left the bounds, and its island has yet to feel it.
        if index.roster.stirred {
            return;
        }
        for member in scratch.solver.lent.sleepy.iter() {
            let next = match state.bodies.at_mut(member.island) {
                Some(first) => core::mem::replace(&mut first.next_asleep, member.body),
                None => continue,
            };
            let Some(body) = state.bodies.at_mut(member.body) else { continue };
            (body.asleep, body.reported_asleep, body.previous) = (true, true, body.pose);
            if member.body != member.island {
                body.next_asleep = next;
            }
            let is_dynamic = body.kind == BodyKind::Dynamic;
            if let Some(motion) = state.motions.get_mut(member.body as usize) {
                motion.stop();
            }
            state.enrol(member.body, &mut index.roster);
            if let Some(id) = state.bodies.id_at(member.body).filter(|_| is_dynamic) {
                state.report(Event::Slept(id));
            }
        }
    }
}

impl<R: Scalar, S: Storage> State<R, S> {
    /// Wakes a body's island, and restarts the body's rest.
    pub(crate) fn wake(&mut self, mut body: u32, roster: &mut Roster<S>) {
        if let Some(motion) = self.motions.get_mut(body as usize) {
            motion.wake();
        }
        // Each turn wakes a body, so even a ring that is not closed comes to an end.
        while let Some(record) = self.bodies.at_mut(body).filter(|record| record.asleep) {
            record.asleep = false;
            let next = core::mem::replace(&mut record.next_asleep, NONE);
            if let Some(motion) = self.motions.get_mut(body as usize) {
                motion.wake();
            }
            self.enrol(body, roster);
            body = next;
        }
    }

    /// Tells the roster whether a body is awake, and that its pairs must be found again.
    pub(crate) fn enrol(&self, body: u32, roster: &mut Roster<S>) {
        let record = self.bodies.at(body);
        roster.set_awake(body, record.is_some_and(|record| record.is_awake()));
        for (slot, _) in record.into_iter().flat_map(|record| self.colliders_of(record)) {
            roster.mark_moved(slot);
        }
    }

    /// Wakes one of two bodies if it is dynamic and the other can move it.
    #[inline]
    fn rouse(&mut self, [a, b]: [u32; 2], roster: &mut Roster<S>) {
        let (mover, sleeper) = match [a, b].map(|body| roster.is_awake(body as usize)) {
            [true, false] => (a, b),
            [false, true] => (b, a),
            _ => return,
        };
        let moves = |body: &solver::Body<R>| {
            body.kind() == BodyKind::Dynamic
                || [body.velocity(), body.angular_velocity()] != [Vec3::ZERO; 2]
        };
        if self.bodies.at(sleeper).is_some_and(|body| body.kind == BodyKind::Dynamic)
            && self.motions.get(mover as usize).is_some_and(moves)
        {
            self.wake(sleeper, roster);
        }
    }

    fn list_joints(&self, roster: &mut Roster<S>) {
        roster.joints.clear();
        for (id, joint) in self.joints.iter().take(S::LIMIT.joints) {
            let is_awake = |body: &BodyId| roster.is_awake(body.index() as usize);
            let is_enabled = |&body| self.bodies.get(body).is_some_and(|body| body.enabled);
            if joint.bodies.iter().any(is_awake) && joint.bodies.iter().all(is_enabled) {
                reserved(roster.joints.push(id.index()));
            }
        }
    }
}
