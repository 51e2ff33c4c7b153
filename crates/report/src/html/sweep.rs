//! The page of a sweep: how it was run, the data from which its script draws charts, and its runs.

use super::file_name;
use super::grid::{Cell, Column, Grid};
use crate::gallery::PAGE_BYTES;
use crate::sweep::{Point, SweepTable};
use crate::units;
use askama::Template;
use fillrate_chip::number_repeats;
use serde::Serialize;
use std::collections::HashMap;

const MAX_RUNS: usize = 4000;
/// A list of values is cut after so many.
const MAX_LISTED: usize = 12;
const MAX_WARNING_CHARACTERS: usize = 400;

#[derive(Template)]
#[template(path = "sweep.html")]
struct Page<'a> {
    title: String,
    subtitle: String,
    unsound: bool,
    conditions: Vec<(String, String)>,
    notes: Vec<String>,
    chart: &'a Chart,
    runs: Grid,
}

/// What the script is given.
#[derive(Serialize)]
struct Chart {
    /// The log, the chip, and then what was varied.
    dimensions: Vec<Dimension>,
    runs: Vec<ChartRun>,
    /// What holds for every run, so that a saved chart can stand alone.
    caption: String,
}

#[derive(Serialize)]
struct Dimension {
    name: String,
    values: Vec<String>,
}

#[derive(Serialize)]
struct ChartRun {
    /// The index of its value in each dimension.
    at: Vec<usize>,
    fps: f64,
    lowest: f64,
    milliseconds: f64,
    megabytes: f64,
    /// The ends of the likely range, as shares of the rate.
    range: [f64; 2],
    fits: bool,
    /// Says that its rate is of a sample, and gives the error of that.
    #[serde(skip_serializing_if = "Option::is_none")]
    sample: Option<String>,
    /// Says that its figures include loading.
    #[serde(skip_serializing_if = "Option::is_none")]
    loading: Option<&'static str>,
    /// Why its figures cannot be ranked with the rest; empty if they can.
    caveat: String,
}

impl SweepTable {
    /// One self-contained page, on which the reader chooses what to chart.
    pub fn html(&self) -> String {
        let mut shown = self.points.len().min(MAX_RUNS);
        loop {
            let page = self.page(shown);
            if page.len() <= PAGE_BYTES || shown == 0 {
                return page;
            }
            shown /= 2;
        }
    }

    fn page(&self, shown: usize) -> String {
        let points = without_folders(&self.points[..shown]);
        let mut subtitle = units::count(self.points.len() as u64, "run");
        if shown < self.points.len() {
            subtitle += &format!("; the first {} are shown", units::grouped(shown as f64));
        }
        let conditions = conditions(&points);
        let notes: Vec<_> = self.cautions().into_iter().map(str::to_owned).chain(self.notes()).collect();
        let chart = Chart::new(&points, &conditions, self.program_time().is_some());
        let varied: Vec<_> = chart.choices().map(|(_, dimension)| &dimension.name[..]).collect();
        let listed = chart.dimensions.iter().map(|dimension| (dimension.name.clone(), list(&dimension.values)));
        let page = Page {
            title: if varied.is_empty() { "Frame rate".into() } else { format!("Frame rate by {}", varied.join(", ")) },
            subtitle,
            unsound: points.iter().any(|point| point.speed.unsound),
            conditions: listed.chain(conditions).collect(),
            notes,
            chart: &chart,
            runs: table(&points),
        };
        page.to_string()
    }
}

/// The runs with their logs under their file names, numbered where two would be the same.
fn without_folders(points: &[Point]) -> Vec<Point> {
    let (logs, indices) = distinct(points.iter().map(|point| point.log.clone()));
    let names = number_repeats(logs.iter().map(|log| file_name(log).to_owned()));
    let rename = |(point, index): (&Point, usize)| {
        let warnings = point.warnings.replace(&point.log, &names[index]).chars().take(MAX_WARNING_CHARACTERS).collect();
        let mut point = point.clone();
        (point.log, point.warnings) = (names[index].clone(), warnings);
        point
    };
    points.iter().zip(indices).map(rename).collect()
}

/// How the logs were run, apart from what was varied.
fn conditions(points: &[Point]) -> Vec<(String, String)> {
    type Describe = fn(&Point) -> String;
    let conditions: [(&str, Describe); 5] = [
        ("size", |point| format!("{}x{}", point.size.0, point.size.1)),
        ("color_bits", |point| point.color_bits.to_string()),
        ("texture_bits", |point| match point.texture_bits {
            Some(bits) => bits.to_string(),
            None if point.varies("color_bits") => "as in the log at 32-bit colour".into(),
            None => "as in the log".into(),
        }),
        ("host", |point| point.host.clone()),
        ("frames", |point| {
            let frames = point.chosen_frames.as_deref().unwrap_or("the sound ones of steady play");
            match point.sample {
                1 => frames.to_owned(),
                every => format!("{frames}, in a sample of one in {every}"),
            }
        }),
    ];
    let fixed = conditions.into_iter().filter(|(name, _)| points.first().is_some_and(|first| !first.varies(name)));
    fixed.map(|(name, describe)| (name.to_owned(), list(&distinct(points.iter().map(describe)).0))).collect()
}

