//! Keeps count of the memory that an importer holds for the recorded program.

use crate::error::{Problem, Result};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A share of the memory limit, given back when it is dropped.
#[derive(Debug)]
pub(crate) struct Reservation {
    bytes: u64,
    /// The sum of all reservations.
    total: Arc<AtomicU64>,
    limit: u64,
}

impl Reservation {
    /// An empty reservation, from which the others are made.
    pub fn with_limit(limit: u64) -> Self {
        Self { bytes: 0, total: Arc::default(), limit }
    }

    /// A further reservation against the same limit.
    pub fn reserve(&self, bytes: u64) -> Result<Self> {
        let mut reservation = Self { bytes: 0, total: self.total.clone(), limit: self.limit };
        reservation.grow(bytes).map(|()| reservation)
    }

    pub fn grow(&mut self, bytes: u64) -> Result<()> {
        if bytes > self.limit - self.total.load(Relaxed) {
            return Err(Problem::Memory(self.limit).into());
        }
        self.total.fetch_add(bytes, Relaxed);
        self.bytes += bytes;
        Ok(())
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.total.fetch_sub(self.bytes, Relaxed);
    }
}
