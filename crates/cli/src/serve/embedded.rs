//! The live view of a world that another program in this process owns and steps.

use std::mem::{replace, swap};
use std::net::Ipv4Addr;
use std::path::Path;
use std::process;
use std::sync::Arc;

use instep_import::live::Directory;
use instep_interface::{Error, World};
use parking_lot::{MappedFairMutexGuard, Mutex};

use super::folder::Folder;
use super::limits;
use super::load::Loaded;
use super::queue::{self, Server};
use super::session::{Rules, Session};
use super::view::Listener;

/// Those whose views have ended, for later ones. Each is with the id of its process, as a fork has none of its threads.
static IDLE: Mutex<Vec<(u32, Arc<Listener>)>> = Mutex::new(Vec::new());

/// A server on a loopback port, to which a world is lent. Its pages can watch and drag.
pub struct LiveView {
    server: Server,
    listener: (u32, Arc<Listener>),
    link: String,
}

/// Access to the world of a [`LiveView`], for which its pages wait.
pub struct Turn<'a>(MappedFairMutexGuard<'a, Session>);

impl LiveView {
    /// Takes a world and leaves an empty one in its place, unless it fails. Port 0 is any that is free.
    pub fn start(world: &mut World, names: &Arc<Directory>, port: u16) -> anyhow::Result<Self> {
        let scalar = world.scalar();
        let loaded =
            Loaded::of(World::new(scalar), Arc::clone(names), None, Vec::new(), Vec::new())?;
        let (folder, time_limit) = (Folder::open(None, Path::new("/"), false)?, Some(limits::TIME));
        let rules = Rules { folder, scalar, time_limit, max_recording: 0, is_embedded: true };
        // Nothing runs in real time, so the loop has no work.
        let (server, _) = queue::new(Session::new(loaded, rules));

        let suits = |(owner, it): &mut (u32, Arc<Listener>)| {
            *owner == process::id() && [0, it.address.port()].contains(&port)
        };
        let idle = IDLE.lock().extract_if(.., suits).next();
        let listener = match idle {
            Some(listener) => listener,
            None => (process::id(), Arc::new(Listener::bind((Ipv4Addr::LOCALHOST, port).into())?)),
        };
        let live = Self { link: listener.1.show(server.clone())?, server, listener };
        swap(live.turn().parts().0, world);
        Ok(live)
    }

    /// The address of the page, with its token.
    pub fn link(&self) -> &str {
        &self.link
    }

    /// The port in that address.
    pub fn port(&self) -> u16 {
        self.listener.1.address.port()
    }

    /// Waits for the pages' requests that came first.
    pub fn turn(&self) -> Turn<'_> {
        Turn(self.server.turn().expect("only its loop stops a server"))
    }

    /// Ends the view, and gives the world back.
    pub fn close(self) -> (World, Arc<Directory>) {
        let mut turn = self.turn();
        let (world, names) = turn.parts();
        (replace(world, World::new(world.scalar())), Arc::clone(names))
    }
}

impl Drop for LiveView {
    fn drop(&mut self) {
        self.listener.1.hide();
        IDLE.lock().push(self.listener.clone());
    }
}

impl Turn<'_> {
    /// The world, and the names that the pages show.
    pub fn parts(&mut self) -> (&mut World, &mut Arc<Directory>) {
        let Session { world, annex, .. } = &mut *self.0;
        (world, &mut annex.names)
    }

    /// Takes a step, with the pull of whatever a page is dragging.
    pub fn step(&mut self) -> Result<(), Error> {
        let stepped = self.0.advance();
        self.0.events.settle(stepped.is_ok());
        stepped
    }
}
