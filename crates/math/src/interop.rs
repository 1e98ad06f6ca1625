//! Conversions to and from `mint`, and through it glam, nalgebra and others.
//!
//! They keep the scalar. Change it with `map`: `position.map(Real::to_f32).into()`.

use crate::{Mat3, Quat, Vec2, Vec3};

macro_rules! same_fields {
    ($($ours:ident $theirs:ident { $($field:ident),* })*) => {$(
        impl<R> From<mint::$theirs<R>> for $ours<R> {
            fn from(mint::$theirs { $($field),* }: mint::$theirs<R>) -> Self {
                Self { $($field),* }
            }
        }
        impl<R> From<$ours<R>> for mint::$theirs<R> {
            fn from($ours { $($field),* }: $ours<R>) -> Self {
                Self { $($field),* }
            }
        }
    )*};
}

same_fields! {
    Vec2 Vector2 { x, y }
    Vec2 Point2 { x, y }
    Vec3 Vector3 { x, y, z }
    Vec3 Point3 { x, y, z }
}

impl<R> From<mint::Quaternion<R>> for Quat<R> {
    fn from(mint::Quaternion { v, s }: mint::Quaternion<R>) -> Self {
        Self { x: v.x, y: v.y, z: v.z, w: s }
    }
}

impl<R> From<Quat<R>> for mint::Quaternion<R> {
    fn from(Quat { x, y, z, w }: Quat<R>) -> Self {
        Self { v: mint::Vector3 { x, y, z }, s: w }
    }
}

impl<R> From<mint::ColumnMatrix3<R>> for Mat3<R> {
    fn from(mint::ColumnMatrix3 { x, y, z }: mint::ColumnMatrix3<R>) -> Self {
        Self { x_axis: x.into(), y_axis: y.into(), z_axis: z.into() }
    }
}

impl<R> From<Mat3<R>> for mint::ColumnMatrix3<R> {
    fn from(matrix: Mat3<R>) -> Self {
        Self { x: matrix.x_axis.into(), y: matrix.y_axis.into(), z: matrix.z_axis.into() }
    }
}

macro_rules! into_mint {
    ($($ours:ident $theirs:ident),*) => {$(
        impl<R> mint::IntoMint for $ours<R> {
            type MintType = mint::$theirs<R>;
        }
    )*};
}

into_mint!(Vec2 Vector2, Vec3 Vector3, Quat Quaternion, Mat3 ColumnMatrix3);
