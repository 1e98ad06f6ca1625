//! Joints, with their motors and couplings.

use instep::math::Real;
use instep::{Freedom, JointKind, JointRef, Mount, Scalar, Target};

use super::{DERIVED, list, maybe, pose, vector, words};

pub(super) fn joint<R: Scalar>(joint: JointRef<'_, R>) -> Vec<String> {
    let definition = joint.definition();
    let kind = match definition.kind {
        JointKind::Fixed => "fixed".into(),
        JointKind::Ball { swing, twist } => words!("ball", maybe(swing), maybe(twist.map(list))),
        JointKind::Hinge(axis) => words!("hinge", freedom(axis)),
        JointKind::Slider(axis) => words!("slider", freedom(axis)),
        JointKind::Distance(axis) => words!("distance", freedom(axis)),
        JointKind::General(axes) => words!("general", list(axes.map(freedom))),
        other => panic!("list {other:?}"),
    };
    let Mount::Local(frames) = definition.mount else { panic!("a world gives local frames") };
    let strength = |most: R| maybe((most != R::MAX).then_some(most));
    let stated = words!(
        joint.id(),
        list(joint.bodies()),
        kind,
        "frames",
        list(frames.map(pose)),
        "breaks",
        strength(definition.break_force),
        strength(definition.break_torque),
        "collide",
        definition.collide,
        "tag",
        joint.tag(),
        "turns",
        (joint.positions()[3] / R::TAU).round().to_int(),
    );
    let readings = words!(list(joint.positions()), vector(joint.force()), vector(joint.torque()));
    let mut lines = vec![stated, format!("{DERIVED}{readings}")];
    for (freedom, axis) in freedoms(definition.kind).into_iter().zip(0..) {
        let losses = [freedom.damping, freedom.friction, freedom.armature];
        let speed = freedom.motor.map(|motor| motor.max_speed).filter(|&speed| speed != R::MAX);
        let name = words!(joint.id(), "axis", axis);
        lines.extend((losses != [R::ZERO; 3]).then(|| words!(name, "losses", list(losses))));
        lines.extend(speed.map(|speed| words!(name, "top speed", speed)));
    }
    lines.extend(definition.coupling.map(|it| {
        words!(joint.id(), "follows", it.leader, it.ratio, it.offset, "slack", it.slack)
    }));
    lines
}

fn freedoms<R: Real>(kind: JointKind<R>) -> Vec<Freedom<R>> {
    match kind {
        JointKind::Hinge(axis) | JointKind::Slider(axis) | JointKind::Distance(axis) => vec![axis],
        JointKind::General(axes) => axes.into(),
        _ => Vec::new(),
    }
}

fn freedom<R: Real>(freedom: Freedom<R>) -> String {
    let spring = freedom.spring.map(|it| list([it.rest, it.frequency, it.damping_ratio]));
    let motor = freedom.motor.map(|motor| match motor.target {
        Target::Velocity(speed) => words!("at", speed, "with", motor.max_force),
        Target::Position(position) => words!("to", position, "with", motor.max_force),
        Target::Effort(effort) => words!("effort", effort, "with", motor.max_force),
        Target::Pd(pd) => {
            let terms = [pd.position, pd.velocity, pd.stiffness, pd.damping, pd.feed_forward];
            words!("pd", list(terms), "with", motor.max_force)
        }
        other => panic!("list {other:?}"),
    });
    list([maybe(freedom.limits.map(list)), maybe(spring), maybe(motor)])
}
