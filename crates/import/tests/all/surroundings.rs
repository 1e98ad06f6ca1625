//! The keys for terrain, collision events, blasts and water.

use instep::{BodyId, Event};
use instep_import::{ImportError, Scene};
use instep_shapes::Shape;

use crate::support::{Run, assert_near};

fn scene(text: &str) -> Result<Scene, ImportError> {
    let field = "shape = { height_field = { spacing = [2, 2], heights = [[0, 0, 0], [0, 0, 0]] } }";
    let text =
        text.replace("FIELD", field).replace("BALL", "shape = { sphere = { radius = 0.5 } }");
    Scene::parse(&text, "test.toml".as_ref())
}

#[test]
fn terrain_takes_its_materials_and_its_edits() {
    let scene = scene(
        "world = { collision_events = true }
        [[body]]
        name = 'ground'
        kind = 'static'
        FIELD
        restitution = 0.25
        materials = [{ friction = 0.125 }, { friction = 2 }]
        cell_materials = [[0, 2]]
        collider = [{ BALL, position = [9, 0, 0], materials = [{ friction = 3 }], part_materials = [1] }]
        [[body]]
        BALL
        position = [-1, 0.5, 0]
        [[change]]
        step = 1
        body = 'ground'
        part_materials = { first = 1, numbers = [1] }
        heights = { column = 2, rows = [[-1], [-2]] }",
    )
    .unwrap();
    let (mut run, ground) = (Run::<f64>::new(&scene), BodyId::from_bits(0));
    let events = run.steps(1).simulation.world.events();
    assert!(events.iter().any(|event| matches!(event, Event::CollisionBegan(_))));
    let world = &run.steps(1).simulation.world;
    let materials = [(0, 0), (0, 1), (0, 2), (0, 3), (1, 0)]
        .map(|(ordinal, part)| *world.material_at(ground.collider(ordinal), part).unwrap());
    assert_eq!(materials.map(|each| each.friction), [0.5, 0.125, 2.0, 2.0, 3.0]);
    assert!(materials.iter().all(|each| each.restitution == 0.25));
    let Ok(Shape::HeightField(field)) = world.collider_shape(ground.collider(0)) else { panic!() };
    assert_eq!(
        [field.height(1, 1), field.height(2, 0), field.height(2, 1)],
        [0.0, -1.0, -2.0].map(Some)
    );
}

#[test]
fn a_ball_floats_until_it_is_blasted_and_the_water_is_drained() {
    let scene = scene(
        "body = [{ name = 'ball', BALL, mass = 100 }]
        water = [{ bounds = [[-9, -9, -9], [9, 0, 9]], density = 381.97186342, linear_drag = 0 }]
        change = [
            { step = 10, blast = { centre = [-1.5, 0, 0], radius = 2, impulse = 400, falloff = 'quadratic' } },
            { step = 11, water = { current = [0, 0, 1] } },
            { step = 12, water = { remove = true } },
        ]",
    )
    .unwrap();
    let mut run = Run::<f64>::new(&scene);
    assert_near(run.steps(10).place("ball").y, 0.0, 1e-6);
    assert_near(run.steps(2).body("ball").velocity().x, 1.0, 1e-6);
    let water = run.simulation.world.water(0).unwrap();
    assert_eq!((water.linear_drag, water.current.z), (0.0, 1.0));
    assert_eq!(run.steps(1).simulation.world.waters().count(), 0);
}

#[test]
fn faults_are_named() {
    for (text, cause) in [
        ("cell_materials = [[0]]", "1 rows of 2 cells"),
        ("part_materials = [0, 0]", "4 parts, not 2"),
        ("part_materials = [0, 0, 0, 1]", "material 1, and its collider lists fewer"),
        ("part_materials = [256]", "from 0 to 255"),
        ("materials = [{ friction = 11 }]", "friction must be"),
        ("[[water]]\ndensity = 1", "needs `bounds`"),
        ("[[water]]\nbounds = [[0, 0, 0], [1, 1, 1]]\nlinear_drag = -1", "drag of water"),
        ("[[change]]\nstep = 0\nheights = { rows = [[1]] }", "needs a `body`"),
        (
            "[[change]]\nstep = 0\nbody = 'a'\nheights = { row = 2, rows = [[1]] }",
            "within the height field",
        ),
        (
            "[[change]]\nstep = 0\nblast = { centre = [0, 0, 0], radius = 0, impulse = 1 }",
            "radius of a blast",
        ),
    ] {
        let outcome = scene(&format!("[[body]]\nname = 'a'\nkind = 'static'\nFIELD\n{text}"))
            .and_then(|scene| scene.build::<f64>()?.step());
        let error = outcome.expect_err(text).to_string();
        assert!(error.contains(cause), "{error}");
    }
}
