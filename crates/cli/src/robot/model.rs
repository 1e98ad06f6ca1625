//! Requests to a robot, with joints by name and numbers as `f64`.

use std::collections::BTreeMap;

use anyhow::{Context, anyhow, bail};
use instep_ik::{Error, Goal, JointKind, Link, Robot, Search, Tip, Twist};
use instep_import::{MAX_LINKS, Urdf};
use instep_math::{Pose, Quat, Real, Vec3};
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

pub(super) struct Model<'a, R> {
    pub(super) urdf: &'a Urdf,
    robot: Robot<'a, R, MAX_LINKS>,
    /// The link that the user named.
    tip: Option<usize>,
}

impl<'a, R: Real> Model<'a, R> {
    pub(super) fn new(
        urdf: &'a Urdf,
        links: &'a [Link<R>],
        tip: Option<usize>,
    ) -> anyhow::Result<Self> {
        let robot = Robot::new(links).map_err(|error| anyhow!(urdf.explain(error)))?;
        Ok(Self { urdf, robot, tip })
    }

    pub(super) fn tip(&self) -> anyhow::Result<Tip<R>> {
        let link = self.tip.map_or_else(|| self.urdf.natural_tip(), Ok);
        link.map(Tip::new).map_err(|error| anyhow!("{error}; choose a link with --tip"))
    }

    pub(super) fn answer(&self, request: Request) -> anyhow::Result<Value> {
        Ok(match request {
            Request::Forward { q } => to_value(self.forward(&q)?)?,
            Request::Inverse(request) => to_value(self.inverse(&request)?)?,
            Request::Torques { q, v, a } => {
                let mut efforts = self.zeros();
                self.robot.efforts(
                    &self.read(&q)?,
                    &self.read(&v)?,
                    &self.read(&a)?,
                    &mut efforts,
                )?;
                json!({ "tau": self.name(efforts.iter().map(|effort| effort.to_f64())) })
            }
            Request::Accelerations { q, v, tau } => {
                json!({ "a": self.accelerations(&q, &v, &tau)? })
            }
        })
    }

    pub(super) fn forward(&self, q: &Named<f64>) -> anyhow::Result<Posed> {
        let (tip, values) = (self.tip()?, self.read(q)?);
        let pose = self.robot.pose(tip, &values)?;
        let mut columns = vec![Twist::ZERO; values.len()];
        self.robot.jacobian(tip, &values, &mut columns)?;
        let rotation = if pose.rotation.w < R::ZERO { -pose.rotation } else { pose.rotation };
        Ok(Posed {
            tip: self.link_name(tip),
            position: pose.position.to_f64(),
            rotation: rotation.to_f64(),
            jacobian: self.name(columns.iter().map(|column| column.to_array().map(R::to_f64))),
            manipulability: self.robot.manipulability(tip, &values)?.to_f64(),
        })
    }

    pub(super) fn inverse(&self, request: &Inverse) -> anyhow::Result<Solution> {
        let (robot, tip) = (&self.robot, self.tip()?);
        let given = request.max_iterations.unwrap_or(DEFAULT_ITERATIONS.into());
        let budget = given as u32;
        anyhow::ensure!(
            f64::from(budget) == given && budget <= MAX_ITERATIONS,
            "the most iterations must be a whole number from 0 to {MAX_ITERATIONS}, not {given}"
        );
        let middle = robot.limits().map(|limits| limits.middle()).collect();
        let seed = self.read_over(middle, request.seed.as_ref().unwrap_or(&Named::new()))?;
        let mut search = Search::new(robot, [request.goal()?.for_tip(tip)], &seed)?;
        if request.seed.is_some() {
            search = search.resting_at(robot, &seed)?;
        }
        let outcome = search.run(robot, budget)?;
        Ok(Solution {
            tip: self.link_name(tip),
            solved: outcome.solved,
            q: self.name_by_link(robot.link_values(search.joints())?),
            iterations: outcome.iterations,
            position_error: outcome.position_error.to_f64(),
            rotation_error: outcome.rotation_error.to_f64(),
        })
    }

