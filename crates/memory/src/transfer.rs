//! Uploads, copies, resolves and read-backs, which pass by the caches.

use crate::client::Client;
use crate::controller::Controller;
use crate::dram::{Direction, Port};
use crate::layout::{LevelLayout, SurfaceLayout};
use crate::residency::{Residency, StoredSurface};
use fillrate_activity::{BLOCK_SIDE, PixelMask, Place, SurfaceId, TILE_SIDE, Transfer};
use std::ops::Range;

/// One end of a transfer that lies in video memory, with the corner of its rectangle.
enum End<'a> {
    Surface { layout: SurfaceLayout, samples: [u32; 2], corner: [u32; 2] },
    Texture { level: &'a LevelLayout, address: u64, line_bytes: u32, corner: [u32; 2] },
}

/// The bytes of a rectangle at one sample a pixel, and the part of them that is in this chip's memory.
#[derive(Clone, Copy)]
struct Moved {
    all: u64,
    own: u64,
}

/// Moves a rectangle. Returns the bytes that this chip handles.
pub(crate) fn transfer(transfer: &Transfer, residency: &Residency, controller: &mut Controller) -> u64 {
    let [from, to] = [transfer.from, transfer.to].map(|place| End::find(place, residency));
    let size = [transfer.width, transfer.height];
    let read = from.map(|from| from.request(transfer.read_size, Port(Client::Copy, Direction::Read), controller));
    if let Some(to) = to.as_ref().filter(|_| transfer.reads_destination) {
        to.request(size, Port(Client::Copy, Direction::Read), controller);
    }
    let writer = if read.is_some() { Client::Copy } else { Client::Upload };
    let written = to.map(|to| to.request(size, Port(writer, Direction::Write), controller));
    match (read, written) {
        (None, Some(moved)) => controller.cross_agp(|agp| &mut agp.upload, moved.all),
        (Some(moved), None) => controller.cross_agp(|agp| &mut agp.readback, moved.all),
        _ => {}
    }
    written.or(read).map_or(0, |moved| moved.own)
}

/// Reads all samples of a window and writes its pixels, block by block. Returns the bytes of the samples.
pub(crate) fn resolve(id: SurfaceId, residency: &Residency, controller: &mut Controller) -> Option<u64> {
    let stored = residency.surface(id)?;
    let (shown, samples, mut bytes) = (stored.surface.resolved(), stored.surface.samples, 0);
    for (block, [columns, rows]) in cells([0; 2], [shown.width, shown.height], [BLOCK_SIDE; 2]) {
        let (corner, size) = (block.map(|block| block * BLOCK_SIDE), [columns.end, rows.end]);
        let from =
            End::Surface { layout: stored.layout, samples, corner: [0, 1].map(|axis| corner[axis] * samples[axis]) };
        let to = End::Surface { layout: stored.resolved?, samples: [1; 2], corner };
        from.request(size, Port(Client::Copy, Direction::Read), controller);
        bytes += to.request(size, Port(Client::Copy, Direction::Write), controller).own;
    }
    Some(bytes * u64::from(samples[0] * samples[1]))
}

/// Writes the pixels of some blocks of a window's samples, which a tiler has averaged on the chip.
pub(crate) fn store_resolved(
    stored: &StoredSurface,
    blocks: impl Iterator<Item = [u16; 2]>,
    controller: &mut Controller,
) {
    let (Some(layout), samples) = (stored.resolved, stored.surface.samples) else { return };
    let size = samples.map(|samples| BLOCK_SIDE / samples);
    // Each block of pixels, with those of them that are written and the first block of samples that they come from.
    let mut written: Vec<([u32; 2], PixelMask, [u16; 2])> = Vec::new();
    for source in blocks {
        for (block, pixels) in cells([0, 1].map(|axis| u32::from(source[axis]) * size[axis]), size, [BLOCK_SIDE; 2]) {
            match written.iter_mut().find(|(other, ..)| *other == block) {
                Some((_, earlier, _)) => *earlier |= mask(pixels),
                None => written.push((block, mask(pixels), source)),
            }
        }
    }
    for (block, pixels, source) in written {
        let port = Port(Client::ColorWrite, Direction::Write);
        let bytes = layout.request(controller, port, block.map(|block| block as u16), layout.bursts.touched(pixels));
        controller.attribute(source, bytes);
        controller.stats.dram.useful_bytes += u64::from(pixels.count_ones() * layout.pixel_bytes);
    }
}

