//! The walls, floor and ceiling of a module, and the openings in them. Its origin is the middle of its underside.

use crate::kit::patch::Patch;
use glam::{Vec3, vec3};

/// A module's column, storey and row in the building.
pub(super) type Cell = [i32; 3];
/// The least and the greatest corner of a box.
pub(super) type Bounds = [Vec3; 2];

/// From one module to the next.
const PITCH: Vec3 = vec3(10.0, 3.2, 10.0);
const CELL: Bounds = [vec3(-5.0, 0.0, -5.0), vec3(5.0, 3.2, 5.0)];
/// The linings of doors and stairwells reach this far into the next module, so that no crack opens between the two.
const OVERLAP: f32 = 0.03;
/// The height of the floor's surface.
pub(super) const FLOOR: f32 = 0.2;
pub(super) const CEILING: f32 = 3.0;

const INSIDE: Bounds = [vec3(-4.8, FLOOR, -4.8), vec3(4.8, CEILING, 4.8)];
/// The passage that runs through the module along each axis: two pairs of doors, and the stairwell.
pub(super) const PASSAGES: [Bounds; 3] = [
    [vec3(-6.0, FLOOR, -0.6), vec3(6.0, 2.4, 0.6)],
    [vec3(-4.2, -1.0, -4.2), vec3(-1.2, 4.0, -1.2)],
    [vec3(-0.6, FLOOR, -6.0), vec3(0.6, 2.4, 6.0)],
];

pub(super) fn origin(cell: Cell) -> Vec3 {
    Vec3::from(cell.map(|at| at as f32)) * PITCH
}

pub(super) fn cell_at(point: Vec3) -> Cell {
    ((point - CELL[0]) / PITCH).floor().to_array().map(|at| at as i32)
}

/// The box round the modules from one cell to another.
pub(super) fn bounds([first, last]: [Cell; 2]) -> Bounds {
    [origin(first) + CELL[0] - OVERLAP, origin(last) + CELL[1] + OVERLAP]
}

/// The opening between a cell and the next along an axis.
pub(super) fn portal(cell: Cell, axis: usize) -> Bounds {
    PASSAGES[axis].map(|mut corner| {
        corner[axis] = CELL[1][axis];
        origin(cell) + corner
    })
}

/// The faces between the solid and the open boxes of a grid. They meet corner to corner, so no pixel falls between them.
pub(super) fn shell() -> Vec<Patch> {
    let [least, most] = bounds([[0; 3]; 2]);
    let level = [least.x, -4.8, -4.2, -1.2, -0.6, 0.6, 2.6, 4.8, most.x];
    let lines: [&[f32]; 3] = [&level, &[least.y, FLOOR, 2.4, CEILING, most.y], &level];
    let point = |at: [usize; 3]| Vec3::from([0, 1, 2].map(|axis| lines[axis][at[axis]]));
    let is_open = |at: [usize; 3]| {
        let middle = point(at).midpoint(point(at.map(|at| at + 1)));
        PASSAGES.iter().chain([&INSIDE]).any(|&[least, most]| middle.clamp(least, most) == middle)
    };
    let [across, up, _] = lines.map(|lines| lines.len() - 1);
    let mut faces = Vec::new();
    for at in (0..across * up * across).map(|n| [n % across, n / across % up, n / across / up]) {
        for axis in (0..3).filter(|&axis| at[axis] > 0) {
            let mut before = at;
            before[axis] -= 1;
            if is_open(before) != is_open(at) {
                let [least, most] = [point(at), point(at.map(|at| at + 1))];
                faces.push(face([least, most], axis, is_open(at)));
            }
        }
    }
    faces
}

/// The lesser face of a box along an axis, looking into the box or out of it.
fn face([least, most]: Bounds, axis: usize, inward: bool) -> Patch {
    let patch = Patch::new([1, 1], |u, v| {
        let mut share = Vec3::ZERO;
        (share[(axis + 1) % 3], share[(axis + 2) % 3]) = if inward { (u, v) } else { (v, u) };
        least * (1.0 - share) + most * share
    });
    let color = match axis {
        1 if inward => vec3(0.4, 0.46, 0.56),
        1 => vec3(1.0, 1.0, 0.97),
        _ => vec3(0.93, 0.87, 0.74),
    };
    patch.colored(color.extend(1.0))
}
