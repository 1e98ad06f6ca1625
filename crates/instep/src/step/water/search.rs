//! Solves `y = f(W y)` in three unknowns, where `f` is the force of a potential and `W` a mobility.
//!
//! That is the minimum of a function whose gradient is known, so it is found by nonlinear conjugate
//! gradients (Polak-Ribière), with `W` as the preconditioner. Every step goes downhill, so a search
//! that is cut short is still stable.

use instep_math::{Mat3, Real, Vec3, Wide};

/// No speed here passes two to this power, in m/s: a thousand times what a body can reach, and small
/// enough that a product of two fits the wide form of `Fixed`.
const SPEED_EXPONENT: i32 = 20;

/// Three would do for a linear force. The rest allow for edges that enter and leave the water.
const MOST_DIRECTIONS: u32 = 8;

/// A bracket halves at least once in three trials, and so by a thousand in these.
const MOST_TRIALS: u32 = 30;

/// A search ends when the square of its residual has fallen by two to this power.
const RESIDUAL_BITS: i32 = 20;

/// A line search ends when its slope has fallen by two to this power.
const SLOPE_BITS: i32 = 4;

pub(super) fn held<R: Real>(value: R) -> R {
    let most = R::ONE.scale_pow2(SPEED_EXPONENT);
    value.clamp(-most, most)
}

/// `sum + vector factor`, each term and the result [`held`].
pub(super) fn plus_scaled<R: Real>(sum: Vec3<R>, vector: Vec3<R>, factor: R) -> Vec3<R> {
    sum.zip_map(vector, |sum, part| held(sum + held(part.saturating_mul(factor))))
}

pub(super) fn held_dot<R: Real>(a: Vec3<R>, b: Vec3<R>) -> R {
    held(a.dot_wide(b).saturating_narrow())
}

/// For a symmetric matrix.
pub(super) fn times<R: Real>(matrix: &Mat3<R>, vector: Vec3<R>) -> Vec3<R> {
    Vec3::from_array(matrix.to_cols().map(|column| held_dot(column, vector)))
}

/// `part / whole`, from 0 to 1.
fn share<R: Real>(part: R::Wide, whole: R::Wide) -> R {
    match part {
        _ if part <= Wide::ZERO => R::ZERO,
        _ if part >= whole => R::ONE,
        _ => part.ratio(whole),
    }
}

pub(super) struct Search<'a, R: Real> {
    pub(super) mobility: &'a Mat3<R>,
    pub(super) force: &'a dyn Fn(Vec3<R>) -> Vec3<R>,
    /// The most that one trial may add to each component of `W y`.
    pub(super) furthest: Vec3<R>,
    /// A smaller change of `W y` is lost in rounding.
    pub(super) resolution: R,
}

impl<R: Real> Search<'_, R> {
    /// Finds `y`, given `f(0)`.
    pub(super) fn solve(&self, mut residual: Vec3<R>) -> Vec3<R> {
        let product = |a: Vec3<R>, b| a.dot_wide(times(self.mobility, b));
        let (mut found, mut direction) = (Vec3::ZERO, residual);
        let enough = product(residual, residual).scale_pow2(-RESIDUAL_BITS);
        for _ in 0..MOST_DIRECTIONS {
            // A force that does not stiffen would have its solution this far along.
            let whole =
                direction * share(product(residual, direction), product(direction, direction));
            let limits = self.furthest.zip_map(times(self.mobility, whole), |most, part| {
                share::<R>(most.widen(), part.abs().widen())
            });
            let Some((next, left, is_resolved)) =
                self.along(found, whole * limits.min_element(), residual)
            else {
                break;
            };
            found = next;
            if !is_resolved || product(left, left) <= enough {
                break;
            }
            let kept = share(product(left - residual, left), product(residual, residual));
            (direction, residual) = (plus_scaled(left, direction, kept), left);
            // A line search that overshot can leave that uphill, or nearly level.
            if product(left, direction) < product(left, left).scale_pow2(-1) {
                direction = left;
            }
        }
        found
    }

    /// Goes along a `stride` until the residual is square to it, by false position, and by bisection
    /// where that stalls. Returns the place, its residual, and whether to go on could still help.
    fn along(
        &self,
        start: Vec3<R>,
        stride: Vec3<R>,
        residual: Vec3<R>,
    ) -> Option<(Vec3<R>, Vec3<R>, bool)> {
        let motion = times(self.mobility, stride);
        let trial = |fraction: R| {
            let place = plus_scaled(start, stride, fraction);
            let residual = ((self.force)(times(self.mobility, place)) - place).map(held);
            (place, residual, residual.dot_wide(motion))
        };
        let first = Some(residual.dot_wide(motion)).filter(|&slope| slope > Wide::ZERO)?;
        let (mut place, mut residual, slope) = trial(R::ONE);
        if slope >= Wide::ZERO {
            return Some((place, residual, true));
        }
        let (mut low, mut high, mut sides) = ((R::ZERO, first), (R::ONE, slope), [None; 2]);
        for _ in 0..MOST_TRIALS {
            let is_stalled = sides[0].is_some() && sides[0] == sides[1];
            let part = if is_stalled { R::HALF } else { share(low.1, low.1 - high.1) };
            let slope;
            let fraction = low.0.lerp(high.0, part);
            (place, residual, slope) = trial(fraction);
            if slope.abs() <= first.scale_pow2(-SLOPE_BITS) {
                return Some((place, residual, true));
            }
            let is_short = slope > Wide::ZERO;
            *(if is_short { &mut low } else { &mut high }) = (fraction, slope);
            sides = [sides[1], Some(is_short)];
            if (high.0 - low.0) * motion.abs().max_element() <= self.resolution {
                break;
            }
        }
        Some((place, residual, false))
    }
}