impl<'a> End<'a> {
    /// None for the host's memory, where a texture can also be.
    fn find(place: Place, residency: &'a Residency) -> Option<Self> {
        match place {
            Place::Host => None,
            Place::Surface(buffer, corner) => {
                let samples = residency.surface(buffer.surface)?.surface.samples;
                Some(Self::Surface { layout: residency.layout(buffer)?, samples, corner })
            }
            Place::Texture(level, corner) => {
                let texture = &residency.textures[residency.slot(level.texture)?];
                let level = texture.layout.level(level.face, level.level)?;
                Some(Self::Texture { level, address: texture.address?, line_bytes: residency.line_bytes(), corner })
            }
        }
    }

    /// Asks for every burst or line that the rectangle touches.
    fn request(&self, size: [u32; 2], port: Port, controller: &mut Controller) -> Moved {
        let mut of_other_chips = 0;
        let bits = match *self {
            Self::Surface { layout, samples, corner } => {
                for (block, pixels) in cells(corner, [0, 1].map(|axis| size[axis] * samples[axis]), [BLOCK_SIDE; 2]) {
                    let (pixels, own) = (mask(pixels), layout.lines.pixels(block[1]));
                    of_other_chips += u64::from((pixels & !own).count_ones() * layout.pixel_bytes);
                    if pixels & own != 0 {
                        layout.request(
                            controller,
                            port,
                            block.map(|block| block as u16),
                            layout.bursts.touched(pixels & own),
                        );
                    }
                }
                layout.pixel_bytes * 8
            }
            Self::Texture { level, address, line_bytes, corner } => {
                let texels = level.line_texels();
                for (cell, _) in cells(corner, size, texels) {
                    let [x, y] = [0, 1].map(|axis| (cell[axis] * texels[axis] / TILE_SIDE).cast_signed());
                    let line = level.line_of(x, y);
                    controller.request(
                        port,
                        address + u64::from(level.place(line)) * u64::from(line_bytes),
                        line_bytes,
                    );
                }
                level.texel_bits.into()
            }
        };
        let all = (u64::from(size[0]) * u64::from(size[1]) * u64::from(bits)).div_ceil(8);
        let samples = u64::from(if let Self::Surface { samples, .. } = self { samples[0] * samples[1] } else { 1 });
        let useful = all * samples - of_other_chips;
        controller.stats.dram.useful_bytes += useful;
        Moved { all, own: useful / samples }
    }
}

/// The cells of a grid that a rectangle touches, row by row, each with the columns and rows of it that are covered.
fn cells(corner: [u32; 2], size: [u32; 2], cell: [u32; 2]) -> impl Iterator<Item = ([u32; 2], [Range<u32>; 2])> {
    let along = move |axis: usize| {
        let (start, end, side) = (corner[axis], corner[axis] + size[axis], cell[axis]);
        let covered = move |index: u32| start.saturating_sub(index * side)..(end - index * side).min(side);
        (start / side..end.div_ceil(side))
            .map(move |index| (index, covered(index)))
            .filter(|(_, part)| !part.is_empty())
    };
    along(1).flat_map(move |(y, rows)| along(0).map(move |(x, columns)| ([x, y], [columns, rows.clone()])))
}

fn mask([columns, rows]: [Range<u32>; 2]) -> PixelMask {
    let row: PixelMask = (1 << columns.end) - (1 << columns.start);
    rows.map(|y| row << (y * BLOCK_SIDE)).sum()
}
