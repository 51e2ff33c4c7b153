//! `completions`: a script for a shell.

use crate::files::Files;
use anyhow::Result;
use clap::CommandFactory;
use std::io::Write;
use std::process::ExitCode;

/// Print a script that completes commands and flags in your shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fillrate completions bash > ~/.local/share/bash-completion/completions/fillrate
  fillrate completions fish > ~/.config/fish/completions/fillrate.fish")]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        // Given standard output itself, the generator panics at a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::Cli::command(), "fillrate", &mut script);
        Files::default().create("-".as_ref())?.fill(|destination| destination.write_all(&script))?;
        Ok(ExitCode::SUCCESS)
    }
}
