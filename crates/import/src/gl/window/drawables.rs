//! Windows and pbuffers, and the surfaces that stand for them.
//!
//! A window gets surfaces only once something uses it, so the probe windows that programs open first take no memory.

use super::config::{Configs, Visual};
use crate::error::Limit;
use crate::gl::prelude::*;
use crate::sink::Sink;
use fillrate_stream::limits::MAX_SIDE;
use rustc_hash::FxHashMap;
use stream::{Clear, Surface, SurfaceFormat, SurfaceId, WarningKind, Window};

const IN_USE: Limit = Limit { most: 64, what: "windows and pbuffers in use" };
/// For a recording that sets no viewport.
const ASSUMED_SIZE: (u32, u32) = (640, 480);
/// Colour, depth and front.
const IDS_PER_DRAWABLE: u32 = 3;

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Buffers: u8 {
        const FRONT = 1;
        const BACK = 2;
    }
}

impl Default for Buffers {
    fn default() -> Self {
        Self::BACK
    }
}

/// The surfaces of one drawable.
#[derive(Clone, Copy)]
pub struct Surfaces {
    /// The back buffer, or the only one.
    pub color: SurfaceId,
    /// Holds stencil too.
    pub depth: Option<SurfaceId>,
    /// Only a double-buffered window has one.
    pub front: Option<SurfaceId>,
    pub size: (u32, u32),
    pub visual: Visual,
    off_screen: bool,
}

impl Surfaces {
    /// The surface that takes colour while `buffers` are chosen. For both, that is the back buffer.
    pub fn color_of(&self, buffers: Buffers) -> SurfaceId {
        self.front.filter(|_| buffers == Buffers::FRONT).unwrap_or(self.color)
    }

    fn layout(&self) -> impl PartialEq + use<> {
        (self.visual.color_format, self.visual.depth_format(), self.front, self.off_screen)
    }

    /// `old_height` is that of the surfaces that are being resized, if they are.
    fn create(&self, old_height: Option<u32>, sink: &mut Sink) {
        let ((width, height), color_format) = (self.size, self.visual.color_format);
        let depth_format = self.visual.depth_format().unwrap_or(SurfaceFormat::Depth16);
        if self.off_screen {
            let surface = Surface::default().with_width(width).with_height(height);
            for (id, format) in [(self.color, color_format)].into_iter().chain(self.depth.zip(Some(depth_format))) {
                sink.push(Command::Surface(surface.clone().with_id(id).with_format(format)));
            }
            return;
        }
        let window = Window::default().with_width(width).with_height(height).with_samples(self.visual.samples);
        let window = window.with_color(self.color).with_color_format(color_format);
        let window = window.with_depth(self.depth).with_depth_format(depth_format);
        let window = window.with_front(self.front).with_buffers(1 + u8::from(self.front.is_some()));
        // OpenGL counts from the bottom left, so that corner stays in place.
        sink.push(Command::Window(window.with_keep(old_height.map(|old| [0, height as i32 - old as i32]))));
    }

    fn delete(&self, sink: &mut Sink) {
        self.depth.into_iter().chain([self.color]).for_each(|id| sink.push(Command::DeleteSurface(id)));
    }
}

/// A call that ends a frame.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FrameEnd {
    Swap,
    Terminator,
    Flush,
}

/// What has reached a drawable since its last frame ended.
#[derive(Default)]
pub struct FrameSoFar {
    /// The buffers that were cleared or drawn to; `None` while the frame is empty.
    pub painted: Option<Buffers>,
    pub has_draws: bool,
    /// The latest clears, with rectangles that count from the bottom.
    pub clears: Vec<(Buffers, Clear)>,
}

#[derive(Default)]
pub struct Drawable {
    pub size: Option<(u32, u32)>,
    /// The size is only that of a viewport that nothing was drawn through.
    pub size_is_provisional: bool,
    pub off_screen: bool,
    /// The handle of its configuration: its own if it was created with one, or else that of its context.
    pub config: u64,
    has_own_config: bool,
    /// EGL chooses these two for each surface, whatever its configuration.
    pub single_buffered: bool,
    pub preserves_back_buffer: bool,
    pub frame: FrameSoFar,
    pub last_frame_end: Option<FrameEnd>,
    /// The serial number of the last context that drew to it.
    user: u64,
    /// It is destroyed, or taken to be, and its surfaces are to be freed.
    abandoned: bool,
    surfaces: Option<Surfaces>,
}

impl Drawable {
    pub fn size(&self) -> (u32, u32) {
        self.size.unwrap_or(ASSUMED_SIZE)
    }

    pub fn make_pbuffer(&mut self, (width, height): (u32, u32)) {
        self.size = Some((width.clamp(1, MAX_SIDE), height.clamp(1, MAX_SIDE)));
        self.off_screen = true;
    }
}

