//! The creation of surfaces and palettes, what is attached to them, and `Load`.

use super::DirectDraw;
use super::description::{Caps, Description, color_key};
use super::display::Primary;
use crate::apitrace::Call;
use crate::com::part;
use crate::com::values::{self, index};
use crate::d3d::format::PixelFormat;
use crate::d3d::resources::{Hold, Id, Part, Pool, RecordedPalette, Resource, Resources, Shape};
use crate::error::{Limit, Result};
use crate::sink::Sink;
use fillrate_stream::{Rect, WarningKind};

const BACK_BUFFERS: Limit = Limit { most: 16, what: "back buffers in a flip chain" };

const OWN_MEMORY: &str = "a surface lies in the program's own memory, whose pixels apitrace does not record";

impl DirectDraw {
    pub(super) fn create_surface(&mut self, call: &Call) -> Result<()> {
        let (description, mode) = (Description(call.arg(1)), self.display.mode());
        let caps = description.caps();
        let size = description.size().filter(|_| !caps.contains(Caps::PRIMARY)).unwrap_or(mode.size);
        let shape = Shape { size, levels: description.levels(), cube: caps.contains(Caps::CUBE_MAP) };
        let format =
            if description.has_format() { description.format() } else { Some(PixelFormat::Color(mode.format)) };
        // There is one primary at a time.
        if let Some(old) = self.display.primary.take_if(|_| caps.contains(Caps::PRIMARY)) {
            self.resources.disown(old.id, &mut self.sink);
            self.resources.sweep(&mut self.sink);
        }
        let pool = self.pool(caps, shape);
        let back_buffers = BACK_BUFFERS.check(description.back_buffers().into())?;
        let mut chain: Vec<Hold> = Vec::new();
        for owner in [Some(values::output(call.arg(2)))].into_iter().chain(std::iter::repeat_n(None, back_buffers)) {
            let mut resource = self.resources.describe(shape, format, pool);
            if let Resource::Pixmap(pixmap) = &mut resource {
                (pixmap.attached.keys, pixmap.attached.front) = (description.keys(), chain.first().map(Hold::id));
            }
            let hold = self.resources.create(resource, owner, &mut self.sink)?;
            if !description.has_format() {
                self.display.follow(hold.id());
            }
            chain.push(hold);
        }
        let id = chain.remove(0).id();
        if description.has_own_memory() {
            self.resources.lose(id.into(), OWN_MEMORY);
        }
        if caps.contains(Caps::PRIMARY) {
            let window = (back_buffers == 0 && !self.display.is_full_screen()).then_some(Rect::sized(size.0, size.1));
            self.display.primary = Some(Primary { id, window, is_written: false });
        } else if pool == Pool::Window {
            self.display.back_buffer = Some(id);
        }
        if let Some(pixmap) = self.resources.pixmap(id) {
            pixmap.attached.behind = chain;
        }
        Ok(())
    }

    /// A surface that a device can draw to is on the card even if the program asks for system memory.
    fn pool(&mut self, caps: Caps, shape: Shape) -> Pool {
        match () {
            _ if caps.contains(Caps::PRIMARY) => Pool::Window,
            _ if caps.contains(Caps::DEVICE_3D) && !caps.contains(Caps::TEXTURE) && self.is_back_buffer(shape) => {
                Pool::Window
            }
            _ if caps.intersects(Caps::MANAGED) => Pool::Managed,
            _ if caps.contains(Caps::DEVICE_3D) => Pool::Target,
            _ if caps.contains(Caps::SYSTEM_MEMORY) => Pool::System,
            _ if caps.contains(Caps::NON_LOCAL_VIDEO_MEMORY) => Pool::Agp,
            _ if caps.contains(Caps::TEXTURE) => Pool::Video,
            _ => Pool::Target,
        }
    }

