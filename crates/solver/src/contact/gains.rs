//! Gains with which the points of a contact can be solved all at once.
//!
//! Solving them in turn would favour the first, and that bias alone sets a tower swaying and
//! walks a heavy body off a light one. Solved at once with the gain that suits each alone, they
//! would overshoot where they pull together. So each also takes a part of the others' changes,
//! which sets the mode in which all push alike to a gain near one, and all gains are then cut
//! until no mode overshoots by enough to grow.

use instep_math::{Real, lit};

use super::MAX_POINTS;
use crate::tuning::{MAX_BLEND, MAX_GAIN, MAX_OVERSHOOT, MIN_YIELD};

/// The impulse that changes a row's speed by one, given how much an impulse of one changes it.
#[inline]
pub(super) fn gain<R: Real>(row_yield: R) -> R {
    if row_yield < R::of(MIN_YIELD) { R::ZERO } else { row_yield.recip().min(R::of(MAX_GAIN)) }
}

/// The gain of each point, and its part of the sum of all their changes.
///
/// `yields[i][j]` is how much an impulse at one of `count` points changes the speed at another.
pub(super) fn point_gains<R: Real>(
    yields: &[[R; MAX_POINTS]; MAX_POINTS],
    count: usize,
) -> [[R; 2]; MAX_POINTS] {
    let gains: [R; MAX_POINTS] = core::array::from_fn(|point| gain(yields[point][point]));
    let total: R = gains.into_iter().sum();
    if count < 2 || total == R::ZERO {
        return gains.map(|gain| [gain, R::ZERO]);
    }
    let modes = Modes::new(yields, &gains, count, total.recip());
    // The boost and the cut depend on each other, so guess one first.
    let cut = modes.cut(modes.boost(R::ONE).min(R::ZERO));
    let boost = modes.boost(cut);
    let cut = if boost > R::ZERO || cut < R::ONE { modes.cut(boost) } else { cut };
    gains.map(|gain| [gain * cut, gain * modes.per_total * boost])
}

/// What bounds the eigenvalues of the yields times the gains.
struct Modes<R> {
    /// Points in a plane have three modes at most: one of pushing and two of tilting.
    has_three: bool,
    per_total: R,
    /// The sum of the eigenvalues, and of their squares.
    sum: R,
    squares: R,
    /// The response in its own direction to all points pushing alike, and its whole square.
    common: R,
    common_square: R,
}

impl<R: Real> Modes<R> {
    fn new(
        yields: &[[R; MAX_POINTS]; MAX_POINTS],
        gains: &[R; MAX_POINTS],
        count: usize,
        per_total: R,
    ) -> Self {
        let (mut sum, mut squares, mut common, mut common_square) =
            (R::ZERO, R::ZERO, R::ZERO, R::ZERO);
        for (point, (row, &gain)) in yields.iter().zip(gains).enumerate().take(count) {
            let mut response = R::ZERO;
            for (&coupling, &other) in row.iter().zip(gains).take(count) {
                response += coupling * other;
                squares += (coupling * other) * (coupling * gain);
            }
            sum += row[point] * gain;
            common += gain * response;
            common_square += gain * response * response;
        }
        let (common, common_square) = (common * per_total, common_square * per_total);
        Self { has_three: count > 2, per_total, sum, squares, common, common_square }
    }

    /// By what share to strengthen the common mode, so that after `cut` its gain is one.
    fn boost(&self, cut: R) -> R {
        ((self.common * cut).max(R::HALF).recip() - R::ONE).min(R::of(MAX_BLEND))
    }

    /// What to multiply the gains by, from Samuelson's bound on the largest eigenvalue.
    fn cut(&self, boost: R) -> R {
        let added = boost * self.common;
        let sum = self.sum + added;
        let squares = self.squares + R::TWO * boost * self.common_square + added * added;
        let mean = sum * if self.has_three { lit!(1.0 / 3.0) } else { R::HALF };
        let spread =
            (squares - sum * mean) * if self.has_three { lit!(2.0 / 3.0) } else { R::HALF };
        let (most, room) = (R::of(MAX_OVERSHOOT), R::of(MAX_OVERSHOOT) - mean);
        if room >= R::ZERO && spread <= room * room {
            R::ONE
        } else {
            most / (mean + spread.sqrt())
        }
    }
}
