//! Two processes play a small physics game with [ggrs](https://docs.rs/ggrs), over UDP on 127.0.0.1
//! that loses, delays and reorders packets. Each records a replay, and the two must be equal.
//!
//! ```sh
//! cargo run -p instep-netcode
//! ```
//!
//! Read `game` for the rules, then `rollback` for all that joins Instep to ggrs. `peer` is one
//! player's loop, `network` the bad network, and this file starts the two processes. It also stands
//! in for a lobby server: the reliable channel by which both players learn of a desync.

mod game;
mod network;
mod peer;
mod rollback;

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Sender};
use std::{env, fs, thread};

use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use instep::fixed::Number;
use instep_replay::{Replay, diff};

/// Starts the line in which a player reports a desync, and is the line that passes the word on.
const DESYNC: &str = "desync";

/// Two processes play a physics game with rollback, over a bad network on 127.0.0.1.
#[derive(Parser)]
struct Options {
    /// How many frames to play, at 60 a second
    #[arg(long, default_value_t = 300, value_parser = clap::value_parser!(i32).range(1..))]
    frames: i32,
    /// Decides what the players press, and which packets are lost or held up
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The folder for the two replays, and for the dumps of a desync
    #[arg(long, default_value = "target/netcode")]
    out: PathBuf,
    /// Make a desync: player 1 alone pushes a crate in this frame
    #[arg(long, value_name = "FRAME")]
    desync: Option<u64>,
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
    let (sender, lines) = mpsc::channel();
    let mut players = [Process::start(0, sender.clone())?, Process::start(1, sender)?];
    // Whichever speaks first is heard first, as one who has found a desync leaves the other stalled.
    let hear = || -> Result<(usize, String)> {
        let (player, line) = lines.recv()?;
        Ok((player, line.with_context(|| format!("player {player} has stopped"))?))
    };
    for (player, port) in [hear()?, hear()?] {
        players[1 - player].tell(&port)?;
    }
    let mut reports = [String::new(), String::new()];
    for _ in 0..2 {
        let (player, report) = hear()?;
        if report.starts_with(DESYNC) {
            let dumps = collect_dumps(players, options)?;
            bail!("player {player} found a {report}. {dumps}");
        }
        reports[player] = report;
    }
    for (player, report) in reports.iter().enumerate() {
        println!("player {player}: {report}");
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

/// Has both players write a dump, and says where the two part.
fn collect_dumps(mut players: [Process; 2], options: &Options) -> Result<String> {
    players.iter_mut().try_for_each(|player| player.tell(DESYNC))?;
    for player in &mut players {
        ensure!(player.0.wait()?.success(), "there was a desync, and a player wrote no dump");
    }
    let [first, second] = [0, 1].map(|player| options.file(player, "dump"));
    let comparison = diff::<Number>(&Replay::load(&first)?, &Replay::load(&second)?)?;
    let step =
        comparison.parting.map(|parting| format!("The dumps part at step {}. ", parting.step));
    let step = step.unwrap_or_default();
    Ok(format!("{step}Run: instep diff {} {}", first.display(), second.display()))
}

/// A player's process. It says its port, is told the other's, and says how the game went. It then
/// answers packets until its input is closed. Told of a desync at any time, it writes a dump and ends.
struct Process(Child);

impl Process {
    /// Each line that the player says goes to `lines`, and then `None`.
    fn start(player: usize, lines: Sender<(usize, Option<String>)>) -> Result<Self> {
        let mut command = Command::new(env::current_exe()?);
        command.args(env::args_os().skip(1)).arg(format!("--player={player}"));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let output = BufReader::new(child.stdout.take().context("no pipe from a player")?);
        thread::spawn(move || {
            // It reads on when no one listens, so that the player's pipe never breaks.
            for line in output.lines().map_while(Result::ok).map(Some).chain([None]) {
                _ = lines.send((player, line));
            }
        });
        Ok(Self(child))
    }

    fn tell(&mut self, line: &str) -> Result<()> {
        Ok(writeln!(self.0.stdin.as_ref().context("no pipe to a player")?, "{line}")?)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Waiting closes its input first.
        _ = self.0.wait();
    }
}
