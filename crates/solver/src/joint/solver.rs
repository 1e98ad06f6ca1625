//! The joints during a step.
//!
//! Pivots are coloured and solved in lanes. The rest follow in the order of their list, in the
//! scalar's own precision, on the same words.

use instep_math::Vec3;

use super::geometry::Attitude;
use super::row::{Jacobian, Yields};
use super::rows::Rows;
use super::work::{Link, speed_limit};
use super::{Joint, JointScratch, PivotScratch};
use crate::body::{Body, Shares};
use crate::colour::{self, Layout};
use crate::dispatch::{Kernels, PivotPass};
use crate::island::{self, edit};
use crate::scalar::Scalar;
use crate::scratch::{BodyScratch, Motion, from_motion, to_motion};
use crate::stage::{Stage, pair};
use crate::tuning::BENT_BITS;

pub(crate) struct JointSolver<'a, R: Scalar> {
    pool: &'a mut [Joint<R>],
    /// The joints with rows of their own.
    general: &'a mut [JointScratch<R>],
    /// The joints whose rows are in `batches`.
    pivots: &'a mut [JointScratch<R>],
    batches: &'a mut [PivotScratch<R::Word>],
}

impl<'a, R: Scalar> JointSolver<'a, R> {
    /// Deals lanes to the pivots, makes the first rows of the rest, and joins the islands.
    pub(crate) fn link(
        pool: &'a mut [Joint<R>],
        active: &[u32],
        scratch: &'a mut [JointScratch<R>],
        batches: &'a mut [PivotScratch<R::Word>],
        stage: &mut Stage<'_, '_, R>,
    ) -> Self {
        // Joints with rows fill the scratch from the front, and pivots from the back.
        let (mut front, mut back, mut layout) = (0, scratch.len(), Layout::new());
        for &index in active {
            let Some(joint) = pool.get_mut(index as usize).filter(|joint| !joint.is_broken) else {
                continue;
            };
            let Some(bodies) = pair(stage.bodies, joint.bodies) else { continue };
            let Some(taken) = stage.colours_taken(bodies, 1) else { continue };
            let link = Link::new(index, bodies, &stage.clock);
            let fit = joint.fit(bodies, &link, &stage.clock);
            let peak = if let Some((gauge, peak)) = fit.filter(|_| !colour::is_exhausted(taken)) {
                back = back.saturating_sub(1);
                let Some(work) = scratch.get_mut(back) else { break };
                let is_bent = joint.bending.0.stops().is_some();
                let (group, colour) = colour::deal(taken, (!is_bent).into());
                for slot in link.slots {
                    edit(stage.slots, slot, |links| {
                        links.colours[1] |= colour;
                        links.is_bent |= is_bent;
                    });
                }
                layout.take(group);
                work.link = Link { place: (group.into(), 0), gauge, ..link };
                // Its own speeds have their room already.
                if is_bent { peak - BENT_BITS } else { peak }
            } else {
                let Some(work) = scratch.get_mut(front) else { break };
                (front, work.link) = (front + 1, link);
                work.rows.plan(&link, joint, bodies);
                work.rows.linearise(&link, joint, bodies, None, &stage.clock);
                if R::IS_FIXED { work.rows.peak_exponent() } else { 0 }
            };
            island::connect(stage.slots, link.slots, peak);
        }
        layout.arrange(&mut |batch, lanes| {
            if let Some(batch) = batches.get_mut(batch) {
                batch.open(lanes);
            }
        });
        let (rest, pivots) = scratch.split_at_mut_checked(back).unwrap_or_default();
        let general = rest.get_mut(..front).unwrap_or_default();
        // Rows are made from poses, so a joint that has them is the one to turn its bodies.
        general.iter_mut().for_each(|work| work.link.claim_bodies(stage));
        for JointScratch { link, .. } in pivots.iter_mut() {
            link.place = layout.take(link.place.0 as u8);
            link.claim_bodies(stage);
        }
        Self {
            pool,
            general,
            pivots,
            batches: batches.get_mut(..layout.batches).unwrap_or_default(),
        }
    }

    pub(crate) fn enter_lanes(&mut self, stage: &mut Stage<'_, '_, R>) {
        for JointScratch { link, .. } in self.pivots.iter() {
            if let Some(joint) = self.pool.get(link.joint as usize)
                && let Some(bodies) = pair(stage.bodies, joint.bodies)
                && let Some(batch) = self.batches.get_mut(link.place.0)
            {
                batch.enter((link, joint), bodies, stage.bits(link.slots), &stage.clock);
            }
        }
        self.pass(PivotPass::Follow { has_moved: false }, stage);
    }

