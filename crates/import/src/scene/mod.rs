//! Scene files: a world, its rigid and soft bodies, its joints, and changes to make at given steps.

mod blast;
mod body;
mod change;
mod character;
mod collider;
mod coupling;
mod document;
mod drive;
mod joint;
mod limits;
pub mod live;
mod location;
mod names;
mod poses;
mod robot;
mod script;
mod settings;
mod simulation;
mod soft;
mod terrain;
mod vehicle;
mod water;

use std::path::{Path, PathBuf};

use serde::Deserialize;

pub use self::limits::{SCENE_CEILING, explain};
use self::location::{Fault, Within};
use self::names::{Directory, Label, Names};
pub use self::script::Script;
pub use self::simulation::Simulation;
use crate::error::line_of;
use crate::value::Whole;
use crate::{ImportError, MeshData, file};

/// The largest scene file, in mebibytes: room for about 200,000 bodies.
pub const MAX_SCENE_MIB: u64 = 32;

/// The one layout of scene files so far.
const FORMAT: u32 = 1;

const DEFAULT_STEPS: u32 = 600;

/// A parsed scene file, in no scalar yet. [`build`](Self::build) makes a world of it.
///
/// ```
/// use instep_import::Scene;
///
/// let text = r#"
///     [[body]]
///     name = "ball"
///     shape = { sphere = { radius = 0.5 } }
/// "#;
/// let scene = Scene::parse(text, "ball.toml".as_ref())?;
/// let mut simulation = scene.build::<f32>()?;
/// simulation.step()?;
/// let ball = scene.body("ball").expect("it has that name");
/// assert!(simulation.world.body(ball)?.velocity().y < 0.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Scene {
    path: PathBuf,
    /// Kept to find the line of a fault that shows only in a world.
    text: String,
    spec: SceneSpec,
    names: Directory,
    /// Each with its place in the file, in the order of their names.
    robots: Vec<(usize, robot::LoadedRobot)>,
    /// The id of the first soft body. They follow all the rigid ones, in the order of the file.
    first_soft: u32,
}

