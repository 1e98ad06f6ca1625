//! What `instep robot` asks of a robot: answers by link, with the joints that mimic others.
//!
//! Joint values are in the order of [`Model::joint_names`], and links are named by their indices.

use instep::ik::{self, Tip, Twist};
use instep::math::{Pose, Quat, Real, ScalarKind, Vec3};
use instep_import::{ImportError, Model};

use crate::mirror::{Erase, ToGeneric};
use crate::robot::{Generic, LinkList, explained, forward_dynamics, search};
use crate::{Error, Geometry, Number};

type Boxed<'a, R> = Box<Generic<'a, R>>;

/// A robot's links in a scalar, for a [`Robot`] to borrow.
pub struct Links(pub(super) per_scalar!(LinkList));

impl Links {
    pub fn new(model: &Model, scalar: ScalarKind) -> Self {
        Self(in_scalar!(scalar, |R| model.links::<R>()))
    }

    pub fn scalar(&self) -> ScalarKind {
        self.0.scalar()
    }
}

/// A robot whose links have been checked.
pub struct Robot<'a> {
    model: &'a Model,
    generic: per_scalar!(Boxed<'a>),
}

/// Where a link is, and how the joints move it.
pub struct Posed {
    pub position: [f64; 3],
    /// With `w` not negative.
    pub rotation: [f64; 4],
    /// A column for each joint.
    pub jacobian: Vec<[f64; 6]>,
    pub manipulability: f64,
}

/// Where a link should be. Its numbers saturate.
pub struct Goal {
    pub link: usize,
    pub position: Vec3<f64>,
    pub orientation: Orientation,
    /// In metres and radians.
    pub tolerance: Option<f64>,
}

/// How a link should be turned. Both kinds are of unit length.
pub enum Orientation {
    Any,
    Rotation(Quat<f64>),
    /// Where its Z axis points.
    Direction(Vec3<f64>),
}

/// The best that a search found.
pub struct Solution {
    pub solved: bool,
    /// The value of each link's joint.
    pub by_link: Vec<f64>,
    pub iterations: u32,
    pub position_error: f64,
    pub rotation_error: f64,
}

impl<'a> Robot<'a> {
    pub fn new(model: &'a Model, links: &'a Links) -> Result<Self, Error> {
        let generic = map_scalar!(&links.0, |links| {
            Box::new(Generic::new(links).map_err(|error| explained(model, error))?)
        });
        Ok(Self { model, generic })
    }

    pub fn joint_count(&self) -> usize {
        dispatch!(&self.generic, |robot| robot.joint_count())
    }

    /// The joint whose value moves a link: its own, or the one that it mimics.
    pub fn driver(&self, link: usize) -> Option<usize> {
        dispatch!(&self.generic, |robot| robot.driver(link).map(|(joint, _)| joint))
    }

    /// Whether the robot's scalar can hold a number.
    pub fn can_hold(&self, value: f64) -> bool {
        with_scalar!(self.generic.scalar(), |R| R::from_f64(value).is_some())
    }

    /// The middle of each joint's range.
    pub fn middles(&self) -> Vec<Number> {
        dispatch!(&self.generic, |robot| robot.limits().map(|each| each.middle().erase()).collect())
    }

    /// Forward kinematics.
    pub fn forward(&self, link: usize, values: &[Number]) -> Result<Posed, Error> {
        dispatch!(&self.generic, |robot| forward(robot, Tip::new(link), &values.to_generic()?))
    }

    /// Inverse kinematics from a seed. With `stays_near`, spare freedom goes to keeping close to it.
    pub fn inverse(
        &self,
        goal: &Goal,
        seed: &[Number],
        stays_near: bool,
        max_iterations: u32,
    ) -> Result<Solution, Error> {
        dispatch!(&self.generic, |robot| {
            inverse(robot, goal, &seed.to_generic()?, stays_near, max_iterations)
        })
    }

    /// Inverse dynamics: each joint's effort, from the joints' values, speeds and accelerations.
    pub fn efforts(&self, [q, v, a]: [&[Number]; 3]) -> Result<Vec<f64>, Error> {
        dispatch!(&self.generic, |robot| {
            let mut efforts = vec![Real::ZERO; robot.joint_count()];
            robot.efforts(&q.to_generic()?, &v.to_generic()?, &a.to_generic()?, &mut efforts)?;
            Ok(widened(&efforts))
        })
    }