    fn pass(&mut self, pass: PivotPass, stage: &mut Stage<'_, '_, R>) {
        R::Word::pivot_pass(pass, stage.settings.lane_width, self.batches, stage.slots);
    }

    /// Runs passes whose changes of velocity the next substep is not to repeat.
    fn unrepeated(&mut self, passes: [PivotPass; 2], stage: &mut Stage<'_, '_, R>) {
        if self.batches.is_empty() {
            return;
        }
        let swap_gains = |slots: &mut [BodyScratch<R::Word>]| {
            let of_pivots = slots.iter_mut().filter(|slot| slot.links.colours[1] != 0);
            of_pivots.for_each(BodyScratch::swap_gain);
        };
        swap_gains(stage.slots);
        passes.into_iter().for_each(|pass| self.pass(pass, stage));
        swap_gains(stage.slots);
    }

    /// Applies every joint's last impulses, and then solves each with its errors corrected.
    pub(crate) fn solve(&mut self, stage: &mut Stage<'_, '_, R>, is_first: bool) {
        for JointScratch { link, rows } in self.general.iter_mut() {
            if !is_first
                && let Some(joint) = self.pool.get_mut(link.joint as usize)
                && let Some(bodies) = pair(stage.bodies, joint.bodies)
            {
                rows.linearise(link, joint, bodies, Some(moved(stage, link)), &stage.clock);
            }
            apply(stage, link.slots, stage.bits(link.slots), &rows.yields, &rows.warm_start());
        }
        self.unrepeated([PivotPass::WarmStart, PivotPass::Solve { is_biased: true }], stage);
        for JointScratch { link, rows } in self.general.iter_mut() {
            sweep(link, rows, stage, true);
        }
    }

    /// Turns the jointed bodies by a substep, and takes back the speed that the corrections added.
    pub(crate) fn relax(&mut self, stage: &mut Stage<'_, '_, R>) {
        for JointScratch { link, .. } in self.general.iter_mut() {
            for side in 0..2 {
                if let Some((slot, body)) = moving(stage.slots, stage.bodies, link.slots[side]) {
                    link.turns[side] = body.last_turn(slot, &stage.clock);
                    if link.turned_from[side].is_some() {
                        body.turn_by(link.turns[side]);
                    }
                }
            }
        }
        let passes = [PivotPass::Follow { has_moved: true }, PivotPass::Solve { is_biased: false }];
        self.unrepeated(passes, stage);
        for JointScratch { link, rows } in self.general.iter_mut() {
            sweep(link, rows, stage, false);
            if let Some(joint) = self.pool.get_mut(link.joint as usize) {
                rows.keep_impulses(joint);
            }
        }
    }

    /// Ends the step of the joints, and of the bodies that they have been turning.
    pub(crate) fn finish(&mut self, stage: &mut Stage<'_, '_, R>) {
        self.report_general(stage);
        for JointScratch { link, .. } in self.general.iter() {
            link.end_bodies(stage, &|_, _| ());
        }
        for JointScratch { link, .. } in self.pivots.iter() {
            if let Some(batch) = self.batches.get(link.place.0) {
                link.end_bodies(stage, &|body, side| {
                    body.rotate(batch.rotation(link.place.1, side))
                });
            }
        }
        self.report_pivots(stage);
    }

    /// Records each pivot's reaction and turns.
    fn report_pivots(&mut self, stage: &Stage<'_, '_, R>) {
        let rate = R::from_int(stage.settings.rate as i32);
        for JointScratch { link, .. } in self.pivots.iter() {
            let Some(joint) = self.pool.get_mut(link.joint as usize) else { continue };
            let Some(batch) = self.batches.get(link.place.0) else { continue };
            let reaction = batch.leave(link, joint, stage.bits(link.slots));
            joint.bear(reaction, link.shares.mass, rate);
            if joint.bending.0.stops().is_some_and(|stops| stops.counts_twist)
                && let Some(bodies) = pair(stage.bodies, joint.bodies)
            {
                joint.count_turns(&Attitude::new(&joint.def, bodies), batch.twisted(link.place.1));
            }
        }
    }

