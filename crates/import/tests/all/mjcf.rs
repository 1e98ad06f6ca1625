//! MJCF: defaults, orientations, masses, actuators and includes.

use std::f64::consts::{FRAC_PI_2, PI};

use instep::Target;
use instep_import::Model;
use instep_math::{Quat, Vec3};

use crate::support::{Folder, Run, assert_near, tip_at, try_scene};

pub(crate) fn mjcf(bodies: &str, rest: &str) -> String {
    format!("<mujoco><worldbody>{bodies}</worldbody>{rest}</mujoco>")
}

#[test]
fn every_way_to_write_a_turn_gives_the_same_one() {
    // A third of a turn about (1, 1, 1).
    let expected = Quat::new(0.5, 0.5, 0.5, 0.5);
    let ways = [
        ("quat='2 2 2 2'", ""),
        ("axisangle='1 1 1 120'", ""),
        ("euler='90 90 0'", ""),
        ("euler='90 0 90'", "eulerseq='XYZ'"),
        (&*format!("euler='{FRAC_PI_2} 0 {FRAC_PI_2}'"), "eulerseq='zyx' angle='radian'"),
        ("xyaxes='0 3 0 0 1 1'", ""),
    ];
    for (way, compiler) in ways {
        let text = mjcf(&format!("<body name='b' {way}/>"), &format!("<compiler {compiler}/>"));
        assert!(
            tip_at(&Model::parse(&text).unwrap(), "b", &[]).rotation.angle_between(expected)
                < 1e-12,
            "{way}"
        );
    }
}

#[test]
fn classes_references_frames_and_sites_place_a_tip() {
    let defaults = "<default><joint axis='1 0 0' range='-90 90'/>
        <default class='leg'><joint axis='0 0 1'/><default class='knee'><joint ref='30'/></default></default></default>";
    let bodies = "<frame pos='0 0 2' childclass='leg'><body name='b' pos='1 0 0'>
        <joint name='hip' pos='-1 0 0'/> <joint name='knee' class='knee'/> <site name='b' pos='1 0 0'/></body></frame>";
    let model = Model::parse(&mjcf(bodies, defaults)).unwrap();
    assert_near(model.start::<f64>()[1], PI / 6.0, 1e-15);
    assert_near(model.links::<f64>()[model.joint("knee").unwrap()].limits.upper, FRAC_PI_2, 1e-15);
    let tip = tip_at(&model, "b:site", &[("hip", FRAC_PI_2), ("knee", PI / 6.0 + FRAC_PI_2)]);
    assert!(tip.position.abs_diff_eq(Vec3::new(-1.0, 1.0, 2.0), 1e-12), "{tip:?}");
}

#[test]
fn global_coordinates_give_the_same_robot_as_local_ones() {
    let chain = |second: &str, anchor: &str, site: &str| {
        format!(
            "<body pos='0 0 1' euler='0 0 90'><body name='b' {second}>
               <joint name='j' type='hinge' {anchor}/><site name='tip' pos='{site}'/></body></body>"
        )
    };
    let local = mjcf(&chain("pos='1 0 0'", "pos='1 0 0' axis='0 1 0'", "3 0 0"), "");
    let global = chain("pos='0 1 1' euler='0 0 90'", "pos='0 2 1' axis='-1 0 0'", "0 4 1");
    for text in [local, mjcf(&global, "<compiler coordinate='global'/>")] {
        let tip = tip_at(&Model::parse(&text).unwrap(), "tip", &[("j", FRAC_PI_2)]);
        assert!(tip.position.abs_diff_eq(Vec3::new(0.0, 2.0, -1.0), 1e-12), "{tip:?}");
    }
}

