//! Structs that may gain fields without breaking a caller or a saved log.

use serde::{Serialize, Serializer};
use std::cell::Cell;

thread_local! {
    /// An [`InFull`] is being serialized. serde has no way to hand that down to the structs within it.
    static IN_FULL: Cell<bool> = const { Cell::new(false) };
}

/// Serializes a value with all its fields, even those that a log leaves out for having their default.
#[derive(Clone, Debug)]
pub struct InFull<T>(pub T);

impl<T: Serialize> Serialize for InFull<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let outer = IN_FULL.replace(true);
        let result = self.0.serialize(serializer);
        IN_FULL.set(outer);
        result
    }
}

/// Declares a struct that may grow: it has a default for every field, and a `with_` method to set each.
///
/// Logs leave out the fields that have their default, so a default is part of the stored formats and never changes.
macro_rules! record {
    ($(#[$meta:meta])* pub struct $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty = $default:expr,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, derive_setters::Setters, serde::Deserialize)]
        #[setters(prefix = "with_")]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$field_meta])* pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                use serde::ser::SerializeStruct;
                let default = Self::default();
                $(let $field = !crate::record::is_left_out(&self.$field, &default.$field);)*
                let mut fields = serializer.serialize_struct(stringify!($name), 0 $(+ usize::from($field))*)?;
                $(if $field {
                    fields.serialize_field(stringify!($field), &self.$field)?;
                })*
                fields.end()
            }
        }
    };
}

/// A field is left out if it has its default to the bit.
/// Equality alone would take -0.0 for 0.0, so the encodings must agree too.
pub(crate) fn is_left_out<T: PartialEq + Serialize>(value: &T, default: &T) -> bool {
    let encoding = |value| {
        let mut bytes = [0; 64];
        rmp_serde::encode::write(&mut &mut bytes[..], value).ok().map(|()| bytes)
    };
    !IN_FULL.get() && value == default && encoding(value).is_some_and(|bytes| Some(bytes) == encoding(default))
}
