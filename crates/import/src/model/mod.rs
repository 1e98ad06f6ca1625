//! Robots and worlds: their kinematics, their shapes, and the bodies and joints that they become.

mod assemble;
mod joints;
mod layout;
mod masses;
mod plan;
mod rig;
mod scalar;
mod solids;
mod spawn;
mod start;

use std::path::{Path, PathBuf};

use instep_ik::{Error, JointKind, Link, Losses, Robot};
use instep_math::{Pose, Real, Vec3};

use self::layout::{BodyLayout, JointLayout, Span};
pub use self::plan::Placement;
pub(crate) use self::plan::{Plan, PlannedBody};
pub use self::rig::Rig;
pub use self::solids::LinkShape;
use crate::description::Finder;
use crate::description::{Deferred, Description, Dynamics, quoted};
use crate::read::Reader;
use crate::{ImportError, ReadOptions};

/// The most links in a [`Model`], and so an `N` that fits any as a [`Robot`].
pub const MAX_LINKS: usize = 512;

/// A robot or a world as a URDF, SDFormat or MJCF file describes it, in no particular scalar.
///
/// It is a tree of links, each with one axis at most. A joint with more is a link for each: the ball
/// joint `hip` is `hip:rx`, `hip:ry` and `hip:rz`, and a floating one has `:x`, `:y` and `:z` before
/// those. The root of a world is a link named `world`.
///
/// Links are numbered depth first from the root. In URDF, siblings go by the names of their joints,
/// so the order of the file does not matter. Meshes are read only when shapes are asked for, or when
/// the file takes a mass from one.
///
/// ```
/// use instep_ik::Robot;
/// use instep_import::Model;
///
/// let model = Model::parse(
///     r#"<robot name="lift">
///          <link name="floor"/> <link name="cabin"/>
///          <joint name="hoist" type="prismatic">
///            <parent link="floor"/> <child link="cabin"/>
///            <axis xyz="0 0 1"/> <limit upper="3" effort="5000" velocity="1"/>
///          </joint>
///        </robot>"#,
/// )?;
/// let links = model.links::<f64>();
/// let robot = Robot::<_, 2>::new(&links)?;
/// assert_eq!(robot.pose(robot.tool(), &[2.5])?.position.z, 2.5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias("sdf", "mjcf"))]
pub struct Model {
    name: String,
    links: Vec<Link<f64>>,
    /// By link.
    details: Vec<Details>,
    /// What it becomes in a world.
    bodies: Vec<BodyLayout>,
    joints: Vec<JointLayout>,
    /// Pairs of bodies that the file says do not collide.
    exclusions: Vec<[usize; 2]>,
    /// These four are as in its description. The first file is its own.
    is_world: bool,
    gravity: Option<Vec3<f64>>,
    warnings: Vec<String>,
    files: Vec<PathBuf>,
    finder: Finder,
}

#[derive(Clone, Debug, Default)]
struct Details {
    link: String,
    joint: Option<String>,
    dynamics: Dynamics,
    /// Its joint's value where the file places it.
    reference: f64,
    /// Whether it only carries one axis of a part's joints.
    is_helper: bool,
    /// Whether that joint is a floating one.
    is_floating: bool,
    /// That of its part.
    gravity_scale: f64,
    /// The body that it is part of, and its frame on that body.
    body: usize,
    frame: Pose<f64>,
    collisions: Vec<Deferred>,
    visuals: Vec<Deferred>,
}

