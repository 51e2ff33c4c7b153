//! First-fit allocation of video memory.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Heap {
    size: u64,
    /// The end of each free stretch, by its start. No two touch.
    holes: BTreeMap<u64, u64>,
    /// Their starts by their size, so that a search passes over all the holes of one size in one step.
    by_size: BTreeMap<u64, BTreeSet<u64>>,
}

impl Heap {
    pub(super) fn new(room: Range<u64>) -> Self {
        let mut heap = Self { size: room.end - room.start, ..Self::default() };
        heap.add_hole(room);
        heap
    }

    /// Its bytes, free or not.
    pub(super) fn size(&self) -> u64 {
        self.size
    }

    /// The lowest address that has room, and is a multiple of `alignment`.
    pub(super) fn allocate(&mut self, bytes: u64, alignment: u64) -> Option<u64> {
        let lowest_of_size = |(&size, starts): (&u64, &BTreeSet<u64>)| {
            starts.iter().copied().find(|&start| start.next_multiple_of(alignment) + bytes <= start + size)
        };
        let start = self.by_size.range(bytes..).filter_map(lowest_of_size).min()?;
        let (address, end) = (start.next_multiple_of(alignment), self.take_hole(start)?);
        self.free(start..address);
        self.free(address + bytes..end);
        Some(address)
    }

    pub(super) fn free(&mut self, room: Range<u64>) {
        if room.is_empty() {
            return;
        }
        let before = self.holes.range(..room.start).next_back().filter(|&(_, &end)| end == room.start);
        let start = before.map_or(room.start, |(&start, _)| start);
        self.take_hole(start);
        let end = self.take_hole(room.end).unwrap_or(room.end);
        self.add_hole(start..end);
    }

    fn add_hole(&mut self, Range { start, end }: Range<u64>) {
        self.holes.insert(start, end);
        self.by_size.entry(end - start).or_default().insert(start);
    }

    /// Removes the hole that starts here, if one does, and returns its end.
    fn take_hole(&mut self, start: u64) -> Option<u64> {
        let end = self.holes.remove(&start)?;
        let starts = self.by_size.get_mut(&(end - start))?;
        starts.remove(&start);
        if starts.is_empty() {
            self.by_size.remove(&(end - start));
        }
        Some(end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_allocation_takes_the_lowest_free_address_and_freeing_them_all_leaves_one_hole() {
        const SIZE: u64 = 10_000;
        let mut random = fastrand::Rng::with_seed(3);
        let (mut heap, mut taken) = (Heap::new(0..SIZE), Vec::<Range<u64>>::new());
        for _ in 0..3000 {
            let (bytes, alignment) = (random.u64(1..500), 1 << random.u32(0..6));
            let is_free = |&at: &u64| taken.iter().all(|other| other.end <= at || at + bytes <= other.start);
            let lowest = (0..=SIZE - bytes).step_by(alignment).find(is_free);
            assert_eq!(heap.allocate(bytes, alignment as u64), lowest);
            match lowest {
                Some(address) => taken.push(address..address + bytes),
                None => heap.free(taken.swap_remove(random.usize(..taken.len()))),
            }
        }
        taken.into_iter().for_each(|range| heap.free(range));
        assert_eq!(heap, Heap::new(0..SIZE));
    }
}
