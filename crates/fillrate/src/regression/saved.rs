//! Reads a JSON report back. Counters are taken by name, so a report with more or fewer than today's still compares.

use crate::Error;
use encoding_rs_io::DecodeReaderBytes;
use fillrate_report::flat::{Flat, flatten};
use fillrate_report::regression::Difference;
use fillrate_report::{LogId, SCHEMA};
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// The longest report, which is held in memory while it is read.
const MAX_BYTES: u64 = 1 << 30;

/// A [`Report`](crate::Report) that was written as JSON, read back to be compared with another.
#[derive(Debug)]
pub struct SavedReport {
    pub(super) runs: Vec<SavedRun>,
}

#[derive(Debug, Deserialize)]
pub(super) struct SavedRun {
    pub log: LogId,
    #[serde(default, deserialize_with = "flat")]
    pub settings: Flat,
    #[serde(deserialize_with = "flat")]
    pub chip: Flat,
    #[serde(default)]
    pub unsound_frames: u64,
    #[serde(deserialize_with = "flat")]
    pub total: Flat,
    pub frames: Vec<SavedFrame>,
}

/// A frame is kept as one line of JSON, which takes a tenth of the memory of its tree.
#[derive(Debug, Deserialize)]
#[serde(from = "FrameMembers")]
pub(super) struct SavedFrame {
    pub index: u64,
    figures: String,
}

#[derive(Deserialize)]
struct FrameMembers {
    index: u64,
    #[serde(default, rename = "per_draw")]
    _draws: IgnoredAny,
    #[serde(flatten)]
    figures: Flat,
}

impl From<FrameMembers> for SavedFrame {
    fn from(members: FrameMembers) -> Self {
        Self { index: members.index, figures: Value::Object(members.figures).to_string() }
    }
}

impl SavedFrame {
    /// The figures that both frames have and that differ.
    pub fn differences(&self, new: &Self) -> Vec<Difference> {
        if self.figures == new.figures {
            return Vec::new();
        }
        let parse = |frame: &Self| flatten(serde_json::from_str::<Value>(&frame.figures).unwrap_or_default());
        differences(&parse(self), &parse(new))
    }
}

/// The members that both have and that differ.
pub(super) fn differences(old: &Flat, new: &Flat) -> Vec<Difference> {
    // Other tools write 2.0 as 2.
    let same = |a: &Value, b: &Value| a == b || (a.is_f64() || b.is_f64()) && a.as_f64() == b.as_f64();
    let pairs = old.iter().filter_map(|(path, old)| Some((path, old, new.get(path)?)));
    pairs
        .filter(|(_, old, new)| !same(old, new))
        .map(|(path, old, new)| Difference { path: path.clone(), old: old.clone(), new: new.clone() })
        .collect()
}

fn flat<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Flat, D::Error> {
    Flat::deserialize(deserializer).map(flatten)
}

/// A file's length is known at once, and a pipe's only by reading it.
fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let unreadable = |cause| Error::Read { path: path.to_owned(), cause };
    let (file, mut bytes) = (File::open(path).map_err(unreadable)?, Vec::new());
    let fits = file.metadata().map_err(unreadable)?.len() <= MAX_BYTES
        && DecodeReaderBytes::new(file).take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64
            <= MAX_BYTES;
    let too_long = || {
        let advice = "make it of fewer frames, or without the figures of draws";
        Error::malformed(path, format!("it is past the limit of {} MiB for a report: {advice}", MAX_BYTES >> 20))
    };
    fits.then_some(bytes).ok_or_else(too_long)
}

impl SavedReport {
    /// Reads a report.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Outline {
            schema: u64,
            runs: Option<IgnoredAny>,
        }
        #[derive(Deserialize)]
        struct Comparison {
            runs: Vec<SavedRun>,
        }

        let path = path.as_ref();
        let json = &read(path)?;
        let refuse = |why: &dyn ToString| Error::NotAReport { path: path.to_owned(), cause: why.to_string() };
        let outline: Outline = serde_json::from_slice(json).map_err(|why| refuse(&why))?;
        if outline.schema > SCHEMA {
            let message =
                format!("it has schema {}, and this fillrate reads schema {SCHEMA}: upgrade it", outline.schema);
            return Err(Error::malformed(path, message));
        }
        let runs = match outline.runs {
            Some(_) => serde_json::from_slice(json).map(|comparison: Comparison| comparison.runs),
            None => serde_json::from_slice(json).map(|run| vec![run]),
        };
        let runs = runs.map_err(|why| refuse(&why))?;
        // A gate must not pass because there was nothing to check.
        let has_totals = |run: &SavedRun| {
            ["seconds", "bytes.total"].iter().all(|path| run.total.get(*path).is_some_and(Value::is_number))
        };
        if runs.is_empty() || !runs.iter().all(has_totals) {
            return Err(refuse(&"it lacks `total.seconds` or `total.bytes`"));
        }
        Ok(Self { runs })
    }
}

impl SavedRun {
    pub fn frames_by_index(&self) -> BTreeMap<u64, &SavedFrame> {
        self.frames.iter().map(|frame| (frame.index, frame)).collect()
    }
}
