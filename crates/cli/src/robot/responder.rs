//! Requests to a robot, with joints by name and numbers as `f64`.

use std::collections::BTreeMap;

use anyhow::{Context, anyhow, bail};
use instep_ik::{JointKind, Link};
use instep_import::Model;
use instep_interface::command::robot::{Goal, Links, Orientation, Robot};
use instep_interface::{Number, ScalarKind, scalar_name};
use instep_math::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json, to_value};

/// Over a hundred times what a reachable goal takes on average.
const DEFAULT_ITERATIONS: u32 = 2000;
/// A few seconds' work.
const MAX_ITERATIONS: u32 = 1_000_000;

/// Something for each of some joints.
pub(super) type Named<T> = BTreeMap<String, T>;

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "lowercase", deny_unknown_fields)]
pub(super) enum Request {
    Forward {
        #[serde(default)]
        q: Named<f64>,
    },
    Inverse(Inverse),
    Torques {
        #[serde(default)]
        q: Named<f64>,
        #[serde(default)]
        v: Named<f64>,
        #[serde(default)]
        a: Named<f64>,
    },
    Accelerations {
        #[serde(default)]
        q: Named<f64>,
        #[serde(default)]
        v: Named<f64>,
        #[serde(default)]
        tau: Named<f64>,
    },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Inverse {
    pub(super) position: [f64; 3],
    pub(super) rotation: Option<[f64; 4]>,
    pub(super) direction: Option<[f64; 3]>,
    pub(super) seed: Option<Named<f64>>,
    pub(super) tolerance: Option<f64>,
    /// Whole, but it may be written as `500.0`.
    pub(super) max_iterations: Option<f64>,
}

#[derive(Serialize)]
pub(super) struct Posed {
    pub(super) tip: String,
    pub(super) position: [f64; 3],
    pub(super) rotation: [f64; 4],
    jacobian: Named<[f64; 6]>,
    pub(super) manipulability: f64,
}

#[derive(Serialize)]
pub(super) struct Solution {
    pub(super) tip: String,
    pub(super) solved: bool,
    pub(super) q: Named<f64>,
    pub(super) iterations: u32,
    pub(super) position_error: f64,
    pub(super) rotation_error: f64,
}

pub(super) struct Responder<'a> {
    pub(super) model: &'a Model,
    robot: Robot<'a>,
    scalar: ScalarKind,
    /// For their kinds and whom they mimic, which are the same in every scalar.
    links: Vec<Link<f64>>,
    /// The link that the user named.
    tip: Option<usize>,
}

impl<'a> Responder<'a> {
    pub(super) fn new(
        model: &'a Model,
        links: &'a Links,
        tip: Option<usize>,
    ) -> anyhow::Result<Self> {
        let (robot, scalar) = (Robot::new(model, links)?, links.scalar());
        Ok(Self { model, robot, scalar, links: model.links(), tip })
    }

    pub(super) fn tip(&self) -> anyhow::Result<usize> {
        let link = self.tip.map_or_else(|| self.model.natural_tip(), Ok);
        link.map_err(|error| anyhow!("{error}; choose a link with --tip"))
    }

    pub(super) fn answer(&self, request: Request) -> anyhow::Result<Value> {
        Ok(match request {
            Request::Forward { q } => to_value(self.forward(&q)?)?,
            Request::Inverse(request) => to_value(self.inverse(&request)?)?,
            Request::Torques { q, v, a } => {
                let state = [&self.read(&q)?[..], &self.read(&v)?, &self.read(&a)?];
                json!({ "tau": self.name(self.robot.efforts(state)?) })
            }
            Request::Accelerations { q, v, tau } => {
                let state = [&self.read(&q)?[..], &self.read(&v)?];
                let by_link = self.robot.accelerations(state, &self.read_by_link(&tau)?)?;
                json!({ "a": self.name_by_link(by_link) })
            }
        })
    }

