//! `convert`: stores a log, or some of its frames, as `.frlog` or `.ron`.

use crate::files::Files;
use crate::flags::ResourceFlags;
use crate::{console, progress};
use anyhow::{Context, Result};
use fillrate::Selection;
use fillrate::output;
use fillrate::stream::log::Format;
use fillrate_report::units;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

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
    frames: Option<Selection>,
    #[command(flatten)]
    resources: ResourceFlags,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let name = self.output.display();
        let format = Format::from_extension(&self.output)
            .with_context(|| format!("cannot tell the format of {name}: end its name in .frlog or .ron"))?;
        let (log, options) = (progress::open_log(&self.log)?, self.resources.options());
        if let Some(folder) = self.output.parent() {
            std::fs::create_dir_all(folder).map_err(|cause| output::write_error(&self.output, cause))?;
        }
        let mut file = Files::default().and_log(&log)?.create_log(&self.output)?;
        let converted = log.convert(&mut file, format, self.frames.as_ref(), &options)?;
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
