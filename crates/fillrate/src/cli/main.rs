//! The `fillrate` command line.

mod commands;
mod console;
mod destination;
mod files;
mod flags;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod heap;
mod interrupt;
mod observers;
mod progress;
mod reports;

use clap::Parser;
use std::io::{self, ErrorKind};
use std::process::ExitCode;
use tracing_subscriber::EnvFilter;
use tracing_subscriber::filter::LevelFilter;
use tracing_subscriber::fmt::format::FmtSpan;

/// The exit status of a check that failed.
const CHECK_FAILED: u8 = 1;
/// The exit status for bad input, as clap's is for bad usage.
const BAD_INPUT: u8 = 2;

/// Replays a recorded command stream on a model of a 1998-2001 graphics chip: draws the frames, counts the memory
/// traffic, estimates the time, and explains why one chip beats another.
#[derive(Parser)]
#[command(
    name = "fillrate",
    version,
    after_help = "A LOG is a .trace, .frlog, .ron or .jsonl file, - for standard input, or scene:NAME[,key=value...].
A CHIP is a preset or a RON file, with overrides as in tnt,core_mhz=110.

Examples:
  fillrate compare scene:arena --chip tnt --chip radeon-ddr --html report.html
  fillrate record -- glxgears
  fillrate replay glxgears.trace --chip geforce2-gts --frames 3- --png frames
  fillrate sweep scene:arena --chip tnt --vary memory.mhz=100..200:20

Exit status: 0 done, with or without warnings; 1 a check failed; 2 bad input or usage."
)]
struct Cli {
    #[command(subcommand)]
    command: commands::Subcommand,
    /// Show what the units do, on standard error; -vv shows more. RUST_LOG selects by module
    #[arg(short, long, global = true, action = clap::ArgAction::Count, display_order = 100)]
    verbose: u8,
}

fn main() -> ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    heap::limit_slack();
    let cli = Cli::parse();
    start_logging(cli.verbose);
    cli.command.run().unwrap_or_else(|error| {
        if is_closed_pipe(&error) {
            return ExitCode::SUCCESS;
        }
        let is_memory_limit = error.downcast_ref().is_some_and(fillrate::Error::is_memory_limit);
        let advice = if is_memory_limit { "; raise it with --memory-limit" } else { "" };
        console::eprint(format_args!("error: {}{advice}", with_causes(&error)));
        BAD_INPUT.into()
    })
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let cause = match error.downcast_ref() {
        Some(fillrate::Error::Io(cause)) => Some(cause),
        _ => error.downcast_ref::<io::Error>(),
    };
    cause.is_some_and(|cause| cause.kind() == ErrorKind::BrokenPipe)
}

fn start_logging(verbose: u8) {
    let level = match verbose {
        0 => LevelFilter::OFF,
        1 => LevelFilter::DEBUG,
        _ => LevelFilter::TRACE,
    };
    let filter = EnvFilter::builder().with_default_directive(level.into()).from_env_lossy();
    tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(io::stderr)
        .log_internal_errors(false)
        .with_span_events(FmtSpan::CLOSE)
        // Lines get no time of day, but spans are still timed.
        .with_timer(())
        .init();
}

/// An error's message, followed by those of its causes that it does not already quote.
fn with_causes(error: &anyhow::Error) -> String {
    error.chain().skip(1).map(ToString::to_string).fold(error.to_string(), |message, cause| {
        if message.contains(&cause) { message } else { format!("{message}: {cause}") }
    })
}
