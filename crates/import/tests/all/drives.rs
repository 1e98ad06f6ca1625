//! Motors, losses and couplings in scene files, each against its closed form.

use instep::Scalar;
use instep_import::Scene;

use crate::support::{G, Run, assert_near, in_each_scalar, try_scene};

in_each_scalar!(
    an_effort_accelerates_the_body_and_its_armature,
    damping_and_friction_set_the_terminal_speed,
    a_pd_motor_sags_by_its_load_less_its_feed_forward,
    a_position_motor_keeps_to_its_max_speed,
    a_change_sets_losses_and_takes_a_motor_away,
    gears_and_racks_move_by_their_ratios_and_share_inertia,
    a_pulley_makes_an_atwood_machine,
    a_change_engages_a_gear_where_it_stands_and_frees_it,
    an_axis_of_a_general_joint_takes_the_same_keys,
);

/// Bodies `a` and `b` of 2 kg and 0.5 kg·m², and `c` of 3 kg, beside a static `frame`.
const BODIES: &str = "body = [
    { name = 'frame', kind = 'static', BALL, position = [0, 0, -9] },
    { name = 'a', BALL, mass = 2, inertia = { radii = [0.5, 0.5, 0.5] } },
    { name = 'b', BALL, mass = 2, inertia = { radii = [0.5, 0.5, 0.5] }, position = [3, 0, 0] },
    { name = 'c', BALL, mass = 3, position = [6, 0, 0] },
]";

/// The table of a joint along Y through a body, named after that body.
fn joint(kind: &str, body: &str, keys: &str) -> String {
    let x = 3 * ["a", "b", "c"].iter().position(|name| *name == body).unwrap();
    let anchors = match kind {
        "distance" => format!("anchor = [{x}, 4, 0]\nsecond_anchor = [{x}, 0, 0]"),
        _ => format!("anchor = [{x}, 0, 0]"),
    };
    format!(
        "[[joint]]\nname = '{body}'\nkind = '{kind}'\nbodies = ['frame', '{body}']\n{anchors}\n{keys}"
    )
}

fn change(step: u32, keys: &str) -> String {
    format!("[[change]]\nstep = {step}\n{keys}")
}

fn text(tables: &[String]) -> String {
    let bodies = BODIES.replace("BALL", "shape = { sphere = { radius = 0.5 } }");
    format!("{bodies}\n{}", tables.join("\n"))
}

fn scene(tables: &[String]) -> Scene {
    try_scene("", &text(tables)).unwrap()
}

fn an_effort_accelerates_the_body_and_its_armature<R: Scalar>() {
    let scene = scene(&[
        joint("hinge", "a", "motor = { effort = 3 }\narmature = 1"),
        joint("hinge", "b", "motor = { effort = -3, max_force = 2 }"),
    ]);
    let mut run = Run::<R>::new(&scene);
    assert_near(run.steps(60).speed("a"), 3.0 / 1.5, 0.01);
    assert_near(run.speed("b"), -2.0 / 0.5, 0.01);
    assert_near(run.joint("b").effort().to_f64(), -2.0, 0.01);
}

fn damping_and_friction_set_the_terminal_speed<R: Scalar>() {
    let scene = scene(&[
        joint("slider", "a", "damping = 20\nfriction = 5"),
        joint("slider", "b", "friction = 21"),
    ]);
    let mut run = Run::<R>::new(&scene);
    assert_near(run.steps(120).speed("a"), -(2.0 * G - 5.0) / 20.0, 0.005);
    assert_near(run.position("b"), 0.0, 1e-3);
}

fn a_pd_motor_sags_by_its_load_less_its_feed_forward<R: Scalar>() {
    let scene = scene(&[
        joint(
            "slider",
            "a",
            "motor = { position = 1, stiffness = 200, damping = 30, feed_forward = 10 }",
        ),
        joint("slider", "b", "motor = { velocity = 2, damping = 40 }"),
        joint("slider", "c", "motor = { position = 0.1, stiffness = 1e9, damping = 1e6 }"),
    ]);
    let mut run = Run::<R>::new(&scene);
    assert_near(run.steps(180).position("a"), 1.0 - (2.0 * G - 10.0) / 200.0, 1e-3);
    assert_near(run.speed("b"), 2.0 - 2.0 * G / 40.0, 0.005);
    assert_near(run.position("c"), 0.1, 1e-3);
}

