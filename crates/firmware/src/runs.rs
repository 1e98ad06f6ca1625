//! Measured runs of the [arm's](crate::arm) control loops. Each logs what it cost, and stops.

use defmt::{info, unwrap};
use instep_ik::Outcome;
use instep_math::{Digest, Real, Rng, lit};

use crate::arm::moves::{Draughtsman, RUN, Retargeter};
use crate::arm::{Controller, LAP, Task};
use crate::{Meter, Number, finish};

/// One lap of the circle.
pub fn draw_circle(task: Task) -> ! {
    let mut controller = unwrap!(Controller::<Number>::new(task));
    run(LAP, |meter| (Some(unwrap!(meter.measure(|| controller.tick()))), controller.command()))
}

/// Lines and arcs.
pub fn draw_strokes() -> ! {
    let mut made = Draughtsman::<Number>::new();
    let controller = unwrap!(made.as_mut());
    run(RUN, |meter| (Some(unwrap!(meter.measure(|| controller.tick()))), controller.command()))
}

/// A new target and new limits in every tick.
pub fn chase_targets() -> ! {
    // Borrowed where it is, since a move would leave a second copy on the stack.
    let mut made = Retargeter::<Number>::new();
    let (controller, mut rng) = (unwrap!(made.as_mut()), Rng::new(1));
    run(RUN, |meter| {
        let order = controller.random_order(&mut rng);
        unwrap!(meter.measure(|| controller.tick(&order)));
        (None, controller.command())
    })
}

/// A tick gives the outcome of its tracking, if it does any, and its command to the motors.
///
/// Inlined, so that the ticks reuse the stack that making the controller took.
#[inline(always)]
fn run(
    ticks: i32,
    mut tick: impl FnMut(&mut Meter) -> (Option<Outcome<Number>>, [[Number; 6]; 2]),
) -> ! {
    let (mut meter, mut digest, mut worst) = (Meter::start(), Digest::new(), None);
    for count in 1..=ticks {
        let (outcome, command @ [angles, torques]) = tick(&mut meter);
        if let Some(outcome) = outcome {
            defmt::assert!(outcome.solved, "tick {} missed: {}", count, outcome);
            worst = Some(Real::max(worst.unwrap_or_default(), outcome.position_error));
        }
        digest.add(&command);
        if count % (ticks / 5) == 0 {
            let milli = |value: Number| (value * lit!(Number, 1000)).to_int();
            info!("{} ms: {} mrad, {} mN m", count, angles.map(milli), torques.map(milli));
        }
    }
    if let Some(worst) = worst {
        info!("worst error: {} nm", (worst * lit!(Number, 1e9)).to_int());
    }
    info!("hash: {=u64:016x}", digest.finish());
    meter.report();
    finish()
}
