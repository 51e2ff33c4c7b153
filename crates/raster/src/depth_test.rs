//! Takes a block's fragments to the Z and stencil units.

use crate::interpolate::{Perspective, ShadingPlaces};
use crate::key::Key;
use crate::lanes::clamp;
use fearless_simd::{i32x16, prelude::*, u32x16};
use fillrate_activity::{Block, PixelMask};
use fillrate_block::each_strip;
use fillrate_block::{Strips, lanes};
use fillrate_depth::stencil::{self, Outcomes};
use fillrate_depth::z::{self, Plane, WidePlane};
use fillrate_depth::{DEPTH_BITS, DepthBand, DrawPlan};
use fillrate_stream::{DepthBias, StencilFace};
use fillrate_transform::{Triangle, Vec4};

/// A triangle's depth.
pub(crate) struct DepthSource<S: Simd> {
    pub plane: Plane,
    pub wide: WidePlane<S>,
    bias_steps: f32,
}

impl<S: Simd> DepthSource<S> {
    #[inline(always)]
    pub fn new(simd: S, key: &Key, triangle: &Triangle, corners: [[i32; 2]; 3], [a, b, c]: [Vec4; 3]) -> Self {
        let max = key.depth.as_ref().map_or(0, DrawPlan::max);
        let mut bias = if triangle.biased { key.context.state.polygons.bias } else { DepthBias::default() };
        let mut depths = [a[2], b[2], c[2]];
        // A W-buffer is not linear on screen: only the plane's range is used, and there is no slope to offset by.
        if let Some([near, scale]) = key.w_scale {
            let depth = |[.., rhw]: Vec4| (1.0 / rhw - near) * scale / max as f32;
            (depths, bias.slope) = ([depth(a), depth(b), depth(c)], 0.0);
        }
        let mut plane = Plane::new(corners, depths, bias, max, key.depth_limits);
        plane.off_centre = key.context.color.samples.rotated;
        Self { plane, wide: plane.widen(simd, &key.places), bias_steps: bias.steps }
    }

    /// With W-buffering, the depths of the block whose first pixel is given.
    #[inline(always)]
    pub fn w_block(
        &self,
        simd: S,
        key: &Key,
        perspective: &Perspective,
        [near, scale]: [f32; 2],
        [x, y]: [u32; 2],
    ) -> Strips<S> {
        let ([least, most], places) = (self.plane.range, ShadingPlaces::new(&key.places));
        each_strip!(|row| {
            let steps = (perspective.strip(simd, &places, [x as f32, y as f32], row).w - near) * scale
                + (self.bias_steps + 0.5);
            clamp(steps, least as f32, most as f32).to_int::<i32x16<S>>().bitcast()
        })
    }
}

/// A block's fragments between the tests and the write.
#[derive(Clone, Copy)]
pub(crate) struct Tested<S: Simd> {
    pub depths: Strips<S>,
    pub face: Option<StencilFace>,
    /// What a stencil operation replaces a value with, if it is not the face's reference.
    pub stencil_values: Option<Strips<S>>,
    pub stencil_passed: PixelMask,
    pub depth_passed: PixelMask,
}

impl<S: Simd> Tested<S> {
    /// Fragments that have met no test yet.
    #[inline(always)]
    pub fn new(depths: Strips<S>, covered: PixelMask) -> Self {
        Self { depths, face: None, stencil_values: None, stencil_passed: covered, depth_passed: covered }
    }

    #[inline(always)]
    pub fn test(&mut self, simd: S, plan: &DrawPlan, buffer: &mut DepthBand, block: &mut Block) {
        let stored = buffer.open(plan, block);
        self.depth_passed &=
            z::compare(plan.compare, &self.depths, &each_strip!(|row| stored.strip(simd, row) & DEPTH_BITS));
        if let Some(face) = &self.face {
            self.stencil_passed &= stencil::test(simd, face, stored);
        }
        block.hidden = (block.covered & !self.depth_passed).count_ones() as u8;
    }

    /// Stores what the fragments that `reached` the tests leave in the buffer.
    #[inline(always)]
    pub fn store(&self, simd: S, plan: &DrawPlan, buffer: &mut DepthBand, block: &mut Block, reached: PixelMask) {
        let (stored, past_stencil) = (buffer.words(block), reached & self.stencil_passed);
        let pass = past_stencil & self.depth_passed;
        if let Some(face) = &self.face {
            let outcomes = Outcomes { fail: reached & !past_stencil, depth_fail: past_stencil & !pass, pass };
            let values = self.stencil_values.unwrap_or([u32x16::splat(simd, face.reference.into()); 4]);
            block.depth_written = stencil::update(simd, face, outcomes, &values, stored);
        }
        if plan.write {
            for (row, &depth) in self.depths.iter().enumerate() {
                let old = stored.strip(simd, row);
                stored.set_strip(row, lanes(simd, pass, row).select((old & !DEPTH_BITS) | depth, old));
            }
            block.depth_written |= pass;
        }
        if block.depth_written != 0 {
            buffer.close(simd, plan, block);
        }
    }
}
