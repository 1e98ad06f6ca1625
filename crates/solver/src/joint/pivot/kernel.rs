//! Solves the rows of a batch of pivots.
//!
//! The yield matrix is factorised as `L D Lᵀ`, so the locked rows are solved exactly and a limit
//! feels the inertia about the anchor. Solving forward is a sweep of Gauss and Seidel, in which a
//! limit may let go. Solving back gives the locked rows their part in the rows after them.
//!
//! A row yields up to 64, so both the matrix and the rows' speeds are taken at an eighth.

use super::aim::{aim_travel, aim_turning};
use super::{LINEAR, PivotScratch};
use crate::lanes::{Lanes, Pair, dot, load};
use crate::scalar::{ONE, Word};
use crate::scratch::BodyScratch;
use crate::tuning::JOINT_SOFTNESS;

type Bodies<L> = [BodyScratch<<L as Lanes>::Word>];
type Batch<L> = PivotScratch<<L as Lanes>::Word>;

/// Makes the rows for the bodies as they now lie, and applies the last impulses along them.
#[inline(always)]
pub(crate) fn warm_start<L: Lanes>(
    access: L::Access,
    batch: &mut Batch<L>,
    bodies: &mut Bodies<L>,
) {
    aim_travel::<L>(access, batch);
    if batch.is_bent {
        aim_turning::<L>(access, batch);
    }
    for index in 0..batch.row_count() {
        factorise::<L>(access, batch, index);
    }
    let mut impulses = [L::fraction(access, 0); 6];
    for (impulse, row) in impulses.iter_mut().zip(&batch.rows) {
        *impulse = L::load(access, &row.impulse);
    }
    let pair = Pair::<L>::gather(access, bodies, &batch.slots, |body| &body.velocity);
    apply(pair, batch, bodies, impulses);
}

/// Finds the couplings and the gain of one row, given those of the rows before it.
#[inline(always)]
fn factorise<L: Lanes>(access: L::Access, batch: &mut Batch<L>, index: usize) {
    let Some((earlier, [row, ..])) = batch.rows.split_at_mut_checked(index) else { return };
    let (zero, eighth) = (L::fraction(access, 0), L::fraction(access, ONE / 8));
    let mut shared = [[zero; 3]; 2];
    for ((shared, levers), share) in shared.iter_mut().zip(&row.levers).zip(&batch.shares) {
        let share = L::load(access, share) * eighth;
        for (shared, lever) in shared.iter_mut().zip(levers) {
            *shared = L::load(access, lever) * share;
        }
    }
    let [first, second] = &row.levers;
    let mut own = dot(shared[0], load(access, first)) + dot(shared[1], load(access, second));
    // This row of `L`, negated.
    let mut lower = [zero; 5];
    for place in 0..index.min(5) {
        let Some(other) = earlier.get(place) else { break };
        let mut sum = zero.product(zero);
        for (shared, lever) in shared.as_flattened().iter().zip(other.levers.as_flattened()) {
            sum = shared.add_product(L::load(access, lever), sum);
        }
        for (lower, coupling) in lower.iter().zip(&other.couplings).take(place) {
            sum = lower.add_product(L::load(access, coupling), sum);
        }
        let coupling = L::round(sum);
        coupling.store(access, &mut row.couplings[place]);
        lower[place] = -(coupling * L::load(access, &other.recoil));
        own = own + lower[place] * coupling;
    }
    let inverse = inverse(access, if index < LINEAR { own + eighth } else { own.max(eighth) });
    let (mut gain, mut recoil) = (inverse, inverse);
    if let Some(turning @ 0..3) = index.checked_sub(LINEAR) {
        gain = gain * L::load(access, &batch.bend.acts[turning]);
        recoil = recoil * L::load(access, &batch.bend.locks[turning]);
    }
    gain.store(access, &mut row.gain);
    recoil.store(access, &mut row.recoil);
}

/// One over a coefficient from 1/8 to 8.2, to 3e-4 and never over, by Newton's method.
#[inline(always)]
fn inverse<L: Lanes>(access: L::Access, value: L) -> L {
    let seed = value.if_less(
        L::fraction(access, ONE * 2),
        L::fraction(access, ONE / 5 * 4),
        L::fraction(access, ONE / 41 * 8),
    );
    let mut inverse =
        value.if_less(L::fraction(access, ONE / 2), L::fraction(access, ONE / 5 * 16), seed);
    for _ in 0..4 {
        inverse = inverse * (L::fraction(access, ONE * 2) - value * inverse);
    }
    inverse
}

