//! The passes over a batch of contacts, written once for every word and width.
//!
//! Everything here is inlined into one function for each instruction set, and so has no closures
//! that the compiler might leave outside it.

use super::rows::{GripRows, PointRow};
use super::{ContactScratch, MAX_POINTS};
use crate::lanes::{Column, Lanes, Pair};
use crate::scalar::{ONE, Word};
use crate::scratch::BodyScratch;
use crate::tuning::CONTACT_SOFTNESS;

type Bodies<L> = [BodyScratch<<L as Lanes>::Word>];
type Batch<L> = ContactScratch<<L as Lanes>::Word>;
type Words<L> = Column<<L as Lanes>::Word>;

impl<L: Lanes> Pair<L> {
    /// Applies impulses along `N` directions to the velocities.
    #[inline(always)]
    fn shove<const N: usize>(&mut self, batch: &Batch<L>, impulses: [L; N]) {
        let rows = &batch.rows;
        for axis in 0..3 {
            let mut sum = impulses[0].product(self.load(&rows.directions[0][axis]));
            for (impulse, direction) in impulses[1..].iter().zip(&rows.directions[1..]) {
                sum = impulse.add_product(self.load(&direction[axis]), sum);
            }
            let (impulse, [a, b]) = (L::round(sum), &rows.linear_shares);
            self.linear[0][axis] = self.linear[0][axis] - impulse * self.load(&a[axis]);
            self.linear[1][axis] = self.linear[1][axis] + impulse * self.load(&b[axis]);
        }
    }

    #[inline(always)]
    fn turn_at(&mut self, shares: &[Words<L>; 2], row: &PointRow<Words<L>>, impulse: L) {
        self.turn(shares, [&row.levers], [impulse]);
    }

    /// The impulses that would bring every point's speed plus its bias to zero, unclamped.
    #[inline(always)]
    fn answers(
        &self,
        batch: &Batch<L>,
        impulses: &[Words<L>; MAX_POINTS],
        mut biases: [L; MAX_POINTS],
    ) -> [L; MAX_POINTS] {
        let (rows, count) = (&batch.rows, usize::from(batch.needs.points));
        let (parting, zero) = (self.linear_speed(&rows.directions[0]), self.splat(L::Word::ZERO));
        let (mut sum, mut loads) = (zero, [zero; MAX_POINTS]);
        for (((row, impulse), answer), load) in
            rows.points.iter().zip(impulses).zip(&mut biases).zip(&mut loads).take(count)
        {
            let impulse = self.load(impulse);
            let excess = (parting + self.spin_speed(&row.levers) + *answer) * self.load(&row.gain);
            *answer = impulse - excess;
            // A point that neither pushes nor wants to takes no part in the blend.
            *load = impulse.max(*answer);
            // It cannot give back more than it holds, however wide its gap.
            sum = sum + excess.min(impulse);
        }
        if count > 1 {
            for ((row, answer), &load) in
                rows.points.iter().zip(&mut biases).zip(&loads).take(count)
            {
                *answer = zero.if_less(load, *answer - sum * self.load(&row.blend), zero);
            }
        }
        biases
    }

    /// A point's impulse held to what it may be: a push, and within range.
    #[inline(always)]
    fn pushing(&self, impulse: L) -> L {
        impulse.max(self.splat(L::Word::ZERO)).min(self.splat(L::Word::IMPULSE_LIMIT))
    }

    /// The most impulse of friction under `load`. The load is capped so that no product overflows.
    #[inline(always)]
    fn grip_limit<const N: usize>(&self, rows: &GripRows<Words<L>, N>, load: L) -> L {
        (load * self.load(&rows.limit)).min(self.splat(L::Word::IMPULSE_LIMIT))
    }

    /// Solves two rows of friction against `slips`, within a disc, and applies them to the spins.
    #[inline(always)]
    fn grip(
        &mut self,
        (rows, shares): (&GripRows<Words<L>, 2>, &[Words<L>; 2]),
        [first, second]: [&mut Words<L>; 2],
        slips: [L; 2],
        load: L,
    ) -> [L; 2] {
        let (gain, limit) = (self.load(&rows.gain), self.grip_limit(rows, load));
        let mut x = self.load(first) - slips[0] * gain;
        let mut y = self.load(second) - slips[1] * gain;
        // Most contacts hold by a wide margin, and need no square root.
        let bound = x.abs() + y.abs();
        if limit.any_less(bound) {
            let [cosine, sine] = L::direction(self.access, x, y);
            let length = L::round(y.add_product(sine, x.product(cosine))).min(bound);
            x = limit.if_less(length, limit * cosine, x);
            y = limit.if_less(length, limit * sine, y);
        }
        let changes = [self.replace(first, x), self.replace(second, y)];
        self.turn(shares, rows.levers.each_ref(), changes);
        changes
    }
}

