//! The one loop that feeds a log to a chip. Every job runs through it, and watches it with observers.

use crate::schedule::Schedule;
use crate::{Error, Log, Observer, Result};
use fillrate_chip::Chip;
use fillrate_gpu::{DrawCost, Drawn, Effort, Error as GpuError, Frame, Gpu, Options};
use fillrate_report::FrameReport;
use fillrate_stream::{Command, FrameCounter};
use std::collections::VecDeque;

/// One drawing of a log, costed for chips that draw alike, with the observers of those chips.
pub(crate) struct Drawing<'a> {
    pub gpu: Gpu,
    /// Each with the index of its chip.
    pub observers: Vec<(usize, &'a mut dyn Observer)>,
    /// The frames that observers are shown.
    pub schedule: Schedule,
    /// The frames that the chip has been through.
    pub frames: FrameCounter,
    /// The latest recorded call.
    pub call: Option<u64>,
    /// How many frames late each is handed over. Observers need it to be 0.
    pub lag: usize,
    /// The frames that have ended and are not yet handed over: those that were fetched, and how many more the chip has.
    fetched: VecDeque<Frame>,
    unfetched: usize,
    log: Log,
    chips: Vec<Chip>,
    options: Options,
    /// How many commands the chip has taken.
    submitted: usize,
    /// Some of those belong to the current frame.
    is_within_frame: bool,
}

