//! Commands that move rectangles of pixels: clears, uploads, copies, blits and read-backs.

use crate::{Color, Filter, Image, Rect, SurfaceId, TextureId, TextureLevel, WHITE};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

record! {
    /// Fills the target's buffers. No state but the target applies.
    pub struct Clear {
        /// The new colour, if colour is cleared.
        color: Option<Color> = None,
        /// The new depth, if depth is cleared.
        depth: Option<f32> = None,
        /// The new stencil value, if stencil is cleared.
        stencil: Option<u8> = None,
        /// The pixels to clear; all if absent.
        rect: Option<Rect> = None,
        /// The colour channels to clear.
        color_mask: crate::Channels = crate::Channels::all(),
        /// The stencil bits to clear.
        stencil_mask: u8 = 0xff,
    }
}

record! {
    /// Replaces part of a texture level with texels from the host.
    pub struct Upload {
        /// The level.
        to: TextureLevel = TextureLevel::default(),
        /// The first column replaced.
        x: i32 = 0,
        /// The first row replaced.
        y: i32 = 0,
        /// The texels.
        image: Image = Image::default(),
        /// The texels changed only because the palette did. A chip with palettes is sent this many entries in their
        /// place: 0 if the same palette already went with another level.
        palette_entries: Option<u32> = None,
    }
}

record! {
    /// Makes the smaller levels of a texture by averaging, down to one texel.
    pub struct Mipmaps {
        /// The texture.
        id: TextureId = TextureId(0),
        /// The face.
        face: u8 = 0,
        /// The level to start from.
        level: u8 = 0,
    }
}

/// Where a copy reads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Source {
    /// A colour surface.
    Surface(SurfaceId),
    /// A texture level.
    Texture(TextureLevel),
    /// The host's memory.
    Image(Image),
}

/// Where a copy writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Destination {
    /// A colour surface.
    Surface(SurfaceId),
    /// A texture level.
    Texture(TextureLevel),
}

record! {
    /// Copies a rectangle of colour. No state applies, and what lies outside either end is left out.
    pub struct CopyRect {
        /// Where it reads.
        from: Source = Source::Surface(SurfaceId(0)),
        /// The pixels read.
        rect: Rect = Rect::default(),
        /// Where it writes.
        to: Destination = Destination::Texture(TextureLevel::default()),
        /// The first column written.
        x: i32 = 0,
        /// The first row written.
        y: i32 = 0,
        /// The last row read becomes the first row written.
        flip: bool = false,
        /// Both ends are the same memory on a real card, as in render to texture, so the copy costs nothing.
        aliased: bool = false,
    }
}

record! {
    /// What a blit does to pixels besides moving them.
    #[derive(Copy)]
    pub struct BlitEffects {
        /// Left and right change places; top and bottom do.
        mirror: [bool; 2] = [false; 2],
        /// How pixels are weighed where the sizes differ. With a source key, it is always the nearest.
        filter: Filter = Filter::Nearest,
        /// Source pixels of this colour are left out.
        source_key: Option<[u8; 3]> = None,
        /// Only pixels of this colour are replaced.
        destination_key: Option<[u8; 3]> = None,
        /// A source pixel is left out if a pixel that it would replace is already this near it in every channel. So
        /// a recorded lock, which also holds what another card drew, keeps our own drawing.
        tolerance: Option<u8> = None,
    }
}

record! {
    /// Copies a rectangle of colour onto another of any size, as a card's 2D engine does. No state applies.
    pub struct Blit {
        /// Where it reads.
        from: Source = Source::Surface(SurfaceId(0)),
        /// The pixels read, as far as they lie inside the source.
        rect: Rect = Rect::default(),
        /// Where it writes.
        to: Destination = Destination::Surface(SurfaceId(0)),
        /// The pixels that they are stretched over. What lies outside the destination is left out.
        place: Rect = Rect::default(),
        /// Keys, mirrors and the filter.
        effects: BlitEffects = BlitEffects::default(),
        /// It stands for no work on a real card, and costs nothing.
        aliased: bool = false,
    }
}

record! {
    /// Reads a rectangle of a surface back to the host, which first waits for all drawing. It changes no picture.
    pub struct ReadBack {
        /// The surface.
        from: SurfaceId = SurfaceId(0),
        /// The pixels read. With none, the host only waits, as it does for a lock.
        rect: Rect = Rect::default(),
    }
}

/// What the values of a pixel rectangle are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PixelKind {
    /// RGBA bytes, red lowest, in place of the primary colour.
    Color,
    /// Zero where no fragment is made.
    Bitmap,
    /// The fragments' depth, from 0 to `u32::MAX`.
    Depth,
    /// Written to the stencil buffer through its write mask; no test applies.
    Stencil,
}

/// The values of a pixel rectangle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub enum PixelData {
    /// From the host, row by row.
    Values {
        /// Values in a row.
        width: u32,
        /// A whole number of rows.
        #[serde(default)]
        values: Arc<[u32]>,
    },
    /// Read from a surface, top row first.
    Surface {
        /// A colour or depth surface, as suits the kind.
        #[serde(default)]
        id: SurfaceId,
        /// The pixels read.
        rect: Rect,
        /// For each byte of a colour, or for a stencil value, the 256 bytes that it becomes. Empty changes nothing.
        #[serde(default, deserialize_with = "crate::notation::short_list")]
        maps: Vec<Vec<u8>>,
    },
}

record! {
    /// Sends a rectangle of values down the pixel pipeline, as fragments with the current state.
    pub struct Pixels {
        /// What the values are.
        kind: PixelKind = PixelKind::Color,
        /// The values.
        data: PixelData = PixelData::Values { width: 1, values: Arc::default() },
        /// The window position of the outer corner of the first value, and the fragments' depth.
        position: [f32; 3] = [0.0; 3],
        /// Pixels across and down for each value. A negative step runs left or upward.
        zoom: [f32; 2] = [1.0; 2],
        /// The fragments' primary colour.
        color: Color = WHITE,
        /// Their fog coordinate.
        fog: f32 = 0.0,
        /// Their texture coordinates, one for each stage, already transformed.
        texcoords: Vec<[f32; 4]> = Vec::new(),
    }
}
