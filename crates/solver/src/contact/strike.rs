//! An impact of two bodies alone, outside the substeps. For `instep`; not public API.

use instep_math::Vec3;

use super::{Contact, ContactScratch};
use crate::algebra::Spatial;
use crate::body::{Body, BodyKind};
use crate::dispatch::Kernels;
use crate::island::speed_bits;
use crate::scalar::{Scalar, Word};
use crate::scratch::BodyScratch;
use crate::settings::{Clock, Settings};

#[doc(hidden)]
impl<R: Scalar> Contact<R> {
    /// Each point's separation in m, and how fast it closes in m/s.
    pub fn approaches(&self, [a, b]: [&Body<R>; 2]) -> impl Iterator<Item = (R, R)> {
        // (v + ω × r) · n = v · n + r · (n × ω), in which only `r` differs between the points.
        let normal = self.normal();
        let at_centre = normal.dot(a.velocity() - b.velocity_at(-self.span));
        let gradient = normal.cross(a.angular_velocity() - b.angular_velocity());
        self.points().map(move |point| (point.separation, at_centre + gradient.dot(point.offset)))
    }

    /// How fast the points that are nearest to touching close, at most, in m/s.
    #[inline(never)]
    pub fn closing_speed(&self, bodies @ [a, b]: [&Body<R>; 2]) -> R {
        let level = self.separation().unwrap_or(R::ZERO).max(R::ZERO) + a.tolerance_with(b);
        let nearest = self.approaches(bodies).filter(|&(separation, _)| separation <= level);
        nearest.fold(R::ZERO, |most, (_, closing)| most.max(closing))
    }

    /// Whether its surfaces have any restitution.
    #[inline]
    pub fn is_elastic(&self) -> bool {
        self.restitution() > R::Word::ZERO
    }

    /// Whether the bodies close fast enough to bounce.
    #[inline]
    pub fn bounces(&self, bodies: [&Body<R>; 2], settings: &Settings<R>) -> bool {
        self.is_elastic() && self.closing_speed(bodies) > settings.bounce_speed
    }

    /// Changes the velocities of two bodies as their collision at this contact does, with friction,
    /// and with restitution if it `bounces`.
    ///
    /// The impulse counts toward the step's: that which is over, or with `is_early`, the next.
    #[inline(never)]
    pub fn strike(
        &mut self,
        [a, b]: [&mut Body<R>; 2],
        settings: &Settings<R>,
        (bounces, is_early): (bool, bool),
    ) {
        let clock = Clock::new(settings, self.flags.refinement);
        let (separations, mut slots) = (self.separations, [BodyScratch::EMPTY; 3]);
        if is_early && !self.prepared.0.is_carried {
            self.forget_totals();
        }
        self.prepared.0.is_carried = true;
        let peak = a.peak_exponent(Spatial::ZERO).max(b.peak_exponent(Spatial::ZERO));
        let bits =
            if R::IS_FIXED { speed_bits(peak.max(self.peak_exponent(&clock)), 0) } else { 0 };
        let [_, first, second] = &mut slots;
        for (body, slot, number) in [(&mut *a, first, 1), (&mut *b, second, 2)] {
            if body.kind() != BodyKind::Static {
                slot.links.bits = bits as u8;
                body.begin_impact(slot, number);
            }
        }

        let mut room = [ContactScratch::EMPTY];
        room[0].open(1);
        if let Some(batch) = room[0].batch() {
            self.enter_lanes([a, b], (batch, 0), bits, (settings, &clock));
            if !bounces {
                batch.restitution[0] = R::Word::ZERO;
            }
        }
        R::Word::collide(&mut room, &mut slots);
        let mut deferred = None;
        if let Some(batch) = room[0].batch() {
            self.leave_lanes((batch, 0), bits, &clock);
            deferred = self.deferred_change([a, b], (batch, 0), bits);
        }
        for ((body, slot), index) in [a, b].into_iter().zip(&slots[1..]).zip(self.bodies) {
            let owed = deferred.filter(|&(heavy, _)| heavy == index);
            body.end_impact(slot, owed.map_or([Vec3::ZERO; 2], |(_, change)| change));
        }
        (self.separations, self.prepared.0.is_carried) = (separations, is_early);
        // Rows are not saved, so a step may reuse only those that it would make itself.
        self.prepared.0.forget();
    }
}
