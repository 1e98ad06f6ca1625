//! A robot or a world as any file describes it. The readers make one, and a [`Model`](crate::Model)
//! is assembled from it.

mod geom;
mod joint;
mod moments;

use std::path::PathBuf;

use instep_ik::Inertia;
use instep_math::{Pose, Vec3};

pub(crate) use self::geom::{Filter, Form, Geom, LEAST_THICKNESS, MeshFile, Surface};
pub(crate) use self::joint::{Actuator, Dynamics, Joint, Mimic, Motion, Spring};
pub(crate) use self::moments::{Moments, WATER_DENSITY, inertia};
use crate::ImportError;

#[derive(Clone, Debug, Default)]
pub(crate) struct Description {
    pub(crate) name: String,
    /// A tree, whose root is the first. Siblings keep their order.
    pub(crate) parts: Vec<Part>,
    /// Whether the root is the world itself. The file then says what is fixed and what is free.
    pub(crate) is_world: bool,
    /// In m/s².
    pub(crate) gravity: Option<Vec3<f64>>,
    pub(crate) loops: Vec<Loop>,
    /// Pairs of parts that do not collide.
    pub(crate) exclusions: Vec<[usize; 2]>,
    pub(crate) warnings: Vec<String>,
    /// Every file that was read for it.
    pub(crate) files: Vec<PathBuf>,
}

/// A rigid part: a link of URDF or SDFormat, or a body of MJCF.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub(crate) name: String,
    pub(crate) parent: Option<usize>,
    /// In its parent's frame, with each joint at its reference.
    pub(crate) origin: Pose<f64>,
    /// From the parent outward. With none, it is welded on.
    pub(crate) joints: Vec<Joint>,
    pub(crate) inertia: Inertia<f64>,
    pub(crate) collisions: Vec<Deferred>,
    pub(crate) visuals: Vec<Deferred>,
    pub(crate) gravity_scale: f64,
    /// Parts with the same number make one robot.
    pub(crate) robot: usize,
    /// Whether it meets other parts of its robot.
    pub(crate) self_collides: bool,
    /// Whether it only names a frame, as a site of MJCF does.
    pub(crate) is_marker: bool,
}

/// A fault in a shape must not stand in the way of kinematics, so it waits until shapes are wanted.
pub(crate) type Deferred = Result<Geom, ImportError>;

/// A joint between two parts that the tree joins already.
#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub(crate) parts: [usize; 2],
    /// On each part, with X along the axis. They stand for the joint's own anchor and axis.
    pub(crate) frames: [Pose<f64>; 2],
    pub(crate) joint: Joint,
}

impl Part {
    /// A part with no parent, mass or shape.
    pub(crate) fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            parent: None,
            origin: Pose::IDENTITY,
            joints: Vec::new(),
            inertia: Inertia::ZERO,
            collisions: Vec::new(),
            visuals: Vec::new(),
            gravity_scale: 1.0,
            robot: 0,
            self_collides: false,
            is_marker: false,
        }
    }

    pub(crate) fn marker(name: String, parent: usize, origin: Pose<f64>) -> Self {
        Self { parent: Some(parent), origin, is_marker: true, ..Self::new(name) }
    }

    pub(crate) fn is_floating(&self) -> bool {
        self.joints.iter().any(|joint| joint.motion == Motion::Floating)
    }
}

/// Names in quotes, with commas between them.
pub(crate) fn quoted<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    names.into_iter().map(|name| format!("{name:?}")).collect::<Vec<_>>().join(", ")
}
