//! Nothing catches on an inner edge, and real edges still stop things.

use std::f64::consts::FRAC_PI_2;

use instep::shapes::{Geometry, Shape};
use instep::{Body, BodyId, BodyKind, Collider, Heap, Scalar, World};
use instep_math::{Fixed, Pose, Quat, Real, Vec2, Vec3};

pub(crate) fn real<R: Real>(value: f64) -> R {
    R::from_f64(value).unwrap()
}

pub(crate) fn vector<R: Real>(x: f64, y: f64, z: f64) -> Vec3<R> {
    Vec3::new(x, y, z).map(real)
}

fn slick<R: Real>(geometry: impl Into<Geometry<R>>) -> Collider<R> {
    Collider::new(geometry).with_friction(R::ZERO)
}

fn cuboid<R: Real>(x: f64, y: f64, z: f64) -> Shape<'static, R> {
    Shape::cuboid(vector(x, y, z))
}

/// Ways to build a floor at height 0 from pieces of one metre.
#[derive(Clone, Copy, Debug)]
enum Floor {
    Tiles,
    HullTiles,
    MeshTiles,
    Colliders,
    Compound,
    DynamicCompound,
    Mesh,
    HeightField,
}

impl Floor {
    const ALL: [Self; 8] = [
        Self::Tiles,
        Self::HullTiles,
        Self::MeshTiles,
        Self::Colliders,
        Self::Compound,
        Self::DynamicCompound,
        Self::Mesh,
        Self::HeightField,
    ];

    /// From -6 to 6 along X, and from -2 to 2 along Z.
    fn lay<R: Scalar>(self, world: &mut World<R, Heap>) {
        let centres = (0..48)
            .map(|index| vector::<R>(f64::from(index / 4) - 5.5, -0.5, f64::from(index % 4) - 1.5));
        let cube = Geometry::from(cuboid(0.5, 0.5, 0.5));
        let corners = [0, 1, 2, 3, 4, 5, 6, 7]
            .map(|bits| Vec3::new(1, 2, 4).map(|bit| real::<R>(f64::from(bits / bit % 2) - 0.5)));
        let hull = Geometry::hull(&corners).unwrap();
        let compound = || {
            Geometry::compound(
                centres.clone().map(|centre| (centre.into(), cube.clone())).collect(),
            )
            .unwrap()
        };
        let field = Geometry::height_field(vec![R::ZERO; 13 * 5], 13, Vec2::ONE).unwrap();
        let tiles = |tile: Geometry<R>| {
            centres.clone().map(|centre| Body::stationary(slick(tile.clone())).at(centre)).collect()
        };
        let bodies: Vec<Body<R>> = match self {
            Self::Tiles => tiles(cube.clone()),
            Self::HullTiles => tiles(hull),
            Self::MeshTiles => {
                let Shape::Hull(hull) = hull.shape() else { unreachable!() };
                let triangles: Vec<_> =
                    hull.triangles().map(|corners| corners.map(u32::from)).collect();
                tiles(Geometry::mesh(hull.vertices().into(), &triangles).unwrap())
            }
            Self::Colliders => {
                let body = world.add(Body::new(BodyKind::Static)).unwrap();
                for centre in centres {
                    world.add_collider(body, slick(cube.clone()).at(centre)).unwrap();
                }
                return;
            }
            Self::Compound => vec![Body::stationary(slick(compound()))],
            Self::DynamicCompound => vec![
                Body::dynamic(slick(compound())).with_mass(real(1e9)).with_gravity_scale(R::ZERO),
            ],
            Self::Mesh => {
                let shape = field.shape();
                let vertices: Vec<_> = (0..96)
                    .flat_map(|index| match shape.part(index).unwrap().shape {
                        Shape::Triangle(triangle) => triangle.points,
                        _ => unreachable!(),
                    })
                    .collect();
                let triangles: Vec<_> =
                    (0..96).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
                vec![Body::stationary(slick(Geometry::mesh(vertices, &triangles).unwrap()))]
            }
            Self::HeightField => vec![Body::stationary(slick(field))],
        };
        for body in bodies {
            world.add(body).unwrap();
        }
    }
}

