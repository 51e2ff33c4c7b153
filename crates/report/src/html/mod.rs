//! Self-contained pages that work offline. Every name reaches them through a template, which escapes it.

mod charts;
mod frames;
mod grid;
mod line_chart;
mod sweep;
mod tables;

use crate::gallery::PAGE_BYTES;
use crate::{Report, Run, explanation, figures, units};
use askama::Template;
use charts::{StackedBars, WaterfallBar};
use frames::Frames;
use grid::Grid;
use line_chart::LineChart;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    log: &'a str,
    subtitle: String,
    unsound: Option<String>,
    cards: Vec<ChipPanel<'a>>,
    sentences: Vec<String>,
    waterfalls: Vec<Vec<WaterfallBar>>,
    hyperz: Option<(&'a str, Grid)>,
    sensitivities: Vec<(&'a str, Grid)>,
    frames: Frames,
    traffic: StackedBars,
    limits: StackedBars,
    times: LineChart,
    draws: Vec<Vec<(String, Grid)>>,
    summary: Vec<Grid>,
    counters: Grid,
    chips: Grid,
    warnings: Grid,
}

/// A chip at a glance.
struct ChipPanel<'a> {
    label: &'a str,
    rate: String,
    caption: String,
    facts: [Fact; 6],
}

struct Fact {
    label: &'static str,
    value: String,
    tip: &'static str,
}

impl Report {
    /// One self-contained page. It shows frames and draws if the benchmark kept pictures.
    pub fn html(&self) -> String {
        page(self)
    }
}

fn page(report: &Report) -> String {
    let (runs, galleries) = (&report.runs[..], &report.galleries[..]);
    let captions = report.verdicts.iter().map(|verdict| verdict.caption(&runs[0]));
    let captions = ["the baseline".to_owned()].into_iter().chain(captions);
    let mut page = Page {
        log: &report.log.name,
        subtitle: format!("{}, on {}", report.scope(), report.labels().collect::<Vec<_>>().join(", ")),
        unsound: report.caveat(),
        cards: runs.iter().zip(captions).map(|(run, caption)| ChipPanel::new(run, caption)).collect(),
        sentences: explanation::sentences(report),
        waterfalls: report.breakdowns.iter().map(|breakdown| charts::waterfall(breakdown, runs)).collect(),
        hyperz: report.hyperz.as_ref().map(|table| (&table.chip[..], tables::hyperz(table))),
        sensitivities: tables::sensitivities(report),
        frames: Frames::default(),
        traffic: StackedBars::traffic(runs),
        limits: StackedBars::limits(runs),
        times: charts::time_by_frame(runs),
        draws: galleries.iter().map(tables::costliest).collect(),
        summary: tables::summary(report),
        counters: tables::counters(report),
        chips: tables::chips(report),
        warnings: tables::warnings(report),
    };
    page.frames = Frames::within(PAGE_BYTES.saturating_sub(page.to_string().len()), runs, galleries);
    page.to_string()
}

impl<'a> ChipPanel<'a> {
    fn new(run: &'a Run, caption: String) -> Self {
        let totals = &run.rated;
        let fact = |label, value, tip| Fact { label, value, tip };
        Self {
            label: &run.label,
            rate: run.frame_rate(),
            caption,
            facts: [
                fact("Likely range", run.speed().range(), figures::RANGE),
                fact("Mean frame", units::milliseconds(totals.frame_seconds()), "The time that the card would take."),
                fact(
                    "Limited most by",
                    figures::unit_title(totals.stats.limited_by.most()),
                    "The unit that the others waited for longest.",
                ),
                fact(
                    "Traffic a frame",
                    units::megabytes(totals.mean(totals.stats.bytes.total)),
                    "Bytes to and from video memory.",
                ),
                fact("Bus use", run.bus_use(), figures::BUS_USE),
                fact("Overdraw", run.overdraw().unwrap_or_default(), figures::OVERDRAW),
            ],
        }
    }
}

/// A share as a CSS length.
fn percent(share: f64) -> String {
    format!("{:.2}%", 100.0 * share)
}

/// A log's name without its folders, which are the user's own business.
fn file_name(log: &str) -> &str {
    std::path::Path::new(log).file_name().and_then(|name| name.to_str()).unwrap_or(log)
}