impl<'a> Drawing<'a> {
    pub fn new(
        log: &Log,
        chips: Vec<Chip>,
        mut options: Options,
        observers: Vec<(usize, &'a mut dyn Observer)>,
    ) -> Result<Self> {
        observers.iter().for_each(|(_, observer)| observer.request(&mut options));
        // A live log may grow too long to be started again.
        options.pictures |= log.is_live();
        let mut schedule = Schedule::default();
        chips.iter().for_each(|chip| schedule.allow_for_chip(chip));
        if log.is_live() || observers.iter().any(|(_, observer)| observer.needs_every_frame()) {
            schedule.draw_every_frame();
        } else if options.pictures || options.hashes || options.probe.is_some() {
            schedule.allow_for_pictures();
        }
        Ok(Self {
            gpu: Gpu::with_variants(&chips, &options)?,
            observers,
            schedule,
            frames: FrameCounter::default(),
            call: None,
            lag: 0,
            fetched: VecDeque::new(),
            unfetched: 0,
            log: log.clone(),
            chips,
            options,
            submitted: 0,
            is_within_frame: false,
        })
    }

    /// Submits the log's next commands, of which only the last may be a present. Gives the frame that this ends, or
    /// with a lag, an earlier one.
    pub fn feed(&mut self, commands: &[Command]) -> Result<Option<Frame>> {
        for command in commands {
            if !self.is_within_frame {
                self.begin_frame()?;
            }
            for (_, observer) in &mut self.observers {
                observer.before(command, &mut self.gpu)?;
            }
            if let Command::Call(call) = command {
                self.call = Some(*call);
            }
            self.attempt(|gpu| gpu.submit_ahead(command))?;
            self.is_within_frame = !self.frames.advance(command);
            self.submitted += 1;
        }
        if !self.is_within_frame && self.schedule.effort(self.frames.current()) == Effort::Skip {
            // Other drawings may be about to draw the same frame.
            self.gpu.release_working_memory();
        }
        let ended = if self.fetched.len() + self.unfetched > self.lag { self.next_frame() } else { None };
        if self.options.per_draw {
            let draws = ended.as_ref().map_or_else(|| self.gpu.draws_in_frame(), |frame| frame.costs[0].draws.len());
            check_draw_memory(draws * self.chips.len(), &self.options)?;
        }
        self.show(ended)
    }

    /// Waits for the oldest frame that has ended and was not yet handed over.
    pub fn next_frame(&mut self) -> Option<Frame> {
        self.fetched.pop_front().or_else(|| self.fetch())
    }

    fn fetch(&mut self) -> Option<Frame> {
        self.unfetched = self.unfetched.checked_sub(1)?;
        self.gpu.next_frame()
    }

    /// Ends the log, and with it any frame that was left open. Gives the next frame. `calls` is how many calls a recording held.
    pub fn finish(&mut self, calls: Option<u64>) -> Result<Option<Frame>> {
        for (_, observer) in &mut self.observers {
            observer.end(calls, &mut self.gpu)?;
        }
        self.attempt(|gpu| Ok(gpu.finish_ahead()))?;
        let ended = self.next_frame();
        self.show(ended)
    }

    /// Shows the observers of one chip a frame's entry in its report.
    pub fn report(&mut self, chip: usize, frame: &FrameReport) -> Result<()> {
        let mut observers = self.observers.iter_mut().filter(|(of, _)| *of == chip);
        observers.try_for_each(|(_, observer)| observer.reported(frame))
    }

    /// Whether the selection has frames still to come, if there is one.
    pub fn selects_more(&self) -> Option<bool> {
        self.schedule.frames.as_ref().map(|frames| frames.first_from(self.frames.current()).is_some())
    }

    fn show(&mut self, ended: Option<Frame>) -> Result<Option<Frame>> {
        if let Some(frame) = ended.as_ref().filter(|frame| self.schedule.wants(frame.index)) {
            for (chip, observer) in &mut self.observers {
                observer.frame(frame, &frame.costs[*chip], &mut self.gpu)?;
            }
        }
        Ok(ended)
    }

    /// Sees to it that a selected frame starts from the pictures of a full run, since observers may look at any moment.
    fn begin_frame(&mut self) -> Result<()> {
        let frame = self.frames.current();
        while self.schedule.wants(frame) && self.gpu.has_stale_pictures() {
            self.schedule.lengthen_lead();
            self.restart()?;
        }
        self.gpu.set_effort(self.schedule.effort(frame));
        Ok(())
    }

    /// Takes one step, and takes it again if a counter turns out to depend on colour or on a frame that was skipped.
    fn attempt(&mut self, step: impl Fn(&mut Gpu) -> Result<Option<Drawn>, GpuError>) -> Result<()> {
        loop {
            match step(&mut self.gpu) {
                Err(GpuError::NeedsPictures) if !self.options.pictures => self.turn_pictures_on(),
                Ok(Some(frame)) if !frame.exact && self.schedule.wants(frame.index) => self.schedule.lengthen_lead(),
                outcome => {
                    self.unfetched += usize::from(outcome?.is_some());
                    return Ok(());
                }
            }
            self.restart()?;
        }
    }

    fn turn_pictures_on(&mut self) {
        self.options.pictures = true;
        self.schedule.allow_for_pictures();
    }

    /// Brings a new chip to the same command by reading the log again, so that no caller or observer sees a repeat.
    fn restart(&mut self) -> Result<()> {
        self.schedule.first = self.schedule.first.max(self.frames.current());
        tracing::debug!(?self.schedule, self.options.pictures, "too little was drawn: starting again");
        while let Some(frame) = self.fetch() {
            self.fetched.push_back(frame);
        }
        self.gpu = Gpu::with_variants(&self.chips, &self.options)?;
        self.gpu.set_effort(self.schedule.effort(0));
        for command in self.log.commands_with(&self.options)?.take(self.submitted) {
            match self.gpu.submit(&command?) {
                Ok(Some(frame)) => self.gpu.set_effort(self.schedule.effort(frame.index + 1)),
                Err(GpuError::NeedsPictures) if !self.options.pictures => {
                    self.turn_pictures_on();
                    return self.restart();
                }
                outcome => drop(outcome?),
            }
        }
        Ok(())
    }
}

/// Refuses to hold the figures of more draws than the memory limit has room for.
pub(crate) fn check_draw_memory(draws: usize, options: &Options) -> Result<()> {
    let fits = (draws as u64).saturating_mul(size_of::<DrawCost>() as u64) <= options.memory_limit;
    if fits { Ok(()) } else { Err(Error::TooManyDraws(options.memory_limit)) }
}
