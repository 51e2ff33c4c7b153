//! Tile-based deferred rendering.

use crate::harness::*;
use fastrand::Rng;
use fillrate_chip::Chip;
use fillrate_gpu::{ColorBits, Stats};
use fillrate_stream::*;

const TILES: u64 = PIXELS / (32 * 16);

fn back_to_front(count: u8) -> impl Iterator<Item = Command> {
    (1..=count).rev().map(|step| layer(f32::from(step) / 100.0))
}

fn run(chip: &str, commands: impl IntoIterator<Item = Command>) -> Stats {
    Run::window(chip, [clear(), depth_test()].into_iter().chain(commands).chain([present()])).last()
}

fn depth_bytes(Stats { bytes, .. }: &Stats) -> u64 {
    bytes.depth_read + bytes.depth_write + bytes.depth_clear
}

fn read_back() -> Command {
    Command::ReadBack(ReadBack::default().with_rect(Rect::new(0, 0, 1, 1)))
}

#[test]
fn opaque_layers_are_shaded_and_written_once_in_any_order() {
    let textured = || [texture(0, SIDE, TextureFormat::Rgba8888), stages([0])].into_iter();
    let layers: Vec<_> = back_to_front(8).collect();
    for (layers, overdrawn) in [(layers.clone(), 7), (layers.into_iter().rev().collect(), 0)] {
        let stats = run("kyro", textured().chain(layers));
        let (fragments, bytes) = (stats.fragments, stats.bytes);
        assert_eq!(
            [fragments.rasterized, fragments.early_z_culled, fragments.shaded],
            [8 * PIXELS, 7 * PIXELS, PIXELS]
        );
        assert_eq!((stats.tiler.overdrawn, stats.pipes.samples), (overdrawn * PIXELS, PIXELS));
        assert_eq!([bytes.color_write, bytes.texture], [4 * PIXELS; 2]);
        assert_eq!([bytes.color_read, bytes.color_clear, depth_bytes(&stats)], [0; 3]);
    }
}

#[test]
fn eight_opaque_layers_take_little_longer_than_one() {
    for order in ["back-to-front", "front-to-back"] {
        let [one, eight] = [1, 8].map(|layers| {
            let scene = format!("overdraw,layers={layers},order={order},frames=2");
            Run::scene("kyro", &scene, ColorBits::ThirtyTwo).last()
        });
        assert!(eight.seconds < 1.25 * one.seconds, "{} {}", one.seconds, eight.seconds);
        assert_eq!(depth_bytes(&eight), 0);
    }
}

#[test]
fn the_depth_test_takes_a_clock_for_each_row_of_each_triangle_in_a_tile() {
    let time = |layers| run("kyro,memory.mhz=1000,host=none", back_to_front(layers)).cycles;
    assert!((time(90) - time(40)).abs_diff(50 * 16 * TILES) < 16 * TILES);
}

#[test]
fn blended_and_alpha_tested_layers_are_all_shaded_but_stay_in_the_tile() {
    for state in [Command::Blend(Some(Blend::default())), Command::AlphaTest(Some(AlphaTest::default()))] {
        let stats = run("kyro", [state].into_iter().chain(back_to_front(4)));
        assert_eq!((stats.fragments.shaded, stats.tiler.overdrawn), (4 * PIXELS, 0));
        assert_eq!((stats.bytes.color_write, stats.bytes.color_read, depth_bytes(&stats)), (4 * PIXELS, 0, 0));
    }
}

#[test]
fn a_tile_is_loaded_only_to_blend_onto_what_memory_holds() {
    let bytes = Run::window("kyro", [Command::Blend(Some(Blend::default())), layer(0.5), layer(0.5)]).last().bytes;
    assert_eq!([bytes.color_read, bytes.color_write], [4 * PIXELS; 2]);
}

#[test]
fn a_triangle_is_written_once_and_read_in_each_of_its_tiles() {
    // Three vertices of 32 bytes, and a pointer for each tile. A tile's list is read as a burst of 16 bytes.
    let stats = Run::window("kyro", [layer(0.5)]).last();
    assert_eq!((stats.tiler.list_entries, stats.tiler.scenes), (TILES, 1));
    assert_eq!(stats.bytes.geometry, (96 + 4 * TILES) + TILES * (96 + 16));
}

#[test]
fn a_full_buffer_costs_the_depth_and_colour_that_the_next_scene_needs() {
    // The clear takes 128 bytes and each layer 224, so 1 KiB is full after four.
    let stats = run("kyro,tiler.buffer_kb=1", back_to_front(8));
    assert_eq!((stats.tiler.scenes, stats.tiler.overflows, stats.fragments.shaded), (2, 1, 2 * PIXELS));
    assert_eq!([stats.bytes.depth_write, stats.bytes.depth_read, stats.bytes.color_write / 2], [4 * PIXELS; 3]);
}

