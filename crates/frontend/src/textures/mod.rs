//! The store of textures.

mod format;
mod texels;

pub(crate) use format::TextureDepths;
pub use texels::Texels;

use crate::Backend;
use crate::limits::{Budget, Error, MAX_LEVELS, check_count, check_size};
use fillrate_activity::{self as activity, Place, Work};
use fillrate_chip::Chip;
use fillrate_stream::WarningKind;
use fillrate_stream::Warnings;
use fillrate_stream::{Image, Rect, Stage, Texture, TextureFormat, TextureId, TextureLevel};
use rustc_hash::FxHashMap;
use std::sync::Arc;

const CUBE_FACES: u8 = 6;

#[derive(Debug)]
pub(crate) struct Level {
    name: TextureLevel,
    texels: Arc<Texels>,
    pub format: TextureFormat,
    /// All its texels, as the log counts them.
    pub log_rect: Rect,
    /// How often it was halved to fit the chip.
    halvings: u32,
    /// Some of its texels came from a surface.
    pub rendered: bool,
}

impl Level {
    /// Stored texels across and down.
    fn size(&self) -> (u32, u32) {
        (self.texels.width(), self.texels.height())
    }

    fn release(self, budget: &mut Budget) {
        budget.release(self.size());
        if Arc::strong_count(&self.texels) > 1 {
            budget.linger(self.size());
        }
    }

    /// The stored texels that a rectangle of the log's touches.
    pub fn stored_rect(&self, rect: Rect) -> Rect {
        let (x, y) = (rect.x >> self.halvings, rect.y >> self.halvings);
        let extent = |end: i32, start: i32| (((end - 1) >> self.halvings) + 1 - start) as u32;
        Rect::new(x, y, extent(rect.right(), x), extent(rect.bottom(), y))
            .intersection(Rect::sized(self.texels.width(), self.texels.height()))
    }

    pub fn place(&self, stored: Rect) -> Place {
        Place::Texture(activity_level(self.name), [stored.x as u32, stored.y as u32])
    }

    /// The texel at the log's coordinates.
    pub fn at(&self, x: u32, y: u32) -> [u8; 4] {
        let texels = &self.texels;
        texels.at((x >> self.halvings).min(texels.width() - 1), (y >> self.halvings).min(texels.height() - 1))
    }

    /// Replaces a rectangle that lies inside `log_rect` and is not empty.
    pub fn write(&mut self, rect: Rect, texels: &[[u8; 4]], backend: &mut impl Backend) {
        if Arc::strong_count(&self.texels) > 1 {
            // Draws that are still queued must see the old texels, and waiting is cheaper than copying a large level.
            backend.finish();
        }
        let stored = self.stored_rect(rect);
        if self.halvings == 0 {
            Arc::make_mut(&mut self.texels).write(stored, texels, self.format);
        } else if self.halvings == 1
            && rect == Rect::new(2 * stored.x, 2 * stored.y, 2 * stored.width, 2 * stored.height)
        {
            let reduced = texels::halve(texels, rect.width as usize, (rect.width, rect.height));
            Arc::make_mut(&mut self.texels).write(stored, reduced.pixels(), self.format);
        } else if !stored.is_empty() {
            let texel = |x: i32, y: i32| texels[(y - rect.y) as usize * rect.width as usize + (x - rect.x) as usize];
            let side = 1 << self.halvings;
            let reduced = Image::from_fn(stored.width, stored.height, |x, y| {
                let (x, y) = ((stored.x + x as i32) * side, (stored.y + y as i32) * side);
                texels::average(Rect::new(x, y, side as u32, side as u32).intersection(rect), texel)
            });
            Arc::make_mut(&mut self.texels).write(stored, reduced.pixels(), self.format);
        }
    }

    /// The next smaller mip level, unless this is the last.
    pub fn halved(&self) -> Option<Image> {
        let Rect { width, height, .. } = self.log_rect;
        if self.halvings == 0 && width.min(height) > 1 {
            return Some(texels::halve(
                bytemuck::cast_slice(self.texels.words()),
                self.texels.pitch(),
                (width, height),
            ));
        }
        (width.max(height) > 1).then(|| {
            Image::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
                let quad = Rect::new(2 * x as i32, 2 * y as i32, 2, 2).intersection(self.log_rect);
                texels::average(quad, |x, y| self.at(x as u32, y as u32))
            })
        })
    }
}

