//! The queue that gives all requests one order, and the loop that steps in real time.
//!
//! The queue is that of a fair lock. Each client's own thread does its work, because handing that to another thread
//! and back takes longer than a small world's step. It writes its reply after it has let go.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use anyhow::Context;
use parking_lot::{FairMutex, FairMutexGuard, MappedFairMutexGuard, Mutex};

use super::failure::Kind;
use super::rpc::Outcome;
use super::session::{ClientId, Session};
use super::{clock, methods, recording, rpc};
use crate::console::Console;

/// How soon an idle server notices a signal that it has held back.
const SIGNAL_POLL: Duration = Duration::from_millis(50);

struct Shared {
    /// None once the server has stopped.
    session: FairMutex<Option<Session>>,
    /// How the transport that has asked it to stop ended.
    ending: Mutex<Option<io::Result<()>>>,
    next_client: AtomicU64,
}

/// What a transport holds.
#[derive(Clone)]
pub(crate) struct Server {
    shared: Arc<Shared>,
    /// Wakes the loop.
    alarm: SyncSender<()>,
}

/// One client, with its own place in the events, and its own drag. Dropping it lets go of those.
pub(crate) struct Client {
    server: Server,
    id: ClientId,
}

pub(super) struct Loop {
    shared: Arc<Shared>,
    alarm: Receiver<()>,
}

pub(super) fn new(session: Session) -> (Server, Loop) {
    let (session, (ring, alarm)) = (FairMutex::new(Some(session)), mpsc::sync_channel(1));
    let shared = Arc::new(Shared { session, ending: Mutex::new(None), next_client: 0.into() });
    (Server { shared: Arc::clone(&shared), alarm: ring }, Loop { shared, alarm })
}

impl Server {
    pub(crate) fn connect(&self) -> Client {
        let id = ClientId(self.shared.next_client.fetch_add(1, Ordering::Relaxed));
        Client { server: self.clone(), id }
    }

    /// Waits for a turn at the session, unless the server has stopped.
    pub(super) fn turn(&self) -> Option<MappedFairMutexGuard<'_, Session>> {
        FairMutexGuard::try_map(self.shared.session.lock(), Option::as_mut).ok()
    }

    /// Ends the server, after the work that is already waiting.
    pub(crate) fn stop(&self, outcome: io::Result<()>) {
        *self.shared.ending.lock() = Some(outcome);
        _ = self.alarm.try_send(());
    }
}

impl Client {
    /// The reply to a message, as a line with its end. Notifications have none. Other clients'
    /// requests may come between those of a batch.
    pub(crate) fn answer(&self, message: &[u8]) -> Option<Vec<u8>> {
        let mut began = None;
        rpc::answer(message, &mut |call| {
            self.ask(|it, id| methods::call(it, id, &call, *began.get_or_insert_with(Instant::now)))
        })
    }

    /// Does some work on the session, in its turn.
    pub(super) fn ask(&self, work: impl FnOnce(&mut Session, ClientId) -> Outcome) -> Outcome {
        let stopped = || Kind::Internal.because("the server has stopped");
        let session = &mut *self.server.turn().ok_or_else(stopped)?;
        let schedule = |session: &Session| (session.clock.due(), session.recording.is_some());
        let (before, outcome) = (schedule(session), work(session, self.id));
        if schedule(session) != before {
            _ = self.server.alarm.try_send(());
        }
        outcome
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.server.shared.session.lock().iter_mut().for_each(|session| session.forget(self.id));
    }
}

impl Loop {
    /// Runs until it is stopped or interrupted, and then finishes any recording.
    ///
    /// Steps in real time take their turns among the requests, so that neither can starve the other.
    pub(super) fn run(self, console: &Console) -> anyhow::Result<()> {
        loop {
            let ending = self.shared.ending.lock().take();
            let mut turn = self.shared.session.lock();
            let is_over =
                |session: &mut Session| ending.is_some() || recording::is_interrupted(session);
            if let Some(mut session) = turn.take_if(is_over) {
                recording::close(&mut session, console)?;
                return ending.unwrap_or(Ok(())).context("cannot reach the client");
            }
            let wait = turn.as_mut().and_then(|session| {
                let next_poll = session.recording.as_ref().map(|_| SIGNAL_POLL);
                clock::tick(session, console).into_iter().chain(next_poll).min()
            });
            drop(turn);
            if self.alarm.recv_timeout(wait.unwrap_or(Duration::MAX))
                == Err(RecvTimeoutError::Disconnected)
            {
                self.shared.ending.lock().get_or_insert(Ok(()));
            }
        }
    }
}
