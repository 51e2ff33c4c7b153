//! What makes one card's picture differ from another's: dithers, limits and the driver's panel.

use crate::harness::*;
use fillrate_chip::Chip;
use fillrate_gpu::{ColorBits, Pictures};
use fillrate_stream::*;

fn window_565(width: u32, height: u32) -> Window {
    Window::default().with_width(width).with_height(height).with_color_format(SurfaceFormat::Rgb565)
}

/// A dithered grey over the whole window.
fn grey(level: u8) -> [Command; 2] {
    let Command::Draw(mut draw) = layer(0.5) else { unreachable!() };
    draw.vertices.color = [[f32::from(level) / 255.0; 4]].into_iter().collect();
    [Command::Output(Output::default().with_dither(true)), Command::Draw(draw)]
}

fn reds(pixels: &[[u8; 4]]) -> Vec<u8> {
    pixels.iter().map(|pixel| pixel[0]).collect()
}

#[test]
fn each_dither_has_its_own_pattern() {
    // Red 18 lies a quarter of the way from 16 to 24, the two nearest that five bits can store.
    let raised = |chip| {
        let reds = reds(&pictures(chip, window_565(8, 4), grey(18)).color);
        let rows = reds.chunks(8).map(|row| row.iter().map(|red| if *red == 24 { '#' } else { '.' }).collect());
        rows.collect::<Vec<String>>()
    };
    assert_eq!(raised("tnt"), ["........", "#.#.#.#.", "........", "#.#.#.#."]);
    assert_eq!(raised("voodoo3-3000"), raised("tnt"));
    // The rows start with errors of 4, 0, 6 and 2, each pixel adds 2, and 8 make a step.
    assert_eq!(raised("radeon-ddr"), [".#...#..", "...#...#", "#...#...", "..#...#."]);
    // One eighth of a step is below what a 2x2 matrix resolves: it raises a quarter of the pixels for that too.
    let count = |chip| reds(&pictures(chip, window_565(8, 4), grey(17)).color).iter().filter(|&&red| red == 24).count();
    assert_eq!([count("tnt"), count("radeon-ddr"), count("voodoo3-3000")], [4, 4, 8]);
}

#[test]
fn error_diffusion_gives_the_same_bits_at_any_thread_count_and_under_hyperz() {
    let hashes = |chip: &str, threads| {
        let mut options = options(ColorBits::Sixteen);
        (options.threads, options.hashes) = (threads, true);
        let scene = fillrate_scenes::open("village,frames=1,width=160,height=150").unwrap();
        let dither = Command::Output(Output::default().with_dither(true));
        Run::new(&[Chip::load(chip).unwrap()], &options, [dither].into_iter().chain(scene)).frames[0]
            .hashes
            .unwrap()
            .color
    };
    let expected = hashes("radeon-ddr", 1);
    assert_eq!([hashes("radeon-ddr", 3), hashes("radeon-ddr,hyperz.hier_z.enabled=false", 2)], [expected; 2]);
    assert_ne!(hashes("radeon-ddr,raster.dither_method=Ordered4x4", 1), expected);
}

#[test]
fn the_filter_at_scan_out_undoes_the_dither_and_keeps_edges() {
    let Command::Draw(white) = layer(0.5) else { unreachable!() };
    let commands = grey(20).into_iter().chain([Command::Scissor(Some(Rect::new(4, 0, 4, 4))), Command::Draw(white)]);
    let shown = pictures("voodoo3-3000", window_565(8, 4), commands.clone());
    assert_eq!(reds(&shown.color)[9..14], [16, 24, 16, 255, 255]);
    assert_eq!(reds(&shown.on_monitor().unwrap())[9..14], [20, 20, 20, 255, 255]);
    assert_eq!(pictures("tnt", window_565(8, 4), commands.clone()).on_monitor(), None);
    assert_eq!(
        pictures("voodoo4-4500", window_565(8, 4).with_color_format(SurfaceFormat::Rgb888), commands).on_monitor(),
        None
    );
}

