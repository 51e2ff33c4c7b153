//! Reading the RON files of a suite.

use crate::Error;
use encoding_rs_io::DecodeReaderBytes;
use ron::extensions::Extensions;
use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Read};
use std::path::Path;

const MAX_BYTES: u64 = 256 << 20;

/// The version of a file's format. It is written first, so a newer file is refused for it and not for its fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub(super) struct Version;

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        match version {
            1 => Ok(Self),
            _ => Err(format!("this file has version {version}, and this fillrate reads only version 1")),
        }
    }
}

impl From<Version> for u32 {
    fn from(_: Version) -> Self {
        1
    }
}

/// The contents of a file, or `None` if there is no such file.
pub(super) fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, Error> {
    if !path.is_file() {
        return Ok(None);
    }
    let invalid = |message| Error::Malformed { path: path.to_owned(), message };
    let text =
        std::fs::File::open(path).and_then(|file| io::read_to_string(DecodeReaderBytes::new(file).take(MAX_BYTES + 1)));
    let text = text.map_err(|cause| Error::Read { path: path.to_owned(), cause })?;
    if text.len() as u64 > MAX_BYTES {
        return Err(invalid(format!("the file is past the limit of {} MiB", MAX_BYTES >> 20)));
    }
    let dialect = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    dialect.from_str(&text).map(Some).map_err(|error| {
        let line = text.lines().nth(error.span.end.line.saturating_sub(1)).unwrap_or_default().trim();
        invalid(format!("line {}: {}\n  {line:.100}", error.span.end.line, error.code))
    })
}

/// Reads a map, and refuses a name that comes twice, of which a plain map would keep only the last.
pub(super) fn distinct_names<'de, D, T>(deserializer: D) -> Result<BTreeMap<String, T>, D::Error>
where
    D: de::Deserializer<'de>,
    T: Deserialize<'de>,
{
    struct Names<T>(BTreeMap<String, T>);

    impl<'de, T: Deserialize<'de>> de::Visitor<'de> for Names<T> {
        type Value = BTreeMap<String, T>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a map from names")
        }

        fn visit_map<A: de::MapAccess<'de>>(mut self, mut entries: A) -> Result<Self::Value, A::Error> {
            while let Some(name) = entries.next_key::<String>()? {
                if self.0.contains_key(&name) {
                    return Err(de::Error::custom(format_args!("`{name}` is named twice: rename one")));
                }
                self.0.insert(name, entries.next_value()?);
            }
            Ok(self.0)
        }
    }
    deserializer.deserialize_map(Names(BTreeMap::new()))
}
