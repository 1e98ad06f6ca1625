//! Puts a value together from its primitives, and refuses any that its type cannot hold.

use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, SeqAccess, VariantAccess, Visitor,
};
use serde::forward_to_deserialize_any;

use crate::save::error::Unreadable;

type Outcome<T> = Result<T, Unreadable>;

/// Gives the bits of each primitive in turn, as [`Primitives`](super::Primitives) takes them.
pub(super) trait Source {
    fn integer(&mut self) -> Outcome<u64>;
    fn float(&mut self, size: usize) -> Outcome<u64>;
}

pub(super) fn unflatten<T: DeserializeOwned>(source: &mut impl Source) -> Outcome<T> {
    T::deserialize(Unflattener(source))
}

struct Unflattener<'a, S>(&'a mut S);

#[inline]
fn narrowed<T: TryFrom<Wide>, Wide>(wide: Wide) -> Outcome<T> {
    wide.try_into().map_err(|_| Unreadable::Malformed)
}

macro_rules! integers {
    ($wide:ty: $($method:ident => $visit:ident),*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
            visitor.$visit(narrowed(self.0.integer()? as $wide)?)
        }
    )*};
}

impl<'de, S: Source> Deserializer<'de> for Unflattener<'_, S> {
    type Error = Unreadable;

    integers!(i64: deserialize_i8 => visit_i8, deserialize_i16 => visit_i16);
    integers!(i64: deserialize_i32 => visit_i32, deserialize_i64 => visit_i64);
    integers!(u64: deserialize_u8 => visit_u8, deserialize_u16 => visit_u16);
    integers!(u64: deserialize_u32 => visit_u32, deserialize_u64 => visit_u64);
    integers!(u64: deserialize_bool => visit_bool, deserialize_identifier => visit_u64);

    forward_to_deserialize_any!(char str string bytes byte_buf seq map ignored_any);

    /// Primitives do not say what they are.
    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Outcome<V::Value> {
        Err(Unreadable::Malformed)
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        visitor.visit_f32(f32::from_bits(narrowed(self.0.float(size_of::<f32>())?)?))
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        visitor.visit_f64(f64::from_bits(self.0.float(size_of::<f64>())?))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        if narrowed(self.0.integer()?)? { visitor.visit_some(self) } else { visitor.visit_none() }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Outcome<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Outcome<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    #[inline]
    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Outcome<V::Value> {
        visitor.visit_seq(self)
    }

    fn deserialize_tuple_struct<V>(self, _: &str, _: usize, visitor: V) -> Outcome<V::Value>
    where
        V: Visitor<'de>,
    {
        visitor.visit_seq(self)
    }

    #[inline]
    fn deserialize_struct<V>(self, _: &str, _: &[&str], visitor: V) -> Outcome<V::Value>
    where
        V: Visitor<'de>,
    {
        visitor.visit_seq(self)
    }

    fn deserialize_enum<V>(self, _: &str, _: &[&str], visitor: V) -> Outcome<V::Value>
    where
        V: Visitor<'de>,
    {
        visitor.visit_enum(self)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// The visitor of a tuple or a structure knows its length, and asks for no more.
impl<'de, S: Source> SeqAccess<'de> for Unflattener<'_, S> {
    type Error = Unreadable;

    #[inline]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Outcome<Option<T::Value>> {
        seed.deserialize(Unflattener(self.0)).map(Some)
    }
}

impl<'de, S: Source> EnumAccess<'de> for Unflattener<'_, S> {
    type Error = Unreadable;
    type Variant = Self;

    fn variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Outcome<(T::Value, Self)> {
        Ok((seed.deserialize(Unflattener(self.0))?, self))
    }
}

impl<'de, S: Source> VariantAccess<'de> for Unflattener<'_, S> {
    type Error = Unreadable;

    fn unit_variant(self) -> Outcome<()> {
        Ok(())
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Outcome<T::Value> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Outcome<V::Value> {
        visitor.visit_seq(self)
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Outcome<V::Value> {
        visitor.visit_seq(self)
    }
}
