//! The GeForce3's depth compression, in the bit layout that the envytools project found by testing real chips.
//!
//! A tile is 64 bytes: four rows of 16. It becomes 16 bytes, or stays whole. Three of its pixels fix a plane, and each of
//! the others keeps its distance from that plane. From the lowest bit up:
//!
//! | Field | 4x4 pixels of 24 + 8 bits | 8x4 pixels of 16 bits |
//! |---|---|---|
//! | Stencil | 8 | |
//! | The base pixel's depth | 24, at (1, 1) | 16, at (2, 0) |
//! | Signed changes to the right and downward | 2 x 15, over one pixel | 2 x 12, over two pixels |
//! | Signed residuals, row by row | 13 x 5 | 29 x 3 |
//!
//! That makes 127 bits. They step over bit 63, which says that the upper eight bytes are zero.
//!
//! Only the chip's decoder is known. The encoder here takes every tile that it can give back without a sum wrapping round.

use super::compress::Format;
use crate::{DEPTH_BITS, STENCIL_SHIFT};
use fillrate_activity::Storage;
use fillrate_block::Words;

const ROWS: usize = 4;
const UPPER_IS_ZERO: u128 = 1 << 63;

/// The shape of a tile and the widths of its fields.
#[derive(Clone, Copy)]
struct Layout {
    columns: usize,
    /// The column and the row of the base pixel.
    base: [usize; 2],
    /// How far from it the other two pixels of the plane lie: 1 or 2.
    reach: usize,
    stencil_bits: u32,
    depth_bits: u32,
    change_bits: u32,
    residual_bits: u32,
}

impl Layout {
    const fn of(format: Format) -> Self {
        let depth_bits = format.depth_bits();
        match format {
            Format::Depth16 => Self {
                columns: 8,
                base: [2, 0],
                reach: 2,
                stencil_bits: 0,
                depth_bits,
                change_bits: 12,
                residual_bits: 3,
            },
            Format::Depth24Stencil8 => Self {
                columns: 4,
                base: [1, 1],
                reach: 1,
                stencil_bits: 8,
                depth_bits,
                change_bits: 15,
                residual_bits: 5,
            },
        }
    }

    /// The three pixels that fix the plane.
    #[inline(always)]
    fn anchors(&self) -> [[usize; 2]; 3] {
        let [x, y] = self.base;
        [[x, y], [x + self.reach, y], [x, y + self.reach]]
    }

    /// The other pixels, in the order of their residuals.
    fn others(self) -> impl Iterator<Item = [usize; 2]> {
        let pixels = (0..ROWS).flat_map(move |y| (0..self.columns).map(move |x| [x, y]));
        pixels.filter(move |pixel| !self.anchors().contains(pixel))
    }

    /// The depth of a plane at a pixel. Half steps are rounded up.
    #[inline(always)]
    fn predict(&self, [depth, across, down]: [i32; 3], [x, y]: [usize; 2]) -> i32 {
        let change = across * (x as i32 - self.base[0] as i32) + down * (y as i32 - self.base[1] as i32);
        depth + ((change + self.reach as i32 - 1) >> self.reach.ilog2())
    }

    /// The base depth and the changes of the tile with these words, if it can be compressed.
    #[inline(always)]
    fn fit(&self, word: impl Fn([usize; 2]) -> u32) -> Option<[i32; 3]> {
        let depth = |pixel| (word(pixel) & DEPTH_BITS) as i32;
        let overflow = |value: i32, bits: u32| (value + (1 << (bits - 1))).cast_unsigned() >> bits;
        let [base, right, below] = self.anchors().map(depth);
        let plane = [base, right - base, below - base];
        let mut misfit = overflow(plane[1], self.change_bits) | overflow(plane[2], self.change_bits);
        // Without an early exit the loop is vectorised.
        for y in 0..ROWS {
            for x in 0..self.columns {
                misfit |= overflow(depth([x, y]) - self.predict(plane, [x, y]), self.residual_bits);
                misfit |= (word([x, y]) ^ word(self.base)) >> STENCIL_SHIFT;
            }
        }
        (misfit == 0).then_some(plane)
    }

    /// A bit for each 4x4 pixels of a block that lie in a tile which can be compressed.
    #[inline(always)]
    fn fitting_quadrants(&self, block: &Words) -> u8 {
        let fits = |quadrant: usize| {
            let corner = quadrant / 2 * 8 * ROWS + quadrant % 2 * 4;
            self.fit(|[x, y]| block.0[corner + 8 * y + x]).is_some()
        };
        let quadrants_in_tile = self.columns / 4;
        let tiles = (0..4).step_by(quadrants_in_tile).filter(|&first| fits(first));
        tiles.map(|first| ((1 << quadrants_in_tile) - 1) << first).sum::<u8>()
    }
}

/// How a block is stored, once [`encode`] has been tried on each of its tiles.
#[inline(never)]
pub fn measure(block: &Words, format: Format) -> Storage {
    // Each arm is compiled for its own constants.
    let quadrants = match format {
        Format::Depth16 => Layout::of(Format::Depth16).fitting_quadrants(block),
        Format::Depth24Stencil8 => Layout::of(Format::Depth24Stencil8).fitting_quadrants(block),
    };
    match quadrants {
        0 => Storage::Full,
        0b1111 => Storage::Quarter,
        some => Storage::Mixed(some),
    }
}

