//! One error type for every call, with a number that other languages can rely on.

use std::fmt::Display;

use instep::DecodeError;
use instep::math::{ParseRealError, ScalarKind};
use instep_import::live::Refusal;
use instep_import::{ImportError, explain};

use crate::{Code, scalar_name};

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

impl From<instep_ik::Error> for Error {
    #[cold]
    fn from(error: instep_ik::Error) -> Self {
        Self::new(error.into(), &error)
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
