//! The stale pixels of colour surfaces.
//!
//! Most games never clear colour, and paint over it. The commands do not say whether they reach every pixel; the record
//! of what was drawn does.

use fillrate_activity::{Access, BLOCK_SIDE, Batch, PixelMask, Work};
use fillrate_block::{Grid, within};
use fillrate_frontend::SurfaceInfo;
use fillrate_stream::{Rect, SurfaceId};
use std::collections::HashMap;

#[derive(Debug, Default)]
pub(super) struct StaleColor {
    surfaces: HashMap<SurfaceId, SurfaceInfo>,
    /// For each surface that has stale pixels, those of each block.
    masks: HashMap<SurfaceId, Vec<PixelMask>>,
    /// The latest clear or draw writes colour without reading it.
    overwrites: bool,
}

impl StaleColor {
    pub fn any(&self) -> bool {
        !self.masks.is_empty()
    }

    /// Whether a surface, or a rectangle inside it, has a stale pixel.
    pub fn any_in(&self, id: SurfaceId, rect: Option<Rect>) -> bool {
        let Some((masks, surface)) = self.masks.get(&id).zip(self.surfaces.get(&id)) else { return false };
        // Reading one sample of a pixel reads them all, and they may lie beyond the rectangle.
        let rect = rect.filter(|_| surface.samples.count() == 1);
        blocks(surface, rect).any(|(index, pixels)| masks[index] & pixels != 0)
    }

    /// Takes a new surface, which may keep the pixels of the one that it replaces.
    pub fn create(&mut self, surface: &SurfaceInfo, keeps: bool) {
        let was_stale = self.masks.remove(&surface.id).is_some();
        self.surfaces.insert(surface.id, *surface);
        self.set(surface.id, None, keeps && was_stale);
    }

    pub fn delete(&mut self, id: SurfaceId) {
        self.surfaces.remove(&id);
        self.masks.remove(&id);
    }

    /// Makes a surface, or a rectangle inside it, stale or fresh.
    pub fn set(&mut self, id: SurfaceId, rect: Option<Rect>, is_stale: bool) {
        let Some(surface) = self.surfaces.get(&id).filter(|_| is_stale || self.masks.contains_key(&id)) else { return };
        let masks = self.masks.entry(id).or_insert_with(|| vec![0; grid(surface).blocks()]);
        for (index, pixels) in blocks(surface, rect) {
            masks[index] = if is_stale { masks[index] | pixels } else { masks[index] & !pixels };
        }
        self.forget_if_fresh(id);
    }

    /// Makes fresh the pixels that a batch has overwritten. Its draws must have read nothing stale but their target.
    pub fn overwrite(&mut self, id: SurfaceId, batch: &Batch) {
        let Some((masks, surface)) = self.masks.get_mut(&id).zip(self.surfaces.get(&id)) else { return };
        let (columns, mut reader) = (grid(surface).columns(), batch.blocks());
        for event in &batch.events {
            let mut begin = |access: &Access| self.overwrites = access.color.is_some() && !access.reads_color;
            let primitives = match &event.work {
                Work::Clear(clear) => {
                    begin(&clear.access);
                    &clear.primitives
                }
                Work::Draw(draw) => {
                    begin(&draw.access);
                    &draw.primitives
                }
                Work::Continue(primitives) => primitives,
                _ => continue,
            };
            while let Some(next) = reader.next_in(primitives) {
                for block in next.blocks.iter().filter(|_| self.overwrites) {
                    masks[usize::from(block.y) * columns + usize::from(block.x)] &= !block.written;
                }
            }
        }
        self.forget_if_fresh(id);
    }

    fn forget_if_fresh(&mut self, id: SurfaceId) {
        if self.masks.get(&id).is_some_and(|masks| masks.iter().all(|&mask| mask == 0)) {
            self.masks.remove(&id);
        }
    }
}

fn grid(surface: &SurfaceInfo) -> Grid {
    Grid { width: surface.width, height: surface.height }
}

/// The index of each block that a rectangle of a surface reaches, with the pixels that it has there.
fn blocks(surface: &SurfaceInfo, rect: Option<Rect>) -> impl Iterator<Item = (usize, PixelMask)> + use<> {
    let (rect, pitch) =
        (rect.map_or(surface.rect(), |rect| rect.intersection(surface.rect())), grid(surface).columns());
    let ends = move || ([rect.x, rect.right() - 1].map(|x| x as u32), [rect.y, rect.bottom() - 1].map(|y| y as u32));
    (!rect.is_empty()).then(ends).into_iter().flat_map(move |(columns, rows)| {
        let reached = |[first, last]: [u32; 2]| first / BLOCK_SIDE..=last / BLOCK_SIDE;
        reached(rows).flat_map(move |y| {
            reached(columns).map(move |x| (y as usize * pitch + x as usize, within([x, y], columns, rows)))
        })
    })
}
