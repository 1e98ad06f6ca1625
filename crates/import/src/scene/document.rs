//! A scene's TOML, parsed by `toml-spanner` and handed to `serde`.
//!
//! That parser keeps only a compact tree. The `toml` crate holds every token and event beside a
//! larger one, which comes to 50 to 90 times the size of a scene.

use std::fmt::Display;

use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{self, DeserializeSeed, Error as _, Unexpected, Visitor};
use serde::{Deserialize, forward_to_deserialize_any};
use toml_spanner::{Arena, ErrorKind, Item, Key, Span, Value};

use crate::ImportError;
use crate::error::line_of;

/// The most tables and arrays that may lie round a value. Each is a level of recursion in `serde`,
/// and the parser takes dotted keys of any length.
const MAX_DEPTH: u32 = 80;

fn too_deep() -> String {
    format!("values are nested more than {MAX_DEPTH} deep")
}

/// Parses `text`, and lends its root table to `visit`.
pub(super) fn with_root<T>(
    text: &str,
    visit: impl FnOnce(&Item<'_>) -> T,
) -> Result<T, ImportError> {
    let arena = Arena::new();
    match toml_spanner::parse(text, &arena) {
        Ok(document) => Ok(visit(document.table().as_item())),
        Err(error) => {
            let cause = match error.kind() {
                // The parser's own limit, which is further.
                ErrorKind::OutOfRange { ty, .. } if ty.contains("recursion") => too_deep(),
                _ => error.message(text),
            };
            Err(error_at(cause, text, error.span()))
        }
    }
}

/// Makes a description of an item that was parsed from `text`.
pub(super) fn describe<'de, T: Deserialize<'de>>(
    item: &Item<'_>,
    text: &str,
) -> Result<T, ImportError> {
    T::deserialize(Node { item, depth: 0 })
        .map_err(|Mismatch { cause, span }| error_at(cause, text, span.unwrap_or(item.span())))
}

/// An error on the line of `text` where `span` starts, or on the last that is not blank.
pub(super) fn error_at(cause: impl Display, text: &str, span: Span) -> ImportError {
    ImportError::new(cause)
        .on_line(text, line_of(text, span.range().start.min(text.trim_end().len())))
}

/// A key or a value that its description does not take.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
struct Mismatch {
    cause: String,
    span: Option<Span>,
}

impl Mismatch {
    /// Keeps the innermost place.
    fn within(self, span: Span) -> Self {
        Self { span: self.span.or(Some(span)), ..self }
    }
}

impl de::Error for Mismatch {
    fn custom<T: Display>(cause: T) -> Self {
        Self { cause: cause.to_string(), span: None }
    }
}

#[derive(Clone, Copy)]
struct Node<'a> {
    item: &'a Item<'a>,
    depth: u32,
}

impl Node<'_> {
    fn depth_of_children(self) -> Result<u32, Mismatch> {
        Some(self.depth + 1)
            .filter(|&depth| depth <= MAX_DEPTH)
            .ok_or_else(|| Mismatch::custom(too_deep()))
    }

    /// Also places what a `try_from` refuses, which happens after the visit.
    fn feed<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Mismatch> {
        seed.deserialize(self).map_err(|mismatch| mismatch.within(self.item.span()))
    }
}

impl<'de> de::Deserializer<'de> for Node<'_> {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.item.value() {
            Value::String(text) => visitor.visit_str(text),
            Value::Integer(integer) => match (integer.as_i64(), integer.as_u64()) {
                (Some(signed), _) => visitor.visit_i64(signed),
                (_, Some(unsigned)) => visitor.visit_u64(unsigned),
                _ => visitor.visit_i128(integer.as_i128()),
            },
            Value::Float(&float) => visitor.visit_f64(float),
            Value::Boolean(&flag) => visitor.visit_bool(flag),
            Value::DateTime(_) => Err(Mismatch::invalid_type(Unexpected::Other("date"), &visitor)),
            Value::Array(array) => visitor
                .visit_seq(Items { rest: array.as_slice(), depth: self.depth_of_children()? }),
            Value::Table(table) => visitor.visit_map(Entries::of(self, table.entries())?),
        }
    }

    /// TOML has no null: a value that is there is some.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_some(self)
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.item.value() {
            Value::Array(array) if array.is_empty() => visitor.visit_unit(),
            Value::Table(table) if table.is_empty() => visitor.visit_unit(),
            _ => Err(Mismatch::custom("expected an empty table")),
        }
    }

    fn deserialize_newtype_struct<V>(self, _: &str, visitor: V) -> Result<V::Value, Mismatch>
    where
        V: Visitor<'de>,
    {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V>(self, _: &str, names: &[&str], visitor: V) -> Result<V::Value, Mismatch>
    where
        V: Visitor<'de>,
    {
        match self.item.value() {
            Value::String(name) => visitor.visit_enum(StrDeserializer::new(name)),
            Value::Table(table) if table.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(Entries::of(self, table.entries())?))
            }
            _ => Err(Mismatch::custom(format!("expected exactly one of `{}`", names.join("`, `")))),
        }
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
        unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

struct Items<'a> {
    rest: &'a [Item<'a>],
    depth: u32,
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Mismatch;

    fn next_element_seed<S>(&mut self, seed: S) -> Result<Option<S::Value>, Mismatch>
    where
        S: DeserializeSeed<'de>,
    {
        self.rest
            .split_off_first()
            .map(|item| Node { item, depth: self.depth }.feed(seed))
            .transpose()
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.rest.len())
    }
}

struct Entries<'a> {
    /// The first stays until its value has been taken.
    rest: &'a [(Key<'a>, Item<'a>)],
    depth: u32,
}

impl<'a> Entries<'a> {
    fn of(table: Node<'_>, rest: &'a [(Key<'a>, Item<'a>)]) -> Result<Self, Mismatch> {
        Ok(Self { rest, depth: table.depth_of_children()? })
    }
}

impl<'de> de::MapAccess<'de> for Entries<'_> {
    type Error = Mismatch;

    fn next_key_seed<S>(&mut self, seed: S) -> Result<Option<S::Value>, Mismatch>
    where
        S: DeserializeSeed<'de>,
    {
        let Some((key, _)) = self.rest.first() else { return Ok(None) };
        let read = seed.deserialize(StrDeserializer::<Mismatch>::new(key.name));
        read.map(Some).map_err(|mismatch| mismatch.within(key.span))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Mismatch> {
        let (_, item) =
            self.rest.split_off_first().ok_or_else(|| Mismatch::custom("no key is left"))?;
        Node { item, depth: self.depth }.feed(seed)
    }
}