/// Tables that come in their thousands are boxed, so that the spare room of a growing list is small.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[expect(clippy::vec_box)]
struct SceneSpec {
    #[serde(rename = "format")]
    _format: Option<Whole>,
    steps: Option<Whole>,
    world: settings::WorldSpec,
    body: Vec<Box<body::BodySpec>>,
    joint: Vec<Box<joint::JointSpec>>,
    robot: Vec<robot::RobotSpec>,
    soft: Vec<soft::SoftSpec>,
    exclude: Vec<ExclusionSpec>,
    water: Vec<water::WaterSpec>,
    change: Vec<Box<change::ChangeSpec>>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with bodies")]
struct ExclusionSpec {
    bodies: Vec<Label>,
}

impl Scene {
    /// Reads a scene file.
    ///
    /// # Errors
    /// If the file cannot be read, or as [`parse`](Self::parse).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ImportError> {
        let path = path.as_ref();
        let bytes = file::read(path, MAX_SCENE_MIB)?;
        let (text, is_malformed) = file::decode(&bytes);
        if is_malformed {
            let line = line_of(&text, text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0));
            return Err(ImportError::new("the file must be saved as UTF-8")
                .on_line(&text, line)
                .in_file(path));
        }
        Self::parse(&text, path)
    }

    /// Parses the text of a scene. `path` appears in errors, and meshes are found relative to it.
    ///
    /// # Errors
    /// If the text is not TOML, has an unknown key or a value of the wrong type, or repeats a name
    /// or an id. Ranges are checked by [`build`](Self::build).
    pub fn parse(text: &str, path: &Path) -> Result<Self, ImportError> {
        let located = |fault: Fault| fault.locate(text).in_file(path);
        let described = document::with_root(text, |root| {
            // First, because keys of a later format are not the fault to report.
            let format = root["format"].item().and_then(|item| document::describe(item, text).ok());
            check_format(format).map_err(|fault| fault.locate_in(root, text))?;
            document::describe::<SceneSpec>(root, text)
        });
        let spec = described.flatten().map_err(|error| error.in_file(path))?;
        if spec.body.is_empty() && spec.robot.is_empty() && spec.soft.is_empty() {
            return Err(ImportError::new("the scene has no `[[body]]` tables").in_file(path));
        }
        for (item, change) in spec.change.iter().enumerate() {
            change.check_has_step().in_item("change", item).map_err(located)?;
        }
        let bodies = Names::new(
            "body",
            spec.body.iter().map(|body| (body.id, body.name.as_deref())).collect(),
        );
        let joints = Names::new(
            "joint",
            spec.joint.iter().map(|joint| (joint.id, joint.name.as_deref())).collect(),
        );
        let (mut bodies, mut joints) = (bodies.map_err(located)?, joints.map_err(located)?);
        let mut order: Vec<_> = spec.robot.iter().enumerate().collect();
        order.sort_by_key(|(_, robot)| &robot.name);
        let load = |(item, robot): (usize, &robot::RobotSpec)| {
            let loaded = robot.load(path.parent().unwrap_or(path), &mut bodies, &mut joints);
            Ok((item, loaded.in_item("robot", item).map_err(located)?))
        };
        let robots = order.into_iter().map(load).collect::<Result<_, ImportError>>()?;
        let first_soft = bodies.end();
        for ((item, soft), id) in spec.soft.iter().enumerate().zip(first_soft..) {
            let named = soft.name.clone().map_or(Ok(()), |name| bodies.give(id.into(), name));
            named.at("name").in_item("soft", item).map_err(located)?;
        }
        let (path, text) = (path.to_owned(), text.to_owned());
        Ok(Self { path, text, spec, names: Directory { bodies, joints }, robots, first_soft })
    }

    /// How many steps the scene asks to be run for.
    pub fn steps(&self) -> u64 {
        self.spec.steps.map_or(DEFAULT_STEPS, |steps| steps.0).into()
    }

    /// The id of the rigid or soft body with this name.
    pub fn body(&self, name: &str) -> Option<instep::BodyId> {
        self.names.bodies.id(name).map(instep::BodyId::from_bits)
    }

    /// The id of the joint with this name.
    pub fn joint(&self, name: &str) -> Option<instep::JointId> {
        self.names.joints.id(name).map(instep::JointId::from_bits)
    }

    /// The name of a body, if it has one.
    pub fn body_name(&self, id: instep::BodyId) -> Option<&str> {
        self.names.body_name(id)
    }

    /// The name of a joint, if it has one.
    pub fn joint_name(&self, id: instep::JointId) -> Option<&str> {
        self.names.joint_name(id)
    }

    /// What is odd in its robots' files, and what has to be made up for them.
    pub fn warnings(&self) -> Vec<String> {
        let of_robot =
            |(item, loaded): &(usize, robot::LoadedRobot)| self.spec.robot[*item].warnings(loaded);
        self.robots.iter().flat_map(of_robot).collect()
    }

    /// The scene's own file, and every mesh and robot file that it names, whether or not they exist.
    #[doc(hidden)]
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = vec![self.path.clone()];
        list_meshes(
            self.spec.body.iter().map(Box::as_ref),
            &self.spec.soft,
            self.folder(),
            &mut files,
        );
        for (_, robot) in &self.robots {
            files.extend(robot.model.files());
        }
        files
    }

    /// What [`parse`](Self::parse) was given.
    #[doc(hidden)]
    pub fn source(&self) -> (&str, &Path) {
        (&self.text, &self.path)
    }

    /// One more than the highest index of its rigid and soft bodies.
    #[doc(hidden)]
    pub fn body_index_end(&self) -> u32 {
        self.first_soft + self.spec.soft.len() as u32
    }

    /// The error for a world of this scene that refuses the step with this number.
    #[doc(hidden)]
    pub fn step_error(&self, number: u64, error: instep::Error) -> ImportError {
        ImportError::new(format!("step {number}: {}", explain(error))).in_file(&self.path)
    }

    /// What the paths in the scene are relative to.
    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    fn locate(&self, fault: Fault) -> ImportError {
        fault.locate(&self.text).in_file(&self.path)
    }
}

fn list_meshes<'a>(
    bodies: impl IntoIterator<Item = &'a body::BodySpec>,
    soft: &[soft::SoftSpec],
    folder: &Path,
    files: &mut Vec<PathBuf>,
) {
    for shape in bodies.into_iter().flat_map(body::BodySpec::shapes) {
        shape.list_files(folder, files);
    }
    for path in soft.iter().filter_map(|soft| soft.file(folder)) {
        files.extend(MeshData::files(&path));
    }
}

fn check_format(format: Option<Whole>) -> Result<(), Fault> {
    match format {
        None | Some(Whole(FORMAT)) => Ok(()),
        Some(Whole(other)) => {
            Err(Fault::new(format!("format {other} is unknown: only {FORMAT} can be read")))
                .at("format")
        }
    }
}
