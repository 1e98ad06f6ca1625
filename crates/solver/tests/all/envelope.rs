//! The corners of the envelope. Built with `--cfg instep_trap_overflow`, any wrap here panics.

use instep_math::{Fixed, Pose, Quat, Rng, Vec3};
use instep_solver::{
    BodyScratch, Coupling, Error, Freedom, Joint, JointDef, JointKind, LaneWidth, Locks, Mass,
    Motor, Pd, Scalar, Scratch, Spring, System, Target, step,
};

use crate::dice::Dice;
use crate::rig::{CUBE, Form, Rig, assert_near, real, vector};

in_every_scalar!(violent_stacks_gain_no_energy, violent_joints_stay_in_range);

/// Side, mass below, mass above, rate and substeps.
fn corners() -> impl Iterator<Item = (f64, [f64; 2], u32, u32)> {
    let masses = [[1e-4, 1e-4], [1e9, 1e9], [1e-4, 1e9], [1e9, 1e-4], [1.0, 1e3]];
    let clocks = [(10, 1), (60, 4), (10, 32), (2000, 32)];
    let sizes =
        [0.01, 1.0, 250.0].into_iter().flat_map(move |side| masses.map(|pair| (side, pair)));
    sizes.flat_map(move |(side, pair)| clocks.map(|(rate, substeps)| (side, pair, rate, substeps)))
}

/// Only single lanes can trap.
fn rig<R: Scalar>(rate: u32, substeps: u32) -> Rig<R> {
    let mut rig = Rig::weightless();
    (rig.settings.rate, rig.settings.substeps) = (rate, substeps);
    rig.settings.lane_width = LaneWidth::One;
    rig
}

fn violent_stacks_gain_no_energy<R: Scalar>() {
    for (side, masses, rate, substeps) in corners() {
        let mut rig = rig::<R>(rate, substeps);
        (rig.surface.friction, rig.surface.rolling_friction) = (real(15.0), real(side));
        let top = rig.stack(side, &masses, 0.0);
        rig.bodies[top].set_velocity(vector(300.0, -950.0, 0.0));
        rig.bodies[top].set_angular_velocity(vector(0.0, 1000.0 / side, 0.0));
        let before = rig.energy();
        rig.run(1);
        let gain = rig.energy() / before;
        assert!(gain < 1.001, "{gain} at {side} m, {masses:?} kg, {rate} x {substeps}");
    }
}

fn violent_joints_stay_in_range<R: Scalar>() {
    let spring = Spring::new(real(3.0), real(1e4), real(1e4));
    let driven = Freedom::FREE.with_limits(R::NEG_ONE, R::ONE).with_spring(spring);
    let driven = driven.with_motor(Target::Velocity(real(1000.0)), R::MAX);
    for (side, masses, rate, substeps) in corners() {
        for kind in [JointKind::Fixed, JointKind::Hinge(driven), JointKind::General([driven; 6])] {
            let mut rig = rig::<R>(rate, substeps);
            for (below, mass) in (0..).zip(masses) {
                let body = rig.add(
                    Form::Block([side / 2.0, 0.0005, 0.0005]),
                    mass,
                    [0.0, side * f64::from(below), 0.0],
                );
                let frames = [
                    Pose::from_position(vector(0.0, 100.0, 9.0)),
                    Pose::from_position(vector(side, 0.0, 1.0)),
                ];
                rig.joints
                    .push(Joint::new(below, body as u32, JointDef::new(kind, frames)).unwrap());
            }
            rig.bodies[2].set_velocity(vector(500.0, -500.0, 700.0));
            rig.bodies[2].set_angular_velocity(Vec3::splat(real(1000.0 / side)));
            // It validates every body and joint afterwards.
            rig.run(3);
        }
    }
}

#[test]
fn violent_passive_joints_stay_in_range() {
    let kinds = [
        JointKind::Ball { swing: None, twist: None },
        JointKind::Ball { swing: Some(real(0.3)), twist: Some([real(1.0), real(2.0)]) },
        JointKind::Hinge(Freedom::FREE.with_limits(real(-2.0), real(-0.5))),
        JointKind::Fixed,
    ];
    let blows = [(1.0, 1.0), (0.1, 0.01), (0.001, 0.001)];
    for (side, masses, rate, substeps) in corners() {
        for (kind, (speed, spin)) in
            kinds.into_iter().flat_map(|kind| blows.map(|blow| (kind, blow)))
        {
            let mut rig = rig::<Fixed>(rate, substeps);
            let frames = [-0.5, 0.5].map(|end| Pose::from_position(vector(end * side, 0.0, 0.0)));
            for (below, mass) in (0..).zip(masses) {
                let link = Form::Block([side / 2.0, side / 10.0, side / 10.0]);
                let body = rig.add(link, mass, [-side * f64::from(below + 1), 0.0, 0.0]);
                rig.joints
                    .push(Joint::new(below, body as u32, JointDef::new(kind, frames)).unwrap());
            }
            rig.bodies[2].set_velocity(vector::<Fixed>(-500.0, -500.0, 700.0) * real(speed));
            rig.bodies[2].set_angular_velocity(Vec3::splat(real(spin * 1000.0 / side)));
            // It validates every body and joint afterwards.
            rig.run(10);
        }
    }
}

