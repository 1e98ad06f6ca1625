//! Decides which joints are pivots in a step: those whose every row fits coefficients.

use instep_math::{Real, Vec3, Wide, lit};

use super::{AXES, LINEAR};
use crate::body::{Basis, Body, Locks, Shares, rotation_by};
use crate::joint::geometry::TWIST;
use crate::joint::work::Link;
use crate::joint::{Freedom, Joint, JointKind};
use crate::settings::Clock;
use crate::tuning::{
    COARSEST_BITS, MAX_PIVOT_ARM, MAX_PIVOT_PACE, MAX_PIVOT_TWIST, MAX_PIVOT_WEIGHT, PEAK_BITS,
};

/// What a joint's definition asks of the lanes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Bending<R> {
    #[default]
    Unknown,
    /// More than they can do.
    Beyond,
    Free,
    Stopped(Stops<R>),
}

/// What stops a pivot's turning.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stops<R> {
    /// Of the two rows of swing, and of the twist.
    pub(super) holds: [Hold; 3],
    /// The sine and cosine of half the widest swing, the lowest twist and the highest.
    pub(super) half_angles: [[R; 2]; 3],
    /// Between the limits of twist, in rad.
    middle: R,
    /// Whether the twist counts whole turns: that of a hinge, or one with limits.
    pub(crate) counts_twist: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Hold {
    Free,
    Limited,
    Locked,
}

impl<R: Real> Bending<R> {
    fn of(kind: &JointKind<R>) -> Option<Self> {
        let is_locked = |axis| kind.freedom(axis) == Freedom::LOCKED;
        let (swings, widest) = match *kind {
            _ if is_locked(TWIST + 1) && is_locked(TWIST + 2) => ([Hold::Locked; 2], R::ZERO),
            JointKind::Ball { swing: Some(widest), .. } => ([Hold::Limited, Hold::Free], widest),
            JointKind::Ball { swing: None, .. } => ([Hold::Free; 2], R::ZERO),
            _ => return None,
        };
        let Freedom { limits, spring: None, motor: None } = kind.freedom(TWIST) else {
            return None;
        };
        let [lower, upper] = limits.unwrap_or([R::ZERO; 2]);
        let is_near = lower.abs() < R::TAU && upper - lower < R::of(MAX_PIVOT_TWIST);
        let twist = match limits {
            None => Hold::Free,
            _ if is_locked(TWIST) && swings[0] == Hold::Locked => Hold::Locked,
            _ if lower < upper && is_near => Hold::Limited,
            _ => return None,
        };
        let half_angles = [widest, lower, upper].map(|angle| {
            let half = rotation_by(Vec3::X * angle);
            [half.x, half.w]
        });
        let (holds, middle) = ([swings[0], swings[1], twist], (lower + upper) * R::HALF);
        let counts_twist = twist == Hold::Limited || matches!(kind, JointKind::Hinge(_));
        (0..LINEAR).all(is_locked).then_some(match holds {
            [Hold::Free, Hold::Free, Hold::Free] => Self::Free,
            _ => Self::Stopped(Stops { holds, half_angles, middle, counts_twist }),
        })
    }

    #[inline]
    pub(crate) fn stops(&self) -> Option<&Stops<R>> {
        if let Self::Stopped(stops) = self { Some(stops) } else { None }
    }
}

/// The length that turns a pivot's angular velocities into speeds, in m.
///
/// It makes the greatest yield of a row of turning 64, as that of a row of travel is at most.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gauge<R> {
    pub(super) length: R,
    inverse: R,
}

impl<R: Real> Gauge<R> {
    /// For a joint without rows of turning.
    pub(crate) const NONE: Self = Self { length: R::ZERO, inverse: R::ZERO };

    fn new(bodies: [&Body<R>; 2], shares: [R; 2]) -> Self {
        let [a, b] = bodies.map(per_unit);
        let square = (a * shares[0]).wide_mul(a) + (b * shares[1]).wide_mul(b);
        let root = square.inv_sqrt();
        Self { length: root * lit!(8), inverse: square.times(root).narrow() * lit!(0.125) }
    }

    /// Over each body's least radius of gyration.
    #[inline]
    pub(super) fn weights(self, [a, b]: [&Body<R>; 2]) -> [R; 2] {
        [per_unit(a) * self.length, per_unit(b) * self.length]
    }
}

