//! Defers Ctrl-C while a temporary file exists, so that none is left behind. At other times it ends the program at once.

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

struct Signals {
    /// A signal may end the program now.
    fatal: Arc<AtomicBool>,
}

/// The signal that came while it could not end the program, or zero.
static PENDING: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

static SIGNALS: LazyLock<Mutex<Signals>> = LazyLock::new(|| {
    let signals = Signals { fatal: Arc::new(true.into()) };
    for signal in [SIGINT, SIGTERM] {
        flag::register_usize(signal, Arc::clone(&PENDING), signal as usize)
            .and_then(|_| flag::register_conditional_default(signal, Arc::clone(&signals.fatal)))
            .expect("these signals can be caught");
    }
    Mutex::new(signals)
});

/// Does `work` to its end. A signal that comes meanwhile takes effect afterwards.
pub fn deferred<T>(work: impl FnOnce() -> T) -> T {
    let signals = SIGNALS.lock().unwrap_or_else(PoisonError::into_inner);
    signals.fatal.store(false, SeqCst);
    let outcome = work();
    signals.fatal.store(true, SeqCst);
    if let signal @ 1.. = PENDING.load(SeqCst) {
        low_level::emulate_default_handler(signal as i32).ok();
    }
    outcome
}

/// Whether a signal waits for [`deferred`] work to end.
#[cfg(target_os = "linux")]
pub fn is_pending() -> bool {
    PENDING.load(SeqCst) != 0
}
