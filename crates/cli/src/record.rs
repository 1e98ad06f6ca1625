//! `instep record` and `instep rerecord`: write a replay, from a scene or from an older replay.

use std::path::{Path, PathBuf};

use anyhow::Context;
use instep::{SIMULATION_VERSION, Scalar};
use instep_import::{SCENE_CEILING, Scene};
use instep_replay::{Drift, KEYFRAME_INTERVAL, Recorder, Replay};
use serde_json::json;

use crate::console::{Console, Verdict};
use crate::files::write_whole;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A scene file, in TOML
    scene: PathBuf,
    /// The replay to write. `verify` finds those in a folder that end in .replay
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How many steps to take [default: the scene's own number]
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// Keep the whole state after every Nth step, for seeking. With 0, only the first and the last
    #[arg(long, value_name = "N", default_value_t = KEYFRAME_INTERVAL)]
    keyframes: u64,
}

#[derive(clap::Args)]
pub(crate) struct AgainArgs {
    /// A replay of any simulation version
    replay: PathBuf,
    /// The replay to write, which may be the same file
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

/// Reads a replay, a dump or a snapshot, with an error that names the file.
pub(crate) fn load(path: &Path) -> anyhow::Result<Replay> {
    load_unnamed(path).with_context(|| path.display().to_string())
}

/// As [`load`], for a caller that names the file itself. It plays within the ceiling of a scene.
pub(crate) fn load_unnamed(path: &Path) -> anyhow::Result<Replay> {
    Ok(Replay::load(path)?.with_ceiling(SCENE_CEILING))
}

pub(crate) fn run(args: &Args, console: &mut Console) -> anyhow::Result<Verdict> {
    let scene = Scene::load(&args.scene)?;
    let steps = args.steps.unwrap_or(scene.steps());
    let hash = with_scalar!(console.scalar, record(&scene, steps, args, console))?;
    let (file, hash) = (args.out.display().to_string(), format!("{hash:016x}"));
    if console.json {
        console.json_line(&json!({ "file": file, "steps": steps, "hash": hash }))?;
    } else {
        console.line(format_args!("{file}: {steps} steps, hash {hash}"))?;
    }
    Ok(Verdict::Done)
}

fn record<R: Scalar>(
    scene: &Scene,
    steps: u64,
    args: &Args,
    console: &mut Console,
) -> anyhow::Result<u64> {
    let (mut simulation, bar) = (scene.build::<R>()?, console.progress("Recording", steps));
    let failed = || format!("cannot write {}", args.out.display());
    write_whole(&args.out, |file| {
        let mut recorder = Recorder::start(&mut simulation.world, file).with_context(failed)?;
        recorder.set_keyframe_interval(&mut simulation.world, args.keyframes)?;
        for _ in bar.wrap_iter(0..steps) {
            simulation.step()?;
            recorder.confirm_all(&mut simulation.world).with_context(failed)?;
        }
        recorder.finish(&mut simulation.world).with_context(failed)?;
        Ok(simulation.world.hash())
    })
}

pub(crate) fn run_again(args: &AgainArgs, console: &mut Console) -> anyhow::Result<Verdict> {
    use instep_replay::rerecord;

    let old = load(&args.replay)?;
    let steps = old.frames().len() as u64 - 1;
    let bar = console.progress("Recording", steps);
    let drift = write_whole(&args.out, |file| {
        with_scalar!(old.scalar(), rerecord(&old, file, &mut || bar.inc(1)))
            .with_context(|| args.replay.display().to_string())
    })?;
    if !old.is_whole() {
        console.warn(format_args!("{} is cut short after {steps} steps", args.replay.display()));
    }
    let Drift { keyframes, distance, furthest, angle, refused, .. } = drift;
    let file = args.out.display().to_string();
    if console.json {
        let (body, step) = furthest.map(|(body, step)| (body.index(), step)).unzip();
        console.json_line(&json!({
            "file": file, "steps": steps, "from_version": old.simulation(), "to_version": SIMULATION_VERSION,
            "keyframes": keyframes, "distance": distance, "body": body, "step": step, "angle": angle,
            "refused": refused,
        }))?;
        return Ok(Verdict::Done);
    }
    console.line(format_args!(
        "{file}: {steps} steps, from simulation version {} to {SIMULATION_VERSION}",
        old.simulation()
    ))?;
    let place =
        furthest.map(|(body, step)| format!(" ({body} at step {step})")).unwrap_or_default();
    console.line(match keyframes {
        0 => "drift: unknown, as the old replay has no keyframe after its start".into(),
        _ => format!("drift: at most {distance:.6} m{place} and {angle:.6} rad; keyframes compared: {keyframes}"),
    })?;
    if refused > 0 {
        console
            .line(format_args!("changes left out because the world now refuses them: {refused}"))?;
    }
    Ok(Verdict::Done)
}
