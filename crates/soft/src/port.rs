//! A rigid body as the soft bodies that touch it see it.
//!
//! Soft bodies take several substeps to one of the rigid solver's. Through those a port is a copy of the
//! body, which answers each impulse at once. The body then takes their sum, so momentum is kept.

use instep_math::Real;
use instep_math::spatial::{Spatial, SpatialMatrix};
use instep_solver::Scalar;
use instep_solver::support::{Bodies, Handle};

use crate::member::NONE;

/// All is in world axes, at the body's centre of mass.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Port<R> {
    pub body: u32,
    /// Its unit of mass is two to this power, in kg: no more than the body's, or any particle's that touches it.
    pub(crate) exponent: i32,
    /// While it is under way.
    pub(crate) handle: Option<Handle<R>>,
    /// The next of its island.
    pub(crate) next: u32,
    pub(crate) mobility: SpatialMatrix<R>,
    pub(crate) velocity: Spatial<R>,
    /// The sum of its velocities, as for a particle.
    pub(crate) travel: Spatial<R>,
    /// What it has been given in this substep of the rigid solver's.
    impulse: Spatial<R>,
    /// What all else adds to its velocity in each of ours.
    increment: Spatial<R>,
    /// The body's own travel.
    true_travel: Spatial<R>,
    /// What each substep adds to its travel, to bring that back to the body's.
    correction: Spatial<R>,
}

impl<R: Real> Port<R> {
    pub const fn new(body: u32) -> Self {
        Self {
            body,
            exponent: i32::MAX,
            handle: None,
            next: NONE,
            mobility: SpatialMatrix::ZERO,
            velocity: Spatial::ZERO,
            travel: Spatial::ZERO,
            impulse: Spatial::ZERO,
            increment: Spatial::ZERO,
            true_travel: Spatial::ZERO,
            correction: Spatial::ZERO,
        }
    }

    #[inline]
    pub(crate) fn advance(&mut self) {
        self.velocity.accumulate(self.increment);
        self.travel.accumulate(self.velocity + self.correction);
    }

    /// Applies an impulse at the centre.
    #[inline]
    pub(crate) fn push(&mut self, impulse: Spatial<R>) {
        let change = self.mobility.times(impulse);
        self.impulse.accumulate(impulse);
        self.velocity.accumulate(change);
        self.travel.accumulate(change);
    }
}

impl<R: Scalar> Port<R> {
    /// Reads the body, before `count` of our substeps. Returns whether its mobility is new.
    ///
    /// What gravity and other constraints have just done to it is spread over those substeps. All at once,
    /// a floor's warm start would throw it against the load that the floor is there to bear.
    pub(crate) fn read(
        &mut self,
        bodies: &mut Bodies<'_, '_, '_, '_, R>,
        count: R,
        is_first: bool,
    ) -> bool {
        let Some(handle) = &self.handle else { return false };
        self.increment = (bodies.velocity(handle) - self.velocity).map(|part| part / count);
        self.correction = (self.true_travel - self.travel).map(|part| part / count);
        let is_new = is_first || handle.is_link();
        if is_new {
            self.mobility = bodies.mobility(handle);
        }
        is_new
    }

    /// Gives the body what those substeps gave the port.
    pub(crate) fn write(&mut self, bodies: &mut Bodies<'_, '_, '_, '_, R>) {
        if let Some(handle) = &mut self.handle {
            bodies.push(handle, core::mem::replace(&mut self.impulse, Spatial::ZERO));
        }
    }

    /// Learns how the body did move through them.
    pub(crate) fn follow(&mut self, bodies: &Bodies<'_, '_, '_, '_, R>, count: R) {
        if let Some(handle) = &self.handle {
            self.velocity = bodies.motion(handle);
            self.true_travel.accumulate(self.velocity.scaled(count));
        }
    }
}