#[derive(Default)]
pub struct Drawables {
    /// By handle.
    all: FxHashMap<u64, Drawable>,
    /// The handle of the drawable that has each set of surface ids, if one has.
    owners: Vec<Option<u64>>,
    /// Whether a context has ever been made current on a window.
    pub has_window: bool,
}

impl Drawables {
    pub fn get(&mut self, handle: u64) -> &mut Drawable {
        self.all.entry(handle).or_default()
    }

    pub fn knows(&self, handle: u64) -> bool {
        self.all.contains_key(&handle)
    }

    /// A new drawable. It takes over the surfaces of an earlier one with the same handle.
    pub fn create(&mut self, handle: u64, config: u64) -> &mut Drawable {
        let drawable = self.get(handle);
        *drawable = Drawable { surfaces: drawable.surfaces, ..Drawable::default() };
        self.set_config(handle, config)
    }

    pub fn set_config(&mut self, handle: u64, config: u64) -> &mut Drawable {
        let drawable = self.get(handle);
        (drawable.config, drawable.has_own_config) = (config, true);
        drawable
    }

    /// Notes that the context with this serial number and configuration uses it, and says whether it has surfaces.
    pub fn attach(&mut self, handle: u64, context: u64, config: u64) -> bool {
        self.has_window |= handle != 0 && !self.get(handle).off_screen;
        let drawable = self.get(handle);
        (drawable.abandoned, drawable.user) = (false, context);
        if !drawable.has_own_config {
            drawable.config = config;
        }
        drawable.surfaces.is_some()
    }

    pub fn abandon(&mut self, handle: u64) {
        self.get(handle).abandoned = true;
    }

    /// A recording does not show when X or Windows destroys a window, so one goes with the last context that drew to it.
    pub fn abandon_windows_of(&mut self, context: u64, is_in_use: impl Fn(u64) -> bool) {
        for handle in self.owners.iter().flatten().filter(|&&handle| !is_in_use(handle)) {
            let window = self.all.get_mut(handle).filter(|drawable| drawable.user == context && !drawable.off_screen);
            window.into_iter().for_each(|window| window.abandoned = true);
        }
    }

    /// Frees the surfaces of abandoned drawables, except those that are still `current`.
    pub fn free_abandoned(&mut self, current: [u64; 2], sink: &mut Sink) {
        for owner in &mut self.owners {
            let drawable =
                owner.filter(|handle| !current.contains(handle)).and_then(|handle| self.all.get_mut(&handle));
            if let Some(drawable) = drawable.filter(|drawable| drawable.abandoned) {
                drawable.surfaces.take().into_iter().for_each(|surfaces| surfaces.delete(sink));
                (drawable.frame, *owner) = Default::default();
            }
        }
    }

    /// Its surfaces, which are made, resized or given new formats if need be.
    pub fn surfaces(&mut self, handle: u64, configs: &mut Configs, sink: &mut Sink) -> GlResult<Surfaces> {
        let old = self.get(handle).surfaces;
        let color = old.map_or_else(|| self.allocate_ids(handle), |old| Ok(old.color))?;
        let drawable = self.get(handle);
        // A new format loses the pixels, so it waits for the next frame.
        let kept = old.filter(|_| drawable.frame.painted.is_some()).map(|old| old.visual);
        let visual = kept.unwrap_or_else(|| configs.get(drawable.config).visual());
        let has_front = visual.double_buffered && !drawable.single_buffered && !drawable.off_screen;
        let new = Surfaces {
            color,
            depth: visual.depth_format().map(|_| SurfaceId(color.0 + 1)),
            front: has_front.then_some(SurfaceId(color.0 + 2)),
            size: drawable.size(),
            visual,
            off_screen: drawable.off_screen,
        };
        match old {
            Some(old) if old.layout() == new.layout() && old.size == new.size => {}
            Some(old) if old.layout() == new.layout() => new.create(Some(old.size.1), sink),
            _ => {
                old.into_iter().for_each(|old| old.delete(sink));
                new.create(None, sink);
                if let Some(sizes) = visual.assumed_sizes() {
                    let message = format!("the recording does not say which buffers the program got; assuming {sizes}");
                    sink.notice(WarningKind::Assumed, message);
                }
            }
        }
        Ok(*drawable.surfaces.insert(new))
    }

    /// Reserves a set of surface ids, and gives the first.
    fn allocate_ids(&mut self, handle: u64) -> GlResult<SurfaceId> {
        let index = self.owners.iter().position(Option::is_none).unwrap_or(self.owners.len());
        self.owners.resize(IN_USE.check(self.owners.len().max(index + 1) as u64)?, None);
        self.owners[index] = Some(handle);
        Ok(SurfaceId(IDS_PER_DRAWABLE * index as u32))
    }
}
