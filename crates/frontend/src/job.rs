//! What the driver hands on, with everything looked up.

use crate::context::Context;
use crate::resource::{LevelInfo, SurfaceInfo};
use fillrate_activity::units::Bytes;
use fillrate_activity::{DriverWork, QueryId, Vertices, Work};
use fillrate_stream::{
    Attribute, BlitEffects, Clear, Draw, Image, PixelKind, Rect, Space, SurfaceId, TextureId, TextureLevel,
};
use fillrate_transform::{DrawState, Geometry, PixelQuad, TransformedVertex};
use std::ops::Range;
use std::sync::Arc;

/// One step for the chip. Jobs take effect in order. Large ones are boxed, since a job is moved several times.
#[derive(Debug)]
pub enum Job {
    /// Notes work for the cost half. Clears and draws need none: the rasterizer records them.
    Record(Work),
    /// Makes a surface, in place of any of its name.
    CreateSurface {
        /// The surface.
        surface: SurfaceInfo,
        /// The pixels of the one that it replaces are stretched over this rectangle, which may overhang.
        keep: Option<Rect>,
    },
    /// Gives a 16-bit depth surface 24 bits and stencil, keeping its depths.
    WidenDepth(SurfaceId),
    /// Frees a surface.
    DeleteSurface(SurfaceId),
    /// Makes a texture level of zeros, in place of any of its name.
    CreateLevel(LevelInfo),
    /// Frees a texture level.
    DeleteLevel(TextureLevel),
    /// Frees all levels of a texture.
    DeleteTexture(TextureId),
    /// Copies a rectangle.
    Blit(Box<Blit>),
    /// Leaves a window's picture, or a part of it, in its front buffer.
    Show {
        /// The window's colour surface.
        back: SurfaceId,
        /// Its front buffer.
        front: SurfaceId,
        /// The pixels, if they are not all.
        part: Option<Rect>,
    },
    /// Clears.
    Clear(Box<ClearJob>),
    /// Draws.
    Draw(DrawJob),
}

impl Job {
    /// Whether it takes time on the chip, and so has a number among its frame's draws.
    pub fn is_numbered(&self) -> bool {
        matches!(self, Self::Clear(_) | Self::Draw(_)) || matches!(self, Self::Record(work) if work.takes_time())
    }
}

/// A copy between rectangles that lie inside both ends.
#[derive(Debug)]
pub struct Blit {
    /// Where it reads.
    pub from: BlitSource,
    /// Where it writes.
    pub to: BlitTarget,
    /// The pixels that the source is stretched over: those of `to`, and any that overhang the destination.
    pub place: Rect,
    /// Keys, mirrors and the filter.
    pub effects: BlitEffects,
}

/// Where a blit reads.
#[derive(Debug)]
pub enum BlitSource {
    /// A colour surface, by its own pixels.
    Surface(SurfaceId, Rect),
    /// A texture level, by the log's texels.
    Texture(LevelInfo, Rect),
    /// All of a texture level, averaged down to the size of the next.
    Halved(LevelInfo),
    /// The host's memory.
    Image(Image, Rect),
}

/// Where a blit writes.
#[derive(Debug)]
pub enum BlitTarget {
    /// A colour surface, by its own pixels.
    Surface(SurfaceId, Rect),
    /// A texture level, by the log's texels.
    Texture(LevelInfo, Rect),
}

/// A clear of surfaces that exist.
#[derive(Clone, Debug)]
pub struct ClearJob {
    /// What to clear, less the buffers that the target lacks.
    pub clear: Clear,
    /// The colour surface.
    pub color: SurfaceInfo,
    /// The depth surface.
    pub depth: Option<SurfaceInfo>,
    /// The pixels, which lie inside both surfaces.
    pub rect: Rect,
}

/// A draw that has passed the driver's checks.
#[derive(Clone, Debug)]
pub struct DrawJob {
    /// The state. Draws with no change between them share it.
    pub context: Arc<Context>,
    /// What is drawn.
    pub shape: Shape,
    /// What it took the driver.
    pub driver: DriverWork,
    /// It draws the faces of a box for this query.
    pub box_test: Option<QueryId>,
    /// Its colours may matter. The rasterizer knows when they do not.
    pub needs_color: bool,
}

/// What a draw draws.
#[derive(Clone, Debug)]
pub enum Shape {
    /// Points, lines or polygons.
    Primitives(Box<Draw>),
    /// A pixel rectangle.
    Pixels(Box<PixelRect>),
}

impl Shape {
    /// Whether its own texture coordinates have a fourth component that is not one.
    pub(crate) fn gives_q(&self) -> bool {
        let projects = |set: &Attribute| set.components() == 4 && (set.len() > 1 || set.values().last() != Some(&1.0));
        match self {
            Self::Primitives(draw) => draw.vertices.texcoords.iter().any(projects),
            Self::Pixels(_) => true,
        }
    }
}

