//! The queue that gives all requests one order, and the loop of the thread that owns the world.
//!
//! Each client waits for one outcome before it sends more, so the queue is never longer than there
//! are clients. Replies are written by the clients' own threads.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anyhow::Context;

use super::failure::Kind;
use super::rpc::Outcome;
use super::session::{ClientId, Session};
use super::{clock, methods, recording, rpc};
use crate::console::Console;

/// How soon an idle server notices a signal that it has held back.
const SIGNAL_POLL: Duration = Duration::from_millis(50);

enum Job {
    Work(Box<dyn FnOnce(&mut Session) + Send>),
    /// With how the transport that asks for it ended.
    Stop(io::Result<()>),
}

/// What a transport holds.
#[derive(Clone)]
pub(crate) struct Server {
    jobs: Sender<Job>,
    next_client: Arc<AtomicU64>,
}

/// One client, with its own place in the events, and its own drag. Dropping it lets go of those.
pub(crate) struct Client {
    server: Server,
    id: ClientId,
}

pub(super) struct Queue(Receiver<Job>);

pub(super) fn new() -> (Server, Queue) {
    let (jobs, queue) = mpsc::channel();
    (Server { jobs, next_client: Arc::default() }, Queue(queue))
}

impl Server {
    pub(crate) fn connect(&self) -> Client {
        let id = ClientId(self.next_client.fetch_add(1, Ordering::Relaxed));
        Client { server: self.clone(), id }
    }

    /// Ends the server, after the work that is already waiting.
    pub(crate) fn stop(&self, outcome: io::Result<()>) {
        _ = self.jobs.send(Job::Stop(outcome));
    }

    fn post(&self, work: impl FnOnce(&mut Session) + Send + 'static) {
        _ = self.jobs.send(Job::Work(Box::new(work)));
    }
}

impl Client {
    /// The reply to a message, as a line with its end. Notifications have none. Other clients'
    /// requests may come between those of a batch.
    pub(crate) fn answer(&self, message: &[u8]) -> Option<Vec<u8>> {
        let began = Arc::new(OnceLock::new());
        rpc::answer(message, &mut |call| {
            let began = Arc::clone(&began);
            self.ask(move |it, id| methods::call(it, id, &call, *began.get_or_init(Instant::now)))
        })
    }

    /// Has the world's thread do some work for it, and waits.
    pub(super) fn ask(
        &self,
        work: impl FnOnce(&mut Session, ClientId) -> Outcome + Send + 'static,
    ) -> Outcome {
        let (id, (sender, receiver)) = (self.id, mpsc::sync_channel(1));
        self.server.post(move |session| _ = sender.send(work(session, id)));
        receiver.recv().unwrap_or_else(|_| Err(Kind::Internal.because("the server has stopped")))
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let id = self.id;
        self.server.post(move |session| session.forget(id));
    }
}

impl Queue {
    /// Serves until it is stopped or interrupted, and then finishes any recording.
    ///
    /// Steps in real time and requests take turns, so that neither can starve the other.
    pub(super) fn run(self, mut session: Session, console: &Console) -> anyhow::Result<()> {
        while !recording::is_interrupted(&session) {
            let next_step = clock::tick(&mut session, console);
            let next_poll = session.recording.as_ref().map(|_| SIGNAL_POLL);
            let job = match next_step.into_iter().chain(next_poll).min() {
                Some(wait) => self.0.recv_timeout(wait),
                None => self.0.recv().map_err(RecvTimeoutError::from),
            };
            match job {
                Ok(Job::Work(work)) => work(&mut session),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
                Ok(Job::Stop(outcome)) => {
                    recording::close(&mut session, console)?;
                    return outcome.context("cannot reach the client");
                }
            }
        }
        recording::close(&mut session, console)
    }
}
