//! A control loop that draws circles with `robots/arm.urdf`. The golden suite runs this same file.
//!
//! `moves` has two more such loops. The other modules hold what
//! `instep robot bake robots/arm.urdf --scalar SCALAR` prints. A real project needs just one.

mod double;
mod fast;
mod fixed;
pub mod moves;
mod single;

use instep_ik::{Error, Goal, Inertia, Link, Outcome, Robot, Tip, Tracker};
use instep_math::{FastF32, Fixed, Pose, Real, Vec3, lit};

use self::fixed::{JOINT_COUNT, LINK_COUNT};

/// Ticks of 1 ms in a lap of the circle.
pub const LAP: i32 = 500;

/// A scalar for which the arm has been baked.
pub trait Baked: Real {
    const LINKS: &'static [Link<Self>; LINK_COUNT];
}

impl Baked for Fixed {
    const LINKS: &'static [Link<Self>; LINK_COUNT] = &fixed::LINKS;
}

impl Baked for f32 {
    const LINKS: &'static [Link<Self>; LINK_COUNT] = &single::LINKS;
}

impl Baked for f64 {
    const LINKS: &'static [Link<Self>; LINK_COUNT] = &double::LINKS;
}

impl Baked for FastF32 {
    const LINKS: &'static [Link<Self>; LINK_COUNT] = &fast::LINKS;
}

/// What the tool carries.
fn payload<R: Real>() -> Inertia<R> {
    Inertia::point(lit!(0.25), Vec3::ZERO)
}

/// The angles at which it starts.
fn ready<R: Real>() -> [R; JOINT_COUNT] {
    [lit!(0.3), lit!(0.4), lit!(1.5), lit!(0.2), lit!(1.1), R::ZERO]
}

/// What the arm is asked to do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Task {
    /// All six joints keep the tool level as it goes round.
    Pose,
    /// The arm without its last joint follows the position alone.
    Position,
}

pub struct Controller<R: Real> {
    robot: Robot<'static, R, LINK_COUNT>,
    tracker: Tracker<R, LINK_COUNT>,
    task: Task,
    home: Pose<R>,
    ticks: i32,
    angles: [R; JOINT_COUNT],
    torques: [R; JOINT_COUNT],
}

impl<R: Baked> Controller<R> {
    pub fn new(task: Task) -> Result<Self, Error> {
        let links = if task == Task::Pose { &R::LINKS[..] } else { &R::LINKS[..6] };
        let mut robot = Robot::new(links)?;
        if task == Task::Position {
            robot.set_tool(Tip::new(5).offset_by((Vec3::Z * lit!(R, 0.11)).into()))?;
        }
        robot.set_payload(payload())?;

        let angles = ready();
        let start = &angles[..robot.joint_count()];
        // One step follows a smooth path, and makes every tick cost the same.
        let tracker = Tracker::new(&robot, start, lit!(0.001))?.with_max_steps(1);
        let home = robot.pose(robot.tool(), start)?;
        Ok(Self { robot, tracker, task, home, ticks: 0, angles, torques: [R::ZERO; JOINT_COUNT] })
    }

    /// Finds the next angles, and the torques that hold the arm there.
    pub fn tick(&mut self) -> Result<Outcome<R>, Error> {
        self.ticks = (self.ticks + 1) % LAP;
        let phase = R::from_int(self.ticks) * lit!(core::f64::consts::TAU / LAP as f64);
        let (sine, cosine) = phase.sin_cos();
        let position =
            self.home.position + Vec3::new(cosine - R::ONE, sine, R::ZERO) * lit!(R, 0.03);
        let goal = match self.task {
            Task::Pose => Goal::pose(Pose { position, ..self.home }),
            Task::Position => Goal::position(position),
        };

        let count = self.robot.joint_count();
        let (angles, torques) = (&mut self.angles[..count], &mut self.torques[..count]);
        let outcome = self.tracker.track(&self.robot, &[goal], angles)?;
        self.robot.gravity_efforts(angles, torques)?;
        self.robot.limit_efforts(torques)?;
        Ok(outcome)
    }

    /// What to send to the motors: angles in radians, and torques in newton metres.
    pub fn command(&self) -> [[R; JOINT_COUNT]; 2] {
        [self.angles, self.torques]
    }
}
