//! The narrow phase beside Parry: random hulls of 32 vertices, and a cold manifold of two cuboids.

use std::hint::black_box;

use instep::narrowphase::{Proximity, contact, distance, epa, manifold};
use instep::shapes::{Geometry, Part, Shape, ShapeKinds};
use instep_math::{Fixed, Pose, Quat, Real, Rng, Vec3};
use parry3d::math as peer;
use parry3d::query::details::contact_manifold_cuboid_cuboid;
use parry3d::query::{self, ContactManifold};
use parry3d::shape::{ConvexPolyhedron, Cuboid};

use crate::frame::Bench;

const HULLS: usize = 64;
const PAIRS: usize = 4096;
/// Metres; what a world uses.
const MARGIN: f32 = 0.02;

pub fn run(bench: &Bench) {
    let rng = &mut Rng::new(1);
    let clouds: Vec<Vec<Vec3<f64>>> =
        (0..HULLS).map(|_| (0..32).map(|_| rng.direction()).collect()).collect();
    let mut placed = |near, far| -> Vec<_> {
        (0..PAIRS)
            .map(|_| Pose::new(rng.direction() * rng.range(near, far), rng.rotation()))
            .collect()
    };
    let (apart, overlapping, tumbling) = (placed(2.1, 4.0), placed(0.5, 1.5), placed(0.9, 1.2));
    let stacked: Vec<_> = (0..PAIRS)
        .map(|_| {
            let turn = rng.in_cube(0.003).with(1, rng.range(-3.0, 3.0));
            let rotation =
                Quat::from_rotation_y(turn.y) * Quat::from_scaled_axis(turn.with(1, 0.0));
            Pose::new(rng.in_cube(0.4).with(1, 0.998), rotation)
        })
        .collect();

    for (name, task, poses) in [
        ("narrow/hull-distance", Task::Distance, &apart),
        ("narrow/hull-penetration", Task::Penetration, &overlapping),
        ("narrow/cuboids-stacked", Task::Manifold, &stacked),
        ("narrow/cuboids-tumbling", Task::Manifold, &tumbling),
    ] {
        let mut parry = parry(task, &clouds, poses);
        let (mut single, mut fixed) =
            (instep::<f32>(task, &clouds, poses), instep::<Fixed>(task, &clouds, poses));
        let mean = parry();
        for found in [single(), fixed()] {
            assert!(
                (found - mean).abs() < 2e-3,
                "{name}: mean distance {found}, but Parry's is {mean}"
            );
        }
        bench.compare(
            name,
            PAIRS,
            &mut [
                ("parry3d", &mut || _ = black_box(parry())),
                ("instep f32", &mut || _ = black_box(single())),
                ("instep fixed", &mut || _ = black_box(fixed())),
            ],
        );
    }
}

#[derive(Clone, Copy)]
enum Task {
    Distance,
    Penetration,
    Manifold,
}

/// Which two hulls make the pair of this index.
fn pick<T>(hulls: &[T], index: usize) -> (&T, &T) {
    (&hulls[index % HULLS], &hulls[index / HULLS % HULLS])
}

/// Work that answers every pair and gives the mean distance, to show that all did the same job.
fn instep<R: Real>(
    task: Task,
    clouds: &[Vec<Vec3<f64>>],
    poses: &[Pose<f64>],
) -> impl FnMut() -> f64 + use<R> {
    let real = R::saturating_from_f64;
    let hull = |cloud: &Vec<Vec3<f64>>| {
        let points: Vec<_> = cloud.iter().map(|point| point.map(real)).collect();
        Geometry::hull(&points).expect("points on a sphere have a hull")
    };
    let hulls: Vec<_> = clouds.iter().map(hull).collect();
    let poses: Vec<_> = poses
        .iter()
        .map(|pose| Pose::new(pose.position.map(real), pose.rotation.map(real)))
        .collect();
    let (cube, margin) = (Part::whole(Shape::cuboid(Vec3::splat(R::HALF))), real(MARGIN.into()));
    let mut memory = vec![epa::Slot::EMPTY; 128];
    move || {
        let home = black_box(Pose::IDENTITY);
        let distances = poses.iter().enumerate().map(|(index, pose)| {
            let (a, b) = pick(&hulls, index);
            match task {
                Task::Distance => distance(&a.shape(), &home, &b.shape(), pose).ok(),
                Task::Penetration => {
                    contact(&a.shape(), &home, &b.shape(), pose, R::ZERO, &mut memory)
                        .ok()?
                        .map(|found| black_box(found).distance)
                }
                Task::Manifold => match black_box(&manifold(
                    ShapeKinds::ALL,
                    black_box(&cube),
                    black_box(&cube),
                    pose,
                    margin,
                )) {
                    Proximity::Touching(found) => Some(found.separation().min(R::ZERO)),
                    Proximity::Apart(_) => None,
                },
            }
        });
        distances.flatten().sum::<R>().to_f64() / PAIRS as f64
    }
}

fn parry(
    task: Task,
    clouds: &[Vec<Vec3<f64>>],
    poses: &[Pose<f64>],
) -> impl FnMut() -> f64 + use<> {
    let vector =
        |vector: &Vec3<f64>| peer::Vector::from_array(vector.map(|value| value as f32).to_array());
    let hull = |cloud: &Vec<Vec3<f64>>| {
        let points: Vec<_> = cloud.iter().map(vector).collect();
        ConvexPolyhedron::from_convex_hull(&points).expect("points on a sphere have a hull")
    };
    let hulls: Vec<_> = clouds.iter().map(hull).collect();
    let pose = |pose: &Pose<f64>| {
        let rotation =
            peer::Rotation::from_array(pose.rotation.map(|value| value as f32).to_array());
        peer::Pose::from_parts(vector(&pose.position), rotation)
    };
    let poses: Vec<_> = poses.iter().map(pose).collect();
    let cube = Cuboid::new(peer::Vector::splat(0.5));
    let mut found = ContactManifold::<(), ()>::new();
    move || {
        let home = black_box(peer::Pose::IDENTITY);
        let distances = poses.iter().enumerate().map(|(index, pose)| {
            let (a, b) = pick(&hulls, index);
            match task {
                Task::Distance => {
                    query::distance(&home, a, pose, b).ok().map(|found| found.distance)
                }
                Task::Penetration => {
                    query::contact(&home, a, pose, b, 0.0).ok()?.map(|found| black_box(found).dist)
                }
                Task::Manifold => {
                    // Emptied, so that it is cold but keeps its allocation.
                    found.clear();
                    contact_manifold_cuboid_cuboid(
                        pose,
                        black_box(&cube),
                        black_box(&cube),
                        MARGIN,
                        &mut found,
                    );
                    Some(
                        black_box(&found)
                            .points
                            .iter()
                            .fold(0.0, |least, point| point.dist.min(least)),
                    )
                }
            }
        });
        f64::from(distances.flatten().sum::<f32>()) / PAIRS as f64
    }
}
