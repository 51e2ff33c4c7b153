//! What lives in video memory, and where: the work of the driver's memory manager.
//!
//! Surfaces always get their room. A texture gets what is left, and may displace those that were drawn with in neither
//! this frame nor the last. Failing that, it stays with the host and is read over AGP; or, if the chip cannot do that, it
//! displaces any texture but those of its own draw.

mod heap;

use crate::client::Client;
use crate::controller::{Controller, POOL_SPAN};
use crate::dram::{Direction, Port};
use crate::layout::{Lines, SurfaceLayout, TextureLayout};
use fillrate_activity::{Buffer, Surface, SurfaceId, Texture, TextureId};
use fillrate_chip::{Antialiasing, Chip};
use fillrate_counters::Stats;
use heap::Heap;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

/// The surfaces need more than there is. They are costed as if they fitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overflow {
    /// The bytes of all surfaces, with all their buffers.
    pub needed: u64,
    /// The bytes of video memory.
    pub size: u64,
}

/// Where a draw finds a texture, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TexturePlace {
    /// In video memory.
    Resident,
    /// With the host, where the program put it.
    Agp,
    /// In video memory, in place of one that is still in use.
    Swapped,
    /// With the host.
    Host,
    /// With the host, from where the chip cannot read it. It is costed as if it could.
    OutOfReach,
}

/// The textures that must not be evicted.
#[derive(Clone, Copy, Debug)]
enum Spare<'a> {
    None,
    /// Those that were drawn with in this frame or the last.
    InUse,
    These(&'a [Option<Slot>]),
}

#[derive(Debug)]
pub(crate) struct StoredSurface {
    pub(crate) surface: Surface,
    /// That of its first buffer. The others follow.
    pub(crate) layout: SurfaceLayout,
    /// A window whose samples are resolved has one buffer of them, and then its own buffers with this layout.
    pub(crate) resolved: Option<SurfaceLayout>,
    room: Range<u64>,
}

#[derive(Debug, Default)]
pub(crate) struct StoredTexture {
    pub(crate) layout: TextureLayout,
    /// None while only the host has it.
    pub(crate) address: Option<u64>,
    /// The program placed it in the host's memory for good.
    agp: bool,
    last_drawn: Option<u64>,
}

/// The place of a texture in [`Residency::textures`].
pub(crate) type Slot = usize;

#[derive(Debug)]
pub(crate) struct Residency {
    memory: fillrate_chip::Memory,
    /// HyperZ keeps a depth block's bytes together, whatever `memory.tiled` says.
    depth_in_blocks: bool,
    /// Scan-out cannot average samples, so they are resolved first.
    resolves: bool,
    line_bytes: u32,
    lines: Lines,
    agp_texturing: bool,
    /// Depth and samples stay on the chip, and take no room.
    is_tiler: bool,
    heap: Heap,
    /// The texture units' own memories, if they have them. The driver is taken to fill them evenly.
    texture_heap: Option<Heap>,
    surfaces: FxHashMap<SurfaceId, StoredSurface>,
    /// The room that all surfaces take, or would take, with that of a tiler's sorted scene.
    surface_bytes: u64,
    /// How many of them found none, and were given addresses past the end of memory.
    outside: usize,
    pub(crate) textures: Vec<StoredTexture>,
    slots: FxHashMap<TextureId, Slot>,
    vacant: Vec<Slot>,
    frame: u64,
    /// The resident textures, by the frame that last drew with them.
    resident: BTreeSet<(Option<u64>, Reverse<Slot>)>,
}

impl Residency {
    pub(crate) fn new(chip: &Chip, lines: Lines) -> Self {
        let texture_bytes = u64::from(chip.texture_memories() * chip.memory.texture_mb) << 20;
        Self {
            memory: chip.memory.clone(),
            depth_in_blocks: chip.hyperz.compression.enabled || chip.hyperz.fast_clear.enabled,
            resolves: chip.fsaa.method != Antialiasing::Jittered,
            line_bytes: chip.cache.texture_line_bytes,
            lines,
            agp_texturing: chip.agp.texturing,
            is_tiler: chip.tiler.enabled,
            heap: Heap::new(chip.bin_bytes()..u64::from(chip.memory.size_mb) << 20),
            texture_heap: (texture_bytes > 0).then(|| Heap::new(POOL_SPAN..POOL_SPAN + texture_bytes)),
            surfaces: FxHashMap::default(),
            surface_bytes: chip.bin_bytes(),
            outside: 0,
            textures: Vec::new(),
            slots: FxHashMap::default(),
            vacant: Vec::new(),
            frame: 0,
            resident: BTreeSet::new(),
        }
    }

