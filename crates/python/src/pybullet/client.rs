//! The connections of this process, each to a world of its own.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

use instep_interface::{ScalarKind, World};

use super::clock::Clock;
use super::refusal::Outcome;
use super::simulation::{Books, Shelf, Simulation, vacancy};
use crate::host::Host;

/// No Python runs while this or a client is locked, so to wait for either with the interpreter's lock is safe.
static CLIENTS: Mutex<BTreeMap<i32, Arc<Mutex<Client>>>> = Mutex::new(BTreeMap::new());

pub(super) struct Client {
    host: Host,
    books: Books,
    shelf: Shelf,
    pub(super) is_shown: bool,
    /// Held for as long as a thread is to step it in real time.
    pacer: Option<Arc<()>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn find(id: i32) -> Outcome<Arc<Mutex<Client>>> {
    let client = lock(&CLIENTS).get(&id).cloned();
    client.ok_or_else(|| refusal!("Not connected to physics server."))
}

/// Does some work on a client.
pub(super) fn on<T>(id: i32, work: impl FnOnce(&mut Client) -> Outcome<T>) -> Outcome<T> {
    work(&mut lock(&*find(id)?))
}

/// Does some work on a client's simulation.
pub(super) fn with<T>(id: i32, work: impl FnOnce(&mut Simulation<'_>) -> Outcome<T>) -> Outcome<T> {
    on(id, |Client { host, books, shelf, .. }| {
        work(&mut Simulation { world: host.access().world(), books, shelf })
    })
}

pub(super) fn disconnect(id: i32) -> Outcome {
    find(id)?;
    lock(&CLIENTS).remove(&id);
    Ok(())
}

impl Client {
    pub(super) fn new(scalar: ScalarKind) -> Outcome<Self> {
        let mut world = World::new(scalar);
        let books = Books::open(&mut world, Clock::DEFAULT)?;
        Ok(Self {
            host: Host::new(world),
            books,
            shelf: Shelf::default(),
            is_shown: false,
            pacer: None,
        })
    }

    /// Starts the live view, and returns the link to it.
    pub(super) fn show(&mut self) -> pyo3::PyResult<String> {
        let link = self.host.show(0)?;
        self.is_shown = true;
        Ok(link)
    }

    /// Gives it an id.
    pub(super) fn connect(self) -> i32 {
        let mut clients = lock(&CLIENTS);
        let id = vacancy(|id| clients.contains_key(id));
        clients.insert(id, Arc::new(Mutex::new(self)));
        id
    }

    /// Takes one of PyBullet's steps.
    pub(super) fn step(&mut self) -> Outcome {
        let (clock, Self { host, books, shelf, .. }) = (self.books.clock, self);
        let mut access = host.access();
        Simulation { world: access.world(), books, shelf }.refresh()?;
        for _ in 0..clock.steps {
            for body in books.multibodies.values_mut() {
                body.prepare(access.world(), &clock)?;
            }
            access.step()?;
        }
        books.multibodies.values_mut().try_for_each(|body| body.conclude(access.world()))
    }

    pub(super) fn is_real_time(&self) -> bool {
        self.pacer.is_some()
    }
}

/// Starts or stops stepping a client by the clock, which as in PyBullet only one that is shown does.
pub(super) fn set_real_time(id: i32, is_on: bool) -> Outcome {
    let shared = find(id)?;
    let mut client = lock(&shared);
    client.pacer = is_on.then(Arc::default);
    if let Some(pacer) = client.pacer.as_ref().filter(|_| client.is_shown) {
        let (client, pacer) = (Arc::downgrade(&shared), Arc::downgrade(pacer));
        thread::Builder::new().spawn(move || pace(&client, &pacer))?;
    }
    Ok(())
}

/// A world that cannot keep up runs slower. A refused step ends it, and the program's next step meets the cause.
fn pace(client: &Weak<Mutex<Client>>, pacer: &Weak<()>) -> Option<()> {
    let mut due = Instant::now();
    loop {
        thread::sleep(due.saturating_duration_since(Instant::now()));
        let shared = client.upgrade()?;
        let mut client = lock(&shared);
        pacer.upgrade()?;
        client.step().ok()?;
        let period = Duration::from_secs_f64(client.books.clock.time_step);
        due = (due + period).max(Instant::now() + period / 8);
    }
}
