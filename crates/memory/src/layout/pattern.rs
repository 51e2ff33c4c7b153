//! A block cut into equal rectangles.

use fillrate_activity::{BLOCK_SIDE, PixelMask};

/// A way to cut a block into equal cells of pixels: those of a burst, or those that the pipes take together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pattern {
    width: u32,
    height: u32,
    /// All pixels but those in the last column of a cell.
    leading: PixelMask,
    /// The first pixel of each cell.
    corners: PixelMask,
    /// The pixels of the first cell.
    cell: PixelMask,
}

impl Pattern {
    /// Cells of this size. Each side must be 1, 2, 4 or 8.
    pub fn new(width: u32, height: u32) -> Self {
        let pixels = |keep: &dyn Fn(u32, u32) -> bool| {
            (0..PixelMask::BITS).filter(|bit| keep(bit % BLOCK_SIDE, bit / BLOCK_SIDE)).map(|bit| 1 << bit).sum()
        };
        Self {
            width,
            height,
            leading: pixels(&|x, _| x % width != width - 1),
            corners: pixels(&|x, y| x % width == 0 && y % height == 0),
            cell: pixels(&|x, y| x < width && y < height),
        }
    }

    /// Cells that are so many times as wide and as high.
    pub fn times(&self, across: u32, down: u32) -> Self {
        Self::new(self.width * across, self.height * down)
    }

    /// The first pixel of each cell that holds any of these.
    #[inline(always)]
    pub fn touched(&self, pixels: PixelMask) -> PixelMask {
        let rows = match self.height {
            1 => pixels,
            2 => pixels | pixels >> BLOCK_SIDE,
            height => (0..height).fold(0, |rows, row| rows | pixels >> (row * BLOCK_SIDE)),
        };
        // Any pixel in a cell's leading columns carries into its last.
        (((rows & self.leading) + self.leading) | rows) >> (self.width - 1) & self.corners
    }

    /// All pixels of the cells that [`touched`](Self::touched) gave.
    #[inline(always)]
    pub fn fill(&self, corners: PixelMask) -> PixelMask {
        corners * self.cell
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_are_those_that_a_search_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let (width, height) = (1 << random.u32(0..4), 1 << random.u32(0..4));
            let pixels = random.u64(..) & random.u64(..) & random.u64(..) & random.u64(..);
            let cell = |bit: u32| (bit % 8 / width, bit / 8 / height);
            let wanted = |&bit: &u32| (0..64).any(|other| pixels >> other & 1 == 1 && cell(other) == cell(bit));
            let pattern = Pattern::new(width, height);
            assert_eq!(pattern.fill(pattern.touched(pixels)), (0..64).filter(wanted).map(|bit| 1 << bit).sum());
        }
    }
}
