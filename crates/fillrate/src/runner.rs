//! Runs one log on any number of chips, and sums up their frames.
//!
//! The log is read once. Chips that draw alike share a [`Drawing`], and the drawings take each batch of commands side by
//! side, so every frame ends on all chips at once.

use crate::drawing::{Drawing, check_draw_memory};
use crate::rating::{Classifier, Grade, Tally};
use crate::workers::{Workers, thread_count};
use crate::{Feed, Log, Observer, Result, Selection};
use fillrate_chip::{Chip, number_repeats};
use fillrate_gpu::{Frame, Options};
use fillrate_report::{FrameReport, Phase, Run};
use std::collections::{HashMap, VecDeque};
use std::num::NonZeroU64;

/// A chip to run.
pub(crate) struct RunSpec<'a> {
    pub label: String,
    pub chip: Chip,
    pub observers: Vec<&'a mut dyn Observer>,
    /// Its run lists every frame, with hashes and draws if the options ask for them. If there are such chips, a frame
    /// that is unsound on any of them is left out of every chip's rate; otherwise each chip is rated by itself.
    pub is_compared: bool,
}

impl RunSpec<'_> {
    /// A chip of which only totals are wanted.
    pub fn totals(label: &str, chip: Chip) -> Self {
        Self { label: label.to_owned(), chip, observers: Vec::new(), is_compared: false }
    }

    /// A chip of a report, whose frames are listed.
    pub fn compared(label: &str, chip: Chip) -> Self {
        Self { is_compared: true, ..Self::totals(label, chip) }
    }
}

/// What one reading of a log gives.
pub(crate) struct Results {
    /// In the order of the chips.
    pub runs: Vec<Run>,
    pub phases: Vec<Phase>,
    /// Says which selected frames the log lacks.
    pub note: Option<String>,
}

/// Runs `log` up to the last frame that is wanted. Pictures are drawn only for observers that ask for them.
pub(crate) fn run(log: &Log, specs: Vec<RunSpec>, options: &Options, frames: Option<&Selection>) -> Result<Results> {
    run_sample(log, specs, options, frames, NonZeroU64::MIN)
}

/// The same for one in `every` of the frames.
pub(crate) fn run_sample(
    log: &Log,
    specs: Vec<RunSpec>,
    options: &Options,
    frames: Option<&Selection>,
    every: NonZeroU64,
) -> Result<Results> {
    let mut runner = Runner::new(log, specs, options)?;
    for Drawing { schedule, .. } in &mut runner.drawings {
        (schedule.frames, schedule.every) = (frames.cloned(), every);
    }
    let mut feed = Feed::new(log, options)?;
    while runner.advance(&mut feed)? {}
    while let Some(frames) = runner.drawings.iter_mut().map(Drawing::next_frame).collect::<Option<Vec<_>>>() {
        runner.take(&frames)?;
    }
    runner.read_until_classified(&mut feed)?;

    let note = frames.map(|frames| frames.check(log, runner.drawings[0].frames.count())).transpose()?.flatten();
    let finish = |member: Member| member.tally.finish(runner.drawings[member.drawing].gpu.warnings(member.variant));
    let mut runs: Vec<Run> = runner.members.into_iter().map(finish).collect();
    runs.iter_mut().for_each(|run| run.sample = every.get());
    let is_whole = frames.is_none() && every == NonZeroU64::MIN;
    Ok(Results { runs, phases: if is_whole { runner.classifier.phases() } else { Vec::new() }, note })
}

/// The indices of chips that draw alike, in the order of each group's first member.
pub(crate) fn group_by_drawing<'a>(chips: impl Iterator<Item = &'a Chip>) -> Vec<Vec<usize>> {
    let (mut groups, mut by_keys) = (Vec::<Vec<usize>>::new(), HashMap::new());
    for (index, chip) in chips.enumerate() {
        let values = chip.values().filter(|(key, _)| key.affects_drawing());
        let keys: String = values.map(|(_, value)| format!("{value},")).collect();
        let group = *by_keys.entry(keys).or_insert(groups.len());
        groups.resize_with(groups.len().max(group + 1), Vec::new);
        groups[group].push(index);
    }
    groups
}

