//! Internal formats.

use crate::gl::prelude::*;
use crate::texels::S3tc;
use stream::TextureFormat;

/// The channels that a texture has, which decide what an environment does with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    Alpha,
    Luminance,
    LuminanceAlpha,
    Intensity,
    Rgb,
    Rgba,
}

impl Base {
    pub fn has_color(self) -> bool {
        self != Self::Alpha
    }

    pub fn has_alpha(self) -> bool {
        !matches!(self, Self::Luminance | Self::Rgb)
    }

    /// A colour as it reads back from such a texture.
    pub fn keep<T: Copy>(self, [r, g, b, a]: [T; 4], zero: T, one: T) -> [T; 4] {
        match self {
            Self::Alpha => [zero, zero, zero, a],
            Self::Luminance => [r, r, r, one],
            Self::LuminanceAlpha => [r, r, r, a],
            Self::Intensity => [r; 4],
            Self::Rgb => [r, g, b, one],
            Self::Rgba => [r, g, b, a],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Internal {
    pub base: Base,
    pub storage: TextureFormat,
}

impl Internal {
    /// A size that no card of the period has becomes the nearest one that they had.
    pub fn of(name: u32) -> GlResult<Self> {
        use TextureFormat as Stored;
        let (base, storage) = match name {
            GL_ALPHA | GL_ALPHA4..=GL_ALPHA16 | GL_COMPRESSED_ALPHA => (Base::Alpha, Stored::Alpha),
            1 | GL_LUMINANCE | GL_LUMINANCE4..=GL_LUMINANCE16 | GL_COMPRESSED_LUMINANCE => {
                (Base::Luminance, Stored::Luminance)
            }
            2 | GL_LUMINANCE_ALPHA | GL_LUMINANCE4_ALPHA4..=GL_LUMINANCE16_ALPHA16 | GL_COMPRESSED_LUMINANCE_ALPHA => {
                (Base::LuminanceAlpha, Stored::LuminanceAlpha)
            }
            GL_INTENSITY..=GL_INTENSITY16 | GL_COMPRESSED_INTENSITY => (Base::Intensity, Stored::Intensity),
            3 | GL_RGB => (Base::Rgb, Stored::Rgb),
            GL_R3_G3_B2 => (Base::Rgb, Stored::Rgb332),
            GL_RGB4 | GL_RGB5 | GL_RGB565 => (Base::Rgb, Stored::Rgb565),
            GL_RGB8..=GL_RGB16 => (Base::Rgb, Stored::Rgb888),
            GL_COMPRESSED_RGB | GL_COMPRESSED_RGB_S3TC_DXT1_EXT | GL_RGB_S3TC | GL_RGB4_S3TC => {
                (Base::Rgb, Stored::Dxt1Rgb)
            }
            4 | GL_RGBA | GL_BGRA => (Base::Rgba, Stored::Rgba),
            GL_RGBA2 | GL_RGBA4 => (Base::Rgba, Stored::Rgba4444),
            GL_RGB5_A1 => (Base::Rgba, Stored::Rgba5551),
            GL_RGBA8..=GL_RGBA16 => (Base::Rgba, Stored::Rgba8888),
            GL_COMPRESSED_RGBA_S3TC_DXT1_EXT => (Base::Rgba, Stored::Dxt1),
            GL_COMPRESSED_RGBA_S3TC_DXT3_EXT | GL_COMPRESSED_RGBA_S3TC_DXT5_EXT => (Base::Rgba, Stored::Dxt5),
            GL_COMPRESSED_RGBA | GL_RGBA_S3TC | GL_RGBA4_S3TC => (Base::Rgba, Stored::Dxt5),
            GL_COLOR_INDEX | GL_COLOR_INDEX1_EXT..=GL_COLOR_INDEX8_EXT => (Base::Rgba, Stored::Palette),
            GL_DEPTH_COMPONENT
            | GL_DEPTH_COMPONENT16..=GL_DEPTH_COMPONENT32
            | GL_DEPTH_STENCIL
            | GL_DEPTH24_STENCIL8 => {
                return Err(Feature::DepthTextures.into());
            }
            GL_RED | 0x8000..0x1_0000 => return Err(Feature::LaterTextureFormats.into()),
            other => return Err(GlError::Enum(other)),
        };
        Ok(Self { base, storage })
    }

    pub fn is_compressed(self) -> bool {
        matches!(self.storage, TextureFormat::Dxt1 | TextureFormat::Dxt1Rgb | TextureFormat::Dxt5)
    }

    /// An image as DXT1 with alpha would hold it: each texel is opaque or transparent black. Other formats keep theirs.
    pub fn quantize_alpha(self, image: stream::Image) -> stream::Image {
        if self.storage != TextureFormat::Dxt1 {
            return image;
        }
        let quantize = |&[r, g, b, a]: &[u8; 4]| if a >= 128 { [r, g, b, 255] } else { [0; 4] };
        let pixels: std::sync::Arc<[_]> = image.pixels().iter().map(quantize).collect();
        stream::Image::new(image.width(), image.height(), pixels).unwrap_or_default()
    }
}

/// The layout of data that arrives compressed.
pub fn blocks(name: u32) -> GlResult<S3tc> {
    match name {
        GL_COMPRESSED_RGB_S3TC_DXT1_EXT | GL_COMPRESSED_RGBA_S3TC_DXT1_EXT => Ok(S3tc::Dxt1),
        GL_COMPRESSED_RGBA_S3TC_DXT3_EXT => Ok(S3tc::Dxt3),
        GL_COMPRESSED_RGBA_S3TC_DXT5_EXT => Ok(S3tc::Dxt5),
        other => Internal::of(other).and(Err(GlError::Rejected)),
    }
}
