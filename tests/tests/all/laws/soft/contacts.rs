//! What soft bodies touch, and what holds them.

use instep::math::{Pose, Quat, Vec2};
use instep::shapes::{Geometry, Shape};
use instep::{Body, Character, Collider, Joint, Material};

use super::*;

laws! {
    a_hammock_carries_any_shape_and_comes_to_rest,
    cloth_hangs_on_any_shape_without_sinking_in,
    a_small_body_does_not_slip_between_particles,
    what_is_struck_or_forced_in_a_step_does_not_cross_cloth,
    nothing_crosses_a_thin_floor_at_any_speed,
    friction_on_a_slope_is_coulombs,
    a_light_body_holds_on_a_tilted_jelly,
    a_fast_rope_that_misses_an_edge_goes_by,
    a_jelly_rests_on_a_light_plate_or_on_a_jointed_one,
    cloth_catches_a_jelly_and_a_rope_catches_a_rope,
    cloth_with_self_contact_piles_up_and_without_it_lies_flat,
    a_conveyor_carries_cloth,
    cloth_keeps_its_place_on_a_turntable,
    cloth_comes_to_rest_on_bumpy_ground,
    a_character_parts_a_curtain,
}

/// One of each kind of shape that can move, which reaches about this far.
pub(super) fn any_solid<R: Real>(dice: &mut Dice, size: f64) -> Collider<R> {
    match dice.count(0, 6) {
        0..=2 => dice.lump(size),
        3 => Shape::capsule(real(size / 2.0), real(size / 2.0)).into(),
        4 => Shape::cone(real(size), real(size)).into(),
        5 => {
            Geometry::hull(&[(); 12].map(|()| (dice.direction() * size).map(real))).unwrap().into()
        }
        _ => {
            let child = |x| {
                (
                    Pose::from_position(vector(x * size / 2.0, 0.0, 0.0)),
                    Shape::sphere(real(size * 0.7)).into(),
                )
            };
            Geometry::compound(vec![child(-1.0), child(1.0)]).unwrap().into()
        }
    }
}

/// Two metres square, and pinned all round.
fn trampoline<R: Scalar>(stage: &mut Stage<R>, cells: u32, mass: f64) -> BodyId {
    let body = weighing(mass).with_stretch_stiffness(real(500.0 * mass)).with_damping(real(4.0));
    let cloth = stage.add_soft(&square(2.0, cells), body);
    stage.pin_where(cloth, |point| point.abs().max_element() > 0.999);
    cloth
}

/// The depth to which a soft body's facets are inside the colliders, sampled at their corners, edges and middles.
fn depth<R: Scalar>(stage: &Stage<R>, id: BodyId) -> f64 {
    let points = stage.points(id);
    let samples = stage.soft(id).facets().flat_map(|corners| {
        let [a, b, c] = corners.map(|corner| points[corner as usize]);
        [a, a.midpoint(b), b.midpoint(c), c.midpoint(a), (a + b + c) / 3.0]
    });
    let nearest = |point: Vec3<f64>| {
        stage.0.closest_point(point.map(real), R::ONE, Default::default()).unwrap()
    };
    greatest(samples.filter_map(nearest).map(|closest| -closest.distance.to_f64()))
}

fn a_hammock_carries_any_shape_and_comes_to_rest<R: Scalar>(dice: &mut Dice) {
    let (mut stage, mass, size) =
        (Stage::<R>::new(G).with_sleep(), dice.size(0.1, 10.0), dice.range(0.15, 0.4));
    let cloth = trampoline(&mut stage, dice.count(4, 9) as u32, mass);
    let load =
        Body::dynamic(any_solid::<R>(dice, size).with_mass(real(mass * dice.size(0.1, 3.0))))
            .rotated(dice.rotation());
    let load = stage.add(load.at(vector(0.1, 2.0 * size, 0.05)).with_damping(real(2.0), real(4.0)));
    for _ in 0..20 {
        if stage.after(load, 0.5).is_asleep {
            break;
        }
    }
    assert!(stage.state(load).is_asleep && stage.state(cloth).is_asleep, "{:?}", stage.state(load));
    assert!(stage.state(load).position.y > stage.lowest(cloth));
    assert!(depth(&stage, cloth) < 0.0, "{}", depth(&stage, cloth));
}

