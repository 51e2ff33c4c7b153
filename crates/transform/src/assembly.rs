//! Which vertices make each primitive. All numbers here are places in the draw's order, before any index.

use fillrate_stream::{Draw, Primitive};

/// One triangle of a polygon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Face {
    pub corners: [usize; 3],
    /// The polygon's first and last vertex, for flat shading.
    pub provoking: [usize; 2],
    /// Whether the edge that starts at each corner belongs to the polygon's outline.
    pub outline: [bool; 3],
}

/// How many vertices the draw takes.
pub(crate) fn length(draw: &Draw) -> usize {
    draw.indices.as_deref().map_or(draw.vertices.position.len(), <[u32]>::len)
}

/// The triangles, lines or points that a draw submits.
pub fn primitive_count(draw: &Draw) -> usize {
    count(draw.primitive, length(draw))
}

fn count(primitive: Primitive, vertices: usize) -> usize {
    match primitive {
        Primitive::Points => vertices,
        Primitive::Lines => vertices / 2,
        Primitive::LineStrip => vertices.saturating_sub(1),
        Primitive::LineLoop => vertices * usize::from(vertices > 1),
        Primitive::Triangles => vertices / 3,
        Primitive::TriangleStrip | Primitive::TriangleFan | Primitive::Polygon => vertices.saturating_sub(2),
        Primitive::Quads => vertices / 4 * 2,
        Primitive::QuadStrip => (vertices / 2).saturating_sub(1) * 2,
    }
}

/// The `n`th line of a draw of lines.
pub(crate) fn line(primitive: Primitive, n: usize, vertices: usize) -> [usize; 2] {
    if primitive == Primitive::Lines { [2 * n, 2 * n + 1] } else { [n, (n + 1) % vertices] }
}

/// The `n`th triangle of a draw of polygons.
#[inline]
pub(crate) fn face(primitive: Primitive, n: usize, vertices: usize) -> Face {
    let whole = |corners, provoking| Face { corners, provoking, outline: [true; 3] };
    let half_of = |[a, b, c, d]: [usize; 4], provoking| match n % 2 {
        0 => Face { corners: [a, b, d], provoking, outline: [true, false, true] },
        _ => Face { corners: [b, c, d], provoking, outline: [true, true, false] },
    };
    match primitive {
        Primitive::TriangleStrip => whole([n + n % 2, n + 1 - n % 2, n + 2], [n, n + 2]),
        Primitive::TriangleFan => whole([0, n + 1, n + 2], [n + 1, n + 2]),
        Primitive::Polygon => {
            Face { corners: [0, n + 1, n + 2], provoking: [0, 0], outline: [n == 0, true, n + 3 == vertices] }
        }
        Primitive::Quads => {
            let first = n / 2 * 4;
            half_of([first, first + 1, first + 2, first + 3], [first, first + 3])
        }
        Primitive::QuadStrip => {
            let first = n / 2 * 2;
            half_of([first + 2, first, first + 1, first + 3], [first, first + 3])
        }
        _ => whole([3 * n, 3 * n + 1, 3 * n + 2], [3 * n, 3 * n + 2]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(primitive: Primitive, vertices: usize) -> Vec<(usize, usize)> {
        let faces = (0..count(primitive, vertices)).map(|n| face(primitive, n, vertices));
        let edges =
            |f: Face| (0..3).filter(move |&i| f.outline[i]).map(move |i| (f.corners[i], f.corners[(i + 1) % 3]));
        let mut edges: Vec<_> = faces.flat_map(edges).collect();
        edges.sort_unstable();
        edges
    }

    #[test]
    fn outlines_leave_out_diagonals() {
        assert_eq!(outline(Primitive::Quads, 7), [(0, 1), (1, 2), (2, 3), (3, 0)]);
        assert_eq!(outline(Primitive::QuadStrip, 5), [(0, 1), (1, 3), (2, 0), (3, 2)]);
        assert_eq!(outline(Primitive::Polygon, 5), [(0, 1), (1, 2), (2, 3), (3, 4), (4, 0)]);
    }

    #[test]
    fn a_strip_keeps_its_winding() {
        assert_eq!([0, 1].map(|n| face(Primitive::TriangleStrip, n, 4).corners), [[0, 1, 2], [2, 1, 3]]);
    }
}
