//! HyperZ: three ways to spend less memory traffic on depth. None of them may change a picture.

pub mod compress;
pub mod fast_clear;
pub mod hier_z;
pub mod pyramid;
pub mod tile_codec;
pub(crate) mod upper_levels;
