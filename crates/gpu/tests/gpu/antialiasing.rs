//! What each method of antialiasing draws, and what it costs.

use crate::harness::*;
use fillrate_chip::Chip;
use fillrate_gpu::{ColorBits, DrawKind, Stats};
use fillrate_stream::*;

const SUPERSAMPLE: &str = "reference,fsaa.method=Supersample,fsaa.max_rotated=1";
const JITTERED: &str = "reference,fsaa.method=Jittered";
const MULTISAMPLE: &str = "reference,fsaa.method=Multisample";

fn with(chip: &str, samples: u64) -> String {
    format!("{chip},fsaa.samples={samples}")
}

fn shape(primitive: Primitive, corners: &[[f32; 2]]) -> Command {
    let vertices = Vertices::default().with_position(corners.iter().map(|&[x, y]| [x, y, 0.5, 1.0]).collect());
    Command::Draw(Draw::default().with_primitive(primitive).with_space(Space::Window).with_vertices(vertices))
}

fn reds(chip: &str, commands: impl IntoIterator<Item = Command>) -> Vec<u8> {
    pictures(chip, Window::default().with_width(16).with_height(16), commands)
        .color
        .iter()
        .map(|pixel| pixel[0])
        .collect()
}

#[test]
fn an_upright_edge_has_a_shade_for_each_column_of_samples() {
    let shades = |chip: &str| {
        let edge = |x: f32| shape(Primitive::Triangles, &[[x, -50.0], [x, 50.0], [-90.0, 0.0]]);
        let mut shades: Vec<_> = (0..=16).map(|step| reds(chip, [edge(3.0 + step as f32 / 16.0)])[3]).collect();
        shades.dedup();
        shades
    };
    assert_eq!(shades(&with(SUPERSAMPLE, 2)), [0, 255]);
    assert_eq!(shades(&with(SUPERSAMPLE, 4)), [0, 128, 255]);
    assert_eq!(shades(&with(JITTERED, 2)), [0, 128, 255]);
    assert_eq!(shades(&with(JITTERED, 4)), [0, 64, 128, 191, 255]);
    assert_eq!(shades(&with(MULTISAMPLE, 8)), [0, 32, 64, 96, 128, 159, 191, 223, 255]);
}

/// Textured, shaded triangles that cut through one another, with corners on a grid that shifting by a sample keeps.
fn tangle(seed: u64, [dx, dy]: [f32; 2]) -> Vec<Command> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let image = Image::from_fn(64, 64, |_, _| rng.u32(..).to_le_bytes());
    let mut place = || rng.i32(-64..320) as f32 / 16.0;
    let corners: Vec<_> = (0..18).map(|_| [place(), place(), place() / 40.0 + 0.2]).collect();
    let vertices = Vertices::default()
        .with_position(corners.iter().map(|&[x, y, z]| [x + dx, y + dy, z, 1.0]).collect())
        .with_texcoords(vec![corners.iter().map(|&[x, y, z]| [x / 20.0 + z, y / 30.0]).collect()]);
    let sampler = Sampler::default().with_mipmap(Some(Filter::Linear));
    vec![
        Command::Texture(Texture::default().with_image(Some(image))),
        Command::Mipmaps(Mipmaps::default()),
        Command::Stages(vec![Stage::default().with_texture(Some(TextureId(0))).with_sampler(sampler)]),
        depth_test(),
        Command::Draw(Draw::default().with_space(Space::Window).with_vertices(vertices)),
    ]
}

