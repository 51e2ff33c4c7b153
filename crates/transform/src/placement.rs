//! Where each vertex of a draw lies: on the screen, and against the clipping planes.

use crate::Vec4;
use crate::assembler::{Assembler, Placed, Scratch};
use crate::clip::{self, Distances};
use crate::shading::UNSHADED;
use crate::vertex::VertexUnit;
use crate::viewport::{GUARD_BAND, LogPixels};
use fillrate_stream::Space;

/// Bits of [`Placed::outside`].
const NEAR: u32 = 1;
const FAR: u32 = 2;
const BEHIND_EYE: u32 = 4;
/// Beyond the guard band on any side, or not a number. Vertices that share this bit may lie beyond different planes,
/// so their triangle goes to the clipper, and is not dropped.
pub(crate) const UNBOUNDED: u32 = 8;
const USER: u32 = 16;

impl Assembler<'_> {
    pub fn place_vertices(&mut self) {
        let (unit, mapping, grid) = (&self.unit, self.mapping, self.output.grid);
        let (positions, planes) = (&unit.vertices.position, &self.current.state.clip_planes);
        let Scratch { windows, placed, back_handles, .. } = self.scratch;
        windows.clear();
        match (unit.space, &unit.transforms.to_clip, positions.components()) {
            (Space::Window, ..) => {
                windows.extend((0..positions.len()).map(|n| mapping.place(pretransformed(unit.position(n)))))
            }
            (_, Some(matrix), 3) => {
                let positions = positions.values().as_chunks().0.iter();
                windows.extend(positions.map(|&[x, y, z]| mapping.project(matrix.transform([x, y, z, 1.0]))));
            }
            _ => windows.extend((0..positions.len()).map(|n| mapping.project(unit.clip(n)))),
        }
        if self.current.state.viewport.shift != 0.0
            && self.current.scale != self.current.samples.map(|count| count as f32)
        {
            let pixels = LogPixels::of(self.current, unit.space);
            windows.iter_mut().for_each(|window| pixels.align(window));
        }
        // Depth that is clamped, or squeezed into one value, tells nothing of the near and far planes.
        let (near, far) = (mapping.offset[2], mapping.offset[2] + mapping.scale[2]);
        let clips_depth = self.current.state.viewport.clip_depth;
        let unknown = if clips_depth && (far - near).abs() < 1e-3 { UNBOUNDED } else { 0 };
        let (least, most) =
            if clips_depth && unknown == 0 { (near.min(far), near.max(far)) } else { (f32::MIN, f32::MAX) };
        placed.clear();
        placed.extend(windows.iter().map(|&[x, y, z, rhw]| {
            let in_guard_band = (x.abs() <= GUARD_BAND)
                & (y.abs() <= GUARD_BAND)
                & (z.abs() <= f32::MAX)
                & (rhw > 0.0)
                & (rhw <= f32::MAX);
            let depth = if z < least { NEAR } else { 0 } | if z > most { FAR } else { 0 };
            let outside = if in_guard_band {
                depth
            } else if rhw < 0.0 {
                BEHIND_EYE
            } else {
                UNBOUNDED
            };
            Placed { snapped: [grid.snap(x), grid.snap(y)], outside: outside | unknown, handle: UNSHADED }
        }));
        if !planes.is_empty() && unit.space == Space::Object {
            for (vertex, placed) in placed.iter_mut().enumerate() {
                for (plane, distance) in user_distances(unit, planes, vertex).enumerate() {
                    placed.outside |= if distance < 0.0 { USER << plane } else { 0 };
                }
            }
        }
        back_handles.clear();
        back_handles.resize(if unit.is_two_sided() { placed.len() } else { 0 }, UNSHADED);
    }

    pub fn homogeneous(&self, vertex: usize) -> Vec4 {
        if self.unit.space == Space::Object {
            return self.unit.clip(vertex);
        }
        let [x, y, z, rhw] = pretransformed(self.unit.position(vertex));
        [x / rhw, y / rhw, z / rhw, 1.0 / rhw]
    }

    pub fn distances(&self, vertex: usize, clip: Vec4) -> Distances {
        let state = &self.current.state;
        let planes = if self.unit.space == Space::Object { &state.clip_planes[..] } else { &[] };
        clip::distances(clip, &self.mapping, state.viewport.clip_depth, user_distances(&self.unit, planes, vertex))
    }
}

/// Programs leave the reciprocal of w at zero, or worse, where they want no perspective.
fn pretransformed([x, y, z, rhw]: Vec4) -> Vec4 {
    [x, y, z, if rhw > 0.0 && rhw.is_finite() { rhw } else { 1.0 }]
}

fn user_distances<'a>(unit: &VertexUnit, planes: &'a [Vec4], vertex: usize) -> impl Iterator<Item = f32> + use<'a> {
    let eye = if planes.is_empty() { glam::Vec4::ZERO } else { unit.eye(vertex).position.into() };
    planes.iter().map(move |&plane| eye.dot(plane.into()))
}
