//! Pins, tears, sleep, layers, rays, edits and saving.

use instep::math::{Fixed, Pose, Ray};
use instep::soft::{self, Elements};
use instep::solver::LaneWidth;
use instep::{Body, Camera, Error, Event, Filter, Joint, Layers, Mark, Resource, World};

use super::super::terrain::decoded;
use super::*;

laws! {
    a_rope_tears_past_its_strength_and_holds_below_it,
    a_pin_follows_a_kinematic_body_and_lets_go_with_its_speed,
    a_sleeper_wakes_for_whatever_would_move_it,
    edits_of_the_body_act_on_every_particle,
    a_placed_rope_takes_its_pins_and_follows_a_placed_hook_gently,
    layers_and_exclusions_let_things_through,
    a_ray_finds_what_brute_force_finds,
    results_follow_from_the_state_alone,
}

fn a_rope_tears_past_its_strength_and_holds_below_it<R: Scalar>(dice: &mut Dice) {
    let (strain, share, segments) =
        (dice.size(0.02, 0.3), dice.choose([0.8, 1.2]), dice.count(3, 12) as u32);
    let body = weighing(0.1)
        .with_stretch_stiffness(real(10.0 * G / (strain * share)))
        .with_tear_strain(real::<R>(strain));
    let mut stage = Stage::<R>::new(G);
    let rope = stage.add_soft(
        &SoftShape::rope(Vec3::ZERO, Vec3::NEG_Y, segments).unwrap(),
        body.with_damping(real(10.0)),
    );
    let weight = Body::dynamic(ball::<R>(0.01).with_mass(real(10.0))).at(Vec3::NEG_Y);
    let weight = stage.add(weight.with_damping(real(2.5 * (G / strain).sqrt()), R::ZERO));
    stage.0.pin(rope, 0, None).unwrap();
    stage.0.pin(rope, segments, Some(weight)).unwrap();
    let events = stage.watch(1.5, |stage| stage.0.events().to_vec()).concat();
    let mut tears: Vec<_> = events
        .iter()
        .filter_map(|event| {
            if let Event::Tore(tear) = event { Some((tear.body, tear.element)) } else { None }
        })
        .collect();
    // The recoil may tear it again.
    assert_eq!(tears.is_empty(), share < 1.0);
    tears.sort();
    assert!(tears.iter().copied().eq(stage.soft(rope).torn().map(|element| (rope, element))));
    assert_eq!(stage.soft(rope).facets().count() + tears.len(), segments as usize);
    assert_eq!(stage.state(weight).velocity.y < -0.1, share > 1.0);
    decoded(&stage);
}

fn a_pin_follows_a_kinematic_body_and_lets_go_with_its_speed<R: Scalar>(dice: &mut Dice) {
    let mut stage = Stage::<R>::new(0.0).at_rate(dice.rate());
    let (velocity, spin) =
        (dice.direction() * dice.size(0.1, 10.0), dice.direction() * dice.size(0.1, 5.0));
    let arm = stage.add(
        Body::kinematic(ball(0.01))
            .with_velocity(velocity.map(real))
            .with_angular_velocity(spin.map(real)),
    );
    let (shape, body) = dice.soft(0.5, 1.0);
    let id = stage.add_soft(&shape, body.at(vector(0.0, 2.0, 0.0)).with_layers(Layers::new(0, 0)));
    let anchor = stage.soft(id).position(0).unwrap();
    stage.0.pin(id, 0, Some(arm)).unwrap();
    let error = |stage: &Stage<R>| {
        wide(stage.0.body(arm).unwrap().pose().transform_point(anchor))
            .distance(stage.points(id)[0])
    };
    assert!(greatest(stage.watch(0.5, error)) < 1e-4);

    match dice.choose([false, true]) {
        true => stage.0.release(id, 0).unwrap(),
        false => stage.0.remove(arm).unwrap(),
    }
    let before = stage.state(id).velocity;
    assert!(stage.after(id, 0.3).velocity.distance(before) < 1e-3 * (1.0 + before.length()));
    assert_eq!(stage.soft(id).pins().len(), 0);
}

