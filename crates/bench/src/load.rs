//! The peak memory of loading a large scene file, as a multiple of the file's size.
//!
//! It is the growth of the peak resident set, as Linux reports it, so it counts the file's text and
//! what the allocator wastes. That peak never falls, so each scene is loaded by a process of its own.

use std::path::Path;
use std::process::Command;
use std::{env, fs, process};

use instep_import::Scene;
use instep_math::Fixed;

use crate::frame::{Bench, print_row, time};
use crate::host;

/// Names the file that a process is to load, in place of writing one.
const FILE: &str = "INSTEP_BENCH_SCENE";

const BODIES: u32 = 50_000;

/// A name, and the tables for the body with an index.
type Layout = (&'static str, fn(u32) -> String);

const LAYOUTS: [Layout; 3] = [("load/pile", pile), ("load/chains", chains), ("load/terse", terse)];

/// Named bodies of three shapes, at positions in full precision, as a program would write them.
fn pile(index: u32) -> String {
    let shape = [
        "sphere = { radius = 0.5 }",
        "cuboid = { half_extents = [0.5, 0.5, 0.5] }",
        "capsule = { half_height = 0.3, radius = 0.3 }",
    ][index as usize % 3];
    let jitter = f64::from(index).sin() * 0.1;
    let position =
        [index % 10, index / 100, index / 10 % 10].map(|at| f64::from(at) * 1.3 + jitter);
    format!(
        "[[body]]\nid = {index}\nname = \"{index}\"\nshape = {{ {shape} }}\nposition = {position:?}\n\n"
    )
}

/// Chains of twenty links, each on a ball joint.
fn chains(index: u32) -> String {
    let [x, y] = [index / 20, index % 20];
    let body = format!(
        "[[body]]\nname = \"link {index}\"\nposition = [{x}, {y}.5, 0]\n\
         shape = {{ capsule = {{ half_height = 0.4, radius = 0.1 }} }}\n\n"
    );
    let joint = |before| {
        format!(
            "[[joint]]\nkind = \"ball\"\nbodies = [\"link {before}\", \"link {index}\"]\n\
             anchor = [{x}, {y}, 0]\n\n"
        )
    };
    if y == 0 { body } else { body + &joint(index - 1) }
}

/// About the least that can be said of a body.
fn terse(index: u32) -> String {
    let [x, z] = [index % 200, index / 200];
    format!("[[body]]\nshape = {{ sphere = {{ radius = 0.5 }} }}\nposition = [{x}, 1, {z}]\n\n")
}

pub fn run(bench: &Bench) {
    for (name, tables) in LAYOUTS.into_iter().filter(|(name, _)| bench.wants(name)) {
        if let Some(path) = env::var_os(FILE) {
            return load(name, path.as_ref());
        }
        let path = env::temp_dir().join(format!("instep-bench-{}.toml", process::id()));
        fs::write(&path, String::from_iter((0..BODIES).map(tables))).expect("there is room");
        let program = env::current_exe().expect("it is running");
        let status = Command::new(program).arg(name).env(FILE, &path).status();
        fs::remove_file(&path).expect("it was written");
        assert!(status.is_ok_and(|status| status.success()), "{name} failed");
    }
}

fn load(name: &str, path: &Path) {
    let size = fs::metadata(path).expect("it was written").len() as f64;
    let (before, mut scene) = (host::memory("VmRSS"), None);
    let report = |what, seconds| {
        let peak = host::memory("VmHWM").saturating_sub(before) as f64;
        let note = format!(
            "peak {:.0} MB, {:.1} times the file's {:.1} MB",
            peak / 1e6,
            peak / size,
            size / 1e6
        );
        print_row(name, what, seconds, None, &note);
    };
    let read = time(|| scene = Scene::load(path).ok()).as_secs_f64();
    let (scene, mut simulation) = (scene.expect("the scene is sound"), None);
    report("read", read);
    let built = time(|| simulation = scene.build::<Fixed>().ok()).as_secs_f64();
    assert!(simulation.is_some(), "the scene is within the envelope");
    report("and build, fixed", read + built);
}
