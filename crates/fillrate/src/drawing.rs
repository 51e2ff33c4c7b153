//! The one loop that feeds a log to a chip. Every job runs through it, and watches it with observers.

use crate::{Error, Log, Observer, Result, Selection};
use fillrate_chip::Chip;
use fillrate_gpu::{DrawCost, Error as GpuError, Frame, Gpu, Options};
use fillrate_report::FrameReport;
use fillrate_stream::{Command, FrameCounter};

/// One drawing of a log, costed for chips that draw alike, with the observers of those chips.
pub(crate) struct Drawing<'a> {
    pub gpu: Gpu,
    /// Each with the index of its chip.
    pub observers: Vec<(usize, &'a mut dyn Observer)>,
    /// The frames that observers are shown; all if absent.
    pub selection: Option<Selection>,
    /// The frames that the chip has been through.
    pub frames: FrameCounter,
    /// The latest recorded call.
    pub call: Option<u64>,
    log: Log,
    chips: Vec<Chip>,
    options: Options,
    /// How many commands the chip has taken.
    submitted: usize,
}

impl<'a> Drawing<'a> {
    pub fn new(
        log: &Log,
        chips: Vec<Chip>,
        mut options: Options,
        observers: Vec<(usize, &'a mut dyn Observer)>,
    ) -> Result<Self> {
        observers.iter().for_each(|(_, observer)| observer.request(&mut options));
        // A live log may grow too long to be started again with pictures.
        options.pictures |= log.is_live();
        Ok(Self {
            gpu: Gpu::with_variants(&chips, &options)?,
            observers,
            selection: None,
            frames: FrameCounter::default(),
            call: None,
            log: log.clone(),
            chips,
            options,
            submitted: 0,
        })
    }

    /// Submits the log's next commands, of which only the last may be a present. Gives the frame that this ends.
    pub fn feed(&mut self, commands: &[Command]) -> Result<Option<Frame>> {
        let mut ended = None;
        for command in commands {
            for (_, observer) in &mut self.observers {
                observer.before(command, &mut self.gpu)?;
            }
            if let Command::Call(call) = command {
                self.call = Some(*call);
            }
            ended = self.attempt(|gpu| gpu.submit(command))?;
            self.frames.advance(command);
            self.submitted += 1;
        }
        if self.options.per_draw {
            let draws = ended.as_ref().map_or_else(|| self.gpu.draws_in_frame(), |frame| frame.costs[0].draws.len());
            check_draw_memory(draws * self.chips.len(), &self.options)?;
        }
        self.show(ended)
    }

    /// Ends the log, and gives the frame that was left open, if any. `calls` is how many calls a recording held.
    pub fn finish(&mut self, calls: Option<u64>) -> Result<Option<Frame>> {
        for (_, observer) in &mut self.observers {
            observer.end(calls, &mut self.gpu)?;
        }
        let ended = self.attempt(Gpu::finish)?;
        self.show(ended)
    }

    /// Shows the observers of one chip a frame's entry in its report.
    pub fn report(&mut self, chip: usize, frame: &FrameReport) -> Result<()> {
        let mut observers = self.observers.iter_mut().filter(|(of, _)| *of == chip);
        observers.try_for_each(|(_, observer)| observer.reported(frame))
    }

    /// Whether a frame is one of the selection.
    pub fn selects(&self, frame: &Frame) -> bool {
        self.selection.as_ref().is_none_or(|selection| selection.contains(frame.index))
    }

    /// Whether the selection has frames still to come, if there is one.
    pub fn selects_more(&self) -> Option<bool> {
        self.selection.as_ref().map(|selection| selection.first_from(self.frames.current()).is_some())
    }

    fn show(&mut self, ended: Option<Frame>) -> Result<Option<Frame>> {
        if let Some(frame) = ended.as_ref().filter(|frame| self.selects(frame)) {
            for (chip, observer) in &mut self.observers {
                observer.frame(frame, &frame.costs[*chip], &mut self.gpu)?;
            }
        }
        Ok(ended)
    }

    /// Takes one step, and takes it again with pictures on if a counter turns out to depend on them.
    fn attempt(&mut self, step: impl Fn(&mut Gpu) -> Result<Option<Frame>, GpuError>) -> Result<Option<Frame>> {
        match step(&mut self.gpu) {
            Err(GpuError::NeedsPictures) if !self.options.pictures => {
                self.restart_with_pictures()?;
                Ok(step(&mut self.gpu)?)
            }
            outcome => Ok(outcome?),
        }
    }

    /// Brings a new chip to the same command by reading the log again, so that no caller or observer sees a repeat.
    fn restart_with_pictures(&mut self) -> Result<()> {
        tracing::debug!(frame = self.frames.current(), "a counter depends on colour: starting again with pictures");
        self.options.pictures = true;
        self.gpu = Gpu::with_variants(&self.chips, &self.options)?;
        for command in self.log.commands_with(&self.options)?.take(self.submitted) {
            self.gpu.submit(&command?)?;
        }
        Ok(())
    }
}

/// Refuses to hold the figures of more draws than the memory limit has room for.
pub(crate) fn check_draw_memory(draws: usize, options: &Options) -> Result<()> {
    let fits = (draws as u64).saturating_mul(size_of::<DrawCost>() as u64) <= options.memory_limit;
    if fits { Ok(()) } else { Err(Error::TooManyDraws(options.memory_limit)) }
}
