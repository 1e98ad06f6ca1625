//! Whole worlds: the time of a step in Instep and in Rapier, on one thread.

mod crowd;
#[cfg(feature = "c")]
mod from_c;
mod ours;
mod rapier;
mod resimulation;
mod rollback;
mod scenes;
#[cfg(feature = "threads")]
pub mod threads;

use std::time::Duration;

use instep_math::{Fixed, Pose};

use crate::frame::{Bench, print_row, time};
use ours::Instep;
use scenes::{Link, Point, Quality, Scene};

/// Steps that each engine takes in its turn: enough to warm the caches, and few enough that all
/// meet the same state of the machine.
const TURN: usize = 20;

trait Engine {
    fn step(&mut self);
    /// The pose and velocity of one of the scene's parts.
    fn state(&self, part: usize) -> (Pose<f64>, Point);
}

struct Runner {
    name: &'static str,
    engine: Box<dyn Engine>,
    taken: Duration,
    widest_gap: f64,
}

impl Runner {
    fn new(name: &'static str, engine: impl Engine + 'static) -> Self {
        Self { name, engine: Box::new(engine), taken: Duration::ZERO, widest_gap: 0.0 }
    }

    fn step(&mut self, scene: &Scene) {
        self.taken += time(|| self.engine.step());
        for link in &scene.links {
            let [first, second] = link.parts.map(|part| {
                let anchor = scene.parts[part].pose.inverse_transform_point(link.frame.position);
                self.engine.state(part).0.transform_point(anchor)
            });
            self.widest_gap = self.widest_gap.max(first.distance(second));
        }
    }

    fn quality(&self, scene: &Scene) -> String {
        let last = scene.parts.len() - 1;
        let sag = scene.parts[last].pose.position.y - self.engine.state(last).0.position.y;
        let speeds: f64 = (0..=last).map(|part| self.engine.state(part).1.length()).sum();
        let moving = scene.parts.iter().filter(|part| !part.is_static).count();
        match scene.quality {
            Quality::Sag => format!("top sinks {:.1} mm", sag * 1e3),
            Quality::Calm => {
                format!("mean speed at the end {:.2} mm/s", speeds / moving as f64 * 1e3)
            }
            Quality::Gap => format!("widest joint gap {:.1} mm", self.widest_gap * 1e3),
            Quality::Turn(angle) => {
                let errors = scene.links.iter().map(|link| (self.angle(scene, link) - angle).abs());
                let [gap, error] = [self.widest_gap, errors.fold(0.0, f64::max)].map(|x| x * 1e3);
                format!("widest joint gap {gap:.1} mm, worst motor off by {error:.1} mrad")
            }
            Quality::Drive => {
                let ups =
                    scene.cars.iter().map(|car| self.engine.state(car.part).0.rotation * Point::Y);
                let upright = ups.filter(|up| up.y > 0.9).count();
                format!(
                    "mean speed at the end {:.2} m/s, {upright} upright",
                    speeds / moving as f64
                )
            }
            Quality::Stand => {
                let (mut sag, mut speed) = (0.0_f64, 0.0_f64);
                for (index, part) in scene.parts.iter().enumerate() {
                    let (pose, velocity) = self.engine.state(index);
                    sag = sag.max((part.pose.position.y - pose.position.y) * 1e3);
                    speed = speed.max(velocity.length() * 1e3);
                }
                format!("sinks at most {sag:.1} mm, greatest speed at the end {speed:.2} mm/s")
            }
        }
    }

    /// How far a hinge has turned, up to half a turn.
    fn angle(&self, scene: &Scene, link: &Link) -> f64 {
        let [first, second] = link.parts.map(|part| {
            self.engine.state(part).0.rotation
                * scene.parts[part].pose.inv_mul(&link.frame).rotation
        });
        let turn = first.inv_mul(second);
        2.0 * (turn.x / turn.w).atan()
    }
}

/// Prints a row for each engine, and returns their names and ratios to Rapier.
fn race(name: &str, scene: &Scene) -> Vec<(&'static str, f64)> {
    let mut runners = [
        Runner::new("rapier f32", rapier::Rapier::load(scene)),
        Runner::new("instep f32", Instep::<f32>::load(scene)),
        Runner::new("instep fixed", Instep::<Fixed>::load(scene)),
    ];
    let [untimed, timed] = scene.steps;
    for runner in &mut runners {
        (0..untimed).for_each(|_| runner.engine.step());
    }
    for _ in 0..timed / TURN {
        for runner in &mut runners {
            (0..TURN).for_each(|_| runner.step(scene));
        }
    }
    let report = |runner: &Runner| {
        let ratio = runner.taken.div_duration_f64(runners[0].taken);
        let seconds = runner.taken.as_secs_f64() / timed as f64;
        print_row(name, runner.name, seconds, Some(ratio), &runner.quality(scene));
        (runner.name, ratio)
    };
    runners.iter().map(report).collect()
}

type Named = (&'static str, fn() -> Scene);

const SCENES: [Named; 11] = [
    ("world/pyramid20", || scenes::pyramid(20)),
    ("world/pyramid50", || scenes::pyramid(50)),
    ("world/pile", scenes::pile),
    ("world/chains", scenes::chains),
    ("world/hulls", scenes::hull_pile),
    ("world/ragdolls", scenes::ragdolls),
    ("world/motors", scenes::motors),
    ("world/quadrupeds", scenes::quadrupeds),
    ("world/cars", || scenes::cars(true)),
    ("world/flat-cars", || scenes::cars(false)),
    ("world/sleepers", scenes::sleepers),
];

pub fn run(bench: &Bench) {
    rollback::run(bench);
    resimulation::run(bench);
    #[cfg(feature = "c")]
    from_c::run(bench);
    crowd::run(bench);
    let wanted = SCENES.iter().filter(|(name, _)| bench.wants(name));
    let races: Vec<_> = wanted.map(|(name, scene)| race(name, &scene())).collect();
    if races.len() > 1 {
        for (engine, (name, _)) in races[0].iter().enumerate().skip(1) {
            let ratios = || races.iter().map(|race| race[engine].1);
            let mean = (ratios().map(f64::ln).sum::<f64>() / races.len() as f64).exp();
            let worst = ratios().fold(0.0, f64::max);
            println!("{name}: geometric mean {mean:.2}x, worst scene {worst:.2}x");
        }
    }
}
