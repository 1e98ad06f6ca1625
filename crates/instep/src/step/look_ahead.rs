//! Chooses the time within the step at which a contact's points are found.
//!
//! The solver takes a contact for a plane with fixed arms. Points that are found as the step starts
//! are true only then, and make two kinds of error.
//!
//! - The force of a contact under load lags the motion by half a step, which feeds any oscillation:
//!   a rocking toy rocks ever wider. Its points are found in the middle of the step instead, or of
//!   the few steps for which they will do.
//! - The plane of a contact that is apart stands in the way of a body that would have passed, or
//!   turns one that hits the wrong way. Its points are found where the bodies will meet, or where
//!   they come nearest. Those of bodies that arrive overlapping are found where they first met.
//!
//! The separations are then taken back to the start of the step, along the solver's own straight line.

use instep_math::Real;
use instep_shapes::ShapeKind;
use instep_solver::{self as solver, BodyKind, Contact, Scalar};

use super::posed::Posed;
use crate::base::storage::Storage;
use crate::base::tolerance::{CONTACT_MARGIN, CREEP_BITS, FORESIGHT, MAX_TURN_AHEAD};
use crate::index::scene::Scene;
use crate::state::contacts::ContactPair;

/// The most steps of Newton's method toward a meeting. Each at least halves what is left of the way
/// past a round shape, and a contact's tolerance is 1/256 of that shape.
const MOST_ADVANCES: u32 = 8;

/// The bodies of a contact, about to take a step.
pub(super) struct LookAhead<'a, R: Scalar, S: Storage> {
    pub(super) scene: Scene<'a, R, S>,
    pub(super) bodies: [&'a solver::Body<R>; 2],
    /// In seconds.
    pub(super) step: R,
    /// `g Δt²`, in metres.
    pub(super) fall: R,
}

