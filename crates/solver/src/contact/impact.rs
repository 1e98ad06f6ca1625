//! The kernels of impacts, whose impulses act in an instant and so have no warm start.
//!
//! Their normal impulses accumulate in the totals of the step. Friction is given all of them, so a
//! body that skids through a bounce loses `μ (1 + e) u` of its sliding speed.

use super::MAX_POINTS;
use super::kernel::{Batch, Bodies, count_friction, solve_friction};
use crate::lanes::{LANES, Lanes, Pair};
use crate::scalar::Word;

/// Over the points of one contact. Each leaves at most two thirds of the error, and commonly a
/// quarter.
const ITERATIONS: usize = 4;
/// A collision lasts two to this power less than a substep: 0.26 ms by default, as of hard things.
const BREVITY: usize = 4;

/// Resolves a collision by Poisson's rule, which cannot give energy. Compression brings the points
/// to rest, with friction. Expansion then repeats `e` times their impulses, with friction again.
///
/// The gaps count from the nearest point, so one that is further may close the difference in the
/// time that the collision lasts. If it takes longer, it has a collision of its own.
#[inline(always)]
pub(crate) fn collide<L: Lanes>(access: L::Access, batch: &mut Batch<L>, bodies: &mut Bodies<L>) {
    let mut pair = Pair::<L>::gather(access, bodies, &batch.slots, |body| &body.velocity);
    let (count, zero) = (batch.needs.points.into(), pair.splat(L::Word::ZERO));
    let mut biases = [zero; MAX_POINTS];
    let mut least = pair.load(&batch.gaps[0]);
    for (bias, gap) in biases.iter_mut().zip(&batch.gaps).take(count) {
        (*bias, least) = (pair.load(gap), least.min(pair.load(gap)));
    }
    for bias in biases.iter_mut().take(count) {
        let (gap, limit) =
            ((*bias - least.max(zero)).max(zero), pair.splat(L::Word::IMPULSE_LIMIT));
        *bias = (0..BREVITY).fold(gap, |bias, _| (bias + bias).min(limit));
    }

    let (warm, mut load) = (take_friction::<L>(batch), zero);
    for _ in 0..3 * ITERATIONS {
        let targets = pair.solve_normals(batch, &batch.total_normal, biases);
        load = load + set_totals(&mut pair, batch, targets);
        rub(&mut pair, batch, load);
    }
    count_friction(&pair, batch);
    batch.friction_impulses = warm;

    let mut targets = [zero; MAX_POINTS];
    for (target, total) in targets.iter_mut().zip(&batch.total_normal).take(count) {
        *target = pair.load(total) + pair.load(total) * pair.load(&batch.restitution);
    }
    let load = set_totals(&mut pair, batch, targets);
    skid(&mut pair, batch, load);
    pair.scatter(bodies, &batch.slots);
}

/// Newton's restitution, for an impact that the substeps have absorbed. A point that began the step
/// closing at a speed `u` beyond the threshold, and has pushed since, gets `b = -e u`, so that it
/// leaves at `e u`.
#[inline(always)]
pub(crate) fn rebound<L: Lanes>(access: L::Access, batch: &mut Batch<L>, bodies: &mut Bodies<L>) {
    if !batch.needs.bounce {
        return;
    }
    let before = Pair::<L>::gather(access, bodies, &batch.slots, |body| &body.initial);
    let (count, zero) = (batch.needs.points.into(), before.splat(L::Word::ZERO));
    let (restitution, floor) =
        (before.load(&batch.restitution), before.load(&batch.bounce_threshold));
    let separating = before.linear_speed(&batch.rows.directions[0]);
    let (mut biases, mut hardest) = ([zero; MAX_POINTS], zero);
    let points = batch.rows.points.iter().zip(&batch.total_normal).zip(&batch.gaps);
    for (bias, ((row, total_normal), gap)) in biases.iter_mut().zip(points).take(count) {
        let (speed, total_normal) =
            (separating + before.spin_speed(&row.angular), before.load(total_normal));
        let struck = speed.if_less(floor, speed * restitution, zero);
        *bias = zero.if_less(total_normal, struck, before.load(gap).max(zero));
        hardest = hardest.min(*bias);
    }
    if !hardest.any_less(zero) {
        return;
    }

    let mut pair = Pair::<L>::gather(access, bodies, &batch.slots, |body| &body.velocity);
    let mut load = zero;
    for _ in 0..ITERATIONS {
        let mut targets = pair.solve_normals(batch, &batch.total_normal, biases);
        for (target, total) in targets.iter_mut().zip(&batch.total_normal).take(count) {
            *target = hardest.if_less(zero, *target, pair.load(total));
        }
        load = load + set_totals(&mut pair, batch, targets);
    }
    skid(&mut pair, batch, hardest.if_less(zero, load, zero));
    pair.scatter(bodies, &batch.slots);
}

/// Gives the points these impulses for the whole step, and returns the sum of the changes.
#[cfg_attr(lanes, inline(always))]
fn set_totals<L: Lanes>(pair: &mut Pair<L>, batch: &mut Batch<L>, targets: [L; MAX_POINTS]) -> L {
    let mut sum = pair.splat(L::Word::ZERO);
    let points = batch.rows.points.iter().zip(&mut batch.total_normal);
    for ((row, total), &target) in points.zip(&targets).take(batch.needs.points.into()) {
        // The substeps may have summed to more than one impulse can be.
        let impulse = pair.clamp_normal(target).max(target.min(pair.load(total)));
        let change = pair.replace(total, impulse);
        pair.apply_at_point(&batch.rows.spin_ratios, row, change);
        sum = sum + change;
    }
    pair.apply_impulse(batch, [sum]);
    sum
}

/// Friction under a normal impulse that the substeps have not seen. Under none, it does nothing.
#[inline(always)]
fn skid<L: Lanes>(pair: &mut Pair<L>, batch: &mut Batch<L>, load: L) {
    let warm = take_friction::<L>(batch);
    rub(pair, batch, load);
    count_friction(pair, batch);
    batch.friction_impulses = warm;
}

#[cfg_attr(lanes, inline(always))]
fn rub<L: Lanes>(pair: &mut Pair<L>, batch: &mut Batch<L>, load: L) {
    let zero = pair.splat(L::Word::ZERO);
    let [along, across] = solve_friction(pair, batch, load.max(zero));
    pair.apply_impulse(batch, [zero, along, across]);
}

/// Sets friction's warm start aside.
#[inline(always)]
fn take_friction<L: Lanes>(batch: &mut Batch<L>) -> [[L::Word; LANES]; 5] {
    core::mem::replace(&mut batch.friction_impulses, [[L::Word::ZERO; LANES]; 5])
}