    fn accelerations(
        &self,
        q: &Named<f64>,
        v: &Named<f64>,
        tau: &Named<f64>,
    ) -> anyhow::Result<Named<f64>> {
        let (robot, values, speeds) = (&self.robot, self.read(q)?, self.read(v)?);
        // An effort on a mimic joint reaches its leader through the gears.
        let mut efforts = self.zeros();
        for (name, &effort) in tau {
            if let Some((joint, ratio)) = robot.driver(self.urdf.joint(name)?) {
                efforts[joint] =
                    efforts[joint].saturating_add(ratio.saturating_mul(real(name, effort)?));
            }
        }
        let mut found = self.zeros();
        let mut result = robot.accelerations(&values, &speeds, &efforts, &mut found);
        if result == Err(Error::Coupled) {
            let mut scratch = vec![R::ZERO; found.len().pow(2)];
            result =
                robot.coupled_accelerations(&values, &speeds, &efforts, &mut scratch, &mut found);
        }
        result.map_err(|error| anyhow!(self.urdf.explain(error)))?;
        let of_link =
            |link| robot.driver(link).map_or(R::ZERO, |(joint, ratio)| ratio * found[joint]);
        Ok(self.name_by_link((0..robot.links().len()).map(of_link)))
    }

    fn zeros(&self) -> Vec<R> {
        vec![R::ZERO; self.robot.joint_count()]
    }

    fn read(&self, given: &Named<f64>) -> anyhow::Result<Vec<R>> {
        self.read_over(self.zeros(), given)
    }

    /// Overwrites the values that are given. That of a mimic joint follows its leader regardless.
    fn read_over(&self, mut values: Vec<R>, given: &Named<f64>) -> anyhow::Result<Vec<R>> {
        for (name, &value) in given {
            let link = self.urdf.joint(name)?;
            if let (Some((joint, _)), None) =
                (self.robot.driver(link), self.robot.links()[link].mimic)
            {
                values[joint] = real(name, value)?;
            }
        }
        Ok(values)
    }

    /// Names an item for each independent joint.
    fn name<T>(&self, items: impl Iterator<Item = T>) -> Named<T> {
        self.urdf.joint_names().map(str::to_owned).zip(items).collect()
    }

    /// Names a value for each link's joint, mimic joints included, and drops those of fixed joints.
    fn name_by_link(&self, values: impl Iterator<Item = R>) -> Named<f64> {
        let moving = values
            .enumerate()
            .filter(|&(link, _)| self.robot.links()[link].kind != JointKind::Fixed);
        moving
            .filter_map(|(link, value)| {
                Some((self.urdf.joint_name(link)?.to_owned(), value.to_f64()))
            })
            .collect()
    }

    fn link_name(&self, tip: Tip<R>) -> String {
        self.urdf.link_names().nth(tip.link).unwrap_or_default().to_owned()
    }
}

impl Inverse {
    fn goal<R: Real>(&self) -> anyhow::Result<Goal<R>> {
        let position = Vec3::from(self.position).map(R::saturating_from_f64);
        let goal = match (self.rotation, self.direction) {
            (Some(_), Some(_)) => bail!("give a rotation or a direction, not both"),
            (Some(given), None) => {
                let unit =
                    Quat::from_array(given).try_normalize().context("the rotation is zero")?;
                Goal::pose(Pose::new(position, unit.map(R::saturating_from_f64)))
            }
            (None, Some(given)) => {
                let unit = Vec3::from(given).try_normalize().context("the direction is zero")?;
                Goal::pointing(position, Vec3::Z, unit.map(R::saturating_from_f64))
            }
            (None, None) => Goal::position(position),
        };
        let tolerance = self.tolerance.map(R::saturating_from_f64);
        Ok(tolerance.map_or(goal, |tolerance| goal.within(tolerance, tolerance)))
    }
}

fn real<R: Real>(joint: &str, value: f64) -> anyhow::Result<R> {
    R::from_f64(value)
        .with_context(|| format!("{value:?} for joint {joint:?} is out of range for {}", R::NAME))
}
