//! Sequential impulses (projected Gauss-Seidel) on a batch of contacts: the warm start, the biased
//! solve, and relaxation with friction. Those of impacts are in [`super::impact`].
//!
//! Each pass updates a row's accumulated impulse `λ`, clamps that, and applies the change:
//!
//! ```text
//! λ' = clamp(λ - m (J v + b))
//! v' = v + M⁻¹ Jᵀ (λ' - λ)
//! ```
//!
//! `m` is the effective mass, and the bias `b` is what tells the passes apart. `C` is a point's
//! separation and `h` the substep.
//!
//! The passes are written once for every word and width.
//!
//! Everything here is inlined into one function for each instruction set, and so has no closures
//! that the compiler might leave outside it.

use super::rows::{FrictionRows, NormalRow};
use super::{ContactBatch, MAX_POINTS};
use crate::lanes::{Column, Lanes, Pair};
use crate::scalar::{ONE, Word};
use crate::scratch::BodyScratch;
use crate::tuning::CONTACT_SOFTNESS;

pub(super) type Bodies<L> = [BodyScratch<<L as Lanes>::Word>];
pub(super) type Batch<L> = ContactBatch<<L as Lanes>::Word>;
type Words<L> = Column<<L as Lanes>::Word>;

impl<L: Lanes> Pair<L> {
    /// Applies impulses along `N` directions `d` to the linear velocities: `Δv = ±w Σ λ d`, for
    /// each mass ratio `w`.
    #[inline(always)]
    pub(super) fn apply_impulse<const N: usize>(&mut self, batch: &Batch<L>, impulses: [L; N]) {
        let rows = &batch.rows;
        for axis in 0..3 {
            let mut sum = impulses[0].product(self.load(&rows.directions[0][axis]));
            for (impulse, direction) in impulses[1..].iter().zip(&rows.directions[1..]) {
                sum = impulse.add_product(self.load(&direction[axis]), sum);
            }
            let (impulse, [a, b]) = (L::round(sum), &rows.linear_ratios);
            self.linear[0][axis] = self.linear[0][axis] - impulse * self.load(&a[axis]);
            self.linear[1][axis] = self.linear[1][axis] + impulse * self.load(&b[axis]);
        }
    }

    #[inline(always)]
    pub(super) fn apply_at_point(
        &mut self,
        mass_ratios: &[Words<L>; 2],
        row: &NormalRow<Words<L>>,
        impulse: L,
    ) {
        self.apply_angular_impulse(mass_ratios, [&row.angular], [impulse]);
    }

    /// The impulses `λ - m (J v + b)` that would bring every point's speed plus its bias to zero,
    /// unclamped. All the points are solved at once: see [`super::effective_mass`].
    #[cfg_attr(lanes, inline(always))]
    pub(super) fn solve_normals(
        &self,
        batch: &Batch<L>,
        impulses: &[Words<L>; MAX_POINTS],
        mut biases: [L; MAX_POINTS],
    ) -> [L; MAX_POINTS] {
        let (rows, count) = (&batch.rows, usize::from(batch.needs.points));
        let (separating, zero) =
            (self.linear_speed(&rows.directions[0]), self.splat(L::Word::ZERO));
        let (mut sum, mut loads) = (zero, [zero; MAX_POINTS]);
        for (((row, impulse), target), load) in
            rows.points.iter().zip(impulses).zip(&mut biases).zip(&mut loads).take(count)
        {
            let impulse = self.load(impulse);
            let opening = separating + self.spin_speed(&row.angular) + *target;
            let excess = self.impulse_of(opening, self.load(&row.effective_mass));
            *target = impulse - excess;
            // A point that neither pushes nor wants to takes no part in the blend.
            *load = impulse.max(*target);
            // It cannot give back more than it holds, however wide its gap.
            sum = sum + excess.min(impulse);
        }
        if count > 1 {
            for ((row, target), &load) in
                rows.points.iter().zip(&mut biases).zip(&loads).take(count)
            {
                *target = zero.if_less(load, *target - sum * self.load(&row.blend), zero);
            }
        }
        biases
    }

    /// `m (J v + b)`, for the speed `J v + b` at which a point is `opening`.
    ///
    /// A locked body may have an effective mass of up to 15, which a wide gap would take out of range. So
    /// from a mass of 2, the speed is held to where the product still exceeds any impulse that a point holds.
    #[inline(always)]
    fn impulse_of(&self, opening: L, mass: L) -> L {
        if !L::Word::WRAPS {
            return opening * mass;
        }
        let fastest = self.splat(L::Word::IMPULSE_LIMIT) * L::fraction(self.access, ONE / 2);
        mass.if_less(L::fraction(self.access, 2 * ONE), opening, opening.min(fastest)) * mass
    }

    /// A normal impulse can only push, `λ ≥ 0`, and must stay within range.
    #[inline(always)]
    pub(super) fn clamp_normal(&self, impulse: L) -> L {
        impulse.max(self.splat(L::Word::ZERO)).min(self.splat(L::Word::IMPULSE_LIMIT))
    }

