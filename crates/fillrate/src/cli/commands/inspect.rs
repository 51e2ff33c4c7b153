//! `inspect`: the frame debugger.

use crate::destination::Destination;
use crate::files::{self, Files};
use crate::flags::{self, RunFlags};
use crate::{console, interrupt, progress};
use anyhow::{Context, Result, ensure};
use fillrate::chip::{ChipSpec, DEFAULT_PRESET};
use fillrate::report::DrawInspection;
use fillrate::{Warning, output};
use serde::Serialize;
use std::ffi::OsString;
use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Debug a frame: its costliest draws, a page to step through them, one draw in full, or one pixel down to its texels
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fillrate inspect game.trace --frame 90
  fillrate inspect game.trace --frame 90 --html frame.html
  fillrate inspect game.trace --frame 90 --draw 212 --png draw
  fillrate inspect game.trace --frame 90 --pixel 320,240 --chip radeon-ddr --json -")]
pub struct Args {
    /// A .trace, .frlog, .ron or .jsonl file, - for standard input, or scene:NAME[,key=value...]
    log: OsString,
    /// The frame, counted from 0
    #[arg(long, value_name = "N", default_value_t = 0)]
    frame: u64,
    /// Follow this pixel, counted from 0 at the top left
    #[arg(long, value_name = "X,Y", value_parser = pixel, conflicts_with = "draw")]
    pixel: Option<(u32, u32)>,
    /// Give this draw's counters, state and vertices; clears, uploads and copies count too
    #[arg(long, value_name = "D")]
    draw: Option<usize>,
    /// Save the draw's textures, its wireframe and the buffers before and after it in this folder
    #[arg(long, value_name = "DIR", requires = "draw", conflicts_with = "pixel")]
    png: Option<PathBuf>,
    /// Write a page on which to step through the frame's draws, which works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// A preset or a RON file, with overrides as in tnt,core_mhz=110
    #[arg(long, default_value = DEFAULT_PRESET)]
    chip: ChipSpec,
    /// Write all that was found as JSON; - is standard output
    #[arg(long, value_name = "FILE|-")]
    json: Option<PathBuf>,
    #[command(flatten)]
    run: RunFlags,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let selection = self.run.frames.as_ref();
        ensure!(selection.is_none_or(|list| list.contains(self.frame)), "--frames leaves out --frame {}", self.frame);
        let (log, mut chip) = (progress::open_log(&self.log)?, self.chip.load(&self.run.keys.settings())?);
        chip.name = self.chip.label(&chip);
        let mut files = Files::reading(self.chip.path()).and_log(&log)?;
        let (json, html) = (files.create_if(self.json.as_deref())?, files.create_if(self.html.as_deref())?);
        self.png.iter().try_for_each(|folder| files.picture_folder(folder))?;

        let (frame, options) = (self.frame, self.run.options());
        let mut draws = None;
        if let Some(destination) = html {
            let mut inspection = log.inspect_frame(&chip, frame, &options)?;
            let page = inspection.html().with_context(|| {
                format!("the draws of frame {frame} do not fit a page of 10 MB: cut some out with `convert --draws`")
            })?;
            destination.fill(|destination| destination.write_all(page.as_bytes()))?;
            draws = Some(inspection.draws);
        }
        if let Some(pixel) = self.pixel {
            let inspection = log.inspect(&chip, frame, pixel, &options)?;
            publish(&inspection, &inspection.warnings, json, &files)
        } else if let Some(draw) = self.draw {
            let inspection = log.inspect_draw(&chip, frame, draw, &options)?;
            self.png.iter().try_for_each(|folder| save(&inspection, folder, &files))?;
            publish(&inspection, inspection.warnings(), json, &files)
        } else {
            let draws = draws.map_or_else(|| log.inspect_draws(&chip, frame, &options), Ok)?;
            publish(&draws, draws.warnings(), json, &files)
        }
    }
}

fn save(inspection: &DrawInspection, folder: &Path, files: &Files) -> Result<()> {
    for (name, png) in inspection.pictures() {
        let path = folder.join(name);
        files.refuse_input(&path)?;
        files::refuse_log(&path)?;
        interrupt::deferred(|| output::write(&path, &png))?;
    }
    Ok(())
}

fn publish(
    found: &(impl Serialize + Display),
    warnings: &[Warning],
    json: Option<Destination>,
    files: &Files,
) -> Result<ExitCode> {
    if let Some(destination) = json {
        destination.fill(|destination| fillrate_report::write_json(destination, found))?;
    }
    if files.stdout_is_free() {
        console::print(found)?;
    }
    warnings.iter().for_each(console::warn);
    Ok(ExitCode::SUCCESS)
}

fn pixel(text: &str) -> Result<(u32, u32)> {
    flags::number_pair(text, &[',']).context("expected a column and a row, as in 320,240")
}
