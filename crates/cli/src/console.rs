//! What every subcommand shares: the common options, output, progress and the exit status.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Stdout, Write};
use std::process::ExitCode;

use clap::builder::RangedU64ValueParser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use instep_interface::{MAX_THREADS, ScalarKind, Scene};
use serde::{Deserialize, Serialize};

pub(crate) const EXIT_STATUSES: &str = "Exit status: 0 done, 1 the answer is no, 2 bad input, 3 recorded by another simulation version.";

/// How a command ended. Over many files the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    Done,
    /// A file was recorded by another simulation version.
    OtherVersion,
    /// The answer is no: a desync, or an unreachable pose.
    No,
    BadInput,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
pub(crate) struct Options {
    /// The numbers to compute in. A replay or a snapshot brings its own
    #[arg(long, global = true, value_enum, default_value = "fixed")]
    scalar: ScalarName,
    /// Print JSON Lines, and nothing else, on standard output
    #[arg(long, global = true)]
    json: bool,
}

/// Reads a value of `--threads`.
pub(crate) fn thread_count() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=MAX_THREADS as u64)
}

/// A value of `--scalar`.
#[derive(Clone, Copy, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ScalarName {
    Fixed,
    F32,
    F64,
    FastF32,
}

impl From<ScalarName> for ScalarKind {
    fn from(name: ScalarName) -> Self {
        match name {
            ScalarName::Fixed => Self::Fixed,
            ScalarName::F32 => Self::F32,
            ScalarName::F64 => Self::F64,
            ScalarName::FastF32 => Self::FastF32,
        }
    }
}

/// Buffered standard output, for `writeln!`. Pass its errors up: a closed pipe then ends the
/// program quietly. A command with a verdict to give passes them through [`despite_closed_pipe`].
pub(crate) struct Console {
    pub(crate) scalar: ScalarKind,
    pub(crate) json: bool,
    out: BufWriter<Stdout>,
    bar: ProgressBar,
}

impl Console {
    pub(crate) fn new(Options { scalar, json }: Options) -> Self {
        Self {
            scalar: scalar.into(),
            json,
            out: BufWriter::new(io::stdout()),
            bar: ProgressBar::hidden(),
        }
    }

    /// Prints one line of JSON at once, for a reader that waits for it.
    pub(crate) fn json_line(&mut self, value: &impl Serialize) -> io::Result<()> {
        let mut line = serde_json::to_vec(value)?;
        line.push(b'\n');
        self.bar.suspend(|| self.out.write_all(&line).and_then(|()| self.out.flush()))
    }

    /// Prints one line for people at once, above any progress bar.
    pub(crate) fn line(&mut self, text: impl Display) -> io::Result<()> {
        self.bar.suspend(|| writeln!(self.out, "{text}").and_then(|()| self.out.flush()))
    }

    /// Starts a bar of `total` units on standard error, which shows only on a terminal.
    pub(crate) fn progress(&mut self, label: &'static str, total: u64) -> ProgressBar {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left");
        let bar = ProgressBar::new(total)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        self.bar = bar.with_message(label).with_finish(ProgressFinish::AndClear);
        self.bar.clone()
    }

    /// Reports a fault on standard error, and carries on.
    pub(crate) fn complain(&self, error: &anyhow::Error) {
        // If standard error is closed too, nobody is left to tell.
        _ = self.bar.suspend(|| writeln!(io::stderr(), "error: {error:#}"));
    }

    /// Reports something doubtful on standard error.
    pub(crate) fn warn(&self, text: impl Display) {
        _ = self.bar.suspend(|| writeln!(io::stderr(), "warning: {text}"));
    }

    /// Reports what is doubtful in a scene.
    pub(crate) fn warn_of(&self, scene: &Scene) {
        scene.warnings().iter().for_each(|warning| self.warn(warning));
    }

    pub(crate) fn finish(mut self, outcome: anyhow::Result<Verdict>) -> ExitCode {
        self.bar.finish_and_clear();
        let flushed = self.out.flush().map(|()| Verdict::Done).map_err(anyhow::Error::from);
        let judge = |outcome: anyhow::Result<Verdict>| match outcome {
            Ok(verdict) => verdict,
            Err(error) if is_closed_pipe(&error) => Verdict::Done,
            Err(error) => {
                self.complain(&error);
                Verdict::BadInput
            }
        };
        let verdict = judge(outcome.map(|verdict| verdict.max(judge(flushed))));
        ExitCode::from(match verdict {
            Verdict::Done => 0,
            Verdict::No => 1,
            Verdict::BadInput => 2,
            Verdict::OtherVersion => 3,
        })
    }
}

impl Write for Console {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Forgives a closed pipe, since a reader that has gone must not turn a no into a success.
pub(crate) fn despite_closed_pipe(printed: io::Result<()>) -> io::Result<()> {
    printed.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>())
        .any(|io| io.kind() == ErrorKind::BrokenPipe)
}