    /// The bytes of video memory.
    pub(crate) fn size(&self) -> u64 {
        u64::from(self.memory.size_mb) << 20
    }

    pub(crate) fn line_bytes(&self) -> u32 {
        self.line_bytes
    }

    pub(crate) fn surface(&self, id: SurfaceId) -> Option<&StoredSurface> {
        self.surfaces.get(&id)
    }

    pub(crate) fn slot(&self, texture: TextureId) -> Option<Slot> {
        self.slots.get(&texture).copied()
    }

    /// Where one of a surface's buffers lies. A single-buffered window's front is its back.
    pub(crate) fn layout(&self, buffer: Buffer) -> Option<SurfaceLayout> {
        let StoredSurface { surface, mut layout, resolved, .. } = *self.surfaces.get(&buffer.surface)?;
        layout.address += if buffer.front && surface.buffers > 1 && resolved.is_none() { layout.bytes } else { 0 };
        Some(layout)
    }

    /// By how much the surfaces do not fit, if they do not.
    pub(crate) fn overflow(&self) -> Option<Overflow> {
        (self.outside > 0).then(|| Overflow { needed: self.surface_bytes, size: self.size() })
    }

    pub(crate) fn define_surface(&mut self, surface: &Surface, stats: &mut Stats) {
        self.delete_surface(surface.id, stats);
        self.place(surface, stats);
        self.repack(stats);
    }

    pub(crate) fn delete_surface(&mut self, id: SurfaceId, stats: &mut Stats) {
        self.unplace(id);
        self.repack(stats);
    }

    fn place(&mut self, surface: &Surface, stats: &mut Stats) {
        let tiled = self.memory.tiled || surface.depth && self.depth_in_blocks;
        let mut layout = SurfaceLayout::new(surface, tiled, self.lines, &self.memory);
        // Colour starts in the first bank and depth half-way round, so that the two seldom fight over a bank.
        let (banks, page_bytes) = (u64::from(self.memory.banks), u64::from(self.memory.page_bytes));
        let skew = if surface.depth { banks / 2 * page_bytes } else { 0 };
        let alignment = banks * page_bytes;
        let is_resolved = self.resolves && !surface.depth && surface.samples != [1; 2];
        let resolved = is_resolved.then(|| SurfaceLayout::new(&surface.resolved(), tiled, self.lines, &self.memory));
        let on_chip = self.is_tiler && (surface.depth || is_resolved);
        let drawn_bytes = if on_chip { 0 } else { layout.bytes };
        let (samples_bytes, buffer_bytes) = resolved.map_or((0, drawn_bytes), |shown| (drawn_bytes, shown.bytes));
        let bytes =
            (skew + samples_bytes + u64::from(surface.buffers) * buffer_bytes.max(1)).next_multiple_of(alignment);

        let found = match self.texture_heap {
            Some(_) => self.heap.allocate(bytes, alignment),
            None => self.make_room(bytes, alignment, Spare::None, stats),
        };
        let start = found.unwrap_or((self.size() + self.surface_bytes).next_multiple_of(alignment));
        layout.address = start + skew;
        let resolved = resolved.map(|shown| shown.at(layout.address + samples_bytes));
        self.surface_bytes += bytes;
        self.outside += usize::from(found.is_none());
        self.surfaces
            .insert(surface.id, StoredSurface { surface: *surface, layout, resolved, room: start..start + bytes });
        tracing::debug!(id = surface.id.0, layout.address, bytes, fits = found.is_some(), "placed a surface");
    }

    fn unplace(&mut self, id: SurfaceId) -> Option<Surface> {
        let StoredSurface { surface, room, .. } = self.surfaces.remove(&id)?;
        self.surface_bytes -= room.end - room.start;
        if room.end <= self.size() {
            self.heap.free(room);
        } else {
            self.outside -= 1;
        }
        Some(surface)
    }

    /// Places all surfaces afresh, if only the holes between them keep one out of video memory.
    fn repack(&mut self, stats: &mut Stats) {
        if self.outside == 0 || self.surface_bytes > self.size() {
            return;
        }
        while self.texture_heap.is_none() && self.evict(Spare::None, stats) {}
        let mut ids: Vec<_> = self.surfaces.keys().copied().collect();
        ids.sort_unstable();
        let surfaces: Vec<_> = ids.into_iter().filter_map(|id| self.unplace(id)).collect();
        surfaces.iter().for_each(|surface| self.place(surface, stats));
    }

