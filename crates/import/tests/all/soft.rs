//! The keys for soft bodies.

use instep::{SoftBody, SoftRef, SoftShape};
use instep_import::{ImportError, Scene};
use instep_math::Vec3;

use crate::support::{Folder, Run, assert_near};

const ROPE: &str = "shape = { rope = { from = [0, 0, 0], to = [4, 0, 0], segments = 4 } }";
const SHEET: &str =
    "shape = { sheet = { corner = [0, 0, 0], sides = [[2, 0, 0], [0, 0, 2]], cells = [2, 2] } }";
const BLOCK: &str = "shape = { block = { half_extents = [1, 2, 3], cells = [1, 2, 3] } }";
const CORNERS: &str = "points = [[0, 0, 0], [1, 0, 0], [0, 0, 1], [0, 1, 0]]";

/// The keys follow on line 4.
fn text(keys: &str) -> String {
    format!("[[soft]]\nname = 'it'\nmass = 2\n{keys}")
}

fn scene(keys: &str) -> Result<Scene, ImportError> {
    Scene::parse(&text(keys), "test.toml".as_ref())
}

fn soft<'a>(run: &'a Run<'_, f64>) -> SoftRef<'a, f64> {
    run.simulation.world.soft_body(run.scene.body("it").unwrap()).unwrap()
}

fn pinned(run: &Run<'_, f64>) -> Vec<u32> {
    soft(run).pins().map(|pin| pin.particle).collect()
}

#[test]
fn each_generator_builds_what_the_library_builds() {
    let (corners, faces) =
        ([Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::Y], [[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]]);
    let (east, mesh) = (Vec3::X * 4.0, format!("{CORNERS}, triangles = {faces:?}"));
    let cases = [
        (ROPE.to_owned(), SoftShape::rope(Vec3::ZERO, east, 4)),
        (
            ROPE.replace("segments", "sag = [0, -1, 0], segments"),
            SoftShape::slack_rope(Vec3::ZERO, east, Vec3::NEG_Y, 4),
        ),
        (SHEET.to_owned(), SoftShape::sheet(Vec3::ZERO, [Vec3::X * 2.0, Vec3::Z * 2.0], [2, 2])),
        (BLOCK.to_owned(), SoftShape::block(Vec3::new(1.0, 2.0, 3.0), [1, 2, 3])),
        ("shape = { ball = { radius = 2, splits = 1.0 } }".to_owned(), SoftShape::ball(2.0, 1)),
        (format!("shape = {{ cloth = {{ {mesh} }} }}"), SoftShape::cloth(&corners, &faces)),
        (format!("{CORNERS}\ntriangles = {faces:?}"), SoftShape::cloth(&corners, &faces)),
        (
            format!("shape = {{ filled = {{ {mesh}, spacing = 0.3 }} }}"),
            SoftShape::filled(&corners, &faces, 0.3),
        ),
    ];
    for (keys, judge) in cases {
        let scene = scene(&keys).unwrap();
        let built = soft(&Run::new(&scene)).shape().fingerprint();
        assert_eq!(built, judge.unwrap().fingerprint(), "{keys}");
    }
}

#[test]
fn cloth_from_a_file_is_sewn_along_its_seams_and_the_file_is_an_input() {
    let folder = Folder::new();
    let mesh = folder.write(
        "cape.obj",
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 0 -0\nv 1 1 0\nv 0 1 0\nf 1 2 3\nf 4 5 6\n",
    );
    let keys = "shape = { cloth = { path = 'cape.obj', scale = 2 } }\nposition = [0, 5, 0]";
    let scene = Scene::parse(&text(keys), &folder.path().join("test.toml")).unwrap();
    let points: Vec<_> = soft(&Run::new(&scene)).positions().collect();
    assert!(points.len() == 4 && scene.files().contains(&mesh));
    assert_near(points[3].distance(Vec3::new(2.0, 7.0, 0.0)), 0.0, 1e-9);
}

#[test]
fn properties_are_read_and_a_change_keeps_those_that_it_does_not_name() {
    let keys = format!(
        "{SHEET}
        stretch_stiffness = 100
        shear_stiffness = 10
        bending_stiffness = 0.5
        warp = [0, 0, 1]
        internal_damping = 0.001
        tear_strain = 2
        wind = [1, 0, 0]
        air_density = 2
        radius = 0.25
        friction = 1
        self_contact = true
        max_substeps = 64
        layers = [1, 2]
        [[change]]
        step = 1
        body = 'it'
        soft = {{ wind = [0, 0, 3], tear_strain = false, mask = [0] }}"
    );
    let windows = format!("\u{feff}{}", text(&keys).replace('\n', "\r\n"));
    let scene = Scene::parse(&windows, "test.toml".as_ref()).unwrap();
    let body = SoftBody::new(2.0).with_stretch_stiffness(100.0).with_shear_stiffness(10.0);
    let body = body.with_bending_stiffness(0.5).with_internal_damping(0.001).with_tear_strain(2.0);
    let body = body.with_wind(Vec3::X).with_radius(0.25).with_friction(1.0).with_self_contact(true);
    let mut properties = body.with_max_substeps(64).properties;
    (properties.warp, properties.air_density) = (Vec3::Z, 2.0);
    let mut run = Run::new(&scene);
    assert_eq!((*soft(&run).properties(), soft(&run).mass()), (properties, 2.0));
    (properties.wind, properties.tear_strain) = (Some(Vec3::Z * 3.0), None);
    let changed = soft(run.steps(2));
    assert_eq!(*changed.properties(), properties);
    assert_eq!((changed.layers().member, changed.layers().mask), (6, 1));
}

