//! Symmetric positive definite systems, by `L D Lt` factorisation.
//!
//! A matrix is `size` rows of `size` entries, of which only the lower triangle is read.

use instep_math::{Real, Wide};

use crate::generalised::fits;
use crate::tolerance::PIVOT_EPSILONS;

/// The dot product over the shorter slice, rounded once.
#[inline]
pub(crate) fn dot<R: Real>(a: &[R], b: &[R]) -> R {
    wide_dot(a, b).narrow()
}

#[inline(always)]
fn wide_dot<R: Real>(a: &[R], b: &[R]) -> R::Wide {
    a.iter().zip(b).fold(R::Wide::ZERO, |sum, (&a, &b)| sum + a.wide_mul(b))
}

/// How far rounding may move a pivot that was formed from terms of this size.
#[inline]
pub(crate) fn rounding<R: Real>(size: R) -> R {
    let step = R::EPSILON * R::from_int(PIVOT_EPSILONS);
    if R::IS_FIXED { step + step * size } else { step * size }
}

/// How the factors hold the pivots `D`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pivots {
    /// Saves divisions, and suits entries near 1. In `Fixed` a large number's has few bits.
    Reciprocal,
    Plain,
}

/// Leaves `L` below the diagonal and the pivots on it, or names the first row whose pivot is lost
/// in rounding.
pub(crate) fn factor<R: Real>(matrix: &mut [R], size: usize, pivots: Pivots) -> Result<(), usize> {
    for index in 0..size {
        let (above, rest) = matrix.split_at_mut_checked(index * size).ok_or(index)?;
        let (row, [diagonal, ..]) = rest.split_at_mut_checked(index).ok_or(index)? else {
            return Err(index);
        };
        // The row holds `L D` at first, so that each entry costs one dot product.
        for column in 1..index {
            if let Some((known, [entry, ..])) = row.split_at_mut_checked(column) {
                *entry -= dot(known, row_of(above, column, size));
            }
        }
        let mut taken = R::Wide::ZERO;
        for (column, entry) in row.iter_mut().enumerate() {
            let pivot = entry_of(above, column, column, size);
            let multiplier = if pivots == Pivots::Plain { *entry / pivot } else { *entry * pivot };
            taken += multiplier.wide_mul(*entry);
            *entry = multiplier;
        }
        let pivot = *diagonal - taken.narrow();
        if pivot <= rounding(*diagonal) {
            return Err(index);
        }
        *diagonal = if pivots == Pivots::Plain { pivot } else { pivot.recip() };
    }
    Ok(())
}

/// Turns a right-hand side into the solution, given factors with [`Pivots::Reciprocal`].
pub(crate) fn substitute<R: Real>(factors: &[R], vector: &mut [R]) {
    let size = vector.len();
    for row in 1..size {
        if let Some((known, [entry, ..])) = vector.split_at_mut_checked(row) {
            *entry -= dot(known, row_of(factors, row, size));
        }
    }
    for row in (0..size).rev() {
        if let Some([entry, solved @ ..]) = vector.get_mut(row..) {
            let quotient = entry.wide_mul(entry_of(factors, row, row, size));
            *entry = less_solved(quotient, factors, row, solved);
        }
    }
}

/// The same for [`Pivots::Plain`], and a right-hand side of any size. `None` if a step on the way
/// would leave the range of `Fixed`.
pub(crate) fn try_substitute<R: Real>(factors: &[R], vector: &mut [R]) -> Option<()> {
    let size = vector.len();
    // Half of the range, so that no term under it can hide another that has saturated.
    let checked = |value: R| fits(value, -1).then_some(value);
    for row in 0..size {
        if let Some((known, [entry, ..])) = vector.split_at_mut_checked(row) {
            let taken = wide_dot(known, row_of(factors, row, size)).saturating_narrow();
            *entry = checked(checked(*entry)?.saturating_sub(taken))?;
        }
    }
    for row in (0..size).rev() {
        if let Some([entry, solved @ ..]) = vector.get_mut(row..) {
            let quotient = checked(entry.saturating_div(entry_of(factors, row, row, size)))?;
            *entry = checked(less_solved(quotient.widen(), factors, row, solved))?;
        }
    }
    Some(())
}

/// Turns a right-hand side into the solution, and spoils the matrix. `None` if that is singular.
pub fn solve_positive_definite<R: Real>(matrix: &mut [R], vector: &mut [R]) -> Option<()> {
    factor(matrix, vector.len(), Pivots::Plain).ok()?;
    try_substitute(matrix, vector)
}

/// A row of back substitution: takes off what the entries after it account for, saturating.
#[inline(always)]
fn less_solved<R: Real>(mut sum: R::Wide, factors: &[R], row: usize, solved: &[R]) -> R {
    let size = row + 1 + solved.len();
    for (below, &value) in (row + 1..size).zip(solved) {
        sum -= entry_of(factors, below, row, size).wide_mul(value);
    }
    sum.saturating_narrow()
}

/// A row, and all that follows it.
#[inline]
fn row_of<R>(matrix: &[R], row: usize, size: usize) -> &[R] {
    matrix.get(row * size..).unwrap_or_default()
}

#[inline]
fn entry_of<R: Real>(matrix: &[R], row: usize, column: usize, size: usize) -> R {
    matrix.get(row * size + column).copied().unwrap_or_default()
}

/// Changes an entry, if there is one.
#[inline]
pub(crate) fn update<R: Real>(
    matrix: &mut [R],
    [row, column]: [usize; 2],
    size: usize,
    change: impl FnOnce(R) -> R,
) {
    if let Some(entry) = matrix.get_mut(row * size + column) {
        *entry = change(*entry);
    }
}
