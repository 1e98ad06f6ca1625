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
pub(crate) const CLEARANCE_SHARE: Literal = Literal::per_scalar(1e-7, 1e-5, 1e-12);

/// A moving collider's box in the tree is larger than it by this share of its reach. More means
/// fewer updates of the tree, but more pairs to look at in every step.
pub(crate) const PADDING_SHARE: Literal = Literal::new(0.125);

/// A moving collider's box in the tree also covers this many more steps at its present velocity.
pub(crate) const STEPS_AHEAD: Literal = Literal::new(3.0);

/// A one-way platform holds what meets it within the angle of this cosine (60°) of its up axis.
pub(crate) const ONE_WAY_COSINE: Literal = Literal::new(0.5);

/// A body is fast, and is swept, if a step moves a collider by this share of its inner radius.
pub(crate) const FAST_SHARE: Literal = Literal::new(0.5);
