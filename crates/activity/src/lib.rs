//! The record that fillrate's drawing half leaves for its cost half.
//!
//! It says what the chip did, in the chip's order, and holds no pixel. Where one [`Batch`] ends and the next begins is
//! arbitrary, so no counter may depend on it.

mod block;
mod event;
mod query;
pub mod units;

pub use block::{BLOCK_SIDE, Band, Block, BlockReader, Footprint, PixelMask, PrimitiveBlocks, Storage, TILE_SIDE};
pub use event::*;
pub use query::{Query, QueryId};

/// The activity that is drawn, and then costed, in one go. It lies within one frame.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    /// What happened, in order.
    pub events: Vec<Event>,
    /// The blocks that the events touched, by horizontal band of the target, top first.
    pub bands: Vec<Band>,
}

impl Batch {
    /// Empties it, and keeps its memory.
    pub fn clear(&mut self) {
        self.events.clear();
        for band in &mut self.bands {
            band.blocks.clear();
            band.footprints.clear();
        }
    }

    /// About how much host memory it holds.
    pub fn bytes(&self) -> usize {
        let of_band = |band: &Band| {
            band.blocks.capacity() * size_of::<Block>() + band.footprints.capacity() * size_of::<Footprint>()
        };
        let events = self.events.capacity() * size_of::<Event>() + self.events.len() * size_of::<Draw>();
        events + self.bands.iter().map(of_band).sum::<usize>()
    }

    /// The blocks in the chip's order: primitive by primitive, and within one, row by row.
    pub fn blocks(&self) -> BlockReader<'_> {
        BlockReader::new(&self.bands)
    }
}
