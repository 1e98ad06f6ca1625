//! The joints during a step.
//!
//! Plain ball joints are coloured and solved in lanes. The rest follow in the order of their
//! list, in the scalar's own precision, on the same words.

use instep_math::{Vec3, lit};

use super::geometry::Anchors;
use super::pivot::Pivots;
use super::row::{Jacobian, Yields};
use super::rows::Rows;
use super::work::{Link, Room};
use super::{Joint, JointScratch};
use crate::body::{Body, Shares};
use crate::colour::{self, Layout};
use crate::dispatch::{Kernels, Pass};
use crate::island::{self, edit, links};
use crate::scalar::{Scalar, Word};
use crate::scratch::{BodyScratch, Motion, from_motion, to_motion};
use crate::stage::{Stage, pair};

pub(crate) struct JointSolver<'a, R: Scalar> {
    pool: &'a mut [Joint<R>],
    /// The joints with rows of their own.
    general: &'a mut [JointScratch<R>],
    /// The joints in lanes, of which the first `batches` hold a batch each.
    pivots: &'a mut [JointScratch<R>],
    batches: usize,
}

impl<'a, R: Scalar> JointSolver<'a, R> {
    /// Makes the rows of the first substep, deals lanes, and joins the islands.
    pub(crate) fn link(
        pool: &'a mut [Joint<R>],
        active: &[u32],
        scratch: &'a mut [JointScratch<R>],
        stage: &mut Stage<'_, '_, R>,
    ) -> Self {
        // Joints with rows fill the scratch from the front, and the others from the back.
        let (mut front, mut back, mut layout) = (0, scratch.len(), Layout::new());
        for &index in active {
            let Some(joint) = pool.get_mut(index as usize).filter(|joint| !joint.is_broken) else {
                continue;
            };
            let Some(bodies) = pair(stage.bodies, joint.bodies) else { continue };
            let taken = |body: &Body<R>| {
                body.yields_in_step().then(|| links(stage.slots, body.slot.0).colours[1])
            };
            let Some(taken) = bodies.into_iter().filter_map(taken).reduce(|a, b| a | b) else {
                continue;
            };
            let mut link = Link::new(index, bodies, &stage.clock);
            for (body, turned_from) in bodies.into_iter().zip(&mut link.turned_from) {
                let is_first = body.slot.0 != 0 && !links(stage.slots, body.slot.0).is_jointed;
                *turned_from = is_first.then_some(body.pose().rotation);
                edit(stage.slots, body.slot.0, |links| links.is_jointed = true);
            }
            if joint.fits_lanes(bodies, &link, &stage.clock) && !colour::is_exhausted(taken) {
                back = back.saturating_sub(1);
                let Some(work) = scratch.get_mut(back) else { break };
                let (group, colour) = colour::deal(taken, 0);
                for slot in link.slots {
                    edit(stage.slots, slot, |links| links.colours[1] |= colour);
                }
                layout.take(group);
                work.link = Link { place: (group.into(), 0), ..link };
                // An arm that has turned under its impulse multiplies it.
                let closing = bodies[1].velocity() - bodies[0].velocity();
                let impulse = joint.pivot_impulse().exponent().max(closing.exponent());
                let peak = (impulse + 3).max(link.push.exponent() - 1);
                island::connect(stage.slots, link.slots, peak);
            } else {
                let Some(work) = scratch.get_mut(front) else { break };
                front += 1;
                if work.with_rows().is_none() {
                    work.room = Room::Rows(Rows::EMPTY);
                }
                work.link = link;
                let Some((link, rows)) = work.with_rows() else { break };
                rows.plan(link, joint, bodies);
                rows.linearise(link, joint, bodies, None, &stage.clock);
                island::connect(
                    stage.slots,
                    link.slots,
                    if R::IS_FIXED { rows.peak_exponent() } else { 0 },
                );
            }
        }
        let (rest, pivots) = scratch.split_at_mut_checked(back).unwrap_or_default();
        layout.arrange(&mut |batch, lanes| {
            if let Some(host) = pivots.get_mut(batch) {
                host.room = Room::Pivots(Pivots::new(lanes));
            }
        });
        pivots.iter_mut().for_each(|work| work.link.place = layout.take(work.link.place.0 as u8));
        Self {
            pool,
            general: rest.get_mut(..front).unwrap_or_default(),
            pivots,
            batches: layout.batches,
        }
    }

    /// Visits each joint in lanes, with its batch.
    #[inline(always)]
    fn each_pivot(&mut self, mut visit: impl FnMut(&Link<R>, &mut Joint<R>, &mut Pivots<R::Word>)) {
        for index in 0..self.pivots.len() {
            if let Some(link) = self.pivots.get(index).map(|work| work.link)
                && let Some(joint) = self.pool.get_mut(link.joint as usize)
                && let Some(batch) =
                    self.pivots.get_mut(link.place.0).and_then(JointScratch::pivots)
            {
                visit(&link, joint, batch);
            }
        }
    }

