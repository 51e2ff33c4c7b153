//! A chip together with the origin of its constants.

use crate::file::Settings;
use crate::key::Node;
use crate::{Chip, DEFAULT_PRESET, Error, Key, Preset, Value};
use serde::Deserialize;

/// How far a constant can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub enum Origin {
    /// A source states it.
    Published,
    /// It was chosen so that the model meets published measurements.
    Fitted,
    /// It is plausible for the time, and no more.
    Assumed,
    /// A chip file or an override gave it.
    Set,
}

impl std::fmt::Display for Origin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// One key of a chip, its value, and where that came from.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Constant<'a> {
    /// The key.
    pub key: &'static Key,
    /// Its value.
    pub value: Value,
    /// How far it can be trusted.
    pub origin: Origin,
    /// The publication, the measurement or the reasoning behind it.
    pub source: &'a str,
}

/// A chip that remembers where each of its constants came from.
#[derive(Clone, Debug)]
pub struct Definition {
    pub(crate) chip: Chip,
    /// One for each key.
    marks: Vec<(Origin, String)>,
}

impl Definition {
    /// The chip.
    pub fn chip(&self) -> &Chip {
        &self.chip
    }

    /// Its constants, in the order of [`Key::all`].
    pub fn constants(&self) -> impl Iterator<Item = Constant<'_>> {
        let marked = self.chip.values().zip(&self.marks);
        marked.map(|((key, value), (origin, source))| Constant { key, value, origin: *origin, source })
    }

    pub(crate) fn blank() -> Self {
        Self { chip: Chip::blank(), marks: vec![(Origin::Set, String::new()); Key::all().len()] }
    }

    pub(crate) fn apply(&mut self, settings: Settings, origin: Origin, source: &str) {
        for (key, value) in settings.0 {
            self.chip.store(key, value);
            self.marks[key.index] = (origin, source.into());
        }
    }

    /// Applies an override.
    pub(crate) fn set(&mut self, key: &str, value: &str) -> Result<(), Error> {
        if let Some(key) = self.chip.set_key(key, value)? {
            self.marks[key.index] = (Origin::Set, "override".into());
        }
        Ok(())
    }
}

impl Chip {
    /// The preset of this name, in any letter case.
    pub fn preset(name: &str) -> Result<Self, Error> {
        Ok(Preset::find(name)?.definition().chip)
    }
}

impl Default for Chip {
    fn default() -> Self {
        Self::preset(DEFAULT_PRESET).expect("the default preset exists")
    }
}
