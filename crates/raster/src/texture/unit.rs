//! A stage's sampler state, reduced to what a look-up needs.

use super::address::{self, Axis};
use super::detail::Detail;
use super::footprint::Footprints;
use super::format;
use super::store::BoundTexture;
use crate::wave::PerBlock;
use fillrate_activity::{Footprint, PixelMask};
use fillrate_stream::{Bump, Filter, Stage, Wrap};

pub(super) const MAX_PROBES: u32 = 16;

/// One way to sample: a face of a mip level, with a filter.
#[derive(Debug)]
pub(super) struct Choice {
    /// An index into the binding's levels.
    pub(super) level: usize,
    pub(super) linear: bool,
    pub(super) axes: [Axis; 2],
    /// The unit, face and level of its footprints.
    pub(super) names: Footprint,
}

/// What a stage's look-up needs of its state.
#[derive(Debug)]
pub(crate) struct Unit {
    pub stage: usize,
    pub binding: BoundTexture,
    pub bump: Option<Bump>,
    /// The texel that drops a fragment, as the texture stores it.
    pub color_key: Option<u32>,
    pub(super) projective: bool,
    /// The binding's levels with the minification filter, after its first with the magnification filter if that differs.
    pub(super) choices: Vec<Choice>,
    pub(super) detail: Detail,
    pub(super) border: Option<u32>,
}

/// Which pixels of a wave a look-up is for, and where its traffic is noted.
pub(crate) struct Request<'a> {
    /// The pixels that the chip textures.
    pub shaded: PerBlock<PixelMask>,
    /// Those among them whose texels are needed. For the rest, addresses are enough.
    pub wanted: &'a PerBlock<PixelMask>,
    pub footprints: &'a mut Footprints,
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
}
