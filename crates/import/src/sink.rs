//! Where an importer puts its commands.

use fillrate_stream::{Command, Notice, State, WarningKind};
use std::collections::VecDeque;

/// A queue that leaves out redundant state, and heads each call's commands with its number.
#[derive(Default)]
pub(crate) struct Sink {
    state: State,
    commands: VecDeque<Command>,
    /// The call under way, until it gives a command.
    unannounced: Option<u64>,
    /// Calls since the last draw or present.
    calls: u32,
}

impl Sink {
    /// What is pushed from now on comes from this call.
    #[inline]
    pub fn begin_call(&mut self, number: u64) {
        self.unannounced = Some(number);
        self.calls = self.calls.saturating_add(1);
    }

    /// The state after all that was pushed.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// Appends a command, unless it would set state to what it already is.
    pub fn push(&mut self, mut command: Command) {
        match &mut command {
            Command::Draw(draw) => draw.calls = std::mem::take(&mut self.calls),
            Command::Present(_) => self.calls = 0,
            _ => {}
        }
        if !self.state.has(&command) {
            self.state.apply(&command);
            self.commands.extend(self.unannounced.take().map(Command::Call));
            self.commands.push_back(command);
        }
    }

    /// Appends the commands that lead to `state`.
    pub fn set_state(&mut self, state: &State) {
        self.state.update(state, |command| {
            self.commands.extend(self.unannounced.take().map(Command::Call));
            self.commands.push_back(command);
        });
    }

    /// Warns of something that was left out, assumed or done another way.
    pub fn notice(&mut self, kind: WarningKind, message: impl Into<String>) {
        self.push(Command::Notice(Notice::new(kind, message)));
    }

    /// Warns that the frame lacks work that the program asked for.
    pub fn unsound(&mut self, message: impl Into<String>) {
        self.notice(WarningKind::LostWork, message);
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.commands.is_empty()
    }

    /// Takes the oldest command.
    #[inline]
    pub fn pop(&mut self) -> Option<Command> {
        self.commands.pop_front()
    }
}
