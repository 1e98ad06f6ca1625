//! Every tolerance and limit of the solver, with its unit and its reason.

use instep_math::Literal;

use crate::softness::Softness;

/// The fastest that a centre of mass may move, and a surface about it, in m/s.
pub(crate) const MAX_SPEED: Literal = Literal::new(1000.0);
/// The lightest dynamic body, in kg: 0.1 g, less room for the rounding of a volume.
pub(crate) const MIN_MASS: Literal = Literal::new(0.999e-4);
/// The heaviest dynamic body, in kg. Two of them add up within `Fixed`.
pub(crate) const MAX_MASS: Literal = Literal::new(1.001e9);
/// The least radius of gyration, in m. A needle 1 mm thick has four times as much.
pub(crate) const MIN_RADIUS: Literal = Literal::new(6e-5);
/// The least reach, in m, which is half of the smallest moving body. Smaller ones count as this.
pub(crate) const MIN_REACH: Literal = Literal::new(0.005);
/// The longest reach, arm, radius or travel of a joint, in m: across the largest static shape.
pub(crate) const MAX_LENGTH: Literal = Literal::new(4096.0);
/// Accelerations saturate at two to this power, in m/s² or rad/s². That takes the smallest body
/// to its spin limit in about one of the shortest steps, and three of them add up within `Fixed`.
pub(crate) const MAX_ACCELERATION_EXPONENT: i32 = 28;
/// The strongest gravity along an axis, in m/s²: the speed limit in the longest step.
pub(crate) const MAX_GRAVITY: Literal = Literal::new(10_000.0);
/// The largest multiple of gravity, and the strongest damping in 1/s.
pub(crate) const MAX_FACTOR: Literal = Literal::new(10_000.0);
/// The widest swing, in rad, with room for π as people round it.
pub(crate) const HALF_TURN: Literal = Literal::new(core::f64::consts::PI + 1e-3);
/// The largest coefficient of friction, which must fit a lane.
pub(crate) const MAX_FRICTION: Literal = Literal::new(15.0);

/// How far a body's surface may move, in m, before its contacts are made afresh. Four such moves
/// (a turn out and back, by both bodies) stay within the usual speculative margin of 20 mm.
pub(crate) const RECYCLE_DISTANCE: Literal = Literal::new(0.005);
/// The same as a fraction of reach, for small bodies: a quarter of a degree of turn. At four times
/// that, a faceted hull on its round side finds its next corner late, and rocks for ever.
pub(crate) const RECYCLE_FRACTION: Literal = Literal::new(1.0 / 256.0);
/// Bodies with less reach than one over this, in 1/m, must be slower in proportion to rest.
pub(crate) const PER_FULL_SIZE: Literal = Literal::new(8.0);
/// Radii of gyration that differ by less than two to this power, relatively, count as equal.
pub(crate) const SAME_RADIUS_EXPONENT: i32 = -17;

/// The largest bias of a contact: the fastest that an overlap is pushed apart, in m/s.
pub(crate) const MAX_CONTACT_BIAS: Literal = Literal::new(3.0);
/// A body whose mass ratio is under two to this power would lose an impulse to the rounding of a
/// lane. It stands still in the lanes and is given the impulse after them, at full precision.
pub(crate) const DEFERRED_RATIO_EXPONENT: i32 = -14;
/// The largest effective mass of a row, in reduced masses, which must fit a coefficient. Heavier
/// rows are under-relaxed.
pub(crate) const MAX_EFFECTIVE_MASS: Literal = Literal::new(15.0);
/// The bound on the eigenvalues of a contact's Jacobi iteration. Above 2 it would diverge; a cube's
/// largest is 5/3.
pub(crate) const MAX_OVERSHOOT: Literal = Literal::new(1.67);
/// The most by which points strengthen their common mode. More makes a plate bounce on its edge.
pub(crate) const MAX_BLEND: Literal = Literal::new(0.5);
/// A row whose inverse effective mass is less, per reduced mass, moves neither body and is left
/// out.
pub(crate) const MIN_INVERSE_MASS: Literal = Literal::new(1.0 / 65_536.0);

