//! Euler angles, to and from quaternions.

use crate::{Quat, Real, Vec2, Vec3};

/// Nearer than this many `EPSILON`s to gimbal lock, rounding alone would decide how a turn is split
/// between the first and the third angle.
const GIMBAL_LOCK: i32 = 16;

macro_rules! orders {
    ($($intrinsic:ident $extrinsic:ident $axes:expr,)*) => {
        /// The axes of three Euler angles, in order, named as in glam.
        ///
        /// A plain name is intrinsic: each turn is about an axis that the earlier turns have moved,
        /// so `YXZ` is `Ry(a) * Rx(b) * Rz(c)`. A name that ends in `Ex` is extrinsic, about the
        /// fixed axes, so `XYZEx` is `Rz(c) * Ry(b) * Rx(a)`: URDF's roll, pitch and yaw.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[non_exhaustive]
        pub enum EulerRot {
            $(#[doc = concat!("Intrinsic ", stringify!($intrinsic), ".")] $intrinsic,)*
            $(#[doc = concat!("Extrinsic ", stringify!($intrinsic), ".")] $extrinsic,)*
        }

        impl EulerRot {
            #[cfg(test)]
            pub(crate) const ALL: [Self; 24] = [$(Self::$intrinsic, Self::$extrinsic),*];

            /// The axes as named, and whether they are extrinsic.
            #[inline]
            fn axes(self) -> ([usize; 3], bool) {
                match self {
                    $(Self::$intrinsic => ($axes, false), Self::$extrinsic => ($axes, true),)*
                }
            }
        }
    };
}

orders!(
    ZYX ZYXEx [2, 1, 0],
    ZXY ZXYEx [2, 0, 1],
    YXZ YXZEx [1, 0, 2],
    YZX YZXEx [1, 2, 0],
    XYZ XYZEx [0, 1, 2],
    XZY XZYEx [0, 2, 1],
    ZYZ ZYZEx [2, 1, 2],
    ZXZ ZXZEx [2, 0, 2],
    YXY YXYEx [1, 0, 1],
    YZY YZYEx [1, 2, 1],
    XYX XYXEx [0, 1, 0],
    XZX XZXEx [0, 2, 0],
);

/// `YXZ`: yaw, pitch and roll where Y is up.
impl Default for EulerRot {
    #[inline]
    fn default() -> Self {
        Self::YXZ
    }
}

impl<R: Real> Quat<R> {
    /// The rotation of three Euler angles, in radians and of any size.
    ///
    /// ```
    /// use instep_math::{EulerRot, Quat, Real, Vec3, fixed};
    ///
    /// let (yaw, pitch) = (fixed!(90).to_radians(), fixed!(30).to_radians());
    /// let look = Quat::from_euler(EulerRot::YXZ, yaw, pitch, fixed!(0));
    /// assert_eq!(format!("{:.3}", (look * Vec3::NEG_Z).y), "0.500");
    /// assert_eq!(format!("{:.3}", look.to_euler(EulerRot::YXZ).1.to_degrees()), "30.000");
    /// ```
    pub fn from_euler(order: EulerRot, a: R, b: R, c: R) -> Self {
        let ([i, j, k], is_extrinsic) = order.axes();
        let turn = |axis, angle| Self::from_axis_angle(Vec3::ZERO.with(axis, R::ONE), angle);
        let (a, b, c) = (turn(i, a), turn(j, b), turn(k, c));
        if is_extrinsic { c * b * a } else { a * b * c }
    }

    /// Angles that [`from_euler`](Self::from_euler) turns into this rotation.
    ///
    /// The first and the third are from -π to π. The second is from -π/2 to π/2, or from 0 to π if
    /// the order repeats an axis. At either end of that range is gimbal lock, where the other two
    /// turn about one line: the third is then 0, or the first in an extrinsic order.
    ///
    /// The quaternion is [normalised](Self::normalize) first, so one that is zero or not finite
    /// gives zeros.
    pub fn to_euler(self, order: EulerRot) -> (R, R, R) {
        let ([i, j, k], is_extrinsic) = order.axes();
        // Extrinsic angles are the intrinsic ones in reverse.
        let axes = if is_extrinsic { [k, j, i] } else { [i, j, k] };
        let (a, b, c) = self.normalize().to_intrinsic_angles(axes);
        if is_extrinsic { (c, b, a) } else { (a, b, c) }
    }

    /// Works from half-angles, with no matrix and no arcsine, so the rotation stays accurate near
    /// gimbal lock. For `q = Ri(a) Rj(b) Ri(c)`, with the third axis `n = i × j`:
    ///
    /// ```text
    /// (w,  qi) = cos(b/2) (cos, sin)((a + c) / 2)
    /// (qj, qn) = sin(b/2) (cos, sin)((a - c) / 2)
    /// ```
    ///
    /// Three different axes (Tait-Bryan angles) reduce to that, where `k = ±n`:
    /// `q (1 + j) = √2 Ri(a) Rj(b + π/2) Ri(∓c)`.
    fn to_intrinsic_angles(self, [i, j, k]: [usize; 3]) -> (R, R, R) {
        let is_cyclic = (i + 1) % 3 == j;
        let (w, qi, qj) = (self.w, self.xyz().get(i), self.xyz().get(j));
        let third = self.xyz().get(3 - i - j);
        let qn = if is_cyclic { third } else { -third };
        let (sum, difference) = if i == k {
            (Vec2::new(w, qi), Vec2::new(qj, qn))
        } else {
            (Vec2::new(w - qj, qi - qn), Vec2::new(w + qj, qi + qn))
        };

        let (cosine, sine) = (sum.length(), difference.length());
        // tan(x - π/4) = (sin x - cos x) / (sin x + cos x), which keeps a level pitch exactly 0.
        let half_b = if i == k { sine.atan2(cosine) } else { (sine - cosine).atan2(sine + cosine) };

        let noise = R::EPSILON * R::from_int(GIMBAL_LOCK);
        let half_sum = if cosine > noise { sum } else { difference }.to_angle();
        let half_difference = if sine > noise { difference } else { sum }.to_angle();
        let c = if i != k && is_cyclic {
            half_difference - half_sum
        } else {
            half_sum - half_difference
        };
        (wrap_angle(half_sum + half_difference), half_b + half_b, wrap_angle(c))
    }
}

/// Brings an angle from `-2π..=2π` into `-π..=π`.
fn wrap_angle<R: Real>(angle: R) -> R {
    if angle.abs() > R::PI { angle - R::TAU.copysign(angle) } else { angle }
}