fn cloth_hangs_on_any_shape_without_sinking_in<R: Scalar>(dice: &mut Dice) {
    let mut stage = Stage::<R>::new(G);
    stage.add(Body::stationary(any_solid::<R>(dice, 0.3)).rotated(dice.rotation()));
    let body = weighing(1.0)
        .with_stretch_stiffness(real(300.0))
        .with_radius(real(0.01))
        .with_damping(real(8.0));
    let cloth =
        stage.add_soft(&square(1.5, dice.count(3, 10) as u32), body.at(vector(0.0, 0.6, 0.0)));
    let deepest = greatest(stage.watch(1.2, |stage| depth(stage, cloth)));
    // A tip may be some way from the nearest sample.
    assert!((-0.05..0.002).contains(&deepest), "{deepest}");
}

fn a_small_body_does_not_slip_between_particles<R: Scalar>(dice: &mut Dice) {
    let mut stage = Stage::<R>::new(G);
    let cloth = trampoline(&mut stage, dice.count(2, 6) as u32, 1.0);
    let (size, at) =
        (dice.size(0.01, 0.05), vector(dice.range(-0.5, 0.5), 0.7, dice.range(-0.5, 0.5)));
    let pebble = Body::dynamic(dice.lump::<R>(size).with_mass(real(dice.size(0.001, 0.1))))
        .rotated(dice.rotation());
    let pebble = stage.add(pebble.at(at).with_velocity(vector(0.0, -dice.size(0.1, 30.0), 0.0)));
    for (height, floor) in
        stage.watch(1.0, |stage| (stage.state(pebble).position, stage.lowest(cloth)))
    {
        assert!(
            height.y > floor || height.x.abs().max(height.z.abs()) > 1.0,
            "{height:?}, under {floor}"
        );
    }
}

fn what_is_struck_or_forced_in_a_step_does_not_cross_cloth<R: Scalar>(dice: &mut Dice) {
    let mut stage = Stage::<R>::new(0.0).with_sleep();
    let cloth = trampoline(&mut stage, dice.count(4, 10) as u32, 10.0);
    let (speed, x, z) = (dice.size(3.0, 25.0), dice.range(-0.2, 0.2), dice.range(-0.2, 0.2));
    let pebble = Body::dynamic(dice.lump::<R>(0.03).with_mass(real(0.2)));
    let pebble = stage.add(pebble.at(vector(x, dice.range(0.05, 0.1), z)));
    stage.watch(dice.choose([0.0, 1.0]), |_| ());
    if dice.choose([false, true]) {
        stage.0.apply_force(pebble, vector(0.0, -0.2 * speed * stage.rate(), 0.0)).unwrap();
    } else {
        let cue = Body::dynamic(ball(0.1).with_mass(real(dice.size(0.2, 3.0)))).at(vector(
            x,
            dice.range(0.3, 0.7),
            z,
        ));
        stage.add(cue.with_velocity(vector(0.0, -speed, 0.0)));
    }
    for (at, floor) in stage.watch(0.3, |stage| (stage.state(pebble).position, stage.lowest(cloth)))
    {
        assert!(at.y > floor || at.x.abs().max(at.z.abs()) > 1.0, "{at:?}, under {floor}");
    }
}

fn nothing_crosses_a_thin_floor_at_any_speed<R: Scalar>(dice: &mut Dice) {
    let mut stage = Stage::<R>::on(dice.thin_floor()).at_rate(dice.rate());
    let ((shape, body), speed) = (dice.soft(0.5, 1.0), dice.size(3.0, 300.0));
    let way = (dice.direction() * 0.6 + Vec3::NEG_Y).normalize();
    let id = stage.add_soft(
        &shape,
        body.at(vector(0.0, 1.0, 0.0))
            .rotated(dice.rotation())
            .with_velocity((way * speed).map(real)),
    );
    let lowest = -greatest(stage.watch(0.7, |stage| -stage.lowest(id)));
    assert!((0.0..0.5).contains(&lowest), "{lowest} at {speed} m/s");
}

