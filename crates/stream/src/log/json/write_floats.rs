//! Writes floats so that all of them can be read back. `serde_json` alone writes `null` for those that are not finite.

use super::NOT_FINITE;
use serde::ser::{self, Serialize, Serializer};

/// The only `f32` whose shortest digits give its neighbour when they are read by way of an `f64`, as in most languages.
const DOUBLY_ROUNDED: f32 = 7.038531e-26;

/// Wraps a value, its serializer, and all that is nested in them. Only `serialize_f32` differs from what is wrapped.
pub(super) struct WriteFloats<T>(pub T);

impl<T: Serialize + ?Sized> Serialize for WriteFloats<&T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(WriteFloats(serializer))
    }
}

type Name = &'static str;

macro_rules! forward {
    (plain: $($method:ident($($argument:ident: $type:ty),*))*) => {$(
        fn $method(self $(, $argument: $type)*) -> Result<S::Ok, S::Error> {
            self.0.$method($($argument),*)
        }
    )*};
    (one_value: $($method:ident($($argument:ident: $type:ty),*))*) => {$(
        fn $method<T: Serialize + ?Sized>(self, $($argument: $type,)* value: &T) -> Result<S::Ok, S::Error> {
            self.0.$method($($argument,)* &WriteFloats(value))
        }
    )*};
    (compound: $($method:ident($($argument:ident: $type:ty),*) -> $compound:ident)*) => {$(
        type $compound = WriteFloats<S::$compound>;

        fn $method(self $(, $argument: $type)*) -> Result<Self::$compound, S::Error> {
            self.0.$method($($argument),*).map(WriteFloats)
        }
    )*};
}

impl<S: Serializer> Serializer for WriteFloats<S> {
    type Ok = S::Ok;
    type Error = S::Error;

    fn serialize_f32(self, value: f32) -> Result<S::Ok, S::Error> {
        match NOT_FINITE.into_iter().find(|&(_, odd)| odd == value || odd.is_nan() && value.is_nan()) {
            Some((name, _)) => self.0.serialize_str(name),
            None if value.abs() == DOUBLY_ROUNDED => self.0.serialize_f64(value.into()),
            None => self.0.serialize_f32(value),
        }
    }

    forward! { plain:
        serialize_bool(value: bool) serialize_char(value: char) serialize_f64(value: f64)
        serialize_i8(value: i8) serialize_i16(value: i16) serialize_i32(value: i32) serialize_i64(value: i64)
        serialize_u8(value: u8) serialize_u16(value: u16) serialize_u32(value: u32) serialize_u64(value: u64)
        serialize_str(value: &str) serialize_bytes(value: &[u8]) serialize_none() serialize_unit()
        serialize_unit_struct(name: Name) serialize_unit_variant(name: Name, index: u32, variant: Name)
    }
    forward! { one_value:
        serialize_some() serialize_newtype_struct(name: Name)
        serialize_newtype_variant(name: Name, index: u32, variant: Name)
    }
    forward! { compound:
        serialize_seq(length: Option<usize>) -> SerializeSeq
        serialize_map(length: Option<usize>) -> SerializeMap
        serialize_tuple(length: usize) -> SerializeTuple
        serialize_struct(name: Name, length: usize) -> SerializeStruct
        serialize_tuple_struct(name: Name, length: usize) -> SerializeTupleStruct
        serialize_tuple_variant(name: Name, index: u32, variant: Name, length: usize) -> SerializeTupleVariant
        serialize_struct_variant(name: Name, index: u32, variant: Name, length: usize) -> SerializeStructVariant
    }
}

macro_rules! compounds {
    ($($compound:ident { $($method:ident($($key:ident)?))* })*) => {$(
        impl<S: ser::$compound> ser::$compound for WriteFloats<S> {
            type Ok = S::Ok;
            type Error = S::Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $($key: Name,)? value: &T) -> Result<(), S::Error> {
                self.0.$method($($key,)? &WriteFloats(value))
            })*

            fn end(self) -> Result<S::Ok, S::Error> {
                self.0.end()
            }
        }
    )*};
}

compounds! {
    SerializeSeq { serialize_element() }
    SerializeMap { serialize_key() serialize_value() }
    SerializeTuple { serialize_element() }
    SerializeStruct { serialize_field(key) }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeStructVariant { serialize_field(key) }
}
