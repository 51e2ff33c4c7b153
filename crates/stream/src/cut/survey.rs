//! The first pass: what each command reads and writes.

use super::Cut;
use super::choice::{Choice, Role};
use super::contents::{Contents, Plane};
use super::steps::{Graph, Origin, Step};
use crate::*;
use std::collections::{BTreeMap, BTreeSet};

/// With more undecided steps than this (about 100 MB), all of them are kept: the cut is still right, only longer.
const MAX_STEPS: usize = 500_000;

/// What one command does.
#[derive(Default)]
struct Effect {
    needs: Vec<Step>,
    /// What it is drawn over or tested against. A draw that is cut out by itself goes without these.
    under: Vec<Step>,
    writes: Vec<Plane>,
    creates: Vec<(Plane, (u32, u32))>,
    /// Planes that it creates anew with what they held.
    carries: Vec<(Plane, Step)>,
}

pub(super) struct Survey {
    choice: Choice,
    graph: Graph,
    contents: Contents,
    state: State,
    formats: BTreeMap<SurfaceId, SurfaceFormat>,
    /// Each window's colour surface, with its front buffer.
    windows: BTreeMap<SurfaceId, Option<SurfaceId>>,
    /// How many groups are open.
    groups: usize,
    /// The queries that are counting.
    counting: BTreeSet<QueryId>,
    command: u64,
    frames: FrameCounter,
    role: Option<Role>,
}

impl Survey {
    pub(super) fn new(choice: Choice) -> Self {
        Self {
            role: choice.role(0),
            choice,
            graph: Graph::default(),
            contents: Contents::default(),
            state: State::default(),
            formats: BTreeMap::new(),
            windows: BTreeMap::new(),
            groups: 0,
            counting: BTreeSet::new(),
            command: 0,
            frames: FrameCounter::default(),
        }
    }

    pub(super) fn is_done(&self) -> bool {
        self.role.is_none()
    }

    pub(super) fn add(&mut self, command: &Command) {
        self.state.apply(command);
        let Effect { mut needs, mut under, writes, creates, carries } = self.effect(command);
        let mut origin = Origin::Command(self.command);
        if self.role.is_some_and(|role| role.chosen) && self.choice.draws.is_none() {
            needs.append(&mut under);
            self.graph.keep(std::mem::take(&mut needs));
            origin = Origin::Join;
        } else if self.choice.draw(self.command).is_some_and(|draw| draw.chosen) {
            self.graph.keep(vec![self.graph.step(origin, std::mem::take(&mut needs))]);
        }
        if !(writes.is_empty() && creates.is_empty()) {
            needs.append(&mut under);
            let step = self.graph.step(origin, needs);
            writes.into_iter().for_each(|plane| self.contents.write(plane, &step));
            creates.into_iter().for_each(|(plane, size)| self.contents.create(plane, size, &step));
            for (plane, earlier) in carries {
                let carried = self.graph.step(Origin::Join, vec![step.clone(), earlier]);
                self.contents.write(plane, &carried);
            }
            // A window sets the colour depth of what follows, even of what is not drawn to it.
            if matches!(command, Command::Window(_)) {
                self.graph.keep(vec![step]);
            }
        }
        if self.graph.size() > MAX_STEPS + 3 * self.contents.plane_count() {
            self.graph.keep(self.contents.all());
        }
        self.command += 1;
        if self.frames.advance(command) {
            self.next_frame();
        }
    }

    fn next_frame(&mut self) {
        self.role = self.choice.role(self.frames.current());
        if self.role.is_some_and(|role| role.forgets) {
            for plane in self.windows.keys().copied().map(Plane::Surface) {
                let created = self.contents.created(plane);
                if !self.contents.written(plane).is(&created) {
                    self.contents.write(plane, &self.graph.step(Origin::Forgotten, vec![created]));
                }
            }
        }
    }

    pub(super) fn finish(mut self) -> Cut {
        if self.frames.is_open() && self.role.is_some_and(|role| role.chosen) {
            self.add(&Command::Present(Present::default()));
        }
        let frames_read = self.frames.count();
        Cut { choice: self.choice, kept: self.graph.kept, frames_read, forgets: self.graph.forgets }
    }

