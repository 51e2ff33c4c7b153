//! A draw's vertices one by one, for the frame debugger.

use crate::assembler::Assembler;
use crate::{DrawState, Geometry, Vec4, assembly};
use fillrate_stream::{Color, Draw, Primitive, Space};

/// A vertex as the transform unit leaves it, before clipping.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TransformedVertex {
    /// Its position in clip space, unless it was given in window space.
    pub clip: Option<Vec4>,
    /// x and y in pixels, depth, and the reciprocal of w.
    pub window: Vec4,
    /// Its primary colour after lighting, as a front face.
    pub color: Color,
    /// Its secondary colour.
    pub secondary: Color,
    /// Its coordinates for each stage.
    pub texcoords: Vec<Vec4>,
}

/// Transforms and lights every vertex of a draw.
pub fn transform_vertices(current: &DrawState, draw: &Draw) -> Vec<TransformedVertex> {
    let mut geometry = Geometry::default();
    let Assembler { unit, scratch, .. } = geometry.assembler(current, draw);
    let transformed = |(vertex, &window)| {
        let eye = unit.eye_if_needed(vertex);
        let [color, secondary] = unit.colors(vertex, &eye, false);
        let texcoords = current.state.stages.iter().map(|stage| unit.texcoord(vertex, stage, &eye)).collect();
        let clip = (draw.space == Space::Object).then(|| unit.clip(vertex));
        TransformedVertex { clip, window, color, secondary, texcoords }
    };
    scratch.windows.iter().enumerate().map(transformed).collect()
}

/// The indices of the vertices of a draw's `n`th triangle, line or point.
pub fn primitive_vertices(draw: &Draw, n: usize) -> Vec<u32> {
    let places = match draw.primitive {
        Primitive::Points => vec![n],
        Primitive::Lines | Primitive::LineStrip | Primitive::LineLoop => {
            assembly::line(draw.primitive, n, assembly::length(draw)).into()
        }
        polygons => assembly::face(polygons, n, assembly::length(draw)).corners.into(),
    };
    places.into_iter().map(|place| draw.indices.as_deref().map_or(place as u32, |indices| indices[place])).collect()
}
