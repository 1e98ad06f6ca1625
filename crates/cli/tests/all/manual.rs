//! The program loads and steps each block of TOML in the README and the manual.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::instep;

/// The mesh files that the manual names, with a size in the units that it gives each.
const MESHES: [(&str, f64); 5] = [
    ("cape.obj", 100.0),
    ("cup.obj", 0.1),
    ("duck.obj", 0.2),
    ("level.obj", 10.0),
    ("link.stl", 100.0),
];

/// A fenced block of TOML.
struct Block<'a> {
    /// The nearest heading above it.
    heading: &'a str,
    /// The line of the page that holds its opening fence, from 1.
    line: usize,
    lines: Vec<&'a str>,
}

impl Block<'_> {
    /// A block is a whole scene, or else a list of shapes, each of which gets a body of its own.
    fn scene(&self) -> String {
        if !self.lines.iter().all(|line| line.starts_with("shape = ")) {
            // With these blank lines, an error gives the line of the page.
            return "\n".repeat(self.line) + &self.lines.join("\n");
        }
        let table = match self.heading {
            "Soft shapes" => "[[soft]]\nmass = 1",
            _ => "[[body]]\nkind = 'static'",
        };
        let body = |(shape, y)| format!("{table}\nposition = [0, {y}, 0]\n{shape}\n");
        self.lines.iter().zip((0..).step_by(100)).map(body).collect()
    }
}

fn blocks(page: &str) -> Vec<Block<'_>> {
    let (mut blocks, mut heading) = (Vec::new(), "");
    let mut rest = page.lines().map(str::trim).zip(1..);
    while let Some((text, line)) = rest.next() {
        if let Some(language) = text.strip_prefix("```") {
            let inside = rest.by_ref().map(|(text, _)| text);
            let lines = inside.take_while(|text| *text != "```").collect();
            if language.starts_with("toml") {
                blocks.push(Block { heading, line, lines });
            }
        } else if text.starts_with('#') {
            heading = text.trim_start_matches(['#', ' ']);
        }
    }
    blocks
}

fn pages(root: &Path) -> Vec<PathBuf> {
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let docs = docs.filter(|path| path.extension().is_some_and(|it| it == "md"));
    docs.chain([root.join("README.md")]).collect()
}

/// The text of an STL or an OBJ file, as `name` says.
fn tetrahedron(name: &str, size: f64) -> String {
    let points = [[0.0, 0.0, 0.0], [size, 0.0, 0.0], [0.0, size, 0.0], [0.0, 0.0, size]];
    let points = points.map(|[x, y, z]| format!("{x} {y} {z}\n"));
    let faces = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
    if name.ends_with(".stl") {
        let facets = faces.map(|face| {
            let corners = face.map(|index| format!("vertex {}", points[index])).concat();
            format!("facet normal 0 0 0\nouter loop\n{corners}endloop\nendfacet\n")
        });
        format!("solid mesh\n{}endsolid mesh\n", facets.concat())
    } else {
        let faces = faces.map(|[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1));
        points.map(|point| format!("v {point}")).concat() + &faces.concat()
    }
}

/// A folder with every file that the manual's scenes name.
fn folder(root: &Path) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, size) in MESHES {
        fs::write(folder.path().join(name), tetrahedron(name, size)).unwrap();
    }
    fs::copy(root.join("robots/arm.urdf"), folder.path().join("arm.urdf")).unwrap();
    folder
}

#[test]
fn every_scene_in_the_manual_runs() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let folder = folder(&root);
    let (mut count, mut faults) = (0, Vec::new());
    for page in pages(&root) {
        for block in blocks(&fs::read_to_string(&page).unwrap()) {
            fs::write(folder.path().join("scene.toml"), block.scene()).unwrap();
            let mut command = instep(&["run", "scene.toml", "--steps", "1"]);
            let output = command.current_dir(&folder).output().unwrap();
            if !output.status.success() || !output.stderr.is_empty() {
                let name = page.strip_prefix(&root).unwrap().display();
                let message = String::from_utf8_lossy(&output.stderr);
                faults.push(format!("{name}:{}: {}\n{message}", block.line, output.status));
            }
            count += 1;
        }
    }
    assert!(count > 0, "no block of TOML was found");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