fn a_position_motor_keeps_to_its_max_speed<R: Scalar>() {
    let keys = "rotation = [0, 0, 0, 1]\nmotor = { position = 7, max_speed = 2 }";
    let scene = scene(&[joint("hinge", "a", keys)]);
    let mut run = Run::<R>::new(&scene);
    assert_near(run.steps(60).position("a"), 2.0, 0.02);
    assert_near(run.steps(180).position("a"), 7.0, 1e-3);
}

fn a_change_sets_losses_and_takes_a_motor_away<R: Scalar>() {
    let scene = scene(&[
        "[world]\nmax_substeps = 8".to_owned(),
        joint("hinge", "a", "motor = { velocity = 4 }"),
        change(30, "joint = 'a'\npassive = true\nfriction = 1\narmature = 0.5\nmax_substeps = 64"),
        change(90, "joint = 'a'\nfriction = 0\ndamping = 1"),
    ]);
    let mut run = Run::<R>::new(&scene);
    assert_eq!(run.simulation.world.settings().max_substeps, 8);
    assert_near(run.steps(90).speed("a"), 3.0, 0.01);
    assert_near(run.steps(60).speed("a"), 3.0 * (-1.0_f64).exp(), 0.01);
    assert_eq!(run.simulation.world.settings().max_substeps, 64);
}

fn gears_and_racks_move_by_their_ratios_and_share_inertia<R: Scalar>() {
    let scene = scene(&[
        joint("slider", "c", "rack = { joint = 'a', radius = 0.1 }"),
        joint("hinge", "b", "gear = { joint = 'a', ratio = -2 }"),
        joint("hinge", "a", "motor = { effort = 8 }"),
    ]);
    let mut run = Run::<R>::new(&scene);
    let acceleration = (8.0 - 3.0 * G * 0.1) / (0.5 + 0.5 * 4.0 + 3.0 * 0.01);
    assert_near(run.steps(180).speed("a"), 3.0 * acceleration, 0.03 * acceleration);
    assert_near(run.position("b"), -2.0 * run.position("a"), 2e-3);
    assert_near(run.position("c"), 0.1 * run.position("a"), 1e-3);
}

fn a_pulley_makes_an_atwood_machine<R: Scalar>() {
    let atwood = |keys| scene(&[joint("distance", "a", ""), joint("distance", "c", keys)]);
    let taut = atwood("pulley = { joint = 'a' }");
    let mut run = Run::<R>::new(&taut);
    assert_near(run.steps(60).speed("c"), G * (3.0 - 2.0) / (3.0 + 2.0), 0.02);
    assert_near(run.position("a") + run.position("c"), 8.0, 1e-3);

    // Both fall freely until they have taken up 3 m of rope.
    let slack = atwood("pulley = { joint = 'a', ratio = 2, length = 15 }");
    let mut run = Run::<R>::new(&slack);
    assert_near(run.steps(20).speed("a"), G / 3.0, 0.02);
    assert_near(2.0 * run.steps(40).position("a") + run.position("c"), 15.0, 1e-3);
}

fn a_change_engages_a_gear_where_it_stands_and_frees_it<R: Scalar>() {
    let scene = scene(&[
        joint("hinge", "a", "motor = { velocity = 1 }"),
        joint("hinge", "b", ""),
        change(60, "joint = 'b'\ngear = { joint = 'a', ratio = 3 }"),
        change(120, "joint = 'b'\nuncouple = true"),
        change(120, "joint = 'a'\nmotor = { velocity = 0 }"),
        change(180, "joint = 'b'\ngear = { joint = 'a', ratio = 1, offset = 4.5 }"),
    ]);
    let mut run = Run::<R>::new(&scene);
    assert_near(run.steps(120).position("b"), 3.0 * (run.position("a") - 1.0), 0.03);
    assert_near(run.steps(60).speed("b"), 3.0, 0.03);
    assert_near(run.steps(120).position("b") - run.position("a"), 4.5, 1e-3);
}

