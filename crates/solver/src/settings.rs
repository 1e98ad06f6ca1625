//! What a step is told besides its bodies and constraints.

use instep_math::{Digest, Hashed, Real, Vec3, lit};

use crate::algebra::bounded::{largest, shifted_product};
use crate::error::{Error, each_within, require, up_to};
use crate::tuning::{MAX_GRAVITY, MAX_SPEED};

/// How many constraints are solved at once. Every width gives the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum LaneWidth {
    /// The widest that this processor has. Without `std`, the widest that the build assumes.
    #[default]
    Widest,
    /// Registers of 128 bits (SSE2, NEON or wasm's), where the target has them.
    Baseline,
    /// One at a time, as on a microcontroller.
    One,
}

/// The settings of a step. Start from [`Settings::new`] and change fields.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(bound = ""))]
#[non_exhaustive]
pub struct Settings<R: Real> {
    /// In m/s². The default is 9.81 down the y axis.
    pub gravity: Vec3<R>,
    /// Steps a second, from 10 to 2,000. The default is 60.
    pub rate: u32,
    /// The fewest substeps to a step, from 1 to 32. The default is 4.
    pub substeps: u32,
    /// Slower impacts do not bounce, in m/s. The default is 1.
    #[doc(alias("restitution_threshold"))]
    pub bounce_speed: R,
    /// Whether islands may sleep. The default is true.
    pub sleep: bool,
    /// A body rests while no point of it is faster than this, in m/s. The default is 0.05.
    /// It shrinks in proportion for bodies under 25 cm across.
    pub sleep_speed: R,
    /// How long all of an island must rest before it may sleep, in s. The default is 0.5.
    pub sleep_time: R,
    /// Changes no result, so it is neither hashed nor saved.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub lane_width: LaneWidth,
    /// An island that needs a finer step doubles its substeps, as long as they stay within this,
    /// from 1 to 128. The default is 32. Set it to 1 to give every island just `substeps`.
    #[cfg_attr(feature = "serde", serde(default = "default_max_substeps"))]
    pub max_substeps: u32,
}

const fn default_max_substeps() -> u32 {
    32
}

impl<R: Real> Settings<R> {
    /// All zero bytes, for a `static` that is set up later. Not valid for a step.
    #[doc(hidden)]
    pub const ZERO: Self = Self {
        gravity: Vec3::ZERO,
        rate: 0,
        substeps: 0,
        max_substeps: 0,
        bounce_speed: R::ZERO,
        sleep: false,
        sleep_speed: R::ZERO,
        sleep_time: R::ZERO,
        lane_width: LaneWidth::Widest,
    };

    /// The default settings.
    pub fn new() -> Self {
        Self {
            gravity: Vec3::new(R::ZERO, lit!(-9.81), R::ZERO),
            rate: 60,
            substeps: 4,
            max_substeps: default_max_substeps(),
            bounce_speed: R::ONE,
            sleep: true,
            sleep_speed: lit!(0.05),
            sleep_time: R::HALF,
            lane_width: LaneWidth::Widest,
        }
    }

    /// The length of a step, in s.
    pub fn time_step(&self) -> R {
        R::from_int(self.rate as i32).recip()
    }

    /// The most times that an island may double its substeps.
    pub(crate) fn max_refinement(&self) -> u8 {
        let doublings =
            self.substeps.leading_zeros().saturating_sub(self.max_substeps.leading_zeros());
        let fits = self.substeps.wrapping_shl(doublings) <= self.max_substeps;
        doublings.saturating_sub((!fits).into()) as u8
    }

    /// Checks every field against its range.
    ///
    /// # Errors
    /// Names the first field that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        let gravity_fits = each_within(self.gravity, R::of(MAX_GRAVITY));
        require(gravity_fits, "gravity", "at most 10,000 m/s² along each axis")?;
        require((10..=2000).contains(&self.rate), "rate", "from 10 to 2,000 steps a second")?;
        require((1..=32).contains(&self.substeps), "substeps", "from 1 to 32")?;
        require((1..=128).contains(&self.max_substeps), "max_substeps", "from 1 to 128")?;
        require(up_to(self.bounce_speed, MAX_SPEED), "bounce_speed", "from 0 to 1,000 m/s")?;
        require(up_to(self.sleep_speed, MAX_SPEED), "sleep_speed", "from 0 to 1,000 m/s")?;
        let time_fits = (R::ZERO..=lit!(3600)).contains(&self.sleep_time);
        require(time_fits, "sleep_time", "from 0 to 3,600 s")
    }
}

