//! A chart of lines. Only the lines are SVG, so that the labels keep their size at any width.

use super::percent;
use crate::units;
use askama::Template;
use std::fmt::Write;

/// Lines with no more points than this show each as a dot.
const MAX_DOTS: usize = 40;
const MAX_X_TICKS: usize = 6;

#[derive(Template)]
#[template(path = "line_chart.html")]
pub(super) struct LineChart {
    x_title: String,
    y_title: String,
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

/// The strip of the chart that is nearest to one stop, and gives its figures when pointed at.
struct Column {
    left: String,
    width: String,
    mark: String,
    tip: String,
}

/// What to plot.
pub(super) struct Plot {
    pub x_title: String,
    pub y_title: String,
    /// The places along x, ascending, each with its name.
    pub stops: Vec<(f64, String)>,
    /// Each line's label and its value at each stop.
    pub series: Vec<(String, Vec<Option<f64>>)>,
    /// A value with its unit.
    pub show: fn(f64) -> String,
    /// Values above this may leave the chart, so that a few spikes do not flatten the rest.
    pub ceiling: f64,
}

impl From<Plot> for LineChart {
    fn from(plot: Plot) -> Self {
        let [first, last] = [plot.stops.first(), plot.stops.last()].map(|stop| stop.map_or(0.0, |stop| stop.0));
        let across: Vec<f64> =
            plot.stops.iter().map(|(x, _)| units::ratio(x - first, last - first).unwrap_or(0.5)).collect();
        let highest = plot.series.iter().flat_map(|(_, values)| values).flatten().copied().fold(0.0, f64::max);
        let step = round_step(highest.min(plot.ceiling) / 5.0);
        let steps = (highest.min(plot.ceiling) / step).ceil().max(1.0);
        let top = step * steps;

        let line = |(label, values): &(String, Vec<Option<f64>>)| {
            let (mut path, mut dots) = (String::new(), String::new());
            for (x, y) in across.iter().zip(values).filter_map(|(x, y)| Some((x, (*y)? / top))) {
                let point = format!("{:.1} {:.1}", 1000.0 * x, 1000.0 * (1.0 - y.min(100.0)));
                write!(path, "{}{point}", if path.is_empty() { 'M' } else { 'L' }).ok();
                if across.len() <= MAX_DOTS {
                    write!(dots, "M{point}h0").ok();
                }
            }
            Line { label: label.clone(), path, dots }
        };
        let column = |(index, (_, name)): (usize, &(f64, String))| {
            let here = across[index];
            let left = index.checked_sub(1).map_or(0.0, |previous| across[previous].midpoint(here));
            let right = across.get(index + 1).map_or(1.0, |next| next.midpoint(here));
            let mut tip = format!("{} {name}", plot.x_title);
            for (label, values) in &plot.series {
                if let Some(value) = values[index] {
                    write!(tip, "\n{label}: {}", (plot.show)(value)).ok();
                }
            }
            let mark = percent(units::ratio(here - left, right - left).unwrap_or(0.0));
            Column { left: percent(left), width: percent(right - left), mark, tip }
        };
        let y_tick = |index: u32| {
            let label = if step >= 1.0 { units::grouped } else { units::brief };
            Tick { at: percent(f64::from(index) / steps), label: label(f64::from(index) * step) }
        };
        let x_tick = |(at, (_, name)): (&f64, &(f64, String))| Tick { at: percent(*at), label: name.clone() };
        let stride = across.len().div_ceil(MAX_X_TICKS).max(1);
        Self {
            x_ticks: across.iter().zip(&plot.stops).step_by(stride).map(x_tick).collect(),
            y_ticks: (0..=steps as u32).map(y_tick).collect(),
            lines: plot.series.iter().map(line).collect(),
            columns: plot.stops.iter().enumerate().map(column).collect(),
            clipped: highest > top,
            x_title: plot.x_title,
            y_title: plot.y_title,
        }
    }
}

/// The smallest of 1, 2 or 5 times a power of ten that is at least `rough`.
fn round_step(rough: f64) -> f64 {
    let powers = std::iter::successors(Some(1e-6), |power| Some(power * 10.0)).take(24);
    powers.flat_map(|power| [power, 2.0 * power, 5.0 * power]).find(|&step| step >= 0.999 * rough).unwrap_or(rough)
}
