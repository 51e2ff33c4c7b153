//! Time by frame. Only the lines are SVG, so that the labels keep their size at any width.

use super::percent;
use crate::{FrameReport, Run, units};
use askama::Template;
use std::fmt::Write;

/// In a longer run, each point is the slowest of several frames.
const MAX_POINTS: usize = 240;
/// Lines with no more points than this show each as a dot.
const MAX_DOTS: usize = 40;
const MAX_X_TICKS: usize = 6;

#[derive(Template)]
#[template(path = "time_chart.html")]
pub(super) struct TimeChart {
    x_title: String,
    x_ticks: Vec<Tick>,
    y_ticks: Vec<Tick>,
    lines: Vec<Line>,
    columns: Vec<Column>,
    clipped: bool,
}

struct Tick {
    at: String,
    label: String,
}

struct Line {
    label: String,
    path: String,
    dots: String,
}

/// The strip of the chart that is nearest to one point, and gives its figures when pointed at.
struct Column {
    left: String,
    width: String,
    mark: String,
    /// The first of its frames, and the slowest on any chip.
    first: u64,
    peak: u64,
    tip: String,
}

impl TimeChart {
    pub fn new(runs: &[Run]) -> Self {
        let together = runs[0].frames.len().div_ceil(MAX_POINTS).max(1);
        let peaks: Vec<Vec<_>> =
            runs.iter().map(|run| run.frames.chunks(together).filter_map(slowest).collect()).collect();
        let stops: Vec<_> = runs[0].frames.iter().step_by(together).map(|frame| frame.index).collect();
        let [first, last] = [stops.first(), stops.last()].map(|stop| stop.copied().unwrap_or(0));
        let across: Vec<_> = stops
            .iter()
            .map(|stop| units::ratio((stop - first) as f64, (last - first) as f64).unwrap_or(0.5))
            .collect();

        // A frame that is not rated may leave the chart, so that a load does not flatten the rest.
        let [rated, all] = [|run: &Run| run.rated.slowest.1, |run: &Run| run.total.slowest.1]
            .map(|slowest: fn(&Run) -> f64| 1e3 * runs.iter().map(slowest).fold(0.0, f64::max));
        let highest = all.min(2.0 * rated);
        let step = round_step(highest / 5.0);
        let steps = (highest / step).ceil().max(1.0);

        let line = |(run, peaks): (&Run, &Vec<&FrameReport>)| {
            let point = |(x, frame): (&f64, &&FrameReport)| {
                let y = 1e3 * frame.stats.seconds / (step * steps);
                format!("{:.1} {:.1}", 1000.0 * x, 1000.0 * (1.0 - y.min(100.0)))
            };
            let points: Vec<_> = across.iter().zip(peaks).map(point).collect();
            let dots = points.iter().filter(|_| points.len() <= MAX_DOTS).map(|point| format!("M{point}h0")).collect();
            let path = if points.is_empty() { String::new() } else { format!("M{}", points.join("L")) };
            Line { label: units::marked(run.label.clone(), run.is_unsound()), path, dots }
        };
        let column = |(index, &first): (usize, &u64)| {
            let here = across[index];
            let left = index.checked_sub(1).map_or(0.0, |previous| across[previous].midpoint(here));
            let right = across.get(index + 1).map_or(1.0, |next| next.midpoint(here));
            let frames: Vec<_> = peaks.iter().map(|peaks| peaks[index]).collect();
            Column {
                left: percent(left),
                width: percent(right - left),
                mark: percent(units::ratio(here - left, right - left).unwrap_or(0.0)),
                first,
                peak: slowest(frames.iter().copied()).map_or(first, |frame| frame.index),
                tip: tip(runs, &frames),
            }
        };
        let y_tick = |index: u32| {
            let label = if step >= 1.0 { units::grouped } else { units::brief };
            Tick { at: percent(f64::from(index) / steps), label: label(f64::from(index) * step) }
        };
        let x_tick = |(at, stop): (&f64, &u64)| Tick { at: percent(*at), label: stop.to_string() };
        Self {
            x_title: if together == 1 {
                "Frame".into()
            } else {
                format!("Frame; each point is the slowest of {together}")
            },
            x_ticks: across.iter().zip(&stops).step_by(stops.len().div_ceil(MAX_X_TICKS).max(1)).map(x_tick).collect(),
            y_ticks: (0..=steps as u32).map(y_tick).collect(),
            lines: runs.iter().zip(&peaks).map(line).collect(),
            columns: stops.iter().enumerate().map(column).collect(),
            clipped: all > step * steps,
        }
    }
}

/// The first of the slowest.
fn slowest<'a>(frames: impl IntoIterator<Item = &'a FrameReport>) -> Option<&'a FrameReport> {
    frames.into_iter().min_by(|a, b| b.stats.seconds.total_cmp(&a.stats.seconds))
}

/// The time of one frame on each chip.
fn tip(runs: &[Run], frames: &[&FrameReport]) -> String {
    let mut tip = format!("Frame {}{}", frames[0].index, if frames[0].rated { "" } else { ", not rated" });
    for (run, frame) in runs.iter().zip(frames) {
        write!(tip, "\n{}: {}", run.label, units::marked(units::milliseconds(frame.stats.seconds), frame.unsound)).ok();
        if frame.index != frames[0].index {
            write!(tip, " in frame {}", frame.index).ok();
        }
    }
    tip
}

/// The smallest of 1, 2 or 5 times a power of ten that is at least `rough`.
fn round_step(rough: f64) -> f64 {
    let powers = std::iter::successors(Some(1e-6), |power| Some(power * 10.0)).take(24);
    powers.flat_map(|power| [power, 2.0 * power, 5.0 * power]).find(|&step| step >= 0.999 * rough).unwrap_or(rough)
}
