//! The time that blocks take in the pixel pipes.

use fillrate_activity::units::{Bytes, CoreClocks};
use fillrate_activity::{Block, PixelMask};
use fillrate_chip::Chip;
use fillrate_memory::Pattern;

/// Sums over some blocks of one pass.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BlockCounts {
    pub blocks: u64,
    pub covered: u64,
    pub culled_blocks: u64,
    pub culled: u64,
    /// The part of `culled_blocks` and `culled` that a higher level of the pyramid dealt with.
    pub region_blocks: u64,
    pub region_pixels: u64,
    pub shaded_blocks: u64,
    pub shaded: u64,
    /// The pixels that the `shaded` samples lie in, each of which is textured once.
    pub textured: u64,
    pub stamps: u64,
    pub samples: u64,
    pub hidden: u64,
    pub written: u64,
    /// The pipes emptied for a change of state before these blocks.
    pub state_changed: bool,
}

#[derive(Debug)]
pub(crate) struct Pipes {
    pixel: fillrate_chip::Pixel,
    reject_rate: u32,
    /// Stamps of one, two and four pixels.
    stamps: [Pattern; 3],
}

/// The pipes as they are set up for one pass.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PipeSetup {
    /// The pixels that enter the pipes together, whether or not the triangle covers them all.
    stamp: Pattern,
    stamp_pixels: u64,
    /// With multisampling, the samples of one pixel, which go down a pipe together.
    pixel: Option<Pattern>,
    pixel_samples: u64,
    /// Clocks that a pipe needs for a pixel's textures, if each takes one sample.
    loops: u64,
    /// Samples that a pipe takes in a clock.
    samples_per_clock: u64,
    /// This pass's part of the draw's samples.
    sample_share: f64,
    per_slot: f64,
    per_rejected_pixel: f64,
    block_stall: f64,
    state_stall: u64,
}

impl Pipes {
    pub fn new(chip: &Chip) -> Self {
        let stamps = [(1, 1), (2, 1), (2, 2)].map(|(width, height)| Pattern::new(width, height));
        Self { pixel: chip.pixel.clone(), reject_rate: chip.hyperz.hier_z.reject_rate, stamps }
    }

    /// For a pass with `textures` of the draw's `all_textures`, and the samples that it multisamples a pixel with.
    pub fn configure(&self, textures: usize, all_textures: usize, multisample: Option<[u32; 2]>) -> PipeSetup {
        let fillrate_chip::Pixel { pipes, texture_units, samples_per_unit, pair_pipes, block_stall, .. } = self.pixel;
        let loops = (textures as u32).div_ceil(texture_units).max(1);
        let stamp = (if pair_pipes { pipes / loops } else { pipes }).clamp(1, 4).ilog2();
        let (pixels, [across, down]) = (self.stamps[stamp as usize], multisample.unwrap_or([1; 2]));
        PipeSetup {
            stamp: if multisample.is_some() { pixels.times(across, down) } else { pixels },
            pixel: multisample.map(|_| Pattern::new(across, down)),
            pixel_samples: (across * down).into(),
            stamp_pixels: 1 << stamp,
            loops: loops.into(),
            samples_per_clock: (texture_units * samples_per_unit).into(),
            sample_share: textures as f64 / all_textures.max(1) as f64,
            per_slot: 1.0 / f64::from(pipes),
            per_rejected_pixel: 1.0 / f64::from(self.reject_rate * across * down),
            block_stall: if textures > 0 { f64::from(block_stall) / f64::from(across * down) } else { 0.0 },
            state_stall: self.pixel.state_stall.into(),
        }
    }

    /// The time to clear so many pixels of a block, which hold so much colour and depth.
    pub fn clear(&self, pixels: u32, bytes: Bytes) -> CoreClocks {
        if self.pixel.clear_in_pipes {
            CoreClocks(f64::from(pixels) / f64::from(self.pixel.pipes))
        } else {
            self.blit(bytes)
        }
    }

    /// The time to copy so much.
    pub fn blit(&self, bytes: Bytes) -> CoreClocks {
        CoreClocks(bytes.0 as f64 / f64::from(self.pixel.blit_bytes))
    }
}

impl PipeSetup {
    #[inline(always)]
    pub fn count(&self, block: &Block, counts: &mut BlockCounts) {
        let pixels = |mask: PixelMask| u64::from(mask.count_ones());
        let covered = pixels(block.covered);
        counts.blocks += 1;
        counts.covered += covered;
        if block.culled {
            counts.culled_blocks += 1;
            counts.culled += covered;
            counts.region_blocks += u64::from(block.culled_with_region);
            counts.region_pixels += u64::from(block.culled_with_region) * covered;
            return;
        }
        counts.shaded_blocks += u64::from(block.shaded != 0);
        let shaded = if block.shaded == block.covered { covered } else { pixels(block.shaded) };
        counts.shaded += shaded;
        counts.textured += self.pixel.map_or(shaded, |pixel| pixels(pixel.touched(block.shaded)));
        counts.stamps += pixels(self.stamp.touched(block.shaded));
        counts.samples += u64::from(block.samples);
        counts.hidden += u64::from(block.hidden);
        counts.written += pixels(block.written);
    }