    /// Coulomb's limit: the coefficient of friction times the normal impulse `load`, which the
    /// caller caps so that the product cannot overflow.
    #[inline(always)]
    fn friction_limit<const N: usize>(&self, rows: &FrictionRows<Words<L>, N>, load: L) -> L {
        (load * self.load(&rows.limit)).min(self.splat(L::Word::IMPULSE_LIMIT))
    }

    /// Solves two rows of friction against the speeds `slips`, and applies them to the spins. The
    /// impulse `λ - m slips` is scaled back on to the disc of the friction limit if it lies
    /// outside.
    #[inline(always)]
    fn solve_friction_disc(
        &mut self,
        (rows, mass_ratios): (&FrictionRows<Words<L>, 2>, &[Words<L>; 2]),
        [first, second]: [&mut Words<L>; 2],
        slips: [L; 2],
        load: L,
    ) -> [L; 2] {
        let (effective_mass, limit) =
            (self.load(&rows.effective_mass), self.friction_limit(rows, load));
        let mut x = self.load(first) - slips[0] * effective_mass;
        let mut y = self.load(second) - slips[1] * effective_mass;
        // Most contacts hold by a wide margin, and need no square root.
        let bound = x.abs() + y.abs();
        if limit.any_less(bound) {
            let [cosine, sine] = L::direction(self.access, x, y);
            let length = L::round(y.add_product(sine, x.product(cosine))).min(bound);
            x = limit.if_less(length, limit * cosine, x);
            y = limit.if_less(length, limit * sine, y);
        }
        let changes = [self.replace(first, x), self.replace(second, y)];
        self.apply_angular_impulse(mass_ratios, rows.angular.each_ref(), changes);
        changes
    }
}

/// The warm start: applies the last step's impulses, `v += M⁻¹ Jᵀ λ`. Later substeps need no such
/// pass: see [`BodyScratch::repeat_warm_start`].
#[inline(always)]
pub(crate) fn warm_start<L: Lanes>(
    access: L::Access,
    batch: &mut Batch<L>,
    bodies: &mut Bodies<L>,
) {
    let mut pair = Pair::<L>::gather(access, bodies, &batch.slots, |body| &body.velocity);
    let (rows, friction_impulses) = (&batch.rows, &batch.friction_impulses);
    let mut load = pair.splat(L::Word::ZERO);
    for (row, normal_impulse) in
        rows.points.iter().zip(&batch.normal_impulses).take(batch.needs.points.into())
    {
        load = load + pair.load(normal_impulse);
        pair.apply_at_point(&rows.spin_ratios, row, pair.load(normal_impulse));
    }
    let [along, across] = [pair.load(&friction_impulses[0]), pair.load(&friction_impulses[1])];
    pair.apply_angular_impulse(&rows.spin_ratios, rows.slide.angular.each_ref(), [along, across]);
    pair.apply_impulse(batch, [load, along, across]);
    if batch.needs.twist {
        pair.apply_angular_impulse(
            &rows.spin_ratios,
            rows.twist.angular.each_ref(),
            [pair.load(&friction_impulses[2])],
        );
    }
    if batch.needs.roll {
        pair.apply_angular_impulse(
            &rows.spin_ratios,
            batch.roll.angular.each_ref(),
            [pair.load(&friction_impulses[3]), pair.load(&friction_impulses[4])],
        );
    }
    pair.scatter(bodies, &batch.slots);
}

/// The biased solve of the normal rows.
///
/// A point that is apart is speculative: it is rigid with `b = C / h`, so it may close its gap and
/// no more. One that overlaps is a [soft constraint](crate::softness) with
/// `b = max(β C / h, -3 m/s)`, whose impulse is scaled by `σ`. So is that of any point under load:
/// a rigid one beside a soft one would hold its body at a tilt, which steers a barrel.
#[inline(always)]
pub(crate) fn solve<L: Lanes>(access: L::Access, batch: &mut Batch<L>, bodies: &mut Bodies<L>) {
    let mut pair = Pair::<L>::gather(access, bodies, &batch.slots, |body| &body.velocity);
    let (count, zero) = (batch.needs.points.into(), pair.splat(L::Word::ZERO));
    let bias_factor = L::fraction(pair.access, CONTACT_SOFTNESS.bias_factor);
    let mass_scale = L::fraction(pair.access, CONTACT_SOFTNESS.mass_scale);
    let mut biases = [zero; MAX_POINTS];
    for (bias, gap) in biases.iter_mut().zip(&batch.gaps).take(count) {
        *bias = (pair.load(gap) * bias_factor).max(pair.load(&batch.min_bias)).max(pair.load(gap));
    }
    let (targets, mut total_change) =
        (pair.solve_normals(batch, &batch.normal_impulses, biases), zero);
    let points = batch.rows.points.iter().zip(&batch.gaps).zip(&mut batch.normal_impulses);
    for (((row, gap), normal_impulse), &rigid) in points.zip(&targets).take(count) {
        let soft = rigid * mass_scale;
        let impulse = zero.if_less(
            pair.load(normal_impulse),
            soft,
            zero.if_less(pair.load(gap), rigid, soft),
        );
        let change = pair.replace(normal_impulse, pair.clamp_normal(impulse));
        pair.apply_at_point(&batch.rows.spin_ratios, row, change);
        total_change = total_change + change;
    }
    pair.apply_impulse(batch, [total_change]);
    pair.scatter(bodies, &batch.slots);
}

