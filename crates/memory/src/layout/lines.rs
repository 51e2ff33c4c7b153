//! The lines of a picture that one of several chips draws and stores.

use fillrate_activity::{BLOCK_SIDE, PixelMask};
use fillrate_chip::Sli;

/// Every so-manieth band of lines. A single chip has them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lines {
    chip: u32,
    /// These are powers of two: the chips, and the lines of a band.
    chips_shift: u32,
    band_shift: u32,
}

impl Lines {
    /// The lines of each chip. The first has the top band.
    pub fn of_each(sli: &Sli) -> impl Iterator<Item = Self> + use<> {
        let (chips_shift, band_shift) = (sli.chips.ilog2(), sli.band_lines.ilog2());
        (0..sli.chips).map(move |chip| Self { chip, chips_shift, band_shift })
    }

    /// The pixels that the chip has of any block in this row.
    pub fn pixels(self, row: u32) -> PixelMask {
        let is_own =
            |line: &u32| (row * BLOCK_SIDE + line) >> self.band_shift & ((1 << self.chips_shift) - 1) == self.chip;
        (0..BLOCK_SIDE).filter(is_own).map(|line| 0xff << (line * BLOCK_SIDE)).sum()
    }

    /// Where a row of blocks lies in the chip's memory, which has no room for the other chips' lines.
    #[inline(always)]
    pub(crate) fn stored_row(self, row: u32) -> u32 {
        let shift = self.band_rows_shift();
        row >> (shift + self.chips_shift) << shift | row & ((1 << shift) - 1)
    }

    /// The rows of blocks that each chip stores of a surface with so many.
    pub(crate) fn stored_rows(self, rows: u32) -> u32 {
        let shift = self.band_rows_shift();
        rows.min(rows.div_ceil(1 << (shift + self.chips_shift)) << shift)
    }

    #[inline(always)]
    fn band_rows_shift(self) -> u32 {
        self.band_shift.saturating_sub(BLOCK_SIDE.ilog2())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fillrate_chip::Chip;

    #[test]
    fn every_pixel_has_one_chip_and_a_place_in_its_memory() {
        for (chips, band, rows) in [(1, 32, 75), (2, 1, 96), (2, 32, 75), (4, 4, 3), (8, 128, 150)] {
            let sli = Chip::load(&format!("tnt,sli.chips={chips},sli.band_lines={band}")).unwrap().sli;
            for row in 0..rows {
                let owned = Lines::of_each(&sli).map(|lines| u128::from(lines.pixels(row)));
                assert_eq!(owned.sum::<u128>(), PixelMask::MAX.into());
                assert!(Lines::of_each(&sli).all(|lines| lines.stored_row(row) < lines.stored_rows(rows)));
            }
        }
    }
}
