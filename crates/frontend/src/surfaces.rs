//! The size and format that each surface really gets on a chip.

use crate::job::Job;
use crate::limits::{Budget, Error, check_size};
use crate::resource::{ColorBits, Overrides, SurfaceInfo};
use crate::samples::Samples;
use fillrate_activity::{self as activity, Work};
use fillrate_chip::{Chip, Fsaa};
use fillrate_stream::{Rect, Surface, SurfaceFormat, SurfaceId, Window};
use rustc_hash::FxHashMap;

#[derive(Debug)]
pub(crate) struct Surfaces {
    table: FxHashMap<SurfaceId, SurfaceInfo>,
    size: Option<(u32, u32)>,
    /// The colour depth that overrides the log's.
    forced: Option<ColorBits>,
    /// The chip draws at 16 bits, whatever the log or the run asks for.
    only_16_bits: bool,
    mixed_depth: bool,
    fsaa: Fsaa,
    /// The colour depth of the latest window, which depth buffers and unsized textures follow.
    pub color_bits: ColorBits,
    /// The size that the log gave the latest window.
    window_size: Option<(u32, u32)>,
    /// The samples that it should have in a pixel.
    window_samples: u32,
}

impl Surfaces {
    pub fn new(chip: &Chip, overrides: &Overrides) -> Self {
        let forced = overrides.color_bits.or(chip.raster.always_32_bit.then_some(ColorBits::ThirtyTwo));
        Self {
            table: FxHashMap::default(),
            size: overrides.size,
            forced,
            only_16_bits: chip.raster.max_color_bits == 16,
            mixed_depth: chip.raster.mixed_depth,
            fsaa: chip.fsaa.clone(),
            color_bits: forced.unwrap_or(ColorBits::ThirtyTwo),
            window_size: None,
            window_samples: 1,
        }
    }

    pub fn get(&self, id: SurfaceId) -> Option<SurfaceInfo> {
        self.table.get(&id).copied()
    }

    pub fn color(&self, id: SurfaceId) -> Option<SurfaceInfo> {
        self.get(id).filter(|surface| !surface.format.is_depth())
    }

    pub fn depth(&self, id: SurfaceId) -> Option<SurfaceInfo> {
        self.get(id).filter(|surface| surface.format.is_depth())
    }

    pub fn create_window(&mut self, window: &Window, budget: &mut Budget, jobs: &mut Vec<Job>) -> Result<(), Error> {
        let log_size = (window.width.max(1), window.height.max(1));
        check_size("window", log_size.0, log_size.1)?;
        let own = if window.color_format == SurfaceFormat::Rgb565 { ColorBits::Sixteen } else { ColorBits::ThirtyTwo };
        let asked = self.forced.unwrap_or(own);
        self.color_bits = if self.only_16_bits { ColorBits::Sixteen } else { asked };
        (self.window_size, self.window_samples) = (Some(log_size), Samples::wanted(&self.fsaa, window.samples));
        let describe = |id, format| SurfaceInfo { window: true, ..self.resized(self.describe(id, log_size, format)) };
        let front = window.front.filter(|&front| front != window.color && Some(front) != window.depth);
        let buffers = window.buffers.max(1).into();
        let color = SurfaceInfo {
            front,
            buffers,
            lacks_color_bits: asked != self.color_bits,
            ..describe(window.color, window.color_format)
        };
        let front = front.map(|id| SurfaceInfo { id, front: None, back: Some(color.id), ..color });
        let depth = window.depth.map(|id| describe(id, window.depth_format));
        let surfaces = [Some(color), depth, front].into_iter().flatten();
        // A driver frees all of a window's buffers before it asks for new ones.
        let old: Vec<_> = surfaces.clone().map(|surface| self.release(surface.id, budget, jobs)).collect();
        for stale in old.iter().flatten().filter_map(|old| old.front) {
            self.delete(stale, budget, jobs);
        }
        for (new, old) in surfaces.zip(old) {
            match old.filter(|old| old.log_format == new.log_format).zip(window.keep) {
                Some((old, [x, y])) => {
                    let keep = new.rescale(Rect { x, y, ..old.log_rect() });
                    self.insert(SurfaceInfo { format: old.format, ..new }, Some(keep), budget, jobs)?;
                }
                None => self.insert(new, None, budget, jobs)?,
            }
        }
        Ok(())
    }

    pub fn create(&mut self, surface: &Surface, budget: &mut Budget, jobs: &mut Vec<Job>) -> Result<(), Error> {
        let info = self.describe(surface.id, (surface.width.max(1), surface.height.max(1)), surface.format);
        check_size("surface", info.width, info.height)?;
        let suits_window = info.format.is_depth() && Some(info.log_size) == self.window_size;
        self.insert(if suits_window { self.resized(info) } else { info }, None, budget, jobs)
    }

