//! Every kind of joint, motor and coupling.

use instep::math::{Vec3, lit};
use instep::{
    Body, BodyKind, Coupling, Error, Freedom, Heap, Joint, JointKind, Motor, Pd, Scalar, Spring,
    Target, World,
};

use super::{COG, GEAR, PLANE, cube, tenths};

pub(super) fn add<R: Scalar>(world: &mut World<R, Heap>) -> Result<(), Error> {
    add_every_kind(world)?;
    add_coupled(world)
}

fn add_every_kind<R: Scalar>(world: &mut World<R, Heap>) -> Result<(), Error> {
    let spring = Spring::new(lit!(0.1), lit!(1.5), lit!(0.4));
    let sprung = Freedom::FREE.with_limits(-R::HALF, R::ONE).with_spring(spring);
    let driven = |target| Freedom::FREE.with_motor(target, lit!(4000));
    let general = [
        Freedom::LOCKED,
        sprung,
        driven(Target::Position(lit!(0.2))),
        driven(Target::Velocity(lit!(5))),
        Freedom::FREE.with_limits(lit!(-0.1), lit!(0.2)),
        Freedom::LOCKED,
    ];
    let kinds = [
        JointKind::Hinge(driven(Target::Position(lit!(19)))),
        JointKind::Hinge(driven(Target::Velocity(lit!(-9)))),
        JointKind::Fixed,
        JointKind::Ball { swing: Some(lit!(0.6)), twist: Some([lit!(-0.3), lit!(0.4)]) },
        JointKind::Ball { swing: None, twist: None },
        JointKind::Slider(sprung),
        JointKind::Distance(Freedom::FREE.with_limits(R::ZERO, R::ONE)),
        JointKind::General(general),
    ];
    for (kind, place) in kinds.into_iter().zip(0..) {
        let anchor = tenths(30 * place, 50, 200);
        let off_centre = if place < 2 { Vec3::ZERO } else { tenths(3, 0, 1) };
        let body = world.add(Body::dynamic(cube()).at(anchor + off_centre))?;
        let joint = Joint::at([PLANE, body], kind, anchor, Vec3::Z).with_tag(900 + place as u64);
        world.add_joint(match place {
            2 => joint.with_break_force(lit!(9e4)).with_break_torque(lit!(8e4)),
            _ => joint.with_collision(place == 3),
        })?;
    }
    // Unused indices, and generations past the first.
    let spare = Body::new(BodyKind::Kinematic).with_index(29);
    for _ in 0..2 {
        let body = world.add(spare.clone())?;
        world.add_joint(Joint::ball([PLANE, body], Vec3::ZERO).with_index(10))?;
        world.remove(body)?;
    }
    let body = world.add(spare)?;
    world.add_joint(Joint::ball([PLANE, body], Vec3::ZERO).with_index(10)).map(drop)
}

/// A gear whose leader comes after it, and a slack coupling whose leader comes before.
fn add_coupled<R: Scalar>(world: &mut World<R, Heap>) -> Result<(), Error> {
    let lossy = Freedom::FREE.with_damping(lit!(1.5)).with_friction(lit!(0.25));
    let pd = Pd::new(lit!(2.5), lit!(90), lit!(12)).with_velocity(lit!(0.125));
    let mut slow = Freedom::FREE;
    slow.motor = Some(Motor::new(Target::Position(lit!(4)), lit!(800)).with_max_speed(lit!(0.375)));
    let kinds = [
        JointKind::Hinge(
            lossy.with_armature(lit!(0.75)).with_motor(Target::Effort(R::TWO), R::MAX),
        ),
        JointKind::Hinge(lossy.with_motor(Target::Pd(pd.with_feed_forward(lit!(-3))), lit!(70))),
        JointKind::Slider(slow),
    ];
    let mut joints = Vec::new();
    for (kind, place) in kinds.into_iter().zip(0..) {
        let anchor = tenths(30 * place as i32, 50, 300);
        let body = world.add(Body::dynamic(cube()).at(anchor).with_index(COG.index() + place))?;
        let joint = Joint::at([PLANE, body], kind, anchor, Vec3::Z);
        joints.push(world.add_joint(joint.with_index(GEAR.index() + place))?);
    }
    let gear = Coupling::new(joints[1], lit!(-2), lit!(0.0625));
    world.update_joint(GEAR, |joint| joint.coupling = Some(gear))?;
    let rope = Coupling::pulley(GEAR, R::HALF, lit!(6));
    world.update_joint(joints[2], |joint| joint.coupling = Some(rope))
}
