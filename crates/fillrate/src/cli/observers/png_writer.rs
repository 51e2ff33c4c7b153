//! Encodes and writes pictures beside the run.

use crate::{console, files};
use anyhow::{Context, Result};
use fillrate::output;
use fillrate_report::picture::Picture;
use fillrate_report::units;
use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::JoinHandle;

/// Pictures that may wait for the encoder before the run has to.
const QUEUE: usize = 4;

/// Writes PNG files into a folder, on a thread of its own if it may have one.
pub struct PngWriter {
    folder: PathBuf,
    /// The pictures that were there before, and have not been replaced.
    older: BTreeSet<PathBuf>,
    worker: Option<Worker>,
}

struct Worker {
    jobs: SyncSender<(PathBuf, Picture)>,
    thread: JoinHandle<io::Result<()>>,
}

impl PngWriter {
    pub fn new(folder: &Path, threaded: bool) -> Result<Self> {
        let start = || {
            let (jobs, queue) = sync_channel::<(PathBuf, Picture)>(QUEUE);
            let work = move || queue.iter().try_for_each(|(path, picture)| save(&path, &picture));
            let thread = std::thread::Builder::new().name("png writer".into()).spawn(work);
            thread.map(|thread| Worker { jobs, thread }).context("cannot start a thread; try --threads 1")
        };
        Ok(Self {
            folder: folder.to_owned(),
            older: files::pictures_in(folder)?,
            worker: threaded.then(start).transpose()?,
        })
    }

    /// Writes `NAME.png`.
    pub fn write(&mut self, name: &str, picture: Picture) -> io::Result<()> {
        let path = self.folder.join(format!("{name}.png"));
        self.older.remove(&path);
        match &self.worker {
            // The worker leaves early only with an error.
            Some(worker) => worker.jobs.send((path, picture)).or_else(|_| self.wait()),
            None => save(&path, &picture),
        }
    }

    /// Waits until all is written, and warns of older pictures, which could be taken for this run's.
    pub fn finish(&mut self) -> io::Result<()> {
        self.wait()?;
        if let Some(first) = self.older.first() {
            let older = units::count(self.older.len() as u64, "older picture");
            let (folder, first) = (self.folder.display(), first.display());
            console::warn(format_args!(
                "{folder} also holds {older} that this run did not write, starting with {first}"
            ));
        }
        Ok(())
    }

    fn wait(&mut self) -> io::Result<()> {
        let Some(Worker { jobs, thread }) = self.worker.take() else { return Ok(()) };
        drop(jobs);
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

fn save(path: &Path, picture: &Picture) -> io::Result<()> {
    files::refuse_log(path)?;
    let png = picture.png();
    crate::interrupt::deferred(|| output::write(path, &png))
}

impl Drop for PngWriter {
    /// A run that fails must not end the process while a temporary file exists. Its own error is the one to report.
    fn drop(&mut self) {
        self.wait().ok();
    }
}
