//! Chooses an instruction set, and runs a pass of a kernel with it.
//!
//! The entry points are not generic, so each kernel is compiled once, here, and not again in
//! every crate that steps a world.

use crate::contact::{ContactScratch, kernel};
use crate::joint::pivot::{self, Pivots};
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
    Bounce,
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

    fn pivot_pass(
        pass: Pass,
        width: LaneWidth,
        batch: &mut Pivots<Self>,
        bodies: &mut [BodyScratch<Self>],
    );
}

/// A batch, of which only the first lanes may be in use.
trait Filled {
    fn lanes(&self) -> u8;
}

impl<W> Filled for ContactScratch<W> {
    fn lanes(&self) -> u8 {
        self.needs.lanes
    }
}

impl<W> Filled for Pivots<W> {
    fn lanes(&self) -> u8 {
        self.lanes
    }
}

/// Work on batches that can be done at any width.
trait Job<W: Word> {
    type Batch: Filled;

    fn run<L: Lanes<Word = W>>(
        access: L::Access,
        batch: &mut Self::Batch,
        bodies: &mut [BodyScratch<W>],
    );
}

macro_rules! jobs {
    ($batch:ident: $($job:ident => $module:ident::$pass:ident($($extra:expr)?)),*) => {$(
        struct $job;

        impl<W: Word> Job<W> for $job {
            type Batch = $batch<W>;

            #[inline(always)]
            fn run<L: Lanes<Word = W>>(
                access: L::Access,
                batch: &mut Self::Batch,
                bodies: &mut [BodyScratch<W>],
            ) {
                $module::$pass::<L>(access, batch, bodies $(, $extra)?);
            }
        }
    )*};
}

jobs!(ContactScratch:
    WarmStart => kernel::warm_start(),
    Solve => kernel::solve(),
    Relax => kernel::relax(),
    Bounce => kernel::bounce()
);
jobs!(Pivots:
    WarmStartPivots => pivot::warm_start(),
    SolvePivots => pivot::solve(true),
    RelaxPivots => pivot::solve(false)
);

#[inline(never)]
fn one_by_one<W: Word, J: Job<W>>(batches: &mut [J::Batch], bodies: &mut [BodyScratch<W>]) {
    for batch in batches {
        for lane in 0..if cfg!(lanes) { batch.lanes().into() } else { 1 } {
            J::run::<Single<W>>(lane, batch, bodies);
        }
    }
}

#[cfg(not(lanes))]
fn run<W: Word, J: Job<W>>(_: LaneWidth, batches: &mut [J::Batch], bodies: &mut [BodyScratch<W>]) {
    one_by_one::<W, J>(batches, bodies);
}

#[cfg(lanes)]
use vector::run;

#[cfg(lanes)]
mod vector {
    use fearless_simd::Level;

    use super::{BodyScratch, Job, LaneWidth, one_by_one};
    use crate::lanes::wide::{Instructions, Widens};

    pub(super) fn run<W: Widens, J: Job<W>>(
        width: LaneWidth,
        batches: &mut [J::Batch],
        bodies: &mut [BodyScratch<W>],
    ) {
        let level = Level::try_detect().unwrap_or(Level::baseline());
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if let (LaneWidth::Widest, Some(avx2)) = (width, level.as_avx2()) {
            return all_at_once::<W, J, _>(avx2, batches, bodies);
        }
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let baseline = level.as_sse2();
        #[cfg(target_arch = "aarch64")]
        let baseline = level.as_neon();
        #[cfg(target_arch = "wasm32")]
        let baseline = level.as_wasm_simd128();
        match baseline {
            Some(simd) if width != LaneWidth::One => all_at_once::<W, J, _>(simd, batches, bodies),
            _ => one_by_one::<W, J>(batches, bodies),
        }
    }

    #[inline(never)]
    fn all_at_once<W: Widens, J: Job<W>, S: Instructions>(
        simd: S,
        batches: &mut [J::Batch],
        bodies: &mut [BodyScratch<W>],
    ) {
        simd.vectorize(
            #[inline(always)]
            || {
                for batch in batches {
                    J::run::<W::Lanes<S>>(simd, batch, bodies);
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
                    Pass::WarmStart => run::<Self, WarmStart>(width, batches, bodies),
                    Pass::Solve => run::<Self, Solve>(width, batches, bodies),
                    Pass::Relax => run::<Self, Relax>(width, batches, bodies),
                    Pass::Bounce => run::<Self, Bounce>(width, batches, bodies),
                }
            }

            fn pivot_pass(
                pass: Pass,
                width: LaneWidth,
                batch: &mut Pivots<Self>,
                bodies: &mut [BodyScratch<Self>],
            ) {
                let batches = core::slice::from_mut(batch);
                match pass {
                    Pass::WarmStart => run::<Self, WarmStartPivots>(width, batches, bodies),
                    Pass::Solve => run::<Self, SolvePivots>(width, batches, bodies),
                    Pass::Relax => run::<Self, RelaxPivots>(width, batches, bodies),
                    Pass::Bounce => {}
                }
            }
        }
    )*};
}

kernels!(i32, f32, f64);