impl<R: Real> Default for Settings<R> {
    fn default() -> Self {
        Self::new()
    }
}

impl<R: Real> Hashed for Settings<R> {
    fn hash_into(&self, digest: &mut Digest) {
        let Self {
            gravity,
            rate,
            substeps,
            bounce_speed,
            sleep,
            sleep_speed,
            sleep_time,
            max_substeps,
            lane_width: _,
        } = self;
        digest.add(gravity).add(rate).add(substeps).add(bounce_speed);
        digest.add(sleep).add(sleep_speed).add(sleep_time);
        // Left out at its default, so that worlds which never refine hash as in simulation version 1.
        if *max_substeps != default_max_substeps() {
            digest.add(max_substeps);
        }
    }
}

/// The lengths of time for the islands of one refinement, and how far they have come.
#[derive(Clone, Copy)]
pub(crate) struct Clock<R> {
    /// In s.
    pub(crate) step: R,
    /// Steps a second.
    pub(crate) step_rate: R,
    /// How many times the least number of substeps is doubled.
    pub(crate) refinement: u8,
    /// Substeps to a step.
    pub(crate) count: u32,
    /// One over `count`.
    pub(crate) substep_fraction: R,
    /// `h`, in s.
    pub(crate) substep: R,
    /// Substeps a second.
    pub(crate) substep_rate: R,
    /// The substeps that are over.
    pub(crate) done: u32,
}

impl<R: Real> Clock<R> {
    #[inline(never)]
    pub(crate) fn new(settings: &Settings<R>, refinement: u8) -> Self {
        let count = settings.substeps << (refinement % 8);
        let substeps = R::from_int(count as i32);
        let step_rate = R::from_int(settings.rate as i32);
        let substep_rate = step_rate * substeps;
        let (step, substep_fraction) = (settings.time_step(), substeps.recip());
        let substep = step * substep_fraction;
        Self {
            step,
            step_rate,
            refinement,
            count,
            substep_fraction,
            substep,
            substep_rate,
            done: 0,
        }
    }

    /// The clock of a refinement. Most steps have only one, and divisions are slow.
    #[inline]
    pub(crate) fn refined(self, settings: &Settings<R>, refinement: u8) -> Self {
        if refinement == self.refinement { self } else { Self::new(settings, refinement) }
    }

    /// Substeps a second, in an island that has not refined.
    #[inline]
    pub(crate) fn least_rate(&self) -> R {
        self.substep_rate.scale_pow2(-i32::from(self.refinement))
    }

    /// The substeps to come, with the one under way.
    pub(crate) fn substeps_left(&self) -> u32 {
        self.count.saturating_sub(self.done).max(1)
    }
}

/// A unit of mass, and the substep. With metres they give the impulses of a multibody, in which
/// its masses and inertias are of a size that `Fixed` can hold.
#[derive(Clone, Copy)]
pub(crate) struct Units<'a, R> {
    /// The unit of mass is two to this power, in kg.
    pub(crate) exponent: i32,
    pub(crate) clock: &'a Clock<R>,
}

impl<R: Real> Units<'_, R> {
    #[inline]
    fn of_product(&self, value: R, factor: R) -> R {
        match value {
            _ if value == R::ZERO => R::ZERO,
            _ if value == R::MAX => largest(),
            _ => shifted_product(value, factor, -self.exponent, largest()),
        }
    }

    /// A mass or an inertia in this unit.
    #[inline]
    pub(crate) fn mass(&self, mass: R) -> R {
        self.of_product(mass, R::ONE)
    }

    /// The impulse of a force or a torque in a substep. [`Real::MAX`] stays the most there can be.
    #[inline]
    pub(crate) fn impulse(&self, force: R) -> R {
        self.of_product(force, self.clock.substep)
    }

    /// The force or torque that gives an impulse `rate` times a second. It saturates.
    #[inline]
    pub(crate) fn force(&self, impulse: R, rate: R) -> R {
        if impulse == R::ZERO {
            R::ZERO
        } else {
            shifted_product(impulse, rate, self.exponent, R::MAX)
        }
    }
}
