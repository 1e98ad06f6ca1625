//! Symmetric positive definite systems, by `L D Lt` factorisation.
//!
//! A matrix is `size` rows of `size` entries, of which only the lower triangle is read.

use instep_math::{Real, Wide};

use crate::tolerance::PIVOT_EPSILONS;

/// The dot product over the shorter slice, rounded once.
#[inline]
pub(crate) fn dot<R: Real>(a: &[R], b: &[R]) -> R {
    a.iter().zip(b).fold(R::Wide::ZERO, |sum, (&a, &b)| sum + a.wide_mul(b)).narrow()
}

/// How far rounding may move a pivot that was formed from terms of this size.
#[inline]
pub(crate) fn rounding<R: Real>(size: R) -> R {
    let step = R::EPSILON * R::from_int(PIVOT_EPSILONS);
    if R::IS_FIXED { step + step * size } else { step * size }
}

/// Leaves `L` below the diagonal and the reciprocals of `D` on it, or names the first row whose
/// pivot is lost in rounding.
pub(crate) fn factor<R: Real>(matrix: &mut [R], size: usize) -> Result<(), usize> {
    for index in 0..size {
        let (above, rest) = matrix.split_at_mut(index * size);
        let (row, rest) = rest.split_at_mut(index);
        // The row holds `L D` at first, so that each entry costs one dot product.
        for column in 1..index {
            let known = dot(&row[..column], &above[column * size..]);
            row[column] -= known;
        }
        let mut taken = R::Wide::ZERO;
        for (column, entry) in row.iter_mut().enumerate() {
            let multiplier = *entry * above[column * size + column];
            taken += multiplier.wide_mul(*entry);
            *entry = multiplier;
        }
        let pivot = rest[0] - taken.narrow();
        if pivot <= rounding(rest[0]) {
            return Err(index);
        }
        rest[0] = pivot.recip();
    }
    Ok(())
}

/// Turns a right-hand side into the solution, given the result of [`factor`].
pub(crate) fn substitute<R: Real>(factors: &[R], vector: &mut [R]) {
    let size = vector.len();
    for row in 1..size {
        let known = dot(&vector[..row], &factors[row * size..]);
        vector[row] -= known;
    }
    for row in (0..size).rev() {
        let mut sum = vector[row].wide_mul(factors[row * size + row]);
        for below in row + 1..size {
            sum -= factors[below * size + row].wide_mul(vector[below]);
        }
        vector[row] = sum.saturating_narrow();
    }
}