    fn pass(&mut self, pass: Pass, stage: &mut Stage<'_, '_, R>) {
        if self.batches == 0 {
            return;
        }
        let swap_gains = |slots: &mut [BodyScratch<R::Word>]| {
            slots
                .iter_mut()
                .filter(|slot| slot.links.colours[1] != 0)
                .for_each(BodyScratch::swap_gain);
        };
        swap_gains(stage.slots);
        for batch in self.pivots.iter_mut().take(self.batches).filter_map(JointScratch::pivots) {
            R::Word::pivot_pass(pass, stage.settings.lane_width, batch, stage.slots);
        }
        swap_gains(stage.slots);
    }

    /// Applies every joint's last impulses, and then solves each with its errors corrected.
    pub(crate) fn solve(&mut self, stage: &mut Stage<'_, '_, R>, is_first: bool) {
        self.each_pivot(|link, joint, batch| {
            let Some(bodies) = pair(stage.bodies, joint.bodies) else { return };
            let bits = stage.bits(link.slots);
            let words = |speeds: Vec3<R>| speeds.map(|speed| speed.to_word(bits)).to_array();
            if is_first {
                batch.enter(link.place.1, bodies, link.shares.each, words(joint.pivot_impulse()));
            }
            let anchors = Anchors::new(&joint.def, bodies, moved(stage, link));
            batch.aim(
                link.place.1,
                bodies,
                anchors.arms,
                words(link.pivot_bias(&anchors, &stage.clock)),
            );
        });
        self.pass(Pass::WarmStart, stage);
        for (link, rows) in self.general.iter_mut().filter_map(JointScratch::with_rows) {
            if !is_first
                && let Some(joint) = self.pool.get_mut(link.joint as usize)
                && let Some(bodies) = pair(stage.bodies, joint.bodies)
            {
                rows.linearise(link, joint, bodies, Some(moved(stage, link)), &stage.clock);
            }
            apply(stage, link.slots, stage.bits(link.slots), &rows.yields, &rows.warm_start());
        }
        self.pass(Pass::Solve, stage);
        for (link, rows) in self.general.iter_mut().filter_map(JointScratch::with_rows) {
            sweep(link, rows, stage, true);
        }
    }

    /// Turns the jointed bodies by a substep, and takes back the speed that the corrections added.
    pub(crate) fn relax(&mut self, stage: &mut Stage<'_, '_, R>) {
        for JointScratch { link, .. } in self.general.iter_mut().chain(&mut *self.pivots) {
            for side in 0..2 {
                if link.slots[side] != 0
                    && let Some(slot) = stage.slots.get(link.slots[side] as usize)
                    && let Some(body) = stage.bodies.get_mut(slot.links.body as usize)
                {
                    link.turns[side] = body.last_turn(slot, &stage.clock);
                    if link.turned_from[side].is_some() {
                        body.turn_by(link.turns[side]);
                    }
                }
            }
        }
        self.pass(Pass::Relax, stage);
        for (link, rows) in self.general.iter_mut().filter_map(JointScratch::with_rows) {
            sweep(link, rows, stage, false);
            if let Some(joint) = self.pool.get_mut(link.joint as usize) {
                rows.keep_impulses(joint);
            }
        }
    }

    /// Ends the step of the joints, and of the bodies that they have been turning.
    pub(crate) fn finish(&mut self, stage: &mut Stage<'_, '_, R>) {
        self.report(stage);
        for JointScratch { link, .. } in self.general.iter().chain(&*self.pivots) {
            for (slot, turned_from) in link.slots.into_iter().zip(link.turned_from) {
                if turned_from.is_some()
                    && let Some(slot) = stage.slots.get(slot as usize)
                    && let Some(body) = stage.bodies.get_mut(slot.links.body as usize)
                {
                    body.end_step(slot, turned_from, stage.settings, &stage.clock);
                }
            }
        }
    }

    /// Records each joint's reaction and turns, and gives very heavy bodies their share.
    fn report(&mut self, stage: &mut Stage<'_, '_, R>) {
        let rate = R::from_int(stage.settings.rate as i32);
        self.each_pivot(|link, joint, batch| {
            let [last, total] = batch.impulses(link.place.1, stage.bits(link.slots));
            joint.set_pivot_impulse(last);
            joint.bear([total, Vec3::ZERO], link.shares.mass, rate);
        });
        for (link, rows) in self.general.iter_mut().filter_map(JointScratch::with_rows) {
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
