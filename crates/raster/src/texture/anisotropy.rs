//! Anisotropic filtering: the mean of several probes along the direction in which the texture is squeezed most.

use super::sampler::{Request, Sampler};
use super::unit::{MAX_PROBES, Unit};
use crate::lanes::Wide;
use crate::wave::{BLOCKS, PerStrip, Strips};
use fearless_simd::{f32x16, i32x16, prelude::*, u32x16};
use fillrate_block::pixels;

impl<S: Simd> Sampler<S> {
    #[inline(never)]
    pub(super) fn average_probes(&mut self, unit: &Unit, request: Request, texels: &mut PerStrip<u32x16<S>>) {
        let simd = self.simd;
        simd.vectorize(
            #[inline(always)]
            || {
                let zero = u32x16::splat(simd, 0);
                let (mut sums, centres, shaded) =
                    (PerStrip::splat(Wide::of(zero)), self.coordinates.st, Strips::of(simd, request.shaded));
                for probe in 0..MAX_PROBES {
                    let (at, mut taking) = (&mut self.coordinates, [0; BLOCKS]);
                    for strip in shaded.clone() {
                        taking[strip.block()] |=
                            pixels(at.probes[strip].simd_gt(probe as f32) & strip.lanes(simd), strip.row());
                        let along = f32x16::splat(simd, probe as f32 + 0.5) / at.probes[strip] - 0.5;
                        for (axis, centres) in centres.iter().enumerate() {
                            at.st[axis][strip] = centres[strip] + at.stretch[axis][strip] * along;
                        }
                    }
                    if taking == [0; BLOCKS] {
                        break;
                    }
                    let wanted = std::array::from_fn(|block| request.wanted[block] & taking[block]);
                    self.probe(unit, Request { shaded: &taking, wanted: &wanted }, texels);
                    for strip in Strips::of(simd, &wanted) {
                        let (Wide([a, b]), Wide([c, d])) =
                            (sums[strip], Wide::of(strip.lanes(simd).select(texels[strip], zero)));
                        sums[strip] = Wide([a + c, b + d]);
                    }
                }
                for strip in Strips::of(simd, request.wanted) {
                    texels[strip] = zero;
                    for channel in 0..4 {
                        let sum =
                            (sums[strip].0[channel % 2].bitcast::<i32x16<S>>() >> (16 * (channel as u32 / 2))) & 0xffff;
                        let mean: i32x16<S> =
                            (sum.to_float::<f32x16<S>>() / self.coordinates.probes[strip] + 0.5).to_int();
                        texels[strip] |= mean.bitcast::<u32x16<S>>() << (8 * channel as u32);
                    }
                }
            },
        );
    }
}
