//! Why a chip cannot be used.

use std::path::PathBuf;

/// Why a chip cannot be loaded, changed or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No preset and no file has this name.
    #[error("unknown chip `{name}`: {hint}")]
    UnknownChip {
        /// The name as it was given.
        name: String,
        /// What to write instead.
        hint: String,
    },
    /// No key has this name.
    #[error("unknown chip key `{key}`: {}", key_advice(nearest))]
    UnknownKey {
        /// The key as it was given.
        key: String,
        /// The key that it is a likely slip for; empty if none is close.
        nearest: String,
    },
    /// An override lacks its `=`.
    #[error("`{0}` is not an override: write it as key=value, such as memory.mhz=166")]
    NotAnOverride(String),
    /// No chip can have this value.
    #[error("`{key}` cannot be {value}: {reason}")]
    Impossible {
        /// The key.
        key: String,
        /// The value.
        value: String,
        /// What is wrong, and what would do.
        reason: String,
    },
    /// A chip file could not be read.
    #[error("cannot read the chip file {}: {cause}", path.display())]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// A chip file has a mistake.
    #[error("{}:{line}:{column}: {message}\n{line:5} | {text}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// The line, from 1.
        line: usize,
        /// The column, from 1.
        column: usize,
        /// What is wrong.
        message: String,
        /// The line itself.
        text: String,
    },
}

fn key_advice(nearest: &str) -> String {
    if nearest.is_empty() {
        "`fillrate chips tnt` lists the keys".to_owned()
    } else {
        format!("did you mean `{nearest}`?")
    }
}

/// The candidate most like `name`, if one is close enough for `name` to be a slip.
pub(crate) fn nearest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    /// One wrong letter in three.
    const CLOSE: f64 = 0.66;
    let name: String = name.to_lowercase().chars().take(64).collect();
    let (section, leaf) = name.rsplit_once('.').unwrap_or(("", &name));
    let alike = strsim::normalized_damerau_levenshtein;
    let likeness = |candidate: &str| {
        let (its_section, its_leaf) = candidate.rsplit_once('.').unwrap_or(("", candidate));
        // The parts are judged apart, or a long section would make all its keys seem close. It is often left out.
        let sections = match section {
            _ if section == its_section => 1.0,
            _ if section.is_empty() || its_section.ends_with(section) => 0.9,
            _ => alike(section, its_section),
        };
        let leaves = if leaf.len() > 2 && its_leaf.starts_with(leaf) { 0.8 } else { alike(leaf, its_leaf) };
        let beginning = if name.len() > 2 && candidate.starts_with(&name) { 0.8 } else { 0.0 };
        let stray_letter = if strsim::damerau_levenshtein(&name, candidate) == 1 { 0.9 } else { 0.0 };
        f64::min(sections, leaves).max(beginning).max(stray_letter)
    };
    let close = candidates.map(|candidate| (candidate, likeness(candidate))).filter(|&(_, score)| score >= CLOSE);
    close.reduce(|a, b| if b.1 > a.1 { b } else { a }).map(|(candidate, _)| candidate)
}
