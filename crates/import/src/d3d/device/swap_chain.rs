//! Back buffers, and showing them.

use crate::d3d::format::{DepthFormat, Format};
use crate::d3d::resources::{DepthSurface, Hold, Part, Pixmap, Pool, Resource, Resources, Shape};
use crate::error::{Limit, Problem, Result};
use crate::sink::Sink;
use fillrate_stream::*;

const SIDE: Limit = Limit { most: fillrate_frontend::MAX_SIDE as u64, what: "pixels on a side of a back buffer" };
/// The warning for a multisampled surface.
pub const MULTISAMPLING: &str =
    "multisampling is beyond the period, and is left out; record with antialiasing turned off";
const MAX_BUFFERS: usize = 3;

/// What a program asks of a swap chain.
#[derive(Clone, Copy)]
pub struct Presentation {
    /// Zero for the size of the window, which a recording does not hold.
    pub size: (u32, u32),
    pub format: u32,
    pub depth_format: Option<u32>,
    pub multisampled: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Size {
    Given,
    Assumed,
    /// From the viewports so far.
    Learnt,
}

pub struct SwapChain {
    presentation: Presentation,
    format: Format,
    window: Window,
    size: Size,
    /// The one that is drawn to, then those behind it, as far as the program has asked for them.
    buffers: Vec<Hold>,
    pub(super) depth: Option<Hold>,
    /// The buffers have yet to move up after a present.
    flipped: bool,
}

impl SwapChain {
    pub fn new(presentation: Presentation, resources: &mut Resources, sink: &mut Sink) -> Result<Self> {
        const X8R8G8B8: u32 = 22;
        // An unknown format stands for the desktop's.
        let code = Some(presentation.format).filter(|&code| code != 0).unwrap_or(X8R8G8B8);
        let format =
            Format::from_code(code).ok_or_else(|| Problem::damaged(format!("a back buffer of format {code}")))?;
        let depth_format = presentation.depth_format.and_then(DepthFormat::from_code);
        let mut window = Window::default()
            .with_color(resources.name(1))
            .with_color_format(format.as_target())
            .with_depth(depth_format.map(|_| resources.name(1)));
        window.depth_format = depth_format.map_or(window.depth_format, |format| format.stored_as);

        let (width, height) = presentation.size;
        SIDE.check(width.max(height).into())?;
        let size = if width.min(height) == 0 { Size::Assumed } else { Size::Given };
        if size == Size::Given {
            (window.width, window.height) = (width, height);
        } else {
            sink.notice(
                fillrate_stream::WarningKind::Approximate,
                "the recording lacks the size of the window; it is taken from the viewport, or else as 640x480",
            );
        }
        let mut placeholder = || resources.create(Resource::Unsupported("a back buffer"), None, sink);
        let (buffers, depth) = (vec![placeholder()?], depth_format.map(|_| placeholder()).transpose()?);
        let presentation = Presentation { format: code, ..presentation };
        let chain = Self { presentation, format, window, size, buffers, depth, flipped: false };
        chain.make_surfaces(resources, sink);
        Ok(chain)
    }

    /// Creates the window's surfaces at its current size.
    fn make_surfaces(&self, resources: &mut Resources, sink: &mut Sink) {
        let Window { width, height, color, depth, depth_format, .. } = self.window;
        sink.push(Command::Window(self.window.clone()));
        sink.push(Command::Target(Target::default().with_color(color).with_depth(depth)));
        let mut fill = |hold: &Hold, resource| resources.get_mut(hold.id()).map(|slot| *slot = resource);
        fill(&self.buffers[0], Resource::Pixmap(Pixmap::window(color, self.size(), self.format)));
        let format = self.presentation.depth_format.and_then(DepthFormat::from_code);
        if let (Some(hold), Some(id), Some(DepthFormat { stencil_mask, .. })) = (&self.depth, depth, format) {
            let surface =
                Surface::default().with_id(id).with_width(width).with_height(height).with_format(depth_format);
            fill(hold, Resource::Depth(DepthSurface { surface, stencil_mask }));
        }
    }

    pub fn size(&self) -> (u32, u32) {
        (self.window.width, self.window.height)
    }

    /// Grows a window of unknown size to at least this, and says whether that changed it.
    pub(super) fn learn_size(&mut self, width: u32, height: u32, resources: &mut Resources, sink: &mut Sink) -> bool {
        let least = match self.size {
            Size::Given => return false,
            Size::Assumed => (1, 1),
            Size::Learnt => self.size(),
        };
        let size = (width.clamp(least.0, SIDE.most as u32), height.clamp(least.1, SIDE.most as u32));
        self.size = Size::Learnt;
        let changed = size != self.size();
        if changed {
            (self.window.width, self.window.height) = size;
            self.make_surfaces(resources, sink);
        }
        changed
    }

    pub fn first_buffer(&self) -> Hold {
        self.buffers[0].clone()
    }

    pub fn buffer(&mut self, index: usize, resources: &mut Resources, sink: &mut Sink) -> Result<Option<Part>> {
        while self.buffers.len() <= index.min(MAX_BUFFERS - 1) {
            let buffer = resources.describe(Shape::surface(self.size()), self.presentation.format, Pool::Target, sink);
            self.buffers.push(resources.create(buffer, None, sink)?);
        }
        Ok(self.buffers.get(index).map(|buffer| buffer.id().into()))
    }

    pub fn present(&mut self, resources: &mut Resources, sink: &mut Sink) {
        if self.presentation.multisampled {
            sink.unsound(MULTISAMPLING);
        }
        self.settle(resources, sink);
        resources.sweep(sink);
        sink.push(Command::Present(Present::default().with_surface(Some(self.window.color))));
        self.flipped = true;
    }

    /// Moves each buffer's picture up by one. It waits for the next use, lest a recording end in a frame of its own.
    pub fn settle(&mut self, resources: &mut Resources, sink: &mut Sink) {
        if !std::mem::take(&mut self.flipped) {
            return;
        }
        let surface = |buffer: &Hold| Some(resources.pixmap(buffer.id())?.target(0, sink)?.0);
        let surfaces: Vec<_> = self.buffers.iter().filter_map(surface).collect();
        for pair in surfaces.windows(2) {
            let copy = CopyRect::default().with_from(Source::Surface(pair[1])).with_to(Destination::Surface(pair[0]));
            sink.push(Command::Copy(
                copy.with_rect(Rect::sized(self.window.width, self.window.height)).with_aliased(true),
            ));
        }
    }

    /// Charges for reading the picture on screen.
    pub fn read_front(&self, sink: &mut Sink) {
        let rect = Rect::sized(self.window.width, self.window.height);
        sink.push(Command::ReadBack(ReadBack::default().with_from(self.window.color).with_rect(rect)));
    }
}
