//! A vehicle's engine and differential, and the order in which its wheels are solved.
//!
//! An open differential gives each wheel its share of the torque, and so its carrier turns at the mean
//! of their spins, weighted by those shares. The engine is a motor on that carrier. For limited slip, a
//! clutch joins each driven wheel to the carrier. Forces and speeds are those at one radius.

use core::ops::Range;

use instep_math::Real;

use super::patch::Bodies;
use super::wheel::Wheel;
use crate::algebra::bounded::{add, clamp_abs, held, mul};
use crate::island::edit;
use crate::scalar::Scalar;
use crate::tuning::SETTLING_RATE;

/// A vehicle in one step.
#[derive(Clone, Copy, Debug)]
pub struct Driveline<R> {
    pub(super) body: u32,
    wheels: [u32; 2],
    /// The engine's, in m/s², and negative in reverse.
    force: R,
    /// The carrier's speed at which the engine cuts out, in m/s.
    top_speed: R,
    /// The most that each clutch carries, as a part of what the engine gives.
    lock: R,
    /// The engine's, in the substep under way.
    impulse: R,
    /// The most that it may be.
    most: R,
    /// The change of the carrier's speed for a unit impulse.
    mobility: R,
}

/// What a wheel's rim gets of an impulse on the carrier, which is also its weight in the carrier's speed.
#[inline]
fn weight<R: Real>(wheel: &Wheel<R>) -> R {
    wheel.share * wheel.gearing
}

#[inline]
fn carrier_speed<R: Real>(wheels: &[Wheel<R>]) -> R {
    wheels.iter().fold(R::ZERO, |sum, wheel| add(sum, mul(weight(wheel), wheel.rim_speed)))
}

#[inline]
fn between_zero_and<R: Real>(limit: R, value: R) -> R {
    value.max(limit.min(R::ZERO)).min(limit.max(R::ZERO))
}

#[inline]
fn push_carrier<R: Scalar>(wheels: &mut [Wheel<R>], impulse: R) {
    if impulse != R::ZERO {
        wheels.iter_mut().for_each(|wheel| wheel.spin_up(mul(weight(wheel), impulse)));
    }
}

impl<R: Scalar> Driveline<R> {
    /// Gives its chassis another index, and its wheels the places from `first` on.
    pub fn renumber(&mut self, index: &dyn Fn(u32) -> u32, first: u32) {
        (self.body, self.wheels) = (index(self.body), [first, first + self.wheels().len() as u32]);
    }

    /// That of the chassis at index `body`. The shares of its `wheels` add up to one, or are all zero.
    pub fn new(body: u32, wheels: Range<u32>, force: R, top_speed: R, lock: R) -> Self {
        let wheels = [wheels.start, wheels.end];
        Self {
            body,
            wheels,
            force,
            top_speed,
            lock,
            impulse: R::ZERO,
            most: R::ZERO,
            mobility: R::ZERO,
        }
    }

    /// The index of its chassis.
    pub fn body(&self) -> u32 {
        self.body
    }

    /// The places of its wheels.
    pub fn wheels(&self) -> Range<usize> {
        self.wheels[0] as usize..self.wheels[1] as usize
    }

    pub(super) fn prepare(
        &mut self,
        wheels: &mut [Wheel<R>],
        bodies: &mut Bodies<'_, '_, '_, '_, R>,
    ) {
        for wheel in wheels {
            wheel.prepare(bodies);
            let own = mul(mul(weight(wheel), wheel.rim_mobility), weight(wheel));
            self.mobility = add(self.mobility, own);
        }
        if self.mobility == R::ZERO {
            self.force = R::ZERO;
        }
        self.impulse = mul(self.force, bodies.context.clock.substep);
    }

