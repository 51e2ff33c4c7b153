//! S3TC: blocks of 4x4 texels.

use fillrate_stream::Image;

/// A layout of blocks. DXT2 is laid out as DXT3, and DXT4 as DXT5.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum S3tc {
    Dxt1,
    Dxt3,
    Dxt5,
}

impl S3tc {
    pub fn block_bytes(self) -> usize {
        if self == Self::Dxt1 { 8 } else { 16 }
    }

    /// The length of a row of blocks without padding.
    pub fn row_bytes(self, width: u32) -> usize {
        width.div_ceil(4) as usize * self.block_bytes()
    }

    /// Decodes rows of blocks that lie `pitch` bytes apart; `None` if `data` is too short for them.
    pub fn decode(self, width: u32, height: u32, data: &[u8], pitch: usize) -> Option<Image> {
        let (row_bytes, block_rows) = (self.row_bytes(width), height.div_ceil(4) as usize);
        if width == 0 || pitch < row_bytes || data.len() < block_rows.checked_sub(1)?.checked_mul(pitch)? + row_bytes {
            return None;
        }
        let decode_block = match self {
            Self::Dxt1 => bcdec_rs::bc1,
            Self::Dxt3 => bcdec_rs::bc2,
            Self::Dxt5 => bcdec_rs::bc3,
        };
        let columns = width as usize;
        let mut pixels = vec![[0; 4]; columns * height as usize];
        for (strip, blocks) in pixels.chunks_mut(4 * columns).zip(data.chunks(pitch)) {
            for (x, block) in (0..columns).step_by(4).zip(blocks.chunks_exact(self.block_bytes())) {
                let mut texels = [[[0; 4]; 4]; 4];
                decode_block(block, texels.as_flattened_mut().as_flattened_mut(), 16);
                let across = (columns - x).min(4);
                for (row, texels) in strip.chunks_mut(columns).zip(texels) {
                    row[x..x + across].copy_from_slice(&texels[..across]);
                }
            }
        }
        Image::new(width, height, pixels)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dxt1_block_in_ascending_order_has_a_transparent_code() {
        // Blue, then red; the first row takes the codes 0, 1 and 3.
        let block = [0x1f, 0x00, 0x00, 0xf8, 0b11_01_00, 0, 0, 0];
        let image = S3tc::Dxt1.decode(3, 1, &block, 8).unwrap();
        assert_eq!(image.pixels(), [[0, 0, 255, 255], [255, 0, 0, 255], [0; 4]]);
        assert_eq!(S3tc::Dxt1.decode(5, 1, &block, 16), None);
    }
}
