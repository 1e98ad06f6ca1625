//! What scene files mean, and how their faults are reported.

use instep::{BodyKind, Combine, Freedom, JointKind, Layers, Locks, Target};
use instep_import::Scene;
use instep_math::{Real, Vec3};
use instep_shapes::ShapeKind;

const BALL: &str = "shape = { sphere = { radius = 0.5 } }";

fn scene(text: &str) -> Scene {
    Scene::parse(&text.replace("BALL", BALL), "test.toml".as_ref()).unwrap()
}

/// The error of a scene that fails to parse, to build, or to run for ten steps.
fn refusal(text: &str) -> String {
    let outcome =
        Scene::parse(&text.replace("BALL", BALL), "test.toml".as_ref()).and_then(|scene| {
            let mut simulation = scene.build::<f64>()?;
            (0..10).try_for_each(|_| simulation.step())
        });
    outcome.expect_err(text).to_string()
}

#[test]
fn a_body_without_an_id_takes_the_lowest_that_none_asks_for() {
    let scene = scene(
        "body = [{ name = 'a', BALL }, { id = 0.0, BALL }, { name = 'b', BALL }, { id = 2, BALL }]",
    );
    assert_eq!(["a", "b"].map(|name| scene.body(name).unwrap().index()), [1, 3]);
    assert_eq!((scene.steps(), scene.build::<f64>().unwrap().world.body_count()), (600, 4));
}

#[test]
fn colliders_inherit_their_body_s_surface() {
    let scene = scene(
        "world = { plane = 'xy', rate = 120.0, gravity = [0, -1, 0] }
        [[body]]
        name = 'a'
        rotation = [0, 0, 0, 1e-12]
        lock_position = [true, false, false]
        friction = 0.25
        friction_rule = 'min'
        layers = [1, 31]
        density = 3
        collider = [
            { shape = { cuboid = { half_extents = [1, 1, 1] } }, friction = 1 },
            { BALL, mass = 8, position = [4, 0, 0], mask = [] },
            { BALL, sensor = true },
        ]",
    );
    let (world, id) = (scene.build::<f64>().unwrap().world, scene.body("a").unwrap());
    let (body, colliders) =
        (world.body(id).unwrap(), world.colliders(id).map(|(_, each)| each).collect::<Vec<_>>());
    assert_eq!(
        (world.settings().rate, world.settings().gravity.y, body.rotation().w),
        (120, -1.0, 1.0)
    );
    assert_eq!(body.locks(), Locks { linear: [true, false, true], ..Locks::PLANE_XY });
    assert_eq!((body.mass().unwrap().mass, body.centre_of_mass().x), (32.0, 1.0));
    assert_eq!([0, 1].map(|index| colliders[index].material.friction), [1.0, 0.25]);
    assert_eq!(
        (colliders[1].layers, colliders[1].material.friction_rule),
        (Layers::new(0x8000_0002, 0), Some(Combine::Min))
    );
    assert!(colliders[2].sensor && !colliders[0].sensor);
}

#[test]
fn every_kind_of_shape_loads_with_paths_beside_the_scene() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("corner.obj"),
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 2 4",
    )
    .unwrap();
    let shapes = [
        (ShapeKind::Capsule, "capsule = { half_height = 1, radius = 0.5 }", [1.0, 3.0, 1.0]),
        (ShapeKind::Cylinder, "cylinder = { half_height = 1, radius = 0.5 }", [1.0, 2.0, 1.0]),
        (ShapeKind::Cone, "cone = { half_height = 2, radius = 0.5 }", [1.0, 4.0, 1.0]),
        (
            ShapeKind::Triangle,
            "triangle = { points = [[0, 0, 0], [1, 0, 0], [0, 0, 2]] }",
            [1.0, 0.0, 2.0],
        ),
        (ShapeKind::Hull, r"hull = { path = '.\corner.obj', scale = 2 }", [2.0; 3]),
        (ShapeKind::Mesh, "mesh = { path = 'corner.obj', scale = [1, 2, -3] }", [1.0, 2.0, 3.0]),
        (
            ShapeKind::HeightField,
            "height_field = { spacing = [2, 3], heights = [[0, 1, 0], [0, 0, 0]] }",
            [4.0, 1.0, 3.0],
        ),
        (
            ShapeKind::Compound,
            "compound = { children = [{ BALL }, { BALL, position = [2, 0, 0] }] }",
            [3.0, 1.0, 1.0],
        ),
    ];
    let text = shapes
        .map(|(_, shape, _)| format!("[[body]]\r\nkind = 'static'\r\nshape = {{ {shape} }}\r\n"))
        .concat();
    let path = folder.path().join("shapes.toml");
    std::fs::write(&path, format!("\u{feff}{}", text.replace("BALL", BALL))).unwrap();

    let world = Scene::load(&path).unwrap().build::<f64>().unwrap().world;
    assert_eq!(world.body_count(), shapes.len());
    for (body, (kind, _, size)) in world.bodies().zip(shapes) {
        let shape = world.collider(body.id().collider(0)).unwrap().geometry.shape();
        assert_eq!((shape.kind(), shape.bounds(&body.pose()).size().to_array()), (kind, size));
    }
}

