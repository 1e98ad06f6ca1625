//! PyBullet's time step, as steps of a world, whose rate is a whole number.

use std::ops::RangeInclusive;

use super::refusal::Outcome;

/// The steps a second that a world accepts.
const RATES: RangeInclusive<f64> = 10.0..=2000.0;
/// The share by which a time step may be rounded. Every rate of over 1,000 is within it.
const TOLERANCE: f64 = 5e-4;
/// The most steps of the world to one of PyBullet's.
const MAX_STEPS: u32 = 1 << 16;

#[derive(Clone, Copy)]
pub(super) struct Clock {
    /// As the program gave them. No substeps means one.
    pub(super) time_step: f64,
    pub(super) substeps: u32,
    /// A time step is this many of the world's, at this rate.
    pub(super) steps: u32,
    pub(super) rate: u32,
}

impl Clock {
    pub(super) const DEFAULT: Self =
        Self { time_step: 1.0 / 240.0, substeps: 0, steps: 1, rate: 240 };

    /// With the fewest steps that give a whole rate, and no fewer than the substeps unless a world is not so quick.
    pub(super) fn new(time_step: f64, substeps: u32) -> Outcome<Self> {
        let counts = (substeps.max(1)..=MAX_STEPS).chain((1..substeps).rev());
        let mut rates = counts.map(|steps| (steps, f64::from(steps) / time_step));
        let is_whole = |rate: f64| (rate.round() - rate).abs() <= TOLERANCE * rate;
        let found = rates.find(|&(_, rate)| RATES.contains(&rate.round()) && is_whole(rate));
        let (steps, rate) = found.ok_or_else(|| {
            let least = 1.0 / RATES.end();
            refusal!("`timeStep` must be from {least} s to 30 s, not {time_step}")
        })?;
        Ok(Self { time_step, substeps, steps, rate: rate.round() as u32 })
    }

    /// Per second: how fast an error shrinks by a share `gain` in each substep. Where a step of the world is longer than
    /// that, it must not pass its target.
    pub(super) fn closing_rate(&self, gain: f64) -> f64 {
        let rate = gain / self.substep();
        if self.steps < self.substeps { rate.min(self.rate.into()) } else { rate }
    }

    /// In seconds: the step that PyBullet's motors and constraints are tuned by.
    pub(super) fn substep(&self) -> f64 {
        self.time_step / f64::from(self.substeps.max(1))
    }
}
