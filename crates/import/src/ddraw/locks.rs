//! Locks of surfaces, and GDI's drawing on them.

use super::description::Description;
use super::{DirectDraw, surfaces};
use crate::apitrace::{Call, Value};
use crate::com::{resource, values};
use crate::d3d::format::Format;
use crate::d3d::resources::{Access, NO_PALETTE, Part, Raw, Rows};
use crate::error::Result;
use fillrate_stream::{Rect, WarningKind};

const OLD_RECORDER: &str = "the recording lacks what the program wrote to its textures, surfaces and vertex buffers, which \
    apitrace 13 and earlier do not keep; record again with a build from December 2025 or later";

/// From `DDLOCK_` flags. Programs seldom say that they only write, so only a lock for reading alone is charged for reading.
pub fn access(flags: Value) -> Access {
    const READONLY: u32 = 0x10;
    const DISCARDCONTENTS: u32 = 0x2000;
    let reads = flags.u32() & READONLY != 0;
    Access { reads, writes: !reads, discards: flags.u32() & DISCARDCONTENTS != 0, marks_dirty: true }
}

impl DirectDraw {
    pub(super) fn lock(&mut self, call: &Call) -> Result<()> {
        self.learn_from(call, Description(call.arg(2)))?;
        let Some(this) = self.part(call, 0) else { return Ok(()) };
        let (access, rect) = (access(call.arg(3)), values::rect(call.arg(1)));
        let rect = if access.writes { self.begin_writing(this, rect)? } else { self.locate(this.id, rect) };
        // A compressed surface gives its whole length in place of a pitch.
        let width = self.resources.bounds(this).map_or(0, |bounds| bounds.width);
        let compressed =
            self.resources.pixmap(this.id).map(|pixmap| pixmap.format()).filter(|format| format.block().1 > 1);
        let pitch = compressed.map_or(call.arg(2).member("lPitch").u32() as usize, |format| format.extent(width, 1).0);
        self.resources.lock_pixels(this, rect, (call.arg(2).member("lpSurface").u64(), pitch), access, &mut self.sink);
        Ok(())
    }

    /// A program that writes straight to the screen, and neither flips nor blits, ends a frame by starting the next.
    fn begin_writing(&mut self, this: Part, rect: Option<Rect>) -> Result<Option<Rect>> {
        let flips = self.resources.pixmap(this.id).is_some_and(|pixmap| !pixmap.attached.behind.is_empty());
        if !flips && self.display.primary(this.id).is_some_and(|primary| primary.is_written) {
            self.show(this.id);
        }
        self.display.primary(this.id).into_iter().for_each(|primary| primary.is_written = true);
        self.aim(this.id, rect)
    }

    pub(super) fn memcpy(&mut self, call: &Call) {
        self.has_lock_data = true;
        resource::memcpy(&mut self.resources, call, &mut self.sink);
    }

    pub(super) fn unlock(&mut self, call: &Call) {
        let Some(this) = self.resources.find(call.arg(0).u64()) else { return };
        match self.resources.unlock(this) {
            true if self.has_lock_data => {
                let message =
                    "the recording lacks what was written to a lock, as when two rectangles are locked at once";
                self.sink.notice(WarningKind::Approximate, message);
            }
            true => {
                self.sink.unsound(OLD_RECORDER);
                self.resources.lose(this, OLD_RECORDER);
            }
            false => surfaces::flush(this.id, &mut self.resources, &mut self.sink),
        }
    }

    pub(super) fn get_dc(&mut self, call: &Call) {
        if let Some(this) = self.part(call, 0) {
            self.resources.wait_for(this, Rect::default(), &mut self.sink);
            self.gdi.insert(values::output(call.arg(1)), this);
        }
    }

    pub(super) fn release_dc(&mut self, call: &Call) {
        if self.gdi.remove(&call.arg(1).u64()).is_some() {
            let message = "the recording lacks whatever GDI drew on a surface, such as text; only the ddraw branch of \
                CkNoSFeRaTU's apitrace records that";
            self.sink.notice(WarningKind::Approximate, message);
        }
    }

    /// The fork's own `bitblt`, which holds a whole surface as a bitmap of its depth, from the bottom row up.
    pub(super) fn take_gdi_picture(&mut self, call: &Call) {
        let Some(&part) = self.gdi.get(&call.arg(0).u64()) else { return };
        let Some(image) = self.read_bitmap(part, call.arg(1).bytes().unwrap_or_default()) else { return };
        let access = Access { reads: false, writes: true, discards: false, marks_dirty: true };
        self.resources.take_pixels(part, image.bounds(), &image, access, &mut self.sink);
        surfaces::flush(part.id, &mut self.resources, &mut self.sink);
        self.gdi.remove(&call.arg(0).u64());
    }

    fn read_bitmap(&mut self, part: Part, data: &[u8]) -> Option<Raw> {
        const X1R5G5B5: u32 = 24;
        let (Rect { width, height, .. }, format) =
            (self.resources.bounds(part)?, self.resources.pixmap(part.id)?.format());
        let bytes = format.pixel_bytes()?;
        let pitch = (width as usize * bytes).next_multiple_of(4);
        let data = data.get(..pitch * height as usize)?.rchunks(pitch).collect::<Vec<_>>().concat();
        let own = if bytes == 2 { Format::from_code(X1R5G5B5)? } else { format };
        Raw::from_rows(own, (width, height), Rows { data: &data, pitch })?.convert(format, &NO_PALETTE)
    }
}
