//! A chip as the user names it: `CHIP[,key=value…]`.

use crate::file::ChipFile;
use crate::key::{is_name, split};
use crate::pc::is_host;
use crate::{Chip, Definition, Error, Origin, Pc, Preset};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// A preset's name or a chip file's path, followed by any overrides: `tnt2,memory.mhz=183`.
///
/// A key takes its value from the last of these that gives one:
///
/// 1. the preset, or the one that the chip file extends;
/// 2. the PC, which `host=NAME` names among the settings or overrides;
/// 3. the chip file;
/// 4. the settings that are common to all the chips of a run;
/// 5. the chip's own overrides.
///
/// ```
/// use fillrate_chip::ChipSpec;
///
/// let common = [("core_mhz".into(), "100".into()), ("memory.mhz".into(), "100".into())];
/// let chip = ChipSpec::from("tnt,memory.mhz=143").load(&common)?;
/// assert_eq!((chip.core_mhz, chip.memory.mhz), (100.0, 143.0));
/// # Ok::<(), fillrate_chip::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ChipSpec {
    /// The preset's name or the file's path, as it was typed.
    base: String,
    /// Where the chip file is, unless `base` names a preset.
    path: Option<PathBuf>,
    /// A chip that is loaded already, which then takes the place of a preset.
    loaded: Option<Box<Chip>>,
    /// Each `key=value`, as it was typed.
    overrides: Vec<String>,
}

impl From<&str> for ChipSpec {
    fn from(text: &str) -> Self {
        Self::in_folder(Path::new(""), text)
    }
}

impl From<String> for ChipSpec {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<Chip> for ChipSpec {
    fn from(chip: Chip) -> Self {
        Self { base: chip.name.clone(), path: None, loaded: Some(Box::new(chip)), overrides: Vec::new() }
    }
}

impl ChipSpec {
    /// Parses `text`, with a chip file's path taken from `folder`.
    pub fn in_folder(folder: &Path, text: &str) -> Self {
        // A path may itself hold commas.
        let is_file = |base: &str| folder.join(base).is_file();
        let ends = text.match_indices(',').map(|(at, _)| at).chain([text.len()]);
        let end = ends.clone().find(|&end| is_file(&text[..end])).or(ends.min()).unwrap_or(text.len());
        let (base, overrides) = text.split_at(end);
        let names_a_file = Preset::find(base).is_err() && (base.contains(['/', '\\', '.']) || is_file(base));
        Self {
            base: base.to_owned(),
            path: names_a_file.then(|| folder.join(base)),
            loaded: None,
            overrides: overrides.split(',').filter(|item| !item.trim().is_empty()).map(str::to_owned).collect(),
        }
    }

    /// The same with one more override, after its own.
    #[must_use]
    pub fn with_override(mut self, key: &str, value: &str) -> Self {
        self.overrides.push(format!("{key}={value}"));
        self
    }

    /// The preset's name or the file's path, as it was typed.
    pub fn base(&self) -> &str {
        &self.base
    }

    /// Its chip file, if it has one.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Loads the chip with these `common` keys and values, and validates the result.
    pub fn load(&self, common: &[(String, String)]) -> Result<Chip, Error> {
        let chip = self.load_unvalidated(common)?;
        chip.validate()?;
        Ok(chip)
    }

    /// The same for a caller that has more keys to set, and calls [`Chip::validate`] after the last.
    pub fn load_unvalidated(&self, common: &[(String, String)]) -> Result<Chip, Error> {
        Ok(self.define(common)?.chip)
    }

    fn define(&self, common: &[(String, String)]) -> Result<Definition, Error> {
        let file = self.path().map(ChipFile::read).transpose()?;
        let mut definition = match (&self.loaded, &file) {
            (Some(chip), _) => Definition::of(chip),
            (None, Some(file)) => file.extends.definition(),
            (None, None) => Preset::find(&self.base)?.definition(),
        };
        let own = self.overrides.iter().map(|assignment| split(assignment)).collect::<Result<Vec<_>, _>>()?;
        let assignments = common.iter().map(|(key, value)| (key.as_str(), value.as_str())).chain(own);
        let (hosts, assignments): (Vec<_>, Vec<_>) = assignments.partition(|(key, _)| is_host(key));
        if let Some((_, name)) = hosts.last() {
            let pc = Pc::find(name)?;
            definition.apply(pc.settings(), Origin::Set, pc.name());
        }
        if let Some((file, path)) = file.zip(self.path()) {
            definition.apply(file.settings, Origin::Set, &path.display().to_string());
            definition.chip.name = file.name;
        }
        for (key, value) in assignments {
            definition.set(key, value)?;
        }
        Ok(definition)
    }

    /// What a report calls the chips that `specs` loaded: name and overrides, numbered where two would be the same.
    pub fn labels(specs: &[Self], chips: &[Chip]) -> Vec<String> {
        number_repeats(specs.iter().zip(chips).map(|(spec, chip)| spec.label(chip)))
    }

    /// What a report calls the chip that this loaded.
    pub fn label(&self, chip: &Chip) -> String {
        let sets_a_key = |item: &&String| !split(item).is_ok_and(|(key, _)| is_name(key));
        let items = [&chip.name].into_iter().chain(self.overrides.iter().filter(sets_a_key));
        items.map(String::as_str).collect::<Vec<_>>().join(",")
    }
}

/// The labels, with a number after each that repeats an earlier one: `tnt`, `tnt #2`.
pub fn number_repeats(labels: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut counts = HashMap::new();
    let number = |label: String| match *counts.entry(label.clone()).and_modify(|count| *count += 1).or_insert(1) {
        1 => label,
        count => format!("{label} #{count}"),
    };
    labels.into_iter().map(number).collect()
}

impl Definition {
    /// Loads a preset or a chip file, with overrides: see [`Chip::load`].
    pub fn load(spec: &str) -> Result<Self, Error> {
        let definition = ChipSpec::from(spec).define(&[])?;
        definition.chip.validate()?;
        Ok(definition)
    }
}

impl Chip {
    /// Loads a preset's name or a chip file's path, followed by any overrides: `tnt2,memory.mhz=183`.
    pub fn load(spec: &str) -> Result<Self, Error> {
        ChipSpec::from(spec).load(&[])
    }
}
