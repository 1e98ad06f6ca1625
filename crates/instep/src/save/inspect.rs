//! Lists the records of an encoded snapshot, to compare it with another. For `instep-replay`; not
//! public API.
//!
//! No world is built, so this needs no geometry, and it shows values that a world would refuse.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use instep_solver::{self as solver, Scalar};
use serde::Serialize;

use super::container::{Reader, SNAPSHOT};
use super::error::{DecodeError, Flaw, Section};
use super::geometry_source::GeometrySource;
use super::names::Names;
use super::objects::{Object, Sink, admit};
use super::read::read_snapshot;
use crate::base::capacity::Capacity;

/// Is shown each record of a snapshot.
#[doc(hidden)]
pub trait Visitor {
    fn record(&mut self, subject: Subject, record: &impl Serialize);
}

/// What a record is about. Objects sort before caches, and each kind by id.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Subject {
    is_cache: bool,
    section: Section,
    key: [u64; 3],
    name: String,
}

impl fmt::Display for Subject {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.name)
    }
}

/// Shows a visitor every record that this simulation version can read, alike for every format.
/// Whatever `geometry` has is named by the fingerprint that it has now.
#[doc(hidden)]
pub fn inspect<R: Scalar>(
    snapshot: &[u8],
    geometry: &dyn GeometrySource<R>,
    ceiling: &Capacity,
    visitor: &mut impl Visitor,
) -> Result<(), DecodeError> {
    let reader = Reader::new::<R>(snapshot, SNAPSHOT)?;
    let names = Names::new(reader.format, geometry);
    read_snapshot(reader, &mut Inspector { names, ceiling, visitor, solver_bodies: Vec::new() })
}

struct Inspector<'a, R: Scalar, V> {
    names: Names<'a, R>,
    ceiling: &'a Capacity,
    visitor: &'a mut V,
    solver_bodies: Vec<solver::Body<R>>,
}

impl<R: Scalar, V: Visitor> Sink<R> for Inspector<'_, R, V> {
    fn accept<T: Object<R>>(&mut self, place: u32, mut object: T) -> Result<(), Flaw> {
        // An unused id is one byte in a file, and hundreds to a visitor.
        admit(self.ceiling, T::RESOURCE, place)?;
        if let Some(named) = object.fingerprint_mut() {
            *named = self.names.find(*named).map_or(*named, |geometry| geometry.fingerprint());
        }
        self.solver_bodies.extend(object.solver_body());
        let ((key, name), section) = (object.subject(place), T::SECTION);
        let is_cache = (Section::BodyCaches..=Section::Contacts).contains(&section);
        self.visitor.record(Subject { is_cache, section, key, name }, &object);
        Ok(())
    }

    fn solver_bodies(&self) -> Option<&[solver::Body<R>]> {
        Some(&self.solver_bodies)
    }
}
