//! Lists the records of an encoded snapshot, to compare it with another. For `instep-replay`; not
//! public API.
//!
//! No world is built, so this needs no geometry, and it shows values that a world would refuse.

use core::fmt;

use instep_solver::{self as solver, Scalar};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::container::{Reader, SNAPSHOT};
use super::error::{DecodeError, Section};
use super::records::{BodyCache, SavedBody, SavedCollider, SavedTouch, SavedWorld};
use crate::SIMULATION_VERSION;
use crate::character::CharacterState;
use crate::event::{Event, Overlap};
use crate::id::{BodyId, ColliderId};
use crate::joint::Joint;
use crate::slots::Slot;

/// Is shown each record of a snapshot, in order.
#[doc(hidden)]
pub trait Visitor {
    fn record(&mut self, subject: Subject, record: &impl Serialize);
}

/// What a record is about. Sorted as the records are.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    World,
    Body(u32),
    Collider(ColliderId),
    Joint(u32),
    Character(u32),
    Exclusion([BodyId; 2]),
    Overlap(Overlap),
    Event(u32),
    BodyCache(u32),
    JointCache(u32),
    Contact([ColliderId; 2], [u32; 2]),
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::World => write!(f, "the world"),
            Self::Body(index) => write!(f, "body {index}"),
            Self::Collider(id) => write!(f, "{id}"),
            Self::Joint(index) => write!(f, "joint {index}"),
            Self::Character(index) => write!(f, "character {index}"),
            Self::Exclusion([a, b]) => write!(f, "the exclusion of {a} and {b}"),
            Self::Overlap(Overlap { sensor, other }) => write!(f, "{other} in the sensor {sensor}"),
            Self::Event(place) => write!(f, "event {place}"),
            Self::BodyCache(index) => write!(f, "the cache of body {index}"),
            Self::JointCache(index) => write!(f, "the cache of joint {index}"),
            Self::Contact([a, b], [0, 0]) => write!(f, "the contact of {a} and {b}"),
            Self::Contact([a, b], [first, second]) => {
                write!(f, "the contact of {a} (part {first}) and {b} (part {second})")
            }
        }
    }
}

/// Shows a visitor every record that this simulation version can read.
#[doc(hidden)]
pub fn inspect<R: Scalar>(snapshot: &[u8], visitor: &mut impl Visitor) -> Result<(), DecodeError> {
    let mut tour = Tour { reader: Reader::new::<R>(snapshot, SNAPSHOT)?, visitor };
    let id = |(body, ordinal): (BodyId, u32)| body.collider(ordinal);
    tour.show::<SavedWorld<R>>(Section::Settings, |_, _| Subject::World)?;
    tour.show::<Slot<SavedBody<R>>>(Section::Bodies, |index, _| Subject::Body(index))?;
    tour.show::<SavedCollider<R>>(Section::Colliders, |_, saved| Subject::Collider(id(saved.id)))?;
    tour.show::<Slot<Joint<R>>>(Section::Joints, |index, _| Subject::Joint(index))?;
    tour.show::<CharacterState<R>>(Section::Characters, |_, saved| {
        Subject::Character(saved.body.index())
    })?;
    tour.show(Section::Exclusions, |_, pair| Subject::Exclusion(*pair))?;
    tour.show(Section::Overlaps, |_, overlap| Subject::Overlap(*overlap))?;
    tour.show::<Event<R>>(Section::Events, |place, _| Subject::Event(place))?;
    if tour.reader.simulation != SIMULATION_VERSION {
        return Ok(());
    }
    tour.show::<BodyCache<R>>(Section::BodyCaches, |index, _| Subject::BodyCache(index))?;
    tour.show::<Option<solver::Joint<R>>>(Section::JointCaches, |index, _| {
        Subject::JointCache(index)
    })?;
    tour.show::<SavedTouch<R>>(Section::Contacts, |_, saved| {
        Subject::Contact(saved.colliders.map(id), saved.parts)
    })
}

struct Tour<'a, V> {
    reader: Reader<'a>,
    visitor: &'a mut V,
}

impl<V: Visitor> Tour<'_, V> {
    fn show<T: Serialize + DeserializeOwned>(
        &mut self,
        section: Section,
        subject: impl Fn(u32, &T) -> Subject,
    ) -> Result<(), DecodeError> {
        let shown = self.reader.section(section, |place, record| {
            self.visitor.record(subject(place, &record), &record);
            Ok(())
        });
        shown.map(drop)
    }
}
