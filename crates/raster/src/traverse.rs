//! Walks a triangle's blocks within one band.

use crate::coverage::{self, Edges};
use crate::depth_test::DepthSource;
use crate::pipeline::{Covered, Draw, Pipeline};
use fearless_simd::Simd;
use fillrate_activity::{BLOCK_SIDE, PixelMask};
use fillrate_block::{self as block, Words};
use fillrate_frontend::PixelRect;
use fillrate_stream::PixelKind;
use fillrate_transform::{Layout, Triangle};

/// Draws triangles that are numbered from `first`.
#[inline(always)]
pub(crate) fn triangles<S: Simd>(pipeline: &mut Pipeline<S>, triangles: &[Triangle], first: u32) {
    let Draw { key, pixels, .. } = pipeline.draw;
    let state = &key.context.state;
    let rare_state =
        key.writes_late || key.w_scale.is_some() || state.stencil.is_some() || state.polygons.stipple.is_some();
    // The loop is compiled twice. Most draws get the copy without `RARE`, which tests for none of these.
    if rare_state || pixels.is_some() || pipeline.band.outputs.probe.is_some() {
        each_triangle::<S, true>(pipeline, triangles, first);
    } else {
        each_triangle::<S, false>(pipeline, triangles, first);
    }
    pipeline.flush();
}

#[inline(never)]
fn each_triangle<S: Simd, const RARE: bool>(pipeline: &mut Pipeline<S>, triangles: &[Triangle], first: u32) {
    pipeline.simd.vectorize(
        #[inline(always)]
        || {
            let [top, bottom] = pipeline.band.rows();
            for (index, triangle) in triangles.iter().enumerate() {
                if (triangle.rows[0] <= bottom) & (triangle.rows[1] >= top) {
                    draw::<S, RARE>(pipeline.simd, pipeline, triangle, first + index as u32);
                }
            }
        },
    );
}

/// Draws the part of a triangle that lies in the pipeline's band.
#[inline(always)]
fn draw<S: Simd, const RARE: bool>(simd: S, pipeline: &mut Pipeline<S>, triangle: &Triangle, primitive: u32) {
    let (key, slots, pixels) = (pipeline.draw.key, pipeline.draw.slots, pipeline.draw.pixels.filter(|_| RARE));
    let position = |corner: usize| slots[triangle.vertices[corner] as usize + Layout::POSITION];
    let positions = [position(0), position(1), position(2)];
    let corner = |corner: usize| [positions[corner][0] as i32, positions[corner][1] as i32];
    let corners = [corner(0), corner(1), corner(2)];
    let samples = &key.context.color.samples;
    let edges = Edges::new(simd, &key.places, samples.rotated, corners);
    let depth = DepthSource::new(simd, key, triangle, corners, positions);
    let ([left, right], [top, bottom]) = (triangle.columns, triangle.rows);
    let (columns, rows) = ([left.into(), right.into()], [top.into(), bottom.into()]);
    let stipple = key.context.state.polygons.stipple.as_deref().filter(|_| RARE && triangle.filled);
    pipeline.begin_triangle();
    for row in pipeline.band.block_rows(rows) {
        let mut entered = false;
        for column in columns[0] / BLOCK_SIDE..columns[1] / BLOCK_SIDE + 1 {
            let (x, y) = (column * BLOCK_SIDE, row * BLOCK_SIDE);
            let mut covered = match edges.block(x, y) {
                Some(covered) => covered & block::within([column, row], columns, rows),
                None if entered => break,
                None => continue,
            };
            entered = true;
            if let Some(pattern) = stipple {
                covered &= coverage::stippled(pattern, x, y, samples.grid);
            }
            let values = pixels.map(|pixels| (pixels.kind, values_of(pixels, x, y, &mut covered)));
            if covered != 0 {
                let block = Covered { primitive, x: column as u16, y: row as u16, pixels: covered };
                pipeline.block::<RARE>(block, triangle, &depth, values.as_ref());
            }
        }
    }
}

/// A pixel rectangle's values in a block. A bitmap also takes its holes out of `covered`.
#[inline(never)]
fn values_of(pixels: &PixelRect, x: u32, y: u32, covered: &mut PixelMask) -> Words {
    let value = |lane: usize| value_at(pixels, x + lane as u32 % BLOCK_SIDE, y + lane as u32 / BLOCK_SIDE);
    let values = Words(std::array::from_fn(value));
    if pixels.kind == PixelKind::Bitmap {
        *covered &= values.0.iter().rev().fold(0, |mask, &value| mask << 1 | PixelMask::from(value != 0));
    }
    values
}

/// The value of a pixel rectangle that falls on the centre of a pixel.
pub(crate) fn value_at(PixelRect { quad, values, .. }: &PixelRect, x: u32, y: u32) -> u32 {
    let index = |pixel: u32, axis: usize| {
        (((pixel as f32 + 0.5 - quad.position[axis]) / quad.zoom[axis]) as usize).min(quad.size[axis] - 1)
    };
    values[index(y, 1) * quad.size[0] + index(x, 0)]
}