/// The first call of a substep `is_biased`, and corrects errors with a spring. The second takes
/// back the speed which that added.
#[inline(always)]
pub(crate) fn solve<L: Lanes>(
    access: L::Access,
    batch: &mut Batch<L>,
    bodies: &mut Bodies<L>,
    is_biased: bool,
) {
    let pair = Pair::<L>::gather(access, bodies, &batch.slots, |body| &body.velocity);
    let mut changes = forward(&pair.scaled(L::fraction(access, ONE / 8)), batch, is_biased);
    if is_biased && batch.is_bent {
        let turning = changes[LINEAR..].iter_mut().zip(&batch.rows[LINEAR..]);
        for ((change, row), surplus) in turning.zip(&batch.bend.surplus) {
            *change = *change + (pair.load(&row.impulse) + *change) * pair.load(surplus);
        }
    }
    back(&pair, batch, &mut changes);

    let (limit, count) = (limit(&pair), batch.row_count());
    for (row, change) in batch.rows.iter_mut().zip(&mut changes).take(count) {
        let mut impulse = (pair.load(&row.impulse) + *change).held(limit);
        if is_biased {
            impulse = impulse * L::fraction(access, JOINT_SOFTNESS.firmness);
        } else {
            pair.tally(&mut row.total, impulse);
        }
        *change = pair.replace(&mut row.impulse, impulse);
    }
    apply(pair, batch, bodies, changes);
}

/// The most that an impulse may be, or an eighth of a speed that is to be answered. Rows multiply
/// both, so they get less room than a contact's.
#[inline(always)]
fn limit<L: Lanes>(pair: &Pair<L>) -> L {
    pair.splat(L::Word::IMPULSE_LIMIT) * L::fraction(pair.access, ONE / 2)
}

/// The change of each row's impulse that brings its speed within bounds, after the rows before it.
/// `pair` has an eighth of the bodies' motions.
#[inline(always)]
fn forward<L: Lanes>(pair: &Pair<L>, batch: &Batch<L>, is_biased: bool) -> [L; 6] {
    let (zero, limit) = (L::fraction(pair.access, 0), limit(pair));
    let mut changes = [zero; 6];
    for (index, row) in (0..6).zip(&batch.rows).take(batch.row_count()) {
        let mut sum = zero.product(zero);
        for (change, coupling) in changes.iter().zip(&row.couplings).take(index) {
            sum = change.add_product(pair.load(coupling), sum);
        }
        let speed = pair.spin_speed(&row.levers) + L::round(sum);
        let ([mut least, mut most], gain) =
            (load::<L, 2>(pair.access, &row.bounds), pair.load(&row.gain));
        let axis = index % LINEAR;
        let change = if index < LINEAR {
            let speed = speed + (pair.linear[1][axis] - pair.linear[0][axis]);
            (if is_biased { least - speed } else { -speed }).held(limit) * gain
        } else {
            if !is_biased {
                let is_locked = pair.load(&batch.bend.locks[axis]);
                least = zero.if_less(is_locked, zero, least.min(zero));
                most = zero.if_less(is_locked, zero, most.max(zero));
            }
            let old = pair.load(&row.impulse);
            let (push, pull) =
                ((least - speed).held(limit) * gain, (most - speed).held(limit) * gain);
            (old + push).max(zero) + (old + pull).min(zero) - old
        };
        changes[index] = change.held(limit);
    }
    changes
}

/// Has each locked row undo what the rows after it would do to its speed.
#[inline(always)]
fn back<L: Lanes>(pair: &Pair<L>, batch: &Batch<L>, changes: &mut [L; 6]) {
    let (zero, limit, count) = (L::fraction(pair.access, 0), limit(pair), batch.row_count());
    for index in (0..5).rev() {
        let mut sum = zero.product(zero);
        let later = changes.get(index + 1..count).unwrap_or_default();
        for (change, row) in later.iter().zip(&batch.rows[index + 1..]) {
            sum = change.add_product(pair.load(&row.couplings[index]), sum);
        }
        let recoil = L::round(sum).held(limit) * pair.load(&batch.rows[index].recoil);
        changes[index] = (changes[index] - recoil).held(limit);
    }
}

#[inline(always)]
fn apply<L: Lanes>(mut pair: Pair<L>, batch: &Batch<L>, bodies: &mut Bodies<L>, impulses: [L; 6]) {
    for (axis, &impulse) in impulses[..LINEAR].iter().enumerate() {
        pair.linear[0][axis] = pair.linear[0][axis] - impulse * pair.load(&batch.shares[0]);
        pair.linear[1][axis] = pair.linear[1][axis] + impulse * pair.load(&batch.shares[1]);
    }
    let threes = batch.rows.as_chunks().0.iter().zip(impulses.as_chunks().0);
    for ([x, y, z], &impulses) in threes.take(batch.row_count() / LINEAR) {
        pair.turn(&batch.shares, [&x.levers, &y.levers, &z.levers], impulses);
    }
    pair.hold(pair.load(&batch.fastest));
    pair.scatter(bodies, &batch.slots);
}
