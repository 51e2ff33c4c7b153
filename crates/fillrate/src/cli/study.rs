//! What `replay` and `compare` share: one pass over a log that makes a [`Report`], and its outputs.

use crate::console;
use crate::files::Files;
use crate::flags::RunFlags;
use crate::session::{self, Entrant};
use crate::sink::Sink;
use crate::watchers::{FrameList, Watcher};
use anyhow::Result;
use fillrate::chip::ChipSpec;
use fillrate::{Chip, Log};
use fillrate_report::html::{self, Gallery};
use fillrate_report::{HyperZTable, LogId, Report, Route, Run};
use std::ffi::OsStr;
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct ReportFlags {
    /// Write every counter of every frame as JSON; - is standard output
    #[arg(long, value_name = "FILE|-")]
    pub json: Option<PathBuf>,
    /// Write a page with pictures, heat maps and charts, which works offline
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Add hashes of each frame's colour, depth and stencil
    #[arg(long)]
    pub hashes: bool,
    /// Give the figures of each draw, in JSON or CSV
    #[arg(long)]
    pub draws: bool,
    /// Add a table of all eight settings of HyperZ, and early Z: of the first chip that has any, or else the first
    #[arg(long)]
    pub hyperz: bool,
}

/// A log, its chips and the open outputs.
pub struct Study<'a> {
    pub files: Files,
    log: Log,
    chips: Vec<Chip>,
    labels: Vec<String>,
    run: &'a RunFlags,
    flags: &'a ReportFlags,
    json: Option<Sink>,
    html: Option<Sink>,
}

impl<'a> Study<'a> {
    pub fn new(log: &OsStr, specs: &[ChipSpec], run: &'a RunFlags, flags: &'a ReportFlags) -> Result<Self> {
        let log = Log::open(log)?;
        let chips = specs.iter().map(|spec| spec.load(&run.set)).collect::<Result<Vec<_>, _>>()?;
        let labels = ChipSpec::labels(specs, &chips);
        let mut files = Files::reading(specs.iter().filter_map(ChipSpec::path)).and_log(&log)?;
        let (json, html) = (files.create_if(flags.json.as_deref())?, files.create_if(flags.html.as_deref())?);
        Ok(Self { files, log, chips, labels, run, flags, json, html })
    }

    pub fn first_label(&self) -> &str {
        &self.labels[0]
    }

    /// Runs the chips, with those of the breakdown if `why`, and further watchers on the first.
    pub fn run(&self, why: bool, more: Vec<&mut dyn Watcher>) -> Result<(Report, Vec<Gallery>)> {
        let (chips, hashes, draws) = (&self.chips, self.flags.hashes, self.flags.draws && self.json.is_some());
        let route = chips.get(1).filter(|_| why).map(|second| Route::new(&chips[0], second));
        let waypoints = route.as_ref().map(Route::waypoints).unwrap_or_default();
        let hyperz_of = self.flags.hyperz.then(|| chips.iter().position(has_hyperz).unwrap_or(0));
        let settings = hyperz_of.map(|index| HyperZTable::chips(&chips[index])).unwrap_or_default();

        let mut lists: Vec<_> = chips.iter().map(|_| FrameList { hashes, draws, frames: Vec::new() }).collect();
        let mut galleries: Vec<_> = chips.iter().filter(|_| self.html.is_some()).map(|_| Gallery::default()).collect();
        let mut entrants: Vec<_> = chips.iter().chain(&waypoints).chain(&settings).cloned().map(Entrant::new).collect();
        entrants.iter_mut().zip(&mut lists).for_each(|(entrant, list)| entrant.watch(list));
        entrants.iter_mut().zip(&mut galleries).for_each(|(entrant, gallery)| entrant.watch(gallery));
        more.into_iter().for_each(|watcher| entrants[0].watch(watcher));
        let totals = session::run(&self.log, self.run, entrants)?;

        let (between, switched) = totals[chips.len()..].split_at(waypoints.len());
        let run = |(index, list): (usize, FrameList)| Run {
            label: self.labels[index].clone(),
            chip: chips[index].clone(),
            totals: totals[index].clone(),
            frames: list.frames,
        };
        let runs: Vec<Run> = lists.into_iter().enumerate().map(run).collect();
        let report = Report {
            log: identify(&self.log, self.json.is_some())?,
            settings: self.run.settings(),
            breakdown: route.map(|route| route.measured(&runs[0], between, &runs[1])),
            hyperz: hyperz_of.map(|index| HyperZTable::new(&self.labels[index], switched)),
            runs,
        };
        Ok((report, galleries))
    }

    /// Writes the files, then the report for the terminal, then the warnings, which so stay in sight.
    pub fn publish(
        self,
        (report, mut galleries): (Report, Vec<Gallery>),
        write_json: impl FnOnce(&Report, &mut Sink) -> io::Result<()>,
    ) -> Result<()> {
        if let Some(sink) = self.html {
            sink.fill(|sink| sink.write_all(html::report(&report, &mut galleries).as_bytes()))?;
        }
        if let Some(sink) = self.json {
            sink.fill(|sink| write_json(&report, sink))?;
        }
        if self.files.stdout_is_free() {
            console::print(&report)?;
        }
        for (chips, warning) in report.warnings() {
            console::warn(format_args!("{}{warning}", chips.map(|chips| format!("{chips}: ")).unwrap_or_default()));
        }
        Ok(())
    }
}

fn has_hyperz(chip: &Chip) -> bool {
    chip.hyperz.hier_z.enabled || chip.hyperz.compression.enabled || chip.hyperz.fast_clear.enabled
}

/// A log's name, and its digest if that will be stored: it takes a pass over the whole file.
pub fn identify(log: &Log, with_digest: bool) -> Result<LogId> {
    let digest = with_digest.then(|| log.digest()).transpose()?;
    Ok(LogId { name: log.name().to_owned(), digest: digest.map(|digest| format!("{digest:016x}")).unwrap_or_default() })
}
