//! What changed between two JSON reports, and whether that passes a gate.

use crate::flat::plain;
use crate::table::{Table, paragraph, printable};
use crate::{counters, units};
use serde::Serialize;
use serde_json::Value;
use std::fmt;

/// The differences between two reports, run by run. It displays as a table, and serializes as JSON.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Regression {
    schema: u64,
    /// Reasons to doubt that the reports are comparable.
    pub warnings: Vec<String>,
    /// The gate, in percent.
    pub fail_above: Option<f64>,
    /// Whether something grew past it.
    pub failed: bool,
    /// The changes on each chip.
    pub runs: Vec<RunChanges>,
}

/// What changed on one chip.
#[derive(Debug, Serialize)]
pub struct RunChanges {
    /// The chip's name in the newer report.
    pub chip: String,
    /// Keys of the chip that differ.
    pub keys: Vec<Difference>,
    /// Totals that differ, by their relative change, largest first.
    pub changes: Vec<Change>,
    /// Where the runs part.
    pub first_differing_frame: Option<FrameChanges>,
}

/// A member of a report that differs.
#[derive(Debug, Serialize)]
pub struct Difference {
    /// Its dotted path.
    pub path: String,
    /// Its value in the older report.
    pub old: Value,
    /// Its value in the newer.
    pub new: Value,
}

/// A total that differs.
#[derive(Debug, Serialize)]
pub struct Change {
    /// The counter's dotted path.
    pub path: String,
    /// Its value in the older report.
    pub old: f64,
    /// Its value in the newer.
    pub new: f64,
    /// It grew past the gate.
    pub fails: bool,
}

/// A frame that differs.
#[derive(Debug, Serialize)]
pub struct FrameChanges {
    /// Its number.
    pub index: u64,
    /// The figures and hashes that differ; none if only one report has the frame.
    pub paths: Vec<String>,
}

impl Regression {
    /// These changes, which were held to the gate `fail_above`.
    pub fn new(runs: Vec<RunChanges>, fail_above: Option<f64>, warnings: Vec<String>) -> Self {
        let failed = runs.iter().flat_map(|run| &run.changes).any(|change| change.fails);
        Self { schema: crate::SCHEMA, warnings, fail_above, failed, runs }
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
        if let Some(&Change { old, new, .. }) = self.changes.iter().find(|change| change.path == "seconds") {
            let [was, is] = [old, new].map(units::milliseconds);
            writeln!(f, "The time was {was}, and is {is} ({}).", units::growth(old, new))?;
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
