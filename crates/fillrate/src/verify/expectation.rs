//! The stored form of what a case must give. Each list has one entry for every draw of its frame.

use super::atlas::Buffer;
use super::ron_file::{self, Version};
use crate::Error;
use fillrate_gpu::{Counter, FrameCost, Hashes};
use fillrate_report::units;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

/// The version of the model: pictures and figures may change from one release to the next.
pub(super) const MODEL: &str = env!("CARGO_PKG_VERSION");
/// The counters that are left out of a frame in which they are zero. The list is part of the format, and never grows:
/// a later counter is always written, so its absence means that it is younger than the file, and is not checked.
const ZERO_IF_ABSENT: &str = include_str!("zero-if-absent.txt");
/// Stands for a hash that is the same as after the draw before.
const UNCHANGED: &str = "=";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Expectation {
    version: Version,
    /// The release that wrote it.
    pub model: String,
    /// A digest of the log's commands.
    pub log: String,
    pub runs: Vec<ExpectedRun>,
}

/// The case on one chip.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ExpectedRun {
    /// As it would be typed in the case's folder.
    pub chip: String,
    /// A digest of the chip's keys and of the case's size and colour depth.
    pub settings: String,
    /// The keys of a chip that is a file, so that a failure can say which one was edited.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub keys: BTreeMap<String, String>,
    pub frames: Vec<FrameRecord>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FrameRecord {
    /// A file beside this one. Frames that look alike share one.
    pub picture: String,
    /// What each was: `clear`, `draw` and so on.
    draws: String,
    /// The low 32 bits of each buffer's hash, or zero before there is a window.
    color: String,
    depth: String,
    stencil: String,
    counters: BTreeMap<String, Vec<u64>>,
}

impl Expectation {
    pub(super) fn new(log: String, runs: Vec<ExpectedRun>) -> Self {
        Self { version: Version, model: MODEL.to_owned(), log, runs }
    }

    /// Reads the expectation of the case named `stem`, if it has one.
    pub(super) fn read(path: &Path, stem: &str) -> Result<Option<Self>, Error> {
        let expectation: Option<Self> = ron_file::read(path)?;
        let damage = expectation.iter().flat_map(Self::frames).find_map(|frame| frame.damage(stem));
        match damage {
            Some(damage) => Err(Error::Malformed {
                path: path.to_owned(),
                message: format!("{damage}: delete the file and bless again"),
            }),
            None => Ok(expectation),
        }
    }

    pub(super) fn text(&self) -> String {
        let layout = ron::ser::PrettyConfig::new().compact_arrays(true).indentor("  ").new_line("\n");
        let body = ron::ser::to_string_pretty(self, layout).expect("strings and numbers can be written");
        format!("// Written by `fillrate verify --bless`.\n{body}\n")
    }

    pub(super) fn frames(&self) -> impl Iterator<Item = &FrameRecord> {
        self.runs.iter().flat_map(|run| &run.frames)
    }
}

impl FrameRecord {
    /// A frame from its costs and the hashes after each draw. It has no picture yet.
    pub(super) fn new(cost: &FrameCost, hashes: &[Option<Hashes>]) -> Self {
        let words = |hash: fn(&Hashes) -> u64| {
            let mut before = None;
            let word = |hashes: &Option<Hashes>| match hashes.as_ref().map_or(0, hash) as u32 {
                now if before.replace(now) == Some(now) => UNCHANGED.to_owned(),
                now => format!("{now:08x}"),
            };
            hashes.iter().map(word).collect::<Vec<_>>().join(" ")
        };
        let counters = counters().filter_map(|counter| {
            let values: Vec<_> = cost.draws.iter().map(|draw| counter.value(&draw.stats) as u64).collect();
            let implied = values.iter().all(|&value| value == 0) && is_zero_if_absent(counter.path);
            (!implied).then(|| (counter.path.to_owned(), values))
        });
        Self {
            picture: String::new(),
            draws: cost.draws.iter().map(|draw| draw.kind.to_string()).collect::<Vec<_>>().join(" "),
            color: words(|hashes| hashes.color),
            depth: words(|hashes| hashes.depth),
            stencil: words(|hashes| hashes.stencil),
            counters: counters.collect(),
        }
    }

    pub(super) fn kinds(&self) -> impl Iterator<Item = &str> {
        self.draws.split_whitespace()
    }

