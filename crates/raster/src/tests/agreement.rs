//! Feature by feature, every instruction set agrees with the scalar oracle: in each pixel, and in what each draw records.

use super::oracle::Oracle;
use super::random::{self, Focus};
use super::{Product, antialiasing_chip, assert_same, levels, plain_chip, play};
use fearless_simd::Level;
use fillrate_chip::Chip;
use std::ops::Range;

fn check(focus: Focus, seeds: Range<u64>, chip: fn(u64) -> Chip) {
    let mut written = 0;
    for seed in seeds {
        let (commands, chip) = (random::stream(seed, focus), chip(seed));
        let mut oracle = Oracle::new(&chip);
        let expected = play(&commands, &chip, &mut oracle);
        written += oracle.tallies.iter().map(|tally| tally.written).sum::<u32>();
        for (level, pictures) in levels().into_iter().map(|level| (level, true)).chain([(Level::new(), false)]) {
            let mut product = Product::new(&chip, level, pictures);
            let (found, what) = (play(&commands, &chip, &mut product), format!("seed {seed} on {level:?}"));
            assert_eq!(product.tallies.len(), oracle.tallies.len(), "{what}: the number of draws");
            for (draw, (found, expected)) in product.tallies.iter().zip(&oracle.tallies).enumerate() {
                assert_eq!(found, expected, "{what}, pictures {pictures}, draw {draw}");
            }
            if pictures {
                assert_same(&found, &expected, &what);
            }
        }
    }
    assert!(written > 10_000, "only {written} fragments were written");
}

#[test]
fn coverage_depth_and_stencil() {
    check(Focus::Depth, 0..20, plain_chip);
}

#[test]
fn texturing() {
    check(Focus::Texturing, 100..150, plain_chip);
}

#[test]
fn combiners_and_fog() {
    check(Focus::Combining, 200..260, plain_chip);
}

#[test]
fn blending_logic_and_dither() {
    check(Focus::Output, 300..400, plain_chip);
}

#[test]
fn antialiasing() {
    check(Focus::Everything, 400..418, antialiasing_chip);
}

#[test]
fn all_stages_together() {
    check(Focus::Everything, 500..540, plain_chip);
}
