//! The way of a draw's vertices to triangle setup.

use super::Stats;
use fillrate_activity::Draw;
use fillrate_chip::Chip;
use fillrate_memory::{VertexCache, VertexReuse};
use std::ops::Range;

/// A vertex as a chip without transform takes it: position, 1/w and two colours.
const SCREEN_VERTEX_BYTES: u64 = 24;
/// Each pair of texture coordinates in such a vertex. It has at least one.
const TEXCOORD_BYTES: u64 = 8;

/// The work of one pass of a draw, up to and including setup.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Load {
    pub(super) host_vertices: u64,
    pub(super) chip_vertices: u64,
    /// Lights on each of those vertices.
    pub(super) lights: u32,
    pub(super) triangles: u64,
    pub(super) agp_bytes: u64,
    /// Bytes of vertices that come from video memory.
    pub(super) resident_bytes: u64,
}

#[derive(Debug)]
pub(super) struct Geometry {
    hardware_transform: bool,
    cache: VertexCache,
}

impl Geometry {
    pub(super) fn new(chip: &Chip) -> Self {
        Self { hardware_transform: chip.geometry.hardware_transform, cache: VertexCache::new(chip.cache.vertices) }
    }

    /// Whether static vertex buffers live in video memory. A host that transforms keeps them to itself.
    pub(super) fn keeps_vertices(&self) -> bool {
        self.hardware_transform
    }

    /// Measures a pass with these of the draw's textures, and counts it.
    pub(super) fn load(&mut self, draw: &Draw, units: &Range<usize>, stats: &mut Stats) -> Load {
        let vertices = &draw.vertices;
        let count = u64::from(vertices.count);
        let (taken, reuse, index_bytes) = match &vertices.indices {
            Some(indices) => {
                let width = if count > 1 << 16 { 4 } else { 2 };
                (indices.len() as u64, self.cache.run(vertices.count, indices), width * indices.len() as u64)
            }
            None => (count, VertexReuse { misses: count, distinct: count }, 0),
        };

        let mut load = Load { lights: vertices.lights, triangles: draw.triangles.into(), ..Load::default() };
        let untransformed = u64::from(!vertices.pretransformed);
        // The chip fetches a vertex again whenever its cache has lost it. The host transforms each only once.
        if self.hardware_transform && !vertices.software_transform {
            load.chip_vertices = untransformed * reuse.misses;
            let source = if vertices.resident { &mut load.resident_bytes } else { &mut load.agp_bytes };
            *source = reuse.misses * u64::from(vertices.bytes);
        } else {
            let new_in_lock = |new: u32| if units.start == 0 { new.into() } else { 0 };
            load.host_vertices = untransformed * vertices.locked.map_or(reuse.distinct, new_in_lock);
            load.agp_bytes = reuse.misses * (SCREEN_VERTEX_BYTES + TEXCOORD_BYTES * units.len().max(1) as u64);
        }
        load.agp_bytes += index_bytes;

        stats.agp.geometry += load.agp_bytes;
        stats.geometry.host_vertices += load.host_vertices;
        stats.geometry.chip_vertices += load.chip_vertices;
        stats.caches.vertex_misses += reuse.misses;
        stats.caches.vertex_hits += taken - reuse.misses;

        stats.agp.upload += draw.host_bytes;
        load.agp_bytes += draw.host_bytes;
        load
    }
}
