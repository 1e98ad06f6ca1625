//! Which bodies and joints a model becomes in a world, and which of them do not collide.

use std::collections::BTreeSet;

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
    pub(super) gravity_scale: f64,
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
        let Part { gravity_scale, robot, self_collides, .. } = *part;
        Self { link, parent, is_anchored: false, gravity_scale, robot, self_collides }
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
        let geoms = self.geoms();
        let union = |geoms: &Vec<(usize, &Geom)>| {
            geoms.iter().map(|(_, geom)| geom.filter).reduce(Filter::union)
        };
        let filters: Vec<_> = geoms.iter().map(union).collect();
        let solid: Vec<_> =
            (0..geoms.len()).filter_map(|body| Some((body, filters[body]?))).collect();
        // Bodies of a robot that do not meet its others share a number.
        let clique = |body: usize| {
            let BodyLayout { robot, self_collides, .. } = self.bodies[body];
            (!self_collision.unwrap_or(self_collides) && !(self.is_world && body == 0))
                .then_some(robot)
        };
        let mut members: Vec<_> =
            solid.iter().filter_map(|&(body, _)| Some((clique(body)?, body))).collect();
        members.sort_unstable();
        let cliques = members
            .chunk_by(|a, b| a.0 == b.0)
            .map(|same| same.iter().map(|member| member.1).collect());

        let mut pairs: BTreeSet<_> =
            self.exclusions.iter().map(|&[a, b]| [a.min(b), a.max(b)]).collect();
        for (index, &(body, filter)) in solid.iter().enumerate() {
            // Its neighbour is its nearest ancestor with a shape, unless that is the world.
            let mut ancestors =
                std::iter::successors(self.bodies[body].parent, |&body| self.bodies[body].parent);
            let neighbour = ancestors.find(|&other| filters[other].is_some());
            pairs.extend(
                neighbour.filter(|&other| other > 0 || !self.is_world).map(|other| [other, body]),
            );
            let unmet = solid[..index].iter().filter(|(_, other)| !filter.meets(*other));
            pairs.extend(unmet.map(|&(other, _)| [other, body]));
        }
        let is_needed =
            |&[a, b]: &[usize; 2]| a != b && (clique(a).is_none() || clique(a) != clique(b));
        let can_meet = |set: &Vec<usize>| {
            set.len() > 1 && set.iter().any(|&body| !self.bodies[body].is_anchored)
        };
        cliques.chain(pairs.into_iter().filter(is_needed).map(Vec::from)).filter(can_meet).collect()
    }
}
