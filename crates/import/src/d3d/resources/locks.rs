//! Locks, and the recorder's `memcpy` calls that say what the program wrote to them.

use super::raw::{Raw, Rows};
use super::{Id, Part, Resource, Resources};
use crate::d3d::format;
use crate::regions::Regions;
use crate::sink::Sink;
use crate::texels::little_endian;
use fillrate_stream::{Command, PixelData, Rect};
use rustc_hash::FxHashMap;

/// What a program means to do with a lock.
#[derive(Clone, Copy)]
pub struct Access {
    /// It is charged for reading what it locks. Otherwise it only waits for the card.
    pub reads: bool,
    pub writes: bool,
    /// It keeps nothing of what was there, and so need not wait.
    pub discards: bool,
    pub marks_dirty: bool,
}

/// What a locked range of addresses stands for.
#[derive(Clone, Copy)]
enum Mapping {
    Buffer { offset: usize },
    Pixels { rect: Rect, pitch: usize, access: Access },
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
    fn open(&mut self, part: Part, address: u64, length: usize, mapping: Mapping, access: Access) {
        let open = self.open.entry(part).or_default();
        open.depth = open.depth.saturating_add(1);
        open.addresses.push(address);
        open.awaits_data |= access.writes;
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
    pub fn lock_buffer(&mut self, id: Id, offset: usize, address: u64, access: Access) {
        if let Some(length) = self.buffer(id).map(|buffer| buffer.length.saturating_sub(offset)) {
            self.locks.open(id.into(), address, length, Mapping::Buffer { offset }, access);
        }
    }

    /// `address` stands for the first pixel of `rect`, or of the whole surface.
    pub fn lock_pixels(
        &mut self,
        part: Part,
        rect: Option<Rect>,
        (address, pitch): (u64, usize),
        access: Access,
        sink: &mut Sink,
    ) {
        let Some(bounds) = self.bounds(part) else { return };
        let rect = rect.map_or(bounds, |rect| rect.intersection(bounds));
        if !access.discards {
            self.wait_for(part, if access.reads { rect } else { Rect::default() }, sink);
        }
        // The recorder saves a rectangle in one piece, so only its first address is ever looked up.
        self.locks.open(part, address, 1, Mapping::Pixels { rect, pitch, access }, access);
    }

    /// If a surface is on the card, the host waits until that is idle, and reads these pixels.
    pub fn wait_for(&mut self, part: Part, rect: Rect, sink: &mut Sink) {
        self.settle(sink);
        match self.plane(part) {
            Some(plane) => plane.read_back(rect, sink),
            None => self.read_back_depth(part.id, rect, sink),
        }
    }

    /// Says whether the recording lacks what the program wrote.
    pub fn unlock(&mut self, part: Part) -> bool {
        let Some(open) = self.locks.open.get_mut(&part) else { return false };
        open.depth -= 1;
        let is_lost = open.depth == 0 && open.awaits_data;
        if open.depth == 0 {
            self.locks.close(part);
        }
        is_lost
    }

    /// The program wrote `data` at this address. Outside any lock, that is the recorder repeating itself.
    pub fn write(&mut self, address: u64, data: &[u8], sink: &mut Sink) {
        let Some((&(part, mapping), within)) = self.locks.regions.find(address) else { return };
        self.locks.open.entry(part).and_modify(|open| open.awaits_data = false);
        let written = match (self.get_mut(part.id), mapping) {
            (Some(Resource::Buffer(buffer)), Mapping::Buffer { offset }) => {
                let stored = buffer.write(offset + within as usize, data);
                if buffer.resident {
                    sink.push(Command::UploadGeometry(stored as u64));
                }
                return;
            }
            (_, Mapping::Pixels { rect, .. }) if rect.is_empty() => return,
            (Some(Resource::Depth(depth)), Mapping::Pixels { access, .. }) if depth.drawn && !access.discards => {
                return sink
                    .unsound("what a program writes amid drawn depths cannot be told from them, and is left out");
            }
            (Some(Resource::Depth(_)), Mapping::Pixels { rect, pitch, .. }) => {
                self.take_depths(part.id, rect, Rows { data, pitch }, sink)
            }
            (_, Mapping::Pixels { rect, pitch, access }) => self
                .plane(part)
                .and_then(|plane| {
                    let rect = plane.aligned(rect);
                    Some((rect, Raw::from_rows(plane.format(), (rect.width, rect.height), Rows { data, pitch })?))
                })
                .map(|(rect, image)| self.take_pixels(part, rect, &image, access, sink)),
            _ => return,
        };
        if written.is_none() {
            sink.unsound("a write to a locked surface is left out: the recording holds too little data for it");
        }
    }

    /// Takes what a rectangle of a surface held when the program had finished with it.
    pub fn take_pixels(&mut self, part: Part, rect: Rect, image: &Raw, access: Access, sink: &mut Sink) {
        let Some(plane) = self.plane(part) else { return };
        if access.discards {
            plane.write(rect, image, sink)
        } else {
            plane.merge(rect, image, sink)
        }
        self.pixmap(part.id).into_iter().for_each(|pixmap| pixmap.changed(part.plane, rect, access.marks_dirty));
    }

    fn take_depths(&mut self, id: Id, rect: Rect, from: Rows, sink: &mut Sink) -> Option<()> {
        let format = self.depth(id)?.format;
        let rows = format::rows(from.data, from.pitch, rect.width as usize * format.bytes, rect.height as usize)?;
        let depth = |bytes| (format.depth(little_endian(bytes)) * f64::from(u32::MAX)) as u32;
        let values = rows.flat_map(|row| row.chunks(format.bytes)).map(depth).collect();
        self.write_depth(id, PixelData::Values { width: rect.width, values }, rect, rect, sink)
    }
}
