//! The tallest stack and the largest ratio of masses that hold, and how a heavy body lands on a light
//! one, in `Fixed`. These repeat exactly.

use instep::fixed::{Body, Collider, Number, Shape, World, vec3};
use instep::math::{Real, Vec3};

use crate::frame::Bench;

const SIDES: [f64; 5] = [0.01, 0.1, 1.0, 10.0, 100.0];
const SUBSTEPS: [u32; 3] = [4, 8, 16];
const HEIGHTS: [u32; 14] = [2, 3, 4, 6, 8, 10, 15, 20, 25, 30, 40, 60, 80, 100];
const RATIOS: [u32; 9] = [3, 10, 30, 100, 300, 1_000, 3_000, 10_000, 30_000];

pub fn run(bench: &Bench) {
    if bench.wants("limits/stack") {
        table("limits/stack", &HEIGHTS, |height| vec![1; height as usize]);
    }
    if bench.wants("limits/ratio") {
        table("limits/ratio", &RATIOS, |ratio| vec![1, ratio]);
    }
    if bench.wants("limits/landing") {
        for ratio in [1, 3, 10, 100] {
            let rise = rebound(ratio) * 100.0;
            println!("{:<24} {ratio:>3} times as heavy: rises {rise:.0} cm", "limits/landing");
        }
    }
}

/// Prints the last of `trials` before one that fails, for each size and count of substeps.
fn table(name: &str, trials: &[u32], weights: impl Fn(u32) -> Vec<u32>) {
    for side in SIDES {
        let best = SUBSTEPS.map(|substeps| {
            let held = trials.iter().take_while(|&&trial| holds(side, substeps, &weights(trial)));
            held.last().unwrap_or(&1)
        });
        println!("{name:<24} cubes of {side:>4} m: {best:?} at {SUBSTEPS:?} substeps");
    }
}

/// Drops a cube of 10 cm from 1 m on to a lighter one, without restitution. Returns how far it rises.
fn rebound(ratio: u32) -> f64 {
    let (mut world, number) = (ground(4), Number::saturating_from_f64);
    let cube = |mass: u32, height| {
        let collider = Collider::new(Shape::cuboid(Vec3::splat(number(0.05))));
        Body::dynamic(collider.with_mass(number(mass.into()))).at(Vec3::Y * number(height))
    };
    let [_, heavy] = [cube(1, 0.05), cube(ratio, 1.15)].map(|body| world.add(body).unwrap());
    let heights = (0..120).map(|_| {
        world.step().unwrap();
        world.body(heavy).unwrap().position().y.to_f64() - 0.15
    });
    heights.skip_while(|&height| height > 0.01).fold(0.0, f64::max)
}

fn ground(substeps: u32) -> World {
    let mut world = World::new();
    world
        .update_settings(|settings| (settings.sleep, settings.substeps) = (false, substeps))
        .unwrap();
    world.add(Body::stationary(Shape::cuboid(vec3!(500, 1, 500))).at(Vec3::NEG_Y)).unwrap();
    world
}

/// Stacks cubes of these relative weights, each set off by 1% of a side in turn. The stack holds if
/// in 20 s its top moves less than a quarter of a side.
fn holds(side: f64, substeps: u32, weights: &[u32]) -> bool {
    let (mut world, number) = (ground(substeps), Number::saturating_from_f64);
    let cube = Shape::cuboid(Vec3::splat(number(side / 2.0)));
    let stacked = weights.iter().zip(0..).map(|(&weight, level)| {
        let place = Vec3::new(0.01 * f64::from(level % 2), f64::from(level) + 0.5, 0.0) * side;
        let body = Body::dynamic(Collider::new(cube).with_mass(number(weight.into())));
        (world.add(body.at(place.map(number))).unwrap(), place.map(number))
    });
    let Some((top, start)) = stacked.collect::<Vec<_>>().pop() else { return false };
    (0..1200).all(|_| {
        world.step().unwrap();
        world.body(top).unwrap().position().distance(start) < number(side / 4.0)
    })
}