fn an_axis_of_a_general_joint_takes_the_same_keys<R: Scalar>() {
    let keys = "angular.x = { motor = { effort = 3 }, friction = 1, damping = 1, armature = 0.5 }";
    let scene = scene(&[joint("general", "a", keys)]);
    let spin = Run::<R>::new(&scene).steps(60).body("a").angular_velocity().y;
    assert_near(spin.to_f64(), 2.0 * (1.0 - (-1.0_f64).exp()), 0.01);
}

#[test]
fn a_fault_in_a_drive_or_a_coupling_is_reported_on_its_line() {
    let hinges = joint("hinge", "a", "") + &joint("hinge", "b", "");
    let (motor, gear) = (format!("{hinges}[joint.motor]"), format!("{hinges}[joint.gear]"));
    let changed = format!("{hinges}{}", change(2, "joint = 'b'"));
    let (ball, unaimed) = (joint("ball", "a", ""), format!("{hinges}{}", change(2, "")));
    let rods = joint("distance", "a", "") + &joint("distance", "b", "") + &change(2, "joint = 'b'");
    // The last line is the one at fault.
    let cases = [
        ("[world]\nsubsteps = 4", "max_substeps = 300", "from 1 to 128"),
        (&unaimed, "max_substeps = 0", "after 2 steps, max_substeps must be from 1 to 128"),
        (&hinges, "damping = -1", "-1 is negative"),
        (&hinges, "motor = { max_force = 1 }", "just one of `velocity`, `position` and `effort`"),
        (&hinges, "motor = { effort = 1, position = 1 }", "just one of"),
        (&format!("{motor}\ndamping = 1"), "stiffness = 5", "`stiffness` needs a `position`"),
        (&format!("{motor}\ndamping = 1"), "effort = 5", "is given as `feed_forward`"),
        (&format!("{motor}\nposition = 1"), "feed_forward = 5", "needs a `stiffness`"),
        (&format!("{motor}\nvelocity = 1"), "max_speed = 5", "only a position motor"),
        (&ball, "armature = 1", "only a hinge, slider or distance joint takes `armature`"),
        (&format!("{gear}\nratio = 1"), "joint = 'z'", "no joint is named \"z\""),
        (&format!("{gear}\njoint = 'a'"), "ratio = 1e5", "ratio must be within ±10,000"),
        (&hinges, "gear = { joint = 'b', ratio = 1 }", "cannot be coupled to itself"),
        (&ball, "gear = { joint = 'a', ratio = 1 }", "cannot be coupled to itself"),
        (&hinges, "rack = { joint = 'a', radius = 1 }", "a `rack` ties a slider and a hinge"),
        (&changed, "pulley = { joint = 'a' }", "a `pulley` ties two distance joints"),
        (
            &format!("{hinges}gear = {{ joint = 'a', ratio = 1 }}"),
            "pulley = { joint = 'a' }",
            "just one of `gear`",
        ),
        (&rods, "pulley = { joint = 'a' }", "a `pulley` cannot tie a rod"),
        (&unaimed, "friction = 1", "`friction` needs a `joint`"),
        (&unaimed, "uncouple = true", "`uncouple` needs a `joint`"),
        (&changed, "passive = false", "give it a `motor`"),
        (&format!("{changed}\nmotor = {{ effort = 1 }}"), "passive = true", "has no `motor`"),
        (&format!("{ball}{}", change(2, "joint = 'a'")), "damping = 1", "only a hinge, slider"),
    ];
    for (context, fault, expected) in cases {
        let text = text(&[context.to_owned(), fault.to_owned()]);
        let outcome = try_scene("", &text).and_then(|scene| {
            let mut simulation = scene.build::<f64>()?;
            (0..3).try_for_each(|_| simulation.step())
        });
        let error = outcome.expect_err(fault);
        assert!(error.to_string().contains(expected), "{error}");
        assert_eq!(error.line(), Some(text.lines().count()), "{error}");
    }
}
