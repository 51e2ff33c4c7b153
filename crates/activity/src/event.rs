//! What happened, command by command. Sizes are the chip's own, after what its driver did for missing features.

use crate::query::{Query, QueryId};
use crate::units::Bytes;
use std::ops::Range;

/// Names a colour or depth surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SurfaceId(pub u32);

/// Names a texture with all its faces and levels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextureId(pub u32);

/// One piece of work, and where it came from.
#[derive(Clone, Debug)]
pub struct Event {
    /// The recorded call, if the stream numbers them.
    pub call: Option<u64>,
    /// The work.
    pub work: Work,
}

/// A piece of work. The present that ends a frame is not among them: it ends the frame's last batch.
#[derive(Clone, Debug)]
pub enum Work {
    /// A surface was created or replaced.
    Surface(Surface),
    /// A surface was freed.
    DeleteSurface(SurfaceId),
    /// A texture level was created or replaced. Its texels come by a [`Work::Transfer`].
    Texture(Texture),
    /// A texture was freed.
    DeleteTexture(TextureId),
    /// Bytes went into a static vertex buffer.
    UploadGeometry(Bytes),
    /// A palette was sent to the card.
    UploadPalette(Bytes),
    /// A rectangle was uploaded, copied or read back.
    Transfer(Transfer),
    /// Buffers were cleared.
    Clear(Clear),
    /// Primitives were drawn. It is boxed, since an event is moved several times on its way.
    Draw(Box<Draw>),
    /// A draw was left out, in a frame that is not wanted.
    Skipped(Skipped),
    /// The samples of an antialiased window were averaged, to be shown.
    Resolve(SurfaceId),
    /// More primitives of the draw that came just before, which was too large for one batch.
    Continue(Range<u32>),
    /// A query was begun, ended or used.
    Query(Query),
}

impl Work {
    /// The numbers of its primitives, if it is a clear or a draw or a part of one.
    pub fn primitives_mut(&mut self) -> Option<&mut Range<u32>> {
        match self {
            Self::Clear(Clear { primitives, .. }) | Self::Continue(primitives) => Some(primitives),
            Self::Draw(draw) => Some(&mut draw.primitives),
            _ => None,
        }
    }

    /// Whether it takes time, and so has a place among the frame's draws.
    pub fn takes_time(&self) -> bool {
        use Work::*;
        matches!(self, UploadGeometry(_) | UploadPalette(_) | Transfer(_) | Resolve(_) | Clear(_) | Draw(_))
            || matches!(self, Skipped(_) | Query(crate::Query::Read(_)))
    }
}

/// A colour or depth surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Surface {
    /// Its name.
    pub id: SurfaceId,
    /// Samples across. Without antialiasing, a sample is a pixel.
    pub width: u32,
    /// Samples down.
    pub height: u32,
    /// The samples of one pixel, across and down.
    pub samples: [u32; 2],
    /// 2 or 4.
    pub pixel_bytes: u32,
    /// It holds depth.
    pub depth: bool,
    /// It belongs to a window.
    pub window: bool,
    /// The buffers that it takes in video memory: more than one for a window's colour, unless that is single-buffered.
    pub buffers: u32,
}

impl Surface {
    /// The surface that holds the average of each pixel's samples.
    pub fn resolved(&self) -> Self {
        Self { width: self.width / self.samples[0], height: self.height / self.samples[1], samples: [1; 2], ..*self }
    }
}

/// One of a surface's buffers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Buffer {
    /// The surface's name.
    pub surface: SurfaceId,
    /// It is the one that the monitor shows, and not the one that is usually drawn to.
    pub front: bool,
}

/// One mip level of one face of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level {
    /// The texture's name.
    pub texture: TextureId,
    /// 0 to 5.
    pub face: u8,
    /// 0 to 15.
    pub level: u8,
}

/// The definition of a texture level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Texture {
    /// Which.
    pub level: Level,
    /// Texels across; at least 1.
    pub width: u32,
    /// Texels down; at least 1.
    pub height: u32,
    /// 4, 8, 16 or 32.
    pub texel_bits: u32,
    /// The texture stays in the host's memory.
    pub agp: bool,
}

/// One end of a transfer, with the corner of its rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// The host's memory.
    Host,
    /// A surface.
    Surface(Buffer, [u32; 2]),
    /// A texture level.
    Texture(Level, [u32; 2]),
}

/// A rectangle of pixels or texels moved from one place to another. A pixel moves with all its samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transfer {
    /// Where it is read.
    pub from: Place,
    /// Where it is written.
    pub to: Place,
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
    /// Pixels across and down where it is read. They differ in a stretch.
    pub read_size: [u32; 2],
    /// The pixels that it replaces are read first, for a colour key.
    pub reads_destination: bool,
}

