//! The texture unit: coordinates, level of detail, addresses, filtering, and the footprint for the cost half.

mod address;
mod anisotropy;
mod coordinates;
mod detail;
mod explain;
mod filter;
mod footprint;
pub(crate) mod format;
mod quads;
mod rounds;
mod s3tc;
mod sampler;
pub(crate) mod store;
mod texels;
mod unit;

pub(crate) use coordinates::{Coordinates, Source};
pub use explain::{Lookup, Texel};
pub(crate) use sampler::{Request, Sampler};
pub(crate) use unit::Unit;