fn a_sleeper_wakes_for_whatever_would_move_it<R: Scalar>(dice: &mut Dice) {
    let mut stage = Stage::<R>::new(G).with_sleep();
    let floor = stage.add(Body::stationary(block(2.0, 0.5, 2.0)).at(vector(0.0, -0.5, 0.0)));
    let body = weighing(10.0).with_youngs_modulus(real(3e4)).with_damping(real(10.0));
    let jelly = stage.add_soft(&cube(0.2, 2), body.at(vector(0.0, 0.205, 0.0)));
    let lid = stage.add(
        Body::dynamic(block::<R>(0.1, 0.1, 0.1).with_mass(real(2.0))).at(vector(0.0, 0.51, 0.0)),
    );
    assert!(stage.after(jelly, 3.0).is_asleep && stage.state(lid).is_asleep);
    let points = stage.points(jelly);
    stage.add(Body::dynamic(ball(0.1)).at(vector(10.0, 0.0, 0.0)));
    assert!(stage.after(jelly, 0.1).is_asleep && stage.points(jelly) == points);

    let thrown = |height| {
        Body::dynamic(ball::<R>(0.05).with_mass(real(3.0)))
            .at(vector(-0.6, height, 0.0))
            .with_velocity(vector(8.0, 0.0, 0.0))
    };
    let cause = dice.count(0, 5);
    match cause {
        0 => stage.0.remove(floor).unwrap(),
        1 => _ = stage.add(thrown(0.3)),
        2 => _ = stage.add(thrown(0.55)),
        3 => {
            _ = stage.add(
                Body::kinematic(ball(0.1))
                    .at(vector(-0.5, 0.2, 0.0))
                    .with_velocity(vector(2.0, 0.0, 0.0)),
            )
        }
        4 => {
            _ = stage.add_soft(
                &cube(0.1, 1),
                body.at(vector(-0.4, 0.2, 0.0)).with_velocity(vector(6.0, 0.0, 0.0)),
            )
        }
        _ => stage.0.pin_at(jelly, 26, None, vector(0.25, 0.45, 0.2)).unwrap(),
    }
    let lowest = -greatest(stage.watch(0.25, |stage| -stage.lowest(jelly)));
    assert!(!stage.state(jelly).is_asleep && !stage.state(lid).is_asleep, "{cause}");
    assert_eq!(lowest < 0.004, cause == 0, "{cause}: {lowest}");
}

fn edits_of_the_body_act_on_every_particle<R: Scalar>(dice: &mut Dice) {
    let (mut stage, mass) = (Stage::<R>::new(G), dice.size(0.1, 100.0));
    let (shape, body) = dice.soft(0.5, mass);
    let id = stage.add_soft(&shape, body);
    let (pose, centre) = (
        Pose::new((dice.direction() * 50.0).map(real), dice.rotation::<R>()),
        stage.state(id).position,
    );
    let (rest, impulse, force) =
        (stage.points(id), dice.direction() * mass, dice.direction() * (60.0 * mass));
    stage.0.set_pose(id, pose).unwrap();
    for (rest, now) in rest.iter().zip(stage.points(id)) {
        assert!(now.distance(wide(pose.transform_point((*rest - centre).map(real)))) < 1e-4);
    }
    stage.0.set_gravity_scale(id, R::HALF).unwrap();
    stage.0.set_velocity(id, Vec3::X).unwrap();
    stage.0.apply_impulse(id, impulse.map(real)).unwrap();
    stage.0.apply_force(id, force.map(real)).unwrap();
    stage.0.step().unwrap();
    let expected = Vec3::X + (impulse + force / RATE) / mass - Vec3::Y * (G / 2.0 / RATE);
    assert!(stage.soft(id).velocities().all(|velocity| wide(velocity).distance(expected) < 1e-3));
    assert!(stage.state(id).velocity.distance(expected) < 1e-3);
}

