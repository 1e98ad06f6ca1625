//! The three rows of a support, and how two bodies answer an impulse along them.

use instep_math::{Real, Vec3};

use crate::algebra::Spatial;
use crate::algebra::bounded::{clamp_abs, combine, cross, dot, mul, scaled};
use crate::body::{Body, unlocked};
use crate::context::{StepContext, pair};
use crate::island::{self, edit, links};
use crate::multibody::{Multibodies, Pair};
use crate::scalar::Scalar;
use crate::scratch::{BodyScratch, Velocity, from_velocity};
use crate::settings::Units;
use crate::tuning::{LINKED_PEAK, MAX_GROUND_RATIO, MAX_LENGTH};

/// The bodies of the step under way, free or jointed.
pub struct Bodies<'a, 't, 'c, 's, R: Scalar> {
    pub(super) trees: Option<&'a mut Multibodies<'t, R>>,
    pub(super) context: &'a mut StepContext<'c, 's, R>,
}

/// A contact patch: the point at which the ground carries a body.
///
/// Speeds, impulses and the rows of its mobility are in its own axes: `x` along the normal, `y`
/// forward and `z` sideways. Speeds are of the body against the ground, and impulses are on the body.
#[derive(Clone, Copy, Debug)]
pub struct Patch<R> {
    /// The ground, and the body that it carries.
    pub(super) bodies: [u32; 2],
    /// From each centre of mass to the point, in m.
    arms: [Vec3<R>; 2],
    axes: [Vec3<R>; 3],
    /// How the ground's surface runs over it, in m/s.
    belt: Vec3<R>,
    ends: Ends<R>,
}

#[derive(Clone, Copy, Debug)]
#[allow(clippy::large_enum_variant, reason = "there is no heap to box one on")]
enum Ends<R> {
    Free {
        ends: [End<R>; 2],
        mobility: [Vec3<R>; 3],
        /// The carried body's turn about the normal in a substep, in rad.
        yaw: R,
    },
    /// Either is a link. The `mass` is that of the carried body, in the pair's unit.
    Linked { pair: Pair<R>, mass: R },
}

/// A body in the lanes.
#[derive(Clone, Copy, Debug)]
struct End<R> {
    /// 0 if it stands still.
    slot: u32,
    /// The carried body's mass over its own, or zero if it cannot be moved.
    mass_ratio: R,
    locks: [bool; 3],
    /// For each row, the Jacobian of its [spin](crate::body::Basis).
    angular: [Vec3<R>; 3],
}

impl<R: Real> End<R> {
    const STILL: Self =
        Self { slot: 0, mass_ratio: R::ZERO, locks: [false; 3], angular: [Vec3::ZERO; 3] };

    fn new(body: &Body<R>, carried: &Body<R>, arm: Vec3<R>, axes: [Vec3<R>; 3]) -> Self {
        let Some(basis) = body.basis_in_step() else { return Self::STILL };
        let mass_ratio = match body.is_movable() {
            true if body.slot.0 == carried.slot.0 => R::ONE,
            true => carried.mass().mass.saturating_div(body.mass().mass),
            false => R::ZERO,
        };
        Self {
            slot: body.slot.0,
            mass_ratio: mass_ratio.min(R::of(MAX_GROUND_RATIO)),
            locks: body.locks().linear,
            angular: axes.map(|axis| basis.angular_jacobian(cross(arm, axis))),
        }
    }

    /// `J M⁻¹ Jᵀ`.
    fn mobility(&self, axes: [Vec3<R>; 3]) -> [Vec3<R>; 3] {
        let row = |axis, angular| {
            let linear = along(axes, unlocked(axis, self.locks));
            scaled(linear + along(self.angular, angular), self.mass_ratio)
        };
        let ([x, y, z], [about_x, about_y, about_z]) = (axes, self.angular);
        [row(x, about_x), row(y, about_y), row(z, about_z)]
    }
}

#[inline(always)]
fn along<R: Real>([x, y, z]: [Vec3<R>; 3], vector: Vec3<R>) -> Vec3<R> {
    Vec3::new(dot(x, vector), dot(y, vector), dot(z, vector))
}