/// `a = g (sin θ - μ cos θ)`, or nothing.
fn friction_on_a_slope_is_coulombs<R: Scalar>(dice: &mut Dice) {
    let (friction, steepness) = (dice.range(0.1, 0.6), dice.choose([0.8, 1.5]));
    let slope = f64::atan(friction * steepness);
    let mut stage =
        Stage::<R>::on(dice.floor::<R>().with_friction(real(friction))).at_rate(dice.rate());
    stage
        .0
        .update_settings(|settings| {
            settings.gravity = vector(G * slope.sin(), -G * slope.cos(), 0.0)
        })
        .unwrap();
    let body = weighing(10.0).with_stretch_stiffness(real(1e4)).with_friction(real(friction));
    let id = match dice.choose([false, true]) {
        true => stage.add_soft(&square(1.0, 3), body.at(vector(0.0, 0.005, 0.0))),
        false => stage.add_soft(
            &SoftShape::block(vector(0.5, 0.1, 0.5), [3, 1, 3]).unwrap(),
            body.at(vector(0.0, 0.105, 0.0)),
        ),
    };
    let [early, late] = [0.5, 1.0].map(|seconds| stage.after(id, seconds));
    match steepness > 1.0 {
        true => assert_within(
            late.velocity.x - early.velocity.x,
            G * (slope.sin() - friction * slope.cos()),
            0.03,
        ),
        false => assert!((late.position.x - early.position.x).abs() < 1e-4, "{late:?}"),
    }
}

fn a_light_body_holds_on_a_tilted_jelly<R: Scalar>(dice: &mut Dice) {
    let mut stage = Stage::<R>::new(G);
    stage.0.update_settings(|settings| settings.gravity = vector(0.3 * G, -G, 0.0)).unwrap();
    let body = weighing(100.0).with_damping(real(20.0)).at(vector(0.0, -0.205, 0.0));
    let jelly = stage.add_soft(&SoftShape::block(vector(0.5, 0.2, 0.5), [2, 1, 2]).unwrap(), body);
    stage.pin_where(jelly, |point| point.y < -0.3);
    let size = dice.size(0.04, 0.2);
    let light =
        Body::dynamic(block::<R>(size, size / 2.0, size).with_mass(real(dice.size(0.001, 1.0))));
    let light =
        stage.add(light.at(vector(dice.range(-0.2, 0.2), size / 2.0, dice.range(-0.2, 0.2))));
    let [early, late] = [1.0, 2.0].map(|seconds| stage.after(light, seconds));
    assert!(
        late.position.distance(early.position) < 0.001 && late.velocity.length() < 0.005,
        "{early:?}, {late:?}"
    );
}

fn a_fast_rope_that_misses_an_edge_goes_by<R: Scalar>(dice: &mut Dice) {
    let mut stage = Stage::<R>::new(0.0);
    stage.add(Body::stationary(dice.lump::<R>(0.5)));
    let (at, speed) =
        (vector(0.505 + dice.range(0.01, 0.05), dice.range(0.7, 1.5), 0.0), dice.size(2.0, 60.0));
    let shape =
        SoftShape::rope(vector(0.0, 0.0, -1.0), vector(0.0, 0.0, 1.0), dice.count(1, 9) as u32)
            .unwrap();
    let rope = stage.add_soft(
        &shape,
        weighing(1.0)
            .with_stretch_stiffness(real(100.0))
            .at(at)
            .with_velocity(vector(0.0, -speed, 0.0)),
    );
    let velocity = stage.after(rope, 2.5 / speed).velocity;
    assert!(velocity.distance(Vec3::NEG_Y * speed) < 1e-3 * speed, "{velocity:?}");
}

