//! All that the server holds, and the means by which a refused request changes none of it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use instep_import::live::{Directory, Label};
use instep_interface::{BodyId, Error, ScalarKind, Snapshot, View, World};

use super::clock::Clock;
use super::drag::Drags;
use super::events::Events;
use super::failure::{Failure, Kind};
use super::folder::Folder;
use super::imu::Imus;
use super::load::{Loaded, Source};
use super::recording::{self, Recording};
use super::rpc::Outcome;
use crate::rows::SoftLog;
use crate::view::Feed;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ClientId(pub(super) u64);

/// What the command line settles.
pub(super) struct Rules {
    pub(super) folder: Folder,
    /// Of a world that is loaded without one.
    pub(super) scalar: ScalarKind,
    pub(super) time_limit: Option<Duration>,
    /// In bytes.
    pub(super) max_recording: usize,
    /// Whether the world belongs to the program that the server runs in.
    pub(super) is_embedded: bool,
}

pub(crate) struct Session {
    pub(super) rules: Rules,
    pub(super) source: Source,
    pub(super) loads: u64,
    pub(super) world: World,
    pub(super) annex: Annex,
    pub(super) saves: BTreeMap<String, Checkpoint>,
    pub(super) events: Events,
    pub(super) drags: Drags,
    pub(super) feeds: BTreeMap<ClientId, Feed>,
    pub(super) clock: Clock,
    pub(super) recording: Option<Recording>,
    /// Whose request is running.
    pub(super) caller: ClientId,
    /// When its message began to run.
    pub(super) began: Instant,
}

/// What is no part of a world, but must go back in time with it.
#[derive(Clone)]
pub(super) struct Annex {
    pub(super) names: Arc<Directory>,
    pub(super) imus: Imus,
    pub(super) soft: SoftLog,
}

pub(super) struct Checkpoint {
    pub(super) snapshot: Snapshot,
    pub(super) annex: Annex,
}

impl Session {
    pub(super) fn new(Loaded { world, source }: Loaded, rules: Rules) -> Self {
        Self {
            annex: source.start.annex.clone(),
            rules,
            source,
            loads: 0,
            world,
            saves: BTreeMap::new(),
            events: Events::default(),
            drags: Drags::default(),
            feeds: BTreeMap::new(),
            clock: Clock::default(),
            recording: None,
            caller: ClientId::default(),
            began: Instant::now(),
        }
    }

    pub(crate) fn view(&self) -> View<'_> {
        self.world.view()
    }

    pub(crate) fn names(&self) -> &Directory {
        &self.annex.names
    }

    /// The body that a label stands for, if it is there.
    pub(super) fn body(&self, label: &Label) -> Result<BodyId, Failure> {
        Ok(self.view().body(self.names().body(label)?)?.id)
    }

    pub(super) fn checkpoint(&self) -> Result<Checkpoint, Error> {
        Ok(Checkpoint { snapshot: self.world.snapshot()?, annex: self.annex.clone() })
    }

    /// Does work that may be refused half way, and then takes all of it back. `size` is about how
    /// many bytes it adds to a recording.
    ///
    /// The recording is confirmed only afterwards, so that a restore takes the work out of that too.
    pub(super) fn atomically(
        &mut self,
        size: usize,
        work: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        let (before, drags) = (self.checkpoint()?, self.drags.clone());
        let outcome = work(self);
        if outcome.is_ok() {
            recording::confirm(self, size);
        } else {
            self.world.restore(&before.snapshot)?;
            (self.annex, self.drags) = (before.annex, drags);
        }
        outcome
    }

    /// Takes one step, with the drags before it and the readings after it.
    pub(super) fn advance(&mut self) -> Result<(), Error> {
        self.drags.pull_through(&mut self.world, World::step)?;
        let view = self.world.view();
        self.annex.imus.sample(view);
        self.annex.soft.note(view);
        self.events.note(view);
        Ok(())
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        self.began.checked_add(self.rules.time_limit?)
    }

    /// Refuses a request whose message has kept the others waiting too long, or that keeps Ctrl-C waiting.
    pub(super) fn check_time(&self) -> Result<(), Failure> {
        if recording::is_interrupted(self) {
            return Err(Kind::Internal.because("the server is stopping"));
        }
        match self.rules.time_limit.filter(|&limit| self.began.elapsed() > limit) {
            Some(limit) => Err(Kind::TimedOut.because(format_args!(
                "a request or a batch may take up to {limit:?}: ask for less at once"
            ))),
            None => Ok(()),
        }
    }

    /// Lets go of what a client held.
    pub(super) fn forget(&mut self, client: ClientId) {
        self.drags.release(client);
        self.events.forget(client);
        self.feeds.remove(&client);
    }
}
