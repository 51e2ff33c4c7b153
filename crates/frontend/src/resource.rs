//! Surfaces and texture levels as the chip has them, which may be at another size or depth than the log asked for.

use crate::samples::Samples;
use fillrate_activity::{self as activity, Buffer, Place};
use fillrate_stream::{Rect, SurfaceFormat, SurfaceId, TextureFormat, TextureLevel};

/// The size of a colour buffer's pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColorBits {
    /// 565 colour.
    Sixteen,
    /// 8888 colour.
    ThirtyTwo,
}

/// What a run overrides in a log.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overrides {
    /// The size of every window.
    pub size: Option<(u32, u32)>,
    /// The colour depth.
    pub color_bits: Option<ColorBits>,
    /// The depth of textures that have colour.
    pub texture_bits: Option<ColorBits>,
}

/// A surface as the chip has it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SurfaceInfo {
    /// Its name.
    pub id: SurfaceId,
    /// Samples across. Without antialiasing, a sample is a pixel.
    pub width: u32,
    /// Samples down.
    pub height: u32,
    /// How its pixels are sampled.
    pub samples: Samples,
    /// Its format.
    pub format: SurfaceFormat,
    /// Its samples for each of the log's pixels, across and down.
    pub(crate) scale: [f32; 2],
    /// The size that the log gave it.
    pub(crate) log_size: (u32, u32),
    /// The format that the log gave it.
    pub(crate) log_format: SurfaceFormat,
    pub(crate) window: bool,
    /// It is a window that is too large for the samples that it should have.
    pub(crate) lacks_samples: bool,
    /// It should have deeper colour than the chip can draw.
    pub(crate) lacks_color_bits: bool,
    /// The buffers that it takes in video memory.
    pub(crate) buffers: u32,
    /// For a window's colour: the name of its front buffer, if that has one.
    pub(crate) front: Option<SurfaceId>,
    /// For such a front buffer: the window's colour surface, whose video memory it lies in.
    pub(crate) back: Option<SurfaceId>,
}

impl SurfaceInfo {
    /// All its samples.
    pub fn rect(&self) -> Rect {
        Rect::sized(self.width, self.height)
    }

    /// All its pixels.
    pub fn pixels(&self) -> Rect {
        self.samples.pixels(self.rect())
    }

    /// All its pixels, as the log counts them.
    pub(crate) fn log_rect(&self) -> Rect {
        Rect::sized(self.log_size.0, self.log_size.1)
    }

    /// A position whose x and y are in samples, with those in pixels.
    pub fn in_pixels(&self, [x, y, z, w]: [f32; 4]) -> [f32; 4] {
        [x / self.samples.grid[0] as f32, y / self.samples.grid[1] as f32, z, w]
    }

    /// Why the card could not show it as the log and the run ask.
    pub(crate) fn shortfalls(&self) -> impl Iterator<Item = &'static str> + use<> {
        let samples = "the window is too large for its antialiasing (`fsaa.max_width` samples across, 4096 down), and \
            got fewer samples; use a smaller size or fewer samples";
        let color = "the chip has no 32-bit colour, so frames were drawn at 16 bits; use 16-bit colour";
        self.lacks_samples.then_some(samples).into_iter().chain(self.lacks_color_bits.then_some(color))
    }

    /// Bytes in a pixel.
    pub fn pixel_bytes(&self) -> u32 {
        match self.format {
            SurfaceFormat::Palette => 1,
            SurfaceFormat::Rgb565 | SurfaceFormat::Depth16 => 2,
            _ => 4,
        }
    }

    /// A rectangle of the log, in this surface's samples. Edges are rounded to pixels, so rectangles that met still meet.
    pub(crate) fn rescale(&self, rect: Rect) -> Rect {
        let edge = |at: i32, axis: usize| {
            let cells = f64::from(self.samples.grid[axis]);
            (libm::round(f64::from(at) * f64::from(self.scale[axis]) / cells) * cells) as i32
        };
        let (x, y) = (edge(rect.x, 0), edge(rect.y, 1));
        Rect::new(x, y, edge(rect.right(), 0).abs_diff(x), edge(rect.bottom(), 1).abs_diff(y))
    }

    /// A corner of a rectangle inside it, as one end of a transfer.
    pub(crate) fn place(&self, rect: Rect) -> Place {
        Place::Surface(self.buffer(), [rect.x as u32, rect.y as u32])
    }

    /// Its place in video memory.
    pub fn buffer(&self) -> Buffer {
        Buffer { surface: activity::SurfaceId(self.back.unwrap_or(self.id).0), front: self.back.is_some() }
    }
}

/// One mip level of one face of a texture, as the chip has it.
#[derive(Clone, Copy, Debug)]
pub struct LevelInfo {
    /// Its name.
    pub name: TextureLevel,
    /// Stored texels across and down.
    pub size: (u32, u32),
    /// How they are stored.
    pub format: TextureFormat,
    /// All its texels, as the log counts them.
    pub log_rect: Rect,
    /// How often it was halved to fit the chip.
    pub halvings: u32,
    /// Its format is S3TC, but its texels arrive uncompressed.
    pub compressed_by_driver: bool,
    /// Some of its texels came from a surface.
    pub(crate) rendered: bool,
}

impl LevelInfo {
    /// The stored texels that a rectangle of the log's touches.
    pub fn stored_rect(&self, rect: Rect) -> Rect {
        let (x, y) = (rect.x >> self.halvings, rect.y >> self.halvings);
        let extent = |end: i32, start: i32| (((end - 1) >> self.halvings) + 1 - start) as u32;
        Rect::new(x, y, extent(rect.right(), x), extent(rect.bottom(), y))
            .intersection(Rect::sized(self.size.0, self.size.1))
    }

    /// Its name in the record of activity.
    pub(crate) fn level(&self) -> activity::Level {
        let TextureLevel { texture, face, level } = self.name;
        activity::Level { texture: activity::TextureId(texture.0), face, level }
    }

    /// A corner of a rectangle of its stored texels, as one end of a transfer.
    pub(crate) fn place(&self, stored: Rect) -> Place {
        Place::Texture(self.level(), [stored.x as u32, stored.y as u32])
    }
}