/// A rectangle of values, placed on the target.
#[derive(Clone, Debug)]
pub struct PixelRect {
    /// What the values are.
    pub kind: PixelKind,
    /// Where they go. There is at least one.
    pub quad: PixelQuad,
    /// The values, row by row. With a `source`, they are to be filled in from it before the draw is queued.
    pub values: Arc<[u32]>,
    /// Where the values are read, if the host does not send them.
    pub source: Option<SurfaceRead>,
}

/// The source of a pixel rectangle that is copied within the card.
#[derive(Clone, Debug)]
pub struct SurfaceRead {
    /// The surface.
    pub surface: SurfaceInfo,
    /// Pixels inside it.
    pub rect: Rect,
    /// For each byte of a colour, or for a stencil value, the bytes that it becomes.
    pub maps: Vec<Vec<u8>>,
}

impl DrawJob {
    /// The pixel rectangle, if that is what it draws.
    pub fn pixels(&self) -> Option<&PixelRect> {
        if let Shape::Pixels(pixels) = &self.shape { Some(pixels) } else { None }
    }

    /// The points, lines or polygons, if that is what it draws.
    pub fn primitives(&self) -> Option<&Draw> {
        if let Shape::Primitives(draw) = &self.shape { Some(draw) } else { None }
    }

    /// Each of its vertices after transform and lighting, whether or not its primitives are seen.
    pub fn transformed_vertices(&self) -> Vec<TransformedVertex> {
        let transform = |draw| fillrate_transform::transform_vertices(&self.context.draw_state(), draw);
        self.primitives().map(transform).unwrap_or_default()
    }

    /// Transforms, clips and lights it, and gives the indices of its triangles.
    pub fn add_to(&self, geometry: &mut Geometry) -> Range<usize> {
        let state = DrawState { needs_color: self.needs_color, ..self.context.draw_state() };
        match &self.shape {
            Shape::Primitives(draw) => geometry.add_draw(&state, draw),
            Shape::Pixels(pixels) => geometry.add_quad(&state, &pixels.quad),
        }
    }

    /// The most host memory that it can take while it is queued.
    pub fn most_bytes(&self) -> u64 {
        match &self.shape {
            Shape::Primitives(draw) => fillrate_transform::most_shaded_bytes(&self.context.draw_state(), draw),
            Shape::Pixels(pixels) => size_of_val(&*pixels.values) as u64,
        }
    }

    /// Triangles submitted; a line or a point counts as one.
    pub fn triangles(&self) -> u32 {
        match &self.shape {
            Shape::Primitives(draw) => fillrate_transform::primitive_count(draw) as u32,
            Shape::Pixels(_) => 2,
        }
    }

    /// The vertices, as the cost half needs to know them.
    pub fn vertices(&self) -> Vertices {
        let Shape::Primitives(draw) = &self.shape else {
            return Vertices { count: 4, stride: Bytes(32), pretransformed: true, ..Default::default() };
        };
        let v = &draw.vertices;
        let floats = [&v.normal, &v.fog, &v.point_size, &v.weights].into_iter().chain(&v.texcoords);
        let floats: usize =
            floats.filter(|attribute| attribute.len() > 1).map(|attribute| attribute.components()).sum();
        let packed = [&v.color, &v.secondary, &v.matrix_indices].iter().filter(|attribute| attribute.len() > 1).count();
        let lighting = self.context.state.lighting.as_ref().filter(|_| draw.space == Space::Object);
        let lights = lighting.map_or(&[][..], |lighting| &lighting.lights);
        Vertices {
            count: v.position.len() as u32,
            indices: draw.indices.clone(),
            stride: Bytes(4) * (v.position.components() + floats + packed).min(64) as u64,
            pretransformed: draw.space == Space::Window,
            resident: draw.resident,
            software_transform: draw.software_transform,
            locked: draw.locked_vertices,
            lights: lights.len() as u32,
            local_lights: lights.iter().filter(|light| light.position[3] != 0.0).count() as u32,
        }
    }

    /// What the host sends of a pixel rectangle.
    pub fn host_bytes(&self) -> Bytes {
        let Some(pixels) = self.pixels() else { return Bytes(0) };
        let bits = match pixels.kind {
            PixelKind::Bitmap => 1,
            PixelKind::Stencil => 8,
            PixelKind::Color | PixelKind::Depth => 8 * u64::from(self.context.color.pixel_bytes()),
        };
        Bytes((pixels.values.len() as u64 * bits).div_ceil(8))
    }

    /// Whether the colour of earlier drawing can change this draw's counters, through an alpha test, a bump map
    /// or a bitmap.
    pub fn counts_depend_on_pictures(&self) -> bool {
        let Context { state, textures, .. } = &*self.context;
        let copied = self.pixels().filter(|pixels| pixels.source.is_some());
        let reads_picture = copied.is_some() || textures.iter().flatten().any(|binding| binding.rendered);
        let tests_color = state.alpha_test.is_some()
            || state.stages.iter().any(|stage| stage.bump.is_some() || stage.sampler.color_key.is_some());
        reads_picture && tests_color || copied.is_some_and(|pixels| pixels.kind == PixelKind::Bitmap)
    }
}
