//! The chip-neutral command set of fillrate, and its text and binary logs.
//!
//! Commands sit at the level of Direct3D 7 and OpenGL 1.3, and follow one set of conventions whatever API they came from:
//!
//! - Window coordinates start at the top left, y grows downward, and pixel centres lie at half-integers.
//! - Clip space has `-w <= x, y <= w` with y upward, and `0 <= z <= w`. Depth runs from 0 to 1.
//! - Winding is judged as it looks on screen.
//! - The first row of an image is the top of a surface, and `t = 0` of a texture.
//! - Colours are red, green, blue and alpha from 0 to 1.

#[macro_use]
mod record;

mod builder;
mod command;
pub mod cut;
mod display;
mod draw;
mod frame;
pub mod limits;
pub mod log;
mod math;
mod notation;
mod query;
mod resource;
mod state;
mod transfer;
mod warning;

pub use commands::*;
pub use frame::FrameCounter;
pub use record::InFull;
pub use warning::{Warning, WarningKind, Warnings};

/// The commands and all that they are made of, which `fillrate::stream` offers to users.
pub mod commands {
    pub use crate::builder::Builder;
    pub use crate::command::{Command, Present};
    pub use crate::draw::{Attribute, Draw, Primitive, Space, Submission, Vertices};
    pub use crate::math::{BLACK, Color, Matrix, Rect, WHITE};
    pub use crate::query::{Group, QueryId, TestBox};
    pub use crate::resource::{
        Image, Surface, SurfaceFormat, SurfaceId, Texture, TextureFormat, TextureId, TextureLevel, Window,
    };
    pub use crate::state::*;
    pub use crate::transfer::{
        Blit, BlitEffects, Clear, CopyRect, Destination, Mipmaps, PixelData, PixelKind, Pixels, ReadBack, Source,
        Upload,
    };
    pub use crate::warning::Notice;
}
