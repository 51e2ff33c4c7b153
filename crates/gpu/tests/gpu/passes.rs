//! Draws with more textures than one pass takes.

use crate::harness::*;
use fillrate_stream::*;

/// So many layers in one draw. Each has 256 blocks in its bounding box.
fn layers(count: usize) -> Command {
    let Command::Draw(draw) = layer(0.5) else { unreachable!() };
    Command::Draw(draw.with_indices(Some([0, 1, 2].repeat(count).into())))
}

#[test]
fn each_pass_reads_its_texture_once_however_large_the_draw() {
    // The cache holds one texture of 1 KiB, and not both.
    let chip = "tnt,texture.per_pass=1,cache.texture_bytes=1024";
    for count in [1, 256, 257, 600] {
        let textures = [0, 1].map(|id| texture(id, 16, TextureFormat::Rgba8888));
        let stats = Run::window(chip, textures.into_iter().chain([stages([0, 1]), layers(count)])).last();
        assert_eq!(stats.bytes.texture, 2 * 1024, "{count} layers");
        assert_eq!(stats.bytes.color_write, 2 * count as u64 * 4 * PIXELS);
    }
}
