//! Stepping one world or many, without the GIL.

use std::collections::BTreeSet;
use std::num::NonZero;
use std::sync::LazyLock;
use std::thread;
use std::time::{Duration, Instant};

use instep_interface::{Code, ScalarKind};
use parking_lot::Mutex;
use pyo3::prelude::*;

use super::{Held, World, busy};
use crate::api::convert::{Any, Context, items};
use crate::api::failure::{Failure, Result, refuse};

/// How long a call works before it looks for Ctrl-C and lets other threads at the world. Taking the
/// GIL back from a busy thread takes 5 ms, which this keeps to a tenth.
pub(in crate::api) const SLICE: Duration = Duration::from_millis(50);

/// Takes at least one of the steps that are left, and stops at the deadline.
fn advance(held: &mut Held, left: &mut u64, deadline: Instant) -> Result<()> {
    while *left > 0 {
        held.host.access().step()?;
        *left -= 1;
        if *left > 0 && Instant::now() > deadline {
            break;
        }
    }
    Ok(())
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
        while left > 0 {
            self.hold(py, |held| py.detach(|| advance(held, &mut left, Instant::now() + SLICE)))?;
            py.check_signals()?;
        }
        Ok(())
    }
}

pub(in crate::api) struct Steps(u64);

impl FromPyObject<'_, '_> for Steps {
    type Error = Failure;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> Result<Self> {
        value.extract().map(Self).map_err(|error| Failure::from(error).at("steps"))
    }
}

/// Takes steps in each of many worlds, on as many threads as there are cores unless `threads` says.
///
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
    let given = items(worlds).map_err(|failure| failure.at("worlds"))?;
    let (mut jobs, mut seen) = (Vec::new(), BTreeSet::new());
    for (place, item) in given.iter().enumerate() {
        let world = item
            .cast::<World>()
            .map_err(|_| Failure::expected("a World", item).at("worlds"))?
            .get();
        if world.0.is_owned_by_current_thread() {
            return Err(busy());
        } else if !seen.insert(item.as_ptr()) {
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
    let (deadline, threads) = (Instant::now() + SLICE, threads.min(jobs.len()));
    let queue = Mutex::new(jobs.iter_mut().filter(|job| job.left > 0));
    let next = || queue.lock().next();
    let work = || {
        while let Some(job) = next() {
            if let Err(failure) =
                advance(&mut job.world.0.lock().borrow_mut(), &mut job.left, deadline)
            {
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
