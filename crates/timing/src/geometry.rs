//! The way of a draw's vertices to triangle setup.

use fillrate_activity::units::Bytes;
use fillrate_activity::{Draw, DriverWork};
use fillrate_chip::Chip;
use fillrate_counters::Stats;
use fillrate_memory::{VertexCache, VertexReuse};
use std::ops::Range;

/// A vertex as a chip without transform takes it: position, 1/w and two colours.
const SCREEN_VERTEX_BYTES: Bytes = Bytes(24);
/// Each pair of texture coordinates in such a vertex. It has at least one.
const TEXCOORD_BYTES: Bytes = Bytes(8);

/// The size of a transformed vertex with so many textures.
pub(crate) fn screen_vertex_bytes(textures: usize) -> Bytes {
    SCREEN_VERTEX_BYTES + TEXCOORD_BYTES * textures.max(1) as u64
}

/// The work of one pass of a draw, up to and including setup.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct GeometryWork {
    pub driver: DriverWork,
    /// Vertices, indices and pixels that the host copies for the card.
    pub copied_bytes: Bytes,
    pub host_vertices: u64,
    pub chip_vertices: u64,
    /// Lights on each of those vertices.
    pub lights: u32,
    pub local_lights: u32,
    pub triangles: u64,
    pub agp_bytes: Bytes,
    /// Bytes of vertices that come from video memory.
    pub resident_bytes: Bytes,
}

#[derive(Debug)]
pub(crate) struct Geometry {
    hardware_transform: bool,
    command_bytes: Bytes,
    cache: VertexCache,
}

impl Geometry {
    pub fn new(chip: &Chip) -> Self {
        Self {
            hardware_transform: chip.geometry.hardware_transform,
            command_bytes: Bytes(chip.agp.command_bytes.into()),
            cache: VertexCache::new(chip.cache.vertices),
        }
    }

    /// Whether static vertex buffers live in video memory. A host that transforms keeps them to itself.
    pub fn keeps_vertices(&self) -> bool {
        self.hardware_transform
    }

    /// Measures a pass with these of the draw's textures, and counts it.
    pub fn measure(&mut self, draw: &Draw, units: &Range<usize>, stats: &mut Stats) -> GeometryWork {
        let vertices = &draw.vertices;
        let count = u64::from(vertices.count);
        let (taken, reuse, index_bytes) = match &vertices.indices {
            Some(indices) => {
                let width = if count > 1 << 16 { Bytes(4) } else { Bytes(2) };
                (indices.len() as u64, self.cache.run(vertices.count, indices), width * indices.len() as u64)
            }
            None => (count, VertexReuse { misses: count, distinct: count }, Bytes(0)),
        };

        // For an extra pass the driver changes the textures and the blend by itself.
        let extra_pass = DriverWork { state_changes: 2, changes_pixel_state: true, ..DriverWork::default() };
        let driver =
            if units.start == 0 { draw.driver } else { DriverWork { immediate: draw.driver.immediate, ..extra_pass } };
        let (lights, local_lights, triangles) = (vertices.lights, vertices.local_lights, draw.triangles.into());
        let mut work = GeometryWork { driver, lights, local_lights, triangles, ..GeometryWork::default() };
        let untransformed = u64::from(!vertices.pretransformed);
        // The chip fetches a vertex again whenever its cache has lost it. The host transforms each only once.
        if self.hardware_transform && !vertices.software_transform {
            work.chip_vertices = untransformed * reuse.misses;
            let source = if vertices.resident { &mut work.resident_bytes } else { &mut work.agp_bytes };
            *source = vertices.stride * reuse.misses;
            work.copied_bytes = if vertices.resident { Bytes(0) } else { vertices.stride * reuse.distinct };
        } else {
            let new_in_lock = |new: u32| if units.start == 0 { new.into() } else { 0 };
            work.host_vertices = untransformed * vertices.locked.map_or(reuse.distinct, new_in_lock);
            let stride = screen_vertex_bytes(units.len());
            (work.agp_bytes, work.copied_bytes) = (stride * reuse.misses, stride * reuse.distinct);
        }
        work.agp_bytes += index_bytes;
        work.copied_bytes += draw.host_bytes + if vertices.resident { Bytes(0) } else { index_bytes };

        stats.agp.geometry += work.agp_bytes.0;
        stats.geometry.host_vertices += work.host_vertices;
        stats.geometry.chip_vertices += work.chip_vertices;
        stats.caches.vertex_misses += reuse.misses;
        stats.caches.vertex_hits += taken - reuse.misses;

        stats.agp.upload += draw.host_bytes.0;
        let commands = self.command_bytes * (1 + u64::from(driver.state_changes));
        stats.agp.commands += commands.0;
        stats.driver.calls += u64::from(driver.calls);
        stats.driver.state_changes += u64::from(driver.state_changes);
        work.agp_bytes += draw.host_bytes + commands;
        stats.agp.total += work.agp_bytes.0;
        work
    }
}
