//! No part of HyperZ changes a picture, and nor does early Z.

use super::random::{self, Focus};
use super::{Product, antialiasing_chip, assert_same, levels, plain_chip, play};
use fastrand::Rng;
use fearless_simd::Level;
use fillrate_block::BandHeight;
use fillrate_chip::{Bound, Chip, Codec};
use std::ops::Range;

/// Switches a feature on, with random settings.
type Feature = fn(&mut Chip, &mut Rng);

fn hier_z(chip: &mut Chip, rng: &mut Rng) {
    let unit = &mut chip.hyperz.hier_z;
    (unit.enabled, unit.bound) = (true, if rng.bool() { Bound::Block } else { Bound::Vertex });
    (unit.levels, unit.reference_bits) = (rng.u32(1..=6), [24, 14, 8, 3][rng.usize(..4)]);
    unit.block = [4, 4, 8, 8, 16, 32][rng.usize(..6)];
    unit.capacity_blocks = if rng.bool() { 1 << 18 } else { rng.u32(..100) };
}

fn compression(chip: &mut Chip, rng: &mut Rng) {
    chip.hyperz.compression.enabled = true;
    chip.hyperz.compression.codec = if rng.bool() { Codec::Differences } else { Codec::Tiles };
}

fn fast_clear(chip: &mut Chip, _: &mut Rng) {
    chip.hyperz.fast_clear.enabled = true;
}

fn early_z(chip: &mut Chip, _: &mut Rng) {
    chip.early_z = true;
}

/// Each of the four, more often than not.
fn any_mixture(chip: &mut Chip, rng: &mut Rng) {
    for feature in [hier_z, compression, fast_clear, early_z] {
        if rng.u32(..3) > 0 {
            feature(chip, rng);
        }
    }
}

/// Tries a feature so many times on each stream. Gives the blocks that were rejected singly and by region.
fn check(feature: Feature, tries: u32, seeds: Range<u64>, chip: fn(u64) -> Chip) -> [usize; 2] {
    let (levels, mut culled) = (levels(), [0; 2]);
    for seed in seeds {
        let (commands, plain, mut rng) = (random::stream(seed, Focus::Depth), chip(seed), Rng::with_seed(seed));
        let expected = play(&commands, &plain, &mut Product::new(&plain, Level::new(), true));
        for _ in 0..tries {
            let mut chip = plain.clone();
            feature(&mut chip, &mut rng);
            let mut product = Product::new(&chip, levels[rng.usize(..levels.len())], true);
            assert_same(
                &play(&commands, &chip, &mut product),
                &expected,
                &format!("seed {seed} with {:?}", chip.hyperz),
            );
            culled = [0, 1].map(|kind| culled[kind] + product.culled[kind]);
        }
    }
    culled
}

#[test]
fn hierarchical_z_changes_no_picture() {
    let culled = check(hier_z, 6, 0..120, plain_chip);
    assert!(culled[0] > 10_000 && culled[1] > 1000, "too few blocks were rejected, singly and by region: {culled:?}");
}

#[test]
fn hierarchical_z_changes_no_sample_of_an_antialiased_picture() {
    let culled = check(hier_z, 2, 100..118, antialiasing_chip);
    assert!(culled[0] > 1000, "too few blocks were rejected: {culled:?}");
}

#[test]
fn compression_changes_no_picture() {
    check(compression, 1, 200..220, plain_chip);
}

#[test]
fn fast_clear_changes_no_picture() {
    check(fast_clear, 1, 300..360, plain_chip);
}

#[test]
fn early_z_changes_no_picture() {
    check(early_z, 1, 400..430, plain_chip);
}

#[test]
fn no_mixture_changes_a_picture() {
    check(any_mixture, 4, 500..560, plain_chip);
}

#[test]
fn the_height_of_the_bands_changes_no_picture_and_nothing_that_is_culled() {
    for seed in 600..660 {
        let (commands, mut chip) = (random::stream(seed, Focus::Depth), plain_chip(seed));
        any_mixture(&mut chip, &mut Rng::with_seed(seed));
        let mut products =
            [BandHeight::Short, BandHeight::Tall].map(|it| Product::with_bands(&chip, Level::new(), true, it));
        let [short, tall] = products.each_mut().map(|product| play(&commands, &chip, product));
        assert_same(&short, &tall, &format!("seed {seed}"));
        let [short, tall] = products.map(|product| (product.tallies, product.culled));
        assert_eq!(short, tall, "seed {seed}");
    }
}
