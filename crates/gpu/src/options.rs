//! What a run can ask of a chip besides its configuration.

use fillrate_frontend::ColorBits;

/// How a [`Gpu`](crate::Gpu) runs. Only `size`, `color_bits` and `texture_bits` can change a picture or a counter.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Threads that draw: 0 for one a core. With 1, no thread is started.
    pub threads: usize,
    /// Rescales every window to this width and height.
    pub size: Option<(u32, u32)>,
    /// Overrides the log's colour depth.
    pub color_bits: Option<ColorBits>,
    /// Overrides the depth of colour textures, which otherwise follows `color_bits`. Compressed and paletted ones stay.
    pub texture_bits: Option<ColorBits>,
    /// Colour is drawn. Without it a run is faster, but see [`Error::NeedsPictures`](crate::Error::NeedsPictures).
    pub pictures: bool,
    /// Frames carry the hashes of their pictures, which is quicker than asking for each. Colour is then drawn.
    pub hashes: bool,
    /// Frames list the figures of each draw.
    pub per_draw: bool,
    /// Without `per_draw`, frames list only this many of their draws: the costliest, in their order.
    pub costliest_draws: usize,
    /// Frames carry heat maps.
    pub heat_maps: bool,
    /// Frames say which part of the window each draw reached.
    pub coverage: bool,
    /// Frames list every fragment that touched this pixel.
    pub probe: Option<(u32, u32)>,
    /// Each draw is kept for [`Gpu::take_draw`](crate::Gpu::take_draw).
    pub keep_draws: bool,
    /// Bytes of host memory that a log's surfaces and textures may take.
    pub memory_limit: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            threads: 0,
            size: None,
            color_bits: None,
            texture_bits: None,
            pictures: true,
            hashes: false,
            per_draw: false,
            costliest_draws: 0,
            heat_maps: false,
            coverage: false,
            probe: None,
            keep_draws: false,
            memory_limit: 1 << 30,
        }
    }
}