/// The chips' labels, numbered where they would be the same.
pub(crate) fn distinct_labels(chips: &[(String, Chip)]) -> Vec<String> {
    number_repeats(chips.iter().map(|(label, _)| label.clone()))
}

struct Runner<'a> {
    log: Log,
    options: Options,
    drawings: Vec<Drawing<'a>>,
    workers: Workers,
    members: Vec<Member>,
    classifier: Classifier,
    /// Selected frames that the classifier has yet to decide on, each with its figures on every chip.
    waiting: VecDeque<Vec<FrameReport>>,
    /// The frames whose figures have come from the drawings.
    frames_taken: u64,
    /// How many draws' figures have been kept.
    draws_kept: usize,
    /// The frame that observers were last told of before it was classified.
    told_early: Option<u64>,
}

/// A chip's place among the drawings, and its sums so far.
struct Member {
    drawing: usize,
    variant: usize,
    is_compared: bool,
    tally: Tally,
}

impl<'a> Runner<'a> {
    fn new(log: &Log, mut specs: Vec<RunSpec<'a>>, options: &Options) -> Result<Self> {
        let groups = group_by_drawing(specs.iter().map(|spec| &spec.chip));
        let threads = thread_count(options);
        tracing::debug!(log = log.name(), drawings = groups.len(), threads, "running");

        let member = |spec: &RunSpec| Member {
            drawing: 0,
            variant: 0,
            is_compared: spec.is_compared,
            tally: Tally::new(&spec.label, &spec.chip, spec.is_compared),
        };
        let (mut members, mut drawings) = (specs.iter().map(member).collect::<Vec<_>>(), Vec::new());
        for group in &groups {
            let mut observers = Vec::new();
            for (variant, &index) in group.iter().enumerate() {
                (members[index].drawing, members[index].variant) = (drawings.len(), variant);
                observers.extend(specs[index].observers.drain(..).map(|observer| (variant, observer)));
            }
            let is_compared = group.iter().any(|&index| specs[index].is_compared);
            let mut options = options.clone();
            // Whole drawings side by side waste less than one drawing split over threads.
            options.threads = threads.div_ceil(groups.len());
            (options.pictures, options.heat_maps, options.coverage, options.probe) = (false, false, false, None);
            options.hashes &= is_compared;
            options.per_draw &= is_compared;
            let chips = group.iter().map(|&index| specs[index].chip.clone()).collect();
            drawings.push(Drawing::new(log, chips, options, observers)?);
        }
        // Observers look at a chip as its frame ends, and the program behind a live log may wait for the figures.
        if !(log.is_live() || options.per_draw || drawings.iter().any(|drawing| !drawing.observers.is_empty())) {
            let lag = drawings.iter().map(|drawing| drawing.gpu.useful_lag()).max().unwrap_or(0);
            drawings.iter_mut().for_each(|drawing| drawing.lag = lag);
        }
        Ok(Self {
            log: log.clone(),
            options: options.clone(),
            drawings,
            workers: Workers::new(threads.min(groups.len()))?,
            members,
            classifier: Classifier::default(),
            waiting: VecDeque::new(),
            frames_taken: 0,
            draws_kept: 0,
            told_early: None,
        })
    }

