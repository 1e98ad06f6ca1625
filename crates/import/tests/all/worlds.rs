//! What only SDFormat, MJCF and the rarer joints of URDF put in a world, against closed forms.

use std::f64::consts::PI;

use instep::Scalar;
use instep_math::{Quat, Vec3};

use crate::mjcf::mjcf;
use crate::sdf::{joint, sdf};
use crate::support::{
    Folder, G, Run, assert_near, block, collision, in_each_scalar, limb, robot, try_scene,
};

const Z_UP: &str = "[world]\ngravity = [0, 0, -9.81]\n";

in_each_scalar!(
    a_free_body_falls_to_the_floor_of_its_file_unless_it_is_fixed,
    a_ball_joint_keeps_a_conical_pendulum_at_its_height,
    a_ball_joint_is_driven_to_the_pose_that_kinematics_gives,
    a_planar_joint_slides_down_its_plane,
    a_spring_swings_at_its_own_frequency_while_its_joint_is_passive,
    a_parallelogram_keeps_its_coupler_level,
    a_connection_holds_a_free_body_up,
    filters_and_exclusions_choose_what_collides,
    a_tray_holds_a_ball_and_a_level_keeps_its_hollows,
    shapes_without_thickness_still_stand_on_a_floor,
);

fn a_free_body_falls_to_the_floor_of_its_file_unless_it_is_fixed<R: Scalar>() {
    let text = mjcf(
        "<geom type='plane'/><body name='ball' pos='0 0 1'><freejoint/><geom size='0.25'/></body>",
        "",
    );
    for (keys, height) in [("", 0.25), ("fixed = false", 0.25), ("fixed = true", 1.0)] {
        let scene = try_scene(&text, &format!("{Z_UP}ROBOT\n{keys}")).unwrap();
        assert_near(Run::<R>::new(&scene).steps(90).place("r/ball").z, height, 2e-3);
    }
}

fn a_ball_joint_keeps_a_conical_pendulum_at_its_height<R: Scalar>() {
    // A bob on 1 m, at 60° from the vertical, circles at ω² = g / cos 60°.
    let (radius, spin) = (0.75_f64.sqrt(), (2.0 * G).sqrt());
    let bob = format!(
        "<body name='bob' pos='{radius} 0 -0.5'><joint type='ball' pos='-{radius} 0 0.5'/><geom size='0.01' mass='1'/></body>"
    );
    let push = format!("[[change]]\nstep = 0\nbody = 'r/bob'\nimpulse = [0, {}, 0]", spin * radius);
    let scene = try_scene(&mjcf(&bob, ""), &format!("{Z_UP}ROBOT\n{push}")).unwrap();
    let mut run = Run::<R>::new(&scene);
    for _ in 0..120 {
        assert_near(run.steps(1).place("r/bob").z, -0.5, 0.01);
    }
}

fn a_ball_joint_is_driven_to_the_pose_that_kinematics_gives<R: Scalar>() {
    let turn =
        Quat::from_rotation_x(0.7) * Quat::from_rotation_y(-0.9) * Quat::from_rotation_z(1.1);
    let pose =
        "[[robot.pose]]\nstep = STEP\njoints = { 'hip:rx' = 0.7, 'hip:ry' = -0.9, 'hip:rz' = 1.1 }";
    for (along, step) in [("0.3 0 0", 30), ("0 0.3 0", 0), ("0 0 -0.3", 30)] {
        let thigh = limb(
            ["base", "hip"],
            "spherical",
            "",
            &block(1.0, [0.1; 3], &format!("xyz='{along}'")),
        );
        let scene = try_scene(
            &robot("", &[thigh]),
            &format!("{Z_UP}ROBOT\n{}", pose.replace("STEP", &step.to_string())),
        )
        .unwrap();
        let rotation = Run::<R>::new(&scene).steps(45).body("r/hip").pose().rotation;
        assert_near(rotation.map(R::to_f64).angle_between(turn), 0.0, 1e-3);
    }
}

