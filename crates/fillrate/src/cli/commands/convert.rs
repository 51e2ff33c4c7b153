//! `convert`: stores a log, or some of its frames, as `.frlog`, `.ron` or `.jsonl`.

use crate::files::Files;
use crate::flags::ResourceFlags;
use crate::{console, progress};
use anyhow::{Context, Result};
use fillrate::Selection;
use fillrate::chip::{ChipSpec, DEFAULT_PRESET};
use fillrate::output;
use fillrate::stream::log::Format;
use fillrate_report::units;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

/// Store a log, or some of its frames or draws, as .frlog (compact and quick to replay), .ron (text) or .jsonl
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fillrate convert game.trace game.frlog
  fillrate convert game.trace frame-90.ron --frames 90
  fillrate convert game.trace repro.ron --frames 90 --draws 212,215")]
pub struct Args {
    /// A .trace, .frlog, .ron or .jsonl file, - for standard input, or scene:NAME[,key=value...]
    log: OsString,
    /// The new log; its extension chooses the format, and its folder is made if need be
    #[arg(value_name = "OUT.frlog|OUT.ron|OUT.jsonl")]
    output: PathBuf,
    /// Keep only these frames, with the resources and earlier drawing that they depend on
    #[arg(long, value_name = "LIST")]
    frames: Option<Selection>,
    /// Keep only these draws of the one frame, under their own numbers, with its clears and their textures
    #[arg(long, value_name = "LIST")]
    draws: Option<Selection>,
    /// The chip whose numbers --draws gives; palettes, antialiasing and queries can make them differ
    #[arg(long, default_value = DEFAULT_PRESET, requires = "draws")]
    chip: ChipSpec,
    #[command(flatten)]
    resources: ResourceFlags,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let name = self.output.display();
        let format = Format::from_extension(&self.output)
            .with_context(|| format!("cannot tell the format of {name}: end its name in .jsonl, .frlog or .ron"))?;
        let frame = self.frames.as_ref().and_then(Selection::only_member);
        let draws = self.draws.as_ref().map(|draws| frame.map(|frame| (frame, draws)));
        let draws = draws
            .map(|draws| draws.context("--draws needs --frames to name one frame, as in --frames 90"))
            .transpose()?;
        let (log, options) = (progress::open_log(&self.log)?, self.resources.options());
        if let Some(folder) = self.output.parent() {
            std::fs::create_dir_all(folder).map_err(|cause| output::write_error(&self.output, cause))?;
        }
        let mut file = Files::default().and_log(&log)?.create_log(&self.output)?;
        let converted = match draws {
            Some((frame, draws)) => {
                log.convert_draws(&mut file, format, frame, draws, &self.chip.load(&[])?, &options)?
            }
            None => log.convert(&mut file, format, self.frames.as_ref(), &options)?,
        };
        file.publish()?;

        converted.notes.iter().for_each(console::warn);
        converted.warnings.iter().for_each(console::warn);
        let (frames, size) = (units::count(converted.frames, "frame"), self.output.metadata()?.len() as f64);
        console::print(format_args!("Wrote {name}: {frames}, {}.\n", units::megabytes(size)))?;
        if converted.extra_frames > 0 {
            console::print(
                "Where a chosen frame depends on earlier drawing, that is in an extra frame just before it.\n",
            )?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
