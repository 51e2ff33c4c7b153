//! A chip's own threads, or none: with one thread, no pool is started and all work stays on the caller's.

use super::queue::MAX_BANDS;
use crate::error::Error;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct Threads(Option<Arc<ThreadPool>>);

impl Threads {
    /// So many threads, or with 0, one for each core. More than there are bands would have nothing to do.
    pub fn new(count: usize) -> Result<Self, Error> {
        let pool =
            (count != 1).then(|| ThreadPoolBuilder::new().num_threads(count.min(MAX_BANDS)).build().map(Arc::new));
        pool.transpose().map(Self).map_err(|error| Error::Threads(error.to_string()))
    }

    pub fn count(&self) -> usize {
        self.0.as_ref().map_or(1, |pool| pool.current_num_threads())
    }

    /// Runs work on the threads.
    pub fn install<T: Send>(&self, work: impl FnOnce(Fork) -> T + Send) -> T {
        match &self.0 {
            Some(pool) => pool.install(|| work(Fork::Parallel)),
            None => work(Fork::Serial),
        }
    }
}

/// Whether work may be spread over the current pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fork {
    Serial,
    Parallel,
}

impl Fork {
    pub fn join<A: Send, B: Send>(self, first: impl FnOnce() -> A + Send, second: impl FnOnce() -> B + Send) -> (A, B) {
        if self == Self::Parallel { rayon::join(first, second) } else { (first(), second()) }
    }

    /// Items are started in order.
    pub fn for_each<T: Send>(self, items: &mut [T], work: impl Fn(&mut T) + Sync + Send) {
        if self == Self::Parallel && items.len() > 1 {
            items.iter_mut().par_bridge().for_each(work)
        } else {
            items.iter_mut().for_each(work)
        }
    }
}
