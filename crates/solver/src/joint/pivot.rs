//! Ball joints without limits, in lanes.
//!
//! Chains and nets are made of thousands of these. Three rows along the world's axes are all that
//! they need, and with an arm of under eight radii of gyration those fit coefficients unscaled.

use instep_math::{Real, Vec3, lit};

use super::work::Link;
use super::{Joint, JointKind};
use crate::body::{Body, Locks, Shares};
use crate::lanes::{Column, LANES, Lanes, Levers, Pair, dot, load3, spread};
use crate::scalar::{COEFFICIENT_BITS, Scalar, Word, coefficient};
use crate::scratch::BodyScratch;
use crate::settings::Clock;
use crate::tuning::JOINT_SOFTNESS;

type Vector<W> = [Column<W>; 3];

/// The coefficient 1.
const ONE: i32 = 1 << COEFFICIENT_BITS;

/// As many joints as there are lanes.
#[derive(Clone, Copy, Debug)]
pub struct Pivots<W> {
    slots: [Column<u32>; 2],
    shares: [Column<W>; 2],
    /// Each body's axes, times eight of its least radius of gyration over their own.
    bases: [[Vector<W>; 3]; 2],
    /// To the anchors, in units of eight such radii. The first is negated.
    arms: [Vector<W>; 2],
    bias: Vector<W>,
    levers: [Levers<Column<W>>; 3],
    /// The yield matrix as `L D Lᵀ`: the entries under the diagonal of `L`, and the inverse of `D`.
    lower: Vector<W>,
    gains: Vector<W>,
    impulses: Vector<W>,
    totals: Vector<W>,
    pub(crate) lanes: u8,
}

impl<R: Real> Joint<R> {
    /// Whether it can be solved in lanes in the step under way.
    pub(super) fn fits_lanes(
        &self,
        bodies: [&Body<R>; 2],
        link: &Link<R>,
        clock: &Clock<R>,
    ) -> bool {
        let closing = (bodies[1].velocity() - bodies[0].velocity()).abs().max_element()
            * clock.step
            * clock.share;
        let fits = |side: usize| {
            bodies[side].basis_in_step().is_none_or(|basis| {
                let longest = basis.radii.min_element() * lit!(7.9);
                // Stale impulses on an arm that has turned far would not fit.
                let is_slow = link.turns[side].abs().max_element() < R::HALF && closing < longest;
                is_slow
                    && bodies[side].locks() == Locks::NONE
                    && self.def.frames[side].position.length_squared_wide()
                        < longest.wide_mul(longest)
            })
        };
        matches!(self.def.kind, JointKind::Ball { swing: None, twist: None })
            && fits(0)
            && fits(1)
            && !link.shares.each.into_iter().any(Shares::is_faint)
    }
}

impl<W: Word> Pivots<W> {
    pub(super) fn new(lanes: usize) -> Self {
        let vector = [[W::ZERO; LANES]; 3];
        Self {
            slots: [[0; LANES]; 2],
            shares: [[W::ZERO; LANES]; 2],
            bases: [[vector; 3]; 2],
            arms: [vector; 2],
            bias: vector,
            levers: [[vector; 2]; 3],
            lower: vector,
            gains: vector,
            impulses: vector,
            totals: vector,
            lanes: lanes as u8,
        }
    }

    /// Writes what stays the same through the step, and the last step's impulse.
    pub(super) fn enter<R: Scalar<Word = W>>(
        &mut self,
        lane: usize,
        bodies: [&Body<R>; 2],
        shares: [R; 2],
        impulse: [W; 3],
    ) {
        spread(&mut self.slots, lane, &[bodies[0].slot.0, bodies[1].slot.0]);
        spread(&mut self.shares, lane, &shares.map(coefficient));
        spread(&mut self.impulses, lane, &impulse);
        for (columns, body) in self.bases.iter_mut().zip(bodies) {
            let Some(basis) = body.basis_in_step() else { continue };
            let weights = basis.inverse_radii * (basis.radii.min_element() * lit!(8));
            for ((columns, axis), weight) in
                columns.iter_mut().zip(basis.axes.to_cols()).zip(weights.to_array())
            {
                spread(columns, lane, &(axis * weight).map(coefficient).to_array());
            }
        }
    }

    /// Writes a substep's arms, in m, and its bias.
    #[inline]
    pub(super) fn aim<R: Scalar<Word = W>>(
        &mut self,
        lane: usize,
        bodies: [&Body<R>; 2],
        [a, b]: [Vec3<R>; 2],
        bias: [W; 3],
    ) {
        spread(&mut self.bias, lane, &bias);
        for ((columns, body), arm) in self.arms.iter_mut().zip(bodies).zip([-a, b]) {
            if let Some(basis) = body.basis_in_step() {
                let per_unit = basis.inverse_radii.max_element() * lit!(0.125);
                spread(columns, lane, &(arm * per_unit).map(coefficient).to_array());
            }
        }
    }

