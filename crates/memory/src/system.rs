//! The units of the memory system, wired together.

use crate::cache::{BlockCache, Ports, TextureCache};
use crate::client::Client;
use crate::controller::{BlockBytes, Controller};
use crate::dram::{Direction, Port};
use crate::layout::{Lines, SurfaceLayout};
use crate::residency::{Overflow, Residency, Slot, TexturePlace};
use crate::transfer;
use fillrate_activity::units::{Bytes, MemoryClocks};
use fillrate_activity::{
    Access, Block, Buffer, Footprint, PixelMask, Surface, SurfaceId, Texture, TextureId, Transfer,
};
use fillrate_chip::Chip;
use fillrate_counters::Stats;

/// Why the target is read and written, which decides the clients that pay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// For a draw.
    Draw,
    /// For a clear.
    Clear,
}

impl Purpose {
    /// For colour and for depth.
    fn ports(self) -> [Ports; 2] {
        use Client::*;
        match self {
            Self::Draw => [Ports { read: ColorRead, write: ColorWrite }, Ports { read: DepthRead, write: DepthWrite }],
            Self::Clear => [ColorClear, DepthClear].map(|client| Ports { read: client, write: client }),
        }
    }
}

/// The pixels of one block that move between memory and a tiler's tile.
#[derive(Clone, Copy, Debug, Default)]
pub struct TileTraffic {
    /// Colour that the tile starts from.
    pub color_loaded: PixelMask,
    /// Colour that it leaves.
    pub color_stored: PixelMask,
    /// Depth that an earlier scene had to store, and that this one loads.
    pub depth_carried: PixelMask,
}

/// One chip's video memory, with its controller and caches.
#[derive(Debug)]
pub struct Memory {
    controller: Controller,
    residency: Residency,
    color: BlockCache,
    depth: BlockCache,
    texture: TextureCache,
    /// The texture of each unit.
    units: Vec<Option<Slot>>,
    /// Static vertices take no room here: they are a stream past the end of memory, and this is how far it has come.
    geometry_offset: u64,
}

impl Memory {
    /// The empty memory of a valid chip that draws these lines. With `by_block`, it notes which block each byte was for.
    pub fn new(chip: &Chip, lines: Lines, by_block: bool) -> Self {
        let mut controller = Controller::new(chip);
        controller.by_block = by_block.then(Vec::new);
        let nothing = Surface {
            id: SurfaceId(0),
            width: 0,
            height: 0,
            samples: [1; 2],
            pixel_bytes: 4,
            depth: false,
            window: false,
            buffers: 1,
        };
        let (unbound, [color, depth]) =
            (SurfaceLayout::new(&nothing, true, lines, &chip.memory), Purpose::Draw.ports());
        Self {
            controller,
            residency: Residency::new(chip, lines),
            color: BlockCache::new(chip.cache.color_bytes, None, unbound, color),
            depth: BlockCache::new(
                chip.cache.depth_bytes,
                chip.hyperz.compression.enabled.then_some(chip.hyperz.compression.codec),
                unbound,
                depth,
            ),
            texture: TextureCache::new(chip),
            units: Vec::new(),
            geometry_offset: 0,
        }
    }

    /// Places a surface, evicting textures if need be.
    pub fn define_surface(&mut self, surface: &Surface) {
        self.residency.define_surface(surface, &mut self.controller.stats);
    }

    /// By how much the surfaces do not fit, if they do not.
    pub fn overflow(&self) -> Option<Overflow> {
        self.residency.overflow()
    }

    /// Frees a surface.
    pub fn delete_surface(&mut self, id: SurfaceId) {
        self.residency.delete_surface(id, &mut self.controller.stats);
    }

    /// The surface of this name.
    pub fn surface(&self, id: SurfaceId) -> Option<&Surface> {
        Some(&self.residency.surface(id)?.surface)
    }

    /// Adds a level to a texture, or replaces one.
    pub fn define_texture(&mut self, level: &Texture) {
        self.texture.clear();
        self.residency.define_texture(level);
    }

    /// Frees a texture.
    pub fn delete_texture(&mut self, id: TextureId) {
        self.residency.delete_texture(id);
    }

    /// Points the caches at a target. Returns the access without any surface that does not exist.
    pub fn bind_target(&mut self, access: Access, purpose: Purpose) -> Access {
        let [color_ports, depth_ports] = purpose.ports();
        let mut bind = |cache: &mut BlockCache, buffer: Option<Buffer>, ports| {
            cache.bind(&self.residency.layout(buffer?)?, ports, &mut self.controller);
            buffer
        };
        let color = bind(&mut self.color, access.color, color_ports);
        Access { color, depth: bind(&mut self.depth, access.depth, depth_ports), ..access }
    }

    /// The bytes of a pixel in the bound colour and depth surfaces.
    pub fn pixel_bytes(&self) -> [u32; 2] {
        [self.color.pixel_bytes(), self.depth.pixel_bytes()]
    }

    /// Gives each unit its texture, uploading those that can be made resident. Returns the worst of their places.
    pub fn bind_textures(&mut self, textures: &[TextureId]) -> TexturePlace {
        self.select_textures(textures);
        let places =
            self.units.iter().flatten().map(|&slot| self.residency.draw_with(slot, &self.units, &mut self.controller));
        places.max().unwrap_or(TexturePlace::Resident)
    }

