//! Sorts a wave's pixels into rounds: those of one block that share a mip level, a cube face and a filter, so that their
//! look-up has one base address. Most blocks need one round, or two where levels are blended.

use super::coordinates::Coordinates;
use super::detail::LOD_ONE;
use super::quads::{self, Quads};
use super::unit::Unit;
use crate::wave::{self, PerBlock};
use fearless_simd::prelude::*;
use fillrate_activity::PixelMask;
use fillrate_block::{each_strip, pixels};
use fillrate_frontend::MipMode;

#[derive(Clone, Copy, Debug)]
pub(super) struct Round {
    pub block: usize,
    pub pixels: PixelMask,
    /// An index into the unit's choices.
    pub choice: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Rounds {
    /// Each pixel is in one of these.
    pub(super) first: Vec<Round>,
    /// A pixel that lies between two levels is also in one of these, for the smaller.
    pub(super) second: Vec<Round>,
}

impl Rounds {
    /// Sorts pixels by their own levels of detail.
    #[inline(always)]
    pub(super) fn of_pixels<S: Simd>(&mut self, unit: &Unit, at: &Coordinates<S>, shaded: &PerBlock<PixelMask>) {
        self.clear();
        for (block, mut left) in wave::live(shaded) {
            let (lod, mut between) = (at.lod.block(block), 0);
            let mut choices = each_strip!(|row| unit.detail.choose(lod[row], row));
            if unit.binding.faces > 1 {
                choices = each_strip!(|row| choices[row] * unit.binding.faces as i32 + at.face.block(block)[row]);
            }
            if unit.binding.mip_mode == MipMode::Linear {
                each_strip!(|row| between |= pixels((lod[row] & (LOD_ONE - 1)).simd_gt(0), row));
            }
            while left != 0 {
                let first = left.trailing_zeros() as usize;
                let choice = choices[first / 16][first % 16];
                let [a, b, c, d] = each_strip!(|row| pixels(choices[row].simd_eq(choice), row));
                left = self.add(unit, Round { block, pixels: left, choice: choice as usize }, a | b | c | d, between);
            }
        }
    }

    /// Sorts them by those of their quads.
    #[inline(always)]
    pub(super) fn of_quads<S: Simd>(&mut self, unit: &Unit, at: &Quads<S>, shaded: &PerBlock<PixelMask>) {
        self.clear();
        if unit.choices.len() == 1 {
            return self.first.extend(wave::live(shaded).map(|(block, pixels)| Round { block, pixels, choice: 0 }));
        }
        for (block, mut left) in wave::live(shaded) {
            let (lod, mut between) = (at.lod[block], 0);
            let choices = unit.detail.choose(lod, 0);
            if unit.binding.mip_mode == MipMode::Linear {
                between = quads::pixels((lod & (LOD_ONE - 1)).simd_gt(0));
            }
            while left != 0 {
                let choice = choices[quads::of_pixel(left.trailing_zeros())];
                let alike = quads::pixels(choices.simd_eq(choice));
                left = self.add(unit, Round { block, pixels: left, choice: choice as usize }, alike, between);
            }
        }
    }

    #[inline(always)]
    fn clear(&mut self) {
        self.first.clear();
        self.second.clear();
    }

    /// Adds those of a round's pixels that choose `alike`, and gives the rest.
    #[inline(always)]
    fn add(&mut self, unit: &Unit, round: Round, alike: PixelMask, between: PixelMask) -> PixelMask {
        let pixels = round.pixels & alike;
        self.first.push(Round { pixels, ..round });
        if pixels & between != 0 {
            self.second.push(Round { pixels: pixels & between, choice: round.choice + unit.binding.faces, ..round });
        }
        round.pixels & !alike
    }
}
