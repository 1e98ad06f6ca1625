//! Blasts, and finding out where bodies are and which have moved.

use instep::math::{Pose, Vec3};
use instep::shapes::Shape;
use instep::{Blast, Body, Character, Error, Falloff, Layers, Quantity, Scalar};

use super::dice::Dice;
use super::stage::*;
use super::terrain::decoded;

laws! {
    a_blast_strikes_each_body_once_at_its_nearest_point,
    the_moved_bodies_are_those_whose_poses_changed,
    a_bodys_bounds_are_those_of_its_corners,
}

/// Dumbbells, whose nearest point is that of the nearer ball.
fn a_blast_strikes_each_body_once_at_its_nearest_point<R: Scalar>(dice: &mut Dice) {
    let (mut stage, radius, impulse) =
        (Stage::<R>::new(0.0).with_sleep(), dice.range(3.0, 9.0), dice.signed(10.0, 900.0));
    let (falloff, power) =
        dice.choose([(Falloff::Constant, 0), (Falloff::Linear, 1), (Falloff::Quadratic, 2)]);
    let bells = Vec::from_iter((0..8).map(|place| {
        let (centre, arm) =
            (dice.direction() * (1.5 * f64::from(place + 1)), dice.direction() * 0.4);
        let layers = Layers::new(dice.choose([1, 1, 1, 2]), 0);
        let ends = [arm, -arm].map(|end| ball(0.2).at(end.map(real)).with_layers(layers));
        let body = Body::new(instep::BodyKind::Dynamic).at(centre.map(real));
        (stage.0.add_with(body, &ends).unwrap(), centre, arm, layers.member == 1)
    }));
    stage.watch(0.6, |_| ());
    let blast =
        Blast::new(Vec3::ZERO, real(radius), real(impulse)).with_falloff(falloff).on_layers(1);
    let refusal = stage.0.apply_blast(Blast::new(Vec3::ZERO, R::ZERO, R::ONE));
    assert_eq!(refusal, Err(Error::OutOfRange(Quantity::BlastRadius)));
    stage.0.apply_blast(blast).unwrap();
    for (id, centre, arm, is_exposed) in bells {
        let end = if arm.dot(centre) < 0.0 { arm } else { -arm };
        let (distance, away) = ((centre + end).length() - 0.2, (centre + end).normalize_or_zero());
        let (state, is_struck) = (stage.state(id), is_exposed && distance < radius);
        let push =
            away * if is_struck { impulse * (1.0 - distance / radius).powi(power) } else { 0.0 };
        let mass = stage.0.body(id).unwrap().mass().unwrap().mass.to_f64();
        // The torque is across the bar, where `I = m (2 r² / 5 + a²)`.
        let twist = state.spin * mass * (0.4 * 0.2 * 0.2 + 0.4 * 0.4);
        assert!((state.velocity * mass).abs_diff_eq(push, 1e-4 * impulse.abs()), "{state:?}");
        assert!(twist.abs_diff_eq(end.cross(push), 1e-3 * impulse.abs()), "{state:?}");
        assert_eq!(state.is_asleep, !is_struck);
    }
}

fn the_moved_bodies_are_those_whose_poses_changed<R: Scalar>(dice: &mut Dice) {
    let mut stage = Stage::<R>::on(dice.floor()).with_sleep();
    for place in 0..5 {
        let lump = Body::dynamic(dice.lump(0.3)).at(vector(
            f64::from(place),
            dice.choose([0.3, 0.3, 0.6]),
            0.0,
        ));
        stage.add(lump.with_velocity(vector(0.0, 0.0, dice.size(0.001, 2.0))));
    }
    let lift = stage.add(Body::kinematic(ball(0.3)).at(vector(-3.0, 2.0, 0.0)));
    let capsule = Body::kinematic(Shape::capsule(R::HALF, R::HALF)).at(vector(-6.0, 1.2, 0.0));
    let walker = stage.0.add_character(capsule, Character::default()).unwrap();
    let moved = |stage: &Stage<R>| Vec::from_iter(stage.0.moved_bodies().map(|body| body.id()));
    for step in 0..120 {
        match dice.count(0, 40) {
            0 => stage
                .0
                .move_to(lift, Pose::from_position(vector(-3.0, dice.range(2.0, 3.0), 0.0)))
                .unwrap(),
            1 => stage.0.walk(walker, vector(0.0, 0.0, dice.choose([0.0, 1.0]))).unwrap(),
            _ => {}
        }
        let before = Vec::from_iter(stage.0.bodies().map(|body| (body.pose(), body.is_asleep())));
        stage.0.step().unwrap();
        let changed = stage.0.bodies().zip(before).filter(|(body, (pose, was_asleep))| {
            body.pose() != *pose || body.mass().is_some() && body.is_asleep() && !was_asleep
        });
        assert_eq!(
            moved(&stage),
            Vec::from_iter(changed.map(|(body, _)| body.id())),
            "step {step}"
        );
        if step % 10 == 0 {
            let mut other = Stage::<R>::new(0.0);
            other.0.restore(&decoded(&stage).0.snapshot()).unwrap();
            assert_eq!(moved(&other), moved(&stage));
        }
    }
}

fn a_bodys_bounds_are_those_of_its_corners<R: Scalar>(dice: &mut Dice) {
    let mut stage = Stage::<R>::new(0.0);
    let id = stage.add(
        Body::new(instep::BodyKind::Kinematic).at(vector(3.0, 4.0, 5.0)).rotated(dice.rotation()),
    );
    assert_eq!(stage.0.body_bounds(id), Ok(None));
    let mut corners = Vec::new();
    for _ in 0..3 {
        let [x, y, z] = [(); 3].map(|()| dice.size(0.1, 2.0));
        let part = block(x, y, z).at(dice.direction().map(real)).rotated(dice.rotation());
        let part = stage.0.add_collider(id, part).unwrap();
        let (pose, sign) =
            (stage.0.collider_pose(part).unwrap(), |bit: u8| f64::from(bit & 1) * 2.0 - 1.0);
        corners.extend((0..8).map(|k| {
            wide(pose.transform_point(vector(x * sign(k), y * sign(k >> 1), z * sign(k >> 2))))
        }));
    }
    let (found, expected) =
        (stage.0.body_bounds(id).unwrap().unwrap(), instep::math::Aabb::from_points(corners));
    assert!(
        wide(found.min).abs_diff_eq(expected.min, 1e-5)
            && wide(found.max).abs_diff_eq(expected.max, 1e-5)
    );
}
