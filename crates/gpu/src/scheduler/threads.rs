//! The threads that help a chip's caller, or none: with one thread, no pool is started.
//!
//! The caller works too. Handing everything to the pool would move each draw from one core's cache to another's.

use super::queue::MAX_BANDS;
use crate::error::Error;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Clone)]
pub(crate) struct Threads(Option<Arc<ThreadPool>>);

impl Threads {
    /// So many threads with the caller's, or with 0, one for each core. More than there are bands would have nothing to do.
    pub fn new(count: usize) -> Result<Self, Error> {
        let count = if count == 0 { std::thread::available_parallelism().map_or(1, usize::from) } else { count };
        let helpers = count.min(MAX_BANDS) - 1;
        let pool = (helpers > 0).then(|| ThreadPoolBuilder::new().num_threads(helpers).build().map(Arc::new));
        pool.transpose().map(Self).map_err(|error| Error::Threads(error.to_string()))
    }

    pub fn count(&self) -> usize {
        1 + self.0.as_ref().map_or(0, |pool| pool.current_num_threads())
    }

    pub fn join<A, B: Send + Default>(&self, first: impl FnOnce() -> A, second: impl FnOnce() -> B + Send) -> (A, B) {
        let Some(pool) = &self.0 else { return (first(), second()) };
        let mut other = B::default();
        let own = pool.in_place_scope(|scope| {
            scope.spawn(|_| other = second());
            first()
        });
        (own, other)
    }

    /// Items are started in order.
    pub fn for_each<T: Send>(&self, items: &mut [T], work: impl Fn(&mut T) + Sync) {
        let takers = self.count().min(items.len());
        let Some(pool) = self.0.as_ref().filter(|_| takers > 1) else { return items.iter_mut().for_each(work) };
        let items = Mutex::new(items.iter_mut());
        let next = || items.lock().unwrap_or_else(PoisonError::into_inner).next();
        let take_items = || std::iter::from_fn(next).for_each(&work);
        pool.in_place_scope(|scope| {
            (1..takers).for_each(|_| scope.spawn(|_| take_items()));
            take_items();
        });
    }
}