/// Relaxation: moves the gaps on by `C += h J v`, solves rigidly with `b = max(C / h, 0)` to take
/// back the speed that the bias added, and solves friction.
///
/// The points are solved before friction, to give it its load, and again after it. Friction tips a
/// body, and if the next warm start repeats that uncorrected, some stacks rock harder and harder:
/// two equal beams, or a cube under ten times its mass.
#[inline(always)]
pub(crate) fn relax<L: Lanes>(access: L::Access, batch: &mut Batch<L>, bodies: &mut Bodies<L>) {
    let moved = Pair::<L>::gather(access, bodies, &batch.slots, |body| &body.substep_velocity);
    let (count, zero) = (batch.needs.points.into(), moved.splat(L::Word::ZERO));
    let (separated, mut biases) =
        (moved.linear_speed(&batch.rows.directions[0]), [zero; MAX_POINTS]);
    for ((row, gap), bias) in
        batch.rows.points.iter().zip(&mut batch.gaps).zip(&mut biases).take(count)
    {
        let new_gap = moved.load(gap) + separated + moved.spin_speed(&row.angular);
        new_gap.store(access, gap);
        *bias = new_gap.max(zero);
    }

    let mut pair = Pair::<L>::gather(access, bodies, &batch.slots, |body| &body.velocity);
    for is_last in [false, true] {
        let (targets, mut total_change, mut load) =
            (pair.solve_normals(batch, &batch.normal_impulses, biases), zero, zero);
        let points =
            batch.rows.points.iter().zip(&mut batch.normal_impulses).zip(&mut batch.total_normal);
        for (((row, normal_impulse), total_normal), &target) in points.zip(&targets).take(count) {
            let impulse = pair.clamp_normal(target);
            let change = pair.replace(normal_impulse, impulse);
            pair.apply_at_point(&batch.rows.spin_ratios, row, change);
            if is_last {
                pair.accumulate(total_normal, impulse);
            }
            (total_change, load) = (total_change + change, load + impulse);
        }
        if is_last {
            pair.apply_impulse(batch, [total_change]);
        } else {
            if batch.needs.lopsided {
                super::recoil::note(&pair, batch, load, total_change);
            }
            let [along, across] = solve_friction(&mut pair, batch, load);
            pair.apply_impulse(batch, [total_change, along, across]);
            count_friction(&pair, batch);
        }
    }
    pair.scatter(bodies, &batch.slots);
}

/// Solves friction under the normal impulse `load`: about the normal, against rolling, and then
/// along the tangents. Returns the change along the tangents.
#[cfg_attr(lanes, inline(always))]
pub(super) fn solve_friction<L: Lanes>(
    pair: &mut Pair<L>,
    batch: &mut Batch<L>,
    load: L,
) -> [L; 2] {
    // Half the limit, times any coefficient, is in range.
    let half = L::fraction(pair.access, ONE / 2);
    let load = load.min(pair.splat(L::Word::IMPULSE_LIMIT) * half);
    let (rows, mass_ratios) = (&batch.rows, &batch.rows.spin_ratios);
    let [along, across, twist, roll, pitch] = &mut batch.friction_impulses;
    if batch.needs.twist {
        let limit = pair.friction_limit(&rows.twist, load);
        let free = pair.load(twist)
            - pair.spin_speed(&rows.twist.angular[0]) * pair.load(&rows.twist.effective_mass);
        let change = pair.replace(twist, free.clamp_abs(limit));
        pair.apply_angular_impulse(mass_ratios, rows.twist.angular.each_ref(), [change]);
    }
    if batch.needs.roll {
        let [first, second] = &batch.roll.angular;
        let slips = [pair.spin_speed(first), pair.spin_speed(second)];
        pair.solve_friction_disc((&batch.roll, mass_ratios), [roll, pitch], slips, load);
    }
    let mut slips = [load; 2];
    for (index, slip) in slips.iter_mut().enumerate() {
        *slip = pair.linear_speed(&rows.directions[index + 1]) - pair.load(&batch.drift[index])
            + pair.spin_speed(&rows.slide.angular[index]);
    }
    pair.solve_friction_disc((&rows.slide, mass_ratios), [along, across], slips, load)
}

/// Adds the impulses of friction to the step's.
#[inline(always)]
pub(super) fn count_friction<L: Lanes>(pair: &Pair<L>, batch: &mut Batch<L>) {
    for (total, friction) in batch.total_friction.iter_mut().zip(&batch.friction_impulses) {
        pair.accumulate(total, pair.load(friction));
    }
}