fn a_placed_rope_takes_its_pins_and_follows_a_placed_hook_gently<R: Scalar>(dice: &mut Dice) {
    let (mut stage, way) = (Stage::<R>::new(0.0), dice.direction() * dice.size(0.5, 100.0));
    let hook = stage.add(Body::stationary(ball(0.01)));
    let shape = SoftShape::rope(Vec3::ZERO, Vec3::NEG_Y, 4).unwrap();
    let rope = stage.add_soft(&shape, weighing(1.0).with_stretch_stiffness(real(1000.0)));
    for (point, particle) in stage.points(rope).into_iter().zip(0..) {
        stage.0.set_particle(rope, particle, point.map(real), Vec3::X).unwrap();
    }
    stage.0.set_velocity(rope, Vec3::ZERO).unwrap();
    let (holder, speed) = dice.choose([(None, 0.0), (Some(hook), 4.0)]);
    stage.0.pin(rope, 0, holder).unwrap();
    let placed = holder.unwrap_or(rope);
    let position = stage.state(placed).position + way;
    stage.0.set_pose(placed, Pose::from_position(position.map(real))).unwrap();
    stage.0.step().unwrap();
    let velocity = wide(stage.soft(rope).velocities().next().unwrap());
    assert!(velocity.distance(way.normalize() * speed) < 0.01, "{velocity:?}");
    assert!(stage.state(rope).velocity.length() < speed + 0.01);
}

fn layers_and_exclusions_let_things_through<R: Scalar>(dice: &mut Dice) {
    let mut stage = Stage::<R>::new(G);
    let below = match dice.choose([false, true]) {
        true => stage.add(Body::stationary(block(1.0, 0.1, 1.0))),
        false => {
            let sheet =
                stage.add_soft(&square(2.0, 1), weighing(1.0).with_stretch_stiffness(R::ONE));
            stage.pin_where(sheet, |_| true);
            sheet
        }
    };
    let jelly = stage.add_soft(
        &cube(0.1, 1),
        weighing(1.0).with_youngs_modulus(real(1e4)).at(vector(0.1, 0.3, 0.0)),
    );
    let way = dice.count(0, 2);
    match way {
        0 => stage.0.set_soft_layers(jelly, Layers::new(2, 2)).unwrap(),
        1 => stage.0.set_excluded([jelly, below], true).unwrap(),
        _ => stage.0.set_soft_layers(jelly, Layers::new(2, 3)).unwrap(),
    }
    assert_eq!(stage.after(jelly, 0.5).position.y > 0.0, way == 2);
}

fn a_ray_finds_what_brute_force_finds<R: Scalar>(dice: &mut Dice) {
    let mut stage = Stage::<R>::new(0.0);
    let shapes = [cube(0.4, 3), square(1.0, 4), SoftShape::ball(real(0.5), 1).unwrap()];
    let ids = shapes.map(|shape| {
        stage.add_soft(
            &shape,
            weighing(1.0).at((dice.direction() * 0.5).map(real)).rotated(dice.rotation()),
        )
    });
    for _ in 0..20 {
        let origin = dice.direction() * 3.0;
        let direction = dice.direction() * 0.7 - origin;
        // Möller and Trumbore's test.
        let time = |[a, b, c]: [Vec3<f64>; 3]| {
            let (p, q) = (direction.cross(c - a), (origin - a).cross(b - a));
            let [u, v, t] = [(origin - a).dot(p), direction.dot(q), (c - a).dot(q)]
                .map(|each| each / (b - a).dot(p));
            (u >= 0.0 && v >= 0.0 && u + v <= 1.0).then_some(t)
        };
        let hits = ids.into_iter().flat_map(|id| {
            let points = stage.points(id);
            stage.soft(id).facets().filter_map(move |corners| {
                Some((time(corners.map(|corner| points[corner as usize]))?, id))
            })
        });
        let first = hits.min_by(|a, b| a.0.total_cmp(&b.0));
        let hit = stage
            .0
            .cast_ray_soft(&Ray::new(origin.map(real), direction.map(real)), R::TWO, Filter::SOLIDS)
            .unwrap();
        assert_eq!(hit.map(|hit| hit.body), first.map(|first| first.1));
        if let Some((hit, (time, id))) = hit.zip(first) {
            assert_within(hit.time.to_f64(), time, 1e-4);
            assert!(
                wide(hit.normal).dot(direction) < 0.0
                    && stage.points(id)[hit.particle as usize].distance(wide(hit.point)) < 0.3
            );
        }
    }
}