#[test]
fn joints_fill_in_what_their_tables_leave_out() {
    let scene = scene(
        "body = [{ name = 'a', BALL }, { name = 'b', BALL, position = [3, 4, 0] }]
        joint = [
            { name = 'rod', kind = 'distance', bodies = ['a', 'b'], anchor = [0, 0, 0], second_anchor = [3, 4, 0] },
            { name = 'rail', kind = 'general', bodies = ['a', 'b'], anchor = [0, 0, 0], linear = { z = {} } },
            { name = 'axle', kind = 'hinge', bodies = ['a', 'b'], anchor = [0, 0, 0], motor = { position = 1 } },
        ]",
    );
    let world = scene.build::<f64>().unwrap().world;
    let kind = |name| world.joint(scene.joint(name).unwrap()).unwrap().definition().kind;
    let mut rail = [Freedom::LOCKED; 6];
    rail[2] = Freedom::FREE;
    assert_eq!(kind("rod"), JointKind::Distance(Freedom::FREE.with_limits(5.0, 5.0)));
    assert_eq!(kind("rail"), JointKind::General(rail));
    assert_eq!(
        kind("axle"),
        JointKind::Hinge(Freedom::FREE.with_motor(Target::Position(1.0), Real::MAX))
    );
}

#[test]
fn a_script_acts_at_its_steps() {
    let scene = scene(
        "world = { gravity = [0, 0, 0], rate = 10, sleep = false }
        body = [{ name = 'a', BALL, mass = 2 }, { name = 'late', BALL, position = [0, 9, 0], spawn_step = 3 }]
        change = [
            { step = 1, until = 4, body = 'a', force = [20, 0, 0] },
            { step = 0, body = 'a', impulse = [0, 0, 2] },
            { step = 3, body = 'late', kind = 'static' },
            { step = 5, body = 'late', remove = true },
        ]",
    );
    let mut simulation = scene.build::<f64>().unwrap();
    for (speed, is_there) in
        [(0.0, false), (1.0, false), (2.0, false), (3.0, true), (3.0, true), (3.0, false)]
    {
        simulation.step().unwrap();
        let [ball, late] =
            ["a", "late"].map(|name| simulation.world.body(scene.body(name).unwrap()));
        assert!(ball.unwrap().velocity().abs_diff_eq(Vec3::new(speed, 0.0, 1.0), 1e-6));
        assert_eq!(late.ok().map(|late| late.kind()), is_there.then_some(BodyKind::Static));
    }
}

