//! Why bytes are refused.

use core::fmt;

use instep_math::ScalarKind;

use crate::base::error::Error;
use crate::base::version::FORMAT_VERSION;

/// Why bytes are not a snapshot, or not geometry, that can be used here.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum DecodeError {
    /// They do not start as this kind of data does.
    #[error("these bytes are not {0}")]
    WrongKind(&'static str),
    /// A later release wrote them.
    #[error("the format is version {0}, and this release reads up to version {FORMAT_VERSION}")]
    UnknownFormat(u32),
    /// There are fewer than the header says.
    #[error("the data is cut short: it has {found} bytes of {expected}")]
    CutShort {
        /// How many bytes there are.
        found: u64,
        /// How many there should be, or at least, if the header itself is cut.
        expected: u64,
    },
    /// There are more than the header says.
    #[error("the data is too long: it has {found} bytes, and should end after {expected}")]
    TooLong {
        /// How many bytes there are.
        found: u64,
        /// How many there should be.
        expected: u64,
    },
    /// Some have changed since they were written.
    #[error("the data is damaged: its checksum does not match")]
    Damaged,
    /// They hold another kind of number.
    #[error("the data is in the scalar {found:?}, not {expected:?}")]
    OtherScalar {
        /// That of the bytes.
        found: ScalarKind,
        /// That of the reader.
        expected: ScalarKind,
    },
    /// They name a hull, mesh, height field, compound or soft shape that was not supplied.
    #[error("the geometry with the fingerprint {0:016x} is missing")]
    MissingGeometry(u64),
    /// A record cannot be parsed, or contradicts another.
    #[error("record {record} of the {section} is impossible: {reason}")]
    Impossible {
        /// Where the record is.
        section: Section,
        /// Its place there, from 0.
        record: u32,
        /// What is wrong with it.
        reason: &'static str,
    },
    /// A record holds what a world refuses: a value outside the envelope, an id that names nothing,
    /// or more than there is room for.
    #[error("record {record} of the {section} is refused: {reason}")]
    Refused {
        /// Where the record is.
        section: Section,
        /// Its place there, from 0.
        record: u32,
        /// What a world says to it.
        reason: Error,
    },
    /// A record has a field, or is of a kind, that this release does not have.
    #[error("record {record} of the {section} holds something that a later release added")]
    UnknownField {
        /// Where the record is.
        section: Section,
        /// Its place there, from 0.
        record: u32,
    },
    /// The section with this tag holds a kind of object that this release does not have.
    #[error("section {0} holds objects of a kind that a later release added")]
    UnknownSection(u32),
}

/// A list of records of one kind in encoded data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Section {
    /// The step count, the settings and the bounds.
    Settings,
    /// One for each index of a body.
    Bodies,
    /// In id order.
    Colliders,
    /// One for each index of a joint.
    Joints,
    /// In id order.
    Characters,
    /// Pairs of bodies that do not collide.
    Exclusions,
    /// What is inside each sensor.
    Overlaps,
    /// Those of the last step.
    Events,
    /// What the solver keeps of each body.
    BodyCaches,
    /// What the solver keeps of each joint.
    JointCaches,
    /// Contact points and their impulses.
    Contacts,
    /// Hulls, meshes, height fields, compounds and soft shapes, which travel apart from snapshots.
    Geometry,
    /// A change in a replay.
    Changes,
    /// Which parts touch, and whether that has been reported.
    ContactPairs,
    /// Those that colliders list besides their own.
    Materials,
    /// Which of them each part has, in blocks of 64 parts.
    PartMaterials,
    /// The edited tiles of height fields.
    Heights,
    /// Whether collisions are reported, and those that have begun.
    Collisions,
    /// In id order.
    Vehicles,
    /// Those of each vehicle in turn.
    Wheels,
    /// Volumes of water, in order of number.
    Waters,
    /// In id order.
    SoftBodies,
    /// Those of each soft body in turn.
    Particles,
    /// The elements of soft bodies that are torn, in order.
    Tears,
    /// In order of soft body and particle.
    Pins,
}

impl fmt::Display for Section {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Settings => "settings",
            Self::Bodies => "bodies",
            Self::Colliders => "colliders",
            Self::Joints => "joints",
            Self::Characters => "characters",
            Self::Exclusions => "exclusions",
            Self::Overlaps => "overlaps",
            Self::Events => "events",
            Self::BodyCaches => "body caches",
            Self::JointCaches => "joint caches",
            Self::Contacts => "contacts",
            Self::Geometry => "geometry",
            Self::Changes => "changes",
            Self::ContactPairs => "contact pairs",
            Self::Materials => "materials",
            Self::PartMaterials => "part materials",
            Self::Heights => "heights",
            Self::Collisions => "collisions",
            Self::Vehicles => "vehicles",
            Self::Wheels => "wheels",
            Self::Waters => "waters",
            Self::SoftBodies => "soft bodies",
            Self::Particles => "particles",
            Self::Tears => "tears",
            Self::Pins => "pins",
        })
    }
}

/// Why bytes are not a value of some layout.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(super) enum Unreadable {
    #[error("malformed")]
    Malformed,
    /// A field or a variant that the layout does not list.
    #[error("unknown")]
    Unknown,
}

impl serde::ser::Error for Unreadable {
    fn custom<T>(_: T) -> Self {
        Self::Malformed
    }
}

impl serde::de::Error for Unreadable {
    fn custom<T>(_: T) -> Self {
        Self::Malformed
    }
}

/// What is wrong with a record, before it is known where the record is.
pub(super) enum Flaw {
    Unreadable(Unreadable),
    Impossible(&'static str),
    Refused(Error),
    MissingGeometry(u64),
}

impl Flaw {
    pub(super) fn at(self, section: Section, record: u32) -> DecodeError {
        match self {
            Self::Unreadable(Unreadable::Unknown) => DecodeError::UnknownField { section, record },
            Self::Unreadable(Unreadable::Malformed) => {
                let reason = "it is not a record of this kind";
                DecodeError::Impossible { section, record, reason }
            }
            Self::Impossible(reason) => DecodeError::Impossible { section, record, reason },
            Self::Refused(reason) => DecodeError::Refused { section, record, reason },
            Self::MissingGeometry(fingerprint) => DecodeError::MissingGeometry(fingerprint),
        }
    }
}

impl From<Unreadable> for Flaw {
    fn from(unreadable: Unreadable) -> Self {
        Self::Unreadable(unreadable)
    }
}

impl<E: Into<Error>> From<E> for Flaw {
    fn from(error: E) -> Self {
        Self::Refused(error.into())
    }
}

pub(super) fn require(holds: bool, otherwise: &'static str) -> Result<(), Flaw> {
    if holds { Ok(()) } else { Err(Flaw::Impossible(otherwise)) }
}
