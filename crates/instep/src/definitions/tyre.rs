//! How a tyre's grip follows from its slip.

use instep_math::{Hashed, Real, Vec2, hashed_fields, lit};

use crate::base::envelope::Quantity;
use crate::base::error::Error;
use crate::base::macros::builders;

/// Three points `[slip, grip]`, in order of slip. The curve runs straight from zero through each, and
/// is level after the last. Grip is a part of the coefficient of friction.
pub type SlipCurve<R> = [[R; 2]; 3];

/// A tyre. Its two curves share one friction ellipse, so a wheel that spins or locks has little grip
/// left for a bend.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Tyre<R> {
    /// It combines with the ground's as a collider's does. The default of 2 makes a coefficient of 1
    /// with the default material.
    pub friction: R,
    /// The force against its rolling for each newton of load. The ground's
    /// [`rolling_friction`](crate::Material::rolling_friction) adds to it. Default 0.015.
    pub rolling_resistance: R,
    /// By slip ratio: how fast the tread slides forward or back, over how fast the wheel goes. By
    /// default it peaks at 0.12, and falls to 0.8.
    pub longitudinal: SlipCurve<R>,
    /// By the tangent of the slip angle. By default it peaks at 0.15, and falls to 0.85.
    pub lateral: SlipCurve<R>,
}

impl<R: Real> Default for Tyre<R> {
    fn default() -> Self {
        Self {
            friction: R::TWO,
            rolling_resistance: lit!(0.015),
            longitudinal: [[lit!(0.04), lit!(0.7)], [lit!(0.12), R::ONE], [lit!(0.6), lit!(0.8)]],
            lateral: [[lit!(0.05), lit!(0.7)], [lit!(0.15), R::ONE], [lit!(0.6), lit!(0.85)]],
        }
    }
}

impl<R: Real> Hashed for Tyre<R> {
    hashed_fields!(friction, rolling_resistance, longitudinal, lateral);
}

/// The first of a curve's highest points.
fn peak<R: Real>([first, rest @ ..]: SlipCurve<R>) -> [R; 2] {
    rest.into_iter().fold(first, |best, point| if point[1] > best[1] { point } else { best })
}

/// The grip at a slip that is past a curve's first point.
fn grip_at<R: Real>([first, middle, last]: SlipCurve<R>, slip: R) -> R {
    let ([from, low], [to, high]) = if slip < middle[0] { (first, middle) } else { (middle, last) };
    if slip >= to { high } else { low + (high - low) * ((slip - from) / (to - from)) }
}

impl<R: Real> Tyre<R> {
    builders! {
        /// Sets its [`friction`](Self::friction).
        fn with_friction(friction: R) => friction;
        /// Sets its [`rolling_resistance`](Self::rolling_resistance).
        fn with_rolling_resistance(coefficient: R) => rolling_resistance;
        /// Sets its [`longitudinal`](Self::longitudinal) curve.
        fn with_longitudinal(curve: SlipCurve<R>) => longitudinal;
        /// Sets its [`lateral`](Self::lateral) curve.
        fn with_lateral(curve: SlipCurve<R>) => lateral;
    }

    /// The length of a pair of slips, each over that at the peak of its curve (Beckman's combined slip).
    pub(crate) fn combined(&self, [ratio, angle]: [R; 2]) -> R {
        Vec2::new(ratio / peak(self.longitudinal)[0], angle / peak(self.lateral)[0]).length()
    }

    /// For each curve, as a step sees it near these `slips`: the most grip that it has, and the slip at
    /// which its secant would reach that.
    pub(crate) fn linearised(&self, slips: [R; 2]) -> [[R; 2]; 2] {
        let combined = self.combined(slips);
        [self.longitudinal, self.lateral].map(|curve @ [first, ..]| {
            let [best_slip, best_grip] = peak(curve);
            match best_slip * combined {
                slip if slip >= best_slip => [grip_at(curve, slip), best_slip],
                slip if slip > first[0] => [best_grip, slip * best_grip / grip_at(curve, slip)],
                _ => [best_grip, first[0] * best_grip / first[1]],
            }
        })
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        Quantity::Friction.check(self.friction)?;
        Quantity::RollingResistance.check(self.rolling_resistance)?;
        for curve @ [first, middle, last] in [self.longitudinal, self.lateral] {
            for [slip, grip] in curve {
                Quantity::Slip.check(slip)?;
                Quantity::TyreGrip.check(grip)?;
            }
            if first[0] >= middle[0] || middle[0] >= last[0] {
                return Err(Error::SlipCurveOrder);
            }
        }
        Ok(())
    }
}
