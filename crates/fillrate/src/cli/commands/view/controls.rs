//! What the keys and the mouse mean.

use super::player::Step;
use fillrate::Chip;
use fillrate_report::picture::View;
use minifb::{InputCallback, Key, MouseButton, MouseMode, Window};
use std::sync::mpsc::{Receiver, Sender, channel};

/// The keys that every log has, but for those of the [`Switch`]es, which are shown with their state.
pub const HELP: [&str; 8] = [
    "Space pause",
    "Left/Right frame",
    "Up/Down draw",
    "PgUp/PgDn/Home/End",
    "Tab chip",
    "1-7 view",
    "Click inspect",
    "q quit",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// The frame's time is up.
    Play,
    Pause,
    Step(Step),
    Show(View),
    NextChip,
    Toggle(Switch),
    /// A key that only a scene could have a use for.
    Typed(char),
    /// A click on this pixel of the picture.
    Inspect((u32, u32)),
    Quit,
}

/// A feature of the chip that a key turns on and off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Switch {
    HierZ,
    Compression,
    FastClear,
    EarlyZ,
    Queries,
}

impl Switch {
    pub const ALL: [(Self, char, &str); 5] = [
        (Self::HierZ, 'h', "hier Z"),
        (Self::Compression, 'c', "compression"),
        (Self::FastClear, 'x', "fast clear"),
        (Self::EarlyZ, 'y', "early Z"),
        (Self::Queries, 'k', "queries"),
    ];

    pub fn of(self, chip: &mut Chip) -> &mut bool {
        match self {
            Self::HierZ => &mut chip.hyperz.hier_z.enabled,
            Self::Compression => &mut chip.hyperz.compression.enabled,
            Self::FastClear => &mut chip.hyperz.fast_clear.enabled,
            Self::EarlyZ => &mut chip.early_z,
            Self::Queries => &mut chip.queries,
        }
    }
}

impl Action {
    fn of_character(character: char) -> Self {
        let view = character.to_digit(10).and_then(|digit| View::ALL.get((digit as usize).checked_sub(1)?));
        let switch = Switch::ALL.iter().find(|(_, key, _)| *key == character);
        match (character, view, switch) {
            (' ', ..) => Self::Pause,
            ('q', ..) => Self::Quit,
            (_, Some(&view), _) => Self::Show(view),
            (_, _, Some(&(switch, ..))) => Self::Toggle(switch),
            _ => Self::Typed(character),
        }
    }

    fn of_key(key: Key) -> Option<Self> {
        Some(match key {
            Key::Right => Self::Step(Step::NextFrame),
            Key::Left => Self::Step(Step::PreviousFrame),
            Key::Down => Self::Step(Step::NextDraw),
            Key::Up => Self::Step(Step::PreviousDraw),
            Key::Home => Self::Step(Step::Start),
            Key::End => Self::Step(Step::End),
            Key::PageDown => Self::Step(Step::JumpForward),
            Key::PageUp => Self::Step(Step::JumpBack),
            Key::Tab => Self::NextChip,
            Key::Escape => Self::Quit,
            _ => return None,
        })
    }
}

/// Queues keys as they come. Polling would miss one that goes down and up while a frame is being drawn.
pub struct Keyboard(Receiver<Action>);

struct Listener(Sender<Action>);

impl Keyboard {
    pub fn attach(window: &mut Window) -> Self {
        let (sender, receiver) = channel();
        window.set_input_callback(Box::new(Listener(sender)));
        Self(receiver)
    }

    pub fn actions(&self) -> Vec<Action> {
        self.0.try_iter().collect()
    }
}

impl InputCallback for Listener {
    fn add_char(&mut self, code: u32) {
        if let Some(character) = char::from_u32(code) {
            self.0.send(Action::of_character(character)).ok();
        }
    }

    fn set_key_state(&mut self, key: Key, down: bool) {
        if let Some(action) = Action::of_key(key).filter(|_| down) {
            self.0.send(action).ok();
        }
    }
}

/// Tells a press of the left button from its being held.
#[derive(Default)]
pub struct Mouse {
    was_down: bool,
}

impl Mouse {
    /// Where in the window it has been pressed since the last call.
    pub fn click(&mut self, window: &Window) -> Option<(f32, f32)> {
        let is_down = window.get_mouse_down(MouseButton::Left);
        let was_down = std::mem::replace(&mut self.was_down, is_down);
        window.get_unscaled_mouse_pos(MouseMode::Pass).filter(|_| is_down && !was_down)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_scene_binds_a_key_of_the_viewer() {
        for key in fillrate::scenes::list().flat_map(|scene| scene.keys()) {
            assert_eq!(Action::of_character(key.character()), Action::Typed(key.character()));
        }
    }
}
