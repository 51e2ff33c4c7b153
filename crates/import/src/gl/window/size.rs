//! The size of a window, which a recording does not hold.
//!
//! apitrace adds a viewport of the window's size when a context is first made current. After that, the window is taken
//! to reach the far corner of every viewport that it is drawn through.

use super::flip;
use crate::gl::prelude::*;
use fillrate_stream::limits::MAX_SIDE;
use stream::{Rect, WarningKind};

/// The size of a window that ends at the far corner of a rectangle. One that starts outside the window tells nothing.
fn far_corner(rect: Rect) -> Option<(u32, u32)> {
    let corner = (u32::try_from(rect.right()).ok()?, u32::try_from(rect.bottom()).ok()?);
    (rect.x >= 0 && rect.y >= 0 && !rect.is_empty() && corner.0.max(corner.1) <= MAX_SIDE).then_some(corner)
}

impl Gl {
    pub(in crate::gl) fn window_size(&mut self) -> (u32, u32) {
        self.drawables.get(self.cx.identity.draws_to).size()
    }

    pub(in crate::gl) fn viewport_rect(&mut self) -> Rect {
        let (width, height) = self.window_size();
        self.cx.viewport.rect.unwrap_or(Rect::sized(width, height))
    }

    /// Takes the window's size from a viewport that is about to be set, if the recorder added it.
    pub(in crate::gl) fn note_viewport(&mut self, viewport: Rect, marked_fake: bool) {
        let drawable = self.drawables.get(self.cx.identity.draws_to);
        // Files before version 6 do not mark the recorder's calls, but its viewport is the context's first.
        let is_first = self.cx.viewport.rect.is_none() && drawable.size.is_none();
        if !(marked_fake || is_first) || drawable.off_screen || self.cx.unsupported.draws_to_object() {
            return;
        }
        if let Some(size) = far_corner(viewport) {
            (drawable.size, drawable.size_is_provisional) = (Some(size), !marked_fake && viewport.x + viewport.y > 0);
            self.dirty = Dirty::all();
        } else if viewport.width.max(viewport.height) > MAX_SIDE {
            Feature::LargeImages.report("", &mut self.sink);
        }
    }

    /// Lets the viewport stand in for a size that nothing has told yet.
    pub(super) fn guess_window_size(&mut self) {
        let drawable = self.drawables.get(self.cx.identity.draws_to);
        if drawable.size.is_none() {
            (drawable.size, drawable.size_is_provisional) = (self.cx.viewport.rect.and_then(far_corner), true);
        }
    }

    /// Makes the window large enough for the viewport, which is about to be drawn through.
    pub(in crate::gl) fn fit_window_to_viewport(&mut self) -> GlResult {
        // An offset viewport that the scissor cuts may simply overhang the window.
        let visible = |viewport: Rect| match self.cx.scissor_box() {
            Some(scissor) if (viewport.x, viewport.y) != (0, 0) => viewport.intersection(scissor),
            _ => viewport,
        };
        let corner = self.cx.viewport.rect.map(visible).and_then(far_corner);
        let drawable = self.drawables.get(self.cx.identity.draws_to);
        let (old, known) = (drawable.size(), drawable.size.filter(|_| !drawable.size_is_provisional));
        let new = match (known, corner) {
            (Some((width, height)), Some((right, top))) => (width.max(right), height.max(top)),
            _ => corner.unwrap_or(old),
        };
        if drawable.off_screen || known == Some(new) {
            return Ok(());
        }
        (drawable.size, drawable.size_is_provisional) = (Some(new), false);
        let message = match corner {
            Some(_) => "the recording does not give the window's size; assuming that it ends where the viewports do",
            None => "the recording does not give the window's size; assuming 640x480",
        };
        self.sink.notice(WarningKind::Assumed, message);
        self.dirty = Dirty::all();
        self.update_target()?;
        self.extend_clears(old, new)
    }

    /// The window had its new size all through the frame, so the frame's clears also reached the strips that it gains.
    fn extend_clears(&mut self, old: (u32, u32), new: (u32, u32)) -> GlResult {
        let right = Rect::new(old.0 as i32, 0, new.0.saturating_sub(old.0), new.1);
        let above = Rect::new(0, old.1 as i32, old.0.min(new.0), new.1.saturating_sub(old.1));
        let mut clears = self.drawables.get(self.cx.identity.draws_to).frame.clears.clone();
        clears.retain(|(buffers, _)| *buffers == self.cx.draw_buffer);
        for (_, clear) in clears {
            let strips = [right, above].map(|strip| clear.rect.map_or(strip, |rect| rect.intersection(strip)));
            for strip in strips.into_iter().filter(|strip| !strip.is_empty()) {
                self.render(Command::Clear(clear.clone().with_rect(Some(flip(strip, new.1)))))?;
            }
        }
        Ok(())
    }
}