    fn effect(&mut self, command: &Command) -> Effect {
        let mut effect = Effect::default();
        match command {
            Command::Window(window) => effect = self.window(window),
            Command::Surface(surface) => {
                self.surface(&mut effect, surface.id, surface.format, (surface.width, surface.height));
            }
            Command::DeleteSurface(id) => {
                for id in self.windows.remove(id).flatten().into_iter().chain([*id]) {
                    self.contents.delete_surface(id);
                    self.formats.remove(&id);
                }
            }
            Command::Texture(texture) => effect.creates.push((Plane::Level(texture.target()), texture.dimensions())),
            Command::Upload(upload) => {
                let rect = Rect::new(upload.x, upload.y, upload.image.width(), upload.image.height());
                self.write(&mut effect, Plane::Level(upload.to), self.contents.covers(rect, Plane::Level(upload.to)));
            }
            Command::Mipmaps(mipmaps) => self.mipmaps(&mut effect, mipmaps),
            Command::DeleteTexture(id) => self.contents.delete_texture(*id),
            Command::Target(_) => self.target(&mut effect),
            Command::Clear(clear) => self.clear(&mut effect, clear),
            Command::Draw(_) => self.fragments(&mut effect, false),
            Command::Pixels(pixels) => {
                self.fragments(&mut effect, pixels.kind == PixelKind::Stencil);
                if let PixelData::Surface { id, .. } = pixels.data {
                    effect.needs.extend(self.held_by(id));
                }
            }
            Command::Copy(copy) => {
                let place = Rect { x: copy.x, y: copy.y, ..copy.rect };
                self.copy(&mut effect, (&copy.from, copy.rect), (copy.to, place));
            }
            Command::Blit(blit) => {
                let BlitEffects { source_key, destination_key, tolerance, .. } = blit.effects;
                let is_opaque =
                    source_key.or(destination_key).is_none() && tolerance.is_none() && !blit.rect.is_empty();
                let replaced = if is_opaque { blit.place } else { Rect::default() };
                self.copy(&mut effect, (&blit.from, blit.rect), (blit.to, replaced));
            }
            Command::ReadBack(read) => effect.needs.push(self.contents.created(Plane::Surface(read.from))),
            Command::Present(present) => {
                self.target(&mut effect);
                let back = present.surface.unwrap_or(self.state.target.color);
                effect.needs.push(self.contents.created(Plane::Surface(back)));
                effect.under.extend(self.held_by(back));
                if let Some(&Some(front)) = self.windows.get(&back) {
                    let front = Plane::Surface(front);
                    self.write(&mut effect, front, present.copy.is_none_or(|rect| self.contents.covers(rect, front)));
                }
                effect.under.extend(self.state.target.depth.into_iter().flat_map(|depth| self.held_by(depth)));
            }
            // It stands for drawing that is missing, so it stays as long as that would show.
            Command::Notice(notice) if notice.kind().is_unsound() => {
                self.write(&mut effect, Plane::Surface(self.state.target.color), false);
            }
            _ => {}
        }
        self.queries(&mut effect, command);
        effect
    }

    /// What a command has to do with queries. The end of a group is kept along with its beginning.
    fn queries(&mut self, effect: &mut Effect, command: &Command) {
        if self.groups > 0 && (command.is_conditional() || matches!(command, Command::BeginGroup(_))) {
            // It may be skipped, which leaves all as it was.
            let kept = effect.writes.iter().copied().chain([Plane::Group(self.groups)]);
            effect.under.extend(kept.map(|plane| self.contents.written(plane)));
        }
        match command {
            Command::BeginQuery(query) => {
                self.write(effect, Plane::Query(*query), self.groups == 0);
                // A chip refuses a stream that has more.
                self.counting.extend((self.counting.len() < limits::MAX_OPEN_QUERIES).then_some(*query));
            }
            Command::EndQuery(query) => {
                self.write(effect, Plane::Query(*query), false);
                self.counting.remove(query);
            }
            Command::TestBox(test) => {
                self.target(effect);
                effect.under.extend(self.state.target.depth.into_iter().flat_map(|depth| self.held_by(depth)));
                self.write(effect, Plane::Query(test.query), self.groups == 0);
            }
            Command::Draw(_) | Command::Pixels(_) if !self.counting.is_empty() => {
                self.counting.iter().for_each(|&query| self.write(effect, Plane::Query(query), false));
            }
            Command::BeginGroup(group) => {
                self.groups += 1;
                effect.needs.push(self.contents.written(Plane::Query(group.query)));
                self.write(effect, Plane::Group(self.groups), true);
            }
            Command::EndGroup => self.groups = self.groups.saturating_sub(1),
            Command::Present(_) => self.groups = 0,
            _ => {}
        }
    }

    fn window(&mut self, window: &Window) -> Effect {
        let (mut effect, size) = (Effect::default(), (window.width, window.height));
        self.surface(&mut effect, window.color, window.color_format, size);
        for (id, format) in [(window.front, window.color_format), (window.depth, window.depth_format)] {
            id.into_iter().for_each(|id| self.surface(&mut effect, id, format, size));
        }
        self.windows.insert(window.color, window.front);
        if window.keep.is_some() {
            effect.carries = effect.creates.iter().map(|&(plane, _)| (plane, self.contents.written(plane))).collect();
        }
        effect
    }