/// What a clear or a draw does with the target's surfaces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Access {
    /// The colour surface, if any channel of it can be written.
    pub color: Option<Buffer>,
    /// Colour is read before it is written: for blending, a logic operation or a partial mask.
    pub reads_color: bool,
    /// The depth surface, if depth or stencil is tested or cleared.
    pub depth: Option<Buffer>,
    /// The stored word is needed: for a comparison, a stencil operation, or to keep the part that is not written.
    pub reads_depth: bool,
}

impl Access {
    /// The names of its colour and its depth surface.
    pub fn surfaces(&self) -> [Option<SurfaceId>; 2] {
        [self.color, self.depth].map(|buffer| Some(buffer?.surface))
    }
}

/// A clear.
#[derive(Clone, Debug)]
pub struct Clear {
    /// The surfaces.
    pub access: Access,
    /// The one primitive number that its blocks have.
    pub primitives: Range<u32>,
}

/// What later frames can tell of a draw: which window was drawn to last, and which textures are in video memory.
#[derive(Clone, Debug)]
pub struct Skipped {
    /// The colour and the depth surface, if it would have used them.
    pub surfaces: [Option<SurfaceId>; 2],
    /// The textures that it would have sampled.
    pub textures: Vec<TextureId>,
}

/// Why a draw bypassed hierarchical Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bypass {
    /// The comparison has no direction: always, never or not-equal.
    NoDirection,
    /// The comparison runs against the direction of the stored references.
    OppositeDirection,
    /// Hidden fragments must still update stencil.
    StencilOnFail,
    /// Depth comes from a pixel rectangle, and not from a plane.
    DepthFromPixels,
}

/// What hierarchical Z did for a draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HierZ {
    /// The chip has none, or the draw has no depth test.
    #[default]
    Absent,
    /// It tested the draw's blocks.
    Active,
    /// It could not be used.
    Bypassed(Bypass),
}

/// The vertices of a draw.
#[derive(Clone, Debug, Default)]
pub struct Vertices {
    /// How many the draw holds.
    pub count: u32,
    /// The order in which they are taken, for the vertex cache; as they come if absent.
    pub indices: Option<std::sync::Arc<[u32]>>,
    /// The size of one as the program gave it.
    pub stride: Bytes,
    /// They arrive transformed and lit.
    pub pretransformed: bool,
    /// They come from a static buffer.
    pub resident: bool,
    /// The host transforms them, even for a chip that could.
    pub software_transform: bool,
    /// They come from locked arrays, of which the host has transformed all but this many already.
    pub locked: Option<u32>,
    /// Lights that shine on each.
    pub lights: u32,
    /// Those of them that stand at a place, and not infinitely far off.
    pub local_lights: u32,
}

/// What the driver did to get a draw to the chip.
#[derive(Clone, Copy, Debug, Default)]
pub struct DriverWork {
    /// The program's calls to its API since the draw before.
    pub calls: u32,
    /// Pieces of state that differ from those of the draw before. A frame's first draw has one.
    pub state_changes: u32,
    /// Some of them are the pixel pipes', which must empty first.
    pub changes_pixel_state: bool,
    /// The vertices came one by one.
    pub immediate: bool,
    /// The draw passed through a runtime.
    pub through_runtime: bool,
}

/// A draw, or a pixel rectangle.
#[derive(Clone, Debug, Default)]
pub struct Draw {
    /// The surfaces.
    pub access: Access,
    /// The samples, across and down, that are textured as one pixel. None without multisampling.
    pub multisample: Option<[u32; 2]>,
    /// Its vertices.
    pub vertices: Vertices,
    /// The driver's work for it.
    pub driver: DriverWork,
    /// Triangles submitted; a line or a point counts as one.
    pub triangles: u32,
    /// The numbers of the triangles that were left after clipping and culling and may cover a pixel.
    pub primitives: Range<u32>,
    /// How many more of those follow in [`Work::Continue`] events.
    pub primitives_to_come: u32,
    /// The names of the textures that it samples. There can be more than the chip takes in one pass.
    pub textures: Vec<TextureId>,
    /// Bytes of a pixel rectangle that came from the host.
    pub host_bytes: Bytes,
    /// Depth and stencil were tested before texturing.
    pub early_z: bool,
    /// Whether a fragment passes is not known until it is shaded.
    pub alpha_test: bool,
    /// What hierarchical Z did.
    pub hier_z: HierZ,
    /// It is the test of a box for this query. Its blocks end with the first that has a visible pixel.
    pub box_test: Option<QueryId>,
}

impl Draw {
    /// How many primitives it has, with those to come.
    pub fn all_primitives(&self) -> u64 {
        self.primitives.len() as u64 + u64::from(self.primitives_to_come)
    }
}
