//! `instep run`: simulate a scene, and print the outcome and the state hash.

mod frame;

use std::io;
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use instep_import::live::Directory;
use instep_interface::command::run::first_softened;
use instep_interface::{BodyId, Scene, View, World, scalar_name};

use self::frame::Frame;
use crate::console::{Console, Verdict, thread_count};
use crate::inputs::Inputs;
use crate::rows::{SoftLog, label};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A scene file, in TOML
    scene: PathBuf,
    /// How many steps to take [default: the scene's own number]
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// Also report after every Nth step
    #[arg(long, value_name = "N")]
    every: Option<NonZeroU64>,
    /// Also report the contacts
    #[arg(long)]
    contacts: bool,
    /// How many threads to step on. Every number gives the same result
    #[arg(long, value_name = "N", default_value = "1", value_parser = thread_count())]
    threads: usize,
}

pub(crate) fn run(args: &Args, console: &mut Console) -> anyhow::Result<Verdict> {
    let scene = Arc::new(Scene::load(&args.scene)?);
    Inputs::new(scene.files())?;
    console.warn_of(&scene);
    let mut world = World::from_scene(Arc::clone(&scene), console.scalar)?;
    world.set_threads(args.threads)?;
    let names = Directory::of(Some(&scene));
    let steps = args.steps.unwrap_or(scene.steps());
    let (bar, mut stepping) = (console.progress("Stepping", steps), Duration::ZERO);
    let (mut softening, mut log) = (Softening::default(), SoftLog::default());
    for step in 1..=steps {
        let start = Instant::now();
        world.step()?;
        stepping += start.elapsed();
        bar.inc(1);
        softening.note(world.view());
        log.note(world.view());
        if step < steps && args.every.is_some_and(|every| step % every == 0) {
            Frame::of(&names, world.view(), stepping, softening.steps, &log, args.contacts)
                .print_briefly(console)?;
        }
    }
    bar.finish_and_clear();
    let frame = Frame::of(&names, world.view(), stepping, softening.steps, &log, args.contacts);
    if !console.json {
        frame.print_outcome(scalar_name(world.scalar()), console)?;
        softening.print(&names, console)?;
        log.print(&names, console)?;
    }
    frame.print_briefly(console)?;
    Ok(Verdict::Done)
}

/// The steps in which an island needed more substeps than it may have.
#[derive(Default)]
struct Softening {
    steps: u64,
    /// The first of them, and a body of that island.
    first: Option<(u64, BodyId)>,
}

impl Softening {
    fn note(&mut self, world: View<'_>) {
        if let Some(body) = first_softened(world) {
            self.steps += 1;
            self.first.get_or_insert((world.step_count(), body));
        }
    }

    fn print(&self, names: &Directory, console: &mut Console) -> io::Result<()> {
        let Some((step, body)) = self.first else { return Ok(()) };
        console.line(format_args!(
            "an island was at its ceiling of substeps, and gave way, in {} of the steps: \
             first in step {step}, with {}. Raise `max_substeps` or `rate` to stiffen it",
            self.steps,
            label(body.to_bits(), names.body_name(body)),
        ))
    }
}
