//! One frame on one chip, in every view.

use super::draws::ListedDraw;
use super::sheet::{Png, halved};
use crate::picture::{Picture, View};
use fillrate_chip::Chip;
use fillrate_gpu::{Frame, FrameCost, Pictures, Stats};

/// Larger pictures are halved at once.
const MAX_PIXELS: u32 = 2048 * 1536;
/// A difference of more than this in a channel can be seen, and is more than dither.
pub(crate) const VISIBLE_STEP: u8 = 16;

/// One frame on one chip, ready for a [`Gallery`](super::Gallery).
#[derive(Debug)]
pub struct Shot {
    pub(super) index: u64,
    pub(super) size: (u32, u32),
    pub(super) unsound: bool,
    pub(super) stats: Stats,
    pub(super) draws: Vec<ListedDraw>,
    /// At full size.
    pub(super) color: Picture,
    pub(super) halvings: u32,
    /// In the order of [`View::ALL`].
    pub(super) views: [Png; View::ALL.len()],
}

impl Shot {
    /// The shot of a frame that was costed with its costliest draws, heat maps and coverage.
    pub fn new(chip: &Chip, frame: &Frame, cost: &FrameCost, pictures: &Pictures) -> Self {
        let (&Frame { index, size, .. }, &FrameCost { unsound, stats, .. }) = (frame, cost);
        let halvings = (0..).find(|halvings| (size.0 >> halvings) * (size.1 >> halvings) <= MAX_PIXELS).unwrap_or(0);
        let png = |view: View| {
            why_blank(view, chip, &stats, pictures).map_or(Ok(()), Err)?;
            let picture = view.draw(pictures, cost.heat.as_ref()).ok_or(lacking(view))?;
            Ok((0..halvings).fold(picture, |picture, _| halved(view, &picture)).png())
        };
        let mut draws: Vec<_> = cost.draws.iter().map(|draw| ListedDraw::with_coverage(frame, draw)).collect();
        draws.sort_by_key(|draw| std::cmp::Reverse(draw.cost.stats.cycles));
        Self {
            index,
            size,
            unsound,
            stats,
            draws,
            color: Picture::color(pictures),
            halvings,
            views: View::ALL.map(png),
        }
    }
}

/// Why a frame does not have a view at all.
fn lacking(view: View) -> &'static str {
    match view {
        View::Monitor => "This card has no filter at scan-out in this mode, so the monitor shows what was drawn.",
        _ => "This frame has no such buffer.",
    }
}

/// Why a view would be of one colour throughout, if that is known without drawing it.
fn why_blank(view: View, chip: &Chip, stats: &Stats, pictures: &Pictures) -> Option<&'static str> {
    let hyperz = &chip.hyperz;
    Some(match view {
        View::Stencil if !chip.raster.stencil => "This card has no stencil buffer.",
        View::Stencil if pictures.stencil.is_empty() => "There is no stencil buffer in this mode.",
        View::Stencil if pictures.stencil.iter().all(|&value| value == 0) => "The stencil buffer is zero throughout.",
        View::Depth | View::Compression if pictures.depth.is_empty() => "This frame has no depth buffer.",
        View::Compression if !hyperz.compression.enabled && !hyperz.fast_clear.enabled => {
            "This card has neither depth compression nor fast clear."
        }
        View::Rejected if !hyperz.hier_z.enabled && !chip.early_z && !chip.tiler.enabled => {
            "This card has neither hierarchical nor early Z, and shades every fragment."
        }
        View::Rejected if crate::figures::rejected(stats) == 0 => "Nothing was rejected in this frame.",
        _ => return None,
    })
}

/// How many pixels of two pictures differ.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Difference {
    pub pixels: u64,
    /// Those that do so by more than [`VISIBLE_STEP`].
    pub visible: u64,
}

impl Difference {
    /// There is none between pictures of different sizes.
    pub fn between(first: &Picture, second: &Picture) -> Option<Self> {
        let mut difference = Self { pixels: 0, visible: 0 };
        for (a, b) in first.pixels.iter().zip(&second.pixels).filter(|(a, b)| a != b) {
            difference.pixels += 1;
            difference.visible += u64::from((0..3).any(|channel| a[channel].abs_diff(b[channel]) > VISIBLE_STEP));
        }
        ((first.width, first.height) == (second.width, second.height)).then_some(difference)
    }
}