#[test]
fn a_body_weighs_what_its_geoms_do_unless_it_says_otherwise() {
    let (rod, inertial) = (
        "<geom type='cylinder' size='0.1' fromto='0 0 0 2 0 0'/>",
        "<inertial pos='0 0 0' mass='3' diaginertia='1 2 2'/>",
    );
    let of_rod = 1000.0 * PI * 0.01 * 2.0;
    let across = 0.01 / 4.0 + 4.0 / 12.0;
    // Each with its mass, its centre along X, and the square of its radius of gyration about Y.
    let cases = [
        (rod.to_owned(), "", [of_rod, 1.0, across]),
        (rod.to_owned(), "settotalmass='5'", [5.0, 1.0, across]),
        (format!("{rod}{inertial}"), "", [3.0, 0.0, 2.0 / 3.0]),
        (format!("{inertial}{rod}"), "inertiafromgeom='true'", [of_rod, 1.0, across]),
        ("<geom type='ellipsoid' size='1 2 3' mass='7'/>".to_owned(), "", [7.0, 0.0, 2.0]),
    ];
    for (inside, compiler, [mass, centre, gyration]) in cases {
        let model = Model::parse(&mjcf(
            &format!("<body>{inside}</body>"),
            &format!("<compiler {compiler}/>"),
        ));
        let inertia = model.unwrap().links::<f64>()[1].inertia;
        assert_near(inertia.mass * 2.0_f64.powi(inertia.exponent), mass, 1e-9);
        assert_near(inertia.centre.x, centre, 1e-12);
        assert_near(inertia.tensor.y_axis.y / inertia.mass, gyration, 1e-12);
    }
}

#[test]
fn actuators_become_motors_through_their_gears() {
    let slider = |name| {
        format!("<body><joint name='{name}' type='slide'/><geom size='0.1' mass='4'/></body>")
    };
    let rest = "<default><motor ctrlrange='-2 2'/></default>
        <equality><joint joint1='right' joint2='left' polycoef='0 -1'/></equality>
        <tendon><fixed name='grip'><joint joint='left' coef='0.5'/><joint joint='right' coef='-0.5'/></fixed></tendon>
        <actuator>
          <motor joint='force' gear='30'/>
          <position joint='servo' kp='25' gear='2' dampratio='1' forcerange='-8 8'/>
          <general tendon='grip' biastype='affine' biasprm='0 -100 -10'/>
          <muscle name='biceps' joint='limp'/>
        </actuator>";
    let bodies = ["force", "servo", "left", "right", "limp"].map(slider).concat();
    let scene = try_scene(&mjcf(&bodies, rest), "ROBOT").unwrap();
    assert!(
        matches!(&scene.warnings()[..], [only] if only.contains("<muscle> \"biceps\" is not simulated"))
    );
    let run = Run::<f32>::new(&scene);
    let motor = |name| run.joint(name).definition().freedom_mut().unwrap().motor;
    let gains = |name| match motor(name).unwrap().target {
        Target::Pd(controller) => (controller.stiffness, controller.damping),
        other => panic!("{other:?}"),
    };
    assert_eq!(
        (motor("r/force").unwrap().max_force, motor("r/servo").unwrap().max_force),
        (60.0, 16.0)
    );
    // Critical damping is 2 √(100 N/m × 4 kg).
    assert_eq!([gains("r/servo"), gains("r/left")], [(100.0, 40.0), (100.0, 10.0)]);
    assert_eq!([motor("r/right"), motor("r/limp")], [None; 2]);
}

#[test]
fn gains_pass_between_a_default_and_an_actuator_of_another_kind() {
    // A mass of 4 kg on 100 N/m is critically damped at 40 N·s/m.
    for (default, own, expected) in [
        ("general gainprm='100' biastype='affine' biasprm='0 -100 -7'", "position", (100.0, 7.0)),
        ("position kp='100' kv='7'", "general", (100.0, 7.0)),
        ("position kp='100' kv='7'", "position dampratio='1'", (100.0, 40.0)),
        ("position kp='100' dampratio='1'", "velocity kv='3'", (0.0, 3.0)),
    ] {
        let rest =
            format!("<default><{default}/></default><actuator><{own} joint='j'/></actuator>");
        let scene = try_scene(
            &mjcf("<body><joint name='j' type='slide'/><geom size='0.1' mass='4'/></body>", &rest),
            "ROBOT",
        )
        .unwrap();
        let motor = Run::<f32>::new(&scene).joint("r/j").definition().freedom_mut().unwrap().motor;
        assert!(
            matches!(motor.unwrap().target, Target::Pd(pd) if (pd.stiffness, pd.damping) == expected),
            "{own}: {motor:?}"
        );
    }
}

