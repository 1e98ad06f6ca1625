//! Control loops that move the arm with limited jerk, in its joints and along paths of its tool.
//!
//! Their large stack frames are kept out of line, so that those of `new` and `tick` do not add up.

use instep_ik::{Error, Goal, Outcome, RateLimits, Robot, ToolMove, ToolPath, Tracker, Trajectory};
use instep_math::{Pose, Quat, Real, Rng, Vec3, lit};

use super::{Baked, JOINT_COUNT, LINK_COUNT, payload, ready};

/// Ticks of 1 ms in a run of either loop.
pub const RUN: i32 = 2000;

/// Follows a master that never stops changing its mind, which makes for the dearest ticks.
pub struct Retargeter<R: Real> {
    robot: Robot<'static, R, LINK_COUNT>,
    trajectory: Trajectory<R, LINK_COUNT>,
    angles: [R; JOINT_COUNT],
    torques: [R; JOINT_COUNT],
}

/// What the master asks for in one tick.
pub struct Order<R> {
    target: [R; JOINT_COUNT],
    limits: [RateLimits<R>; JOINT_COUNT],
}

impl<R: Baked> Retargeter<R> {
    #[inline(never)]
    pub fn new() -> Result<Self, Error> {
        let (mut robot, angles) = (Robot::new(R::LINKS)?, ready());
        robot.set_payload(payload())?;
        let trajectory = Trajectory::new(&robot, &angles, lit!(0.001))?;
        Ok(Self { robot, trajectory, angles, torques: [R::ZERO; JOINT_COUNT] })
    }

    /// A target that is near or far, and limits that may be lower than the last. Each joint tends
    /// to be slower than the one before, so that none is spared the search for its least duration.
    pub fn random_order(&self, rng: &mut Rng) -> Order<R> {
        let mut order = Order {
            target: self.angles,
            limits: [RateLimits::new(R::ONE, R::ONE, R::ONE); JOINT_COUNT],
        };
        let (mut reach, mut jerk) = (R::ONE.scale_pow2(-2 - rng.below(12) as i32), lit!(R, 8000));
        for ((target, limits), range) in
            order.target.iter_mut().zip(&mut order.limits).zip(self.robot.limits())
        {
            *target = range.clamp(*target + rng.range(-reach, reach));
            let mut lowered = |limit: R| limit * rng.range(R::HALF, R::ONE);
            *limits = RateLimits::new(lowered(range.speed), lowered(lit!(20)), lowered(jerk));
            (reach, jerk) = (reach * lit!(1.5), jerk * R::HALF);
        }
        order
    }

    /// Plans afresh, finds the next angles, and the torques that hold the arm there.
    #[inline(never)]
    pub fn tick(&mut self, order: &Order<R>) -> Result<(), Error> {
        let [mut speeds, mut accelerations] = [[R::ZERO; JOINT_COUNT]; 2];
        self.trajectory.retarget(&self.robot, &order.target, &order.limits)?;
        self.trajectory.step(&mut self.angles, &mut speeds, &mut accelerations)?;
        self.robot.gravity_efforts(&self.angles, &mut self.torques)?;
        self.robot.limit_efforts(&mut self.torques).map(drop)
    }

    /// What to send to the motors: angles in radians, and torques in newton metres.
    pub fn command(&self) -> [[R; JOINT_COUNT]; 2] {
        [self.angles, self.torques]
    }
}

/// Takes the tool out along a line and back along an arc, turning it as it goes.
pub struct Draughtsman<R: Real> {
    robot: Robot<'static, R, LINK_COUNT>,
    tracker: Tracker<R, LINK_COUNT>,
    home: Pose<R>,
    stroke: Option<ToolMove<R>>,
    is_away: bool,
    angles: [R; JOINT_COUNT],
    torques: [R; JOINT_COUNT],
}

impl<R: Baked> Draughtsman<R> {
    #[inline(never)]
    pub fn new() -> Result<Self, Error> {
        let (mut robot, angles) = (Robot::new(R::LINKS)?, ready());
        robot.set_payload(payload())?;
        let tracker = Tracker::new(&robot, &angles, lit!(0.001))?.with_max_steps(1);
        let (home, torques) = (robot.pose(robot.tool(), &angles)?, [R::ZERO; JOINT_COUNT]);
        Ok(Self { robot, tracker, home, stroke: None, is_away: false, angles, torques })
    }

    /// Plans the next stroke if the last has ended, and follows it for a tick.
    pub fn tick(&mut self) -> Result<Outcome<R>, Error> {
        let stroke = match &mut self.stroke {
            Some(stroke) if !stroke.is_finished() => stroke,
            ended => {
                self.is_away = !self.is_away;
                ended.insert(next_stroke(self.home, self.is_away)?)
            }
        };
        let outcome =
            self.tracker.track(&self.robot, &[Goal::pose(stroke.step())], &mut self.angles)?;
        self.robot.gravity_efforts(&self.angles, &mut self.torques)?;
        self.robot.limit_efforts(&mut self.torques)?;
        Ok(outcome)
    }

    /// As [`Retargeter::command`].
    pub fn command(&self) -> [[R; JOINT_COUNT]; 2] {
        [self.angles, self.torques]
    }
}

fn next_stroke<R: Real>(home: Pose<R>, is_outward: bool) -> Result<ToolMove<R>, Error> {
    let turn = Quat::new(R::ZERO, R::ZERO, lit!(28.0 / 197.0), lit!(195.0 / 197.0));
    let away = Pose::new(
        home.position + Vec3::new(lit!(-0.06), lit!(0.08), R::ZERO),
        turn * home.rotation,
    );
    let via = home.position + Vec3::new(lit!(-0.05), lit!(0.02), lit!(0.02));
    let path = if is_outward { ToolPath::line(home, away) } else { ToolPath::arc(away, via, home) };
    let linear = RateLimits::new(lit!(0.4), lit!(2), lit!(30));
    let angular = RateLimits::new(lit!(1.5), lit!(8), lit!(100));
    ToolMove::new(path?, linear, angular, lit!(0.001))
}