fn a_planar_joint_slides_down_its_plane<R: Scalar>() {
    let puck = limb(["base", "puck"], "planar", "<axis xyz='0 3 4'/>", &block(2.0, [0.1; 3], ""));
    let scene = try_scene(&robot("", &[puck]), &format!("{Z_UP}ROBOT")).unwrap();
    assert!(scene.warnings().is_empty(), "{:?}", scene.warnings());
    let velocity = Run::<R>::new(&scene).steps(60).body("r/puck").velocity().map(R::to_f64);
    assert!(velocity.abs_diff_eq(Vec3::new(0.0, 0.8, -0.6) * (0.6 * G), 1e-2), "{velocity}");
}

fn a_spring_swings_at_its_own_frequency_while_its_joint_is_passive<R: Scalar>() {
    // ω = √(k / m) = π, so after half a second it passes its rest, and after one it is as far beyond.
    let mass = format!(
        "<body><joint name='j' type='slide' axis='1 0 0' stiffness='{}' springref='0.1'/><geom size='0.1' mass='2'/></body>",
        2.0 * PI * PI
    );
    let motor = "<actuator><motor joint='j'/></actuator>";
    for (rest, keys, expected) in [
        ("", "", 0.2),
        (motor, "all_joints.passive = true", 0.2),
        (motor, "", 0.0),
        ("", "all_joints.passive = false", 0.0),
    ] {
        let scene = try_scene(&mjcf(&mass, rest), &format!("{Z_UP}ROBOT\n{keys}")).unwrap();
        assert_near(Run::<R>::new(&scene).steps(60).position("r/j"), expected, 5e-3);
    }
}

fn a_parallelogram_keeps_its_coupler_level<R: Scalar>() {
    let link = |name, x| format!("<link name='{name}'><pose>{x} 0 0 0 0 0</pose></link>");
    let hinge = |name, ends, pose| {
        joint(
            name,
            "revolute",
            ends,
            &format!("<pose>{pose} 0 0 0</pose><axis><xyz>0 1 0</xyz></axis>"),
        )
    };
    let parts = [
        link("upper", 1.0).replace("1 0 0", "0.5 0 0.5"),
        link("lower", 0.5),
        link("coupler", 1.0),
        hinge("a", ["world", "upper"], "-0.5 0 0"),
        hinge("b", ["world", "lower"], "-0.5 0 0"),
        hinge("c", ["upper", "coupler"], "0 0 0.5"),
        hinge("d", ["lower", "coupler"], "0 0 0"),
    ];
    let text =
        sdf("1.7", &format!("<world name='w'><model name='m'>{}</model></world>", parts.concat()));
    let scene = try_scene(&text, &format!("{Z_UP}ROBOT")).unwrap();
    let mut run = Run::<R>::new(&scene);
    let coupler = run.steps(30).body("r/coupler").pose();
    assert_near(coupler.rotation.map(R::to_f64).angle_between(Quat::IDENTITY), 0.0, 2e-3);
    assert_near(coupler.position.map(R::to_f64).length(), 1.0, 1e-3);
    assert!(coupler.position.z.to_f64() < -0.3, "{coupler:?}");

    // Were one crank moved into its range alone, the loop would start open.
    let limited =
        text.replacen("</xyz>", "</xyz><limit><lower>0.5</lower><upper>1</upper></limit>", 1);
    let scene = try_scene(&limited, &format!("{Z_UP}ROBOT")).unwrap();
    let mut run = Run::<R>::new(&scene);
    assert_eq!(run.position("r/a"), 0.0);
    assert!(run.steps(1).speed("r/a") < G / 60.0, "only gravity may move it");
    assert_near(run.steps(120).position("r/a"), 1.0, 2e-3);
    assert_near(run.position("r/b"), 1.0, 2e-3);
}

fn a_connection_holds_a_free_body_up<R: Scalar>() {
    let body = "<site name='hook' pos='0 0 1'/><body name='b' pos='1 0 1'><freejoint/><geom size='0.1'/><site name='eye' pos='-1 0 0'/></body>";
    // Each with how far the body may fall.
    for (equality, is_rigid) in [
        ("connect body1='b' anchor='-1 0 0'", false),
        ("connect site1='hook' site2='eye'", false),
        ("weld body1='b'", true),
    ] {
        let scene = try_scene(
            &mjcf(body, &format!("<equality><{equality}/></equality>")),
            &format!("{Z_UP}ROBOT"),
        )
        .unwrap();
        let place = Run::<R>::new(&scene).steps(30).place("r/b");
        assert_near(place.distance(Vec3::Z), 1.0, 1e-3);
        assert_eq!(place.z > 0.99, is_rigid, "{place}");
    }
}

