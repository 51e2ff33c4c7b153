//! Buffers, textures and surfaces, and how long they live.
//!
//! A recorded address is only a key, and is soon used again. A resource lives until the program has let go of it, by a
//! last `Release` or by its address going to another, and no device or state block has a [`Hold`] on it.

mod blit;
mod buffer;
mod changes;
mod depth;
mod locks;
mod palette;
mod pixmap;
mod plane;
mod raw;
mod transfer;

pub use blit::Blit;
pub use buffer::{Buffer, Contents};
pub use depth::DepthSurface;
pub use locks::Access;
pub use palette::RecordedPalette;
pub use pixmap::{Keys, Pixmap, Pool, Shape};
pub use plane::NO_PALETTE;
pub use raw::{Raw, Rows};

use super::format::{Format, PixelFormat};
use crate::error::{Problem, Result};
use crate::sink::Sink;
use fillrate_stream::{Command, Rect, SurfaceId};
use locks::Locks;
use plane::Plane;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// Counted for each resource besides its contents.
const OVERHEAD_BYTES: u64 = 4096;

/// Names a resource. It is never used again, and later ones are greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(u64);

/// Keeps a resource alive.
#[derive(Clone)]
pub struct Hold(Arc<Id>);

impl Hold {
    pub fn id(&self) -> Id {
        *self.0
    }
}

/// A surface: a resource, and which of its planes. Buffers and lone surfaces have just plane 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Part {
    pub id: Id,
    pub plane: usize,
}

impl From<Id> for Part {
    fn from(id: Id) -> Self {
        Self { id, plane: 0 }
    }
}

pub enum Resource {
    Buffer(Buffer),
    Pixmap(Pixmap),
    Depth(DepthSurface),
    Palette(Box<RecordedPalette>),
    /// Something that cannot be replayed, as a warning names it.
    Unsupported(&'static str),
}

impl Resource {
    fn host_bytes(&self) -> u64 {
        OVERHEAD_BYTES
            + match self {
                Self::Buffer(buffer) => buffer.length as u64,
                Self::Pixmap(pixmap) => pixmap.host_bytes(),
                Self::Depth(_) | Self::Palette(_) | Self::Unsupported(_) => 0,
            }
    }
}

struct Entry {
    resource: Resource,
    hold: Hold,
    bytes: u64,
    /// The addresses by which the program owns it, until it lets go: in DirectDraw, one for each interface.
    owners: FxHashSet<u64>,
}

pub struct Resources {
    entries: FxHashMap<Id, Entry>,
    addresses: FxHashMap<u64, Part>,
    /// Without an owner, but perhaps still held.
    orphans: Vec<Id>,
    locks: Locks,
    /// Pictures that have yet to move from one surface to another.
    moves: Vec<[Id; 2]>,
    /// The colour surface that was last made a target.
    pub last_target: Option<Part>,
    created: u64,
    /// Names given to the stream's surfaces and textures.
    names: u32,
    bytes: u64,
    memory_limit: u64,
}

impl Resources {
    pub fn new(memory_limit: u64) -> Self {
        Self {
            entries: FxHashMap::default(),
            addresses: FxHashMap::default(),
            orphans: Vec::new(),
            locks: Locks::default(),
            moves: Vec::new(),
            last_target: None,
            created: 0,
            names: 0,
            bytes: 0,
            memory_limit,
        }
    }

    /// The first of `count` unused names for the stream's surfaces or textures.
    pub fn name(&mut self, count: u32) -> SurfaceId {
        let first = self.names;
        self.names = first.wrapping_add(count);
        SurfaceId(first)
    }

    /// Adds a resource that the program owns at an address, or that lives only while it is held.
    pub fn create(&mut self, resource: Resource, owner: Option<u64>, sink: &mut Sink) -> Result<Hold> {
        let hold = Hold(Arc::new(Id(self.created)));
        self.created += 1;
        match owner {
            Some(address) => self.bind(address, hold.id().into(), sink),
            None => self.orphans.push(hold.id()),
        }
        let bytes = resource.host_bytes();
        self.charge(bytes, sink)?;
        self.entries
            .insert(hold.id(), Entry { resource, hold: hold.clone(), bytes, owners: owner.into_iter().collect() });
        Ok(hold)
    }

    fn charge(&mut self, bytes: u64, sink: &mut Sink) -> Result<()> {
        if self.bytes + bytes > self.memory_limit {
            self.sweep(sink);
        }
        self.bytes += bytes;
        if self.bytes > self.memory_limit { Err(Problem::Memory(self.memory_limit).into()) } else { Ok(()) }
    }

    /// Gives a surface another size or format, which was not known before. It loses its pixels if that changes it.
    pub fn reshape(&mut self, id: Id, size: Option<(u32, u32)>, format: Option<Format>, sink: &mut Sink) -> Result<()> {
        let Some(old) = self.pixmap(id) else { return Ok(()) };
        let (shape, format) =
            (Shape { size: size.unwrap_or(old.shape().size), ..old.shape() }, format.unwrap_or(old.format()));
        if (shape.size, format) == (old.shape().size, old.format()) || !shape.is_within_limits() {
            return Ok(());
        }
        old.vacate(sink);
        let (pool, attached) = (old.pool, std::mem::take(&mut old.attached));
        let mut resource = self.describe(shape, Some(PixelFormat::Color(format)), pool);
        if let Resource::Pixmap(pixmap) = &mut resource {
            pixmap.attached = attached;
        }
        self.replace(id, resource, sink)
    }

