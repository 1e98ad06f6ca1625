//! The kinematics and dynamics of a robot that is in no world.

use std::sync::Arc;

use instep::ik::{self, Link, Outcome, Search, Tip, Twist};
use instep::math::{self, Quat, Real, ScalarKind, Vec3};
use instep_import::{MAX_LINKS, Model};

use crate::mirror::{Erase, ToGeneric};
use crate::{Code, Error, Number, Pose, Vector};

/// The most that kinematics takes for a joint's value or speed, and so what stands for no limit.
const MAX_VALUE: f64 = 1e6;

pub(crate) type LinkList<R> = Vec<Link<R>>;
pub(crate) type Generic<'a, R> = ik::Robot<'a, R, MAX_LINKS>;

/// A [`Model`] on a fixed base, in a scalar. See [`instep::ik::Robot`].
///
/// Values, speeds and efforts are in the order of [`Model::joint_names`]. A link goes by the index
/// that [`Model::link`] finds, and poses are in the model's frame.
///
/// # Errors
/// Each method refuses a slice of the wrong length, a number out of range, or a link that is not there.
#[derive(Clone, Debug)]
pub struct Robot {
    model: Arc<Model>,
    links: per_scalar!(LinkList),
    gravity: Vector,
}

/// What a joint can do, in metres or radians. `None` is no limit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Limits {
    /// The least value.
    pub lower: Option<Number>,
    /// The greatest value.
    pub upper: Option<Number>,
    /// The greatest speed either way.
    pub speed: Option<Number>,
    /// The greatest force or torque either way.
    pub effort: Option<Number>,
}

/// Where a link should be.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Goal {
    /// Its index.
    pub link: usize,
    /// Of its origin.
    pub position: Vector,
    /// How it should be turned.
    pub orientation: Orientation,
    /// In metres and radians. `None` is the default of [`instep::ik::Goal`].
    pub tolerance: Option<Number>,
}

impl Goal {
    /// A position, with any orientation.
    pub const fn new(link: usize, position: Vector) -> Self {
        Self { link, position, orientation: Orientation::Any, tolerance: None }
    }
}

/// How a link should be turned. A quaternion or an axis may be of any length but zero.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Orientation {
    /// It does not matter.
    Any,
    /// By this quaternion.
    Rotation([Number; 4]),
    /// With its Z axis along this.
    Direction(Vector),
}

/// The best that a search found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// Whether it is within the goal's tolerance.
    pub solved: bool,
    /// Of the joints.
    pub values: Vec<Number>,
    /// How many it took.
    pub iterations: u32,
    /// In metres.
    pub position_error: Number,
    /// In radians.
    pub rotation_error: Number,
}

/// Evaluates an expression on the generic robot, which borrows the links and so cannot be kept.
macro_rules! with_robot {
    ($this:ident, |$robot:ident| $body:expr) => {
        dispatch!(&$this.links, |links| {
            let $robot = &*$this.generic(links)?;
            Ok($body)
        })
    };
}

impl Robot {
    /// A robot under gravity, in m/s². Robot files have Z up.
    pub fn new(model: Arc<Model>, scalar: ScalarKind, gravity: &Vector) -> Result<Self, Error> {
        let links = in_scalar!(scalar, |R| model.links::<R>());
        let robot = Self { model, links, gravity: *gravity };
        robot.limits().map(|_| robot)
    }

    /// What it was made from, which has the names of its links and joints.
    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// The numbers that it computes in.
    pub fn scalar(&self) -> ScalarKind {
        self.links.scalar()
    }

    /// The values at which its file places it, within their limits.
    pub fn start(&self) -> Vec<Number> {
        with_scalar!(self.scalar(), |R| erased(&self.model.start::<R>()))
    }

    /// Each joint's limits.
    pub fn limits(&self) -> Result<Vec<Limits>, Error> {
        with_robot!(self, |robot| robot.limits().map(limits).collect())
    }

    /// Forward kinematics: where a link is.
    pub fn pose(&self, link: usize, values: &[Number]) -> Result<Pose, Error> {
        with_robot!(self, |robot| robot.pose(Tip::new(link), &values.to_generic()?)?.erase())
    }

    /// For each joint, the velocity and then the angular velocity that a unit of its speed gives a link.
    pub fn jacobian(&self, link: usize, values: &[Number]) -> Result<Vec<[Number; 6]>, Error> {
        with_robot!(self, |robot| {
            let mut columns = vec![Twist::ZERO; robot.joint_count()];
            robot.jacobian(Tip::new(link), &values.to_generic()?, &mut columns)?;
            columns.iter().map(|column| column.to_array().erase()).collect()
        })
    }

    /// Inverse kinematics. Spare freedom goes to keeping near the seed. Without one, the search starts
    /// from the middle of each joint's range.
    pub fn search(
        &self,
        goal: &Goal,
        seed: Option<&[Number]>,
        max_iterations: u32,
    ) -> Result<Solution, Error> {
        with_robot!(self, |robot| solve(robot, goal, seed, max_iterations)?)
    }

