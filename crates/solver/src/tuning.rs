//! Every tolerance and limit of the solver, with its unit and its reason.

use instep_math::Literal;

use crate::scalar::ONE;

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
/// The same as a share of reach, for small bodies: a quarter of a degree of turn. At four times
/// that, a faceted hull on its round side finds its next corner late, and rocks for ever.
pub(crate) const RECYCLE_SHARE: Literal = Literal::new(1.0 / 256.0);
/// Bodies with less reach than one over this, in 1/m, must be slower in proportion to rest.
pub(crate) const PER_FULL_SIZE: Literal = Literal::new(8.0);
/// Radii of gyration that differ by less than two to this power, relatively, count as equal.
pub(crate) const SAME_RADIUS_EXPONENT: i32 = -17;

/// The fastest that an overlap is pushed apart, in m/s.
pub(crate) const MAX_PUSH_SPEED: Literal = Literal::new(3.0);
/// A body that takes less than two to this power of an impulse would lose it to the rounding of a
/// lane. It stands still in the lanes and is given the impulse after them, at full precision.
pub(crate) const FAINT_SHARE_EXPONENT: i32 = -14;
/// The largest gain of a row. Rows that yield less than its inverse are under-relaxed.
pub(crate) const MAX_GAIN: Literal = Literal::new(15.0);
/// The bound on the gain of any mode of a contact. Above 2 it would grow; a cube's is 5/3.
pub(crate) const MAX_OVERSHOOT: Literal = Literal::new(1.67);
/// The most by which points strengthen their common mode. More makes a plate bounce on its edge.
pub(crate) const MAX_BLEND: Literal = Literal::new(0.5);
/// A row that yields less than this cannot move either body, and is left out.
pub(crate) const MIN_YIELD: Literal = Literal::new(1.0 / 65_536.0);

/// The fastest that a joint between slow bodies corrects an error, in m/s.
pub(crate) const JOINT_PUSH_SPEED: Literal = Literal::new(4.0);
/// An angular limit is ignored from farther than this, in rad, plus twice the last substep's turn.
/// It takes a blow of 36 rad/s to cross that in a substep, and the next one corrects it.
pub(crate) const LIMIT_MARGIN: Literal = Literal::new(0.15);
/// A joint's rows saturate here, in m/s: a thousand times a body's mass at the speed limit.
pub(crate) const MAX_JOINT_SPEED: Literal = Literal::new(1e6);
/// The impulses on its axes saturate here, in m/s or m²/s, so that 32 substeps of three add up.
pub(crate) const MAX_JOINT_IMPULSE: Literal = Literal::new(2e7);
/// A row of less norm, pure or in 1/m, moves neither body. The largest radius gives twice this.
pub(crate) const MIN_JOINT_NORM: Literal = Literal::new(1.0 / 8192.0);
/// A row that keeps less than two to this power of its norm repeats the rows before it, as far as
/// `f32` can tell. An arm may therefore be 30,000 times a body's radius of gyration.
pub(crate) const REDUNDANT_EXPONENT: i32 = -15;

/// A pivot's arm is under this many of its body's least radius of gyration, so that no row yields
/// more than 64.
pub(crate) const MAX_PIVOT_ARM: Literal = Literal::new(7.9);
/// Its gauge is under this many, so that a lever fits a coefficient with room to spare.
pub(crate) const MAX_PIVOT_WEIGHT: Literal = Literal::new(12.0);
/// That radius and an eighth of that gauge, over a substep, are under this, in m/s. More would leave
/// their island's speeds fewer than 19 fraction bits.
pub(crate) const MAX_PIVOT_PACE: Literal = Literal::new(1024.0);
/// Its limits of twist are less than this apart, in rad, which leaves a clear gap behind them.
pub(crate) const MAX_PIVOT_TWIST: Literal = Literal::new(5.0);
/// The most that a pivot turns a body about a world axis in a substep: 0.75 rad, as a coefficient's
/// bits. A body that begins a step at two thirds of this has no pivots.
pub(crate) const MAX_PIVOT_TURN: i32 = ONE / 4 * 3;

/// Fraction bits of the speeds in a calm island: steps of 6e-8 m/s, and a range of ±128 m/s.
pub(crate) const FINEST_BITS: u32 = 24;
/// Fraction bits in the most violent island, whose impulses reach 1e7 m/s.
pub(crate) const COARSEST_BITS: u32 = 4;
/// An island's greatest speed gets this many bits, which leaves 64 times as much for the sums
/// over two bodies, three axes and four substeps.
pub(crate) const PEAK_BITS: i32 = 25;

/// It gets this many fewer in an island with a hinge or the like in lanes. On a long arm that has
/// impulses which cancel each other's moments, and if a blow saturated one the rest would add energy.
pub(crate) const BENT_BITS: i32 = 2;

/// A stiff spring, solved implicitly. Its frequency is a share of the substep rate, so that the
/// coefficients do not depend on the settings. A quarter is 60 Hz by default; at half, stacks fall.
#[derive(Clone, Copy)]
pub(crate) struct Softness {
    /// Share of an error that a substep sets out to remove, as a coefficient's bits.
    pub(crate) correction: i32,
    /// Share of the rigid impulse that the spring gives, likewise.
    pub(crate) firmness: i32,
    /// The rest of the rigid impulse, over what the spring gives, likewise.
    pub(crate) shortfall: i32,
    /// Half the inverse of `correction`, likewise.
    pub(crate) foresight: i32,
}

impl Softness {
    /// `frequency` is a share of the substep rate.
    const fn new(frequency: f64, damping_ratio: f64) -> Self {
        let angle = core::f64::consts::TAU * frequency;
        let sum = 2.0 * damping_ratio + angle;
        let one = ONE as f64;
        let firmness = angle * sum / (1.0 + angle * sum);
        Self {
            correction: (angle / sum * one) as i32,
            firmness: (firmness * one) as i32,
            shortfall: ((1.0 - firmness) / firmness * one) as i32,
            foresight: (0.5 * sum / angle * one) as i32,
        }
    }
}

/// Heavily damped, so that overlaps part without a bounce.
pub(crate) const CONTACT_SOFTNESS: Softness = Softness::new(0.25, 10.0);
/// Less damped than contacts, so that a whipping chain closes its gaps in time.
pub(crate) const JOINT_SOFTNESS: Softness = Softness::new(0.25, 2.0);
/// For a motor that drives to a position. Any stiffer, it would keep a chain of light
/// links swinging, because one sweep does not carry its push to their ends.
pub(crate) const SERVO_SOFTNESS: Softness = Softness::new(0.175, 15.0);

/// A joint's impulse times its longest lever stays under twice two to this power, so that the
/// changes of all three impulses of all six rows add up within `Fixed`.
pub(crate) const ROW_PRODUCT_EXPONENT: i32 = 23;
