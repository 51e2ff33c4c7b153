//! Compares two saved JSON reports, and holds their totals to a gate.

mod saved;

pub use saved::SavedReport;

use crate::{Error, Result};
use fillrate_report::flat::plain;
use fillrate_report::regression::{Change, Difference, FrameChanges, Regression, RunChanges};
use fillrate_report::units;
use saved::{SavedRun, differences};
use std::collections::BTreeSet;

impl SavedReport {
    /// What changed from this report to a newer one, run by run in their order.
    ///
    /// It fails the gate if the time or any client's bytes grew by more than `fail_above` percent.
    pub fn compare(&self, new: &Self, fail_above: Option<f64>) -> Result<Regression> {
        if self.runs.len() != new.runs.len() {
            let (old, new) = (units::count(self.runs.len() as u64, "chip"), new.runs.len());
            return Err(Error::Invalid(format!(
                "the old report is of {old} and the new one of {new}: make both with the same chips"
            )));
        }
        let pairs = || self.runs.iter().zip(&new.runs);
        let mut warnings = Vec::new();
        for warning in pairs().flat_map(|(old, new)| mismatches(old, new)) {
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
        Ok(Regression::new(pairs().map(|(old, new)| changes(old, new, fail_above)).collect(), fail_above, warnings))
    }
}

/// The reasons why two runs may not be comparable.
fn mismatches(old: &SavedRun, new: &SavedRun) -> Vec<String> {
    let mut reasons = Vec::new();
    if old.log.digest != new.log.digest {
        reasons.push(format!(
            "the reports are of different logs: {} ({}) and {} ({})",
            old.log.name, old.log.digest, new.log.name, new.log.digest
        ));
    }
    for Difference { path, old, new } in differences(&old.settings, &new.settings) {
        let [old, new] = [old, new].map(|value| if value.is_null() { "none".to_owned() } else { plain(&value) });
        reasons.push(format!("the reports were made with different settings of `{path}`: {old} and {new}"));
    }
    if old.frames.len() != new.frames.len() {
        let (old, new) = (old.frames.len(), new.frames.len());
        reasons.push(format!("the totals are over different numbers of frames: {old} and {new}"));
    }
    if old.unsound_frames > 0 || new.unsound_frames > 0 {
        reasons.push("some frames are unsound, so the totals are not the program's true figures".to_owned());
    }
    reasons
}

fn changes(old: &SavedRun, new: &SavedRun, fail_above: Option<f64>) -> RunChanges {
    let change = |Difference { path, old, new }| {
        let (old, new) = (old.as_f64()?, new.as_f64()?);
        let gated = path == "seconds" || path.starts_with("bytes.");
        let fails = gated && fail_above.is_some_and(|percent| 100.0 * (new - old) > percent * old);
        Some(Change { path, old, new, fails })
    };
    let mut changes: Vec<Change> = differences(&old.total, &new.total).into_iter().filter_map(change).collect();
    let size = |change: &Change| ((change.new - change.old) / change.old).abs();
    changes.sort_by(|a, b| size(b).total_cmp(&size(a)));
    RunChanges {
        chip: new.chip.get("name").map(plain).unwrap_or_default(),
        keys: differences(&old.chip, &new.chip),
        changes,
        first_differing_frame: first_differing_frame(old, new),
    }
}

fn first_differing_frame(old: &SavedRun, new: &SavedRun) -> Option<FrameChanges> {
    let (old, new) = (old.frames_by_index(), new.frames_by_index());
    let indices: BTreeSet<_> = old.keys().chain(new.keys()).collect();
    indices.into_iter().find_map(|&index| {
        let Some((old, new)) = old.get(&index).zip(new.get(&index)) else {
            return Some(FrameChanges { index, paths: Vec::new() });
        };
        let paths: Vec<_> = old.differences(new).into_iter().map(|difference| difference.path).collect();
        (!paths.is_empty()).then_some(FrameChanges { index, paths })
    })
}
