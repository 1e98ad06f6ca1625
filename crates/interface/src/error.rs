//! One error type for every call, with a number that other languages can rely on.

use std::fmt::Display;

use instep::DecodeError;
use instep::math::{ParseRealError, ScalarKind};
use instep_import::live::Refusal;
use instep_import::{ImportError, explain};

use crate::scalar_name;

/// What kind of refusal an [`Error`] is. `code as u32` is the same in every release, and never 0.
///
/// The hundreds are arguments, the two hundreds ids, the three hundreds the rules of a world, the
/// four hundreds files and bytes, and the five hundreds recording and comparing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u32)]
#[non_exhaustive]
pub enum Code {
    /// A refusal with no code of its own. A later release may give it one.
    Other = 1,

    /// A number is NaN or infinite, or a text is no number.
    NotFinite = 100,
    /// A number is outside its scalar's range, or the range that the world allows for it.
    OutOfRange = 101,
    /// A rotation or an axis is zero, or two axes that must differ are parallel.
    NoDirection = 102,
    /// A lower limit or corner is above the upper, or a tyre's curve is out of order.
    Reversed = 103,
    /// A shape is degenerate or too large.
    InvalidShape = 104,
    /// A ray, a sweep or another query cannot be answered as it is put.
    InvalidQuery = 105,
    /// Geometry, a snapshot or a replay is in another scalar.
    OtherScalar = 106,
    /// Two slices that go together differ in length.
    WrongLength = 107,

    /// The id is of a body that was removed, or that never was.
    NoBody = 200,
    /// Likewise of a collider.
    NoCollider = 201,
    /// Likewise of a joint.
    NoJoint = 202,
    /// The id is not of a character's body.
    NotCharacter = 203,
    /// Another object of the same kind has the chosen index.
    IndexTaken = 204,
    /// The chosen index is above the largest that an id can hold.
    IndexTooLarge = 205,
    /// A collider has no such triangle or child, or a height field no such rectangle of heights.
    NoPart = 206,
    /// A part would have a material that its collider does not list.
    NoMaterial = 207,
    /// No volume of water has the number.
    NoWater = 208,
    /// The id is not of a vehicle's body.
    NotVehicle = 209,
    /// A vehicle has no wheel of the number.
    NoWheel = 210,
    /// The id is not of a soft body.
    NotSoft = 211,
    /// A soft body has no particle of the index.
    NoParticle = 212,

    /// The world would grow past its ceiling.
    Full = 300,
    /// A dynamic body would be left without mass.
    NoMass = 301,
    /// The body is of the wrong kind for this, as a static one is for a velocity.
    WrongBodyKind = 302,
    /// Two bodies are needed, and the same is named twice.
    SameBody = 303,
    /// A joint is coupled to itself.
    OwnLeader = 304,
    /// The joint is of the wrong kind for this, as a ball joint is for leading a coupling.
    WrongJointKind = 305,
    /// The shape is of the wrong kind for this, as a mesh is for new heights.
    WrongShapeKind = 306,
    /// Something is in the way of a character that would stand up.
    NoRoom = 307,
    /// The body has wheels already.
    AlreadyVehicle = 308,
    /// An anti-roll bar has no free wheel before it to join.
    LoneAntiRollBar = 309,
    /// A soft body is given what only a rigid one can take, such as a joint or a spin.
    NotRigid = 310,
    /// A surface that must enclose a volume, to be filled or to hold a pressure, is open.
    OpenMesh = 311,

    /// Reading or writing a replay failed.
    Io = 400,
    /// A scene, a mesh or a robot cannot be read, or asks for what a world refuses.
    Import = 401,
    /// The bytes are of another kind of file.
    WrongFileKind = 402,
    /// A later release wrote the bytes.
    UnknownFormat = 403,
    /// The bytes are cut short, changed or impossible.
    Damaged = 404,
    /// A snapshot names geometry that was not given with it.
    MissingGeometry = 405,
    /// A file, or one step in it, is past the limit of its size.
    TooLarge = 406,

