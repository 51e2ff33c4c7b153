//! The headline figures of a sweep's runs.

use super::SweepRun;
use super::warnings::Warnings;
use crate::figures::{LOADING, NO_PROGRAM_TIME, unit_name};
use crate::table::paragraph;
use crate::{Speed, Table, units};
use fillrate_gpu::WarningKind;
use std::collections::HashMap;
use std::fmt;

const TEXTURES_FOLLOW_COLOR: &str = "At 16-bit colour the textures are 16-bit too, and at 32 they are as the log has \
    them. To rate the same textures at both depths, add --texture-bits 16 or 32.";
const DIFFERENT_FRAMES: &str = "Runs of one log are rated over different frames, since each leaves out those that are \
    unsound on its own card and in its own mode. To rate the same frames in all, choose them with --frames.";

/// The headline figures of a sweep's runs. It displays as a table for a terminal.
#[derive(Clone, Debug, Default)]
pub struct SweepTable {
    pub(crate) points: Vec<Point>,
    warnings: Warnings,
}

/// As much of a run as tables and charts show.
#[derive(Clone, Debug)]
pub(crate) struct Point {
    pub log: String,
    /// The chip's label, followed by the keys that were set for every chip.
    pub chip: String,
    pub varied: Vec<(String, String)>,
    pub host: String,
    pub size: (u32, u32),
    pub color_bits: u32,
    pub texture_bits: Option<u32>,
    pub chosen_frames: Option<String>,
    /// One frame in so many was run.
    pub sample: u64,
    /// The sampling error for people, if it is a sample.
    sampling_error: Option<String>,
    pub loading_mark: Option<&'static str>,
    pub speed: Speed,
    /// The time and the traffic of a mean rated frame.
    pub seconds: f64,
    pub bytes: f64,
    /// The card has room for the mode in every frame.
    pub fits: bool,
    pub warnings: String,
    limit: &'static str,
    frames: u64,
    unsound_frames: u64,
    /// With their number, this tells one set of rated frames from another.
    rated_triangles: u64,
}

impl SweepTable {
    /// Appends a run.
    pub fn add(&mut self, point: &SweepRun) {
        let SweepRun { log, varied, run, settings, overrides, .. } = point;
        let overflows = run.warnings.iter().any(|warning| warning.kind == WarningKind::DoesNotFit);
        self.warnings.add(point);
        self.points.push(Point {
            log: log.clone(),
            chip: if settings.is_empty() { run.label.clone() } else { format!("{},{}", run.label, point.settings()) },
            varied: varied.clone(),
            host: run.host(),
            size: run.rated.size,
            color_bits: run.rated.color_bits,
            texture_bits: point.texture_bits(),
            chosen_frames: overrides.frames.clone(),
            sample: run.sample,
            sampling_error: run.sampling_error(),
            loading_mark: run.loading_mark(),
            speed: run.speed(),
            seconds: run.rated.frame_seconds(),
            bytes: run.rated.mean(run.rated.stats.bytes.total),
            fits: !overflows || run.total.unsound_frames == 0,
            warnings: point.warnings(),
            limit: run.rated.stats.limited_by.most(),
            frames: run.total.frames,
            unsound_frames: run.total.unsound_frames,
            rated_triangles: run.rated.stats.triangles,
        });
    }

    /// Each warning once for a log, with the chips that it concerns unless that is every run.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.warnings.lines()
    }

    /// Says where the runs differ in more than what was varied: in their textures, or in the frames that are rated.
    pub fn cautions(&self) -> Vec<&'static str> {
        let Some(first) = self.points.first() else { return Vec::new() };
        let textures_follow =
            !first.varies("texture_bits") && self.points.iter().any(|point| point.texture_bits != first.texture_bits);
        let mut frames_of = HashMap::new();
        let frames_differ = self.points.iter().any(|point| {
            let left_out = point.speed.left_out.unsound;
            let frames = (left_out > 0).then_some((left_out, point.rated_triangles));
            *frames_of.entry(&point.log).or_insert(frames) != frames
        });
        [(textures_follow, TEXTURES_FOLLOW_COLOR), (frames_differ, DIFFERENT_FRAMES)]
            .into_iter()
            .filter_map(|(applies, caution)| applies.then_some(caution))
            .collect()
    }

    /// What a reader should know of all the figures.
    pub(crate) fn notes(&self) -> Vec<String> {
        let sample = self.points.iter().find(|point| point.sample > 1).map(|point| {
            format!(
                "All figures are of a sample of one frame in {}. Its error is how far the rate of all frames may be \
                 from the sample's, at 95% confidence, and the likely range includes it.",
                point.sample
            )
        });
        let loading = self.points.iter().any(|point| point.loading_mark.is_some()).then_some(LOADING);
        sample.into_iter().chain(loading.into_iter().chain(self.program_time()).map(str::to_owned)).collect()
    }

    /// Says that the program's own time is left out, if it is in every run.
    pub(crate) fn program_time(&self) -> Option<&'static str> {
        self.points.iter().all(|point| !point.speed.includes_program_time).then_some(NO_PROGRAM_TIME)
    }
}

impl Point {
    const FIGURES: [&str; 7] = [
        "Frame rate",
        "Likely range",
        "Lowest rate",
        "Mean frame",
        "Traffic a frame",
        "Limited most by",
        "Frames rated",
    ];

    pub fn varies(&self, name: &str) -> bool {
        self.varied.iter().flat_map(|(names, _)| names.split('/')).any(|varied| varied == name)
    }

    /// The names of its [`cells`](Self::cells).
    pub fn headings(&self) -> Vec<&str> {
        let varied = self.varied.iter().map(|(name, _)| &name[..]);
        ["Log", "Chip"].into_iter().chain(varied).chain(Self::FIGURES).collect()
    }

    /// The run in short, for people.
    pub fn cells(&self) -> Vec<String> {
        let rate = units::remarked(units::frame_rate(self.seconds), self.sample_mark());
        let figures = [
            units::marked(units::remarked(rate, self.loading_mark), self.speed.unsound),
            self.speed.range(),
            units::frame_rate(1.0 / self.speed.min_fps),
            units::milliseconds(self.seconds),
            units::megabytes(self.bytes),
            unit_name(self.limit).to_owned(),
            match self.unsound_frames {
                0 => self.rated_frames(),
                unsound => format!("{}, {unsound} UNSOUND", self.rated_frames()),
            },
        ];
        let values = self.varied.iter().map(|(_, value)| value.clone());
        [self.log.clone(), self.chip.clone()].into_iter().chain(values).chain(figures).collect()
    }

    /// What stands beside the rate of a sample, as in `sample, error ±1.2%`.
    pub fn sample_mark(&self) -> Option<String> {
        self.sampling_error.as_ref().map(|error| format!("sample, error {error}"))
    }

    /// As in `18 of 20`.
    pub fn rated_frames(&self) -> String {
        format!("{} of {}", self.speed.frames, self.frames)
    }

    /// The columns of those cells that hold figures.
    pub fn figure_columns(&self) -> std::ops::Range<usize> {
        2..self.varied.len() + Self::FIGURES.len()
    }
}

impl fmt::Display for SweepTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(first) = self.points.first() else { return Ok(()) };
        let mut table = Table::words().with_figures_in(first.figure_columns());
        table.row(first.headings());
        self.points.iter().for_each(|point| _ = table.row(point.cells()));
        table.fmt(f)?;
        self.notes().iter().try_for_each(|note| write!(f, "\n{}", paragraph(note)))
    }
}
