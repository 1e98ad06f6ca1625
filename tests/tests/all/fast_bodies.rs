//! Nothing tunnels, and being swept costs a body neither its bounce nor its momentum.

use instep::ccd::{Motion, Options, Outcome, SweepError};
use instep::math::{Fixed, Pose, Quat, Real, Rng, Vec3};
use instep::shapes::{Geometry, Shape};
use instep::solver::Scalar;
use instep::{Body, BodyId, Collider, Error, Event, Filter, Heap, Joint, Layers, Locks, World};

use crate::generic::{block, real, vector, weightless};

macro_rules! in_every_scalar {
    ($(fn $name:ident() $body:block)*) => {$(
        #[test]
        fn $name() {
            fn check<R: Scalar>() $body
            check::<Fixed>();
            check::<f32>();
            check::<f64>();
        }
    )*};
}

fn ball<R: Real>(radius: f64) -> Collider<R> {
    Shape::sphere(real(radius)).into()
}

/// Adds a body that flies along X from this place on it.
fn fire<R: Scalar>(world: &mut World<R, Heap>, body: Body<R>, from: f64, speed: f64) -> BodyId {
    world.add(body.at(vector(from, 0.0, 0.0)).with_velocity(vector(speed, 0.0, 0.0))).unwrap()
}

fn run<R: Scalar>(world: &mut World<R, Heap>, steps: u32) {
    (0..steps).for_each(|_| world.step().unwrap());
}

/// A body's position and velocity along X.
fn along<R: Scalar>(world: &World<R, Heap>, id: BodyId) -> (f64, f64) {
    let body = world.body(id).unwrap();
    (body.position().x.to_f64(), body.velocity().x.to_f64())
}

/// Half the inner width of a cage, in metres.
const CAGE: f64 = 3.0;

fn walls<R: Real>() -> Vec<Body<R>> {
    let wall = |axis: usize, side: f64| {
        let half = Vec3::splat(CAGE + 0.01).with(axis, 0.005);
        let centre = Vec3::ZERO.with(axis, side * (CAGE + 0.005));
        Body::stationary(Shape::cuboid(half.map(real))).at(centre.map(real))
    };
    (0..3).flat_map(|axis| [wall(axis, -1.0), wall(axis, 1.0)]).collect()
}

/// A cube of 108 triangles, of which half face inward.
fn shell<R: Real>() -> Vec<Body<R>> {
    let (mut points, mut triangles) = (Vec::new(), Vec::new());
    for (axis, side) in (0..3).flat_map(|axis| [(axis, -CAGE), (axis, CAGE)]) {
        let first = points.len() as u32;
        for (u, v) in (0..16).map(|i| (i / 4, i % 4)) {
            let at = |i: u32| CAGE * (f64::from(i) / 1.5 - 1.0);
            let point = Vec3::splat(side).with((axis + 1) % 3, at(u)).with((axis + 2) % 3, at(v));
            points.push(point.map(real));
            if u < 3 && v < 3 {
                let corner = first + 4 * u + v;
                triangles
                    .extend([[corner, corner + 1, corner + 5], [corner, corner + 5, corner + 4]]);
            }
        }
    }
    vec![Body::stationary(Geometry::mesh(points, &triangles).unwrap())]
}

/// A body of 2 cm to 60 cm, with up to 1,000 m/s of speed and of surface speed.
fn projectile<R: Real>(rng: &mut Rng) -> Body<R> {
    let size = 0.02 * 15f64.powf(rng.unit());
    let half = Vec3::from_array([(); 3].map(|()| real::<R>(size * rng.range(0.25, 1.0))));
    let mut corners = |count| {
        let cloud: Vec<_> = (0..count).map(|_| rng.in_cube(0.4) + rng.direction() * 0.2).collect();
        let spikes = [[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]];
        let points = cloud.into_iter().chain(spikes.map(|spike| Vec3::from_array(spike) * 0.5));
        points.map(|point| (point * size).map(real)).collect::<Vec<_>>()
    };
    let (tetrahedron, lump) = (corners(0), corners(8));
    let geometry: Geometry<R> = match rng.below(7) {
        0 => Shape::sphere(half.x + half.x).into(),
        1 => Shape::capsule(half.x, half.y).into(),
        2 => Shape::cuboid(half).into(),
        3 => Shape::cylinder(half.x, half.y).into(),
        4 => Shape::cone(half.x, half.y).into(),
        5 => Geometry::hull(&tetrahedron).unwrap(),
        _ => Geometry::hull(&lump).unwrap(),
    };
    let reach = geometry.shape().reach().to_f64();
    let mut speed = || rng.direction() * (999.0 * rng.unit::<f64>().sqrt());
    let (velocity, spin) = (speed(), speed() / (1.5 * reach));
    // A member of a layer that it does not meet, so that many can share a cage.
    let collider =
        Collider::new(geometry).with_layers(Layers::new(2, 1)).with_restitution(real(rng.unit()));
    Body::dynamic(collider)
        .at(rng.in_cube(CAGE - 0.7).map(real))
        .rotated(rng.rotation::<f64>().map(real))
        .with_velocity(velocity.map(real))
        .with_angular_velocity(spin.map(real))
}

