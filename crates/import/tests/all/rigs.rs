//! What a URDF file becomes in a world, and the ways to drive it.

use instep::{Heap, Pd, Scalar, Target, World};
use instep_import::{Placement, Rig, Urdf};

use crate::support::{
    G, Run, assert_near, collision, in_each_scalar, inertial, limb, robot, try_scene,
};

in_each_scalar!(
    an_effort_on_an_arm_gives_the_acceleration_of_its_written_inertia,
    what_a_link_lacks_comes_from_its_shapes,
    a_massless_link_passes_torque_on,
    dynamics_slow_a_passive_joint,
    a_motor_has_no_lag_and_keeps_to_the_speed_limit,
    a_robot_spawned_past_half_a_turn_stays_there,
    a_mimic_joint_is_geared_and_keeps_its_limits,
    driving_some_joints_leaves_the_others_alone,
    a_robot_s_tables_give_it_pd_motors_that_poses_move,
);

const ARM: &str = include_str!("../../../../robots/arm.urdf");
const UPRIGHT: &str = "<axis xyz='0 0 1'/>";

fn spawn<R: Scalar>(urdf: &Urdf, values: &[f64]) -> (World<R, Heap>, Rig<R>) {
    let (mut world, values) = (World::new(), values.iter().copied().map(R::saturating_from_f64));
    let rig = urdf.spawn(&mut world, &Placement::default(), &values.collect::<Vec<_>>()).unwrap();
    (world, rig)
}

/// The position and the speed of a link's joint after some steps.
fn after<R: Scalar>(steps: u32, world: &mut World<R, Heap>, rig: &Rig<R>, link: usize) -> [f64; 2] {
    (0..steps).for_each(|_| world.step().unwrap());
    let joint = world.joint(rig.joint(link).unwrap()).unwrap();
    [joint.position(), joint.speed()].map(R::to_f64)
}

/// A disc of 0.5 kg·m² about an upright axis.
fn disc(name: &str, kind: &str, joint: &str) -> String {
    limb(["base", name], kind, &format!("{UPRIGHT}{joint}"), &inertial(3.0, [1.0, 1.0, 0.1], ""))
}

fn an_effort_on_an_arm_gives_the_acceleration_of_its_written_inertia<R: Scalar>() {
    let urdf = Urdf::parse(ARM).unwrap();
    let links = urdf.links::<f64>();
    let model = instep_ik::Robot::<_, 8>::new(&links).unwrap();
    // Folded, and straight up, where the arm has very little inertia about its first axis.
    for pose in [[0.0, 0.6, 1.0, 0.0, 0.5, 0.0], [0.0; 6]] {
        let mut efforts = [0.0; 6];
        model.efforts(&pose, &[0.0; 6], &[5.0, 0.0, 0.0, 0.0, 0.0, 0.0], &mut efforts).unwrap();
        let (mut world, rig) = spawn::<R>(&urdf, &pose);
        let first = rig.driven_links().next().unwrap();
        let effort = Target::Effort(R::saturating_from_f64(efforts[0]));
        rig.drive_joints(&mut world, &[(first, effort)]).unwrap();
        assert_near(after(30, &mut world, &rig, first)[1] / 0.5, 5.0, 0.05);
    }
}

fn what_a_link_lacks_comes_from_its_shapes<R: Scalar>() {
    let slab = collision("<box size='0.3 0.4 0.1'/>", "rpy='0 0 1'");
    let written =
        |mass, moments| format!("<inertial><mass value='{mass}'/><inertia {moments}/></inertial>");
    let per_kilogram = (0.09 + 0.16) / 12.0;
    let whole = written(2, "ixx='1' iyy='1' izz='1.5'");
    // A link, one that is welded to it, their moment about Z, and the warning.
    let cases = [
        (whole.clone(), slab.clone(), 1.5, None),
        (slab.clone(), String::new(), 12.0 * per_kilogram, Some("\"a\" has no mass, so")),
        (
            written(2, "") + &slab,
            String::new(),
            2.0 * per_kilogram,
            Some("\"a\" has no inertia, so"),
        ),
        (whole, written(6, "") + &slab, 1.5 + 6.0 * per_kilogram, Some("\"b\" has no inertia")),
        (written(2, "ixx='1' iyy='1'"), slab, 2.0 * per_kilogram, Some("about an axis")),
    ];
    for (first, second, moment, warning) in cases {
        let limbs = [
            limb(["base", "a"], "continuous", UPRIGHT, &first),
            limb(["a", "b"], "fixed", "", &second),
        ];
        let urdf = Urdf::parse(&robot("", &limbs)).unwrap();
        let (mut world, rig) = spawn::<R>(&urdf, &[0.0]);
        rig.drive_joints(&mut world, &[(1, Target::Effort(R::saturating_from_f64(moment)))])
            .unwrap();
        assert_near(after(60, &mut world, &rig, 1)[1], 1.0, 0.005);
        let warnings = urdf.spawn_warnings(true);
        assert_eq!(warnings.len(), usize::from(warning.is_some()), "{warnings:?}");
        assert!(warnings.concat().contains(warning.unwrap_or_default()), "{warnings:?}");
    }
}

