//! Blits and fills. The importer follows those that it can on raw pixels, and the card does those that reach it.

use super::pixmap::Keys;
use super::plane::{self, NO_PALETTE, Plane};
use super::raw::{Raw, key_out};
use super::{Part, Pool, Resources};
use crate::d3d::format::{Format, Palette};
use crate::sink::Sink;
use fillrate_stream::{
    self as stream, BlitEffects, Clear, Command, Destination, Filter, Rect, Source, SurfaceFormat, Target,
};

#[derive(Clone, Copy)]
pub struct Blit {
    pub from: Part,
    pub to: Part,
    /// The pixels read, and those that they are stretched over. All, where one is absent.
    pub rect: Option<Rect>,
    pub place: Option<Rect>,
    /// Left and right change places; top and bottom do.
    pub mirror: [bool; 2],
    pub filter: Filter,
    pub keys: Keys,
}

impl Blit {
    pub fn new((from, rect): (Part, Option<Rect>), (to, place): (Part, Option<Rect>)) -> Self {
        Self { from, to, rect, place, mirror: [false; 2], filter: Filter::Nearest, keys: Keys::default() }
    }
}

/// A blit's rectangles, once they are known and clipped.
#[derive(Clone, Copy)]
struct Area {
    rect: Rect,
    place: Rect,
    /// The part of `place` that is inside the destination.
    written: Rect,
    /// There is neither a stretch nor a mirror, and so `written` is all of `place`.
    one_to_one: bool,
    /// The source has a surface on the card.
    from_card: bool,
}

impl Area {
    fn of(blit: &Blit, source: &Plane, room: Rect) -> Option<Self> {
        let (asked, place) = (blit.rect.unwrap_or(source.bounds()), blit.place.unwrap_or(room));
        let (rect, written) = (asked.intersection(source.bounds()), place.intersection(room));
        let from_card = source.home.is_some();
        if rect.is_empty() || written.is_empty() {
            return None;
        }
        if (asked.width, asked.height) != (place.width, place.height) || blit.mirror != [false; 2] {
            return Some(Self { rect, place, written, one_to_one: false, from_card });
        }
        let moved = |part: Rect, from: Rect, to: Rect| Rect {
            x: to.x.saturating_add_unsigned(part.x.abs_diff(from.x)),
            y: to.y.saturating_add_unsigned(part.y.abs_diff(from.y)),
            ..part
        };
        let written = moved(rect, asked, place).intersection(written);
        let rect = moved(written, place, asked);
        (!written.is_empty()).then_some(Self { rect, place: written, written, one_to_one: true, from_card })
    }
}

impl Resources {
    /// Copies a rectangle, or all of a surface, to a point of another.
    pub fn copy_rect(&mut self, from: Part, rect: Option<Rect>, to: Part, [x, y]: [i32; 2], sink: &mut Sink) {
        let rect = rect.or(self.bounds(from));
        self.blit(&Blit::new((from, rect), (to, rect.map(|rect| Rect { x, y, ..rect }))), sink);
    }

    pub fn blit(&mut self, blit: &Blit, sink: &mut Sink) {
        self.settle(sink);
        let done = match self.depth(blit.from.id) {
            Some(_) => self.blit_depth((blit.from.id, blit.rect), (blit.to.id, blit.place), sink),
            None => self.blit_color(blit, sink),
        };
        if done.is_none() {
            sink.unsound("a copy between surfaces of unknown or unlike formats is not supported, and is left out");
        }
    }

    fn blit_color(&mut self, blit: &Blit, sink: &mut Sink) -> Option<()> {
        let palette = self.palette_of(blit.to.id).is_none().then(|| self.palette_of(blit.from.id)).flatten().cloned();
        let (pool, target) = (self.pixmap(blit.to.id)?.pool, self.plane(blit.to)?);
        let (room, format, target_drawn, has_home) =
            (target.bounds(), target.format(), target.drawn, target.home.is_some());
        let source = self.plane(blit.from)?;
        let Some(area) = Area::of(blit, source, room) else { return Some(()) };
        let palette = palette.filter(|_| !format.has_palette()).map(|palette| palette.colors(sink));
        let palette = palette.as_deref().unwrap_or(&NO_PALETTE);

        let lost = source.lost;
        let known = (!source.drawn).then(|| source.pixels.crop(area.rect));
        let covers = area.written == room && blit.keys == Keys::default();
        let is_exact = (!target_drawn || covers) && (area.one_to_one || blit.filter == Filter::Nearest);
        let stays_on_card = pool == Pool::Video && area.from_card && survives_card(source.format());
        if matches!(pool, Pool::System | Pool::Managed) {
            source.read_back(area.rect, sink);
        }
        let target = &self.plane(blit.to)?.pixels;
        let result = known.as_ref().filter(|_| is_exact).and_then(|known| compose(blit, area, known, target, palette));
        if result.is_none() && format.has_palette() {
            return None;
        }
        let by_card = has_home || result.is_none() || stays_on_card;
        if by_card {
            let command = self.card_blit(blit, area, known.as_ref(), palette, sink)?;
            sink.push(plane::command(command.with_aliased(pool == Pool::System)));
            lost.into_iter().for_each(|message| sink.unsound(message));
        }

        let pixmap = self.pixmap(blit.to.id)?;
        let target = &mut pixmap.planes[blit.to.plane];
        match result {
            Some(result) => target.store(area.written, &result),
            None => target.mark_drawn(),
        }
        target.lost = lost.or(target.lost).filter(|_| !target.drawn);
        if has_home || !by_card {
            target.unsent.add(target.aligned(area.written));
        }
        pixmap.mark_dirty(blit.to.plane, area.written);
        Some(())
    }

