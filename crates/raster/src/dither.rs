//! The dithers, and the step down to 565 colour.
//!
//! A dither gives each channel an offset, less than one step of 565, that is added before its low bits are cut off.

use crate::lanes::ALPHA;
use fearless_simd::{mask32x16, prelude::*, u32x16};
use fillrate_chip::Dither;

/// Bayer's 4x4 matrix: thresholds from 0 to 15.
pub(crate) const BAYER: [[u32; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
/// 3dfx's 2x2 matrix, repeated.
const TWO_BY_TWO: [[u32; 4]; 4] = [[2, 10, 2, 10], [14, 6, 14, 6], [2, 10, 2, 10], [14, 6, 14, 6]];
/// Thresholds that round to the nearest.
pub(crate) const NO_DITHER: [[u32; 4]; 4] = [[8; 4]; 4];
/// The bits of a colour that 565 has no room for.
const LOW_BITS: u32 = 0x0007_0307;

/// The offsets of red, green and blue for a threshold from 0 to 15.
const fn offsets(threshold: u32) -> u32 {
    threshold >> 1 | (threshold >> 2) << 8 | (threshold >> 1) << 16
}

/// The offsets that a matrix gives the pixels of an even and of an odd strip.
const fn strips(matrix: [[u32; 4]; 4]) -> [[u32; 16]; 2] {
    let (mut strips, mut pixel) = ([[0; 16]; 2], 0);
    while pixel < 32 {
        strips[pixel / 16][pixel % 16] = offsets(matrix[pixel / 8][pixel % 4]);
        pixel += 1;
    }
    strips
}

/// The offsets of an even and of an odd strip, if they depend only on the place.
pub(crate) fn pattern(dither: Option<Dither>) -> Option<&'static [[u32; 16]; 2]> {
    match dither {
        None => Some(&const { strips(NO_DITHER) }),
        Some(Dither::Ordered4x4) => Some(&const { strips(BAYER) }),
        Some(Dither::Ordered2x2) => Some(&const { strips(TWO_BY_TWO) }),
        Some(Dither::Diffusion) => None,
    }
}

/// The primitive and the row of blocks that a block belongs to.
pub(crate) type Span = (u32, u16);

/// Error diffusion: what a written pixel loses is added to the next that its triangle writes in the same row.
///
/// A Radeon also carried the error from row to row, in an order that is not known. Here each row starts with an error of
/// its own, which keeps flat colour from forming stripes, and rows independent of one another and of the threads.
#[derive(Debug, Default)]
pub(crate) struct Diffusion {
    span: Option<Span>,
    /// The error that each row of the span has come to.
    errors: [[u32; 2]; 4],
}

impl Diffusion {
    const FIRST_ERRORS: [[u32; 2]; 4] =
        [[offsets(8), offsets(0)], [offsets(12), offsets(4)], [offsets(10), offsets(2)], [offsets(14), offsets(6)]];

    /// The offsets for the `written` pixels of a strip. The blocks of a span must come from left to right.
    #[inline(always)]
    pub fn offsets<S: Simd>(&mut self, span: Span, strip: usize, color: u32x16<S>, written: mask32x16<S>) -> u32x16<S> {
        if self.span.replace(span) != Some(span) {
            self.errors = Self::FIRST_ERRORS;
        }
        let (simd, errors) = (color.simd, &mut self.errors[strip % 4]);
        let zero = u32x16::splat(simd, 0);
        // Low bits add up modulo one step, so the error that reaches a pixel is a running sum along its row.
        let lost = written.select((color - top_bits(color)) & LOW_BITS, zero);
        let sums = lost + mask32x16::from_bitmask(simd, 0xfefe).select(zero.slide::<15>(lost), zero);
        let sums = sums + mask32x16::from_bitmask(simd, 0xfcfc).select(zero.slide::<14>(sums), zero);
        let sums = sums + mask32x16::from_bitmask(simd, 0xf0f0).select(zero.slide::<12>(sums), zero);
        let [upper, lower] = [u32x16::splat(simd, errors[0]), u32x16::splat(simd, errors[1])];
        let sums = sums + mask32x16::from_bitmask(simd, 0x00ff).select(upper, lower);
        *errors = [sums[7] & LOW_BITS, sums[15] & LOW_BITS];
        (sums - lost) & LOW_BITS
    }
}

/// Cuts colours to 565, and widens them again by repeating their top bits.
///
/// Those repeated bits are taken off first, so that a stored colour comes through any offset unchanged.
#[inline(always)]
pub(crate) fn to_565<S: Simd>(color: u32x16<S>, offsets: u32x16<S>) -> u32x16<S> {
    let kept = (color - top_bits(color) + offsets) & 0x00f8_fcf8;
    kept | top_bits(kept) | ALPHA
}

#[inline(always)]
fn top_bits<S: Simd>(color: u32x16<S>) -> u32x16<S> {
    ((color >> 5) & 0x0007_0007) | ((color >> 6) & 0x0000_0300)
}

/// The same for one colour, rounded to the nearest.
pub(crate) fn round_to_565(color: u32) -> u32 {
    pixel_to_565(color, NO_DITHER[0][0])
}

/// The same for one colour, with a threshold from 0 to 15.
pub(crate) fn pixel_to_565(color: u32, threshold: u32) -> u32 {
    let top_bits = |color: u32| color >> 5 & 0x0007_0007 | color >> 6 & 0x0000_0300;
    let kept = ((color & !ALPHA) - top_bits(color) + offsets(threshold)) & 0x00f8_fcf8;
    kept | top_bits(kept) | ALPHA
}
