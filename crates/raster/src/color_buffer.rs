//! A colour surface. Every format is held as 8-bit RGBA, at the values that the format can store.

use crate::dither;
use crate::lanes::ALPHA;
use fillrate_block::{Grid, Words};
use fillrate_frontend::Samples;
use fillrate_stream::{Rect, SurfaceFormat};

#[derive(Debug)]
pub(crate) struct ColorBuffer {
    pub grid: Grid,
    pub format: SurfaceFormat,
    pub samples: Samples,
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

impl ColorBuffer {
    pub fn new(grid: Grid, format: SurfaceFormat, samples: Samples) -> Self {
        Self { grid, format, samples, blocks: vec![Words([storable(0, format); 64]); grid.blocks()] }
    }

    /// The nearest colour that it can store.
    pub fn stored(&self, color: u32) -> u32 {
        storable(color, self.format)
    }

    pub fn write(&mut self, rect: Rect, pixels: impl Iterator<Item = u32>) {
        self.grid.store(rect, pixels.map(|pixel| storable(pixel, self.format)), &mut self.blocks);
    }
}