    /// The world is already being recorded.
    AlreadyRecording = 500,
    /// The world is not being recorded.
    NotRecording = 501,
    /// The world refuses a change or a step that a replay holds.
    Unplayable = 502,
    /// Two files have no step in common.
    NoCommonStep = 503,
    /// Two files were recorded by different simulation versions.
    MixedVersions = 504,
}

/// Why a call was refused: a [`Code`] for programs, and a message for people, which may be reworded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.1)]
// Boxed, so that a `Result` of a number is returned in registers.
pub struct Error(Box<(Code, String)>);

impl Error {
    /// What kind of refusal it is.
    pub fn code(&self) -> Code {
        self.0.0
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn new(code: Code, message: &dyn Display) -> Self {
        Self(Box::new((code, message.to_string())))
    }

    #[cold]
    pub(crate) fn other_scalar(what: &str, found: ScalarKind, expected: ScalarKind) -> Self {
        let (found, expected) = (scalar_name(found), scalar_name(expected));
        Self::new(Code::OtherScalar, &format_args!("the {what} is in {found}, not {expected}"))
    }

    /// An error that quotes a world's refusal, in which a full buffer is reworded as a limit.
    fn quoting(code: Code, error: &dyn Display, reason: instep::Error) -> Self {
        let code = if matches!(reason, instep::Error::Full { .. }) { Code::Full } else { code };
        Self::new(code, &error.to_string().replace(&reason.to_string(), &explain(reason)))
    }
}

impl From<instep::Error> for Error {
    #[cold]
    fn from(error: instep::Error) -> Self {
        use instep::Error as World;
        use instep::solver::Error as Solver;
        let code = match error {
            World::PushNotFinite => Code::NotFinite,
            World::OutOfRange(_) | World::Solver(Solver::OutOfRange { .. }) => Code::OutOfRange,
            World::InvalidRotation | World::ParallelAxes | World::Solver(Solver::ZeroAxis) => {
                Code::NoDirection
            }
            World::ReversedBounds
            | World::SlipCurveOrder
            | World::Solver(Solver::ReversedLimits) => Code::Reversed,
            World::Shape(_) => Code::InvalidShape,
            World::Query(_) | World::Sweep(_) => Code::InvalidQuery,
            World::NoBody(_) => Code::NoBody,
            World::NoCollider(_) => Code::NoCollider,
            World::NoJoint(_) | World::NoLeader(_) => Code::NoJoint,
            World::NotCharacter(_) => Code::NotCharacter,
            World::IndexTaken(_) => Code::IndexTaken,
            World::IndexTooLarge(_) => Code::IndexTooLarge,
            World::Full { .. } => Code::Full,
            World::NoMass => Code::NoMass,
            World::MovingPlane
            | World::StaticVelocity
            | World::NotDynamic(_)
            | World::NotKinematic(_)
            | World::NotKinematicCapsule => Code::WrongBodyKind,
            World::SameBody | World::Solver(Solver::SameBody) => Code::SameBody,
            World::OwnLeader(_) => Code::OwnLeader,
            World::CannotLead(_) | World::NoAngle => Code::WrongJointKind,
            World::NoPart(_) | World::OutsideHeightField => Code::NoPart,
            World::NoMaterial(_) => Code::NoMaterial,
            World::NoWater(_) => Code::NoWater,
            World::NotVehicle(_) => Code::NotVehicle,
            World::NoWheel(_) => Code::NoWheel,
            World::NoRoom(_) => Code::NoRoom,
            World::AlreadyVehicle(_) => Code::AlreadyVehicle,
            World::LoneAntiRollBar => Code::LoneAntiRollBar,
            World::TooManyMaterials => Code::OutOfRange,
            World::NotHeightField(_) => Code::WrongShapeKind,
            World::MovingHeightField => Code::WrongBodyKind,
            World::Soft(error) => return error.into(),
            World::NotSoft(_) => Code::NotSoft,
            World::NotRigid(_) => Code::NotRigid,
            _ => Code::Other,
        };
        Self::new(code, &explain(error))
    }
}

impl From<instep::soft::Error> for Error {
    #[cold]
    fn from(error: instep::soft::Error) -> Self {
        use instep::soft::Error as Soft;
        let code = match error {
            Soft::OutOfRange(_) => Code::OutOfRange,
            Soft::NoParticle(_) => Code::NoParticle,
            Soft::OpenMesh => Code::OpenMesh,
            Soft::Empty
            | Soft::TooManyParticles(_)
            | Soft::TooManyElements(_)
            | Soft::IndexOutOfRange { .. }
            | Soft::BadPoint(_)
            | Soft::LoosePoint(_)
            | Soft::TooLarge
            | Soft::ShortEdge(_)
            | Soft::FlatTriangle(_)
            | Soft::FlatTetrahedron(_)
            | Soft::BadSides
            | Soft::BadSkin
            | Soft::TooCoarse
            | Soft::Mesh(_) => Code::InvalidShape,
            _ => Code::Other,
        };
        Self::new(code, &error)
    }
}

impl From<DecodeError> for Error {
    #[cold]
    fn from(error: DecodeError) -> Self {
        let code = match error {
            DecodeError::Refused { reason, .. } => {
                return Self::quoting(Code::Damaged, &error, reason);
            }
            DecodeError::WrongKind(_) => Code::WrongFileKind,
            DecodeError::UnknownFormat(_)
            | DecodeError::UnknownField { .. }
            | DecodeError::UnknownSection(_) => Code::UnknownFormat,
            DecodeError::OtherScalar { .. } => Code::OtherScalar,
            DecodeError::MissingGeometry(_) => Code::MissingGeometry,
            _ => Code::Damaged,
        };
        Self::new(code, &error)
    }
}

impl From<instep_replay::Error> for Error {
    #[cold]
    fn from(error: instep_replay::Error) -> Self {
        use instep_replay::Error as Replay;
        let code = match error {
            Replay::Decode(error) => return error.into(),
            Replay::Refused { reason, .. } => {
                return Self::quoting(Code::Unplayable, &error, reason);
            }
            Replay::Io(_) => Code::Io,
            Replay::WrongKind | Replay::NotPlayable(_) => Code::WrongFileKind,
            Replay::UnknownFormat(_) => Code::UnknownFormat,
            Replay::NoStart | Replay::Damaged { .. } | Replay::Impossible { .. } => Code::Damaged,
            Replay::OtherScalar { .. } => Code::OtherScalar,
            Replay::StepTooLarge | Replay::FileTooLarge => Code::TooLarge,
            Replay::AlreadyRecording => Code::AlreadyRecording,
            Replay::NotRecording => Code::NotRecording,
            Replay::NoCommonStep(_) => Code::NoCommonStep,
            Replay::MixedVersions(_) => Code::MixedVersions,
            _ => Code::Other,
        };
        Self::new(code, &error)
    }
}

impl From<Refusal> for Error {
    #[cold]
    fn from(refusal: Refusal) -> Self {
        let code = refusal.reason.map_or(Code::Import, |reason| Self::from(reason).code());
        Self::new(code, &refusal.message)
    }
}

impl From<ParseRealError> for Error {
    #[cold]
    fn from(error: ParseRealError) -> Self {
        let is_too_large = error == ParseRealError::OutOfRange;
        Self::new(if is_too_large { Code::OutOfRange } else { Code::NotFinite }, &error)
    }
}

impl From<instep::ik::Error> for Error {
    #[cold]
    fn from(error: instep::ik::Error) -> Self {
        let is_length = matches!(error, instep::ik::Error::WrongLength { .. });
        Self::new(if is_length { Code::WrongLength } else { Code::InvalidQuery }, &error)
    }
}

/// Implements `From` for errors of which every one has the same code.
macro_rules! with_one_code {
    ($($source:ty => $code:ident,)*) => {$(
        impl From<$source> for Error {
            #[cold]
            fn from(error: $source) -> Self {
                Self::new(Code::$code, &error)
            }
        }
    )*};
}

with_one_code! {
    ImportError => Import,
    instep::shapes::ShapeError => InvalidShape,
    instep_decompose::DecomposeError => InvalidShape,
    instep::narrowphase::QueryError => InvalidQuery,
    instep::ccd::SweepError => InvalidQuery,
}
