//! A colour surface. Every format is held as 8-bit RGBA, at the values that the format can store.

use crate::dither;
use crate::lanes::ALPHA;
use fillrate_block::{Grid, Words};
use fillrate_chip::Raster;
use fillrate_frontend::Samples;
use fillrate_stream::{Rect, SurfaceFormat};

#[derive(Debug)]
pub(crate) struct ColorBuffer {
    pub grid: Grid,
    pub format: SurfaceFormat,
    /// The thresholds that take its pixels to 565 as they are read, if it holds them at 32 bits until then.
    pub late_dither: Option<[[u32; 4]; 4]>,
    pub samples: Samples,
    /// Empty if pictures are not drawn. It then reads as black.
    pub blocks: Vec<Words>,
}

/// The nearest colour that a format can store.
pub(crate) fn storable(color: u32, format: SurfaceFormat) -> u32 {
    match format {
        SurfaceFormat::Rgba8888 => color,
        SurfaceFormat::Rgb565 => dither::round_to_565(color),
        _ => color | ALPHA,
    }
}

/// The format in which a chip blends into a surface of this one.
pub(crate) fn blend_format(format: SurfaceFormat, raster: &Raster) -> SurfaceFormat {
    if format == SurfaceFormat::Rgb565 && raster.blend_at_32_bits { SurfaceFormat::Rgb888 } else { format }
}

impl ColorBuffer {
    pub fn new(grid: Grid, shown: SurfaceFormat, samples: Samples, raster: &Raster, pictures: bool) -> Self {
        let format = blend_format(shown, raster);
        let late_dither = (format != shown).then_some(if raster.dither { dither::BAYER } else { dither::NO_DITHER });
        let blocks = vec![Words([storable(0, format); 64]); if pictures { grid.blocks() } else { 0 }];
        Self { grid, format, late_dither, samples, blocks }
    }

    /// Hands over the samples of a rectangle inside it, a few rows at a time.
    pub fn scan(&self, cells: Rect, take: impl FnMut(&mut [u32])) {
        self.grid.scan(cells, |index| self.blocks.get(index).unwrap_or(&Words([0; 64])), take);
    }

    /// The nearest colour that it can store.
    pub fn stored(&self, color: u32) -> u32 {
        storable(color, self.format)
    }

    pub fn write(&mut self, rect: Rect, pixels: impl Iterator<Item = u32>) {
        if !self.blocks.is_empty() {
            self.grid.store(rect, pixels.map(|pixel| storable(pixel, self.format)), &mut self.blocks);
        }
    }
}
