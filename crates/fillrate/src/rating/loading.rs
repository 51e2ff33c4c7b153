//! Tells a frame that loads resources from one that streams them, as video and dynamic light maps do.

use fillrate_stream::{Command, Image, TextureLevel};
use std::collections::{BTreeMap, VecDeque};

/// Every texel counts as this much, whatever a chip would store.
const TEXEL_BYTES: u64 = 4;
/// Data that adds no texture is streaming, unless the frame sends this many times more than any recent one did.
const BURST_RATIO: u64 = 4;
/// How many frames count as recent.
const RECENT_FRAMES: usize = 16;
/// Once play has begun, a load is more than one texture of 128x128,
const MIN_BYTES: u64 = 128 * 128 * TEXEL_BYTES;
/// and either more than one part in so many of the textures that exist,
const SHARE_OF_HELD: u64 = 16;
/// or more than this for each triangle that the frame draws.
const BYTES_A_TRIANGLE: u64 = 1024;

/// Follows the textures and static geometry that a log sends.
#[derive(Default)]
pub(super) struct Uploads {
    /// The bytes of each texture level that exists.
    levels: BTreeMap<TextureLevel, u64>,
    /// Their sum, now and when the frame began.
    held: u64,
    held_before: u64,
    /// Bytes sent in this frame.
    sent: u64,
    /// The same for each recent frame.
    recent: VecDeque<u64>,
}

impl Uploads {
    pub fn add(&mut self, command: &Command) {
        let bytes = |image: &Image| image.pixels().len() as u64 * TEXEL_BYTES;
        let sent = match command {
            Command::Texture(texture) => {
                let (width, height) = texture.dimensions();
                // Clamped, since the limits on a texture's size have not been checked yet.
                let size = (u64::from(width) * u64::from(height)).min(u32::MAX.into()) * TEXEL_BYTES;
                self.held = self.held + size - self.levels.insert(texture.target(), size).unwrap_or(0);
                texture.image.as_ref().map_or(0, bytes)
            }
            Command::DeleteTexture(id) => {
                let [first, last] = [0, u8::MAX].map(|end| TextureLevel { texture: *id, face: end, level: end });
                while let Some((&level, &size)) = self.levels.range(first..=last).next() {
                    self.levels.remove(&level);
                    self.held -= size;
                }
                0
            }
            Command::Upload(upload) => bytes(&upload.image),
            Command::UploadGeometry(bytes) => *bytes,
            _ => 0,
        };
        self.sent = self.sent.saturating_add(sent);
    }

    /// Ends a frame that drew so many triangles, and says whether it loaded. At start-up, any new data counts.
    pub fn end_frame(&mut self, triangles: u64, is_start_up: bool) -> bool {
        let (sent, held_before) = (std::mem::take(&mut self.sent), std::mem::replace(&mut self.held_before, self.held));
        let added = self.held.saturating_sub(held_before).min(sent);
        let usual = self.recent.iter().copied().max().unwrap_or(0);
        self.recent.push_front(sent);
        self.recent.truncate(RECENT_FRAMES);

        let loaded = if sent > usual.saturating_mul(BURST_RATIO) { sent } else { added };
        let is_large = loaded > (held_before / SHARE_OF_HELD).min(triangles.saturating_mul(BYTES_A_TRIANGLE));
        if is_start_up { loaded > 0 } else { loaded > MIN_BYTES && is_large }
    }
}
