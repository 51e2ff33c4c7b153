//! The size and format that each surface really gets on a chip.

use crate::limits::{Budget, Error, check_size};
use crate::{Backend, Settings};
use fillrate_activity::{Buffer, Work};
use fillrate_chip::Chip;
use fillrate_stream::{Rect, Surface, SurfaceFormat, SurfaceId, Window};
use rustc_hash::FxHashMap;

/// The size of a colour buffer's pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColorBits {
    /// 565 colour.
    Sixteen,
    /// 8888 colour.
    ThirtyTwo,
}

/// A surface as the chip has it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SurfaceInfo {
    /// Its name.
    pub id: SurfaceId,
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
    /// Its format.
    pub format: SurfaceFormat,
    /// Its pixels for each of the log's, across and down.
    pub(crate) scale: [f32; 2],
    /// The size that the log gave it.
    log_size: (u32, u32),
    /// The format that the log gave it.
    pub(crate) log_format: SurfaceFormat,
    window: bool,
    /// The buffers that it takes in video memory.
    buffers: u32,
    /// For a window's colour: the name of its front buffer, if that has one.
    pub(crate) front: Option<SurfaceId>,
    /// For such a front buffer: the window's colour surface, whose video memory it lies in.
    back: Option<SurfaceId>,
}

impl SurfaceInfo {
    /// All its pixels.
    pub fn rect(&self) -> Rect {
        Rect::sized(self.width, self.height)
    }

    /// All its pixels, as the log counts them.
    pub(crate) fn log_rect(&self) -> Rect {
        Rect::sized(self.log_size.0, self.log_size.1)
    }

    /// Bytes in a pixel.
    pub fn pixel_bytes(&self) -> u32 {
        if matches!(self.format, SurfaceFormat::Rgb565 | SurfaceFormat::Depth16) { 2 } else { 4 }
    }

    /// A rectangle of the log, in this surface's pixels. Edges are rounded, so rectangles that met still meet.
    pub(crate) fn rescale(&self, rect: Rect) -> Rect {
        let edge = |at: i32, axis: usize| libm::round(f64::from(at) * f64::from(self.scale[axis])) as i32;
        let (x, y) = (edge(rect.x, 0), edge(rect.y, 1));
        Rect::new(x, y, edge(rect.right(), 0).abs_diff(x), edge(rect.bottom(), 1).abs_diff(y))
    }

    /// Its place in video memory.
    pub fn buffer(&self) -> Buffer {
        Buffer { surface: self.back.unwrap_or(self.id).0, front: self.back.is_some() }
    }

    fn announce(&self, backend: &mut impl Backend) {
        if self.back.is_some() {
            return;
        }
        backend.record(Work::Surface(fillrate_activity::Surface {
            id: self.id.0,
            width: self.width,
            height: self.height,
            pixel_bytes: self.pixel_bytes(),
            depth: self.format.is_depth(),
            window: self.window,
            buffers: self.buffers,
        }));
    }
}

#[derive(Debug)]
pub(crate) struct Surfaces {
    table: FxHashMap<SurfaceId, SurfaceInfo>,
    size: Option<(u32, u32)>,
    /// The colour depth that overrides the log's.
    forced: Option<ColorBits>,
    mixed_depth: bool,
    /// The colour depth of the latest window, which depth buffers and unsized textures follow.
    pub color_bits: ColorBits,
    /// The size that the log gave the latest window.
    window_size: Option<(u32, u32)>,
}