    fn surface(&mut self, effect: &mut Effect, id: SurfaceId, format: SurfaceFormat, size: (u32, u32)) {
        self.formats.insert(id, format);
        self.windows.remove(&id);
        effect.creates.extend([(Plane::Surface(id), size), (Plane::Stencil(id), size)]);
    }

    fn write(&self, effect: &mut Effect, plane: Plane, whole: bool) {
        effect.needs.push(self.contents.created(plane));
        effect.under.extend((!whole).then(|| self.contents.written(plane)));
        effect.writes.push(plane);
    }

    fn held_by(&self, id: SurfaceId) -> [Step; 2] {
        [Plane::Surface(id), Plane::Stencil(id)].map(|plane| self.contents.written(plane))
    }

    /// The target's surfaces must exist.
    fn target(&self, effect: &mut Effect) {
        let Target { color, depth } = self.state.target;
        effect.needs.extend(depth.into_iter().chain([color]).map(|id| self.contents.created(Plane::Surface(id))));
    }

    fn mipmaps(&self, effect: &mut Effect, &Mipmaps { id, face, level }: &Mipmaps) {
        let plane = |level| Plane::Level(TextureLevel { texture: id, face, level });
        effect.needs.push(self.contents.written(plane(level)));
        let (mut width, mut height) = self.contents.size(plane(level)).unwrap_or_default();
        for smaller in (level..=u8::MAX).skip(1).take(width.max(height).checked_ilog2().unwrap_or(0) as usize) {
            (width, height) = ((width / 2).max(1), (height / 2).max(1));
            effect.creates.push((plane(smaller), (width, height)));
        }
    }

    fn clear(&self, effect: &mut Effect, clear: &Clear) {
        self.target(effect);
        let Target { color, depth } = self.state.target;
        let (width, height) = self.contents.size(Plane::Surface(color)).unwrap_or_default();
        let rect = clear.rect.map_or(Rect::sized(width, height), |rect| rect.intersection(Rect::sized(width, height)));
        let mut fill = |plane, all_bits| self.write(effect, plane, all_bits && self.contents.covers(rect, plane));
        if clear.color.is_some() {
            let has_alpha = self.formats.get(&color) == Some(&SurfaceFormat::Rgba8888);
            let unused = if has_alpha { Channels::empty() } else { Channels::A };
            fill(Plane::Surface(color), (clear.color_mask | unused).is_all());
        }
        if let Some(depth) = depth {
            if clear.depth.is_some() {
                fill(Plane::Surface(depth), true);
            }
            if clear.stencil.is_some() {
                fill(Plane::Stencil(depth), clear.stencil_mask == u8::MAX);
            }
        }
    }

    fn fragments(&mut self, effect: &mut Effect, sets_stencil: bool) {
        self.target(effect);
        for id in self.state.stages.iter().filter_map(|stage| stage.texture) {
            effect.needs.push(self.contents.texture(id, &self.graph));
        }
        let Target { color, depth } = self.state.target;
        if !self.state.output.mask.is_empty() {
            self.write(effect, Plane::Surface(color), false);
        }
        let Some(depth) = depth else { return };
        match self.state.depth {
            Some(test) if test.write => self.write(effect, Plane::Surface(depth), false),
            Some(_) => effect.under.push(self.contents.written(Plane::Surface(depth))),
            None => {}
        }
        if sets_stencil || self.state.stencil.is_some() {
            self.write(effect, Plane::Stencil(depth), false);
        }
    }

    /// `replaced` are the pixels that keep nothing of what they held, if all of `rect` can be read.
    fn copy(&self, effect: &mut Effect, (source, rect): (&Source, Rect), (to, replaced): (Destination, Rect)) {
        let from = match *source {
            Source::Surface(id) => Some(Plane::Surface(id)),
            Source::Texture(level) => Some(Plane::Level(level)),
            Source::Image(_) => None,
        };
        let size = match source {
            Source::Image(image) => Some((image.width(), image.height())),
            _ => from.and_then(|plane| self.contents.size(plane)),
        };
        let to = match to {
            Destination::Surface(id) => Plane::Surface(id),
            Destination::Texture(level) => Plane::Level(level),
        };
        let inside = size.is_some_and(|(width, height)| rect.intersection(Rect::sized(width, height)) == rect);
        effect.needs.extend(from.map(|plane| self.contents.written(plane)));
        self.write(effect, to, inside && self.contents.covers(replaced, to));
    }
}