fn a_massless_link_passes_torque_on<R: Scalar>() {
    let load = inertial(10.0, [0.1; 3], "xyz='0.5 0 0'");
    let limbs = [
        limb(["base", "yaw"], "continuous", UPRIGHT, ""),
        limb(["yaw", "pitch"], "continuous", "<axis xyz='0 1 0'/>", &load),
    ];
    let urdf = Urdf::parse(&robot("", &limbs)).unwrap();
    assert_eq!(
        urdf.spawn_warnings(true),
        ["link \"yaw\" has no mass and no shape, so it weighs 0.1 g"]
    );
    let (mut world, rig) = spawn::<R>(&urdf, &[0.0; 2]);
    rig.drive_joints(&mut world, &[(1, Target::Effort(R::ONE))]).unwrap();
    assert_near(after(60, &mut world, &rig, 1)[1], 1.0 / (2.5 + 0.2 / 12.0), 0.004);
    assert_near(after(0, &mut world, &rig, 2)[0], 0.0, 1e-3);
}

fn dynamics_slow_a_passive_joint<R: Scalar>() {
    let joint = "<limit lower='-9' upper='9'/><dynamics friction=' 9 ' damping='6' spring='1'/>";
    let urdf = Urdf::parse(&robot("", &[disc("a", "prismatic", joint)])).unwrap();
    let (mut world, rig) = spawn::<R>(&urdf, &[0.0]);
    rig.set_passive(&mut world, 1).unwrap();
    rig.set_armature(&mut world, 1, R::from_int(3)).unwrap();
    rig.drive(&mut world, &[R::ONE]).unwrap();
    let terminal = -(3.0 * G - 9.0) / 6.0;
    assert_near(after(60, &mut world, &rig, 1)[1], terminal * (1.0 - (-1.0_f64).exp()), 0.02);
}

#[test]
fn bad_dynamics_are_a_warning_and_no_refusal() {
    for value in ["-1", "0,5", "${damping}", "nan", "inf", ""] {
        let joint = format!("<dynamics damping='{value}' friction='2'/><dynamics friction='3'/>");
        let urdf = Urdf::parse(&robot("", &[disc("a", "continuous", &joint)])).unwrap();
        assert!(urdf.warnings()[1].contains(&format!("no damping, because {value:?}")));
        let (world, rig) = spawn::<f64>(&urdf, &[0.0]);
        let mut joint = world.joint(rig.joint(1).unwrap()).unwrap().definition();
        let freedom = joint.freedom_mut().unwrap();
        assert_eq!([freedom.damping, freedom.friction], [0.0, 2.0]);
    }
}

fn a_motor_has_no_lag_and_keeps_to_the_speed_limit<R: Scalar>() {
    let joint = "<limit effort='200' velocity='2'/>";
    let urdf = Urdf::parse(&robot("", &[disc("a", "continuous", joint)])).unwrap();
    let (mut world, rig) = spawn::<R>(&urdf, &[0.0]);
    for step in 1..=60 {
        let target = f64::from(step) / 60.0;
        rig.drive(&mut world, &[R::saturating_from_f64(target)]).unwrap();
        // Less than a step behind.
        assert_near(after(1, &mut world, &rig, 1)[0], target, 0.5 / 60.0);
    }
    rig.drive(&mut world, &[R::from_int(9)]).unwrap();
    assert_near(after(60, &mut world, &rig, 1)[0], 3.0, 0.02);
}

fn a_robot_spawned_past_half_a_turn_stays_there<R: Scalar>() {
    let limbs = [
        disc("a", "revolute", "<limit lower='3' upper='40'/>"),
        disc("b", "continuous", "<mimic joint='a' multiplier='-3'/>"),
    ];
    let urdf = Urdf::parse(&robot("", &limbs)).unwrap();
    for angle in [3.5, std::f64::consts::PI, 20.0] {
        let (mut world, rig) = spawn::<R>(&urdf, &[angle]);
        for steps in [0, 1, 60] {
            assert_near(after(steps, &mut world, &rig, 1)[0], angle, 1e-4);
            assert_near(after(0, &mut world, &rig, 2)[0], -3.0 * angle, 1e-4);
        }
    }
}

fn a_mimic_joint_is_geared_and_keeps_its_limits<R: Scalar>() {
    let geared = |limits: &str| {
        let follower = format!("<limit {limits}/><mimic joint='b' multiplier='-2' offset='0.5'/>");
        let limbs = [disc("a", "revolute", &follower), disc("b", "revolute", "<limit upper='2'/>")];
        let urdf = Urdf::parse(&robot("", &limbs)).unwrap();
        let (mut world, rig) = spawn::<R>(&urdf, &[0.0]);
        rig.drive_joints(&mut world, &[(2, Target::Effort(R::ONE))]).unwrap();
        assert_near(after(60, &mut world, &rig, 2)[1], 1.0 / (0.5 + 4.0 * 0.5), 0.004);
        let end = after(240, &mut world, &rig, 2)[0];
        assert_near(after(0, &mut world, &rig, 1)[0], 0.5 - 2.0 * end, 2e-3);
        (end, urdf.spawn_warnings(true))
    };
    let (end, warnings) = geared("lower='-1.5' upper='1'");
    assert!((end - 1.0).abs() < 2e-3 && warnings.is_empty(), "{end} {warnings:?}");
    // These would hold the leader at zero.
    let (end, warnings) = geared("lower='0.5' upper='2'");
    assert!((end - 2.0).abs() < 2e-3 && warnings[0].contains("\"a\" is given no limits"), "{end}");
}

