//! The faces that stand for a box in an occlusion query.
//!
//! Polygons inside a box are snapped to the sub-pixel grid, and so can cover a pixel that the box itself misses. Each face
//! is therefore moved outward by what a fraction of a pixel amounts to at its distance. That amount is proportional to w,
//! which is linear in the position, so a face stays a plane.

use crate::state::DrawState;
use fillrate_stream::{Compare, State};
use glam::{Mat4, Vec3, Vec4};

/// The rounding of a transform in single precision, as a share of the largest coordinate.
const ROUNDING: f32 = 1.0 / (1 << 18) as f32;

/// What the test of a box has to draw.
#[derive(Clone, Debug, PartialEq)]
pub enum Hull {
    /// Nothing: the box lies outside the view.
    Outside,
    /// Nothing: the box reaches the eye or the near plane, or has no shape on screen. It counts as visible.
    Unbounded,
    /// Triangles in object space that hide all that is in the box.
    Faces {
        /// The corners. Bit 0, 1 and 2 of an index choose the greater x, y and z.
        corners: [[f32; 3]; 8],
        /// Three for each triangle.
        indices: Vec<u32>,
    },
}

impl Hull {
    /// The hull of the box between two corners.
    pub fn new([a, b]: [[f32; 3]; 2], current: &DrawState) -> Self {
        let state = current.state;
        let [projection, model_view] =
            [state.projection, state.model_view].map(|matrix| Mat4::from_cols_array_2d(&matrix.0));
        let to_clip = projection * model_view;
        let [a, b] = [a, b].map(Vec3::from);
        let pad = ROUNDING * a.abs().max(b.abs()).max_element();
        let bounds = [a.min(b) - pad, a.max(b) + pad];
        let from_clip = model_view.inverse() * projection.inverse();
        if !(a.is_finite() && b.is_finite() && from_clip.is_finite()) {
            return Self::Unbounded;
        }
        let margin = margin(current);
        let exact = corners(bounds).map(|corner| to_clip * corner.extend(1.0));
        let is_beyond = |axis: usize, sign: f32| exact.iter().all(|at| sign * at[axis] > at.w * (1.0 + margin[axis]));
        if exact.iter().all(|at| at.w <= 0.0)
            || [0, 1].iter().any(|&axis| is_beyond(axis, 1.0) || is_beyond(axis, -1.0))
        {
            return Self::Outside;
        }

        let planes = planes(bounds, from_clip);
        let outward =
            planes.map(|side| Vec3::from(side.map(|plane| plane.x.abs() * margin[0] + plane.y.abs() * margin[1])));
        let (shifts, w) = (corners([-outward[0], outward[1]]), to_clip.row(3));
        let winners = Winners::of(state);
        let mut moved = [[0.0; 3]; 8];
        for ((moved, corner), shift) in moved.iter_mut().zip(corners(bounds)).zip(shifts) {
            // Solves `at = corner + shift * w(at)`.
            let convergence = 1.0 - w.truncate().dot(shift);
            let at = corner + shift * w.dot(corner.extend(1.0)) / convergence;
            if !(convergence > 0.5 && at.is_finite() && winners.keeps(to_clip * at.extend(1.0))) {
                return Self::Unbounded;
            }
            *moved = at.to_array();
        }
        let faces = (0..2).flat_map(|side| (0..3).map(move |axis| (side, axis)));
        let faces = faces.filter(|&(side, axis)| winners.includes(planes[side][axis]));
        Self::Faces { corners: moved, indices: faces.flat_map(|(side, axis)| face(side as u32, axis)).collect() }
    }
}

/// The end of clip space's z at which fragments win the depth test.
#[derive(Clone, Copy, PartialEq)]
enum Winners {
    Low,
    High,
    /// Depth is not z, but w.
    Either,
}

impl Winners {
    fn of(state: &State) -> Self {
        let Some(depth) = state.depth else { return Self::Low };
        let [near, far] = state.viewport.depth;
        match matches!(depth.compare, Compare::Greater | Compare::GreaterEqual) == (near > far) {
            _ if depth.w_range.is_some() => Self::Either,
            true => Self::Low,
            false => Self::High,
        }
    }

    /// Whether a point lies before the eye, and is not clipped away at this end.
    fn keeps(self, at: Vec4) -> bool {
        let slack = ROUNDING * at.w;
        at.w > 0.0 && (self == Self::High || at.z > slack) && (self == Self::Low || at.z < at.w - slack)
    }

    /// Whether the face in this plane lies towards this end.
    fn includes(self, plane: Vec4) -> bool {
        self == Self::Either || (plane.z > 0.0) == (self == Self::Low)
    }
}

/// How far the box and what it holds can move apart on their way to the grid, across and down, where the view spans 2.
fn margin(current: &DrawState) -> [f32; 2] {
    let snapping =
        2.0 * current.samples[0].max(current.samples[1]) as f32 / (1 << current.subpixel_bits) as f32 + 0.125;
    // A rescaled target may also align vertices to its own pixels.
    let is_aligned = current.state.viewport.shift != 0.0 && current.scale != current.samples.map(|count| count as f32);
    let alignment = if is_aligned { 2.0 + current.scale[0].max(current.scale[1]) } else { 0.0 };
    [current.viewport.width, current.viewport.height].map(|pixels| 2.0 * (snapping + alignment) / pixels.max(1) as f32)
}

fn corners(bounds: [Vec3; 2]) -> [Vec3; 8] {
    std::array::from_fn(|corner| Vec3::from([0, 1, 2].map(|axis| bounds[corner >> axis & 1][axis])))
}

/// The planes of the lesser and of the greater faces in clip space, positive inside the box.
fn planes(bounds: [Vec3; 2], from_clip: Mat4) -> [[Vec4; 3]; 2] {
    let carry = from_clip.transpose();
    let plane = |side: usize, axis: usize| carry * Vec3::AXES[axis].extend(-bounds[side][axis]) * [1.0, -1.0][side];
    [0, 1].map(|side| [0, 1, 2].map(|axis| plane(side, axis)))
}

/// The two triangles of a face.
fn face(side: u32, axis: usize) -> [u32; 6] {
    let (first, u, v) = (side << axis, 1 << ((axis + 1) % 3), 1 << ((axis + 2) % 3));
    [0, u, v, v, u, u | v].map(|corner| first | corner)
}
