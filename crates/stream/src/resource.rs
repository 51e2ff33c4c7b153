//! Surfaces, textures and the images that fill them.

use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Names a colour or depth surface.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SurfaceId(pub u32);

/// Names a texture with all its faces and levels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TextureId(pub u32);

/// What a surface holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum SurfaceFormat {
    /// 32-bit colour with alpha.
    Rgba8888,
    /// 32-bit colour whose alpha reads as one.
    Rgb888,
    /// 16-bit colour.
    Rgb565,
    /// 16-bit depth.
    Depth16,
    /// 24-bit depth and 8-bit stencil.
    Depth24Stencil8,
    /// An 8-bit index. The surface holds the colours that the palette gave.
    Palette,
}

impl SurfaceFormat {
    /// Whether the surface holds depth and not colour.
    pub const fn is_depth(self) -> bool {
        matches!(self, Self::Depth16 | Self::Depth24Stencil8)
    }
}

record! {
    /// Creates or replaces a window's surfaces. Unlike others, they are scanned out and follow a run's `--size`.
    ///
    /// Colour starts at zero, depth at one and stencil at zero.
    pub struct Window {
        /// Pixels across.
        width: u32 = 640,
        /// Pixels down.
        height: u32 = 480,
        /// The name of the colour surface.
        color: SurfaceId = SurfaceId(0),
        /// Its format.
        color_format: SurfaceFormat = SurfaceFormat::Rgba8888,
        /// The name of the depth surface, if the window has one.
        depth: Option<SurfaceId> = Some(SurfaceId(1)),
        /// Its format.
        depth_format: SurfaceFormat = SurfaceFormat::Depth24Stencil8,
        /// The colour buffers that it has in video memory: 1 if it is single-buffered, 3 if triple-buffered.
        buffers: u8 = 2,
        /// A name for the buffer that the monitor shows, so that commands can read it and draw to it. It takes no
        /// further video memory. Each present of `color` leaves its picture there, and deleting `color` deletes it.
        front: Option<SurfaceId> = None,
        /// The window is being resized: its surfaces keep their pixels, with the old top left corner at this place.
        keep: Option<[i32; 2]> = None,
        /// The samples in each pixel that the program asks for. The chip takes them by its own method.
        samples: u8 = 1,
    }
}

record! {
    /// Creates or replaces an off-screen surface.
    pub struct Surface {
        /// Its name.
        id: SurfaceId = SurfaceId(2),
        /// Pixels across.
        width: u32 = 256,
        /// Pixels down.
        height: u32 = 256,
        /// What it holds.
        format: SurfaceFormat = SurfaceFormat::Rgba8888,
    }
}

/// How a chip is asked to store texels. Images always arrive as RGBA: the format drops channels and bits.
///
/// A missing alpha reads as one. Luminance and intensity are taken from red.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TextureFormat {
    /// Colour and alpha, as many bits as the colour buffer has.
    Rgba,
    /// Colour, as many bits as the colour buffer has.
    Rgb,
    /// 32 bits.
    Rgba8888,
    /// 32 bits, 8 of them unused.
    Rgb888,
    /// 16 bits.
    Rgb565,
    /// 16 bits, one of them unused.
    Rgb555,
    /// 16 bits, one of them alpha.
    Rgba5551,
    /// 16 bits.
    Rgba4444,
    /// 8 bits.
    Rgb332,
    /// 8 bits of grey.
    Luminance,
    /// 8 bits of alpha, with black.
    Alpha,
    /// 8 bits that serve all four channels.
    Intensity,
    /// 8 bits of grey and 8 of alpha.
    LuminanceAlpha,
    /// An 8-bit index. The image holds the colours that the palette gave.
    Palette,
    /// S3TC at 4 bits a texel, with one bit of alpha. The image holds the decoded texels.
    Dxt1,
    /// The same without alpha.
    Dxt1Rgb,
    /// S3TC (DXT2 to DXT5) at 8 bits a texel. The image holds the decoded texels.
    Dxt5,
    /// 16 bits of bump map: signed offsets plus 128 in red and green, luminance in blue.
    Bump,
}

/// Rows of 8-bit RGBA pixels. One without pixels has neither width nor height.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Image {
    width: u32,
    height: u32,
    pixels: Arc<[[u8; 4]]>,
}

impl Image {
    /// An image of these pixels, or `None` if they are not `width * height` in number.
    pub fn new(width: u32, height: u32, pixels: impl Into<Arc<[[u8; 4]]>>) -> Option<Self> {
        let pixels = pixels.into();
        (pixels.len() as u64 == u64::from(width) * u64::from(height))
            .then(|| if pixels.is_empty() { Self::default() } else { Self { width, height, pixels } })
    }

    /// An image whose pixel at column `x` of row `y` is `pixel(x, y)`.
    pub fn from_fn(width: u32, height: u32, mut pixel: impl FnMut(u32, u32) -> [u8; 4]) -> Self {
        let columns = width as usize;
        let pixels = (0..columns * height as usize).map(|i| pixel((i % columns) as u32, (i / columns) as u32));
        Self::new(width, height, pixels.collect::<Arc<[_]>>()).unwrap_or_default()
    }

    /// This image with its opaque pixels of colour `key` made transparent black, as D3DX does when it loads one.
    pub fn with_color_key(&self, [red, green, blue]: [u8; 3]) -> Self {
        let pixels = self.pixels.iter().map(|&pixel| if pixel == [red, green, blue, u8::MAX] { [0; 4] } else { pixel });
        Self { pixels: pixels.collect(), ..*self }
    }

    /// Pixels across.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Pixels down.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// All pixels, row by row.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }
}

/// One mip level of one face of a texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TextureLevel {
    /// The texture.
    pub texture: TextureId,
    /// 0 for a flat texture; +x, -x, +y, -y, +z, -z of a cube are 0 to 5.
    pub face: u8,
    /// 0 is the largest.
    pub level: u8,
}

record! {
    /// Creates or replaces one level of a texture, and the texture itself if it is new.
    pub struct Texture {
        /// The texture.
        id: TextureId = TextureId(0),
        /// The face, as in [`TextureLevel`].
        face: u8 = 0,
        /// The mip level.
        level: u8 = 0,
        /// How the texels are stored.
        format: TextureFormat = TextureFormat::Rgba,
        /// The texels, which give the level its size.
        image: Option<Image> = None,
        /// Width and height of a level that has no image yet. It starts at zero.
        size: (u32, u32) = (1, 1),
        /// The texture stays in the host's memory, and the chip reads it over AGP.
        agp: bool = false,
    }
}

impl Texture {
    /// The level that this defines.
    pub fn target(&self) -> TextureLevel {
        TextureLevel { texture: self.id, face: self.face, level: self.level }
    }

    /// Its width and height.
    pub fn dimensions(&self) -> (u32, u32) {
        self.image.as_ref().map_or(self.size, |image| (image.width, image.height))
    }
}
