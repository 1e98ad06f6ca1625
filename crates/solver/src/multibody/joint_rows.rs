//! A joint as a block of rows: how a loop is solved, a tie condensed, and a spring tuned.

use super::articulated::least_mobility;
use super::joint::JointState;
use crate::algebra::bounded::{self, mul};
use crate::algebra::{Ldl, SpatialMatrix, projected};
use crate::joint::geometry::Role;
use crate::scalar::Scalar;
use crate::tuning::MAX_LINK_IMPULSE;

/// A joint's axes as rows, for a given mobility of its second body against its first.
pub(super) struct JointRows<R> {
    /// `J Φ Jᵀ`, for the axes that are not free.
    pub(super) matrix: SpatialMatrix<R>,
    pub(super) locked: Ldl<R, 6>,
    floors: [R; 6],
}

impl<R: Scalar> JointRows<R> {
    /// `regularisation` is the part of each trace to add to that part's diagonal.
    pub(super) fn new(
        joint: &JointState<R>,
        mobility: &SpatialMatrix<R>,
        regularisation: R,
    ) -> Self {
        let (roles, traces) = (joint.chart.roles, mobility.traces());
        let directions = joint.coordinates.each_ref().map(|each| each.axis.direction);
        let mut matrix = projected(mobility, &directions, roles.map(|role| role != Role::Free));
        matrix.add_to_diagonal(traces.map(|trace| mul(trace, regularisation)));
        let [linear, angular] = traces.map(least_mobility);
        let floors = [linear, linear, linear, angular, angular, angular];
        Self {
            matrix,
            locked: Ldl::new(matrix.0, roles.map(|role| role == Role::Locked), floors),
            floors,
        }
    }

    /// For a unit impulse on an axis that is not locked: the impulses with which the locked ones
    /// answer, and the rate that it then gives.
    pub(super) fn driven(&self, axis: usize) -> ([R; 6], R) {
        let row = self.matrix.0[axis % 6];
        let answer = self
            .locked
            .solve(row)
            .map(|impulse| -bounded::clamp_abs(impulse, R::of(MAX_LINK_IMPULSE)));
        (answer, (row[axis % 6] + bounded::sum_of_products(row, answer)).max(self.floors[axis % 6]))
    }
}
