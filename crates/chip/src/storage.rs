//! The memory on a chip's die: what its caches and HyperZ cost.

use crate::{Chip, HierZ};
use serde::Serialize;

/// Pixels in the unit of [`HierZ::capacity_blocks`], and in the block that a tag describes.
const BLOCK_PIXELS: u64 = 64;
/// Tags are counted for the largest mode of the period, 1600x1200.
const TAGGED_BLOCKS: u64 = 1600 * 1200 / BLOCK_PIXELS;
/// A transformed vertex: position, 1/w, two colours and two pairs of texture coordinates.
const VERTEX_BYTES: u64 = 40;
/// Pixels along a side of the largest surface.
const MAX_SIDE: u32 = 4096;

/// A chip's on-chip storage, in bits. It counts data alone, and no addresses, queues or registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct OnChipBits {
    /// The texture, colour, depth and vertex caches.
    pub caches: u64,
    /// The references of hierarchical Z, at every level.
    pub coarse_z: u64,
    /// What says of each depth block whether it is cleared or compressed.
    pub tags: u64,
    /// The sum of the above.
    pub total: u64,
}

impl OnChipBits {
    /// Each field's name and value.
    pub fn parts(&self) -> [(&'static str, u64); 4] {
        [("caches", self.caches), ("coarse_z", self.coarse_z), ("tags", self.tags), ("total", self.total)]
    }
}

impl std::fmt::Display for OnChipBits {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { caches, coarse_z, tags, total } = self;
        write!(f, "{total} bits (caches {caches}, coarse Z {coarse_z}, tags {tags})")
    }
}

impl Chip {
    /// Its on-chip storage.
    pub fn on_chip_bits(&self) -> OnChipBits {
        let (cache, hyperz) = (&self.cache, &self.hyperz);
        let cache_bytes = [cache.texture_bytes, cache.color_bytes, cache.depth_bytes].map(u64::from);
        let caches = 8 * (cache_bytes.iter().sum::<u64>() + VERTEX_BYTES * u64::from(cache.vertices));
        let coarse_z = hyperz.hier_z.references() * u64::from(hyperz.hier_z.reference_bits);
        // Whole, or else a half or a quarter, or else cleared.
        let states = 1 + 2 * u64::from(hyperz.compression.enabled) + u64::from(hyperz.fast_clear.enabled);
        let tags = TAGGED_BLOCKS * u64::from(states.next_power_of_two().ilog2());
        OnChipBits { caches, coarse_z, tags, total: caches + coarse_z + tags }
    }
}

impl HierZ {
    /// Pixels along a side of a square of the pyramid's last level.
    pub fn largest_region(&self) -> u32 {
        (self.block << (self.levels - 1)).min(MAX_SIDE)
    }

    /// The depths that are kept, at all levels. A level ends the pyramid if one square of it covers the whole area.
    fn references(&self) -> u64 {
        let pixels = BLOCK_PIXELS * u64::from(self.capacity_blocks) * u64::from(self.enabled);
        let first = pixels.div_ceil(u64::from(self.block * self.block));
        let levels = std::iter::successors(Some(first), |&count| (count > 1).then(|| count.div_ceil(4)));
        levels.take(self.levels as usize).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bits(keys: &str) -> OnChipBits {
        Chip::load(&format!("tnt,hyperz.hier_z.capacity_blocks=64,hyperz.hier_z.reference_bits=10,{keys}"))
            .unwrap()
            .on_chip_bits()
    }

    #[test]
    fn coarse_z_follows_the_block_and_the_levels() {
        let coarse_z = |block, levels| {
            bits(&format!("hyperz.hier_z.enabled=true,hyperz.hier_z.block={block},hyperz.hier_z.levels={levels}"))
                .coarse_z
        };
        assert_eq!([4, 8, 16, 32].map(|block| coarse_z(block, 1)), [2560, 640, 160, 40]);
        assert_eq!([coarse_z(8, 2), coarse_z(8, 11)], [640 + 160, 640 + 160 + 40 + 10]);
    }

    #[test]
    fn a_unit_that_is_off_takes_no_room() {
        let plain = bits("cache.texture_bytes=100,cache.color_bytes=20,cache.depth_bytes=3,cache.vertices=2");
        assert_eq!(plain, OnChipBits { caches: 8 * 203, coarse_z: 0, tags: 0, total: 8 * 203 });
        assert_eq!(bits("hyperz.fast_clear.enabled=true").tags, 30_000);
        assert_eq!(bits("hyperz.fast_clear.enabled=true,hyperz.compression.enabled=true").tags, 60_000);
    }
}
