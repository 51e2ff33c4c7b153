//! The RON form of a chip.

use crate::key::checked_name;
use crate::value::Allowed;
use crate::{Chip, DEFAULT_PRESET, Error, Key, Preset, Value};
use encoding_rs_io::DecodeReaderBytes;
use ron::extensions::Extensions;
use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, Visitor};
use std::fmt::{self, Write};
use std::io::{self, Read};
use std::path::Path;

/// The newest version of chip files.
const VERSION: u32 = 2;
/// A file with this many keys spells a chip out whole, as `to_ron` did in version 1.
const KEYS_OF_VERSION_1: usize = 67;
const MAX_FILE_BYTES: u64 = 1 << 20;

/// What a chip file says.
pub(crate) struct ChipFile {
    pub(crate) extends: &'static Preset,
    pub(crate) name: String,
    pub(crate) settings: Settings,
}

impl ChipFile {
    pub(crate) fn read(path: &Path) -> Result<Self, Error> {
        let text = read_text(path).map_err(|cause| Error::Unreadable { path: path.into(), cause })?;
        let default = Preset::find(DEFAULT_PRESET)?;
        let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
        // The header has a pass of its own, so that a newer file is refused for its version and not for its keys.
        let parse = || {
            let Header { extends, name } = options.from_str(&text)?;
            let settings: Settings = options.from_str(&text)?;
            let is_whole = settings.0.len() >= KEYS_OF_VERSION_1;
            let implied = || if is_whole { settings.nearest_preset() } else { default };
            Ok(Self {
                extends: extends.map_or_else(implied, |Base(preset)| preset),
                name: name.unwrap_or_else(|| path.file_stem().unwrap_or_default().display().to_string()),
                settings,
            })
        };
        parse().map_err(|error: ron::error::SpannedError| {
            let ron::error::Position { line, col: column } = error.span.end;
            let shown = text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
            let text = shown.chars().map(|c| if c.is_control() { ' ' } else { c }).take(160).collect();
            Error::File { path: path.into(), line, column, message: error.code.to_string(), text }
        })
    }
}

fn read_text(path: &Path) -> io::Result<String> {
    let mut file = std::fs::File::open(path)?.take(MAX_FILE_BYTES + 1);
    let text = io::read_to_string(DecodeReaderBytes::new(&mut file));
    if file.limit() == 0 { Err(io::Error::other("it is larger than the limit of 1 MiB")) } else { text }
}

/// A bare word, such as a key, in lower case.
#[derive(Deserialize)]
#[serde(from = "Identifier")]
struct Word(String);

#[derive(Deserialize)]
#[serde(field_identifier)]
enum Identifier {
    Any(String),
}

impl From<Identifier> for Word {
    fn from(Identifier::Any(word): Identifier) -> Self {
        Self(word.to_lowercase())
    }
}

fn given_twice<E: de::Error>(key: &str) -> E {
    E::custom(format_args!("`{key}` is given twice: remove one"))
}

/// The fields of a chip file that are not keys of the chip.
#[derive(Default)]
struct Header {
    extends: Option<Base>,
    name: Option<String>,
}

impl<'de> Deserialize<'de> for Header {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct("Chip", &[], Self::default())
    }
}

