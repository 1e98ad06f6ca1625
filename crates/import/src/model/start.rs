//! The pose in which a model starts.

use instep_ik::{Link, Robot};
use instep_math::{Pose, Real};

use super::{MAX_LINKS, Model, Placement, Plan};
use crate::ImportError;

impl Model {
    /// The joint values at which the file places its links, or the nearest that the limits allow.
    /// Only MJCF can place them at other than zero.
    pub fn start<R: Real>(&self) -> Vec<R> {
        let values = self.starting_values().into_iter().map(R::saturating_from_f64);
        let links = self.links::<R>();
        // The limits of a mimic narrow its leader's.
        match Robot::<R, MAX_LINKS>::new(&links) {
            Ok(robot) => {
                values.zip(robot.limits()).map(|(value, limits)| limits.clamp(value)).collect()
            }
            Err(_) => values.collect(),
        }
    }

    fn starting_values(&self) -> Vec<f64> {
        let independent =
            self.links.iter().zip(&self.details).filter(|(link, _)| link.is_independent());
        independent
            .map(|(link, details)| details.reference.min(link.limits.upper).max(link.limits.lower))
            .collect()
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
