//! The frames of a page: as many of the galleries' shots as fit its size.

use crate::gallery::{Gallery, Screenshot};
use crate::picture::View;
use crate::{Run, units};
use base64::prelude::{BASE64_STANDARD, Engine};

/// What the markup round one picture takes at most, besides two copies of its label.
const MARKUP_BYTES: usize = 1000;
/// The longest escape of a character in HTML.
const ESCAPE_BYTES: usize = 5;

#[derive(Default)]
pub(super) struct Frames {
    pub shots: Vec<ShownFrame>,
    pub first_shown: u64,
}

pub(super) struct ShownFrame {
    pub index: u64,
    pub reduced: bool,
    pub views: Vec<ShownView>,
}

/// One view of one frame, on every chip.
pub(super) struct ShownView {
    pub view: View,
    pub pictures: Vec<ShownPicture>,
    /// Labels and CSS colours.
    pub legend: Vec<(String, String)>,
}

pub(super) struct ShownPicture {
    pub label: String,
    pub note: String,
    pub aspect: String,
    /// In base 64.
    pub png: Option<String>,
}

impl Frames {
    /// Takes the middle shot, made smaller if it must be, and then the others that fit within `budget` bytes.
    pub fn within(mut budget: usize, runs: &[Run], galleries: &[Gallery]) -> Self {
        let count = galleries.iter().map(|gallery| gallery.shots.len()).min().unwrap_or(0);
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by_key(|&place| (place != count / 2, place + 1 != count, place != count / 4));

        let mut frames = Self::default();
        for place in order {
            let mut shots: Vec<Screenshot> = galleries.iter().map(|gallery| gallery.shots[place].clone()).collect();
            // The page compares the chips' pictures pixel by pixel, so all get the size of the smallest.
            let halvings = shots.iter().map(|shot| shot.halvings).max().unwrap_or(0);
            shots.iter_mut().for_each(|shot| (shot.halvings..halvings).for_each(|_| shot.halve()));
            let mut frame = ShownFrame::new(runs, &shots);
            while frames.shots.is_empty() && frame.bytes() > budget && shots[0].pixels() > 1 {
                shots.iter_mut().for_each(Screenshot::halve);
                frame = ShownFrame::new(runs, &shots);
            }
            let Some(rest) = budget.checked_sub(frame.bytes()) else { break };
            budget = rest;
            frames.shots.push(frame);
        }
        frames.first_shown = frames.shots.first().map_or(0, |frame| frame.index);
        frames.shots.sort_by_key(|frame| frame.index);
        frames
    }
}

impl ShownFrame {
    fn new(runs: &[Run], shots: &[Screenshot]) -> Self {
        let sheet = |(place, view): (usize, View)| {
            let picture = |(run, shot): (&Run, &Screenshot)| ShownPicture {
                label: run.label.clone(),
                note: if shot.unsound { "UNSOUND".to_owned() } else { note(view, shot) },
                aspect: format!("{}/{}", shot.size.0, shot.size.1),
                png: shot.views[place].as_ref().map(|png| BASE64_STANDARD.encode(png)),
            };
            let key =
                |(label, [red, green, blue]): (String, [u8; 3])| (label, format!("#{red:02x}{green:02x}{blue:02x}"));
            let legend = view.legend().into_iter().map(key).collect();
            ShownView { view, pictures: runs.iter().zip(shots).map(picture).collect(), legend }
        };
        let first = &shots[0];
        Self {
            index: first.index,
            reduced: first.halvings > 0,
            views: View::ALL.into_iter().enumerate().map(sheet).collect(),
        }
    }

    fn bytes(&self) -> usize {
        let pictures = self.views.iter().flat_map(|sheet| &sheet.pictures);
        let bytes = |picture: &ShownPicture| {
            picture.png.as_ref().map_or(0, String::len) + 2 * ESCAPE_BYTES * picture.label.len() + MARKUP_BYTES
        };
        pictures.map(bytes).sum()
    }
}

/// The frame's figure that goes with a view.
fn note(view: View, shot: &Screenshot) -> String {
    let (fragments, bytes) = (&shot.stats.fragments, &shot.stats.bytes);
    let pixels = f64::from(shot.size.0) * f64::from(shot.size.1);
    let depth_bytes = (bytes.depth_read + bytes.depth_write + bytes.depth_clear) as f64;
    match view {
        View::Color | View::Monitor => units::milliseconds(shot.stats.seconds),
        View::Stencil => String::new(),
        View::Overdraw => format!("{:.2} fragments a pixel", fragments.rasterized as f64 / pixels),
        View::Rejected => {
            format!("{} of the fragments", units::share(fragments.hier_z_culled as f64, fragments.rasterized as f64))
        }
        View::Depth | View::Compression => format!("{} of depth traffic", units::megabytes(depth_bytes)),
        View::Bytes => format!("{} in all", units::megabytes(bytes.total as f64)),
    }
}
