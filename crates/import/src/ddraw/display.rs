//! The display mode, the primary surface, and the end of a frame.
//!
//! A frame ends at each flip of the primary and at each blit to it. In a window, the primary is the desktop, of which
//! only the rectangle of the latest blit is followed.

use super::DirectDraw;
use super::description::{self, Description};
use crate::apitrace::Call;
use crate::com::values;
use crate::d3d::format::{Format, PixelFormat};
use crate::d3d::resources::{Hold, Id, Part};
use crate::error::Result;
use fillrate_stream::{Rect, WarningKind};

#[derive(Clone, Copy)]
pub struct Mode {
    pub size: (u32, u32),
    pub format: Format,
    /// The recording has shown it.
    is_known: bool,
}

pub struct Primary {
    pub id: Id,
    /// In a window, the part of the desktop that it stands for.
    pub window: Option<Rect>,
    /// The program has written to a lock of it since the last frame ended.
    pub is_written: bool,
}

pub struct Display {
    desktop: Mode,
    /// The mode that the program has set.
    full_screen: Option<Mode>,
    pub primary: Option<Primary>,
    /// Surfaces that took the display's format before the recording showed it.
    pub followers: Vec<Id>,
    /// The largest surface that is drawn to off screen, as a window's back buffer is.
    pub back_buffer: Option<Id>,
}

impl Default for Display {
    fn default() -> Self {
        let desktop = Mode { size: (1024, 768), format: Format::X8R8G8B8, is_known: false };
        Self { desktop, full_screen: None, primary: None, followers: Vec::new(), back_buffer: None }
    }
}

impl Display {
    pub fn mode(&self) -> Mode {
        self.full_screen.unwrap_or(self.desktop)
    }

    pub fn is_full_screen(&self) -> bool {
        self.full_screen.is_some()
    }

    /// Notes a surface that has the display's format.
    pub fn follow(&mut self, id: Id) {
        let is_known = self.mode().is_known;
        self.followers.extend((!is_known).then_some(id));
    }

    pub fn primary(&mut self, id: Id) -> Option<&mut Primary> {
        self.primary.as_mut().filter(|primary| primary.id == id)
    }
}

impl DirectDraw {
    pub(super) fn set_display_mode(&mut self, call: &Call) {
        // 16 bits are 565 on most cards. A lock or a description says if they were 555.
        let code = match call.arg(3).u32() {
            ..=8 => 41,
            9..=16 => 23,
            17..=24 => 20,
            _ => 22,
        };
        let format = Format::from_code(code).unwrap_or(Format::X8R8G8B8);
        self.display.full_screen = Some(Mode { size: (call.arg(1).u32(), call.arg(2).u32()), format, is_known: false });
        self.display.followers.clear();
    }

    pub(super) fn restore_display_mode(&mut self, _: &Call) {
        self.display.full_screen = None;
        self.display.followers.clear();
    }

    pub(super) fn get_display_mode(&mut self, call: &Call) -> Result<()> {
        let description = Description(call.arg(1));
        self.learn_mode(description.size(), description.format())
    }

    pub(super) fn get_surface_desc(&mut self, call: &Call) -> Result<()> {
        self.learn_from(call, Description(call.arg(1)))
    }

    pub(super) fn get_pixel_format(&mut self, call: &Call) -> Result<()> {
        if self.is_follower(call) { self.learn_mode(None, description::pixel_format(call.arg(1))) } else { Ok(()) }
    }

    fn is_follower(&self, call: &Call) -> bool {
        self.resources
            .find(call.arg(0).u64())
            .is_some_and(|part| self.display.followers.binary_search(&part.id).is_ok())
    }

    /// The program was given a description of the surface that it called a method on.
    pub(super) fn learn_from(&mut self, call: &Call, description: Description) -> Result<()> {
        let is_primary =
            self.resources.find(call.arg(0).u64()).is_some_and(|part| self.display.primary(part.id).is_some());
        if is_primary || self.is_follower(call) {
            self.learn_mode(description.size().filter(|_| is_primary), description.format())?;
        }
        Ok(())
    }

    fn learn_mode(&mut self, size: Option<(u32, u32)>, format: Option<PixelFormat>) -> Result<()> {
        let Some(PixelFormat::Color(format)) = format else { return Ok(()) };
        let mode = self.display.full_screen.as_mut().unwrap_or(&mut self.display.desktop);
        *mode = Mode { size: size.unwrap_or(mode.size), format, is_known: true };
        for id in std::mem::take(&mut self.display.followers) {
            self.resources.reshape(id, None, Some(format), &mut self.sink)?;
        }
        let Some(&Primary { id, window: None, .. }) = self.display.primary.as_ref() else { return Ok(()) };
        self.chain(id).into_iter().try_for_each(|id| self.resources.reshape(id, size, None, &mut self.sink))
    }

    pub(super) fn get_gdi_surface(&mut self, call: &Call) {
        if let Some(primary) = &self.display.primary {
            self.resources.bind(values::output(call.arg(1)), primary.id.into(), &mut self.sink);
        }
    }

    /// The front of a flip chain, and its back buffers.
    fn chain(&mut self, front: Id) -> Vec<Id> {
        let behind =
            self.resources.pixmap(front).into_iter().flat_map(|pixmap| pixmap.attached.behind.iter().map(Hold::id));
        [front].into_iter().chain(behind).collect()
    }

    /// Surfaces keep their roles, and their memory moves: up the chain, or to and from the one that the call names.
    pub(super) fn flip(&mut self, call: &Call) {
        let Some(Part { id: front, .. }) = self.part(call, 0) else { return };
        let chain = self.part(call, 1).map_or_else(|| self.chain(front), |other| vec![front, other.id]);
        chain.windows(2).for_each(|pair| self.resources.exchange(pair[0], pair[1]));
        self.show(front);
    }

    /// Ends a frame, if this surface is the primary.
    pub(super) fn show(&mut self, id: Id) {
        let Some(primary) = self.display.primary(id) else { return };
        primary.is_written = false;
        if !self.display.is_full_screen() && !self.display.desktop.is_known {
            self.sink.notice(
                WarningKind::Assumed,
                "the recording lacks the desktop's mode, which is taken as 1024x768 at 32 bits",
            );
        }
        self.resources.show(id, &mut self.sink);
    }

    /// A rectangle that is about to be written, in the pixels of its surface. A window moves to hold it.
    pub(super) fn aim(&mut self, id: Id, rect: Option<Rect>) -> Result<Option<Rect>> {
        let (width, height) = self.display.mode().size;
        let Some(Primary { window: Some(window), .. }) = self.display.primary(id) else { return Ok(rect) };
        *window = rect.unwrap_or(Rect::sized(width, height));
        let size = (window.width, window.height);
        self.resources.reshape(id, Some(size), None, &mut self.sink)?;
        Ok(Some(Rect::sized(size.0, size.1)))
    }

    /// A rectangle that is about to be read, in the pixels of its surface.
    pub(super) fn locate(&mut self, id: Id, rect: Option<Rect>) -> Option<Rect> {
        let window = self.display.primary(id).and_then(|primary| primary.window).unwrap_or_default();
        rect.map(|rect| Rect { x: rect.x.saturating_sub(window.x), y: rect.y.saturating_sub(window.y), ..rect })
    }
}
