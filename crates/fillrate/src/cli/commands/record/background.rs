//! Waits for a game that its launcher has left running in the background.

use crate::{console, interrupt};
use rustix::process::{self, WaitOptions};
use std::path::Path;
use std::time::{Duration, Instant};

const POLL: Duration = Duration::from_millis(200);
/// How long a closed recording is given to be opened again, as when a launcher probes OpenGL before it starts the game.
const PATIENCE: Duration = Duration::from_secs(5);

/// Makes every process that outlives its parent a child of this one, so that it can be waited for.
pub fn adopt() {
    if let Err(cause) = process::set_child_subreaper(Some(process::getpid())) {
        console::warn(format_args!("a program that goes into the background will not be waited for: {cause}"));
    }
}

/// Returns when all the processes have ended, or only such as do not record are left, or at Ctrl-C.
pub fn wait(recording: &Path) {
    let (mut last_open, mut told) = (Instant::now(), false);
    while children_remain() && !interrupt::is_pending() {
        if !std::mem::replace(&mut told, true) {
            console::eprint("Waiting for what the program left running. Ctrl-C keeps what is recorded so far.");
        }
        if !recording.exists() || is_open(recording) {
            last_open = Instant::now();
        } else if last_open.elapsed() > PATIENCE {
            return;
        }
        std::thread::sleep(POLL);
    }
}

fn children_remain() -> bool {
    loop {
        match process::wait(WaitOptions::NOHANG) {
            Ok(Some(_ended)) => {}
            Ok(None) => return true,
            Err(_no_children) => return false,
        }
    }
}

/// Whether any process has this file open.
fn is_open(file: &Path) -> bool {
    let entries = |folder: &Path| folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut descriptors = entries(Path::new("/proc")).flat_map(|process| entries(&process.join("fd")));
    descriptors.any(|descriptor| descriptor.read_link().is_ok_and(|target| target == file))
}
