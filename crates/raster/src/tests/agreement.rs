//! Feature by feature, every instruction set agrees with the scalar oracle: in each pixel, and in what each draw records.

use super::oracle::Oracle;
use super::random::{self, Focus};
use super::{Product, Tally, antialiasing_chip, assert_same, levels, plain_chip, play};
use fearless_simd::Level;
use fillrate_chip::Chip;
use std::ops::Range;

fn assert_agrees(found: &Tally, expected: &Tally, what: &str) {
    let counts = |tally: &Tally| (tally.covered, tally.written, tally.samples);
    assert_eq!(counts(found), counts(expected), "{what}");
    let missing = expected.tiles.difference(&found.tiles).find(|tile| !expected.stray_tiles.contains(tile));
    let extra = found.tiles.difference(&expected.tiles).find(|tile| !expected.quad_tiles.contains(tile));
    assert_eq!((missing, extra), (None, None), "{what}: a tile is missing, or is not needed");
}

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
                assert_agrees(found, expected, &format!("{what}, pictures {pictures}, draw {draw}"));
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
fn texturing_by_quads() {
    check(Focus::Games, 150..190, plain_chip);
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

#[test]
fn footprints_by_quads_are_close_to_the_tiles_that_pixels_read() {
    let (mut read, mut missing, mut extra) = (0, 0, 0);
    for seed in 600..640 {
        let (commands, chip) = (random::stream(seed, Focus::Games), plain_chip(seed));
        let (mut oracle, mut product) = (Oracle::new(&chip), Product::new(&chip, Level::new(), false));
        play(&commands, &chip, &mut oracle);
        play(&commands, &chip, &mut product);
        for (found, exact) in product.tallies.iter().zip(&oracle.tallies).filter(|(_, it)| !it.quad_tiles.is_empty()) {
            read += exact.tiles.len();
            missing += exact.tiles.difference(&found.tiles).count();
            extra += found.tiles.difference(&exact.tiles).count();
        }
    }
    assert!(read > 2000 && 500 * missing < read && 30 * extra < read, "of {read}: {missing} missing, {extra} extra");
}