    /// Whether an off-screen target holds the program's picture, and not some smaller view.
    fn is_back_buffer(&mut self, shape: Shape) -> bool {
        let (width, height) = shape.size;
        let primary =
            self.display.primary.as_ref().filter(|primary| primary.window.is_none()).map(|primary| primary.id);
        let flips =
            primary.and_then(|id| self.resources.pixmap(id)).is_some_and(|pixmap| !pixmap.attached.behind.is_empty());
        let rival = if flips { primary } else { self.display.back_buffer };
        rival
            .and_then(|id| self.resources.bounds(id.into()))
            .is_none_or(|rival| width >= rival.width && height >= rival.height)
    }

    /// It points a surface in system memory at other memory of the program's own.
    pub(super) fn set_surface_desc(&mut self, call: &Call) -> Result<()> {
        let (Some(this), description) = (self.part(call, 0), Description(call.arg(1))) else { return Ok(()) };
        let format = description
            .format()
            .and_then(|format| if let PixelFormat::Color(format) = format { Some(format) } else { None });
        self.resources.reshape(this.id, description.size(), format, &mut self.sink)?;
        self.resources.lose(this, OWN_MEMORY);
        Ok(())
    }

    pub(super) fn create_palette(&mut self, call: &Call) -> Result<()> {
        const ALPHA: u32 = 0x400;
        let mut palette = RecordedPalette::new(call.arg(1).u32() & ALPHA != 0);
        palette.set(0, values::palette_entries(call.arg(2)));
        let resource = Resource::Palette(Box::new(palette));
        self.resources.create(resource, Some(values::output(call.arg(3))), &mut self.sink).map(drop)
    }
}

/// `GetEntries` serves as well as `SetEntries`, and shows what the recording lacks of a new palette.
pub fn set_palette_entries(resources: &mut Resources, call: &Call, sink: &mut Sink) {
    if let Some(palette) = part(call.arg(0), resources, sink).and_then(|this| resources.palette(this.id)) {
        palette.set(index(call, 2), values::palette_entries(call.arg(4)).take(index(call, 3)));
    }
}

pub fn set_palette(resources: &mut Resources, call: &Call, sink: &mut Sink) {
    let palette = part(call.arg(1), resources, sink).map(|part| part.id).filter(|&id| resources.palette(id).is_some());
    let palette = palette.and_then(|id| resources.hold(id));
    if let Some(pixmap) = part(call.arg(0), resources, sink).and_then(|this| resources.pixmap(this.id)) {
        pixmap.attached.palette = palette;
    }
}

pub fn set_color_key(resources: &mut Resources, call: &Call, sink: &mut Sink) {
    const DESTINATION: u32 = 0x2;
    const SOURCE: u32 = 0x8;
    let this = part(call.arg(0), resources, sink).filter(|this| this.plane == 0);
    let Some(keys) = this.and_then(|this| resources.pixmap(this.id)).map(|pixmap| &mut pixmap.attached.keys) else {
        return;
    };
    for (flag, key) in [(SOURCE, &mut keys.source), (DESTINATION, &mut keys.destination)] {
        if call.arg(1).u32() & flag != 0 {
            *key = color_key(call.arg(2));
        }
    }
}

pub fn attach(resources: &mut Resources, call: &Call, sink: &mut Sink) {
    let [Some(this), Some(other)] = [0, 1].map(|argument| part(call.arg(argument), resources, sink)) else { return };
    let hold = resources.hold(other.id);
    if let Some(depth) = resources.depth(other.id) {
        depth.partner = Some(this);
        resources.pixmap(this.id).into_iter().for_each(|pixmap| pixmap.attached.depth.clone_from(&hold));
    } else if !join_chain(this.id, other.id, resources) {
        sink.notice(WarningKind::Approximate, "a mip level that is attached by hand is left out");
    }
}

/// Makes a lone surface the last back buffer of another of its size.
fn join_chain(front: Id, back: Id, resources: &mut Resources) -> bool {
    let (hold, fits) = (resources.hold(back), resources.bounds(front.into()) == resources.bounds(back.into()));
    let has_room = resources.pixmap(front).is_some_and(|front| {
        front.attached.front.is_none() && (front.attached.behind.len() as u64) < BACK_BUFFERS.most
    });
    let lone =
        resources.pixmap(back).map(|back| &mut back.attached).filter(|it| it.behind.is_empty() && it.front.is_none());
    let Some(attached) = lone.filter(|_| fits && has_room && front != back) else { return false };
    attached.front = Some(front);
    resources.pixmap(front).into_iter().for_each(|front| front.attached.behind.extend(hold.clone()));
    true
}

