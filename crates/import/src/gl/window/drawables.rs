//! Windows and pbuffers, and the surfaces that stand for them.
//!
//! A window gets surfaces only once something uses it, so the probe windows that programs open first take no memory.

use crate::error::Limit;
use crate::gl::prelude::*;
use crate::sink::Sink;
use fillrate_stream::limits::MAX_SIDE;
use rustc_hash::FxHashMap;
use stream::{CopyRect, Destination, Rect, Source, Surface, SurfaceFormat, SurfaceId, Window};

const IN_USE: Limit = Limit { most: 64, what: "windows and pbuffers in use" };
/// For a recording that never says.
const ASSUMED_SIZE: (u32, u32) = (640, 480);

/// The surfaces of one drawable.
#[derive(Clone, Copy)]
pub struct Surfaces {
    /// The back buffer, or the only one.
    pub color: SurfaceId,
    pub depth: SurfaceId,
    /// It exists only once the program has drawn to it or copied from it.
    pub front: Option<SurfaceId>,
    pub size: (u32, u32),
}

impl Surfaces {
    /// What a flip does to the front buffer.
    pub fn show(&self, sink: &mut Sink) {
        let Some(front) = self.front else { return };
        let copy = CopyRect::default().with_from(Source::Surface(self.color)).with_to(Destination::Surface(front));
        sink.push(Command::Copy(copy.with_rect(Rect::sized(self.size.0, self.size.1)).with_aliased(true)));
    }
}

#[derive(Default)]
pub struct Drawable {
    size: Option<(u32, u32)>,
    off_screen: bool,
    pub swapped: bool,
    /// No context uses it, so a new drawable may take over its surfaces.
    abandoned: bool,
    surfaces: Option<Surfaces>,
}

impl Drawable {
    pub fn size(&self) -> (u32, u32) {
        self.size.unwrap_or(ASSUMED_SIZE)
    }

    /// Learns from a viewport, and says whether the size changed.
    pub fn infer_size(&mut self, viewport: Rect, exact: bool) -> bool {
        let (old, reach) = (self.size, (viewport.right().max(0) as u32, viewport.bottom().max(0) as u32));
        let possible = reach.0.min(reach.1) > 0 && reach.0.max(reach.1) <= MAX_SIDE && !self.off_screen;
        match old {
            _ if !possible => {}
            // One that is offset may simply overhang the window.
            Some(_) if (viewport.x, viewport.y) != (0, 0) => {}
            Some((width, height)) if !exact => self.size = Some((width.max(reach.0), height.max(reach.1))),
            _ => self.size = Some(reach),
        }
        self.size != old
    }

    fn create(&self, color: SurfaceId, depth: Option<SurfaceId>, sink: &mut Sink) {
        let (width, height) = self.size();
        if !self.off_screen {
            let window = Window::default().with_width(width).with_height(height);
            return sink.push(Command::Window(window.with_color(color).with_depth(depth)));
        }
        let surface =
            |id, format| Surface::default().with_id(id).with_width(width).with_height(height).with_format(format);
        sink.push(Command::Surface(surface(color, SurfaceFormat::Rgba8888)));
        depth.into_iter().for_each(|id| sink.push(Command::Surface(surface(id, SurfaceFormat::Depth24Stencil8))));
    }
}

#[derive(Default)]
pub struct Drawables {
    /// By handle.
    all: FxHashMap<u64, Drawable>,
    /// The handle of the drawable that has each set of three surface ids.
    owners: Vec<u64>,
}

impl Drawables {
    pub fn get(&mut self, handle: u64) -> &mut Drawable {
        self.all.entry(handle).or_default()
    }

    pub fn knows(&self, handle: u64) -> bool {
        self.all.contains_key(&handle)
    }

    pub fn create_pbuffer(&mut self, handle: u64, (width, height): (u32, u32)) {
        let drawable = self.get(handle);
        drawable.size = Some((width.clamp(1, MAX_SIDE), height.clamp(1, MAX_SIDE)));
        drawable.off_screen = true;
    }

    pub fn abandon(&mut self, handle: u64) {
        self.get(handle).abandoned = true;
    }

    /// Notes that a context uses it, and says whether it has surfaces.
    pub fn adopt(&mut self, handle: u64) -> bool {
        let drawable = self.get(handle);
        drawable.abandoned = false;
        drawable.surfaces.is_some()
    }

    /// Its surfaces, which are made or resized if need be.
    pub fn surfaces(&mut self, handle: u64, with_front: bool, sink: &mut Sink) -> Outcome<Surfaces> {
        let mut surfaces = match self.get(handle).surfaces {
            Some(surfaces) => surfaces,
            None => self.allot(handle, sink)?,
        };
        let drawable = self.get(handle);
        if surfaces.size != drawable.size() {
            surfaces.size = drawable.size();
            drawable.create(surfaces.color, Some(surfaces.depth), sink);
            surfaces.front.into_iter().for_each(|front| drawable.create(front, None, sink));
        }
        if with_front && surfaces.front.is_none() {
            drawable.create(*surfaces.front.insert(SurfaceId(surfaces.color.0 + 2)), None, sink);
            if drawable.swapped {
                surfaces.show(sink);
            }
        }
        Ok(*drawable.surfaces.insert(surfaces))
    }

    /// Names for surfaces that do not exist yet.
    fn allot(&mut self, handle: u64, sink: &mut Sink) -> Outcome<Surfaces> {
        let index = match self.owners.iter().position(|owner| self.all[owner].abandoned) {
            Some(index) => {
                let former = std::mem::replace(&mut self.owners[index], handle);
                let front = self.get(former).surfaces.take().and_then(|surfaces| surfaces.front);
                front.into_iter().for_each(|front| sink.push(Command::DeleteSurface(front)));
                index
            }
            None => {
                self.owners.push(handle);
                IN_USE.check(self.owners.len() as u64)? - 1
            }
        };
        let first = 3 * index as u32;
        Ok(Surfaces { color: SurfaceId(first), depth: SurfaceId(first + 1), front: None, size: (0, 0) })
    }
}
