//! Divides many runs among readings of the logs, so that they share drawings and take bounded memory.

use crate::runner::group_by_drawing;
use fillrate_chip::Chip;
use std::ops::Range;

/// The most chips that are costed from one drawing.
const MAX_CHIPS: usize = 128;
/// The most of those that differ in more than clocks. Each such chip has caches of its own, and a place for every
/// texture in its video memory, so this bounds a sweep's memory by a multiple of one run's.
const MAX_MEMORY_SYSTEMS: usize = 16;

/// The readings of one log for a range of its runs: for each, the indices of chips that make up to `threads` drawings.
///
/// The order of the runs depends on neither. Those that share a drawing are neighbours, so that a shard draws as little
/// as it can.
pub(crate) fn readings(chips: &[&Chip], shard: Range<usize>, threads: usize) -> Vec<Vec<usize>> {
    let groups = group_by_drawing(chips.iter().copied()).into_iter().enumerate();
    let runs: Vec<_> = groups.flat_map(|(group, chips)| chips.into_iter().map(move |chip| (group, chip))).collect();
    let alike = runs[shard].chunk_by(|a, b| a.0 == b.0);
    let drawings: Vec<_> = alike.flat_map(|runs| split(runs.iter().map(|&(_, chip)| chip), chips)).collect();
    drawings.chunks(threads).map(<[_]>::concat).collect()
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
        let readings = readings(&chips.iter().collect::<Vec<_>>(), 0..chips.len(), 1);
        assert!(readings.iter().flatten().copied().eq(0..chips.len()));
        readings.iter().map(Vec::len).collect()
    }

    #[test]
    fn a_drawing_serves_many_clocks_but_few_memory_systems() {
        assert_eq!(sizes("core_mhz", 130), [128, 2]);
        assert_eq!(sizes("memory.cas", 40), [16, 16, 8]);
        assert_eq!(sizes("hyperz.hier_z.capacity_blocks", 3), [1, 1, 1]);
    }
}
