//! What the benchmarks need from the machine: arguments, a clock, memory in use and somewhere to
//! print.

pub use platform::*;

/// A size in Linux's report on this process, such as `VmRSS`, in bytes. Zero where there is none.
#[cfg(any(feature = "scale", feature = "load"))]
pub fn memory(key: &str) -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix(key)?.strip_suffix("kB"));
    line.and_then(|size| size.trim_start_matches(':').trim().parse().ok()).unwrap_or(0) * 1024
}

#[cfg(not(target_family = "wasm"))]
mod platform {
    use std::time::Duration;

    use rustix::time::{ClockId, clock_gettime};

    pub fn arguments() -> Vec<String> {
        std::env::args().skip(1).collect()
    }

    /// This thread's processor time, which other programs disturb less than they do the wall clock.
    pub fn now() -> Duration {
        Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default()
    }

    pub fn print(line: &str) {
        println!("{line}");
    }
}

/// Run by `tests/runner/wasm.mjs`, which has no arguments to give.
#[cfg(target_family = "wasm")]
#[allow(unsafe_code, reason = "there is no other way to import or export a function")]
mod platform {
    use std::time::Duration;

    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        safe fn seconds() -> f64;
        fn write(start: *const u8, length: usize);
    }

    #[unsafe(no_mangle)]
    extern "C" fn start() {
        crate::main();
    }

    pub fn arguments() -> Vec<String> {
        vec!["world/pile".into()]
    }

    pub fn now() -> Duration {
        Duration::from_secs_f64(seconds())
    }

    pub fn print(line: &str) {
        let line = format!("{line}\n");
        // SAFETY: the host only reads the bytes, and only during the call.
        unsafe { write(line.as_ptr(), line.len()) };
    }
}
