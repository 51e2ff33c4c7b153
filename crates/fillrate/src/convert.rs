//! Stores a log, or cuts some of its frames or draws out of it.

use crate::drawing::Drawing;
use crate::{DrawNumbers, Error, Log, Result, Selection};
use fillrate_chip::Chip;
use fillrate_gpu::Options;
use fillrate_stream::cut::{Cut, FrameDraws, NumberedDraw};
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
        let Some(frames) = frames else { return self.write(output, format, None, options) };
        let survey = |history| {
            let cut = Cut::survey(self.commands_with(options)?, &frames.ranges(), history)?;
            frames.check(self, cut.frames_read()).map(|_| cut)
        };
        let cut = self.smallest_cut(survey, options)?;
        let mut converted = self.write(output, format, Some(&cut), options)?;
        converted.extra_frames = converted.frames.saturating_sub(frames.count_below(cut.frames_read()));
        converted.notes.extend(frames.check(self, cut.frames_read())?);
        Ok(converted)
    }

    /// Writes some draws of one frame, as `fillrate convert --draws` does. `draws` are numbered as on `chip`, and keep
    /// their numbers.
    ///
    /// The clears before them and the textures that they use come with them, but not the drawing that lay under them.
    pub fn convert_draws(
        &self,
        output: &mut dyn Write,
        format: Format,
        frame: u64,
        draws: &Selection,
        chip: &Chip,
        options: &Options,
    ) -> Result<Converted> {
        let (chosen, note) = self.choose_draws(frame, draws, DrawNumbers::new(self, chip, options)?, options)?;
        let survey = |history| Cut::survey_draws(self.commands_with(options)?, chosen.clone(), history);
        let mut converted = self.write(output, format, Some(&self.smallest_cut(survey, options)?), options)?;
        converted.extra_frames = converted.frames.saturating_sub(1);
        converted.notes.extend(note);
        Ok(converted)
    }

    /// Finds the commands of a frame's draws. With them comes a note if the frame lacks some that are wanted.
    fn choose_draws(
        &self,
        frame: u64,
        wanted: &Selection,
        mut numbers: DrawNumbers,
        options: &Options,
    ) -> Result<(FrameDraws, Option<String>)> {
        let (mut frames, mut draws) = (FrameCounter::default(), FrameDraws { frame, ..FrameDraws::default() });
        let mut clears = Vec::new();
        for (place, command) in (0..).zip(self.commands_with(options)?) {
            let command = command?;
            let made = numbers.advance(&command).map_err(|error| error.in_log(self.name(), frames.current(), None))?;
            if frames.current() == frame && !made.is_empty() {
                let chosen = made.clone().any(|number| wanted.contains(number as u64));
                // A clear is kept once a chosen draw follows it.
                for clear in clears.extract_if(.., |_| chosen) {
                    draws.commands.entry(clear).and_modify(|clear| clear.chosen = true);
                }
                clears.extend(matches!(command, Command::Clear(_)).then_some(place));
                draws.commands.insert(place, NumberedDraw { number: made.start as u32, chosen });
                draws.unused = draws.unused.max(made.end as u32);
            }
            if frames.advance(&command) && frames.current() > frame {
                break;
            }
        }
        Selection::single(frame).check(self, frames.count())?;
        let lacks = |number| format!("frame {frame} has no draw {number}: its last is {}", draws.unused.max(1) - 1);
        if !draws.commands.values().any(|draw| draw.chosen) {
            return Err(Error::Invalid(lacks(wanted.first_from(0).unwrap_or(0))));
        }
        let note = wanted.first_missing(draws.unused.into()).map(lacks);
        Ok((draws, note))
    }

    fn write(&self, output: &mut dyn Write, format: Format, cut: Option<&Cut>, options: &Options) -> Result<Converted> {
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
        match cut {
            Some(cut) => cut.commands(source).try_for_each(&mut write)?,
            None => source.try_for_each(&mut write)?,
        }
        writer.finish()?;
        Ok(Converted {
            frames: written.count(),
            extra_frames: 0,
            warnings: warnings.list().to_vec(),
            notes: Vec::new(),
        })
    }

    /// The cut with the least earlier drawing that gives the same pictures. A game that never clears colour may leave
    /// some of one frame in the next, so each candidate is drawn to find out.
    fn smallest_cut(&self, survey: impl Fn(Option<u64>) -> Result<Cut>, options: &Options) -> Result<Cut> {
        for history in HISTORIES {
            let cut = survey(Some(history))?;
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
