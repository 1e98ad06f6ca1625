//! The long form of the simulation test: `soak STEPS FIRST_SEED`. `cargo xtask soak` runs it.

use std::error::Error;

use instep::Heap;
use instep::math::{FastF32, Fixed};
use instep_rollback_tests::simulation::{Tally, run};

/// Each seed makes a run this long, so that a failure is quick to make again.
const RUN: u64 = 2_000;

fn main() -> Result<(), Box<dyn Error>> {
    let numbers: Vec<u64> =
        std::env::args().skip(1).map(|text| text.parse()).collect::<Result<_, _>>()?;
    let [steps, first_seed] = numbers[..] else {
        return Err("usage: soak STEPS FIRST_SEED".into());
    };
    let (mut tally, mut seed) = (Tally::default(), first_seed);
    while tally.steps < steps {
        let run = match seed % 8 {
            5 => run::<f32, Heap>,
            6 => run::<f64, Heap>,
            7 => run::<FastF32, Heap>,
            _ => run::<Fixed, Heap>,
        };
        let _culprit = Culprit(seed);
        tally += run(seed, RUN.min(steps - tally.steps));
        seed += 1;
        if seed % 50 == 0 {
            eprintln!("{} steps of {steps}", tally.steps);
        }
    }
    println!("every step matched: {tally:#?}");
    Ok(())
}

/// Names the seed when anything panics under it.
struct Culprit(u64);

impl Drop for Culprit {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("to see this again: cargo xtask soak --seed {} --steps {RUN}", self.0);
        }
    }
}
