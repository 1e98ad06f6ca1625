//! What PyBullet calls a body: a tree of links, as it is described and as it is posed.

use instep_interface::{Combine, Material};
use instep_math::{Pose, Quat, Vec3};

use super::refusal::Outcome;
use super::shape::{Shape, unit_moments};

/// The most links, with the base. PyBullet has the same limit.
pub(super) const MAX_LINKS: usize = 128;
/// Per second, of every link's velocity and spin.
const DAMPING: f64 = 0.04;
const FRICTION: f64 = 0.5;
/// In metres or radians: from how far beyond it a limit draws its joint back.
const LIMIT_REACH: f64 = 0.04;
/// The most that a world accepts. Files give more to mean that nothing slips.
const MAX_FRICTION: f64 = 10.0;

#[derive(Clone)]
pub(super) struct Tree {
    pub(super) name: String,
    /// Each follows its parent. The base is the first, so PyBullet's link `i` is at `i + 1`.
    pub(super) links: Vec<Link>,
    pub(super) self_collision: SelfCollision,
    /// Whether its links with shapes need a body each, so that they can differ in what they meet.
    pub(super) has_pair_filters: bool,
    /// Whether it was loaded in maximal coordinates, as rigid bodies.
    pub(super) is_maximal: bool,
    /// Linear and angular.
    pub(super) damping: [f64; 2],
    /// Of each joint, if one is set.
    pub(super) max_speed: Option<f64>,
}

/// Which links of one tree meet.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SelfCollision {
    None,
    ExceptAncestors,
    ExceptParents,
    All,
}

#[derive(Clone)]
pub(super) struct Link {
    pub(super) name: String,
    /// The base is its own parent, and its joint means nothing.
    pub(super) parent: usize,
    pub(super) joint: Joint,
    /// A base without mass is fixed.
    pub(super) mass: f64,
    /// Its centre of mass and its principal axes, and the moments about those.
    pub(super) inertial: Pose<f64>,
    pub(super) moments: Vec3<f64>,
    pub(super) solids: Vec<Shape>,
    /// In metres: what Bullet adds round them all, for their inertia.
    pub(super) margin: f64,
    pub(super) visuals: Vec<Shape>,
    pub(super) surface: Surface,
    /// Its collision group and mask, unless they are the defaults.
    pub(super) filter: Option<[u32; 2]>,
}

#[derive(Clone, Copy)]
pub(super) struct Surface {
    pub(super) friction: f64,
    pub(super) restitution: f64,
    pub(super) rolling_friction: f64,
    pub(super) spinning_friction: f64,
    /// The damping and the stiffness that a file gives its contacts. They are only reported.
    pub(super) softness: [f64; 2],
}

#[derive(Clone)]
pub(super) struct Joint {
    pub(super) name: String,
    pub(super) kind: JointKind,
    /// The link's frame on its parent's, at zero.
    pub(super) origin: Pose<f64>,
    /// Of unit length, in the link's frame.
    pub(super) axis: Vec3<f64>,
    /// The limits that hold: on its one axis, or about X, Y and Z.
    pub(super) ranges: [Option<[f64; 2]>; 3],
    pub(super) damping: f64,
    pub(super) has_sensor: bool,
    /// Its damping, friction, lower and upper limit, effort and speed, as `getJointInfo` gives them.
    pub(super) reported: [f64; 6],
}

/// With PyBullet's numbers.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum JointKind {
    Revolute = 0,
    Prismatic = 1,
    Spherical = 2,
    Fixed = 4,
}

/// Where a frame is and how it moves, in the world.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) pose: Pose<f64>,
    /// Of its origin.
    pub(super) velocity: Vec3<f64>,
    pub(super) spin: Vec3<f64>,
}

/// The state of a joint. One with a single axis has its `position`, and its speed in `speed.x`. A spherical one has
/// its `rotation`, and its speed in its link's axes.
#[derive(Clone, Copy)]
pub(super) struct Coordinate {
    pub(super) position: f64,
    pub(super) rotation: Quat<f64>,
    pub(super) speed: Vec3<f64>,
}

