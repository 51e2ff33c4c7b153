//! Tells a caller how far a reading of a log has got.

use std::fmt;
use std::sync::Arc;

/// The callback of [`Log::with_progress`](crate::Log::with_progress), if any.
#[derive(Clone, Default)]
pub(crate) struct Callback(pub Option<Arc<dyn Fn(f32) + Send + Sync>>);

impl fmt::Debug for Callback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Callback").finish_non_exhaustive()
    }
}

/// The progress of one reading, which is complete when this is dropped.
#[derive(Default)]
pub(crate) struct Progress(pub Callback);

impl Progress {
    pub fn report(&self, done: f32) {
        if let Callback(Some(callback)) = &self.0 {
            callback(done);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.report(1.0);
    }
}
