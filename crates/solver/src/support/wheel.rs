//! One wheel through the substeps: its suspension, then its tyre and its brake together.
//!
//! Its spin is kept as the speed `u` of its rim against the chassis, and its inertia `I` as the mass
//! `I / r²` of that rim. The tyre slides at `v - u`, where `v` is the chassis's speed at the patch.

use instep_math::Vec3;

use super::patch::{Bodies, Patch};
use super::suspension::Suspension;
use super::traction::Traction;
use crate::algebra::bounded::{add, clamp_abs, held, mul, scaled};
use crate::scalar::Scalar;
use crate::tuning::MAX_SPEED;

/// A wheel in one step. Pairs are forward, then sideways.
#[derive(Clone, Copy, Debug)]
pub struct Wheel<R> {
    /// `None` in the air.
    pub patch: Option<Patch<R>>,
    pub suspension: Suspension<R>,
    /// The place among its vehicle's wheels of the one at the other end of its anti-roll bar.
    pub partner: u32,
    /// The tyre's coefficients of friction.
    pub friction: [R; 2],
    /// The slips at which it would reach them, on the secants of its curves.
    pub slips: [R; 2],
    /// One over the mass of its rim.
    pub(super) rim_mobility: R,
    rim_mass: R,
    /// The most that its brake gives at the rim, in m/s².
    pub brake: R,
    /// Its share of the engine's torque.
    pub share: R,
    /// The radius at which the driveline's forces and speeds are given, over its own.
    pub gearing: R,
    /// `u`, in m/s. A step changes it.
    pub rim_speed: R,
    /// The ground's force in the patch's axes, in m/s². A step starts from it, and leaves its last.
    pub force: Vec3<R>,
    /// What a step leaves: the sum of that force's impulses, in m/s.
    pub total: Vec3<R>,
    /// What a step leaves: the chassis's speeds at the patch, in m/s.
    pub speeds: [R; 2],
    pub(super) impulses: Impulses<R>,
}

/// Those of the substep under way.
#[derive(Clone, Copy, Debug)]
pub(super) struct Impulses<R> {
    /// The ground's, in the patch's axes.
    ground: Vec3<R>,
    /// The part of that which is the spring's, and not the bump stop's.
    spring: R,
    /// The bump stop's in the substep before.
    stop: R,
    brake: R,
    /// The differential's clutch's, at the driveline's radius.
    pub(super) clutch: R,
}

impl<R: Scalar> Wheel<R> {
    /// A wheel that is in the air, at rest, and neither driven nor braked.
    pub fn new(suspension: Suspension<R>, rim_mobility: R) -> Self {
        let zero = R::ZERO;
        Self {
            patch: None,
            suspension,
            partner: u32::MAX,
            friction: [zero; 2],
            slips: [R::ONE; 2],
            rim_mobility,
            rim_mass: rim_mobility.recip(),
            brake: zero,
            share: zero,
            gearing: R::ONE,
            rim_speed: zero,
            force: Vec3::ZERO,
            total: Vec3::ZERO,
            speeds: [zero; 2],
            impulses: Impulses {
                ground: Vec3::ZERO,
                spring: zero,
                stop: zero,
                brake: zero,
                clutch: zero,
            },
        }
    }

    /// Gives the rim an impulse.
    #[inline]
    pub(super) fn spin_up(&mut self, impulse: R) {
        self.rim_speed = add(self.rim_speed, mul(impulse, self.rim_mobility));
    }

    pub(super) fn prepare(&mut self, bodies: &mut Bodies<'_, '_, '_, '_, R>) {
        let Some(patch) = &mut self.patch else { return };
        patch.prepare(bodies);
        self.impulses.ground = scaled(self.force, bodies.context.clock.substep);
        self.impulses.spring = self.impulses.ground.x;
    }

    #[inline]
    pub(super) fn warm_start(&mut self, bodies: &mut Bodies<'_, '_, '_, '_, R>) {
        self.spin_up(self.impulses.brake - self.impulses.ground.y);
        if let Some(patch) = &self.patch {
            patch.push(self.impulses.ground, false, bodies);
        }
    }

