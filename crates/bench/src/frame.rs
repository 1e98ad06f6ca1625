//! What every suite shares: choosing benchmarks, timing them in turn, and printing the rows.

#![allow(dead_code, reason = "a build with some suites does not use all of it")]

use std::hint::black_box;
use std::time::Duration;

use crate::host::{self, now};

/// The benchmarks that the command line asks for.
pub struct Bench {
    filters: Vec<String>,
}

/// A name, and work that is the same each time it is called.
pub type Contestant<'a> = (&'a str, &'a mut dyn FnMut());

impl Bench {
    pub fn new(filters: Vec<String>) -> Self {
        Self { filters }
    }

    /// Whether to run the benchmark with this name, such as `world/pile`.
    pub fn wants(&self, name: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| name.contains(filter))
    }

    /// Runs the contestants in turn, five times over, and prints each one's best time for one of
    /// `items`, and its ratio to the first's.
    pub fn compare(&self, name: &str, items: usize, contestants: &mut [Contestant<'_>]) {
        if !self.wants(name) {
            return;
        }
        let mut best = vec![Duration::MAX; contestants.len()];
        for _ in 0..5 {
            for (best, (_, work)) in best.iter_mut().zip(contestants.iter_mut()) {
                *best = time(work).min(*best);
            }
        }
        for (taken, (contestant, _)) in best.iter().zip(contestants.iter()) {
            let seconds = taken.as_secs_f64() / items as f64;
            print_row(name, contestant, seconds, Some(taken.div_duration_f64(best[0])), "");
        }
    }
}

/// The time that `work` takes.
pub fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = now();
    black_box(work());
    now() - start
}

/// Prints one result, with its ratio to the peer's time and a note on its quality.
pub fn print_row(name: &str, contestant: &str, seconds: f64, ratio: Option<f64>, note: &str) {
    let time = match seconds {
        ..1e-6 => format!("{:.1} ns", seconds * 1e9),
        ..1e-3 => format!("{:.1} µs", seconds * 1e6),
        _ => format!("{:.2} ms", seconds * 1e3),
    };
    let ratio = ratio.map(|ratio| format!("{ratio:.2}x")).unwrap_or_default();
    host::print(format!("{name:<24} {contestant:<18} {time:>10} {ratio:>7}  {note}").trim_end());
}
