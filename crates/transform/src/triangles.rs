//! Collects a draw's vertices and triangles, and drops the triangles that cannot cover a pixel.

use crate::state::DrawState;
use crate::state::Layout;
use crate::viewport::Grid;
use crate::{SUBPIXELS, Vec4};
use fillrate_stream::Rect;

/// A triangle that may cover a pixel.
#[derive(Clone, Copy, Debug)]
pub struct Triangle {
    /// Where its vertices start among the slots. They run clockwise on screen.
    pub vertices: [u32; 3],
    /// The number in its draw of the triangle, line or point that it is part of.
    pub primitive: u32,
    /// The first and the last column that it can cover.
    pub columns: [u16; 2],
    /// The first and the last row.
    pub rows: [u16; 2],
    /// It is a polygon's back face.
    pub back: bool,
    /// It is part of a filled polygon, and not of a line, a point or a pixel rectangle.
    pub filled: bool,
    /// It comes from a polygon, filled or not, so the depth bias applies.
    pub biased: bool,
}

impl Triangle {
    /// Each corner's x and y in samples, its depth, and the reciprocal of its w.
    pub fn corners(&self, slots: &[Vec4]) -> [Vec4; 3] {
        let positions = self.vertices.map(|vertex| slots[vertex as usize + Layout::POSITION]);
        positions.map(|[x, y, z, rhw]| [x / SUBPIXELS as f32, y / SUBPIXELS as f32, z, rhw])
    }
}

/// Where a vertex starts among the slots.
pub(crate) type Handle = u32;

/// The pixels whose centres lie in a triangle's bounding box.
#[derive(Clone, Copy)]
pub(crate) struct PixelBounds {
    columns: [u16; 2],
    rows: [u16; 2],
}

/// What kind of primitive a triangle is part of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    Filled { back: bool },
    Outline { back: bool },
    Other,
}

pub(crate) struct Triangles<'a> {
    pub current: &'a DrawState<'a>,
    pub slots: &'a mut Vec<Vec4>,
    triangles: &'a mut Vec<Triangle>,
    pub grid: Grid,
    /// The number of the primitive that is being added.
    pub primitive: u32,
    /// The first and last column, and the first and last row, that filled polygons may cover.
    polygon_limits: [[i32; 2]; 2],
    /// How far a sample may lie from its place on the grid, in sub-pixels.
    reach: i32,
}

impl<'a> Triangles<'a> {
    pub fn new(current: &'a DrawState<'a>, slots: &'a mut Vec<Vec4>, triangles: &'a mut Vec<Triangle>) -> Self {
        let polygon_limits = limits(current.scissor.intersection(current.viewport));
        let reach = if current.off_centre { SUBPIXELS * 3 / 8 } else { 0 };
        Self { current, slots, triangles, grid: Grid::of(current), primitive: 0, polygon_limits, reach }
    }

    pub fn vertex(&mut self, handle: Handle) -> &mut [Vec4] {
        &mut self.slots[handle as usize..][..self.current.layout.slots]
    }

    /// A copy of a vertex, which can be changed without harm to the triangles that share the first.
    pub fn duplicate(&mut self, handle: Handle) -> Handle {
        let copy = self.slots.len() as Handle;
        self.slots.extend_from_within(handle as usize..handle as usize + self.current.layout.slots);
        copy
    }

    /// A position in pixels, as the position slot holds it.
    #[inline]
    pub fn snapped(&self, [x, y, z, rhw]: Vec4) -> Vec4 {
        [self.grid.snap(x) as f32, self.grid.snap(y) as f32, z, rhw]
    }

    #[inline]
    pub fn polygon_bounds(&self, corners: [[i32; 2]; 3]) -> Option<PixelBounds> {
        bounds(corners, self.polygon_limits, self.reach)
    }

    /// Adds a triangle whose vertices run clockwise.
    #[inline]
    pub fn push(&mut self, vertices: [Handle; 3], PixelBounds { columns, rows }: PixelBounds, source: Source) {
        let (back, filled) = match source {
            Source::Filled { back } => (back, true),
            Source::Outline { back } => (back, false),
            Source::Other => (false, false),
        };
        let (primitive, biased) = (self.primitive, source != Source::Other);
        self.triangles.push(Triangle { vertices, primitive, columns, rows, back, filled, biased });
    }

    /// Adds a convex polygon as a fan. If its winding is given, slivers that snapping turned over are dropped.
    pub fn fan(&mut self, vertices: &[Handle], clockwise: Option<bool>, source: Source) {
        // Wide lines and points may overhang the viewport.
        let limits =
            if matches!(source, Source::Filled { .. }) { self.polygon_limits } else { limits(self.current.scissor) };
        for pair in vertices.get(1..).unwrap_or_default().windows(2) {
            let [a, b, c] = [vertices[0], pair[0], pair[1]];
            let corners = [a, b, c]
                .map(|handle| self.slots[handle as usize + Layout::POSITION])
                .map(|p| [p[0] as i32, p[1] as i32]);
            let area = twice_area(corners);
            if let Some(bounds) =
                bounds(corners, limits, self.reach).filter(|_| area != 0 && clockwise.is_none_or(|cw| cw == (area > 0)))
            {
                self.push(if area > 0 { [a, b, c] } else { [a, c, b] }, bounds, source);
            }
        }
    }
}

/// Positive if the corners run clockwise on screen.
#[inline]
pub(crate) fn twice_area([a, b, c]: [[i32; 2]; 3]) -> i64 {
    i64::from(b[0] - a[0]) * i64::from(c[1] - a[1]) - i64::from(c[0] - a[0]) * i64::from(b[1] - a[1])
}

fn limits(rect: Rect) -> [[i32; 2]; 2] {
    if rect.is_empty() { [[0, -1]; 2] } else { [[rect.x, rect.right() - 1], [rect.y, rect.bottom() - 1]] }
}

#[inline]
fn bounds([a, b, c]: [[i32; 2]; 3], limits: [[i32; 2]; 2], reach: i32) -> Option<PixelBounds> {
    const SHIFT: u32 = SUBPIXELS.ilog2();
    let span = |axis: usize| {
        let (least, most) = (a[axis].min(b[axis]).min(c[axis]) - reach, a[axis].max(b[axis]).max(c[axis]) + reach);
        // By the top-left rule, a centre on the low side of the box can be covered and one on the high side cannot.
        let (first, last) = ((least + SUBPIXELS / 2 - 1) >> SHIFT, (most - SUBPIXELS / 2 - 1) >> SHIFT);
        [first.max(limits[axis][0]), last.min(limits[axis][1])]
    };
    let (columns, rows) = (span(0), span(1));
    ((columns[0] <= columns[1]) & (rows[0] <= rows[1]))
        .then(|| PixelBounds { columns: columns.map(|x| x as u16), rows: rows.map(|y| y as u16) })
}
