//! Divides many runs among readings of the logs, so that they share drawings and take bounded memory.

use crate::runner::group_by_drawing;
use fillrate_chip::Chip;
use std::ops::Range;

/// The most chips that are costed from one drawing.
const MAX_CHIPS: usize = 128;
/// The most of those that differ in more than clocks. Each such chip has caches of its own, and a place for every
/// texture in its video memory, so this bounds a sweep's memory by a multiple of one run's.
const MAX_MEMORY_SYSTEMS: usize = 16;

/// One reading of a log.
pub(crate) struct Reading {
    /// The index of the log.
    pub log: usize,
    /// The indices of the chips.
    pub chips: Vec<usize>,
}

/// The readings of one range of all the runs, each with up to `threads` drawings. The order of the runs depends on neither.
///
/// Runs that share a drawing are neighbours, so that a shard draws as little as it can.
pub(crate) fn readings(logs: usize, chips: &[&Chip], shard: Range<usize>, threads: usize) -> Vec<Reading> {
    let groups = group_by_drawing(chips.iter().copied());
    let of_log = |log| {
        groups.iter().enumerate().flat_map(move |(group, chips)| chips.iter().map(move |&chip| (log, group, chip)))
    };
    let runs: Vec<(usize, usize, usize)> = (0..logs).flat_map(of_log).collect();

    let mut readings = Vec::new();
    for of_log in runs[shard].chunk_by(|a, b| a.0 == b.0) {
        let alike = of_log.chunk_by(|a, b| a.1 == b.1);
        let drawings: Vec<_> = alike.flat_map(|runs| split(runs.iter().map(|&(_, _, chip)| chip), chips)).collect();
        readings
            .extend(drawings.chunks(threads).map(|together| Reading { log: of_log[0].0, chips: together.concat() }));
    }
    readings
}

/// Cuts a list of chips that draw alike into as few drawings as the limits allow, in order.
fn split(indices: impl Iterator<Item = usize>, chips: &[&Chip]) -> Vec<Vec<usize>> {
    let (mut drawings, mut drawing, mut systems) = (Vec::new(), Vec::new(), Vec::<&Chip>::new());
    for index in indices {
        let is_new = !systems.iter().rev().any(|system| system.differs_only_in_clocks(chips[index]));
        if drawing.len() == MAX_CHIPS || (is_new && systems.len() == MAX_MEMORY_SYSTEMS) {
            drawings.push(std::mem::take(&mut drawing));
            systems.clear();
        }
        if is_new || systems.is_empty() {
            systems.push(chips[index]);
        }
        drawing.push(index);
    }
    drawings.push(drawing);
    drawings
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sizes(key: &str, count: u32) -> Vec<usize> {
        let chip = |value: u32| {
            let mut chip = Chip::default();
            chip.set(key, &value.to_string()).unwrap();
            chip
        };
        let chips: Vec<_> = (20..20 + count).map(chip).collect();
        let readings = readings(1, &chips.iter().collect::<Vec<_>>(), 0..chips.len(), 1);
        assert!(readings.iter().flat_map(|reading| &reading.chips).copied().eq(0..chips.len()));
        readings.iter().map(|reading| reading.chips.len()).collect()
    }

    #[test]
    fn a_drawing_serves_many_clocks_but_few_memory_systems() {
        assert_eq!(sizes("core_mhz", 130), [128, 2]);
        assert_eq!(sizes("memory.cas", 40), [16, 16, 8]);
        assert_eq!(sizes("hyperz.hier_z.capacity_blocks", 3), [1, 1, 1]);
    }
}
