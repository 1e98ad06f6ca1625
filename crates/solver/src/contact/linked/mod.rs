//! A contact that touches a link of a multibody, in the scalar's own precision.
//!
//! Its rows are those of any contact, but its bodies' mobility is that of their whole trees. That
//! can differ a thousandfold between two directions: a foot tips as a foot, and sinks as a robot.
//! So where the lanes iterate, this solves each contact as one [`block`].
//!
//! It works on six *axes* at the centre of the points: along the normal and the two tangents, and
//! then about them.

mod block;

use core::array::from_fn;

use instep_math::{Real, Vec3, lit};

use super::rows::tangents;
use super::{Contact, MAX_POINTS};
use crate::algebra::bounded::{Divisor, add, clamp_abs, held, largest, mul, sum_of_products};
use crate::algebra::{Spatial, bounded};
use crate::body::{Body, MassRatios};
use crate::multibody::{Pair, Pass};
use crate::scalar::{Scalar, Word, from_coefficient};
use crate::settings::{Clock, Settings, Units};
use crate::softness::fraction;
use crate::tuning::{
    CONTACT_SOFTNESS, FINEST_BITS, LEAST_INERTIA, MAX_CONTACT_BIAS, MAX_LENGTH, MAX_LINK_IMPULSE,
};

/// A contact of a link through a step. `T` is a scalar, or its bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LinkContact<T> {
    /// Its index in the pool.
    pub(crate) index: u32,
    /// At the centre of the points.
    pub(crate) pair: Pair<T>,
    /// The normal and two tangents.
    directions: [Vec3<T>; 3],
    /// Each point's moment about the tangents, for a unit impulse along the normal.
    levers: [[T; 2]; MAX_POINTS],
    impulses: Impulses<T>,
    /// As they were before the last sweep.
    before: Impulses<T>,
    /// The sums over the substeps.
    totals: Impulses<T>,
    bearings: [Bearing; MAX_POINTS],
    /// The most torque about the normal, for each unit of force along it, in m.
    twist_length: T,
    /// How fast the points' impulses alone would part the bodies.
    pressure: T,
    /// The most that restitution may bring the sum of the points' impulses to, or zero until known.
    most: T,
    /// That sum before restitution, for which friction has already acted.
    absorbed: T,
}

/// What a point of a contact has borne in a step.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Bearing {
    Idle,
    /// In any substep.
    Pushed,
    /// The joints hold it along the normal, so it bears nothing: no force could part an overlap there, and the attempt
    /// would grow without bound, and its friction with it.
    Redundant,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Impulses<T> {
    normal: [T; MAX_POINTS],
    /// On the axes after the normal.
    friction: [T; 5],
}

impl<T: Copy> Impulses<T> {
    #[inline(always)]
    fn map<U>(&self, function: impl Fn(T) -> U) -> Impulses<U> {
        Impulses { normal: self.normal.map(&function), friction: self.friction.map(&function) }
    }
}

impl<T: Copy> LinkContact<T> {
    #[inline(always)]
    pub(super) fn map<U>(&self, function: impl Fn(T) -> U + Copy) -> LinkContact<U> {
        LinkContact {
            index: self.index,
            pair: self.pair.map(function),
            directions: self.directions.map(|direction| direction.map(function)),
            levers: self.levers.map(|lever| lever.map(function)),
            impulses: self.impulses.map(function),
            before: self.before.map(function),
            totals: self.totals.map(function),
            bearings: self.bearings,
            twist_length: function(self.twist_length),
            pressure: function(self.pressure),
            most: function(self.most),
            absorbed: function(self.absorbed),
        }
    }
}