fn filters_and_exclusions_choose_what_collides<R: Scalar>() {
    let exclude = "<contact><exclude body1='table' body2='ball'/></contact>";
    for (table, ball, rest, lands) in [
        ("", "", "", true),
        ("", "", exclude, false),
        ("contype='0'", "conaffinity='0'", "", true),
        ("conaffinity='0'", "conaffinity='0'", "", false),
        ("contype='2' conaffinity='2'", "", "", false),
    ] {
        let bodies = format!(
            "<body name='table'><geom type='box' size='1 1 0.1' {table}/></body>
             <body name='ball' pos='0 0 0.3'><freejoint/><geom size='0.1' {ball}/></body>"
        );
        let scene = try_scene(&mjcf(&bodies, rest), &format!("{Z_UP}ROBOT")).unwrap();
        assert_eq!(
            Run::<R>::new(&scene).steps(40).place("r/ball").z > 0.19,
            lands,
            "{table} {ball} {rest}"
        );
    }
}

/// OBJ text with a box for each centre and half extents. `face` starts each of their faces.
fn boxes(all: &[([f64; 3], [f64; 3])], face: &str) -> String {
    let mut text = String::new();
    for (centre, half) in all {
        text += "o box\n";
        for corner in 0..8 {
            let [x, y, z] = [0, 1, 2]
                .map(|axis| centre[axis] + half[axis] * f64::from((corner >> axis & 1) * 2 - 1));
            text += &format!("v {x} {y} {z}\n");
        }
        for quad in [
            "-8 -6 -5 -7",
            "-4 -3 -1 -2",
            "-8 -7 -3 -4",
            "-6 -2 -1 -5",
            "-8 -4 -2 -6",
            "-7 -5 -1 -3",
        ] {
            text += &format!("{face} {quad}\n");
        }
    }
    text
}

fn a_tray_holds_a_ball_and_a_level_keeps_its_hollows<R: Scalar>() {
    let tray = |wall| {
        [
            ([0.0; 3], [1.0, 1.0, 0.05]),
            ([-1.0, 0.0, 0.5], [wall, 1.0, 0.5]),
            ([1.0, 0.0, 0.5], [wall, 1.0, 0.5]),
        ]
    };
    let urdf = robot(&collision("<mesh filename='m.obj'/>", ""), &[]);
    let level = sdf(
        "1.7",
        "<model name='m'><static>1</static><link name='a'><collision><geometry><mesh><uri>m.obj</uri></mesh></geometry></collision></link></model>",
    );
    let whole = boxes(&tray(0.05), "f").replace("o box", "");
    let cases = [
        (&urdf, boxes(&tray(0.05), "f"), 0.05),
        (&urdf, boxes(&tray(2e-4), "f"), 0.05),
        (&urdf, whole.clone(), 1.0),
        (&urdf.replace("<collision", "<collision concave='yes'"), whole.clone(), 0.05),
        (&level, whole, 0.05),
        // A box whose faces are objects of their own is solid, so a ball within it is pushed out.
        (&urdf, boxes(&[([0.0; 3], [2.0, 2.0, 1.25])], "g side\nf"), 1.25),
    ];
    for (model, mesh, height) in cases {
        let folder = Folder::new();
        folder.write("m.obj", mesh);
        let ball = "[[body]]\nname = 'ball'\nshape.sphere.radius = 0.1\nposition = [0, 0, 1.12]";
        let scene = folder.scene(model, &format!("{Z_UP}{ball}\nROBOT")).unwrap();
        assert_near(Run::<R>::new(&scene).steps(90).place("ball").z, height + 0.1, 2e-3);
    }
}

