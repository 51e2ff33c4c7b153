//! What happened in each block of pixels.

use std::ops::Range;

/// Pixels along a side of a block.
pub const BLOCK_SIDE: u32 = 8;
/// Texels along a side of a texture tile.
pub const TILE_SIDE: u32 = 4;

/// The pixels of a block: bit `8 y + x`.
pub type PixelMask = u64;

/// How a block of the depth buffer lies in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Storage {
    /// Nowhere: on-chip state says that it holds the clear value.
    Cleared,
    /// Compressed to a quarter of its size.
    Quarter,
    /// Compressed to half its size.
    Half,
    /// Tile by tile, with some tiles compressed to a quarter: a bit for each 4x4 pixels of those, row by row.
    Mixed(u8),
    /// Pixel by pixel.
    #[default]
    Full,
}

impl Storage {
    /// The pixels that lie in memory compressed.
    #[inline]
    pub fn compressed(self) -> PixelMask {
        const QUADRANTS: [PixelMask; 4] = [0x0f0f_0f0f, 0xf0f0_f0f0, 0x0f0f_0f0f << 32, 0xf0f0_f0f0 << 32];
        // No jump by the variant: it would be mispredicted for block after block.
        if let Self::Mixed(bits) = self {
            return (0..4).map(|quadrant| QUADRANTS[quadrant] * u64::from(bits >> quadrant & 1)).sum();
        }
        PixelMask::MAX * u64::from(matches!(self, Self::Quarter | Self::Half))
    }
}

/// What one primitive, or one clear, did in one block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Block {
    /// The pixels that it covers. Never empty.
    pub covered: PixelMask,
    /// Those that the chip textured: none if hierarchical Z culled the block, fewer than all under early Z.
    pub shaded: PixelMask,
    /// Those that passed every test. For a clear, those whose colour it wrote.
    pub written: PixelMask,
    /// Those whose depth or stencil was stored. None in a block that a fast clear dealt with.
    pub depth_written: PixelMask,
    /// The primitive's number within the batch. A clear has one too.
    pub primitive: u32,
    /// The block's column.
    pub x: u16,
    /// The block's row.
    pub y: u16,
    /// Filtered texture look-ups of all shaded pixels: one for each texture, mip level and anisotropic probe.
    pub samples: u16,
    /// How many of the band's footprints, taken in order, are this block's.
    pub footprints: u16,
    /// Covered pixels that failed the depth comparison, in a block that was not culled.
    pub hidden: u8,
    /// Hierarchical Z rejected the block, which then touched no memory. Where it rejected only some quarters, those
    /// and the rest are two blocks of the record.
    pub culled: bool,
    /// It was culled along with an earlier block, by one test of a higher level of the pyramid.
    pub culled_with_region: bool,
    /// How its depth lay in memory before.
    pub before: Storage,
    /// How it would be written back now.
    pub after: Storage,
    /// `after` is compressed, and in the two-plane mode.
    pub two_planes: bool,
}

/// The tiles of one texture level that a block read, within a window of 8x8 tiles.
///
/// Tile coordinates wrap around the level's size in tiles, so a tile can be named more than once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Footprint {
    /// Bit `8 row + column` of the window.
    pub tiles: u64,
    /// The window's first column, in tiles.
    pub x: i16,
    /// The window's first row, in tiles.
    pub y: i16,
    /// An index into the draw's [`textures`](crate::Draw::textures).
    pub unit: u8,
    /// The cube face, or 0.
    pub face: u8,
    /// The mip level, numbered as it was defined.
    pub level: u8,
}

/// The blocks of one horizontal band of the target, in the order of their primitives.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Band {
    /// The blocks.
    pub blocks: Vec<Block>,
    /// Their texture footprints.
    pub footprints: Vec<Footprint>,
}

/// The blocks of one primitive within one band.
#[derive(Clone, Copy, Debug)]
pub struct PrimitiveBlocks<'a> {
    /// The primitive's number within the batch.
    pub primitive: u32,
    /// The blocks.
    pub blocks: &'a [Block],
    /// Their footprints, in order.
    pub footprints: &'a [Footprint],
}

/// Merges the bands back into the chip's order.
#[derive(Clone, Debug)]
pub struct BlockReader<'a> {
    rest: Vec<(&'a [Block], &'a [Footprint])>,
    /// The primitive that is next in each band.
    heads: Vec<u32>,
}

impl<'a> BlockReader<'a> {
    /// A reader of these bands, which run from the top of the target down.
    pub fn new(bands: &'a [Band]) -> Self {
        Self {
            rest: bands.iter().map(|band| (&band.blocks[..], &band.footprints[..])).collect(),
            heads: bands.iter().map(|band| head(&band.blocks)).collect(),
        }
    }

    /// The next primitive's blocks, if it is among these primitives. They must be asked for in order.
    #[inline]
    pub fn next_in(&mut self, primitives: &Range<u32>) -> Option<PrimitiveBlocks<'a>> {
        let (band, &primitive) = self.heads.iter().enumerate().min_by_key(|&(_, &primitive)| primitive)?;
        if primitive >= primitives.end {
            return None;
        }
        let (blocks, footprints) = &mut self.rest[band];
        let own = blocks.iter().take_while(|block| block.primitive == primitive);
        let (count, reads) =
            own.fold((0, 0), |(count, reads), block| (count + 1, reads + usize::from(block.footprints)));
        let next = PrimitiveBlocks {
            primitive,
            blocks: blocks.split_off(..count)?,
            footprints: footprints.split_off(..reads)?,
        };
        self.heads[band] = head(blocks);
        Some(next)
    }
}

fn head(blocks: &[Block]) -> u32 {
    blocks.first().map_or(u32::MAX, |block| block.primitive)
}
