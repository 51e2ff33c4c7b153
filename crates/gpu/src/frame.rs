//! What a chip hands back.

use crate::coverage::Coverage;
use crate::scheduler::Threads;
use fearless_simd::{Level, dispatch};
use fillrate_chip::ScanoutFilter;
use fillrate_counters::Stats;
use fillrate_depth::{DEPTH_BITS, STENCIL_SHIFT};
use fillrate_frontend::SurfaceInfo;
use fillrate_raster::{FragmentDetail, ProbedFragment, Surfaces};
use fillrate_stream::SurfaceFormat;
use fillrate_timing::FrameCost;
use xxhash_rust::xxh3::Xxh3Default;

/// A frame that has ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// Its number, from 0.
    pub index: u64,
    /// The width and height of what was shown.
    pub size: (u32, u32),
    /// The bits in a pixel of that.
    pub color_bits: u32,
    /// The samples in such a pixel: 1 without antialiasing. The counters of fragments count samples.
    pub samples: u32,
    /// Its figures cannot be trusted on the first chip. A warning says why.
    pub unsound: bool,
    /// Its costs are those of a run that gives every frame [`Effort::Full`](crate::Effort::Full).
    pub exact: bool,
    /// What it cost, for each chip of the [`Gpu`](crate::Gpu).
    pub costs: Vec<FrameCost>,
    /// The hashes of what was shown, if [`Options::hashes`](crate::Options::hashes) is on.
    pub hashes: Option<Hashes>,
    /// What its draws reached of the window, if [`Options::coverage`](crate::Options::coverage) is on.
    pub coverage: Vec<Coverage>,
    /// All that touched the probed pixel, in order.
    pub probed: Vec<ProbedFragment>,
    /// For each of those, its triangle and how it came by its colour. Clears and copies have none, and nor has
    /// anything after the first 10,000.
    pub probed_details: Vec<Option<Box<FragmentDetail>>>,
}

impl Frame {
    /// The counters of the first chip.
    pub fn stats(&self) -> &Stats {
        &self.costs[0].stats
    }
}

/// The contents of a colour surface and its depth surface, top row first.
///
/// Under antialiasing, a pixel has the mean colour of its samples, and the depth and stencil of the first.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pictures {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
    /// Red, green, blue and alpha.
    pub color: Vec<[u8; 4]>,
    /// 16 or 24, or 0 with no depth surface.
    pub depth_bits: u32,
    /// Depth, in steps of the buffer; empty with no depth surface.
    pub depth: Vec<u32>,
    /// Stencil values; empty with no stencil buffer.
    pub stencil: Vec<u8>,
    /// What scan-out does to the colour.
    pub(crate) filter: ScanoutFilter,
}

/// The XXH3 hashes of the fields of [`Pictures`], with depths as little-endian words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hashes {
    /// Of the colour.
    pub color: u64,
    /// Of the depth.
    pub depth: u64,
    /// Of the stencil values.
    pub stencil: u64,
}

/// A colour surface, with a depth surface that is at least as large.
#[derive(Clone, Copy, Debug)]
pub(crate) struct View {
    pub color: SurfaceInfo,
    depth: Option<SurfaceInfo>,
}

impl View {
    pub fn new(color: SurfaceInfo, depth: Option<SurfaceInfo>) -> Self {
        Self { color, depth: depth.filter(|depth| depth.width >= color.width && depth.height >= color.height) }
    }

    fn has_stencil(&self) -> bool {
        self.depth.is_some_and(|depth| depth.format == SurfaceFormat::Depth24Stencil8)
    }

    pub fn pictures(&self, surfaces: &Surfaces, filter: ScanoutFilter) -> Pictures {
        let (rect, mut color, mut depth, mut stencil) = (self.color.pixels(), Vec::new(), Vec::new(), Vec::new());
        surfaces.resolve(self.color.id, rect, &mut |rows| color.extend_from_slice(bytemuck::cast_slice(rows)));
        self.scan_depth(surfaces, &mut |rows| depth.extend_from_slice(rows));
        self.split(&mut depth, &mut stencil);
        let is_filtered = self.color.format == SurfaceFormat::Rgb565 && self.color.samples.count() == 1;
        Pictures {
            width: rect.width,
            height: rect.height,
            color,
            depth_bits: self.depth.map_or(0, |_| if self.has_stencil() { 24 } else { 16 }),
            depth,
            stencil,
            filter: if is_filtered { filter } else { ScanoutFilter::Off },
        }
    }

    /// Hands over the depth surface's word for the first sample of each pixel, some rows at a time.
    fn scan_depth(&self, surfaces: &Surfaces, take: &mut dyn FnMut(&mut [u32])) {
        let (Some(depth), [across, down]) = (self.depth, self.color.samples.grid) else { return };
        if across * down == 1 {
            return surfaces.scan(depth.id, self.color.rect(), take);
        }
        let mut is_first = (0..down).map(|row| row == 0).cycle();
        surfaces.scan(depth.id, self.color.rect(), &mut |rows| {
            for row in rows.chunks(self.color.width as usize).filter(|_| is_first.next() == Some(true)) {
                take(&mut row.iter().step_by(across as usize).copied().collect::<Vec<_>>());
            }
        });
    }

    /// Moves the stencil values out of the words of the depth surface.
    #[inline(always)]
    fn split(&self, words: &mut [u32], stencil: &mut Vec<u8>) {
        stencil.clear();
        if self.has_stencil() {
            stencil.extend(words.iter().map(|word| (word >> STENCIL_SHIFT) as u8));
        }
        words.iter_mut().for_each(|word| *word &= DEPTH_BITS);
    }

    pub fn hashes(&self, surfaces: &Surfaces, threads: &Threads) -> Hashes {
        const { assert!(cfg!(target_endian = "little"), "words are hashed as they lie in memory") };
        let _span = tracing::trace_span!("hash").entered();
        let of_color = || {
            let mut color = Xxh3Default::new();
            surfaces.resolve(self.color.id, self.color.pixels(), &mut |rows| color.update(bytemuck::cast_slice(rows)));
            color.digest()
        };
        let of_depth = || {
            let (mut depth, mut stencil, mut values) = (Xxh3Default::new(), Xxh3Default::new(), Vec::new());
            let level = Level::new();
            self.scan_depth(surfaces, &mut |rows| {
                dispatch!(level, _ => self.split(rows, &mut values));
                depth.update(bytemuck::cast_slice(rows));
                stencil.update(&values);
            });
            (depth.digest(), stencil.digest())
        };
        let ((depth, stencil), color) = threads.join(of_depth, of_color);
        Hashes { color, depth, stencil }
    }
}
