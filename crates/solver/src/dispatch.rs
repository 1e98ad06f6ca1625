//! Chooses an instruction set, and runs a pass of a kernel with it.
//!
//! The entry points are not generic, so each kernel is compiled once, here, and not again in
//! every crate that steps a world.

#[cfg(shared_colours)]
use crate::contact::threads;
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

    /// Shares out the batches of a [`contact_pass`](Self::contact_pass) by colour, if that pays. Returns
    /// those that it has left.
    #[cfg(shared_colours)]
    fn share_contact_pass<'b>(
        pass: (Pass, LaneWidth),
        batches: &'b mut [ContactScratch<Self>],
        bodies: &mut [BodyScratch<Self>],
        sharing: threads::Sharing<'_>,
    ) -> &'b mut [ContactScratch<Self>];

    /// Resolves collisions one at a time.
    fn collide(batches: &mut [ContactScratch<Self>], bodies: &mut [BodyScratch<Self>]);

    /// Runs another crate's kernel.
    fn run_kernel(kernel: impl Kernel<Self>, width: LaneWidth)
    where
        Self: Word;
}

/// A walk over some batches.
pub trait Kernel<W: Word> {
    /// With all the lanes of each batch at once. It must be `#[inline(always)]`, as must all that it calls.
    fn all_at_once<L: Lanes<Word = W>>(self, access: L::Access);
    /// With [`Single`].
    fn one_by_one(self);
}

/// A job on each batch of contacts.
struct Walk<'a, W, J>(J, &'a mut [ContactScratch<W>], &'a mut [BodyScratch<W>]);

impl<W: Word, J: Job<W>> Kernel<W> for Walk<'_, W, J> {
    #[inline(always)]
    fn all_at_once<L: Lanes<Word = W>>(self, access: L::Access) {
        let Self(job, batches, bodies) = self;
        for batch in batches.iter_mut().filter_map(ContactScratch::batch) {
            job.run::<L>(access, batch, bodies);
        }
    }

    #[inline(always)]
    fn one_by_one(self) {
        one_by_one(self.0, self.1, self.2);
    }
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
#[inline(always)]
fn run<W: Word>(kernel: impl Kernel<W>, _: LaneWidth) {
    kernel.one_by_one();
}

#[cfg(lanes)]
use vector::run;

#[cfg(lanes)]
mod vector {
    use fearless_simd::Level;

    use super::{Kernel, LaneWidth};
    use crate::lanes::wide::{Instructions, Widens};

    pub(super) fn run<W: Widens>(kernel: impl Kernel<W>, width: LaneWidth) {
        let level = Level::try_detect().unwrap_or(Level::baseline());
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if let (LaneWidth::Widest, Some(avx2)) = (width, level.as_avx2()) {
            return all_at_once(kernel, avx2);
        }
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let baseline = level.as_sse2();
        #[cfg(target_arch = "aarch64")]
        let baseline = level.as_neon();
        #[cfg(target_arch = "wasm32")]
        let baseline = level.as_wasm_simd128();
        match baseline {
            Some(simd) if width != LaneWidth::One => all_at_once(kernel, simd),
            _ => kernel.one_by_one(),
        }
    }

    #[inline(never)]
    fn all_at_once<W: Widens, S: Instructions>(kernel: impl Kernel<W>, simd: S) {
        simd.vectorize(
            #[inline(always)]
            || kernel.all_at_once::<W::Lanes<S>>(simd),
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
                    Pass::WarmStart => run(Walk(WarmStart, batches, bodies), width),
                    Pass::Solve => run(Walk(Solve, batches, bodies), width),
                    Pass::Relax => run(Walk(Relax, batches, bodies), width),
                    Pass::Restitution => run(Walk(Restitution, batches, bodies), width),
                }
            }

            #[cfg(shared_colours)]
            fn share_contact_pass<'b>(
                pass: (Pass, LaneWidth),
                batches: &'b mut [ContactScratch<Self>],
                bodies: &mut [BodyScratch<Self>],
                sharing: threads::Sharing<'_>,
            ) -> &'b mut [ContactScratch<Self>] {
                threads::share(pass, batches, bodies, sharing)
            }

            fn collide(batches: &mut [ContactScratch<Self>], bodies: &mut [BodyScratch<Self>]) {
                one_by_one(Collide, batches, bodies);
            }

            #[inline]
            fn run_kernel(kernel: impl Kernel<Self>, width: LaneWidth) {
                run(kernel, width);
            }
        }
    )*};
}

kernels!(i32, f32, f64);
