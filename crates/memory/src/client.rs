//! The users of video memory.

use fillrate_counters::Stats;

/// A user of video memory. Scan-out is not among them: its traffic grows with time, which is unknown here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Client {
    /// Colour that draws read.
    ColorRead,
    /// Colour that draws write.
    ColorWrite,
    /// Colour that clears read and write.
    ColorClear,
    /// Depth and stencil that draws read.
    DepthRead,
    /// Depth and stencil that draws write.
    DepthWrite,
    /// Depth and stencil that clears read and write.
    DepthClear,
    /// The texture cache.
    Texture,
    /// Vertices from static buffers, and a tiler's sorted scene.
    Geometry,
    /// Data from the host.
    Upload,
    /// Copies, and reads for the host.
    Copy,
}

impl Client {
    pub(crate) const COUNT: usize = Self::Copy as usize + 1;
    pub(crate) const ALL: [Self; Self::COUNT] = {
        use Client::*;
        [ColorRead, ColorWrite, ColorClear, DepthRead, DepthWrite, DepthClear, Texture, Geometry, Upload, Copy]
    };

    /// The counter of the bytes that cross the memory bus for this client.
    pub(crate) fn counter(self, Stats { bytes, .. }: &mut Stats) -> &mut u64 {
        match self {
            Self::ColorRead => &mut bytes.color_read,
            Self::ColorWrite => &mut bytes.color_write,
            Self::ColorClear => &mut bytes.color_clear,
            Self::DepthRead => &mut bytes.depth_read,
            Self::DepthWrite => &mut bytes.depth_write,
            Self::DepthClear => &mut bytes.depth_clear,
            Self::Texture => &mut bytes.texture,
            Self::Geometry => &mut bytes.geometry,
            Self::Upload => &mut bytes.upload,
            Self::Copy => &mut bytes.copy,
        }
    }
}