    /// Places in the pipes that the blocks take, filled or not.
    fn slots(&self, counts: &BlockCounts) -> u64 {
        counts.stamps * self.stamp_pixels
    }

    /// The room for samples in those places that is not filled.
    pub fn waste(&self, counts: &BlockCounts) -> u64 {
        self.slots(counts) * self.pixel_samples - counts.shaded
    }

    /// The time for the blocks.
    #[inline(always)]
    pub fn time(&self, counts: &BlockCounts) -> CoreClocks {
        let rejected = counts.covered - counts.shaded - counts.region_pixels;
        CoreClocks(
            self.slots(counts) as f64 * self.mean_loops(counts) * self.per_slot
                + rejected as f64 * self.per_rejected_pixel
                + counts.shaded_blocks as f64 * self.block_stall
                + (u64::from(counts.state_changed) * self.state_stall) as f64,
        )
    }

    /// Clocks that a pipe spends on a pixel. Trilinear and anisotropic samples first fill units that would be idle.
    #[inline(always)]
    fn mean_loops(&self, counts: &BlockCounts) -> f64 {
        let samples = counts.samples as f64 * self.sample_share;
        if samples <= (counts.shaded * self.loops * self.samples_per_clock) as f64 {
            return self.loops as f64;
        }
        // Each pixel takes a whole number of samples: the one below the mean, or the one above.
        let mean = samples / counts.shaded.max(1) as f64;
        let fewer = mean as u64;
        let [low, high] = [fewer, fewer + 1].map(|samples| samples.div_ceil(self.samples_per_clock) as f64);
        low + (high - low) * (mean - fewer as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cycles(chip: &str, textures: usize, block: Block) -> f64 {
        let chip = Chip::load(&format!("{chip},pixel.block_stall=0")).unwrap();
        let (setup, mut counts) = (Pipes::new(&chip).configure(textures, textures, None), BlockCounts::default());
        setup.count(&block, &mut counts);
        setup.time(&counts).0
    }

    fn shaded(pixels: PixelMask, samples_each: u16) -> Block {
        Block {
            covered: pixels,
            shaded: pixels,
            samples: pixels.count_ones() as u16 * samples_each,
            ..Block::default()
        }
    }

    #[test]
    fn pixels_a_clock_follow_from_pipes_units_and_filters() {
        // Chip, textures, samples of a pixel, pixels a clock.
        let cases = [
            ("tnt", 0, 0, 2.0),
            ("tnt", 1, 1, 2.0),
            ("tnt", 1, 2, 1.0),
            ("tnt", 2, 2, 1.0),
            ("geforce256-sdr", 1, 2, 4.0),
            ("geforce256-sdr", 2, 2, 2.0),
            ("geforce2-gts", 2, 2, 4.0),
            ("geforce2-gts", 1, 2, 4.0),
            ("geforce2-gts", 2, 4, 2.0),
            ("radeon-ddr", 3, 3, 2.0),
            ("radeon-ddr", 2, 3, 2.0),
            ("radeon-ddr", 2, 4, 1.0),
            ("radeon-ddr", 1, 12, 0.5),
        ];
        for (chip, textures, samples, rate) in cases {
            assert_eq!(64.0 / cycles(chip, textures, shaded(!0, samples)), rate, "{chip} {textures} {samples}");
        }
    }

    #[test]
    fn a_thin_triangle_wastes_the_rest_of_each_stamp() {
        let column = 0x0101_0101_0101_0101;
        assert_eq!(cycles("radeon-ve", 1, shaded(column, 1)), 8.0);
        assert_eq!(cycles("radeon-ddr", 1, shaded(column, 1)), 8.0);
        assert_eq!(cycles("geforce2-gts", 1, shaded(column, 1)), 4.0);
        // Paired pipes work on one pixel, and waste none.
        assert_eq!(cycles("tnt", 2, shaded(column, 2)), 8.0);
    }

    #[test]
    fn a_rejected_block_goes_at_the_reject_rate_unless_its_region_was_rejected() {
        let rejected = Block { covered: !0, culled: true, ..Block::default() };
        assert_eq!(cycles("radeon-ddr,hyperz.hier_z.reject_rate=16", 1, rejected), 4.0);
        assert_eq!(cycles("radeon-ddr", 1, Block { culled_with_region: true, ..rejected }), 0.0);
    }
}
