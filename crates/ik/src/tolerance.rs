//! Every tolerance, tuning constant and bound on inputs.
//!
//! "Scaled" lengths are in units of the robot's size (see `Robot::size_exponent`), so that the
//! same tuning serves a finger and a crane.

use instep_math::Literal;

/// Metres and radians. Finer than any arm repeats, and ten times the rounding of `f32`.
pub(crate) const GOAL: Literal = Literal::new(1e-5);
/// Scaled length that counts as much as a radian: about that of a hand.
pub(crate) const ROTATION_WEIGHT: Literal = Literal::new(0.3);

/// Damping per squared error in a search. It bounds a step to 2.2 radians.
pub(crate) const SEARCH_DAMPING: Literal = Literal::new(0.05);
/// Damping per error in tracking, near a goal and far from it. A step cannot overshoot if these
/// exceed the curvature of the tip's path: a quarter of the reach for a straight elbow, and the
/// whole reach, which is under 2 scaled, for an arm that points at a distant goal.
pub(crate) const TRACKING_DAMPING: [Literal; 2] = [Literal::new(0.5), Literal::new(2.0)];
/// Damping that remains at the goal, where a singular pose would otherwise divide by zero.
pub(crate) const LEAST_DAMPING: Literal = Literal::new(1e-6);
/// Keeps the damping for a very distant goal inside the range of `Fixed`.
pub(crate) const MOST_DAMPING: Literal = Literal::new(1e5);

/// A descent has stalled after this many iterations without progress.
pub(crate) const STALL_ITERATIONS: u32 = 3;
/// Fraction of the squared error that must be shed to count as progress in a search.
pub(crate) const PROGRESS: Literal = Literal::new(0.2);
/// The same while polishing the best attempt, which converges slowly if it cannot reach.
pub(crate) const POLISH_PROGRESS: Literal = Literal::new(1e-5);
/// Restarts between polishes. Few reachable goals need this many, so they do not pay for it.
pub(crate) const POLISH_INTERVAL: u32 = 16;
/// Most moves toward the rest pose once a goal is met.
pub(crate) const RELAXATIONS: u32 = 8;
/// Radians. A move toward the rest pose that is shorter is not worth its iterations.
pub(crate) const LEAST_RELAXATION: Literal = Literal::new(5e-3);
/// Per second. How fast spare joints return to rest while tracking.
pub(crate) const REST_RATE: Literal = Literal::new(1.0);
/// Steps in a tick. One follows a smooth path; the second catches up after a corner.
pub(crate) const TRACKING_STEPS: u32 = 2;

/// Most of Newton's steps toward a move's least duration. They start up to half too long, and on a
/// cubic these leave a thousandth.
pub(crate) const DURATION_STEPS: u32 = 3;
/// A step that is under this fraction is the last, as the next would be about its square. Nor is a
/// profile that goes too far by less than this worth replacing.
pub(crate) const NEAR_ENOUGH: Literal = Literal::new(1.0 / 64.0);

/// For each link, the most passes in search of the joints that dry friction holds. One or two are
/// usual, and this allows for a joint on the verge to be freed and caught sixteen times.
pub(crate) const FRICTION_PASSES: usize = 32;

/// A pivot is lost in rounding below this many epsilons of the terms that formed it.
pub(crate) const PIVOT_EPSILONS: i32 = 8;
/// Metres. A robot without lengths, such as a gantry, is tuned as if it were this large.
pub(crate) const LEAST_SIZE: Literal = Literal::new(0.125);

/// A closed chain is singular if the sine of a transmission angle is under this. Near a straight
/// joint an error `ε` of length is one of `√(2 ε)` in angle, so `f32` cannot tell much less from zero.
pub(crate) const LEAST_TRANSMISSION: Literal = Literal::new(2e-3);

/// Metres, of a closed chain's arm or rod. `Fixed` still has six digits of it.
pub(crate) const LEAST_LENGTH: Literal = Literal::new(1e-3);
/// Metres, of a link, a tool or a sliding joint's travel.
pub(crate) const MAX_LENGTH: Literal = Literal::new(250.0);
/// Metres from the base to a goal, along each axis.
pub(crate) const MAX_DISTANCE: Literal = Literal::new(1e4);
/// Of a joint's value, speed or acceleration. `Fixed` can still add a thousand of them.
pub(crate) const MAX_VALUE: Literal = Literal::new(1e6);
/// Of a mimic joint's multiplier.
pub(crate) const MAX_MULTIPLIER: Literal = Literal::new(1e3);
/// Seconds, of a control period.
pub(crate) const PERIOD: [Literal; 2] = [Literal::new(1e-5), Literal::new(1.0)];
/// Of a limit on speed, acceleration or jerk. `Fixed` still has six digits of it.
pub(crate) const LEAST_RATE: Literal = Literal::new(1e-4);
/// Of a jerk-limited move. With the duration below, `Fixed` holds the farthest that one could go.
pub(crate) const MAX_SPEED: Literal = Literal::new(1e4);
/// Seconds, of a jerk-limited move.
pub(crate) const MAX_DURATION: Literal = Literal::new(1e5);
/// Of a jerk-limited move, which counts them in 32 bits.
pub(crate) const MAX_TICKS: Literal = Literal::new(1e9);
/// Dynamics keeps its sums below two to this power, which leaves `Fixed` two spare bits.
pub(crate) const RANGE_EXPONENT: i32 = 29;
/// The spatial algebra saturates at 2²⁷. What it is given is smaller by this many bits than the
/// range above, which leaves one bit to tell that it has not.
pub(crate) const SPATIAL_HEADROOM: i32 = 3;
/// Dynamics rescales a robot's mass to about two to this power, so that a link a million times
/// lighter still has 22 bits in `Fixed`.
pub(crate) const MASS_EXPONENT: i32 = 10;
