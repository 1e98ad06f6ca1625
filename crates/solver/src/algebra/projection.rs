//! A mobility as the rows of a joint or a contact see it.

use instep_math::{Real, Vec3};

use super::{SpatialMatrix, Subset};

/// `J M Jᵀ` for three linear rows and three angular ones, along these directions. Unused rows are
/// zero.
#[inline(never)]
pub(crate) fn projected<R: Real>(
    mobility: &SpatialMatrix<R>,
    directions: &[Vec3<R>; 6],
    is_used: [bool; 6],
) -> SpatialMatrix<R> {
    let (mut result, used) = (SpatialMatrix::ZERO, Subset::new(is_used));
    for column in used.clone() {
        let response = mobility.times_axis(column, directions[column]);
        for row in used.up_to(column) {
            result.set(row, column, response.along(row, directions[row]));
        }
    }
    result
}
