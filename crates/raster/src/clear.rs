//! Clears.

use crate::band::Band;
use crate::blend::writable_bits;
use crate::color_buffer::storable;
use crate::lanes::pack;
use crate::probe::{self, Fate};
use crate::surfaces::{depth_format, grid};
use fearless_simd::Simd;
use fillrate_activity::{Access, BLOCK_SIDE, Block, PixelMask};
use fillrate_block::{self as block};
use fillrate_depth::{ClearPlan, DepthBuffer, z};
use fillrate_frontend::ClearJob;
use fillrate_stream::Rect;

#[derive(Debug)]
pub(crate) struct Clear {
    pub access: Access,
    pub rect: Rect,
    /// The new colour, the bits of it that are written, and the rectangle with the surface's padding.
    color: Option<(u32, u32, Rect)>,
    depth: Option<(ClearPlan, Rect)>,
    /// Its colour and depth, for the probe.
    own: [u32; 2],
}

impl Clear {
    pub fn new(&ClearJob { ref clear, color, depth, rect }: &ClearJob, buffer: Option<&mut DepthBuffer>) -> Self {
        let bits = writable_bits(clear.color_mask, color.format);
        let fill = clear.color.filter(|_| bits != 0 && !rect.is_empty()).map(|fill| storable(pack(fill), color.format));
        let depth = depth.filter(|_| (clear.depth.is_some() || clear.stencil.is_some()) && !rect.is_empty());
        let plan = depth.zip(buffer).map(|(depth, buffer)| (buffer.plan_clear(clear, rect), grid(&depth).padded(rect)));
        let own_depth = clear.depth.zip(depth).map(|(value, depth)| z::quantize(value, depth_format(&depth).max()));
        Self {
            access: Access {
                color: fill.map(|_| color.buffer()),
                reads_color: fill.is_some() && bits != u32::MAX,
                depth: depth.map(|depth| depth.buffer()),
                reads_depth: plan.is_some_and(|(plan, _)| plan.reads()),
            },
            rect: if fill.is_some() || plan.is_some() { rect } else { Rect::default() },
            color: fill.map(|fill| (fill, bits, grid(&color).padded(rect))),
            depth: plan,
            own: [fill.unwrap_or(0), own_depth.unwrap_or(0)],
        }
    }

    /// Clears the part that lies in a band.
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, band: &mut Band, primitive: u32) {
        if self.rect.is_empty() {
            return;
        }
        let (columns, rows) = spans(self.rect);
        for row in band.block_rows(rows) {
            for column in columns[0] / BLOCK_SIDE..=columns[1] / BLOCK_SIDE {
                let mut block = Block { primitive, x: column as u16, y: row as u16, ..Block::default() };
                if let (Some((plan, rect)), Some(depth)) = (&self.depth, &mut band.depth) {
                    block.covered = part_of(*rect, column, row);
                    depth.clear(simd, plan, &mut block);
                }
                if let Some((color, bits, rect)) = self.color {
                    block.written = part_of(rect, column, row);
                    block.covered |= block.written;
                    if band.outputs.pictures {
                        band.color(&block).fill(simd, block.written, color, bits);
                    }
                }
                if probe::probed(band.outputs.probe, &block) != 0 {
                    band.probe(&block, Fate::Cleared, self.own, None);
                }
                band.record.blocks.push(block);
            }
        }
    }
}

/// The first and last column, and the first and last row, of a rectangle inside a surface.
#[inline(always)]
fn spans(rect: Rect) -> ([u32; 2], [u32; 2]) {
    ([rect.x as u32, rect.right() as u32 - 1], [rect.y as u32, rect.bottom() as u32 - 1])
}

#[inline(always)]
fn part_of(rect: Rect, column: u32, row: u32) -> PixelMask {
    let (columns, rows) = spans(rect);
    block::within([column, row], columns, rows)
}