/// Not from the width of the lanes, the order of insertion, or what the scratch held before a rollback.
fn results_follow_from_the_state_alone<R: Scalar>(dice: &mut Dice) {
    let mut bodies = Vec::from_iter((1..4).map(|index| {
        let (shape, body) = dice.soft::<R>(0.3, 1.0);
        let body = body
            .with_index(index)
            .with_tear_strain(real::<R>(0.05))
            .with_wind(vector(3.0, 0.0, 0.0));
        (
            shape,
            body.with_self_contact(index == 1).rotated(dice.rotation()).at(vector(
                0.0,
                0.65 * f64::from(index) - 0.3,
                0.0,
            )),
        )
    }));
    let (floor, lump) = (
        dice.floor::<R>(),
        Body::dynamic(dice.lump::<R>(0.1))
            .at(vector(0.0, 2.2, 0.0))
            .with_velocity(vector(0.0, -6.0, 0.0)),
    );
    let mut stages = [LaneWidth::Widest, LaneWidth::Baseline, LaneWidth::One].map(|width| {
        let mut stage = Stage::<R>::on(floor.clone()).with_sleep();
        stage.0.update_settings(|settings| settings.lane_width = width).unwrap();
        bodies.rotate_left(1);
        bodies.iter().for_each(|(shape, body)| _ = stage.add_soft(shape, *body));
        stage.add(lump.clone());
        stage
    });
    for round in 0..6 {
        let (saved, id) =
            (stages[0].0.snapshot(), stages[0].0.soft_bodies().nth(round % 3).unwrap().id());
        stages[0].0.remove(id).unwrap();
        stages[0].add_soft(&cube(0.2, 2), weighing(5.0));
        stages[0].0.step().unwrap();
        stages[0].0.restore(&saved).unwrap();
        let width = stages[1].0.settings().lane_width;
        stages[1] = decoded(&stages[1]);
        stages[1].0.update_settings(|settings| settings.lane_width = width).unwrap();
        let [a, b, c] = stages.each_mut().map(|stage| stage.watch(0.08, |stage| stage.0.hash()));
        assert!(a == b && a == c, "in round {round}");
    }
}

