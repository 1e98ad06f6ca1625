//! Two processes play a small physics game with [ggrs](https://docs.rs/ggrs), over UDP on 127.0.0.1
//! that loses, delays and reorders packets. Each records a replay, and the two must be equal.
//!
//! ```sh
//! cargo run -p instep-netcode
//! ```
//!
//! Read `game` for the rules, then `rollback` for all that joins Instep to ggrs. `peer` is one
//! player's loop, `network` the bad network, and this file starts the two processes.

mod game;
mod network;
mod peer;
mod rollback;

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use instep::fixed::Number;
use instep_replay::{Replay, diff};

/// Two processes play a physics game with rollback, over a bad network on 127.0.0.1.
#[derive(Parser)]
struct Options {
    /// How many frames to play, at 60 a second
    #[arg(long, default_value_t = 300, value_parser = clap::value_parser!(i32).range(1..))]
    frames: i32,
    /// Decides what the players press, and which packets are lost or held up
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The folder for the two replays
    #[arg(long, default_value = "target/netcode")]
    out: PathBuf,
    #[command(flatten)]
    weather: network::Weather,
    /// Be this player, as the first process asks of the two that it starts
    #[arg(long, hide = true, value_parser = clap::value_parser!(u8).range(..2))]
    player: Option<u8>,
}

impl Options {
    fn file(&self, player: usize, extension: &str) -> PathBuf {
        self.out.join(format!("player{player}.{extension}"))
    }
}

fn main() -> Result<()> {
    let options = Options::parse();
    match options.player {
        Some(player) => peer::play(player.into(), &options),
        None => host(&options),
    }
}

fn host(options: &Options) -> Result<()> {
    fs::create_dir_all(&options.out)
        .with_context(|| format!("cannot make {}", options.out.display()))?;
    let mut players = [Process::start(0)?, Process::start(1)?];
    let ports = [players[0].hear()?, players[1].hear()?];
    players[0].tell(&ports[1])?;
    players[1].tell(&ports[0])?;
    for (number, player) in players.iter_mut().enumerate() {
        println!("player {number}: {}", player.hear()?);
    }

    let [first, second] = [0, 1].map(|player| options.file(player, "replay"));
    let replays = [Replay::load(&first)?, Replay::load(&second)?];
    let comparison = diff::<Number>(&replays[0], &replays[1])?;
    ensure!(comparison.parting.is_none(), "the replays differ: {comparison:#?}");
    let [from, to] = comparison.common;
    println!(
        "{} and {} are equal from step {from} to step {to}",
        first.display(),
        second.display()
    );
    Ok(())
}

/// A player's process. It says its port, is told the other's, and says how the game went. It then
/// answers packets until its input is closed, since the other may still be waiting for some.
struct Process {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Process {
    fn start(player: usize) -> Result<Self> {
        let mut command = Command::new(env::current_exe()?);
        command.args(env::args_os().skip(1)).arg(format!("--player={player}"));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let output = BufReader::new(child.stdout.take().context("no pipe from a player")?);
        Ok(Self { child, output })
    }

    fn hear(&mut self) -> Result<String> {
        (&mut self.output).lines().next().context("a player has stopped")?.map_err(Into::into)
    }

    fn tell(&mut self, line: &str) -> Result<()> {
        Ok(writeln!(self.child.stdin.as_ref().context("no pipe to a player")?, "{line}")?)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Waiting closes its input first.
        _ = self.child.wait();
    }
}