/// The plate must pass the jelly's weight on, to a floor or to a joint.
fn a_jelly_rests_on_a_light_plate_or_on_a_jointed_one<R: Scalar>(dice: &mut Dice) {
    let (mut stage, mass) = (Stage::<R>::new(G).with_sleep(), dice.size(1.0, 100.0));
    let ground = stage.add(Body::stationary(block(2.0, 0.5, 2.0)).at(vector(0.0, -0.6, 0.0)));
    let height = dice.choose([-0.05, 0.2]);
    let plate =
        Body::dynamic(block::<R>(0.4, 0.05, 0.4).with_mass(real(mass * dice.size(0.01, 1.0))));
    let plate = stage.add(plate.at(vector(0.0, height, 0.0)));
    if height > 0.0 {
        stage.0.add_joint(Joint::fixed([ground, plate], vector(0.0, height, 0.0))).unwrap();
    }
    let body = weighing(mass)
        .with_youngs_modulus(real(mass * 3000.0))
        .with_internal_damping(real(0.003))
        .with_damping(R::TWO);
    let jelly = stage.add_soft(&cube(0.2, 2), body.at(vector(0.1, height + 0.4, 0.0)));
    assert!(stage.after(jelly, 4.0).is_asleep, "{:?}", stage.state(jelly));
    assert!((stage.state(plate).position.y - height).abs() < 0.003, "{:?}", stage.state(plate));
    assert_within(stage.lowest(jelly) - stage.state(plate).position.y, 0.055, 0.02);
}

fn cloth_catches_a_jelly_and_a_rope_catches_a_rope<R: Scalar>(dice: &mut Dice) {
    let (mut stage, thrown) = (Stage::<R>::new(G), vector(0.0, -dice.size(0.1, 6.0), 0.0));
    let (mass, at) = (dice.size(0.1, 2.0), vector(dice.range(-0.2, 0.2), 0.5, 0.0));
    let body = weighing(mass)
        .with_stretch_stiffness(real(500.0))
        .with_damping(real(3.0))
        .at(at)
        .with_velocity(thrown);
    let (below, above) = if dice.choose([false, true]) {
        let jelly = body.with_youngs_modulus(real(mass * 3000.0)).rotated(dice.rotation());
        (
            trampoline(&mut stage, dice.count(2, 7) as u32, 1.0),
            stage.add_soft(&cube(0.15, 2), jelly),
        )
    } else {
        let line = SoftShape::rope(Vec3::NEG_X, Vec3::X, dice.count(3, 9) as u32).unwrap();
        let below = stage.add_soft(
            &line,
            weighing(1.0).with_stretch_stiffness(real(2000.0)).with_damping(real(3.0)),
        );
        stage.pin_where(below, |point| point.x.abs() > 0.999);
        (below, stage.add_soft(&line, body.rotated(Quat::from_rotation_y(R::FRAC_PI_2))))
    };
    stage.watch(1.5, |_| ());
    let top = greatest(stage.points(above).iter().map(|point| point.y));
    assert!(
        top > stage.lowest(below) - 0.2 && stage.state(above).position.y > -1.0,
        "{:?}",
        stage.state(above)
    );
}

/// A strip that is bent double, with one half over the other.
fn cloth_with_self_contact_piles_up_and_without_it_lies_flat<R: Scalar>(dice: &mut Dice) {
    let flat =
        SoftShape::<R>::sheet(Vec3::ZERO, [vector(2.1, 0.0, 0.0), vector(0.0, 0.0, 0.3)], [21, 3])
            .unwrap();
    let (collides, skew) = (dice.choose([false, true]), dice.range(-0.05, 0.05));
    let mut stage = Stage::<R>::on(dice.floor());
    let body = weighing(0.3)
        .with_stretch_stiffness(real(200.0))
        .with_radius(real(0.01))
        .with_damping(R::TWO);
    let cloth = stage.add_soft(&flat, body.with_self_contact(collides));
    for (point, particle) in stage.points(cloth).into_iter().zip(0..) {
        let back = 2.1 - point.x;
        let position = if point.x < 1.05 {
            vector(point.x, 0.01, point.z)
        } else {
            vector(back, 0.11, point.z + skew * (1.0 - back))
        };
        stage.0.set_particle(cloth, particle, position, Vec3::ZERO).unwrap();
    }
    stage.watch(1.0, |_| ());
    // An inner particle of the upper half, well away from the fold.
    assert_within(stage.points(cloth)[17 * 4 + 1].y, if collides { 0.03 } else { 0.01 }, 0.1);
}

