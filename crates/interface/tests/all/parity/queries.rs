//! Shape casts, overlaps, closest points, contacts and separations, and motors in bulk.

use instep::math::{self, FastF32, Fixed, Vec3};
use instep::narrowphase::{contact, epa};
use instep::{Scalar, shapes};
use instep_interface::*;

use super::{Twins, assert_same, real, vec3};
use crate::{sphere, vector};

in_every_scalar!(queries_answer_alike, shapes_are_separated_alike, joints_are_driven_alike);

fn queries_answer_alike<R: Scalar>() {
    let mut twins = Twins::<R>::new();
    let ball = twins.ball(0.25, 0.95);
    let (view, judge) = (twins.ours.view(), &twins.judge);
    let (probe, generic) = (sphere(R::KIND).geometry, shapes::Shape::sphere(R::HALF));
    let (above, exact_above) = (vector(0.0, 5.0, 0.0), vec3::<R>(0.0, 5.0, 0.0));
    let beside = (Pose::at(vector(0.5, 0.9, 0.0)), math::Pose::from(vec3::<R>(0.5, 0.9, 0.0)));

    for (filter, count) in [(Filter::SOLIDS, 2), (Filter::SOLIDS.without_body(ball), 1)] {
        let hit =
            view.cast_shape(&probe, &Pose::at(above), &vector(0.0, -2.0, 0.0), 9.into(), filter);
        let down = vec3(0.0, -2.0, 0.0);
        let exact =
            judge.cast_shape(&generic, math::Pose::from(exact_above), down, real(9.0), filter);
        let (hit, exact) = (hit.unwrap().unwrap(), exact.unwrap().unwrap());
        assert_eq!((hit.collider, hit.collider.body() == ball), (exact.collider, count == 2));
        assert_same(&[hit.time, hit.normal[0]], &[exact.time, exact.normal.x]);

        let found = view.overlapping(&probe, &beside.0, filter).unwrap();
        assert_eq!(found, Vec::from_iter(judge.overlapping(&generic, beside.1, filter).unwrap()));
        assert_eq!(found.len(), count);

        let near = view.closest_point(&above, Number::MAX, filter).unwrap().unwrap();
        let exact = judge.closest_point(exact_above, R::MAX, filter).unwrap().unwrap();
        assert_eq!(near.collider, exact.collider);
        assert_same(&[near.distance, near.point[0]], &[exact.distance, exact.point.x]);
    }

    let mut points = Vec::new();
    judge.find_contacts(|point| points.push((point.colliders, point.separation, point.point.x)));
    let ([found], [(colliders, separation, x)]) = (&view.find_contacts()[..], &points[..]) else {
        panic!("a ball touches a floor at one point")
    };
    assert_eq!(found.colliders, *colliders);
    assert_same(&[found.separation, found.point[0]], &[*separation, *x]);
}

fn shapes_are_separated_alike<R: Scalar>() {
    let cube = Shape::Cuboid { half_extents: vector(1.0, 1.0, 1.0) }.build(R::KIND).unwrap();
    let generic = [shapes::Shape::cuboid(Vec3::splat(R::ONE)), shapes::Shape::sphere(R::HALF)];
    for x in [1.25, 2.0, 9.0] {
        let (ball, pose) = (sphere(R::KIND).geometry, Pose::at(vector(x, 0.0, 0.0)));
        let ours = cube.separation(&Pose::IDENTITY, &ball, &pose, 3.into()).unwrap();
        let ([a, b], mut polytope) = (&generic, [epa::Slot::EMPTY; 64]);
        let pose = vec3(x, 0.0, 0.0).into();
        let exact = contact(a, &math::Pose::IDENTITY, b, &pose, real(3.0), &mut polytope).unwrap();
        assert_eq!((ours.is_some(), exact.is_some()), (x < 4.5, x < 4.5));
        for (ours, exact) in ours.iter().zip(exact) {
            assert_same(&[ours.distance, ours.point_b[0]], &[exact.distance, exact.point_b.x]);
            assert!((ours.distance.to_f64() - (x - 1.5)).abs() < 1e-5);
        }
    }
}

fn joints_are_driven_alike<R: Scalar>() {
    let mut twins = Twins::<R>::new();
    let bodies = [BodyId::from_bits(0), twins.ball(0.0, 2.0)];
    let mount = Mount::World { anchors: [vector(0.0, 2.0, 0.0); 2], axis: vector(0.0, 1.0, 0.0) };
    let ours = Joint::new(bodies, JointKind::Hinge(Freedom::default()), mount);
    let generic = instep::Joint::hinge(bodies, vec3(0.0, 2.0, 0.0), Vec3::Y, instep::Freedom::FREE);
    let hinge = both!(twins, add_joint(&ours), add_joint(generic));

    let spin = (hinge, Target::Velocity(2.into()));
    let unstable = Target::Pd(Pd::new(0.into(), (-1).into(), 0.into()));
    for (bad, code) in
        [((hinge, unstable), Code::OutOfRange), ((JointId::from_bits(7), spin.1), Code::NoJoint)]
    {
        assert_eq!(twins.ours.drive_joints(&[spin, bad]).unwrap_err().code(), code);
        assert!(twins.ours.view().to_bytes() == twins.judge.to_bytes());
    }
    let motor = instep::Freedom::FREE.with_motor(instep::Target::Velocity(R::TWO), R::MAX);
    let kind = instep::JointKind::Hinge(motor);
    both!(twins, drive_joints(&[spin]), update_joint(hinge, |joint| joint.kind = kind));
    twins.run(5);
}
