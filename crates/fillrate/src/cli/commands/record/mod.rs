//! `record`: runs a program under apitrace, with the driver posing as one of the period.

#[cfg(target_os = "linux")]
mod background;
mod extensions;

use crate::files::Files;
use crate::{console, interrupt};
use anyhow::{Result, anyhow, bail, ensure};
use fillrate::output::{self, Target};
use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

/// Record an OpenGL program with apitrace, on its fixed-function path
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fillrate record -- glxgears
  fillrate record -o race.trace --gl-version 1.5 -- neverball
  fillrate record --api egl -- /usr/libexec/xscreensaver/queens")]
pub struct Args {
    /// Where the recording goes [default: PROGRAM.trace, numbered if that exists]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How the program opens its window
    #[arg(long, default_value = "gl", value_parser = ["gl", "egl"])]
    api: String,
    /// The OpenGL version that Mesa reports; raise it if the program refuses to start
    #[arg(long, value_name = "VERSION", default_value = "1.3", value_parser = ["1.1", "1.2", "1.3", "1.4", "1.5", "2.0", "2.1"])]
    gl_version: String,
    /// Hide the extensions that came after this year
    #[arg(long, default_value_t = extensions::LAST_YEAR)]
    year: u16,
    /// The program and its arguments
    #[arg(value_name = "PROGRAM", required = true, trailing_var_arg = true)]
    program: Vec<OsString>,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let output = self.output.clone().unwrap_or_else(|| unused_name(self.program[0].as_ref()));
        Files::reading(self.program.iter().map(Path::new)).refuse_input(&output)?;
        let write_error = |cause| output::write_error(&output, cause);
        let Target::File(place) = Target::of(&output).map_err(write_error)? else {
            bail!("{} is not a regular file; choose another name", output.display());
        };
        let permissions = output::permissions_to_keep(&place).map_err(write_error)?;
        // Ctrl-C is how many programs are ended, and what was recorded until then is kept.
        interrupt::deferred(|| self.record(&output, &place, permissions))?;
        Ok(ExitCode::SUCCESS)
    }

    fn record(&self, output: &Path, place: &Path, permissions: Option<Permissions>) -> Result<()> {
        let program = Path::new(&self.program[0]);
        // apitrace writes into a folder of its own, so that an older recording survives a program that does not start.
        let scratch = tempfile::TempDir::with_prefix_in(".fillrate-", place.parent().unwrap_or(place));
        let write_error = |cause| output::write_error(output, cause);
        let scratch = scratch.map_err(write_error)?;
        let recording = scratch.path().join("recording.trace");
        let mut apitrace = self.apitrace(&recording).map_err(write_error)?;
        #[cfg(target_os = "linux")]
        background::adopt();
        let status = apitrace.status().map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => anyhow!(
                "recording needs apitrace, which is not on PATH: install it with `sudo apt install apitrace` or \
                 `sudo dnf install apitrace`, or from https://apitrace.github.io"
            ),
            _ => anyhow!("cannot run apitrace: {cause}"),
        })?;
        #[cfg(target_os = "linux")]
        background::wait(&recording);
        ensure!(
            recording.exists(),
            "nothing was recorded from {} ({status}): it did not start, or made no OpenGL call. It needs a display; \
             {}, and one that refuses OpenGL {} a higher --gl-version",
            program.display(),
            if self.api == "gl" {
                "a program that uses EGL needs --api egl"
            } else {
                "a program that uses GLX needs --api gl"
            },
            self.gl_version
        );
        if let Some(permissions) = permissions {
            fs::set_permissions(&recording, permissions).map_err(write_error)?;
        }
        fs::rename(&recording, place).map_err(write_error)?;
        if !status.success() {
            console::warn(format_args!("{} did not end normally ({status})", program.display()));
        }
        console::print(format_args!("Recorded {}. `fillrate info` tells whether it will replay.\n", output.display()))
    }

    fn apitrace(&self, recording: &Path) -> io::Result<Command> {
        let mut apitrace = Command::new("apitrace");
        if let Some(text) = extensions::apitrace_config(self.year)
            && std::env::var_os("GLTRACE_CONF").is_none()
        {
            let config = recording.with_file_name("gltrace.conf");
            fs::write(&config, text)?;
            apitrace.env("GLTRACE_CONF", config);
        }
        apitrace
            .env("MESA_GL_VERSION_OVERRIDE", &self.gl_version)
            .env("MESA_EXTENSION_MAX_YEAR", self.year.to_string())
            .env("MESA_EXTENSION_OVERRIDE", extensions::HIDDEN_BY_MESA)
            .args(["trace", "--api", &self.api, "-o"])
            .arg(recording)
            .arg("--")
            .args(&self.program);
        Ok(apitrace)
    }
}

/// `PROGRAM.trace`, or the first of `PROGRAM.1.trace`, `PROGRAM.2.trace`… that is free, as apitrace names them.
fn unused_name(program: &Path) -> PathBuf {
    let stem = program.file_stem().unwrap_or("recording".as_ref()).to_string_lossy();
    let mut name = PathBuf::from(format!("{stem}.trace"));
    for number in 1.. {
        if !name.exists() {
            break;
        }
        name = format!("{stem}.{number}.trace").into();
    }
    name
}
