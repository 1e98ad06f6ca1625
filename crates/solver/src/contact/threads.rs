//! A pass over the contacts on several threads: the batches of a colour side by side, and a barrier
//! after each colour. No two of a colour move the same body, so this gives the bits of one thread.
//!
//! Safe Rust cannot see that, so for the length of a pass the velocities live in atomic words. A job
//! copies those of a few batches to slots of its own, runs the usual kernel, and copies them back. The
//! barriers order all of it, so the atomics are relaxed, and compile to plain loads and stores.

use alloc::vec::Vec;
use core::array::from_fn;
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};

use instep_threads::{Items, Jobs, Runs, Workers};

use super::ContactScratch;
use super::graph::Edge;
use crate::colour::Layout;
use crate::context::StepContext;
use crate::dispatch::Pass;
use crate::lanes::LANES;
use crate::scalar::{Scalar, Word};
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

/// The edge of every active contact, or of none if sharing does not pay. Colouring must go in order, but
/// most of its time would be spent waiting for the contacts and their bodies.
pub(super) fn find_edges<R: Scalar>(context: &mut StepContext<'_, '_, R>) -> Vec<Edge> {
    let StepContext {
        bodies,
        slots,
        clock,
        has_links,
        contacts,
        active_contacts: active,
        workers,
        ..
    } = context;
    let each = nanoseconds::BATCH / LANES;
    let mut edges = Vec::new();
    if workers.part_size(active.len(), each).is_some() {
        edges.resize(active.len(), Edge::IDLE);
        workers.map_with(
            (&mut *edges, *active),
            each,
            (contacts, |(_, indices), ask| indices.iter().copied().for_each(ask)),
            |(edges, indices), contacts, _| {
                for (edge, &index) in edges.iter_mut().zip(indices) {
                    let Some(contact) = contacts.get_mut(index) else { continue };
                    *edge =
                        Edge::of(contact, (bodies, slots), clock, *has_links).unwrap_or(Edge::IDLE);
                    contact.set_group(edge.group);
                }
            },
            |()| (),
        );
    }
    edges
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
    for ends in layout.ends() {
        let mut classes = ends.map(|end| end - start).into_iter();
        let colour = batches.take_first(ends[ends.len() - 1] - start);
        let (part, count) = (size(colour.len(), nanoseconds::BATCH), colour.len());
        let mut colour = Runs::cut(colour, &mut classes);
        jobs.barrier();
        for _ in 0..count.div_ceil(part) {
            let part = colour.take_first(part);
            jobs.push(move |_| solve(pass, part, slots, velocities));
        }
        start += count;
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
    mut runs: Runs<'_, ContactScratch<W>>,
    slots: &[BodyScratch<W>],
    velocities: &[SharedVelocity],
) {
    let (mut own, mut names) =
        ([[BodyScratch::EMPTY; 2 * LANES]; STRIDE], [[0; 2 * LANES]; STRIDE]);
    for few in runs.iter_mut().flat_map(|run| run.chunks_mut(STRIDE)) {
        for (place, batch) in few.iter_mut().filter_map(ContactScratch::batch).enumerate() {
            // The batch names the job's own slots for a while.
            names[place].copy_from_slice(batch.slots.as_flattened());
            batch.slots =
                from_fn(|side| from_fn(|lane| ((2 * place + side) * LANES + lane) as u32));
        }
        let count = few.len() * 2 * LANES;
        let (own, named) = (own.as_flattened_mut(), &names.as_flattened()[..count]);
        for (own, &slot) in own.iter_mut().zip(named) {
            velocities.get(slot as usize).inspect(|shared| shared.load(&mut own.velocity));
        }
        let pairs = own
            .iter_mut()
            .zip(named)
            .filter_map(|(own, &slot)| Some((own, slots.get(slot as usize)?)));
        match pass {
            Pass::Relax => {
                pairs.for_each(|(own, slot)| own.substep_velocity = slot.substep_velocity)
            }
            Pass::Restitution => pairs.for_each(|(own, slot)| own.initial = slot.initial),
            Pass::WarmStart | Pass::Solve => {}
        }
        W::contact_pass(pass, width, few, own);
        // Slot 0 stands still, and every thread reads it. Two jobs may both store a kinematic body, but only
        // the sign of a zero can differ, and no result keeps that.
        for (own, &slot) in own.iter().zip(named).filter(|(_, slot)| **slot != 0) {
            velocities.get(slot as usize).inspect(|shared| shared.store(&own.velocity));
        }
        for (batch, names) in few.iter_mut().filter_map(ContactScratch::batch).zip(&names) {
            batch.slots.as_flattened_mut().copy_from_slice(names);
        }
    }
}
