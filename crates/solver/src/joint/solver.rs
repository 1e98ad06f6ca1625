//! The joints during a step.
//!
//! They are solved in the order of their list, in the scalar's own precision, on the same words
//! that the contacts' lanes use.

use instep_math::{Vec3, lit};

use super::row::{Jacobian, Yields};
use super::{Joint, JointScratch};
use crate::body::Shares;
use crate::island::{self, edit, links};
use crate::scalar::{Scalar, Word};
use crate::scratch::{BodyScratch, from_motion, to_motion};
use crate::stage::{Stage, pair};

pub(crate) struct JointSolver<'a, R: Scalar> {
    pool: &'a mut [Joint<R>],
    working: &'a mut [JointScratch<R>],
}

impl<'a, R: Scalar> JointSolver<'a, R> {
    /// Makes the rows of the first substep, and joins the islands.
    pub(crate) fn link(
        pool: &'a mut [Joint<R>],
        active: &[u32],
        scratch: &'a mut [JointScratch<R>],
        stage: &mut Stage<'_, '_, R>,
    ) -> Self {
        let mut count = 0;
        for &index in active {
            if let Some(joint) = pool.get_mut(index as usize).filter(|joint| !joint.is_broken)
                && let Some(bodies @ [a, b]) = pair(stage.bodies, joint.bodies)
                && (a.yields_in_step() || b.yields_in_step())
                && let Some(work) = scratch.get_mut(count)
            {
                work.plan(index, joint, bodies);
                // Until there is a last turn, the one that they would make alone stands in.
                let substep = stage.clock.share * stage.clock.step;
                work.turns = bodies.map(|body| {
                    if body.slot.0 == 0 { Vec3::ZERO } else { body.angular_velocity() * substep }
                });
                work.linearise(joint, bodies, None, &stage.clock);
                island::connect(
                    stage.slots,
                    work.slots,
                    if R::IS_FIXED { work.peak_exponent() } else { 0 },
                );
                for (body, turned_from) in bodies.into_iter().zip(&mut work.turned_from) {
                    let is_first = body.slot.0 != 0 && !links(stage.slots, body.slot.0).is_jointed;
                    *turned_from = is_first.then_some(body.pose().rotation);
                    edit(stage.slots, body.slot.0, |links| links.is_jointed = true);
                }
                count += 1;
            }
        }
        Self { pool, working: scratch.get_mut(..count).unwrap_or_default() }
    }

    /// Applies every joint's last impulses, and then solves each with its errors corrected.
    pub(crate) fn solve(&mut self, stage: &mut Stage<'_, '_, R>, is_first: bool) {
        for work in self.working.iter_mut() {
            let bits = stage.bits(work.slots);
            if !is_first
                && let Some(joint) = self.pool.get_mut(work.joint as usize)
                && let Some(bodies) = pair(stage.bodies, joint.bodies)
            {
                let [(first, _), (second, _)] =
                    read(stage.slots, work.slots, bits, |slot| &slot.travel);
                let moved = (second - first) * stage.clock.share * stage.clock.step;
                work.linearise(joint, bodies, Some(moved), &stage.clock);
            }
            apply(stage, work.slots, bits, &work.yields, &work.warm_start());
        }
        self.working.iter_mut().for_each(|work| sweep(work, stage, true));
    }

    /// Turns the jointed bodies by a substep, and takes back the speed that the corrections added.
    pub(crate) fn relax(&mut self, stage: &mut Stage<'_, '_, R>) {
        for work in self.working.iter_mut() {
            for side in 0..2 {
                if let Some(slot) =
                    stage.slots.get(work.slots[side] as usize).filter(|_| work.slots[side] != 0)
                    && let Some(body) = stage.bodies.get_mut(slot.links.body as usize)
                {
                    work.turns[side] = body.last_turn(slot, &stage.clock);
                    if work.turned_from[side].is_some() {
                        body.turn_by(work.turns[side]);
                    }
                }
            }
            sweep(work, stage, false);
            if let Some(joint) = self.pool.get_mut(work.joint as usize) {
                work.keep_impulses(joint);
            }
        }
    }

