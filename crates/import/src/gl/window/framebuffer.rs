//! The choice of colour buffers, clears and swaps.

use super::drawables::Surfaces;
use crate::gl::prelude::*;
use fillrate_stream::limits::MAX_SIDE;
use stream::{Clear, Present, Rect, Target};

pub const FUNCTIONS: &[Function] = &[
    Function::listed("glDrawBuffer", |gl, a| gl.choose_draw_buffer(a.u32(0))),
    Function::listed("glDrawBuffers", |gl, a| gl.choose_draw_buffer(a.enum_param(1))),
    Function::listed("glReadBuffer", |gl, a| {
        require(!gl.cx.modern.reads_from_object())?;
        set(&mut gl.cx.read_buffer, Buffers::of(a.u32(0))?)
    }),
    Function::listed("glClear", clear),
];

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

impl Buffers {
    /// There are no stereo or auxiliary buffers.
    fn of(name: u32) -> Outcome<Self> {
        Ok(match name {
            GL_NONE => Self::empty(),
            GL_FRONT | GL_FRONT_LEFT => Self::FRONT,
            GL_BACK | GL_BACK_LEFT => Self::BACK,
            GL_LEFT | GL_FRONT_AND_BACK => Self::all(),
            other => return Err(Fault::Enum(other)),
        })
    }
}

impl Context {
    /// Whether any of `buffers` is a front buffer with a surface of its own.
    fn has_front(&self, buffers: Buffers) -> bool {
        buffers.contains(Buffers::FRONT) && !self.identity.visual.single_buffered
    }
}

impl Gl {
    pub(in crate::gl) fn window_size(&mut self) -> (u32, u32) {
        self.drawables.get(self.cx.identity.draws_to).size()
    }

    pub(in crate::gl) fn viewport_rect(&mut self) -> Rect {
        let (width, height) = self.window_size();
        self.cx.viewport.rect.unwrap_or(Rect::sized(width, height))
    }

    /// A recording does not hold a window's size. The recorder's own viewport tells it; later ones hint at growth.
    pub(in crate::gl) fn infer_window_size(&mut self, viewport: Rect, from_recorder: bool) {
        if from_recorder && viewport.width.max(viewport.height) > MAX_SIDE {
            Feature::LargeImages.report("", &mut self.sink);
        }
        let drawable = self.drawables.get(self.cx.identity.draws_to);
        if !self.cx.modern.draws_to_object() && drawable.infer_size(viewport, from_recorder) {
            self.dirty = Dirty::all();
        }
    }

    fn draw_surfaces(&mut self) -> Outcome<Surfaces> {
        self.drawables.surfaces(self.cx.identity.draws_to, self.cx.has_front(self.cx.draw_buffer), &mut self.sink)
    }

    /// Sends the target if it is out of date, and gives its height.
    #[inline]
    pub(in crate::gl) fn update_target(&mut self) -> Outcome<u32> {
        if self.dirty.contains(Dirty::TARGET) {
            let surfaces = self.draw_surfaces()?;
            let only_front = self.cx.has_front(self.cx.draw_buffer) && self.cx.draw_buffer == Buffers::FRONT;
            let color = surfaces.front.filter(|_| only_front).unwrap_or(surfaces.color);
            self.sink.push(Command::Target(Target::default().with_color(color).with_depth(Some(surfaces.depth))));
            self.dirty.remove(Dirty::TARGET);
        }
        Ok(self.window_size().1)
    }

    /// Sends the target at once, so that a picture taken after this call shows the right buffer.
    pub(in crate::gl) fn retarget(&mut self) -> Outcome {
        self.dirty |= Dirty::TARGET | Dirty::COLOR;
        self.update_target().map(drop)
    }

    fn choose_draw_buffer(&mut self, name: u32) -> Outcome {
        require(!self.cx.modern.draws_to_object())?;
        self.cx.draw_buffer = Buffers::of(name)?;
        self.retarget()
    }

    /// The surfaces that are read from, with the read buffer as their colour.
    ///
    /// Unless its `contents` matter, the back buffer stands in for a front buffer that has no surface yet.
    pub(in crate::gl) fn read_source(&mut self, contents: bool) -> Outcome<Surfaces> {
        if self.cx.modern.reads_from_object() {
            return Err(Feature::Framebuffers.into());
        }
        self.update_target()?;
        let front = self.cx.has_front(self.cx.read_buffer);
        let surfaces = self.drawables.surfaces(self.cx.identity.reads_from, front && contents, &mut self.sink)?;
        Ok(Surfaces { color: surfaces.front.filter(|_| front).unwrap_or(surfaces.color), ..surfaces })
    }

    /// Sends a command that draws, once for each of the draw buffers.
    #[inline]
    pub(in crate::gl) fn render(&mut self, command: Command) -> Outcome {
        if self.cx.draw_buffer.is_all() && self.cx.has_front(self.cx.draw_buffer) {
            self.render_to_front(&command)?;
        }
        self.sink.push(command);
        Ok(())
    }

    /// Draws to the front buffer without changing depth or stencil, so that the back buffer meets the same tests.
    #[cold]
    fn render_to_front(&mut self, command: &Command) -> Outcome {
        let (front, for_back) = (self.draw_surfaces()?.front, self.sink.state().clone());
        let mut state = for_back.clone();
        state.target.color = front.unwrap_or(state.target.color);
        state.depth = state.depth.map(|depth| depth.with_write(false));
        if let Some(stencil) = &mut state.stencil {
            stencil.back.iter_mut().chain([&mut stencil.front]).for_each(|face| face.write_mask = 0);
        }
        self.sink.set_state(&state);
        self.sink.push(match command.clone() {
            Command::Clear(clear) => Command::Clear(clear.with_depth(None).with_stencil(None)),
            other => other,
        });
        self.sink.set_state(&for_back);
        Ok(())
    }

    /// Ends a frame. A handle that no context has drawn to stands for the current drawable, as a second DC does.
    pub(super) fn swap(&mut self, handle: u64) -> Outcome {
        let handle = if self.drawables.knows(handle) { handle } else { self.cx.identity.draws_to };
        let surfaces = self.drawables.surfaces(handle, false, &mut self.sink)?;
        self.drawables.get(handle).swapped = true;
        surfaces.show(&mut self.sink);
        let shown = Some(surfaces.color).filter(|&color| color != self.sink.state().target.color);
        self.sink.push(Command::Present(Present::default().with_surface(shown)));
        Ok(())
    }
}

fn clear(gl: &mut Gl, a: &Args) -> Outcome {
    let asked = |bit: u32| a.u32(0) & bit != 0;
    require(!asked(!(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT | GL_ACCUM_BUFFER_BIT)))?;
    require(gl.cx.modern.draws_to_window()?)?;
    let (height, cx) = (gl.update_target()?, &gl.cx);
    let mut clear = Clear::default().with_rect(cx.stream_scissor(height));
    if asked(GL_COLOR_BUFFER_BIT) && !cx.stream_output().mask.is_empty() {
        (clear.color, clear.color_mask) = (Some(cx.color.clear), cx.stream_output().mask);
    }
    if asked(GL_DEPTH_BUFFER_BIT) && cx.depth.test.write {
        clear.depth = Some(cx.depth.clear);
    }
    if asked(GL_STENCIL_BUFFER_BIT) && cx.stencil.faces[0].write_mask != 0 {
        (clear.stencil, clear.stencil_mask) = (Some(cx.stencil.clear), cx.stencil.faces[0].write_mask);
    }
    require(clear.color.is_some() || clear.depth.is_some() || clear.stencil.is_some())?;
    gl.render(Command::Clear(clear))
}
