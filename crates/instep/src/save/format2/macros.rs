//! Declares layouts that can grow: a structure can gain fields, and an enum variants.

use crate::save::container::Writer;

/// Declares the layout of a structure: a bit for each field that is present, then those fields.
///
/// `4 => speed: Number = R::ZERO` is field 4. It is left out when it has the value after `=`, and so
/// that is also what it reads as from a file that is older than the field. The value belongs to the
/// format, whatever becomes of the default in the API, and it may use the fields before it. With
/// `as Coding` before the `=`, any other value is written by that type, as a difference from it.
///
/// A structure of this crate does not compile until all its fields are listed. One of another crate
/// is read over the value after its own `=`, and a test looks for fields that were forgotten.
macro_rules! records {
    ($(
        $(#[$doc:meta])*
        $name:ident: $value:ty $(= $base:expr)? => {
            $($bit:literal => $field:ident: $layout:ty $(as $coding:ident)? $(= $default:expr)?,)*
        }
    )*) => {$(
        $(#[$doc])*
        pub(in crate::save) enum $name {}

        impl<R: Scalar> Read<R> for $name {
            type Value = $value;

            fn read(bytes: &mut &[u8]) -> Result<$value, Unreadable> {
                let present: u64 = take(bytes)?;
                if present & !(0 $(| 1 << $bit)*) != 0 {
                    return Err(Unreadable::Unknown);
                }
                $(let $field = match present & 1 << $bit {
                    0 => records!(@absent $($default)?),
                    _ => records!(@read bytes, $layout $(as $coding)? $(= $default)?)?,
                };)*
                Ok(assemble!({ $($field),* } $(= $base)?))
            }
        }

        impl<R: Scalar> Write<R> for $name {
            fn write(value: &$value, writer: &mut Writer<'_>) {
                let Self::Value { $($field,)* .. } = value;
                let present = 0 $(| u64::from(true $(&& !<$layout as Write<R>>::is_same($field, &$default))?) << $bit)*;
                writer.value::<u64>(&present);
                $(if present & 1 << $bit != 0 {
                    records!(@write $field, writer, $layout $(as $coding)? $(= $default)?);
                })*
            }

            #[cfg(test)]
            fn describe(lines: &mut Lines) {
                assert!([$($bit),*].is_sorted_by(|a, b| a < b), "number the fields in order");
                $(
                    let line = concat!(stringify!($field), ": ", stringify!($layout $(as $coding)? $(= $default)?));
                    lines.insert(numbered(stringify!($name), $bit, line));
                    <$layout as Write<R>>::describe(lines);
                )*
            }
        }
    )*};
    (@absent) => { return Err(Unreadable::Malformed) };
    (@absent $default:expr) => { $default };
    (@read $bytes:ident, $layout:ty as $coding:ident = $base:expr) => { $coding::read($bytes, &$base) };
    (@read $bytes:ident, $layout:ty $(= $default:expr)?) => { <$layout as Read<R>>::read($bytes) };
    (@write $field:ident, $writer:ident, $layout:ty as $coding:ident = $base:expr) => {
        $coding::write($field, &$base, $writer)
    };
    (@write $field:ident, $writer:ident, $layout:ty $(= $default:expr)?) => {
        <$layout as Write<R>>::write($field, $writer)
    };
}

/// Declares the layout of an enum: a tag, and then the variant's contents in order. Contents that
/// may grow should be a record.
///
/// An enum of this crate does not compile until all its variants are listed. One of another crate
/// ends in `..`.
macro_rules! variants {
    ($(
        $name:ident $(<$life:lifetime>)?: $value:ty {$(
            $tag:literal => $variant:ident
            $(($($item:ident: $item_layout:ty),*))?
            $({$($field:ident: $layout:ty),*})?,
        )* $(.. $($never:lifetime)?)?}
    )*) => {$(
        read_variants! {
            $name $(<$life>)?: $value {
                $($tag => $variant $(($($item: $item_layout),*))? $({$($field: $layout),*})?,)*
            }
        }

        impl<$($life,)? R: Scalar> Write<R> for $name<$($life)?> {
            fn write(value: &$value, writer: &mut Writer<'_>) {
                match value {
                    $(Self::Value::$variant $(($($item),*))? $({$($field),*})? => {
                        writer.value::<u32>(&$tag);
                        $($(<$item_layout as Write<R>>::write($item, writer);)*)?
                        $($(<$layout as Write<R>>::write($field, writer);)*)?
                    })*
                    $(_ $($never)? => unlisted(writer),)?
                }
            }

            #[cfg(test)]
            fn describe(lines: &mut Lines) {$(
                let line = stringify!($variant $(($($item_layout),*))? $({$($field: $layout),*})?);
                lines.insert(numbered(stringify!($name), $tag, line));
                $($(<$item_layout as Write<R>>::describe(lines);)*)?
                $($(<$layout as Write<R>>::describe(lines);)*)?
            )*}
        }
    )*};
}

pub(super) use {records, variants};

/// Stands for a variant that was not listed, with a tag that every reader refuses.
pub(super) fn unlisted(writer: &mut Writer<'_>) {
    writer.value(&u32::MAX);
}
