//! How much a stream may ask for.

/// Pixels or texels along a side.
pub const MAX_SIDE: u32 = 4096;
/// Mip levels of a texture.
pub const MAX_LEVELS: u8 = 16;
/// Faces of a texture: those of a cube.
pub const MAX_FACES: u8 = 6;
/// Texture stages.
pub const MAX_STAGES: usize = 8;
/// User clip planes.
pub const MAX_CLIP_PLANES: usize = 8;
/// Lights that are on at once.
pub const MAX_LIGHTS: usize = 256;
/// Matrices that weighted vertices choose from.
pub const MAX_BLEND_MATRICES: usize = 256;
/// Vertices or indices in a draw.
pub const MAX_VERTICES: usize = 1 << 24;
/// Bytes in one upload of geometry.
pub const MAX_GEOMETRY_BYTES: usize = 1 << 30;
/// Queries that have been made, each counted once.
pub const MAX_QUERIES: usize = 1 << 20;
/// Queries that are counting at once.
pub const MAX_OPEN_QUERIES: usize = 1024;
/// Groups inside one another.
pub const MAX_GROUP_DEPTH: usize = 1024;