laws!(any_mechanism_stays_in_range, a_plastic_impact_leaves_no_gap);

/// The warm start opens the contact at its whole closing speed, up to 2√3 times either body's along an axis.
/// Whatever keeps the lanes in range must still let the solver take all of that back.
fn a_plastic_impact_leaves_no_gap<R: Scalar>(dice: &mut Dice) {
    let mut rig = rig::<R>(60, dice.count(1, 8) as u32);
    let (rotation, speed) = (dice.0.rotation::<f64>(), dice.size(0.5, 50.0));
    let normal = rotation * Vec3::Y;
    let first = rig.add(Form::Ball(0.5), 1.0, [0.0; 3]);
    let second = rig.add_on(first, Form::Ball(0.5), 1.0, normal.to_array());
    rig.bodies[first].set_pose(Pose::new(Vec3::ZERO, rotation.map(real)));
    rig.bodies[first].set_velocity((normal * speed).map(real));
    rig.bodies[second].set_velocity((normal * -speed).map(real));
    rig.run(2);
    let [from, to] = [first, second].map(|body| Vec3::from_array(rig.position(body)));
    let gap = (to - from).length() - 1.0;
    assert!(gap < 1e-4, "{gap} m apart, after meeting at {speed} m/s each");
}

/// Trees, loops, couplings, locks and contacts, with every number drawn from all of its range.
fn any_mechanism_stays_in_range<R: Scalar>(dice: &mut Dice) {
    let mut rig = rig::<R>(dice.choose([10, 60, 2000]), dice.choose([1, 4, 32]));
    rig.settings.max_substeps = dice.choose([1, 32, 128]);
    rig.settings.gravity = vector(0.0, -dice.size(1.0, 1e4), 0.0);
    (rig.surface.friction, rig.surface.restitution) =
        (real(dice.size(0.1, 15.0)), real(dice.range(0.0, 1.0)));
    rig.surface.rolling_friction = real(dice.choose([0.0, 4096.0]));
    let (size, count) = (dice.size(0.01, 100.0), dice.count(2, 6));
    rig.has_edges = true;
    for _ in 0..count {
        let half = [(); 3].map(|()| dice.size(0.0005, size));
        let place = (dice.direction() * size + Vec3::Y * size).to_array();
        let body = rig.add_on(
            dice.count(0, rig.bodies.len() - 1),
            Form::Block(half),
            dice.size(1e-4, 1e9),
            place,
        );
        // Whatever lands on it then starts within its reach.
        let mass = Mass { reach: real(4.0 * size), ..rig.bodies[body].mass() };
        rig.bodies[body].set_mass(mass);
        rig.bodies[body].set_velocity((dice.direction() * dice.size(0.1, 1e3)).map(real));
        rig.bodies[body].set_angular_velocity((dice.direction() * dice.size(0.1, 2e5)).map(real));
        rig.bodies[body].set_locks(dice.choose([
            Locks::NONE,
            Locks::NONE,
            Locks::ROTATION,
            Locks::PLANE_XY,
        ]));
    }
    for _ in 0..dice.count(1, 7) {
        let first = dice.count(0, count);
        let second = (first + dice.count(1, count)) % (count + 1);
        let freedoms = [(); 6].map(|()| any_freedom(dice));
        let cone = JointKind::Ball {
            swing: Some(real(dice.range(0.0, std::f64::consts::PI))),
            twist: freedoms[1].limits,
        };
        let [hinge, slider, distance] = [JointKind::Hinge, JointKind::Slider, JointKind::Distance]
            .map(|kind| kind(freedoms[0]));
        let kind = dice.choose([
            JointKind::Fixed,
            cone,
            hinge,
            slider,
            distance,
            JointKind::General(freedoms),
        ]);
        let frames = [(); 2].map(|()| {
            Pose::new((dice.direction() * dice.size(1e-3, 4e3)).map(real), dice.0.rotation())
        });
        let mut def = JointDef::new(kind, frames);
        let coupling = Coupling::new(
            dice.count(0, 6) as u32,
            real(dice.signed(1e-3, 1e4)),
            real(dice.signed(1e-3, 1e6)),
        );
        def.coupling = dice.choose([None, Some(coupling)]).filter(|_| kind.has_one_axis());
        rig.joints.push(Joint::new(first as u32, second as u32, def).unwrap());
    }
    // It validates every body, contact and joint afterwards.
    rig.run(4);
}

