//! `convert`: stores a log, or some of its frames, as `.frlog` or `.ron`.

use crate::files::Files;
use crate::flags::HostFlags;
use crate::list::List;
use crate::progress::follow;
use crate::{console, notices::Notices};
use anyhow::{Context, Result};
use fillrate::stream::Command;
use fillrate::stream::cut::Cut;
use fillrate::stream::log::{Format, Writer};
use fillrate::{Chip, Gpu, Log, Options};
use fillrate_report::{output, units};
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

/// How many earlier frames may show through in a chosen one. Each is tried in turn, before all of them are kept.
const HISTORIES: [u64; 3] = [0, 2, 16];

/// Store a log, or some of its frames, as .frlog (compact and quick to replay) or .ron (text)
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fillrate convert game.trace game.frlog
  fillrate convert game.trace frame-90.ron --frames 90")]
pub struct Args {
    /// A .trace, .frlog or .ron file, or scene:NAME[,key=value...]
    log: OsString,
    /// The new log; its extension chooses the format, and its folder is made if need be
    #[arg(value_name = "OUT.frlog|OUT.ron")]
    output: PathBuf,
    /// Keep only these frames, with the resources and earlier drawing that they depend on
    #[arg(long, value_name = "LIST")]
    frames: Option<List>,
    #[command(flatten)]
    host: HostFlags,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let name = self.output.display();
        let format = Format::from_extension(&self.output)
            .with_context(|| format!("cannot tell the format of {name}: end its name in .frlog or .ron"))?;
        let (log, options) = (Log::open(&self.log)?, self.host.options());
        if let Some(folder) = self.output.parent() {
            std::fs::create_dir_all(folder).map_err(|cause| output::blame(&self.output, cause))?;
        }
        let mut writer = Writer::new(Files::default().and_log(&log)?.create_log(&self.output)?, format)?;
        let cut = self.frames.as_ref().map(|frames| smallest_cut(&log, frames, &options)).transpose()?;

        let mut notices = Notices::default();
        let mut write = |command: Result<Command>| {
            let command = command?;
            notices.add(&command);
            anyhow::Ok(writer.write(&command)?)
        };
        let mut source = log.commands_with(&options)?;
        match &cut {
            Some(cut) => cut.commands(follow(&mut source)).try_for_each(&mut write)?,
            None => follow(&mut source).try_for_each(&mut write)?,
        }
        writer.finish()?.publish()?;

        notices.warnings().iter().for_each(console::warn);
        let (frames, size) = (units::count(notices.frames(), "frame"), self.output.metadata()?.len() as f64);
        console::print(format_args!("Wrote {name}: {frames}, {}.\n", units::megabytes(size)))?;
        if let Some((chosen, cut)) = self.frames.zip(cut)
            && notices.frames() > chosen.count_below(cut.frames_read())
        {
            console::print(
                "Where a chosen frame depends on earlier drawing, that is in an extra frame just before it.\n",
            )?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// A game that never clears colour may leave some of one frame in the next, which only drawing it can tell.
fn smallest_cut(log: &Log, frames: &List, options: &Options) -> Result<Cut> {
    let survey = |history| Cut::survey(follow(&mut log.commands_with(options)?), &frames.ranges(), history);
    for history in HISTORIES {
        let cut = survey(Some(history))?;
        if history == HISTORIES[0] {
            frames.check_frames(log.name(), cut.frames_read())?;
        }
        if !cut.forgets() || hides_what_it_forgets(&cut, log, options)? {
            return Ok(cut);
        }
        tracing::debug!(history, "earlier frames show through");
    }
    survey(None)
}

fn hides_what_it_forgets(cut: &Cut, log: &Log, options: &Options) -> Result<bool> {
    let chip = Chip::preset("reference")?;
    let (mut on_black, mut on_white) = (Gpu::new(&chip, options)?, Gpu::new(&chip, options)?);
    let mut source = log.commands_with(options)?;
    for step in cut.trial(follow(&mut source)) {
        let ([black, white], chosen) = step?;
        let frame = on_black.submit(&black)?.and(on_white.submit(&white)?);
        if chosen && frame.is_some() && on_black.hashes() != on_white.hashes() {
            return Ok(false);
        }
    }
    Ok(on_black.hashes() == on_white.hashes())
}
