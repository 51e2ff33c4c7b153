//! Numbers that tell textures, contexts and versions of data apart.

use fillrate_stream::TextureId;

#[derive(Default)]
pub struct Ids {
    serials: u64,
    textures: u32,
}

impl Ids {
    /// A number that is never zero and never repeats.
    pub fn next_serial(&mut self) -> u64 {
        self.serials += 1;
        self.serials
    }

    pub fn next_texture(&mut self) -> TextureId {
        self.textures = self.textures.wrapping_add(1);
        TextureId(self.textures)
    }
}
