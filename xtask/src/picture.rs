//! Makes the README's picture: a screenshot of the page that `instep view` writes.

use std::env;
use std::f64::consts::TAU;
use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use crate::shell::{self, cargo, command, read, root};

/// The moment, the camera and the overlays.
const VIEW: &str = "step=107&eye=11.5,5.5,12.5&target=-0.8,2.75,0.5&show=joints&body=1";
const WINDOW: &str = "1280,720";

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Use this `instep` binary, and build none.
    #[arg(long)]
    program: Option<PathBuf>,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let folder = root().join("target/picture");
    fs::create_dir_all(&folder)?;
    let (scene, page) = (folder.join("demolition.toml"), folder.join("demolition.html"));
    fs::write(&scene, demolition())?;
    let mut instep = arguments.program.as_ref().map_or_else(cargo, command);
    if arguments.program.is_none() {
        instep.args(["run", "--quiet", "--"]);
    }
    shell::run(instep.arg("view").arg(&scene).arg("--out").arg(&page))?;

    let mut chromium = command(env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    chromium.args([
        "--headless",
        "--use-angle=swiftshader",
        "--enable-unsafe-swiftshader",
        "--log-level=3",
    ]);
    chromium.args([
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
    ]);
    chromium.args(["--disable-sync", "--disable-quic", "--virtual-time-budget=2000"]);
    // Chromium refuses to start as root with its sandbox on.
    if cfg!(unix) && read(command("id").arg("-u"))?.trim() == "0" {
        chromium.arg("--no-sandbox");
    }
    let profile = tempfile::tempdir()?;
    chromium.arg(format!("--user-data-dir={}", profile.path().display()));
    chromium.arg(format!("--window-size={WINDOW}"));
    chromium.arg(format!("--screenshot={}", root().join("docs/picture.png").display()));
    shell::run(chromium.arg(format!("file://{}#{VIEW}", page.display())))
}

/// A ball on a chain swings through a wall, while other shapes pour into a concave bowl.
fn demolition() -> String {
    let ground = body("ground", "plane = { normal = [0, 1, 0] }", [0.0; 3], "kind = 'static'");
    ["steps = 240\n".into(), ground, wrecking_ball(), wall(), bowl()].concat()
}

fn body(name: &str, shape: &str, position: [f64; 3], more: &str) -> String {
    format!("[[body]]\nname = '{name}'\nshape = {{ {shape} }}\nposition = {position:.4?}\n{more}\n")
}

fn wrecking_ball() -> String {
    const LINKS: u8 = 8;
    let along = |links: f64| [-2.2 - 0.6 * links, 7.2, 0.0];
    let name =
        |link: u8| if link == LINKS { "wrecking ball".into() } else { format!("link {link}") };
    let mut scene = body(
        &name(LINKS),
        "sphere = { radius = 0.8 }",
        along(f64::from(LINKS) + 1.3),
        "mass = 1500",
    );
    for link in 0..=LINKS {
        let holder = link.checked_sub(1).map_or("ground".into(), name);
        let anchor = along(link.into());
        scene += &format!(
            "[[joint]]\nkind = 'ball'\nbodies = ['{holder}', '{}']\nanchor = {anchor:.4?}\n",
            name(link)
        );
    }
    for link in 0..LINKS {
        let shape = "capsule = { half_height = 0.2, radius = 0.1 }";
        scene += &body(
            &name(link),
            shape,
            along(f64::from(link) + 0.5),
            "rotation = [0, 0, 1, 1]\nmass = 100",
        );
    }
    scene
}

fn wall() -> String {
    let brick = |(row, column): (u8, u8)| {
        let position = [
            -1.0,
            0.25 + 0.5 * f64::from(row),
            0.82 * (f64::from(column) + f64::from(row) / 2.0 - 4.5),
        ];
        body(
            &format!("brick {row}.{column}"),
            "cuboid = { half_extents = [0.25, 0.25, 0.4] }",
            position,
            "density = 300",
        )
    };
    (0..10).flat_map(|row| (0..10 - row).map(move |column| (row, column))).map(brick).collect()
}

fn bowl() -> String {
    const SIDES: usize = 12;
    const PROFILE: [[f64; 2]; 6] =
        [[0.0, 0.0], [1.0, 0.0], [1.7, 1.1], [1.5, 1.1], [0.9, 0.15], [0.0, 0.15]];
    const SHAPES: [&str; 4] = [
        "sphere = { radius = 0.32 }",
        "cylinder = { half_height = 0.25, radius = 0.28 }",
        "capsule = { half_height = 0.22, radius = 0.2 }",
        "cone = { half_height = 0.32, radius = 0.32 }",
    ];
    let (mut points, mut triangles) = (Vec::new(), Vec::new());
    for side in 0..SIDES {
        let (sin, cos) = (TAU * side as f64 / SIDES as f64).sin_cos();
        points.extend(PROFILE.map(|[radius, height]| [radius * cos, height, radius * sin]));
        for ring in 0..PROFILE.len() - 1 {
            let [here, next] = [side, (side + 1) % SIDES].map(|side| side * PROFILE.len() + ring);
            triangles.extend([[here, here + 1, next + 1], [here, next + 1, next]]);
        }
    }
    let shape = format!("decomposed = {{ points = {points:.4?}, triangles = {triangles:?} }}");
    let dropped = (0..22_u8).map(|index| {
        let (sin, cos) = (2.4 * f64::from(index)).sin_cos();
        let position = [-5.0 + 0.6 * cos, 1.0 + 0.9 * f64::from(index), 4.5 + 0.6 * sin];
        let rotation = format!("rotation = [{sin:.4}, 0, {cos:.4}, 2]");
        body(
            &format!("toy {index}"),
            SHAPES[usize::from(index) % SHAPES.len()],
            position,
            &rotation,
        )
    });
    [body("bowl", &shape, [-5.0, 0.0, 4.5], "")].into_iter().chain(dropped).collect()
}
