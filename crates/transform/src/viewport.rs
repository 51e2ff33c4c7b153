//! From clip space to the chip's sub-pixel grid.

use crate::state::DrawState;
use crate::{SUBPIXELS, Vec4};
use fillrate_stream::Space;

/// How far from the window's corner, in pixels, a vertex may lie unclipped. Edge functions then fit 32-bit lanes.
pub(crate) const GUARD_BAND: f32 = 16_000.0;

/// Puts coordinates on the chip's sub-pixel grid.
#[derive(Clone, Copy)]
pub(crate) struct Grid {
    bias: i32,
    mask: i32,
}

impl Grid {
    pub fn of(current: &DrawState) -> Self {
        let step = SUBPIXELS >> current.subpixel_bits;
        Self { bias: if current.subpixel_truncate { 0 } else { step / 2 }, mask: -step }
    }

    /// A coordinate in pixels as one in [`SUBPIXELS`]. It is rounded to the finest grid first, so that truncation does
    /// not turn 99.99999 into 99.9375.
    #[inline(always)]
    pub fn snap(self, pixels: f32) -> i32 {
        // Adding 1.5 x 2^23 leaves the rounded value in the low bits, which every instruction set can vectorise.
        const ROUNDER: f32 = 12_582_912.0;
        let pixels = if pixels > -GUARD_BAND - 300.0 { pixels } else { -GUARD_BAND - 300.0 };
        let pixels = if pixels < GUARD_BAND + 300.0 { pixels } else { GUARD_BAND + 300.0 };
        let fine = (pixels * SUBPIXELS as f32 + ROUNDER).to_bits() as i32 - ROUNDER.to_bits() as i32;
        (fine + self.bias) & self.mask
    }

    /// The same, still in pixels.
    pub fn snap_pixels(self, pixels: f32) -> f32 {
        self.snap(pixels) as f32 / SUBPIXELS as f32
    }
}

/// The viewport transform of one draw.
#[derive(Clone, Copy)]
pub(crate) struct Mapping {
    pub scale: [f32; 3],
    pub offset: [f32; 3],
}

impl Mapping {
    pub fn of(current: &DrawState, space: Space) -> Self {
        let viewport = &current.state.viewport;
        let LogPixels { pitch, .. } = LogPixels::of(current, space);
        let shift = pitch.map(|pitch| viewport.shift * pitch);
        if space == Space::Window {
            return Self { scale: [pitch[0], pitch[1], 1.0], offset: [shift[0], shift[1], 0.0] };
        }
        let (rect, [near, far]) = (current.viewport, viewport.depth);
        let half = [rect.width as f32 / 2.0, rect.height as f32 / 2.0];
        Self {
            scale: [half[0], -half[1], far - near],
            offset: [rect.x as f32 + half[0] + shift[0], rect.y as f32 + half[1] + shift[1], near],
        }
    }

    /// x and y in pixels, depth, and the reciprocal of w.
    #[inline(always)]
    pub fn project(&self, [x, y, z, w]: Vec4) -> Vec4 {
        // Dividing, and not multiplying by the reciprocal, keeps z = w on the far plane exactly.
        self.place([x / w, y / w, z / w, 1.0 / w])
    }

    #[inline(always)]
    pub fn place(&self, [x, y, z, rhw]: Vec4) -> Vec4 {
        let axis = |value: f32, axis: usize| value * self.scale[axis] + self.offset[axis];
        [axis(x, 0), axis(y, 1), axis(z, 2), rhw]
    }
}

/// Where a draw puts the log's pixels on a target that may have been rescaled.
#[derive(Clone, Copy)]
pub(super) struct LogPixels {
    /// The place of the log's top left corner.
    origin: [f32; 2],
    /// The size of one of them. A viewport's edges are rounded, so it can differ a little from `scale`.
    pitch: [f32; 2],
    /// What the target was rescaled by.
    scale: [f32; 2],
}

impl LogPixels {
    pub fn of(current: &DrawState, space: Space) -> Self {
        let scale = current.scale;
        let Some(log) = current.state.viewport.rect.filter(|rect| space == Space::Object && !rect.is_empty()) else {
            return Self { origin: [0.0; 2], pitch: scale, scale };
        };
        let rect = current.viewport;
        let pitch = [rect.width as f32 / log.width as f32, rect.height as f32 / log.height as f32];
        let origin = [rect.x as f32 - log.x as f32 * pitch[0], rect.y as f32 - log.y as f32 * pitch[1]];
        Self { origin, pitch, scale }
    }

    /// Moves a vertex on the edge or the centre of a log's pixel to that of the first pixel that replaces it.
    ///
    /// Where pixel centres lie at integers, programs end their quads at either, and both cover the same pixels. Scaling
    /// alone would widen the half pixel between them to a seam.
    pub fn align(self, window: &mut Vec4) {
        for (axis, place) in window[..2].iter_mut().enumerate() {
            let in_log = (*place - self.origin[axis]) / self.pitch[axis];
            let nearest = libm::rintf(2.0 * in_log) / 2.0;
            if (in_log - nearest).abs() < 1.0 / SUBPIXELS as f32 {
                let pixel = libm::floorf(nearest);
                *place = libm::round(f64::from(pixel) * f64::from(self.scale[axis])) as f32 + (nearest - pixel);
            }
        }
    }
}
