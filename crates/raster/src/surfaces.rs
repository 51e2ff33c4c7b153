//! The pixels of all surfaces.

use crate::color_buffer::ColorBuffer;
use fillrate_block::Grid;
use fillrate_chip::Chip;
use fillrate_depth::DepthBuffer;
use fillrate_depth::hyperz::compress::Format;
use fillrate_frontend::SurfaceInfo;
use fillrate_stream::{Image, Rect, SurfaceFormat, SurfaceId};
use std::collections::BTreeMap;

/// The pixels of all surfaces.
#[derive(Debug, Default)]
pub struct Surfaces {
    pub(crate) colors: BTreeMap<SurfaceId, ColorBuffer>,
    pub(crate) depths: BTreeMap<SurfaceId, DepthBuffer>,
    /// Colour is kept.
    pub(crate) pictures: bool,
}

impl Surfaces {
    /// Makes a surface in place of any of its name, whose pixels are stretched over `keep` if that is given.
    pub fn create(&mut self, surface: &SurfaceInfo, keep: Option<Rect>, chip: &Chip) {
        let id = surface.id;
        let old_grid = self.colors.get(&id).map(|color| color.grid).or(self.depths.get(&id).map(DepthBuffer::grid));
        let kept =
            keep.zip(old_grid).map(|(placed, old)| (placed, old, self.read(id, Rect::sized(old.width, old.height))));
        self.delete(id);
        if surface.format.is_depth() {
            self.depths.insert(id, DepthBuffer::new(grid(surface), depth_format(surface), &chip.hyperz));
        } else {
            self.colors.insert(
                id,
                ColorBuffer::new(grid(surface), surface.format, surface.samples, &chip.raster, self.pictures),
            );
        }
        let Some((placed, old, words)) = kept else { return };
        let rect = placed.intersection(surface.rect());
        let word = |x: i32, y: i32| {
            let row = nearest(y.abs_diff(placed.y), placed.height, old.height);
            words[row * old.width as usize + nearest(x.abs_diff(placed.x), placed.width, old.width)]
        };
        let stretched = (rect.y..rect.bottom()).flat_map(|y| (rect.x..rect.right()).map(move |x| word(x, y)));
        match self.depths.get_mut(&id) {
            Some(depth) => depth.restore(rect, stretched),
            None => self.write(id, rect, stretched),
        }
    }

    /// Gives a 16-bit depth surface 24 bits and stencil.
    pub fn widen_depth(&mut self, id: SurfaceId) {
        self.depths.entry(id).and_modify(DepthBuffer::widen);
    }

    /// Frees a surface.
    pub fn delete(&mut self, id: SurfaceId) {
        self.colors.remove(&id);
        self.depths.remove(&id);
    }

    /// Copies a window's colour, or a part of it, to its front buffer.
    pub fn show(&mut self, back: SurfaceId, front: SurfaceId, part: Option<Rect>) {
        if let Some(rect) = part {
            return self.write(front, rect, self.read(back, rect).into_iter());
        }
        let Some(mut shown) = self.colors.remove(&front) else { return };
        self.colors.get(&back).into_iter().for_each(|back| shown.blocks.clone_from(&back.blocks));
        self.colors.insert(front, shown);
    }

    /// The rows of a rectangle inside a surface: RGBA with red lowest, or depth with stencil in the top byte.
    pub fn read(&self, id: SurfaceId, rect: Rect) -> Vec<u32> {
        let mut words = Vec::with_capacity(rect.width as usize * rect.height as usize);
        self.scan(id, rect, &mut |rows| words.extend_from_slice(rows));
        words
    }

    /// Hands over copies of those rows, one or a few at a time.
    pub fn scan(&self, id: SurfaceId, rect: Rect, take: &mut dyn FnMut(&mut [u32])) {
        if let Some(buffer) = self.colors.get(&id) {
            buffer.scan(rect, take);
        } else if let Some(buffer) = self.depths.get(&id) {
            buffer.scan(rect, take);
        }
    }

    /// Hands over a rectangle of a colour surface's pixels in the same way, each the mean of its samples.
    pub fn resolve(&self, id: SurfaceId, pixels: Rect, take: &mut dyn FnMut(&mut [u32])) {
        self.colors.get(&id).into_iter().for_each(|buffer| buffer.resolve(pixels, take));
    }

    /// The first sample of a pixel of a colour surface, if it is among these samples.
    pub fn sample_within(&self, id: SurfaceId, pixel: (u32, u32), cells: Rect) -> Option<u32> {
        let (x, y) = self.colors.get(&id)?.samples.first_cell(pixel);
        self.read(id, Rect::new(x as i32, y as i32, 1, 1).intersection(cells)).pop()
    }

    /// The pixels that a rectangle of a colour surface's samples touches.
    pub(crate) fn image(&self, id: SurfaceId, cells: Rect) -> Option<Image> {
        let (pixels, mut words) = (self.colors.get(&id)?.samples.pixels(cells), Vec::new());
        self.resolve(id, pixels, &mut |rows| words.extend_from_slice(rows));
        Image::new(pixels.width, pixels.height, bytemuck::cast_slice(&words))
    }

    /// Replaces a rectangle inside a colour surface.
    pub(crate) fn write(&mut self, id: SurfaceId, rect: Rect, pixels: impl Iterator<Item = u32>) {
        self.colors.entry(id).and_modify(|buffer| buffer.write(rect, pixels));
    }

    pub(crate) fn depth(&mut self, surface: Option<SurfaceInfo>) -> Option<&mut DepthBuffer> {
        self.depths.get_mut(&surface?.id)
    }
}

/// Which of `from` pixels lies under the centre of pixel `at`, when they are stretched over `to`.
pub(crate) fn nearest(at: u32, to: u32, from: u32) -> usize {
    ((2 * u64::from(at) + 1) * u64::from(from) / (2 * u64::from(to))) as usize
}

pub(crate) fn grid(surface: &SurfaceInfo) -> Grid {
    Grid { width: surface.width, height: surface.height }
}

pub(crate) fn depth_format(surface: &SurfaceInfo) -> Format {
    if surface.format == SurfaceFormat::Depth16 { Format::Depth16 } else { Format::Depth24Stencil8 }
}
