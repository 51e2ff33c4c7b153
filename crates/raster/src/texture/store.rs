//! The texels of all textures.

use super::texels::{self, Texels};
use fillrate_frontend::{Binding, LevelInfo, MipMode};
use fillrate_stream::limits::MAX_LEVELS;
use fillrate_stream::{Image, Rect, TextureFormat, TextureId, TextureLevel};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A stage's texture, with its texels. A queued draw keeps them alive, even if the texture is replaced.
#[derive(Clone, Debug)]
pub(crate) struct BoundTexture {
    pub id: TextureId,
    /// The mip levels in use, largest first, and within each the faces.
    pub levels: Vec<Arc<Texels>>,
    pub format: TextureFormat,
    pub faces: usize,
    pub mip_mode: MipMode,
    pub probes: u32,
}

/// The texels of all textures. The front end sees to it that every level which a job names exists.
#[derive(Debug, Default)]
pub struct TextureStore {
    /// Each texture's levels, by [`position`].
    textures: FxHashMap<TextureId, Vec<Option<Arc<Texels>>>>,
    /// Bytes of levels that were freed or replaced while queued draws held them.
    lingering: u64,
}

fn position(TextureLevel { face, level, .. }: TextureLevel) -> usize {
    usize::from(face) * usize::from(MAX_LEVELS) + usize::from(level)
}

impl TextureStore {
    /// Makes a level of zeros, in place of any of its name.
    pub fn create_level(&mut self, &LevelInfo { name, size: (width, height), .. }: &LevelInfo) {
        let levels = self.textures.entry(name.texture).or_default();
        levels.resize(levels.len().max(position(name) + 1), None);
        self.lingering += held_bytes(levels[position(name)].take());
        levels[position(name)] = Some(Arc::new(Texels::new(width, height)));
    }

    /// Frees a level.
    pub fn delete_level(&mut self, name: TextureLevel) {
        let Some(levels) = self.textures.get_mut(&name.texture) else { return };
        self.lingering += held_bytes(levels.get_mut(position(name)).and_then(Option::take));
        if levels.iter().all(Option::is_none) {
            self.textures.remove(&name.texture);
        }
    }

    /// Frees all levels of a texture.
    pub fn delete(&mut self, id: TextureId) {
        self.lingering += self.textures.remove(&id).into_iter().flatten().map(held_bytes).sum::<u64>();
    }

    /// The bytes of the levels that were freed since the last call, but that queued draws still hold.
    pub fn take_lingering(&mut self) -> u64 {
        std::mem::take(&mut self.lingering)
    }

    /// The bytes of a level if a queued draw samples it, and otherwise 0. Writing to it then makes a copy.
    pub fn bytes_in_use(&self, name: TextureLevel) -> u64 {
        self.get(name).map_or(0, shared_bytes)
    }

    fn get(&self, name: TextureLevel) -> Option<&Arc<Texels>> {
        self.textures.get(&name.texture)?.get(position(name))?.as_ref()
    }

    pub(crate) fn bind(&self, binding: &Binding) -> Option<BoundTexture> {
        let &Binding { id, format, faces, mip_mode, probes, .. } = binding;
        let (stored, mut levels) = (self.textures.get(&id)?, Vec::with_capacity(binding.levels.len() * faces));
        for level in binding.levels.clone() {
            for face in 0..faces as u8 {
                levels.push(stored.get(position(TextureLevel { texture: id, face, level }))?.clone()?);
            }
        }
        Some(BoundTexture { id, levels, format, faces, mip_mode, probes })
    }

    /// A level's texels as the chip stores them.
    pub fn image(&self, name: TextureLevel) -> Option<Image> {
        self.get(name).map(|texels| Image::from_fn(texels.width(), texels.height(), |x, y| texels.at(x, y)))
    }

    /// A rectangle inside a level, by the log's texels.
    pub(crate) fn read(&self, level: &LevelInfo, rect: Rect) -> Option<Image> {
        let texels = self.get(level.name)?;
        Some(Image::from_fn(rect.width, rect.height, |x, y| at(texels, level, rect.x as u32 + x, rect.y as u32 + y)))
    }

    /// The next smaller mip level.
    pub(crate) fn halved(&self, level: &LevelInfo) -> Option<Image> {
        let (texels, Rect { width, height, .. }) = (self.get(level.name)?, level.log_rect);
        if level.halvings == 0 && width.min(height) > 1 {
            return Some(texels::halve(bytemuck::cast_slice(texels.words()), texels.pitch(), (width, height)));
        }
        Some(Image::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
            let quad = Rect::new(2 * x as i32, 2 * y as i32, 2, 2).intersection(level.log_rect);
            texels::average(quad, |x, y| at(texels, level, x as u32, y as u32))
        }))
    }

    /// Replaces a rectangle of the log's texels that lies inside a level and is not empty.
    pub(crate) fn write(&mut self, level: &LevelInfo, rect: Rect, image: &Image) {
        self.lingering += self.bytes_in_use(level.name);
        let entry = self.textures.get_mut(&level.name.texture).and_then(|levels| levels.get_mut(position(level.name)));
        let Some(entry) = entry.and_then(Option::as_mut) else { return };
        if rect == level.log_rect && level.halvings == 0 && !level.compressed_by_driver {
            *entry = Arc::new(Texels::of(image.clone(), level.format));
            return;
        }
        let (stored_texels, texels) = (Arc::make_mut(entry), image.pixels());
        let stored = level.stored_rect(rect);
        if level.halvings == 0 {
            stored_texels.write(stored, texels, level.format);
        } else if level.halvings == 1
            && rect == Rect::new(2 * stored.x, 2 * stored.y, 2 * stored.width, 2 * stored.height)
        {
            let reduced = texels::halve(texels, rect.width as usize, (rect.width, rect.height));
            stored_texels.write(stored, reduced.pixels(), level.format);
        } else if !stored.is_empty() {
            let texel = |x: i32, y: i32| texels[(y - rect.y) as usize * rect.width as usize + (x - rect.x) as usize];
            let side = 1 << level.halvings;
            let reduced = Image::from_fn(stored.width, stored.height, |x, y| {
                let (x, y) = ((stored.x + x as i32) * side, (stored.y + y as i32) * side);
                texels::average(Rect::new(x, y, side as u32, side as u32).intersection(rect), texel)
            });
            stored_texels.write(stored, reduced.pixels(), level.format);
        }
        if level.compressed_by_driver && !stored.is_empty() {
            super::s3tc::round_trip(stored_texels, stored, level.format);
        }
    }
}

/// The texel at the log's coordinates.
fn at(texels: &Texels, level: &LevelInfo, x: u32, y: u32) -> [u8; 4] {
    texels.at((x >> level.halvings).min(texels.width() - 1), (y >> level.halvings).min(texels.height() - 1))
}

fn held_bytes(freed: Option<Arc<Texels>>) -> u64 {
    freed.as_ref().map_or(0, shared_bytes)
}

fn shared_bytes(texels: &Arc<Texels>) -> u64 {
    if Arc::strong_count(texels) > 1 { texels.bytes() } else { 0 }
}
