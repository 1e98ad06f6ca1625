//! The keys for vehicles and characters.

use instep::{Vehicle, Wheel};
use instep_import::{ImportError, Scene};
use instep_math::Vec3;

use crate::support::{Run, assert_near};

fn cart(text: &str) -> Result<Scene, ImportError> {
    let text =
        format!("[[body]]\nname = 'cart'\nshape = {{ sphere = {{ radius = 0.5 }} }}\n{text}");
    Scene::parse(&text, "test.toml".as_ref())
}

#[test]
fn a_vehicle_takes_its_keys_and_a_change_keeps_the_rest() {
    let scene = cart(
        "vehicle = { forward = [2, 0, 0], engine_torque = 300, top_speed = 5 }
        four_wheels = { position = [1, 0, 2], radius = 0.5, anti_roll = 2, travel = 0.25 }
        wheel = [{ position = [0, 0, -3], radius = 0.25, lateral = [[1, 1], [2, 1], [3, 1]] }]
        [[change]]
        step = 0
        body = 'cart'
        vehicle = { throttle = -1 }
        wheel = { drive = 3 }
        [[change]]
        step = 0
        body = 'cart'
        wheel = { number = 4, friction = 0.5 }",
    )
    .unwrap();
    let mut run = Run::<f64>::new(&scene);
    let cart = run.steps(1).simulation.world.vehicles().next().unwrap();

    let mut vehicle = Vehicle::default().facing(Vec3::X).with_engine_torque(300.0);
    (vehicle.top_speed, vehicle.throttle) = (5.0, -1.0);
    let four = Wheel::four(Vec3::new(1.0, 0.0, 2.0), 0.5);
    let four = four.map(|wheel| wheel.with_anti_roll(4.0 * wheel.anti_roll).with_travel(0.25));
    let mut fifth = Wheel::new(Vec3::Z * -3.0, 0.25).with_friction(0.5);
    fifth.tyre.lateral = [[1.0, 1.0], [2.0, 1.0], [3.0, 1.0]];
    let wheels = four.into_iter().chain([fifth]).map(|wheel| wheel.with_drive(3.0));
    assert_eq!(cart.definition(), vehicle);
    assert!(cart.wheels().map(|wheel| wheel.definition()).eq(wheels));
}

#[test]
fn a_character_crouches_and_stays_down_where_there_is_no_room() {
    let text = "body = [
        { name = 'hero', shape = { capsule = { half_height = 0.6, radius = 0.3 } }, gravity_scale = 0, character = { grip = 5 } },
        { kind = 'static', shape = { sphere = { radius = 1 } }, position = [0, 2, 0] },
    ]
    change = [
        { step = 0, body = 'hero', height = 1, character = { turns_with_ground = true } },
        { step = 1, body = 'hero', height = 2.5 },
    ]";
    let scene = Scene::parse(text, "test.toml".as_ref()).unwrap();
    let mut run = Run::<f64>::new(&scene);
    let world = &run.steps(2).simulation.world;
    let hero = world.characters()[0];
    assert_eq!((hero.controls.grip, hero.controls.turns_with_ground), (5.0, true));
    assert_near(world.body_bounds(hero.body).unwrap().unwrap().max.y, 0.1, 1e-9);
}

#[test]
fn faults_are_named_on_their_lines() {
    let wheel = "[[body.wheel]]\nposition = [0, 0, 0]\n";
    for (text, line, cause) in [
        ("vehicle = {}".to_owned(), 4, "needs `four_wheels`"),
        ("four_wheels = { radius = 1 }".to_owned(), 4, "needs a `position`"),
        (format!("{wheel}radius = 1\n{wheel}radius = 0"), 9, "radius of a wheel"),
        (format!("{wheel}radius = 1\nnumber = 0"), 7, "only a change"),
        (format!("{wheel}radius = 1\nanti_roll = 1"), 7, "anti-roll"),
        (format!("{wheel}radius = 1\n[body.vehicle]\nsteer = 0\nthrottle = 2"), 9, "throttle"),
        ("[[change]]\nstep = 0\nbody = 'cart'\nwheel = {}".to_owned(), 7, "not a vehicle"),
    ] {
        let outcome = cart(&text).and_then(|scene| scene.build::<f64>()?.step());
        let error = outcome.expect_err(&text).to_string();
        assert!(error.contains(cause) && error.contains(&format!("line {line}")), "{error}");
    }
}
