//! Every tolerance and limit of soft bodies, with its unit and its reason.

use instep_math::Literal;

/// The most particles of one soft body.
pub const MAX_PARTICLES: usize = 1 << 18;
/// The most edges, triangles or tetrahedra of one soft body.
pub const MAX_ELEMENTS: usize = 1 << 20;
/// The furthest that a point at rest may be from the origin on an axis, in m: a world's own bound.
pub const MAX_COORDINATE: Literal = Literal::new(1_000_000.0);
/// The longest side of a soft body at rest, in m, as of any body that moves.
pub(crate) const MAX_SIZE: Literal = Literal::new(250.0);
/// The shortest edge, in m.
pub(crate) const MIN_EDGE: Literal = Literal::new(1e-4);
/// An element is flat if a corner is within this of the opposite side, in m,
pub(crate) const MIN_HEIGHT: Literal = Literal::new(1e-5);
/// or within two to this power of its longest edge. A lane would keep under 12 bits of its strain.
pub(crate) const FLAT_EXPONENT: i32 = -12;
/// No particle is lighter than two to this power of the heaviest. Their forces share a unit.
pub(crate) const LEAST_MASS_EXPONENT: i32 = -12;

/// The fastest that a particle may move, in m/s, as for any body.
pub const MAX_SPEED: Literal = Literal::new(1000.0);
/// The furthest that a particle goes from its body's origin on an axis, in m. A scrap that was torn
/// off stops there, while distances within the body still fit every scalar.
pub const MAX_OFFSET: Literal = Literal::new(1024.0);
/// A soft body rests at this part of the speed at which a rigid one does. It may be swaying, and to
/// stop it at the speed `v` misplaces it by `v / ω`.
pub(crate) const SLEEP_FRACTION: Literal = Literal::new(0.25);
/// Bodies with less reach than one over this, in 1/m, must be slower in proportion, as rigid ones must.
pub(crate) const PER_FULL_SIZE: Literal = Literal::new(8.0);

/// The least damping `β`, as a retardation time over a substep. The fastest vibration then loses two
/// thirds of its amplitude in a cycle, and one that is a hundred times slower loses a hundredth.
pub(crate) const LEAST_DAMPING: Literal = Literal::new(0.25);
/// The most. The lanes lose a bit of the strain rate for each doubling.
pub(crate) const MAX_DAMPING: Literal = Literal::new(256.0);
/// The most that `h² ω² (1 + 2β)` may be. Symplectic Euler is unstable from 4, and the rest is room
/// for an element to stiffen as it deforms.
pub(crate) const STABLE_BOUND: Literal = Literal::new(3.0);
/// A gas that is squeezed by more than this presses no harder.
pub(crate) const MAX_COMPRESSION: Literal = Literal::new(8.0);

/// The strain by which a thread of cloth may buckle, in wrinkles that are finer than its mesh.
pub(crate) const SLACK: f64 = 0.125;

/// The drag coefficient of a flat plate, and of a cylinder, across a flow (Hoerner, 1965).
pub(crate) const DRAG_COEFFICIENT: Literal = Literal::new(1.2);
/// The drag of cloth or rope along a flow, as a part of that.
pub(crate) const SKIN_FRICTION: Literal = Literal::new(0.02);

/// How near a foreseen path must come to make a contact, in m, besides what the body's own stirring adds.
pub(crate) const CONTACT_MARGIN: Literal = Literal::new(0.01);
/// The most planes that are tried for one contact. A path that grazes halves its error with each.
pub(crate) const MAX_PLANES: u32 = 6;
/// Two normals with a greater cosine than this are of the same plane: 0.8°.
pub(crate) const SAME_PLANE: Literal = Literal::new(0.9999);
/// A point of a facet with more of its weight on one corner than this is that corner.
pub(crate) const CORNER_WEIGHT: Literal = Literal::new(0.99);
/// A particle keeps one plane on what is round and still if it goes less than this part of the radius in a step.
/// It then loses what a friction of half as much would take.
pub(crate) const SLOW_SLIDE: Literal = Literal::new(1.0 / 64.0);
/// A facet that is tilted less than this from the plane of a rim, in radians, lies on it and does not roll.
pub(crate) const LEAST_TILT: Literal = Literal::new(1.0 / 32.0);
/// Two facets of one body may touch once they are this much nearer than they are at rest.
pub(crate) const FOLDED: Literal = Literal::new(0.625);
/// The part of a contact's or a pin's error that a step corrects, evenly over its substeps. Where sweeps
/// converge slowly the warm start integrates what is left, and a faster correction would make that loop unstable.
pub(crate) const ERROR_REDUCTION: Literal = Literal::new(0.25);
/// The most sweeps of coupled contacts in a step, unless it has more substeps. They are shared out evenly.
pub(crate) const SWEEPS_A_STEP: u32 = 256;
/// They end once one changes no contact's speed by this much, in m/s: a hundredth of the speed of sleep.
pub(crate) const SETTLED: Literal = Literal::new(1e-4);
/// The least that a step's first substep may have, in which coupled contacts have no impulse to start from.
pub(crate) const COLD_SWEEPS: u32 = 8;
/// The fastest that an overlap found at the start of a step parts, in m/s. The speed is kept, and
/// would throw a body up by 3 mm.
pub(crate) const MAX_PARTING: Literal = Literal::new(0.25);
/// The fastest that a pin draws its particle in, in m/s, as a joint closes.
pub(crate) const MAX_CLOSING: Literal = Literal::new(4.0);
/// A contact whose inverse effective mass is less, in its own unit, moves nothing.
pub(crate) const LEAST_MOBILITY: Literal = Literal::new(1.0 / 16_777_216.0);