    /// The blit as the card does it. `known` are the pixels read, if the importer has them.
    fn card_blit(
        &mut self,
        blit: &Blit,
        area: Area,
        known: Option<&Raw>,
        palette: &Palette,
        sink: &mut Sink,
    ) -> Option<stream::Blit> {
        let rgb = |format: Format, key: Option<u32>| {
            format.color(key?, palette).map(|[red, green, blue, _]| [red, green, blue])
        };
        let target = self.plane(blit.to)?;
        let to = locate(target, sink).map_or(Destination::Texture(target.level), Destination::Surface);
        let to_indices = target.format().has_palette();
        let mut effects = BlitEffects::default()
            .with_mirror(blit.mirror)
            .with_filter(if area.one_to_one { Filter::Nearest } else { blit.filter })
            .with_destination_key(rgb(target.format(), blit.keys.destination));

        let (pool, source) = (self.pixmap(blit.from.id)?.pool, self.plane(blit.from)?);
        let is_on_card = match source.home {
            Some(_) => to_indices || survives_card(source.format()),
            None => pool == Pool::Video && !source.format().has_palette(),
        };
        let command = match known.filter(|_| !is_on_card) {
            Some(known) => {
                let mut image = known.decode(palette)?;
                if let Some(keyed) = blit.keys.source.and_then(|key| known.matches(key)) {
                    let (with_key, key) = key_out(&image, &keyed);
                    (image, effects.source_key) = (with_key, Some(key));
                }
                plane::from_image(image)
            }
            None => {
                effects.source_key = rgb(source.format(), blit.keys.source);
                let from = locate(source, sink).map_or(Source::Texture(source.level), Source::Surface);
                stream::Blit::default().with_from(from).with_rect(area.rect)
            }
        };
        Some(command.with_to(to).with_place(area.place).with_effects(effects))
    }

    /// Fills a rectangle, or all of a surface, with a raw pixel.
    pub fn fill(&mut self, part: Part, rect: Option<Rect>, pixel: u32, sink: &mut Sink) {
        self.settle(sink);
        let done = match self.depth(part.id) {
            Some(_) => self.fill_depth(part.id, rect, pixel, sink),
            None => self.fill_color(part, rect, pixel, sink),
        };
        if done.is_none() {
            sink.unsound("a fill is left out: its surface is of an unsupported format, or is depth without a target");
        }
    }

    fn fill_color(&mut self, part: Part, rect: Option<Rect>, pixel: u32, sink: &mut Sink) -> Option<()> {
        let plane = self.plane(part)?;
        let rect = rect.map_or(plane.bounds(), |rect| rect.intersection(plane.bounds()));
        if rect.is_empty() {
            return Some(());
        }
        let image = Raw::from_pixels(plane.format(), (rect.width, rect.height), std::iter::repeat(pixel))?;
        match plane.surface(sink) {
            Some(id) => {
                let color = plane.format().color(pixel, &NO_PALETTE)?.map(|channel| f32::from(channel) / 255.0);
                let clear =
                    Clear::default().with_color(Some(color)).with_rect((rect != plane.bounds()).then_some(rect));
                sink.push(Command::Target(Target::default().with_color(id).with_depth(None)));
                sink.push(Command::Clear(clear));
                plane.store(rect, &image);
            }
            None => plane.write(rect, &image, sink),
        }
        self.pixmap(part.id)?.changed(part.plane, rect, true);
        Some(())
    }
}

/// The surface of a plane; or none, once its texture level is up to date.
fn locate(plane: &mut Plane, sink: &mut Sink) -> Option<stream::SurfaceId> {
    if plane.home.is_none() {
        plane.send(&NO_PALETTE, sink);
    }
    plane.surface(sink)
}

/// Whether the stream's surface keeps all that a format holds.
fn survives_card(format: Format) -> bool {
    !format.has_palette() && (!format.has_alpha() || format.as_target() == SurfaceFormat::Rgba8888)
}

/// The destination's pixels after a blit of `known`; `None` where the formats do not allow it.
fn compose(blit: &Blit, area: Area, known: &Raw, target: &Raw, palette: &Palette) -> Option<Raw> {
    let converted = known.convert(target.format, palette)?;
    if area.one_to_one && blit.keys == Keys::default() {
        return Some(converted);
    }
    let new: Vec<u32> = converted.pixels()?.collect();
    let keyed = blit.keys.source.and_then(|key| known.matches(key));
    let (old, mask) = (target.crop(area.written), target.format.key_mask());
    let pixels =
        old.pixels()?.zip(known.stretch(area.place, area.written, blit.mirror, area.from_card)).map(|(old, index)| {
            let is_kept = blit.keys.destination.is_some_and(|key| (old ^ key) & mask != 0);
            if is_kept || keyed.as_ref().is_some_and(|keyed| keyed[index]) { old } else { new[index] }
        });
    Raw::from_pixels(target.format, old.size, pixels)
}