#[test]
fn a_fault_is_reported_with_its_line_and_what_is_allowed() {
    let two = "body = [{ name = 'a', BALL }, { name = 'b', BALL }]";
    let joint = format!("{two}\n[[joint]]\nkind = 'hinge'\nanchor = [0, 0, 0]");
    let hinge = format!("{joint}\nbodies = ['a', 'b']");
    let body = "[[body]]\nBALL\nrestitution = 0.1";
    // The last line is the one at fault.
    let cases = [
        ("", "stepz = 1", "unknown field `stepz`, expected one of"),
        ("novelty = 1", "format = 2", "format 2 is unknown"),
        ("", "steps = 1.5", "1.5 is not a whole number"),
        ("body = [{ BALL }]\n[world]\nsleep = true", "rate = 5", "from 10 to 2,000"),
        ("[world]", "gravity = [0, -9, 81, 0]", "expected 3 values, not 4"),
        ("", "[[body]]", "a body needs a `shape`"),
        (body, "frction = 1", "unknown field `frction`"),
        (body, "restitution = 0.2", "`restitution` is defined multiple times"),
        (body, "name = ball", "must be quoted"),
        (body, "name = 2027-01-02", "invalid type: date"),
        (body, "kind = 2", "exactly one of `dynamic`, `static`, `kinematic`"),
        ("[[body]]", "shape = { sphere.radius = 1, cone = {} }", "exactly one of `sphere`, "),
        ("[[body]]\n[body.shape.sphere]", "radiu = 1", "unknown field `radiu`"),
        ("[[body]]\nBALL", "[[body.collider]]", "missing field `shape`"),
        (body, "friction = -1", "friction must be 0 to 10"),
        (body, "position = [0, nan, 0]", "NaN is not allowed"),
        (body, "position = [0, 1e30, 0]", "position on each axis must be"),
        (body, "velocity = [0, inf, 0]", "speed must be"),
        (body, "rotation = [0, 0, 0, 0]", "rotation must be finite and not zero"),
        (body, "mass = 0", "mass must be"),
        (body, "linear_damping = -1", "damping"),
        ("[[body]]\nBALL\nlinear_damping = 1", "angular_damping = 1e9", "damping"),
        ("[[body]]\nBALL\nvelocity = [1, 0, 0]", "angular_velocity = [1e9, 0, 0]", "spin"),
        (body, "character = {}", "whose collider is a capsule"),
        (body, "layers = [32]", "they run from 0 to 31"),
        (body, "kind = 'fixed'", "expected one of `dynamic`, `static`, `kinematic`"),
        ("[[body]]\nBALL\nmass = 1", "density = 1", "not both"),
        ("[[body]]", "shape = { sphere = { radius = -1 } }", "radius must be greater than zero"),
        ("[[body]]", "shape = { sphere = { radius = 200 } }", "0.01 to 250 m"),
        ("[[body]]", "shape = { hull = { path = 'gone.stl' } }", "gone.stl: cannot read the file"),
        (
            "[[body]]\n[[body.collider]]\nBALL\n[[body.collider]]\nBALL",
            "restitution = 2",
            "must be 0 to 1",
        ),
        ("[[body]]\nBALL", "id = 262144", "above the largest, 262143"),
        ("[[body]]\nBALL\nid = 1\n[[body]]\nBALL", "id = 1", "an earlier body has the id 1"),
        (
            "[[body]]\nBALL\nname = 'a'\n[[body]]\nBALL",
            "name = 'a'",
            "an earlier body is named \"a\"",
        ),
        (&joint, "bodies = ['a', 'c']", "no body is named \"c\""),
        (&joint, "bodies = ['a', 'a']", "twice"),
        (&hinge, "axis = [0, 0, 0]", "not zero"),
        (&hinge, "limits = [1, -1]", "reversed"),
        (&hinge, "swing = 1", "only a ball joint takes `swing`"),
        (&hinge, "motor = { velocity = 1, max_force = -1 }", "max_force must be"),
        (
            &format!("{two}\n[[change]]\nstep = 4\nbody = 'a'"),
            "move_to = [0, 0, 0]",
            "after 4 steps, only a kinematic",
        ),
    ];
    for (context, fault, expected) in cases {
        let message = refusal(&format!("{context}\n{fault}\n"));
        let place = format!("test.toml: line {}: ", context.split('\n').count() + 1);
        assert!(
            message.starts_with(&place) && message.contains(expected) && message.ends_with(fault),
            "{message}"
        );
    }
}

#[test]
fn empty_and_deeply_nested_files_are_refused() {
    assert!(refusal("").contains("no `[[body]]` tables"));
    let nested = format!("steps = {}{}", "[".repeat(100_000), "]".repeat(100_000));
    let message = refusal(&nested);
    assert!(message.len() < 400 && message.contains("nested more than 80 deep"), "{message}");
    assert!(refusal("steps = [1, 2\n\n").contains("line 1: "));
    // A label may be of several types, so all of its value is read before it is judged.
    let dotted = format!("[[change]]\nbody{} = 1", ".a".repeat(100_000));
    assert!(refusal(&dotted).contains("line 2: values are nested more than 80 deep"));
}

#[test]
fn a_crowd_at_one_point_meets_a_ceiling() {
    let message = refusal(&"[[body]]\nBALL\n".repeat(5000));
    assert!(message.contains("step 1: a scene's limit is 8388608 pairs"), "{message}");
}

#[test]
fn a_change_refused_at_one_step_holds_back_none_at_the_next() {
    let scene = scene(
        "world = { gravity = [0, 0, 0] }
        body = [{ name = 'a', BALL }, { name = 'b', position = [0, 5, 0], BALL }]
        change = [
            { step = 2, body = 'a', velocity = [3, 0, 0] },
            { step = 1, body = 'b', velocity = [1, 0, 0] },
        ]",
    );
    let [a, b] = ["a", "b"].map(|name| scene.body(name).unwrap());
    let mut simulation = scene.build::<f64>().unwrap();
    simulation.step().unwrap();
    simulation.world.remove(b).unwrap();
    assert!(simulation.step().is_err());
    simulation.world.step().unwrap();
    simulation.step().unwrap();
    assert_eq!(simulation.world.body(a).unwrap().velocity().x, 3.0);
}
