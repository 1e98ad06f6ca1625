//! How far bodies go in a step, and which of them are fast enough to need a sweep.

use instep_math::{Pose, Real, Vec3};
use instep_solver::{self as solver, BodyKind, Contact, Scalar, Settings};

use super::sweep::Leg;
use crate::base::storage::Storage;
use crate::base::tolerance::{CONTACT_MARGIN, FAST_FRACTION, LEAST_LEEWAY};
use crate::index::awake::AwakeSet;
use crate::index::placement::Placement;
use crate::index::scene::Scene;
use crate::state::bodies::BodyRecord;
use crate::state::contacts::ContactPair;

/// How far a body's centre of mass and axes go in one step.
#[derive(Clone, Copy)]
pub(super) struct Displacement<R> {
    pub(super) shift: Vec3<R>,
    /// At least the chord through which the turn takes a point 1 m from the centre.
    pub(super) turn: R,
    /// The body's, in metres.
    reach: R,
}

impl<R: Real> Displacement<R> {
    const NONE: Self = Self { shift: Vec3::ZERO, turn: R::ZERO, reach: R::ZERO };

    #[inline]
    pub(super) fn between(from: &Pose<R>, to: &Pose<R>, reach: R) -> Self {
        let (a, b) = (from.rotation, to.rotation);
        let change = (b.xyz() - a.xyz()).abs().element_sum() + (b.w - a.w).abs();
        Self { shift: to.position - from.position, turn: (change + change).min(R::TWO), reach }
    }

    /// No point of the body strays further than this from the centre's shift, in metres.
    #[inline]
    pub(super) fn swing(&self) -> R {
        self.turn * self.reach
    }

    /// No point of the body goes further than this, in metres.
    #[inline]
    pub(super) fn travel(&self) -> R {
        self.shift.abs().element_sum() + self.swing()
    }

    /// How far turning alone takes a collider's surface from where it was, in metres.
    #[inline]
    fn wobble(&self, collider: &Placement<R>) -> R {
        self.turn * (self.reach - collider.inner_radius)
    }

    /// Whether contacts alone could let a collider's centre past an obstacle that stands still.
    #[inline]
    pub(super) fn is_fast(&self, collider: &Placement<R>) -> bool {
        // The sum of the components is quicker, but would make the answer depend on the direction.
        let spare = leeway(collider.inner_radius) - self.wobble(collider);
        self.shift.abs().element_sum() > spare && self.shift.length() > spare
    }

    /// How far a collider's surface goes against another's, in metres.
    #[inline]
    pub(super) fn against(&self, own: &Placement<R>, (other, moved): (&Placement<R>, &Self)) -> R {
        (self.shift - moved.shift).length() + self.wobble(own) + moved.wobble(other)
    }
}

/// How far something of this inner radius may go in a step without a sweep, in metres.
#[inline]
pub(super) fn leeway<R: Real>(inner_radius: R) -> R {
    if inner_radius > R::ZERO { inner_radius * R::of(FAST_FRACTION) } else { R::of(CONTACT_MARGIN) }
}

/// The dynamic body of a contact, if it has sunk past a `share` of its leeway into one that is not.
#[cfg_attr(feature = "std", inline)]
pub(super) fn sunken<R: Scalar, S: Storage>(
    scene: Scene<'_, R, S>,
    pair: &ContactPair,
    contact: &Contact<R>,
    share: R,
) -> Option<u32> {
    let depth = -contact.separation().filter(|_| !pair.passing)?;
    (depth > R::of(LEAST_LEEWAY) * share).then_some(())?;
    let is_dynamic =
        |index| scene.bodies.at(index).is_some_and(|body| body.kind == BodyKind::Dynamic);
    let (index, slot) = match (pair.bodies(), pair.bodies().map(is_dynamic)) {
        ([first, _], [true, false]) => (first, pair.slots[0]),
        ([_, second], [false, true]) => (second, pair.slots[1]),
        _ => return None,
    };
    (depth > leeway(scene.placement(slot)?.inner_radius) * share).then_some(index)
}

/// The ways that bodies take through a step.
pub(crate) struct Moves<'a, R: Scalar, S: Storage> {
    pub(super) scene: Scene<'a, R, S>,
    pub(super) awake: &'a AwakeSet<S>,
    solver_bodies: &'a [solver::Body<R>],
    /// By body index, once the solver has found the end poses. Until then the ways are foreseen
    /// from the velocities.
    legs: Option<&'a [Leg<R>]>,
    /// In seconds.
    step: R,
    /// How far a step takes what is just fast enough to bounce, in metres.
    bounce_travel: R,
}