fn caged<R: Scalar>(cage: &[Body<R>], seed: u64) -> (World<R, Heap>, Vec<BodyId>) {
    let (mut world, mut rng) = (World::new(), Rng::new(seed));
    for wall in cage {
        world.add(wall.clone()).unwrap();
    }
    let shots = (0..10).map(|_| world.add(projectile(&mut rng)).unwrap()).collect();
    (world, shots)
}

fn none_gets_out<R: Scalar>(cage: &[Body<R>], count: u64) {
    let mut travelled = 0.0;
    for seed in 0..count / 10 {
        let (mut world, shots) = caged(cage, seed);
        let centre =
            |world: &World<R, Heap>, id| world.body(id).unwrap().centre_of_mass().map(R::to_f64);
        for step in 0..12 {
            let before: Vec<_> = shots.iter().map(|&id| centre(&world, id)).collect();
            world.step().unwrap();
            for (&id, before) in shots.iter().zip(before) {
                let centre = centre(&world, id);
                assert!(
                    centre.abs().max_element() < CAGE,
                    "{id} of seed {seed} in {} at step {step}",
                    R::NAME
                );
                travelled += centre.distance(before);
            }
        }
    }
    // Holding every body still would keep it in too.
    assert!(travelled > 2.0 * CAGE * count as f64, "{travelled} m in {}", R::NAME);
}

#[test]
fn ten_thousand_spinning_bodies_stay_in_a_box_of_thin_walls() {
    none_gets_out::<Fixed>(&walls(), 10_000);
    none_gets_out::<f32>(&walls(), 1_000);
}

#[test]
fn ten_thousand_spinning_bodies_stay_in_a_closed_mesh() {
    none_gets_out::<Fixed>(&shell(), 10_000);
    none_gets_out::<f32>(&shell(), 1_000);
}

#[test]
fn sweeps_depend_neither_on_the_tree_nor_on_where_the_scene_is() {
    let far = Vec3::splat(Fixed::from_int(500_000));
    let [mut plain, mut rebuilt, mut shifted] = [Vec3::ZERO, Vec3::ZERO, far].map(|shift| {
        let (mut world, mut rng) = (World::<Fixed, Heap>::new(), Rng::new(9));
        let paddle =
            Body::kinematic(block(0.02, 1.0, 1.0)).with_angular_velocity(vector(0.0, 40.0, 0.0));
        let shots = (0..40).map(|i| projectile(&mut rng).with_ccd(i % 2 == 0));
        let targets =
            (0..5).map(|i| Body::dynamic(ball(0.4)).at(vector(f64::from(i) - 2.0, 2.0, 0.0)));
        for mut body in shell().into_iter().chain([paddle]).chain(shots).chain(targets) {
            body.pose.position += shift;
            world.add(body).unwrap();
        }
        world
    });
    for _ in 0..30 {
        rebuilt.rebuild_broad_phase();
        [&mut plain, &mut rebuilt, &mut shifted].into_iter().for_each(|world| run(world, 1));
        assert_eq!(plain.hash(), rebuilt.hash());
        for (near, away) in plain.bodies().zip(shifted.bodies()) {
            assert_eq!(
                (near.position() + far, near.rotation()),
                (away.position(), away.rotation())
            );
        }
    }
}

