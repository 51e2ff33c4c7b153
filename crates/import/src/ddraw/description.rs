//! `DDSURFACEDESC` and `DDPIXELFORMAT`.
//!
//! A union is recorded under each of its names, or by the fork under the one in use, so every name is tried.

use crate::apitrace::Value;
use crate::com::values::any;
use crate::d3d::depth_format::DepthFormat;
use crate::d3d::format::{Format, PixelFormat};
use crate::d3d::resources::Keys;

bitflags::bitflags! {
    /// `DDSCAPS_` in the low word, and `DDSCAPS2_` in the high.
    #[derive(Clone, Copy)]
    pub struct Caps: u64 {
        const COMPLEX = 0x8;
        const PRIMARY = 0x200;
        const SYSTEM_MEMORY = 0x800;
        const TEXTURE = 0x1000;
        const DEVICE_3D = 0x2000;
        const Z_BUFFER = 0x2_0000;
        const MIPMAP = 0x40_0000;
        const NON_LOCAL_VIDEO_MEMORY = 0x2000_0000;
        /// By the driver, or by Direct3D.
        const MANAGED = (0x10 | 0x2_0000) << 32;
        const CUBE_MAP = 0x200 << 32;
        const FACES = 0xfc00 << 32;
    }
}

impl Caps {
    pub fn of(value: Value) -> Self {
        Self::from_bits_truncate(
            u64::from(value.member("dwCaps2").u32()) << 32 | u64::from(value.member("dwCaps").u32()),
        )
    }

    /// The first face of a cube that it names.
    pub fn face(self) -> Option<usize> {
        let faces = (self & Self::FACES).bits();
        (faces != 0).then(|| (faces.trailing_zeros() - Self::FACES.bits().trailing_zeros()) as usize)
    }
}

/// A description, of which only the members that its flags name mean anything.
#[derive(Clone, Copy)]
pub struct Description<'a>(pub Value<'a>);

impl<'a> Description<'a> {
    /// A member, if it has this `DDSD_` flag.
    fn member(self, flag: u32, name: &str) -> Option<Value<'a>> {
        (self.0.member("dwFlags").u32() & flag != 0).then(|| self.0.member(name))
    }

    pub fn caps(self) -> Caps {
        Caps::of(self.0.member("ddsCaps"))
    }

    pub fn size(self) -> Option<(u32, u32)> {
        Some((self.member(0x4, "dwWidth")?.u32(), self.member(0x2, "dwHeight")?.u32()))
    }

    pub fn back_buffers(self) -> u32 {
        self.member(0x20, "dwBackBufferCount").map_or(0, Value::u32)
    }

    /// 0 for all.
    pub fn levels(self) -> u32 {
        let is_chain = self.caps().contains(Caps::MIPMAP | Caps::COMPLEX);
        if is_chain { self.member(0x2_0000, "dwMipMapCount").map_or(0, Value::u32) } else { 1 }
    }

    /// Its pixels are in memory of the program's own.
    pub fn has_own_memory(self) -> bool {
        self.member(0x800, "lpSurface").is_some()
    }

    pub fn keys(self) -> Keys {
        Keys {
            source: self.member(0x1_0000, "ddckCKSrcBlt").and_then(color_key),
            destination: self.member(0x4000, "ddckCKDestBlt").and_then(color_key),
        }
    }

    /// Whether it has a format of its own, and not the display's.
    pub fn has_format(self) -> bool {
        self.member(0x1000, "ddpfPixelFormat").is_some() || self.caps().contains(Caps::Z_BUFFER)
    }

    /// `None` for one that is absent or unknown.
    pub fn format(self) -> Option<PixelFormat> {
        match self.member(0x1000, "ddpfPixelFormat") {
            Some(format) => pixel_format(format),
            // That is how a depth buffer was asked for before version 4.
            None => Some(depth_format(self.member(0x40, "dwZBufferBitDepth")?.u32(), [0; 2])),
        }
    }
}

/// The low end of a `DDCOLORKEY`, unless the pointer is null. Cards had no ranges.
pub fn color_key(value: Value) -> Option<u32> {
    value.is_list().then(|| value.member("dwColorSpaceLowValue").u32())
}

pub fn pixel_format(value: Value) -> Option<PixelFormat> {
    const ALPHA_PIXELS: u32 = 0x1;
    const ALPHA: u32 = 0x2;
    const FOUR_CC: u32 = 0x4;
    const INDEXED_8: u32 = 0x20;
    const RGB: u32 = 0x40;
    const Z_BUFFER: u32 = 0x400;
    const STENCIL: u32 = 0x4000;
    const LUMINANCE: u32 = 0x2_0000;
    const BUMP_LUMINANCE: u32 = 0x4_0000;
    const BUMP: u32 = 0x8_0000;

    let word = |names: &[&str]| any(value, names).u32();
    let has = |flag| word(&["dwFlags"]) & flag != 0;
    let bits =
        word(&["dwRGBBitCount", "dwZBufferBitDepth", "dwAlphaBitDepth", "dwLuminanceBitCount", "dwBumpBitCount"]);
    let first = word(&["dwRBitMask", "dwLuminanceBitMask", "dwBumpDuBitMask"]);
    let second = word(&["dwGBitMask", "dwZBitMask", "dwBumpDvBitMask"]);
    let third = word(&["dwBBitMask", "dwStencilBitMask", "dwBumpLuminanceBitMask"]);
    let alpha = if has(ALPHA_PIXELS) { word(&["dwRGBAlphaBitMask", "dwLuminanceAlphaBitMask"]) } else { 0 };
    let bytes = bits as usize / 8;
    let color = match () {
        _ if has(Z_BUFFER) => return Some(depth_format(bits, [second, if has(STENCIL) { third } else { 0 }])),
        _ if has(FOUR_CC) => Format::from_code(word(&["dwFourCC"])),
        _ if has(INDEXED_8) => Some(Format::P8),
        _ if has(RGB) => Format::packed(bytes, [first, second, third, alpha]),
        _ if has(LUMINANCE) => Format::packed(bytes, [first, first, first, alpha]),
        _ if has(BUMP) => Format::bump(bytes, [first, second, if has(BUMP_LUMINANCE) { third } else { 0 }]),
        _ if has(ALPHA) => Format::packed(bytes, [0, 0, 0, 0xff]),
        _ => None,
    };
    color.map(PixelFormat::Color)
}

/// Without a mask, depth has all the bits.
fn depth_format(bits: u32, [depth, stencil]: [u32; 2]) -> PixelFormat {
    let all = u32::MAX >> (32 - bits.clamp(16, 32));
    PixelFormat::Depth(DepthFormat {
        bytes: if bits <= 16 { 2 } else { 4 },
        masks: [if depth == 0 { all } else { depth }, stencil],
    })
}
