//! The frames, or the draws of one frame, that are wanted.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// The draws of one frame, where clears, uploads, copies and the present count too.
#[derive(Clone, Debug, Default)]
pub struct FrameDraws {
    /// The frame.
    pub frame: u64,
    /// The commands that make draws, by their place in the source, from 0.
    pub commands: BTreeMap<u64, NumberedDraw>,
    /// The first number that the frame does not use.
    pub unused: u32,
}

/// A command that makes one or more draws.
#[derive(Clone, Copy, Debug)]
pub struct NumberedDraw {
    /// The number of the first.
    pub number: u32,
    /// It is wanted for its own sake.
    pub chosen: bool,
}

#[derive(Debug)]
pub(super) struct Choice {
    frames: Vec<RangeInclusive<u64>>,
    /// Present if only some draws of the one chosen frame are wanted.
    pub(super) draws: Option<FrameDraws>,
    history: Option<u64>,
}

/// What a cut makes of one frame of its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Role {
    pub(super) chosen: bool,
    /// The colour that windows hold at the frame's start is taken to be painted over.
    pub(super) forgets: bool,
}

impl Choice {
    pub(super) fn new(frames: &[RangeInclusive<u64>], history: Option<u64>) -> Self {
        Self { frames: frames.to_vec(), draws: None, history }
    }

    pub(super) fn of_draws(draws: FrameDraws, history: Option<u64>) -> Self {
        Self { frames: vec![draws.frame..=draws.frame], draws: Some(draws), history }
    }

    /// The draw that the source's command of this number makes, in a cut of draws.
    pub(super) fn draw(&self, command: u64) -> Option<NumberedDraw> {
        self.draws.as_ref()?.commands.get(&command).copied()
    }

    fn next_chosen(&self, from: u64) -> Option<u64> {
        self.frames
            .iter()
            .map(|range| (from.max(*range.start()), *range.end()))
            .filter(|(a, b)| a <= b)
            .map(|(a, _)| a)
            .min()
    }

    /// The role of a frame, or `None` past the last that is chosen.
    pub(super) fn role(&self, frame: u64) -> Option<Role> {
        let distance = self.next_chosen(frame)? - frame;
        let follows_gap = frame.checked_sub(1).is_some_and(|previous| self.next_chosen(previous) != Some(previous));
        Some(Role {
            chosen: distance == 0,
            forgets: follows_gap && self.history.is_some_and(|frames| distance >= frames),
        })
    }
}
