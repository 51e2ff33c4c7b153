//! The results of a sweep: one run for each log, chip and combination of the varied keys.

use crate::figures::{NO_PROGRAM_TIME, unit_name};
use crate::flat::Flat;
use crate::rows::Row;
use crate::table::paragraph;
use crate::{Phase, Run, Table, units};
use serde_json::{Value, json};
use std::fmt;

/// How many warnings a row spells out.
const MAX_WARNINGS: usize = 10;

/// One run of a sweep.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SweepRun {
    /// The log's name.
    pub log: String,
    /// Each varied key and its value.
    pub varied: Vec<(String, String)>,
    /// Its figures. The label is that of the chip before any key was varied.
    pub run: Run,
    /// Remarks on the log, such as that it lacks some chosen frames.
    pub notes: Vec<String>,
}

impl SweepRun {
    /// A run of a log that has these phases.
    pub fn new(log: &str, varied: Vec<(String, String)>, run: Run, phases: &[Phase]) -> Self {
        let mixed = (!phases.is_empty()).then(|| {
            let phases = Phase::list(phases, Phase::to_string).join("; ");
            format!("{log} has plainly different phases, which its figures mix: {phases}")
        });
        Self { log: log.to_owned(), varied, run, notes: mixed.into_iter().collect() }
    }

    /// Its row: log, chip, the varied keys, frames and their rate, the totals, then the mode and the warnings.
    pub fn row(&self) -> Row {
        let (run, speed) = (&self.run, self.run.speed());
        let mut subject = Flat::from_iter([("log".into(), json!(self.log)), ("chip".into(), json!(run.label))]);
        for (key, value) in &self.varied {
            subject.insert(key.clone(), serde_json::from_str(value).unwrap_or_else(|_| Value::from(&value[..])));
        }
        let named = |(name, value): (&str, Value)| (name.to_owned(), value);
        let (frames, unsound_frames) = (json!(run.total.frames), json!(run.total.unsound_frames));
        subject.extend([("frames", frames), ("unsound_frames", unsound_frames), ("fps", json!(speed.fps))].map(named));
        let mut row = Row::new(subject, &run.total.stats);
        let later = [
            ("size", json!(format!("{}x{}", run.rated.size.0, run.rated.size.1))),
            ("color_bits", json!(run.rated.color_bits)),
            ("fps_low", json!(speed.fps_low)),
            ("fps_high", json!(speed.fps_high)),
            ("min_fps", json!(speed.min_fps)),
            ("rated_frames", json!(speed.frames)),
            ("unsound", json!(speed.unsound)),
            ("warnings", json!(self.warnings())),
        ];
        row.0.extend(later.map(named));
        row.0.extend(run.chip.on_chip_bits().parts().map(|(part, bits)| (format!("on_chip_bits.{part}"), json!(bits))));
        row
    }

    /// Its warnings on one line, the unsound ones first.
    fn warnings(&self) -> String {
        let mut warnings: Vec<_> = self.run.warnings.iter().collect();
        warnings.sort_by_key(|warning| !warning.unsound);
        let rest = warnings.len().saturating_sub(MAX_WARNINGS);
        let listed = warnings.iter().take(MAX_WARNINGS).map(|warning| format!("{}: {}", warning.kind, warning.message));
        let listed: Vec<_> = listed.chain((rest > 0).then(|| format!("{rest} more"))).collect();
        listed.join(" | ").replace(char::is_control, " ")
    }
}

/// The headline figures of a sweep's runs. It displays as a table for a terminal.
#[derive(Clone, Debug, Default)]
pub struct SweepTable {
    pub(crate) points: Vec<Point>,
}

/// As much of a run as tables and plots show.
#[derive(Clone, Debug, Default)]
pub(crate) struct Point {
    pub log: String,
    pub chip: String,
    pub varied: Vec<(String, String)>,
    /// The time and the traffic of a mean rated frame.
    pub seconds: f64,
    pub bytes: f64,
    pub unsound: bool,
    includes_program_time: bool,
    range: String,
    limit: &'static str,
    rated_frames: u64,
    frames: u64,
    unsound_frames: u64,
}

impl SweepTable {
    /// Appends a run.
    pub fn add(&mut self, SweepRun { log, varied, run, .. }: &SweepRun) {
        self.points.push(Point {
            log: log.clone(),
            chip: run.label.clone(),
            varied: varied.clone(),
            seconds: run.rated.frame_seconds(),
            bytes: run.rated.mean(run.rated.stats.bytes.total),
            unsound: run.is_unsound(),
            includes_program_time: run.speed().includes_program_time,
            range: run.speed().range(),
            limit: run.rated.stats.limited_by.most(),
            rated_frames: run.rated.frames,
            frames: run.total.frames,
            unsound_frames: run.total.unsound_frames,
        });
    }

    /// Says that the program's own time is left out, if it is in every run.
    pub(crate) fn program_time(&self) -> Option<&'static str> {
        self.points.iter().all(|point| !point.includes_program_time).then_some(NO_PROGRAM_TIME)
    }
}

impl Point {
    /// The names of its [`cells`](Self::cells).
    pub fn headings(&self) -> Vec<&str> {
        let keys = self.varied.iter().map(|(key, _)| &key[..]);
        let figures =
            ["Frame rate", "Likely range", "Mean frame", "Traffic a frame", "Limited most by", "Frames rated"];
        ["Log", "Chip"].into_iter().chain(keys).chain(figures).collect()
    }

    /// The run in short, for people.
    pub fn cells(&self) -> Vec<String> {
        let unsound = (self.unsound_frames > 0).then(|| format!(", {} UNSOUND", self.unsound_frames));
        let figures = [
            units::marked(units::frame_rate(self.seconds), self.unsound),
            self.range.clone(),
            units::milliseconds(self.seconds),
            units::megabytes(self.bytes),
            unit_name(self.limit).to_owned(),
            format!("{} of {}{}", self.rated_frames, self.frames, unsound.unwrap_or_default()),
        ];
        let values = self.varied.iter().map(|(_, value)| value.clone());
        [self.log.clone(), self.chip.clone()].into_iter().chain(values).chain(figures).collect()
    }

    /// The columns of those cells that hold figures.
    pub fn figure_columns(&self) -> std::ops::Range<usize> {
        2..self.varied.len() + 6
    }
}

impl fmt::Display for SweepTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(first) = self.points.first() else { return Ok(()) };
        let mut table = Table::words().with_figures_in(first.figure_columns());
        table.row(first.headings());
        self.points.iter().for_each(|point| _ = table.row(point.cells()));
        table.fmt(f)?;
        self.program_time().map_or(Ok(()), |note| write!(f, "\n{}", paragraph(note)))
    }
}
