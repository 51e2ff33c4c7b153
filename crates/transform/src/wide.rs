//! Points, lines and pixel rectangles, each drawn as two triangles.
//!
//! Their sizes and rules count whole pixels, so the work here is in pixels, and only the corners go back to samples.

use crate::state::{DrawState, Layout};
use crate::triangles::{Handle, Source, Triangles};
use crate::vertex::{fog_factor, saturate};
use crate::viewport::GUARD_BAND;
use crate::{Vec4, clip};
use fillrate_stream::{Color, FogSource, LineStipple};
use glam::Vec2;

const MAX_WIDTH: f32 = 256.0;
/// How far beyond its ends a line can cover pixels, at most.
const OVERHANG: f32 = MAX_WIDTH / 2.0 + 2.0;
/// No clipped line is longer, unless its coordinates overflowed on the way.
const MAX_LENGTH: f32 = 4.0 * GUARD_BAND;
const CORNERS: [Vec2; 4] = [Vec2::new(-1.0, -1.0), Vec2::new(1.0, -1.0), Vec2::new(1.0, 1.0), Vec2::new(-1.0, 1.0)];

/// Where a pixel rectangle lies on the target, and what its fragments have in common.
#[derive(Clone, Debug)]
pub struct PixelQuad {
    /// The outer corner of its first value, and its depth.
    pub position: [f32; 3],
    /// Pixels across and down for each value.
    pub zoom: [f32; 2],
    /// Values across and down.
    pub size: [usize; 2],
    /// The primary colour.
    pub color: Color,
    /// The fog coordinate.
    pub fog: f32,
    /// The coordinates of each stage.
    pub texcoords: Vec<Vec4>,
}

/// A vertex, and its window position before snapping.
#[derive(Clone, Copy)]
pub(crate) struct End {
    pub handle: Handle,
    pub window: Vec4,
}

impl End {
    fn xy(&self) -> Vec2 {
        Vec2::from_slice(&self.window)
    }
}