#[inline]
fn per_unit<R: Real>(body: &Body<R>) -> R {
    body.basis_in_step().map_or(R::ZERO, |basis| basis.inverse_radii.max_element())
}

impl<R: Real> Joint<R> {
    /// Its gauge, if it is a pivot in the step under way, and the power of two that none of the
    /// speeds which it brings to the lanes reaches.
    pub(crate) fn fit(
        &mut self,
        bodies: [&Body<R>; 2],
        link: &Link<R>,
        clock: &Clock<R>,
    ) -> Option<(Gauge<R>, i32)> {
        if let Bending::Unknown = self.bending.0 {
            self.bending.0 = Bending::of(&self.def.kind).unwrap_or(Bending::Beyond);
        }
        if matches!(self.bending.0, Bending::Beyond)
            || link.shares.each.into_iter().any(Shares::is_faint)
        {
            return None;
        }
        let closing = (bodies[1].velocity() - bodies[0].velocity()).abs().max_element();
        let mut longest = R::ZERO;
        for (side, body) in bodies.into_iter().enumerate() {
            let Some(basis) = body.basis_in_step() else { continue };
            // Stale impulses on an arm that has turned far would not fit.
            let farthest = basis.radii.min_element() * R::of(MAX_PIVOT_ARM);
            let is_slow = link.turns[side & 1].abs().max_element() < R::HALF
                && closing * clock.step * clock.share < farthest;
            if !(is_slow && body.locks() == Locks::NONE && self.is_stout(side, basis, farthest)) {
                return None;
            }
            longest = longest.max(basis.radii.min_element());
        }
        let gauge = match self.bending.0.stops() {
            Some(stops) => self.gauge(stops, bodies, link)?,
            None => Gauge::NONE,
        };
        // A pace is only multiplied into a bound, or a speed that a body has. So it may take a quarter
        // of the range.
        let pace = longest.max(gauge.length * lit!(0.125)).saturating_mul(clock.substep_rate);
        // An arm that has turned under its impulse multiplies it.
        let most = self.pivot_impulses(gauge).iter().fold(closing, |most, own| most.max(own.abs()));
        let peak = (most.exponent() + 3).max(link.push.exponent() - 1).max(pace.exponent() - 3);
        (pace < R::of(MAX_PIVOT_PACE) && peak <= PEAK_BITS - COARSEST_BITS as i32)
            .then_some((gauge, peak))
    }

    /// Whether a body's arm is short enough, and its shape near enough round.
    #[inline]
    fn is_stout(&self, side: usize, basis: &Basis<R>, farthest: R) -> bool {
        // The least yield of a row of turning goes by the greatest inertia about the anchor.
        let counted = if self.bending.0.stops().is_some() { R::ONE } else { lit!(1.0 / 64.0) };
        let radius = basis.radii.max_element() * counted;
        self.def.frames[side & 1].position.length_squared_wide() + radius.wide_mul(radius)
            < farthest.wide_mul(farthest)
    }

    fn gauge(&self, stops: &Stops<R>, bodies: [&Body<R>; 2], link: &Link<R>) -> Option<Gauge<R>> {
        // The lanes count no whole turns: they take the twist that is nearest the middle.
        let is_counted = stops.holds[2] != Hold::Limited
            || (self.twist - stops.middle).abs() < R::of(MAX_PIVOT_TWIST) * lit!(0.55);
        let gauge = Gauge::new(bodies, link.shares.each);
        let [first, second] = gauge.weights(bodies);
        (is_counted && first.max(second) < R::of(MAX_PIVOT_WEIGHT)).then_some(gauge)
    }

    /// The last substep's impulse on each row.
    #[inline]
    pub(super) fn pivot_impulses(&self, gauge: Gauge<R>) -> [R; 6] {
        let [[x, ..], [y, ..], [z, ..], ..] = self.impulses;
        let mut impulses = [x, y, z, R::ZERO, R::ZERO, R::ZERO];
        if let Some(stops) = self.bending.0.stops() {
            let rows = impulses.iter_mut().zip(AXES).skip(LINEAR).zip(stops.holds);
            for ((impulse, axis), _) in rows.filter(|&(_, hold)| hold != Hold::Free) {
                *impulse = self.impulses[axis % 6][0].saturating_mul(gauge.inverse);
            }
        }
        impulses
    }
}
