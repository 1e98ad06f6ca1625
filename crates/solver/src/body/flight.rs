//! What happens to a body in a step, before and after its constraints have their say.

use instep_math::{Quat, Real, Vec3};

use super::rotation::{rotation_by, tumbled};
use super::{Body, BodyKind, unlocked};
use crate::scalar::Scalar;
use crate::scratch::{BodyScratch, from_motion, to_motion};
use crate::settings::{Clock, Settings};
use crate::tuning::{MAX_SPEED, PER_FULL_SIZE};

/// `velocity` after `time` of decay at `rate`, by an implicit step.
#[inline]
fn damped<R: Real>(velocity: Vec3<R>, rate: R, time: R) -> Vec3<R> {
    if rate == R::ZERO {
        return velocity;
    }
    // Floats would otherwise decay into subnormal numbers, which some processors are slow at.
    let kept = velocity.mul_toward_zero((R::ONE + rate * time).recip());
    if kept.exponent() < -60 { Vec3::ZERO } else { kept }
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
        let gain = (self.acceleration + gravity * self.gravity_scale) * clock.step;
        self.acceleration = unlocked(gain, self.locks.linear);
        if self.acceleration.exponent() >= 10 {
            self.acceleration = self.acceleration.clamp_length_max(most);
        }
        if self.angular_acceleration != Vec3::ZERO {
            let gain = unlocked(self.angular_acceleration * clock.step, self.locks.angular);
            self.angular_acceleration = gain.clamp_length_max(most / self.mass.extent());
        }
        true
    }

    /// No component of its velocity or its surface's reaches two to this power in free flight.
    pub(crate) fn peak_exponent(&self) -> i32 {
        let linear = self.velocity.abs() + self.acceleration.abs();
        let angular = self.angular_velocity.abs() + self.angular_acceleration.abs();
        linear.max_element().max(angular.max_element() * self.mass.extent()).exponent() + 1
    }

    /// Writes its velocity, and the gain of each substep, for the lanes.
    pub(crate) fn enter_lanes(&self, slot: &mut BodyScratch<R::Word>, clock: &Clock<R>) {
        let Some(basis) = self.basis_in_step() else { return };
        let spin_gain = if self.angular_acceleration == Vec3::ZERO {
            Vec3::ZERO
        } else {
            basis.spin(self.angular_acceleration) * clock.share
        };
        slot.start(
            to_motion(self.velocity, basis.spin(self.angular_velocity), slot.bits()),
            to_motion(self.acceleration * clock.share, spin_gain, slot.bits()),
            clock.count,
        );
    }

    /// Adds a change of velocity and of angular velocity that the lanes could not carry.
    pub(crate) fn add_late_change(&mut self, [linear, angular]: [Vec3<R>; 2]) {
        self.acceleration += linear;
        self.angular_acceleration += angular;
    }

    /// Ends the step of a body that was in the lanes. `turned` is its rotation over the step, if
    /// its joints have tracked that.
    pub(crate) fn leave_lanes(
        &mut self,
        slot: &BodyScratch<R::Word>,
        turned: Option<Quat<R>>,
        clock: &Clock<R>,
    ) {
        let Some(basis) = self.basis_in_step() else { return };
        // The lanes give only what the constraints changed, so the rest keeps its full precision.
        let (push, twist) = from_motion(&slot.constraint_change(), slot.bits());
        let (travel, spin) = from_motion::<R>(&slot.travel, slot.bits());
        let twist = basis.angular_velocity(twist);
        let turn = basis.angular_velocity(spin * clock.share) * clock.step;
        self.acceleration += push;
        self.angular_acceleration += twist;
        self.advance(travel * clock.share * clock.step, turn, turned, clock);
    }

    /// Ends the step of a body that nothing acted on, as the substeps would have.
    pub(crate) fn fly(&mut self, clock: &Clock<R>) {
        let weight = (R::ONE + clock.share) * R::HALF;
        let travel = (self.velocity + self.acceleration * weight) * clock.step;
        let turn = (self.angular_velocity + self.angular_acceleration * weight) * clock.step;
        self.advance(travel, turn, None, clock);
    }

    fn advance(
        &mut self,
        travel: Vec3<R>,
        turn: Vec3<R>,
        turned: Option<Quat<R>>,
        clock: &Clock<R>,
    ) {
        self.velocity += core::mem::replace(&mut self.acceleration, Vec3::ZERO);
        self.angular_velocity += core::mem::replace(&mut self.angular_acceleration, Vec3::ZERO);
        self.constrain();
        let farthest = R::of(MAX_SPEED) * clock.step;
        let is_far = travel.abs().max_element() > farthest * R::HALF;
        self.pose.position += if is_far { travel.clamp_length_max(farthest) } else { travel };
        if turn == Vec3::ZERO && turned.is_none() {
            return;
        }
        let tumbles = self.kind == BodyKind::Dynamic && self.locks.angular == [false; 3];
        if tumbles && !self.mass.is_isotropic() {
            self.tumble(turn, turned, clock);
        } else {
            let turned = turned.unwrap_or_else(|| rotation_by(turn));
            self.pose.rotation = (turned * self.pose.rotation).renormalize();
        }
        if self.has_left_datum() {
            self.datum = self.pose.rotation;
            self.revision = self.revision.wrapping_add(1);
            self.renew_basis();
        }
    }

    /// Turns a body whose spin changes as it turns.
    fn tumble(&mut self, turn: Vec3<R>, turned: Option<Quat<R>>, clock: &Clock<R>) {
        let Some(basis) = self.basis_in_step() else { return };
        let rotation = self.pose.rotation;
        let before = rotation.inverse_mul_vec3(self.angular_velocity);
        let spin = before.component_mul(basis.radii);
        let change = (tumbled(spin, basis.radii, basis.inverse_radii, clock.step) - spin)
            .component_mul(basis.inverse_radii);
        // Turning at the mean spin keeps the momentum's direction. A joint would be torn by it.
        let turned = turned
            .unwrap_or_else(|| rotation_by(turn + rotation * (change * (clock.step * R::HALF))));
        self.pose.rotation = (turned * rotation).renormalize();
        self.angular_velocity = self.pose.rotation * (before + change);
        self.constrain();
    }

    fn has_left_datum(&self) -> bool {
        let (now, then) = (self.pose.rotation, self.datum);
        let half_angle = (now.xyz() - then.xyz()).abs().max_element().max((now.w - then.w).abs());
        (half_angle + half_angle) * self.mass.extent() > self.tolerance()
    }

    /// Counts a step of rest or restarts the count, given how far it moved from `before`.
    pub(crate) fn count_rest(&mut self, before: Vec3<R>, settings: &Settings<R>, clock: &Clock<R>) {
        let rests = if self.kind == BodyKind::Dynamic {
            let extent = self.mass.extent();
            let limit =
                settings.sleep_speed.min(settings.sleep_speed * extent * R::of(PER_FULL_SIZE));
            // A body being pushed out of an overlap moves without any velocity.
            let creep = (self.pose.position - before).abs().max_element();
            let spin = self.angular_velocity.abs().max_element() * extent;
            self.velocity.abs().max_element() + spin <= limit && creep <= limit * clock.step
        } else {
            self.velocity == Vec3::ZERO && self.angular_velocity == Vec3::ZERO
        };
        self.rest_steps = if rests { self.rest_steps.saturating_add(1) } else { 0 };
    }
}
