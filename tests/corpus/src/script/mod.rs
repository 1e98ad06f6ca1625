//! Every kind of change, with arguments that do not depend on the simulation.
//!
//! The tests hold each stored replay against these calls, so a step that a release has recorded
//! must stay as it is. Add new steps at the end, in a file of their own. Make the last of them cause
//! every event again, since only the last two steps are listed.

mod extended;
mod rigid;

use instep::{Error, Heap, Scalar, Snapshot, World};

/// How many steps the script has.
pub const STEPS: u64 = 40;

/// Makes the changes that come before a step, counted from 0. `start` is the world before them all.
pub fn act<R: Scalar>(
    world: &mut World<R, Heap>,
    start: &Snapshot<R, Heap>,
    step: u64,
) -> Result<(), Error> {
    match step {
        ..24 => rigid::act(world, start, step),
        24.. => extended::act(world, step),
    }
}
