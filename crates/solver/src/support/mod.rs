//! Wheels and feet: what carries a body on the ground though no collider of its touches it.
//! For `instep`; not public API.
//!
//! Each is a [`Patch`] with a law of its own, and is solved once in every substep, after the joints and
//! before the contacts. The caller makes them afresh for each step, and reads the outcome from them.
//! Masses, forces and impulses are all per unit mass of the body that is carried.
//!
//! A [`Guest`] has its turn at the same place.

mod driveline;
mod guest;
mod hold;
mod patch;
mod suspension;
mod traction;
mod wheel;

pub use driveline::Driveline;
pub use guest::{Guest, Handle};
pub use hold::Hold;
pub use patch::{Bodies, Patch};
pub use suspension::Suspension;
pub use wheel::Wheel;

use crate::context::StepContext;
use crate::island::{self, links};
use crate::multibody::Multibodies;
use crate::scalar::Scalar;
use crate::stage::Stage;

/// The supports of a step. Those of a body that does not move in it are left as they are.
#[derive(Default)]
pub struct Supports<'a, R: Scalar> {
    pub drivelines: &'a mut [Driveline<R>],
    /// Each driveline names a range of these.
    pub wheels: &'a mut [Wheel<R>],
    pub holds: &'a mut [Hold<R>],
    pub guest: Option<&'a mut dyn Guest<R>>,
}

/// The supports, and the multibodies among whose rows they are solved.
pub(crate) struct Supported<'a, 't, R: Scalar, const JOINTS: bool, const GUEST: bool> {
    supports: Supports<'a, R>,
    trees: Option<Multibodies<'t, R>>,
}

/// The slot of a body in the step under way, which is 0 if it stands still.
fn slot_of<R: Scalar>(body: u32, context: &StepContext<'_, '_, R>) -> u32 {
    context.bodies.get(body as usize).map_or(0, |body| body.slot.0)
}

/// From the first item that `counts` to the last. A large world is stepped a few islands at a time.
fn trimmed<T>(items: &mut [T], counts: impl Fn(&T) -> bool) -> &mut [T] {
    let start = items.iter().position(&counts).unwrap_or(0);
    let end = items.iter().rposition(&counts).map_or(0, |last| last + 1);
    items.get_mut(start..end).unwrap_or_default()
}

impl<'a, 't, R: Scalar, const JOINTS: bool, const GUEST: bool> Supported<'a, 't, R, JOINTS, GUEST> {
    /// Joins the island of each body to those of what carries it.
    pub(crate) fn new(
        Supports { drivelines, wheels, holds, guest }: Supports<'a, R>,
        trees: Option<Multibodies<'t, R>>,
        context: &mut StepContext<'_, '_, R>,
    ) -> Self {
        let drivelines = trimmed(drivelines, |each| slot_of(each.body, context) != 0);
        let holds = trimmed(holds, |each| slot_of(each.patch.bodies[1], context) != 0);
        for driveline in drivelines.iter() {
            // Its wheels turn through the substeps even in the air.
            island::connect(context.slots, [0, slot_of(driveline.body, context)], 0);
            let own = wheels.get(driveline.wheels()).unwrap_or_default();
            own.iter().filter_map(|wheel| wheel.patch.as_ref()).for_each(|each| each.join(context));
        }
        holds.iter().for_each(|hold| hold.patch.join(context));
        let mut supported = Self { supports: Supports { drivelines, wheels, holds, guest }, trees };
        supported.call_guest(context, |guest, bodies| guest.join(bodies));
        supported
    }

    #[inline(always)]
    fn call_guest(
        &mut self,
        context: &mut StepContext<'_, '_, R>,
        method: impl FnOnce(&mut dyn Guest<R>, &mut Bodies<'_, 't, '_, '_, R>),
    ) {
        if let Some(guest) = self.supports.guest.as_mut().filter(|_| GUEST) {
            method(*guest, &mut Bodies { trees: self.trees.as_mut().filter(|_| JOINTS), context });
        }
    }

    #[inline]
    fn trees(&mut self) -> Option<&mut Multibodies<'t, R>> {
        self.trees.as_mut().filter(|_| JOINTS)
    }

    /// Does something for each vehicle, and then for each hold, in the islands under way.
    #[inline]
    fn each(
        &mut self,
        context: &mut StepContext<'_, '_, R>,
        for_vehicle: impl Fn(&mut Driveline<R>, &mut [Wheel<R>], &mut Bodies<'_, 't, '_, '_, R>),
        for_hold: impl Fn(&mut Hold<R>, &mut Bodies<'_, 't, '_, '_, R>),
    ) {
        let Self { supports: Supports { drivelines, wheels, holds, .. }, trees } = self;
        let bodies = &mut Bodies { trees: trees.as_mut().filter(|_| JOINTS), context };
        let is_under_way = |body, context: &StepContext<'_, '_, R>| {
            let slot = slot_of(body, context);
            slot != 0 && links(context.slots, slot).refinement == context.clock.refinement
        };
        for driveline in drivelines.iter_mut() {
            if is_under_way(driveline.body, bodies.context) {
                let own = wheels.get_mut(driveline.wheels()).unwrap_or_default();
                for_vehicle(driveline, own, bodies);
            }
        }
        for hold in holds.iter_mut() {
            if is_under_way(hold.patch.bodies[1], bodies.context) {
                for_hold(hold, bodies);
            }
        }
    }
}

impl<R: Scalar, const JOINTS: bool, const GUEST: bool> Stage<R>
    for Supported<'_, '_, R, JOINTS, GUEST>
{
    fn prepare(&mut self, context: &mut StepContext<'_, '_, R>) {
        self.trees().into_iter().for_each(|trees| trees.prepare_rows(context));
        self.each(context, Driveline::prepare, Hold::prepare);
        self.call_guest(context, |guest, bodies| guest.prepare(bodies));
        self.trees().into_iter().for_each(|trees| trees.step_lone_trees(context));
    }

    fn warm_start(&mut self, context: &mut StepContext<'_, '_, R>) {
        self.trees().into_iter().for_each(|trees| trees.warm_start(context));
        self.each(context, Driveline::warm_start, Hold::warm_start);
    }

    fn solve(&mut self, context: &mut StepContext<'_, '_, R>) {
        self.trees().into_iter().for_each(|trees| trees.solve_joints(context));
        self.each(context, Driveline::solve, Hold::solve);
        self.call_guest(context, |guest, bodies| guest.solve(bodies));
        self.trees().into_iter().for_each(|trees| trees.solve_own_rows(context));
    }

    fn relax(&mut self, context: &mut StepContext<'_, '_, R>) {
        self.trees().into_iter().for_each(|trees| trees.relax_joints(context));
        self.each(context, Driveline::relax, Hold::relax);
        self.call_guest(context, |guest, bodies| guest.relax(bodies));
        self.trees().into_iter().for_each(|trees| trees.relax_own_rows(context));
    }

    fn finish(&mut self, context: &mut StepContext<'_, '_, R>) {
        self.trees().into_iter().for_each(|trees| trees.finish(context));
        self.each(context, Driveline::finish, Hold::finish);
        self.call_guest(context, |guest, bodies| guest.finish(bodies));
    }
}
