//! Texturing by the 2x2 quad, as the chips did: a block's sixteen quads are one vector, and each has one level of detail.
//!
//! A quad is measured at the middle of the rectangle around its covered pixels. That lies inside the triangle, where the
//! quad's own middle may lie beyond a sliver's horizon.

use super::coordinates::{Varying, squeeze};
use super::unit::Unit;
use crate::interpolate::{Interpolators, Position};
use crate::wave::{self, BLOCKS, PerBlock};
use fearless_simd::{f32x16, i32x4, i32x16, mask32x16, prelude::*, u32x8, u32x16};
use fillrate_activity::PixelMask;

/// Of each quad: its pixel nearest the origin, as a bit of its half of the block's mask.
const FIRST_PIXELS: [u32; 16] = {
    let (mut bits, mut quad) = ([0; 16], 0);
    while quad < 16 {
        bits[quad] = 1 << (quad / 4 % 2 * 16 + quad % 4 * 2);
        quad += 1;
    }
    bits
};

/// Their middles across and down, in pixels from the centre of the block's first.
const MIDDLES: [[f32; 16]; 2] = [
    [0.5, 2.5, 4.5, 6.5, 0.5, 2.5, 4.5, 6.5, 0.5, 2.5, 4.5, 6.5, 0.5, 2.5, 4.5, 6.5],
    [0.5, 0.5, 0.5, 0.5, 2.5, 2.5, 2.5, 2.5, 4.5, 4.5, 4.5, 4.5, 6.5, 6.5, 6.5, 6.5],
];

/// The pixels of the first quad, and of its two columns and its two rows.
const WHOLE: u32 = 0x0303;
const SIDES: [[u32; 2]; 2] = [[0x0101, 0x0202], [0x0003, 0x0300]];

/// The pixels of each choice among the eight quads of half a block.
static PIXELS: [u32; 256] = {
    let (mut pixels, mut quads) = ([0; 256], 1usize);
    while quads < 256 {
        pixels[quads] = pixels[quads & (quads - 1)] | (FIRST_PIXELS[quads.trailing_zeros() as usize] * WHOLE);
        quads += 1;
    }
    pixels
};

/// The quads of a wave.
pub(crate) struct Quads<S: Simd> {
    middles: PerBlock<Position<S>>,
    /// From the middle to the farthest covered pixel, across and down, times w.
    reach: PerBlock<[f32x16<S>; 2]>,
    /// For the latest unit: the least and the greatest s of each quad's covered pixels, and the same of t.
    pub(super) bounds: PerBlock<[[f32x16<S>; 2]; 2]>,
    /// The level of detail, within the chain of levels.
    pub(super) lod: PerBlock<i32x16<S>>,
}

impl<S: Simd> Quads<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let zero = f32x16::splat(simd, 0.0);
        Self {
            middles: [Position::nowhere(simd); BLOCKS],
            reach: [[zero; 2]; BLOCKS],
            bounds: [[[zero; 2]; 2]; BLOCKS],
            lod: [zero.bitcast(); BLOCKS],
        }
    }

    /// Finds the quads' middles. They go by coverage, and not by the outcome of any test, so that early Z moves none.
    #[inline(always)]
    pub fn place(&mut self, simd: S, from: &Interpolators, covered: &PerBlock<PixelMask>) {
        for (block, covered) in wave::live(covered) {
            let ((perspective, corner), covered) = (from.over(block), halves(simd, covered));
            let (x, across) = middle_and_reach(covered, 0);
            let (y, down) = middle_and_reach(covered, 1);
            let middle = perspective.at(x + corner[0], y + corner[1]);
            (self.middles[block], self.reach[block]) = (middle, [across * middle.w, down * middle.w]);
        }
    }

    /// Measures a unit's coordinates, which lie in this slot of the vertices.
    #[inline(always)]
    pub fn measure(&mut self, unit: &Unit, from: &Interpolators, slot: usize, blocks: &PerBlock<PixelMask>) {
        for (block, _) in wave::live(blocks) {
            let (at, rhw, gradient) = (&self.middles[block], &from.over(block).0.rhw, from.gradient(block, slot));
            let (s, t) = (Varying::new(gradient, 0, rhw, at), Varying::new(gradient, 1, rhw, at));
            self.bounds[block] = [bounds(s, self.reach[block]), bounds(t, self.reach[block])];
            if unit.choices.len() > 1 {
                let [across, down] = squeeze(&unit.detail, s, t, at.w);
                self.lod[block] = unit.detail.lod(across.simd_gt(down).select(across, down));
            }
        }
    }
}

/// Gives each quad the half of a block's mask that it lies in.
#[inline(always)]
fn halves<S: Simd>(simd: S, pixels: PixelMask) -> u32x16<S> {
    u32x8::splat(simd, pixels as u32).combine(u32x8::splat(simd, (pixels >> 32) as u32))
}

/// The quads that have none of these pixels in a part, which is given for the first quad.
#[inline(always)]
fn lack<S: Simd>(pixels: u32x16<S>, part: u32) -> mask32x16<S> {
    (pixels & (u32x16::load_array_ref(pixels.simd, &FIRST_PIXELS) * part)).simd_eq(0)
}

#[inline(always)]
fn middle_and_reach<S: Simd>(covered: u32x16<S>, axis: usize) -> (f32x16<S>, f32x16<S>) {
    let (zero, half) = (f32x16::splat(covered.simd, 0.0), f32x16::splat(covered.simd, 0.5));
    let forward = lack(covered, SIDES[axis][0]).select(half, zero);
    let back = lack(covered, SIDES[axis][1]).select(zero, half);
    (f32x16::load_array_ref(covered.simd, &MIDDLES[axis]) - half + forward + back, back - forward)
}

#[inline(always)]
fn bounds<S: Simd>(coordinate: Varying<S>, [across, down]: [f32x16<S>; 2]) -> [f32x16<S>; 2] {
    let reach = coordinate.slope[0].abs() * across + coordinate.slope[1].abs() * down;
    [coordinate.value - reach, coordinate.value + reach]
}

/// The quads that hold none of these pixels.
#[inline(always)]
pub(super) fn without<S: Simd>(simd: S, pixels: PixelMask) -> mask32x16<S> {
    lack(halves(simd, pixels), WHOLE)
}

/// All pixels of these quads.
#[inline(always)]
pub(super) fn pixels<S: Simd>(quads: mask32x16<S>) -> PixelMask {
    let [upper, lower, ..] = quads.to_bitmask().to_le_bytes();
    PixelMask::from(PIXELS[usize::from(upper)]) | PixelMask::from(PIXELS[usize::from(lower)]) << 32
}

/// The quad that a pixel lies in.
#[inline(always)]
pub(super) fn of_pixel(pixel: u32) -> usize {
    (pixel / 16 * 4 + pixel % 8 / 2) as usize % 16
}

/// Gives the pixels of one strip the values of their quads.
#[inline(always)]
pub(super) fn spread<S: Simd>(quads: &i32x16<S>, strip: usize) -> i32x16<S> {
    let four = i32x4::load_array_ref(quads.simd, &quads.as_chunks().0[strip % 4]);
    let (left, right) = four.interleave(four);
    let row = left.combine(right);
    row.combine(row)
}
