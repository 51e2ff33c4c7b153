//! The texture unit: coordinates, level of detail, addresses, filtering, and the footprint for the cost half.
//!
//! The level of detail is found for each pixel. The pixels of a block are then taken in rounds, each of those that share a
//! mip level and a cube face, so that a look-up has one base address. Most blocks need one round.

mod address;
mod anisotropy;
mod coordinates;
mod detail;
mod explain;
mod filter;
mod footprint;
pub(crate) mod format;
mod s3tc;
pub(crate) mod store;
mod texels;

pub(crate) use coordinates::Coordinates;
pub(crate) use footprint::Footprints;

use crate::lanes::{Weight, Wide};
use crate::texture::store::BoundTexture;
use crate::wave::{self, BLOCKS, PerBlock, PerStrip, Strips};
use address::Axis;
use detail::{Detail, LOD_ONE};
use fearless_simd::{i32x16, prelude::*, u32x16};
use fillrate_activity::{Footprint, PixelMask};
use fillrate_block::{each_strip, pixels};
use fillrate_frontend::MipMode;
use fillrate_stream::{Bump, Filter, Stage, Wrap};
use filter::Round;

const MAX_PROBES: u32 = 16;

/// One way to sample: a face of a mip level, with a filter.
#[derive(Debug)]
struct Choice {
    /// An index into the binding's levels.
    level: usize,
    linear: bool,
    axes: [Axis; 2],
    /// The unit, face and level of its footprints.
    names: Footprint,
}

/// What a stage's look-up needs of its state.
#[derive(Debug)]
pub(crate) struct Unit {
    pub stage: usize,
    pub binding: BoundTexture,
    pub bump: Option<Bump>,
    /// The texel that drops a fragment, as the texture stores it.
    pub color_key: Option<u32>,
    projective: bool,
    /// The binding's levels with the minification filter, after its first with the magnification filter if that differs.
    choices: Vec<Choice>,
    detail: Detail,
    border: Option<u32>,
}

/// Which pixels of a wave a look-up is for, and where its traffic is noted.
pub(crate) struct Request<'a> {
    /// The pixels that the chip textures.
    pub shaded: PerBlock<PixelMask>,
    /// Those among them whose texels are needed. For the rest, addresses are enough.
    pub wanted: &'a PerBlock<PixelMask>,
    pub footprints: &'a mut Footprints,
}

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
    /// The unit of this number among the draw's, for the stage of this index. Mip levels suit an area of `pitch` samples.
    pub fn new(number: usize, index: usize, stage: &Stage, binding: BoundTexture, pitch: [u32; 2]) -> Self {
        let (sampler, faces) = (&stage.sampler, binding.faces);
        let wrap = if faces > 1 { [Wrap::Edge; 2] } else { sampler.wrap };
        let choice = |level: usize, filter: Filter| {
            let texels = &binding.levels[level];
            let (step, face) = if faces == 1 { (level, 0) } else { (level / 6, level % 6) };
            Choice {
                level,
                linear: filter == Filter::Linear,
                axes: [Axis::new(texels.width(), wrap[0], filter), Axis::new(texels.height(), wrap[1], filter)],
                names: Footprint {
                    unit: number as u8,
                    face: face as u8,
                    level: sampler.levels[0] + step as u8,
                    ..Default::default()
                },
            }
        };
        let two_filters = sampler.magnify != sampler.minify;
        let magnified = (0..faces * usize::from(two_filters)).map(|level| choice(level, sampler.magnify));
        Self {
            stage: index,
            bump: stage.bump.clone(),
            color_key: sampler.color_key.map(|key| format::stored(binding.format, key)),
            projective: stage.coordinates.projective,
            choices: magnified.chain((0..binding.levels.len()).map(|level| choice(level, sampler.minify))).collect(),
            detail: Detail::new(sampler, &binding, pitch),
            border: wrap.into_iter().any(address::has_border).then(|| crate::lanes::pack(sampler.border)),
            binding,
        }
    }

    /// Looks a wave's texels up.
    #[inline(always)]
    pub fn sample<S: Simd>(
        &self,
        simd: S,
        at: &mut Coordinates<S>,
        mut request: Request,
        scratch: &mut Scratch<S>,
        texels: &mut PerStrip<u32x16<S>>,
    ) {
        if self.binding.probes > 1 {
            anisotropy::sample(simd, self, at, &mut request, scratch, texels);
        } else {
            self.probe(simd, at, &mut request, scratch, texels);
        }
    }

    /// One sample a pixel from the nearest level, or two from the nearest two.
    #[inline(never)]
    fn probe<S: Simd>(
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