impl Model {
    /// Reads a file, whose root element tells its format. Paths in it are relative to its folder.
    ///
    /// # Errors
    /// If the file cannot be understood, or passes a limit. The message names the element and its line.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ImportError> {
        Self::load_with(path, &ReadOptions::default())
    }

    /// As [`load`](Self::load), with options.
    ///
    /// # Errors
    /// The same.
    pub fn load_with(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, ImportError> {
        Self::load_unchecked(path.as_ref(), options)?.checked()
    }

    /// Reads the text of a file. Paths in it are relative to the current folder.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn parse(text: &str) -> Result<Self, ImportError> {
        let finder = Finder::default();
        let description = Reader::new(&ReadOptions::default(), &finder).parse(text)?;
        let mut model = Self::assemble(description, finder)?;
        // It has no file of its own for an error to name.
        model.files.clear();
        model.checked()
    }

    /// A model that may be too large for kinematics.
    pub(crate) fn load_unchecked(path: &Path, options: &ReadOptions) -> Result<Self, ImportError> {
        let (description, finder) = Description::load(path, options)?;
        Self::assemble(description, finder).map_err(|error| error.or_in_file(path))
    }

    /// What kinematics asks of each link alone. What stands in a world may be at any distance.
    pub(crate) fn check_each_link(&self) -> Result<(), ImportError> {
        for (index, mut link) in self.links.iter().copied().enumerate() {
            if self.is_world && link.parent == Some(0) && link.origin.is_finite() {
                link.origin.position = Vec3::ZERO;
            }
            (link.parent, link.mimic) = (None, None);
            if let Err(Error::InvalidLink { rule, .. }) = Robot::<f64, 1>::new(&[link]) {
                return Err(self.refusal(self.explain(Error::InvalidLink { link: index, rule })));
            }
        }
        Ok(())
    }

    fn checked(self) -> Result<Self, ImportError> {
        match Robot::<f64, MAX_LINKS>::new(&self.links) {
            Ok(_) => Ok(self),
            Err(error) if self.is_world && self.check_each_link().is_ok() => {
                let cause = self.explain(error);
                Err(self
                    .refusal(format!("{cause}; `instep convert` makes a scene of a larger world")))
            }
            Err(error) => Err(self.refusal(self.explain(error))),
        }
    }

    /// The robot's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What was odd in the file but did not stop it from being read.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The links, for [`Robot::new`]. The first is the root.
    #[inline(never)]
    pub fn links<R: Real>(&self) -> Vec<Link<R>> {
        self.links.iter().map(scalar::to_scalar).collect()
    }

    /// Each link's damping, dry friction and rotor inertia, for [`Posture::with_losses`](instep_ik::Posture::with_losses).
    pub fn losses<R: Real>(&self) -> Vec<Losses<R>> {
        let real = R::saturating_from_f64;
        let of = |link: &Details| {
            Losses::new(
                real(link.dynamics.damping),
                real(link.dynamics.friction),
                real(link.dynamics.armature),
            )
        };
        self.details.iter().map(of).collect()
    }

    /// Each link's name.
    pub fn link_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.details.iter().map(|details| details.link.as_str())
    }

    /// The name of the joint that attaches a link to its parent.
    pub fn joint_name(&self, link: usize) -> Option<&str> {
        self.details.get(link)?.joint.as_deref()
    }

    /// The names of the joints that move on their own, in the order of a [`Robot`]'s values.
    pub fn joint_names(&self) -> impl Iterator<Item = &str> {
        let links = (0..self.links.len()).filter(|&link| self.links[link].is_independent());
        links.filter_map(|link| self.joint_name(link))
    }

    /// The names of the joints that close loops. A world has them, and kinematics passes them over.
    pub fn loop_names(&self) -> impl Iterator<Item = &str> {
        let closing = self.joints.iter().filter(|joint| matches!(joint.span, Span::Loop(_)));
        closing.map(|joint| joint.name.as_str())
    }

    /// Whether a link's joint is one of the six of a floating joint.
    pub fn is_floating(&self, link: usize) -> bool {
        self.details.get(link).is_some_and(|details| details.is_floating)
    }

    /// Whether the file gives a link's joint a motor that can hold a position.
    pub(crate) fn is_driven(&self, link: usize) -> bool {
        self.details[link]
            .dynamics
            .actuator
            .is_some_and(|motor| motor.stiffness > 0.0 || motor.damping == 0.0)
    }

    /// In m/s², if the file states it.
    pub(crate) fn gravity(&self) -> Option<Vec3<f64>> {
        self.gravity
    }

    pub(crate) fn finder(&self) -> &Finder {
        &self.finder
    }

    /// Lets every mimic joint move on its own.
    pub fn free_mimics(&mut self) {
        self.links.iter_mut().for_each(|link| link.mimic = None);
    }

    /// The index of a link.
    ///
    /// # Errors
    /// If there is none of that name. The message lists the links.
    pub fn link(&self, name: &str) -> Result<usize, ImportError> {
        self.link_names().position(|link| link == name).ok_or_else(|| {
            let links = quoted(self.link_names());
            self.refusal(format!("there is no link {name:?}; the links are {links}"))
        })
    }

    /// The index of the link whose joint has this name and moves.
    ///
    /// # Errors
    /// If there is none. The message lists the joints.
    pub fn joint(&self, name: &str) -> Result<usize, ImportError> {
        let moving =
            (0..self.links.len()).filter(|&link| self.links[link].kind != JointKind::Fixed);
        moving.clone().find(|&link| self.joint_name(link) == Some(name)).ok_or_else(|| {
            let joints = quoted(moving.filter_map(|link| self.joint_name(link)));
            self.refusal(format!("there is no moving joint {name:?}; the joints are {joints}"))
        })
    }

    /// The end of the chain with the most moving joints.
    ///
    /// # Errors
    /// If several ends tie. The message lists them.
    pub fn natural_tip(&self) -> Result<usize, ImportError> {
        let mut depths = Vec::with_capacity(self.links.len());
        for link in &self.links {
            let above = link.parent.map_or(0, |parent| depths[parent]);
            depths.push(above + usize::from(link.kind != JointKind::Fixed));
        }
        let deepest = depths.iter().max();
        let is_end = |link| self.links.iter().all(|other| other.parent != Some(link));
        let ends: Vec<_> =
            (0..depths.len()).filter(|&link| depths.get(link) == deepest && is_end(link)).collect();
        match ends[..] {
            [end] => Ok(end),
            _ => {
                let ends = quoted(ends.iter().map(|&link| self.details[link].link.as_str()));
                Err(self.refusal(format!("the robot ends in several links: {ends}")))
            }
        }
    }

    /// The text of an error about this robot, with names in place of indices.
    pub fn explain(&self, error: Error) -> String {
        match error {
            Error::InvalidLink { link, rule } => match self.details.get(link) {
                Some(Details { link, joint: Some(joint), .. }) => {
                    format!("link {link:?}, on joint {joint:?}: {rule}")
                }
                Some(Details { link, .. }) => format!("link {link:?}: {rule}"),
                None => error.to_string(),
            },
            Error::TooManyLinks { links, capacity: MAX_LINKS } => format!(
                "it has more links than the limit of {MAX_LINKS}: {links}, with one for each axis of a joint"
            ),
            Error::Singular(joint) => {
                let name = self.joint_names().nth(joint).unwrap_or_default();
                format!("joint {name:?} moves no mass, so its acceleration is undefined")
            }
            _ => error.to_string(),
        }
    }

    pub(crate) fn refusal(&self, cause: String) -> ImportError {
        self.files
            .first()
            .into_iter()
            .fold(ImportError::new(cause), |error, path| error.in_file(path))
    }
}
