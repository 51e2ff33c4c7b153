//! The caches. Each is fully associative and replaces its oldest line.

mod block;
mod texture;
mod vertex;

pub(crate) use block::{BlockCache, Ports};
pub(crate) use texture::TextureCache;
pub use vertex::{VertexCache, VertexReuse};
