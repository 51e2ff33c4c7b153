//! Moves of whole resources: the levels of one texture to another, and pictures along a chain of buffers.

use super::pixmap::reduced;
use super::plane::{self, NO_PALETTE, Plane};
use super::{Id, Part, Resources};
use crate::sink::Sink;
use fillrate_stream::{Blit, Command, Destination, Present, Rect, Source};

impl Resources {
    /// Each plane of one texture, with the plane of another that it belongs in, and how many levels lie above it. The
    /// source may have larger levels to spare.
    fn pair_planes(&mut self, from: Id, to: Id) -> Vec<(Part, Part, usize)> {
        // What is unsupported is reported where it is sampled.
        let Some(shape) = self.pixmap(to).map(|pixmap| pixmap.shape()) else { return Vec::new() };
        let Some(source) = self.pixmap(from) else { return Vec::new() };
        let too_large = |plane: &&Plane| plane.pixels.size.0.max(plane.pixels.size.1) > shape.size.0.max(shape.size.1);
        let spare = source.planes[..source.levels - 1].iter().take_while(too_large).count();
        let pair = |index: usize| {
            let (face, above) = source.locate(index);
            let level =
                above.checked_sub(spare).filter(|&level| level < shape.levels as usize && (shape.cube || face == 0))?;
            Some((Part { id: from, plane: index }, Part { id: to, plane: face * shape.levels as usize + level }, above))
        };
        (0..source.planes.len()).filter_map(pair).collect()
    }

    /// Copies what is dirty in one texture to another, and marks it clean.
    pub fn update_texture(&mut self, from: Id, to: Id, sink: &mut Sink) {
        for (from, to, _) in self.pair_planes(from, to) {
            for rect in self.plane(from).map(|plane| plane.dirty.take()).unwrap_or_default() {
                self.copy_rect(from, Some(rect), to, [rect.x, rect.y], sink);
            }
        }
    }

    /// Copies a rectangle of the largest level to a point, and likewise in every level, on the faces of a set of bits.
    pub fn load(&mut self, (from, rect): (Id, Option<Rect>), (to, point): (Id, [i32; 2]), faces: u32, sink: &mut Sink) {
        for (from, to, above) in self.pair_planes(from, to) {
            if self.plane(from).is_some_and(|plane| faces >> plane.level.face & 1 == 1) {
                self.copy_rect(from, rect.map(|rect| reduced(rect, above)), to, point.map(|at| at >> above), sink);
            }
        }
    }

    /// Two surfaces exchange their memory.
    pub fn exchange(&mut self, a: Id, b: Id) {
        let [Some(a), Some(b)] = (if a == b { return } else { self.entries.get_disjoint_mut([&a, &b]) }) else {
            return;
        };
        if let (super::Resource::Pixmap(first), super::Resource::Pixmap(second)) = (&mut a.resource, &mut b.resource)
            && (first.levels, first.planes.len()) == (second.levels, second.planes.len())
        {
            std::mem::swap(&mut first.planes, &mut second.planes);
            std::mem::swap(&mut a.bytes, &mut b.bytes);
        }
    }

    /// Has a picture move to another surface at no cost. That waits for [`settle`](Self::settle), lest a recording end
    /// in a frame of its own.
    pub fn move_later(&mut self, from: Id, to: Id) {
        self.moves.push([from, to]);
    }

    /// Comes before any use of a surface.
    pub fn settle(&mut self, sink: &mut Sink) {
        for [from, to] in std::mem::take(&mut self.moves) {
            let mut surface = |id| self.pixmap(id)?.target(0, sink);
            if let Some(((source, (width, height)), (destination, _))) = surface(from).zip(surface(to)) {
                let rect = Rect::sized(width, height);
                let blit =
                    Blit::default().with_from(Source::Surface(source)).with_to(Destination::Surface(destination));
                sink.push(plane::command(blit.with_rect(rect).with_place(rect).with_aliased(true)));
                self.pixmap(to).into_iter().for_each(|pixmap| pixmap.touch(0));
            }
        }
    }

    /// Ends a frame with the picture that a surface holds.
    pub fn show(&mut self, id: Id, sink: &mut Sink) {
        self.sweep(sink);
        let palette = self.palette_of(id).map(|palette| palette.colors(sink));
        let Some(plane) = self.plane(id.into()) else { return };
        let Some(surface) = plane.surface(sink) else { return };
        if plane.format().has_palette() && !plane.drawn {
            // A card looks indices up on their way to the monitor, which takes no time.
            let image = plane.pixels.crop(plane.bounds()).decode(palette.as_deref().unwrap_or(&NO_PALETTE));
            let blit = plane::from_image(image.unwrap_or_default()).with_to(Destination::Surface(surface));
            sink.push(plane::command(blit.with_place(plane.bounds()).with_aliased(true)));
        }
        plane.lost.into_iter().for_each(|message| sink.unsound(message));
        sink.push(Command::Present(Present::default().with_surface(Some(surface))));
    }
}