impl<R: Scalar> Patch<R> {
    /// `bodies` are the ground and the body that it carries, and `arms` lead from their centres of
    /// mass to the point. The `axes` are orthonormal: the normal, forward, and their cross product.
    /// `belt` is the velocity of the ground's surface over it. All are in world axes.
    pub fn new(bodies: [u32; 2], arms: [Vec3<R>; 2], axes: [Vec3<R>; 3], belt: Vec3<R>) -> Self {
        let belt = along(axes, belt).with(0, R::ZERO);
        let arms = arms.map(|arm| arm.map(|part| clamp_abs(part, R::of(MAX_LENGTH))));
        let ends = Ends::Free { ends: [End::STILL; 2], mobility: [Vec3::ZERO; 3], yaw: R::ZERO };
        Self { bodies, arms, axes, belt, ends }
    }

    /// The indices of the ground, and of the body that it carries.
    pub fn bodies(&self) -> [u32; 2] {
        self.bodies
    }

    /// Gives them other indices.
    pub fn renumber(&mut self, index: &dyn Fn(u32) -> u32) {
        self.bodies = self.bodies.map(index);
    }

    /// A vector in its own axes, in the world's.
    pub fn in_world(&self, vector: Vec3<R>) -> Vec3<R> {
        combine(self.axes, vector)
    }

    /// The reverse.
    pub(super) fn in_own_axes(&self, vector: Vec3<R>) -> Vec3<R> {
        along(self.axes, vector)
    }

    /// Joins the two bodies' islands, if the carried one moves.
    pub(super) fn join(&self, context: &mut StepContext<'_, '_, R>) {
        let Some([ground, carried]) = pair(context.bodies, self.bodies) else { return };
        let slots = [ground.slot.0, carried.slot.0];
        // A wheel can bring light ground to any speed within the step, as a motor can.
        let least = if ground.is_movable_in_step() { LINKED_PEAK } else { 0 };
        if carried.slot.0 != 0 {
            island::connect(context.slots, slots, least.max(self.belt.exponent() + 1));
        }
    }

    pub(super) fn prepare(&mut self, Bodies { trees, context }: &mut Bodies<'_, '_, '_, '_, R>) {
        let Some(bodies @ [_, carried]) = pair(context.bodies, self.bodies) else { return };
        let is_link = |body: &Body<R>| links(context.slots, body.slot.0).is_link;
        if let Some(trees) = trees.as_mut().filter(|_| bodies.into_iter().any(is_link)) {
            let pair = trees.add_patch(bodies, self.arms, context);
            let units = Units { exponent: pair.exponent, clock: &context.clock };
            self.ends = Ends::Linked { pair, mass: units.mass(carried.mass().mass) };
            return;
        }
        let ends = [(bodies[0], self.arms[0]), (carried, self.arms[1])]
            .map(|(body, arm)| End::new(body, carried, arm, self.axes));
        let mut mobility = ends[1].mobility(self.axes);
        if ends[0].mass_ratio > R::ZERO {
            mobility.iter_mut().zip(ends[0].mobility(self.axes)).for_each(|(sum, row)| *sum += row);
        }
        let yaw = mul(dot(carried.angular_velocity(), self.axes[0]), context.clock.substep);
        self.ends = Ends::Free { ends, mobility, yaw: clamp_abs(yaw, R::ONE.scale_pow2(-4)) };
    }

    /// Turns the rows with the carried body, by a substep. The moments of their arms turn with its own
    /// axes, and so stay as they are. Rows that stood still would scrub off `1 - cos θ` of a car's
    /// speed in each step of a bend.
    #[inline]
    pub(super) fn follow_yaw(&mut self) {
        if let (Ends::Free { yaw, .. }, [_, forward, side]) = (&self.ends, &mut self.axes) {
            let cosine = R::ONE - *yaw * *yaw * R::HALF;
            (*forward, *side) =
                (*forward * cosine + *side * *yaw, *side * cosine - *forward * *yaw);
        }
    }

    /// The change of its speeds for a unit impulse along each axis.
    #[inline]
    pub(super) fn mobility(&self, bodies: &Bodies<'_, '_, '_, '_, R>) -> [Vec3<R>; 3] {
        match (&self.ends, &bodies.trees) {
            (Ends::Free { mobility, .. }, _) => *mobility,
            (Ends::Linked { pair, mass }, Some(trees)) => {
                let mobility = trees.patch_mobility(pair, bodies.context);
                let answer = |axis| mobility.times_axis(0, axis).linear;
                self.axes.map(|axis| scaled(along(self.axes, answer(axis)), *mass))
            }
            _ => [Vec3::ZERO; 3],
        }
    }

