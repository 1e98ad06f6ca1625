//! The distances and angles at which a world draws its lines.

use instep_math::Literal;

/// Contacts begin this far ahead, in metres, so that the solver can stop a body before it sinks.
pub(crate) const CONTACT_MARGIN: Literal = Literal::new(0.02);

/// Parts this close, in metres, are reported as touching even if they do not push.
pub(crate) const TOUCH_GAP: Literal = Literal::new(0.001);

/// Parts that touched are reported as parted past this gap, in metres. It is wider than
/// [`TOUCH_GAP`] so that a contact on the edge does not flicker.
pub(crate) const PARTED_GAP: Literal = Literal::new(0.005);

/// Taken off a pair's clearance, in metres, to cover the error in it and in the bodies' travel.
pub(crate) const CLEARANCE_SLACK: Literal = Literal::new(0.002);

/// Taken off a pair's clearance for each metre of its size, to cover rounding in its poses.
pub(crate) const CLEARANCE_FRACTION: Literal = Literal::per_scalar(1e-7, 1e-5, 1e-12);

/// A moving collider's box in the tree is larger than it by this fraction of its reach. More means
/// fewer updates of the tree, but more pairs to look at in every step.
pub(crate) const PADDING_FRACTION: Literal = Literal::new(0.125);

/// A moving collider's box in the tree also covers this many more steps at its present velocity.
pub(crate) const STEPS_AHEAD: Literal = Literal::new(3.0);

/// A one-way platform holds what meets it within the angle of this cosine (60°) of its up axis.
pub(crate) const ONE_WAY_COSINE: Literal = Literal::new(0.5);

/// A body is fast, and is swept, if a step moves a collider by this fraction of its inner radius.
pub(crate) const FAST_FRACTION: Literal = Literal::new(0.5);

/// Half the inner radius of the thinnest solid, in metres. Nothing that moves or has sunk less is at
/// risk.
pub(crate) const LEAST_LEEWAY: Literal = Literal::new(0.00025);

/// Bodies creep if a step moves them by less than `2^-this` of their contact's tolerance. That is
/// far slower than rest, so what a recycled contact gives them cannot keep them awake.
pub(crate) const CREEP_BITS: i32 = 4;

/// A meeting is looked for if it would come within this many steps, as forces may bring it sooner.
pub(crate) const FORESIGHT: Literal = Literal::new(1.5);

/// The most that a body is turned ahead to find the points of a contact, in radians. They
/// come back along a straight line, which then misses by under 1% of its reach.
pub(crate) const MAX_TURN_AHEAD: Literal = Literal::new(0.125);

/// A body that turns further in a step, in radians, may nod by half a circle in it.
pub(crate) const MAX_TOP_TURN: Literal = Literal::new(1.5);

/// A jointed body is swept along straight legs that are meant to stay this near its arc, in metres.
pub(crate) const ARC_SLACK: Literal = Literal::new(0.002);

/// A new joint this far outside a limit, in radians, is at that limit and not a whole turn from it.
/// It allows for the rough trigonometry of `FastF32`.
pub(crate) const WINDING_SLACK: Literal = Literal::new(0.01);

/// A character keeps this far from everything, in metres, so that rounding never puts it inside.
pub(crate) const SKIN: Literal = Literal::new(0.01);

/// A character's sweeps stop this far from a surface, in metres. It is well inside the skin, so a
/// sweep never grazes the floor or the wall that the character is sliding along.
pub(crate) const CORE_GAP: Literal = Literal::new(0.005);

/// To a character, an edge that stands no more than this above a surface is part of it, in metres.
pub(crate) const SEAM_HEIGHT: Literal = Literal::new(0.0005);

/// How far past the rim of a step a character looks for its top, in metres.
pub(crate) const LEDGE_INSET: Literal = Literal::new(0.005);

/// A character ignores moves and overlaps smaller than this, in metres, and so can stand quite still.
pub(crate) const PLANE_SLOP: Literal = Literal::new(2e-5);

/// Planes at an angle whose sine is less than this have no edge that rounding would not ruin.
pub(crate) const PARALLEL_PLANES: Literal = Literal::new(0.002);

