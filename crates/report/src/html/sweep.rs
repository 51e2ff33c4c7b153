//! The page of a sweep: its figures against the first varied key, and its runs.

use super::grid::{Cell, Column, Grid};
use super::line_chart::{LineChart, Plot};
use crate::sweep::{Point, SweepTable};
use crate::units;
use askama::Template;

/// More lines than this cannot be told apart.
const MAX_LINES: usize = 24;
const MAX_RUNS: usize = 4000;

#[derive(Template)]
#[template(path = "sweep.html")]
struct Page {
    title: String,
    subtitle: String,
    unsound: bool,
    plots: Vec<(&'static str, LineChart)>,
    runs: Grid,
}

impl SweepTable {
    /// One self-contained page, with plots against the first varied key.
    pub fn html(&self) -> String {
        page(&self.points, self.program_time())
    }
}

fn page(all: &[Point], note: Option<&str>) -> String {
    let points = &all[..all.len().min(MAX_RUNS)];
    let none = Point::default();
    let first = points.first().unwrap_or(&none);
    let axes = Axes::new(points);

    let mut subtitle = units::count(all.len() as u64, "run");
    if all.len() > points.len() {
        subtitle += &format!("; the first {MAX_RUNS} are shown");
    }
    if axes.lines.len() > MAX_LINES {
        subtitle += &format!("; the first {MAX_LINES} of {} lines are plotted", axes.lines.len());
    }
    subtitle.extend(note.map(|note| format!(". {note}")));
    let column = |(place, title)| {
        if first.figure_columns().contains(&place) { Column::figures(title) } else { Column::words(title) }
    };
    let mut runs = Grid::new(first.headings().into_iter().enumerate().map(column)).sortable();
    for point in points {
        let number = |text: &str| text.split(' ').next()?.replace(',', "").parse().ok();
        let cell = |text: String| {
            number(&text).map_or_else(|| Cell::text(&text), |value| Cell::figure(value, |_| text.clone()))
        };
        runs.row(point.cells().into_iter().map(cell));
    }
    let rate = |point: &Point| units::ratio(1.0, point.seconds);
    let traffic = |point: &Point| Some(point.bytes / 1e6);
    let page = Page {
        title: format!("Frame rate by {}", axes.key),
        subtitle,
        unsound: all.iter().any(|point| point.unsound),
        plots: vec![
            ("Frame rate", axes.plot("Frames a second", rate, |rate| units::frame_rate(1.0 / rate))),
            ("Traffic", axes.plot("Megabytes a frame", traffic, |megabytes| units::megabytes(megabytes * 1e6))),
        ],
        runs,
    };
    page.to_string()
}

/// The runs sorted into lines, along the first varied key or else along the chips.
struct Axes<'a> {
    key: &'a str,
    stops: Vec<(f64, String)>,
    lines: Vec<(String, Vec<&'a Point>)>,
}

fn stop_of(point: &Point) -> &String {
    point.varied.first().map_or(&point.chip, |(_, value)| value)
}

impl<'a> Axes<'a> {
    fn new(points: &'a [Point]) -> Self {
        let one_log = points.iter().all(|point| point.log == points[0].log);
        let mut names: Vec<&String> = Vec::new();
        let mut lines: Vec<(String, Vec<&Point>)> = Vec::new();
        for point in points {
            if !names.contains(&stop_of(point)) {
                names.push(stop_of(point));
            }
            let log = (!one_log || point.varied.is_empty()).then(|| point.log.clone());
            let chip = point.varied.first().map(|_| point.chip.clone());
            let keys = point.varied.iter().skip(1).map(|(key, value)| format!("{key}={value}"));
            let label = log.into_iter().chain(chip).chain(keys).collect::<Vec<_>>().join(", ");
            match lines.iter_mut().find(|line| line.0 == label) {
                Some((_, members)) => members.push(point),
                None => lines.push((label, vec![point])),
            }
        }
        let numbers: Option<Vec<f64>> =
            names.iter().map(|name| name.parse().ok().filter(|x: &f64| x.is_finite())).collect();
        let places = numbers.unwrap_or_else(|| (0..names.len()).map(|place| place as f64).collect());
        let mut stops: Vec<_> = places.into_iter().zip(names.into_iter().cloned()).collect();
        stops.sort_by(|a, b| a.0.total_cmp(&b.0));
        let key = points.first().and_then(|point| point.varied.first()).map_or("chip", |(key, _)| key);
        Self { key, stops, lines }
    }

    fn plot(&self, y_title: &str, figure: fn(&Point) -> Option<f64>, show: fn(f64) -> String) -> LineChart {
        let series = self.lines.iter().take(MAX_LINES).map(|(label, members)| {
            let value = |(_, name): &(f64, String)| figure(members.iter().find(|point| stop_of(point) == name)?);
            let unsound: Vec<_> =
                members.iter().filter(|point| point.unsound).map(|point| &stop_of(point)[..]).collect();
            let label = match unsound.len() {
                0 => label.clone(),
                count if count == members.len() => units::marked(label.clone(), true),
                1..=4 => format!("{label} (UNSOUND at {})", unsound.join(", ")),
                count => format!("{label} (UNSOUND at {count} points)"),
            };
            (label, self.stops.iter().map(value).collect())
        });
        let (x_title, y_title) = (self.key.to_owned(), y_title.to_owned());
        Plot { x_title, y_title, stops: self.stops.clone(), series: series.collect(), show, ceiling: f64::INFINITY }
            .into()
    }
}
