//! A robot or a world as any file describes it. The readers make one, and a [`Model`](crate::Model)
//! is assembled from it. It is not public API: only the stand-in for PyBullet, which makes other bodies of the same
//! files, reads it too.

mod finder;
mod geom;
mod geometry;
mod joint;
mod moments;
mod remarks;

use std::path::{Path, PathBuf};

use instep_ik::Inertia;
use instep_math::{Pose, Vec3};

pub use self::finder::Finder;
pub use self::geom::{Filter, Form, Geom, LEAST_THICKNESS, MeshFile, Surface};
pub use self::geometry::{HULL_VERTICES, Purpose};
pub use self::joint::{Actuator, Dynamics, Joint, Mimic, Motion, Spring};
pub use self::moments::{Moments, WATER_DENSITY, inertia};
pub(crate) use self::remarks::remark;
pub use self::remarks::{Contact, MjcfGeom, Remarks};
use crate::read::Reader;
use crate::{ImportError, ReadOptions};

#[derive(Clone, Debug, Default)]
pub struct Description {
    pub name: String,
    /// A tree, whose root is the first. Siblings keep their order.
    pub parts: Vec<Part>,
    /// Whether the root is the world itself. The file then says what is fixed and what is free.
    pub is_world: bool,
    /// In m/s².
    pub gravity: Option<Vec3<f64>>,
    pub loops: Vec<Loop>,
    /// Pairs of parts that do not collide.
    pub exclusions: Vec<[usize; 2]>,
    pub warnings: Vec<String>,
    /// Every file that was read for it.
    pub files: Vec<PathBuf>,
}

/// A rigid part: a link of URDF or SDFormat, or a body of MJCF.
#[derive(Clone, Debug)]
pub struct Part {
    pub name: String,
    pub parent: Option<usize>,
    /// In its parent's frame, with each joint at its reference.
    pub origin: Pose<f64>,
    /// From the parent outward. With none, it is welded on.
    pub joints: Vec<Joint>,
    pub inertia: Inertia<f64>,
    pub collisions: Vec<Deferred>,
    pub visuals: Vec<Deferred>,
    pub gravity_scale: f64,
    /// Parts with the same number make one robot.
    pub robot: usize,
    /// Whether it meets other parts of its robot.
    pub self_collides: bool,
    /// Whether it only names a frame, as a site of MJCF does.
    pub is_marker: bool,
    pub remarks: Remarks,
}

/// A fault in a shape must not stand in the way of kinematics, so it waits until shapes are wanted.
pub type Deferred = Result<Geom, ImportError>;

/// A joint between two parts that the tree joins already.
#[derive(Clone, Debug)]
pub struct Loop {
    pub parts: [usize; 2],
    /// On each part, with X along the axis. They stand for the joint's own anchor and axis.
    pub frames: [Pose<f64>; 2],
    pub joint: Joint,
}

impl Description {
    /// Reads a file of any of the formats, and returns with it what finds its meshes.
    pub fn load(path: &Path, options: &ReadOptions) -> Result<(Self, Finder), ImportError> {
        let finder = Finder::new(options.search_path.clone());
        let description = Reader::new(options, &finder).load(path);
        Ok((description.map_err(|error| error.or_in_file(path))?, finder))
    }
}

impl Part {
    /// A part with no parent, mass or shape.
    pub fn new(name: impl Into<String>) -> Self {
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
            remarks: Remarks::default(),
        }
    }

    pub fn marker(name: String, parent: usize, origin: Pose<f64>) -> Self {
        Self { parent: Some(parent), origin, is_marker: true, ..Self::new(name) }
    }

    pub fn is_floating(&self) -> bool {
        self.joints.iter().any(|joint| joint.motion == Motion::Floating)
    }
}

/// Names in quotes, with commas between them.
pub(crate) fn quoted<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    names.into_iter().map(|name| format!("{name:?}")).collect::<Vec<_>>().join(", ")
}