    pub(super) fn forward(&self, q: &Named<f64>) -> anyhow::Result<Posed> {
        let tip = self.tip()?;
        let posed = self.robot.forward(tip, &self.read(q)?)?;
        Ok(Posed {
            tip: self.link_name(tip),
            position: posed.position,
            rotation: posed.rotation,
            jacobian: self.name(posed.jacobian),
            manipulability: posed.manipulability,
        })
    }

    pub(super) fn inverse(&self, request: &Inverse) -> anyhow::Result<Solution> {
        let tip = self.tip()?;
        let given = request.max_iterations.unwrap_or(DEFAULT_ITERATIONS.into());
        let budget = given as u32;
        anyhow::ensure!(
            f64::from(budget) == given && budget <= MAX_ITERATIONS,
            "the most iterations must be a whole number from 0 to {MAX_ITERATIONS}, not {given}"
        );
        let seed =
            self.read_over(self.robot.middles(), request.seed.as_ref().unwrap_or(&Named::new()))?;
        let found =
            self.robot.inverse(&request.goal(tip)?, &seed, request.seed.is_some(), budget)?;
        Ok(Solution {
            tip: self.link_name(tip),
            solved: found.solved,
            q: self.name_by_link(found.by_link),
            iterations: found.iterations,
            position_error: found.position_error,
            rotation_error: found.rotation_error,
        })
    }

    fn read(&self, given: &Named<f64>) -> anyhow::Result<Vec<Number>> {
        self.read_over(vec![Number::ZERO; self.robot.joint_count()], given)
    }

    /// Overwrites the values that are given. That of a mimic joint follows its leader regardless.
    fn read_over(
        &self,
        mut values: Vec<Number>,
        given: &Named<f64>,
    ) -> anyhow::Result<Vec<Number>> {
        for (name, &value) in given {
            let link = self.model.joint(name)?;
            if let (Some(joint), None) = (self.robot.driver(link), self.links[link].mimic) {
                values[joint] = self.number(name, value)?;
            }
        }
        Ok(values)
    }

    /// Each value with the link of its joint, which may be a mimic joint.
    fn read_by_link(&self, given: &Named<f64>) -> anyhow::Result<Vec<(usize, Number)>> {
        let read =
            |(name, &value): (&String, _)| Ok((self.model.joint(name)?, self.number(name, value)?));
        given.iter().map(read).collect()
    }

    fn number(&self, joint: &str, value: f64) -> anyhow::Result<Number> {
        anyhow::ensure!(
            self.robot.can_hold(value),
            "{value:?} for joint {joint:?} is out of range for {}",
            scalar_name(self.scalar)
        );
        Ok(value.into())
    }

    /// Names an item for each independent joint.
    fn name<T>(&self, items: Vec<T>) -> Named<T> {
        self.model.joint_names().map(str::to_owned).zip(items).collect()
    }

    /// Names a value for each link's joint, mimic joints included, and drops those of fixed joints.
    fn name_by_link(&self, values: Vec<f64>) -> Named<f64> {
        let moving =
            (0..).zip(values).filter(|&(link, _)| self.links[link].kind != JointKind::Fixed);
        moving
            .filter_map(|(link, value)| Some((self.model.joint_name(link)?.to_owned(), value)))
            .collect()
    }

    fn link_name(&self, link: usize) -> String {
        self.model.link_names().nth(link).unwrap_or_default().to_owned()
    }
}

impl Inverse {
    fn goal(&self, link: usize) -> anyhow::Result<Goal> {
        let orientation = match (self.rotation, self.direction) {
            (Some(_), Some(_)) => bail!("give a rotation or a direction, not both"),
            (Some(given), None) => Orientation::Rotation(
                Quat::from_array(given).try_normalize().context("the rotation is zero")?,
            ),
            (None, Some(given)) => Orientation::Direction(
                Vec3::from(given).try_normalize().context("the direction is zero")?,
            ),
            (None, None) => Orientation::Any,
        };
        Ok(Goal { link, position: self.position.into(), orientation, tolerance: self.tolerance })
    }
}
