//! The live view of a world that another program in this process owns and steps.

use std::mem::{replace, swap};
use std::net::Ipv4Addr;
use std::path::Path;
use std::sync::Arc;
use std::thread;

use instep_import::live::Directory;
use instep_interface::{Error, World};
use parking_lot::MappedFairMutexGuard;

use super::folder::Folder;
use super::load::Loaded;
use super::queue::{self, Server};
use super::session::{Rules, Session};
use super::{limits, view};
use crate::console::{Console, Options};

/// All that pages may call, with those that pass time first. The program keeps ids and files to itself.
const METHODS: [&str; 8] = ["step", "run", "pause", "read", "scenes", "status", "drag", "release"];

/// A server on a loopback port, to which a world is lent. Its pages can watch, run and drag.
pub struct LiveView {
    server: Server,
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
        let rules =
            Rules { folder, scalar, time_limit, max_recording: 0, embedded: Some(&METHODS) };
        let (server, main_loop) = queue::new(Session::new(loaded, rules));
        let link = view::serve((Ipv4Addr::LOCALHOST, port).into(), server.clone())?;
        thread::Builder::new().spawn(move || main_loop.run(&Console::new(Options::default())))?;
        let live = Self { server, link };
        swap(live.turn().parts().0, world);
        Ok(live)
    }

    /// The address of the page, with its token.
    pub fn link(&self) -> &str {
        &self.link
    }

    /// Waits for the pages' requests that came first.
    pub fn turn(&self) -> Turn<'_> {
        Turn(self.server.turn().expect("only dropping it stops the server"))
    }

    /// Stops serving, and gives the world back.
    pub fn close(self) -> (World, Arc<Directory>) {
        let mut turn = self.turn();
        let (world, names) = turn.parts();
        (replace(world, World::new(world.scalar())), Arc::clone(names))
    }
}

impl Drop for LiveView {
    fn drop(&mut self) {
        self.server.stop(Ok(()));
    }
}

impl Turn<'_> {
    /// The world, and the names that the pages show.
    pub fn parts(&mut self) -> (&mut World, &mut Arc<Directory>) {
        let Session { world, annex, .. } = &mut *self.0;
        (world, &mut annex.names)
    }

    /// Stops pages from stepping, for a program that has work of its own to do in each step.
    pub fn keep_time(&mut self) {
        self.0.rules.embedded = Some(&METHODS[2..]);
    }

    /// Takes a step, with the pull of whatever a page is dragging.
    pub fn step(&mut self) -> Result<(), Error> {
        let stepped = self.0.advance();
        self.0.events.settle(stepped.is_ok());
        stepped
    }
}
