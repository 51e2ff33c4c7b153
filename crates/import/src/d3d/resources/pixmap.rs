//! Anything that holds colour: a texture, a cube, a render target, a back buffer or an image in system memory.
//!
//! The card gets texels at the first draw that needs them, as it does from Direct3D's texture manager.

use super::plane::{Home, NO_PALETTE, Plane, Rows};
use super::{DepthSurface, Resource, Resources};
use crate::d3d::format::{DepthFormat, Format, Palette};
use crate::d3d::pipeline::BoundTexture;
use crate::sink::Sink;
use fillrate_stream::limits::MAX_SIDE;
use fillrate_stream::{Command, Rect, Surface, SurfaceId, TextureId, TextureLevel};
use std::sync::Arc;

/// Where the program asked for a resource to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pool {
    Video,
    /// In video memory, and drawn to.
    Target,
    /// In system memory, with a copy in video memory that follows its dirty rectangles.
    Managed,
    System,
}

#[derive(Clone, Copy)]
pub struct Shape {
    pub size: (u32, u32),
    /// 0 for all, down to one texel.
    pub levels: u32,
    pub cube: bool,
}

impl Shape {
    pub fn surface(size: (u32, u32)) -> Self {
        Self { size, levels: 1, cube: false }
    }
}

pub struct Pixmap {
    pub(super) pool: Pool,
    pub(super) levels: usize,
    /// Face by face, and the largest level first.
    pub(super) planes: Vec<Plane>,
    /// The largest level that is used, as `SetLOD` chose it.
    largest: usize,
    /// The palette that the card's copy was made with.
    palette: Option<Arc<Palette>>,
}

impl Resources {
    /// A resource of colour or depth, as its `D3DFORMAT` says.
    pub fn describe(&mut self, shape: Shape, format: u32, pool: Pool, sink: &mut Sink) -> Resource {
        let (width, height) = shape.size;
        if !(1..=MAX_SIDE).contains(&width) || !(1..=MAX_SIDE).contains(&height) {
            return Resource::Unsupported("a texture or surface past the limit of 4096 pixels a side");
        }
        if let Some(DepthFormat { stored_as, stencil_mask }) = DepthFormat::from_code(format) {
            let surface =
                Surface::default().with_id(self.name(1)).with_width(width).with_height(height).with_format(stored_as);
            sink.push(Command::Surface(surface.clone()));
            return Resource::Depth(DepthSurface { surface, stencil_mask });
        }
        match Format::from_code(format) {
            Some(format) => Resource::Pixmap(Pixmap::new(shape, format, pool, self)),
            None => Resource::Unsupported("a texture or surface of a format beyond the period"),
        }
    }
}

impl Pixmap {
    fn new(shape: Shape, format: Format, pool: Pool, resources: &mut Resources) -> Self {
        let (width, height) = shape.size;
        let all = width.max(height).ilog2() + 1;
        let levels = if shape.levels == 0 { all } else { shape.levels.min(all) };
        let count = levels * if shape.cube { 6 } else { 1 };
        let SurfaceId(name) = resources.name(if pool == Pool::Target { count } else { 1 });
        let plane = |index: u32| {
            let level =
                TextureLevel { texture: TextureId(name), face: (index / levels) as u8, level: (index % levels) as u8 };
            let surface = Home::Surface { id: SurfaceId(name.wrapping_add(index)), exists: false };
            let size = ((width >> level.level).max(1), (height >> level.level).max(1));
            Plane::new(format, size, level, if pool == Pool::Target { surface } else { Home::Host })
        };
        Self { pool, levels: levels as usize, planes: (0..count).map(plane).collect(), largest: 0, palette: None }
    }

    /// A back buffer, whose surface a `Window` command makes.
    pub fn window(id: SurfaceId, size: (u32, u32), format: Format) -> Self {
        let plane = Plane::new(format, size, TextureLevel::default(), Home::Surface { id, exists: true });
        Self { pool: Pool::Target, levels: 1, planes: vec![plane], largest: 0, palette: None }
    }

    pub(super) fn host_bytes(&self) -> u64 {
        self.planes.iter().map(|plane| (plane.host_bytes() + size_of::<Plane>()) as u64).sum()
    }

