//! The values of keys, and what each key accepts.

use std::fmt;

/// The value of a key. It displays as `--set` and chip files take it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A switch.
    Flag(bool),
    /// A count, a size or a rate.
    Number(f64),
    /// One of the key's named choices.
    Name(&'static str),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Name(name) => f.pad(name),
        }
    }
}

/// The values that a key accepts. Ranges include both ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Allowed {
    Flag,
    Names(&'static [&'static str]),
    Real(f64, f64),
    Whole(u32, u32),
    PowerOfTwo(u32, u32),
    OneOf(&'static [u32]),
}

impl Allowed {
    pub(crate) fn admits(self, value: Value) -> bool {
        match (self, value) {
            (Self::Flag, Value::Flag(_)) => true,
            (Self::Names(names), Value::Name(name)) => names.contains(&name),
            (Self::Real(low, high), Value::Number(n)) => (low..=high).contains(&n),
            (Self::Whole(low, high), Value::Number(n)) => {
                n.fract() == 0.0 && Self::Real(low.into(), high.into()).admits(value)
            }
            (Self::PowerOfTwo(low, high), Value::Number(n)) => {
                Self::Whole(low, high).admits(value) && (n as u32).is_power_of_two()
            }
            (Self::OneOf(choices), Value::Number(n)) => choices.iter().any(|&choice| f64::from(choice) == n),
            _ => false,
        }
    }

    pub(crate) fn parse(self, text: &str) -> Option<Value> {
        let value = match (self, text.trim().to_lowercase().as_str()) {
            (Self::Flag, "true" | "on" | "yes" | "1") => Value::Flag(true),
            (Self::Flag, "false" | "off" | "no" | "0") => Value::Flag(false),
            (Self::Names(names), word) => {
                let word = word.replace(['-', '_'], "");
                Value::Name(names.iter().find(|name| name.eq_ignore_ascii_case(&word))?)
            }
            (_, number) => Value::Number(number.parse().ok()?),
        };
        self.admits(value).then_some(value)
    }
}

impl fmt::Display for Allowed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag => write!(f, "true or false"),
            Self::Names([first @ .., last]) if !first.is_empty() => write!(f, "{} or {last}", first.join(", ")),
            Self::Names(only) => f.write_str(&only.concat()),
            Self::Real(low, high) => write!(f, "a number from {low} to {high}"),
            Self::Whole(low, high) => write!(f, "a whole number from {low} to {high}"),
            Self::PowerOfTwo(low, high) => write!(f, "a power of two from {low} to {high}"),
            Self::OneOf(choices) => {
                write!(f, "one of {}", choices.iter().map(u32::to_string).collect::<Vec<_>>().join(", "))
            }
        }
    }
}