    /// Puts another resource in the place of one, and tells the stream nothing.
    pub fn replace(&mut self, id: Id, resource: Resource, sink: &mut Sink) -> Result<()> {
        let Some(entry) = self.entries.get_mut(&id) else { return Ok(()) };
        let bytes = resource.host_bytes();
        self.bytes -= std::mem::replace(&mut entry.bytes, bytes);
        entry.resource = resource;
        self.locks.close(id.into());
        self.charge(bytes, sink)
    }

    /// Notes a further address of the object at `this`, which keeps it alive if `this` does.
    pub fn alias(&mut self, this: u64, address: u64, sink: &mut Sink) {
        let Some(part) = self.find(this) else { return };
        self.bind(address, part, sink);
        if let Some(entry) = self.entries.get_mut(&part.id).filter(|entry| entry.owners.contains(&this)) {
            entry.owners.insert(address);
        }
    }

    /// Notes the address that a getter gave. Whatever had it before is gone.
    pub fn bind(&mut self, address: u64, part: Part, sink: &mut Sink) {
        if self.find(address) != Some(part) {
            self.release(address, sink);
            self.addresses.insert(address, part);
        }
    }

    /// The program has dropped its last reference to the object at this address.
    pub fn release(&mut self, address: u64, sink: &mut Sink) {
        let Some(Part { id, .. }) = self.find(address) else { return };
        if self.entries.get_mut(&id).is_some_and(|entry| entry.owners.remove(&address) && entry.owners.is_empty()) {
            self.disown(id, sink);
        }
    }

    /// The program can no longer use a resource, whatever references it has.
    pub fn disown(&mut self, id: Id, sink: &mut Sink) {
        self.entries.entry(id).and_modify(|entry| entry.owners.clear());
        if !self.free(id, sink) {
            self.orphans.push(id);
        }
    }

    /// The program has got a reference back, from a device that held on to what it had released.
    pub fn reclaim(&mut self, address: u64) {
        if let Some(entry) = self.find(address).and_then(|part| self.entries.get_mut(&part.id)) {
            entry.owners.extend(entry.owners.is_empty().then_some(address));
        }
    }

    /// Frees what has neither an owner nor a hold.
    pub fn sweep(&mut self, sink: &mut Sink) {
        let mut orphans = std::mem::take(&mut self.orphans);
        // A flip chain holds its back buffers, and they hold a depth buffer: each round may free more.
        let mut count = usize::MAX;
        while orphans.len() < std::mem::replace(&mut count, orphans.len()) {
            orphans.retain(|&id| {
                self.entries.get(&id).is_some_and(|entry| entry.owners.is_empty()) && !self.free(id, sink)
            });
        }
        self.orphans = orphans;
    }

    /// Frees a resource unless it is held, and says whether it did.
    fn free(&mut self, id: Id, sink: &mut Sink) -> bool {
        if self.entries.get(&id).is_some_and(|entry| Arc::strong_count(&entry.hold.0) > 1) {
            return false;
        }
        if let Some(entry) = self.entries.remove(&id) {
            self.bytes -= entry.bytes;
            self.locks.close(id.into());
            match entry.resource {
                Resource::Pixmap(mut pixmap) => pixmap.vacate(sink),
                Resource::Depth(mut depth) if depth.exists => {
                    let surface = depth.surface(sink);
                    sink.push(Command::DeleteSurface(surface));
                }
                _ => {}
            }
        }
        true
    }

    pub fn find(&self, address: u64) -> Option<Part> {
        self.addresses.get(&address).copied()
    }

    pub fn hold(&self, id: Id) -> Option<Hold> {
        self.entries.get(&id).map(|entry| entry.hold.clone())
    }

    pub fn get(&self, id: Id) -> Option<&Resource> {
        self.entries.get(&id).map(|entry| &entry.resource)
    }

    pub fn get_mut(&mut self, id: Id) -> Option<&mut Resource> {
        self.entries.get_mut(&id).map(|entry| &mut entry.resource)
    }

    pub fn buffer(&self, id: Id) -> Option<&Buffer> {
        if let Resource::Buffer(buffer) = self.get(id)? { Some(buffer) } else { None }
    }

    pub fn pixmap(&mut self, id: Id) -> Option<&mut Pixmap> {
        if let Resource::Pixmap(pixmap) = self.get_mut(id)? { Some(pixmap) } else { None }
    }

    fn plane(&mut self, part: Part) -> Option<&mut Plane> {
        self.pixmap(part.id)?.planes.get_mut(part.plane)
    }

    /// All pixels of a surface of colour or depth.
    pub fn bounds(&mut self, part: Part) -> Option<Rect> {
        self.plane(part).map(|plane| plane.bounds()).or_else(|| Some(self.depth(part.id)?.bounds()))
    }

    /// Notes that the recording lacks a surface's pixels. Each use of them gives this warning.
    pub fn lose(&mut self, part: Part, message: &'static str) {
        self.plane(part).into_iter().for_each(|plane| plane.lost = Some(message));
    }

    /// The driver forgets its copies of managed textures, and sends them again when they are next used.
    pub fn evict_managed(&mut self) {
        for entry in self.entries.values_mut() {
            if let Resource::Pixmap(pixmap) = &mut entry.resource {
                pixmap.evict();
            }
        }
    }
}