    /// `other` is the compression at the other end of its anti-roll bar.
    #[inline]
    pub(super) fn solve(&mut self, other: R, bodies: &mut Bodies<'_, '_, '_, '_, R>) {
        let most = mul(self.brake, bodies.context.clock.substep);
        let old = self.impulses.ground;
        self.spin_up(old.y - self.impulses.brake);
        let to_hold = mul(-self.rim_speed, self.rim_mass);
        let Some(patch) = &self.patch else {
            return self.take(R::ZERO, to_hold, most);
        };
        let (speeds, [normal, forward, side]) = (patch.speeds(bodies), patch.mobility(bodies));

        let (parting, clock) = (speeds.x - mul(normal.x, old.x), &bodies.context.clock);
        let spring = self.suspension.impulse(parting, normal.x, other, clock);
        let load = spring.max(self.suspension.stop(parting, normal.x, true, clock));

        let pushed = load - old.x;
        let along = held(speeds.y + mul(normal.y, pushed) - mul(forward.y, old.y));
        let across = held(speeds.z + mul(normal.z, pushed) - mul(side.z, old.z));
        let limits = self.friction.map(|friction| mul(friction, load));
        let traction = Traction { limits, slips: self.slips, speed: speeds.y.abs() };
        // The brake either holds the wheel, which then answers as the chassis does, or slips.
        let (mut tyre, mut needed) = ([R::ZERO; 2], to_hold);
        if to_hold.abs() <= most + limits[0] {
            (tyre, _) = traction.solve([along, across], [forward.y, side.z]);
            needed += tyre[0];
        }
        if needed.abs() > most {
            let rim_speed = add(self.rim_speed, mul(most.copysign(needed), self.rim_mobility));
            let mobility = [add(forward.y, self.rim_mobility), side.z];
            (tyre, _) = traction.solve([along - rim_speed, across], mobility);
        }

        let new = Vec3::new(load, tyre[0], tyre[1]);
        patch.push(new - old, true, bodies);
        self.speeds = [add(along, mul(forward.y, new.y)), add(across, mul(side.z, new.z))];
        (self.impulses.ground, self.impulses.spring) = (new, spring);
        self.take(tyre[0], needed, most);
    }

    /// Gives the rim the tyre's impulse, and the `most` that the brake has of what is `needed` to hold it.
    #[inline]
    fn take(&mut self, tyre: R, needed: R, most: R) {
        self.impulses.brake = clamp_abs(needed, most);
        self.spin_up(self.impulses.brake - tyre);
        self.rim_speed = if needed.abs() <= most {
            R::ZERO
        } else {
            clamp_abs(self.rim_speed, R::of(MAX_SPEED))
        };
    }

    /// Follows the substep's motion, and readies the warm start of the next.
    #[inline]
    pub(super) fn relax(&mut self, bodies: &mut Bodies<'_, '_, '_, '_, R>) {
        let Some(patch) = &self.patch else { return };
        let before = self.suspension.held_up();
        let rise = mul(patch.parting(bodies), self.suspension.secant);
        self.suspension.compression = add(self.suspension.compression, -rise);

        let Impulses { ground: Vec3 { x: mut load, .. }, spring, stop, .. } = self.impulses;
        if load > spring {
            let (old, [normal, ..]) = (load, patch.mobility(bodies));
            let parting = patch.speeds(bodies).x - mul(normal.x, old);
            let clock = &bodies.context.clock;
            load = spring.max(self.suspension.stop(parting, normal.x, false, clock));
            patch.push(Vec3::X * (load - old), true, bodies);
        }
        self.total = self.total.zip_map(self.impulses.ground.with(0, load), add);
        // On light ground a pass hands on little of the spring's force. It would lag, and so ring,
        // unless the warm start knew of its change. A blow on the bump stop is not repeated.
        let gain = self.suspension.gain(self.suspension.held_up() - before, &bodies.context.clock);
        self.impulses.stop = load - spring;
        self.impulses.ground.x = (spring + gain).max(R::ZERO) + stop.min(load - spring);
        self.patch.iter_mut().for_each(Patch::follow_yaw);
    }

    pub(super) fn finish(&mut self, bodies: &mut Bodies<'_, '_, '_, '_, R>) {
        self.force = scaled(self.impulses.ground, bodies.context.clock.substep_rate);
        self.patch.iter().for_each(|patch| patch.finish(bodies.context));
    }
}
