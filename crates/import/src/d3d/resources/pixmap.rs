//! Anything that holds colour: a texture, a cube, a render target, a back buffer or an image in system memory.
//!
//! The card gets texels at the first draw that needs them, as it does from Direct3D's texture manager.

use super::plane::{Home, NO_PALETTE, Plane};
use super::{DepthSurface, Hold, Id, Resource, Resources};
use crate::d3d::format::{Format, Palette, PixelFormat};
use crate::d3d::pipeline::BoundTexture;
use crate::sink::Sink;
use fillrate_stream::limits::MAX_SIDE;
use fillrate_stream::{Command, Mipmaps, Rect, SurfaceId, TextureId, TextureLevel};
use std::sync::Arc;

/// Where the program asked for a resource to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pool {
    /// A texture in video memory.
    Video,
    /// In video memory, and drawn or blitted to.
    Target,
    /// The same, for the screen or a picture of it.
    Window,
    /// In system memory, with a copy in video memory that follows its dirty rectangles.
    Managed,
    /// In system memory that the card can read.
    Agp,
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

    pub fn is_within_limits(self) -> bool {
        [self.size.0, self.size.1].iter().all(|side| (1..=MAX_SIDE).contains(side))
    }
}

/// Colour keys, as raw pixels.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Keys {
    pub source: Option<u32>,
    pub destination: Option<u32>,
}

/// What DirectDraw lets a program attach to a surface.
#[derive(Default)]
pub struct Attachments {
    pub keys: Keys,
    pub palette: Option<Hold>,
    pub depth: Option<Hold>,
    /// For the front of a flip chain: its back buffers, in order.
    pub behind: Vec<Hold>,
    /// For a back buffer: the front of its chain.
    pub front: Option<Id>,
}

pub struct Pixmap {
    pub pool: Pool,
    pub attached: Attachments,
    /// The driver makes all levels but the largest, which the program never sees.
    pub generates_levels: bool,
    /// The program asked for it to be multisampled, which only a window can be.
    pub wants_samples: bool,
    pub(super) levels: usize,
    /// Face by face, and the largest level first.
    pub(super) planes: Vec<Plane>,
    /// The largest level that is used, as `SetLOD` chose it.
    largest: usize,
    /// The palette that the card's copy was made with.
    palette: Option<Arc<Palette>>,
}

impl Resources {
    /// A resource of colour or of depth.
    pub fn describe(&mut self, shape: Shape, format: Option<PixelFormat>, pool: Pool) -> Resource {
        match format {
            _ if !shape.is_within_limits() => {
                Resource::Unsupported("a texture or surface past the limit of 4096 pixels a side")
            }
            Some(PixelFormat::Color(format)) => Resource::Pixmap(Pixmap::new(shape, format, pool, self)),
            Some(PixelFormat::Depth(format)) => {
                Resource::Depth(DepthSurface::new(self.name(1), shape.size, format, false))
            }
            None => Resource::Unsupported("a texture or surface of a rare or a later format"),
        }
    }
}

impl Pixmap {
    fn new(shape: Shape, format: Format, pool: Pool, resources: &mut Resources) -> Self {
        let (width, height) = shape.size;
        let all = width.max(height).ilog2() + 1;
        let levels = if shape.levels == 0 { all } else { shape.levels.min(all) };
        let count = levels * if shape.cube { 6 } else { 1 };
        let has_home = matches!(pool, Pool::Target | Pool::Window);
        let SurfaceId(name) = resources.name(if has_home { count } else { 1 });
        let plane = |index: u32| {
            let level =
                TextureLevel { texture: TextureId(name), face: (index / levels) as u8, level: (index % levels) as u8 };
            let home = Home { id: SurfaceId(name.wrapping_add(index)), window: pool == Pool::Window, exists: false };
            let size = ((width >> level.level).max(1), (height >> level.level).max(1));
            Plane::new(format, size, level, has_home.then_some(home), matches!(pool, Pool::Agp | Pool::System))
        };
        Self::of_planes(pool, levels as usize, (0..count).map(plane).collect())
    }

    /// A buffer of a swap chain, whose surface a `Window` command has made.
    pub fn window(id: SurfaceId, size: (u32, u32), format: Format) -> Self {
        let level = TextureLevel { texture: TextureId(id.0), ..TextureLevel::default() };
        let mut plane = Plane::new(format, size, level, Some(Home { id, window: true, exists: true }), false);
        plane.mark_drawn();
        Self::of_planes(Pool::Window, 1, vec![plane])
    }

    fn of_planes(pool: Pool, levels: usize, planes: Vec<Plane>) -> Self {
        Self {
            pool,
            attached: Attachments::default(),
            generates_levels: false,
            wants_samples: false,
            levels,
            planes,
            largest: 0,
            palette: None,
        }
    }

