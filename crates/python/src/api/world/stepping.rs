//! Stepping one world or many, without the GIL.

use std::collections::BTreeSet;
use std::num::NonZero;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::{Duration, Instant};

use instep_interface::{Code, ScalarKind};
use parking_lot::Mutex;
use pyo3::prelude::*;

use super::{World, abandoned, busy};
use crate::api::convert::{Any, Context, items};
use crate::api::failure::{Failure, Result, refuse};
use crate::exit::{self, Pass};
use crate::host::Host;

/// How long a call works before it looks for Ctrl-C and lets other threads at the world. Taking the
/// GIL back from a busy thread takes 5 ms, which this keeps to a tenth.
pub(in crate::api) const SLICE: Duration = Duration::from_millis(50);

/// The least work that is worth a thread, in nanoseconds: a few times what starting and joining one
/// takes.
const THREAD_SHARE: u64 = 250_000;

/// Takes a step, and frees the names of the bodies that the scene's script removed, also if it
/// then met a refusal.
fn take_step(host: &mut Host) -> Result<()> {
    let mut access = host.access();
    let world = access.world();
    let (count, before) =
        (world.view().body_count(), world.has_late_bodies().then(|| world.view().body_ids()));
    let outcome = access.step();
    let (world, names) = access.parts();
    let (view, may_spawn) = (world.view(), world.has_late_bodies());
    let has_changed = match &before {
        Some(before) => !may_spawn || *before != view.body_ids(),
        None => count != view.body_count(),
    };
    if has_changed {
        let before = BTreeSet::from_iter(before.into_iter().flatten());
        let is_gone = |id: &_| view.body(*id).is_err() && (!may_spawn || before.contains(id));
        let gone = Vec::from_iter(names.body_names().map(|(id, _)| id).filter(is_gone));
        gone.into_iter().for_each(|id| Arc::make_mut(names).forget_body(id));
    }
    Ok(outcome?)
}

impl World {
    /// Takes at least one of the steps that are left, and stops at the deadline.
    ///
    /// It runs without the GIL, and lets go of the world before that is asked for again, as an
    /// exiting interpreter never gives it back.
    fn advance(&self, left: &mut u64, deadline: Instant) -> Result<()> {
        let guard = match exit::has_begun() {
            true => self.held.try_lock_for(exit::PATIENCE).ok_or_else(abandoned)?,
            false => self.held.lock(),
        };
        let (host, mut now) = (&mut guard.borrow_mut().host, Instant::now());
        while *left > 0 {
            take_step(host)?;
            *left -= 1;
            let start = std::mem::replace(&mut now, Instant::now());
            self.step_time.store((now - start).as_nanos() as u64, Relaxed);
            if now > deadline {
                break;
            }
        }
        Ok(())
    }

    fn check_not_within_call(&self) -> Result<()> {
        if self.held.is_owned_by_current_thread() { Err(busy()) } else { Ok(()) }
    }
}

#[pymethods]
impl World {
    /// Takes steps, each after the changes that its scene has due.
    ///
    /// Other threads run meanwhile. Ctrl-C or a refusal stops it between two steps, and those
    /// before stay taken.
    #[pyo3(signature = (steps = Steps(1)), text_signature = "($self, steps=1)")]
    fn step(&self, py: Python<'_>, steps: Steps) -> Result<()> {
        let Steps(mut left) = steps;
        self.check_not_within_call()?;
        while left > 0 {
            py.detach(|| self.advance(&mut left, Instant::now() + SLICE))?;
            py.check_signals()?;
        }
        Ok(())
    }

    /// How many threads a step is shared among, from 1 to 256. Every number gives the same results.
    #[getter]
    fn threads(&self, py: Python<'_>) -> Result<usize> {
        self.hold(py, |held| Ok(held.host.access().world().threads()))
    }

    #[setter]
    fn set_threads(&self, py: Python<'_>, threads: &Any<'_>) -> Result<()> {
        let threads = Context::of(ScalarKind::Fixed).argument("threads", threads)?;
        self.hold(py, |held| Ok(held.host.access().world().set_threads(threads)?))
    }
}

pub(in crate::api) struct Steps(u64);

impl FromPyObject<'_, '_> for Steps {
    type Error = Failure;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> Result<Self> {
        Context::of(ScalarKind::Fixed).argument("steps", &value).map(Self)
    }
}

/// Takes steps in each of many worlds, on up to as many threads as there are cores or `threads` says.
///
/// Work that the worlds' last steps show to be too little to share stays on the caller's thread.
/// Each world reaches the bits that `World.step` would give it. If one refuses a step, the others
/// take all of theirs, and the error names the first such world. Ctrl-C may leave them at different
/// steps.
#[pyfunction]
#[pyo3(signature = (worlds, steps = Steps(1), *, threads = None))]
#[pyo3(text_signature = "(worlds, steps=1, *, threads=None)")]
pub(in crate::api) fn step_all(
    worlds: &Any<'_>,
    steps: Steps,
    threads: Option<&Any<'_>>,
) -> Result<()> {
    // Finding this out reads files.
    static CORES: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));
    let (py, context) = (worlds.py(), Context::of(ScalarKind::Fixed));
    let threads = context.optional("threads", threads)?.unwrap_or(*CORES);
    if threads == 0 {
        return refuse(Code::OutOfRange, "threads: there must be at least 1");
    }
    let given = {
        let _pass = Pass::take(py);
        items(worlds).map_err(|failure| failure.at("worlds"))?
    };
    let (mut jobs, mut seen) = (Vec::new(), BTreeSet::new());
    for (place, item) in given.iter().enumerate() {
        let world = item
            .cast::<World>()
            .map_err(|_| Failure::expected("a World", item).at("worlds"))?
            .get();
        world.check_not_within_call()?;
        if !seen.insert(item.as_ptr()) {
            return refuse(Code::Other, format!("worlds[{place}] is in the list twice"));
        }
        jobs.push(Job { world, left: steps.0, failure: None });
    }
    while jobs.iter().any(|job| job.left > 0) {
        py.detach(|| advance_all(&mut jobs, threads.min(*CORES)));
        py.check_signals()?;
    }
    let first = jobs.into_iter().enumerate().find_map(|(place, job)| Some((place, job.failure?)));
    first.map_or(Ok(()), |(place, failure)| Err(failure.at(&format!("worlds[{place}]"))))
}

struct Job<'a> {
    world: &'a World,
    left: u64,
    failure: Option<Failure>,
}

/// Works for one slice. A thread holds one world at a time, so two calls cannot wait for each
/// other.
fn advance_all(jobs: &mut [Job<'_>], threads: usize) {
    let times = jobs.iter().map(|job| job.world.step_time.load(Relaxed).saturating_mul(job.left));
    let shares = usize::try_from(times.fold(0, u64::saturating_add) / THREAD_SHARE);
    let threads = threads.min(jobs.len()).min(shares.unwrap_or(usize::MAX));
    let deadline = Instant::now() + SLICE;
    let queue = Mutex::new(jobs.iter_mut().filter(|job| job.left > 0));
    let next = || queue.lock().next();
    let work = || {
        while let Some(job) = next() {
            if let Err(failure) = job.world.advance(&mut job.left, deadline) {
                (job.left, job.failure) = (0, Some(failure));
            }
            if Instant::now() > deadline {
                break;
            }
        }
    };
    thread::scope(|scope| {
        // A thread that cannot be started leaves its share to the others.
        (1..threads).for_each(|_| _ = thread::Builder::new().spawn_scoped(scope, work));
        work();
    });
}
