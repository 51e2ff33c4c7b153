//! Tidy rows of counters, as CSV or JSON Lines.

use crate::flat::{Flat, flatten};
use crate::{FrameReport, Report, csv};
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
        Self::draw_of(frame.index, cost.unsound, draw)
    }

    fn draw_of(frame: u64, unsound: bool, DrawCost { index, kind, call, stats, .. }: &DrawCost) -> Self {
        let subject = json!({"frame": frame, "draw": index, "kind": kind, "call": call, "unsound": unsound});
        Self::new(flatten(subject), stats)
    }

    fn on_chip(self, label: &str) -> Self {
        Self([("chip".to_owned(), json!(label))].into_iter().chain(self.0).collect())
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

impl Report {
    /// A row for each frame of each chip.
    pub fn frame_rows(&self) -> impl Iterator<Item = Row> {
        self.frames().map(|(label, frame)| {
            let mut row = Row::frame(frame).on_chip(label);
            row.0.insert("rated".into(), frame.rated.into());
            row
        })
    }

    /// A row for each draw of each chip, if their figures were asked for.
    pub fn draw_rows(&self) -> impl Iterator<Item = Row> {
        self.frames().flat_map(|(label, frame)| {
            frame.per_draw.iter().map(move |draw| Row::draw_of(frame.index, frame.unsound, draw).on_chip(label))
        })
    }

    fn frames(&self) -> impl Iterator<Item = (&str, &FrameReport)> {
        self.runs.iter().flat_map(|run| run.frames.iter().map(|frame| (&run.label[..], frame)))
    }
}
