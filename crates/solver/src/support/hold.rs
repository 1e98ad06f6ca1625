//! A rigid support: a foot on the ground, a wall at one's back, or a tyre against a kerb.

use instep_math::Vec3;

use super::patch::{Bodies, Patch};
use super::traction::Traction;
use crate::algebra::bounded::{add, held, mul, scaled};
use crate::scalar::Scalar;
use crate::settings::Clock;
use crate::softness::fraction;
use crate::tuning::{CONTACT_SOFTNESS, LEAST_MOBILITY, MAX_CONTACT_BIAS};

/// Keeps a body out of the ground at one patch, and from sliding with up to a set force.
#[derive(Clone, Copy, Debug)]
pub struct Hold<R> {
    pub(super) patch: Patch<R>,
    /// In m, and negative in an overlap.
    gap: R,
    /// A foot does not. Its controller keeps its height, and a push that only moved bodies would rock
    /// light ground.
    backs_out: bool,
    /// The most that its friction gives, in m/s².
    grip: R,
    /// The force that it starts a step with, and then the one that it ends with, in m/s².
    load: Vec3<R>,
    impulse: Vec3<R>,
    /// The normal impulse of the substep before.
    before: R,
    /// The sum over the substeps.
    total: Vec3<R>,
    has_slipped: bool,
}

/// The least impulse with which bodies that would part at `speed` close no more than a `gap` in a
/// substep. With `corrects`, they also back out of an overlap, as at any contact.
#[inline]
pub(super) fn to_keep_apart<R: Scalar>(
    (gap, corrects): (R, bool),
    speed: R,
    mobility: R,
    clock: &Clock<R>,
) -> R {
    let allowed = match mul(gap, clock.substep_rate) {
        closing if closing >= R::ZERO => closing,
        _ if !corrects => R::ZERO,
        overlap => {
            mul(overlap, fraction(CONTACT_SOFTNESS.bias_factor)).max(-R::of(MAX_CONTACT_BIAS))
        }
    };
    let excess = -speed - allowed;
    match excess > R::ZERO && mobility >= R::of(LEAST_MOBILITY) {
        true => held(excess.saturating_div(mobility)),
        false => R::ZERO,
    }
}

impl<R: Scalar> Hold<R> {
    /// Gives its bodies other indices.
    pub fn renumber(&mut self, index: &dyn Fn(u32) -> u32) {
        self.patch.renumber(index);
    }

    /// A surface without friction, which is `gap` metres off.
    pub fn wall(patch: Patch<R>, gap: R) -> Self {
        Self {
            patch,
            gap,
            backs_out: true,
            grip: R::ZERO,
            load: Vec3::ZERO,
            impulse: Vec3::ZERO,
            before: R::ZERO,
            total: Vec3::ZERO,
            has_slipped: false,
        }
    }

    /// Ground that starts by bearing a `load`, in world axes, and resists sliding with up to `grip`.
    /// Both are in m/s².
    pub fn foot(patch: Patch<R>, load: Vec3<R>, grip: R) -> Self {
        let load = patch.in_own_axes(load);
        let friction = load.with(0, R::ZERO).clamp_length_max(grip);
        let load = friction.with(0, load.x.max(R::ZERO));
        Self { backs_out: false, grip, load, ..Self::wall(patch, R::ZERO) }
    }

    /// The load to start the next step with.
    pub fn load(&self) -> Vec3<R> {
        self.patch.in_world(self.load)
    }

    /// Where it acts.
    pub fn patch(&self) -> &Patch<R> {
        &self.patch
    }

    /// What it added to the carried body's velocity in the step, in m/s and world axes.
    pub fn total(&self) -> Vec3<R> {
        self.patch.in_world(self.total)
    }

    /// Whether its friction gave way at any time in the step.
    pub fn has_slipped(&self) -> bool {
        self.has_slipped || self.grip == R::ZERO
    }

    pub(super) fn prepare(&mut self, bodies: &mut Bodies<'_, '_, '_, '_, R>) {
        self.patch.prepare(bodies);
        self.impulse = scaled(self.load, bodies.context.clock.substep);
        self.before = self.impulse.x;
    }

    /// Only a load that has lasted for two substeps is repeated. A blow is over after one.
    pub(super) fn warm_start(&mut self, bodies: &mut Bodies<'_, '_, '_, '_, R>) {
        let last = self.impulse.x;
        (self.impulse.x, self.before) = (last.min(self.before), last);
        self.patch.push(self.impulse, false, bodies);
    }

    pub(super) fn solve(&mut self, bodies: &mut Bodies<'_, '_, '_, '_, R>) {
        self.pass(self.backs_out, bodies);
    }

    pub(super) fn relax(&mut self, bodies: &mut Bodies<'_, '_, '_, '_, R>) {
        self.gap = add(self.gap, self.patch.parting(bodies));
        self.pass(false, bodies);
        self.total = self.total.zip_map(self.impulse, add);
    }

    pub(super) fn finish(&mut self, bodies: &mut Bodies<'_, '_, '_, '_, R>) {
        let lasting = self.impulse.with(0, self.impulse.x.min(self.before));
        self.load = scaled(lasting, bodies.context.clock.substep_rate);
        self.patch.finish(bodies.context);
    }

    fn pass(&mut self, corrects: bool, bodies: &mut Bodies<'_, '_, '_, '_, R>) {
        let (speeds, [normal, forward, side]) =
            (self.patch.speeds(bodies), self.patch.mobility(bodies));
        let (old, clock) = (self.impulse, &bodies.context.clock);
        let parting = speeds.x - mul(normal.x, old.x);
        self.impulse.x = to_keep_apart((self.gap, corrects), parting, normal.x, clock);
        if self.grip > R::ZERO {
            let pushed = self.impulse.x - old.x;
            let sliding = [
                speeds.y + mul(normal.y, pushed) - mul(forward.y, old.y),
                speeds.z + mul(normal.z, pushed) - mul(side.z, old.z),
            ];
            let limits = [mul(self.grip, clock.substep); 2];
            let traction = Traction { limits, slips: [R::ONE; 2], speed: R::ZERO };
            let (friction, slips) = traction.solve(sliding.map(held), [forward.y, side.z]);
            [self.impulse.y, self.impulse.z] = friction;
            self.has_slipped |= slips;
        }
        self.patch.push(self.impulse - old, true, bodies);
    }
}