impl Triangles<'_> {
    fn samples_per_pixel(&self) -> Vec2 {
        Vec2::from(self.current.samples.map(|count| count as f32))
    }

    fn in_pixels(&self, End { handle, window: [x, y, z, rhw] }: End) -> End {
        let at = Vec2::new(x, y) / self.samples_per_pixel();
        End { handle, window: [at.x, at.y, z, rhw] }
    }

    /// A copy of `end` at another place, with the coverage values that a smooth shape has there.
    fn corner(&mut self, end: End, at: Vec2, coverage: Option<Vec4>) -> Handle {
        let (handle, [_, _, z, rhw]) = (self.duplicate(end.handle), end.window);
        let at = at * self.samples_per_pixel();
        self.vertex(handle)[Layout::POSITION] = self.snapped([at.x, at.y, z, rhw]);
        if let (Some(slot), Some(coverage)) = (self.current.layout.coverage, coverage) {
            self.vertex(handle)[slot] = coverage.map(|value| value / rhw);
        }
        handle
    }

    pub fn point(&mut self, end: End, size: f32, source: Source) {
        self.square(self.in_pixels(end), size, source);
    }

    fn square(&mut self, end: End, size: f32, source: Source) {
        let DrawState { state, layout, .. } = self.current;
        let size = size.clamp(0.0, MAX_WIDTH);
        let smooth = state.points.smooth && !state.points.sprite;
        let (centre, half) = if smooth {
            (end.xy(), size / 2.0 + 0.5)
        } else if state.points.sprite {
            (end.xy(), size / 2.0)
        } else {
            let half = libm::roundf(size).max(1.0) / 2.0;
            // A point on the corner of four pixels takes the upper right one, as in OpenGL.
            let (x, y) = (self.grid.snap_pixels(end.window[0]), self.grid.snap_pixels(end.window[1]));
            (Vec2::new(libm::floorf(x + 0.5 - half), libm::ceilf(y - 0.5 - half)) + half, half)
        };
        let corners = CORNERS.map(|towards| {
            let offset = towards * half;
            let handle = self.corner(end, centre + offset, smooth.then_some([offset.x, offset.y, half, -1.0]));
            for (index, _) in state.stages.iter().enumerate().filter(|(_, stage)| stage.coordinates.sprite) {
                self.vertex(handle)[layout.texcoords + index] = [towards.x.max(0.0), towards.y.max(0.0), 0.0, 1.0];
            }
            handle
        });
        self.fan(&corners, None, source);
    }

    /// Draws a line. `stipple_phase` counts the pixels of the stipple pattern that earlier lines of the strip have used.
    pub fn line(&mut self, ends: [End; 2], last_pixel: bool, stipple_phase: &mut u32, source: Source) {
        let ends = ends.map(|end| self.in_pixels(end));
        let along = ends[1].xy() - ends[0].xy();
        let major = usize::from(along.y.abs() > along.x.abs());
        let lines = &self.current.state.lines;
        if along[major] == 0.0 {
            if last_pixel && diamond(ends[1].xy()).is_some() {
                self.square(ends[1], lines.width, source);
            }
            return;
        }
        // By the diamond-exit rule a pixel is drawn when the line leaves its diamond, so an end inside one counts as
        // not having reached that pixel, unless the line includes its last.
        let [start, stop] = [(ends[0], false), (ends[1], last_pixel)].map(|(end, included)| {
            let to_edge = 0.5f32.copysign(if included { along[major] } else { -along[major] });
            diamond(end.xy()).filter(|_| !lines.smooth).map_or(end.xy()[major], |centre| centre[major] + to_edge)
        });
        let share = |at: f32| (at - ends[0].xy()[major]) / along[major];
        let Some(stipple) = lines.stipple else {
            return self.segment(ends, [share(start), share(stop)], major, source);
        };
        let length = (stop - start).abs().round().clamp(0.0, MAX_LENGTH) as u32;
        let scissor = self.current.scissor;
        let [low, high] = [[scissor.x, scissor.right()], [scissor.y, scissor.bottom()]][major]
            .map(|edge| edge as f32 / self.samples_per_pixel()[major]);
        for dash in dashes(stipple, *stipple_phase, length) {
            let [from, to] = dash.map(|pixels| start + (pixels as f32).copysign(along[major]));
            if from.max(to) > low - OVERHANG && from.min(to) < high + OVERHANG {
                self.segment(ends, [share(from), share(to)], major, source);
            }
        }
        *stipple_phase = stipple_phase.wrapping_add(length);
    }

    /// Draws the part of a line between two shares of its length on screen.
    fn segment(&mut self, line: [End; 2], shares: [f32; 2], major: usize, source: Source) {
        if shares[0] >= shares[1] {
            return;
        }
        let lines = &self.current.state.lines;
        let (width, ends) = (lines.width.clamp(0.0, MAX_WIDTH), shares.map(|share| self.along(line, share)));
        let is_level = major == 0 && self.grid.snap(line[0].window[1]) == self.grid.snap(line[1].window[1]);
        let corners = CORNERS.map(|towards| {
            let end = ends[usize::from(towards.x > 0.0)];
            if !lines.smooth {
                // An aliased line is widened along its minor axis, so it has as many pixels in every column or row.
                let half = libm::roundf(width).max(1.0) / 2.0;
                let mut centre = end.xy();
                if is_level {
                    centre.y = level_centre(self.grid.snap_pixels(centre.y), half);
                }
                return self.corner(end, centre + Vec2::AXES[1 - major] * half * towards.y, None);
            }
            let span = ends[1].xy() - ends[0].xy();
            let (direction, reach) = (span.normalize_or_zero(), Vec2::new(span.length(), width) / 2.0 + 0.5);
            let at = end.xy() + direction * (towards.x / 2.0) + direction.perp() * (towards.y * reach.y);
            self.corner(end, at, Some([towards.x * reach.x, towards.y * reach.y, reach.x, reach.y]))
        });
        self.fan(&corners, None, source);
    }

    /// The point at a share of a line's length on screen, which may lie just past its ends.
    fn along(&mut self, [from, to]: [End; 2], share: f32) -> End {
        let between = |share: f32| [f64::from(1.0 - share), f64::from(share), 0.0];
        let mut window = clip::mix([from.window, to.window, to.window], between(share));
        let within = saturate(share);
        window[3] = from.window[3] + within * (to.window[3] - from.window[3]);
        let handle = self.mix([from.handle, to.handle, to.handle], between(within * to.window[3] / window[3]), window);
        End { handle, window }
    }

    /// A new vertex whose values lie between those of three others.
    pub fn mix(&mut self, handles: [Handle; 3], weights: clip::Weights, window: Vec4) -> Handle {
        let handle = self.slots.len() as Handle;
        self.slots.push(self.snapped(window));
        for slot in Layout::PRIMARY..self.current.layout.slots {
            self.slots.push(clip::mix(handles.map(|handle| self.slots[handle as usize + slot]), weights));
        }
        if let Some(slot) = self.current.layout.coverage {
            self.vertex(handle)[slot] = full_coverage(window);
        }
        handle
    }

    pub fn pixel_quad(&mut self, pixels: &PixelQuad) {
        let DrawState { state, layout, .. } = self.current;
        let [x, y, z] = pixels.position;
        let end = self.in_pixels(End { handle: self.slots.len() as Handle, window: [x, y, saturate(z), 1.0] });
        let fog = match &state.fog {
            Some(fog) if fog.per_vertex && fog.source != FogSource::Factor => fog_factor(fog.curve, pixels.fog.abs()),
            _ => pixels.fog,
        };
        self.slots.extend([end.window, pixels.color.map(saturate)]);
        self.slots.extend(layout.secondary.map(|_| [0.0, 0.0, 0.0, fog]));
        self.slots
            .extend((0..state.stages.len()).map(|n| pixels.texcoords.get(n).copied().unwrap_or([0.0, 0.0, 0.0, 1.0])));
        self.slots.extend(layout.coverage.map(|_| full_coverage(end.window)));
        let size = Vec2::new(pixels.size[0] as f32, pixels.size[1] as f32) * Vec2::from(pixels.zoom)
            / self.samples_per_pixel();
        let corners = CORNERS.map(|towards| self.corner(end, end.xy() + size * towards.max(Vec2::ZERO), None));
        self.fan(&corners, None, Source::Other);
    }
}

