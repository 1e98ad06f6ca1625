//! One measured lap of the [arm's](crate::arm) circle.

use defmt::{info, unwrap};
use instep_math::{Digest, Real, lit};

use crate::arm::{Controller, LAP, Task};
use crate::{Meter, Number, finish};

/// Runs the lap, logs what it cost, and stops.
pub fn draw_circle(task: Task) -> ! {
    let mut controller = unwrap!(Controller::<Number>::new(task));
    let (mut meter, mut digest, mut worst) = (Meter::start(), Digest::new(), Number::ZERO);
    for tick in 1..=LAP {
        let outcome = unwrap!(meter.measure(|| controller.tick()));
        defmt::assert!(outcome.solved, "tick {} missed: {}", tick, outcome);
        worst = Real::max(worst, outcome.position_error);

        let command @ [angles, torques] = controller.command();
        digest.add(&command);
        if tick % 100 == 0 {
            let milli = |value: Number| (value * lit!(Number, 1000)).to_int();
            info!("{} ms: {} mrad, {} mN m", tick, angles.map(milli), torques.map(milli));
        }
    }
    info!("worst error: {} nm", (worst * lit!(Number, 1e9)).to_int());
    info!("hash: {=u64:016x}", digest.finish());
    meter.report();
    finish()
}