    /// The index of a plane.
    pub fn plane(&self, face: usize, level: usize) -> Option<usize> {
        (level < self.levels && face < self.planes.len() / self.levels).then(|| face * self.levels + level)
    }

    pub fn set_largest_level(&mut self, level: usize) {
        if self.pool == Pool::Managed {
            self.largest = level.min(self.levels - 1);
        }
    }

    /// Takes pixels from the host, and says whether there were enough.
    pub(super) fn write(&mut self, index: usize, rect: Rect, from: Rows, marks_dirty: bool, sink: &mut Sink) -> bool {
        let Some(plane) = self.planes.get_mut(index) else { return false };
        let rect = plane.aligned(rect);
        let written = rect.is_empty() || plane.write(rect, from, sink).is_some();
        if marks_dirty || self.pool != Pool::Managed {
            plane.unsent.add(rect);
        }
        if marks_dirty {
            self.mark_dirty(index, rect);
        }
        written
    }

    /// `AddDirtyRect`: without a rectangle, all of the face.
    pub fn add_dirty_rect(&mut self, face: usize, rect: Option<Rect>) {
        if let Some(index) = self.plane(face, 0) {
            self.mark_dirty(index, rect.unwrap_or(self.planes[index].bounds()));
        }
    }

    /// A dirty rectangle of the largest level stands for the same part of every level.
    pub(super) fn mark_dirty(&mut self, index: usize, rect: Rect) {
        let rect = self.planes[index].aligned(rect);
        let count = if index.is_multiple_of(self.levels) { self.levels } else { 1 };
        for (shift, plane) in self.planes[index..][..count].iter_mut().enumerate() {
            let [right, bottom] = [rect.right(), rect.bottom()].map(|end| (end as u32).div_ceil(1 << shift) as i32);
            let rect = plane.aligned(crate::d3d::rect([rect.x >> shift, rect.y >> shift, right, bottom]));
            plane.dirty.add(rect);
            if self.pool == Pool::Managed {
                plane.unsent.add(rect);
            }
        }
    }

    pub(super) fn evict(&mut self) {
        if self.pool == Pool::Managed {
            self.planes.iter_mut().for_each(|plane| plane.unsent.add(plane.bounds()));
        }
    }

    /// The surface and size of a plane that can be drawn to.
    pub fn target(&mut self, index: usize, sink: &mut Sink) -> Option<(SurfaceId, (u32, u32))> {
        let plane = self.planes.get_mut(index)?;
        Some((plane.surface(sink)?, plane.size))
    }

    /// Notes that a plane has been drawn to.
    pub fn touch(&mut self, index: usize) {
        self.planes.get_mut(index).into_iter().for_each(|plane| plane.unsent.add(plane.bounds()));
    }

    /// Brings the card's copy up to date, for a draw. `loaded` is the palette that the card was last sent.
    pub fn bind(
        &mut self,
        palette: Option<&Arc<Palette>>,
        loaded: &mut Option<Arc<Palette>>,
        sink: &mut Sink,
    ) -> BoundTexture {
        let colors = palette.map_or(&NO_PALETTE, |palette| palette);
        if self.planes[0].format.has_palette() && self.palette.as_ref() != palette {
            self.palette = palette.cloned();
            let mut is_new = std::mem::replace(loaded, palette.cloned()).as_ref() != palette;
            for plane in self.planes.iter_mut().filter(|plane| plane.defined) {
                plane.recolor(colors, std::mem::take(&mut is_new), sink);
            }
        }
        for plane in self.planes.iter_mut().filter(|plane| usize::from(plane.level.level) >= self.largest) {
            plane.send(colors, sink);
        }
        let levels = [self.largest as u8, self.levels as u8 - 1];
        BoundTexture { id: self.planes[0].level.texture, cube: self.planes.len() > self.levels, levels }
    }

    pub(super) fn delete(self, sink: &mut Sink) {
        if let Some(plane) = self.planes.iter().find(|plane| plane.defined) {
            sink.push(Command::DeleteTexture(plane.level.texture));
        }
        for plane in self.planes {
            if let Home::Surface { id, exists: true } = plane.home {
                sink.push(Command::DeleteSurface(id));
            }
        }
    }
}
