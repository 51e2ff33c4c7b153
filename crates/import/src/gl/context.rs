//! The state of one context, and the objects that contexts can share.

use super::texture::objects::Textures;
use super::units::UNITS_AND_SPARE;
use super::window::config::Visual;
use super::{buffers, enables, fog, fragment, lighting, lists, pixels, queries, rasterization, unsupported};
use super::{stacks, texture, transform, vertex, window};
use crate::budget::Reservation;
use fillrate_stream::Rect;

/// What the window system knows of a context.
#[derive(Default)]
pub struct Identity {
    pub handle: u64,
    /// Unique, unlike the handle, which the window system may reuse.
    pub serial: u64,
    /// Contexts with the same number share objects.
    pub group: u64,
    /// The handle of its configuration.
    pub config: u64,
    /// The buffers of the drawable that it draws to.
    pub visual: Visual,
    /// The handles of its drawables.
    pub draws_to: u64,
    pub reads_from: u64,
    /// The last drawable that it drew to and that is not a pbuffer.
    pub last_window: Option<u64>,
    /// It is freed once it is current in no thread.
    pub destroyed: bool,
    pub _reservation: Option<Reservation>,
}

/// Each field belongs to at most one attribute group, so that `glPushAttrib` can save whole fields.
#[derive(Default)]
pub struct Context {
    pub identity: Identity,
    pub enables: enables::Enables,
    pub stacks: stacks::Stacks,
    pub queries: queries::Queries,
    pub unsupported: unsupported::Bindings,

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

/// The objects of one share group.
#[derive(Default)]
pub struct Objects {
    pub textures: Textures,
    pub buffers: buffers::Buffers,
    pub lists: lists::Lists,
}
