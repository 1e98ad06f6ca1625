//! Vectors in generalised coordinates, and the slices that callers hold them in.

use instep_math::Real;

use crate::error::{require, require_length, within};
use crate::robot::VALUE_RULE;
use crate::tolerance::{MAX_VALUE, RANGE_EXPONENT};
use crate::{Error, Posture};

pub(crate) const OVERFLOW: &str =
    "the motion is too violent: a force or an acceleration passes 5e8";

/// A speed, an acceleration or an effort for each freedom. Entries past the last joint are zero,
/// and those of a fixed base are not passed to or from the caller.
#[derive(Clone, Copy)]
pub(crate) struct Generalised<R, const N: usize> {
    /// Linear, then angular.
    pub(crate) base: [R; 6],
    pub(crate) joints: [R; N],
}

impl<R: Real, const N: usize> Generalised<R, N> {
    pub(crate) const ZERO: Self = Self { base: [R::ZERO; 6], joints: [R::ZERO; N] };

    /// The first entries of `values`, as many as there are freedoms.
    pub(crate) fn collect(
        posture: &Posture<'_, R, N>,
        values: impl IntoIterator<Item = R>,
    ) -> Self {
        let mut vector = Self::ZERO;
        vector.entries_mut(posture).zip(values).for_each(|(entry, value)| *entry = value);
        vector
    }

    /// A caller's speeds or accelerations.
    pub(crate) fn rates(posture: &Posture<'_, R, N>, rates: &[R]) -> Result<Self, Error> {
        require_length(rates.len(), posture.freedom_count())?;
        require(within(rates, MAX_VALUE), VALUE_RULE)?;
        Ok(Self::collect(posture, rates.iter().copied()))
    }

    /// A caller's efforts.
    pub(crate) fn efforts(posture: &Posture<'_, R, N>, efforts: &[R]) -> Result<Self, Error> {
        require_length(efforts.len(), posture.freedom_count())?;
        require(efforts.iter().all(|effort| effort.is_finite()), OVERFLOW)?;
        Ok(Self::collect(posture, efforts.iter().copied()))
    }

    /// Writes a caller's slice, unless an entry is out of range.
    pub(crate) fn write(&self, posture: &Posture<'_, R, N>, slice: &mut [R]) -> Result<(), Error> {
        require_length(slice.len(), posture.freedom_count())?;
        require(self.entries(posture).all(|entry| fits(entry, 0)), OVERFLOW)?;
        slice.iter_mut().zip(self.entries(posture)).for_each(|(out, entry)| *out = entry);
        Ok(())
    }

    #[inline]
    pub(crate) fn is_zero(&self) -> bool {
        self.base == [R::ZERO; 6] && self.joints == [R::ZERO; N]
    }

    pub(crate) fn joint(&self, joint: usize) -> R {
        self.joints.get(joint).copied().unwrap_or_default()
    }

    /// The entries in the order of a caller's slice.
    pub(crate) fn entries(&self, posture: &Posture<'_, R, N>) -> impl Iterator<Item = R> {
        let joints = self.joints.iter().take(posture.robot.joint_count());
        self.base.iter().take(posture.base_freedoms()).chain(joints).copied()
    }

    pub(crate) fn entries_mut(
        &mut self,
        posture: &Posture<'_, R, N>,
    ) -> impl Iterator<Item = &mut R> {
        let joints = self.joints.iter_mut().take(posture.robot.joint_count());
        self.base.iter_mut().take(posture.base_freedoms()).chain(joints)
    }

    /// Times two to a power, if that is in range.
    pub(crate) fn scaled(mut self, posture: &Posture<'_, R, N>, power: i32) -> Result<Self, Error> {
        for entry in self.entries_mut(posture) {
            require(fits(*entry, power), OVERFLOW)?;
            *entry = entry.scale_pow2(power);
        }
        Ok(self)
    }

    /// Combines each entry with that of another vector.
    pub(crate) fn zip_map(mut self, other: &Self, combine: impl Fn(R, R) -> R) -> Self {
        let entries = self.base.iter_mut().chain(&mut self.joints);
        for (entry, &other) in entries.zip(other.base.iter().chain(&other.joints)) {
            *entry = combine(*entry, other);
        }
        self
    }
}

/// Whether a value stays in range when it is multiplied by two to a power.
pub(crate) fn fits<R: Real>(value: R, power: i32) -> bool {
    value == R::ZERO || (value.is_finite() && value.exponent() + power < RANGE_EXPONENT)
}