    /// Takes the next batch through every drawing, and says whether the run goes on.
    fn advance(&mut self, feed: &mut Feed) -> Result<bool> {
        let (calls, frame) = (feed.calls(), self.drawings[0].frames.current());
        let batch = feed.next_batch()?;
        self.classifier.read(batch);
        let ended = self.workers.map(&mut self.drawings, |drawing| {
            let ended = match batch {
                Some(commands) => drawing.feed(commands),
                None => drawing.finish(calls),
            };
            ended.map_err(|error| error.in_log(self.log.name(), drawing.frames.current(), drawing.call))
        });
        let ended = ended.into_iter().collect::<Result<Vec<_>>>()?;
        if let Some(frames) = ended.into_iter().collect::<Option<Vec<_>>>() {
            self.take(&frames)?;
        }
        if self.drawings[0].frames.current() == frame {
            return Ok(batch.is_some());
        }

        let observers = self.drawings.iter().flat_map(|drawing| &drawing.observers);
        let wishes = observers.filter_map(|(_, observer)| observer.wants_more());
        Ok(batch.is_some() && wishes.chain(self.drawings[0].selects_more()).reduce(|a, b| a || b) != Some(false))
    }

    /// Reads on without drawing, so that a run that stops early marks the same frames as loading as a full one.
    fn read_until_classified(&mut self, feed: &mut Feed) -> Result<()> {
        loop {
            self.report_classified()?;
            if self.waiting.is_empty() {
                return Ok(());
            }
            // Damage after the last wanted frame is no fault of this run.
            self.classifier.read(feed.next_batch().unwrap_or(None));
        }
    }

    /// Takes the next frame from each drawing.
    fn take(&mut self, frames: &[Frame]) -> Result<()> {
        self.frames_taken = frames[0].index + 1;
        if self.drawings[0].schedule.selects(frames[0].index) {
            self.queue(frames)?;
        }
        self.report_classified()?;
        if self.log.is_live() { self.report_early() } else { Ok(()) }
    }

    fn queue(&mut self, frames: &[Frame]) -> Result<()> {
        let figures = |member: &Member| {
            let frame = &frames[member.drawing];
            let cost = &frame.costs[member.variant];
            let mut report = FrameReport::new(frame, cost);
            report.hashes = frame.hashes.filter(|_| member.is_compared && self.options.hashes);
            if member.is_compared && self.options.per_draw {
                report.per_draw.clone_from(&cost.draws);
            }
            report
        };
        let reports: Vec<_> = self.members.iter().map(figures).collect();
        self.draws_kept += reports.iter().map(|report| report.per_draw.len()).sum::<usize>();
        self.waiting.push_back(reports);
        check_draw_memory(self.draws_kept, &self.options)
    }

    /// Tells observers of the latest frame though it is not yet classified. The program that feeds a live log may be
    /// waiting for that frame's figures before it sends the next.
    fn report_early(&mut self) -> Result<()> {
        let Some(reports) = self.waiting.back().filter(|reports| self.told_early < Some(reports[0].index)) else {
            return Ok(());
        };
        self.told_early = Some(reports[0].index);
        let mut members = self.members.iter().zip(reports);
        members.try_for_each(|(member, report)| self.drawings[member.drawing].report(member.variant, report))
    }

    /// Adds the waiting frames that have been classified to each chip's sums.
    fn report_classified(&mut self) -> Result<()> {
        while let Some(class) = self.classifier.next_class_before(self.frames_taken) {
            if self.waiting.front().is_none_or(|reports| reports[0].index != class.index) {
                continue;
            }
            let reports = self.waiting.pop_front().unwrap_or_default();
            let compared = self.members.iter().zip(&reports).filter(|(member, _)| member.is_compared);
            let unsound_on_any = compared.map(|(_, report)| report.unsound).reduce(|a, b| a || b);
            for (member, mut report) in self.members.iter_mut().zip(reports) {
                report.loading = class.loading;
                let drawing = &mut self.drawings[member.drawing];
                if self.told_early < Some(report.index) {
                    drawing.report(member.variant, &report)?;
                }
                let grade = match drawing.schedule.frames {
                    Some(_) => Grade::Rated,
                    None => Grade::of(class, unsound_on_any.unwrap_or(report.unsound)),
                };
                member.tally.add(report, grade);
            }
        }
        Ok(())
    }
}
