//! From a fault in a parsed scene back to its line.
//!
//! Parsed values carry no positions. A fault gathers the keys that lead to it on its way up, and
//! the text is parsed once more to follow them.

use instep::{Error, Quantity, solver};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::ImportError;
use crate::error::line_of;

#[derive(Debug)]
pub(super) struct Fault {
    cause: String,
    /// The way to the fault, innermost first.
    trail: Vec<Turn>,
    /// Words about the fault, among which to look for a key of the table that the trail ends at.
    topic: &'static str,
}

#[derive(Clone, Copy, Debug)]
enum Turn {
    Key(&'static str),
    Item(usize),
}

impl Fault {
    pub(super) fn new(cause: impl ToString) -> Self {
        Self { cause: cause.to_string(), trail: Vec::new(), topic: "" }
    }

    /// Says at which step the fault showed.
    pub(super) fn after(self, steps: u64) -> Self {
        if steps == 0 {
            self
        } else {
            Self { cause: format!("after {steps} steps, {}", self.cause), ..self }
        }
    }

    pub(super) fn locate(self, text: &str) -> ImportError {
        let error = ImportError::new(&self.cause);
        let Ok(root) = DeTable::parse(text) else { return error };
        let root = Spanned::new(root.span(), DeValue::Table(root.into_inner()));
        let reached = self.trail.iter().rev().fold(&root, |value, turn| {
            let inner = match *turn {
                Turn::Key(key) => value.get_ref().get(key),
                Turn::Item(index) => value.get_ref().get(index),
            };
            inner.unwrap_or(value)
        });
        // The key named first, and of `mass` and `mass_of_x` the longer.
        let entries = reached.get_ref().as_table().into_iter().flatten();
        let named = entries.filter_map(|(key, value)| {
            let word = key.get_ref().trim_end_matches('s');
            Some((self.topic.find(word)?, usize::MAX - word.len(), value.span().start))
        });
        error.on_line(
            text,
            line_of(text, named.min().map_or(reached.span().start, |(.., start)| start)),
        )
    }
}

/// Adds a turn to the trail of a fault.
pub(super) trait Within<T> {
    /// Under this key.
    fn at(self, key: &'static str) -> Result<T, Fault>;
    /// In this item of the array under this key.
    fn in_item(self, key: &'static str, index: usize) -> Result<T, Fault>;
}

impl<T, E: Into<Fault>> Within<T> for Result<T, E> {
    fn at(self, key: &'static str) -> Result<T, Fault> {
        self.map_err(|error| turned(error.into(), &[Turn::Key(key)]))
    }

    fn in_item(self, key: &'static str, index: usize) -> Result<T, Fault> {
        self.map_err(|error| turned(error.into(), &[Turn::Item(index), Turn::Key(key)]))
    }
}

fn turned(mut fault: Fault, turns: &[Turn]) -> Fault {
    fault.trail.extend(turns);
    fault
}

impl From<ImportError> for Fault {
    fn from(error: ImportError) -> Self {
        Self::new(error)
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        let topic = match error {
            Error::OutOfRange(Quantity::Position | Quantity::Offset) => "position anchor inertia",
            Error::OutOfRange(Quantity::Speed) | Error::StaticVelocity => {
                "velocity angular_velocity surface_velocity"
            }
            Error::OutOfRange(Quantity::SurfaceSpeed) => "angular_velocity",
            Error::OutOfRange(Quantity::Mass) => "mass density shape",
            Error::OutOfRange(Quantity::Density) => "density",
            Error::OutOfRange(Quantity::Gyration) => "inertia shape",
            Error::OutOfRange(Quantity::Friction) => "friction",
            Error::OutOfRange(Quantity::Restitution) => "restitution",
            Error::OutOfRange(Quantity::RollingFriction) => "rolling_friction spinning_friction",
            Error::OutOfRange(_) | Error::Shape(_) | Error::NoMass | Error::MovingPlane => "shape",
            Error::SameBody | Error::NoBody(_) => "bodies body",
            Error::Solver(solver::Error::ReversedLimits) => "limits twist linear angular",
            Error::Solver(solver::Error::OutOfRange { quantity, .. }) => quantity,
            _ => "",
        };
        Self { topic, ..Self::new(error) }
    }
}
