//! The `sweep` request: when a moving shape first touches a still one.

use anyhow::Context;
use instep::ccd::{self, Motion, Moving, Options, Outcome};
use instep_import::{PlacedShape, ShapeLoader};
use instep_math::{Real, Vec3};
use serde::Deserialize;
use serde_json::{Value, json};

use super::vector;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Sweep {
    a: PlacedShape,
    b: PlacedShape,
    velocity: [f64; 3],
    #[serde(default)]
    angular_velocity: [f64; 3],
    max_time: Option<f64>,
    #[serde(default)]
    gap: f64,
    method: Option<Method>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Method {
    Closed,
    Linear,
    Conservative,
    Bilateral,
    Spheres,
}

impl Sweep {
    pub(super) fn answer<R: Real>(&self, loader: &mut ShapeLoader<R>) -> anyhow::Result<Value> {
        let (pose_a, a) = loader.load_placed(&self.a).context("a")?;
        let (pose_b, b) = loader.load_placed(&self.b).context("b")?;
        let flight = Motion::linear(pose_b, vector("velocity", self.velocity)?)
            .spinning(vector("angular_velocity", self.angular_velocity)?, Vec3::ZERO);
        let options = Options::until(self.max_time.map_or(R::MAX, R::saturating_from_f64))
            .with_gap(R::saturating_from_f64(self.gap));
        let method = match self.method {
            None => ccd::time_of_impact,
            Some(Method::Closed) => ccd::closed_form,
            Some(Method::Linear) => ccd::linear_sweep,
            Some(Method::Conservative) => ccd::conservative_advancement,
            Some(Method::Bilateral) => ccd::bilateral_advancement,
            Some(Method::Spheres) => ccd::swept_spheres,
        };
        let (a, b) = (a.shape(), b.shape());
        let outcome =
            method(&Moving::new(&a, Motion::still(pose_a)), &Moving::new(&b, flight), &options)?;

        let impact = outcome.impact();
        Ok(json!({
            "status": match outcome {
                Outcome::Miss => "miss",
                Outcome::Hit(_) => "hit",
                Outcome::Overlap(_) => "overlap",
                Outcome::Unfinished(_) => "unfinished",
            },
            "time": impact.map(|impact| impact.time.to_f64()),
            "point": impact.map(|impact| impact.point.to_f64()),
            "normal": impact.map(|impact| impact.normal.to_f64()),
            "parts": impact.map(|impact| [impact.part_a, impact.part_b]),
        }))
    }
}
