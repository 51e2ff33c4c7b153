//! The difference between two chips' frame times, shared out among their parts.

use crate::Run;
use crate::table::Table;
use crate::units::{milliseconds, signed_milliseconds};
use fillrate_chip::{Key, Value};
use serde::Serialize;
use std::fmt;

pub(crate) const METHOD: &str = "A part gains little while something else is the limit. So each is measured twice, by \
    giving the first chip the other's parts one by one in this order and in the opposite one, and the mean is shown. \
    The parts sum to the difference, and swapping the chips only flips their signs.";

/// The difference between two chips' mean frame times over the rated frames, shared out among their parts.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Breakdown {
    /// The label of the first chip.
    pub from: String,
    /// The label of the second.
    pub to: String,
    /// The first chip's mean frame time.
    pub from_seconds: f64,
    /// The second's.
    pub to_seconds: f64,
    /// The figures of either chip are unsound, so a step may also change how much work is done.
    pub unsound: bool,
    /// The frames on which the parts were measured, if those are only some of the rated ones. What the whole
    /// difference adds to theirs is spread over the parts by their size.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sample: Option<Vec<u64>>,
    /// One for each part of a chip. Their seconds sum to the difference.
    pub steps: Vec<BreakdownStep>,
}

/// What one group of the second chip's keys changes.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BreakdownStep {
    /// The group, as in `clock`.
    pub name: String,
    /// What it adds to a frame's time: the mean over two opposite orders of taking the parts.
    pub seconds: f64,
    /// The first chip's frame time, plus this step and those before it.
    pub seconds_after: f64,
    /// The keys of the group that differ.
    pub keys: Vec<KeyChange>,
}

/// A key that differs between two chips.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct KeyChange {
    /// Its path, as in `memory.mhz`.
    pub key: &'static str,
    /// Its value on the first chip.
    pub from: String,
    /// Its value on the second.
    pub to: String,
}

impl KeyChange {
    /// A change of `key` between these values.
    pub fn new(key: &'static Key, from: Value, to: Value) -> Self {
        Self { key: key.path(), from: from.to_string(), to: to.to_string() }
    }
}

impl BreakdownStep {
    /// A step that has not been measured yet.
    pub fn new(name: String, keys: Vec<KeyChange>) -> Self {
        Self { name, seconds: 0.0, seconds_after: 0.0, keys }
    }

    /// The first `most` of its changes.
    pub(crate) fn changes(&self, most: usize) -> Vec<String> {
        let named = self.keys.iter().take(most).map(|KeyChange { key, from, to }| format!("{key} {from} to {to}"));
        let rest = self.keys.len().saturating_sub(most);
        named.chain((rest > 0).then(|| format!("{rest} more"))).collect()
    }
}

impl Breakdown {
    /// These steps between two runs.
    pub fn new(from: &Run, to: &Run, steps: Vec<BreakdownStep>) -> Self {
        Self {
            from: from.label.clone(),
            to: to.label.clone(),
            from_seconds: from.rated.frame_seconds(),
            to_seconds: to.rated.frame_seconds(),
            unsound: from.is_unsound() || to.is_unsound(),
            sample: None,
            steps,
        }
    }

    /// Names the steps that matter most.
    pub(crate) fn sentence(&self) -> Option<String> {
        let moved: f64 = self.steps.iter().map(|step| step.seconds.abs()).sum();
        let mut steps: Vec<_> = self.steps.iter().filter(|step| step.seconds.abs() > 0.05 * moved).collect();
        steps.sort_by(|a, b| b.seconds.abs().total_cmp(&a.seconds.abs()));
        let clauses = steps.iter().take(3).map(|step| {
            let verb = if step.seconds < 0.0 { "saves" } else { "costs" };
            format!("{} ({verb} {})", step.name, milliseconds(step.seconds.abs()))
        });
        let clauses: Vec<_> = clauses.collect();
        let (from, to) = (&self.from, &self.to);
        let sample = self.sample.as_ref().map(|frames| {
            let count = frames.len();
            format!(" The parts were measured on a sample of {count} frames, and scaled; --sample 1 takes all.")
        });
        let (parts, sample) = (clauses.join(", then "), sample.unwrap_or_default());
        (!clauses.is_empty()).then(|| format!("From {from} to {to}, the largest part is {parts}.{sample}"))
    }
}

impl fmt::Display for Breakdown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = |seconds: f64| format!("{:.3} ms", seconds * 1e3);
        let mut table = Table::words().with_figures_in([1, 2]);
        table.row([if self.unsound { "Part by part (UNSOUND)" } else { "Part by part" }, "Change", "Frame", "Keys"]);
        table.row([&format!("  {}", self.from), "", &time(self.from_seconds)]);
        for step in &self.steps {
            let keys = if step.keys.is_empty() { "the same".to_owned() } else { step.changes(2).join(", ") };
            table.row([
                format!("  + {}", step.name),
                signed_milliseconds(step.seconds),
                time(step.seconds_after),
                keys,
            ]);
        }
        let difference = signed_milliseconds(self.to_seconds - self.from_seconds);
        table.row([format!("  = {}", self.to), difference, time(self.to_seconds)]);
        table.fmt(f)
    }
}