/// The mip levels that a stage samples, largest first, and within each its faces.
pub(crate) struct Chain {
    pub levels: Vec<Arc<Texels>>,
    pub rendered: bool,
}

/// Where a level lies among those of its texture, if it can exist.
fn position(face: u8, level: u8) -> Option<usize> {
    (level < MAX_LEVELS).then(|| usize::from(face) * usize::from(MAX_LEVELS) + usize::from(level))
}

#[derive(Debug, Default)]
pub(crate) struct Textures {
    /// Each texture's levels, by [`position`].
    levels: FxHashMap<TextureId, Vec<Option<Level>>>,
}

impl Textures {
    pub fn get(&self, level: TextureLevel) -> Option<&Level> {
        self.levels.get(&level.texture)?.get(position(level.face, level.level)?)?.as_ref()
    }

    pub fn get_mut(&mut self, level: TextureLevel) -> Option<&mut Level> {
        self.entry(level)?.as_mut()
    }

    fn entry(&mut self, level: TextureLevel) -> Option<&mut Option<Level>> {
        self.levels.get_mut(&level.texture)?.get_mut(position(level.face, level.level)?)
    }

    /// Makes room for a level, without its texels. One of no size is only removed.
    pub fn define(
        &mut self,
        texture: &Texture,
        (chip, depths): (&Chip, TextureDepths),
        budget: &mut Budget,
        warnings: &mut Warnings,
    ) -> Result<Option<Work>, Error> {
        let (name, (width, height)) = (texture.target(), texture.dimensions());
        check_size("texture", width, height)?;
        check_count("mip levels", usize::from(name.level) + 1, MAX_LEVELS.into())?;
        check_count("cube faces", usize::from(name.face) + 1, CUBE_FACES.into())?;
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
        let format = format::stored(texture.format, chip, depths, warnings);
        let texels = Arc::new(Texels::new(stored.0, stored.1));
        self.insert(Level { name, texels, format, log_rect: Rect::sized(width, height), halvings, rendered: false });
        Ok(Some(Work::Texture(activity::Texture {
            level: activity_level(name),
            width: stored.0,
            height: stored.1,
            texel_bits: format::texel_bits(format),
        })))
    }

    pub fn delete(&mut self, texture: TextureId, budget: &mut Budget) {
        for level in self.levels.remove(&texture).into_iter().flatten().flatten() {
            level.release(budget);
        }
    }

    fn insert(&mut self, level: Level) {
        let Some(position) = position(level.name.face, level.name.level) else { return };
        let levels = self.levels.entry(level.name.texture).or_default();
        levels.resize_with(levels.len().max(position + 1), || None);
        levels[position] = Some(level);
    }

    fn remove(&mut self, name: TextureLevel, budget: &mut Budget) {
        if let Some(old) = self.entry(name).and_then(Option::take) {
            old.release(budget);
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
        let faces = if stage.cube { CUBE_FACES } else { 1 };
        let levels = self.levels.get(&texture)?;
        let get = |face, level| levels.get(position(face, level)?)?.as_ref();
        let base = &get(0, first)?.texels;
        let steps = (0..base.width().max(base.height()).ilog2() + 1).zip(first..=last);
        let mut chain = Chain { levels: Vec::with_capacity(steps.size_hint().0 * usize::from(faces)), rendered: false };
        for (step, level) in steps {
            let size = ((base.width() >> step).max(1), (base.height() >> step).max(1));
            let fitting = (0..faces).filter_map(|face| get(face, level)).filter(|level| level.size() == size);
            for level in fitting {
                chain.levels.push(Arc::clone(&level.texels));
                chain.rendered |= level.rendered;
            }
            let whole_levels = step as usize * usize::from(faces);
            if chain.levels.len() < whole_levels + usize::from(faces) {
                chain.levels.truncate(whole_levels);
                break;
            }
        }
        (!chain.levels.is_empty()).then_some(chain)
    }
}

fn activity_level(level: TextureLevel) -> activity::Level {
    activity::Level { texture: level.texture.0, face: level.face, level: level.level }
}