    /// Likewise for the other joints, which also give very heavy bodies their share.
    fn report_general(&mut self, stage: &mut Stage<'_, '_, R>) {
        let rate = R::from_int(stage.settings.rate as i32);
        for JointScratch { link, rows } in self.general.iter() {
            let Some(joint) = self.pool.get_mut(link.joint as usize) else { continue };
            let Some(bodies) = pair(stage.bodies, joint.bodies) else { continue };
            rows.count_turns(link, joint, bodies);
            let reaction = rows.reaction();
            joint.bear(reaction, link.shares.mass, rate);
            for (side, share) in link.shares.each.into_iter().enumerate() {
                if Shares::is_faint(share)
                    && let Some(heavy) = stage.bodies.get_mut(joint.bodies[side] as usize)
                {
                    let [push, twist] =
                        reaction.map(|impulse| if side == 0 { -impulse } else { impulse } * share);
                    let turn = heavy.spin_from(twist + rows.anchors.arms[side].cross(push));
                    heavy.add_late_change([push, turn]);
                }
            }
        }
    }
}

impl<R: Scalar> Link<R> {
    /// Takes on the turning of each of its bodies that no joint has yet.
    fn claim_bodies(&mut self, stage: &mut Stage<'_, '_, R>) {
        for (number, turned_from) in self.slots.into_iter().zip(&mut self.turned_from) {
            let unclaimed = moving(stage.slots, stage.bodies, number)
                .filter(|(slot, _)| !slot.links.is_jointed);
            *turned_from = unclaimed.map(|(_, body)| body.pose().rotation);
            edit(stage.slots, number, |links| links.is_jointed = true);
        }
    }

    /// Ends the step of the bodies that it claimed, once `turn` has had its last word on them.
    #[inline]
    fn end_bodies(&self, stage: &mut Stage<'_, '_, R>, turn: &dyn Fn(&mut Body<R>, usize)) {
        for (side, turned_from) in self.turned_from.into_iter().enumerate() {
            if turned_from.is_some()
                && let Some((slot, body)) = moving(stage.slots, stage.bodies, self.slots[side & 1])
            {
                turn(body, side);
                body.end_step(slot, turned_from, stage.settings, &stage.clock);
            }
        }
    }
}

/// A slot and its body, unless it is the one that stands still.
#[inline]
fn moving<'a, R: Scalar>(
    slots: &'a [BodyScratch<R::Word>],
    bodies: &'a mut [Body<R>],
    number: u32,
) -> Option<(&'a BodyScratch<R::Word>, &'a mut Body<R>)> {
    let slot = slots.get(number as usize).filter(|_| number != 0)?;
    Some((slot, bodies.get_mut(slot.links.body as usize)?))
}

/// How far a joint's centres of mass have moved apart since the step began.
#[inline]
fn moved<R: Scalar>(stage: &Stage<'_, '_, R>, link: &Link<R>) -> Vec3<R> {
    let [(first, _), (second, _)] =
        read(stage.slots, link.slots, stage.bits(link.slots), |slot| &slot.travel);
    (second - first) * stage.clock.share * stage.clock.step
}

#[inline]
fn sweep<R: Scalar>(
    link: &Link<R>,
    rows: &mut Rows<R>,
    stage: &mut Stage<'_, '_, R>,
    is_biased: bool,
) {
    let bits = stage.bits(link.slots);
    let [a, b] = read(stage.slots, link.slots, bits, |slot| &slot.velocity);
    let impulse = rows.solve(link, Jacobian { linear: b.0 - a.0, levers: [a.1, b.1] }, is_biased);
    apply(stage, link.slots, bits, &rows.yields, &impulse);
}

#[inline(always)]
fn read<R: Scalar>(
    slots: &[BodyScratch<R::Word>],
    [a, b]: [u32; 2],
    bits: u32,
    pick: impl Fn(&BodyScratch<R::Word>) -> &Motion<R::Word>,
) -> [(Vec3<R>, Vec3<R>); 2] {
    let motion = |slot: u32| {
        slots
            .get(slot as usize)
            .map_or((Vec3::ZERO, Vec3::ZERO), |slot| from_motion(pick(slot), bits))
    };
    [motion(a), motion(b)]
}

/// Gives each body its share of an impulse.
#[inline(always)]
fn apply<R: Scalar>(
    stage: &mut Stage<'_, '_, R>,
    pair: [u32; 2],
    bits: u32,
    yields: &Yields<R>,
    impulse: &Jacobian<R>,
) {
    let limit = speed_limit(bits, &stage.clock);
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
