//! PyBullet's motors, as a world's.

use instep_interface::{JointId, Motor, Pd, Target, View};
use instep_math::{Quat, Real, Vec3};

use super::arguments::LARGEST;
use super::clock::Clock;
use super::refusal::Outcome;
use super::rig::reachable;
use super::tree::{Coordinate, JointKind};

/// In m/s or rad/s. No joint of PyBullet goes faster.
pub(super) const MAX_SPEED: f64 = 100.0;

/// What acts on one joint. Of each vector, a joint with one axis uses `x`.
#[derive(Clone, Copy)]
pub(super) struct Drive {
    pub(super) kind: JointKind,
    pub(super) law: Law,
    pub(super) target: Coordinate,
    /// On the error in position, and on that in speed.
    pub(super) gains: [f64; 2],
    pub(super) max_speed: f64,
    /// In a step. A motor that is not told its force keeps this when the time step changes.
    pub(super) max_impulse: Vec3<f64>,
    /// A force or a torque besides the motor's, for the next step.
    pub(super) effort: Vec3<f64>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Law {
    /// Reaches the speed `v + kp e / h + kd (v* - v)` in a step of `h`, for an error `e` in position.
    Servo,
    /// Gives the effort `kp e + kd (v* - v)`.
    Spring,
}

impl Drive {
    /// What a joint starts with: a brake, or for a spherical one a servo at zero.
    pub(super) fn new(kind: JointKind) -> Self {
        let (gain, impulse) = if kind == JointKind::Spherical { (0.2, 1000.0) } else { (0.0, 1.0) };
        Self {
            kind,
            law: Law::Servo,
            target: Coordinate::ZERO,
            gains: [gain, 1.0],
            max_speed: MAX_SPEED,
            max_impulse: Vec3::splat(impulse),
            effort: Vec3::ZERO,
        }
    }

    /// Whether a joint with one axis has its motor off, which leaves a world's motor free for the effort.
    pub(super) fn is_off(&self) -> bool {
        self.max_impulse.x == 0.0
    }

    /// For a joint with one axis, in the coming step. To measure the joint is much of the cost, so that is done only as
    /// the law needs.
    pub(super) fn motor(
        &self,
        world: View<'_>,
        joint: JointId,
        clock: &Clock,
    ) -> Outcome<Option<Motor>> {
        if self.is_off() {
            let effort = Target::Effort(self.effort.x.clamp(-LARGEST, LARGEST).into());
            return Ok((self.effort.x != 0.0).then(|| Motor::new(effort, LARGEST.into())));
        }
        let ([kp, kd], goal) = (self.gains, self.target.position);
        let error = if kp == 0.0 { 0.0 } else { goal - world.joint_position(joint)?.to_f64() };
        let speed = if kd == 1.0 { 0.0 } else { world.joint_speed(joint)?.to_f64() };
        let wanted = self.wanted(Vec3::X * error, Vec3::X * speed, clock);
        Ok(Some(self.on_axis(0, goal, wanted.x, clock)))
    }

    /// For the twist and the two swings of a spherical joint.
    pub(super) fn motors(&self, now: &Coordinate, clock: &Clock) -> [Option<Motor>; 3] {
        let step = clock.substep();
        let error = now.rotation.inv_mul(self.target.rotation).to_scaled_axis();
        let next =
            now.rotation * Quat::from_scaled_axis(self.wanted(error, now.speed, clock) * step);
        let (from, goal) = (twist_and_swing(now.rotation), twist_and_swing(self.target.rotation));
        let mut change = twist_and_swing(next) - from;
        change.x -= (change.x / f64::TAU).round() * f64::TAU;
        [0, 1, 2].map(|axis| {
            let motor = || self.on_axis(axis, goal.get(axis), change.get(axis) / step, clock);
            (self.max_impulse.get(axis) > 0.0).then(motor)
        })
    }

    /// The speed that a servo asks for.
    fn wanted(&self, error: Vec3<f64>, speed: Vec3<f64>, clock: &Clock) -> Vec3<f64> {
        let ([kp, kd], most) = (self.gains, self.max_speed.min(MAX_SPEED));
        let speed = error * clock.closing_rate(kp) + speed * (1.0 - kd) + self.target.speed * kd;
        speed.map(|part| part.clamp(-most, most))
    }

    fn on_axis(&self, axis: usize, position: f64, speed: f64, clock: &Clock) -> Motor {
        let held = |speed: f64| speed.clamp(-MAX_SPEED, MAX_SPEED).into();
        let target = match self.law {
            Law::Servo => Target::Velocity(held(speed)),
            Law::Spring => {
                let position = reachable(self.kind, position);
                let mut pd = Pd::new(position, self.gains[0].into(), self.gains[1].into());
                pd.velocity = held(self.target.speed.get(axis));
                Target::Pd(pd)
            }
        };
        Motor::new(target, (self.max_impulse.get(axis) / clock.substep()).min(LARGEST).into())
    }
}

/// The positions that a world gives a joint's three turns: `rotation = swing × twist`, with the twist about X.
fn twist_and_swing(rotation: Quat<f64>) -> Vec3<f64> {
    let rotation = if rotation.w < 0.0 { -rotation } else { rotation };
    let twist = 2.0 * Real::atan2(rotation.x, rotation.w);
    Vec3 { x: twist, ..(rotation * Quat::from_rotation_x(-twist)).to_scaled_axis() }
}
