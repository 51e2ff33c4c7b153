//! A block of 8x8 pixels, in memory and in vector registers.
//!
//! A strip is two rows of a block: sixteen lanes. Whatever takes a [`Simd`] token here and in the rasterizer is forced
//! inline, and avoids closures: code that is not inlined loses the instruction set, and runs several times slower.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{i32x16, mask32x16, prelude::*, u32x16};
use fillrate_activity::{BLOCK_SIDE, PixelMask};
use fillrate_stream::Rect;

/// The height of a band, the unit of work for a thread. It moves no pixel and no counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BandHeight {
    /// It keeps more threads busy, for 3% more work.
    Short = 4,
    /// Fewer triangles are set up in two bands.
    Tall = 8,
}

impl BandHeight {
    /// In blocks.
    #[inline(always)]
    pub const fn blocks(self) -> u32 {
        self as u32
    }

    /// In pixels.
    #[inline(always)]
    pub const fn rows(self) -> u32 {
        self.blocks() * BLOCK_SIDE
    }

    /// The band that a row of pixels lies in.
    #[inline(always)]
    pub fn band_of(self, row: u16) -> u32 {
        u32::from(row) >> self.rows().trailing_zeros()
    }

    /// Where a row of blocks lies within its band.
    #[inline(always)]
    pub fn within(self, row: u16) -> usize {
        usize::from(row) & (self as usize - 1)
    }
}

/// The column of each lane of a strip.
pub const LANE_X: [i32; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7];
/// Its row.
pub const LANE_Y: [i32; 16] = [0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1];

/// Where each lane of a strip is sampled, across and down, in eighths of a pixel from the centre of the first pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LanePlaces(pub [[i32; 16]; 2]);

impl LanePlaces {
    /// Each lane lies at so many eighths from the centre of its pixel, given that pixel's column and row.
    #[inline]
    pub fn new(offset: impl Fn([u32; 2]) -> [i32; 2]) -> Self {
        let mut places = [LANE_X, LANE_Y];
        for lane in 0..16 {
            let [x, y] = offset([LANE_X[lane] as u32, LANE_Y[lane] as u32]);
            (places[0][lane], places[1][lane]) = (8 * LANE_X[lane] + x, 8 * LANE_Y[lane] + y);
        }
        Self(places)
    }

    /// The places across, and the places down.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> [i32x16<S>; 2] {
        [i32x16::load_array_ref(simd, &self.0[0]), i32x16::load_array_ref(simd, &self.0[1])]
    }
}

/// A word for each pixel of a block, row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Words(pub [u32; 64]);

/// A word for each pixel of a block, strip by strip.
pub type Strips<S> = [u32x16<S>; 4];

/// An array of an expression's values for the four strips.
#[macro_export]
macro_rules! each_strip {
    (|$strip:ident| $value:expr) => {
        [
            {
                let $strip = 0usize;
                $value
            },
            {
                let $strip = 1usize;
                $value
            },
            {
                let $strip = 2usize;
                $value
            },
            {
                let $strip = 3usize;
                $value
            },
        ]
    };
}

impl Words {
    /// One strip.
    #[inline(always)]
    pub fn strip<S: Simd>(&self, simd: S, strip: usize) -> u32x16<S> {
        u32x16::load_array_ref(simd, &self.0.as_chunks().0[strip & 3])
    }

    /// Replaces one strip.
    #[inline(always)]
    pub fn set_strip<S: Simd>(&mut self, strip: usize, words: u32x16<S>) {
        words.store_array(&mut self.0.as_chunks_mut().0[strip & 3]);
    }

    /// All four strips.
    #[inline(always)]
    pub fn strips<S: Simd>(&self, simd: S) -> Strips<S> {
        each_strip!(|strip| self.strip(simd, strip))
    }

    /// Replaces the given bits of the given pixels with those of `word`.
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, pixels: PixelMask, word: u32, bits: u32) {
        for strip in 0..4 {
            let old = self.strip(simd, strip);
            self.set_strip(strip, lanes(simd, pixels, strip).select((old & !bits) | (word & bits), old));
        }
    }
}

/// The lanes of a strip that are among `pixels`.
#[inline(always)]
pub fn lanes<S: Simd>(simd: S, pixels: PixelMask, strip: usize) -> mask32x16<S> {
    mask32x16::from_bitmask(simd, (pixels >> (16 * strip)) & 0xffff)
}

