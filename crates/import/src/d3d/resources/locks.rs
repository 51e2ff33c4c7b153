//! Locks, and the recorder's `memcpy` calls that say what the program wrote to them.

use super::plane::Rows;
use super::{Id, Part, Resource, Resources};
use crate::regions::Regions;
use crate::sink::Sink;
use fillrate_stream::{Command, Rect};
use rustc_hash::FxHashMap;

bitflags::bitflags! {
    /// `D3DLOCK_`
    #[derive(Clone, Copy)]
    pub struct LockFlags: u32 {
        const READ_ONLY = 0x10;
        const DISCARD = 0x2000;
        const NO_DIRTY_UPDATE = 0x8000;
    }
}

/// What a locked range of addresses stands for.
#[derive(Clone, Copy)]
enum Mapping {
    Buffer { offset: usize },
    Pixels { rect: Rect, pitch: usize, marks_dirty: bool },
}

#[derive(Default)]
struct Open {
    /// A buffer can be locked several times over, and stays so until as many unlocks.
    depth: u32,
    addresses: Vec<u64>,
    awaits_data: bool,
}

#[derive(Default)]
pub(super) struct Locks {
    regions: Regions<(Part, Mapping)>,
    open: FxHashMap<Part, Open>,
}

impl Locks {
    fn open(&mut self, part: Part, address: u64, length: usize, mapping: Mapping, flags: LockFlags) {
        let open = self.open.entry(part).or_default();
        open.depth = open.depth.saturating_add(1);
        open.addresses.push(address);
        open.awaits_data |= !flags.contains(LockFlags::READ_ONLY);
        self.regions.map(address, length as u64, (part, mapping));
    }

    pub(super) fn close(&mut self, part: Part) {
        for address in self.open.remove(&part).into_iter().flat_map(|open| open.addresses) {
            // The address may have gone to a later lock.
            if self.regions.find(address).is_some_and(|((owner, _), _)| *owner == part) {
                self.regions.unmap(address);
            }
        }
    }
}

impl Resources {
    /// `address` stands for byte `offset` of the buffer.
    pub fn lock_buffer(&mut self, id: Id, offset: usize, address: u64, flags: LockFlags) {
        if let Some(length) = self.buffer(id).map(|buffer| buffer.length.saturating_sub(offset)) {
            self.locks.open(id.into(), address, length, Mapping::Buffer { offset }, flags);
        }
    }

    /// `address` stands for the first pixel of `rect`, or of the whole surface.
    pub fn lock_pixels(
        &mut self,
        part: Part,
        rect: Option<Rect>,
        (address, pitch): (u64, usize),
        flags: LockFlags,
        sink: &mut Sink,
    ) {
        if let Some(Resource::Depth(_)) = self.get(part.id).filter(|_| !flags.contains(LockFlags::READ_ONLY)) {
            return sink.unsound("writing to a locked depth buffer is not supported; its contents stay as they were");
        }
        let Some(plane) = self.pixmap(part.id).and_then(|pixmap| pixmap.planes.get_mut(part.plane)) else { return };
        let rect = rect.map_or(plane.bounds(), |rect| rect.intersection(plane.bounds()));
        if !flags.contains(LockFlags::DISCARD) {
            plane.read_back(rect, sink);
        }
        let mapping = Mapping::Pixels { rect, pitch, marks_dirty: !flags.contains(LockFlags::NO_DIRTY_UPDATE) };
        // The recorder saves a rectangle in one piece, so only its first address is ever looked up.
        self.locks.open(part, address, 1, mapping, flags);
    }

    pub fn unlock(&mut self, part: Part, sink: &mut Sink) {
        let Some(open) = self.locks.open.get_mut(&part) else { return };
        open.depth -= 1;
        if open.depth == 0 {
            if open.awaits_data {
                sink.notice(
                    fillrate_stream::WarningKind::Approximate,
                    "the recording lacks what was written to a lock, as when several levels are locked at once",
                );
            }
            self.locks.close(part);
        }
    }

    /// The program wrote `data` at this address. Outside any lock, that is the recorder repeating itself.
    pub fn write(&mut self, address: u64, data: &[u8], sink: &mut Sink) {
        let Some((&(part, mapping), within)) = self.locks.regions.find(address) else { return };
        self.locks.open.entry(part).and_modify(|open| open.awaits_data = false);
        match (self.get_mut(part.id), mapping) {
            (Some(Resource::Buffer(buffer)), Mapping::Buffer { offset }) => {
                let stored = buffer.write(offset + within as usize, data);
                if buffer.resident {
                    sink.push(Command::UploadGeometry(stored as u64));
                }
            }
            (Some(Resource::Pixmap(pixmap)), Mapping::Pixels { rect, pitch, marks_dirty }) => {
                let is_whole = pixmap.write(part.plane, rect, Rows { data, pitch }, marks_dirty, sink);
                if !is_whole {
                    sink.unsound("a write to a locked surface is left out: the recording holds too little data for it");
                }
            }
            _ => {}
        }
    }
}
