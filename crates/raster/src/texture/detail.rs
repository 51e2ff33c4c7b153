//! The level of detail, and the mip level and filter that it selects.

use crate::dither;
use crate::texture::store::BoundTexture;
use fearless_simd::{f32x16, i32x16, prelude::*, u32x16};
use fillrate_frontend::MipMode;
use fillrate_stream::Sampler;

/// One level of detail, in the fixed-point numbers that hold it.
pub(super) const LOD_ONE: i32 = 256;

#[derive(Clone, Copy, Debug)]
pub(super) struct Detail {
    /// The first level's width and height.
    pub size: [f32; 2],
    /// The samples, across and down, over which the squeeze is measured.
    pub pitch: [f32; 2],
    bias: i32,
    /// Held within the chain. With one level it still reaches just above zero, to tell the two filters apart.
    range: [i32; 2],
    /// What is added before the fraction is dropped, for the pixels of an even and of an odd strip.
    rounding: &'static [[i32; 16]; 2],
    two_filters: bool,
}

impl Detail {
    pub fn new(sampler: &Sampler, binding: &BoundTexture, pitch: [u32; 2]) -> Self {
        let fixed = |lod: f32| (lod.clamp(-1000.0, 1000.0) * LOD_ONE as f32) as i32;
        let last_step = (binding.levels.len() / binding.faces - 1) as i32;
        Self {
            size: [binding.levels[0].width() as f32, binding.levels[0].height() as f32],
            pitch: pitch.map(|samples| samples as f32),
            bias: fixed(sampler.lod_bias),
            range: sampler.lod_range.map(|lod| fixed(lod).clamp(0, (last_step * LOD_ONE).max(1))),
            rounding: match binding.mip_mode {
                MipMode::Nearest => &[[LOD_ONE / 2 - 1; 16]; 2],
                MipMode::Dithered => &DITHERED,
                MipMode::Linear => &[[0; 16]; 2],
            },
            two_filters: sampler.magnify != sampler.minify,
        }
    }

    /// The level of detail within the chain, given the square of how many texels a pixel passes over.
    #[inline(always)]
    pub fn lod<S: Simd>(&self, square: f32x16<S>) -> i32x16<S> {
        // Half the logarithm, read off the bits: exact at powers of two, and at most 0.043 too low between them.
        let bits = square.bitcast::<u32x16<S>>().min(f32::MAX.to_bits()).bitcast::<i32x16<S>>();
        ((bits >> 16) + (self.bias - 127 * LOD_ONE / 2)).max(self.range[0]).min(self.range[1])
    }

    /// The index among the unit's choices, on the first face, for a strip's levels of detail.
    #[inline(always)]
    pub fn choose<S: Simd>(&self, lod: i32x16<S>, strip: usize) -> i32x16<S> {
        let step = (lod + i32x16::load_array_ref(lod.simd, &self.rounding[strip % 2])) >> 8;
        step + lod.min(i32::from(self.two_filters))
    }
}

/// The middle of each sixteenth of a level, in the order of the dither matrix.
static DITHERED: [[i32; 16]; 2] = {
    let (mut rounding, mut pixel) = ([[0; 16]; 2], 0);
    while pixel < 32 {
        rounding[pixel / 16][pixel % 16] = 16 * dither::BAYER[pixel / 8][pixel % 4] as i32 + 8;
        pixel += 1;
    }
    rounding
};
