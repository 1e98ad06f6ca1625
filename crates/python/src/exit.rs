//! Seeing daemon threads out of their calls before the interpreter ends.
//!
//! A finalising interpreter ends any other thread that asks for the GIL. If that thread has a
//! world, it keeps it locked. If it is in Python or NumPy code that a call has run, such as an
//! argument's `__float__`, it unwinds into Rust, which aborts the process. So such work is done
//! with a [`Pass`], and the exit waits for those that are out and gives no more.

use std::cell::Cell;
use std::marker::PhantomData;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use pyo3::prelude::*;

/// The longest that the exit waits for another thread.
pub(crate) const PATIENCE: Duration = Duration::from_secs(2);

/// How many threads have a pass.
static HOLDERS: AtomicUsize = AtomicUsize::new(0);
/// The thread that is ending the interpreter.
static LAST_THREAD: OnceLock<ThreadId> = OnceLock::new();

thread_local! {
    static OWN_PASSES: Cell<usize> = const { Cell::new(0) };
}

pub(crate) fn has_begun() -> bool {
    LAST_THREAD.get().is_some()
}

/// Holds off the exit. It stays on its thread.
pub(crate) struct Pass(PhantomData<*const ()>);

impl Pass {
    /// Once the exit has begun, any other thread sleeps here for good, as Python would have it.
    pub(crate) fn take(py: Python<'_>) -> Self {
        if OWN_PASSES.replace(OWN_PASSES.get() + 1) == 0 {
            HOLDERS.fetch_add(1, SeqCst);
            if LAST_THREAD.get().is_some_and(|last| *last != thread::current().id()) {
                HOLDERS.fetch_sub(1, SeqCst);
                py.detach(|| {
                    loop {
                        thread::park();
                    }
                });
            }
        }
        Self(PhantomData)
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        if OWN_PASSES.replace(OWN_PASSES.get() - 1) == 1 {
            HOLDERS.fetch_sub(1, SeqCst);
        }
    }
}

/// A function for `atexit`. It acts when it is dropped, which is after all such functions have run,
/// as one of them may yet join a thread that uses a world.
#[pyclass(frozen)]
#[derive(Default)]
struct Hook {
    /// A forked child may drop its parent's functions without exiting.
    was_called: AtomicBool,
}

#[pymethods]
impl Hook {
    fn __call__(&self) {
        self.was_called.store(true, SeqCst);
    }
}

impl Drop for Hook {
    fn drop(&mut self) {
        if !self.was_called.load(SeqCst) {
            return;
        }
        LAST_THREAD.get_or_init(|| thread::current().id());
        let (start, own) = (Instant::now(), OWN_PASSES.get().min(1));
        Python::try_attach(|py| {
            while HOLDERS.load(SeqCst) > own && start.elapsed() < PATIENCE {
                py.detach(|| thread::sleep(Duration::from_millis(1)));
            }
        });
    }
}

pub(crate) fn register(py: Python<'_>) -> PyResult<()> {
    py.import("atexit")?.call_method1("register", (Hook::default(),)).map(drop)
}
