//! Splits a log where its work changes plainly and for good, as between menus and play.

use fillrate_report::Phase;

/// A frame is plainly different if it draws this many times more, or fewer, triangles. Views within one level of the
/// Quake timedemos differ from their mean by up to about six times.
const RATIO: u64 = 10;
/// A change that lasts for fewer frames is no phase.
const MIN_FRAMES: u64 = 4;

#[derive(Default)]
pub(super) struct Phases {
    spans: Vec<Span>,
    /// The latest frames, if they differ from the last span but not from each other.
    candidate: Option<Span>,
}

#[derive(Clone, Copy)]
struct Span {
    first: u64,
    last: u64,
    window: (u32, u32),
    /// How many typical frames it has, and their triangles. Brief outliers are in neither.
    frames: u64,
    triangles: u64,
}

impl Span {
    /// Takes in a later frame if that is like its own, and says whether it was.
    fn extend(&mut self, frame: Self) -> bool {
        let (ours, theirs) = (self.triangles / self.frames + 1, frame.triangles + 1);
        let is_alike = self.window == frame.window && ours.max(theirs) < RATIO * ours.min(theirs);
        if is_alike {
            (self.last, self.frames, self.triangles) = (frame.last, self.frames + 1, self.triangles + frame.triangles);
        }
        is_alike
    }
}

impl Phases {
    /// Takes the next frame of steady play.
    pub fn add(&mut self, index: u64, triangles: u64, window: (u32, u32)) {
        let frame = Span { first: index, last: index, window, frames: 1, triangles };
        if self.spans.last_mut().is_some_and(|span| span.extend(frame)) {
            self.candidate = None;
        } else if !self.candidate.as_mut().is_some_and(|candidate| candidate.extend(frame)) {
            self.candidate = Some(frame);
        }
        self.spans.extend(self.candidate.take_if(|candidate| candidate.frames >= MIN_FRAMES));
    }

    /// The phases, unless there is only one.
    pub fn list(&self) -> Vec<Phase> {
        let phase = |span: &Span| Phase::new(span.first..=span.last, span.triangles / span.frames, span.window);
        if self.spans.len() > 1 { self.spans.iter().map(phase).collect() } else { Vec::new() }
    }
}
