//! The fragments of one pixel, for `inspect`.

mod detail;
mod trace;

pub use detail::{FogDetail, FragmentDetail, ShadingDetail, StageDetail, WriteDetail};
pub(crate) use trace::Trace;

use fillrate_activity::{BLOCK_SIDE, Block, PixelMask};
use fillrate_depth::{DEPTH_BITS, STENCIL_SHIFT};

/// What became of a fragment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fate {
    /// It was a clear, not a fragment.
    Cleared,
    /// It was a copy, not a fragment.
    Copied,
    /// It passed every test.
    Written,
    /// Hierarchical Z rejected its block.
    HierZ,
    /// It failed the alpha test.
    AlphaTest,
    /// It failed the stencil test.
    Stencil,
    /// It failed the depth test.
    Depth,
}

/// A fragment, a clear or a copy that touched the probed pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProbedFragment {
    /// The index of its draw in the frame, where clears, uploads and copies count too.
    pub draw: usize,
    /// The recorded call, if the stream numbers them.
    pub call: Option<u64>,
    /// Its depth, in steps of the buffer; zero without a depth test.
    pub depth: u32,
    /// Its colour before blending; zero if it was never textured.
    pub color: [u8; 4],
    /// What became of it.
    pub fate: Fate,
    /// The pixel's colour afterwards.
    pub color_after: [u8; 4],
    /// Its depth afterwards.
    pub depth_after: u32,
    /// Its stencil value afterwards.
    pub stencil_after: u8,
}

/// A probed fragment with its detail, which clears and copies lack.
pub type Probed = (ProbedFragment, Option<Box<FragmentDetail>>);

/// Where a clear, a draw or a copy came from.
#[derive(Clone, Copy, Debug, Default)]
pub struct Origin {
    /// Its index in the frame.
    pub draw: usize,
    /// The recorded call, if the stream numbers them.
    pub call: Option<u64>,
}

impl ProbedFragment {
    /// A copy that left this colour in the pixel, and did not change the depth and stencil of the fragment `before`.
    pub fn copied(origin: Origin, color: u32, before: Option<&Self>) -> Self {
        let copied = Self::new(origin, Fate::Copied, [color, 0], [color, 0]);
        let &Self { depth_after, stencil_after, .. } = before.unwrap_or(&copied);
        Self { depth_after, stencil_after, ..copied }
    }

    /// `own` and `after` are each a colour and a depth word.
    pub(crate) fn new(origin: Origin, fate: Fate, own: [u32; 2], after: [u32; 2]) -> Self {
        Self {
            draw: origin.draw,
            call: origin.call,
            depth: own[1] & DEPTH_BITS,
            color: own[0].to_le_bytes(),
            fate,
            color_after: after[0].to_le_bytes(),
            depth_after: after[1] & DEPTH_BITS,
            stencil_after: (after[1] >> STENCIL_SHIFT) as u8,
        }
    }
}

/// The probed pixel among those that a block covers, or none.
#[inline(always)]
pub(crate) fn probed(pixel: Option<(u32, u32)>, block: &Block) -> PixelMask {
    match pixel {
        Some((x, y)) if (x / BLOCK_SIDE, y / BLOCK_SIDE) == (block.x.into(), block.y.into()) => {
            block.covered & (1 << (y % BLOCK_SIDE * BLOCK_SIDE + x % BLOCK_SIDE))
        }
        _ => 0,
    }
}
