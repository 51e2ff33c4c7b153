//! The charts of a report: traffic and time as stacked bars, and the breakdown as a waterfall.

use super::percent;
use crate::units::{self, megabytes, milliseconds};
use crate::{Breakdown, Run, counters, figures};
use askama::Template;
use fillrate_gpu::Counter;

#[derive(Template)]
#[template(path = "stacked_bars.html")]
pub(super) struct StackedBars {
    /// The CSS class of a colour, less its number.
    palette: &'static str,
    bars: Vec<Bar>,
    legend: Vec<LegendKey>,
}

struct Bar {
    label: String,
    total: String,
    width: String,
    parts: Vec<Part>,
}

struct Part {
    color: usize,
    width: String,
    tip: String,
}

struct LegendKey {
    color: usize,
    label: String,
    tip: &'static str,
}

impl StackedBars {
    pub fn traffic(runs: &[Run]) -> Self {
        let parts = counters::parts_of("bytes").map(|(name, counter)| (counters::title(name), counter));
        Self::new(runs, "client", parts.collect(), |run| run.rated.mean(run.rated.stats.bytes.total), megabytes)
    }

    pub fn limits(runs: &[Run]) -> Self {
        let parts = counters::parts_of("limited_by").map(|(name, counter)| (figures::unit_title(name), counter));
        Self::new(runs, "unit", parts.collect(), |run| run.rated.frame_seconds(), milliseconds)
    }

    /// A bar as long as `whole` for each run, divided as the counters of `parts` are.
    fn new(
        runs: &[Run],
        palette: &'static str,
        parts: Vec<(String, &Counter)>,
        whole: fn(&Run) -> f64,
        show: fn(f64) -> String,
    ) -> Self {
        let longest = runs.iter().map(whole).fold(0.0, f64::max);
        let parts_in = |runs: &[Run]| {
            let used = |counter: &Counter| runs.iter().any(|run| counter.value(&run.rated.stats) > 0.0);
            parts.iter().enumerate().filter(|(_, (_, counter))| used(counter)).collect::<Vec<_>>()
        };
        let bar = |run: &Run| {
            let sum: f64 = parts.iter().map(|(_, counter)| counter.value(&run.rated.stats)).sum();
            let part = |(color, (title, counter)): (usize, &(String, &Counter))| {
                let share = counter.value(&run.rated.stats) / sum;
                let tip =
                    format!("{title}: {}, {}\n{}", show(share * whole(run)), units::share(share, 1.0), counter.meaning);
                Part { color, width: percent(share), tip }
            };
            Bar {
                label: run.label.clone(),
                total: format!("{} a frame", show(whole(run))),
                width: percent(units::ratio(whole(run), longest).unwrap_or(0.0)),
                parts: parts_in(std::slice::from_ref(run)).into_iter().map(part).collect(),
            }
        };
        let key = |(color, (title, counter)): (usize, &(String, &Counter))| LegendKey {
            color,
            label: title.clone(),
            tip: counter.meaning,
        };
        Self { palette, bars: runs.iter().map(bar).collect(), legend: parts_in(runs).into_iter().map(key).collect() }
    }
}

/// One bar of the waterfall.
pub(super) struct WaterfallBar {
    pub class: String,
    pub label: String,
    pub left: String,
    pub width: String,
    pub figure: String,
    pub tip: String,
}

pub(super) fn waterfall(breakdown: &Breakdown, runs: &[Run]) -> Vec<WaterfallBar> {
    let longest = breakdown.steps.iter().map(|step| step.seconds_after).fold(breakdown.from_seconds, f64::max);
    let length = |seconds: f64| percent(units::ratio(seconds, longest).unwrap_or(0.0));
    let end = |label: &str, seconds| WaterfallBar {
        class: format!("series{}", runs.iter().position(|run| run.label == label).unwrap_or(0) % 8),
        label: label.to_owned(),
        left: length(0.0),
        width: length(seconds),
        figure: format!("{:.3} ms", seconds * 1e3),
        tip: String::new(),
    };
    let steps = breakdown.steps.iter().filter(|step| !step.keys.is_empty()).map(|step| WaterfallBar {
        class: if step.seconds > 0.0 { "loss" } else { "gain" }.to_owned(),
        label: step.name.clone(),
        left: length(step.seconds_after - step.seconds.max(0.0)),
        width: length(step.seconds.abs()),
        figure: units::signed_milliseconds(step.seconds),
        tip: step.changes(usize::MAX).join("\n"),
    });
    let (first, last) = (end(&breakdown.from, breakdown.from_seconds), end(&breakdown.to, breakdown.to_seconds));
    [first].into_iter().chain(steps).chain([last]).collect()
}
