//! A stage's sampler state, reduced to what a look-up needs.

use super::address::{self, Axis};
use super::detail::Detail;
use super::format;
use super::store::BoundTexture;
use super::texels::Texels;
use fillrate_activity::Footprint;
use fillrate_frontend::Samples;
use fillrate_stream::{Bump, Filter, Stage, Wrap};
use std::sync::Arc;

pub(super) const MAX_PROBES: u32 = 16;

/// One way to sample: a face of a mip level, with a filter.
#[derive(Debug)]
pub(super) struct Choice {
    pub(super) texels: Arc<Texels>,
    pub(super) pitch: u32,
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
    /// The level of detail and the footprint are found for each quad, and not for each pixel.
    pub by_quads: bool,
    /// Its sides are powers of two, and it has no mirror, border or colour key.
    pub(super) is_plain: bool,
    pub(super) projective: bool,
    /// The binding's levels with the minification filter, after its first with the magnification filter if that differs.
    pub(super) choices: Vec<Choice>,
    pub(super) detail: Detail,
    pub(super) border: Option<u32>,
}

impl Unit {
    /// The unit of this number among the draw's, for the stage of this index.
    pub fn new(number: usize, index: usize, stages: &[Stage], binding: BoundTexture, samples: Samples) -> Self {
        let stage = &stages[index];
        let (sampler, faces) = (&stage.sampler, binding.faces);
        let wrap = if faces > 1 { [Wrap::Edge; 2] } else { sampler.wrap };
        let choice = |level: usize, filter: Filter| {
            let texels = &binding.levels[level];
            let (step, face) = if faces == 1 { (level, 0) } else { (level / 6, level % 6) };
            Choice {
                texels: Arc::clone(texels),
                pitch: texels.pitch() as u32,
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
        let choices: Vec<_> =
            magnified.chain((0..binding.levels.len()).map(|level| choice(level, sampler.minify))).collect();
        // A quad's texels must lie in one small rectangle, and its pixels on the plain grid.
        let is_bumped = stages[..index].last().is_some_and(|before| before.bump.is_some());
        let is_flat = faces == 1 && binding.probes == 1 && !stage.coordinates.projective && !is_bumped;
        let (folds, bordered) = (choices[0].axes.iter().any(Axis::folds), wrap.into_iter().any(address::has_border));
        let is_power_of_two = (binding.levels[0].width() * binding.levels[0].height()).is_power_of_two();
        Self {
            stage: index,
            is_plain: is_power_of_two && !folds && !bordered && sampler.color_key.is_none(),
            by_quads: is_flat && !folds && samples.are_plain_pixels(),
            bump: stage.bump.clone(),
            color_key: sampler.color_key.map(|key| format::stored(binding.format, key)),
            projective: stage.coordinates.projective,
            choices,
            detail: Detail::new(sampler, &binding, samples.texture_pitch()),
            border: bordered.then(|| crate::lanes::pack(sampler.border)),
            binding,
        }
    }
}