    /// Ends the step of the joints, and of the bodies that they have been turning.
    pub(crate) fn finish(&mut self, stage: &mut Stage<'_, '_, R>) {
        self.report(stage);
        for (&slot, &turned_from) in
            self.working.iter().flat_map(|work| work.slots.iter().zip(&work.turned_from))
        {
            if turned_from.is_some()
                && let Some(slot) = stage.slots.get(slot as usize)
                && let Some(body) = stage.bodies.get_mut(slot.links.body as usize)
            {
                body.end_step(slot, turned_from, stage.settings, &stage.clock);
            }
        }
    }

    /// Records each joint's reaction and turns, and breaks those that bore too much.
    fn report(&mut self, stage: &mut Stage<'_, '_, R>) {
        let rate = R::from_int(stage.settings.rate as i32);
        for work in self.working.iter() {
            let Some(joint) = self.pool.get_mut(work.joint as usize) else { continue };
            let Some(bodies) = pair(stage.bodies, joint.bodies) else { continue };
            work.count_turns(joint, bodies);
            let reaction @ [push, twist] = work.reaction();
            let force = |speed: R| speed.saturating_mul(work.shares.mass).saturating_mul(rate);
            (joint.force, joint.torque) = (push.map(force), twist.map(force));
            let exceeds = |load: Vec3<R>, strength| strength < R::MAX && load.length() > strength;
            joint.is_broken = exceeds(joint.force, joint.def.break_force)
                || exceeds(joint.torque, joint.def.break_torque);
            for (side, body) in joint.bodies.into_iter().enumerate() {
                if Shares::is_faint(work.shares.each[side])
                    && let Some(heavy) = stage.bodies.get_mut(body as usize)
                {
                    let share = if side == 0 { -work.shares.each[0] } else { work.shares.each[1] };
                    let [push, twist] = reaction.map(|impulse| impulse * share);
                    let turn = heavy.spin_from(twist + work.anchors.arms[side].cross(push));
                    heavy.add_late_change([push, turn]);
                }
            }
        }
    }
}

#[inline]
fn sweep<R: Scalar>(work: &mut JointScratch<R>, stage: &mut Stage<'_, '_, R>, is_biased: bool) {
    let bits = stage.bits(work.slots);
    let [a, b] = read(stage.slots, work.slots, bits, |slot| &slot.velocity);
    let impulse = work.solve(Jacobian { linear: b.0 - a.0, levers: [a.1, b.1] }, is_biased);
    apply(stage, work.slots, bits, &work.yields, &impulse);
}

#[inline(always)]
fn read<R: Scalar>(
    slots: &[BodyScratch<R::Word>],
    [a, b]: [u32; 2],
    bits: u32,
    pick: impl Fn(&BodyScratch<R::Word>) -> &crate::scratch::Motion<R::Word>,
) -> [(Vec3<R>, Vec3<R>); 2] {
    let motion = |slot: u32| {
        slots
            .get(slot as usize)
            .map_or((Vec3::ZERO, Vec3::ZERO), |slot| from_motion(pick(slot), bits))
    };
    [motion(a), motion(b)]
}

/// Gives each body its share of an impulse. What would not fit the island's scale saturates, and
/// the next step chooses a coarser one.
#[inline(always)]
fn apply<R: Scalar>(
    stage: &mut Stage<'_, '_, R>,
    pair: [u32; 2],
    bits: u32,
    yields: &Yields<R>,
    impulse: &Jacobian<R>,
) {
    // The sum over the substeps must fit as well.
    let limit =
        R::from_word(R::Word::IMPULSE_LIMIT, bits) * (stage.clock.share * lit!(4)).min(R::ONE);
    let most = Vec3::splat(limit + limit);
    let fitted = |change: Vec3<R>| if R::IS_FIXED { change.clamp(-most, most) } else { change };
    for (side, linear) in [-impulse.linear, impulse.linear].into_iter().enumerate() {
        if yields.spin[side] > R::ZERO
            && let Some(slot) = stage.slots.get_mut(pair[side] as usize)
        {
            let linear = fitted(linear.component_mul(yields.linear[side]));
            let spin = fitted(impulse.levers[side] * yields.spin[side]);
            slot.add_unrepeated(to_motion(linear, spin, bits), limit.to_word(bits));
        }
    }
}
