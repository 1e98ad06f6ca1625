//! The pose in which a model starts, and what follows from it.

use instep_ik::{Error, Link, Losses, Robot};
use instep_math::{Pose, Real, Vec3};

use super::{MAX_LINKS, Model, Placement, Plan};
use crate::ImportError;

impl Model {
    /// The joint values at which the file places its links, which only in MJCF can be other than zero.
    /// Each is brought within its limits, unless the model has a loop, which that would open.
    pub fn start<R: Real>(&self) -> Vec<R> {
        let links = self.links::<R>();
        let independent = links.iter().zip(&self.details).filter(|(link, _)| link.is_independent());
        let (mut limits, mut values): (Vec<_>, Vec<_>) = independent
            .map(|(link, details)| (link.limits, R::saturating_from_f64(details.reference)))
            .unzip();
        // The limits of a mimic narrow its leader's.
        if let Ok(robot) = Robot::<R, MAX_LINKS>::new(&links) {
            limits = robot.limits().collect();
        }
        if !self.has_loops() {
            values.iter_mut().zip(limits).for_each(|(value, limits)| *value = limits.clamp(*value));
        }
        values
    }

    /// Adds `2 ζ √(k m)` to the damping of each motor that has a damping ratio `ζ`.
    pub(super) fn resolve_damping_ratios(&mut self) {
        for link in 0..self.links.len() {
            let Some(mut actuator) =
                self.details[link].dynamics.actuator.filter(|own| own.damping_ratio > 0.0)
            else {
                continue;
            };
            match self.apparent_inertia(link) {
                Ok(inertia) => {
                    actuator.damping +=
                        2.0 * actuator.damping_ratio * Real::sqrt(actuator.stiffness * inertia)
                }
                Err(error) => self.warnings.push(format!(
                    "the damping ratio of joint {:?} is left out, as {}",
                    self.joint_name(link).unwrap_or_default(),
                    if matches!(error, Error::TooManyLinks { .. }) {
                        "its robot has too many links"
                    } else {
                        "a joint of its robot moves no mass"
                    }
                )),
            }
            self.details[link].dynamics.actuator = Some(actuator);
        }
    }

    /// What a link's joint feels at the start while all others are free: `1 / (M⁻¹)ᵢᵢ`, as in MuJoCo.
    fn apparent_inertia(&self, link: usize) -> Result<f64, Error> {
        // Only its own branch of the root bears on it, and that is one run of links.
        let is_top = |&other: &usize| self.links[other].parent == Some(0);
        let (top, count) = ((0..=link).rfind(is_top).unwrap_or(0), self.links.len());
        let branch = top..(link + 1..count).find(is_top).unwrap_or(count);
        let (mut links, details) = (self.links[branch.clone()].to_vec(), &self.details[branch]);
        for link in &mut links {
            (link.parent, link.mimic) =
                (link.parent.and_then(|parent| parent.checked_sub(top)), None);
        }
        links[0].origin = Pose::IDENTITY;
        let mut robot = Robot::<f64, MAX_LINKS>::new(&links)?;
        robot.set_gravity(Vec3::ZERO)?;
        let moving = links.iter().zip(details).filter(|(link, _)| link.is_independent());
        let values: Vec<_> = moving.map(|(_, details)| details.reference).collect();
        let rotors: Vec<_> =
            details.iter().map(|link| Losses::new(0.0, 0.0, link.dynamics.armature)).collect();
        let (joint, _) = robot.driver(link - top).ok_or(Error::NoSuchLink(link))?;
        let [at_rest, mut efforts, mut accelerations] = [(); 3].map(|()| vec![0.0; values.len()]);
        efforts[joint] = 1.0;
        robot.posture(&values)?.with_losses(&rotors)?.accelerations(
            &at_rest,
            &efforts,
            &mut accelerations,
        )?;
        Ok(accelerations[joint].recip())
    }

    /// The plan of the model at its start, and in its own frame, however many links it has.
    pub(crate) fn plan_at_start(&self, is_fixed: bool) -> Result<Plan<'_, f64>, ImportError> {
        let mut values = self.start().into_iter();
        let own = |link: &Link<f64>| {
            if link.is_independent() { values.next().unwrap_or(0.0) } else { 0.0 }
        };
        let mut positions: Vec<f64> = self.links.iter().map(own).collect();
        // A mimic may follow a later one, and so on down a train of gears.
        let mimics: Vec<_> = self
            .links
            .iter()
            .enumerate()
            .filter_map(|(link, own)| Some((link, own.mimic?)))
            .collect();
        for (link, mimic) in std::iter::repeat_n(&mimics, mimics.len()).flatten() {
            positions[*link] = mimic.multiplier * positions[mimic.leader] + mimic.offset;
        }
        let mut poses = Vec::<Pose<f64>>::new();
        for (link, &position) in self.links.iter().zip(&positions) {
            poses.push(
                link.parent.map_or(Pose::IDENTITY, |parent| poses[parent])
                    * link.local_pose(position),
            );
        }
        self.plan(
            &Placement { pose: Pose::IDENTITY, is_fixed, ..Placement::default() },
            &positions,
            &poses,
        )
    }
}