/// The coverage slot of a vertex that is not part of a smooth shape.
pub(crate) fn full_coverage(window: Vec4) -> Vec4 {
    [0.0, 0.0, 2.0 / window[3], 2.0 / window[3]]
}

/// The centre of the pixel whose diamond holds a point, if one does.
fn diamond(point: Vec2) -> Option<Vec2> {
    let centre = point.floor() + 0.5;
    ((point - centre).abs().element_sum() < 0.5).then_some(centre)
}

/// The middle of the whole rows that a level line at `y` covers. Between two rows it takes the lower, as in OpenGL.
fn level_centre(y: f32, half_width: f32) -> f32 {
    libm::floorf(y - half_width + 0.5) + half_width
}

/// The most pieces that a line is drawn in.
pub(crate) fn most_dashes(current: &DrawState) -> u64 {
    let span = u64::from(current.scissor.width.max(current.scissor.height)) + 2 * OVERHANG as u64;
    current.state.lines.stipple.map_or(1, |_| span / 2 + 2)
}

/// The parts of a line of `length` pixels that the pattern draws.
fn dashes(stipple: LineStipple, stipple_phase: u32, length: u32) -> impl Iterator<Item = [u32; 2]> {
    let repeat = u32::from(stipple.repeat.max(1));
    let drawn = move |pixel: u32| stipple.pattern >> (stipple_phase.wrapping_add(pixel) / repeat % 16) & 1 == 1;
    let mut next = 0;
    std::iter::from_fn(move || {
        let from = (next..length).find(|&pixel| drawn(pixel))?;
        next = (from..length).find(|&pixel| !drawn(pixel)).unwrap_or(length);
        Some([from, next])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_line_between_two_rows_takes_the_lower() {
        assert_eq!([4.9, 5.0, 5.9].map(|y| level_centre(y, 0.5)), [4.5, 5.5, 5.5]);
        assert_eq!([5.0, 5.5].map(|y| level_centre(y, 1.0)), [5.0, 6.0]);
    }

    #[test]
    fn a_stipple_carries_on_from_the_line_before() {
        let stipple = LineStipple { pattern: 0b0011_0001, repeat: 2 };
        assert_eq!(dashes(stipple, 1, 10).collect::<Vec<_>>(), [[0, 1], [7, 10]]);
    }
}
