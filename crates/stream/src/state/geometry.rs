//! State that turns vertices into primitives on screen.
//!
//! User clip planes are given in eye space, and keep the side where their product with a position is not negative.

use crate::{Rect, SurfaceId};
use serde::{Deserialize, Serialize};

record! {
    /// The surfaces that are drawn to. By default, those of the default [`Window`](crate::Window).
    pub struct Target {
        /// The colour surface.
        color: SurfaceId = SurfaceId(0),
        /// The depth and stencil surface, which may be larger. Without one, both tests pass.
        depth: Option<SurfaceId> = Some(SurfaceId(1)),
    }
}

record! {
    /// The mapping from clip space to the window. Polygons are cut off at its edges.
    pub struct Viewport {
        /// The pixels that clip space fills; the whole target if absent.
        rect: Option<Rect> = None,
        /// The depths of the near and the far plane.
        depth: [f32; 2] = [0.0, 1.0],
        /// Pixels added to x and y of every vertex: 0.5 for an API whose pixel centres lie at integers.
        shift: f32 = 0.0,
        /// Primitives are cut off at the near and the far plane. Otherwise their depth is clamped.
        clip_depth: bool = true,
    }
}

/// What is done to a normal after its transform.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Normals {
    /// Nothing.
    #[default]
    Keep,
    /// The model-view matrix's uniform scale is undone.
    Rescale,
    /// It is brought to unit length.
    Normalize,
}

/// The direction in which a polygon's vertices run on screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Winding {
    /// As a clock's hands.
    Clockwise,
    /// Against them.
    CounterClockwise,
}

/// What is drawn of a polygon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fill {
    /// Its inside.
    Solid,
    /// Its edges.
    Lines,
    /// Its vertices.
    Points,
    /// Nothing.
    Culled,
}

/// Where a primitive's colours come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shading {
    /// They are interpolated.
    Smooth,
    /// From its first vertex (in a fan, the first after the centre).
    FlatFirst,
    /// From its last vertex.
    FlatLast,
}

/// An offset to the depth of a polygon. Positive is farther.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DepthBias {
    /// Steps of the depth buffer.
    pub steps: f32,
    /// A multiple of the polygon's steepest change of depth per pixel.
    pub slope: f32,
}

record! {
    /// How polygons are culled, filled and shaded.
    pub struct Polygons {
        /// The winding of a front face.
        front_face: Winding = Winding::CounterClockwise,
        /// What is drawn of a front face.
        front: Fill = Fill::Solid,
        /// What is drawn of a back face.
        back: Fill = Fill::Solid,
        /// Where colours come from. It applies to lines too.
        shading: Shading = Shading::Smooth,
        /// The offset to depth.
        bias: DepthBias = DepthBias::default(),
        /// A further offset, as a share of the whole range of depth, whatever the buffer's precision.
        depth_offset: f32 = 0.0,
        /// A mask of 32 rows that repeats from the window's top left; the lowest bit is leftmost.
        stipple: Option<Box<[u32; 32]>> = None,
    }
}

/// A pattern of dashes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LineStipple {
    /// The pattern, lowest bit first.
    pub pattern: u16,
    /// Pixels for each bit.
    pub repeat: u16,
}

impl Default for LineStipple {
    fn default() -> Self {
        Self { pattern: u16::MAX, repeat: 1 }
    }
}

record! {
    /// How lines are drawn.
    pub struct Lines {
        /// Pixels across.
        width: f32 = 1.0,
        /// Alpha is scaled by how much of a pixel is covered.
        smooth: bool = false,
        /// The dashes.
        stipple: Option<LineStipple> = None,
        /// A line includes the pixel at its end.
        last_pixel: bool = false,
    }
}

record! {
    /// How points are drawn.
    pub struct Points {
        /// Pixels across.
        size: f32 = 1.0,
        /// The size is divided by the root of `a + b d + c d²`, where `d` is the distance from the eye.
        attenuation: [f32; 3] = [1.0, 0.0, 0.0],
        /// The least and the greatest size after that.
        size_range: [f32; 2] = [0.0, 256.0],
        /// Points are round, and alpha is scaled by how much of a pixel is covered.
        smooth: bool = false,
        /// Points are squares of their exact size, not rounded to whole pixels.
        sprite: bool = false,
    }
}