/// Each with its name, its rotation and the height of its origin at rest.
fn riders<R: Real>() -> [(&'static str, Geometry<R>, Quat<R>, f64); 8] {
    let (upright, lying) = (Quat::IDENTITY, Quat::from_rotation_x(real(FRAC_PI_2)));
    let (half, radius) = (real(0.4), real(0.3));
    let tent = [
        (-0.4, -0.2, -0.3),
        (0.4, -0.2, -0.3),
        (0.5, -0.2, 0.3),
        (-0.4, -0.2, 0.3),
        (0.0, 0.2, 0.0),
    ];
    [
        ("cube", cuboid(0.5, 0.5, 0.5).into(), upright, 0.5),
        ("turned box", cuboid(0.7, 0.2, 0.3).into(), Quat::from_rotation_y(R::HALF), 0.2),
        ("ball", Shape::sphere(radius).into(), upright, 0.3),
        ("capsule", Shape::capsule(half, radius).into(), lying, 0.3),
        ("drum", Shape::cylinder(radius, half).into(), upright, 0.3),
        ("log", Shape::cylinder(half, radius).into(), lying, 0.3),
        ("cone", Shape::cone(radius, half).into(), upright, 0.3),
        ("tent", Geometry::hull(&tent.map(|(x, y, z)| vector(x, y, z))).unwrap(), upright, 0.2),
    ]
}

/// Steps, and gives the highest that the body's origin comes.
fn run<R: Scalar>(world: &mut World<R, Heap>, body: BodyId, steps: u32) -> f64 {
    let heights = (0..steps).map(|_| {
        world.step().unwrap();
        world.body(body).unwrap().position().y.to_f64()
    });
    heights.fold(f64::MIN, f64::max)
}

fn every_shape_glides_over_every_floor<R: Scalar>() {
    let mut faults = Vec::new();
    for floor in Floor::ALL {
        for (index, (name, geometry, rotation, height)) in riders::<R>().into_iter().enumerate() {
            for (velocity, is_added_first) in
                [([5.3, 0.0], index % 2 == 0), ([1.9, 0.7], index % 2 == 1)]
            {
                let (mut world, velocity) =
                    (World::<R, Heap>::new(), vector(velocity[0], 0.0, velocity[1]));
                let rider = Body::dynamic(slick(geometry.clone())).at(vector(-4.5, height, 0.0));
                let rider = rider.rotated(rotation).with_velocity(velocity);
                let first = is_added_first.then(|| world.add(rider.clone()).unwrap());
                floor.lay(&mut world);
                let rider = first.unwrap_or_else(|| world.add(rider).unwrap());
                let hop = run(&mut world, rider, 90) - height;
                let lost = world.body(rider).unwrap().velocity().distance(velocity).to_f64();
                if hop > 0.001 || lost > 0.02 {
                    faults.push(format!(
                        "{name} on {floor:?} at {velocity:.1}: hops {hop:.4} m, loses {lost:.3} m/s"
                    ));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_shape_glides_over_every_floor_in_fixed_point() {
    every_shape_glides_over_every_floor::<Fixed>();
}

#[test]
fn every_shape_glides_over_every_floor_in_floats() {
    every_shape_glides_over_every_floor::<f32>();
}

/// A world of tiles, with an obstacle at x = 0 and a body sliding toward it.
fn approach(
    obstacle: Body<Fixed>,
    rider: Geometry<Fixed>,
    height: f64,
    speed: f64,
) -> (World<Fixed, Heap>, BodyId) {
    let mut world = World::new();
    Floor::Tiles.lay(&mut world);
    world.add(obstacle).unwrap();
    let rider = Body::dynamic(slick(rider)).at(vector(-1.5, height, 0.0));
    let rider = world.add(rider.with_velocity(vector(speed, 0.0, 0.0))).unwrap();
    (world, rider)
}

#[test]
fn a_kerb_of_three_millimetres_stops_a_box() {
    let kerb = Body::stationary(slick(cuboid(1.0, 0.5, 2.0))).at(vector(1.0, -0.497, 0.0));
    let (mut world, rider) = approach(kerb, cuboid(0.5, 0.1, 0.5).into(), 0.1, 1.0);
    run(&mut world, rider, 120);
    assert!(world.body(rider).unwrap().position().x < real(-0.49));
}

#[test]
fn a_wall_stops_a_blade_that_meets_it_at_floor_level() {
    let wall = Body::stationary(slick(cuboid(0.5, 1.0, 2.0))).at(vector(0.5, 1.0, 0.0));
    let outline = [(-0.5, 0.0), (0.5, 0.0), (-0.5, 0.2)];
    let corners: Vec<_> =
        outline.iter().flat_map(|&(x, y)| [-0.3, 0.3].map(|z| vector(x, y, z))).collect();
    let (mut world, rider) = approach(wall, Geometry::hull(&corners).unwrap(), 0.0, 1.0);
    run(&mut world, rider, 120);
    assert!(world.body(rider).unwrap().position().x < real(-0.495));
}

#[test]
fn a_box_rides_up_a_ramp_that_starts_flush_with_the_floor() {
    let outline = [(0.0, 0.0), (5.0, 0.0), (5.0, 0.75)];
    let corners: Vec<_> =
        outline.iter().flat_map(|&(x, y)| [-2.0, 2.0].map(|z| vector(x, y, z))).collect();
    let slope = Geometry::mesh(corners.clone(), &[[0, 1, 5], [0, 5, 4]]).unwrap();
    for ramp in [Geometry::hull(&corners).unwrap(), slope] {
        for speed in [2.0, 2.37, 3.0] {
            let (mut world, rider) = approach(
                Body::stationary(slick(ramp.clone())),
                cuboid(0.3, 0.1, 0.3).into(),
                0.1,
                speed,
            );
            let (climb, expected) =
                (run(&mut world, rider, 200) - 0.1, speed * speed / (2.0 * 9.81));
            assert!((0.9..1.05).contains(&(climb / expected)), "climbs {climb} m of {expected}");
        }
    }
}

#[test]
fn a_plank_and_a_ball_rest_across_gaps() {
    let mut world = World::<Fixed, Heap>::new();
    for x in [-0.55, 0.55] {
        world.add(Body::stationary(cuboid(0.5, 0.5, 2.0)).at(vector(x, -0.5, 0.0))).unwrap();
    }
    let plank = Body::dynamic(cuboid(0.9, 0.02, 0.2)).rotated(Quat::from_rotation_z(real(0.01)));
    let plank = world.add(plank.at(vector(0.1, 0.04, 1.0))).unwrap();
    let ball = Body::dynamic(Shape::sphere(real(0.13))).at(vector(0.01, 0.14, -1.0));
    let ball = world.add(ball).unwrap();
    run(&mut world, ball, 240);
    for (id, height) in [(plank, 0.02), (ball, 0.12)] {
        let body = world.body(id).unwrap();
        assert!(
            body.is_asleep() && (body.position().y.to_f64() - height).abs() < 5e-4,
            "{}",
            body.position()
        );
    }
}

#[test]
fn a_sled_of_many_pieces_glides_over_a_stud() {
    let mut world = World::<Fixed, Heap>::new();
    world.add(Body::stationary(slick(cuboid(1.3, 0.5, 1.0))).at(vector(0.0, -0.5, 0.0))).unwrap();
    let slats = (-3..=3).map(|x| {
        (Pose::from_position(vector(f64::from(x) * 0.5, 0.0, 0.0)), cuboid(0.25, 0.1, 0.5).into())
    });
    let sled = Body::dynamic(slick(Geometry::compound(slats.collect()).unwrap()));
    let sled =
        world.add(sled.at(vector(-1.0, 0.1, 0.0)).with_velocity(vector(1.1, 0.0, 0.0))).unwrap();
    run(&mut world, sled, 100);
    assert!(world.body(sled).unwrap().velocity().abs_diff_eq(vector(1.1, 0.0, 0.0), real(0.01)));
}
