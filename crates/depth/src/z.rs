//! The Z unit: depth planes that are evaluated exactly, and the comparison.

use fearless_simd::{i32x16, prelude::*};
use fillrate_activity::PixelMask;
use fillrate_block::each_strip;
use fillrate_block::{LanePlaces, Strips, pixels};
use fillrate_stream::{Compare, DepthBias};

/// Bits below one step of the depth buffer in a plane's arithmetic.
const FRACTION: u32 = 24;
const ONE_STEP: f64 = (1 << FRACTION) as f64;
/// Sub-pixel steps in a pixel, in which vertices are given.
const PIXEL: i64 = 256;

/// A depth from 0 to 1 in steps of a buffer whose largest value is `max`.
pub fn quantize(depth: f32, max: u32) -> u32 {
    ((f64::from(depth) * f64::from(max) + 0.5) as u32).min(max)
}

/// A triangle's depth as an integer function of the pixel. It is linear before its one rounding, so constant depth
/// stays constant and second differences are at most one step, which is what compression lives on.
///
/// The arithmetic wraps. A sliver's plane overflows away from the triangle, but is exact on the pixels that it covers.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    /// The value at the centre of pixel (0, 0).
    origin: i64,
    /// The change from one pixel to the next, across and down.
    slope: [i64; 2],
    /// The least and the greatest depth of the vertices, to which every pixel is held.
    pub range: [u32; 2],
    /// It is sampled off the centres of the pixels, by less than half a pixel.
    pub off_centre: bool,
}

impl Plane {
    /// The plane through three vertices, given in 256ths of a pixel. `limits` are the depths that may be stored.
    #[inline(always)]
    pub fn new(corners: [[i32; 2]; 3], depths: [f32; 3], bias: DepthBias, max: u32, limits: [u32; 2]) -> Self {
        let [a, b, c] = corners;
        let steps = |corner: usize| f64::from(depths[corner]).clamp(-64.0, 64.0) * f64::from(max);
        let steps = [steps(0), steps(1), steps(2)];
        let [bx, by, cx, cy] = [b[0] - a[0], b[1] - a[1], c[0] - a[0], c[1] - a[1]].map(f64::from);
        let (to_b, to_c, per_area) = (steps[1] - steps[0], steps[2] - steps[0], 1.0 / (bx * cy - cx * by));
        let gradient = [(to_b * cy - to_c * by) * per_area, (to_c * bx - to_b * cx) * per_area];
        let steepest = gradient[0].abs().max(gradient[1].abs()) * PIXEL as f64;
        let offset = (f64::from(bias.steps) + f64::from(bias.slope) * steepest).clamp(-1e8, 1e8) + 0.5;
        let [dx, dy] = gradient.map(|gradient| (gradient * ONE_STEP) as i64);
        let from_a = |axis: usize| PIXEL / 2 - i64::from(a[axis]);
        let at_a = ((steps[0] + offset) * ONE_STEP) as i64;
        let stored = |steps: f64| ((steps + offset) as u32).clamp(limits[0], limits[1]);
        Self {
            origin: at_a.wrapping_add(dx.wrapping_mul(from_a(0))).wrapping_add(dy.wrapping_mul(from_a(1))),
            slope: [dx.wrapping_mul(PIXEL), dy.wrapping_mul(PIXEL)],
            range: [stored(steps[0].min(steps[1]).min(steps[2])), stored(steps[0].max(steps[1]).max(steps[2]))],
            off_centre: false,
        }
    }

    #[inline(always)]
    fn exact(&self, x: u32, y: u32) -> i64 {
        self.origin
            .wrapping_add(self.slope[0].wrapping_mul(x.into()))
            .wrapping_add(self.slope[1].wrapping_mul(y.into()))
    }

    /// The depth at a pixel that the triangle covers.
    pub fn at(&self, x: u32, y: u32) -> u32 {
        ((self.exact(x, y) >> FRACTION) as i32).clamp(self.range[0] as i32, self.range[1] as i32) as u32
    }

    /// The least and the greatest depth that the triangle can have in a square of pixels.
    #[inline(always)]
    pub fn range_within(&self, x: u32, y: u32, side: u32) -> [u32; 2] {
        // Steeper than this, the corners of a square that the triangle touches could overflow 32 bits of steps.
        const STEEPEST: u64 = 1 << (FRACTION + 22);
        if self.slope[0].unsigned_abs().max(self.slope[1].unsigned_abs()) > STEEPEST {
            return self.range;
        }
        let [across, down] = [self.slope[0] * i64::from(side - 1), self.slope[1] * i64::from(side - 1)];
        let corner = |offset: i64| {
            (self.exact(x, y).wrapping_add(offset) >> FRACTION).clamp(self.range[0].into(), self.range[1].into()) as u32
        };
        let reach = if self.off_centre { (self.slope[0].abs() + self.slope[1].abs()) / 2 } else { 0 };
        [corner(across.min(0) + down.min(0) - reach), corner(across.max(0) + down.max(0) + reach)]
    }

