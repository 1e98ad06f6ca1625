//! What holds for every file, in every format.

use instep_import::MeshData;
use instep_math::{Quat, Rng, Vec3};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::gltf::Asset;
use super::{Triangle, collada, corners, gltf, load, stl};
use crate::support::config;

/// Metres. Coordinates stay below 1,000, and `f64` rounds each of some hundred operations by 1e-13.
const ROUNDING: f64 = 1e-9;

/// A node's transform: it scales, then turns, then moves.
struct Step {
    scale: Vec3<f64>,
    axis: Vec3<f64>,
    angle: f64,
    offset: Vec3<f64>,
    is_written_as_matrix: bool,
}

impl Step {
    fn random(rng: &mut Rng) -> Self {
        let mut factor = || rng.range(0.5, 2.0) * if rng.below(3) == 0 { -1.0 } else { 1.0 };
        Self {
            scale: Vec3::new(factor(), factor(), factor()),
            axis: rng.direction(),
            angle: rng.range(-10.0, 10.0),
            offset: rng.in_cube(5.0),
            is_written_as_matrix: rng.below(2) == 0,
        }
    }

    fn rotation(&self) -> Quat<f64> {
        Quat::from_axis_angle(self.axis, self.angle)
    }

    fn apply(&self, point: [f64; 3]) -> [f64; 3] {
        let scaled = Vec3::from_array([0, 1, 2].map(|axis| point[axis] * self.scale.get(axis)));
        (self.rotation().mul_vec3(scaled) + self.offset).to_array()
    }

    /// Moves a triangle, and winds it again if it was mirrored.
    fn carry(&self, triangle: Triangle) -> Triangle {
        let [a, b, c] = triangle.map(|corner| self.apply(corner));
        if self.scale.x * self.scale.y * self.scale.z < 0.0 { [a, c, b] } else { [a, b, c] }
    }

    fn entry(&self, row: usize, column: usize) -> f64 {
        let unit = [0, 1, 2].map(|axis| f64::from(axis == column));
        match (row, column) {
            (3, _) => f64::from(column == 3),
            (_, 3) => self.offset.get(row),
            _ => self.apply(unit)[row] - self.offset.get(row),
        }
    }

    fn collada(&self) -> String {
        if self.is_written_as_matrix {
            return format!(
                "<matrix>{}</matrix>",
                words((0..16).map(|at| self.entry(at / 4, at % 4)))
            );
        }
        let [offset, axis, scale] =
            [self.offset, self.axis, self.scale].map(|v| words(v.to_array()));
        let degrees = self.angle.to_degrees();
        format!(
            "<translate>{offset}</translate><rotate>{axis} {degrees}</rotate><scale>{scale}</scale>"
        )
    }

    fn gltf(&self) -> Value {
        if self.is_written_as_matrix {
            return json!({"matrix": (0..16).map(|at| self.entry(at % 4, at / 4)).collect::<Value>()});
        }
        let [offset, scale] = [self.offset, self.scale].map(Vec3::to_array);
        json!({"translation": offset, "rotation": self.rotation().to_array(), "scale": scale})
    }
}

