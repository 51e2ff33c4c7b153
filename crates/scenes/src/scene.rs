//! A running scene.

use crate::Definition;
use crate::definition::PartPainter;
use crate::settings::Settings;
use fillrate_stream::{Builder, Command, Present, Window};
use std::fmt;

/// The commands of a scene, made at most a frame at a time. It displays as its description, `NAME[,key=value…]`.
pub struct Scene {
    settings: Settings,
    /// Made when the first command is asked for, so that opening a scene costs nothing.
    painter: Option<PartPainter>,
    queue: Builder,
    frames_made: u32,
}

impl Scene {
    pub(crate) fn new(settings: Settings) -> Self {
        Self { settings, painter: None, queue: Builder::default(), frames_made: 0 }
    }

    /// Which scene this is.
    pub fn definition(&self) -> &'static Definition {
        self.settings.definition
    }

    /// The share of its frames that have been made, from 0 to 1.
    pub fn progress(&self) -> f32 {
        self.frames_made as f32 / self.settings.frames() as f32
    }

    /// The description of this scene after a key was typed, if it binds that key.
    pub fn after_key(&self, character: char) -> Option<String> {
        self.settings.after_key(character).map(|settings| settings.to_string())
    }

    fn make_more(&mut self) {
        let painter = self.painter.get_or_insert_with(|| {
            let (width, height) = self.settings.size();
            self.queue.push(Command::Window(Window::default().with_width(width).with_height(height)));
            self.settings.definition.start.run(&self.settings, &mut self.queue)
        });
        if !painter(self.frames_made, &mut self.queue) {
            self.queue.push(Command::Present(Present::default()));
            self.frames_made += 1;
        }
    }
}

impl Iterator for Scene {
    type Item = Command;

    fn next(&mut self) -> Option<Command> {
        loop {
            let command = self.queue.pop();
            if command.is_some() || self.frames_made == self.settings.frames() {
                return command;
            }
            self.make_more();
        }
    }
}

impl fmt::Display for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.settings.fmt(f)
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Scene({self})")
    }
}