/// Applies the impulses of the last step. Later substeps need no such pass: see
/// [`BodyScratch::repeat_gain`].
#[inline(always)]
pub(crate) fn warm_start<L: Lanes>(
    access: L::Access,
    batch: &mut Batch<L>,
    bodies: &mut Bodies<L>,
) {
    let mut pair = Pair::<L>::gather(access, bodies, &batch.slots, |body| &body.velocity);
    let (rows, grips) = (&batch.rows, &batch.grips);
    let mut load = pair.splat(L::Word::ZERO);
    for (row, push) in rows.points.iter().zip(&batch.pushes).take(batch.needs.points.into()) {
        load = load + pair.load(push);
        pair.turn_at(&rows.spin_shares, row, pair.load(push));
    }
    let [along, across] = [pair.load(&grips[0]), pair.load(&grips[1])];
    pair.turn(&rows.spin_shares, rows.slide.levers.each_ref(), [along, across]);
    pair.shove(batch, [load, along, across]);
    if batch.needs.twist {
        pair.turn(&rows.spin_shares, rows.twist.levers.each_ref(), [pair.load(&grips[2])]);
    }
    if batch.needs.roll {
        pair.turn(
            &rows.spin_shares,
            batch.roll.levers.each_ref(),
            [pair.load(&grips[3]), pair.load(&grips[4])],
        );
    }
    pair.scatter(bodies, &batch.slots);
}

/// Stops each point from closing by more than its gap, and pushes overlaps apart with a spring.
#[inline(always)]
pub(crate) fn solve<L: Lanes>(access: L::Access, batch: &mut Batch<L>, bodies: &mut Bodies<L>) {
    let mut pair = Pair::<L>::gather(access, bodies, &batch.slots, |body| &body.velocity);
    let (count, zero) = (batch.needs.points.into(), pair.splat(L::Word::ZERO));
    let correction = L::fraction(pair.access, CONTACT_SOFTNESS.correction);
    let firmness = L::fraction(pair.access, CONTACT_SOFTNESS.firmness);
    let mut biases = [zero; MAX_POINTS];
    for (bias, gap) in biases.iter_mut().zip(&batch.gaps).take(count) {
        *bias = (pair.load(gap) * correction).max(pair.load(&batch.push_floor)).max(pair.load(gap));
    }
    let (answers, mut shove) = (pair.answers(batch, &batch.pushes, biases), zero);
    let points = batch.rows.points.iter().zip(&batch.gaps).zip(&mut batch.pushes);
    for (((row, gap), push), &rigid) in points.zip(&answers).take(count) {
        let impulse = zero.if_less(pair.load(gap), rigid, rigid * firmness);
        let change = pair.replace(push, pair.pushing(impulse));
        pair.turn_at(&batch.rows.spin_shares, row, change);
        shove = shove + change;
    }
    pair.shove(batch, [shove]);
    pair.scatter(bodies, &batch.slots);
}

/// Moves the gaps on by a substep, takes back the speed that the springs added, and solves friction.
///
/// The points are solved before friction, to give it its load, and again after it. Friction tips a
/// body, and if the next warm start repeats that unanswered, some stacks rock harder and harder:
/// two equal beams, or a cube under ten times its mass.
#[inline(always)]
pub(crate) fn relax<L: Lanes>(access: L::Access, batch: &mut Batch<L>, bodies: &mut Bodies<L>) {
    let moved = Pair::<L>::gather(access, bodies, &batch.slots, |body| &body.stride);
    let (count, zero) = (batch.needs.points.into(), moved.splat(L::Word::ZERO));
    let (parted, mut biases) = (moved.linear_speed(&batch.rows.directions[0]), [zero; MAX_POINTS]);
    for ((row, gap), bias) in
        batch.rows.points.iter().zip(&mut batch.gaps).zip(&mut biases).take(count)
    {
        let new_gap = moved.load(gap) + parted + moved.spin_speed(&row.levers);
        new_gap.store(access, gap);
        *bias = new_gap.max(zero);
    }

    let mut pair = Pair::<L>::gather(access, bodies, &batch.slots, |body| &body.velocity);
    for is_last in [false, true] {
        let (answers, mut shove, mut load) =
            (pair.answers(batch, &batch.pushes, biases), zero, zero);
        let points = batch.rows.points.iter().zip(&mut batch.pushes).zip(&mut batch.pushed);
        for (((row, push), pushed), &answer) in points.zip(&answers).take(count) {
            let impulse = pair.pushing(answer);
            let change = pair.replace(push, impulse);
            pair.turn_at(&batch.rows.spin_shares, row, change);
            if is_last {
                pair.tally(pushed, impulse);
            }
            (shove, load) = (shove + change, load + impulse);
        }
        if is_last {
            pair.shove(batch, [shove]);
        } else {
            let [along, across] = rub(&mut pair, batch, load);
            pair.shove(batch, [shove, along, across]);
        }
    }
    pair.scatter(bodies, &batch.slots);
}

