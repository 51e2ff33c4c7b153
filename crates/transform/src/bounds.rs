//! The host memory that a draw's vertices take once they are shaded. Indices, wireframes and stipples can make it far
//! more than the draw's own size.

use crate::assembly::primitive_count;
use crate::clip::FIRST_USER_PLANE;
use crate::geometry::Geometry;
use crate::state::DrawState;
use crate::{Vec4, wide};
use fillrate_stream::{Draw, Fill, Primitive};

/// The most bytes that a draw's shaded vertices can take. Most draws take far fewer.
pub fn most_shaded_bytes(current: &DrawState, draw: &Draw) -> u64 {
    // Three corners, a private copy of each, and the vertex that gives them a flat colour.
    const CORNERS: u64 = 7;
    const QUAD: u64 = 4;
    let state = current.state;
    let point = CORNERS + QUAD;
    let line = CORNERS + wide::most_dashes(current) * (2 + QUAD);
    let polygon = |fill| match fill {
        Fill::Culled => 0,
        Fill::Solid => CORNERS + (3 + FIRST_USER_PLANE + state.clip_planes.len()) as u64,
        Fill::Lines => 3 * line,
        Fill::Points => 3 * point,
    };
    let vertices = match draw.primitive {
        Primitive::Points => point,
        Primitive::Lines | Primitive::LineStrip | Primitive::LineLoop => line,
        _ => polygon(state.polygons.front).max(polygon(state.polygons.back)),
    };
    vertices * (primitive_count(draw) * current.layout.slots * size_of::<Vec4>()) as u64
}

/// Whether they take no more than so many bytes. The rare draw that might is tried out, as far as the limit.
pub fn fits_when_shaded(current: &DrawState, draw: &Draw, bytes: usize) -> bool {
    most_shaded_bytes(current, draw) <= bytes as u64 || {
        let mut geometry = Geometry::default();
        let mut assembler = geometry.assembler(current, draw);
        (0..primitive_count(draw)).all(|primitive| {
            assembler.add(primitive..primitive + 1);
            size_of_val(&assembler.output.slots[..]) <= bytes
        })
    }
}
