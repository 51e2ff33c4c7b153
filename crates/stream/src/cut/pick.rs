//! The second pass: the commands that the survey kept, each with its state.

use super::Cut;
use super::choice::Role;
use crate::{
    Clear, Color, Command, CopyRect, Destination, Present, Rect, Source, State, SurfaceId, Target, TextureId, Window,
};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

pub(super) enum Picked {
    /// Of a chosen frame.
    Chosen(Command),
    /// What leads up to one.
    Earlier(Command),
    /// Here the target would hold drawing that was forgotten.
    Forgotten,
}

impl Picked {
    pub(super) fn into_command(self) -> Command {
        match self {
            Self::Chosen(command) | Self::Earlier(command) => command,
            Self::Forgotten => fill([0.0; 4]),
        }
    }
}

pub(super) fn fill(color: Color) -> Command {
    Command::Clear(Clear::default().with_color(Some(color)))
}

pub(super) struct Picker<'a, I> {
    cut: &'a Cut,
    source: I,
    marks_forgotten: bool,
    queue: VecDeque<Picked>,
    command: u64,
    frame: u64,
    role: Option<Role>,
    /// The state of the source, and as far as it has been passed on.
    source_state: State,
    state: State,
    /// The source's last call, until it is passed on.
    call: Option<u64>,
    /// The resources that exist in the cut.
    textures: BTreeSet<TextureId>,
    surfaces: BTreeSet<SurfaceId>,
    windows: BTreeMap<SurfaceId, Window>,
    /// The source has reached a frame that forgets, and nothing has been passed on since.
    forgot: bool,
    /// Earlier drawing has been passed on, which must not count towards the next chosen frame.
    drew: bool,
    last_present: Present,
    /// For each open group of a frame that is not chosen, whether it has been passed on.
    groups: Vec<bool>,
}

impl<'a, I> Picker<'a, I> {
    pub(super) fn new(cut: &'a Cut, source: I, marks_forgotten: bool) -> Self {
        // What a cut of draws takes from earlier frames must not use the numbers of the chosen frame.
        let first_number = cut.choice.draws.as_ref().map(|draws| Picked::Earlier(Command::DrawNumber(draws.unused)));
        Self {
            cut,
            source,
            marks_forgotten,
            queue: first_number.into_iter().collect(),
            command: 0,
            frame: 0,
            role: cut.choice.role(0),
            source_state: State::default(),
            state: State::default(),
            call: None,
            textures: BTreeSet::new(),
            surfaces: BTreeSet::new(),
            windows: BTreeMap::new(),
            forgot: false,
            drew: false,
            last_present: Present::default(),
            groups: Vec::new(),
        }
    }

    fn add(&mut self, command: Command, role: Role) {
        self.source_state.apply(&command);
        let present = if let Command::Present(present) = &command { Some(present.clone()) } else { None };
        // A resource that the cut lacks needs no deleting, and one that it has must not linger.
        let deletes = match command {
            Command::DeleteTexture(id) => Some(self.textures.remove(&id)),
            Command::DeleteSurface(id) => {
                self.windows.remove(&id);
                Some(self.surfaces.remove(&id))
            }
            _ => None,
        };
        if !role.chosen || self.cut.choice.draws.is_some() {
            self.follow_groups(&command);
        }
        if role.chosen && self.cut.choice.draws.is_none() && deletes != Some(false) {
            self.state.apply(&command);
            self.note_creation(&command);
            self.queue.push_back(Picked::Chosen(command));
        } else if role.chosen && present.is_some() {
            // The present of a cut of draws needs no state but the target.
            self.catch_up_with(&State { target: self.source_state.target.clone(), ..self.state.clone() });
            self.number_next();
            self.queue.push_back(Picked::Chosen(command));
        } else if let Command::Call(call) = command {
            self.call = Some(call);
        } else if deletes.unwrap_or_else(|| self.cut.kept.contains(self.command)) {
            self.add_earlier(command);
        }
        self.command += 1;
        if let Some(present) = present {
            self.last_present = present;
            self.next_frame();
        }
    }

