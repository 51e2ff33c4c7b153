//! Runs whole drawings or whole cases side by side. The threads within one drawing are its `Gpu`'s own.

use crate::{Error, Result};
use fillrate_gpu::Options;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::{Mutex, PoisonError};

/// How many threads the options allow.
pub(crate) fn thread_count(options: &Options) -> usize {
    if options.threads == 0 { std::thread::available_parallelism().map_or(1, usize::from) } else { options.threads }
}

/// A pool of threads, or none if the caller's thread is enough.
pub(crate) struct Workers(Option<ThreadPool>);

impl Workers {
    pub fn new(threads: usize) -> Result<Self> {
        let pool = (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).build());
        pool.transpose().map(Self).map_err(|cause| Error::Thread(std::io::Error::other(cause)))
    }

    /// Does `work` on each item. The results are in the order of the items.
    pub fn map<T: Send, R: Send>(&self, items: &mut [T], work: impl Fn(&mut T) -> R + Sync) -> Vec<R> {
        let Some(pool) = &self.0 else { return items.iter_mut().map(work).collect() };
        // Not a parallel iterator: a thread that waits for a `Gpu`'s pool would steal further items, and nest them
        // until its stack overflowed.
        let queue = Mutex::new(items.iter_mut().enumerate());
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let drain = || std::iter::from_fn(next).map(|(index, item)| (index, work(item))).collect::<Vec<_>>();
        let mut results: Vec<_> = pool.broadcast(|_| drain()).into_iter().flatten().collect();
        results.sort_by_key(|&(index, _)| index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
