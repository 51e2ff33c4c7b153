//! What `inspect` finds: a frame's draws, one draw, or one pixel.

mod draw;
mod draw_list;
mod fragment;
mod frame_page;
mod pixel;
mod sprite;
mod state;
mod steps;
mod vertices;
mod wireframe;

pub use draw::{DrawInspection, DrawTexture};
pub use draw_list::DrawList;
pub use frame_page::FrameInspection;
pub use pixel::{DrawValues, Inspection};
pub use steps::FrameSteps;

use crate::figures::TILER_TIME;
use crate::table::{paragraph, printable};
use crate::{LogId, Run, SCHEMA};
use fillrate_gpu::{DrawCost, Frame, Warning};
use serde::Serialize;
use std::fmt;

/// The frame that is inspected, and its standing.
#[derive(Clone, Debug, Serialize)]
pub struct Subject {
    schema: u64,
    log: LogId,
    chip: String,
    frame: u64,
    unsound: bool,
    #[serde(skip)]
    is_tiler: bool,
    /// The warnings of the run up to this frame.
    pub warnings: Vec<Warning>,
}

impl Subject {
    /// A frame of a run.
    pub fn new(log: LogId, run: &Run, frame: &Frame) -> Self {
        let (chip, warnings) = (run.label.clone(), run.warnings.clone());
        Self {
            schema: SCHEMA,
            log,
            chip,
            frame: frame.index,
            unsound: frame.unsound,
            is_tiler: run.chip.tiler.enabled,
            warnings,
        }
    }

    /// What must be known to read the times of its draws.
    fn time_note(&self) -> Option<&'static str> {
        self.is_tiler.then_some(TILER_TIME)
    }

    fn write_time_note(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.time_note().map_or(Ok(()), |note| f.write_str(&paragraph(note)))
    }

    /// Writes `PART of frame 3 of LOG on CHIP: SUMMARY`, and says so if the frame is unsound.
    fn heading(&self, f: &mut fmt::Formatter<'_>, part: impl fmt::Display, summary: impl fmt::Display) -> fmt::Result {
        let (log, chip) = (printable(&self.log.name), printable(&self.chip));
        writeln!(f, "{part} of frame {} of {log} on {chip}: {summary}", self.frame)?;
        if self.unsound {
            writeln!(f, "UNSOUND: this frame is not as the program asked for it; the warnings say why.")?;
        }
        Ok(())
    }
}

/// Red, green, blue and alpha in columns.
fn rgba([red, green, blue, alpha]: [u8; 4]) -> String {
    format!("{red:3} {green:3} {blue:3} {alpha:3}")
}

fn call_or_dash(call: Option<u64>) -> String {
    call.map_or(crate::units::NO_FIGURE.to_owned(), |call| call.to_string())
}

/// The unit that a draw waited for longest, unless it took no time.
fn limit(draw: &DrawCost) -> &'static str {
    if draw.stats.cycles == 0 { crate::units::NO_FIGURE } else { draw.stats.limited_by.most() }
}
