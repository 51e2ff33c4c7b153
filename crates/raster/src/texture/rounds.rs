//! One probe of a texture: a sample from the nearest mip level, or from the nearest two.
//!
//! The pixels of a block are taken in rounds, each of those that share a mip level and a cube face, so that a look-up has
//! one base address. Most blocks need one round.

use super::coordinates::Coordinates;
use super::detail::LOD_ONE;
use super::filter::{self, Round};
use super::unit::{Request, Unit};
use crate::lanes::{Weight, Wide};
use crate::wave::{self, BLOCKS, PerStrip, Strips};
use fearless_simd::{i32x16, prelude::*, u32x16};
use fillrate_block::{each_strip, pixels};
use fillrate_frontend::MipMode;

/// The working memory of a look-up.
pub(crate) struct Scratch<S: Simd> {
    filter: filter::Scratch<S>,
    smaller: PerStrip<u32x16<S>>,
}

impl<S: Simd> Scratch<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { filter: filter::Scratch::new(simd), smaller: PerStrip::splat(u32x16::splat(simd, 0)) }
    }
}

impl Unit {
    /// One sample a pixel from the nearest level, or two from the nearest two.
    #[inline(never)]
    pub(super) fn probe<S: Simd>(
        &self,
        simd: S,
        at: &Coordinates<S>,
        request: &mut Request,
        scratch: &mut Scratch<S>,
        texels: &mut PerStrip<u32x16<S>>,
    ) {
        simd.vectorize(
            #[inline(always)]
            || {
                let mut remaining = request.shaded;
                while remaining != [0; BLOCKS] {
                    let mut round = Round { pixels: remaining, choices: [0; BLOCKS] };
                    if self.choices.len() > 1 {
                        narrow_to_one_choice(&mut round, &at.choice);
                    }
                    remaining = std::array::from_fn(|block| remaining[block] & !round.pixels[block]);
                    filter::sample(simd, self, &round, at, request, &mut scratch.filter, texels);
                    if self.binding.mip_mode == MipMode::Linear {
                        self.blend_next_level(simd, round, at, request, scratch, texels);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn blend_next_level<S: Simd>(
        &self,
        simd: S,
        mut round: Round,
        at: &Coordinates<S>,
        request: &mut Request,
        scratch: &mut Scratch<S>,
        texels: &mut PerStrip<u32x16<S>>,
    ) {
        let mut wanted = [0; BLOCKS];
        for (block, wanted) in wanted.iter_mut().enumerate() {
            let mut between = 0;
            for (row, &lod) in at.lod.block(block).iter().enumerate() {
                between |= pixels((lod & (LOD_ONE - 1)).simd_gt(0), row);
            }
            round.pixels[block] &= between;
            round.choices[block] += self.binding.faces;
            *wanted = round.pixels[block] & request.wanted[block];
        }
        filter::sample(simd, self, &round, at, request, &mut scratch.filter, &mut scratch.smaller);
        for strip in Strips::of(simd, &wanted) {
            let blended = Wide::of(texels[strip]).towards(Wide::of(scratch.smaller[strip]), Weight::of(at.lod[strip]));
            texels[strip] = strip.lanes(simd).select(blended.narrow(), texels[strip]);
        }
    }
}

/// Keeps, in each block, the pixels that make the same choice as its first.
#[inline(always)]
fn narrow_to_one_choice<S: Simd>(round: &mut Round, choices: &PerStrip<i32x16<S>>) {
    for (block, remaining) in wave::live(&{ round.pixels }) {
        let choice = choices.pixel(block, remaining.trailing_zeros());
        let [a, b, c, d] = each_strip!(|row| pixels(choices.block(block)[row].simd_eq(choice), row));
        (round.pixels[block], round.choices[block]) = (remaining & (a | b | c | d), choice as usize);
    }
}