/// Solves friction under the normal impulse `load`, and returns the change along the tangents.
#[inline(always)]
fn rub<L: Lanes>(pair: &mut Pair<L>, batch: &mut Batch<L>, load: L) -> [L; 2] {
    // Half the limit, times any coefficient, is in range.
    let half = L::fraction(pair.access, ONE / 2);
    let load = load.min(pair.splat(L::Word::IMPULSE_LIMIT) * half);
    let (rows, shares) = (&batch.rows, &batch.rows.spin_shares);
    let [along, across, twist, roll, pitch] = &mut batch.grips;
    if batch.needs.twist {
        let limit = pair.grip_limit(&rows.twist, load);
        let free =
            pair.load(twist) - pair.spin_speed(&rows.twist.levers[0]) * pair.load(&rows.twist.gain);
        let change = pair.replace(twist, free.held(limit));
        pair.turn(shares, rows.twist.levers.each_ref(), [change]);
    }
    if batch.needs.roll {
        let [first, second] = &batch.roll.levers;
        let slips = [pair.spin_speed(first), pair.spin_speed(second)];
        pair.grip((&batch.roll, shares), [roll, pitch], slips, load);
    }
    let mut slips = [load; 2];
    for (index, slip) in slips.iter_mut().enumerate() {
        *slip = pair.linear_speed(&rows.directions[index + 1]) - pair.load(&batch.drift[index])
            + pair.spin_speed(&rows.slide.levers[index]);
    }
    let changes = pair.grip((&rows.slide, shares), [along, across], slips, load);
    for (total, grip) in batch.gripped.iter_mut().zip(&batch.grips) {
        pair.tally(total, pair.load(grip));
    }
    changes
}

/// Sends each point that was struck hard enough back at its share of the speed it came with.
#[inline(always)]
pub(crate) fn bounce<L: Lanes>(access: L::Access, batch: &mut Batch<L>, bodies: &mut Bodies<L>) {
    /// Each leaves at most two thirds of the error, and commonly a quarter.
    const ROUNDS: usize = 4;
    if !batch.needs.bounce {
        return;
    }
    let before = Pair::<L>::gather(access, bodies, &batch.slots, |body| &body.initial);
    let (count, zero) = (batch.needs.points.into(), before.splat(L::Word::ZERO));
    let (restitution, floor) = (before.load(&batch.restitution), before.load(&batch.bounce_floor));
    let parting = before.linear_speed(&batch.rows.directions[0]);
    let (mut biases, mut hardest) = ([zero; MAX_POINTS], zero);
    let points = batch.rows.points.iter().zip(&batch.pushed).zip(&batch.gaps);
    for (bias, ((row, pushed), gap)) in biases.iter_mut().zip(points).take(count) {
        let (speed, pushed) = (parting + before.spin_speed(&row.levers), before.load(pushed));
        let struck = speed.if_less(floor, speed * restitution, zero);
        *bias = zero.if_less(pushed, struck, before.load(gap).max(zero));
        hardest = hardest.min(*bias);
    }
    if !hardest.any_less(zero) {
        return;
    }

    let mut pair = Pair::<L>::gather(access, bodies, &batch.slots, |body| &body.velocity);
    for _ in 0..ROUNDS {
        let (answers, mut shove) = (pair.answers(batch, &batch.pushed, biases), zero);
        let points = batch.rows.points.iter().zip(&mut batch.pushed);
        for ((row, pushed), &answer) in points.zip(&answers).take(count) {
            let impulse = hardest.if_less(zero, pair.pushing(answer), pair.load(pushed));
            let change = pair.replace(pushed, impulse);
            pair.turn_at(&batch.rows.spin_shares, row, change);
            shove = shove + change;
        }
        pair.shove(batch, [shove]);
    }
    pair.scatter(bodies, &batch.slots);
}