/// Compresses the tile that has these words at each column and row, if it fits. The bytes lie in memory lowest first.
pub fn encode(word: impl Fn([usize; 2]) -> u32, format: Format) -> Option<u128> {
    let layout = Layout::of(format);
    let plane = layout.fit(&word)?;
    let (mut bits, mut used) = (0, 0);
    let mut put = |value: i32, width: u32| {
        bits |= u128::from(value.cast_unsigned() & ((1 << width) - 1)) << used;
        used += width;
    };
    put((word(layout.base) >> STENCIL_SHIFT) as i32, layout.stencil_bits);
    put(plane[0], layout.depth_bits);
    plane[1..].iter().for_each(|&change| put(change, layout.change_bits));
    for pixel in layout.others() {
        put((word(pixel) & DEPTH_BITS) as i32 - layout.predict(plane, pixel), layout.residual_bits);
    }
    let (lower, upper) = (bits % UPPER_IS_ZERO, bits / UPPER_IS_ZERO);
    Some(lower | if upper == 0 { UPPER_IS_ZERO } else { upper << 64 })
}

/// Expands any sixteen bytes to the words of a tile, row by row.
pub fn decode(code: u128, format: Format) -> Vec<u32> {
    let layout = Layout::of(format);
    let upper = if code & UPPER_IS_ZERO == 0 { code >> 64 } else { 0 };
    let mut bits = code % UPPER_IS_ZERO + upper * UPPER_IS_ZERO;
    let mut take = |width: u32| {
        let (value, sign) = (bits as i32 & ((1 << width) - 1), (1 << width) >> 1);
        bits >>= width;
        (value ^ sign) - sign
    };
    let stencil = take(layout.stencil_bits).cast_unsigned() << STENCIL_SHIFT;
    let plane = [layout.depth_bits, layout.change_bits, layout.change_bits].map(&mut take);
    let word = |index: usize| {
        let pixel = [index % layout.columns, index / layout.columns];
        let residual = if layout.anchors().contains(&pixel) { 0 } else { take(layout.residual_bits) };
        (layout.predict(plane, pixel) + residual).cast_unsigned() & format.max() | stencil
    };
    (0..ROWS * layout.columns).map(word).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use Format::{Depth16, Depth24Stencil8};

    #[test]
    fn fields_lie_where_the_chip_has_them() {
        // The first residual of 24-bit depth has one bit below the flag, and four above.
        let word = |[x, y]: [usize; 2]| (0x7012_3456 + 3 * (x as i32 - 1) - 2 * (y as i32 - 1)) as u32;
        let plane = 0x70 | 0x12_3456 << 8 | 3 << 32 | 0x7ffe << 47;
        assert_eq!(encode(word, Depth24Stencil8), Some(plane | 1 << 63));
        let dented = |pixel| word(pixel) - if pixel == [0, 0] { 3 } else { 0 };
        assert_eq!(encode(dented, Depth24Stencil8), Some(plane | 1 << 62 | 0b1110 << 64));

        // Depth that rises by one over two pixels has its half steps rounded up. The last pixel lies one above that.
        let word = |[x, y]: [usize; 2]| 999 + x.div_ceil(2) as u32 + u32::from([x, y] == [7, 3]);
        assert_eq!(encode(word, Depth16), Some(1000 | 1 << 16 | 1 << 125));
    }

    #[test]
    fn a_tile_stays_whole_one_step_past_any_field() {
        for (format, steepest, residuals) in [(Depth24Stencil8, 16_383, -16..16), (Depth16, 1023, -4..4)] {
            let fits = |slope: i32, dent: i32| {
                let middle = format.max() as i32 / 2;
                encode(|[x, y]| (middle + slope * x as i32 + if [x, y] == [3, 3] { dent } else { 0 }) as u32, format)
                    .is_some()
            };
            assert!(fits(steepest, 0) && fits(-steepest - 1, 0) && !fits(steepest + 1, 0) && !fits(-steepest - 2, 0));
            assert!((-20..20).all(|dent| fits(7, dent) == residuals.contains(&dent)));
        }
        assert_eq!(encode(|[x, _]| u32::from(x == 0) << STENCIL_SHIFT, Depth24Stencil8), None);
    }

    #[test]
    fn tiles_round_trip_and_blocks_are_charged_for_those_that_fit() {
        let (mut rng, mut seen) = (fastrand::Rng::with_seed(1), Vec::new());
        for format in [Depth16, Depth24Stencil8].into_iter().cycle().take(2000) {
            let [dx, dy] = [(); 2].map(|()| (rng.f64() - 0.5) * 2200.0);
            let depth = |n: usize| (30_000.0 + dx * (n % 8) as f64 + dy * (n / 8) as f64) as u32;
            let mut block = Words(std::array::from_fn(depth));
            (0..rng.u32(..6)).for_each(|_| block.0[rng.usize(..64)] += rng.u32(..40));
            let (storage, columns) = (measure(&block, format), Layout::of(format).columns);
            for corner in [0, 4, 32, 36].into_iter().filter(|corner| corner % columns == 0) {
                let word = |[x, y]: [usize; 2]| block.0[corner + 8 * y + x];
                let code = encode(word, format);
                assert_eq!(code.is_some(), storage.compressed() >> corner & 1 == 1);
                let words: Vec<_> = (0..ROWS * columns).map(|n| word([n % columns, n / columns])).collect();
                assert!(code.is_none_or(|code| decode(code, format) == words));
            }
            if !seen.contains(&storage) {
                seen.push(storage);
            }
        }
        assert_eq!(seen.len(), 16, "each set of tiles should occur");
    }
}