impl<R: Scalar> LinkContact<R> {
    /// `pair` is that of the contact's `bodies`, at any point. `can_part` is asked about the arms to each point.
    pub(crate) fn new(
        index: u32,
        contact: &Contact<R>,
        (mut pair, bodies): (Pair<R>, [&Body<R>; 2]),
        can_part: impl Fn([Vec3<R>; 2]) -> bool,
        clock: &Clock<R>,
    ) -> Self {
        let (normal, offsets) = (contact.normal(), contact.arms.map(|arm| contact.offsets(arm)));
        let ([along, across], (centre, spread)) = (tangents(normal), contact.patch(&offsets));
        let side = usize::from(contact.flags.arms_from_second);
        let lever = |offsets: [Vec3<R>; 2]| {
            let moment = (offsets[side] - centre[side]).cross(normal);
            [moment.dot(along), moment.dot(across)]
        };
        pair.arms = centre;
        let twist_length = from_coefficient::<R>(contact.material[0]) * spread
            + contact.extras.map_or(R::ZERO, |extras| extras.spinning);

        // The contact keeps speeds, and those of turning as if they acted at their friction's length.
        let mass = Units { exponent: pair.exponent, clock }.mass(reduced_mass(bodies));
        let (bits, power) = (
            contact.flags.bits.into(),
            -contact.refined_by(clock) - i32::from(contact.flags.halvings),
        );
        let kept =
            Impulses { normal: contact.normal_impulses, friction: contact.friction_impulses };
        let mut impulses = kept.map(|word| {
            bounded::shifted_product(R::from_word(word, bits), mass, power, R::of(MAX_LINK_IMPULSE))
        });
        for (impulse, length) in impulses.friction.iter_mut().zip(lengths(contact, twist_length)) {
            *impulse = mul(*impulse, length);
        }
        Self {
            index,
            pair,
            directions: [normal, along, across],
            levers: offsets.map(lever),
            impulses,
            before: impulses,
            totals: impulses.map(|_| R::ZERO),
            bearings: from_fn(|point| {
                let is_held = point < contact.point_count() && !can_part(offsets[point]);
                if is_held { Bearing::Redundant } else { Bearing::Idle }
            }),
            twist_length,
            pressure: R::ZERO,
            most: if bodies.into_iter().all(Body::is_movable) { R::ZERO } else { largest() },
            absorbed: R::ZERO,
        }
    }

    /// Keeps its impulses for the next step's warm start, and its totals for readings.
    pub(crate) fn leave(&self, contact: &mut Contact<R>, bodies: [&Body<R>; 2], clock: &Clock<R>) {
        let mass = Units { exponent: self.pair.exponent, clock }.mass(reduced_mass(bodies));
        let mass = Divisor::new(mass.max(R::of(LEAST_INERTIA)));
        let mut speeds = self.impulses.map(|impulse| mass.divide(impulse));
        for (speed, length) in speeds.friction.iter_mut().zip(lengths(contact, self.twist_length)) {
            *speed = if length > R::ZERO { held(speed.saturating_div(length)) } else { R::ZERO };
        }
        let [along, across, ..] = self.totals.friction;
        let totals =
            [sum(self.totals.normal), along, across].map(|total| mass.divide(total) * lit!(0.25));
        let all = speeds.normal.iter().chain(&speeds.friction).chain(&totals);
        let peak = all.fold(R::ZERO, |peak, speed| peak.max(speed.abs())).exponent();
        let bits = (26 - peak).clamp(0, FINEST_BITS as i32) as u32;
        let most = R::from_word(R::Word::IMPULSE_LIMIT, bits).min(largest());
        let word = |speed: R| clamp_abs(speed, most).to_word(bits).settled();
        let kept = speeds.map(word);
        (contact.normal_impulses, contact.friction_impulses) = (kept.normal, kept.friction);
        let [normal, along, across] = totals.map(word);
        (contact.total_normal, contact.total_slide) = (normal, [along, across]);
        (contact.flags.bits, contact.flags.halvings) = (bits as u8, 0);
        contact.flags.refinement = clock.refinement;
        contact.prepared.0.forget();
    }

    /// The velocity on each axis.
    #[inline]
    fn local(&self, velocity: Spatial<R>) -> [R; 6] {
        from_fn(|axis| velocity.along(axis, self.directions[axis % 3]))
    }

