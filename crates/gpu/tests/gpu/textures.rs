//! The form in which a chip stores textures, and what it is sent.

use crate::harness::*;
use fillrate_chip::Chip;
use fillrate_gpu::ColorBits::{Sixteen, ThirtyTwo};
use fillrate_stream::*;

#[test]
fn textures_follow_the_runs_depths() {
    use TextureFormat::{Dxt1, Rgb, Rgb565, Rgb888, Rgba8888};
    for (format, color_bits, texture_bits, expected) in [
        (Rgb888, Sixteen, None, 16),
        (Rgba8888, Sixteen, None, 16),
        (Rgb, Sixteen, Some(ThirtyTwo), 32),
        (Rgb, ThirtyTwo, Some(Sixteen), 16),
        (Rgb565, ThirtyTwo, None, 16),
        (Rgb565, ThirtyTwo, Some(ThirtyTwo), 32),
        (Dxt1, Sixteen, Some(ThirtyTwo), 4),
    ] {
        let mut options = options(color_bits);
        options.texture_bits = texture_bits;
        let commands = [Command::Window(Window::default()), texture(0, 64, format), present()];
        let stats = Run::new(&[Chip::preset("radeon-ddr").unwrap()], &options, commands).last();
        assert_eq!(stats.agp.upload * 8, 64 * 64 * expected, "{format:?} {color_bits:?} {texture_bits:?}");
    }
}

#[test]
fn a_new_palette_is_sent_alone_to_a_chip_that_has_palettes() {
    let recolored = Upload::default().with_image(Image::from_fn(64, 64, |_, _| [9; 4])).with_palette_entries(Some(256));
    let commands = [texture(0, 64, TextureFormat::Palette), present(), Command::Upload(recolored), present()];
    assert_eq!(Run::window("geforce2-gts", commands.clone()).last().agp.upload, 256 * 4);
    assert_eq!(Run::window("tnt", commands).last().agp.upload, 64 * 64 * 4);
}

#[test]
fn expanded_dxt1_keeps_alpha_that_comes_after_an_opaque_image() {
    let clear_texel = Command::Upload(Upload::default().with_image(Image::from_fn(4, 4, |_, _| [0; 4])));
    let written = |format| {
        let alpha_test = Command::AlphaTest(Some(AlphaTest::default()));
        let commands = [texture(0, 4, format), clear_texel.clone(), stages([0]), alpha_test, layer(0.5)];
        Run::window("tnt", commands).last().fragments.written
    };
    assert_eq!([TextureFormat::Dxt1, TextureFormat::Dxt1Rgb].map(written), [0, PIXELS]);
}