#[test]
fn a_chip_with_only_16_bits_draws_a_deeper_mode_at_16_and_calls_it_unsound() {
    for (bits, unsound) in [(ColorBits::Sixteen, false), (ColorBits::ThirtyTwo, true)] {
        let commands = [Command::Window(window_565(SIDE, SIDE)), depth_test(), layer(0.5), present()];
        let run = Run::new(&[Chip::load("tnt,raster.max_color_bits=16").unwrap()], &options(bits), commands);
        assert_eq!(
            (run.frames[0].color_bits, run.frames[0].unsound, run.warned("no 32-bit colour")),
            (16, unsound, unsound)
        );
        assert_eq!([run.last().bytes.color_write, run.last().bytes.depth_write], [2 * PIXELS; 2]);
    }
}

#[test]
fn a_voodoo3_stores_256_texels_a_side_at_16_bits() {
    let chip = Chip::load("voodoo3-3000").unwrap();
    let mut options = options(ColorBits::Sixteen);
    options.texture_bits = Some(ColorBits::ThirtyTwo);
    let commands = [Command::Window(window_565(8, 8)), texture(0, 512, TextureFormat::Rgba8888), present()];
    let run = Run::new(&[chip], &options, commands);
    assert_eq!((run.last().agp.upload, run.frames[0].unsound), (256 * 256 * 2, false));
    assert!(run.warned("largest size, 256") && run.warned("no 32-bit textures"));
}

#[test]
fn the_panel_forces_filters_on_textures_with_mip_levels() {
    // Look-ups for a pixel that spans 1.5 texels across and 6 down.
    let lookups = |force: &str, mipmap| {
        let image = Image::from_fn(SIDE * 3 / 2, SIDE * 6, |_, _| [255; 4]);
        let stage =
            Stage::default().with_texture(Some(TextureId(0))).with_sampler(Sampler::default().with_mipmap(mipmap));
        let commands = [
            Command::Texture(Texture::default().with_image(Some(image))),
            Command::Mipmaps(Mipmaps::default()),
            Command::Stages(vec![stage]),
            layer(0.5),
        ];
        (Run::window(&format!("reference,{force}"), commands).last().pipes.samples as f64 / PIXELS as f64).floor()
    };
    let (bilinear, trilinear) = (Some(Filter::Nearest), Some(Filter::Linear));
    assert_eq!([lookups("", bilinear), lookups("force.filter=trilinear", bilinear)], [1.0, 2.0]);
    assert_eq!([lookups("", trilinear), lookups("force.filter=bilinear", trilinear)], [2.0, 1.0]);
    assert_eq!([lookups("force.anisotropy=2", bilinear), lookups("force.anisotropy=16", bilinear)], [2.0, 4.0]);
    assert_eq!(lookups("force.anisotropy=16,force.filter=trilinear", None), 1.0);
}

#[test]
fn forced_s3tc_reads_an_eighth_of_the_bytes_and_leaves_four_colours_in_a_block() {
    let ramp = Image::from_fn(SIDE, SIDE, |x, y| [(x % 4 * 60 + y % 4 * 15) as u8, 0, 0, 255]);
    let level = Texture::default().with_format(TextureFormat::Rgb888).with_image(Some(ramp));
    let commands = [Command::Texture(level), stages([0]), layer(0.5)];
    let shades = |Pictures { color, .. }| reds(&color).into_iter().collect::<std::collections::BTreeSet<_>>().len();
    for (chip, bits, expected) in
        [("geforce2-gts", 32, 16), ("geforce2-gts,force.s3tc=on", 4, 4), ("tnt,force.s3tc=on", 32, 16)]
    {
        assert_eq!(Run::window(chip, commands.clone()).last().bytes.texture, PIXELS * bits / 8, "{chip}");
        assert_eq!(shades(pictures(chip, Window::default().with_width(8).with_height(8), commands.clone())), expected);
    }
}