/// A normal with less than this along a direction (3° off square) gives no support in it.
pub(crate) const GRAZING_COSINE: Literal = Literal::new(0.05);

/// The mass of a character whose body was given none, in kilograms.
pub(crate) const CHARACTER_MASS: Literal = Literal::new(80.0);

/// A wheel rolls on what it meets within the angle of this cosine (75°) of its travel. The rest is a wall.
pub(crate) const LEAST_GROUND_COSINE: Literal = Literal::new(0.25);

/// An edge must lift a wheel by this part of its radius more than a face does, so that rounding never
/// has it roll on a seam.
pub(crate) const FACE_PREFERENCE: Literal = Literal::per_scalar(1e-6, 1e-4, 1e-6);

/// A wheel that rolls less than `2^-this` of its radius in a step follows the ground's own normal.
pub(crate) const LEAST_ROLL_BITS: i32 = 4;

/// Slips are read as if no wheel went slower than this, in m/s. At rest they would have no meaning.
pub(crate) const LEAST_SLIP_SPEED: Literal = Literal::new(0.0625);

/// They are held to this, which is past the end of any curve.
pub(crate) const MAX_SLIP: Literal = Literal::new(100.0);

/// What an engine and brakes that were given no torque do to their vehicle, in m/s². The default tyres
/// can give 9.8.
pub(crate) const ENGINE_ACCELERATION: Literal = Literal::new(4.5);
pub(crate) const BRAKING: Literal = Literal::new(15.0);

/// The forces on a wheel or a foot are held to this, over the mass that it carries, in m/s²: the speed limit in 1 ms.
pub(crate) const MAX_SUPPORT_ACCELERATION: Literal = Literal::new(1e6);

/// Past its travel, a wheel's tyre and bump rubber give way by up to this part of its radius, as a road tyre's
/// sidewall does. They give under this many m/s² of an equal share of the vehicle: 10 g.
pub(crate) const TYRE_GIVE: Literal = Literal::new(0.3);
pub(crate) const TYRE_YIELD: Literal = Literal::new(100.0);

/// The mass of the rims of wheels that were given no inertia, all together, as a part of their vehicle's.
pub(crate) const RIM_MASS: Literal = Literal::new(0.04);

/// The mass of a rim counts as within `2^this` times its vehicle's, either way.
pub(crate) const RIM_MOBILITY_BITS: i32 = 14;

/// A decoded rotation may be this far from unit length, which is far more than rounding.
#[cfg(feature = "serde")]
pub(crate) const UNIT_SLACK: Literal = Literal::new(1e-5);

/// A decoded normal may be this far from unit length, as a step may have put it through several
/// such rotations.
#[cfg(feature = "serde")]
pub(crate) const NORMAL_SLACK: Literal = Literal::new(0.01);

/// The cosine of half the angle by which decoded principal axes may miss where their body's pose
/// puts them.
#[cfg(feature = "serde")]
pub(crate) const AXES_COSINE: Literal = Literal::new(0.999);

/// A decoded centre of mass may be this far from where its body's pose puts it, in metres. It allows
/// for `f32`, whose positions are 6 cm apart at the edge of the envelope.
#[cfg(feature = "serde")]
pub(crate) const CENTRE_SLACK: Literal = Literal::per_scalar(0.001, 0.5, 0.001);

/// Roughly what one item of a loop takes. These decide only how the loop is cut into jobs.
pub(crate) mod nanoseconds {
    /// To look at a body, a pair or a contact, and find nothing to do.
    pub(crate) const GLANCE: usize = 15;
    /// To bring a body's colliders to its pose.
    pub(crate) const FOLLOW: usize = 80;
    /// To keep a contact up to date, between recycling it and making it afresh.
    pub(crate) const MANIFOLD: usize = 100;
    /// To search the tree round a collider.
    #[cfg(feature = "threads")]
    pub(crate) const SEARCH: usize = 1000;
    /// To solve a free body or a contact, and a tenth of a joint or a fifth of a particle.
    #[cfg(feature = "threads")]
    pub(crate) const SOLVE: usize = 400;
}
