//! The stencil unit: its test, and what it then does to the stored value.

use crate::{DEPTH_BITS, STENCIL_SHIFT, z};
use fearless_simd::{prelude::*, u32x16};
use fillrate_activity::PixelMask;
use fillrate_block::each_strip;
use fillrate_block::{Strips, Words, lanes};
use fillrate_stream::{Compare, StencilFace, StencilOp};

/// Whether the face can change the buffer at all.
pub fn writes(face: &StencilFace) -> bool {
    writes_on_failure(face) || (face.write_mask != 0 && face.pass != StencilOp::Keep)
}

/// Whether a fragment that is not drawn can change the buffer.
pub fn writes_on_failure(face: &StencilFace) -> bool {
    let on_fail = face.fail != StencilOp::Keep && face.compare != Compare::Always;
    face.write_mask != 0 && (on_fail || face.depth_fail != StencilOp::Keep)
}

/// The pixels that pass the stencil test.
#[inline(always)]
pub fn test<S: Simd>(simd: S, face: &StencilFace, stored: &Words) -> PixelMask {
    let reference = [u32x16::splat(simd, (face.reference & face.read_mask).into()); 4];
    z::compare(
        face.compare,
        &reference,
        &each_strip!(|strip| (stored.strip(simd, strip) >> STENCIL_SHIFT) & u32::from(face.read_mask)),
    )
}

/// The fragments of a block that reached the stencil unit, by their outcome.
#[derive(Clone, Copy, Debug)]
pub struct Outcomes {
    /// They failed the stencil test.
    pub fail: PixelMask,
    /// They passed it, and failed the depth test.
    pub depth_fail: PixelMask,
    /// They passed both.
    pub pass: PixelMask,
}

/// Carries out the face's operations, and gives the pixels that it stored.
#[inline(always)]
pub fn update<S: Simd>(
    simd: S,
    face: &StencilFace,
    outcomes: Outcomes,
    reference: &Strips<S>,
    stored: &mut Words,
) -> PixelMask {
    let bits = u32::from(face.write_mask) << STENCIL_SHIFT;
    let mut written = 0;
    for (op, pixels) in [(face.fail, outcomes.fail), (face.depth_fail, outcomes.depth_fail), (face.pass, outcomes.pass)]
    {
        if op == StencilOp::Keep || pixels == 0 || bits == 0 {
            continue;
        }
        written |= pixels;
        for (strip, &reference) in reference.iter().enumerate() {
            let old = stored.strip(simd, strip);
            let new = (apply(op, old >> STENCIL_SHIFT, reference) << STENCIL_SHIFT) & bits;
            stored.set_strip(strip, lanes(simd, pixels, strip).select(new | (old & (DEPTH_BITS | !bits)), old));
        }
    }
    written
}

/// The new value, of which the low eight bits count.
#[inline(always)]
fn apply<S: Simd>(op: StencilOp, value: u32x16<S>, reference: u32x16<S>) -> u32x16<S> {
    match op {
        StencilOp::Keep => value,
        StencilOp::Zero => u32x16::splat(value.simd, 0),
        StencilOp::Replace => reference,
        StencilOp::Increment => (value + 1).min(255),
        StencilOp::Decrement => value.max(1) - 1,
        StencilOp::Invert => !value,
        StencilOp::IncrementWrap => value + 1,
        StencilOp::DecrementWrap => value - 1,
    }
}