/// The pixels that are set in a strip's lanes.
#[inline(always)]
pub fn pixels<S: Simd>(lanes: mask32x16<S>, strip: usize) -> PixelMask {
    lanes.to_bitmask() << (16 * strip)
}

/// The pixels of a block within a first and last column and a first and last row, which must reach it.
#[inline(always)]
pub fn within(block: [u32; 2], columns: [u32; 2], rows: [u32; 2]) -> PixelMask {
    let (x, y) = (block[0] * BLOCK_SIDE, block[1] * BLOCK_SIDE);
    let row = (0xffu64 << columns[0].saturating_sub(x)) & (0xff >> (x + 7).saturating_sub(columns[1]));
    let rows = (u64::MAX << (8 * rows[0].saturating_sub(y))) & (u64::MAX >> (8 * (y + 7).saturating_sub(rows[1])));
    (row * 0x0101_0101_0101_0101) & rows
}

/// How a surface is cut into blocks.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
}

impl Grid {
    /// Blocks across.
    pub fn columns(self) -> usize {
        self.width.div_ceil(BLOCK_SIDE) as usize
    }

    /// Blocks in all.
    pub fn blocks(self) -> usize {
        self.columns() * self.height.div_ceil(BLOCK_SIDE) as usize
    }

    /// Blocks in a whole band.
    pub fn band_blocks(self, height: BandHeight) -> usize {
        self.columns() * height.blocks() as usize
    }

    /// The block and the lane of a pixel.
    pub fn locate(self, x: u32, y: u32) -> (usize, usize) {
        let block = (y / BLOCK_SIDE) as usize * self.columns() + (x / BLOCK_SIDE) as usize;
        (block, (y % BLOCK_SIDE * BLOCK_SIDE + x % BLOCK_SIDE) as usize)
    }

    /// Puts words, row by row, into a rectangle inside the surface.
    pub fn store(self, rect: Rect, mut words: impl Iterator<Item = u32>, blocks: &mut [Words]) {
        for y in rect.y as u32..rect.bottom() as u32 {
            for (x, word) in (rect.x as u32..rect.right() as u32).zip(&mut words) {
                let (block, lane) = self.locate(x, y);
                blocks[block].0[lane] = word;
            }
        }
    }

    /// A rectangle grown over the padding of the last blocks, where it reaches the surface's edge. Clearing that too
    /// keeps the padding from spoiling a block's compression and its coarse depth.
    pub fn padded(self, rect: Rect) -> Rect {
        let extra = |end: i32, size: u32| if end as u32 == size { size.next_multiple_of(BLOCK_SIDE) - size } else { 0 };
        let (width, height) =
            (rect.width + extra(rect.right(), self.width), rect.height + extra(rect.bottom(), self.height));
        Rect { width, height, ..rect }
    }

    /// Hands over the words of a rectangle inside the surface, a few rows at a time, so that they stay in the cache.
    pub fn scan<'a>(self, rect: Rect, block: impl Fn(usize) -> &'a Words, mut take: impl FnMut(&mut [u32])) {
        const SIDE: usize = BLOCK_SIDE as usize;
        let [left, top, right, bottom] = [rect.x, rect.y, rect.right(), rect.bottom()].map(|edge| edge as usize);
        let columns = left / SIDE..right.div_ceil(SIDE);
        let mut parts = vec![[0; SIDE]; SIDE * columns.len()];
        for y in (top / SIDE * SIDE..bottom).step_by(SIDE).filter(|_| !rect.is_empty()) {
            for (place, column) in columns.clone().enumerate() {
                let words = block(y / SIDE * self.columns() + column).0.as_chunks().0;
                words.iter().enumerate().for_each(|(row, &part)| parts[row * columns.len() + place] = part);
            }
            let (words, pitch) = (parts.as_flattened_mut(), SIDE * columns.len());
            let words = &mut words[top.saturating_sub(y) * pitch..(bottom - y).min(SIDE) * pitch];
            if right - left == pitch {
                take(words);
            } else {
                words.chunks_mut(pitch).for_each(|row| take(&mut row[left % SIDE..][..right - left]));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rectangle_masks_its_part_of_a_block() {
        assert_eq!(within([1, 2], [0, 100], [0, 100]), u64::MAX);
        assert_eq!(within([1, 2], [10, 11], [17, 18]), 0x000c_0c00);
    }
}