#[test]
fn a_read_back_ends_a_scene_whose_depth_is_stored_only_if_it_is_needed() {
    for (next, stored) in [(layer(0.2), 4 * PIXELS), (clear(), 0)] {
        let stats = run("kyro", [layer(0.5), read_back(), next, layer(0.1)]);
        assert_eq!((stats.tiler.scenes, stats.bytes.depth_write, stats.bytes.depth_read), (2, stored, stored));
    }
}

#[test]
fn samples_are_averaged_in_the_tile_unless_they_had_to_be_stored() {
    let stats = run("kyro,fsaa.samples=4", [layer(0.5)]);
    assert_eq!((stats.fragments.shaded, stats.bytes.color_write, stats.bytes.copy), (4 * PIXELS, 4 * PIXELS, 0));
    // A resolve reads four samples of each pixel, and writes the pixel.
    let bytes = run("kyro,fsaa.samples=4,tiler.buffer_kb=1", back_to_front(2)).bytes;
    assert_eq!([bytes.color_write, bytes.copy], [2 * 16 * PIXELS, 20 * PIXELS]);
}

#[test]
fn faint_layers_add_up_at_32_bits_and_are_dithered_once() {
    // Each layer adds a quarter of a step of 5-bit red, which rounding at 16 bits would lose every time.
    let reds = |chip| {
        let Command::Draw(mut faint) = layer(0.5) else { unreachable!() };
        faint.vertices.color = [[2.0 / 255.0, 0.0, 0.0, 1.0]; 3].into_iter().collect();
        let add = Blend::default().with_color(BlendFormula(BlendFactor::One, BlendFactor::One, BlendOp::Add));
        let window = Window::default().with_width(4).with_height(4);
        let state =
            [Command::Window(window), Command::Output(Output::default().with_dither(false)), Command::Blend(Some(add))];
        let mut options = options(ColorBits::Sixteen);
        options.pictures = true;
        let mut gpu = fillrate_gpu::Gpu::new(&Chip::load(chip).unwrap(), &options).unwrap();
        for command in state.into_iter().chain(std::iter::repeat_n(Command::Draw(faint), 6)) {
            gpu.submit(&command).unwrap();
        }
        let reds: Vec<u8> = gpu.pictures().unwrap().color.iter().map(|pixel| pixel[0]).collect();
        [0, 8, 16].map(|red| reds.iter().filter(|&&other| other == red).count())
    };
    assert_eq!([reds("kyro"), reds("kyro,raster.blend_at_32_bits=false")], [[0, 8, 8], [16, 0, 0]]);
}

#[test]
fn sorting_goes_on_beside_rendering() {
    // Setup takes 80,000 clocks for the ten layers, and the pipes 81,920.
    let layers = [Command::Blend(Some(Blend::default()))].into_iter().chain(back_to_front(10));
    let cycles = run("kyro,geometry.setup_cycles=8000,host=none", layers).cycles;
    assert!((81_920..95_000).contains(&cycles), "{cycles}");
}

#[test]
fn a_tiler_gives_the_buffers_of_an_immediate_chip_and_never_shades_more() {
    let mut random = Rng::with_seed(17);
    for scene in ["arena", "village", "munsell", "overdraw,order=random", "shadow-volumes", "picket-fence"] {
        let immediate =
            Chip::load(random.choice(["tnt2", "radeon-ddr", "geforce3", "kyro,tiler.enabled=false"]).unwrap()).unwrap();
        let mut deferred = immediate.clone();
        let tiler = &mut deferred.tiler;
        (tiler.enabled, tiler.buffer_kb) = (true, 1 << random.u32(0..14));
        (tiler.width, tiler.height) = (8 << random.u32(0..4), 8 << random.u32(0..4));
        let mut options = options(if random.bool() { ColorBits::Sixteen } else { ColorBits::ThirtyTwo });
        options.hashes = true;
        let scene = format!("{scene},frames=1,width={},height={}", random.u32(60..200), random.u32(60..150));
        let [immediate, deferred] = [immediate, deferred]
            .map(|chip| Run::new(&[chip], &options, fillrate_scenes::open(&scene).unwrap()).frames.remove(0));
        assert!(immediate.hashes.is_some() && immediate.hashes == deferred.hashes, "{scene}");
        let [ours, theirs] = [&deferred, &immediate].map(|frame| frame.stats().fragments);
        assert!(ours.rasterized == theirs.rasterized && ours.shaded <= theirs.shaded, "{scene}");
        assert_eq!(ours.hier_z_culled + ours.early_z_culled + ours.shaded, ours.rasterized, "{scene}");
    }
}
