//! Friction within an ellipse, for a tyre that grips by slipping and for a foot that does not.

use instep_math::{Real, Vec2, lit};

use crate::algebra::bounded::{add, held, mul};

/// Newton's method comes at the root from one side. What is left is scaled onto the ellipse.
const ROUNDS: usize = 4;

/// A law of friction for one substep. Each pair is forward, then sideways.
#[derive(Clone, Copy)]
pub(super) struct Traction<R> {
    /// `Λ`: the half axes of the ellipse of impulses.
    pub(super) limits: [R; 2],
    /// `e`: the slip, as a part of the `speed`, that would bring the impulse to that limit.
    pub(super) slips: [R; 2],
    /// `V`: how fast the wheel goes over the ground, in m/s.
    pub(super) speed: R,
}

impl<R: Real> Traction<R> {
    /// The impulses against speeds of sliding `s₀`, which each changes by its `mobility` `W`, and
    /// whether they are at the limit.
    ///
    /// The law is `λ / Λ = -s / (t e)`, where `s = s₀ + W λ` is the speed that is left. Within the
    /// ellipse `t = V`. That is a damper, which stiffens as the wheel slows, and at rest is static
    /// friction. Otherwise `t` is what brings `λ` onto the ellipse. Being implicit, it can only slow
    /// the sliding, at any step.
    #[inline]
    pub(super) fn solve(&self, sliding: [R; 2], mobility: [R; 2]) -> ([R; 2], bool) {
        let Self { limits, slips, speed } = *self;
        let reach = [mul(mobility[0], limits[0]), mul(mobility[1], limits[1])]
            .map(|reach| reach.max(R::EPSILON));
        let divisors = |t: R| [add(reach[0], mul(t, slips[0])), add(reach[1], mul(t, slips[1]))];
        let usage =
            |divisors: [R; 2]| Vec2::new(sliding[0] / divisors[0], sliding[1] / divisors[1]);

        // Neither axis alone may pass its limit, which bounds `t` from below.
        let mut t = speed;
        for ((sliding, reach), slip) in sliding.into_iter().zip(reach).zip(slips) {
            let excess = sliding.abs() - reach;
            if excess > mul(t, slip) {
                t = held(excess.saturating_div(slip));
            }
        }
        let bounded = |t| {
            let [forward, side] = divisors(t);
            [forward.max(sliding[0].abs()), side.max(sliding[1].abs())]
        };
        let mut used = usage(bounded(t));
        let is_sliding = t > speed || used.length_squared() > R::ONE;
        if is_sliding {
            for _ in 0..ROUNDS {
                let (square, [forward, side]) = (used.length_squared(), bounded(t));
                if square < lit!(1.002) {
                    break;
                }
                // Newton's step for 1 / |λ / Λ| = 1, which is nearly linear in `t`.
                let slope = add(
                    held((used.x * used.x * slips[0]).saturating_div(forward)),
                    held((used.y * used.y * slips[1]).saturating_div(side)),
                );
                let step =
                    ((square.sqrt() - R::ONE) * square).saturating_div(slope.max(R::EPSILON));
                t = add(t, held(step));
                used = usage(bounded(t));
            }
            used = used.clamp_length_max(R::ONE);
        }
        ([-mul(used.x, limits[0]), -mul(used.y, limits[1])], is_sliding)
    }
}

#[cfg(test)]
mod tests {
    use instep_math::Rng;

    use super::*;

    #[test]
    fn the_impulse_is_the_one_that_bisection_finds() {
        let mut rng = Rng::new(3);
        let mut size = |low: f64, high: f64| Real::exp(rng.range(Real::ln(low), Real::ln(high)));
        for case in 0..2000 {
            let (load, speed) =
                (size(0.001, 0.1), if case % 4 == 0 { 0.0 } else { size(0.01, 50.0) });
            let law = Traction {
                limits: [load * size(0.8, 1.2), load],
                slips: [size(0.05, 0.2), size(0.05, 0.2)],
                speed,
            };
            let (sliding, mobility) =
                ([size(0.001, 30.0), -size(0.001, 30.0)], [size(1.0, 200.0), 3.0]);
            let used = |t: f64| {
                let of = |i: usize| -sliding[i] / (mobility[i] * law.limits[i] + t * law.slips[i]);
                Vec2::new(of(0), of(1))
            };
            let (mut low, mut high) = (speed, 1e4);
            for _ in 0..60 {
                let middle = (low + high) / 2.0;
                *(if used(middle).length() > 1.0 { &mut low } else { &mut high }) = middle;
            }
            let ([forward, side], _) = law.solve(sliding, mobility);
            let found = Vec2::new(forward / law.limits[0], side / law.limits[1]);
            assert!((found - used(high)).length() < 0.02, "{found:?} against {:?}", used(high));
        }
    }
}
