//! Why a call was refused, and the checks that most calls share.

use instep_math::{Literal, Pose, Real};

/// Why a call was refused. Links and joints are named by index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Error {
    /// The robot's `N` is too small.
    #[error("the robot has {links} links, but there is room for {capacity}")]
    TooManyLinks {
        /// How many were given.
        links: usize,
        /// How many fit.
        capacity: usize,
    },
    /// A link's description cannot be used.
    #[error("link {link}: {rule}")]
    InvalidLink {
        /// Which link.
        link: usize,
        /// The rule that it breaks.
        rule: &'static str,
    },
    /// An index is past the last link.
    #[error("there is no link {0}")]
    NoSuchLink(usize),
    /// An index is past the last joint.
    #[error("there is no joint {0}")]
    NoSuchJoint(usize),
    /// A slice is of the wrong length.
    #[error("expected {expected} values, but got {given}")]
    WrongLength {
        /// The length needed.
        expected: usize,
        /// The length given.
        given: usize,
    },
    /// A number is NaN or outside its range. Holds the rule that it breaks.
    #[error("{0}")]
    OutOfRange(&'static str),
    /// This joint moves no mass, so no effort determines its acceleration.
    #[error("joint {0} moves no mass, so its acceleration is undefined")]
    Singular(usize),
    /// The articulated-body algorithm cannot couple joints.
    #[error("a robot with mimic joints needs `coupled_accelerations`")]
    Coupled,
    /// A floating base can move in some way that moves no mass.
    #[error("the floating base has no inertia in some direction, so its acceleration is undefined")]
    SingularBase,
    /// No mass can move, so there is no centre of mass.
    #[error("the robot has no mass that can move")]
    Massless,
    /// The search for the joints that dry friction holds ran out of passes.
    #[error("it could not be settled which joints dry friction holds")]
    Unsettled,
    /// This leg of a closed chain cannot reach the position.
    #[error("the position is out of reach of leg {0}")]
    OutOfReach(usize),
    /// A closed chain's rods are too short or too long to meet at these angles.
    #[error("the rods cannot meet at these angles")]
    OpenChain,
    /// A closed chain reaches the position only if it is put together the other way.
    #[error("the position is past a singularity, in the chain's other assembly")]
    OtherAssembly,
    /// This leg of a closed chain is straight or folded, so its motor does not move the tip.
    #[error("leg {0} is at a singularity: its motor does not move the tip")]
    SerialSingularity(usize),
    /// A closed chain's rods are in one line or plane, so the motors do not hold the tip.
    #[error("the rods are at a singularity: the motors do not hold the tip")]
    ParallelSingularity,
}

pub(crate) fn require(holds: bool, rule: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::OutOfRange(rule)) }
}

pub(crate) fn require_length(given: usize, expected: usize) -> Result<(), Error> {
    if given == expected { Ok(()) } else { Err(Error::WrongLength { expected, given }) }
}

pub(crate) fn require_lengths(given: [usize; 3], expected: usize) -> Result<(), Error> {
    given.into_iter().try_for_each(|length| require_length(length, expected))
}

/// Whether every value is a number no further than `bound` from zero.
pub(crate) fn within<R: Real>(values: &[R], bound: Literal) -> bool {
    let bound = R::of(bound);
    values.iter().all(|&value| -bound <= value && value <= bound)
}

/// Whether a pose has a unit rotation, and a position within `bound` along each axis.
pub(crate) fn is_pose_within<R: Real>(pose: &Pose<R>, bound: Literal) -> bool {
    within(&pose.position.to_array(), bound) && pose.rotation.is_normalized()
}