    /// A new texture goes to video memory if there is room without evicting another.
    pub(crate) fn define_texture(&mut self, level: &Texture) {
        let slot = *self.slots.entry(level.level.texture).or_insert_with(|| {
            self.vacant.pop().unwrap_or_else(|| {
                self.textures.push(StoredTexture::default());
                self.textures.len() - 1
            })
        });
        let belongs_here = self.release(slot) || self.textures[slot].layout.lines() == 0;
        let texture = &mut self.textures[slot];
        texture.layout.define(level, self.line_bytes);
        texture.agp = level.agp && self.agp_texturing;
        if belongs_here && !texture.agp {
            let (bytes, alignment) = (self.texture_bytes(slot), self.line_bytes.into());
            let address = self.texture_heap().allocate(bytes, alignment);
            self.admit(slot, address);
        }
    }

    pub(crate) fn delete_texture(&mut self, id: TextureId) {
        if let Some(slot) = self.slots.remove(&id) {
            self.release(slot);
            self.textures[slot] = StoredTexture::default();
            self.vacant.push(slot);
        }
    }

    /// Readies one of a draw's textures, uploading it if room can be made.
    pub(crate) fn draw_with(&mut self, slot: Slot, draw: &[Option<Slot>], controller: &mut Controller) -> TexturePlace {
        let (texture, now) = (&mut self.textures[slot], Some(self.frame));
        if texture.agp {
            return TexturePlace::Agp;
        }
        let last_drawn = std::mem::replace(&mut texture.last_drawn, now);
        if texture.address.is_some() {
            if last_drawn != now {
                self.resident.remove(&(last_drawn, Reverse(slot)));
                self.resident.insert((now, Reverse(slot)));
            }
            TexturePlace::Resident
        } else if last_drawn != now && self.upload(slot, Spare::InUse, controller) {
            TexturePlace::Resident
        } else if self.agp_texturing {
            TexturePlace::Host
        } else if self.upload(slot, Spare::These(draw), controller) {
            TexturePlace::Swapped
        } else {
            TexturePlace::OutOfReach
        }
    }

    /// Brings a texture from the host. Returns whether there was room for it.
    fn upload(&mut self, slot: Slot, spare: Spare<'_>, controller: &mut Controller) -> bool {
        let bytes = self.texture_bytes(slot);
        let address = self.make_room(bytes, self.line_bytes.into(), spare, &mut controller.stats);
        if let Some(address) = address {
            controller.stream(Port(Client::Upload, Direction::Write), address, bytes);
            controller.cross_agp(|agp| &mut agp.upload, bytes);
        }
        tracing::trace!(slot, bytes, address, "a draw needs a texture from the host");
        self.admit(slot, address);
        address.is_some()
    }

    pub(crate) fn next_frame(&mut self) {
        self.frame += 1;
    }

    fn texture_heap(&mut self) -> &mut Heap {
        self.texture_heap.as_mut().unwrap_or(&mut self.heap)
    }

    fn texture_bytes(&self, slot: Slot) -> u64 {
        u64::from(self.textures[slot].layout.lines()) * u64::from(self.line_bytes)
    }

    /// Puts a texture into video memory, if it was given an address.
    fn admit(&mut self, slot: Slot, address: Option<u64>) {
        self.textures[slot].address = address;
        self.resident.extend(address.map(|_| (self.textures[slot].last_drawn, Reverse(slot))));
    }

    /// Takes a texture out of video memory. Returns whether it was there.
    fn release(&mut self, slot: Slot) -> bool {
        self.resident.remove(&(self.textures[slot].last_drawn, Reverse(slot)));
        let bytes = self.texture_bytes(slot);
        self.textures[slot].address.take().map(|address| self.texture_heap().free(address..address + bytes)).is_some()
    }

    /// Allocates where the textures lie, evicting them as needed.
    fn make_room(&mut self, bytes: u64, alignment: u64, spare: Spare<'_>, stats: &mut Stats) -> Option<u64> {
        loop {
            let address = self.texture_heap().allocate(bytes, alignment);
            if address.is_some() || bytes > self.texture_heap().size() || !self.evict(spare, stats) {
                return address;
            }
        }
    }

    /// Evicts the longest unused texture that is not to be spared, if there is one.
    fn evict(&mut self, spare: Spare<'_>, stats: &mut Stats) -> bool {
        let mut oldest_first = self.resident.iter().map(|&(last_drawn, Reverse(slot))| (last_drawn, slot));
        let victim = match spare {
            Spare::None => oldest_first.next(),
            Spare::InUse => {
                oldest_first.next().filter(|&(last_drawn, _)| last_drawn < Some(self.frame.saturating_sub(1)))
            }
            Spare::These(slots) => oldest_first.find(|&(_, slot)| !slots.contains(&Some(slot))),
        };
        let evicted = victim.is_some_and(|(_, slot)| self.release(slot));
        stats.residency.evictions += u64::from(evicted);
        evicted
    }
}
