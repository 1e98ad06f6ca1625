//! Integrates a body over a step, by semi-implicit (symplectic) Euler.
//!
//! ```text
//! v = v / (1 + c Δt)         damping at the rate c, once for the step Δt
//! v = v + h a + impulses     in each substep h
//! x = x + h v                likewise
//! q = exp(θ / 2) q           θ = Σ h ω: once for the step
//! ```
//!
//! The gyroscopic term is integrated apart, once for the step: see [`integrate_gyroscopic`].
//! A link of a multibody turns in every substep, and only begins and ends its step here.

use instep_math::{Pose, Quat, Real, Vec3};

use super::rotation::{integrate_gyroscopic, median, rotation_by};
use super::{Basis, Body, BodyKind, unlocked};
use crate::algebra::Spatial;
use crate::scalar::Scalar;
use crate::scratch::{BodyScratch, Velocity, from_velocity, to_velocity};
use crate::settings::{Clock, Settings};
use crate::tuning::{MAX_SPEED, PER_FULL_SIZE, STEADY_TURN_EXPONENT};

/// `v / (1 + rate time)`: an implicit Euler step of `dv/dt = -rate v`, which is stable at any rate.
#[inline]
fn damped<R: Real>(velocity: Vec3<R>, rate: R, time: R) -> Vec3<R> {
    if rate == R::ZERO {
        return velocity;
    }
    normal(velocity.mul_toward_zero((R::ONE + rate * time).recip()))
}

/// Floats would otherwise decay into subnormal numbers, which some processors are slow at.
#[inline]
fn normal<R: Real>(velocity: Vec3<R>) -> Vec3<R> {
    if velocity.exponent() < -60 { Vec3::ZERO } else { velocity }
}

impl<R: Scalar> Body<R> {
    /// Applies damping, and turns the accelerations into the step's change of velocity, which
    /// they hold until [`Self::advance`]. Returns whether the body can move in this step.
    pub(crate) fn begin_step(&mut self, gravity: Vec3<R>, clock: &Clock<R>) -> bool {
        if self.basis.0.is_none() {
            self.renew_basis();
        }
        if self.kind != BodyKind::Dynamic {
            (self.acceleration, self.angular_acceleration) = (Vec3::ZERO, Vec3::ZERO);
            return self.velocity != Vec3::ZERO || self.angular_velocity != Vec3::ZERO;
        }
        self.velocity = damped(self.velocity, self.damping[0], clock.step);
        self.angular_velocity = damped(self.angular_velocity, self.damping[1], clock.step);
        // Twice the limit reverses the fastest body, so more could make no difference.
        let most = R::of(MAX_SPEED) * R::TWO;
        let increment = (self.acceleration + gravity * self.gravity_scale) * clock.step;
        self.acceleration = unlocked(increment, self.locks.linear);
        if self.acceleration.exponent() >= 10 {
            self.acceleration = self.acceleration.clamp_length_max(most);
        }
        if self.angular_acceleration != Vec3::ZERO {
            let increment = unlocked(self.angular_acceleration * clock.step, self.locks.angular);
            self.angular_acceleration = increment.clamp_length_max(most / self.mass.extent());
        }
        true
    }

    /// No component of its velocity or its surface's reaches two to this power, while it gains an
    /// `increment`.
    pub(crate) fn peak_exponent(&self, increment: Spatial<R>) -> i32 {
        let linear = self.velocity.abs() + increment.linear.abs();
        let angular = self.angular_velocity.abs() + increment.angular.abs();
        linear.max_element().max(angular.max_element() * self.mass.extent()).exponent() + 1
    }

    /// Writes its velocity, and its increment in each substep, for the lanes.
    pub(crate) fn enter_lanes(&self, slot: &mut BodyScratch<R::Word>, clock: &Clock<R>) {
        let Some(basis) = self.basis_in_step() else { return };
        let velocity = to_velocity(self.velocity, basis.spin(self.angular_velocity), slot.bits());
        slot.start(velocity, self.substep_increment(basis, slot.bits(), clock));
    }

    /// Has it enter its next substep under gravity and forces alone.
    pub(crate) fn drop_warm_start(&self, slot: &mut BodyScratch<R::Word>, clock: &Clock<R>) {
        if let Some(basis) = self.basis_in_step() {
            slot.drop_warm_start(self.substep_increment(basis, slot.bits(), clock));
        }
    }

    #[cfg_attr(lanes, inline(always))]
    fn substep_increment(
        &self,
        basis: &Basis<R>,
        bits: u32,
        clock: &Clock<R>,
    ) -> Velocity<R::Word> {
        let spin = if self.angular_acceleration == Vec3::ZERO {
            Vec3::ZERO
        } else {
            basis.spin(self.angular_acceleration) * clock.substep_fraction
        };
        to_velocity(self.acceleration * clock.substep_fraction, spin, bits)
    }