    /// The impulse on each axis.
    #[inline]
    fn on_axes(&self, impulses: &Impulses<R>) -> Spatial<R> {
        let Impulses { normal, friction: [along, across, twist, roll, pitch] } = *impulses;
        let moment =
            |tangent: usize| sum_of_products(normal, self.levers.map(|lever| lever[tangent]));
        Spatial::from_array([
            sum(normal),
            along,
            across,
            twist,
            roll + moment(0),
            pitch + moment(1),
        ])
    }

    #[inline]
    fn in_world(&self, Spatial { linear, angular }: Spatial<R>) -> Spatial<R> {
        let turned = |part| bounded::combine(self.directions, part);
        Spatial { linear: turned(linear), angular: turned(angular) }
    }

    /// How fast a point's separation grows, given the velocity on each axis.
    #[inline]
    fn point_speed(&self, point: usize, [normal, .., roll, pitch]: [R; 6]) -> R {
        normal + sum_of_products(self.levers[point % MAX_POINTS], [roll, pitch])
    }

    /// Its whole impulse on the second body, if it has any.
    pub(crate) fn impulse(&self) -> Option<Spatial<R>> {
        self.since(&self.impulses.map(|_| R::ZERO))
    }

    /// What it has added to `old` impulses, if anything.
    fn since(&self, old: &Impulses<R>) -> Option<Spatial<R>> {
        let mut change = self.impulses;
        let olds = old.normal.into_iter().chain(old.friction);
        change
            .normal
            .iter_mut()
            .chain(&mut change.friction)
            .zip(olds)
            .for_each(|(impulse, old)| *impulse -= old);
        (self.impulses != *old).then(|| self.in_world(self.on_axes(&change)))
    }

    /// The work of its impulses at a relative velocity, beyond parting an overlap, and the sum of
    /// those along the normal. All of them then count as the last sweep's.
    pub(crate) fn audit(
        &mut self,
        contact: &Contact<R>,
        clock: &Clock<R>,
        velocity: impl FnOnce(&Pair<R>) -> Spatial<R>,
    ) -> [R; 2] {
        self.before = self.impulses.map(|_| R::ZERO);
        if self.impulses == self.before {
            return [R::ZERO; 2];
        }
        let slip = Spatial::from_array(self.local(velocity(&self.pair)))
            - Spatial::from_array(drift(contact));
        let rate = clock.least_rate() * fraction(CONTACT_SOFTNESS.bias_factor);
        let biases = contact.separations.map(|separation| mul(separation.min(R::ZERO), rate));
        let work =
            slip.dot(self.on_axes(&self.impulses)) + sum_of_products(biases, self.impulses.normal);
        [work, sum(self.impulses.normal)]
    }

    /// Keeps just a part of the last sweep, and returns the impulse that takes the rest back.
    pub(crate) fn retreat(&mut self, part: R) -> Option<Spatial<R>> {
        let (before, after) = (self.before, self.impulses);
        let Impulses { normal, friction } = &mut self.impulses;
        let olds = before.normal.into_iter().chain(before.friction);
        for (impulse, old) in normal.iter_mut().chain(friction).zip(olds) {
            *impulse = old + mul(*impulse - old, part);
        }
        self.since(&after)
    }

    /// Moves the separations on by a substep at this relative velocity.
    pub(crate) fn advance(&self, contact: &mut Contact<R>, velocity: Spatial<R>, clock: &Clock<R>) {
        let (speeds, count) = (self.local(velocity), contact.point_count());
        for (point, separation) in contact.separations.iter_mut().enumerate().take(count) {
            let moved = mul(self.point_speed(point, speeds), clock.substep);
            *separation = clamp_abs(*separation + moved, R::of(MAX_LENGTH));
        }
    }

    /// Adds a substep's impulses to the step's.
    pub(crate) fn count_impulses(&mut self) {
        let totals = self.totals.normal.iter_mut().chain(&mut self.totals.friction);
        for (total, impulse) in
            totals.zip(self.impulses.normal.into_iter().chain(self.impulses.friction))
        {
            *total = clamp_abs(*total + impulse, R::of(MAX_LINK_IMPULSE));
        }
        self.bearings = from_fn(|point| match self.bearings[point] {
            Bearing::Redundant => Bearing::Redundant,
            _ if self.totals.normal[point] > R::ZERO => Bearing::Pushed,
            _ => Bearing::Idle,
        });
    }