impl<R: Scalar, S: Storage> LookAhead<'_, R, S> {
    /// Readies a contact for the step. `None` if its parts no longer touch.
    #[inline]
    pub(super) fn update(&self, pair: &mut ContactPair, contact: &mut Contact<R>) -> Option<()> {
        let [a, b] = self.bodies;
        let can_recycle = contact.can_recycle(a, b);
        // Three points hold a body flat, so that it cannot rock.
        if can_recycle && contact.is_loaded() && (contact.point_count() > 2 || contact.reuse()) {
            return Some(());
        }
        let (travel, tolerance) = ((speed(a) + speed(b)) * self.step, a.tolerance_with(b));
        let is_moving = !pair.passing && travel > tolerance.scale_pow2(-CREEP_BITS);
        if is_moving && contact.is_loaded() {
            let steps = self.steps_ahead(travel, tolerance);
            if self.refresh_ahead(pair, contact, steps) {
                return Some(());
            }
        }
        if !can_recycle {
            self.refresh_at(pair, contact, R::ZERO).then_some(())?;
        }
        if travel + travel > tolerance && !contact.is_loaded() && !pair.passing {
            self.find_meeting(pair, contact);
        }
        Some(())
    }

    /// For how many steps the points of a loaded contact will do, while the bodies `travel` so far in
    /// each. They must stay within their tolerance, and rock by no more than a radian of phase:
    /// `ω² ≤ g r / ρ²`, for a reach `r` and a radius of gyration `ρ`.
    #[inline(never)]
    fn steps_ahead(&self, travel: R, tolerance: R) -> u8 {
        let will_do = |&doublings: &i32| {
            let is_slow = |body: &&solver::Body<R>| {
                let (reach, radius) = (body.mass().reach, body.mass().radii.min_element());
                body.kind() != BodyKind::Dynamic
                    || self.fall.saturating_mul(reach)
                        <= (radius * radius).scale_pow2(-2 * doublings)
            };
            travel <= tolerance.scale_pow2(-doublings) && self.bodies.iter().all(is_slow)
        };
        1 << [2, 1].into_iter().find(will_do).unwrap_or(0)
    }

    /// Finds the points of a loaded contact for some steps, and returns whether there are any.
    pub(super) fn refresh_ahead(
        &self,
        pair: &mut ContactPair,
        contact: &mut Contact<R>,
        steps: u8,
    ) -> bool {
        let touches = self.refresh_at(pair, contact, self.middle(steps));
        contact.keep_for(if touches { steps } else { 1 });
        touches
    }

    /// Half of some steps, or less where the parts would no longer be the ones that touch by then.
    #[inline(never)]
    fn middle(&self, steps: u8) -> R {
        let [a, b] = self.bodies;
        let size = |body: &solver::Body<R>| (body.kind() == BodyKind::Static, body.mass().reach);
        let [small, large] = if size(a) < size(b) { [a, b] } else { [b, a] };
        let slide =
            small.velocity() - large.velocity_at(small.pose().position - large.pose().position);
        let within =
            |time: R, rate: R, most: R| if rate * time > most { most / rate } else { time };
        let time = within(
            self.step * R::from_int(steps.into()) * R::HALF,
            slide.abs().max_element(),
            R::of(CONTACT_MARGIN) * R::HALF,
        );
        within(time, self.spin(), R::of(MAX_TURN_AHEAD))
    }

    /// Roughly that of the body that spins faster, in rad/s.
    fn spin(&self) -> R {
        let [a, b] = self.bodies.map(|body| body.angular_velocity().abs());
        a.max(b).max_element()
    }

    /// Newton's method on the separation. That is convex in time for bodies that do not turn, so
    /// each step falls short of the meeting, and a plane that lets them pass shows that they miss.
    #[inline(never)]
    fn find_meeting(&self, pair: &mut ContactPair, contact: &mut Contact<R>) -> Option<()> {
        let ([a, b], mut time) = (self.bodies, R::ZERO);
        let (tolerance, horizon) = (a.tolerance_with(b), self.step * R::of(FORESIGHT));
        // Only a round surface turns its normal as it sinks in. Others met with the one that they have.
        let is_round = |slot| {
            let kind = self.scene.placement(slot).map(|placement| placement.kind);
            matches!(kind, Some(ShapeKind::Sphere | ShapeKind::Capsule))
        };
        let earliest = if pair.slots.into_iter().any(is_round) { -self.step } else { R::ZERO };
        for _ in 0..MOST_ADVANCES {
            let (separation, closing) = self
                .first_to_meet(contact, horizon)
                .filter(|&(_, closing)| closing * self.step > tolerance)?;
            let meeting = separation.saturating_div(closing).clamp(earliest, self.step);
            let aside = (b.velocity() - a.velocity()).reject_from_normalized(contact.normal());
            // The points that are not the first to meet would come back along too crooked a line.
            let is_whirling =
                contact.point_count() > 1 && self.spin() * meeting.abs() > R::of(MAX_TURN_AHEAD);
            if is_whirling || aside.abs().max_element() * (meeting - time).abs() <= tolerance {
                break;
            }
            time = meeting;
            if !self.refresh_at(pair, contact, time) {
                return (time > R::ZERO).then(|| contact.clear());
            }
        }
        Some(())
    }

    /// The separation and closing speed of the point that will be deepest after `time`, if it touches by then.
    fn first_to_meet(&self, contact: &Contact<R>, time: R) -> Option<(R, R)> {
        let (mut first, mut least) = (None, R::ZERO);
        for (separation, closing) in contact.approaches(self.bodies) {
            let left = separation - closing * time;
            if left < least {
                (first, least) = (Some((separation, closing)), left);
            }
        }
        first
    }

    /// Finds the points as they will be after `time`. Returns false, and changes nothing, if there
    /// are none.
    #[inline(never)]
    fn refresh_at(&self, pair: &mut ContactPair, contact: &mut Contact<R>, time: R) -> bool {
        let Some(posed) = &mut Posed::new(self.scene, pair, self.bodies) else { return false };
        if time != R::ZERO {
            posed.carry(self.scene, |body| body.pose_after(time));
        }
        let touches = posed.refresh(self.scene, pair, contact).is_some();
        if touches && time != R::ZERO {
            contact.backdate(self.bodies, time);
        }
        touches
    }
}

/// Roughly that of a body's fastest point, in m/s.
#[inline]
fn speed<R: Real>(body: &solver::Body<R>) -> R {
    body.velocity().abs().max_element()
        + body.angular_velocity().abs().max_element() * body.mass().reach
}