/// A tree in generalised coordinates.
#[derive(Clone)]
pub(super) struct State {
    /// The base's inertial frame.
    pub(super) base: Frame,
    /// By link.
    pub(super) joints: Vec<Coordinate>,
}

impl Tree {
    pub(super) fn new(name: String, links: Vec<Link>) -> Outcome<Self> {
        require!(
            links.len() <= MAX_LINKS,
            "a body may have {MAX_LINKS} links, not {}",
            links.len()
        );
        Ok(Self {
            name,
            links,
            self_collision: SelfCollision::None,
            has_pair_filters: false,
            is_maximal: false,
            damping: [DAMPING; 2],
            max_speed: None,
        })
    }

    pub(super) fn is_fixed(&self) -> bool {
        self.links[0].mass == 0.0
    }

    /// The place of PyBullet's link, where -1 is the base.
    pub(super) fn link(&self, index: i32) -> Outcome<usize> {
        let found = usize::try_from(i64::from(index) + 1).ok().filter(|&it| it < self.links.len());
        let last = self.links.len() as i32 - 2;
        found.ok_or_else(|| refusal!("there is no link {index}: they run from -1 to {last}"))
    }

    /// The place of the link that PyBullet's joint carries.
    pub(super) fn joint(&self, index: i32) -> Outcome<usize> {
        let (found, count) = (self.link(index).ok().filter(|&link| link > 0), self.links.len() - 1);
        found.ok_or_else(|| refusal!("there is no joint {index}: the body has {count}"))
    }

    /// Whether two links meet, unless a pair filter says otherwise. The first has the lower place.
    pub(super) fn lets_meet(&self, first: usize, second: usize) -> bool {
        let up = |&link: &usize| (link > 0).then(|| self.links[link].parent);
        match self.self_collision {
            SelfCollision::None => false,
            SelfCollision::ExceptAncestors => {
                std::iter::successors(Some(second), up).all(|link| link != first)
            }
            SelfCollision::ExceptParents => self.links[second].parent != first,
            SelfCollision::All => true,
        }
    }

    /// Whether a link and all that hangs from it have neither mass nor inertia.
    pub(super) fn is_weightless(&self, root: usize) -> bool {
        let mut children = (root + 1..self.links.len()).filter(|&it| self.links[it].parent == root);
        let Link { mass, moments, .. } = self.links[root];
        mass == 0.0 && moments == Vec3::ZERO && children.all(|child| self.is_weightless(child))
    }

    /// At rest, with the frame of the base's link at a pose.
    pub(super) fn at_rest(&self, pose: Pose<f64>) -> State {
        let base = Frame::at(pose * self.links[0].inertial);
        State { base, joints: vec![Coordinate::ZERO; self.links.len()] }
    }

    /// Forward kinematics: the frame of each link.
    pub(super) fn frames(&self, state: &State) -> Vec<Frame> {
        let mut frames = vec![state.base.carrying(&self.links[0].inertial.inverse())];
        for (link, coordinate) in self.links.iter().zip(&state.joints).skip(1) {
            let Joint { kind, origin, axis, .. } = link.joint;
            let Coordinate { position, rotation, speed } = *coordinate;
            let (moved, velocity, spin) = match kind {
                JointKind::Fixed => (Pose::IDENTITY, Vec3::ZERO, Vec3::ZERO),
                JointKind::Prismatic => {
                    (Pose::from_position(axis * position), axis * speed.x, Vec3::ZERO)
                }
                JointKind::Revolute => {
                    let turn = Quat::from_axis_angle(axis, position);
                    (Pose::from_rotation(turn), Vec3::ZERO, axis * speed.x)
                }
                JointKind::Spherical => (Pose::from_rotation(rotation), Vec3::ZERO, speed),
            };
            let mut frame = frames[link.parent].carrying(&(origin * moved));
            frame.velocity += frame.pose.transform_vector(velocity);
            frame.spin += frame.pose.transform_vector(spin);
            frames.push(frame);
        }
        frames
    }
}

/// Some links in another order, given by their old places. `None` unless each then follows its parent.
pub(super) fn reordered(links: &[Link], order: &[usize]) -> Option<Vec<Link>> {
    let moved = |(new, &old): (usize, &usize)| {
        let parent = order[..new.max(1)].iter().position(|&it| it == links[old].parent)?;
        Some(Link { parent, ..links[old].clone() })
    };
    order.iter().enumerate().map(moved).collect()
}

