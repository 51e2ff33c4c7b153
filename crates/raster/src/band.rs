//! A band: 32 or 64 rows of the target, with their HyperZ state and their part of the record.
//!
//! Bands share nothing that changes, so any number can be drawn at once.

use crate::probe::{self, Fate, FragmentDetail, Origin, Probed, ProbedFragment};
use fillrate_activity::{self as activity, BLOCK_SIDE, Block};
use fillrate_block::{BandHeight, Words};
use fillrate_depth::DepthBand;
use std::ops::Range;

/// What the rasterizer makes besides the record of activity.
#[derive(Clone, Copy, Debug)]
pub struct Outputs {
    /// Colour is drawn. Otherwise it is worked out only where a counter depends on it.
    pub pictures: bool,
    /// The pixel whose fragments are listed.
    pub probe: Option<(u32, u32)>,
}

/// One band of a target.
#[derive(Debug)]
pub struct Band<'a> {
    /// Which band it is, from the top.
    pub index: u32,
    pub(crate) outputs: Outputs,
    pub(crate) height: BandHeight,
    pub(crate) columns: usize,
    pub(crate) color_blocks: &'a mut [Words],
    pub(crate) depth: Option<DepthBand<'a>>,
    pub(crate) record: &'a mut activity::Band,
    /// What has touched the probed pixel.
    pub probed: Vec<Probed>,
    /// Where the task that is being drawn came from.
    pub(crate) origin: Origin,
    /// What the depth surface's fast-cleared blocks hold once that task is done.
    pub(crate) clear_word: u32,
}

impl Band<'_> {
    /// The band's first and last row of pixels.
    #[inline(always)]
    pub(crate) fn rows(&self) -> [u16; 2] {
        [(self.index * self.height.rows()) as u16, ((self.index + 1) * self.height.rows() - 1) as u16]
    }

    /// The band's rows of blocks that reach from a first to a last row of pixels.
    #[inline(always)]
    pub(crate) fn block_rows(&self, [first, last]: [u32; 2]) -> Range<u32> {
        let height = self.height.blocks();
        (first / BLOCK_SIDE).max(self.index * height)..(last / BLOCK_SIDE + 1).min((self.index + 1) * height)
    }

    #[inline(always)]
    pub(crate) fn color_index(&self, block: &Block) -> usize {
        self.height.within(block.y) * self.columns + usize::from(block.x)
    }

    #[inline(always)]
    pub(crate) fn color(&mut self, block: &Block) -> &mut Words {
        &mut self.color_blocks[self.color_index(block)]
    }

    /// Lists a fragment of the probed pixel, which lies in this block. `own` is the fragment's colour and depth.
    #[cold]
    pub(crate) fn probe(&mut self, block: &Block, fate: Fate, own: [u32; 2], detail: Option<FragmentDetail>) {
        let lane = probe::probed(self.outputs.probe, block).trailing_zeros() as usize;
        let depth = self.depth.as_ref().and_then(|depth| depth.peek(block, lane, self.clear_word));
        let after = [self.color(block).0[lane], depth.unwrap_or(0)];
        self.probed.push((ProbedFragment::new(self.origin, fate, own, after), detail.map(Box::new)));
    }
}