    /// A surface at the size that the run gives every window, with the samples of the latest.
    fn resized(&self, surface: SurfaceInfo) -> SurfaceInfo {
        let size = self.size.unwrap_or(surface.log_size);
        let samples = Samples::fit(&self.fsaa, self.window_samples, size);
        let (width, height) = (size.0 * samples.grid[0], size.1 * samples.grid[1]);
        let scale = [width as f32 / surface.log_size.0 as f32, height as f32 / surface.log_size.1 as f32];
        SurfaceInfo { width, height, samples, scale, lacks_samples: samples.count() < self.window_samples, ..surface }
    }

    /// Readies a depth surface for use with a colour surface. Windows are rescaled and other surfaces are not, so it may
    /// lack pixels that it had in the log: it is then made afresh, large enough for all that it has served.
    pub fn pair(
        &mut self,
        color: SurfaceInfo,
        depth: SurfaceInfo,
        budget: &mut Budget,
        jobs: &mut Vec<Job>,
    ) -> Result<(), Error> {
        let needed = color.rescale(depth.log_rect()).intersection(color.rect());
        let (width, height) = (depth.width.max(needed.width), depth.height.max(needed.height));
        let paired = SurfaceInfo { width, height, samples: color.samples, scale: color.scale, ..depth };
        if paired.rect() != depth.rect() {
            return self.insert(paired, None, budget, jobs);
        }
        self.table.insert(depth.id, paired);
        Ok(())
    }

    pub fn delete(&mut self, id: SurfaceId, budget: &mut Budget, jobs: &mut Vec<Job>) {
        if let Some(old) = self.release(id, budget, jobs) {
            jobs.push(Job::DeleteSurface(id));
            old.front.into_iter().for_each(|front| self.delete(front, budget, jobs));
        }
    }

    /// Gives up a surface's name and its room, but not yet its pixels.
    fn release(&mut self, id: SurfaceId, budget: &mut Budget, jobs: &mut Vec<Job>) -> Option<SurfaceInfo> {
        let old = self.table.remove(&id)?;
        budget.release((old.width, old.height));
        match old.back {
            Some(back) => self.table.get_mut(&back).into_iter().for_each(|back| back.front = None),
            None => jobs.push(Job::Record(Work::DeleteSurface(old.buffer().surface))),
        }
        Some(old)
    }

    /// Widens a depth surface that was cut to 16 bits, now that the log turns out to use its stencil, if the chip can.
    pub fn ask_for_stencil(&mut self, id: SurfaceId, jobs: &mut Vec<Job>) {
        let Some(surface) = self.table.get_mut(&id).filter(|_| self.mixed_depth) else { return };
        if (surface.format, surface.log_format) == (SurfaceFormat::Depth16, SurfaceFormat::Depth24Stencil8) {
            surface.format = SurfaceFormat::Depth24Stencil8;
            jobs.extend([Job::WidenDepth(id), record(surface)]);
        }
    }

    fn describe(&self, id: SurfaceId, log_size: (u32, u32), log_format: SurfaceFormat) -> SurfaceInfo {
        let bits = match log_format.is_depth() {
            true if !self.mixed_depth => Some(self.color_bits),
            false if self.only_16_bits => Some(ColorBits::Sixteen),
            _ => self.forced,
        };
        let format = match (bits, log_format) {
            (_, SurfaceFormat::Palette) => log_format,
            (Some(ColorBits::Sixteen), format) if format.is_depth() => SurfaceFormat::Depth16,
            (Some(ColorBits::Sixteen), _) => SurfaceFormat::Rgb565,
            (Some(ColorBits::ThirtyTwo), SurfaceFormat::Depth16) => SurfaceFormat::Depth24Stencil8,
            (Some(ColorBits::ThirtyTwo), SurfaceFormat::Rgb565) => SurfaceFormat::Rgb888,
            (_, format) => format,
        };
        let (width, height) = log_size;
        SurfaceInfo {
            id,
            width,
            height,
            format,
            samples: Samples::ONE,
            scale: [1.0; 2],
            log_size,
            log_format,
            window: false,
            lacks_samples: false,
            lacks_color_bits: false,
            buffers: 1,
            front: None,
            back: None,
        }
    }

    fn insert(
        &mut self,
        surface: SurfaceInfo,
        keep: Option<Rect>,
        budget: &mut Budget,
        jobs: &mut Vec<Job>,
    ) -> Result<(), Error> {
        self.delete(surface.id, budget, jobs);
        budget.take((surface.width, surface.height))?;
        self.table.insert(surface.id, surface);
        jobs.push(Job::CreateSurface { surface, keep });
        // A front buffer lies in its window's room.
        jobs.extend(surface.back.is_none().then(|| record(&surface)));
        Ok(())
    }
}

fn record(surface: &SurfaceInfo) -> Job {
    let &SurfaceInfo { width, height, samples: Samples { grid: samples, .. }, window, buffers, .. } = surface;
    let (id, pixel_bytes, depth) = (surface.buffer().surface, surface.pixel_bytes(), surface.format.is_depth());
    Job::Record(Work::Surface(activity::Surface { id, width, height, samples, pixel_bytes, depth, window, buffers }))
}
