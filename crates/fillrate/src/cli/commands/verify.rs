//! `verify`: replays golden vectors, and compares or blesses what they give.

use crate::files::Files;
use crate::flags::{KeyFlags, ResourceFlags};
use crate::{BAD_INPUT, CHECK_FAILED, console, interrupt};
use anyhow::{Result, ensure};
use fillrate::Verify;
use fillrate::report::Outcome;
use std::path::PathBuf;
use std::process::ExitCode;

/// Check a folder of golden vectors: logs with the pictures and counters that they are expected to give
#[derive(clap::Args)]
#[command(after_help = "Every .ron, .frlog, .jsonl and .trace file below DIR is a case.

Examples:
  fillrate convert game.trace vectors/hall.frlog --frames 90
  fillrate verify vectors --bless --chip tnt2 --chip radeon-ddr
  fillrate verify vectors
  fillrate verify vectors --set cache.texture_bytes=2048
  fillrate verify vectors --pictures mine --tolerance 2 --json outcome.json")]
pub struct Args {
    /// The folder of cases
    #[arg(default_value = "test-vectors")]
    dir: PathBuf,
    /// Record what the cases give now as their expectations, and list what changed
    #[arg(long, conflicts_with_all = ["set", "host"])]
    bless: bool,
    /// A chip to bless on, unless cases.ron chooses; it is remembered [default: as before, or tnt and radeon-ddr]
    #[arg(long = "chip", value_name = "CHIP", requires = "bless")]
    chips: Vec<String>,
    /// Check another renderer's pictures instead: DIR/CASE/frame-0000.png and so on, or .bmp
    #[arg(long, value_name = "DIR", conflicts_with_all = ["bless", "set"])]
    pictures: Option<PathBuf>,
    /// How far a channel of those pictures may be off, out of 255
    #[arg(long, value_name = "N", default_value_t = 0, requires = "pictures")]
    tolerance: u8,
    /// Write each case's outcome as JSON; - is standard output
    #[arg(long, value_name = "FILE|-")]
    json: Option<PathBuf>,
    #[command(flatten)]
    keys: KeyFlags,
    /// Take only the cases whose name contains this, as in stencil/
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    #[command(flatten)]
    resources: ResourceFlags,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let dir = self.dir.display();
        ensure!(!self.dir.is_file(), "{dir} is a file: give its folder, and choose the case with --only");
        ensure!(
            !matches!(self.dir.try_exists(), Ok(false)),
            "cannot read {dir}, which does not exist: name the folder of your cases, as in `fillrate verify vectors`"
        );
        let mut verify =
            Verify::new(&self.dir).with_bless(self.bless).with_chips(self.chips).with_set(self.keys.settings());
        (verify.only, verify.options) = (self.only, self.resources.options());
        verify.around_writes = |write| interrupt::deferred(write);
        (verify.pictures, verify.tolerance) = (self.pictures, self.tolerance.into());
        let mut files = Files::default();
        let json = files.create_if(self.json.as_deref())?;
        let verification = verify.run()?;
        if let Some(destination) = json {
            destination.fill(|destination| fillrate_report::write_json(destination, &verification))?;
        }
        let print = |text: String| if files.stdout_is_free() { console::print(text) } else { Ok(()) };

        verification.notes.iter().for_each(console::warn);
        if verification.cases.is_empty() {
            let named = verify.only.map(|text| format!(" named like `{text}`"));
            let advice = named.as_deref().unwrap_or(": add a .ron, .frlog or .trace file");
            print(format!("FAILED: {dir} has no cases{advice}\n"))?;
            return Ok(CHECK_FAILED.into());
        }
        let mut status = if verification.succeeded() { ExitCode::SUCCESS } else { CHECK_FAILED.into() };
        for case in &verification.cases {
            match &case.outcome {
                Outcome::Error(cause) => {
                    console::eprint(format_args!("error: case {}: {cause}", case.name));
                    status = BAD_INPUT.into();
                }
                Outcome::Blessed => {
                    for (chip, warning) in &case.warnings {
                        console::warn(format_args!("{} on {chip}: {warning}", case.name));
                    }
                }
                _ => {}
            }
        }
        print(verification.to_string())?;
        Ok(status)
    }
}
