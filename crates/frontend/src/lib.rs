//! The command front end of fillrate: state, resources, transform, lighting and clipping.
//!
//! [`Frontend`] plays the driver. It checks each command, does what a period driver did where the chip lacks a feature,
//! and hands the rest to a [`Backend`]. A [`DrawJob`] holds all that it needs, so that [`Geometry`] can turn it into
//! triangles on any thread.

mod context;
mod draws;
mod driver;
mod geometry;
mod job;
mod limits;
mod surfaces;
mod textures;
mod transfers;

pub use context::{Binding, Context, MipMode};
pub use driver::{Backend, Frontend, Settings};
pub use geometry::{Geometry, Layout, SUBPIXELS, ShadedVertex, Triangle, Vec4, fog_factor, shade_vertex};
pub use job::{ClearJob, DrawJob, PixelRect, Shape};
pub use limits::{Error, MAX_SIDE, MAX_STAGES};
pub use surfaces::{ColorBits, SurfaceInfo};
pub use textures::Texels;
