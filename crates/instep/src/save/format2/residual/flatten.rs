//! Takes a value of bounded size apart into its primitives.
//!
//! A `bool`, the tag of an option and the index of a variant count as integers.

use serde::Serialize;
use serde::ser::{self, Impossible, Serializer};

use crate::save::error::Unreadable;

/// Is given the bits of each primitive in turn.
pub(super) trait Primitives {
    /// A signed one is sign-extended.
    fn integer(&mut self, bits: u64);
    /// One of `size` bytes, zero-extended.
    fn float(&mut self, bits: u64, size: usize);
}

pub(super) fn flatten(value: &impl Serialize, primitives: &mut impl Primitives) {
    let outcome = value.serialize(Flattener(primitives));
    debug_assert!(outcome.is_ok(), "state is flat, without text, lists or maps");
}

struct Flattener<'a, P>(&'a mut P);

type Outcome<T = ()> = Result<T, Unreadable>;

impl<P: Primitives> Flattener<'_, P> {
    #[inline]
    fn tagged(self, tag: u32) -> Self {
        self.0.integer(tag.into());
        self
    }
}

macro_rules! integers {
    ($($method:ident: $integer:ty),*) => {$(
        #[inline]
        fn $method(self, value: $integer) -> Outcome {
            self.0.integer(value as u64);
            Ok(())
        }
    )*};
}

macro_rules! unbounded {
    ($($method:ident($parameter:ty) -> $result:ty;)*) => {$(
        fn $method(self, _: $parameter) -> Outcome<$result> {
            Err(Unreadable::Malformed)
        }
    )*};
}

impl<P: Primitives> Serializer for Flattener<'_, P> {
    type Ok = ();
    type Error = Unreadable;
    type SerializeSeq = Impossible<(), Unreadable>;
    type SerializeMap = Impossible<(), Unreadable>;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    integers!(serialize_bool: bool, serialize_char: char);
    integers!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64);
    integers!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64);

    unbounded! {
        serialize_str(&str) -> ();
        serialize_bytes(&[u8]) -> ();
        serialize_seq(Option<usize>) -> Self::SerializeSeq;
        serialize_map(Option<usize>) -> Self::SerializeMap;
    }

    fn collect_str<T: ?Sized>(self, _: &T) -> Outcome {
        Err(Unreadable::Malformed)
    }

    fn serialize_f32(self, value: f32) -> Outcome {
        self.0.float(value.to_bits().into(), size_of::<f32>());
        Ok(())
    }

    fn serialize_f64(self, value: f64) -> Outcome {
        self.0.float(value.to_bits(), size_of::<f64>());
        Ok(())
    }

    fn serialize_none(self) -> Outcome {
        self.serialize_u32(0)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Outcome {
        value.serialize(self.tagged(1))
    }

    fn serialize_unit(self) -> Outcome {
        Ok(())
    }

    fn serialize_unit_struct(self, _: &str) -> Outcome {
        Ok(())
    }

    fn serialize_unit_variant(self, _: &str, index: u32, _: &str) -> Outcome {
        self.serialize_u32(index)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Outcome {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T>(self, _: &str, index: u32, _: &str, value: &T) -> Outcome
    where
        T: Serialize + ?Sized,
    {
        value.serialize(self.tagged(index))
    }

    fn serialize_tuple(self, _: usize) -> Outcome<Self> {
        Ok(self)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Outcome<Self> {
        Ok(self)
    }

    fn serialize_tuple_variant(self, _: &str, index: u32, _: &str, _: usize) -> Outcome<Self> {
        Ok(self.tagged(index))
    }

    fn serialize_struct(self, _: &str, _: usize) -> Outcome<Self> {
        Ok(self)
    }

    fn serialize_struct_variant(self, _: &str, index: u32, _: &str, _: usize) -> Outcome<Self> {
        Ok(self.tagged(index))
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

macro_rules! compounds {
    ($($compound:ident::$method:ident($($key:ty)?),)*) => {$(
        impl<P: Primitives> ser::$compound for Flattener<'_, P> {
            type Ok = ();
            type Error = Unreadable;

            #[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $(_: $key,)? value: &T) -> Outcome {
                value.serialize(Flattener(self.0))
            }

            fn end(self) -> Outcome {
                Ok(())
            }
        }
    )*};
}

compounds! {
    SerializeTuple::serialize_element(),
    SerializeTupleStruct::serialize_field(),
    SerializeTupleVariant::serialize_field(),
    SerializeStruct::serialize_field(&str),
    SerializeStructVariant::serialize_field(&str),
}
