//! The tables of a report.

use super::file_name;
use super::grid::{Cell, Column, Grid};
use crate::gallery::{ListedDraw, PicturedFrame};
use crate::units::{self, NO_FIGURE};
use crate::{HyperZTable, Report, Sensitivity, counters, figures};
use fillrate_chip::{Constant, Definition, Key, Origin};
use fillrate_gpu::{Counter, Stats};

const MAX_WARNINGS: usize = 200;
const MAX_WARNING_CHARACTERS: usize = 500;

pub(super) fn summary(report: &Report) -> Vec<Grid> {
    let grid = |section: figures::Section| {
        let mut grid = Grid::by_chip(section.title, report.labels());
        for row in section.rows {
            let label = Cell::text(row.label.trim_start()).with_tip(row.meaning);
            let cells = [label].into_iter().chain(row.cells.into_iter().map(Cell::text));
            grid.row(cells).class = row.label.starts_with(' ').then_some("part");
        }
        grid
    };
    figures::sections(&report.runs).into_iter().map(grid).collect()
}

pub(super) fn counters(report: &Report) -> Grid {
    let mut grid = Grid::by_chip("Counter", report.labels());
    grid.columns.extend(["Unit", "Meaning"].map(Column::words));
    for counter in Counter::all() {
        let means = report.runs.iter().map(|run| counter.value(&run.rated.stats) / run.rated.frames.max(1) as f64);
        let means = means.map(|mean| Cell::text(units::brief(mean)));
        grid.row(
            [Cell::text(counter.path)].into_iter().chain(means).chain([counter.unit, counter.meaning].map(Cell::text)),
        );
    }
    grid
}

pub(super) fn chips(report: &Report) -> Grid {
    let mut grid = Grid::by_chip("Key", report.labels());
    grid.columns.push(Column::words("Meaning"));
    let definitions: Vec<_> = report.runs.iter().map(|run| Definition::of(&run.chip)).collect();
    let mut chips: Vec<_> = definitions.iter().map(Definition::constants).collect();
    for key in Key::all() {
        let constants: Vec<_> = chips.iter_mut().filter_map(Iterator::next).collect();
        let cells = constants.iter().map(|&Constant { value, origin, source, .. }| {
            let mark = match origin {
                Origin::Assumed => " (guess)",
                Origin::Fitted => " (fitted)",
                _ => "",
            };
            Cell::text(format!("{value}{mark}")).with_tip(format!("{origin}: {source}"))
        });
        let row = grid.row([Cell::text(key.path())].into_iter().chain(cells).chain([Cell::text(key.meaning())]));
        row.class = constants.iter().any(|constant| constant.value != constants[0].value).then_some("marked");
    }
    grid
}

pub(super) fn warnings(report: &Report) -> Grid {
    let mut grid = Grid::new([
        Column::words("Chips"),
        Column::figures("Count"),
        Column::words("First in"),
        Column::words("Warning"),
    ]);
    let mut warnings = report.warnings();
    warnings.sort_by_key(|(_, warning)| !warning.unsound);
    for (chips, warning) in warnings.iter().take(MAX_WARNINGS) {
        let message = warning.message.replace(&report.log.name, file_name(&report.log.name));
        let message = message.chars().take(MAX_WARNING_CHARACTERS).collect();
        let cells =
            [chips.clone().unwrap_or("all".to_owned()), units::grouped(warning.count as f64), warning.place(), message];
        grid.row(cells.map(Cell::text)).class = warning.unsound.then_some("marked");
    }
    if warnings.len() > MAX_WARNINGS {
        let rest = format!("{} more are in the JSON report.", warnings.len() - MAX_WARNINGS);
        grid.row(["", "", "", &rest].map(Cell::text));
    }
    grid
}

pub(super) fn hyperz(table: &HyperZTable) -> Grid {
    let column =
        |(place, title)| if place < HyperZTable::SWITCHES { Column::words(title) } else { Column::figures(title) };
    let mut grid = Grid::new(HyperZTable::HEADINGS.into_iter().enumerate().map(column));
    table.cells().for_each(|cells| _ = grid.row(cells.into_iter().map(Cell::text)));
    grid
}

/// For each chip that has any, the assumed constants that matter.
pub(super) fn sensitivities(report: &Report) -> Vec<(&str, Grid)> {
    let column = |(place, title)| {
        if Sensitivity::FIGURES.contains(&place) { Column::figures(title) } else { Column::words(title) }
    };
    let tables = report.sensitivities().map(|(run, sensitivity)| {
        let mut grid = Grid::new(Sensitivity::HEADINGS.into_iter().enumerate().map(column));
        sensitivity.cells(run).into_iter().for_each(|cells| _ = grid.row(cells.map(Cell::text)));
        (&run.label[..], grid)
    });
    tables.filter(|(_, grid)| !grid.rows.is_empty()).collect()
}

/// The costliest draws of a frame on each chip.
pub(super) fn draws_of(frame: &PicturedFrame) -> Vec<Grid> {
    frame.chips.iter().map(|chip| draws(&chip.draws, false).selectable()).collect()
}

/// A table of draws, with their frames if they are of several.
pub(super) fn draws(draws: &[ListedDraw], with_frames: bool) -> Grid {
    type Figure = (&'static str, &'static str, fn(&Stats) -> f64, fn(f64) -> String);
    let meaning = |path| counters::named(path).meaning;
    let figures: [Figure; 7] = [
        ("Time", "From the end of the command before it to its own end.", |it| it.seconds, units::milliseconds),
        ("Triangles", meaning("triangles"), |it| it.triangles as f64, units::grouped),
        ("Fragments", meaning("fragments.rasterized"), |it| it.fragments.rasterized as f64, units::grouped),
        ("Rejected", figures::REJECTED, |it| figures::rejected(it) as f64, units::grouped),
        ("Written", meaning("fragments.written"), |it| it.fragments.written as f64, units::grouped),
        ("Texture", meaning("bytes.texture"), |it| it.bytes.texture as f64, units::megabytes),
        ("All traffic", meaning("bytes.total"), |it| it.bytes.total as f64, units::megabytes),
    ];
    let skipped = usize::from(!with_frames);
    let subject =
        ["Frame", "Draw", "Call"].map(Column::figures).into_iter().chain(["Kind", "Limited by"].map(Column::words));
    let columns = figures.iter().map(|&(title, meaning, ..)| Column::figures(title).with_tip(meaning));
    let mut grid = Grid::new(subject.skip(skipped).chain(columns)).sortable();

    for ListedDraw { frame, cost, mark } in draws {
        let call = cost.call.map_or(NO_FIGURE.to_owned(), |call| call.to_string());
        let limit = figures::unit_title(cost.stats.limited_by.most());
        let subject = [frame.to_string(), cost.index.to_string(), call, cost.kind.to_string(), limit];
        let cells = figures.iter().map(|(_, _, value, show)| Cell::figure(value(&cost.stats), show));
        let row = grid.row(subject.map(Cell::text).into_iter().skip(skipped).chain(cells));
        row.data.extend(mark.iter().flat_map(|mark| [("box", mark.view_box.clone()), ("path", mark.path.clone())]));
    }
    grid
}