/// An island refines once a load presses a body in by two to this power of its thinness, itself
/// rounded down to a power of two: 31 mm for a cube of 1 m, and 2 mm for one of 5 cm.
pub(crate) const MAX_SAG_EXPONENT: i32 = -3;
/// Free bodies that touch have substeps in which they would fall no more than two to this power of
/// their thinness, `g h²`. A stack then sways as one of 20 cm cubes does at the default settings.
pub(crate) const MAX_FALL_EXPONENT: i32 = -8;
/// While a body turns by less than two to this power, in radians, its axis of spin hardly moves.
pub(crate) const STEADY_TURN_EXPONENT: i32 = -5;
/// An island stays refined for one over this, in s, after a load has left it. What a contact has
/// thrown off at 2.5 m/s is back by then.
pub(crate) const HOLDS_A_SECOND: u32 = 2;

/// The fastest that a joint corrects an error, in m/s.
pub(crate) const JOINT_BIAS_SPEED: Literal = Literal::new(4.0);
/// The part of an error that a joint of a tree sets out to remove in a substep.
pub(crate) const ERROR_REDUCTION: Literal = Literal::new(0.25);
/// A slower correction, in m/s or rad/s, is of rounding, and not worth giving or taking a velocity.
/// Nor is a row cut back for pushing on what leaves it more slowly.
pub(crate) const SLOW_CORRECTION: Literal = Literal::new(1.0 / 64.0);
/// A twist is taken to mean no more than at the swing whose half has this tangent, 164°. At half
/// a turn it has no meaning.
pub(crate) const MAX_SWING_TANGENT: Literal = Literal::new(7.0);
/// The most that a link should turn in a substep, in rad. Its path then strays from the arc by under
/// a hundredth of the radius.
pub(crate) const MAX_LINK_TURN: Literal = Literal::new(0.25);
/// The cosine of half of a radian. A link that turns further in a substep has no path to predict.
pub(crate) const SMOOTH_HALF_COSINE: Literal = Literal::new(0.877);
/// The most that `h² K Φ` should be, for a link's geometric stiffness `K` and angular mobility `Φ`.
/// A chain's zigzag is three times as quick as one link alone, and would grow once it passed 4.
pub(crate) const MAX_TENSION: Literal = Literal::new(0.5);
/// A motor that holds a position is at work while its axis is faster than this, in m/s or rad/s: a
/// turn in two hours. Slower than that, it is settling.
pub(crate) const SETTLING_RATE: Literal = Literal::new(1.0 / 1024.0);
/// Any other motor is at work while its axis is faster than this, which rounding does not reach.
pub(crate) const WORKING_RATE: Literal = Literal::new(1.0 / 65_536.0);

