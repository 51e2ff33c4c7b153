//! Hidden-surface removal: which fragments of a tile must be shaded, and which pixels must come from memory.
//!
//! The record already says which fragments passed their tests when they were drawn. Going back from the last of them
//! tells which of those are ever seen.

use super::bins::{Command, Kind};
use fillrate_activity::{Block, PixelMask, Storage};

/// One block of a tile, on the way from its last fragments back to its first.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Visibility {
    /// The block's column and row.
    pub block: [u16; 2],
    /// Pixels whose colour is replaced later, with nothing reading it in between.
    covered_later: PixelMask,
    pub color_written: PixelMask,
    /// Pixels whose depth or stencil is read later, with nothing replacing it in between.
    pub depth_needed: PixelMask,
    pub depth_written: PixelMask,
}

impl Visibility {
    /// Steps back over a block of the record, and returns the pixels of it that are shaded.
    pub fn step_back(&mut self, block: &Block, &Command { kind, access, .. }: &Command) -> PixelMask {
        self.block = [block.x, block.y];
        if access.depth.is_some() && !block.culled {
            let fast_cleared = kind == Kind::Clear && block.after == Storage::Cleared;
            let written = if fast_cleared { block.covered } else { block.depth_written };
            self.depth_written |= written;
            self.depth_needed = self.depth_needed & !written | if access.reads_depth { block.covered } else { 0 };
        }

        let written = if access.color.is_some() { block.written } else { 0 };
        self.color_written |= written;
        let visible = if access.reads_color {
            // What lies below is shaded first, so that this can be blended onto it.
            self.covered_later &= !written;
            written
        } else {
            let visible = written & !self.covered_later;
            self.covered_later |= written;
            visible
        };
        let all_hidden = u32::from(block.hidden) == block.covered.count_ones();
        if kind == Kind::AlphaTested && !all_hidden { block.shaded } else { visible }
    }

    /// After the last step: the pixels that were blended onto what an earlier scene left.
    pub fn color_needed(&self) -> PixelMask {
        self.color_written & !self.covered_later
    }
}