impl<R: Scalar, S: Storage> Clone for Moves<'_, R, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R: Scalar, S: Storage> Copy for Moves<'_, R, S> {}

impl<'a, R: Scalar, S: Storage> Moves<'a, R, S> {
    /// `step` is the length of a step of these `settings`.
    #[inline]
    pub(crate) fn new(
        scene: Scene<'a, R, S>,
        awake: &'a AwakeSet<S>,
        solver_bodies: &'a [solver::Body<R>],
        legs: Option<&'a [Leg<R>]>,
        (settings, step): (&Settings<R>, R),
    ) -> Self {
        Self {
            scene,
            awake,
            solver_bodies,
            legs,
            step,
            bounce_travel: settings.bounce_speed * step,
        }
    }

    /// Visits each of some awake `bodies` that is fast, and returns a bound on how far any goes, in metres.
    /// The tree holds them where they start, so a search of it must look that much further.
    #[inline(never)]
    pub(crate) fn survey(&self, bodies: &[u32], visit: &mut dyn FnMut(u32)) -> R {
        let slowest = R::of(LEAST_LEEWAY).min(self.bounce_travel);
        let mut furthest = slowest;
        for &index in bodies {
            if self.legs.is_none() && self.is_foreseen_within(index, slowest) {
                continue;
            }
            let Some((body, moved)) = &self.of(index) else { continue };
            furthest = furthest.max(moved.travel());
            if moved.travel() > slowest && self.is_fast(body, moved) {
                visit(index);
            }
        }
        furthest
    }

    /// Whether a body is dynamic, and its velocities take it no further than a `distance`. That is
    /// quick to tell.
    #[inline]
    fn is_foreseen_within(&self, index: u32, distance: R) -> bool {
        self.solver_bodies.get(index as usize).is_some_and(|body| {
            let spin = body.angular_velocity().abs().element_sum() * body.mass().reach;
            body.kind() == BodyKind::Dynamic
                && (body.velocity().abs().element_sum() + spin) * self.step <= distance
        })
    }

    /// A body's displacement since the step began, or since it was last struck.
    #[cfg_attr(feature = "std", inline(always))]
    pub(super) fn of(&self, index: u32) -> Option<(&'a BodyRecord<R>, Displacement<R>)> {
        let (body, end) = (self.scene.bodies.at(index)?, self.solver_bodies.get(index as usize)?);
        if !self.awake.contains(index) {
            return Some((body, Displacement::NONE));
        }
        let (reach, spun) =
            (end.mass().reach, end.angular_velocity().abs().element_sum() * self.step);
        let mut moved = match (self.legs, body.target) {
            (Some(_), _) => Displacement::between(&self.start(index, body), &end.pose(), reach),
            (None, Some(target)) => {
                Displacement::between(&end.pose(), &body.centre_at(&target), reach)
            }
            (None, None) => Displacement { shift: end.velocity() * self.step, turn: spun, reach },
        };
        // Two poses say nothing of whole turns between them.
        if spun > R::TWO {
            moved.turn = R::TWO;
        }
        Some((body, moved))
    }

    #[inline]
    pub(super) fn is_struck(&self, index: u32) -> bool {
        self.legs.and_then(|legs| legs.get(index as usize)).is_some_and(|leg| leg.is_struck)
    }

    /// How far what is just fast enough to bounce goes in the time of a body's leg, in metres.
    #[inline]
    pub(super) fn bounce_travel(&self, index: u32) -> R {
        let leg = self.legs.and_then(|legs| legs.get(index as usize));
        self.bounce_travel * (R::ONE - leg.map_or(R::ZERO, |leg| leg.since))
    }

    /// The pose of a body's centre of mass at the start of its leg.
    #[inline]
    pub(super) fn start(&self, index: u32, body: &BodyRecord<R>) -> Pose<R> {
        if self.is_struck(index) { body.previous } else { body.centre() }
    }

    /// A kinematic body is fast if it can arrive inside another before they have a contact.
    #[inline]
    fn is_fast(&self, body: &BodyRecord<R>, moved: &Displacement<R>) -> bool {
        let is_ram = body.kind != BodyKind::Dynamic && moved.travel() > R::of(CONTACT_MARGIN);
        let may_bounce = moved.travel() > self.bounce_travel;
        let mut placements =
            self.scene.colliders.of(body).filter_map(|(slot, _)| self.scene.placement(slot));
        placements.any(|collider| {
            !collider.sensor
                && (is_ram || may_bounce && collider.is_elastic || moved.is_fast(collider))
        })
    }
}
