//! Vectors and rotations of coefficients.

use super::Lanes;
use crate::scalar::ONE;

#[inline(always)]
pub(crate) fn cross<L: Lanes>([x, y, z]: [L; 3], [p, q, r]: [L; 3]) -> [L; 3] {
    [dot([y, -z], [r, q]), dot([z, -x], [p, r]), dot([x, -y], [q, p])]
}

/// The dot product of speeds or coefficients with coefficients, rounded once.
#[inline(always)]
pub(crate) fn dot<L: Lanes, const N: usize>(values: [L; N], coefficients: [L; N]) -> L {
    let mut sum = values[0].product(coefficients[0]);
    for index in 1..N {
        sum = values[index].add_product(coefficients[index], sum);
    }
    L::round(sum)
}

/// A unit quaternion: x, y, z and w.
#[derive(Clone, Copy)]
pub(crate) struct Rotation<L>(pub(crate) [L; 4]);

impl<L: Lanes> Rotation<L> {
    /// The rotation by an axis times an angle. A series, good to 1e-8 at half a radian.
    #[inline(always)]
    pub(crate) fn by(access: L::Access, turn @ [x, y, z]: [L; 3]) -> Self {
        let square = dot(turn, turn);
        let sine = series(access, square, [ONE / 2, ONE / 48, ONE / 3840]);
        Self([
            x * sine,
            y * sine,
            z * sine,
            series(access, square, [ONE, ONE / 8, ONE / 384, ONE / 46_080]),
        ])
    }

    #[inline(always)]
    pub(crate) fn inverse(self) -> Self {
        let [x, y, z, w] = self.0;
        Self([-x, -y, -z, w])
    }

    /// `inner`, and then this.
    #[inline(always)]
    pub(crate) fn after(self, inner: Self) -> Self {
        let ([x, y, z, w], inner) = (self.0, inner.0);
        Self([
            dot([w, -z, y, x], inner),
            dot([z, w, -x, y], inner),
            dot([-y, x, w, z], inner),
            dot([-x, -y, -z, w], inner),
        ])
    }

    /// How far it moves the tip of a vector.
    #[inline(always)]
    pub(crate) fn shift(self, vector: [L; 3]) -> [L; 3] {
        let [x, y, z, w] = self.0;
        let [p, q, r] = cross([x + x, y + y, z + z], vector);
        [dot([p, r, -q], [w, y, z]), dot([q, p, -r], [w, z, x]), dot([r, q, -p], [w, x, y])]
    }
}

/// The sum of the powers of `-square`, each times the coefficient with those bits.
#[inline(always)]
fn series<L: Lanes, const N: usize>(access: L::Access, square: L, weights: [i32; N]) -> L {
    let mut sum = L::fraction(access, weights[N - 1]);
    for index in (0..N - 1).rev() {
        sum = L::fraction(access, weights[index]) - square * sum;
    }
    sum
}
