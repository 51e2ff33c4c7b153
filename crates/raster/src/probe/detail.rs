//! How a probed fragment came by its colour.

use crate::texture::Lookup;
use fillrate_stream::{Blend, LogicOp};

/// Red, green, blue and alpha.
pub(crate) type Rgba = [u8; 4];

/// Where a fragment came from, and what each stage made of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FragmentDetail {
    /// The number in its draw of its triangle, line or point. A quadrilateral counts as two triangles.
    pub triangle: u32,
    /// The indices of that one's vertices; none for a pixel rectangle.
    pub vertices: Vec<u32>,
    /// It is a back face.
    pub back: bool,
    /// The part that covers the pixel, after clipping and snapping: x and y in pixels, depth, and the reciprocal of w.
    pub corners: [[f32; 4]; 3],
    /// Absent if the fragment was rejected before it was textured.
    pub shading: Option<ShadingDetail>,
    /// Absent unless it was written to the colour buffer.
    pub write: Option<WriteDetail>,
}

/// The values in the texture units, the combiners and the fog unit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShadingDetail {
    /// The interpolated primary colour, if anything reads it.
    pub primary: Option<Rgba>,
    /// The same for the secondary colour.
    pub secondary: Option<Rgba>,
    /// Each texture stage.
    pub stages: Vec<StageDetail>,
    /// The fog, if it is on.
    pub fog: Option<FogDetail>,
}

/// One texture stage.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StageDetail {
    /// Its look-up, if it has a texture.
    pub lookup: Option<Lookup>,
    /// What its combiner gave.
    pub result: Rgba,
}

/// The fog unit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FogDetail {
    /// The colour that it took: that of the last stage, with any secondary colour added.
    pub input: Rgba,
    /// The share of that colour which is left, out of 255.
    pub factor: u8,
    /// The fog's colour.
    pub color: Rgba,
    /// What it gave.
    pub result: Rgba,
}

/// The write to the colour buffer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WriteDetail {
    /// What the buffer held.
    pub destination: Rgba,
    /// The blend, if it is on.
    pub blend: Option<Blend>,
    /// The logic operation that replaces it.
    pub logic: Option<LogicOp>,
}
