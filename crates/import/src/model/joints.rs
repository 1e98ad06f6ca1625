//! A model's joints as a world defines them.

use instep::{Coupling, Freedom, Joint, JointId, JointKind, Motor, Mount, Pd, Target};
use instep_ik::{Link, Robot};
use instep_math::{Pose, Quat, Real, Vec3};

use super::layout::{JointLayout, Span};
use super::plan::body_id;
use super::scalar::{pose_to_scalar, to_scalar};
use super::{MAX_LINKS, Model};
use crate::description::{Actuator, Dynamics, Loop, Motion, Spring};

/// In m or rad: how far rounding may carry a mimic joint past a limit that binds its leader.
const LIMIT_TOLERANCE: f64 = 1e-6;

impl Model {
    /// `positions` are by link.
    #[inline(never)]
    pub(super) fn planned_joints<R: Real>(&self, positions: &[R]) -> Vec<Joint<R>> {
        let (contrary, has_loops) = (self.contrary_mimics(), self.has_loops());
        let freedom = |link: usize, position: R| {
            let mut freedom =
                freedom(&to_scalar(&self.links[link]), &self.details[link].dynamics, position);
            freedom.limits = freedom.limits.filter(|_| !contrary.contains(&link));
            // From where it is assembled, a linkage may have no way into such a range.
            if let (true, Some([lower, upper])) = (has_loops, &mut freedom.limits) {
                let reference = R::saturating_from_f64(self.details[link].reference);
                (*lower, *upper) = (reference.min(*lower), reference.max(*upper));
            }
            freedom
        };
        let mut joints = Vec::new();
        for JointLayout { bodies, span, .. } in &self.joints {
            let (kind, frames, angle) = match *span {
                Span::Axis(link) => {
                    let (axis, position) =
                        (to_scalar::<R>(&self.links[link]).axis, positions[link]);
                    let frames = self.frames(link, link, Quat::from_rotation_arc(Vec3::X, axis));
                    match self.links[link].kind {
                        instep_ik::JointKind::Prismatic => {
                            (JointKind::Slider(freedom(link, position)), frames, None)
                        }
                        _ => (JointKind::Hinge(freedom(link, position)), frames, Some(position)),
                    }
                }
                Span::Ball { first, twist } => {
                    let angles =
                        twist_and_swing(twist, [0, 1, 2].map(|axis| positions[first + axis]));
                    let turns = [0, 1, 2]
                        .map(|slot| (twist + slot) % 3)
                        .map(|axis| freedom(first + axis, angles[axis]));
                    (
                        ball(turns),
                        self.frames(first, first + 2, twist_frame(twist)),
                        Some(angles[twist]),
                    )
                }
                Span::Loop(ref closing) => {
                    (loop_kind(closing), closing.frames.map(pose_to_scalar), None)
                }
            };
            let mut joint = Joint::new(bodies.map(body_id), kind, Mount::Local(frames));
            // What hangs from the world itself still stands on its floor.
            (joint.angle, joint.collide) =
                (angle, bodies.iter().any(|&body| self.is_the_world(body)));
            joint.coupling = self.coupling(span);
            joints.push(joint);
        }
        joints
    }

    /// The frames, on its two bodies, of the joint whose axes are the links from `first` to `last`.
    fn frames<R: Real>(&self, first: usize, last: usize, turn: Quat<R>) -> [Pose<R>; 2] {
        let on_body = |link: usize| pose_to_scalar::<R>(self.details[link].frame);
        let (Link { parent, origin, .. }, turn) = (self.links[first], Pose::from_rotation(turn));
        [on_body(parent.unwrap_or(0)) * pose_to_scalar(origin) * turn, on_body(last) * turn]
    }

    fn coupling<R: Real>(&self, span: &Span) -> Option<Coupling<R, JointId>> {
        let Span::Axis(link) = *span else { return None };
        let mimic = to_scalar::<R>(&self.links[link]).mimic?;
        let leads =
            |joint: &JointLayout| matches!(joint.span, Span::Axis(link) if link == mimic.leader);
        let leader = JointId::from_bits(self.joints.iter().position(leads)? as u64);
        Some(Coupling::new(leader, mimic.multiplier, mimic.offset))
    }

    /// The mimic joints whose limits would leave their leader no range, as when a mirrored finger
    /// is given its leader's. [`Robot::limits`] passes over the same ones.
    pub(super) fn contrary_mimics(&self) -> Vec<usize> {
        let Ok(robot) = Robot::<f64, MAX_LINKS>::new(&self.links) else { return Vec::new() };
        let (lowest, highest): (Vec<_>, Vec<_>) =
            robot.limits().map(|limits| (limits.lower, limits.upper)).unzip();
        let (Ok(lowest), Ok(highest)) = (robot.link_values(&lowest), robot.link_values(&highest))
        else {
            return Vec::new();
        };
        let ends = self.links.iter().zip(lowest.zip(highest)).enumerate();
        let contrary = ends.filter(|(_, (link, (first, second)))| {
            let is_outside = |end: f64| (link.limits.clamp(end) - end).abs() > LIMIT_TOLERANCE;
            link.mimic.is_some() && (is_outside(*first) || is_outside(*second))
        });
        contrary.map(|(link, _)| link).collect()
    }
}

