//! What the camera could see through the doors and stairwells, were there no furniture.

use super::room::{self, Bounds, Cell};
use crate::kit::camera::Camera;
use glam::{Mat4, Vec2, Vec3, Vec4Swizzles};
use std::collections::{BTreeMap, VecDeque};

/// The least and the greatest corner of a rectangle on screen, which runs from -1 to 1.
type Window = [Vec2; 2];

const SCREEN: Window = [Vec2::NEG_ONE, Vec2::ONE];
/// Rectangles are grown by this many pixels, for the chip's rounding of vertices at any size of window.
const MARGIN: f32 = 2.0;

pub(super) struct Sight {
    to_clip: Mat4,
    margin: Vec2,
    /// For each cell that a line of sight enters, the part of the screen in which it does.
    windows: BTreeMap<Cell, Window>,
}

impl Sight {
    /// In a building of `side` modules each way.
    pub fn new(camera: &Camera, (width, height): (u32, u32), side: i32) -> Self {
        let (margin, home) = (2.0 * MARGIN / Vec2::new(width as f32, height as f32), room::cell_at(camera.eye));
        let mut sight = Self { to_clip: camera.to_clip(), margin, windows: BTreeMap::from([(home, SCREEN)]) };
        // A line of sight only ever leads away from home, so a cell's window is complete before its turn comes.
        let mut queue = VecDeque::from([home]);
        while let Some(cell) = queue.pop_front() {
            for (axis, step) in (0..3).flat_map(|axis| [(axis, -1), (axis, 1)]) {
                let mut next = cell;
                next[axis] += step;
                if (cell[axis] - home[axis]) * step < 0 || !(0..side).contains(&next[axis]) {
                    continue;
                }
                let Some([least, most]) = sight.seen(room::portal(cell.min(next), axis), sight.windows[&cell]) else {
                    continue;
                };
                let known = sight.windows.entry(next).or_insert_with(|| {
                    queue.push_back(next);
                    [least, most]
                });
                *known = [known[0].min(least), known[1].max(most)];
            }
        }
        sight
    }

    /// Whether part of a box may lie within the view.
    pub fn is_in_view(&self, bounds: Bounds) -> bool {
        self.seen(bounds, SCREEN).is_some()
    }

    /// Whether part of a box that lies in these cells may show through the openings.
    pub fn may_show(&self, bounds: Bounds, [first, last]: [Cell; 2]) -> bool {
        let within = |cell: &Cell| (0..3).all(|axis| (first[axis]..=last[axis]).contains(&cell[axis]));
        self.windows.range(first..=last).any(|(cell, &window)| within(cell) && self.seen(bounds, window).is_some())
    }

    /// The part of a window that a box may cover.
    fn seen(&self, [least, most]: Bounds, window: Window) -> Option<Window> {
        let corner = |n: usize| Vec3::from([0, 1, 2].map(|axis| [least, most][n >> axis & 1][axis]));
        let corners: [_; 8] = std::array::from_fn(|n| self.to_clip * corner(n).extend(1.0));
        let [low, high] = [window[0] - self.margin, window[1] + self.margin];
        let beyond =
            corners.iter().map(|at| at.xy().cmplt(low * at.w).bitmask() | at.xy().cmpgt(high * at.w).bitmask() << 2);
        if beyond.fold(!0, |all, sides| all & sides) != 0 || corners.iter().all(|at| at.w <= 0.0) {
            return None;
        }
        if corners.iter().any(|at| at.w <= 0.0) {
            return Some(window);
        }
        let on_screen = corners.iter().map(|at| at.xy() / at.w);
        let [low, high] = on_screen.fold([Vec2::MAX, Vec2::MIN], |[low, high], at| [low.min(at), high.max(at)]);
        Some([window[0].max(low - self.margin), window[1].min(high + self.margin)])
    }
}
