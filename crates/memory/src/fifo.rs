//! A read-only cache without a search.
//!
//! Each line that could be cached has a stamp: the count of misses when it last came in. It is still there if fewer
//! misses than the capacity have happened since. A look-up is thus one load and one comparison, and emptying the cache
//! is one addition.

/// When a line last came in. The default is never.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Stamp(u64);

/// Where some lines' stamps start in a pool that many share. It holds until the cache is next emptied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Lease {
    pub since: Stamp,
    pub start: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Fifo {
    capacity: u64,
    /// Lines with this stamp or an earlier one are gone.
    gone: u64,
}

impl Fifo {
    pub(crate) fn new(capacity: u32) -> Self {
        Self { capacity: capacity.max(1).into(), gone: 0 }
    }

    /// Looks a line up, and brings it in if it is absent. Returns whether it was.
    #[inline(always)]
    pub(crate) fn misses(&mut self, line: &mut Stamp) -> bool {
        let missed = line.0 <= self.gone;
        self.gone += u64::from(missed);
        line.0 = std::hint::select_unpredictable(missed, self.gone + self.capacity, line.0);
        missed
    }

    /// Empties the cache. Lines that come in from now on have later stamps than the one returned.
    pub(crate) fn clear(&mut self) -> Stamp {
        self.gone += self.capacity;
        Stamp(self.gone)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::VecDeque;

    #[test]
    fn stamps_act_as_a_queue_that_is_searched() {
        let mut random = fastrand::Rng::with_seed(2);
        for capacity in [1, 2, 7, 16] {
            let (mut fifo, mut stamps, mut queue) = (Fifo::new(capacity), [Stamp::default(); 24], VecDeque::new());
            for _ in 0..5000 {
                if random.u32(0..100) == 0 {
                    fifo.clear();
                    queue.clear();
                }
                let line = random.usize(..stamps.len());
                let absent = !queue.contains(&line);
                assert_eq!(fifo.misses(&mut stamps[line]), absent);
                if absent {
                    queue.push_front(line);
                    queue.truncate(capacity as usize);
                }
            }
        }
    }
}
