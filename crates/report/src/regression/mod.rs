//! What changed between two JSON reports, and whether that passes a gate.

mod saved;

pub use saved::{Error, Saved};

use crate::flat::plain;
use crate::table::{Table, paragraph, printable};
use crate::{counters, units};
use saved::{SavedRun, differences};
use serde::Serialize;
use serde_json::Value;
use std::fmt;

/// The differences between two reports, run by run.
#[derive(Debug, Serialize)]
pub struct Regression {
    schema: u64,
    /// Reasons to doubt that the reports are comparable.
    pub warnings: Vec<String>,
    /// The gate, in percent.
    fail_above: Option<f64>,
    /// Whether something grew past it.
    pub failed: bool,
    runs: Vec<RunChanges>,
}

#[derive(Debug, Serialize)]
struct RunChanges {
    chip: String,
    /// Keys of the chip that differ.
    keys: Vec<Difference>,
    /// Totals that differ, by their relative change, largest first.
    changes: Vec<Change>,
    first_differing_frame: Option<FrameChanges>,
}

#[derive(Debug, Serialize)]
struct Difference {
    path: String,
    old: Value,
    new: Value,
}

#[derive(Debug, Serialize)]
struct Change {
    path: String,
    old: f64,
    new: f64,
    fails: bool,
}

#[derive(Debug, Serialize)]
struct FrameChanges {
    index: u64,
    /// The figures and hashes that differ; none if only one report has the frame.
    paths: Vec<String>,
}

impl Regression {
    /// Compares the runs of two reports in their order. The gate is on growth in seconds or in any client's bytes.
    pub fn new(old: &Saved, new: &Saved, fail_above: Option<f64>) -> Result<Self, Error> {
        if old.runs.len() != new.runs.len() {
            return Err(Error::UnequalRuns(old.runs.len(), new.runs.len()));
        }
        let pairs = || old.runs.iter().zip(&new.runs);
        let mut warnings: Vec<String> = Vec::new();
        for doubt in pairs().flat_map(|(old, new)| doubts(old, new)) {
            if !warnings.contains(&doubt) {
                warnings.push(doubt);
            }
        }
        let runs: Vec<_> = pairs().map(|(old, new)| RunChanges::new(old, new, fail_above)).collect();
        let failed = runs.iter().flat_map(|run| &run.changes).any(|change| change.fails);
        Ok(Self { schema: crate::SCHEMA, warnings, fail_above, failed, runs })
    }
}

fn doubts(old: &SavedRun, new: &SavedRun) -> Vec<String> {
    let mut doubts = Vec::new();
    if old.log.digest != new.log.digest {
        doubts.push(format!(
            "the reports are of different logs: {} ({}) and {} ({})",
            old.log.name, old.log.digest, new.log.name, new.log.digest
        ));
    }
    for (setting, old, new) in differences(&old.settings, &new.settings) {
        let [old, new] = [old, new].map(|value| if value.is_null() { "none".to_owned() } else { plain(&value) });
        doubts.push(format!("the reports were made with different --{}: {old} and {new}", setting.replace('_', "-")));
    }
    if old.frames.len() != new.frames.len() {
        let (old, new) = (old.frames.len(), new.frames.len());
        doubts.push(format!("the totals are over different numbers of frames: {old} and {new}"));
    }
    if old.unsound_frames > 0 || new.unsound_frames > 0 {
        doubts.push("some frames are unsound, so the totals are not the program's true figures".to_owned());
    }
    doubts
}

impl RunChanges {
    fn new(old: &SavedRun, new: &SavedRun, fail_above: Option<f64>) -> Self {
        let change = |(path, old, new): (String, Value, Value)| {
            let (old, new) = (old.as_f64()?, new.as_f64()?);
            let gated = path == "seconds" || path.starts_with("bytes.");
            let fails = gated && fail_above.is_some_and(|percent| 100.0 * (new - old) > percent * old);
            Some(Change { path, old, new, fails })
        };
        let mut changes: Vec<Change> = differences(&old.total, &new.total).into_iter().filter_map(change).collect();
        let size = |change: &Change| ((change.new - change.old) / change.old).abs();
        changes.sort_by(|a, b| size(b).total_cmp(&size(a)));

        let (old_frames, new_frames) = (old.frames_by_index(), new.frames_by_index());
        let indices: std::collections::BTreeSet<_> = old_frames.keys().chain(new_frames.keys()).collect();
        let first_differing_frame = indices.into_iter().find_map(|&index| {
            let Some((old, new)) = old_frames.get(&index).zip(new_frames.get(&index)) else {
                return Some(FrameChanges { index, paths: Vec::new() });
            };
            let paths: Vec<_> = old.differences(new).into_iter().map(|(path, ..)| path).collect();
            (!paths.is_empty()).then_some(FrameChanges { index, paths })
        });

        let keys = differences(&old.chip, &new.chip).into_iter().map(|(path, old, new)| Difference { path, old, new });
        let chip = new.chip.get("name").map(plain).unwrap_or_default();
        Self { chip, keys: keys.collect(), changes, first_differing_frame }
    }
}

impl fmt::Display for Regression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, run) in self.runs.iter().enumerate() {
            write!(f, "{}{run}", if index == 0 { "" } else { "\n" })?;
        }
        match self.fail_above {
            Some(percent) if self.failed => writeln!(f, "\nFailed: the marked totals grew by more than {percent}%."),
            Some(percent) => {
                writeln!(f, "\nPassed: neither the time nor any client's bytes grew by more than {percent}%.")
            }
            None => Ok(()),
        }
    }
}

impl fmt::Display for RunChanges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// Names that a sentence lists before it only counts the rest.
        const NAMED: usize = 6;
        let some_of = |names: Vec<String>| match names.len().checked_sub(NAMED + 1) {
            Some(rest) => format!("{} and {} more", names[..NAMED].join(", "), rest + 1),
            None => names.join(", "),
        };

        let chip = printable(&self.chip);
        match (self.changes.len(), &self.first_differing_frame) {
            (0, None) => writeln!(f, "{chip}: no figure changed.")?,
            (changed, _) => writeln!(f, "{chip}: {} changed.", units::count(changed as u64, "total"))?,
        }
        if !self.keys.is_empty() {
            let keys =
                self.keys.iter().map(|key| format!("{} from {} to {}", key.path, plain(&key.old), plain(&key.new)));
            f.write_str(&paragraph(&format!("The chip changed: {}.", some_of(keys.collect()))))?;
        }
        match &self.first_differing_frame {
            Some(FrameChanges { index, paths }) if paths.is_empty() => {
                writeln!(f, "The first frame that differs is {index}, which only one report has.")?;
            }
            Some(FrameChanges { index, paths }) => {
                let mut paths = paths.clone();
                paths.sort_by_key(|path| !path.ends_with("_hash"));
                f.write_str(&paragraph(&format!("The first frame that differs is {index}, in {}.", some_of(paths))))?;
            }
            None => {}
        }
        if self.changes.is_empty() {
            return Ok(());
        }
        let mut table = Table::words().with_figures_in([1, 2, 4]);
        table.row(["Total", "Old", "New", "Unit", "Change"]);
        for Change { path, old, new, fails } in &self.changes {
            let figure = |value: f64| if value.fract() == 0.0 { units::grouped(value) } else { format!("{value:.6}") };
            let unit = counters::find(path).map_or("", |counter| counter.unit);
            let mark = if *fails { "FAIL" } else { "" };
            table.row([path, &figure(*old), &figure(*new), unit, &units::growth(*old, *new), mark]);
        }
        write!(f, "\n{table}")
    }
}
