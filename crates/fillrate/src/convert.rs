//! Stores a log, or cuts some of its frames out of it.

use crate::drawing::Drawing;
use crate::{Log, Result, Selection};
use fillrate_chip::Chip;
use fillrate_gpu::Options;
use fillrate_stream::cut::Cut;
use fillrate_stream::log::{Format, Writer};
use fillrate_stream::{Command, FrameCounter, Warning, Warnings};
use std::io::Write;

/// How many earlier frames may show through in a chosen one. Each is tried in turn, before all of them are kept.
const HISTORIES: [u64; 3] = [0, 2, 16];

/// What [`Log::convert`] wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Converted {
    /// The frames of the new log.
    pub frames: u64,
    /// How many of those were not chosen, but hold earlier drawing that the next one depends on.
    pub extra_frames: u64,
    /// The warnings that the new log carries.
    pub warnings: Vec<Warning>,
    /// Remarks on the conversion, such as that the log lacks some chosen frames.
    pub notes: Vec<String>,
}

impl Log {
    /// Writes the log in `format`, as `fillrate convert` does.
    ///
    /// With `frames`, it writes only those, and the resources and earlier drawing that they depend on.
    pub fn convert(
        &self,
        output: &mut dyn Write,
        format: Format,
        frames: Option<&Selection>,
        options: &Options,
    ) -> Result<Converted> {
        let mut notes = Vec::new();
        let cut = frames.map(|frames| self.smallest_cut(frames, options, &mut notes)).transpose()?;
        let mut writer = Writer::new(output, format)?;
        let (mut written, mut warnings) = (FrameCounter::default(), Warnings::default());
        let mut write = |command: Result<Command>| -> Result<()> {
            let command = command?;
            match &command {
                Command::Call(call) => warnings.call = Some(*call),
                Command::Notice(notice) => warnings.add(notice.kind(), &notice.message),
                _ => {}
            }
            if written.advance(&command) {
                warnings.end_frame();
            }
            Ok(writer.write(&command)?)
        };
        let mut source = self.commands_with(options)?;
        match &cut {
            Some(cut) => cut.commands(source).try_for_each(&mut write)?,
            None => source.try_for_each(&mut write)?,
        }
        writer.finish()?;

        let chosen = frames.zip(cut).map_or(u64::MAX, |(frames, cut)| frames.count_below(cut.frames_read()));
        let (frames, warnings) = (written.count(), warnings.list().to_vec());
        Ok(Converted { frames, extra_frames: frames.saturating_sub(chosen), warnings, notes })
    }

    /// The cut with the least earlier drawing that gives the same pictures. A game that never clears colour may leave
    /// some of one frame in the next, so each candidate is drawn to find out.
    fn smallest_cut(&self, frames: &Selection, options: &Options, notes: &mut Vec<String>) -> Result<Cut> {
        let survey = |history| Cut::survey(self.commands_with(options)?, &frames.ranges(), history);
        for history in HISTORIES {
            let cut = survey(Some(history))?;
            if history == HISTORIES[0] {
                notes.extend(frames.check(self, cut.frames_read())?);
            }
            if !cut.forgets() || self.keeps_its_pictures(&cut, options)? {
                return Ok(cut);
            }
            tracing::debug!(history, "earlier frames show through");
        }
        survey(None)
    }

    /// Draws the cut twice, with black and with white in place of the drawing that it drops, and compares the two.
    fn keeps_its_pictures(&self, cut: &Cut, options: &Options) -> Result<bool> {
        let (chip, mut options) = (Chip::preset("reference")?, options.clone());
        options.pictures = true;
        let drawing = || Drawing::new(self, vec![chip.clone()], options.clone(), Vec::new());
        let (mut on_black, mut on_white) = (drawing()?, drawing()?);
        for step in cut.trial(self.commands_with(&options)?) {
            let ([black, white], chosen) = step?;
            let frame = on_black.feed(&[black])?.and(on_white.feed(&[white])?);
            if chosen && frame.is_some() && on_black.gpu.hashes() != on_white.gpu.hashes() {
                return Ok(false);
            }
        }
        Ok(on_black.gpu.hashes() == on_white.gpu.hashes())
    }
}
