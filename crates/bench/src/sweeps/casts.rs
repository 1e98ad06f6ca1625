//! Casts of one shape at another, beside Parry's.

use std::hint::black_box;

use instep::ccd::{self, Motion, Moving, Options, Outcome, SweepError};
use instep::shapes::{Geometry, Shape};
use instep_math::{Fixed, Pose, Real, Rng, Vec3};
use parry3d::math::{Pose as PeerPose, Rotation, Vector};
use parry3d::query::{NonlinearRigidMotion, ShapeCastOptions, cast_shapes, cast_shapes_nonlinear};
use parry3d::shape::SharedShape;

use crate::frame::Bench;

const SHOTS: usize = 2_000;

/// A shape that flies at a still one from 4 m away, and usually hits it.
struct Shot {
    target: Pose<f64>,
    start: Pose<f64>,
    velocity: Vec3<f64>,
    spin: Vec3<f64>,
}

fn shots() -> Vec<Shot> {
    let mut rng = Rng::new(2);
    let mut shot = || {
        let start = Pose::new(rng.direction() * 4.0, rng.rotation());
        let velocity = (rng.in_cube(1.2) - start.position) * 2.0;
        Shot {
            target: Pose::from_rotation(rng.rotation()),
            start,
            velocity,
            spin: rng.direction() * 3.0,
        }
    };
    (0..SHOTS).map(|_| shot()).collect()
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Sphere,
    Capsule,
    Triangle,
    Cuboid,
    Cylinder,
    Hull,
}

const CORNERS: [Vec3<f64>; 3] =
    [Vec3::new(-1.0, 0.0, -1.0), Vec3::new(0.0, 0.0, 1.0), Vec3::new(1.0, 0.0, -1.0)];
const HALF: Vec3<f64> = Vec3::new(0.4, 0.5, 0.6);

fn cloud() -> Vec<Vec3<f64>> {
    let mut rng = Rng::new(3);
    (0..32).map(|_| rng.direction() * 0.6).collect()
}

fn own<R: Real>(vector: Vec3<f64>) -> Vec3<R> {
    vector.map(R::saturating_from_f64)
}

fn peer(vector: Vec3<f64>) -> Vector {
    Vector::from_array(own(vector).to_array())
}

impl Kind {
    fn own<R: Real>(self) -> Geometry<R> {
        let (half, [a, b, c]) = (own::<R>(HALF), CORNERS.map(own));
        match self {
            Self::Sphere => Shape::sphere(half.y).into(),
            Self::Capsule => Shape::capsule(half.y, half.x).into(),
            Self::Triangle => Shape::triangle(a, b, c).into(),
            Self::Cuboid => Shape::cuboid(half).into(),
            Self::Cylinder => Shape::cylinder(half.y, half.x).into(),
            Self::Hull => {
                Geometry::hull(&cloud().into_iter().map(own).collect::<Vec<_>>()).expect("a volume")
            }
        }
    }

    fn peer(self) -> SharedShape {
        let (half, [a, b, c]) = (peer(HALF), CORNERS.map(peer));
        match self {
            Self::Sphere => SharedShape::ball(half.y),
            Self::Capsule => SharedShape::capsule_y(half.y, half.x),
            Self::Triangle => SharedShape::triangle(a, b, c),
            Self::Cuboid => SharedShape::cuboid(half.x, half.y, half.z),
            Self::Cylinder => SharedShape::cylinder(half.y, half.x),
            Self::Hull => {
                SharedShape::convex_hull(&cloud().into_iter().map(peer).collect::<Vec<_>>())
                    .expect("a volume")
            }
        }
    }
}

type Method<R> = fn(&Moving<R>, &Moving<R>, &Options<R>) -> Result<Outcome<R>, SweepError>;

