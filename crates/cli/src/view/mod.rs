//! `instep view`: one HTML page that plays a scene or a replay, compares two, or shows a robot.
//!
//! `source` opens runs, `frames` plays them and `world` samples each step, with `soft` for soft bodies; `comparison`
//! finds where two part. `robot` does as much for a robot's file, with a `skeleton` for missing meshes.
//! The `builder` holds the samples to the size budget, with a `mesh_cache` for shapes and a `sampler` for frames.
//! `page` then joins the `recording` to the script in `viewer/`. For a world that is running, a `feed` takes the
//! place of the recording.

mod builder;
mod comparison;
mod feed;
mod frames;
mod mesh_cache;
mod model;
mod page;
mod recording;
mod robot;
mod sampler;
mod skeleton;
mod soft;
mod source;
mod world;

use std::path::{Path, PathBuf};

use serde_json::json;

pub(crate) use self::feed::{Feed, Update};
pub(crate) use self::page::live_html;
use self::recording::{Recording, counted};
use self::source::{Run, Source};
use crate::console::{Console, Verdict};
use crate::inputs::Inputs;
use crate::output::Output;
use crate::reading::{self, Reading, has_extension};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A scene (.toml), a robot or a world (.urdf, .sdf, .world, .xml), or a replay
    file: PathBuf,
    /// A second replay or scene to lay over the first
    other: Option<PathBuf>,
    /// The page to write
    #[arg(long, value_name = "PAGE.html")]
    out: PathBuf,
    /// How many steps to show [default: all that the file has]
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// The most megabytes of the page. A run that needs more is thinned
    #[arg(long, value_name = "MB", default_value_t = 32, value_parser = clap::value_parser!(u32).range(1..=400))]
    budget: u32,
    #[command(flatten)]
    reading: Reading,
}

pub(crate) fn run(args: &Args, console: &mut Console) -> anyhow::Result<Verdict> {
    let (output, recording) = record(args, console)?;
    let html = page::html(&recording);
    output.write_all(html.as_bytes())?;

    let Recording { frames, notes, parting, .. } = &recording;
    if console.json {
        let parting = parting
            .as_ref()
            .map(|parting| json!({ "step": parting.step, "bodies": parting.bodies }));
        console.json_line(&json!({ "frames": frames.len(), "bytes": html.len(), "notes": notes, "parting": parting }))?;
    } else {
        let megabytes = html.len() as f64 / 1e6;
        console.line(format_args!(
            "{}: {}, {megabytes:.1} MB",
            args.out.display(),
            counted(frames.len(), "frame", "frames")
        ))?;
        notes
            .iter()
            .chain(parting.iter().map(|parting| &parting.text))
            .try_for_each(|note| console.line(note))?;
    }
    Ok(Verdict::Done)
}

/// The output is checked as soon as the inputs are known, before the long work.
fn record<'a>(args: &'a Args, console: &mut Console) -> anyhow::Result<(Output<'a>, Recording)> {
    let paths: Vec<&Path> =
        [&args.file].into_iter().chain(&args.other).map(PathBuf::as_path).collect();
    if let Some(path) =
        paths.iter().find(|path| reading::EXTENSIONS.iter().any(|each| has_extension(path, each)))
    {
        anyhow::ensure!(
            paths.len() == 1,
            "{} is a robot; only scenes and replays can be compared",
            path.display()
        );
        let model = args.reading.load(path)?;
        let output = Inputs::new(model.files())?.output(&args.out)?;
        reading::warn(console, path, model.warnings());
        return Ok((output, robot::record(path, &model, args.steps, args.budget)?));
    }
    let sources =
        paths.iter().map(|path| Source::read(path)).collect::<anyhow::Result<Vec<_>>>()?;
    let files = paths.iter().zip(&sources).flat_map(|(path, source)| source.files(path));
    let output = Inputs::new(files.collect())?.output(&args.out)?;
    for source in &sources {
        if let Source::Scene(scene) = source {
            console.warn_of(scene);
        }
    }
    let runs = paths
        .iter()
        .zip(&sources)
        .map(|(path, source)| Run::new(path, source, console.scalar, args.steps));
    let mut runs = runs.collect::<anyhow::Result<Vec<_>>>()?;
    let bar =
        console.progress("simulating", runs.iter().map(|run| run.steps_left).max().unwrap_or(0));
    let recording = frames::record(&mut runs, args.budget, &bar);
    bar.finish_and_clear();
    Ok((output, recording))
}
