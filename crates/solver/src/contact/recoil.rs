//! Keeps the warm start from throwing a heavy body back off a light one that is braced.
//!
//! A pass hands on only the light body's worth of impulse. So the impulse that stops the heavy one
//! builds up over many substeps, and takes as many to die away: the warm start acts as a spring. An
//! island in which that spring is seen to recoil drops its warm start, as an accelerated descent is
//! restarted once it overshoots.
//!
//! It is done only for a while after a blow. A stack that lost its warm start whenever it rose would
//! never come to rest.

use instep_math::Literal;

use super::ContactScratch;
use super::kernel::Batch;
use crate::context::StepContext;
use crate::island::{edit, links};
use crate::lanes::{Lanes, Pair, Single};
use crate::scalar::{ONE, Scalar, Word};
use crate::scratch::Links;

/// The mass ratio of a body that is four times as heavy as the other.
const LOPSIDED: i32 = ONE / 5;
/// As fractions of the greatest bias: a blow is of 1 m/s or more, and bodies part at 0.125 m/s.
const LEAST_BLOW: i32 = ONE / 3;
const LEAST_PARTING: i32 = ONE / 24;
/// The steps for which a blow shakes a body.
const SHAKEN_STEPS: u8 = 16;
/// A recoil is more than this, in m/s², so that a weight alone makes none.
const LEAST_RECOIL: Literal = Literal::new(20.0);

/// Whether both of two bodies can move, and one is far the heavier.
#[inline(always)]
pub(super) fn is_lopsided<W: Word>([first, second]: [W; 2]) -> bool {
    let ratio = Single(first).min(Single(second)).0;
    W::ZERO < ratio && ratio < W::from_fraction(LOPSIDED)
}

/// Notes what a `load` adds to the heavy body's speed in a substep, if a pass has `changed` it by less
/// than half to keep the bodies from parting. A blow is noted as less than zero.
#[inline(always)]
pub(super) fn note<L: Lanes>(pair: &Pair<L>, batch: &mut Batch<L>, load: L, changed: L) {
    let [first, second] = &batch.rows.spin_ratios;
    let (ratio, zero) = (pair.load(first).min(pair.load(second)), pair.splat(L::Word::ZERO));
    let bias = pair.load(&batch.min_bias);
    let parting = bias * L::fraction(pair.access, LEAST_PARTING) - changed;
    let recoil = zero.if_less(parting.min(load + changed), load * ratio, zero);
    let recoil = zero.if_less(changed + bias * L::fraction(pair.access, LEAST_BLOW), bias, recoil);
    let recoil = ratio.if_less(L::fraction(pair.access, LOPSIDED), recoil, zero);
    zero.if_less(ratio, recoil, zero).store(pair.access, &mut batch.recoil);
}

/// Drops the warm start of each island that has a recoil in the first `count` batches.
#[inline(never)]
pub(super) fn restart<R: Scalar>(count: usize, context: &mut StepContext<'_, '_, R>) {
    let StepContext { clock, bodies, slots, contact_room, .. } = context;
    let batches = contact_room.get_mut(..count).unwrap_or_default();
    let (least, mut is_any) = (R::of(LEAST_RECOIL) * clock.substep, false);
    for batch in batches.iter_mut().filter_map(ContactScratch::batch) {
        for ((_, _, [a, b]), recoil) in
            batch.lanes().zip(batch.recoil).filter(|_| batch.needs.lopsided)
        {
            let Links { parent, bits, body, .. } = links(slots, a.max(b));
            let Some(body) = bodies.get_mut(body as usize) else { continue };
            if recoil < R::Word::ZERO {
                body.shaken = SHAKEN_STEPS;
            } else if body.shaken > 0 && R::from_word(recoil, bits.into()) > least {
                edit(slots, parent, |island| island.recoils = true);
                is_any = true;
            }
        }
    }
    if !is_any {
        return;
    }
    for batch in batches.iter_mut().filter_map(ContactScratch::batch) {
        for (lane, _, [a, b]) in batch.lanes() {
            if links(slots, links(slots, a.max(b)).parent).recoils {
                let rows = batch.normal_impulses.iter_mut().chain(&mut batch.friction_impulses);
                rows.filter_map(|row| row.get_mut(lane)).for_each(|each| *each = R::Word::ZERO);
            }
        }
    }
    // From the back, so that an island's first slot is the last of it.
    for slot in (1..slots.len() as u32).rev() {
        if links(slots, links(slots, slot).parent).recoils
            && let Some(slot) = slots.get_mut(slot as usize)
        {
            slot.links.recoils = false;
            if let Some(body) = bodies.get(slot.links.body as usize) {
                body.drop_warm_start(slot, clock);
            }
        }
    }
}
