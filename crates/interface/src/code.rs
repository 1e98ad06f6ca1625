//! The numbers of refusals. The C library for firmware includes this file, so it needs no `std`.

/// What kind of refusal it is. Its number is the same in every release and language.
///
/// No refusal has 0. The hundreds are arguments, the two hundreds ids, the three hundreds the rules of
/// a world, the four hundreds files and bytes, the five hundreds recording and comparing, and the six
/// hundreds what only a caller in C can meet.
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

    /// A pointer is null or misaligned, or its count is more than memory can hold.
    BadPointer = 600,
    /// A buffer is too short for what would be written to it.
    ShortBuffer = 601,
    /// An enum is out of range, or a reserved field is not zero.
    UnknownValue = 602,
    /// A world, a shape or a snapshot is gone, or an object in the caller's memory is not set up.
    NoObject = 603,
    /// A fault in Instep stopped the call. A world that it was changing can only be destroyed.
    Internal = 604,
}

impl From<instep_ik::Error> for Code {
    fn from(error: instep_ik::Error) -> Self {
        use instep_ik::Error as Robot;
        match error {
            Robot::WrongLength { .. } => Self::WrongLength,
            Robot::OutOfRange(_) | Robot::InvalidLink { .. } | Robot::NoSuchLink(_) => {
                Self::OutOfRange
            }
            Robot::NoSuchJoint(_) => Self::NoJoint,
            Robot::TooManyLinks { .. } => Self::Full,
            Robot::Singular(_) | Robot::SingularBase | Robot::Massless => Self::NoMass,
            _ => Self::InvalidQuery,
        }
    }
}