fn driving_some_joints_leaves_the_others_alone<R: Scalar>() {
    let limbs = ["a", "b", "c"].map(|name| disc(name, "continuous", "<limit effort='2'/>"));
    let urdf = Urdf::parse(&robot("", &limbs)).unwrap();
    let (mut world, rig) = spawn::<R>(&urdf, &[0.0; 3]);
    rig.set_passive(&mut world, 1).unwrap();
    let pd = Pd::new(R::HALF, R::from_int(8), R::from_int(4)).with_feed_forward(R::ONE);
    let targets = [(1, Target::Velocity(R::from_int(50))), (2, Target::Pd(pd))];
    rig.drive_joints(&mut world, &targets).unwrap();
    rig.drive_joints(&mut world, &[(3, Target::Position(R::ONE))]).unwrap();
    // The motor that it gets back has the file's effort limit.
    assert_near(after(240, &mut world, &rig, 1)[1], 4.0 * 2.0 / 0.5, 0.05);
    assert_near(after(0, &mut world, &rig, 2)[0], 0.5 + 1.0 / 8.0, 5e-3);
    assert_near(after(0, &mut world, &rig, 3)[0], 1.0, 1e-3);
}

#[test]
fn a_refused_drive_changes_no_motor() {
    let limbs = [
        disc("a", "continuous", ""),
        disc("b", "prismatic", "<limit upper='1'/>"),
        disc("c", "continuous", "<mimic joint='a'/>"),
    ];
    let urdf = Urdf::parse(&robot("", &limbs)).unwrap();
    let (mut world, rig) = spawn::<f64>(&urdf, &[0.0; 2]);
    let (hash, effort) = (world.hash(), Target::Effort(1.0));
    let cases = [
        (0, effort, "no moving joint"),
        (9, effort, "no moving joint"),
        (3, effort, "mimics another"),
        (2, Target::Effort(f64::NAN), "effort must be finite"),
    ];
    for (link, target, expected) in cases {
        let error = rig.drive_joints(&mut world, &[(1, effort), (link, target)]).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
    assert!(rig.drive(&mut world, &[1.0]).is_err() && rig.drive(&mut world, &[1.0, 5e3]).is_err());
    assert!(
        rig.set_armature(&mut world, 1, -1.0).is_err() && rig.set_passive(&mut world, 0).is_err()
    );
    assert_eq!(world.hash(), hash);
}

fn a_robot_s_tables_give_it_pd_motors_that_poses_move<R: Scalar>() {
    let limits = "<limit lower='-20' upper='20' effort='100'/>";
    let urdf = robot("", &["a", "b", "c"].map(|name| disc(name, "prismatic", limits)));
    let text = "ROBOT
        all_joints = { armature = 3, motor = { stiffness = 300, damping = 80 } }
        joints.b.passive = true
        joints.c = { motor = { effort = 500 }, armature = 7 }
        pose = [{ step = 0, joints = { a = 1, b = 2 } }, { step = 30, joints = { a = 1.5 } }]";
    let scene = try_scene(&urdf, text).unwrap();
    let mut run = Run::<R>::new(&scene);
    assert_near(run.steps(60).speed("r/b"), -G / 2.0, 0.02);
    assert_near(run.speed("r/c"), (100.0 - 3.0 * G) / 10.0, 0.02);
    assert_near(run.steps(120).position("r/a"), 1.5 - 3.0 * G / 300.0, 5e-3);
}

#[test]
fn a_fault_in_a_robot_s_joints_is_reported_on_its_line() {
    let limbs = [disc("a", "continuous", ""), disc("b", "continuous", "<mimic joint='a'/>")];
    let cases = [
        ("", "joints.z.passive = true", "there is no moving joint \"z\""),
        ("[robot.joints.b]\ndamping = 1", "motor = { effort = 1 }", "mimics another"),
        ("[robot.joints.a.motor]\nstiffness = 1", "position = 1", "poses set its positions"),
        ("[robot.joints.a]\ndamping = 1", "motor = { velocity = 1e9 }", "velocity must be"),
        ("[robot.all_joints]\ndamping = 1", "motor = { max_force = -1 }", "max_force must be"),
        ("all_joints.passive = true\n[[robot.pose]]\nstep = 9", "joints.a = 1", "is passive"),
    ];
    for (context, fault, expected) in cases {
        let text = format!("ROBOT\n{context}\n{fault}");
        let built =
            try_scene(&robot("", &limbs), &text).and_then(|scene| scene.build::<f64>().map(drop));
        let error = built.expect_err(fault);
        assert!(error.to_string().contains(expected), "{error}");
        assert_eq!(error.line(), Some(text.lines().count() + 2), "{error}");
    }
}
