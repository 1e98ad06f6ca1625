//! Chooses an instruction set, and runs a pass of a kernel with it.
//!
//! The entry points are not generic, so each kernel is compiled once, here, and not again in
//! every crate that steps a world.

use crate::contact::{ContactBatch, ContactScratch, impact, kernel};
use crate::lanes::{Lanes, Single};
use crate::scalar::Word;
use crate::scratch::BodyScratch;
use crate::settings::LaneWidth;

/// One walk over the constraints.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    WarmStart,
    Solve,
    Relax,
    Restitution,
}

/// The kernels of one word.
pub trait Kernels: Sized {
    /// Unless `width` is [`LaneWidth::One`], no two lanes of a batch may move the same body.
    fn contact_pass(
        pass: Pass,
        width: LaneWidth,
        batches: &mut [ContactScratch<Self>],
        bodies: &mut [BodyScratch<Self>],
    );

    /// Resolves collisions one at a time.
    fn collide(batches: &mut [ContactScratch<Self>], bodies: &mut [BodyScratch<Self>]);
}

/// Work on a batch that can be done at any width.
trait Job<W: Word>: Copy {
    fn run<L: Lanes<Word = W>>(
        self,
        access: L::Access,
        batch: &mut ContactBatch<W>,
        bodies: &mut [BodyScratch<W>],
    );
}

macro_rules! jobs {
    ($($job:ident => $module:ident::$pass:ident,)*) => {$(
        #[derive(Clone, Copy)]
        struct $job;

        impl<W: Word> Job<W> for $job {
            #[inline(always)]
            fn run<L: Lanes<Word = W>>(
                self,
                access: L::Access,
                batch: &mut ContactBatch<W>,
                bodies: &mut [BodyScratch<W>],
            ) {
                $module::$pass::<L>(access, batch, bodies);
            }
        }
    )*};
}

jobs! {
    WarmStart => kernel::warm_start,
    Solve => kernel::solve,
    Relax => kernel::relax,
    Restitution => impact::rebound,
    Collide => impact::collide,
}

#[inline(never)]
fn one_by_one<W: Word, J: Job<W>>(
    job: J,
    batches: &mut [ContactScratch<W>],
    bodies: &mut [BodyScratch<W>],
) {
    for batch in batches.iter_mut().filter_map(ContactScratch::batch) {
        for lane in 0..if cfg!(lanes) { batch.needs.lanes.into() } else { 1 } {
            job.run::<Single<W>>(lane, batch, bodies);
        }
    }
}

#[cfg(not(lanes))]
fn run<W: Word, J: Job<W>>(
    job: J,
    _: LaneWidth,
    batches: &mut [ContactScratch<W>],
    bodies: &mut [BodyScratch<W>],
) {
    one_by_one(job, batches, bodies);
}

#[cfg(lanes)]
use vector::run;

#[cfg(lanes)]
mod vector {
    use fearless_simd::Level;

    use super::{BodyScratch, ContactScratch, Job, LaneWidth, one_by_one};
    use crate::lanes::wide::{Instructions, Widens};

    pub(super) fn run<W: Widens, J: Job<W>>(
        job: J,
        width: LaneWidth,
        batches: &mut [ContactScratch<W>],
        bodies: &mut [BodyScratch<W>],
    ) {
        let level = Level::try_detect().unwrap_or(Level::baseline());
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if let (LaneWidth::Widest, Some(avx2)) = (width, level.as_avx2()) {
            return all_at_once(job, avx2, batches, bodies);
        }
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let baseline = level.as_sse2();
        #[cfg(target_arch = "aarch64")]
        let baseline = level.as_neon();
        #[cfg(target_arch = "wasm32")]
        let baseline = level.as_wasm_simd128();
        match baseline {
            Some(simd) if width != LaneWidth::One => all_at_once(job, simd, batches, bodies),
            _ => one_by_one(job, batches, bodies),
        }
    }

    #[inline(never)]
    fn all_at_once<W: Widens, J: Job<W>, S: Instructions>(
        job: J,
        simd: S,
        batches: &mut [ContactScratch<W>],
        bodies: &mut [BodyScratch<W>],
    ) {
        simd.vectorize(
            #[inline(always)]
            || {
                for batch in batches.iter_mut().filter_map(ContactScratch::batch) {
                    job.run::<W::Lanes<S>>(simd, batch, bodies);
                }
            },
        );
    }
}

macro_rules! kernels {
    ($($word:ty),*) => {$(
        impl Kernels for $word {
            fn contact_pass(
                pass: Pass,
                width: LaneWidth,
                batches: &mut [ContactScratch<Self>],
                bodies: &mut [BodyScratch<Self>],
            ) {
                match pass {
                    Pass::WarmStart => run(WarmStart, width, batches, bodies),
                    Pass::Solve => run(Solve, width, batches, bodies),
                    Pass::Relax => run(Relax, width, batches, bodies),
                    Pass::Restitution => run(Restitution, width, batches, bodies),
                }
            }

            fn collide(batches: &mut [ContactScratch<Self>], bodies: &mut [BodyScratch<Self>]) {
                one_by_one(Collide, batches, bodies);
            }
        }
    )*};
}

kernels!(i32, f32, f64);