    /// Restitution acts on the whole step's impulses, and leaves the warm start alone. Call this
    /// before it and after it.
    pub(crate) fn swap_totals(&mut self) {
        core::mem::swap(&mut self.impulses, &mut self.totals);
    }

    /// The overlap that its load would cause, over the length of a substep.
    pub(crate) fn sag(&self) -> R {
        mul(self.pressure, fraction(CONTACT_SOFTNESS.sag))
    }

    /// How fast each point should part, if it has pushed and began the step closing fast enough.
    pub(crate) fn rebounds(
        &self,
        contact: &Contact<R>,
        bodies: [&Body<R>; 2],
        settings: &Settings<R>,
    ) -> [R; MAX_POINTS] {
        let restitution = from_coefficient::<R>(contact.restitution());
        if restitution == R::ZERO {
            return [R::ZERO; MAX_POINTS];
        }
        let ([a, b], arms) = (bodies.map(Body::velocity_in_step), self.pair.arms);
        let speeds = self.local(b.velocity_at(arms[1]) - a.velocity_at(arms[0]));
        from_fn(|point| {
            let closing = -self.point_speed(point, speeds);
            let is_struck =
                self.bearings[point] == Bearing::Pushed && closing > settings.bounce_speed;
            if is_struck { mul(closing, restitution) } else { R::ZERO }
        })
    }

    /// What to add to each point's speed in a pass, as the lanes do.
    pub(crate) fn biases(
        &self,
        contact: &Contact<R>,
        pass: Pass,
        bodies: [&Body<R>; 2],
        (settings, clock): (&Settings<R>, &Clock<R>),
    ) -> [R; MAX_POINTS] {
        let gaps = contact.separations.map(|separation| mul(separation, clock.substep_rate));
        let biases = match pass {
            Pass::Solve => {
                let (factor, fastest) =
                    (fraction(CONTACT_SOFTNESS.bias_factor), R::of(MAX_CONTACT_BIAS));
                gaps.map(|gap| mul(gap, factor).max(-fastest).max(gap))
            }
            Pass::Relax | Pass::Skid => gaps.map(|gap| gap.max(R::ZERO)),
            Pass::Compression | Pass::Restitution => {
                let rebounds = match pass {
                    Pass::Compression => [R::ZERO; MAX_POINTS],
                    _ => self.rebounds(contact, bodies, settings),
                };
                from_fn(|point| {
                    let has_pushed = self.bearings[point] == Bearing::Pushed;
                    if has_pushed { -rebounds[point] } else { gaps[point].max(R::ZERO) }
                })
            }
        };
        from_fn(|point| match self.bearings[point] {
            Bearing::Redundant => largest(),
            _ => biases[point],
        })
    }
}

#[inline]
fn sum<R: Real>([a, b, c, d]: [R; MAX_POINTS]) -> R {
    add(a + b, c + d)
}

/// The speed on each axis at which a conveyor's friction is content.
#[inline]
fn drift<R: Scalar>(contact: &Contact<R>) -> [R; 6] {
    let [along, across] = contact.extras.map_or([R::ZERO; 2], |extras| extras.drift);
    [R::ZERO, along, across, R::ZERO, R::ZERO, R::ZERO]
}

/// The length at which each row of friction acts, in m, or 1 for those of sliding.
#[inline]
fn lengths<R: Scalar>(contact: &Contact<R>, twist_length: R) -> [R; 5] {
    let rolling = contact.extras.map_or(R::ZERO, |extras| extras.rolling);
    [R::ONE, R::ONE, twist_length, rolling, rolling]
}

pub(super) fn reduced_mass<R: Real>(bodies: [&Body<R>; 2]) -> R {
    MassRatios::new(bodies, bodies.map(Body::is_movable)).reduced_mass
}