in_every_scalar! {
    fn a_swept_ball_keeps_its_bounce() {
        let mut world = weightless::<R>();
        world.add(Body::stationary(block(0.005, 5.0, 5.0).with_restitution(R::HALF))).unwrap();
        let shot = fire(&mut world, Body::dynamic(ball(0.02).with_restitution(R::HALF)), -7.0, 600.0);
        run(&mut world, 1);
        // Of the 10 m that it would go, it is left with half of those after the first 6.975.
        assert!((along(&world, shot).0 + 0.025 + 3.025 / 2.0).abs() < 1e-3);
        assert!((along(&world, shot).1 + 300.0).abs() < 3.0);
    }

    fn a_bullet_hands_its_momentum_to_a_dynamic_plate() {
        for (ccd, plate_speed, expected) in [(true, 0.0, 100.0), (true, 0.1, 100.075), (true, -40.0, 70.0), (false, 0.0, 100.0)] {
            let mut world = weightless::<R>();
            let plate = fire(&mut world, Body::dynamic(block(0.01, 1.0, 1.0).with_mass(real(3.0))), 0.0, plate_speed);
            fire(&mut world, Body::dynamic(ball(0.02).with_mass(R::ONE)).with_ccd(ccd), -11.0, 400.0);
            run(&mut world, 8);
            assert!((along(&world, plate).1 - expected).abs() < 0.5, "{:?}", along(&world, plate));
        }
    }

    fn a_kinematic_wall_drives_bodies_before_it() {
        for speed in [0.0, 300.0] {
            let mut world = weightless::<R>();
            let wall = fire(&mut world, Body::kinematic(block(0.005, 2.0, 2.0)), 9.0, -200.0);
            let shot = fire(&mut world, Body::dynamic(ball(0.05)), 0.0, speed);
            for _ in 0..10 {
                run(&mut world, 1);
                assert!(along(&world, shot).0 < along(&world, wall).0);
            }
            assert!(along(&world, shot).1 < -199.0);
        }
    }

    fn a_fast_slide_loses_no_ground_on_any_floor() {
        let slick = |collider: Collider<R>| collider.with_friction(R::ZERO);
        let tile = |x: f64, half: f64| Body::stationary(slick(block(half, 0.5, 2.0))).at(vector(x, -0.5, 0.0));
        let points = (0..122).map(|i| vector(f64::from(i / 2) - 5.0, 0.0, f64::from(i % 2 * 4 - 2)));
        let strip: Vec<_> = (0..120).map(|i| [i, i + 1 + i % 2, i + 2 - i % 2]).collect();
        let mesh = Body::stationary(slick(Geometry::mesh(points.collect(), &strip).unwrap().into()));
        let plane = Body::stationary(slick(Shape::plane(Vec3::Y).into()));
        let tiles = (0..60).map(|x| tile(f64::from(x), 0.5)).collect();
        for floor in [vec![tile(0.0, 90.0)], vec![plane], vec![mesh], tiles] {
            for shape in [ball(0.1), block(0.1, 0.1, 0.1), Shape::cylinder(real(0.1), real(0.2)).into()] {
                let mut world = World::<R, Heap>::new();
                for body in &floor {
                    world.add(body.clone()).unwrap();
                }
                let slider = Body::dynamic(slick(shape)).at(vector(0.0, 0.1, 0.0));
                let slider = world.add(slider.with_velocity(vector(100.0, 0.0, 0.0))).unwrap();
                run(&mut world, 30);
                assert!((along(&world, slider).0 - 50.0).abs() < 0.05, "{:?}", along(&world, slider));
            }
        }
    }

    fn a_heavy_body_does_not_push_a_light_one_through_a_wall() {
        let mut world = weightless::<R>();
        world.add(Body::stationary(block(0.005, 5.0, 5.0))).unwrap();
        let light = fire(&mut world, Body::dynamic(block(0.05, 0.05, 0.05).with_mass(R::ONE)), -0.06, 0.0);
        let ram = Body::dynamic(block(0.3, 0.3, 0.3).with_mass(real(1000.0))).with_ccd(true);
        let ram = fire(&mut world, ram, -5.0, 200.0);
        for _ in 0..40 {
            run(&mut world, 1);
            assert!(along(&world, light).0 < 0.0 && along(&world, ram).0 < 0.0);
        }
    }

    fn jointed_limbs_are_kept_from_passing_through_and_from_parting() {
        for speed in [8.0, 300.0] {
            let mut world = weightless::<R>();
            world.add(Body::stationary(block(0.005, 5.0, 5.0))).unwrap();
            let limbs = [-1.04, -0.64].map(|x| fire(&mut world, Body::dynamic(block(0.2, 0.05, 0.05)), x, speed));
            world.add_joint(Joint::ball(limbs, vector(-0.84, 0.0, 0.0))).unwrap();
            for _ in 0..4 {
                run(&mut world, 1);
                let [thigh, shin] = limbs.map(|limb| along(&world, limb).0);
                assert!(thigh < 0.0 && shin < 0.0 && (shin - thigh - 0.4).abs() < 0.001);
            }
        }
    }

    fn a_spinning_blade_stops_at_a_post() {
        let mut world = weightless::<R>();
        world.add(Body::stationary(block(0.01, 0.01, 1.0)).at(vector(0.6, 0.6, 0.0))).unwrap();
        let blade = Body::dynamic(block(1.0, 0.01, 0.05).with_friction(R::ZERO)).with_angular_velocity(vector(0.0, 0.0, 90.0));
        let axle = Locks { linear: [true; 3], angular: [false; 3] };
        let blade = world.add(blade.with_locks(axle)).unwrap();
        run(&mut world, 1);
        let angle = world.body(blade).unwrap().rotation().angle_between(Quat::IDENTITY).to_f64();
        // The corner of the post is 0.8486 m out at 0.7687 rad, and the blade is 1 cm thick each way.
        assert!((angle - (0.7687 - 0.01 / 0.8486)).abs() < 2e-3, "{angle}");
    }

    fn a_one_way_platform_stops_fast_bodies_from_above_only() {
        for (height, passes) in [(3.0, false), (-3.0, true)] {
            let mut world = weightless::<R>();
            world.add(Body::stationary(block(2.0, 0.01, 2.0).as_one_way())).unwrap();
            let shot = Body::dynamic(ball(0.05)).at(vector(0.0, height, 0.0));
            let shot = world.add(shot.with_velocity(vector(0.0, -100.0 * height, 0.0))).unwrap();
            run(&mut world, 4);
            assert_eq!(world.body(shot).unwrap().velocity().length() > real(299.0), passes);
        }
    }

    fn a_fast_body_and_a_thin_sensor_meet_once_whichever_moves() {
        for (height, sensor_speed, shot_speed) in [(0.0, 0.0, 500.0), (0.0, -500.0, 0.0), (0.0, -250.0, 250.0), (1.1, 0.0, 500.0)] {
            let mut world = weightless::<R>();
            let gate = Body::kinematic(block(0.001, 1.0, 1.0).as_sensor()).at(vector(12.0, height, 0.0));
            world.add(gate.with_velocity(vector(sensor_speed, 0.0, 0.0))).unwrap();
            let shot = fire(&mut world, Body::dynamic(ball(0.02)), 0.0, shot_speed);
            let mut seen = String::new();
            for _ in 0..5 {
                run(&mut world, 1);
                seen.extend(world.events().iter().filter_map(|event| match event {
                    Event::SensorEntered(overlap) if overlap.other.body() == shot => Some('('),
                    Event::SensorLeft(_) => Some(')'),
                    _ => None,
                }));
            }
            assert_eq!(seen, if height == 0.0 { "()" } else { "" });
            assert!((along(&world, shot).0 - shot_speed / 12.0).abs() < 1e-3);
        }
    }

    fn a_shape_cast_finds_the_first_collider_that_its_filter_admits() {
        let mut world = weightless::<R>();
        let [near, far] = [4.0, 8.0].map(|x| fire(&mut world, Body::stationary(block(0.5, 1.0, 1.0)), x, 0.0));
        let (probe, start, pace) = (Shape::sphere(R::HALF), Pose::IDENTITY, vector(2.0, 0.0, 0.0));
        let cast = |max_time, filter| world.cast_shape(&probe, start, pace, max_time, filter);

        let hit = cast(R::MAX, Filter::SOLIDS).unwrap().unwrap();
        assert!(hit.collider.body() == near && (hit.time.to_f64() - 1.5).abs() < 1e-4);
        assert!(hit.point.abs_diff_eq(vector(3.5, 0.0, 0.0), real(1e-3)) && hit.normal.x < real(-0.999));
        assert_eq!(cast(R::MAX, Filter::SOLIDS.without_body(near)).unwrap().unwrap().collider.body(), far);
        assert_eq!(cast(R::ONE, Filter::SOLIDS), Ok(None));
        assert_eq!(cast(-R::ONE, Filter::SOLIDS), Err(Error::Sweep(SweepError::MaxTime)));

        // An upright rod reaches the near wall only by turning, once its core reaches 3.4 m.
        let (rod, turning) = (Shape::capsule(real(3.45), real(0.1)), Motion::still(start).spinning(Vec3::Z, Vec3::ZERO));
        let swept = world.sweep_shape(&rod, &turning, &Options::until(R::TWO), Filter::SOLIDS).unwrap();
        let Some((collider, Outcome::Hit(impact))) = swept else { panic!("{swept:?}") };
        assert!(collider.body() == near && (impact.time.to_f64() - (3.4f64 / 3.45).asin()).abs() < 0.01);
    }
}
