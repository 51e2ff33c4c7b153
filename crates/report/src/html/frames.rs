//! The frames of a page: as many of the gallery's as fit its size.

use super::grid::Grid;
use super::tables;
use crate::gallery::{ChipFrame, Difference, Gallery, PicturedFrame, Sheet, VISIBLE_STEP};
use crate::picture::View;
use crate::{Run, figures, units};
use base64::prelude::{BASE64_STANDARD, Engine};

/// What the markup round one picture takes at most, its share of a legend included, besides the copies of labels.
const MARKUP_BYTES: usize = 2000;
/// Two copies of a label, with the longest escape in HTML for every character.
const LABEL_BYTES_A_CHARACTER: usize = 10;

#[derive(Default)]
pub(super) struct Frames {
    /// By their numbers.
    pub shown: Vec<ShownFrame>,
    /// The one that the page opens at.
    pub first: u64,
}

pub(super) struct ShownFrame {
    pub index: u64,
    /// Why it is of interest, in a word.
    pub tag: &'static str,
    pub size: (u32, u32),
    pub views: Vec<ShownView>,
    /// For each chip.
    pub draws: Vec<Grid>,
}

/// One view of one frame, on every chip.
pub(super) struct ShownView {
    pub view: View,
    /// Says how it is reduced, if it is.
    pub reduction: String,
    pub pictures: Vec<ShownPicture>,
    /// The chips whose colour the page's script sets against the first's.
    pub differences: Vec<ShownDifference>,
    /// Labels and CSS colours.
    pub legend: Vec<(String, String)>,
}

pub(super) struct ShownPicture {
    pub label: String,
    pub note: String,
    /// In base 64, or why there is none.
    pub png: Result<String, &'static str>,
}

pub(super) struct ShownDifference {
    pub chip: usize,
    pub label: String,
    pub note: String,
    pub is_blank: bool,
}

impl Frames {
    /// Takes the required frames, made smaller if they must be, and then the others that fit within `budget` bytes.
    pub fn within(mut budget: usize, runs: &[Run], gallery: &Gallery) -> Self {
        let pictured = |indices: &[u64]| -> Vec<_> {
            indices.iter().filter_map(|&index| gallery.frames.iter().find(|frame| frame.index == index)).collect()
        };
        let (required, optional) = (pictured(&gallery.required), pictured(&gallery.optional));
        let (mut shown, mut first_halvings) = (Vec::new(), 0);
        for (place, &frame) in required.iter().chain(&optional).enumerate() {
            // The first frame gets most, but leaves room for others.
            let still_required = required.len().saturating_sub(place + 1);
            let shares =
                if place == 0 && gallery.frames.len() > 1 { 2 + still_required / 3 } else { 1 + still_required };
            // An optional frame is not worth showing at less than half the width of the first.
            let is_worthwhile =
                |frame: &PicturedFrame| place < required.len().max(1) || frame.sheets[0].halvings <= first_halvings + 1;
            let (mut frame, draws) = (frame.clone(), tables::draws_of(frame));
            let markup = markup_bytes(runs, &draws);
            while markup + frame.picture_bytes() > budget / shares && is_worthwhile(&frame) && frame.shrink() {}
            let rest = budget.checked_sub(markup + frame.picture_bytes());
            let Some(rest) = rest.filter(|_| is_worthwhile(&frame)) else { break };
            budget = rest;
            if place == 0 {
                first_halvings = frame.sheets[0].halvings;
            }
            shown.push(ShownFrame::new(runs, &frame, draws));
        }
        let first = shown.first().map_or(0, |frame| frame.index);
        shown.sort_by_key(|frame| frame.index);
        Self { shown, first }
    }
}

fn markup_bytes(runs: &[Run], draws: &[Grid]) -> usize {
    let labels = |run: &Run| LABEL_BYTES_A_CHARACTER * (run.label.len() + runs[0].label.len());
    let figures: usize = runs.iter().map(|run| (View::ALL.len() + 1) * (MARKUP_BYTES + labels(run))).sum();
    figures + draws.iter().map(|table| table.to_string().len()).sum::<usize>()
}

impl ShownFrame {
    fn new(runs: &[Run], frame: &PicturedFrame, draws: Vec<Grid>) -> Self {
        let &PicturedFrame { index, size, .. } = frame;
        let tag = if runs.iter().any(|run| run.rated.slowest.0 == index) {
            "slowest"
        } else if runs[0].frames.iter().any(|frame| frame.index == index && !frame.rated) {
            "not rated"
        } else {
            ""
        };
        Self {
            index,
            tag,
            size,
            views: frame.sheets.iter().map(|sheet| ShownView::new(runs, frame, sheet)).collect(),
            draws,
        }
    }
}

impl ShownView {
    fn new(runs: &[Run], frame: &PicturedFrame, &Sheet { view, halvings, ref pictures }: &Sheet) -> Self {
        let pixels = f64::from(frame.size.0) * f64::from(frame.size.1);
        let chips = runs.iter().zip(&frame.chips);
        let picture = |((run, chip), png): ((&Run, &ChipFrame), &Result<Vec<u8>, &'static str>)| ShownPicture {
            label: run.label.clone(),
            note: units::marked(note(view, chip, pixels), chip.unsound),
            png: png.as_ref().map(|png| BASE64_STANDARD.encode(png)).map_err(|&reason| reason),
        };
        let difference = |(place, (run, chip)): (usize, (&Run, &ChipFrame))| {
            let Difference { pixels: different, visible } = chip.difference.filter(|_| view == View::Color)?;
            let [all, visible] = [different, visible].map(|count| units::share(count as f64, pixels));
            let note = format!("{all} of pixels differ, {visible} by over {VISIBLE_STEP} of 255");
            let label = format!("{} against {}", run.label, runs[0].label);
            Some(ShownDifference { chip: place, label, note, is_blank: different == 0 })
        };
        let key = |(label, [red, green, blue]): (String, [u8; 3])| (label, format!("#{red:02x}{green:02x}{blue:02x}"));
        let reduction = format!(
            "The pictures are reduced to 1/{} of their width to keep the page small; the figures are of the full size.",
            1 << halvings
        );
        let has_pictures = pictures.iter().any(Result::is_ok);
        Self {
            view,
            reduction: if halvings > 0 && has_pictures { reduction } else { String::new() },
            pictures: chips.clone().zip(pictures).map(picture).collect(),
            differences: chips.enumerate().filter_map(difference).collect(),
            legend: view.legend().into_iter().filter(|_| has_pictures).map(key).collect(),
        }
    }
}

/// The frame's figure that goes with a view.
fn note(view: View, ChipFrame { stats, .. }: &ChipFrame, pixels: f64) -> String {
    let (fragments, bytes) = (stats.fragments.rasterized as f64, &stats.bytes);
    let depth_bytes = (bytes.depth_read + bytes.depth_write + bytes.depth_clear) as f64;
    match view {
        View::Overdraw => format!("{:.2} fragments a pixel", fragments / pixels),
        View::Rejected => format!("{} of the fragments", units::share(figures::rejected(stats) as f64, fragments)),
        View::Depth | View::Compression => format!("{} of depth traffic", units::megabytes(depth_bytes)),
        View::Bytes => format!("{} in all", units::megabytes(bytes.total as f64)),
        View::Color | View::Monitor | View::Stencil => units::milliseconds(stats.seconds),
    }
}
