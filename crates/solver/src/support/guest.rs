//! The seam at which something with a solver of its own, such as a soft body, shares the substeps.
//!
//! In each substep the guest reads how the bodies that it touches move and answer an impulse, advances
//! itself against that, and hands back the impulses that it gave them.

use instep_math::{Pose, Vec3};

use super::{Bodies, slot_of};
use crate::algebra::bounded::{clamp_abs, combine, component_mul, largest, shifted_product};
use crate::algebra::{Spatial, SpatialMatrix};
use crate::body::{Body, BodyKind, Mass, unlocked};
use crate::island::{self, edit, links};
use crate::multibody::{Pair, free_mobility, free_velocity, inverse_mass};
use crate::scalar::Scalar;
use crate::scratch::from_velocity;
use crate::tuning::{LINKED_PEAK, MAX_SPEED};

/// After `join`, its methods are called for each refinement that an island has.
pub trait Guest<R: Scalar> {
    /// Before the islands are settled.
    fn join(&mut self, bodies: &mut Bodies<'_, '_, '_, '_, R>);
    /// Before the first substep.
    fn prepare(&mut self, bodies: &mut Bodies<'_, '_, '_, '_, R>);
    /// In each substep, after the joints and before the contacts.
    fn solve(&mut self, bodies: &mut Bodies<'_, '_, '_, '_, R>);
    /// In each substep, once the bodies have moved.
    fn relax(&mut self, bodies: &mut Bodies<'_, '_, '_, '_, R>);
    /// After the last substep.
    fn finish(&mut self, bodies: &mut Bodies<'_, '_, '_, '_, R>);
}

/// A guest's hold on a body for one step. All is in world axes, at its centre of mass.
#[derive(Clone, Copy, Debug)]
pub struct Handle<R> {
    body: u32,
    /// Impulses are in a unit of mass of two to this power, in kg.
    exponent: i32,
    link: Option<Pair<R>>,
    /// The change of velocity and of spin that the lanes have rounded away. A heavy body would
    /// otherwise never feel a light guest.
    owed: [Vec3<R>; 2],
}

impl<R: Scalar> Handle<R> {
    /// Whether the body is a link, whose mobility changes from substep to substep.
    pub fn is_link(&self) -> bool {
        self.link.is_some()
    }
}

impl<R: Scalar> Bodies<'_, '_, '_, '_, R> {
    /// Stops a body that stands for a guest in the islands. Unless it sits the step out, this gives
    /// what gravity and forces would have added to its velocity.
    pub fn take_over(&mut self, index: u32) -> Option<Vec3<R>> {
        let body = self.context.bodies.get_mut(index as usize).filter(|body| body.slot.0 != 0)?;
        let increment = body.increment().linear;
        body.stop();
        island::connect(self.context.slots, [0, body.slot.0], 0);
        Some(increment)
    }

    /// Joins the islands of two bodies.
    pub fn tie(&mut self, bodies: [u32; 2]) {
        let slots = bodies.map(|body| slot_of(body, self.context));
        island::connect(self.context.slots, slots, LINKED_PEAK);
    }

    /// Gives the island of a body that can be moved this many substeps, or as many as it may have.
    pub fn refine(&mut self, index: u32, substeps: u32) {
        let Some(body) = self.body(index).filter(|body| body.is_movable_in_step()) else { return };
        let ratio = substeps.div_ceil(self.context.settings.substeps.max(1));
        let doublings = (u32::BITS - ratio.saturating_sub(1).leading_zeros()) as u8;
        edit(self.context.slots, body.slot.0, |links| {
            links.refinement = links.refinement.max(doublings);
        });
    }

    /// A number for a body's island, if that is under way.
    pub fn island(&self, index: u32) -> Option<u32> {
        let slot = slot_of(index, self.context);
        let links = links(self.context.slots, slot);
        (slot != 0 && links.refinement == self.context.clock.refinement).then_some(links.parent)
    }

    /// Those of the islands under way.
    pub fn substeps(&self) -> u32 {
        self.context.clock.count
    }

    /// Whether none of those is over yet.
    pub fn is_first_substep(&self) -> bool {
        self.context.clock.done == 0
    }

    /// Keeps a body's island from sleeping.
    pub fn keep_awake(&mut self, index: u32) {
        let slot = slot_of(index, self.context);
        edit(self.context.slots, slot, |links| links.is_driven = true);
    }

    /// As it began the step.
    pub fn body(&self, index: u32) -> Option<&Body<R>> {
        self.context.bodies.get(index as usize)
    }