    /// In m/s.
    #[inline]
    pub(super) fn speeds(&self, bodies: &mut Bodies<'_, '_, '_, '_, R>) -> Vec3<R> {
        let speeds = match (&self.ends, &mut bodies.trees) {
            (Ends::Free { ends, .. }, _) => {
                let of = |end: &End<R>| {
                    let (linear, spin) = end.velocity(bodies.context, |slot| &slot.velocity)?;
                    Some(along(self.axes, linear) + along(end.angular, spin))
                };
                of(&ends[1]).unwrap_or(Vec3::ZERO) - of(&ends[0]).unwrap_or(Vec3::ZERO)
            }
            (Ends::Linked { pair, .. }, Some(trees)) => {
                along(self.axes, trees.patch_velocity(pair, bodies.context).linear)
            }
            _ => Vec3::ZERO,
        };
        speeds - self.belt
    }

    /// How far the bodies have parted along the normal in this substep, in m.
    #[inline]
    pub(super) fn parting(&self, bodies: &Bodies<'_, '_, '_, '_, R>) -> R {
        let speed = match (&self.ends, &bodies.trees) {
            (Ends::Free { ends, .. }, _) => {
                let of = |end: &End<R>| {
                    let (linear, spin) =
                        end.velocity(bodies.context, |slot| &slot.substep_velocity)?;
                    Some(dot(self.axes[0], linear) + dot(end.angular[0], spin))
                };
                of(&ends[1]).unwrap_or(R::ZERO) - of(&ends[0]).unwrap_or(R::ZERO)
            }
            (Ends::Linked { pair, .. }, Some(trees)) => {
                dot(self.axes[0], trees.patch_motion(pair, bodies.context).linear)
            }
            _ => R::ZERO,
        };
        mul(speed, bodies.context.clock.substep)
    }

    /// Applies an impulse. A warm start is not `is_felt`: it comes before the trees are factorised.
    #[inline]
    pub(super) fn push(
        &self,
        impulse: Vec3<R>,
        is_felt: bool,
        Bodies { trees, context }: &mut Bodies<'_, '_, '_, '_, R>,
    ) {
        match (&self.ends, trees) {
            _ if impulse == Vec3::ZERO => {}
            (Ends::Free { ends: [ground, carried], .. }, _) => {
                carried.push(self.axes, impulse, context);
                ground.push(self.axes, -impulse, context);
            }
            (Ends::Linked { pair, mass }, Some(trees)) => {
                let linear = scaled(self.in_world(impulse), *mass);
                trees.push_patch(pair, Spatial { linear, angular: Vec3::ZERO }, is_felt, context);
            }
            _ => {}
        }
    }

    /// Keeps the island awake if the ground is a conveyor.
    pub(super) fn finish(&self, context: &mut StepContext<'_, '_, R>) {
        if self.belt != Vec3::ZERO {
            let slot = super::slot_of(self.bodies[1], context);
            edit(context.slots, slot, |links| links.is_driven = true);
        }
    }
}

impl<R: Scalar> End<R> {
    /// Its velocity and its spin, which `pick` chooses among the slot's, if it moves.
    #[inline]
    fn velocity(
        &self,
        context: &StepContext<'_, '_, R>,
        pick: fn(&BodyScratch<R::Word>) -> &Velocity<R::Word>,
    ) -> Option<(Vec3<R>, Vec3<R>)> {
        let slot = context.slots.get(self.slot as usize).filter(|_| self.slot != 0)?;
        Some(from_velocity(pick(slot), slot.bits()))
    }

    #[inline(always)]
    fn push(&self, axes: [Vec3<R>; 3], impulse: Vec3<R>, context: &mut StepContext<'_, '_, R>) {
        if self.mass_ratio > R::ZERO
            && let Some(slot) = context.slots.get_mut(self.slot as usize)
        {
            let is_carried = self.mass_ratio == R::ONE;
            let change = if is_carried { impulse } else { scaled(impulse, self.mass_ratio) };
            let linear = unlocked(combine(axes, change), self.locks);
            slot.add_unrepeated(
                [linear, combine(self.angular, change)],
                context.bodies,
                &context.clock,
            );
        }
    }
}
