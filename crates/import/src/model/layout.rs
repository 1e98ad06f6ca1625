//! Which bodies and joints a model becomes in a world, and which of them do not collide.

use std::collections::BTreeMap;

use super::Model;
use crate::description::{Filter, Geom, Loop, Part};

/// Links on fixed joints share one body.
#[derive(Clone, Debug)]
pub(super) struct BodyLayout {
    /// The link whose name and frame it has.
    pub(super) link: usize,
    /// The body that a joint of the tree holds it to.
    pub(super) parent: Option<usize>,
    /// Whether it is the world, or is welded to that.
    pub(super) is_anchored: bool,
    /// These are as in [`Part`].
    robot: usize,
    self_collides: bool,
}

#[derive(Clone, Debug)]
pub(super) struct JointLayout {
    pub(super) name: String,
    pub(super) bodies: [usize; 2],
    pub(super) span: Span,
}

/// What a joint of the world stands for.
#[derive(Clone, Debug)]
pub(super) enum Span {
    /// The joint of one link.
    Axis(usize),
    /// The joints of three links, about X, Y and Z, and which of those axes is that of twist.
    Ball { first: usize, twist: usize },
    /// With its frames on the bodies.
    Loop(Box<Loop>),
}

impl BodyLayout {
    pub(super) fn new(part: &Part, link: usize, parent: Option<usize>) -> Self {
        let Part { robot, self_collides, .. } = *part;
        Self { link, parent, is_anchored: false, robot, self_collides }
    }
}

impl Model {
    /// In the order of their ids.
    pub(crate) fn body_names(&self) -> impl Iterator<Item = &str> {
        self.bodies.iter().map(|body| self.details[body.link].link.as_str())
    }

    /// Likewise.
    pub(crate) fn world_joint_names(&self) -> impl Iterator<Item = &str> {
        self.joints.iter().map(|joint| joint.name.as_str())
    }

    /// `is_fixed` is as in [`Placement`](super::Placement).
    pub(super) fn is_static(&self, body: usize, is_fixed: bool) -> bool {
        self.bodies[body].is_anchored || body == 0 && is_fixed
    }

    /// By body: its collision shapes that could be read, each with its link.
    pub(super) fn geoms(&self) -> Vec<Vec<(usize, &Geom)>> {
        let mut geoms = vec![Vec::new(); self.bodies.len()];
        for (link, details) in self.details.iter().enumerate() {
            geoms[details.body]
                .extend(details.collisions.iter().flatten().map(|geom| (link, geom)));
        }
        geoms
    }

    /// Sets of bodies, within each of which none meets another. `self_collision` overrides the file.
    pub(super) fn excluded_sets(&self, self_collision: Option<bool>) -> Vec<Vec<usize>> {
        // The bodies that have shapes, by their filters, and by their robots if they pass through those.
        let (mut by_filter, mut by_robot) =
            (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
        let (mut cliques, mut is_solid) =
            (vec![None; self.bodies.len()], vec![false; self.bodies.len()]);
        for (body, geoms) in self.geoms().iter().enumerate() {
            let Some(filter) = geoms.iter().map(|(_, geom)| geom.filter).reduce(Filter::union)
            else {
                continue;
            };
            by_filter.entry(filter).or_default().push(body);
            is_solid[body] = true;
            let BodyLayout { robot, self_collides, .. } = self.bodies[body];
            if !self_collision.unwrap_or(self_collides) && !self.is_the_world(body) {
                by_robot.entry(robot).or_default().push(body);
                cliques[body] = Some(robot);
            }
        }

        let mut sets: Vec<_> = by_robot.into_values().collect();
        let mut pairs = self.exclusions.clone();
        for (&filter, same) in &by_filter {
            sets.extend((!filter.meets(filter)).then(|| same.clone()));
            let unmet = by_filter.range(..filter).filter(|(other, _)| !filter.meets(**other));
            pairs.extend(
                unmet
                    .flat_map(|(_, others)| others)
                    .flat_map(|&a| same.iter().map(move |&b| [a, b])),
            );
        }
        // A body's neighbour is its nearest ancestor with a shape, unless that is the world.
        for body in (0..self.bodies.len()).filter(|&body| is_solid[body]) {
            let mut ancestors =
                std::iter::successors(self.bodies[body].parent, |&body| self.bodies[body].parent);
            let neighbour =
                ancestors.find(|&other| is_solid[other]).filter(|&other| !self.is_the_world(other));
            pairs.extend(neighbour.map(|other| [other, body]));
        }
        let is_needed =
            |&[a, b]: &[usize; 2]| a != b && (cliques[a].is_none() || cliques[a] != cliques[b]);
        sets.extend(pairs.into_iter().filter(is_needed).map(Vec::from));
        sets.retain(|set| set.len() > 1 && set.iter().any(|&body| !self.bodies[body].is_anchored));
        sets
    }

    pub(super) fn has_loops(&self) -> bool {
        self.loop_names().next().is_some()
    }

    pub(super) fn is_the_world(&self, body: usize) -> bool {
        self.is_world && body == 0
    }
}
