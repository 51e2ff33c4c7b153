//! The files that a command writes: none of them an input or a log, and none named twice.

use crate::destination::{Destination, Stream};
use anyhow::{Result, bail, ensure};
use fillrate::Log;
use fillrate::output::{self, Output, Target};
use std::collections::BTreeSet;
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Opens a command's outputs. They are opened before the run, so that a bad path is found at once.
#[derive(Default)]
pub struct Files {
    inputs: Vec<PathBuf>,
    outputs: Vec<PathBuf>,
    stdout_taken: bool,
    /// How many outputs there are, of any kind.
    opened: Arc<AtomicUsize>,
}

impl Files {
    /// Guards these files against being overwritten.
    pub fn reading<'a>(inputs: impl IntoIterator<Item = &'a Path>) -> Self {
        Self { inputs: inputs.into_iter().filter_map(|path| path.canonicalize().ok()).collect(), ..Self::default() }
    }

    /// Guards this log too, with the images that it names.
    pub fn and_log(mut self, log: &Log) -> Result<Self> {
        self.inputs.extend(log.files()?.iter().filter_map(|path| path.canonicalize().ok()));
        Ok(self)
    }

    /// Opens a report's file, or standard output for `-`.
    pub fn create(&mut self, path: &Path) -> Result<Destination> {
        self.open(path, refuse_log)
    }

    /// Opens a log's file, which may replace an older log.
    pub fn create_log(&mut self, path: &Path) -> Result<Destination> {
        self.open(path, |_| Ok(()))
    }

    fn open(&mut self, path: &Path, check: fn(&Path) -> io::Result<()>) -> Result<Destination> {
        let target = if path == Path::new("-") { Ok(Target::Stdout) } else { Target::of(path) };
        let stream = match target.map_err(|cause| output::write_error(path, cause))? {
            Target::Stdout => {
                ensure!(!self.stdout_taken, "only one output can be `-`, standard output; give the other a file");
                self.stdout_taken = true;
                Stream::Stdout(BufWriter::with_capacity(1 << 16, io::stdout()))
            }
            Target::Stderr => Stream::Stderr(BufWriter::new(io::stderr())),
            target => {
                self.refuse_input(path)?;
                check(path)?;
                if let Target::File(place) = target {
                    ensure!(!self.outputs.contains(&place), "{} is named for two outputs", path.display());
                    self.outputs.push(place);
                }
                Stream::File(Output::create(path)?)
            }
        };
        self.opened.fetch_add(1, Relaxed);
        Ok(Destination::new(stream, Arc::clone(&self.opened)))
    }

    /// Fails if the file at `path` is one that the command reads.
    pub fn refuse_input(&self, path: &Path) -> Result<()> {
        let is_input = path.canonicalize().is_ok_and(|place| self.inputs.contains(&place));
        ensure!(!is_input, "{} is an input, and would be overwritten; choose another name", path.display());
        Ok(())
    }

    /// The same for a flag that may be absent.
    pub fn create_if(&mut self, path: Option<&Path>) -> Result<Option<Destination>> {
        path.map(|path| self.create(path)).transpose()
    }

    /// Makes a folder for pictures.
    pub fn picture_folder(&self, path: &Path) -> Result<()> {
        self.opened.fetch_add(1, Relaxed);
        ensure!(
            path.is_dir() || !path.exists(),
            "{} is not a folder; --png takes a folder for its pictures",
            path.display()
        );
        std::fs::create_dir_all(path).map_err(|cause| output::write_error(path, cause))?;
        for picture in pictures_in(path)? {
            if picture.canonicalize().is_ok_and(|place| self.inputs.contains(&place)) {
                bail!("{} is an input, and could be overwritten; choose another folder", picture.display());
            }
        }
        Ok(())
    }

    /// Whether standard output is free for a table.
    pub fn stdout_is_free(&self) -> bool {
        !self.stdout_taken
    }
}

/// Fails if there is a log at `path`. It may be the only copy, named by a slip such as `--csv *.trace`.
pub fn refuse_log(path: &Path) -> io::Result<()> {
    if Log::is_at(path) {
        return Err(output::write_error(path, io::Error::other("it is a log or a recording; choose another name")));
    }
    Ok(())
}

/// The files in a folder that are named as `--png` names its pictures: `frame-….png` or `call-….png`.
pub fn pictures_in(folder: &Path) -> io::Result<BTreeSet<PathBuf>> {
    let mut pictures = BTreeSet::new();
    for entry in folder.read_dir().map_err(|cause| output::write_error(folder, cause))? {
        let name = entry?.file_name();
        let is_ours = |name: &str| name.ends_with(".png") && (name.starts_with("frame-") || name.starts_with("call-"));
        if name.to_str().is_some_and(is_ours) {
            pictures.insert(folder.join(name));
        }
    }
    Ok(pictures)
}

/// A different name for each label that is safe as one folder, even where letter case does not count.
pub fn folder_names<'a>(labels: impl Iterator<Item = &'a str>) -> Vec<String> {
    const MAX_CHARACTERS: usize = 60;
    let mut taken = BTreeSet::new();
    let name = |label: &str| {
        let safe =
            |character: char| if character.is_alphanumeric() || "-.,=".contains(character) { character } else { '_' };
        let stem: String = label.chars().take(MAX_CHARACTERS).map(safe).collect();
        let stem = Some(stem.trim_matches('.')).filter(|stem| !stem.is_empty()).unwrap_or("chip");
        let mut names = [stem.to_owned()].into_iter().chain((2u32..).map(|number| format!("{stem}-{number}")));
        names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
    };
    labels.map(name).collect()
}
