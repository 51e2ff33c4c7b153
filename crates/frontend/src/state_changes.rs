//! Counts the state that the driver must send with each draw.

use fillrate_activity::DriverWork;
use fillrate_stream::{Command, State};

/// The state of the frame's latest draw.
///
/// States are compared, and commands are not counted, so that a frame costs the same however a log spells it.
#[derive(Debug, Default)]
pub(crate) struct SentState(Option<State>);

impl SentState {
    /// Brings the chip to this state.
    pub fn send(&mut self, state: &State) -> DriverWork {
        let Some(sent) = &mut self.0 else {
            self.0 = Some(state.clone());
            return DriverWork { state_changes: 1, changes_pixel_state: true, ..DriverWork::default() };
        };
        let mut work = DriverWork::default();
        sent.update(state, |command| {
            use Command::*;
            work.state_changes += 1;
            work.changes_pixel_state |= matches!(
                command,
                Target(_) | Stages(_) | AddSecondary(_) | AlphaTest(_) | Stencil(_) | Depth(_) | Blend(_) | Output(_)
            );
        });
        work
    }
}