    /// Takes a slot for an impact, in which no time passes.
    pub(crate) fn begin_impact(&mut self, slot: &mut BodyScratch<R::Word>, number: u32) {
        let basis = self.basis();
        (self.basis.0, self.slot.0) = (Some(basis), number);
        let velocity = to_velocity(self.velocity, basis.spin(self.angular_velocity), slot.bits());
        slot.start(velocity, BodyScratch::EMPTY.velocity);
    }

    /// Takes on what the impact did in the lanes, and what it is `owed` besides.
    pub(crate) fn end_impact(&mut self, slot: &BodyScratch<R::Word>, owed: [Vec3<R>; 2]) {
        let change = slot.constraint_change(BodyScratch::EMPTY.velocity, 0);
        let (linear, spin) = from_velocity(&change, slot.bits());
        self.add_velocity(linear + owed[0]);
        self.add_angular_velocity(self.basis().angular_velocity(spin) + owed[1]);
        self.slot.0 = 0;
    }

    /// Its pose and its angular velocity after `time` seconds of free motion, or before if negative.
    #[doc(hidden)]
    #[inline(never)]
    pub fn after(&self, time: R) -> (Pose<R>, Vec3<R>) {
        let (rotation, angular_velocity) = match self.angular_velocity == Vec3::ZERO {
            true => (self.pose.rotation, Vec3::ZERO),
            false => self.turned(self.angular_velocity * time, time),
        };
        (Pose::new(self.pose.position + self.velocity * time, rotation), angular_velocity)
    }

    /// The pose of [`after`](Self::after). Through a small turn, the spin is taken as steady.
    #[doc(hidden)]
    #[inline]
    pub fn pose_after(&self, time: R) -> Pose<R> {
        let turn = self.angular_velocity * time;
        if turn.exponent() >= STEADY_TURN_EXPONENT {
            return self.after(time).0;
        }
        Pose::new(self.pose.position + self.velocity * time, rotation_by(turn) * self.pose.rotation)
    }

    /// Roughly the fastest that its spin moves its surface, in m/s.
    fn surface_speed(&self) -> R {
        self.angular_velocity.abs().max_element() * self.mass.extent()
    }

    /// Moves it to the end of the step.
    pub(crate) fn end_step(
        &mut self,
        slot: &BodyScratch<R::Word>,
        settings: &Settings<R>,
        clock: &Clock<R>,
    ) {
        let [travel, turn] = if slot.links.is_constrained && self.is_movable() {
            self.leave_lanes(slot, clock)
        } else {
            self.free_motion(clock)
        };
        self.shaken = self.shaken.saturating_sub(1);
        self.advance(travel, turn, clock);
        self.count_rest(travel, settings, clock);
    }

    /// What gravity and forces add to its velocity over the step under way.
    pub(crate) fn increment(&self) -> Spatial<R> {
        Spatial { linear: self.acceleration, angular: self.angular_acceleration }
    }

    /// Ends the step as a link, where its multibody has taken it.
    pub(crate) fn arrive(
        &mut self,
        (travel, rotation): (Vec3<R>, Quat<R>),
        velocity: Spatial<R>,
        settings: &Settings<R>,
        clock: &Clock<R>,
    ) {
        self.stop();
        (self.velocity, self.angular_velocity) =
            (normal(velocity.linear), normal(velocity.angular));
        (self.pose.position, self.pose.rotation) = (self.pose.position + travel, rotation);
        self.follow_reference();
        self.count_rest(travel, settings, clock);
    }

    /// Adds a change of velocity and of angular velocity that the lanes could not carry.
    pub(crate) fn add_deferred_change(&mut self, [linear, angular]: [Vec3<R>; 2]) {
        self.velocity += linear;
        self.angular_velocity += angular;
    }

    /// Takes on what the constraints did, and returns its travel and its turn.
    #[inline]
    fn leave_lanes(&mut self, slot: &BodyScratch<R::Word>, clock: &Clock<R>) -> [Vec3<R>; 2] {
        let Some(basis) = self.basis_in_step() else { return [Vec3::ZERO; 2] };
        // The lanes give only what the constraints changed, so the rest keeps its full precision.
        let increment = self.substep_increment(basis, slot.bits(), clock);
        let change = slot.constraint_change(increment, clock.count);
        let (linear, angular) = from_velocity(&change, slot.bits());
        let (travel, spin) = from_velocity::<R>(&slot.travel, slot.bits());
        let turn = basis.angular_velocity(spin * clock.substep_fraction) * clock.step;
        self.angular_acceleration += basis.angular_velocity(angular);
        self.acceleration += linear;
        [travel * clock.substep_fraction * clock.step, turn]
    }

    /// The travel and turn of an unconstrained body: the sum of `n` substeps in closed form,
    /// `Δx = Δt (v + Δv (n + 1) / (2 n))`.
    fn free_motion(&self, clock: &Clock<R>) -> [Vec3<R>; 2] {
        let weight = (R::ONE + clock.substep_fraction) * R::HALF;
        [
            (self.velocity + self.acceleration * weight) * clock.step,
            (self.angular_velocity + self.angular_acceleration * weight) * clock.step,
        ]
    }