    /// Gives each unit its texture, wherever that is now.
    pub fn select_textures(&mut self, textures: &[TextureId]) {
        self.units.clear();
        self.units.extend(textures.iter().map(|&id| self.residency.slot(id)));
    }

    /// Writes a block's `written` pixels to the bound colour surface, after reading those of `read`.
    #[inline(always)]
    pub fn color(&mut self, block: &Block, read: PixelMask) {
        self.color.access(block, read, block.written, &mut self.controller);
    }

    /// Writes a block's `depth_written` pixels to the bound depth surface, after reading those of `read`.
    #[inline(always)]
    pub fn depth(&mut self, block: &Block, read: PixelMask) {
        self.depth.access_depth(block, read, &mut self.controller);
    }

    /// Reads texels of a bound texture for a block.
    #[inline(always)]
    pub fn texels(&mut self, block: &Block, footprint: &Footprint) {
        if let Some(&Some(slot)) = self.units.get(usize::from(footprint.unit)) {
            self.texture.read(&mut self.residency.textures[slot], footprint, [block.x, block.y], &mut self.controller);
        }
    }

    /// Moves a block of a tiler's tile to and from the bound surfaces.
    pub fn tile(&mut self, block: [u16; 2], traffic: TileTraffic) {
        self.depth.bypass(block, Direction::Write, traffic.depth_carried, &mut self.controller);
        self.depth.bypass(block, Direction::Read, traffic.depth_carried, &mut self.controller);
        self.color.bypass(block, Direction::Read, traffic.color_loaded, &mut self.controller);
        self.color.bypass(block, Direction::Write, traffic.color_stored, &mut self.controller);
    }

    /// Writes the pixels of some blocks of a window's samples, which a tiler has averaged on the chip.
    pub fn store_resolved(&mut self, id: SurfaceId, blocks: impl Iterator<Item = [u16; 2]>) {
        if let Some(stored) = self.residency.surface(id) {
            transfer::store_resolved(stored, blocks, &mut self.controller);
        }
    }

    /// Writes to a tiler's buffer for the sorted scene, which lies at the start of memory.
    pub fn write_bins(&mut self, offset: Bytes, bytes: Bytes) {
        self.controller.stream(Port(Client::Geometry, Direction::Write), offset.0, bytes.0);
    }

    /// Reads from that buffer.
    pub fn read_bins(&mut self, offset: Bytes, bytes: Bytes) {
        self.controller.stream(Port(Client::Geometry, Direction::Read), offset.0, bytes.0);
    }

    /// Reads vertices from a static buffer.
    pub fn read_geometry(&mut self, Bytes(bytes): Bytes) {
        self.stream_geometry(Port(Client::Geometry, Direction::Read), bytes);
    }

    /// Writes static vertices or a palette from the host.
    pub fn upload_bytes(&mut self, Bytes(bytes): Bytes) {
        // More than all memory is a bad log, and would take for ever.
        let bytes = bytes.min(self.residency.size());
        self.controller.cross_agp(|agp| &mut agp.upload, bytes);
        self.stream_geometry(Port(Client::Upload, Direction::Write), bytes);
    }

    fn stream_geometry(&mut self, port: Port, bytes: u64) {
        self.controller.stream(port, self.residency.size() + self.geometry_offset, bytes);
        self.geometry_offset += bytes;
    }

    /// Moves a rectangle, once the caches are empty. Returns the bytes that arrive.
    pub fn transfer(&mut self, transfer: &Transfer) -> Bytes {
        self.flush();
        Bytes(transfer::transfer(transfer, &self.residency, &mut self.controller))
    }

    /// Averages a window's samples into the buffer that is shown, once the caches are empty. Returns the bytes read.
    pub fn resolve(&mut self, id: SurfaceId) -> Bytes {
        self.flush();
        Bytes(transfer::resolve(id, &self.residency, &mut self.controller).unwrap_or(0))
    }

    /// Empties the caches, and serves every waiting request.
    pub fn flush(&mut self) {
        self.depth.flush(&mut self.controller);
        self.color.flush(&mut self.controller);
        self.texture.clear();
        self.controller.drain();
    }

    /// Starts the next frame after a [`flush`](Self::flush). Only what lives where is remembered.
    pub fn next_frame(&mut self) {
        self.controller.reset();
        self.residency.next_frame();
        self.geometry_offset = 0;
    }

    /// The DRAM's work, without scan-out and refresh, and the bytes over AGP, since the last call.
    #[inline]
    pub fn take_work(&mut self) -> (MemoryClocks, Bytes) {
        self.controller.take_work()
    }

    /// The lines of texture that were missed and not prefetched since the last call.
    #[inline]
    pub fn take_late_lines(&mut self) -> u64 {
        std::mem::take(&mut self.texture.late_lines)
    }

    /// What has been counted since the last call.
    pub fn take_stats(&mut self) -> Stats {
        self.controller.take_stats()
    }

    /// The traffic of each block since the last call.
    pub fn take_block_bytes(&mut self) -> impl Iterator<Item = BlockBytes> + '_ {
        self.controller.by_block.iter_mut().flat_map(|by_block| by_block.drain(..))
    }
}
