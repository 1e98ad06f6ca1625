//! `instep verify`: simulate replays again, and compare every step's hash.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;

use anyhow::{Context, anyhow};
use indicatif::ProgressBar;
use instep_interface::{self as replay, Replay};
use parking_lot::Mutex;
use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::console::{Console, Verdict, despite_closed_pipe, thread_count};
use crate::inputs::Inputs;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Replays, or folders to search at any depth for files that end in .replay
    #[arg(required = true, value_name = "FILE_OR_FOLDER")]
    paths: Vec<PathBuf>,
    /// How many files to verify at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    threads: Option<usize>,
}

/// Files are verified side by side, and reported in order.
pub(crate) fn run(args: &Args, console: &mut Console) -> anyhow::Result<Verdict> {
    let files: Vec<_> = args.paths.iter().flat_map(|path| replays_in(path)).collect();
    Inputs::new(files.iter().map(|(path, _)| path.clone()).collect())?;
    let threads =
        args.threads.unwrap_or_else(|| thread::available_parallelism().map_or(1, NonZero::get));
    let (senders, outcomes): (Vec<_>, Vec<_>) = files.iter().map(|_| mpsc::sync_channel(1)).unzip();
    let (queue, bar) =
        (Mutex::new(files.into_iter().zip(senders)), console.progress("Verifying", 0));
    let next = || queue.lock().next();
    thread::scope(|scope| {
        for _ in 0..threads.min(outcomes.len()) {
            thread::Builder::new().spawn_scoped(scope, || {
                while let Some(((path, found), sender)) = next() {
                    if sender.send((found.and_then(|()| check(&path, &bar)), path)).is_err() {
                        break;
                    }
                }
            })?;
        }
        outcomes.into_iter().try_fold(Verdict::Done, |worst, outcome| {
            let (outcome, path) = outcome.recv()?;
            Ok(worst.max(report(&path, outcome, console)?))
        })
    })
}

fn report(
    path: &Path,
    outcome: anyhow::Result<replay::Verdict>,
    console: &mut Console,
) -> anyhow::Result<Verdict> {
    let file = path.display().to_string();
    let (verdict, mut line) = match &outcome {
        Ok(verdict) => describe(*verdict),
        Err(error) => {
            (Verdict::BadInput, json!({ "verdict": "error", "error": format!("{error:#}") }))
        }
    };
    line["file"] = file.as_str().into();
    let printed = match outcome {
        _ if console.json => console.json_line(&line),
        Ok(verdict) => console.line(format_args!("{file}: {verdict}")),
        Err(error) => {
            console.complain(&error.context(file));
            Ok(())
        }
    };
    despite_closed_pipe(printed)?;
    Ok(verdict)
}

/// A file itself, or the replays under a folder in order of name, or else why there are none.
fn replays_in(path: &Path) -> Vec<(PathBuf, anyhow::Result<()>)> {
    if !path.is_dir() {
        return vec![(path.into(), Ok(()))];
    }
    let is_replay =
        |path: &Path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("replay"));
    let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let found = entries.filter_map(|entry| match entry {
        Ok(entry) => (!entry.file_type().is_dir() && is_replay(entry.path()))
            .then(|| (entry.into_path(), Ok(()))),
        Err(error) => {
            Some((error.path().unwrap_or(path).into(), Err(error).context("cannot search it")))
        }
    });
    match found.collect::<Vec<_>>() {
        none if none.is_empty() => {
            vec![(path.into(), Err(anyhow!("this folder holds no file that ends in .replay")))]
        }
        found => found,
    }
}

fn check(path: &Path, bar: &ProgressBar) -> anyhow::Result<replay::Verdict> {
    let replay = Replay::load(path)?;
    bar.inc_length(replay.frames().len() as u64);
    Ok(replay.verify(&mut || bar.inc(1))?)
}

fn describe(verdict: replay::Verdict) -> (Verdict, Value) {
    use replay::Verdict::{CutShort, Desync, OtherLibm, OtherVersion, Verified};
    match verdict {
        Verified { steps } => (Verdict::Done, json!({ "verdict": "verified", "steps": steps })),
        CutShort { steps } => (Verdict::Done, json!({ "verdict": "cut_short", "steps": steps })),
        Desync { step, recorded, simulated } => {
            let [recorded, simulated] = [recorded, simulated].map(|hash| format!("{hash:016x}"));
            (
                Verdict::No,
                json!({ "verdict": "desync", "step": step, "recorded": recorded, "simulated": simulated }),
            )
        }
        OtherLibm { step } => (Verdict::No, json!({ "verdict": "other_libm", "step": step })),
        OtherVersion { simulation } => {
            (Verdict::OtherVersion, json!({ "verdict": "other_version", "simulation": simulation }))
        }
        other => (Verdict::No, json!({ "verdict": other.to_string() })),
    }
}