    /// Forward dynamics: the acceleration of each link's joint, under efforts on some links' joints.
    pub fn accelerations(
        &self,
        [q, v]: [&[Number]; 2],
        efforts: &[(usize, Number)],
    ) -> Result<Vec<f64>, Error> {
        dispatch!(&self.generic, |robot| {
            accelerations(self.model, robot, [&q.to_generic()?, &v.to_generic()?], efforts)
        })
    }
}

#[inline(never)]
fn forward<R: Real>(robot: &Generic<'_, R>, tip: Tip<R>, values: &[R]) -> Result<Posed, Error> {
    let pose = robot.pose(tip, values)?;
    let mut columns = vec![Twist::ZERO; values.len()];
    robot.jacobian(tip, values, &mut columns)?;
    let rotation = if pose.rotation.w < R::ZERO { -pose.rotation } else { pose.rotation };
    Ok(Posed {
        position: pose.position.to_f64(),
        rotation: rotation.to_f64(),
        jacobian: columns.iter().map(|column| column.to_array().map(R::to_f64)).collect(),
        manipulability: robot.manipulability(tip, values)?.to_f64(),
    })
}

#[inline(never)]
fn inverse<R: Real>(
    robot: &Generic<'_, R>,
    given: &Goal,
    seed: &[R],
    stays_near: bool,
    max_iterations: u32,
) -> Result<Solution, Error> {
    let real = R::saturating_from_f64;
    let position = given.position.map(real);
    let mut goal = match given.orientation {
        Orientation::Any => ik::Goal::position(position),
        Orientation::Rotation(rotation) => ik::Goal::pose(Pose::new(position, rotation.map(real))),
        Orientation::Direction(axis) => ik::Goal::pointing(position, Vec3::Z, axis.map(real)),
    };
    if let Some(tolerance) = given.tolerance.map(real) {
        goal = goal.within(tolerance, tolerance);
    }
    let goal = goal.for_tip(Tip::new(given.link));
    let (outcome, values) = search(robot, goal, seed, stays_near, max_iterations)?;
    Ok(Solution {
        solved: outcome.solved,
        by_link: robot.link_values(&values)?.map(R::to_f64).collect(),
        iterations: outcome.iterations,
        position_error: outcome.position_error.to_f64(),
        rotation_error: outcome.rotation_error.to_f64(),
    })
}

#[inline(never)]
fn accelerations<R: Real>(
    model: &Model,
    robot: &Generic<'_, R>,
    [values, speeds]: [&[R]; 2],
    given: &[(usize, Number)],
) -> Result<Vec<f64>, Error> {
    // An effort on a mimic joint reaches its leader through the gears.
    let mut efforts = vec![R::ZERO; robot.joint_count()];
    for (link, effort) in given {
        if let Some((joint, ratio)) = robot.driver(*link) {
            efforts[joint] =
                efforts[joint].saturating_add(ratio.saturating_mul(effort.to_generic()?));
        }
    }
    let found = forward_dynamics(model, robot, [values, speeds, &efforts])?;
    let of_link = |link| robot.driver(link).map_or(R::ZERO, |(joint, ratio)| ratio * found[joint]);
    Ok((0..robot.links().len()).map(|link| of_link(link).to_f64()).collect())
}

#[inline(never)]
fn widened<R: Real>(values: &[R]) -> Vec<f64> {
    values.iter().map(|value| value.to_f64()).collect()
}

/// As [`instep_import::LinkShape`].
pub struct LinkShape {
    pub link: usize,
    pub pose: crate::Pose,
    pub geometry: Geometry,
}

/// As [`Model::shapes`].
pub fn collision_shapes(
    model: &Model,
    scalar: ScalarKind,
    max_vertices: usize,
) -> Vec<Result<LinkShape, Error>> {
    with_scalar!(scalar, |R| erased(&mut model.shapes::<R>(max_vertices)))
}

/// As [`Model::visuals`], in `f64`.
pub fn visual_shapes(model: &Model) -> Vec<Result<LinkShape, Error>> {
    erased(&mut model.visuals::<f64>())
}

#[inline(never)]
fn erased<R: Real>(
    shapes: &mut dyn Iterator<Item = Result<instep_import::LinkShape<R>, ImportError>>,
) -> Vec<Result<LinkShape, Error>> {
    let mut all = Vec::new();
    for shape in shapes {
        all.push(shape.map_err(Error::from).map(|shape| LinkShape {
            link: shape.link,
            pose: shape.pose.erase(),
            geometry: shape.geometry.erase(),
        }));
    }
    all
}
