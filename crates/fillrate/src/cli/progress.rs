//! The progress bar of a long run.

use fillrate::Log;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::ffi::OsStr;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

const STEPS: u16 = 1000;
/// A reading that ends sooner shows no bar.
const DELAY: Duration = Duration::from_millis(400);

/// Opens a log that shows a bar on standard error while it is read, if that is a terminal.
pub fn open_log(name: impl AsRef<OsStr>) -> fillrate::Result<Log> {
    let current = Mutex::new(None);
    Ok(Log::open(name)?.with_progress(move |done| {
        let mut current = current.lock().unwrap_or_else(PoisonError::into_inner);
        if done >= 1.0 {
            // Dropping the bar erases it.
            *current = None;
            return;
        }
        let bar = current.get_or_insert_with(new_bar);
        if bar.elapsed() > DELAY {
            bar.set_position((done * f32::from(STEPS)) as u64);
        }
    }))
}

fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%, {eta} left").expect("a valid template");
    ProgressBar::new(STEPS.into()).with_style(style).with_finish(ProgressFinish::AndClear)
}
