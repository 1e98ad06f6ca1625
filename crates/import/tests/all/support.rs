//! Robots written in a few lines, and scenes to run them in.

use std::path::{Path, PathBuf};

use instep::{JointRef, Scalar};
use instep_ik::{Robot, Tip};
use instep_import::{ImportError, MAX_LINKS, Model, Scene, Simulation};
use instep_math::Pose;
use proptest::test_runner::{Config, RngSeed};

pub(crate) const G: f64 = 9.81;

/// Makes a test in `Fixed` and one in `f32` of each generic function.
macro_rules! in_each_scalar {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            #[test]
            fn fixed() {
                super::$name::<instep_math::Fixed>();
            }

            #[test]
            fn f32() {
                super::$name::<f32>();
            }
        }
    )*};
}
pub(crate) use in_each_scalar;

/// The same random cases in every run.
pub(crate) fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[track_caller]
pub(crate) fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value} is not {expected} ± {tolerance}");
}

/// The `<inertial>` of a solid box.
pub(crate) fn inertial(mass: f64, [x, y, z]: [f64; 3], origin: &str) -> String {
    let [ixx, iyy, izz] = [[y, z], [z, x], [x, y]].map(|[a, b]| mass * (a * a + b * b) / 12.0);
    format!(
        "<inertial><origin {origin}/><mass value='{mass}'/>
           <inertia ixx='{ixx}' iyy='{iyy}' izz='{izz}'/></inertial>"
    )
}

pub(crate) fn collision(geometry: &str, origin: &str) -> String {
    format!("<collision><origin {origin}/><geometry>{geometry}</geometry></collision>")
}

/// The inertia and the shape of a solid box.
pub(crate) fn block(mass: f64, size @ [x, y, z]: [f64; 3], origin: &str) -> String {
    inertial(mass, size, origin) + &collision(&format!("<box size='{x} {y} {z}'/>"), origin)
}

/// A link, and a joint of the same name above it.
pub(crate) fn limb([parent, name]: [&str; 2], kind: &str, joint: &str, link: &str) -> String {
    format!(
        "<link name='{name}'>{link}</link>
         <joint name='{name}' type='{kind}'><parent link='{parent}'/><child link='{name}'/>{joint}</joint>"
    )
}

/// A robot whose root is the link `base`.
pub(crate) fn robot(base: &str, limbs: &[String]) -> String {
    format!("<robot name='r'><link name='base'>{base}</link>{}</robot>", limbs.concat())
}

/// A scene in which `ROBOT` stands for the start of the table of a robot `r`.
pub(crate) fn try_scene(urdf: &str, text: &str) -> Result<Scene, ImportError> {
    Folder::new().scene(urdf, text)
}

/// A link's pose at some joint values. The others are zero.
pub(crate) fn tip_at(model: &Model, link: &str, values: &[(&str, f64)]) -> Pose<f64> {
    values.iter().for_each(|(name, _)| _ = model.joint(name).unwrap());
    let value = |joint| values.iter().find(|(name, _)| *name == joint).map_or(0.0, |given| given.1);
    let (links, values) = (model.links(), model.joint_names().map(value).collect::<Vec<_>>());
    let robot = Robot::<f64, MAX_LINKS>::new(&links).unwrap();
    robot.pose(Tip::new(model.link(link).unwrap()), &values).unwrap()
}

/// A folder that lasts as long as the test.
pub(crate) struct Folder(tempfile::TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        path
    }

    /// As [`try_scene`], for a robot in any format, which may name files in this folder.
    pub(crate) fn scene(&self, robot: &str, text: &str) -> Result<Scene, ImportError> {
        self.write("r.urdf", robot);
        let text = text.replace("ROBOT", "[[robot]]\nname = 'r'\nfile = 'r.urdf'");
        Scene::parse(&text, &self.path().join("test.toml"))
    }
}

/// A scene in play, read by name and in `f64`.
pub(crate) struct Run<'a, R: Scalar> {
    pub(crate) scene: &'a Scene,
    pub(crate) simulation: Simulation<'a, R>,
}

impl<'a, R: Scalar> Run<'a, R> {
    pub(crate) fn new(scene: &'a Scene) -> Self {
        Self { scene, simulation: scene.build().unwrap() }
    }

    pub(crate) fn steps(&mut self, count: usize) -> &Self {
        (0..count).for_each(|_| self.simulation.step().unwrap());
        self
    }

    pub(crate) fn joint(&self, name: &str) -> JointRef<'_, R> {
        self.simulation.world.joint(self.scene.joint(name).unwrap()).unwrap()
    }

    pub(crate) fn position(&self, joint: &str) -> f64 {
        self.joint(joint).position().to_f64()
    }

    pub(crate) fn speed(&self, joint: &str) -> f64 {
        self.joint(joint).speed().to_f64()
    }

    pub(crate) fn body(&self, name: &str) -> instep::BodyRef<'_, R> {
        self.simulation.world.body(self.scene.body(name).unwrap()).unwrap()
    }

    pub(crate) fn place(&self, body: &str) -> instep_math::Vec3<f64> {
        self.body(body).position().map(R::to_f64)
    }
}