    /// Inverse dynamics: the efforts that give these accelerations.
    pub fn efforts(
        &self,
        values: &[Number],
        speeds: &[Number],
        accelerations: &[Number],
    ) -> Result<Vec<Number>, Error> {
        with_robot!(self, |robot| {
            let mut efforts = vec![Real::ZERO; robot.joint_count()];
            let (values, speeds) = (values.to_generic()?, speeds.to_generic()?);
            robot.efforts(&values, &speeds, &accelerations.to_generic()?, &mut efforts)?;
            erased(&efforts)
        })
    }

    /// Forward dynamics: the accelerations that these efforts give.
    pub fn accelerations(
        &self,
        values: &[Number],
        speeds: &[Number],
        efforts: &[Number],
    ) -> Result<Vec<Number>, Error> {
        with_robot!(self, |robot| {
            let given = [values.to_generic()?, speeds.to_generic()?, efforts.to_generic()?];
            erased(&forward_dynamics(&self.model, robot, given.each_ref().map(Vec::as_slice))?)
        })
    }

    /// The inertia in joint space, row by row.
    pub fn mass_matrix(&self, values: &[Number]) -> Result<Vec<Number>, Error> {
        with_robot!(self, |robot| {
            let mut matrix = vec![Real::ZERO; robot.joint_count().pow(2)];
            robot.mass_matrix(&values.to_generic()?, &mut matrix)?;
            erased(&matrix)
        })
    }

    #[inline(never)]
    fn generic<'a, R: Real>(&self, links: &'a [Link<R>]) -> Result<Box<Generic<'a, R>>, Error> {
        let mut robot =
            Box::new(Generic::new(links).map_err(|error| explained(&self.model, error))?);
        robot.set_gravity(self.gravity.to_generic()?)?;
        Ok(robot)
    }
}

fn limits<R: Real>(limits: ik::Limits<R>) -> Limits {
    let within = |most: f64| move |limit: R| (limit.to_f64().abs() < most).then(|| limit.erase());
    let [lower, upper, speed] = [limits.lower, limits.upper, limits.speed].map(within(MAX_VALUE));
    let effort = within(R::MAX.to_f64())(limits.effort);
    Limits { lower, upper, speed, effort }
}

#[inline(never)]
fn erased<R: Real>(values: &[R]) -> Vec<Number> {
    values.iter().map(Erase::erase).collect()
}

#[inline(never)]
fn solve<R: Real>(
    robot: &Generic<'_, R>,
    given: &Goal,
    seed: Option<&[Number]>,
    max_iterations: u32,
) -> Result<Solution, Error> {
    let position = given.position.to_generic()?;
    let zero = || Error::new(Code::NoDirection, &"a goal's rotation or direction must not be zero");
    let mut goal = match given.orientation {
        Orientation::Any => ik::Goal::position(position),
        Orientation::Rotation(rotation) => {
            let rotation = Quat::try_normalize(rotation.to_generic()?).ok_or_else(zero)?;
            ik::Goal::pose(math::Pose::new(position, rotation))
        }
        Orientation::Direction(axis) => {
            let axis = Vec3::try_normalize(axis.to_generic()?).ok_or_else(zero)?;
            ik::Goal::pointing(position, Vec3::Z, axis)
        }
    };
    if let Some(tolerance) = given.tolerance.to_generic()? {
        goal = goal.within(tolerance, tolerance);
    }
    let start = match seed {
        Some(seed) => seed.to_generic()?,
        None => robot.limits().map(|limits| limits.middle()).collect(),
    };
    let goal = goal.for_tip(Tip::new(given.link));
    let (outcome, values) = search(robot, goal, &start, seed.is_some(), max_iterations)?;
    Ok(Solution {
        solved: outcome.solved,
        values: erased(&values),
        iterations: outcome.iterations,
        position_error: outcome.position_error.erase(),
        rotation_error: outcome.rotation_error.erase(),
    })
}

/// With `stays_near`, spare freedom goes to keeping close to the seed.
#[inline(never)]
pub(crate) fn search<R: Real>(
    robot: &Generic<'_, R>,
    goal: ik::Goal<R>,
    seed: &[R],
    stays_near: bool,
    max_iterations: u32,
) -> Result<(Outcome<R>, Vec<R>), Error> {
    let mut search = Search::new(robot, [goal], seed)?;
    if stays_near {
        search = search.resting_at(robot, seed)?;
    }
    Ok((search.run(robot, max_iterations)?, search.joints().to_vec()))
}

/// By the articulated-body algorithm or, with mimic joints, through the mass matrix.
#[inline(never)]
pub(crate) fn forward_dynamics<R: Real>(
    model: &Model,
    robot: &Generic<'_, R>,
    [values, speeds, efforts]: [&[R]; 3],
) -> Result<Vec<R>, Error> {
    let mut found = vec![R::ZERO; robot.joint_count()];
    let mut result = robot.accelerations(values, speeds, efforts, &mut found);
    if result == Err(ik::Error::Coupled) {
        let mut scratch = vec![R::ZERO; found.len().pow(2)];
        result = robot.coupled_accelerations(values, speeds, efforts, &mut scratch, &mut found);
    }
    result.map(|()| found).map_err(|error| explained(model, error))
}

/// An error with names in place of indices.
#[cold]
pub(crate) fn explained(model: &Model, error: ik::Error) -> Error {
    Error::new(Error::from(error).code(), &model.explain(error))
}
