//! Transform, lighting, texture generation, clipping and culling: draws in, window-space triangles out.
//!
//! These are pure functions of a draw and its state. Every position is transformed, but only the vertices of triangles
//! that survive are lit and given coordinates: in a game, most do not survive.

mod assembler;
mod assembly;
mod bounds;
mod clip;
mod geometry;
mod hull;
mod inspect;
mod lighting;
mod placement;
mod primitives;
mod shading;
mod state;
mod texgen;
mod triangles;
mod vertex;
mod viewport;
mod wide;

pub use assembly::primitive_count;
pub use bounds::{fits_when_shaded, most_shaded_bytes};
pub use geometry::Geometry;
pub use hull::Hull;
pub use inspect::{TransformedVertex, primitive_vertices, transform_vertices};
pub use state::{DrawState, Layout};
pub use triangles::Triangle;
pub use vertex::{ShadedVertex, Transforms, fog_factor, shade_vertex};
pub use wide::PixelQuad;

/// Steps in a pixel: the finest grid that a chip can snap vertices to.
pub const SUBPIXELS: i32 = 256;

/// A position or an interpolated value.
pub type Vec4 = [f32; 4];
