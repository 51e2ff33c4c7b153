//! What a frame cost.

use fillrate_counters::Stats;
use serde::Serialize;

/// What one frame cost one chip.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FrameCost {
    /// The frame's counters.
    pub stats: Stats,
    /// The figures cannot be trusted on this chip. A warning says why.
    pub unsound: bool,
    /// Its draws, clears, transfers and present, in order, if they were asked for.
    pub draws: Vec<DrawCost>,
    /// Where on the screen the work was, if that was asked for.
    pub heat: Option<HeatMaps>,
}

/// What one command cost. The write-back of a cache line counts for the command that displaces it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DrawCost {
    /// Its place in the frame, from 0.
    pub index: usize,
    /// What it did.
    pub kind: DrawKind,
    /// The recorded call, if the stream numbers them.
    pub call: Option<u64>,
    /// Its counters. Its time runs from the end of the command before it to its own end.
    #[serde(flatten)]
    pub stats: Stats,
}

/// The kinds of command that cost time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum DrawKind {
    /// Primitives or a pixel rectangle.
    Draw,
    /// A clear.
    Clear,
    /// Texels, pixels or static vertices from the host.
    Upload,
    /// A copy within video memory.
    Copy,
    /// Pixels read by the host.
    Readback,
    /// The averaging of an antialiased window's samples.
    Resolve,
    /// The end of a frame.
    Present,
    /// The test of a box, or the host's wait for the result of a query.
    Query,
}

impl std::fmt::Display for DrawKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// A value for each pixel, or for each 8x8 block.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Map<T> {
    /// Cells across.
    pub width: u32,
    /// Cells down.
    pub height: u32,
    /// The cells, top row first.
    pub cells: Vec<T>,
}

/// The form in which a frame left a block of depth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DepthForm {
    /// The frame did not touch it.
    #[default]
    Untouched,
    /// Fast clear holds it.
    Cleared,
    /// Compressed to a quarter.
    Quarter,
    /// Compressed to a half, or in only some of its tiles.
    Half,
    /// Not compressed.
    Full,
}

/// Where on the screen a frame's work was. Targets lie on top of one another, and the largest gives the size.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct HeatMaps {
    /// The samples in a pixel of the window, across and down. Under antialiasing, the maps count samples for pixels.
    pub samples: [u32; 2],
    /// Fragments in each pixel. Sums to `fragments.rasterized`.
    pub overdraw: Map<u32>,
    /// Fragments rejected before shading in each block. Sums to `fragments.hier_z_culled` and `fragments.early_z_culled`.
    pub rejected: Map<u64>,
    /// How each block of depth was left.
    pub compression: Map<DepthForm>,
    /// Traffic of each block. Sums to the colour, depth and texture clients of `bytes`.
    pub bytes: Map<u64>,
}
