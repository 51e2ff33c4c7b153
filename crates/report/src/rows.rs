//! Tidy rows of counters, as CSV or JSON Lines.

use crate::flat::{Flat, flatten};
use crate::{FrameReport, csv};
use fillrate_gpu::{DrawCost, Frame, FrameCost, Stats};
use serde_json::{Value, json};

/// How rows are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Comma-separated values, under a line of names.
    Csv,
    /// A JSON object on each line.
    JsonLines,
}

/// Named values: what the row is of, then the counters under their dotted paths.
#[derive(Debug)]
pub struct Row(pub(crate) Flat);

impl Row {
    pub(crate) fn new(subject: Flat, stats: &Stats) -> Self {
        Self(subject.into_iter().chain(flatten(stats)).collect())
    }

    /// The row of a frame.
    pub fn frame(frame: &FrameReport) -> Self {
        let mut row = Self::new(flatten(json!({"frame": frame.index, "unsound": frame.unsound})), &frame.stats);
        row.0.insert("loading".into(), frame.loading.into());
        row
    }

    /// The row of one of a frame's draws.
    pub fn draw(frame: &Frame, cost: &FrameCost, draw: &DrawCost) -> Self {
        let DrawCost { index, kind, call, stats, .. } = draw;
        let subject = json!({"frame": frame.index, "draw": index, "kind": kind, "call": call, "unsound": cost.unsound});
        Self::new(flatten(subject), stats)
    }

    /// Its line, under the line of names if this is the `first` row and the format has one.
    pub fn line(&self, format: Format, first: bool) -> Vec<u8> {
        match format {
            Format::Csv if first => [csv::header(self.0.keys()), csv::line(self.0.values())].concat(),
            Format::Csv => csv::line(self.0.values()),
            Format::JsonLines => format!("{}\n", Value::Object(self.0.clone())).into_bytes(),
        }
    }
}
