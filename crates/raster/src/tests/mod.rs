//! Seeded random streams, drawn in ways that must agree to the bit.

mod oracle;
mod random;

use crate::{Origin, Outputs, Primitives, Rasterizer, blit, fetch_values};
use fearless_simd::{Level, prelude::*};
use fillrate_activity::Batch;
use fillrate_chip::{Bound, Chip};
use fillrate_frontend::{Frontend, Job, Overrides, Shape, SurfaceInfo};
use fillrate_stream::Command;
use fillrate_transform::Geometry;
use std::collections::BTreeSet;

/// What one draw did.
#[derive(Clone, Debug, Default, PartialEq)]
struct Tally {
    covered: u32,
    written: u32,
    samples: u32,
    /// The unit, face, level, column and row of each texture tile read. Columns and rows count modulo 4096 texels.
    tiles: BTreeSet<(u8, u8, u8, i16, i16)>,
}

const TILE_WRAP: i16 = 1023;

/// What carries out the front end's jobs.
trait Renderer {
    fn run(&mut self, job: Job);
    fn read(&self, surface: &SurfaceInfo) -> Vec<u32>;
}

/// The product's rasterizer, with each job drawn at once.
struct Product {
    raster: Rasterizer,
    chip: Chip,
    level: Level,
    tallies: Vec<Tally>,
    culled: [usize; 2],
}

impl Product {
    fn new(chip: &Chip, level: Level, pictures: bool) -> Self {
        let raster = Rasterizer::new(chip, Outputs { pictures, probe: None });
        Self { raster, chip: chip.clone(), level, tallies: Vec::new(), culled: [0; 2] }
    }

    fn count(&mut self, batch: &Batch) {
        let (mut blocks, mut tally) = (batch.blocks(), Tally::default());
        while let Some(next) = blocks.next_in(&(0..u32::MAX)) {
            for block in next.blocks {
                tally.covered += block.covered.count_ones();
                tally.written += block.written.count_ones();
                tally.samples += u32::from(block.samples);
                self.culled[usize::from(block.culled_with_region)] += usize::from(block.culled);
            }
            for read in next.footprints {
                let tile =
                    |bit: i16| [read.x.wrapping_add(bit % 8) & TILE_WRAP, read.y.wrapping_add(bit / 8) & TILE_WRAP];
                let tiles = (0..64).filter(|bit| read.tiles >> bit & 1 == 1).map(tile);
                tally.tiles.extend(tiles.map(|[x, y]| (read.unit, read.face, read.level, x, y)));
            }
        }
        self.tallies.push(tally);
    }
}

impl Renderer for Product {
    fn run(&mut self, job: Job) {
        let (raster, mut geometry, mut batch) = (&mut self.raster, Geometry::default(), Batch::default());
        let (color, depth, (task, _)) = match job {
            Job::Clear(job) => (job.color, job.depth, raster.plan_clear(&job, Origin::default())),
            Job::Draw(mut job) => {
                if let Shape::Pixels(pixels) = &mut job.shape {
                    fetch_values(pixels, &raster.surfaces);
                }
                job.add_to(&mut geometry);
                (job.context.color, job.context.depth, raster.plan_draw(job, Origin::default()))
            }
            Job::CreateSurface { surface, keep } => return raster.surfaces.create(&surface, keep, &self.chip.hyperz),
            Job::CreateLevel(level) => return raster.textures.create_level(&level),
            Job::Blit(job) => return blit(&job, &mut raster.surfaces, &mut raster.textures),
            _ => return,
        };
        let all =
            [Primitives { task: &task, bands: !0, slots: &geometry.slots, triangles: &geometry.triangles, first: 0 }];
        for mut band in raster.bands(color.id, depth.map(|depth| depth.id), &mut batch.bands) {
            band.draw(self.level, &all);
        }
        raster.join_bands(depth.map(|depth| depth.id), &mut batch.bands);
        if task.draw().is_some() {
            self.count(&batch);
        }
    }

    fn read(&self, surface: &SurfaceInfo) -> Vec<u32> {
        self.raster.surfaces.read(surface.id, surface.rect())
    }
}

/// The colour buffer and the depth buffer at each present.
fn play(commands: &[Command], chip: &Chip, renderer: &mut impl Renderer) -> Vec<Vec<u32>> {
    let mut frontend = Frontend::new(chip, Overrides::default(), u64::MAX).unwrap();
    let mut buffers = Vec::new();
    for command in commands {
        frontend.accept(command).for_each(|job| renderer.run(job.unwrap()));
        if let (Command::Present(_), Some((color, Some(depth)))) = (command, frontend.visible()) {
            buffers.extend([color, depth].map(|surface| renderer.read(&surface)));
        }
    }
    buffers
}