    /// Takes hold of a body, with a unit of mass of two to the power `exponent`.
    pub fn handle(&mut self, index: u32, exponent: i32) -> Handle<R> {
        let Self { trees, context } = self;
        let still = Body::new(BodyKind::Static, Pose::IDENTITY, Mass::ZERO);
        let body = context.bodies.get(index as usize);
        let link = body.filter(|body| links(context.slots, body.slot.0).is_link);
        let link = (link.zip(trees.as_mut()))
            .map(|(link, trees)| trees.add_patch([&still, link], [Vec3::ZERO; 2], context));
        Handle { body: index, exponent, link, owed: [Vec3::ZERO; 2] }
    }

    /// The change of a body's velocity for a unit impulse.
    pub fn mobility(&self, handle: &Handle<R>) -> SpatialMatrix<R> {
        match (&handle.link, &self.trees, self.body(handle.body)) {
            (Some(pair), Some(trees), _) => {
                let mut mobility = trees.patch_mobility(pair, self.context);
                for entry in mobility.0.as_flattened_mut() {
                    *entry = in_unit(*entry, handle.exponent - pair.exponent);
                }
                mobility
            }
            (.., Some(body)) => {
                free_mobility(body, inverse_mass(body, handle.exponent), Vec3::ZERO)
            }
            _ => SpatialMatrix::ZERO,
        }
    }

    /// With all that has acted on it so far in this substep.
    pub fn velocity(&mut self, handle: &Handle<R>) -> Spatial<R> {
        match (&handle.link, &mut self.trees) {
            (Some(pair), Some(trees)) => trees.patch_velocity(pair, self.context),
            _ => free_velocity(slot_of(handle.body, self.context), self.context, |slot| {
                &slot.velocity
            })
            .unwrap_or(Spatial::ZERO),
        }
    }

    /// The velocity at which it has moved in this substep.
    pub fn motion(&self, handle: &Handle<R>) -> Spatial<R> {
        match (&handle.link, &self.trees) {
            (Some(pair), Some(trees)) => trees.patch_motion(pair, self.context),
            _ => free_velocity(slot_of(handle.body, self.context), self.context, |slot| {
                &slot.substep_velocity
            })
            .unwrap_or(Spatial::ZERO),
        }
    }

    /// Applies an impulse.
    pub fn push(&mut self, handle: &mut Handle<R>, impulse: Spatial<R>) {
        match (&handle.link, &mut self.trees) {
            _ if impulse == Spatial::ZERO => {}
            (Some(pair), Some(trees)) => {
                let impulse = impulse.map(|part| in_unit(part, handle.exponent - pair.exponent));
                trees.push_patch(pair, impulse, true, self.context);
            }
            _ => _ = self.push_free(handle, impulse),
        }
    }

    fn push_free(&mut self, handle: &mut Handle<R>, impulse: Spatial<R>) -> Option<()> {
        let context = &mut *self.context;
        let body = context.bodies.get(handle.body as usize).filter(|body| body.is_movable())?;
        let (basis, slot) = (body.basis_in_step()?, context.slots.get_mut(body.slot.0 as usize)?);
        let power = body.mass().mass.exponent();
        let inverse = body.mass().mass.scale_pow2(-power).recip();
        let change =
            impulse.map(|part| shifted_product(part, inverse, handle.exponent - power, largest()));
        let moment = combine(basis.axes.transpose().to_cols(), change.angular);
        let limited =
            |change: Vec3<R>| change.map(|part| clamp_abs(part, R::of(MAX_SPEED) * R::TWO));
        let linear = limited(handle.owed[0] + unlocked(change.linear, body.locks().linear));
        let spin = limited(handle.owed[1] + component_mul(moment, basis.inverse_radii));

        let before = from_velocity::<R>(&slot.velocity, slot.bits());
        slot.add_unrepeated([linear, spin], context.bodies, &context.clock);
        let after = from_velocity::<R>(&slot.velocity, slot.bits());
        handle.owed = [linear - (after.0 - before.0), spin - (after.1 - before.1)];
        Some(())
    }

    /// Lets go of a body, and gives it what it is owed.
    pub fn release(&mut self, Handle { body, owed: [linear, spin], .. }: Handle<R>) {
        if let Some(body) = self.context.bodies.get_mut(body as usize)
            && let Some(angular) = body.basis_in_step().map(|basis| basis.angular_velocity(spin))
        {
            body.add_deferred_change([linear, angular]);
        }
    }
}

/// Times `2^power`, within range.
fn in_unit<R: Scalar>(value: R, power: i32) -> R {
    shifted_product(value, R::ONE, power, largest())
}
