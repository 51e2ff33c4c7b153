//! The table of textures.

use crate::limits::{Budget, Error, check_count, check_size};
use crate::panel::forced_s3tc;
use crate::resource::LevelInfo;
use crate::texture_format::{self, TextureDepths};
use fillrate_chip::Chip;
use fillrate_stream::limits::{MAX_FACES, MAX_LEVELS};
use fillrate_stream::{Rect, Stage, Texture, TextureId, TextureLevel, WarningKind, Warnings};
use rustc_hash::FxHashMap;

/// The mip levels that a stage samples.
pub(crate) struct Chain {
    /// The size of the largest.
    pub size: (u32, u32),
    pub format: fillrate_stream::TextureFormat,
    pub levels: u8,
    /// Some of their texels came from a surface.
    pub rendered: bool,
}

/// Where a level lies among those of its texture, if it can exist.
fn position(face: u8, level: u8) -> Option<usize> {
    (level < MAX_LEVELS).then(|| usize::from(face) * usize::from(MAX_LEVELS) + usize::from(level))
}

#[derive(Debug, Default)]
pub(crate) struct Textures {
    /// Each texture's levels, by [`position`].
    levels: FxHashMap<TextureId, Vec<Option<LevelInfo>>>,
}

impl Textures {
    pub fn get(&self, level: TextureLevel) -> Option<&LevelInfo> {
        self.levels.get(&level.texture)?.get(position(level.face, level.level)?)?.as_ref()
    }

    pub fn get_mut(&mut self, level: TextureLevel) -> Option<&mut LevelInfo> {
        self.entry(level)?.as_mut()
    }

    fn entry(&mut self, level: TextureLevel) -> Option<&mut Option<LevelInfo>> {
        self.levels.get_mut(&level.texture)?.get_mut(position(level.face, level.level)?)
    }

    /// Makes room for a level, without its texels. One of no size is only removed.
    pub fn define(
        &mut self,
        texture: &Texture,
        (chip, depths): (&Chip, TextureDepths),
        budget: &mut Budget,
        warnings: &mut Warnings,
    ) -> Result<Option<LevelInfo>, Error> {
        let (name, (width, height)) = (texture.target(), texture.dimensions());
        check_size("texture", width, height)?;
        check_count("mip levels", usize::from(name.level) + 1, MAX_LEVELS.into())?;
        check_count("cube faces", usize::from(name.face) + 1, MAX_FACES.into())?;
        self.remove(name, budget);
        if width == 0 || height == 0 {
            return Ok(None);
        }
        // Every level of a chain is halved as often as the largest must be.
        let largest_side = width.max(height) << name.level;
        let halvings = largest_side.div_ceil(chip.texture.max_size).next_power_of_two().ilog2();
        if halvings > 0 && name.level == 0 {
            warnings.add(
                WarningKind::Fallback,
                &format!("textures were reduced to the chip's largest size, {}", chip.texture.max_size),
            );
        }
        let stored = ((width >> halvings).max(1), (height >> halvings).max(1));
        budget.take(stored)?;
        let forced = forced_s3tc(texture, chip);
        let format = texture_format::stored(forced.unwrap_or(texture.format), chip, depths, warnings);
        let level = LevelInfo {
            name,
            size: stored,
            format,
            log_rect: Rect::sized(width, height),
            halvings,
            rendered: false,
            compressed_by_driver: forced.is_some(),
        };
        self.insert(level);
        Ok(Some(level))
    }

    pub fn delete(&mut self, texture: TextureId, budget: &mut Budget) {
        for level in self.levels.remove(&texture).into_iter().flatten().flatten() {
            budget.release(level.size);
        }
    }

    fn insert(&mut self, level: LevelInfo) {
        let Some(position) = position(level.name.face, level.name.level) else { return };
        let levels = self.levels.entry(level.name.texture).or_default();
        levels.resize_with(levels.len().max(position + 1), || None);
        levels[position] = Some(level);
    }

    fn remove(&mut self, name: TextureLevel, budget: &mut Budget) {
        if let Some(old) = self.entry(name).and_then(Option::take) {
            budget.release(old.size);
            // The budget counts levels, so a texture without any must take no memory.
            if self.levels[&name.texture].iter().all(Option::is_none) {
                self.levels.remove(&name.texture);
            }
        }
    }

    /// The levels from the sampler's first on, for as long as every face is there at the right size.
    pub fn chain(&self, texture: TextureId, stage: &Stage) -> Option<Chain> {
        let [first, last] = stage.sampler.levels;
        let last = if stage.sampler.mipmap.is_some() { last.max(first) } else { first };
        let faces = if stage.cube { MAX_FACES } else { 1 };
        let levels = self.levels.get(&texture)?;
        let get = |face, level| levels.get(position(face, level)?)?.as_ref();
        let &LevelInfo { size: (width, height), format, .. } = get(0, first)?;
        let mut chain = Chain { size: (width, height), format, levels: 0, rendered: false };
        for (step, level) in (0..=width.max(height).ilog2()).zip(first..=last) {
            let size = ((width >> step).max(1), (height >> step).max(1));
            let fitting = (0..faces).filter_map(|face| get(face, level)).filter(|level| level.size == size);
            if fitting.inspect(|level| chain.rendered |= level.rendered).count() < faces.into() {
                break;
            }
            chain.levels += 1;
        }
        (chain.levels > 0).then_some(chain)
    }
}