impl Surfaces {
    pub fn new(chip: &Chip, settings: &Settings) -> Self {
        let forced = settings.color_bits.or(chip.raster.always_32_bit.then_some(ColorBits::ThirtyTwo));
        Self {
            table: FxHashMap::default(),
            size: settings.size,
            forced,
            mixed_depth: chip.raster.mixed_depth,
            color_bits: forced.unwrap_or(ColorBits::ThirtyTwo),
            window_size: None,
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

    pub fn create_window(&mut self, window: &Window, budget: &mut Budget, to: &mut impl Backend) -> Result<(), Error> {
        let log_size = (window.width.max(1), window.height.max(1));
        check_size("window", log_size.0, log_size.1)?;
        let own = if window.color_format == SurfaceFormat::Rgb565 { ColorBits::Sixteen } else { ColorBits::ThirtyTwo };
        self.color_bits = self.forced.unwrap_or(own);
        self.window_size = Some(log_size);
        let describe = |id, format| SurfaceInfo { window: true, ..self.resized(self.describe(id, log_size, format)) };
        let front = window.front.filter(|&front| front != window.color && Some(front) != window.depth);
        let buffers = window.buffers.max(1).into();
        let color = SurfaceInfo { front, buffers, ..describe(window.color, window.color_format) };
        let front = front.map(|id| SurfaceInfo { id, front: None, back: Some(color.id), ..color });
        let depth = window.depth.map(|id| describe(id, window.depth_format));
        let surfaces = [Some(color), depth, front].into_iter().flatten();
        let kept: Vec<_> = surfaces.map(|surface| self.keep(surface, window.keep, to)).collect();
        // A driver frees all of a window's buffers before it asks for new ones.
        kept.iter().for_each(|(surface, _)| self.delete(surface.id, budget, to));
        for (surface, pixels) in kept {
            self.insert(surface, budget, to)?;
            if let Some((rect, words)) = pixels {
                to.restore(surface.id, rect, &words);
            }
        }
        Ok(())
    }

    /// What a window's new surface takes over from its old one, whose corner comes to lie at `corner`.
    fn keep(
        &self,
        new: SurfaceInfo,
        corner: Option<[i32; 2]>,
        backend: &mut impl Backend,
    ) -> (SurfaceInfo, Option<(Rect, Vec<u32>)>) {
        let old = self.get(new.id).filter(|old| old.log_format == new.log_format);
        let Some((old, [x, y])) = old.zip(corner) else { return (new, None) };
        let placed = new.rescale(Rect { x, y, ..old.log_rect() });
        let (rect, words) = (placed.intersection(new.rect()), backend.read(old.id, old.rect()));
        let nearest = |at: i32, start: i32, to: u32, from: u32| {
            ((2 * u64::from(at.abs_diff(start)) + 1) * u64::from(from) / (2 * u64::from(to))) as usize
        };
        let pixels = (rect.y..rect.bottom()).flat_map(|y| (rect.x..rect.right()).map(move |x| (x, y)));
        let word = |(x, y)| {
            let row = nearest(y, placed.y, placed.height, old.height);
            words[row * old.width as usize + nearest(x, placed.x, placed.width, old.width)]
        };
        (SurfaceInfo { format: old.format, ..new }, Some((rect, pixels.map(word).collect())))
    }

    pub fn create(&mut self, surface: &Surface, budget: &mut Budget, to: &mut impl Backend) -> Result<(), Error> {
        let info = self.describe(surface.id, (surface.width.max(1), surface.height.max(1)), surface.format);
        check_size("surface", info.width, info.height)?;
        let suits_window = info.format.is_depth() && Some(info.log_size) == self.window_size;
        self.insert(if suits_window { self.resized(info) } else { info }, budget, to)
    }

    /// A surface at the size that the run gives every window.
    fn resized(&self, surface: SurfaceInfo) -> SurfaceInfo {
        let (width, height) = self.size.unwrap_or(surface.log_size);
        let scale = [width as f32 / surface.log_size.0 as f32, height as f32 / surface.log_size.1 as f32];
        SurfaceInfo { width, height, scale, ..surface }
    }

    /// Readies a depth surface for use with a colour surface. Windows are rescaled and other surfaces are not, so it may
    /// lack pixels that it had in the log: it is then made afresh, large enough for all that it has served.
    pub fn pair(
        &mut self,
        color: SurfaceInfo,
        depth: SurfaceInfo,
        budget: &mut Budget,
        to: &mut impl Backend,
    ) -> Result<(), Error> {
        let needed = color.rescale(depth.log_rect()).intersection(color.rect());
        let (width, height) = (depth.width.max(needed.width), depth.height.max(needed.height));
        let paired = SurfaceInfo { width, height, scale: color.scale, ..depth };
        if paired.rect() != depth.rect() {
            return self.insert(paired, budget, to);
        }
        self.table.insert(depth.id, paired);
        Ok(())
    }

    pub fn delete(&mut self, id: SurfaceId, budget: &mut Budget, backend: &mut impl Backend) {
        if let Some(old) = self.table.remove(&id) {
            budget.release((old.width, old.height));
            backend.delete_surface(id);
            match old.back {
                Some(back) => self.table.get_mut(&back).into_iter().for_each(|back| back.front = None),
                None => backend.record(Work::DeleteSurface(id.0)),
            }
            old.front.into_iter().for_each(|front| self.delete(front, budget, backend));
        }
    }

    /// Widens a depth surface that was cut to 16 bits, now that the log turns out to use its stencil, if the chip can.
    pub fn ask_for_stencil(&mut self, id: SurfaceId, backend: &mut impl Backend) {
        let Some(surface) = self.table.get_mut(&id).filter(|_| self.mixed_depth) else { return };
        if (surface.format, surface.log_format) == (SurfaceFormat::Depth16, SurfaceFormat::Depth24Stencil8) {
            surface.format = SurfaceFormat::Depth24Stencil8;
            backend.widen_depth(surface);
            surface.announce(backend);
        }
    }

    fn describe(&self, id: SurfaceId, log_size: (u32, u32), log_format: SurfaceFormat) -> SurfaceInfo {
        let bits = if log_format.is_depth() && !self.mixed_depth { Some(self.color_bits) } else { self.forced };
        let format = match (bits, log_format) {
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
            scale: [1.0; 2],
            log_size,
            log_format,
            window: false,
            buffers: 1,
            front: None,
            back: None,
        }
    }

    fn insert(&mut self, surface: SurfaceInfo, budget: &mut Budget, backend: &mut impl Backend) -> Result<(), Error> {
        self.delete(surface.id, budget, backend);
        budget.take((surface.width, surface.height))?;
        self.table.insert(surface.id, surface);
        backend.create_surface(&surface);
        surface.announce(backend);
        Ok(())
    }
}
