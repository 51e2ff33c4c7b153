//! The units of the memory system, wired together.

use crate::cache::{BlockCache, Ports, TextureCache};
use crate::controller::Controller;
use crate::dram::{Direction, Port};
use crate::layout::SurfaceLayout;
use crate::residency::{Residency, Slot};
use crate::{BlockBytes, Client, Overflow, Traffic, transfer};
use fillrate_activity::{Access, Block, Buffer, Footprint, PixelMask, Surface, Texture, Transfer};
use fillrate_chip::Chip;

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

/// A card's video memory, with its controller and the chip's caches.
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
    /// The empty memory of a valid chip. With `ledger`, it notes which block each byte was for.
    pub fn new(chip: &Chip, ledger: bool) -> Self {
        let mut controller = Controller::new(&chip.memory);
        controller.ledger = ledger.then(Vec::new);
        let nothing = Surface { id: 0, width: 0, height: 0, pixel_bytes: 4, depth: false, window: false, buffers: 1 };
        let (unbound, [color, depth]) = (SurfaceLayout::new(&nothing, true, &chip.memory), Purpose::Draw.ports());
        Self {
            controller,
            residency: Residency::new(chip),
            color: BlockCache::new(chip.cache.color_bytes, false, unbound, color),
            depth: BlockCache::new(chip.cache.depth_bytes, chip.hyperz.compression.enabled, unbound, depth),
            texture: TextureCache::new(&chip.cache),
            units: Vec::new(),
            geometry_offset: 0,
        }
    }

    /// Places a surface, evicting textures if need be.
    pub fn define_surface(&mut self, surface: &Surface) {
        self.residency.define_surface(surface, &mut self.controller.traffic);
    }

    /// By how much the surfaces do not fit, if they do not.
    pub fn overflow(&self) -> Option<Overflow> {
        self.residency.overflow()
    }

    /// Frees a surface.
    pub fn delete_surface(&mut self, id: u32) {
        self.residency.delete_surface(id, &mut self.controller.traffic);
    }

    /// The surface of this name.
    pub fn surface(&self, id: u32) -> Option<&Surface> {
        Some(&self.residency.surface(id)?.surface)
    }

    /// Adds a level to a texture, or replaces one.
    pub fn define_texture(&mut self, level: &Texture) {
        self.texture.clear();
        self.residency.define_texture(level);
    }

    /// Frees a texture.
    pub fn delete_texture(&mut self, id: u32) {
        self.residency.delete_texture(id);
    }

    /// Turns the caches to a target. Returns the access without any surface that does not exist.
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

    /// Gives each unit its texture, uploading those that can be made resident. Returns whether they all are.
    pub fn bind_textures(&mut self, textures: &[u32]) -> bool {
        self.units.clear();
        self.units.extend(textures.iter().map(|&id| self.residency.slot(id)));
        let absent = self.units.iter().flatten().filter(|&&slot| !self.residency.draw_with(slot, &mut self.controller));
        absent.count() == 0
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

    /// Reads vertices from a static buffer.
    pub fn read_geometry(&mut self, bytes: u64) {
        self.stream_geometry(Port(Client::Geometry, Direction::Read), bytes);
    }

    /// Writes static vertices or a palette from the host.
    pub fn upload_bytes(&mut self, bytes: u64) {
        // More than all memory is a bad log, and would take for ever.
        let bytes = bytes.min(self.residency.size());
        self.controller.traffic.agp_upload += bytes;
        self.stream_geometry(Port(Client::Upload, Direction::Write), bytes);
    }

    fn stream_geometry(&mut self, port: Port, bytes: u64) {
        self.controller.stream(port, self.residency.size() + self.geometry_offset, bytes);
        self.geometry_offset += bytes;
    }

    /// Moves a rectangle, once the caches are empty. Returns the bytes that arrive.
    pub fn transfer(&mut self, transfer: &Transfer) -> u64 {
        self.flush();
        transfer::transfer(transfer, &self.residency, &mut self.controller)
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

    /// Memory clocks of work in this frame, without scan-out and refresh.
    #[inline(always)]
    pub fn clocks(&self) -> u64 {
        self.controller.clocks()
    }

    /// The counters since they were last taken.
    #[inline(always)]
    pub fn traffic(&self) -> &Traffic {
        &self.controller.traffic
    }

    /// Takes the counters.
    pub fn take_traffic(&mut self) -> Traffic {
        std::mem::take(&mut self.controller.traffic)
    }

    /// Takes the entries of the ledger.
    pub fn take_ledger(&mut self) -> impl Iterator<Item = BlockBytes> + '_ {
        self.controller.ledger.iter_mut().flat_map(|ledger| ledger.drain(..))
    }
}
