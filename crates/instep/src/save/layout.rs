//! What the formats are written in: types that stand for the layout of a value in bytes.
//!
//! A layout is never built. It names the live type that it reads, so the bytes depend on the layout
//! alone and not on how that type is declared. Those here are shared by all formats, and are of
//! types that cannot gain a field.

use instep_math::{self as math, Quat, Vec3};
use instep_shapes as shapes;
use instep_solver::{self as solver, Scalar};
use serde::de::DeserializeOwned;

use super::container::Writer;
use super::error::Unreadable;
use crate::base::id::{self, SlotId};

/// A layout that can be read, in the scalar `R`.
pub(super) trait Read<R: Scalar> {
    type Value;

    /// Takes one value from the start of `bytes`.
    fn read(bytes: &mut &[u8]) -> Result<Self::Value, Unreadable>;
}

/// A layout of the newest format.
pub(super) trait Write<R: Scalar>: Read<R> {
    fn write(value: &Self::Value, writer: &mut Writer<'_>);

    /// Whether two values have the same bytes, which 0 and -0 do not. A long one may be missed, and
    /// that only costs the room to write it.
    fn is_same(first: &Self::Value, second: &Self::Value) -> bool {
        const ROOM: usize = 16;
        let [first, second] = [first, second].map(|value| {
            let mut bytes = [0; ROOM];
            let mut writer = Writer::bare(&mut bytes);
            Self::write(value, &mut writer);
            (writer.length(), bytes)
        });
        first.0 <= ROOM && first == second
    }

    /// Lists each field and variant in it, for `layout.txt`.
    #[cfg(test)]
    fn describe(_lines: &mut Lines) {}
}

#[cfg(test)]
extern crate std;
#[cfg(test)]
pub(super) type Lines = std::collections::BTreeSet<std::string::String>;

/// The line of a field or a variant, which sorts by its number.
#[cfg(test)]
pub(super) fn numbered(layout: &str, number: u32, rest: &str) -> std::string::String {
    std::format!("{layout} {number:02} {rest}")
}

/// Takes one value in postcard's wire format.
pub(super) fn take<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, Unreadable> {
    let (value, rest) = postcard::take_from_bytes(bytes).map_err(|_| Unreadable::Malformed)?;
    *bytes = rest;
    Ok(value)
}

/// Declares layouts that are postcard's own for a type.
macro_rules! postcard_layouts {
    ($($(#[$doc:meta])* $name:ident: $value:ty;)*) => {$(
        $(#[$doc])*
        pub(super) enum $name {}
        postcard_layouts!(@for $name: $value);
    )*};
    (@for $name:ty: $value:ty $(, by $bits:expr)?) => {
        impl<R: Scalar> Read<R> for $name {
            type Value = $value;

            fn read(bytes: &mut &[u8]) -> Result<$value, Unreadable> {
                take(bytes)
            }
        }

        impl<R: Scalar> Write<R> for $name {
            fn write(value: &$value, writer: &mut Writer<'_>) {
                writer.value(value);
            }

            $(fn is_same(first: &$value, second: &$value) -> bool {
                $bits(*first) == $bits(*second)
            })?
        }
    };
}

postcard_layouts!(@for bool: bool, by u64::from);
postcard_layouts!(@for u8: u8, by u64::from);
postcard_layouts!(@for u32: u32, by u64::from);
postcard_layouts!(@for u64: u64, by u64::from);

/// A zigzag varint of a `Fixed`'s bits, or a float's bits.
pub(super) enum Number {}
postcard_layouts!(@for Number: R, by R::to_bits64);

postcard_layouts! {
    /// The private records of `instep-shapes`, which check what they read.
    Shape: shapes::Geometry<R>;
}

#[cfg(feature = "alloc")]
postcard_layouts! {
    /// The private records of `instep-soft`, which also check what they read.
    SoftShape: instep_soft::SoftShape<R>;
}

/// Declares `Name: Value, as Layout => from_layout, to_layout;`.
macro_rules! converted {
    ($($(#[$doc:meta])* $name:ident: $value:ty, as $layout:ty => $from:expr, $to:expr;)*) => {$(
        $(#[$doc])*
        pub(in crate::save) enum $name {}

        impl<R: Scalar> Read<R> for $name {
            type Value = $value;

            fn read(bytes: &mut &[u8]) -> Result<$value, Unreadable> {
                <$layout as Read<R>>::read(bytes).map($from)
            }
        }

        impl<R: Scalar> Write<R> for $name {
            fn write(value: &$value, writer: &mut Writer<'_>) {
                let convert: fn($value) -> _ = $to;
                <$layout as Write<R>>::write(&convert(*value), writer);
            }

            fn is_same(first: &$value, second: &$value) -> bool {
                let convert: fn($value) -> _ = $to;
                <$layout as Write<R>>::is_same(&convert(*first), &convert(*second))
            }

            #[cfg(test)]
            fn describe(lines: &mut $crate::save::layout::Lines) {
                lines.insert(concat!(stringify!($name), " is ", stringify!($layout)).into());
                <$layout as Write<R>>::describe(lines);
            }
        }
    )*};
}
pub(super) use converted;

converted! {
    Vector: Vec3<R>, as [Number; 3] => Vec3::from_array, Vec3::to_array;
    Rotation: Quat<R>, as [Number; 4] => |[x, y, z, w]| Quat { x, y, z, w }, Quat::to_array;
    Pose: math::Pose<R>, as (Vector, Rotation) =>
        |(position, rotation)| math::Pose { position, rotation },
        |pose| (pose.position, pose.rotation);
    Bounds: math::Aabb<R>, as [Vector; 2] =>
        |[min, max]| math::Aabb { min, max },
        |bounds| [bounds.min, bounds.max];
    MassProperties: shapes::MassProperties<R>, as ((Number, Vector), (Rotation, Vector)) =>
        |((mass, centre), (axes, radii))| shapes::MassProperties { mass, centre, axes, radii },
        |given| ((given.mass, given.centre), (given.axes, given.radii));
    Locks: solver::Locks, as [[bool; 3]; 2] =>
        |[linear, angular]| solver::Locks { linear, angular },
        |locks| [locks.linear, locks.angular];
    BodyId: id::BodyId, as (u32, u32) =>
        |(index, generation)| SlotId::new(index, generation),
        SlotId::parts;
    JointId: id::JointId, as (u32, u32) =>
        |(index, generation)| SlotId::new(index, generation),
        SlotId::parts;
}

impl<R: Scalar, T: Read<R>> Read<R> for Option<T> {
    type Value = Option<T::Value>;

    fn read(bytes: &mut &[u8]) -> Result<Self::Value, Unreadable> {
        take::<bool>(bytes)?.then(|| T::read(bytes)).transpose()
    }
}

impl<R: Scalar, T: Write<R>> Write<R> for Option<T> {
    fn write(value: &Self::Value, writer: &mut Writer<'_>) {
        writer.value(&value.is_some());
        if let Some(value) = value {
            T::write(value, writer);
        }
    }

    fn is_same(first: &Self::Value, second: &Self::Value) -> bool {
        match (first, second) {
            (Some(first), Some(second)) => T::is_same(first, second),
            _ => first.is_none() && second.is_none(),
        }
    }

    #[cfg(test)]
    fn describe(lines: &mut Lines) {
        T::describe(lines);
    }
}

impl<R: Scalar, A: Read<R>, B: Read<R>> Read<R> for (A, B) {
    type Value = (A::Value, B::Value);

    fn read(bytes: &mut &[u8]) -> Result<Self::Value, Unreadable> {
        Ok((A::read(bytes)?, B::read(bytes)?))
    }
}

impl<R: Scalar, A: Write<R>, B: Write<R>> Write<R> for (A, B) {
    fn write((first, second): &Self::Value, writer: &mut Writer<'_>) {
        A::write(first, writer);
        B::write(second, writer);
    }

    fn is_same(first: &Self::Value, second: &Self::Value) -> bool {
        A::is_same(&first.0, &second.0) && B::is_same(&first.1, &second.1)
    }

    #[cfg(test)]
    fn describe(lines: &mut Lines) {
        A::describe(lines);
        B::describe(lines);
    }
}

impl<R: Scalar, T: Read<R, Value: Copy>, const N: usize> Read<R> for [T; N] {
    type Value = [T::Value; N];

    fn read(bytes: &mut &[u8]) -> Result<Self::Value, Unreadable> {
        let mut items = [T::read(bytes)?; N];
        for item in items.iter_mut().skip(1) {
            *item = T::read(bytes)?;
        }
        Ok(items)
    }
}

impl<R: Scalar, T: Write<R, Value: Copy>, const N: usize> Write<R> for [T; N] {
    fn write(items: &Self::Value, writer: &mut Writer<'_>) {
        for item in items {
            T::write(item, writer);
        }
    }

    fn is_same(first: &Self::Value, second: &Self::Value) -> bool {
        first.iter().zip(second).all(|(first, second)| T::is_same(first, second))
    }

    #[cfg(test)]
    fn describe(lines: &mut Lines) {
        T::describe(lines);
    }
}

/// A count, and that many items.
#[cfg(feature = "alloc")]
pub(super) struct List<'a, T>(core::marker::PhantomData<&'a T>);

#[cfg(feature = "alloc")]
impl<'a, R: Scalar, T: Read<R, Value: Clone + 'a>> Read<R> for List<'a, T> {
    type Value = alloc::borrow::Cow<'a, [T::Value]>;

    /// Memory is taken as items are read, so a false count costs nothing.
    fn read(bytes: &mut &[u8]) -> Result<Self::Value, Unreadable> {
        let mut items = alloc::vec::Vec::new();
        for _ in 0..take::<u64>(bytes)? {
            items.push(T::read(bytes)?);
        }
        Ok(items.into())
    }
}

#[cfg(feature = "alloc")]
impl<'a, R: Scalar, T: Write<R, Value: Clone + 'a>> Write<R> for List<'a, T> {
    fn write(items: &Self::Value, writer: &mut Writer<'_>) {
        writer.value(&(items.len() as u64));
        for item in items.iter() {
            T::write(item, writer);
        }
    }

    #[cfg(test)]
    fn describe(lines: &mut Lines) {
        T::describe(lines);
    }
}

/// Declares the layout of an enum, to be read: a tag, and then the variant's contents in order.
macro_rules! read_variants {
    ($(
        $(#[$doc:meta])*
        $name:ident $(<$life:lifetime>)?: $value:ty {$(
            $tag:literal => $variant:ident
            $(($($_item:ident: $item:ty),*))?
            $({$($field:ident: $layout:ty),*})?,
        )*}
    )*) => {$(
        $(#[$doc])*
        pub(in crate::save) struct $name<$($life)?>(core::marker::PhantomData<$(&$life)? ()>);

        impl<$($life,)? R: Scalar> Read<R> for $name<$($life)?> {
            type Value = $value;

            fn read(bytes: &mut &[u8]) -> Result<$value, Unreadable> {
                Ok(match take::<u32>(bytes)? {
                    $($tag => Self::Value::$variant
                        $(($(<$item as Read<R>>::read(bytes)?),*))?
                        $({$($field: <$layout as Read<R>>::read(bytes)?),*})?,
                    )*
                    _ => return Err(Unreadable::Unknown),
                })
            }
        }
    )*};
}
pub(super) use read_variants;

/// A value with these fields. With `= base`, it has any others as `base` has them.
macro_rules! assemble {
    ({ $($field:ident),* }) => { Self::Value { $($field),* } };
    ({ $($field:ident),* } = $base:expr) => {{
        let mut value = $base;
        ($(value.$field,)*) = ($($field,)*);
        value
    }};
}
pub(super) use assemble;
