//! The SIMD rasterizer of fillrate: setup, traversal, texturing, combiners, fog, alpha test, blend and dither.
//!
//! [`Rasterizer`] reduces each draw's state to a key, and hands out the target as [`Band`]s. A band draws triangles:
//! coverage and the depth tests block by block, and colour in waves of blocks, sixteen pixels at a time. Colour is 8-bit
//! integer arithmetic and the rest is IEEE arithmetic in a fixed order, so every instruction set gives the same bits. The
//! tests hold them all to a scalar oracle.

mod band;
mod blend;
mod blit;
mod clear;
mod color_buffer;
mod combiner;
mod coverage;
mod depth_test;
mod dither;
mod fog;
mod interpolate;
mod key;
mod lanes;
mod pipeline;
mod probe;
mod rasterizer;
mod resolve;
mod shade;
mod surfaces;
mod task;
mod texture;
mod traverse;
mod wave;

#[cfg(test)]
mod tests;

pub use band::{Band, Outputs};
pub use blit::{blit, fetch_values};
pub use probe::{
    Fate, FogDetail, FragmentDetail, Origin, Probed, ProbedFragment, ShadingDetail, StageDetail, WriteDetail,
};
pub use rasterizer::Rasterizer;
pub use surfaces::Surfaces;
pub use task::{Primitives, Task};
pub use texture::store::TextureStore;
pub use texture::{Lookup, Texel};
