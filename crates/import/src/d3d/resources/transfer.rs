//! Copies between surfaces and between textures.

use super::plane::{self, Home, NO_PALETTE, Rows};
use super::{Id, Part, Pool, Resource, Resources};
use crate::sink::Sink;
use fillrate_stream::{Command, Destination, Rect, Source};

impl Resources {
    /// Copies a rectangle, or all of a surface, to a point of another.
    pub fn copy_rect(&mut self, from: Part, rect: Option<Rect>, to: Part, point: [i32; 2], sink: &mut Sink) {
        if self.try_copy(from, rect, to, point, sink).is_none() {
            let is_depth = matches!(self.get(from.id), Some(Resource::Depth(_)));
            let what = if is_depth { "depth buffers" } else { "surfaces of unknown or unlike formats" };
            sink.unsound(format!("a copy between {what} is not supported, and is left out"));
        }
    }

    fn try_copy(&mut self, from: Part, rect: Option<Rect>, to: Part, [x, y]: [i32; 2], sink: &mut Sink) -> Option<()> {
        let destination = self.pixmap(to.id)?;
        let (to_host, plane) = (destination.pool == Pool::System, destination.planes.get(to.plane)?);
        let (room, block) = (plane.bounds(), plane.format.block());
        let source = self
            .pixmap(from.id)?
            .planes
            .get_mut(from.plane)
            .filter(|source| source.home != Home::Host || source.format.block() == block)?;
        let rect = source.aligned(rect.unwrap_or(source.bounds()));
        let place = Rect { x, y, ..rect }.intersection(room);
        if place.is_empty() || (place.x, place.y) != (x, y) {
            return Some(());
        }
        let rect = Rect { width: place.width, height: place.height, ..rect };

        if source.home == Home::Host {
            let (row_bytes, rows) = source.format.extent(rect.width, rect.height);
            let (bytes, pitch) = source.host(rect);
            let data = bytes.chunks(pitch).take(rows).map(|row| &row[..row_bytes]).collect::<Vec<_>>().concat();
            return self
                .pixmap(to.id)?
                .write(to.plane, place, Rows { data: &data, pitch: row_bytes }, true, sink)
                .then_some(());
        }
        if to_host {
            source.read_back(rect, sink);
        }
        let source = source.surface(sink).map_or(Source::Texture(source.level), Source::Surface);

        // Drawn pixels exist only on the card. A texture there stands in even for system memory, at no cost.
        let pixmap = self.pixmap(to.id)?;
        let plane = &mut pixmap.planes[to.plane];
        if plane.home == Home::Host {
            plane.send(&NO_PALETTE, sink);
            plane.home = Home::Texture;
        }
        let destination = plane.surface(sink).map_or(Destination::Texture(plane.level), Destination::Surface);
        sink.push(Command::Copy(plane::copy(source, rect, destination, place).with_aliased(to_host)));
        plane.unsent.add(place);
        pixmap.mark_dirty(to.plane, place);
        Some(())
    }

    /// Copies what is dirty in one texture to another, and marks it clean. The source may have larger levels to spare.
    pub fn update_texture(&mut self, from: Id, to: Id, sink: &mut Sink) {
        // What is unsupported is reported where it is sampled.
        let Some((size, levels)) = self.pixmap(to).map(|pixmap| (pixmap.planes[0].size, pixmap.levels)) else { return };
        let Some(source) = self.pixmap(from) else { return };
        let too_large = |plane: &&plane::Plane| plane.size.0.max(plane.size.1) > size.0.max(size.1);
        let spare = source.planes[..source.levels - 1].iter().take_while(too_large).count();
        let mut copies = Vec::new();
        for (index, plane) in source.planes.iter_mut().enumerate() {
            let level = (index % source.levels).checked_sub(spare).filter(|&level| level < levels);
            let (dirty, target) =
                (plane.dirty.take(), level.map(|level| usize::from(plane.level.face) * levels + level));
            copies.extend(dirty.into_iter().filter_map(|rect| Some((index, rect, target?))));
        }
        for (index, rect, target) in copies {
            self.copy_rect(
                Part { id: from, plane: index },
                Some(rect),
                Part { id: to, plane: target },
                [rect.x, rect.y],
                sink,
            );
        }
    }
}