    pub(super) fn host_bytes(&self) -> u64 {
        self.planes.iter().map(|plane| (plane.pixels.byte_count() + size_of::<Plane>()) as u64).sum()
    }

    pub fn format(&self) -> Format {
        self.planes[0].format()
    }

    pub fn shape(&self) -> Shape {
        Shape { size: self.planes[0].pixels.size, levels: self.levels as u32, cube: self.planes.len() > self.levels }
    }

    /// The index of a plane.
    pub fn plane(&self, face: usize, level: usize) -> Option<usize> {
        (level < self.levels && face < self.planes.len() / self.levels).then(|| face * self.levels + level)
    }

    /// The face and the level of a plane.
    pub fn locate(&self, index: usize) -> (usize, usize) {
        (index / self.levels, index % self.levels)
    }

    pub fn set_largest_level(&mut self, level: usize) {
        if self.pool == Pool::Managed {
            self.largest = level.min(self.levels - 1);
        }
    }

    /// Notes that the importer's pixels, or those of a plane's home, have changed.
    pub(super) fn changed(&mut self, index: usize, rect: Rect, marks_dirty: bool) {
        if marks_dirty || self.pool != Pool::Managed {
            self.planes[index].unsent.add(rect);
        }
        if marks_dirty {
            self.mark_dirty(index, rect);
        }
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
            let rect = plane.aligned(reduced(rect, shift));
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
        if self.wants_samples {
            sink.unsound(
                "an off-screen target is drawn without its multisampling; record with antialiasing turned off",
            );
        }
        let plane = self.planes.get_mut(index)?;
        Some((plane.surface(sink)?, plane.pixels.size))
    }

    /// Notes that a plane has been drawn to.
    pub fn touch(&mut self, index: usize) {
        if let Some(plane) = self.planes.get_mut(index) {
            plane.mark_drawn();
            plane.unsent.add(plane.bounds());
        }
    }

    /// Sends the card what it lacks, ahead of any draw. Indices wait for their palette.
    pub fn preload(&mut self, sink: &mut Sink) {
        if !self.format().has_palette() {
            self.send(&NO_PALETTE, sink);
        }
    }

    fn send(&mut self, palette: &Palette, sink: &mut Sink) {
        for plane in self.planes.iter_mut().filter(|plane| usize::from(plane.level.level) >= self.largest) {
            if plane.send(palette, sink) && self.generates_levels {
                sink.push(Command::Mipmaps(
                    Mipmaps::default().with_id(plane.level.texture).with_face(plane.level.face),
                ));
            }
        }
    }

    /// Brings the card's copy up to date, for a draw that may heed its colour key. `loaded` is the palette that the card
    /// was last sent.
    pub fn bind(
        &mut self,
        mut palette: Option<Arc<Palette>>,
        keyed: bool,
        loaded: &mut Option<Arc<Palette>>,
        sink: &mut Sink,
    ) -> BoundTexture {
        let (key, format) = (self.attached.keys.source.filter(|_| keyed), self.format());
        if let (Some(index), Some(palette), true) = (key, &mut palette, format.has_palette()) {
            // Its alpha sets the key apart from other entries of the same colour.
            Arc::make_mut(palette)[index as usize % 256][3] = 0;
        }
        let colors = palette.as_deref().unwrap_or(&NO_PALETTE);
        if format.has_palette() && self.palette != palette {
            self.palette.clone_from(&palette);
            let mut is_new = std::mem::replace(loaded, palette.clone()) != palette;
            for plane in self.planes.iter().filter(|plane| plane.defined) {
                plane.recolor(colors, std::mem::take(&mut is_new), sink);
            }
        }
        self.send(colors, sink);
        self.planes.iter().find_map(|plane| plane.lost).into_iter().for_each(|message| sink.unsound(message));
        let Shape { size: (width, height), levels, cube } = self.shape();
        let smallest = if self.generates_levels { width.max(height).ilog2() } else { levels - 1 };
        BoundTexture {
            id: self.planes[0].level.texture,
            cube,
            levels: [self.largest as u8, smallest as u8],
            color_key: key.and_then(|key| format.color(key, colors)),
        }
    }

    /// Frees what the stream has of it.
    pub(super) fn vacate(&mut self, sink: &mut Sink) {
        if let Some(plane) = self.planes.iter().find(|plane| plane.defined) {
            sink.push(Command::DeleteTexture(plane.level.texture));
        }
        self.planes.iter_mut().for_each(|plane| plane.vacate(sink));
    }
}

/// What a rectangle of one mip level covers so many levels further down.
pub fn reduced(rect: Rect, levels: usize) -> Rect {
    let [right, bottom] = [rect.right(), rect.bottom()].map(|end| (end as u32).div_ceil(1 << levels) as i32);
    crate::d3d::rect([rect.x >> levels, rect.y >> levels, right, bottom])
}
