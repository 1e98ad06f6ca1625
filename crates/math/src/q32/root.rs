//! Square roots of Q64.64 values.

use super::{Fixed, divide};

pub(super) fn sqrt(value: i128) -> Fixed {
    let value = value.max(0) as u128;
    let floor = value.isqrt();
    let nearest = floor + u128::from(value - floor * floor > floor);
    Fixed::from_bits(i64::try_from(nearest).unwrap_or(i64::MAX))
}

pub(super) fn inv_sqrt(value: i128) -> Fixed {
    if value <= 0 {
        return Fixed::limit(false);
    }
    let shift = (value.leading_zeros() - 1) / 2;
    divide::ratio(1 << (32 + shift), (value << (2 * shift)).isqrt())
}
