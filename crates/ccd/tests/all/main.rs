//! Sweeps against closed forms, against each other, and against dense sampling in `f64`.

mod known;
mod sampled;

use instep_ccd::{
    Moving, Options, Outcome, SweepError, bilateral_advancement, conservative_advancement,
};
use instep_math::{Real, Vec3};

type Method<R> = fn(&Moving<R>, &Moving<R>, &Options<R>) -> Result<Outcome<R>, SweepError>;

fn spinning_methods<R: Real>() -> [(&'static str, Method<R>); 2] {
    [("conservative", conservative_advancement), ("bilateral", bilateral_advancement)]
}

fn real<R: Real>(value: f64) -> R {
    R::saturating_from_f64(value)
}

fn vector<R: Real>(x: f64, y: f64, z: f64) -> Vec3<R> {
    Vec3::new(x, y, z).map(real)
}
