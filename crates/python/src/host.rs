//! Where a world is kept: here, or with the server of a live view.

use std::sync::Arc;

use instep_cli::{LiveView, Turn};
use instep_import::live::Directory;
use instep_interface::{Error, World};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

/// A world, with the names of its bodies and joints.
pub(crate) struct Host {
    /// Empty while there is a view.
    world: World,
    names: Arc<Directory>,
    view: Option<LiveView>,
}

/// Access to the world of a [`Host`].
pub(crate) enum Access<'a> {
    Own(&'a mut World, &'a mut Arc<Directory>),
    Shown(Turn<'a>),
}

impl Host {
    pub(crate) fn new(world: World) -> Self {
        let names = Arc::new(Directory::of(world.scene().map(Arc::as_ref)));
        Self { world, names, view: None }
    }

    pub(crate) fn access(&mut self) -> Access<'_> {
        match &self.view {
            Some(view) => Access::Shown(view.turn()),
            None => Access::Own(&mut self.world, &mut self.names),
        }
    }

    /// Starts the live view, or moves it to another port, and returns the link to it. Port 0 is any.
    pub(crate) fn show(&mut self, port: u16) -> PyResult<String> {
        if let Some(view) = self.view.as_ref().filter(|view| [0, view.port()].contains(&port)) {
            return Ok(view.link().to_owned());
        }
        let mut access = self.access();
        let (world, names) = access.parts();
        let view = LiveView::start(world, names, port)
            .map_err(|error| PyOSError::new_err(format!("{error:#}")))?;
        drop(access);
        Ok(self.view.insert(view).link().to_owned())
    }

    pub(crate) fn hide(&mut self) {
        if let Some(view) = self.view.take() {
            (self.world, self.names) = view.close();
        }
    }
}

impl Access<'_> {
    pub(crate) fn parts(&mut self) -> (&mut World, &mut Arc<Directory>) {
        match self {
            Self::Own(world, names) => (world, names),
            Self::Shown(turn) => turn.parts(),
        }
    }

    pub(crate) fn world(&mut self) -> &mut World {
        self.parts().0
    }

    /// Takes a step, with the pull of whatever the live view is dragging.
    pub(crate) fn step(&mut self) -> Result<(), Error> {
        match self {
            Self::Own(world, _) => world.step(),
            Self::Shown(turn) => turn.step(),
        }
    }
}
