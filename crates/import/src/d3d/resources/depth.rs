//! Depth buffers, and what programs do to them besides drawing: fills, blits and locks.

use super::{Id, Part, Resource, Resources};
use crate::d3d::depth_format::DepthFormat;
use crate::sink::Sink;
use fillrate_stream::*;

pub struct DepthSurface {
    id: SurfaceId,
    pub size: (u32, u32),
    pub format: DepthFormat,
    /// The stream has it. It is made after its colour surface, whose depth a chip may make it follow.
    pub(super) exists: bool,
    /// It holds drawing, which a lock must not replace with the recording machine's.
    pub drawn: bool,
    /// The colour surface that it last served, since the stream reaches depth only through a target.
    pub partner: Option<Part>,
}

impl DepthSurface {
    pub fn new(id: SurfaceId, size: (u32, u32), format: DepthFormat, exists: bool) -> Self {
        Self { id, size, format, exists, drawn: false, partner: None }
    }

    pub fn bounds(&self) -> Rect {
        Rect::sized(self.size.0, self.size.1)
    }

    pub fn surface(&mut self, sink: &mut Sink) -> SurfaceId {
        if !std::mem::replace(&mut self.exists, true) {
            let surface = Surface::default().with_id(self.id).with_format(self.format.stored_as());
            sink.push(Command::Surface(surface.with_width(self.size.0).with_height(self.size.1)));
        }
        self.id
    }
}

impl Resources {
    pub fn depth(&mut self, id: Id) -> Option<&mut DepthSurface> {
        if let Resource::Depth(depth) = self.get_mut(id)? { Some(depth) } else { None }
    }

    /// A target through which to reach a depth buffer.
    fn target_of(&mut self, id: Id, sink: &mut Sink) -> Option<Target> {
        let partners = [self.depth(id)?.partner, self.last_target];
        let (color, _) =
            partners.into_iter().flatten().find_map(|part| self.pixmap(part.id)?.target(part.plane, sink))?;
        Some(Target::default().with_color(color).with_depth(Some(self.depth(id)?.surface(sink))))
    }

    /// Fills a rectangle, or all, with a raw pixel.
    pub(super) fn fill_depth(&mut self, id: Id, rect: Option<Rect>, pixel: u32, sink: &mut Sink) -> Option<()> {
        let target = self.target_of(id, sink)?;
        sink.push(Command::Target(target));
        let depth = self.depth(id)?;
        let (format, rect) = (depth.format, rect.filter(|&rect| rect != depth.bounds()));
        depth.drawn &= rect.is_some();
        let clear = Clear::default().with_rect(rect).with_depth(Some(format.depth(pixel) as f32));
        sink.push(Command::Clear(clear.with_stencil((format.stencil_mask() != 0).then(|| format.stencil(pixel)))));
        Some(())
    }

    pub(super) fn blit_depth(
        &mut self,
        from: (Id, Option<Rect>),
        to: (Id, Option<Rect>),
        sink: &mut Sink,
    ) -> Option<()> {
        self.target_of(from.0, sink);
        let source = self.depth(from.0)?;
        let (id, rect, drawn) = (source.surface(sink), from.1.unwrap_or(source.bounds()), source.drawn);
        let destination = self.depth(to.0)?;
        destination.drawn |= drawn;
        let place = to.1.unwrap_or(destination.bounds());
        self.write_depth(to.0, PixelData::Surface { id, rect, maps: Vec::new() }, rect, place, sink)
    }

    /// Stretches depths that fill `rect` over `place`.
    pub(super) fn write_depth(
        &mut self,
        id: Id,
        data: PixelData,
        rect: Rect,
        place: Rect,
        sink: &mut Sink,
    ) -> Option<()> {
        if rect.is_empty() || place.is_empty() {
            return Some(());
        }
        let mut state = State::default();
        state.target = self.target_of(id, sink)?;
        state.depth = Some(Depth::default().with_compare(Compare::Always));
        state.output.mask = Channels::empty();
        sink.set_state(&state);
        let zoom = [place.width as f32 / rect.width as f32, place.height as f32 / rect.height as f32];
        let pixels = Pixels::default().with_kind(PixelKind::Depth).with_data(data).with_zoom(zoom);
        sink.push(Command::Pixels(pixels.with_position([place.x as f32, place.y as f32, 0.0])));
        Some(())
    }

    /// The host waits for the card, and reads these depths.
    pub(super) fn read_back_depth(&mut self, id: Id, rect: Rect, sink: &mut Sink) {
        if let Some(depth) = self.depth(id).filter(|depth| depth.exists) {
            sink.push(Command::ReadBack(ReadBack::default().with_from(depth.id).with_rect(rect)));
        }
    }
}