#[test]
fn includes_are_spliced_in_wherever_they_are() {
    let folder = Folder::new();
    folder.write(
        "parts/meshes/tip.obj",
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4",
    );
    folder.write("parts/assets.xml", "<mujoco><compiler meshdir='meshes'/><asset><mesh file='tip.obj' scale='1 2 3'/></asset></mujoco>");
    folder.write("parts/hand.xml", "<mujocoinclude><body name='hand' pos='0 1 0'><geom type='mesh' mesh='tip'/></body></mujocoinclude>");
    let main = mjcf(
        "<body pos='1 0 0'><include file='parts/hand.xml'/></body>",
        "<include file='parts/assets.xml'/>",
    );
    let model = Model::load(folder.write("main.xml", main)).unwrap();
    assert_eq!(tip_at(&model, "hand", &[]).position, Vec3::new(1.0, 1.0, 0.0));
    let inertia = model.links::<f64>()[2].inertia;
    assert_near(inertia.mass * 2.0_f64.powi(inertia.exponent), 1000.0, 1e-9);

    let error =
        Model::load(folder.write("main.xml", mjcf("", "<include file='main.xml'/>"))).unwrap_err();
    assert!(error.to_string().contains("does a file include itself?"), "{error}");
}

#[test]
fn what_is_not_simulated_is_named() {
    let bodies = "<body name='b'><joint name='j'/><geom type='hfield'/><geom size='1' priority='1' margin='1'/><composite type='cable'/></body>";
    let rest = "<option viscosity='1'/><tendon><spatial name='cord' stiffness='5'/><fixed name='gauge'/></tendon>
        <equality><flex name='skin'/></equality><contact><pair name='tyre'/></contact>";
    let warnings = Model::parse(&mjcf(bodies, rest)).unwrap().warnings().to_vec();
    let names = [
        "viscosity",
        "hfield",
        "priority",
        "margin",
        "<composite>",
        "\"skin\"",
        "\"tyre\"",
        "\"cord\"",
    ];
    assert_eq!(warnings.len(), names.len(), "{warnings:?}");
    assert!(
        warnings.iter().zip(names).all(|(warning, name)| warning.contains(name)),
        "{warnings:?}"
    );
}

#[test]
fn a_refusal_names_the_cause() {
    let cases = [
        (
            "<body class='x'><geom class='x'/></body>".to_owned(),
            "",
            "there is no default class \"x\"",
        ),
        ("<body quat='1 0 0 0' euler='0 0 1'/>".to_owned(), "", "an orientation is given twice"),
        (
            "<body><body><freejoint/></body></body>".to_owned(),
            "",
            "a free joint must be the only joint",
        ),
        ("<body><joint type='screw'/></body>".to_owned(), "", "expected one of hinge, slide"),
        ("<geom type='capsule' fromto='1 1 1 1 1 1'/>".to_owned(), "", "its ends must differ"),
        ("<geom type='mesh' mesh='cup'/>".to_owned(), "", "there is no mesh \"cup\""),
        (String::new(), "<equality><weld body1='ghost'/></equality>", "its `body1` is \"ghost\""),
        (String::new(), "<compiler eulerseq='xyw'/>", "three of the letters"),
        (
            "<geom/>".to_owned(),
            &*format!("<default><geom size='{}'/></default>", "1 ".repeat(3000)),
            "bytes in the defaults of an element than the limit of 4096",
        ),
        ("<body>".repeat(700), "", "nest deeper than the limit of 600"),
        (
            "<body><freejoint/></body>".repeat(86),
            "",
            "`instep convert` makes a scene of a larger world",
        ),
    ];
    for (bodies, rest, expected) in cases {
        let message = Model::parse(&mjcf(&bodies, rest)).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