fn words(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

/// Nodes within one another, each with a copy of one mesh.
struct Model {
    points: Vec<[f64; 3]>,
    indices: Vec<u8>,
    steps: Vec<Step>,
}

impl Model {
    fn random(rng: &mut Rng) -> Self {
        Self {
            // glTF has positions in `f32`.
            points: (0..8).map(|_| rng.in_cube(1.0_f32).to_array().map(f64::from)).collect(),
            indices: (0..3 + 3 * rng.below(8)).map(|_| rng.below(8) as u8).collect(),
            steps: (0..1 + rng.below(5)).map(|_| Step::random(rng)).collect(),
        }
    }

    /// The triangles of each copy, carried up through one node at a time.
    fn objects(&self) -> Vec<Vec<Triangle>> {
        let points: Vec<_> =
            self.indices.iter().map(|index| self.points[*index as usize]).collect();
        let object = |depth: usize| {
            let carry = |triangle: &Triangle| {
                self.steps[..=depth].iter().rfold(*triangle, |triangle, step| step.carry(triangle))
            };
            points.as_chunks().0.iter().map(carry).collect()
        };
        (0..self.steps.len()).map(object).collect()
    }

    fn collada(&self) -> String {
        let nest = |inner: String, step: &Step| {
            format!("<node>{}{}{inner}</node>", step.collada(), collada::INSTANCE)
        };
        let triangles =
            collada::primitive("triangles", &format!("<p>{}</p>", words(&self.indices)));
        let scene = self.steps.iter().rfold(String::new(), nest);
        collada::file(&words(self.points.as_flattened()), &triangles, &scene)
    }

    fn gltf(&self) -> Asset {
        let node = |(index, step): (usize, &Step)| {
            let mut node = step.gltf();
            node["mesh"] = 0.into();
            node["children"] = (index + 1..self.steps.len()).take(1).collect();
            node
        };
        let nodes: Value = self.steps.iter().enumerate().map(node).collect();
        Asset::new(&self.points, &self.indices).with("", json!({"nodes": nodes}))
    }

    /// A format without nodes: `object` and `face` wrap the text of what is within them.
    fn flat(&self, object: fn(String) -> String, face: fn([String; 3]) -> String) -> String {
        let faces =
            |triangles: Vec<Triangle>| triangles.iter().map(|t| face(t.map(words))).collect();
        self.objects().into_iter().map(faces).map(object).collect()
    }

    fn files(&self) -> [(&'static str, Vec<u8>); 5] {
        let obj = self.flat(
            |faces| format!("o part\n{faces}"),
            |[a, b, c]| format!("v {a}\nv {b}\nv {c}\nf -3 -2 -1\n"),
        );
        let stl = self.flat(
            |faces| format!("solid\n{faces}endsolid\n"),
            |[a, b, c]| {
                format!(
                    "facet\nouter loop\nvertex {a}\nvertex {b}\nvertex {c}\nendloop\nendfacet\n"
                )
            },
        );
        [
            ("a.obj", obj.into()),
            ("a.stl", stl.into()),
            ("a.dae", self.collada().into()),
            ("a.gltf", self.gltf().text().into()),
            ("a.glb", self.gltf().glb()),
        ]
    }
}

/// Changes a byte, cuts a span, or puts an awkward number in place of a digit.
fn damage(bytes: &mut Vec<u8>, rng: &mut Rng) {
    const NUMBERS: [&str; 8] = ["0", "1", "9", "-1", "4294967295", "1e308", "nan", ""];
    let at = rng.below(bytes.len() as u32) as usize;
    let digit = (at..bytes.len()).find(|at| bytes[*at].is_ascii_digit());
    match (rng.below(4), digit) {
        (0, _) => drop(bytes.drain(at..bytes.len().min(at + rng.below(20) as usize))),
        (1, _) | (_, None) => bytes[at] = rng.next_u32() as u8,
        (_, Some(at)) => drop(bytes.splice(at..=at, NUMBERS[rng.below(8) as usize].bytes())),
    }
}

fn is_sound(mesh: &MeshData) -> bool {
    let parts: Vec<Triangle> = mesh.objects().iter().flat_map(corners).collect();
    mesh.vertices.as_flattened().iter().all(|number| number.is_finite()) && parts == corners(mesh)
}

proptest! {
    #![proptest_config(config(48))]

    #[test]
    fn every_format_reads_back_as_brute_force_says(seed: u64) {
        let model = Model::random(&mut Rng::new(seed));
        for (name, bytes) in model.files() {
            let (objects, expected) = (load(name, bytes).unwrap().objects(), model.objects());
            prop_assert_eq!(objects.len(), expected.len(), "{}", name);
            for (read, expected) in objects.iter().map(corners).zip(expected) {
                prop_assert_eq!(read.len(), expected.len(), "{}", name);
                let pairs = read.iter().flatten().flatten().zip(expected.iter().flatten().flatten());
                for (read, expected) in pairs {
                    prop_assert!((read - expected).abs() < ROUNDING, "{name}: {read}, {expected}");
                }
            }
        }
    }

    #[test]
    fn a_damaged_file_is_refused_by_name_or_gives_a_sound_mesh(seed: u64) {
        let rng = &mut Rng::new(seed);
        let others = [
            ("a.stl", stl::binary_stl(b"solid", 2)),
            ("a.dae", collada::scene(collada::INSTANCE, "").into()),
            ("a.glb", gltf::sparse(2).glb()),
        ];
        for (name, mut bytes) in Model::random(rng).files().into_iter().chain(others) {
            for _ in 0..3 {
                damage(&mut bytes, rng);
                match load(name, &bytes) {
                    Ok(mesh) => prop_assert!(is_sound(&mesh), "{name}"),
                    Err(error) => prop_assert!(error.path().is_some_and(|path| path.ends_with(name))),
                }
            }
        }
    }
}
