//! A pass over the contacts on several threads: the batches of a colour side by side, and a barrier
//! after each colour. No two of a colour move the same body, so this gives the bits of one thread.
//!
//! Safe Rust cannot see that, so for the length of a pass the velocities live in atomic words. A job
//! copies those of a few batches to slots of its own, runs the usual kernel, and copies them back. The
//! barriers order all of it, so the atomics are relaxed, and compile to plain loads and stores.

use alloc::vec::Vec;
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};

use instep_threads::{Items, Jobs, Workers};

use super::ContactScratch;
use crate::colour::Layout;
use crate::dispatch::Pass;
use crate::lanes::LANES;
use crate::scalar::Word;
use crate::scratch::{BodyScratch, Velocity};
use crate::settings::LaneWidth;
use crate::tuning::nanoseconds;

/// Batches whose bodies are fetched together, so that the waits for another core's cache overlap.
const STRIDE: usize = 4;
/// A job between two barriers may be this many times shorter than one that needs a call of the pool.
const BARRIERS_A_CALL: usize = 8;

/// A body's velocity, in a cache line of its own.
#[derive(Default)]
#[repr(align(64))]
struct SharedVelocity([AtomicU64; 6]);

/// By slot. It lasts for a step.
#[derive(Default)]
pub(crate) struct SharedVelocities(Vec<SharedVelocity>);

/// What it takes to share out a pass.
pub struct Sharing<'a> {
    pub(crate) velocities: &'a mut SharedVelocities,
    pub(crate) layout: &'a Layout,
    pub(crate) workers: Workers<'a>,
}

/// A word that fits an atomic once or twice.
pub(crate) trait Packed: Word {
    const EACH: usize = size_of::<u64>() / size_of::<Self>();

    fn to_raw(self) -> u64;
    /// From the low bits.
    fn from_raw(bits: u64) -> Self;
}

macro_rules! packed {
    ($($word:ty as $bits:ty),*) => {$(
        impl Packed for $word {
            #[inline(always)]
            fn to_raw(self) -> u64 {
                <$bits>::from_ne_bytes(self.to_ne_bytes()).into()
            }

            #[inline(always)]
            fn from_raw(bits: u64) -> Self {
                Self::from_ne_bytes((bits as $bits).to_ne_bytes())
            }
        }
    )*};
}

packed!(i32 as u32, f32 as u32, f64 as u64);

impl SharedVelocity {
    #[inline(always)]
    fn store<W: Packed>(&self, velocity: &Velocity<W>) {
        for (cell, words) in self.0.iter().zip(velocity[..6].chunks_exact(W::EACH)) {
            cell.store(words.iter().rfold(0, |bits, word| bits << 32 | word.to_raw()), Relaxed);
        }
    }

    #[inline(always)]
    fn load<W: Packed>(&self, velocity: &mut Velocity<W>) {
        for (cell, words) in self.0.iter().zip(velocity[..6].chunks_exact_mut(W::EACH)) {
            let bits = cell.load(Relaxed);
            words
                .iter_mut()
                .zip([bits, bits >> 32])
                .for_each(|(word, bits)| *word = W::from_raw(bits));
        }
    }
}

/// Returns the batches that it has left: all of them, or none.
pub(crate) fn share<'b, W: Packed>(
    pass: (Pass, LaneWidth),
    mut batches: &'b mut [ContactScratch<W>],
    bodies: &mut [BodyScratch<W>],
    Sharing { velocities: SharedVelocities(velocities), layout, workers }: Sharing<'_>,
) -> &'b mut [ContactScratch<W>] {
    let is_idle =
        |scratch: &mut ContactScratch<W>| scratch.batch().is_none_or(|it| !it.needs.bounce);
    // Copying the velocities out and back takes about two calls of the pool.
    if workers.part_size(batches.len(), nanoseconds::BATCH / 2).is_none()
        || pass.0 == Pass::Restitution && batches.iter_mut().all(is_idle)
    {
        return batches;
    }
    velocities.resize_with(bodies.len(), SharedVelocity::default);
    let (velocities, slots) = (&**velocities, &*bodies);
    let size =
        |count, each| workers.part_size(count, each * BARRIERS_A_CALL).unwrap_or(count).max(1);

    let (mut jobs, part) = (Jobs::default(), size(slots.len(), nanoseconds::SLOT));
    for (shared, slots) in velocities.chunks(part).zip(slots.chunks(part)) {
        jobs.push(move |_| {
            shared.iter().zip(slots).for_each(|(shared, slot)| shared.store(&slot.velocity))
        });
    }
    let mut start = 0;
    for end in layout.ends() {
        let colour = batches.take_first(end - core::mem::replace(&mut start, end));
        jobs.barrier();
        for part in colour.chunks_mut(size(colour.len(), nanoseconds::BATCH)) {
            jobs.push(move |_| solve(pass, part, slots, velocities));
        }
    }
    jobs.run(workers);

    workers.for_each((bodies, velocities), nanoseconds::SLOT, |(slots, shared)| {
        slots.iter_mut().zip(shared).for_each(|(slot, shared)| shared.load(&mut slot.velocity));
    });
    batches
}

/// Solves batches of one colour. Of the `slots` it reads all but the velocities.
fn solve<W: Packed>(
    (pass, width): (Pass, LaneWidth),
    batches: &mut [ContactScratch<W>],
    slots: &[BodyScratch<W>],
    velocities: &[SharedVelocity],
) {
    let mut own = [BodyScratch::EMPTY; STRIDE * 2 * LANES];
    for few in batches.chunks_mut(STRIDE) {
        // The batches name the job's own slots for a while.
        let mut named = [0; STRIDE * 2 * LANES];
        for (number, slot) in slots_of(few).enumerate().take(named.len()) {
            named[number] = core::mem::replace(slot, number as u32) as usize;
        }
        for (own, slot) in own.iter_mut().zip(named) {
            let (Some(shared), Some(slot)) = (velocities.get(slot), slots.get(slot)) else {
                continue;
            };
            shared.load(&mut own.velocity);
            match pass {
                Pass::Relax => own.substep_velocity = slot.substep_velocity,
                Pass::Restitution => own.initial = slot.initial,
                Pass::WarmStart | Pass::Solve => {}
            }
        }
        W::contact_pass(pass, width, few, &mut own);
        for ((place, own), slot) in slots_of(few).zip(&own).zip(named) {
            *place = slot as u32;
            // Slot 0 stands still, and every thread reads it.
            if let Some(shared) = velocities.get(slot).filter(|_| slot != 0) {
                shared.store(&own.velocity);
            }
        }
    }
}

fn slots_of<W: Word>(batches: &mut [ContactScratch<W>]) -> impl Iterator<Item = &mut u32> {
    batches
        .iter_mut()
        .filter_map(ContactScratch::batch)
        .flat_map(|batch| batch.slots.as_flattened_mut())
}
