//! Back buffers, and showing them.

use crate::d3d::depth_format::DepthFormat;
use crate::d3d::format::{Format, PixelFormat};
use crate::d3d::resources::{DepthSurface, Hold, Part, Pixmap, Pool, Resource, Resources, Shape};
use crate::error::{Limit, Problem, Result};
use crate::sink::Sink;
use fillrate_stream::*;

const SIDE: Limit = Limit { most: fillrate_stream::limits::MAX_SIDE as u64, what: "pixels on a side of a back buffer" };
const MAX_BUFFERS: usize = 3;

/// What a program asks of a swap chain.
#[derive(Clone, Copy)]
pub struct Presentation {
    /// Zero for the size of the window, which a recording does not hold.
    pub size: (u32, u32),
    pub format: u32,
    pub depth_format: Option<u32>,
    /// In each pixel.
    pub samples: u8,
    pub back_buffers: u32,
    /// Pictures reach the screen by a copy, not by a flip.
    pub copies: bool,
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
    pub depth: Option<Hold>,
    front: Hold,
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
            .with_depth(depth_format.map(|_| resources.name(1)))
            .with_samples(presentation.samples)
            .with_front(Some(resources.name(1)))
            .with_buffers(1 + presentation.back_buffers.clamp(1, MAX_BUFFERS as u32) as u8);
        window.depth_format = depth_format.map_or(window.depth_format, DepthFormat::stored_as);

        let (width, height) = presentation.size;
        SIDE.check(width.max(height).into())?;
        let size = if width.min(height) == 0 { Size::Assumed } else { Size::Given };
        if size == Size::Given {
            (window.width, window.height) = (width, height);
        }
        let mut placeholder = || resources.create(Resource::Unsupported("a back buffer"), None, sink);
        let (buffers, depth) = (vec![placeholder()?], depth_format.map(|_| placeholder()).transpose()?);
        let front = placeholder()?;
        let chain = Self { presentation, format, window, size, buffers, depth, front };
        chain.make_surfaces(resources, sink)?;
        Ok(chain)
    }

    /// Creates the window's surfaces at its current size.
    fn make_surfaces(&self, resources: &mut Resources, sink: &mut Sink) -> Result<()> {
        let Window { width, height, color, depth, front, .. } = self.window;
        sink.push(Command::Window(self.window.clone()));
        sink.push(Command::Target(Target::default().with_color(color).with_depth(depth)));
        let mut fill = |hold: &Hold, resource| resources.replace(hold.id(), resource, sink);
        fill(&self.buffers[0], Resource::Pixmap(Pixmap::window(color, self.size(), self.format)))?;
        fill(&self.front, Resource::Pixmap(Pixmap::window(front.unwrap_or(color), self.size(), self.format)))?;
        let format = self.presentation.depth_format.and_then(DepthFormat::from_code);
        if let (Some(hold), Some(id), Some(format)) = (&self.depth, depth, format) {
            fill(hold, Resource::Depth(DepthSurface::new(id, (width, height), format, true)))?;
        }
        Ok(())
    }

    pub fn size(&self) -> (u32, u32) {
        (self.window.width, self.window.height)
    }

    /// Grows a window of unknown size to at least this, and says whether that changed it.
    pub fn learn_size(&mut self, width: u32, height: u32, resources: &mut Resources, sink: &mut Sink) -> Result<bool> {
        let least = match self.size {
            Size::Given => return Ok(false),
            Size::Assumed => (1, 1),
            Size::Learnt => self.size(),
        };
        self.size = Size::Learnt;
        self.resize((width.max(least.0), height.max(least.1)), resources, sink)
    }

    /// Takes the size of one of its own surfaces as the window's, and says whether that changed it.
    pub fn learn_surface(
        &mut self,
        surface: Part,
        size: (u32, u32),
        resources: &mut Resources,
        sink: &mut Sink,
    ) -> Result<bool> {
        if self.size == Size::Given || !self.buffers.iter().chain(&self.depth).any(|own| own.id() == surface.id) {
            return Ok(false);
        }
        self.size = Size::Given;
        self.resize(size, resources, sink)
    }

    fn resize(&mut self, (width, height): (u32, u32), resources: &mut Resources, sink: &mut Sink) -> Result<bool> {
        let size = [width, height].map(|side| side.clamp(1, SIDE.most as u32)).into();
        let changed = size != self.size();
        if changed {
            (self.window.width, self.window.height) = size;
            self.window.keep = Some([0, 0]);
            self.make_surfaces(resources, sink)?;
        }
        Ok(changed)
    }

    /// The buffer that the monitor shows.
    pub fn front(&self) -> Part {
        self.front.id().into()
    }

    pub fn first_buffer(&self) -> Hold {
        self.buffers[0].clone()
    }

    pub fn buffer(&mut self, index: usize, resources: &mut Resources, sink: &mut Sink) -> Result<Option<Part>> {
        while self.buffers.len() <= index.min(MAX_BUFFERS - 1) {
            let buffer =
                resources.describe(Shape::surface(self.size()), Some(PixelFormat::Color(self.format)), Pool::Target);
            self.buffers.push(resources.create(buffer, None, sink)?);
        }
        Ok(self.buffers.get(index).map(|buffer| buffer.id().into()))
    }

    /// Shows the pixels `from` of the back buffer at the pixels `to` of the window; all, where either is absent.
    pub fn present(&mut self, [from, to]: [Option<Rect>; 2], resources: &mut Resources, sink: &mut Sink) {
        let from = from.unwrap_or(Rect::sized(self.window.width, self.window.height));
        if to.is_some_and(|to| to != from) {
            let message = "Present moves or stretches its picture, which is shown as it lies in the back buffer";
            sink.notice(WarningKind::Approximate, message);
        }
        if self.size != Size::Given {
            let message =
                "the recording lacks the size of the window; it is taken from the viewport, or else as 640x480";
            sink.notice(WarningKind::Assumed, message);
        }
        resources.settle(sink);
        resources.sweep(sink);
        sink.push(Command::Present(
            Present::default()
                .with_surface(Some(self.window.color))
                .with_copy(self.presentation.copies.then_some(from)),
        ));
        self.buffers.windows(2).for_each(|pair| resources.move_later(pair[1].id(), pair[0].id()));
    }
}
