//! The state of a draw as the chip will carry it out.

use crate::resource::SurfaceInfo;
use fillrate_stream::{Rect, State, TextureId, WarningKind};
use fillrate_transform::{DrawState, Layout, Transforms};
use std::ops::Range;

/// What a draw asks for that the chip or the target lacks.
pub(crate) type Shortfalls = Vec<(WarningKind, &'static str)>;

/// How a sampler moves between mip levels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MipMode {
    /// It takes the nearest.
    Nearest,
    /// It blends the two nearest.
    Linear,
    /// It takes one of the two nearest, by an ordered pattern.
    Dithered,
}

/// A stage's texture.
#[derive(Clone, Debug)]
pub struct Binding {
    /// Its name.
    pub id: TextureId,
    /// The mip levels in use. All their faces exist, each half the size of the one before.
    pub levels: Range<u8>,
    /// How the largest of them is stored.
    pub format: fillrate_stream::TextureFormat,
    /// 1 or 6.
    pub faces: usize,
    /// How levels are chosen.
    pub mip_mode: MipMode,
    /// The most anisotropic probes.
    pub probes: u32,
    /// Some of its texels came from a surface.
    pub(crate) rendered: bool,
}

/// The state, less what the chip or the target lacks, with its names looked up.
#[derive(Debug)]
pub struct Context {
    /// The state. A test that is absent here is not made.
    pub state: State,
    /// The colour surface.
    pub color: SurfaceInfo,
    /// The depth surface.
    pub depth: Option<SurfaceInfo>,
    /// Each stage's texture.
    pub textures: Vec<Option<Binding>>,
    /// What a vertex carries to the rasterizer.
    pub layout: Layout,
    pub(crate) transforms: Transforms,
    /// The pixels that clip space fills.
    pub(crate) viewport: Rect,
    /// The pixels that can be drawn.
    pub(crate) scissor: Rect,
    /// It serves draws whose own texture coordinates have a fourth component.
    pub(crate) vertices_give_q: bool,
    pub(crate) subpixel_bits: u32,
    pub(crate) subpixel_truncate: bool,
    /// What to warn of at each draw.
    pub(crate) shortfalls: Shortfalls,
}

impl Context {
    pub(crate) fn draw_state(&self) -> DrawState<'_> {
        let &Self { ref state, layout, ref transforms, viewport, scissor, subpixel_bits, subpixel_truncate, .. } = self;
        DrawState {
            state,
            layout,
            transforms,
            viewport,
            scissor,
            scale: self.color.scale,
            samples: self.color.samples.grid,
            off_centre: self.color.samples.rotated,
            subpixel_bits,
            subpixel_truncate,
            needs_color: true,
        }
    }
}

/// The pixels that both surfaces have.
pub(crate) fn drawable(color: SurfaceInfo, depth: Option<SurfaceInfo>) -> Rect {
    depth.map_or(color.rect(), |depth| color.rect().intersection(depth.rect()))
}