/// The work of casting every shot, which returns the sum of the times of impact.
fn own_casts<R: Real>(method: Method<R>, kinds: [Kind; 2], spins: bool) -> impl Fn() -> f64 {
    let pose =
        |pose: Pose<f64>| Pose::new(own(pose.position), pose.rotation.map(R::saturating_from_f64));
    let prepare = |shot: &Shot| {
        let spin = if spins { own(shot.spin) } else { Vec3::ZERO };
        (pose(shot.target), pose(shot.start), own(shot.velocity), spin)
    };
    let (shots, [a, b]): (Vec<_>, _) =
        (shots().iter().map(prepare).collect(), kinds.map(Kind::own::<R>));
    move || {
        let (a, b) = (a.shape(), b.shape());
        let cast = |&(target, start, velocity, spin): &(_, _, _, _)| {
            let flight = Motion::linear(start, velocity).spinning(spin, Vec3::ZERO);
            let (a, b) = (Moving::new(&a, Motion::still(target)), Moving::new(&b, flight));
            method(&a, &b, &Options::until(R::ONE)).ok()?.time()
        };
        shots.iter().filter_map(cast).map(R::to_f64).sum()
    }
}

fn peer_casts(kinds: [Kind; 2], spins: bool) -> impl Fn() -> f64 {
    let pose = |pose: Pose<f64>| {
        let rotation = Rotation::from_array(pose.rotation.map(|part| part as f32).to_array());
        PeerPose::from_parts(peer(pose.position), rotation)
    };
    let prepare =
        |shot: &Shot| (pose(shot.target), pose(shot.start), peer(shot.velocity), peer(shot.spin));
    let (shots, [a, b]): (Vec<_>, _) =
        (shots().iter().map(prepare).collect(), kinds.map(Kind::peer));
    move || {
        let cast = |&(target, start, velocity, spin): &(_, _, _, _)| {
            if spins {
                let still = NonlinearRigidMotion::constant_position(target);
                let flight = NonlinearRigidMotion::new(start, Vector::ZERO, velocity, spin);
                cast_shapes_nonlinear(&still, &*a, &flight, &*b, 0.0, 1.0, true).ok()?
            } else {
                let options = ShapeCastOptions::with_max_time_of_impact(1.0);
                cast_shapes(&target, Vector::ZERO, &*a, &start, velocity, &*b, options).ok()?
            }
        };
        shots.iter().filter_map(cast).map(|hit| f64::from(hit.time_of_impact)).sum()
    }
}

fn keep(work: &impl Fn() -> f64) -> impl FnMut() {
    move || _ = black_box(work())
}

pub fn run(bench: &Bench) {
    use Kind::{Capsule, Cuboid, Cylinder, Hull, Sphere, Triangle};
    let pairs = [
        [Sphere; 2],
        [Triangle, Sphere],
        [Triangle, Capsule],
        [Cuboid; 2],
        [Cuboid, Cylinder],
        [Hull; 2],
    ];
    for (motion, spins) in [("linear", false), ("spin", true)] {
        for kinds @ [a, b] in pairs {
            let peer = peer_casts(kinds, spins);
            let single = own_casts::<f32>(ccd::time_of_impact, kinds, spins);
            let fixed = own_casts::<Fixed>(ccd::time_of_impact, kinds, spins);
            for sum in [single(), fixed()] {
                assert!((sum / peer() - 1.0).abs() < 0.02, "the casts found different hits");
            }
            bench.compare(
                &format!("sweep/{motion}/{a:?}-{b:?}").to_lowercase(),
                SHOTS,
                &mut [
                    ("parry f32", &mut keep(&peer)),
                    ("instep f32", &mut keep(&single)),
                    ("instep fixed", &mut keep(&fixed)),
                ],
            );
        }
    }
    let method = |method: Method<f32>| own_casts(method, [Triangle, Capsule], false);
    bench.compare(
        "sweep/methods",
        SHOTS,
        &mut [
            ("linear", &mut keep(&method(ccd::linear_sweep))),
            ("closed form", &mut keep(&method(ccd::closed_form))),
            ("conservative", &mut keep(&method(ccd::conservative_advancement))),
            ("bilateral", &mut keep(&method(ccd::bilateral_advancement))),
            ("swept spheres", &mut keep(&method(ccd::swept_spheres))),
        ],
    );
}
