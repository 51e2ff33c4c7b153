//! Lets a float be one of the strings that stand for those which are not finite.

use super::NOT_FINITE;
use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error, MapAccess, SeqAccess, Unexpected, VariantAccess, Visitor,
};
use std::fmt;

/// Wraps a deserializer, and all that it hands out. Only `deserialize_f32` differs from what is wrapped.
pub(super) struct ReadFloats<T>(pub T);

type Names = &'static [&'static str];

macro_rules! forward {
    (to $inner:ident: $($method:ident($($argument:ident: $type:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($argument: $type,)* visitor: V) -> Result<V::Value, $inner::Error> {
            self.0.$method($($argument,)* ReadFloats(visitor))
        }
    )*};
    (plain: $($method:ident($($value:ident: $type:ty)?))*) => {$(
        fn $method<E: Error>(self $(, $value: $type)?) -> Result<V::Value, E> {
            self.0.$method($($value)?)
        }
    )*};
    (nested: $($method:ident($access:ident))*) => {$(
        fn $method<A: $access<'de>>(self, access: A) -> Result<V::Value, A::Error> {
            self.0.$method(ReadFloats(access))
        }
    )*};
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for ReadFloats<D> {
    type Error = D::Error;

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        visitor.visit_f32(self.0.deserialize_any(Float)?)
    }

    forward! { to D:
        deserialize_any() deserialize_ignored_any() deserialize_bool() deserialize_char() deserialize_f64()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64()
        deserialize_str() deserialize_string() deserialize_bytes() deserialize_byte_buf() deserialize_identifier()
        deserialize_option() deserialize_unit() deserialize_seq() deserialize_map() deserialize_tuple(length: usize)
        deserialize_unit_struct(name: &'static str) deserialize_newtype_struct(name: &'static str)
        deserialize_tuple_struct(name: &'static str, length: usize)
        deserialize_struct(name: &'static str, fields: Names) deserialize_enum(name: &'static str, variants: Names)
    }
}

struct Float;

impl Visitor<'_> for Float {
    type Value = f32;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(r#"a number, "inf", "-inf" or "NaN""#)
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<f32, E> {
        Ok(number as f32)
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<f32, E> {
        Ok(number as f32)
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<f32, E> {
        Ok(number as f32)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<f32, E> {
        let named = NOT_FINITE.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        named.map(|(_, number)| number).ok_or_else(|| E::invalid_value(Unexpected::Str(text), &self))
    }
}

impl<'de, V: Visitor<'de>> Visitor<'de> for ReadFloats<V> {
    type Value = V::Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.expecting(formatter)
    }

    forward! { plain:
        visit_bool(value: bool) visit_i64(value: i64) visit_u64(value: u64) visit_f64(value: f64)
        visit_str(value: &str) visit_none() visit_unit()
    }
    forward! { nested:
        visit_some(Deserializer) visit_newtype_struct(Deserializer)
        visit_seq(SeqAccess) visit_map(MapAccess) visit_enum(EnumAccess)
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for ReadFloats<S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<S::Value, D::Error> {
        self.0.deserialize(ReadFloats(deserializer))
    }
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for ReadFloats<A> {
    type Error = A::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error> {
        self.0.next_element_seed(ReadFloats(seed))
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for ReadFloats<A> {
    type Error = A::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error> {
        self.0.next_key_seed(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.0.next_value_seed(ReadFloats(seed))
    }
}

impl<'de, A: EnumAccess<'de>> EnumAccess<'de> for ReadFloats<A> {
    type Error = A::Error;
    type Variant = ReadFloats<A::Variant>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self::Variant), A::Error> {
        self.0.variant_seed(seed).map(|(name, variant)| (name, ReadFloats(variant)))
    }
}

impl<'de, A: VariantAccess<'de>> VariantAccess<'de> for ReadFloats<A> {
    type Error = A::Error;

    fn unit_variant(self) -> Result<(), A::Error> {
        self.0.unit_variant()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, A::Error> {
        self.0.newtype_variant_seed(ReadFloats(seed))
    }

    forward! { to A: tuple_variant(length: usize) struct_variant(fields: Names) }
}