impl Link {
    /// One without mass or shape.
    pub(super) fn new(name: String, parent: usize, joint: Joint) -> Self {
        Self {
            name,
            parent,
            joint,
            mass: 0.0,
            inertial: Pose::IDENTITY,
            moments: Vec3::ZERO,
            solids: Vec::new(),
            margin: 0.0,
            visuals: Vec::new(),
            surface: Surface {
                friction: FRICTION,
                restitution: 0.0,
                rolling_friction: 0.0,
                spinning_friction: 0.0,
                softness: [-1.0; 2],
            },
            filter: None,
        }
    }

    /// Sets its mass, and takes its inertia from its shapes.
    pub(super) fn weigh(&mut self, mass: f64) {
        self.mass = mass;
        self.moments = unit_moments(&self.solids, &self.inertial, self.margin) * mass;
    }

    /// A link without visual shapes shows those that it collides with.
    pub(super) fn drawn(&self) -> &[Shape] {
        if self.visuals.is_empty() { &self.solids } else { &self.visuals }
    }
}

impl Surface {
    pub(super) fn material(&self) -> Material {
        let mut material = Material::default();
        material.friction = self.friction.min(MAX_FRICTION).into();
        material.restitution = self.restitution.into();
        material.rolling_friction = self.rolling_friction.into();
        material.spinning_friction = self.spinning_friction.into();
        material.friction_rule = Some(Combine::Multiply);
        material.restitution_rule = Some(Combine::Multiply);
        material
    }
}

impl Joint {
    /// One without limits or losses.
    pub(super) fn new(name: String, kind: JointKind, origin: Pose<f64>, axis: Vec3<f64>) -> Self {
        let reported = [0.0, 0.0, 0.0, -1.0, 0.0, 0.0];
        Self {
            name,
            kind,
            origin,
            axis,
            ranges: [None; 3],
            damping: 0.0,
            has_sensor: false,
            reported,
        }
    }

    /// The limits on its one axis, when it stands at a position. Bullet leaves a joint that is far beyond them where it
    /// is, and only keeps it from going further.
    pub(super) fn range_at(&self, position: f64) -> Option<[f64; 2]> {
        let [lower, upper] = self.ranges[0]?;
        let is_near = (lower - LIMIT_REACH..=upper + LIMIT_REACH).contains(&position);
        let is_exact = is_near || !self.kind.has_one_axis();
        Some(if is_exact { [lower, upper] } else { [lower.min(position), upper.max(position)] })
    }

    pub(super) fn fixed(name: String, origin: Pose<f64>) -> Self {
        Self::new(name, JointKind::Fixed, origin, Vec3::X)
    }
}

impl JointKind {
    pub(super) fn has_one_axis(self) -> bool {
        matches!(self, Self::Revolute | Self::Prismatic)
    }

    /// How many numbers its position has, and how many its speed.
    pub(super) fn sizes(self) -> [usize; 2] {
        match self {
            Self::Fixed => [0, 0],
            Self::Revolute | Self::Prismatic => [1, 1],
            Self::Spherical => [4, 3],
        }
    }
}

impl Frame {
    pub(super) fn at(pose: Pose<f64>) -> Self {
        Self { pose, velocity: Vec3::ZERO, spin: Vec3::ZERO }
    }

    /// Of a point in the world that moves with it.
    pub(super) fn velocity_at(&self, point: Vec3<f64>) -> Vec3<f64> {
        self.velocity + self.spin.cross(point - self.pose.position)
    }

    /// A frame that is fixed to it.
    pub(super) fn carrying(&self, local: &Pose<f64>) -> Self {
        let pose = self.pose * *local;
        Self { pose, velocity: self.velocity_at(pose.position), spin: self.spin }
    }

    pub(super) fn is_still(&self) -> bool {
        self.velocity == Vec3::ZERO && self.spin == Vec3::ZERO
    }
}

impl Coordinate {
    pub(super) const ZERO: Self =
        Self { position: 0.0, rotation: Quat::IDENTITY, speed: Vec3::ZERO };
}
