//! Which pixels a triangle covers: integer edge functions with the top-left rule.

use fearless_simd::{i32x16, prelude::*};
use fillrate_activity::{BLOCK_SIDE, PixelMask};
use fillrate_block::{LanePlaces, pixels};
use fillrate_transform::SUBPIXELS;

/// A function of the pixel that is not negative on the inner side of an edge.
#[derive(Clone, Copy)]
struct Edge<S: Simd> {
    /// Its value at pixel (0, 0).
    origin: i64,
    /// Its change from one pixel to the next, across and down.
    step: [i32; 2],
    /// The most that it gains from a block's first pixel to any other.
    most_gain: i64,
    lanes: i32x16<S>,
}

impl<S: Simd> Edge<S> {
    #[inline(always)]
    fn new([x, y]: [i32x16<S>; 2], reach: i32, from: [i32; 2], to: [i32; 2]) -> Self {
        let step = [from[1] - to[1], to[0] - from[0]];
        let is_top_or_left = (step[0] > 0) | ((step[0] == 0) & (step[1] > 0));
        let at_first_centre = i64::from(step[0]) * i64::from(SUBPIXELS / 2 - from[0])
            + i64::from(step[1]) * i64::from(SUBPIXELS / 2 - from[1]);
        // Samples are whole eighths of a pixel apart, so the bits below can be floored away without changing a sign.
        let in_eighths = (at_first_centre - i64::from(!is_top_or_left)) >> (SUBPIXELS / 8).ilog2();
        let far = BLOCK_SIDE as i32 - 1;
        Self {
            origin: in_eighths >> 3,
            step,
            most_gain: (far * (step[0].max(0) + step[1].max(0)) + reach * (step[0].abs() + step[1].abs())).into(),
            lanes: (x * step[0] + y * step[1] + (in_eighths & 7) as i32) >> 3,
        }
    }

    /// Its value at a pixel.
    #[inline(always)]
    fn at(&self, x: u32, y: u32) -> i64 {
        self.origin + i64::from(self.step[0]) * i64::from(x) + i64::from(self.step[1]) * i64::from(y)
    }
}

pub(crate) struct Edges<S: Simd>([Edge<S>; 3]);

impl<S: Simd> Edges<S> {
    /// The edges of a triangle whose corners run clockwise. `off_centre` says that the lanes may leave their pixels' centres.
    #[inline(always)]
    pub fn new(simd: S, places: &LanePlaces, off_centre: bool, [a, b, c]: [[i32; 2]; 3]) -> Self {
        let (places, reach) = (places.load(simd), i32::from(off_centre));
        Self([Edge::new(places, reach, a, b), Edge::new(places, reach, b, c), Edge::new(places, reach, c, a)])
    }

    /// The covered pixels of the block whose first pixel is given, or `None` if it lies wholly beyond one edge.
    #[inline(always)]
    pub fn block(&self, x: u32, y: u32) -> Option<PixelMask> {
        let [a, b, c] = &self.0;
        let at = [a.at(x, y), b.at(x, y), c.at(x, y)];
        if (at[0] + a.most_gain) | (at[1] + b.most_gain) | (at[2] + c.most_gain) < 0 {
            return None;
        }
        // From this far inside, the rest of the block can neither overflow nor change sign.
        let near = |value: i64| value.min(1 << 30) as i32;
        let mut values = [a.lanes + near(at[0]), b.lanes + near(at[1]), c.lanes + near(at[2])];
        let mut outside = 0;
        for strip in 0..4 {
            outside |= pixels((values[0] | values[1] | values[2]).simd_lt(0), strip);
            values = [values[0] + 2 * a.step[1], values[1] + 2 * b.step[1], values[2] + 2 * c.step[1]];
        }
        Some(!outside)
    }
}

/// The samples of a block that a polygon stipple lets through, given those of a pixel across and down.
pub(crate) fn stippled(pattern: &[u32; 32], x: u32, y: u32, [across, down]: [u32; 2]) -> PixelMask {
    PixelMask::from_le_bytes(std::array::from_fn(|row| {
        let pixels = pattern[(y as usize + row) / down as usize % 32] >> (x / across % 32);
        (0..BLOCK_SIDE).map(|column| (pixels >> (column / across) & 1) << column).sum::<u32>() as u8
    }))
}