    /// The plane, made ready to be evaluated by the block.
    #[inline(always)]
    pub fn widen<S: Simd>(&self, simd: S, places: &LanePlaces) -> WidePlane<S> {
        let ([x, y], [dx, dy]) = (places.load(simd), [self.slope[0] >> 3, self.slope[1] >> 3]);
        let whole = x * (dx >> FRACTION) as i32 + y * (dy >> FRACTION) as i32;
        WidePlane { plane: *self, whole, fraction: x * fraction(dx) + y * fraction(dy) }
    }
}

#[inline(always)]
fn fraction(value: i64) -> i32 {
    (value & ((1 << FRACTION) - 1)) as i32
}

/// A plane with each lane's offset from the corner of a strip, split so that both parts fit 32 bits.
#[derive(Clone, Copy)]
pub struct WidePlane<S: Simd> {
    plane: Plane,
    whole: i32x16<S>,
    fraction: i32x16<S>,
}

impl<S: Simd> WidePlane<S> {
    /// The depths of the block whose first pixel is given.
    #[inline(always)]
    pub fn block(&self, x: u32, y: u32) -> Strips<S> {
        let (first, [least, most]) = (self.plane.exact(x, y), self.plane.range);
        each_strip!(|strip| {
            let corner = first.wrapping_add(self.plane.slope[1].wrapping_mul(2 * strip as i64));
            let depth = self.whole + (corner >> FRACTION) as i32 + ((self.fraction + fraction(corner)) >> FRACTION);
            depth.max(least as i32).min(most as i32).bitcast()
        })
    }
}

/// The pixels at which `incoming` passes against `stored`. Both are below 2³¹.
#[inline(always)]
pub fn compare<S: Simd>(compare: Compare, incoming: &Strips<S>, stored: &Strips<S>) -> PixelMask {
    macro_rules! wherever {
        ($relation:ident) => {{
            let [a, b, c, d] = each_strip!(|strip| {
                pixels(incoming[strip].bitcast::<i32x16<S>>().$relation(stored[strip].bitcast::<i32x16<S>>()), strip)
            });
            a | b | c | d
        }};
    }
    match compare {
        Compare::Never => 0,
        Compare::Less => wherever!(simd_lt),
        Compare::Equal => wherever!(simd_eq),
        Compare::LessEqual => !wherever!(simd_gt),
        Compare::Greater => wherever!(simd_gt),
        Compare::NotEqual => !wherever!(simd_eq),
        Compare::GreaterEqual => !wherever!(simd_lt),
        Compare::Always => PixelMask::MAX,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CORNERS: [[i32; 2]; 3] = [[-300, 77], [900_000, 5], [13, 800_000]];

    #[test]
    fn constant_depth_is_exact_up_to_the_largest_value() {
        for (max, depth) in [(0xffff, 1.0), (0xff_ffff, 1.0), (0xff_ffff, 0.3), (0xffff, 0.0)] {
            let plane = Plane::new(CORNERS, [depth; 3], DepthBias::default(), max, [0, max]);
            assert_eq!([plane.at(0, 1), plane.at(1500, 1400)], [quantize(depth, max); 2]);
        }
        assert_eq!(quantize(1.0, 0xff_ffff), 0xff_ffff);
    }

    #[test]
    fn a_bias_of_one_step_moves_every_pixel_by_one() {
        for max in [0xffff, 0xff_ffff] {
            let plane = |steps| Plane::new(CORNERS, [0.2, 0.9, 0.55], DepthBias { steps, slope: 0.0 }, max, [0, max]);
            assert!((1..1500).all(|n| plane(0.0).at(n, n) == plane(-1.0).at(n, n) + 1));
        }
    }

    #[test]
    fn the_slope_offset_is_the_steepest_change_per_pixel() {
        // Depth rises by 0.25 over 256 pixels: 64 steps a pixel, less a hair.
        let corners = [[0, 0], [65_536, 0], [0, 65_536]];
        let plane = |slope| Plane::new(corners, [0.0, 0.25, 0.0], DepthBias { steps: 0.0, slope }, 0xffff, [0, 0xffff]);
        assert_eq!((plane(0.0).at(10, 3), plane(2.0).at(10, 3)), (672, 672 + 128));
    }
}
