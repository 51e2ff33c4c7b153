//! Seeded random streams, drawn in ways that must agree to the bit.

mod agreement;
mod invariance;
mod oracle;
mod random;

use crate::{Origin, Outputs, Primitives, Rasterizer, blit, fetch_values};
use fearless_simd::{Level, prelude::*};
use fillrate_activity::Batch;
use fillrate_block::BandHeight;
use fillrate_chip::{Antialiasing, Chip, Dither};
use fillrate_frontend::{Frontend, Job, Overrides, Shape, SurfaceInfo};
use fillrate_stream::Command;
use fillrate_transform::Geometry;
use rustc_hash::FxHashSet;

/// What one draw did.
#[derive(Clone, Debug, Default, PartialEq)]
struct Tally {
    covered: u32,
    written: u32,
    samples: u32,
    tiles: Tiles,
    /// From the oracle alone, for units that go by quads: the tiles in the rectangle around each quad, and those that
    /// perspective takes a pixel to just outside it.
    quad_tiles: Tiles,
    stray_tiles: Tiles,
}

/// The unit, face, level, column and row of texture tiles. Columns and rows count modulo 4096 texels.
type Tiles = FxHashSet<(u8, u8, u8, i16, i16)>;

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
        Self::with_bands(chip, level, pictures, BandHeight::Tall)
    }

    fn with_bands(chip: &Chip, level: Level, pictures: bool, bands: BandHeight) -> Self {
        let raster = Rasterizer::new(chip, Outputs { pictures, probe: None }, bands);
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
            Job::CreateSurface { surface, keep } => return raster.surfaces.create(&surface, keep, &self.chip),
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
    let sizes = |buffers: &[Vec<u32>]| buffers.iter().map(Vec::len).collect::<Vec<_>>();
    assert!(!expected.is_empty());
    assert_eq!(sizes(found), sizes(expected), "{what}: the sizes of the buffers");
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
    let mut levels: Vec<_> = lesser.into_iter().flatten().chain([best]).collect();
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}

/// A chip without HyperZ or antialiasing, whose other keys vary with the seed.
fn plain_chip(seed: u64) -> Chip {
    let mut chip = Chip::preset("reference").unwrap();
    chip.raster.always_32_bit = false;
    chip.raster.dither = true;
    chip.raster.dither_method =
        [Dither::Ordered4x4, Dither::Diffusion, Dither::Ordered2x2, Dither::Diffusion][seed as usize % 4];
    chip.raster.subpixel_bits = [8, 4, 1][seed as usize % 3];
    chip.texture.trilinear_textures = [8, 1][seed as usize % 2];
    (chip.hyperz.hier_z.enabled, chip.hyperz.compression.enabled, chip.hyperz.fast_clear.enabled) =
        (false, false, false);
    chip.early_z = false;
    chip
}

/// The same with antialiasing. Eighteen seeds in a row give every method with every pattern.
fn antialiasing_chip(seed: u64) -> Chip {
    use Antialiasing::*;
    let (mut chip, seed) = (plain_chip(seed), seed as usize);
    chip.fsaa.method = [Supersample, Jittered, Multisample][seed / 6 % 3];
    (chip.fsaa.samples, chip.fsaa.max_rotated) = ([2, 4, 8][seed / 2 % 3], [8, 1][seed % 2]);
    chip
}