pub fn detach(resources: &mut Resources, call: &Call, sink: &mut Sink) {
    let [this, other] = [0, 2].map(|argument| part(call.arg(argument), resources, sink));
    if let Some(pixmap) = this.and_then(|this| resources.pixmap(this.id)) {
        pixmap.attached.depth.take_if(|depth| other.is_none_or(|other| other.id == depth.id()));
    }
}

/// The surfaces that come with another get their addresses only from here.
pub fn get_attached(resources: &mut Resources, call: &Call, sink: &mut Sink) {
    let address = values::output(call.arg(2));
    let Some(this) = part(call.arg(0), resources, sink) else { return };
    if let Some(found) = attached(this, Caps::of(call.arg(1)), resources) {
        resources.bind(address, found, sink);
    }
}

fn attached(this: Part, caps: Caps, resources: &mut Resources) -> Option<Part> {
    let pixmap = resources.pixmap(this.id)?;
    if caps.contains(Caps::Z_BUFFER) {
        return Some(pixmap.attached.depth.as_ref()?.id().into());
    }
    let (face, level) = pixmap.locate(this.plane);
    if let Some(other) = caps.face().filter(|&other| other != face) {
        return Some(Part { plane: pixmap.plane(other, 0)?, ..this });
    }
    if let Some(plane) = pixmap.plane(face, level + 1) {
        return Some(Part { plane, ..this });
    }
    // The buffers of a flip chain form a ring.
    let front = pixmap.attached.front.unwrap_or(this.id);
    let behind = resources.pixmap(front)?.attached.behind.iter().map(Hold::id);
    Some([front].into_iter().chain(behind).skip_while(|&id| id != this.id).nth(1).unwrap_or(front).into())
}

/// `IDirect3DDevice7::Load`
pub fn load_rect(resources: &mut Resources, call: &Call, sink: &mut Sink) {
    let [Some(to), Some(from)] = [1, 3].map(|argument| part(call.arg(argument), resources, sink)) else { return };
    let faces = (call.arg(5).u32() >> 10) & 0x3f;
    let (rect, point) = (values::rect(call.arg(4)), values::integers(call.arg(2)));
    load(resources, (from.id, rect), (to.id, point), if faces == 0 { u32::MAX } else { faces }, sink);
}

/// `IDirect3DTexture2::Load`
pub fn load_texture(resources: &mut Resources, call: &Call, sink: &mut Sink) {
    let [Some(to), Some(from)] = [0, 1].map(|argument| part(call.arg(argument), resources, sink)) else { return };
    load(resources, (from.id, None), (to.id, [0, 0]), u32::MAX, sink);
}

/// Copies every level, with the palette and the colour key.
fn load(resources: &mut Resources, from: (Id, Option<Rect>), to: (Id, [i32; 2]), faces: u32, sink: &mut Sink) {
    let Some((keys, palette)) = resources.pixmap(from.0).map(|it| (it.attached.keys, it.attached.palette.clone()))
    else {
        return;
    };
    if let (Some(colors), Some(own)) = (resources.palette_of(from.0).cloned(), resources.palette_of(to.0)) {
        *own = colors;
    }
    if let Some(attached) = resources.pixmap(to.0).map(|pixmap| &mut pixmap.attached) {
        attached.keys.source = keys.source.or(attached.keys.source);
        attached.palette = attached.palette.take().or(palette);
    }
    resources.load(from, to, faces, sink);
    flush(to.0, resources, sink);
}

/// A texture that the program has placed in video memory gets its texels there at once.
pub fn flush(id: Id, resources: &mut Resources, sink: &mut Sink) {
    resources
        .pixmap(id)
        .filter(|pixmap| pixmap.pool == Pool::Video)
        .into_iter()
        .for_each(|pixmap| pixmap.preload(sink));
}
