//! The page of a replay or a comparison.

use super::charts::{self, StackedBars, WaterfallBar};
use super::frames::Frames;
use super::grid::Grid;
use super::time_chart::TimeChart;
use super::{file_name, percent, tables};
use crate::gallery::PAGE_BYTES;
use crate::{Report, Run, explanation, figures, ranking, units};
use askama::Template;
use fillrate_chip::{Chip, Group};

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    log: &'a str,
    subtitle: String,
    unsound: Option<String>,
    cards: Vec<Card<'a>>,
    /// Takes the place of the cards when there are many.
    ranking: Vec<Rank>,
    explanation: Explanation,
    hyperz: Option<(&'a str, Grid)>,
    sensitivities: Vec<(&'a str, Grid)>,
    frames: Frames,
    traffic: StackedBars,
    limits: StackedBars,
    times: TimeChart,
    /// For each chip, over the whole run.
    draws: Vec<Grid>,
    /// Explains their times, if some chip is a tiler.
    tiler_note: Option<&'static str>,
    summary: Vec<Grid>,
    counters: Grid,
    chips: Grid,
    warnings: Grid,
}

/// A chip at a glance.
struct Card<'a> {
    label: &'a str,
    /// Where it differs from the preset whose name it has, unless the label says so.
    changes: String,
    rate: String,
    range: String,
    caption: String,
    facts: [Fact; 7],
}

struct Fact {
    label: &'static str,
    value: String,
    tip: &'static str,
}

/// A row of the ranking. Lengths are for CSS.
struct Rank {
    /// The index of its card.
    chip: usize,
    /// Unsound runs have none.
    place: Option<usize>,
    width: String,
    range_left: String,
    range_width: String,
    explanation: Explanation,
}

#[derive(Template)]
#[template(path = "explanation.html")]
struct Explanation {
    sentences: Vec<String>,
    waterfalls: Vec<Vec<WaterfallBar>>,
}

impl Report {
    /// One self-contained page. It shows frames and draws if the benchmark kept pictures.
    pub fn html(&self) -> String {
        let mut page = Page::new(self);
        if let Some(gallery) = &self.gallery {
            page.draws = gallery.costliest.iter().map(|draws| tables::draws(&draws.0, true)).collect();
            page.frames = Frames::within(PAGE_BYTES.saturating_sub(page.to_string().len()), &self.runs, gallery);
        }
        page.to_string()
    }
}

impl<'a> Page<'a> {
    fn new(report: &'a Report) -> Self {
        let (runs, is_ranked) = (&report.runs[..], ranking::applies(report));
        let captions = report.verdicts.iter().map(|verdict| verdict.caption(&runs[0]));
        let captions = ["the baseline".to_owned()].into_iter().chain(captions);
        let chips = if is_ranked {
            units::count(runs.len() as u64, "chip")
        } else {
            Vec::from_iter(report.labels()).join(", ")
        };
        let waterfalls = report.breakdowns.iter().filter(|_| !is_ranked).map(|it| charts::waterfall(it, runs));
        Self {
            log: file_name(&report.log.name),
            subtitle: format!("{}, on {chips}", report.scope()),
            unsound: report.caveat(),
            cards: runs.iter().zip(captions).map(|(run, caption)| Card::new(run, caption)).collect(),
            ranking: if is_ranked { ranks(report) } else { Vec::new() },
            explanation: Explanation { sentences: explanation::sentences(report), waterfalls: waterfalls.collect() },
            hyperz: report.hyperz.as_ref().map(|table| (&table.chip[..], tables::hyperz(table))),
            sensitivities: tables::sensitivities(report),
            frames: Frames::default(),
            traffic: StackedBars::traffic(runs),
            limits: StackedBars::limits(runs),
            times: TimeChart::new(runs),
            draws: Vec::new(),
            tiler_note: runs.iter().any(|run| run.chip.tiler.enabled).then_some(figures::TILER_TIME),
            summary: tables::summary(report),
            counters: tables::counters(report),
            chips: tables::chips(report),
            warnings: tables::warnings(report),
        }
    }
}

fn ranks(report: &Report) -> Vec<Rank> {
    let highest = report.runs.iter().map(|run| run.speed().fps_high).fold(0.0, f64::max);
    let length = |fps: f64| percent(units::ratio(fps, highest).filter(|share| share.is_finite()).unwrap_or(0.0));
    let rank = |(place, (chip, run)): (usize, (usize, &Run))| {
        let (speed, breakdowns) = (run.speed(), report.breakdowns.iter().filter(|it| it.to == run.label));
        Rank {
            chip,
            place: (!speed.unsound).then_some(place + 1),
            width: length(speed.fps),
            range_left: length(speed.fps_low),
            range_width: length(speed.fps_high - speed.fps_low),
            explanation: Explanation {
                sentences: explanation::of_ranked(report, chip),
                waterfalls: breakdowns.map(|breakdown| charts::waterfall(breakdown, &report.runs)).collect(),
            },
        }
    };
    ranking::order(report).into_iter().enumerate().map(rank).collect()
}

impl<'a> Card<'a> {
    fn new(run: &'a Run, caption: String) -> Self {
        let (totals, range) = (&run.rated, run.speed().range());
        let limit = figures::unit_title(totals.stats.limited_by.most());
        let traffic = units::megabytes(totals.mean(totals.stats.bytes.total));
        let facts = [
            ("Likely range", range.clone(), figures::RANGE),
            ("Mean frame", units::milliseconds(totals.frame_seconds()), "The mean time of the rated frames."),
            ("Limited most by", limit, "The unit that the others waited for longest."),
            ("Traffic a frame", traffic, "Bytes to and from video memory."),
            ("Bus use", run.bus_use(), figures::BUS_USE),
            ("Overdraw", run.overdraw().unwrap_or_default(), figures::OVERDRAW),
            ("PC", run.host(), "The processor that runs the driver."),
        ];
        let facts = facts.map(|(label, value, tip)| Fact { label, value, tip });
        Self { label: &run.label, changes: changes(run), rate: run.frame_rate(), range, caption, facts }
    }
}

/// The keys of the card that were set for every chip, and so are missing from a preset's label.
fn changes(run: &Run) -> String {
    let Ok(preset) = Chip::preset(&run.chip.name) else { return String::new() };
    let changed = run.chip.values().zip(preset.values()).filter(|(ours, theirs)| ours.1 != theirs.1);
    let unnamed = changed.filter(|((key, _), _)| key.group() != Group::Host && !run.label.contains(key.path()));
    unnamed.map(|((key, value), _)| format!("{}={value}", key.path())).collect::<Vec<_>>().join(", ")
}