/// In each, a link flings a thin free body at another. In the last, that wedges a third out at 11 km/s.
#[test]
fn what_a_link_flings_stays_in_range_in_the_lanes() {
    for seed in [652, 926, 2378, 2392, 2448, 2611, 13419] {
        any_mechanism_stays_in_range::<Fixed>(&mut Dice(Rng::new(seed)));
    }
}

fn any_freedom<R: Scalar>(dice: &mut Dice) -> Freedom<R> {
    let [low, high, aim] =
        [(0.0, 1.0), (1.0, 3.0), (0.0, 3.0)].map(|(low, high)| real::<R>(dice.range(low, high)));
    let [a, b, c, d, e, f, g] = [(); 7].map(|()| {
        let some = real(dice.size(1e-6, 2e9));
        dice.choose([R::ZERO, R::ZERO, some, some, R::MAX])
    });
    let speed = real(dice.signed(1e-3, 1e3));
    let controller = Pd::new(aim, a, b).with_velocity(speed).with_feed_forward(-c);
    let target = dice.choose([
        Target::Velocity(speed),
        Target::Position(aim),
        Target::Effort(c),
        Target::Pd(controller),
    ]);
    let mut freedom = Freedom::FREE.with_damping(d).with_friction(e).with_armature(f);
    freedom.limits = dice.choose([None, Some([low, high]), Some([low; 2]), Some([R::ZERO; 2])]);
    let spring = Spring::new(aim, real(dice.size(1e-3, 1e4)), real(dice.size(1e-3, 1e4)));
    (freedom.spring, freedom.motor) =
        (dice.choose([None, Some(spring)]), dice.choose([None, Some(Motor::new(target, g))]));
    dice.choose([Freedom::FREE, freedom, freedom])
}

#[test]
fn fixed_point_is_the_same_a_thousand_kilometres_out() {
    let [near, far] = [0.0, 1e6].map(|shift| {
        let mut rig = Rig::<Fixed>::new();
        let top = rig.stack(1.0, &[1.0, 5.0, 2.0], 0.0);
        let poses = [top, 1].map(|body| rig.bodies[body].pose());
        let rope = JointKind::Distance(Freedom::FREE.with_limits(real(0.0), real(2.1)));
        let def =
            JointDef::in_world(rope, poses, poses.map(|pose| pose.position), Vec3::X).unwrap();
        rig.joints.push(Joint::new(top as u32, 1, def).unwrap());
        rig.bodies[top].set_velocity(vector(3.0, 1.0, 0.5));
        let shift = Vec3::splat(real(shift));
        for body in &mut rig.bodies {
            body.set_pose(Pose::new(body.pose().position + shift, Quat::IDENTITY));
        }
        rig.run(60);
        let body = rig.bodies[top];
        (
            body.pose().position - shift,
            body.pose().rotation,
            body.velocity(),
            rig.contacts,
            rig.joints,
        )
    });
    assert_eq!(near, far);
    assert!(near.0.x > real(0.3));
}

#[test]
fn step_without_room_names_the_buffer_and_changes_nothing() {
    let mut rig = Rig::<Fixed>::new();
    rig.add_on(0, CUBE, 1.0, [0.0, 0.5, 0.0]);
    rig.run(1);
    let before = rig.hash();
    let system = System::new(&mut rig.bodies, &[1]).with_contacts(&mut rig.contacts, &[0]);
    let mut bodies = [BodyScratch::EMPTY; 2];
    let refusal = step(&rig.settings, system, Scratch::new(&mut bodies)).err();
    assert_eq!(refusal, Some(Error::ScratchTooSmall { buffer: "contacts", needed: 1 }));
    assert_eq!(rig.hash(), before);
    assert_near(rig.position(1)[1], 0.5, 1e-3);
}

/// In each of these, rounding leaves the inertia of an axis negative.
#[test]
fn negative_pivots_do_not_grow() {
    for seed in [204, 268, 799, 919, 1218] {
        any_mechanism_stays_in_range::<f32>(&mut Dice(instep_math::Rng::new(seed)));
        any_mechanism_stays_in_range::<f64>(&mut Dice(instep_math::Rng::new(seed)));
    }
}
