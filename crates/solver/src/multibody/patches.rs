//! What a [support](crate::support) needs of the trees, when either of its bodies is a link.

use instep_math::Vec3;

use super::{Multibodies, Pair};
use crate::algebra::{Spatial, SpatialMatrix};
use crate::body::Body;
use crate::context::StepContext;
use crate::scalar::Scalar;

impl<R: Scalar> Multibodies<'_, R> {
    /// The pair of two bodies at their `arms`. Their trees will keep in step with everything else.
    pub(crate) fn add_patch(
        &mut self,
        bodies: [&Body<R>; 2],
        arms: [Vec3<R>; 2],
        context: &StepContext<'_, '_, R>,
    ) -> Pair<R> {
        let pair = Pair { arms, ..self.nodes.pair(bodies, context) };
        pair.links().for_each(|link| self.nodes.tree_mut(link).add_row(true));
        pair
    }

    pub(crate) fn patch_mobility(
        &self,
        pair: &Pair<R>,
        context: &StepContext<'_, '_, R>,
    ) -> SpatialMatrix<R> {
        self.nodes.mobility(pair, context)
    }

    pub(crate) fn patch_velocity(
        &mut self,
        pair: &Pair<R>,
        context: &StepContext<'_, '_, R>,
    ) -> Spatial<R> {
        self.nodes.velocity(pair, context)
    }

    /// The velocity at which the pair has moved in this substep.
    pub(crate) fn patch_motion(
        &self,
        pair: &Pair<R>,
        context: &StepContext<'_, '_, R>,
    ) -> Spatial<R> {
        self.nodes.moving_velocity(pair, context)
    }

    /// The trees take the impulse up in their next sweep.
    pub(crate) fn push_patch(
        &mut self,
        pair: &Pair<R>,
        impulse: Spatial<R>,
        is_felt: bool,
        context: &mut StepContext<'_, '_, R>,
    ) {
        self.nodes.push(pair, impulse, is_felt, context);
    }
}