/// A tree's unit of mass brings its mass, and its inertia about any anchor, under two to this
/// power. At the speed limit its momentum then fits, and 40 bits are left for its lightest link.
pub(crate) const TREE_MASS_EXPONENT: i32 = 14;
/// A locked axis of a body is two to this power times as hard to move as its whole tree.
pub(crate) const LOCK_EXPONENT: i32 = 8;
/// The largest impulse of a row, in those units: a whole tree's, reversed at the speed limit.
pub(crate) const MAX_LINK_IMPULSE: Literal = Literal::new(33_554_432.0);
/// The least inertia of an axis, in those units. In `Fixed` it has five bits.
pub(crate) const LEAST_INERTIA: Literal = Literal::per_scalar(7.5e-9, 1e-15, 1e-15);
/// The least as a part of all three axes', which is above what rounding leaves of it.
pub(crate) const INERTIA_ROUNDING: Literal = Literal::per_scalar(1e-9, 2.4e-7, 1e-15);
/// Rows see an axis that is held as having this part of its mobility. With none, a sweep would
/// overshoot too far to tell where the axis gives.
pub(crate) const HELD_SLOPE: Literal = Literal::new(1.0 / 262_144.0);
/// The least mobility of a row, in those units. In `Fixed` it has four bits.
pub(crate) const LEAST_MOBILITY: Literal = Literal::new(1.0 / 268_435_456.0);
/// The part of a mobility that is added to it. A direction that is heavier by more than this takes
/// several sweeps.
pub(crate) const REGULARISATION: Literal = Literal::new(1.0 / 65_536.0);
/// Its square root. An axis that moves a point along a normal at less than this part of its speed has, along that,
/// less mobility than the regularisation.
pub(crate) const LEAST_LEVERAGE: Literal = Literal::new(1.0 / 256.0);
/// As [`REGULARISATION`], for a loop. One that is pulled straight has no mobility along its length, and would
/// meet a blow with an impulse that no substep can follow.
pub(crate) const LOOP_REGULARISATION: Literal = Literal::new(1.0 / 2048.0);
/// A regime is wrong once it is this far from its law, in m/s or rad/s.
pub(crate) const REGIME_TOLERANCE: Literal = Literal::new(1.0 / 131_072.0);
/// The most factorisations in search of a tree's regimes.
pub(crate) const MAX_PIVOTS: u32 = 64;
/// After this many, only one regime changes at a time, which cannot cycle.
pub(crate) const BLOCK_PIVOTS: u32 = 8;
/// The most changes to the set of a contact's points that push: one for each such set.
pub(crate) const MAX_POINT_PIVOTS: u32 = 16;
/// The most sweeps over a tree's rows in one pass, while its regimes keep changing. A blow takes
/// one for each motor that gives way, and a humanoid has about this many.
pub(crate) const MAX_SWEEPS: u32 = 32;
/// The most idlers that a coupling looks past, which also ends its way round a ring of them.
pub(crate) const MAX_IDLERS: u32 = 16;
/// The most times that rows are cut back in a substep, which leaves them under a hundredth.
pub(crate) const MAX_AUDITS: i32 = 12;
/// The first cut is two to this power of their impulses. Each is twice the last, up to a half.
pub(crate) const FIRST_CUT_EXPONENT: i32 = -5;
/// The most times that a tree is solved again with more damping of its tension.
pub(crate) const MAX_DAMPINGS: u32 = 4;

/// Fraction bits of the speeds in a calm island: steps of 6e-8 m/s, and a range of ±128 m/s.
pub(crate) const FINEST_BITS: u32 = 24;
/// Fraction bits in the most violent island, whose impulses reach 1e7 m/s.
pub(crate) const COARSEST_BITS: u32 = 4;
/// An island's greatest speed gets this many bits, which leaves 64 times as much for the sums
/// over two bodies, three axes and four substeps.
pub(crate) const PEAK_BITS: i32 = 25;
/// The least exponent of that speed where a link touches a free body. A motor may bring the link to
/// any speed within the step, and with this the lanes can follow it to the speed limit, or to a
/// quarter of that if the body has contacts there.
pub(crate) const LINKED_PEAK: i32 = 7;

/// Heavily damped, so that overlaps part without a bounce.
pub(crate) const CONTACT_SOFTNESS: Softness = Softness::new(0.25, 10.0);
/// For the joints that close loops, and for couplings: the bias, and the part of the warm start that
/// is kept. With more, warm starting is unstable where several pull on the same body.
pub(crate) const LOOP_SOFTNESS: Softness = Softness::new(0.125, 2.0);

/// Ground that is lighter than what it carries by more than this is taken to be no lighter. The contacts
/// of a small body hold about this many times its weight, and more would shoot it out from under a wheel.
pub(crate) const MAX_GROUND_RATIO: Literal = Literal::new(256.0);

/// Roughly what one item of a loop takes. These decide only how the loop is cut into jobs.
pub(crate) mod nanoseconds {
    /// To add up a body's speeds in its slot.
    pub(crate) const SLOT: usize = 10;
    /// To take a body into a step or out of it.
    pub(crate) const BODY: usize = 50;
    /// To write a batch of contacts, read it back, or solve it once.
    pub(crate) const BATCH: usize = 40 * crate::lanes::LANES;
}
