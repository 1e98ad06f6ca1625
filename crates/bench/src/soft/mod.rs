//! Soft bodies: the time of a step in Instep and in Rapier, on one thread, with each one's error.

mod ours;
mod rapier;

use std::time::Duration;

use instep_math::{Fixed, Vec3};

use crate::frame::{Bench, print_row, time};

type Point = Vec3<f64>;

/// In 1/s, of every particle.
const DAMPING: f64 = 3.0;
/// Steps that each engine takes in its turn, and the turns.
const TURN: usize = 20;
const TURNS: usize = 9;

/// A square of cloth that is dropped on a ball at the origin.
struct Cloth;

impl Cloth {
    const PARTICLES: usize = 64;
    const SIDE: f64 = 2.0;
    const HEIGHT: f64 = 0.6;
    const MASS: f64 = 1.0;
    const RADIUS: f64 = 0.005;
    const BALL: f64 = 0.5;
}

/// A cube of 1 m and 5,000 tetrahedra, with no Poisson's ratio, that hangs by its top face.
struct Solid;

impl Solid {
    const CELLS: usize = 10;
    const MASS: f64 = 1000.0;
}

#[derive(Clone, Copy)]
enum Scene {
    Cloth,
    /// With its Young's modulus.
    Solid(f64),
}

trait Engine {
    fn step(&mut self);
    fn points(&self) -> Vec<Point>;
    /// Where it is known.
    fn bytes(&self) -> Option<usize> {
        None
    }
}

impl Scene {
    /// Says how far the `points` are from right, given where they were at `rest`.
    fn error(self, rest: &[Point], points: &[Point]) -> String {
        match self {
            Self::Cloth => {
                let count = Cloth::PARTICLES;
                let along = (0..rest.len())
                    .filter(|index| index % count > 0)
                    .map(|index| [index - 1, index]);
                let threads = along.chain((count..rest.len()).map(|index| [index - count, index]));
                let stretch = |[a, b]: [usize; 2]| {
                    points[a].distance(points[b]) / rest[a].distance(rest[b]) - 1.0
                };
                let stretch = threads.map(stretch).fold(0.0, f64::max) * 100.0;
                let depth =
                    points.iter().map(|point| Cloth::BALL - point.length()).fold(0.0, f64::max)
                        * 1e3;
                format!("stretches {stretch:.1}%, sinks in {depth:.1} mm")
            }
            // ρ g L² / (2 E)
            Self::Solid(modulus) => {
                let bottom = rest.iter().zip(points).filter(|(rest, _)| rest.y < -0.499);
                let sags: Vec<_> = bottom.map(|(rest, now)| rest.y - now.y).collect();
                let ratio = sags.iter().sum::<f64>()
                    / sags.len() as f64
                    / (Solid::MASS * 9.81 / (2.0 * modulus));
                format!("sag off by {:.1}%", (ratio - 1.0) * 100.0)
            }
        }
    }
}

fn race(name: &str, scene: Scene) {
    let engines: [(_, Box<dyn Engine>); _] = [
        ("rapier f32", Box::new(rapier::load(scene))),
        ("instep f32", Box::new(ours::load::<f32>(scene))),
        ("instep fixed", Box::new(ours::load::<Fixed>(scene))),
    ];
    let mut runners = engines.map(|(name, engine)| (name, engine.points(), engine, Duration::ZERO));
    for _ in 0..TURNS {
        for (_, _, engine, taken) in &mut runners {
            *taken += time(|| (0..TURN).for_each(|_| engine.step()));
        }
    }
    for (contestant, rest, engine, taken) in &runners {
        let bytes = engine.bytes().map(|bytes| format!("; {} B a particle", bytes / rest.len()));
        let note = scene.error(rest, &engine.points()) + &bytes.unwrap_or_default();
        let (seconds, ratio) =
            (taken.as_secs_f64() / (TURN * TURNS) as f64, taken.div_duration_f64(runners[0].3));
        print_row(name, contestant, seconds, Some(ratio), &note);
    }
}

pub fn run(bench: &Bench) {
    let scenes = [
        ("soft/cloth", Scene::Cloth),
        ("soft/solid-100kPa", Scene::Solid(1e5)),
        ("soft/solid-1MPa", Scene::Solid(1e6)),
    ];
    scenes
        .into_iter()
        .filter(|(name, _)| bench.wants(name))
        .for_each(|(name, scene)| race(name, scene));
}
