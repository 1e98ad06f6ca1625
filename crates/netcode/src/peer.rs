//! One player's process.

use std::fs::{self, File};
use std::io::{self, BufRead};
use std::net::{Ipv4Addr, UdpSocket};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use ggrs::{DesyncDetection, GgrsEvent, P2PSession, PlayerType, SessionBuilder, SessionState};
use instep_replay::{Recorder, dump};

use crate::Options;
use crate::game::Buttons;
use crate::network::BadSocket;
use crate::rollback::{Game, Netcode, PREDICTION};

const FRAME: Duration = Duration::from_micros(16_667);
/// How long the other player may be silent.
const PATIENCE: Duration = Duration::from_secs(20);

pub(crate) fn play(player: usize, options: &Options) -> Result<()> {
    let mut session = connect(player, options)?;
    // Standard input closes when the first process has heard from both players, or has gone.
    let host = thread::spawn(|| io::stdin().lock().lines().count());

    let mut game = Game::new()?;
    let mut recorder =
        Recorder::start(&mut game.world, File::create(options.file(player, "replay"))?)?;
    let (last, mut confirmed) = (u64::try_from(options.frames)?, 0);
    while confirmed < last {
        ensure!(!host.is_finished(), "the first process has gone");
        session.add_local_input(
            player,
            Buttons::of_bot(options.seed, player, session.current_frame()),
        )?;
        session.advance_frame()?.into_iter().try_for_each(|request| game.handle(request))?;
        // The inputs of a frame make the step after it.
        confirmed = u64::try_from(session.confirmed_frame() + 1)?.min(game.world.step_count());
        recorder.confirm(&mut game.world, confirmed.min(last))?;
        heed_events(&mut session, &game, player, options)?;
        // The player who is ahead eases off, or would do all the rolling back.
        let pause = if session.frames_ahead() > 0 { FRAME * 11 / 10 } else { FRAME };
        idle(&mut session, pause);
    }
    recorder.finish_at(&mut game.world, last)?;

    let hash =
        if last == game.world.step_count() { &game.world } else { game.history.at(last)? }.hash();
    let Game { rollbacks, frames_replayed, .. } = game;
    println!(
        "{rollbacks} rollbacks, {frames_replayed} frames played again, hash {hash:016x} at step {last}"
    );
    while !host.is_finished() {
        idle(&mut session, FRAME);
    }
    Ok(())
}

fn connect(player: usize, options: &Options) -> Result<P2PSession<Netcode>> {
    let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
    println!("{}", socket.local_addr()?.port());
    let port =
        io::stdin().lines().next().context("the other player's port never came")??.parse()?;
    socket.connect((Ipv4Addr::LOCALHOST, port))?;
    socket.set_nonblocking(true)?;

    let mut session = SessionBuilder::new()
        .with_max_prediction_window(PREDICTION)
        .with_input_delay(1)
        .with_desync_detection_mode(DesyncDetection::On { interval: 10 })
        .with_disconnect_timeout(PATIENCE)
        .add_player(PlayerType::Local, player)?
        .add_player(PlayerType::Remote(socket.peer_addr()?), 1 - player)?
        .start_p2p_session(BadSocket::new(socket, options.weather, options.seed ^ player as u64))?;
    let start = Instant::now();
    while session.current_state() != SessionState::Running {
        ensure!(start.elapsed() < PATIENCE, "the other player does not answer");
        idle(&mut session, FRAME);
    }
    Ok(session)
}

fn heed_events(
    session: &mut P2PSession<Netcode>,
    game: &Game,
    player: usize,
    options: &Options,
) -> Result<()> {
    for event in session.events() {
        match event {
            GgrsEvent::DesyncDetected { frame, .. } => {
                let file = options.file(player, "dump");
                fs::write(&file, dump(&game.history)?)?;
                bail!(
                    "desync by frame {frame}: give {} and the other player's dump to `instep diff`",
                    file.display()
                );
            }
            GgrsEvent::Disconnected { .. } => bail!("the other player has gone"),
            _ => {}
        }
    }
    Ok(())
}

/// Lets time pass, and packets come and go.
fn idle(session: &mut P2PSession<Netcode>, time: Duration) {
    let start = Instant::now();
    while start.elapsed() < time {
        session.poll_remote_clients();
        thread::sleep(Duration::from_millis(2));
    }
}
