//! The batches that are on loan to the cost half. Their memory is bounded, and is used again.

use fillrate_activity::Batch;
use std::ops::Deref;
use std::sync::mpsc::{Receiver, Sender, channel};

/// So many may be out whatever their size, so that drawing and costing always overlap.
const ALWAYS_ALLOWED: usize = 2;

/// A batch that goes back to its backlog when it is dropped.
pub(super) struct Loan {
    batch: Batch,
    home: Sender<Batch>,
}

impl Deref for Loan {
    type Target = Batch;

    fn deref(&self) -> &Batch {
        &self.batch
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        self.home.send(std::mem::take(&mut self.batch)).ok();
    }
}

pub(super) struct Backlog {
    most_bytes: usize,
    /// The batches that are out, and their memory.
    loans: usize,
    bytes: usize,
    home: Sender<Batch>,
    returned: Receiver<Batch>,
}

impl Backlog {
    pub fn new(most_bytes: usize) -> Self {
        let (home, returned) = channel();
        Self { most_bytes, loans: 0, bytes: 0, home, returned }
    }

    pub fn lend(&mut self, batch: Batch) -> Loan {
        (self.loans, self.bytes) = (self.loans + 1, self.bytes + batch.bytes());
        Loan { batch, home: self.home.clone() }
    }

    /// Waits until there is room for another batch, and gives one to draw into. It may hold an old record.
    pub fn blank(&mut self) -> Batch {
        let mut blank = Batch::default();
        while let Some(batch) = if self.is_full() { self.returned.recv().ok() } else { self.returned.try_recv().ok() } {
            (self.loans, self.bytes) = (self.loans - 1, self.bytes - batch.bytes());
            blank = batch;
        }
        blank
    }

    fn is_full(&self) -> bool {
        self.loans >= ALWAYS_ALLOWED && self.bytes > self.most_bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fillrate_activity::{Band, Block};

    #[test]
    fn it_is_full_by_memory_but_never_with_one_batch() {
        let batch = |blocks| {
            let band = Band { blocks: Vec::with_capacity(blocks), ..Band::default() };
            Batch { bands: vec![band], ..Batch::default() }
        };
        let mut backlog = Backlog::new(100 * size_of::<Block>());
        let large = backlog.lend(batch(1000));
        assert!(!backlog.is_full());
        let mut small = vec![backlog.lend(batch(30))];
        assert!(backlog.is_full());

        drop(large);
        assert_eq!(backlog.blank().bands[0].blocks.capacity(), 1000);
        small.extend([30, 30].map(|blocks| backlog.lend(batch(blocks))));
        assert!(!backlog.is_full());
        small.push(backlog.lend(batch(30)));
        assert!(backlog.is_full());
    }
}