    fn advance(&mut self, travel: Vec3<R>, turn: Vec3<R>, clock: &Clock<R>) {
        self.velocity += core::mem::replace(&mut self.acceleration, Vec3::ZERO);
        self.angular_velocity += core::mem::replace(&mut self.angular_acceleration, Vec3::ZERO);
        self.constrain();
        let farthest = R::of(MAX_SPEED) * clock.step;
        let is_far = travel.abs().max_element() > farthest * R::HALF;
        self.pose.position += if is_far { travel.clamp_length_max(farthest) } else { travel };
        if turn == Vec3::ZERO {
            return;
        }
        let (rotation, angular_velocity) = self.turned(turn, clock.step);
        self.pose.rotation = rotation;
        if angular_velocity != self.angular_velocity {
            self.set_angular_velocity(angular_velocity);
        }
        self.follow_reference();
    }

    /// Its rotation and angular velocity after a `time` in which that would take it through `turn`.
    ///
    /// A free body turns about its angular momentum `L` at the rate `|L| / Iₘ`, and about each of its
    /// own axes at `ωᵢ (1 - Iᵢ / Iₘ)`, where `m` is the middle one. For a body with an axis of symmetry
    /// that is exact, however fast it spins.
    #[cfg_attr(lanes, inline(always))]
    fn turned(&self, turn: Vec3<R>, time: R) -> (Quat<R>, Vec3<R>) {
        let (start, radii) = (self.pose.rotation, self.mass.radii);
        let Some([before, change]) = self.gyroscopic(start, self.angular_velocity, time) else {
            return ((rotation_by(turn) * start).renormalize(), self.angular_velocity);
        };
        if turn.exponent() < STEADY_TURN_EXPONENT {
            // The midpoint rule, which is as good as that, and quicker.
            let mean = start.inverse_mul_vec3(turn) + change * (time * R::HALF);
            let rotation = (start * rotation_by(mean)).renormalize();
            return (rotation, rotation * (before + change));
        }
        let per_middle = median(self.basis().inverse_radii);
        let parts =
            (radii * per_middle).map(|ratio| R::ONE - ratio.min(R::TWO) * ratio.min(R::TWO));
        let own = start.inverse_mul_vec3(turn).component_mul(parts);
        let mean = own + (change * (time * R::HALF)).component_mul(parts);
        let rotation = (rotation_by(turn - start * own) * start * rotation_by(mean)).renormalize();
        (rotation, rotation * (before + change))
    }

    /// Unless it has no gyroscopic torque: an angular velocity in its own axes at `rotation`, and
    /// the change in that over `time`.
    #[inline]
    pub(crate) fn gyroscopic(
        &self,
        rotation: Quat<R>,
        angular_velocity: Vec3<R>,
        time: R,
    ) -> Option<[Vec3<R>; 2]> {
        let is_free = self.kind == BodyKind::Dynamic && self.locks.angular == [false; 3];
        let basis = (is_free && !self.mass.is_isotropic()).then(|| self.basis())?;
        let before = rotation.inverse_mul_vec3(angular_velocity);
        let spin = before.component_mul(basis.radii);
        let change = integrate_gyroscopic(spin, basis.radii, basis.inverse_radii, time) - spin;
        Some([before, change.component_mul(basis.inverse_radii)])
    }

    /// Takes its rotation as the reference, if it has turned too far from the last one.
    #[inline]
    fn follow_reference(&mut self) {
        let (now, then) = (self.pose.rotation, self.reference);
        let half_angle = (now.xyz() - then.xyz()).abs().max_element().max((now.w - then.w).abs());
        if (half_angle + half_angle) * self.mass.extent() > self.tolerance() {
            self.reference = now;
            self.revision = self.revision.wrapping_add(1);
            self.renew_basis();
        }
    }

    /// Counts a step of rest or restarts the count, given how far it moved.
    pub(crate) fn count_rest(&mut self, travel: Vec3<R>, settings: &Settings<R>, clock: &Clock<R>) {
        if !settings.sleep {
            return;
        }
        let rests = if self.kind == BodyKind::Dynamic {
            let extent = self.mass.extent();
            let limit =
                settings.sleep_speed.min(settings.sleep_speed * extent * R::of(PER_FULL_SIZE));
            // A body being pushed out of an overlap moves without any velocity.
            let creep = travel.abs().max_element();

            self.velocity.abs().max_element() + self.surface_speed() <= limit
                && creep <= limit * clock.step
        } else {
            self.velocity == Vec3::ZERO && self.angular_velocity == Vec3::ZERO
        };
        self.rest_steps = if rests { self.rest_steps.saturating_add(1) } else { 0 };
    }
}
