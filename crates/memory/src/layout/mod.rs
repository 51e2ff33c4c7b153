//! Where pixels and texels lie in memory.

mod lines;
mod pattern;
mod surface;
mod texture;

pub use lines::Lines;
pub use pattern::Pattern;
pub(crate) use surface::SurfaceLayout;
pub(crate) use texture::{LevelLayout, TextureLayout};
