//! Which frames the headline rate is over: the sound frames of steady play.

mod classifier;
mod loading;
mod phases;

pub(crate) use classifier::{Classifier, triangles};

use classifier::Class;
use fillrate_chip::Chip;
use fillrate_gpu::Warning;
use fillrate_report::{FrameReport, Run, Totals};

/// How fit a frame is to be rated, best first. A run is rated over its frames of the best grade that it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Grade {
    Rated,
    Unsound,
    Loading,
    Unfinished,
}

impl Grade {
    pub fn of(class: Class, unsound: bool) -> Self {
        match class {
            Class { unfinished: true, .. } => Self::Unfinished,
            Class { loading: true, .. } => Self::Loading,
            _ if unsound => Self::Unsound,
            _ => Self::Rated,
        }
    }
}

/// Builds a [`Run`] frame by frame. Its size is constant unless it lists the frames.
pub(crate) struct Tally {
    run: Run,
    /// The grade of each listed frame, if frames are listed.
    grades: Option<Vec<Grade>>,
    /// How many frames had each grade.
    counts: [u64; 4],
    best: Grade,
}

impl Tally {
    pub fn new(label: &str, chip: &Chip, lists_frames: bool) -> Self {
        let (run, grades) = (Run::new(label, chip), lists_frames.then(Vec::new));
        Self { run, grades, counts: [0; 4], best: Grade::Unfinished }
    }

    pub fn add(&mut self, frame: FrameReport, grade: Grade) {
        if grade < self.best {
            (self.best, self.run.rated) = (grade, Totals::default());
        }
        if grade == self.best {
            self.run.rated.add(&frame);
        }
        self.run.total.add(&frame);
        self.counts[grade as usize] += 1;
        if let Some(grades) = &mut self.grades {
            grades.push(grade);
            self.run.frames.push(frame);
        }
    }

    pub fn finish(mut self, warnings: Vec<Warning>) -> Run {
        for (frame, grade) in self.run.frames.iter_mut().zip(self.grades.unwrap_or_default()) {
            frame.rated = grade == self.best;
        }
        self.counts[self.best as usize] = 0;
        let left_out = &mut self.run.left_out;
        [_, left_out.unsound, left_out.loading, left_out.unfinished] = self.counts;
        self.run.warnings = warnings;
        self.run
    }
}