/// The different values in the order of their first use, and the index of each use among them.
fn distinct(uses: impl Iterator<Item = String>) -> (Vec<String>, Vec<usize>) {
    let (mut values, mut places) = (Vec::new(), HashMap::new());
    let place = |value: String| {
        *places.entry(value.clone()).or_insert_with(|| {
            values.push(value);
            values.len() - 1
        })
    };
    let indices = uses.map(place).collect();
    (values, indices)
}

fn list(values: &[String]) -> String {
    match values {
        [.., last] if values.len() > MAX_LISTED => format!("{}, … {last}", values[..MAX_LISTED - 1].join(", ")),
        _ => values.join(", "),
    }
}

impl Chart {
    fn new(points: &[Point], conditions: &[(String, String)], lacks_program_time: bool) -> Self {
        let varied = points.iter().take(1).flat_map(|first| &first.varied).map(|(name, _)| &name[..]);
        let value = |point: &Point, dimension: usize| match dimension {
            0 => point.log.clone(),
            1 => point.chip.clone(),
            _ => point.varied.get(dimension - 2).map(|(_, value)| value.clone()).unwrap_or_default(),
        };
        let mut runs: Vec<_> = points.iter().map(ChartRun::new).collect();
        let dimension = |(dimension, name): (usize, &str)| {
            let (values, indices) = distinct(points.iter().map(|point| value(point, dimension)));
            runs.iter_mut().zip(indices).for_each(|(run, index)| run.at.push(index));
            Dimension { name: name.to_owned(), values }
        };
        let dimensions = ["log", "chip"].into_iter().chain(varied).enumerate().map(dimension).collect();
        let conditions: Vec<_> = conditions.iter().map(|(name, value)| format!("{name}: {value}")).collect();
        let proviso = if lacks_program_time { ", without the program's own time" } else { "" };
        let caption = format!("{}. Estimated by fillrate {}{proviso}.", conditions.join("; "), crate::VERSION);
        Self { dimensions, runs, caption }
    }

    /// The dimensions in which there is something to choose, with their indices.
    fn choices(&self) -> impl Iterator<Item = (usize, &Dimension)> {
        self.dimensions.iter().enumerate().filter(|(_, dimension)| dimension.values.len() > 1)
    }

    /// As JSON that cannot end the element that holds it.
    fn json(&self) -> String {
        serde_json::to_string(self).expect("every key is a string").replace('<', "\\u003c")
    }
}

impl ChartRun {
    fn new(point: &Point) -> Self {
        let speed = &point.speed;
        let caveat = match (speed.unsound, speed.left_out.unsound) {
            (true, _) => "UNSOUND".to_owned(),
            (false, 0) => String::new(),
            (false, _) => format!("over {} frames", point.rated_frames()),
        };
        Self {
            at: Vec::new(),
            fps: speed.fps,
            lowest: speed.min_fps,
            milliseconds: point.seconds * 1e3,
            megabytes: point.bytes / 1e6,
            range: [speed.fps_low / speed.fps, speed.fps_high / speed.fps],
            fits: point.fits,
            sample: point.sample_mark(),
            loading: point.loading_mark,
            caveat,
        }
    }
}

fn table(points: &[Point]) -> Grid {
    let Some(first) = points.first() else { return Grid::default() };
    let column = |(place, title)| {
        if first.figure_columns().contains(&place) { Column::figures(title) } else { Column::words(title) }
    };
    let warned = points.iter().any(|point| !point.warnings.is_empty());
    let mut grid = Grid::new(first.headings().into_iter().chain(warned.then_some("Warnings")).enumerate().map(column));
    for point in points {
        let number = |text: &str| text.split(' ').next()?.replace(',', "").parse().ok();
        let cell = |text: String| {
            number(&text).map_or_else(|| Cell::text(&text), |value| Cell::figure(value, |_| text.clone()))
        };
        let kinds =
            point.warnings.split(" | ").filter_map(|warning| Some(warning.split_once(':')?.0.replace('_', " ")));
        let warnings = Cell::text(distinct(kinds).0.join(", ")).with_tip(point.warnings.replace(" | ", "\n"));
        grid.row(point.cells().into_iter().map(cell).chain([warnings]));
    }
    // A row is known by its chip, so that stays in sight when the table scrolls.
    grid.columns.swap(0, 1);
    grid.rows.iter_mut().for_each(|row| row.cells.swap(0, 1));
    if points.iter().all(|point| point.log == first.log) {
        grid.columns.remove(1);
        grid.rows.iter_mut().for_each(|row| _ = row.cells.remove(1));
    }
    grid.sortable()
}
