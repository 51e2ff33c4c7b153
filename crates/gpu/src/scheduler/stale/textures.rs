//! The stale texels of textures: those that were copied from stale pixels.

use fillrate_stream::{Rect, TextureId, TextureLevel};
use std::collections::{BTreeMap, HashMap};

/// For each level that has stale texels, a rectangle around them.
#[derive(Debug, Default)]
pub(super) struct StaleTextures(HashMap<TextureId, BTreeMap<TextureLevel, Rect>>);

impl StaleTextures {
    pub fn any(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn any_of(&self, id: TextureId) -> bool {
        self.0.contains_key(&id)
    }

    pub fn any_in(&self, level: TextureLevel) -> bool {
        self.bounds(level).is_some()
    }

    /// Takes a rectangle that has been overwritten with stale or with fresh texels.
    pub fn set(&mut self, level: TextureLevel, rect: Rect, is_stale: bool) {
        let old = self.bounds(level).unwrap_or(rect);
        if is_stale {
            let (x, y) = (old.x.min(rect.x), old.y.min(rect.y));
            let (right, bottom) = (old.right().max(rect.right()), old.bottom().max(rect.bottom()));
            self.0
                .entry(level.texture)
                .or_default()
                .insert(level, Rect::new(x, y, right.abs_diff(x), bottom.abs_diff(y)));
        } else if old.intersection(rect) == old {
            self.delete_level(level);
        }
    }

    pub fn delete_level(&mut self, level: TextureLevel) {
        let Some(levels) = self.0.get_mut(&level.texture) else { return };
        levels.remove(&level);
        if levels.is_empty() {
            self.delete(level.texture);
        }
    }

    pub fn delete(&mut self, id: TextureId) {
        self.0.remove(&id);
    }

    fn bounds(&self, level: TextureLevel) -> Option<Rect> {
        self.0.get(&level.texture)?.get(&level).copied()
    }
}