#[test]
fn particles_are_pinned_chosen_released_and_moved_on_their_steps() {
    let scene = scene(&format!(
        "{ROPE}
        pinned = [0]
        pin = [{{ within = [[1, 0, 0], [2, 0, 0]] }}, {{ nearest = [9, 0, 0], to = 'hook' }}]
        [[body]]
        name = 'hook'
        kind = 'kinematic'
        collider = []
        position = [4, 1, 0]
        [[change]]
        step = 1
        body = 'it'
        release = {{ particles = [1] }}
        pin = {{ particles = [3], anchor = [3, 0.01, 0] }}
        [[change]]
        step = 2
        body = 'it'
        release = {{ all = true }}
        [[change]]
        step = 3
        body = 'it'
        particle = {{ index = 0, velocity = [0, 0, 6] }}"
    ))
    .unwrap();
    let mut run = Run::new(&scene);
    let hook = soft(&run).pins().last().unwrap();
    assert_eq!((pinned(&run), hook.body), (vec![0, 1, 2, 4], scene.body("hook")));
    assert_near(hook.anchor.distance(Vec3::NEG_Y), 0.0, 1e-9);
    assert_eq!(pinned(run.steps(2)), [0, 2, 3, 4]);
    assert_near(soft(&run).position(3).unwrap().y, 0.01, 1e-6);
    assert!(pinned(run.steps(1)).is_empty());
    assert_near(soft(run.steps(1)).position(0).unwrap().z, 0.1, 0.03);
}

#[test]
fn a_soft_body_spawns_late_under_an_id_after_the_rigid_ones() {
    let keys = format!(
        "{ROPE}\nspawn_step = 2\npinned = [4]\n[[body]]\nid = 5\n collider = []\nkind = 'static'"
    );
    let scene = scene(&keys).unwrap();
    let mut run = Run::new(&scene);
    assert_eq!(run.steps(2).simulation.world.soft_bodies().len(), 0);
    assert_eq!((pinned(run.steps(1)), soft(&run).id().index()), (vec![4], 6));
}

#[test]
fn faults_are_named_on_their_lines() {
    let change = "[[change]]\nstep = 0\nbody = 'it'";
    let open = format!("{CORNERS}, triangles = [[0, 1, 2], [0, 3, 1]], spacing = 0.1");
    let square = "points = [[0, 0, 0], [1, 0, 0], [0, 0, 1], [1, 0, 1]]";
    let ball = "[[body]]\nname = 'ball'\nshape = { sphere = { radius = 1 } }";
    for (keys, line, cause) in [
        (format!("{CORNERS}\ntriangles = [\n[0, 1, 2],\n[0, 3, 4]]"), 7, "names point 4"),
        (format!("{square}\ntetrahedra = [[0, 1, 2, 3]]"), 5, "tetrahedron 0 is flat"),
        (format!("{CORNERS}\nedges = [[0, 1], [2, 3],\n[1, 1]]"), 6, "edge of no length"),
        (format!("{CORNERS}\nedges = [[0, 1], [1, 2]]"), 4, "point 3 is in no edge"),
        (format!("{CORNERS}\nedges = [[0, 1]]\ntriangles = []"), 6, "one kind of element"),
        (CORNERS.to_owned(), 4, "needs a `shape`, or `points` with"),
        (format!("{BLOCK}\npoisson_ratio = 0.5"), 5, "Poisson's ratio must be"),
        (format!("shape = {{ filled = {{ {open} }} }}"), 4, "the mesh is open"),
        (SHEET.replace("[2, 2]", "[9000, 9000]"), 4, "particles, and this would have 81018001"),
        (format!("{SHEET}\npressure = 10"), 5, "the mesh is open"),
        (format!("{ROPE}\nyoungs_modulus = 1e6"), 5, "is for solids, and this is a rope"),
        (format!("{ROPE}\ndamping = -1"), 5, "damping"),
        (format!("{ROPE}\nstifness = 1"), 5, "unknown field `stifness`"),
        (format!("{ROPE}\npinned = [0,\n5]"), 6, "no particle 5"),
        (format!("{ROPE}\n[[soft.pin]]\nall = true\nto = 'nobody'"), 7, "nobody"),
        (format!("{ROPE}\n[[soft.pin]]\nall = true\nto = 'it'"), 7, "is a soft body"),
        (
            format!("{ROPE}\n[[soft.pin]]\nwithin = [[0, 1, 0], [1, 2, 1]]"),
            6,
            "no particle is within",
        ),
        (format!("{ROPE}\n{}", text(ROPE)), 6, "is named \"it\""),
        (format!("{ROPE}\n{change}\nsoft = {{ radius = 0 }}"), 8, "radius of a soft body"),
        (format!("{ROPE}\n{change}\nangular_velocity = [1, 0, 0]"), 8, "is a soft body"),
        (
            format!("{ROPE}\n{ball}\n{}\nsoft = {{}}", change.replace("it", "ball")),
            11,
            "that is soft",
        ),
    ] {
        let outcome = scene(&keys).and_then(|scene| scene.build::<f64>()?.step());
        let error = outcome.expect_err(&keys).to_string();
        assert!(error.contains(cause) && error.contains(&format!("line {line}:")), "{error}");
    }
}
