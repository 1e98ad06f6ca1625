//! Holding back the signals that end a program, while a file would be lost by them.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use signal_hook::consts::TERM_SIGNALS;
use signal_hook::{flag, low_level};

/// While one of these lives, Ctrl-C and its like wait. They are obeyed when the outermost is dropped.
pub(crate) struct Hold {
    flags: &'static Flags,
    is_outermost: bool,
}

struct Flags {
    is_free: Arc<AtomicBool>,
    /// The signal that is waiting, or 0.
    held: Arc<AtomicUsize>,
}

impl Hold {
    pub(crate) fn new() -> io::Result<Self> {
        // A handler cannot be taken back, so all holds share one.
        static FLAGS: OnceLock<Flags> = OnceLock::new();
        let flags = match FLAGS.get() {
            Some(flags) => flags,
            None => Flags::register().map(|flags| FLAGS.get_or_init(|| flags))?,
        };
        Ok(Self { flags, is_outermost: flags.is_free.swap(false, Ordering::SeqCst) })
    }

    pub(crate) fn has_signal(&self) -> bool {
        self.flags.held.load(Ordering::SeqCst) != 0
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        if self.is_outermost {
            self.flags.is_free.store(true, Ordering::SeqCst);
            if let signal @ 1.. = self.flags.held.load(Ordering::SeqCst) {
                // It fails only for a signal that it does not know.
                _ = low_level::emulate_default_handler(signal as i32);
            }
        }
    }
}

impl Flags {
    fn register() -> io::Result<Self> {
        let flags = Self { is_free: Arc::new(AtomicBool::new(true)), held: Arc::default() };
        #[cfg(unix)]
        let hang_up = Some(&signal_hook::consts::SIGHUP);
        #[cfg(not(unix))]
        let hang_up = None;
        for &signal in TERM_SIGNALS.iter().chain(hang_up) {
            flag::register_conditional_default(signal, Arc::clone(&flags.is_free))?;
            flag::register_usize(signal, Arc::clone(&flags.held), signal as usize)?;
        }
        Ok(flags)
    }
}