impl<'de> Visitor<'de> for Header {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("keys in parentheses")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(Word(field)) = map.next_key()? {
            match field.as_str() {
                "version" => _ = map.next_value::<Option<Version>>()?,
                "extends" if self.extends.is_none() => self.extends = map.next_value()?,
                "name" if self.name.is_none() => self.name = map.next_value::<Option<Name>>()?.map(|Name(name)| name),
                "extends" | "name" => return Err(given_twice(&field)),
                _ => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        Ok(self)
    }
}

#[derive(Deserialize)]
#[serde(try_from = "u32")]
struct Version;

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        match version {
            1..=VERSION => Ok(Self),
            _ => Err(format!("this chip file has version {version}, and this fillrate reads up to version {VERSION}")),
        }
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Base(&'static Preset);

impl TryFrom<String> for Base {
    type Error = Error;

    fn try_from(name: String) -> Result<Self, Error> {
        Preset::find(&name).map(Self)
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Name(String);

impl TryFrom<String> for Name {
    type Error = Error;

    fn try_from(name: String) -> Result<Self, Error> {
        checked_name(&name).map(Self)
    }
}

/// Some keys and their values, written as nested sections.
#[derive(Clone, Default)]
pub(crate) struct Settings(pub(crate) Vec<(&'static Key, Value)>);

impl Settings {
    /// The first of the presets that share the most values with them. Keys that a file is too old to know come from it.
    fn nearest_preset(&self) -> &'static Preset {
        let differences = |preset: &Chip| {
            let values: Vec<_> = preset.values().collect();
            self.0.iter().filter(|&&(key, value)| values[key.index].1 != value).count() as f64
        };
        Preset::nearest_by(differences).0
    }
}

impl<'de> Deserialize<'de> for Settings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut settings = Self::default();
        Section { prefix: String::new(), settings: &mut settings }.deserialize(deserializer)?;
        Ok(settings)
    }
}

/// Reads one section, checking each key where it stands so that an error has its line.
struct Section<'a> {
    prefix: String,
    settings: &'a mut Settings,
}

impl<'de> DeserializeSeed<'de> for Section<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_struct("Chip", &[], self)
    }
}

impl<'de> Visitor<'de> for Section<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("keys in parentheses")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(Word(field)) = map.next_key()? {
            let path = format!("{}{field}", self.prefix);
            let prefix = format!("{path}.");
            if matches!(path.as_str(), "version" | "extends" | "name") {
                map.next_value::<IgnoredAny>()?;
            } else if Key::all().iter().any(|key| key.path.starts_with(&prefix)) {
                map.next_value_seed(Section { prefix, settings: self.settings })?;
            } else {
                let key = Key::find(&path).map_err(de::Error::custom)?;
                if self.settings.0.iter().any(|&(earlier, _)| earlier == key) {
                    return Err(given_twice(&path));
                }
                self.settings.0.push((key, map.next_value_seed(ValueOf(key))?));
            }
        }
        Ok(())
    }
}

/// Reads the value of a key, and refuses it before the parser moves on to the next line.
struct ValueOf(&'static Key);

impl<'de> DeserializeSeed<'de> for ValueOf {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        let Self(key) = self;
        let value = match key.allowed {
            Allowed::Flag | Allowed::Names(_) => {
                Word::deserialize(deserializer).ok().and_then(|Word(word)| key.allowed.parse(&word))
            }
            _ => f64::deserialize(deserializer).ok().map(Value::Number),
        };
        let value = value.ok_or_else(|| de::Error::custom(format_args!("`{}` must be {}", key.path, key.allowed)))?;
        key.check(value).map_err(de::Error::custom)
    }
}

impl Chip {
    /// The text of a chip file that sets every key as this chip has it.
    pub fn to_ron(&self) -> String {
        let mut text = format!("(\n    version: {VERSION},\n    name: {:?},\n", self.name);
        let mut open: Vec<&str> = Vec::new();
        let mut line = |depth: usize, content: fmt::Arguments<'_>| {
            writeln!(text, "{:1$}{content}", "", 4 * depth).expect("a string takes any text");
        };
        for (key, value) in self.values() {
            let mut sections: Vec<_> = key.path.split('.').collect();
            let field = sections.pop().unwrap_or_default();
            while !sections.starts_with(&open) {
                line(open.len(), format_args!("),"));
                open.pop();
            }
            for section in &sections[open.len()..] {
                open.push(section);
                line(open.len(), format_args!("{section}: ("));
            }
            line(open.len() + 1, format_args!("{field}: {value},"));
        }
        (1..=open.len()).rev().for_each(|depth| line(depth, format_args!("),")));
        text + ")\n"
    }
}
