//! Where the samples of an antialiased pixel lie.
//!
//! Whatever the method, a surface holds each pixel as a small rectangle of cells, one for each sample, and is drawn as if
//! the cells were pixels. The methods differ in where a sample lies within its cell, and where it takes its colour.

use fillrate_chip::{Antialiasing, Fsaa};
use fillrate_stream::Rect;
use fillrate_stream::limits::MAX_SIDE;

/// The most samples in a pixel.
const MAX_SAMPLES: u32 = 8;

/// How the pixels of a surface are sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Samples {
    /// The cells of a pixel, across and down.
    pub grid: [u32; 2],
    /// The chip's method.
    pub method: Antialiasing,
    /// The samples lie on a rotated grid, and so off the centres of their cells.
    pub rotated: bool,
}

impl Samples {
    /// No antialiasing.
    pub const ONE: Self = Self { grid: [1; 2], method: Antialiasing::Supersample, rotated: false };

    /// The samples that a window should have: those that the chip forces, or else at least those that it asks for.
    pub(crate) fn wanted(fsaa: &Fsaa, asked: u8) -> u32 {
        if fsaa.samples > 1 { fsaa.samples } else { u32::from(asked).next_power_of_two().min(MAX_SAMPLES) }
    }

    /// As many of the `wanted` samples as a window of this size has room for.
    pub(crate) fn fit(fsaa: &Fsaa, wanted: u32, (width, height): (u32, u32)) -> Self {
        let fits = |&[across, down]: &[u32; 2]| {
            across * down <= wanted && across * width <= fsaa.max_width && down * height <= MAX_SIDE
        };
        [[4, 2], [2, 2], [1, 2]].into_iter().find(fits).map_or(Self::ONE, |grid| Self {
            grid,
            method: fsaa.method,
            rotated: grid[0] * grid[1] <= fsaa.max_rotated,
        })
    }

    /// The samples in a pixel.
    pub fn count(&self) -> u32 {
        self.grid[0] * self.grid[1]
    }

    /// Whether a pass over the samples must average them before they can be shown.
    pub(crate) fn need_resolve(&self) -> bool {
        self.count() > 1 && self.method != Antialiasing::Jittered
    }

    /// Where the sample of a cell lies, in eighths of a cell from its centre.
    pub fn offset(&self, cell: [u32; 2]) -> [i32; 2] {
        // In sixteenths of a pixel from its corner. Two and four samples lie as on 3dfx's VSA-100; eight are assumed.
        let places: &[[u32; 2]] = match self.count() {
            _ if !self.rotated => return [0; 2],
            2 => &[[4, 4], [12, 12]],
            4 => &[[6, 2], [14, 6], [2, 10], [10, 14]],
            _ => &[[1, 5], [7, 1], [9, 7], [15, 3], [3, 11], [5, 15], [11, 13], [13, 9]],
        };
        let cell = [0, 1].map(|axis| cell[axis] % self.grid[axis]);
        let place = places[(cell[1] * self.grid[0] + cell[0]) as usize];
        [0, 1].map(|axis| (place[axis] * self.grid[axis] / 2) as i32 - (8 * cell[axis] + 4) as i32)
    }

    /// Where that sample takes its colour, in the same units. With multisampling it is the centre of the pixel.
    pub fn shading_offset(&self, cell: [u32; 2]) -> [i32; 2] {
        if self.method != Antialiasing::Multisample {
            return self.offset(cell);
        }
        [0, 1].map(|axis| 4 * self.grid[axis] as i32 - (8 * (cell[axis] % self.grid[axis]) + 4) as i32)
    }

    /// Whether each cell is drawn as a pixel without antialiasing would be.
    pub fn are_plain_pixels(&self) -> bool {
        self.method == Antialiasing::Supersample && !self.rotated
    }

    /// The cells, across and down, of the area whose size chooses the mip level.
    pub fn texture_pitch(&self) -> [u32; 2] {
        if self.method == Antialiasing::Supersample { [1; 2] } else { self.grid }
    }

    /// The pixels that a rectangle of cells inside a surface touches.
    pub fn pixels(&self, cells: Rect) -> Rect {
        let [across, down] = self.grid;
        let (x, y) = (cells.x as u32 / across, cells.y as u32 / down);
        let (right, bottom) = ((cells.right() as u32).div_ceil(across), (cells.bottom() as u32).div_ceil(down));
        Rect::new(x as i32, y as i32, right - x, bottom - y)
    }

    /// The first cell of a pixel.
    pub fn first_cell(&self, (x, y): (u32, u32)) -> (u32, u32) {
        (x.saturating_mul(self.grid[0]), y.saturating_mul(self.grid[1]))
    }

    /// The cells of a rectangle of pixels inside a surface.
    pub fn cells(&self, Rect { x, y, width, height }: Rect) -> Rect {
        let [across, down] = self.grid;
        Rect::new(x * across as i32, y * down as i32, width * across, height * down)
    }
}
