//! Which 4x4 tiles of a level a block reads. This is all that the cost half learns of texturing.

use crate::wave::{BLOCKS, PerBlock, PerStrip};
use fearless_simd::{i32x16, mask32x16, prelude::*, u32x16, u64x8};
use fillrate_activity::{Footprint, PixelMask, TILE_SIDE};
use fillrate_block::{self as block, each_strip};

/// From 256ths of a texel to tiles.
const TO_TILES: u32 = 8 + TILE_SIDE.ilog2();
/// The last column or row of the window at which a pixel's texels can start and still fit.
const LAST_START: u32 = 6;

/// The texture traffic of a wave, in the order in which it was found.
#[derive(Debug, Default)]
pub(crate) struct Footprints {
    found: Vec<(usize, Footprint)>,
    /// Each block's number of footprints, and of filtered samples.
    pub counts: PerBlock<u16>,
    pub samples: PerBlock<u16>,
}

impl Footprints {
    #[inline(always)]
    fn push(&mut self, block: usize, footprint: Footprint) {
        self.found.push((block, footprint));
        self.counts[block] += 1;
    }

    /// Moves the footprints to the record, block by block, and starts afresh.
    #[inline(always)]
    pub fn move_to(&mut self, record: &mut Vec<Footprint>) {
        let (mut next, mut end) = ([0; BLOCKS], record.len());
        for (next, count) in next.iter_mut().zip(self.counts) {
            *next = end;
            end += usize::from(count);
        }
        record.resize(end, Footprint::default());
        for (block, footprint) in self.found.drain(..) {
            record[next[block % BLOCKS]] = footprint;
            next[block % BLOCKS] += 1;
        }
        (self.counts, self.samples) = Default::default();
    }

    /// Adds the tiles that some pixels of a block read at these places.
    #[inline(always)]
    pub(super) fn add<S: Simd>(
        &mut self,
        simd: S,
        places: &[PerStrip<i32x16<S>>; 2],
        block: usize,
        pixels: PixelMask,
        names: Footprint,
    ) {
        // The window is centred between the first and the last pixel.
        let (first, last) = (pixels.trailing_zeros(), pixels.ilog2());
        let middle =
            |axis: usize| (places[axis].pixel(block, first) + places[axis].pixel(block, last)) >> (TO_TILES + 1);
        let (left, top) = (middle(0) - LAST_START as i32 / 2, middle(1) - LAST_START as i32 / 2);
        let (zero, one, three) = (u32x16::splat(simd, 0), u32x16::splat(simd, 1), u32x16::splat(simd, 3));
        let (mut tiles, mut inside) = (u64x8::splat(simd, 0), 0);
        each_strip!(|strip| {
            let (u, v) = (places[0].block(block)[strip], places[1].block(block)[strip]);
            let (column, row): (u32x16<S>, u32x16<S>) =
                (((u >> TO_TILES) - left).bitcast(), ((v >> TO_TILES) - top).bitcast());
            let fits = column.max(row).simd_le(LAST_START);
            inside |= block::pixels(fits, strip);
            let shape = block::lanes(simd, pixels, strip).select(crosses(u).select(three, one), zero);
            let shapes: u64x8<S> = fits.select(crosses(v).select(shape | (shape << 8), shape), zero).bitcast();
            let starts: u64x8<S> = (column + (row << 3)).bitcast();
            tiles |= ((shapes & 0xffff_ffff) << (starts & 63)) | ((shapes >> 32) << ((starts >> 32) & 63));
        });
        let (low, high) = tiles.split();
        let (low, high) = (low | high).split();
        let [low, high] = *(low | high).as_array();
        self.samples[block] += pixels.count_ones() as u16;
        self.push(block, Footprint { tiles: low | high, x: left as i16, y: top as i16, ..names });
        if pixels & !inside != 0 {
            self.add_singly(places, block, pixels & !inside, names);
        }
    }

    /// The same for pixels that are too far apart for one window, as when a texture without mipmaps is squeezed.
    #[inline(never)]
    fn add_singly<S: Simd>(
        &mut self,
        places: &[PerStrip<i32x16<S>>; 2],
        block: usize,
        mut pixels: PixelMask,
        names: Footprint,
    ) {
        let mut last = None;
        while pixels != 0 {
            let [u, v] =
                [places[0].pixel(block, pixels.trailing_zeros()), places[1].pixel(block, pixels.trailing_zeros())];
            pixels &= pixels - 1;
            let crosses = |place: i32| u64::from((place + 0xff) >> TO_TILES != place >> TO_TILES);
            let tiles = (1 + 2 * crosses(u)) * (1 + 256 * crosses(v));
            let footprint = Footprint { tiles, x: (u >> TO_TILES) as i16, y: (v >> TO_TILES) as i16, ..names };
            if last.replace(footprint) != Some(footprint) {
                self.push(block, footprint);
            }
        }
    }
}

/// Whether the second texel has any weight, and lies in the next tile.
#[inline(always)]
fn crosses<S: Simd>(place: i32x16<S>) -> mask32x16<S> {
    (place & ((1 << TO_TILES) - 1)).simd_gt((TILE_SIDE as i32 - 1) << 8)
}
