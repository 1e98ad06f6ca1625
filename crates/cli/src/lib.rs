//! The `instep` command.
//!
//! Each subcommand is a module with its `Args` and a `run` function. They share the `Console`,
//! which holds the options common to all, and return a `Verdict`, which becomes the exit status.
//!
//! Nothing here is generic over the scalar: `instep-interface` holds the engine, compiled once for each.
//!
//! It is a library only so that the Python module can show its worlds in the live view. That is not public API, and
//! any release may change it.

#![doc(hidden)]

mod console;
mod convert;
mod decompose;
mod diff;
mod inputs;
mod lines;
mod output;
mod query;
mod reading;
mod record;
mod requests;
mod robot;
mod rows;
mod run;
mod serve;
mod signals;
mod verify;
mod view;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::console::{Console, Verdict};
pub use crate::serve::embedded::{LiveView, Turn};

/// Collision detection, rigid-body physics and robot kinematics that give the same bits everywhere.
#[derive(Parser)]
#[command(name = "instep", version, after_help = console::EXIT_STATUSES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    options: console::Options,
}

#[derive(Subcommand)]
enum Command {
    /// Simulate a scene, and print the outcome and the state hash
    Run(run::Args),
    /// Simulate a scene into a replay file
    Record(record::Args),
    /// Simulate replays again, and compare every step's hash
    Verify(verify::Args),
    /// Play an old replay's changes under this simulation version, and report how far poses drift
    Rerecord(record::AgainArgs),
    /// Find the first step, object and field at which two replays, dumps or snapshots part
    Diff(diff::Args),
    /// Answer collision queries, one JSON object a line
    Query(query::Args),
    /// Run a world that other programs change, step and read, by JSON-RPC
    Serve(serve::Args),
    /// Write a page that plays a scene or a replay, compares two, or shows a robot
    View(view::Args),
    /// Cut a concave mesh into convex pieces
    Decompose(decompose::Args),
    /// Make a mesh into a URDF or SDFormat body, or a robot or a world into a scene
    Convert(convert::Args),
    /// Inspect a robot, pose it, solve for a pose, or print it as Rust constants
    Robot(robot::Args),
}

impl Command {
    fn run(&self, console: &mut Console) -> anyhow::Result<Verdict> {
        match self {
            Self::Run(args) => run::run(args, console),
            Self::Record(args) => record::run(args, console),
            Self::Verify(args) => verify::run(args, console),
            Self::Rerecord(args) => record::run_again(args, console),
            Self::Diff(args) => diff::run(args, console),
            Self::Query(args) => query::run(args, console),
            Self::Serve(args) => serve::run(args, console),
            Self::View(args) => view::run(args, console),
            Self::Decompose(args) => decompose::run(args, console),
            Self::Convert(args) => convert::run(args, console),
            Self::Robot(args) => robot::run(args, console),
        }
    }
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let Cli { command, options } = Cli::parse();
    let mut console = Console::new(options);
    let outcome = command.run(&mut console);
    console.finish(outcome)
}