fn a_conveyor_carries_cloth<R: Scalar>(dice: &mut Dice) {
    let speed = dice.signed(0.05, 2.0);
    let belt = Material::default().with_surface_velocity(vector(speed, 0.0, 0.0));
    let mut stage = Stage::<R>::on(dice.floor::<R>().with_material(belt)).with_sleep();
    let cloth = stage.add_soft(
        &square(1.0, 2),
        weighing(1.0).with_stretch_stiffness(real(100.0)).at(vector(0.0, 0.02, 0.0)),
    );
    assert_within(stage.after(cloth, 1.5).velocity.x, speed, 0.01);
}

fn cloth_keeps_its_place_on_a_turntable<R: Scalar>(dice: &mut Dice) {
    let mut stage = Stage::<R>::new(G);
    let table = Body::kinematic(drum(0.1, 1.0)).at(vector(0.0, -0.1, 0.0));
    stage.add(table.with_angular_velocity(vector(0.0, dice.signed(0.3, 1.5), 0.0)));
    let body = weighing(1.0).with_stretch_stiffness(real(1000.0)).at(vector(0.5, 0.005, 0.0));
    let cloth = stage.add_soft(&square(0.5, 4), body);
    let [early, late] = [1.0, 3.0].map(|seconds| stage.after(cloth, seconds).position.length());
    assert!((late - early).abs() < 0.001, "from {early} to {late}");
}

fn cloth_comes_to_rest_on_bumpy_ground<R: Scalar>(dice: &mut Dice) {
    let (mut stage, bump) = (Stage::<R>::new(G).with_sleep(), dice.range(0.03, 0.15));
    let heights: Vec<R> = (0..81).map(|_| real(dice.range(-bump, bump))).collect();
    let ground = Geometry::height_field(heights, 9, Vec2::splat(real(0.25)));
    stage.add(Body::stationary(ground.unwrap()));
    let body = weighing(0.2).with_stretch_stiffness(real(300.0)).with_damping(real(4.0));
    let cloth =
        stage.add_soft(&square(1.0, dice.count(4, 8) as u32), body.at(vector(0.02, 0.2, 0.03)));
    let is_asleep = (0..12).any(|_| stage.after(cloth, 0.5).is_asleep);
    let fastest = greatest(stage.soft(cloth).velocities().map(|each| each.length().to_f64()));
    assert!(is_asleep, "{fastest} m/s, on bumps of {bump} m");
}

fn a_character_parts_a_curtain<R: Scalar>(dice: &mut Dice) {
    let mut stage = Stage::<R>::on(dice.floor()).with_sleep();
    let shape = SoftShape::sheet(
        vector(1.0, 2.4, -1.0),
        [vector(0.0, -2.0, 0.0), vector(0.0, 0.0, 2.0)],
        [8, 8],
    )
    .unwrap();
    let curtain = stage.add_soft(
        &shape,
        weighing(1.0).with_stretch_stiffness(real(500.0)).with_damping(real(3.0)),
    );
    stage.pin_where(curtain, |point| point.y > 2.39);
    let body = Body::kinematic(Shape::capsule(real(0.6), real(0.3))).at(vector(0.0, 0.92, 0.0));
    let walker = stage.0.add_character(body, Character::default()).unwrap();
    assert!(stage.after(curtain, 2.5).is_asleep);
    let speed = dice.range(1.0, 4.0);
    stage.0.walk(walker, vector(speed, 0.0, 0.0)).unwrap();
    let deepest = greatest(stage.watch(1.5 / speed, |stage| depth(stage, curtain)));
    // It learns of the character's first step after that has been taken.
    assert!(deepest < 0.02, "{deepest}");
    assert!(stage.state(walker).position.x > 1.3 && stage.state(curtain).position.x > 1.1);
}
