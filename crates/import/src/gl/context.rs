//! The state of one context, and the objects that contexts can share.

use super::texture::{UNITS_AND_SPARE, objects::Textures};
use super::{buffers, enables, fog, fragment, lighting, lists, modern, pixels, rasterization};
use super::{stacks, texture, transform, vertex, window};
use fillrate_stream::{Rect, TextureId};

/// The fields are cut as the attribute stacks save them.
#[derive(Default)]
pub struct Context {
    pub identity: window::contexts::Identity,
    pub enables: enables::Enables,
    pub stacks: stacks::Stacks,
    pub modern: modern::Bindings,

    pub compiling: Option<lists::Compiling>,
    pub list_base: u32,

    pub current: vertex::Current,
    pub assembler: vertex::immediate::Assembler,
    pub arrays: vertex::arrays::Arrays,
    pub array_objects: vertex::arrays::ArrayObjects,
    pub locked: vertex::locked::LockedArrays,
    pub buffer_bindings: buffers::Bindings,
    pub evaluators: vertex::evaluators::Maps,
    pub grids: vertex::evaluators::Grids,

    pub matrices: transform::Matrices,
    pub matrix_mode: transform::MatrixMode,
    pub clip_planes: [[f32; 4]; transform::CLIP_PLANES],
    pub viewport: transform::Viewport,
    pub lighting: lighting::Lighting,

    pub points: rasterization::Points,
    pub lines: rasterization::Lines,
    pub polygons: rasterization::Polygons,
    pub stipple: rasterization::Stipple,

    pub units: [texture::Unit; UNITS_AND_SPARE],
    pub active_unit: usize,
    pub shared_palette: texture::palette::Palette,
    pub fog: fog::Fog,

    /// The whole window until it is set.
    pub scissor: Option<Rect>,
    pub stencil: fragment::StencilBuffer,
    pub depth: fragment::DepthBuffer,
    pub color: fragment::ColorBuffer,
    pub draw_buffer: window::drawables::Buffers,
    pub read_buffer: window::drawables::Buffers,

    pub raster: pixels::raster_position::RasterPosition,
    pub unpack: pixels::unpack::Unpack,
    pub transfer: pixels::transfer::Transfer,
    pub pixel_maps: pixels::transfer::Maps,
}

#[derive(Default)]
pub struct Objects {
    pub textures: Textures,
    pub buffers: buffers::Buffers,
    pub lists: lists::Lists,
}

/// Hands out numbers that do not repeat.
#[derive(Default)]
pub struct Serial {
    numbers: u64,
    textures: u32,
}

impl Serial {
    /// Never zero.
    pub fn take(&mut self) -> u64 {
        self.numbers += 1;
        self.numbers
    }

    pub fn texture(&mut self) -> TextureId {
        self.textures = self.textures.wrapping_add(1);
        TextureId(self.textures)
    }
}
