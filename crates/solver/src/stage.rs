//! The seam between the substeps and each kind of thing that they solve.

use crate::context::StepContext;
use crate::scalar::Scalar;
use crate::scratch::{BodyScratch, speed_limit};

/// Something that constrains bodies, or moves some of its own, through the substeps.
///
/// It is made before the islands are settled, and joins those of the bodies that it ties together.
/// The methods are then called once for each refinement that an island has, and are for the
/// islands of `context.clock.refinement` alone. A stage reads and changes the velocities of free
/// bodies in their slots, and may ask for a finer step with [`report_strain`](crate::island::report_strain).
pub(crate) trait Stage<R: Scalar> {
    /// Before the first substep.
    fn prepare(&mut self, context: &mut StepContext<'_, '_, R>);
    /// Applies the impulses of the last substep.
    fn warm_start(&mut self, context: &mut StepContext<'_, '_, R>);
    /// Finds the velocities at which things move in this substep, with errors corrected.
    fn solve(&mut self, context: &mut StepContext<'_, '_, R>);
    /// After the free bodies have moved: takes back the speed that the corrections added.
    fn relax(&mut self, context: &mut StepContext<'_, '_, R>);
    /// After the last substep.
    fn finish(&mut self, context: &mut StepContext<'_, '_, R>);
}

macro_rules! in_turn {
    ($($method:ident)*) => {$(
        fn $method(&mut self, context: &mut StepContext<'_, '_, R>) {
            self.0.$method(context);
            self.1.$method(context);
        }
    )*};
}

/// Two stages, of which the second has the last word.
impl<R: Scalar, A: Stage<R>, B: Stage<R>> Stage<R> for (A, B) {
    in_turn!(prepare warm_start solve relax finish);
}

/// Takes the islands of each refinement that is in `refinements`, as bits, through a step.
pub(crate) fn run<R: Scalar>(
    mut stage: impl Stage<R>,
    refinements: u8,
    context: &mut StepContext<'_, '_, R>,
) {
    for refinement in (0..8).filter(|refinement| refinements >> refinement & 1 == 1) {
        context.enter_lanes(refinement);
        stage.prepare(context);
        let limit = speed_limit(&context.clock);
        for done in 0..context.clock.count {
            context.clock.done = done;
            if done > 0 {
                context.each_in_lanes(BodyScratch::repeat_warm_start);
            }
            stage.warm_start(context);
            stage.solve(context);
            context.each_in_lanes(|slot| slot.integrate_position(limit));
            stage.relax(context);
        }
        stage.finish(context);
    }
}