#[test]
fn jittered_buffers_show_the_mean_of_pictures_with_shifted_geometry() {
    // The offsets that Glide gives a VSA-100, in eighths of a pixel.
    let (two, four) = ([[-2, -2], [2, 2]], [[-1, -3], [3, -1], [-3, 1], [1, 3]]);
    for (seed, offsets) in (0..20).zip([&two[..], &four].into_iter().cycle()) {
        let shifted =
            |offset: &[i8; 2]| reds("reference", tangle(seed, offset.map(|eighths| f32::from(-eighths) / 8.0)));
        let buffers: Vec<_> = offsets.iter().map(shifted).collect();
        for (pixel, &found) in reds(&with(JITTERED, offsets.len() as u64), tangle(seed, [0.0; 2])).iter().enumerate() {
            let mean = buffers.iter().map(|buffer| f32::from(buffer[pixel])).sum::<f32>() / offsets.len() as f32;
            assert!((f32::from(found) - mean).abs() <= 1.0, "seed {seed}, pixel {pixel}: {found}, not {mean}");
        }
    }
}

#[test]
fn only_multisampling_leaves_the_inside_of_a_triangle_alone() {
    let draw = |chip: &str| reds(chip, tangle(0, [0.0; 2]).into_iter().take(3).chain([layer(0.5)]));
    let checks = Image::from_fn(512, 512, |x, y| [(x * 37 + y * 101) as u8; 4]);
    let squeezed = |chip: &str| {
        reds(chip, [Command::Texture(Texture::default().with_image(Some(checks.clone()))), stages([0]), layer(0.5)])
    };
    for samples in [2, 4, 8] {
        assert_eq!(draw(&with(MULTISAMPLE, samples)), draw("reference"));
        assert_eq!(squeezed(&with(MULTISAMPLE, samples)), squeezed("reference"));
        assert_ne!(squeezed(&with(SUPERSAMPLE, samples)), squeezed("reference"));
    }
}

#[test]
fn points_lines_stipples_and_bitmaps_keep_their_size_in_pixels() {
    let bitmap = PixelData::Values { width: 3, values: [1, 0, 1, 0, 1, 1].into() };
    let stipple = Polygons::default().with_stipple(Some(Box::new(std::array::from_fn(|row| 0x1234_5679 << (row % 7)))));
    let commands = [
        shape(Primitive::Points, &[[2.5, 2.5]]),
        shape(Primitive::Lines, &[[1.5, 5.5], [9.5, 5.5], [12.5, 1.5], [12.5, 6.5]]),
        Command::Pixels(
            Pixels::default().with_kind(PixelKind::Bitmap).with_data(bitmap).with_position([5.0, 1.0, 0.0]),
        ),
        Command::Polygons(stipple),
        Command::Scissor(Some(Rect::new(1, 9, 13, 5))),
        layer(0.5),
    ];
    for (chip, samples) in [(SUPERSAMPLE, 2), (JITTERED, 4), (MULTISAMPLE, 8)] {
        assert_eq!(reds(&with(chip, samples), commands.clone()), reds("reference", commands.clone()), "{chip}");
    }
}

#[test]
fn a_copy_to_a_texture_takes_the_mean_of_the_samples() {
    let copy = CopyRect::default().with_rect(Rect::new(3, 0, 1, 1)).with_from(Source::Surface(SurfaceId(0)));
    let commands = [
        shape(Primitive::Triangles, &[[3.5, -50.0], [3.5, 50.0], [-90.0, 0.0]]),
        texture(0, 1, TextureFormat::Rgb888),
        Command::Copy(copy.with_to(Destination::Texture(TextureLevel::default()))),
        stages([0]),
        layer(0.5),
    ];
    assert_eq!(reds(&with(SUPERSAMPLE, 4), commands), [128; 256]);
}

fn textured_layer(chip: &str) -> Run {
    Run::window(
        chip,
        [texture(0, SIDE, TextureFormat::Rgba8888), present(), stages([0]), depth_test(), layer(0.5), present()],
    )
}

