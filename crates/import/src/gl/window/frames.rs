//! Where frames end: at a swap, at a debugger's frame terminator, or at a flush of the buffer that is on show.

use super::drawables::{Buffers, FrameEnd, FrameSoFar};
use super::flip;
use crate::gl::prelude::*;
use stream::{Present, Rect};

pub const FUNCTIONS: &[Function] = &[
    Function::direct("glFlush", |gl, _| gl.flush()),
    Function::direct("glFinish", |gl, _| gl.flush()),
    Function::direct("glFrameTerminatorGREMEDY", |gl, _| {
        let handle = gl.cx.identity.draws_to;
        let drawable = gl.drawables.get(handle);
        let (painted, last_end) = (drawable.frame.painted, drawable.last_frame_end.replace(FrameEnd::Terminator));
        // It may only repeat the swap or flush that has just ended the frame.
        require(painted.is_some() || matches!(last_end, None | Some(FrameEnd::Terminator)))?;
        gl.present(handle, painted.unwrap_or_default(), None)
    }),
];

impl Gl {
    /// Shows the back buffer, or copies `part` of it to the front. A handle that is not known is the current drawable.
    pub(super) fn swap(&mut self, handle: u64, part: Option<Rect>) -> GlResult {
        let handle = if self.drawables.knows(handle) { handle } else { self.cx.identity.draws_to };
        let drawable = self.drawables.get(handle);
        let is_double = self.configs.get(drawable.config).visual().double_buffered && !drawable.single_buffered;
        let already_ended = match drawable.last_frame_end.replace(FrameEnd::Swap) {
            Some(FrameEnd::Terminator) => true,
            Some(FrameEnd::Flush) => !is_double || drawable.off_screen,
            Some(FrameEnd::Swap) | None => false,
        };
        require(drawable.frame.painted.is_some() || !already_ended)?;
        self.present(handle, Buffers::BACK, part)
    }

    /// Ends a frame for a program that draws straight to what is on show, and marks its frames in no other way.
    pub(super) fn flush(&mut self) -> GlResult {
        let (handle, has_window) = (self.cx.identity.draws_to, self.drawables.has_window);
        let Some(painted) = self.drawables.get(handle).frame.painted else { return Ok(()) };
        let has_front = self.surfaces(handle)?.front.is_some();
        let drawable = self.drawables.get(handle);
        let marks_frames = matches!(drawable.last_frame_end, Some(FrameEnd::Swap | FrameEnd::Terminator));
        let ends_frame = match (drawable.off_screen, has_front) {
            // Beside a window, a pbuffer holds only part of the window's frame.
            (true, _) => !marks_frames && !has_window,
            (false, false) => !marks_frames,
            // Between swaps, drawing to the front without clearing it is an overlay, such as Quake's disc icon.
            (false, true) => painted == Buffers::FRONT && (!marks_frames || !drawable.frame.clears.is_empty()),
        };
        if !ends_frame {
            return Ok(());
        }
        drawable.last_frame_end = Some(FrameEnd::Flush);
        self.present(handle, painted, None)
    }

    fn present(&mut self, handle: u64, shown: Buffers, part: Option<Rect>) -> GlResult {
        let frame = &self.drawables.get(handle).frame;
        let only_cleared = !frame.has_draws && !frame.clears.is_empty();
        if only_cleared && handle == self.cx.identity.draws_to && !self.cx.unsupported.draws_to_object() {
            self.fit_window_to_viewport()?;
        }
        let surfaces = self.surfaces(handle)?;
        let (color, drawable) = (surfaces.color_of(shown), self.drawables.get(handle));
        let copies = surfaces.visual.swap_copies || drawable.preserves_back_buffer;
        let copy = part.or(copies.then_some(Rect::sized(surfaces.size.0, surfaces.size.1)));
        let copy = copy.filter(|_| surfaces.front.is_some_and(|front| front != color));
        let present = Present::default().with_copy(copy.map(|rect| flip(rect, surfaces.size.1)));
        let surface = Some(color).filter(|&color| color != self.sink.state().target.color);
        self.sink.push(Command::Present(present.with_surface(surface)));
        drawable.frame = FrameSoFar::default();
        // What the frame revealed of the configuration takes effect now.
        self.dirty |= Dirty::TARGET;
        Ok(())
    }
}
