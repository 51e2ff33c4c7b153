//! How depth and stencil lie in a pixel.

use fillrate_stream::SurfaceFormat;

/// A format of depth and stencil.
#[derive(Clone, Copy)]
pub struct DepthFormat {
    pub bytes: usize,
    /// The bits of depth, and those of stencil.
    pub masks: [u32; 2],
}

impl DepthFormat {
    pub fn from_code(code: u32) -> Option<Self> {
        let (bytes, masks) = match code {
            70 | 80 => (2, [0xffff, 0]),         // D16_LOCKABLE, D16
            71 | 82 => (4, [u32::MAX, 0]),       // D32, D32F_LOCKABLE
            73 => (2, [0xfffe, 0x1]),            // D15S1
            75 | 83 => (4, [0xffff_ff00, 0xff]), // D24S8, D24FS8
            77 => (4, [0xffff_ff00, 0]),         // D24X8
            79 => (4, [0xffff_ff00, 0xf]),       // D24X4S4
            _ => return None,
        };
        Some(Self { bytes, masks })
    }

    pub fn stored_as(self) -> SurfaceFormat {
        if self.bytes == 2 && self.masks[1] == 0 { SurfaceFormat::Depth16 } else { SurfaceFormat::Depth24Stencil8 }
    }

    /// The stencil bits that it has.
    pub fn stencil_mask(self) -> u8 {
        self.stencil(u32::MAX)
    }

    pub fn stencil(self, pixel: u32) -> u8 {
        ((pixel & self.masks[1]) >> (self.masks[1].trailing_zeros() % 32)) as u8
    }

    /// The depth in a pixel, from 0 to 1.
    pub fn depth(self, pixel: u32) -> f64 {
        f64::from(pixel & self.masks[0]) / f64::from(self.masks[0].max(1))
    }
}