#[test]
fn every_sample_has_its_colour_and_depth_and_a_resolve_reads_them_all() {
    for (chip, resolves, lookups) in [(SUPERSAMPLE, true, true), (JITTERED, false, true), (MULTISAMPLE, true, false)] {
        for samples in [2, 4, 8] {
            let run = textured_layer(&with(chip, samples));
            let (Stats { bytes, pipes, .. }, frame) = (run.last(), &run.frames[1]);
            assert_eq!([bytes.color_write, bytes.depth_read, bytes.depth_write], [4 * samples * PIXELS; 3]);
            assert_eq!(bytes.copy, if resolves { 4 * (samples + 1) * PIXELS } else { 0 });
            assert_eq!(frame.costs[0].draws.iter().any(|draw| draw.kind == DrawKind::Resolve), resolves);
            assert_eq!(pipes.samples, if lookups { samples * PIXELS } else { PIXELS });
            assert_eq!((frame.size, frame.unsound), ((SIDE, SIDE), false));
        }
    }
}

#[test]
fn multisampling_takes_the_pipes_no_longer() {
    let clocks = |chip: &str| {
        let run = textured_layer(&format!("{chip},host=none,memory.mhz=100000,pixel.pipes=1"));
        run.frames[1].costs[0]
            .draws
            .iter()
            .filter(|draw| draw.kind != DrawKind::Present)
            .map(|draw| draw.stats.cycles)
            .sum::<u64>()
    };
    // The resolve reads 16 bytes a pixel, at 64 a clock.
    for (chip, expected) in [(MULTISAMPLE, PIXELS + PIXELS / 4), (JITTERED, 4 * PIXELS)] {
        assert!(clocks(&with(chip, 4)).abs_diff(expected) < PIXELS / 10, "{chip}: {}", clocks(&with(chip, 4)));
    }
}

#[test]
fn scan_out_fetches_the_resolved_picture_or_every_jittered_buffer() {
    for (chip, buffers) in [(SUPERSAMPLE, 1.0), (MULTISAMPLE, 1.0), (JITTERED, 4.0)] {
        let stats = textured_layer(&with(chip, 4)).last();
        let expected = buffers * 4.0 * PIXELS as f64 * 85.0 * stats.seconds;
        assert!((stats.bytes.scanout as f64 / expected - 1.0).abs() < 0.01, "{chip}");
    }
}

fn large_window(chip: &str, window: Window) -> Run {
    Run::new(&[Chip::load(chip).unwrap()], &options(ColorBits::ThirtyTwo), [Command::Window(window), present()])
}

#[test]
fn samples_take_room_in_video_memory() {
    // A buffer of pixels is 1 MiB. Both kinds have 4 of depth; then 4 of samples and 2 to show, or 2 x 4 of samples.
    for (chip, needed) in [(SUPERSAMPLE, 10), (JITTERED, 12)] {
        let window = Window::default().with_width(512).with_height(512);
        let fits =
            |size| !large_window(&format!("{},memory.size_mb={size}", with(chip, 4)), window.clone()).frames[0].unsound;
        assert!(fits(needed + 1) && !fits(needed - 1), "{chip}");
    }
}

#[test]
fn a_program_gets_the_samples_that_it_asks_for_unless_the_chip_forces_others() {
    for (chip, asked, given) in [("tnt", 0, 1), ("tnt", 3, 4), ("tnt", 16, 8), ("tnt,fsaa.samples=2", 4, 2)] {
        let window = Window::default().with_width(SIDE).with_height(SIDE).with_samples(asked);
        let run = Run::window(chip, [Command::Window(window), layer(0.5), present()]);
        assert_eq!((run.last().fragments.written, run.frames[0].unsound), (given * PIXELS, false));
    }
}

#[test]
fn a_window_that_is_too_wide_for_its_samples_is_unsound() {
    for (width, unsound) in [(1024, false), (1025, true)] {
        let run =
            large_window("tnt,fsaa.samples=4,fsaa.max_width=2048", Window::default().with_width(width).with_height(8));
        assert_eq!((run.frames[0].unsound, run.warned("too large for its antialiasing")), (unsound, unsound));
    }
}