    pub(super) fn warm_start(
        &mut self,
        wheels: &mut [Wheel<R>],
        bodies: &mut Bodies<'_, '_, '_, '_, R>,
    ) {
        if self.force != R::ZERO {
            // The engine's row feels the rims alone, and so would be slow to ease off while the tyres
            // grip. It never needs more than would take the whole vehicle to its top speed.
            let (lag, full) = (self.lag(wheels), mul(self.force, bodies.context.clock.substep));
            self.most = between_zero_and(full, lag);
            self.impulse = between_zero_and(self.most, self.impulse);
        }
        let mut on_carrier = self.impulse;
        for wheel in wheels.iter_mut() {
            wheel.warm_start(bodies);
            wheel.spin_up(mul(wheel.gearing, wheel.impulses.clutch));
            on_carrier = add(on_carrier, -wheel.impulses.clutch);
        }
        push_carrier(wheels, on_carrier);
    }

    /// The tyres and brakes come last, so that a brake which can hold a wheel does.
    pub(super) fn solve(
        &mut self,
        wheels: &mut [Wheel<R>],
        bodies: &mut Bodies<'_, '_, '_, '_, R>,
    ) {
        if self.force != R::ZERO {
            self.solve_engine(wheels);
            self.solve_clutches(wheels, mul(self.impulse.abs(), self.lock));
        }
        for place in 0..wheels.len() {
            let partner = wheels.get(place).and_then(|wheel| wheels.get(wheel.partner as usize));
            let (other, own) = (partner.map(|wheel| wheel.suspension), wheels.get_mut(place));
            let Some(own) = own else { continue };
            let lifted = |other: super::Suspension<R>| other.against(own.suspension.held_up());
            own.solve(other.map_or(R::ZERO, lifted), bodies);
        }
    }

    /// How far the carrier is from its top speed, in m/s.
    fn lag(&self, wheels: &[Wheel<R>]) -> R {
        self.top_speed.copysign(self.force) - carrier_speed(wheels)
    }

    fn solve_engine(&mut self, wheels: &mut [Wheel<R>]) {
        let wanted = add(self.impulse, held(self.lag(wheels).saturating_div(self.mobility)));
        let impulse = between_zero_and(self.most, wanted);
        push_carrier(wheels, impulse - core::mem::replace(&mut self.impulse, impulse));
    }

    /// A clutch's row is `g u - Σ w u`, for its wheel's gearing `g` and all the wheels' weights `w`.
    fn solve_clutches(&self, wheels: &mut [Wheel<R>], most: R) {
        if self.lock == R::ZERO {
            return;
        }
        // The wheels learn of the impulses on the carrier once, at the end.
        let (mut carrier, mut on_carrier) = (carrier_speed(wheels), R::ZERO);
        for wheel in wheels.iter_mut().filter(|wheel| wheel.share > R::ZERO && wheel.share < R::ONE)
        {
            let own = mul(wheel.gearing, wheel.rim_mobility);
            let shared = mul(own, weight(wheel));
            let speed = add(mul(wheel.gearing, wheel.rim_speed), mul(shared, on_carrier));
            let mobility = mul(own, wheel.gearing) - shared - shared + self.mobility;
            let change = held((carrier - speed).saturating_div(mobility.max(R::EPSILON)));
            let change = clamp_abs(wheel.impulses.clutch + change, most) - wheel.impulses.clutch;
            wheel.impulses.clutch += change;
            wheel.spin_up(mul(wheel.gearing, change));
            carrier = add(carrier, mul(shared - self.mobility, change));
            on_carrier = add(on_carrier, -change);
        }
        push_carrier(wheels, on_carrier);
    }

    pub(super) fn relax(
        &mut self,
        wheels: &mut [Wheel<R>],
        bodies: &mut Bodies<'_, '_, '_, '_, R>,
    ) {
        wheels.iter_mut().for_each(|wheel| wheel.relax(bodies));
    }

    /// An engine that turns its wheels keeps the island awake, however slowly.
    pub(super) fn finish(
        &mut self,
        wheels: &mut [Wheel<R>],
        bodies: &mut Bodies<'_, '_, '_, '_, R>,
    ) {
        wheels.iter_mut().for_each(|wheel| wheel.finish(bodies));
        if self.force != R::ZERO && carrier_speed(wheels).abs() > R::of(SETTLING_RATE) {
            let slot = super::slot_of(self.body, bodies.context);
            edit(bodies.context.slots, slot, |links| links.is_driven = true);
        }
    }
}