    /// Ends the earlier groups that were passed on, where the source ends them.
    fn follow_groups(&mut self, command: &Command) {
        let left_open = match command {
            Command::BeginGroup(_) => return self.groups.push(self.cut.kept.contains(self.command)),
            Command::EndGroup => self.groups.len().saturating_sub(1),
            Command::Present(_) => 0,
            _ => return,
        };
        self.queue
            .extend(self.groups.drain(left_open..).filter(|&kept| kept).map(|_| Picked::Earlier(Command::EndGroup)));
    }

    /// What a present leaves in its window's front buffer, as a command that ends no frame.
    fn copy_to_front(&self, present: &Present) -> Option<Command> {
        let window = self.windows.get(&present.surface.unwrap_or(self.source_state.target.color))?;
        let rect = present.copy.unwrap_or(Rect::sized(window.width, window.height));
        let (from, to) = (Source::Surface(window.color), Destination::Surface(window.front?));
        Some(Command::Copy(CopyRect { from, rect, to, x: rect.x, y: rect.y, flip: false, aliased: true }))
    }

    fn add_earlier(&mut self, command: Command) {
        if let Command::Present(present) = &command {
            return self.copy_to_front(present).into_iter().for_each(|copy| self.add_earlier(copy));
        }
        let draws = matches!(command, Command::Draw(_) | Command::Pixels(_) | Command::TestBox(_));
        if draws || matches!(command, Command::Clear(_) | Command::Copy(_) | Command::Blit(_)) {
            self.catch_up();
        }
        self.drew |= draws;
        self.note_creation(&command);
        self.number_next();
        self.queue.push_back(Picked::Earlier(command));
    }

    /// Passes on the call and the draw number that the current command had in the source.
    fn number_next(&mut self) {
        let draw = self.cut.choice.draw(self.command).map(|draw| Command::DrawNumber(draw.number));
        self.queue.extend(self.call.take().map(Command::Call).into_iter().chain(draw).map(Picked::Earlier));
    }

    fn next_frame(&mut self) {
        self.frame += 1;
        self.role = self.cut.choice.role(self.frame).filter(|_| self.frame < self.cut.frames_read);
        let Some(role) = self.role else { return };
        self.forgot |= role.forgets;
        if role.chosen {
            if std::mem::take(&mut self.drew) {
                let exists = |id: &SurfaceId| self.surfaces.contains(id);
                let shown = self.last_present.surface.filter(exists).or(self.windows.keys().next().copied());
                self.queue.push_back(Picked::Earlier(Command::Present(self.last_present.clone().with_surface(shown))));
            }
            if self.cut.choice.draws.is_none() {
                self.catch_up();
            }
        }
    }

    /// Brings the cut to the source's state.
    fn catch_up(&mut self) {
        let wanted = std::mem::take(&mut self.source_state);
        self.catch_up_with(&wanted);
        self.source_state = wanted;
    }

    fn catch_up_with(&mut self, wanted: &State) {
        if std::mem::take(&mut self.forgot) && self.marks_forgotten {
            for &color in self.windows.keys() {
                self.state.target = Target { color, depth: None };
                self.queue.extend([Picked::Earlier(Command::Target(self.state.target.clone())), Picked::Forgotten]);
            }
        }
        self.state.update(wanted, |command| self.queue.push_back(Picked::Earlier(command)));
    }

    fn note_creation(&mut self, command: &Command) {
        match command {
            Command::Texture(texture) => self.textures.extend([texture.id]),
            Command::Surface(surface) => {
                self.surfaces.insert(surface.id);
                self.windows.remove(&surface.id);
            }
            Command::Window(window) => {
                self.surfaces.extend(window.depth.into_iter().chain(window.front).chain([window.color]));
                self.windows.insert(window.color, window.clone());
            }
            _ => {}
        }
    }
}

impl<E, I: Iterator<Item = Result<Command, E>>> Iterator for Picker<'_, I> {
    type Item = Result<Picked, E>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.queue.is_empty() {
            let role = self.role?;
            match self.source.next()? {
                Ok(command) => self.add(command, role),
                Err(error) => return Some(Err(error)),
            }
        }
        self.queue.pop_front().map(Ok)
    }
}