#[test]
fn what_is_refused_names_its_cause_and_changes_nothing() {
    let mut stage = Stage::<Fixed>::new(G);
    let rigid = stage.add(Body::dynamic(ball(0.1)));
    let (shape, far) = (square(1.0, 2), vector(5000.0, 0.0, 0.0));
    let id = stage.add_soft(&shape, weighing(1.0));
    let (world, zero) = (&mut stage.0, Vec3::ZERO);
    let before = world.to_bytes();
    let refusals = [
        (
            world.add_soft(&shape, weighing(1.0).with_poisson_ratio(Fixed::HALF)).map(drop),
            "Poisson's ratio",
        ),
        (world.add_soft(&shape, weighing(1.0).with_pressure(Fixed::ONE)).map(drop), "open"),
        (world.add_soft(&shape, weighing(0.0)).map(drop), "mass"),
        (world.add_soft(&shape, weighing(1.0).with_index(0)).map(drop), "taken"),
        (world.add_soft(&shape, weighing(1.0).with_velocity(far)).map(drop), "speed"),
        (world.update_soft(id, |own| own.radius = Fixed::ZERO), "radius"),
        (world.update_soft(rigid, |_| ()), "not a soft body"),
        (world.pin(id, 9, None), "no particle 9"),
        (world.release(id, 9), "no particle 9"),
        (world.pin(id, 0, Some(id)), "is a soft body"),
        (world.pin_at(id, 0, Some(rigid), far), "offset"),
        (world.set_particle(id, 0, far, zero), "distance of a particle"),
        (world.add_collider(id, ball(0.1)).map(drop), "is a soft body"),
        (world.add_joint(Joint::ball([rigid, id], zero)).map(drop), "is a soft body"),
        (world.set_kind(id, BodyKind::Static), "is a soft body"),
        (world.apply_torque(id, Vec3::X), "is a soft body"),
    ];
    for (outcome, cause) in refusals {
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(world.to_bytes(), before);
}

#[test]
fn a_world_without_a_heap_refuses_what_does_not_fit_and_steps_as_one_with() {
    instep::inline_storage! {
        struct Small { bodies: 3, soft_bodies: 2, particles: 4, soft_contacts: 2 }
        shapes: [Plane]
    }
    const POINTS: [Vec3<f32>; 3] = [Vec3::ZERO, Vec3::X, Vec3::new(2.0, 0.0, 0.0)];
    const EDGES: Elements = Elements::Edges(&[[0, 1], [1, 2]]);
    const ROPE: soft::RestShape<f32> = soft::RestShape::new(&POINTS, EDGES, &EDGES.sides::<4>());
    let shapes =
        [SoftShape::constant(ROPE).unwrap(), SoftShape::rope(POINTS[0], POINTS[2], 2).unwrap()];
    assert_eq!(shapes[0].fingerprint(), shapes[1].fingerprint());

    let (floor, body) =
        (Body::stationary(instep::shapes::Shape::plane(Vec3::Y)), weighing(1.0).at(Vec3::Y * 0.2));
    let (mut small, mut heap) = (World::<f32, Small>::new(), Stage::<f32>(World::new()));
    small.add(floor.clone()).and(small.add_soft(&shapes[0], body)).unwrap();
    heap.add(floor);
    heap.add_soft(&shapes[1], body);
    assert!(matches!(
        small.add_soft(&shapes[0], body),
        Err(Error::Full { resource: Resource::Particles, needed: 6, .. })
    ));
    let refusal = (0..60).find_map(|_| small.step().map(|()| heap.0.step().unwrap()).err());
    assert!(
        matches!(refusal, Some(Error::Full { resource: Resource::SoftContacts, .. })),
        "{refusal:?}"
    );
    assert!(small.step_count() > 5 && small.hash() == heap.0.hash());

    let no_rigid: [instep::shapes::Geometry<f32>; 0] = [];
    let copy = instep::Snapshot::<f32, instep::Heap>::decode(
        &heap.0.to_bytes(),
        &(&no_rigid, &shapes[..1]),
    )
    .unwrap();
    assert_eq!(copy.world().hash(), small.hash());
}

#[test]
fn a_soft_body_is_drawn_and_picked_unless_it_is_hidden() {
    let mut stage = Stage::<f64>::new(0.0);
    let rope = stage.add_soft(
        &SoftShape::rope(Vec3::NEG_X, Vec3::X, 4).unwrap(),
        weighing(1.0).with_radius(0.05),
    );
    stage.0.pin(rope, 0, None).unwrap();
    let mut lines = Vec::new();
    stage.0.draw(&mut [], &mut |mark| {
        if matches!(mark, Mark::Soft { .. }) {
            mark.lines(0.1, |from, to| lines.push(from.distance(to)));
        }
    });
    assert_eq!(lines.len(), 4 + 3);
    assert_within(lines.iter().sum(), 2.3, 1e-9);

    let size = instep::math::Vec2::splat(100.0);
    let camera = Camera::perspective(Pose::from_position(Vec3::Z * 3.0), 1.0, size);
    let hit = stage.0.pick_soft(&camera, size / 2.0, Filter::SOLIDS).unwrap().unwrap();
    assert!((hit.body, hit.particle) == (rope, 2) && hit.point.distance(Vec3::Z * 0.05) < 1e-9);
    stage.add(Body::stationary(ball(0.2)).at(Vec3::Z));
    assert_eq!(stage.0.pick_soft(&camera, size / 2.0, Filter::SOLIDS), Ok(None));
}