    /// A buffer's hash after each draw.
    pub(super) fn hashes(&self, buffer: Buffer) -> impl Iterator<Item = &str> {
        let words = match buffer {
            Buffer::Color => &self.color,
            Buffer::Depth => &self.depth,
            Buffer::Stencil => &self.stencil,
        };
        words.split_whitespace().scan("", |latest, word| {
            if word != UNCHANGED {
                *latest = word;
            }
            Some(*latest)
        })
    }

    /// A counter's value for a draw, unless the counter is younger than this record.
    pub(super) fn counter(&self, path: &str, draw: usize) -> Option<u64> {
        self.counters.get(path).map_or_else(|| is_zero_if_absent(path).then_some(0), |values| values.get(draw).copied())
    }

    /// Finds damage from an edit or a bad merge, such as a list too short to check every draw.
    fn damage(&self, stem: &str) -> Option<String> {
        // Blessing deletes the pictures that are no longer wanted, so a name must not reach anything else.
        let middle = self.picture.strip_prefix(stem).and_then(|rest| rest.strip_prefix('.')?.strip_suffix(".png"));
        if middle.is_none_or(|middle| middle.contains(['/', '\\']) || middle.matches('.').count() != 1) {
            return Some(format!("`{}` is not a picture of this case", self.picture));
        }
        if let Some(unknown) = self.counters.keys().find(|path| counters().all(|counter| counter.path != *path)) {
            return Some(format!("fillrate {MODEL} has no counter `{unknown}`"));
        }
        let mut lengths =
            self.counters.values().map(Vec::len).chain(Buffer::ALL.map(|buffer| self.hashes(buffer).count()));
        let draws = self.kinds().count();
        lengths
            .any(|length| length != draws)
            .then(|| format!("a frame of {} has a list of another length", units::count(draws as u64, "draw")))
    }
}

/// The counters that are kept: all but `seconds`, which follows from `cycles`.
pub(super) fn counters() -> impl Iterator<Item = &'static Counter> {
    Counter::all().iter().filter(|counter| counter.path != "seconds")
}

fn is_zero_if_absent(path: &str) -> bool {
    static PATHS: std::sync::LazyLock<std::collections::BTreeSet<&str>> =
        std::sync::LazyLock::new(|| ZERO_IF_ABSENT.split_whitespace().collect());
    PATHS.contains(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIXTURE: &str = include_str!("../../tests/fixtures/golden-1/expected/square.ron");

    fn read(text: &str) -> Result<Expectation, String> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("square.ron");
        std::fs::write(&path, text).unwrap();
        Expectation::read(&path, "square").map(Option::unwrap).map_err(|error| error.to_string())
    }

    #[test]
    fn version_1_is_read_and_written_back() {
        let expectation = read(FIXTURE).unwrap();
        let frame = &expectation.runs[0].frames[0];
        assert_eq!(frame.kinds().collect::<Vec<_>>(), ["clear", "draw", "present"]);
        assert_eq!(frame.counter("fragments.written", 1), Some(16));
        assert_eq!(expectation.text(), FIXTURE);
    }

    #[test]
    fn an_absent_counter_is_zero_unless_it_is_younger_than_the_format() {
        let frame = &read(FIXTURE).unwrap().runs[0].frames[0];
        assert_eq!(frame.counter("bytes.texture", 1), Some(0));
        assert_eq!(frame.counter("bytes.of_a_later_release", 1), None);
    }

    #[test]
    fn no_counter_of_version_1_has_been_renamed() {
        for path in ZERO_IF_ABSENT.split_whitespace() {
            assert!(counters().any(|counter| counter.path == path), "{path}");
        }
    }

    #[test]
    fn damage_is_named() {
        for (from, to, complaint) in [
            ("version: 1,", "version: 2, novelty: true,", "has version 2, and this fillrate reads only version 1"),
            ("square.tnt.0.png", "square./../../x.png", "is not a picture of this case"),
            ("square.tnt.0.png", "other.tnt.0.png", "is not a picture of this case"),
            ("\"triangles\"", "\"triangels\"", "has no counter `triangels`"),
            ("clear draw", "clear draw draw", "a frame of 4 draws has a list of another length"),
            ("model:", "<<<<<<< HEAD\nmodel:", "line 4"),
        ] {
            let error = read(&FIXTURE.replace(from, to)).unwrap_err();
            assert!(error.contains(complaint), "{error}");
        }
    }
}
