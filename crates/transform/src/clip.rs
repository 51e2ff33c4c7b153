//! Clips triangles and lines against the near and far planes, the guard band and the user's planes.
//!
//! Only weights of the original vertices are clipped, so the work does not depend on what a vertex carries.

use crate::Vec4;
use crate::viewport::{GUARD_BAND, Mapping};
use fillrate_stream::limits::MAX_CLIP_PLANES;

pub(crate) const FIRST_USER_PLANE: usize = 6;
const PLANES: usize = FIRST_USER_PLANE + MAX_CLIP_PLANES;

/// How far inside each plane a vertex lies. Planes that are off leave zero.
pub(crate) type Distances = [f64; PLANES];
/// A point, as the shares of a triangle's vertices in it.
pub(crate) type Weights = [f64; 3];

pub(crate) fn distances(clip: Vec4, mapping: &Mapping, clip_depth: bool, user: impl Iterator<Item = f32>) -> Distances {
    let [x, y, z, w] = clip.map(f64::from);
    let window = |value: f64, axis: usize| value * f64::from(mapping.scale[axis]) + w * f64::from(mapping.offset[axis]);
    let (x, y, band) = (window(x, 0), window(y, 1), w * f64::from(GUARD_BAND));
    // With no near plane, something must still keep w positive.
    let (near, far) = if clip_depth { (z, w - z) } else { (w - 1e-6, 0.0) };
    let mut all = [0.0; PLANES];
    all[..FIRST_USER_PLANE].copy_from_slice(&[near, far, band + x, band - x, band + y, band - y]);
    all[FIRST_USER_PLANE..].iter_mut().zip(user).for_each(|(to, distance)| *to = distance.into());
    all
}

/// Leaves in `polygon` what remains of a triangle.
pub(crate) fn triangle(corners: &[Distances; 3], polygon: &mut Vec<Weights>, spare: &mut Vec<Weights>) {
    polygon.clear();
    polygon.extend([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]);
    for plane in (0..PLANES).filter(|&plane| corners.iter().any(|corner| corner[plane] < 0.0)) {
        let distance =
            |point: &Weights| point.iter().zip(corners).map(|(weight, corner)| weight * corner[plane]).sum::<f64>();
        spare.clear();
        for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let (from, to) = ((from, distance(from)), (to, distance(to)));
            if from.1 >= 0.0 {
                spare.push(*from.0);
            }
            if (from.1 >= 0.0) != (to.1 >= 0.0) {
                // Always from the inside, so that triangles which share the edge find the same point.
                let (inside, outside) = if from.1 >= 0.0 { (from, to) } else { (to, from) };
                let along = inside.1 / (inside.1 - outside.1);
                spare.push(std::array::from_fn(|i| inside.0[i] + along * (outside.0[i] - inside.0[i])));
            }
        }
        std::mem::swap(polygon, spare);
    }
}

/// The ends of what remains of a line.
pub(crate) fn line(from: &Distances, to: &Distances) -> Option<[Weights; 2]> {
    let (mut start, mut end) = (0.0f64, 1.0f64);
    for (&from, &to) in from.iter().zip(to) {
        match (from >= 0.0, to >= 0.0) {
            (true, true) => {}
            (false, true) => start = start.max(from / (from - to)),
            (true, false) => end = end.min(from / (from - to)),
            (false, false) => return None,
        }
    }
    (start < end).then(|| [start, end].map(|along| [1.0 - along, along, 0.0]))
}

/// The value at a point. One that all three vertices share comes back exactly.
pub(crate) fn mix(values: [Vec4; 3], weights: Weights) -> Vec4 {
    std::array::from_fn(|i| {
        values.iter().zip(weights).map(|(value, weight)| f64::from(value[i]) * weight).sum::<f64>() as f32
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at_depth(z: f32) -> Distances {
        distances([0.0, 0.0, z, 1.0], &Mapping { scale: [1.0; 3], offset: [0.0; 3] }, true, std::iter::empty())
    }

    #[test]
    fn the_near_plane_cuts_a_corner_off() {
        let mut polygon = Vec::new();
        triangle(&[-0.5, 0.5, 0.5].map(at_depth), &mut polygon, &mut Vec::new());
        assert_eq!(polygon, [[0.5, 0.5, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.5, 0.0, 0.5]]);
    }

    #[test]
    fn a_line_is_cut_at_both_planes() {
        assert_eq!(line(&at_depth(-1.0), &at_depth(3.0)), Some([[0.75, 0.25, 0.0], [0.5, 0.5, 0.0]]));
        assert_eq!(line(&at_depth(2.0), &at_depth(3.0)), None);
    }
}