#[track_caller]
fn assert_same(found: &[Vec<u32>], expected: &[Vec<u32>], what: &str) {
    assert!(!expected.is_empty() && found.len() == expected.len());
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        if let Some(pixel) = (0..expected.len()).find(|&pixel| found[pixel] != expected[pixel]) {
            let (frame, buffer) = (index / 2, ["colour", "depth"][index % 2]);
            panic!(
                "{what}: frame {frame}, {buffer} of pixel {pixel} is {:08x}, not {:08x}",
                found[pixel], expected[pixel]
            );
        }
    }
}

/// Every instruction set that this processor has.
fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let lesser = [best.as_sse2().map(Simd::level), best.as_sse4_2().map(Simd::level), best.as_avx2().map(Simd::level)];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let lesser = [Some(Level::baseline())];
    lesser.into_iter().flatten().chain([best]).collect()
}

fn plain_chip(seed: u64) -> Chip {
    let mut chip = Chip::preset("reference").unwrap();
    chip.raster.always_32_bit = false;
    chip.raster.dither = true;
    chip.raster.subpixel_bits = [8, 4, 1][seed as usize % 3];
    chip.texture.trilinear_textures = [8, 1][seed as usize % 2];
    (chip.hyperz.hier_z.enabled, chip.hyperz.compression.enabled, chip.hyperz.fast_clear.enabled) =
        (false, false, false);
    chip.early_z = false;
    chip
}

#[test]
fn every_instruction_set_agrees_with_the_scalar_oracle() {
    let mut written = 0;
    for seed in 0..200 {
        let (commands, chip) = (random::stream(seed, random::Focus::Color), plain_chip(seed));
        let mut oracle = oracle::Oracle::default();
        let expected = play(&commands, &chip, &mut oracle);
        written += oracle.tallies.iter().map(|tally| tally.written).sum::<u32>();
        for (level, pictures) in levels().into_iter().map(|level| (level, true)).chain([(Level::new(), false)]) {
            let mut product = Product::new(&chip, level, pictures);
            let found = play(&commands, &chip, &mut product);
            for (draw, (found, expected)) in product.tallies.iter().zip(&oracle.tallies).enumerate() {
                assert_eq!(found, expected, "seed {seed} on {level:?}, pictures {pictures}, draw {draw}");
            }
            if pictures {
                assert_same(&found, &expected, &format!("seed {seed} on {level:?}"));
            }
        }
    }
    assert!(written > 200_000, "only {written} fragments were written");
}

#[test]
fn hyperz_and_early_z_change_no_picture() {
    let mut culled = [0; 2];
    for seed in 0..150 {
        let (commands, mut chip) = (random::stream(seed, random::Focus::Depth), plain_chip(seed));
        let expected = play(&commands, &chip, &mut Product::new(&chip, Level::new(), true));
        let mut rng = fastrand::Rng::with_seed(seed);
        for switches in 1..32 {
            let [hier_z, compression, fast_clear, early_z, by_block] = [1, 2, 4, 8, 16].map(|bit| switches & bit != 0);
            chip.early_z = early_z;
            (chip.hyperz.compression.enabled, chip.hyperz.fast_clear.enabled) = (compression, fast_clear);
            let unit = &mut chip.hyperz.hier_z;
            (unit.enabled, unit.bound) = (hier_z, if by_block { Bound::Block } else { Bound::Vertex });
            (unit.levels, unit.reference_bits) = (rng.u32(1..=6), [24, 14, 8, 3][rng.usize(..4)]);
            unit.block = [4, 4, 8, 8, 16, 32][rng.usize(..6)];
            unit.capacity_blocks = if rng.bool() { 1 << 18 } else { rng.u32(..100) };
            let levels = levels();
            let mut product = Product::new(&chip, levels[rng.usize(..levels.len())], true);
            assert_same(
                &play(&commands, &chip, &mut product),
                &expected,
                &format!("seed {seed} with {:?}", chip.hyperz),
            );
            culled = [0, 1].map(|kind| culled[kind] + product.culled[kind]);
        }
    }
    assert!(
        culled[0] > 100_000 && culled[1] > 10_000,
        "too few blocks were rejected, singly and by region: {culled:?}"
    );
}
