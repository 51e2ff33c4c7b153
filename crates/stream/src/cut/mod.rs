//! Cuts chosen frames out of a stream, with only the resources and the earlier drawing that they depend on.
//!
//! The source is read twice: [`Cut::survey`] finds what is needed, and [`Cut::commands`] picks it out. The chosen
//! frames keep all their commands. Where one needs earlier drawing, that comes in an extra frame just before it.
//!
//! ```
//! use fillrate_stream::cut::Cut;
//! use fillrate_stream::{Clear, Command, Present, Window};
//!
//! let frames = |greys: &[f32]| {
//!     let mut commands = vec![Command::Window(Window::default())];
//!     for &grey in greys {
//!         commands.push(Command::Clear(Clear::default().with_color(Some([grey; 4]))));
//!         commands.push(Command::Present(Present::default()));
//!     }
//!     commands.into_iter().map(Ok::<_, std::convert::Infallible>)
//! };
//!
//! let cut = Cut::survey(frames(&[0.0, 0.5, 1.0]), &[1..=1], None)?;
//! assert!(cut.commands(frames(&[0.0, 0.5, 1.0])).eq(frames(&[0.5])));
//! # Ok::<(), std::convert::Infallible>(())
//! ```
//!
//! # Games that never clear
//!
//! Many games paint over the whole window without clearing it. By the commands alone, each of their frames depends on
//! all before it. A survey can therefore be given a `history`: how many frames before a chosen one may still show in
//! the window. [`Cut::trial`] lets a renderer find out whether that was enough.

mod choice;
mod contents;
mod pick;
mod steps;
mod survey;

use crate::{Command, WHITE};
use choice::Choice;
use pick::{Picked, Picker};
use std::ops::RangeInclusive;
use steps::Kept;
use survey::Survey;

pub use choice::{FrameDraws, NumberedDraw};

/// Which commands of a source some of its frames need.
#[derive(Debug)]
pub struct Cut {
    choice: Choice,
    kept: Kept,
    frames_read: u64,
    forgets: bool,
}

impl Cut {
    /// Reads `source` up to the last of `frames`, and finds what they depend on.
    ///
    /// With a `history`, colour that was left in a window more than so many frames earlier is taken to be painted over.
    pub fn survey<E>(
        source: impl IntoIterator<Item = Result<Command, E>>,
        frames: &[RangeInclusive<u64>],
        history: Option<u64>,
    ) -> Result<Self, E> {
        Self::of(Choice::new(frames, history), source)
    }

    /// The same for some draws of one frame. They keep their numbers, their state and their textures, but not the
    /// drawing that lay under them.
    pub fn survey_draws<E>(
        source: impl IntoIterator<Item = Result<Command, E>>,
        draws: FrameDraws,
        history: Option<u64>,
    ) -> Result<Self, E> {
        Self::of(Choice::of_draws(draws, history), source)
    }

    fn of<E>(choice: Choice, source: impl IntoIterator<Item = Result<Command, E>>) -> Result<Self, E> {
        let mut survey = Survey::new(choice);
        let mut source = source.into_iter();
        while !survey.is_done()
            && let Some(command) = source.next()
        {
            survey.add(&command?);
        }
        Ok(survey.finish())
    }

    /// How many frames the survey met. A chosen frame from this number on is not in the source.
    pub fn frames_read(&self) -> u64 {
        self.frames_read
    }

    /// Whether the `history` left out drawing that the frames might show. If not, the cut is exact.
    pub fn forgets(&self) -> bool {
        self.forgets
    }

    /// The self-contained stream, picked from a second reading of the source.
    pub fn commands<E>(
        &self,
        source: impl IntoIterator<Item = Result<Command, E>>,
    ) -> impl Iterator<Item = Result<Command, E>> {
        Picker::new(self, source.into_iter(), false).map(|picked| picked.map(Picked::into_command))
    }

    /// Two streams side by side, in which forgotten drawing is stood in for by black and by white.
    ///
    /// If they give the same pictures wherever the flag is set, the `history` was enough. It is clear on the present
    /// of an extra frame, and on the commands before it.
    pub fn trial<E>(
        &self,
        source: impl IntoIterator<Item = Result<Command, E>>,
    ) -> impl Iterator<Item = Result<([Command; 2], bool), E>> {
        Picker::new(self, source.into_iter(), true).map(|picked| {
            Ok(match picked? {
                Picked::Chosen(command) => ([command.clone(), command], true),
                Picked::Earlier(command) => ([command.clone(), command], false),
                Picked::Forgotten => ([[0.0; 4], WHITE].map(pick::fill), false),
            })
        })
    }
}
