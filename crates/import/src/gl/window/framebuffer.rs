//! The choice of colour buffers, and clears.

use super::config::Assumed;
use super::drawables::{Buffers, Surfaces};
use super::flip;
use crate::gl::prelude::*;
use stream::{Clear, Target, WarningKind};

pub const FUNCTIONS: &[Function] = &[
    Function::listed("glDrawBuffer", |gl, a| gl.choose_draw_buffer(a.u32(0))),
    Function::listed("glDrawBuffers", |gl, a| gl.choose_draw_buffer(a.enum_param(1))),
    Function::listed("glReadBuffer", |gl, a| {
        require(!gl.cx.unsupported.reads_from_object())?;
        set(&mut gl.cx.read_buffer, buffers(a.u32(0))?)
    }),
    Function::listed("glClear", clear),
];

/// How many of a frame's clears are kept, in case the window turns out to be larger.
const KEPT_CLEARS: usize = 8;

fn buffers(name: u32) -> GlResult<Buffers> {
    Ok(match name {
        GL_NONE => Buffers::empty(),
        GL_FRONT | GL_FRONT_LEFT => Buffers::FRONT,
        GL_BACK | GL_BACK_LEFT => Buffers::BACK,
        GL_LEFT | GL_FRONT_AND_BACK => Buffers::all(),
        GL_FRONT_RIGHT | GL_BACK_RIGHT | GL_RIGHT | GL_AUX0..=GL_AUX3 => return Err(Feature::FurtherBuffers.into()),
        other => return Err(GlError::Enum(other)),
    })
}

impl Gl {
    /// The surfaces of a drawable. Those of drawables that are gone are freed first.
    pub(in crate::gl) fn surfaces(&mut self, handle: u64) -> GlResult<Surfaces> {
        self.guess_window_size();
        self.drawables.free_abandoned([self.cx.identity.draws_to, self.cx.identity.reads_from], &mut self.sink);
        self.drawables.surfaces(handle, &mut self.configs, &mut self.sink)
    }

    /// Sends the target if it is out of date, and gives its height.
    #[inline]
    pub(in crate::gl) fn update_target(&mut self) -> GlResult<u32> {
        if self.dirty.contains(Dirty::TARGET) {
            let surfaces = self.surfaces(self.cx.identity.draws_to)?;
            let target = Target::default().with_color(surfaces.color_of(self.cx.draw_buffer));
            self.sink.push(Command::Target(target.with_depth(surfaces.depth)));
            if std::mem::replace(&mut self.cx.identity.visual, surfaces.visual) != surfaces.visual {
                self.dirty |= Dirty::DEPTH | Dirty::STENCIL;
            }
            self.dirty.remove(Dirty::TARGET);
        }
        Ok(self.window_size().1)
    }

    /// Says so if the state needs a buffer that is only assumed to be absent.
    pub(in crate::gl) fn report_assumed_buffers(&mut self) {
        let needs = [
            (Assumed::NO_ALPHA, self.cx.blends_with_destination_alpha(), "an alpha"),
            (Assumed::NO_DEPTH, self.cx.enables.has::<GL_DEPTH_TEST>(), "a depth"),
            (Assumed::NO_STENCIL, self.cx.enables.has::<GL_STENCIL_TEST>(), "a stencil"),
        ];
        for (absent, is_needed, buffer) in needs {
            if is_needed && self.cx.identity.visual.assumed.contains(absent) {
                let message = format!("the program uses {buffer} buffer that it did not ask for; assuming it had none");
                self.sink.notice(WarningKind::Assumed, message);
            }
        }
    }

    /// Sends the target at once, so that a picture taken after this call shows the right buffer.
    pub(in crate::gl) fn retarget(&mut self) -> GlResult {
        self.dirty |= Dirty::TARGET | Dirty::COLOR;
        self.update_target().map(drop)
    }

    fn choose_draw_buffer(&mut self, name: u32) -> GlResult {
        require(!self.cx.unsupported.draws_to_object())?;
        self.cx.draw_buffer = buffers(name)?;
        self.retarget()
    }

    /// The surfaces that are read from, with the read buffer as their colour.
    pub(in crate::gl) fn read_source(&mut self) -> GlResult<Surfaces> {
        if self.cx.unsupported.reads_from_object() {
            return Err(Feature::Framebuffers.into());
        }
        self.update_target()?;
        let mut surfaces = self.surfaces(self.cx.identity.reads_from)?;
        surfaces.color = surfaces.color_of(self.cx.read_buffer & Buffers::FRONT);
        Ok(surfaces)
    }

    /// Sends a command that draws, once for each of the draw buffers.
    #[inline]
    pub(in crate::gl) fn render(&mut self, command: Command) -> GlResult {
        let frame = &mut self.drawables.get(self.cx.identity.draws_to).frame;
        *frame.painted.get_or_insert(Buffers::empty()) |= self.cx.draw_buffer;
        frame.has_draws |= !matches!(command, Command::Clear(_));
        if self.cx.draw_buffer.is_all() {
            self.render_to_front(&command)?;
        }
        self.sink.push(command);
        Ok(())
    }

    /// Draws to the front buffer without changing depth or stencil, so that the back buffer meets the same tests.
    #[cold]
    fn render_to_front(&mut self, command: &Command) -> GlResult {
        let Some(front) = self.surfaces(self.cx.identity.draws_to)?.front else { return Ok(()) };
        let for_back = self.sink.state().clone();
        let mut state = for_back.clone();
        state.target.color = front;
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
}

fn clear(gl: &mut Gl, a: &Args) -> GlResult {
    let asked = |bit: u32| a.u32(0) & bit != 0;
    require(!asked(!(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT | GL_ACCUM_BUFFER_BIT)))?;
    require(gl.cx.unsupported.draws_to_window()?)?;
    let (height, cx) = (gl.update_target()?, &gl.cx);
    let mut clear = Clear::default().with_rect(cx.scissor_box());
    if asked(GL_COLOR_BUFFER_BIT) && !cx.stream_output().mask.is_empty() {
        (clear.color, clear.color_mask) = (Some(cx.color.clear), cx.stream_output().mask);
    }
    if asked(GL_DEPTH_BUFFER_BIT) && cx.depth.test.write && cx.identity.visual.depth_bits > 0 {
        clear.depth = Some(cx.depth.clear);
    }
    if asked(GL_STENCIL_BUFFER_BIT) && cx.stencil.faces[0].write_mask != 0 && cx.identity.visual.has_stencil {
        (clear.stencil, clear.stencil_mask) = (Some(cx.stencil.clear), cx.stencil.faces[0].write_mask);
    }
    require(clear.color.is_some() || clear.depth.is_some() || clear.stencil.is_some())?;
    let frame = &mut gl.drawables.get(cx.identity.draws_to).frame;
    // A program that clears the front buffer starts a picture there, whatever it left in the back.
    if cx.draw_buffer == Buffers::FRONT {
        frame.painted = Some(Buffers::FRONT);
    }
    frame.clears.drain(..frame.clears.len().saturating_sub(KEPT_CLEARS - 1));
    frame.clears.push((cx.draw_buffer, clear.clone()));
    clear.rect = clear.rect.map(|rect| flip(rect, height));
    gl.render(Command::Clear(clear))
}