fn shapes_without_thickness_still_stand_on_a_floor<R: Scalar>() {
    let folder = Folder::new();
    folder.write("sheet.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4");
    let floor = "[[body]]\nkind = 'static'\nshape.plane.normal = [0, 0, 1]";
    for (geometry, height, warning) in [
        ("<box size='0.2 0.2 0'/>", 5e-4, "thinner than 1 mm"),
        ("<sphere radius='0'/>", 5e-3, "smaller than 1 cm"),
        ("<mesh filename='sheet.obj'/>", 5e-4, "has no mass"),
    ] {
        let text = format!("{Z_UP}{floor}\nROBOT\nfixed = false\nposition = [0, 0, 0.02]");
        let scene = folder.scene(&robot(&collision(geometry, ""), &[]), &text).unwrap();
        assert!(
            scene.warnings().iter().any(|each| each.contains(warning)),
            "{:?}",
            scene.warnings()
        );
        assert_near(Run::<R>::new(&scene).steps(60).place("r/base").z, height, 5e-4);
    }
}

#[test]
fn a_body_weighs_what_its_uncompensated_links_do() {
    let text = mjcf(
        "<body name='b' gravcomp='1'><freejoint/><geom size='0.1' mass='1'/><body><geom size='0.1' mass='3'/></body></body>",
        "",
    );
    let scene = try_scene(&text, &format!("{Z_UP}ROBOT")).unwrap();
    assert_near(
        f64::from(Run::<f32>::new(&scene).steps(60).body("r/b").velocity().z),
        -0.75 * G,
        1e-3,
    );
}

#[test]
fn a_planar_joint_has_the_friction_of_its_file() {
    let puck =
        limb(["base", "puck"], "planar", "<dynamics friction='9.81'/>", &block(2.0, [0.1; 3], ""));
    let scene = try_scene(&robot("", &[puck]), &format!("{Z_UP}ROBOT")).unwrap();
    assert_near(
        f64::from(Run::<f32>::new(&scene).steps(60).body("r/puck").velocity().z),
        -G / 2.0,
        1e-2,
    );
}

#[test]
fn bitmasks_and_trigger_volumes_let_a_box_through() {
    let cube = |contact| {
        format!(
            "<collision><geometry><box/></geometry><surface><contact>{contact}</contact></surface></collision>"
        )
    };
    for (contact, lands) in [
        ("<collide_bitmask>0x0a</collide_bitmask>", true),
        ("<collide_bitmask>4</collide_bitmask>", false),
        ("<collide_without_contact>true</collide_without_contact>", false),
    ] {
        let models = format!(
            "<model name='a'><static>1</static><link name='l'>{}</link></model>
             <model name='b'><pose>0 0 1 0 0 0</pose><link name='l'>{}</link></model>",
            cube(contact),
            cube("<collide_bitmask>3</collide_bitmask>")
        );
        let scene =
            try_scene(&sdf("1.7", &format!("<world>{models}</world>")), &format!("{Z_UP}ROBOT"))
                .unwrap();
        assert_eq!(Run::<f32>::new(&scene).steps(20).place("r/b::l").z > 0.99, lands, "{contact}");
    }
}

#[test]
fn a_reach_moves_only_the_joints_that_have_motors() {
    let arm = "<body name='cart'><joint name='rail' type='slide' axis='1 0 0'/><geom size='0.1'/>
        <body name='hand'><joint name='boom' type='slide' axis='1 0 0' range='0 1'/><geom size='0.1'/></body></body>";
    let text = mjcf(arm, "<actuator><motor joint='boom'/></actuator>");
    let build = |pose: &str| {
        try_scene(&text, &format!("ROBOT\n[[robot.pose]]\n{pose}"))?.build::<f32>().map(drop)
    };
    let reach = |x| format!("step = 60\nreach = [{{ tip = 'hand', position = [{x}, 0, 0] }}]");
    assert_eq!(build(&reach(0.5)), Ok(()));
    assert!(build(&reach(1.5)).unwrap_err().to_string().contains("no nearer than 0.5"));
    assert!(
        build("step = 60\njoints.rail = 1")
            .unwrap_err()
            .to_string()
            .contains("\"rail\" is passive")
    );
}