    /// The last substep's impulse, and the whole step's.
    pub(super) fn impulses<R: Scalar<Word = W>>(&self, lane: usize, bits: u32) -> [Vec3<R>; 2] {
        let read = |columns: &Vector<W>| {
            Vec3::from_array(columns.each_ref())
                .map(|column| R::from_word(column[lane & (LANES - 1)], bits))
        };
        [read(&self.impulses), read(&self.totals)]
    }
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

#[inline(always)]
fn factorise<L: Lanes>(access: L::Access, batch: &mut Pivots<L::Word>) {
    let (zero, eighth) = (L::fraction(access, 0), L::fraction(access, ONE / 8));
    // The lower triangle of an eighth of the yield matrix, which then fits coefficients.
    let mut yields = [[eighth, zero, zero], [zero, eighth, zero], [zero, zero, eighth]];
    for side in 0..2 {
        let (arm, share) =
            (load3::<L>(access, &batch.arms[side]), L::load(access, &batch.shares[side]) * eighth);
        for (row, yields) in yields.iter_mut().enumerate() {
            let (next, last, mut shared) = ((row + 1) % 3, (row + 2) % 3, [zero; 3]);
            let columns = batch.levers[row][side].iter_mut().zip(&batch.bases[side]);
            for ((column, axis), shared) in columns.zip(&mut shared) {
                let forward = arm[last].product(L::load(access, &axis[next]));
                let lever =
                    L::round((zero - arm[next]).add_product(L::load(access, &axis[last]), forward));
                lever.store(access, column);
                *shared = lever * share;
            }
            for (entry, levers) in yields.iter_mut().zip(&batch.levers).take(row + 1) {
                *entry = *entry + dot(shared, load3(access, &levers[side]));
            }
        }
    }
    let [[xx, ..], [yx, yy, _], [zx, zy, zz]] = yields;
    let per_x = inverse(access, xx);
    let (y_of_x, z_of_x) = (yx * per_x, zx * per_x);
    let (per_y, zy) = (inverse(access, yy - y_of_x * yx), zy - z_of_x * yx);
    let z_of_y = zy * per_y;
    let per_z = inverse(access, zz - z_of_x * zx - z_of_y * zy);
    for (axis, (lower, gain)) in
        [(y_of_x, per_x), (z_of_x, per_y), (z_of_y, per_z)].into_iter().enumerate()
    {
        lower.store(access, &mut batch.lower[axis]);
        (gain * eighth).store(access, &mut batch.gains[axis]);
    }
}

#[inline(always)]
fn apply<L: Lanes>(
    mut pair: Pair<L>,
    batch: &Pivots<L::Word>,
    bodies: &mut [BodyScratch<L::Word>],
    impulses: [L; 3],
) {
    pair.turn(&batch.shares, &batch.levers, impulses);
    for (axis, impulse) in impulses.into_iter().enumerate() {
        pair.linear[0][axis] = pair.linear[0][axis] - impulse * pair.load(&batch.shares[0]);
        pair.linear[1][axis] = pair.linear[1][axis] + impulse * pair.load(&batch.shares[1]);
    }
    pair.scatter(bodies, &batch.slots);
}

/// Makes the rows for the arms as they now lie, and applies the last impulses along them.
#[inline(always)]
pub(crate) fn warm_start<L: Lanes>(
    access: L::Access,
    batch: &mut Pivots<L::Word>,
    bodies: &mut [BodyScratch<L::Word>],
) {
    factorise::<L>(access, batch);
    let pair = Pair::<L>::gather(access, bodies, &batch.slots, |body| &body.velocity);
    apply(pair, batch, bodies, load3(access, &batch.impulses));
}

/// Solves the three rows exactly. The first call after [`Pivots::aim`] closes the gap with a
/// spring, and the second takes back the speed which that added.
#[inline(always)]
pub(crate) fn solve<L: Lanes>(
    access: L::Access,
    batch: &mut Pivots<L::Word>,
    bodies: &mut [BodyScratch<L::Word>],
    is_biased: bool,
) {
    let pair = Pair::<L>::gather(access, bodies, &batch.slots, |body| &body.velocity);
    let mut speeds = pair.linear[1];
    for (axis, speed) in speeds.iter_mut().enumerate() {
        *speed = *speed - pair.linear[0][axis] + pair.spin_speed(&batch.levers[axis]);
        if is_biased {
            *speed = *speed + pair.load(&batch.bias[axis]);
        }
    }
    let ([x, y, z], gains) = (speeds, load3::<L>(access, &batch.gains));
    let [y_of_x, z_of_x, z_of_y] = load3::<L>(access, &batch.lower);
    let y = y - x * y_of_x;
    let z = (z - x * z_of_x - y * z_of_y) * gains[2];
    let y = y * gains[1] - z * z_of_y;
    let mut changes = [x * gains[0] - y * y_of_x - z * z_of_x, y, z];

    // Rows multiply an impulse by up to 65, so it gets less room than a contact's.
    let limit = pair.splat(L::Word::IMPULSE_LIMIT) * L::fraction(access, ONE / 2);
    for ((change, column), total) in
        changes.iter_mut().zip(&mut batch.impulses).zip(&mut batch.totals)
    {
        let mut impulse =
            (pair.load(column) - *change).min(limit).max(L::fraction(access, 0) - limit);
        if is_biased {
            impulse = impulse * L::fraction(access, JOINT_SOFTNESS.firmness);
        } else {
            pair.tally(total, impulse);
        }
        *change = pair.replace(column, impulse);
    }
    apply(pair, batch, bodies, changes);
}