/// What acts on a link's joint, whose motor holds `position`.
#[inline(never)]
fn freedom<R: Real>(link: &Link<R>, dynamics: &Dynamics, position: R) -> Freedom<R> {
    let real = R::saturating_from_f64;
    let mut freedom = Freedom::FREE
        .with_damping(real(dynamics.damping))
        .with_friction(real(dynamics.friction))
        .with_armature(real(dynamics.armature));
    let target = |actuator: Actuator| match actuator {
        Actuator { stiffness: 0.0, damping: 0.0, .. } => Target::Position(position),
        _ => Target::Pd(Pd::new(position, real(actuator.stiffness), real(actuator.damping))),
    };
    let actuator = dynamics.actuator.filter(|_| link.mimic.is_none());
    freedom.motor = actuator
        .map(|actuator| motor_of(link, target(actuator)))
        .or(dynamics.spring.map(spring_motor));
    let instep_ik::Limits { lower, upper, .. } = link.limits;
    if lower > R::MIN || upper < R::MAX {
        // The most that a world accepts, in m or rad.
        let far = R::from_int(if link.kind == instep_ik::JointKind::Prismatic {
            4096
        } else {
            1_000_000
        });
        freedom = freedom.with_limits(lower.max(-far), upper.min(far));
    }
    freedom
}

pub(super) fn motor_of<R: Real>(link: &Link<R>, target: Target<R>) -> Motor<R> {
    Motor::new(target, link.limits.effort).with_max_speed(link.limits.speed)
}

/// A world's own springs are set by frequency. One of a given stiffness is a PD motor at its rest.
pub(super) fn spring_motor<R: Real>(spring: Spring) -> Motor<R> {
    let [rest, stiffness] = [spring.rest, spring.stiffness].map(R::saturating_from_f64);
    Motor::new(Target::Pd(Pd::new(rest, stiffness, R::ZERO)), R::MAX)
}

/// A ball joint that can have losses and motors. `turns` are its twist and its two swings.
fn ball<R: Real>(turns: [Freedom<R>; 3]) -> JointKind<R> {
    let within_half_a_turn = |mut swing: Freedom<R>| {
        swing.limits = swing.limits.filter(|[_, upper]| *upper < R::PI);
        swing
    };
    let ([twist, first, second], locked) = (turns, Freedom::LOCKED);
    JointKind::General([
        locked,
        locked,
        locked,
        twist,
        within_half_a_turn(first),
        within_half_a_turn(second),
    ])
}

/// It has no motor: the joints of the tree drive the loop.
fn loop_kind<R: Real>(Loop { joint, .. }: &Loop) -> JointKind<R> {
    let dynamics = Dynamics { actuator: None, ..joint.dynamics };
    let [lower, upper] = joint.range;
    let along = |link: Link<f64>| freedom(&to_scalar(&link), &dynamics, R::ZERO);
    match joint.motion {
        Motion::Revolute | Motion::Continuous => {
            JointKind::Hinge(along(Link::revolute(Vec3::X, lower, upper)))
        }
        Motion::Prismatic => JointKind::Slider(along(Link::prismatic(Vec3::X, lower, upper))),
        Motion::Ball(_) => ball([along(Link::continuous(Vec3::X)); 3]),
        Motion::Fixed | Motion::Floating => JointKind::Fixed,
    }
}

/// Turns X onto the axis with this number, and Y and Z onto the two after it.
fn twist_frame<R: Real>(twist: usize) -> Quat<R> {
    let half = R::HALF;
    [Quat::IDENTITY, Quat::new(half, half, half, half), Quat::new(-half, -half, -half, half)][twist]
}

/// A ball's turns about X, Y and Z in turn, as the twist and the swing that a world measures:
/// `q = swing × twist`. Each part of the result is in the place of its axis.
#[inline(never)]
pub(super) fn twist_and_swing<R: Real>(twist: usize, [x, y, z]: [R; 3]) -> [R; 3] {
    let whole = Quat::from_rotation_x(x) * Quat::from_rotation_y(y) * Quat::from_rotation_z(z);
    let axis = [Vec3::X, Vec3::Y, Vec3::Z][twist];
    let angle = whole.xyz().dot(axis).atan2(whole.w) * R::TWO;
    // With the whole turns of the given angle, so that a motor does not unwind them.
    let angle = angle + (([x, y, z][twist] - angle) / R::TAU).round() * R::TAU;
    let mut parts = (whole * Quat::from_axis_angle(axis, -angle)).to_scaled_axis().to_array();
    parts[twist] = angle;
    parts
}
