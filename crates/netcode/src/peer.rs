//! One player's process.

use std::fs::{self, File};
use std::io;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::sync::mpsc::{self, TryRecvError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use ggrs::{
    DesyncDetection, Frame, GgrsError, GgrsEvent, GgrsRequest, NonBlockingSocket, P2PSession,
    PlayerType, SessionBuilder, SessionState,
};
use instep_replay::{Recorder, dump};

use crate::game::Buttons;
use crate::network::BadSocket;
use crate::rollback::{Game, Netcode, PREDICTION};
use crate::{DESYNC, Options};

const FRAME: Duration = Duration::from_micros(16_667);
/// How long the other player may be silent.
const PATIENCE: Duration = Duration::from_secs(20);

pub(crate) fn play(player: usize, options: &Options) -> Result<()> {
    let mut session = connect(player, options)?;
    // The first process passes on word of a desync, and closes standard input when all is over.
    let (sender, host) = mpsc::channel();
    thread::spawn(move || io::stdin().lines().try_for_each(|line| sender.send(line)));

    let mut game = Game::new()?;
    game.faulty_frame = options.desync.filter(|_| player == 1);
    let mut recorder =
        Some(Recorder::start(&mut game.world, File::create(options.file(player, "replay"))?)?);
    let last = u64::try_from(options.frames)?;
    loop {
        match host.try_recv() {
            Ok(_) => return Ok(fs::write(options.file(player, "dump"), dump(&game.history)?)?),
            Err(TryRecvError::Disconnected) => {
                ensure!(recorder.is_none(), "the first process has gone");
                return Ok(());
            }
            Err(TryRecvError::Empty) => {}
        }
        // A player who is done still answers packets, since the other may be waiting for some.
        if let Some(mut recording) = recorder.take() {
            let confirmed = tick(&mut session, &mut game, player, options.seed)?;
            recording.confirm(&mut game.world, confirmed.min(last))?;
            if let Some(frame) = heed_events(&mut session)? {
                // ggrs sends a checksum once, and ours may be lost or not yet sent, so the other
                // player may never notice. Stopping here stalls them while their ring still holds
                // the frame, and the first process tells them.
                println!("{DESYNC} by frame {frame}");
            } else if confirmed >= last {
                recording.finish_at(&mut game.world, last)?;
                println!("{}", summary(&game, last)?);
            } else {
                recorder = Some(recording);
            }
        }
        // The player who is ahead eases off, or would do all the rolling back.
        let pause = if session.frames_ahead() > 0 { FRAME * 11 / 10 } else { FRAME };
        idle(&mut session, pause);
    }
}

fn connect(player: usize, options: &Options) -> Result<P2PSession<Netcode>> {
    let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
    println!("{}", socket.local_addr()?.port());
    let port =
        io::stdin().lines().next().context("the other player's port never came")??.parse()?;
    socket.connect((Ipv4Addr::LOCALHOST, port))?;
    socket.set_nonblocking(true)?;

    let other = socket.peer_addr()?;
    let socket = BadSocket::new(socket, options.weather, options.seed ^ player as u64);
    let mut session = start_session(player, other, socket)?;
    let start = Instant::now();
    while session.current_state() != SessionState::Running {
        ensure!(start.elapsed() < PATIENCE, "the other player does not answer");
        idle(&mut session, FRAME);
    }
    Ok(session)
}

fn start_session(
    player: usize,
    other: SocketAddr,
    socket: impl NonBlockingSocket<SocketAddr> + 'static,
) -> Result<P2PSession<Netcode>> {
    Ok(SessionBuilder::new()
        .with_max_prediction_window(PREDICTION)
        .with_input_delay(1)
        .with_desync_detection_mode(DesyncDetection::On { interval: 10 })
        .with_disconnect_timeout(PATIENCE)
        .add_player(PlayerType::Local, player)?
        .add_player(PlayerType::Remote(other), 1 - player)?
        .start_p2p_session(socket)?)
}

/// Plays a frame, unless the other player is too far behind. Gives the last confirmed step.
fn tick(
    session: &mut P2PSession<Netcode>,
    game: &mut Game,
    player: usize,
    seed: u64,
) -> Result<u64> {
    session.add_local_input(player, Buttons::of_bot(seed, player, session.current_frame()))?;
    let requests = skip_if_too_far_ahead(session.advance_frame())?;
    requests.into_iter().try_for_each(|request| game.handle(request))?;
    // The inputs of a frame make the step after it.
    Ok(u64::try_from(session.confirmed_frame() + 1)?.min(game.world.step_count()))
}

type Requests = Result<Vec<GgrsRequest<Netcode>>, GgrsError>;

/// At the end of its prediction window, ggrs either leaves out `AdvanceFrame` or gives
/// `PredictionThreshold`. Both mean a skipped tick.
fn skip_if_too_far_ahead(requests: Requests) -> Requests {
    match requests {
        Err(GgrsError::PredictionThreshold) => Ok(Vec::new()),
        other => other,
    }
}

/// The frame of a desync, if ggrs has found one.
fn heed_events(session: &mut P2PSession<Netcode>) -> Result<Option<Frame>> {
    for event in session.events() {
        match event {
            GgrsEvent::DesyncDetected { frame, .. } => return Ok(Some(frame)),
            GgrsEvent::Disconnected { .. } => bail!("the other player has gone"),
            _ => {}
        }
    }
    Ok(None)
}

fn summary(game: &Game, last: u64) -> Result<String> {
    let hash =
        if last == game.world.step_count() { &game.world } else { game.history.at(last)? }.hash();
    let Game { rollbacks, frames_replayed, .. } = game;
    Ok(format!(
        "{rollbacks} rollbacks, {frames_replayed} frames played again, hash {hash:016x} at step {last}"
    ))
}

/// Lets time pass, and packets come and go.
fn idle(session: &mut P2PSession<Netcode>, time: Duration) {
    let start = Instant::now();
    while start.elapsed() < time {
        session.poll_remote_clients();
        thread::sleep(Duration::from_millis(2));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::{Receiver, Sender};

    use ggrs::Message;

    use super::*;

    /// Only a label: no packet leaves the process.
    const OTHER: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 0);

    struct Wire(Sender<Message>, Receiver<Message>);

    impl NonBlockingSocket<SocketAddr> for Wire {
        fn send_to(&mut self, message: &Message, _: &SocketAddr) {
            self.0.send(message.clone()).unwrap();
        }

        fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
            self.1.try_iter().map(|message| (OTHER, message)).collect()
        }
    }

    #[test]
    fn a_player_waits_for_one_who_stalls_and_both_then_agree() -> Result<()> {
        let (there, back) = (mpsc::channel(), mpsc::channel());
        let mut sessions = [
            start_session(0, OTHER, Wire(there.0, back.1))?,
            start_session(1, OTHER, Wire(back.0, there.1))?,
        ];
        for _ in 0..20 {
            sessions.iter_mut().for_each(P2PSession::poll_remote_clients);
        }
        let mut games = [Game::new()?, Game::new()?];
        let mut play = |players: &[usize], ticks| -> Result<[u64; 2]> {
            for &player in &players.repeat(ticks) {
                tick(&mut sessions[player], &mut games[player], player, 1)?;
                assert_eq!(heed_events(&mut sessions[player])?, None);
            }
            Ok(games.each_ref().map(|game| game.world.step_count()))
        };

        // Player 1 stalls before the first frame, and later for longer than the ring is.
        assert_eq!(play(&[0], 20)?, [PREDICTION as u64, 0]);
        play(&[0, 1], 30)?;
        let [ahead, behind] = play(&[0], 100)?;
        assert_eq!(ahead, behind + PREDICTION as u64);
        let steps = play(&[0, 1], 40)?;
        assert!(steps.iter().all(|&step| step >= behind + 40), "{steps:?}");

        let confirmed = behind + 20;
        assert_eq!(games[0].history.at(confirmed)?.hash(), games[1].history.at(confirmed)?.hash());
        Ok(())
    }

    #[test]
    fn only_the_prediction_threshold_is_a_skipped_tick() {
        let count = |error| skip_if_too_far_ahead(Err(error)).map(|requests| requests.len());
        assert_eq!(count(GgrsError::PredictionThreshold), Ok(0));
        assert_eq!(count(GgrsError::NotSynchronized), Err(GgrsError::NotSynchronized));
    }
}
