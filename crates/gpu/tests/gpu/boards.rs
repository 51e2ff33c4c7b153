//! Memory in channels and pools, and several chips on one picture.

use crate::harness::*;
use fillrate_chip::Chip;
use fillrate_gpu::{ColorBits, Stats};
use fillrate_stream::*;

/// Pipes that never limit, and memory that never waits.
const STREAMING: &str = "tnt,core_mhz=10000,memory.mhz=100,memory.trfc=0,memory.trp=0,memory.trcd=0,memory.tras=0,\
                         memory.twr=0,memory.cas=0,memory.turnaround=0,memory.client_switch=0,display.refresh_hz=0,\
                         pixel.miss_stall=0,host=none";

fn scissored(chip: &str, rect: Rect) -> Stats {
    Run::window(chip, [Command::Scissor(Some(rect)), layer(0.5)]).last()
}

fn busy_clocks(Stats { dram, .. }: Stats) -> [u64; 2] {
    [dram.data_clocks, dram.data_clocks + dram.idle_clocks]
}

#[test]
fn narrow_channels_waste_less_on_a_column_of_pixels() {
    // The smallest access is 4x2 pixels on a GeForce2, and 2x1 on a GeForce3.
    let bytes = ["geforce2-gts", "geforce3"].map(|chip| scissored(chip, Rect::new(5, 0, 1, SIDE)).bytes.color_write);
    assert_eq!(bytes, [16, 8].map(|a_row| a_row * u64::from(SIDE)));
}

#[test]
fn channels_share_a_surface_by_its_addresses() {
    // Squares of 4x4 pixels alternate between two channels across and two down, so a column of them uses half the bus.
    let chip = format!("{STREAMING},memory.channels=4,memory.batch_bursts=1");
    for (width, channels) in [(8, 4), (4, 2)] {
        let [data, all] = busy_clocks(scissored(&chip, Rect::new(0, 0, width, SIDE)));
        assert_eq!(data, u64::from(4 * width * SIDE) / 16);
        assert!((data * 4 / channels..data * 4 / channels + 200).contains(&all), "{data} {all}");
    }
}

#[test]
fn texture_memories_work_beside_that_of_the_surfaces() {
    let milliseconds = |texture_mb| {
        let textures = [0, 1].map(|id| texture(id, SIDE, TextureFormat::Rgba8888));
        let commands =
            textures.into_iter().chain([stages([0, 1]), present()]).chain(std::iter::repeat_n(layer(0.5), 50));
        let chip = format!("{STREAMING},pixel.texture_units=2,memory.texture_mb={texture_mb}");
        let bytes = Run::window(&chip, commands).last();
        assert_eq!([bytes.bytes.texture, bytes.bytes.color_write], [2, 1].map(|reads| reads * 50 * 4 * PIXELS));
        (bytes.seconds * 1e3).round()
    };
    // 50 layers of 64 KiB take 2.05 ms at 1.6 GB/s.
    assert_eq!([0, 1].map(milliseconds), [6.0, 2.0]);
}

#[test]
fn without_agp_texturing_textures_are_swapped_in() {
    // The units' memories hold two of the three textures, whatever room the surfaces leave.
    let textures = (0..3).map(|id| texture(id, 512, TextureFormat::Rgba8888));
    let frame = || (0..3).flat_map(|id| [stages([id]), layer(0.5)]).chain([present()]);
    let chip = "tnt,pixel.texture_units=2,memory.texture_mb=1,agp.texturing=false";
    let run = Run::window(chip, textures.clone().chain(frame()).chain(frame()));
    let stats = run.last();
    assert_eq!((stats.agp.texture, stats.agp.upload), (0, stats.residency.evictions << 20));
    assert!(stats.residency.evictions > 0 && run.warned("again and again") && !run.frames[1].unsound);

    let too_many = Run::window(&format!("{chip},texture.per_pass=3"), textures.chain([stages(0..3), layer(0.5)]));
    assert!(too_many.frames[0].unsound && too_many.warned("`agp.texturing`"));
}

#[test]
fn chips_share_the_pixels_and_each_gets_every_texture() {
    let commands = [texture(0, SIDE, TextureFormat::Rgba8888), stages([0]), clear(), depth_test(), layer(0.5)];
    // A tile of texels that lies under two chips' lines is read by both.
    for (chips, band_lines, texel_reads) in [(1, 32, 1), (2, 32, 1), (4, 8, 1), (2, 1, 2)] {
        let stats = Run::window(&format!("tnt,sli.chips={chips},sli.band_lines={band_lines}"), commands.clone()).last();
        let bytes = stats.bytes;
        assert_eq!([bytes.color_clear, bytes.color_write, bytes.depth_read, stats.agp.upload], [4 * PIXELS; 4]);
        assert_eq!([bytes.upload, bytes.texture], [chips * 4 * PIXELS, texel_reads * 4 * PIXELS]);
        assert_eq!((stats.triangles, stats.fragments.shaded, stats.pipes.samples), (1, PIXELS, PIXELS));
    }
}

#[test]
fn the_chip_with_the_most_to_draw_sets_the_time() {
    // Two pipes take 64 clocks for a line.
    let lines = |(chips, height)| {
        let chip = format!("tnt,core_mhz=1,pixel.block_stall=0,host=none,sli.chips={chips},sli.band_lines=32");
        let time = |height| scissored(&chip, Rect::new(0, 0, SIDE, height)).cycles as f64;
        ((time(height) - time(1)) / 64.0).round() + 1.0
    };
    assert_eq!([(1, 128), (2, 128), (4, 128), (2, 96), (2, 32)].map(lines), [128.0, 64.0, 32.0, 64.0, 32.0]);
}

#[test]
fn a_second_voodoo2_makes_room_for_1024x768() {
    let fits = |chip, width, height| {
        let window = Command::Window(Window::default().with_width(width).with_height(height));
        !Run::new(&[Chip::load(chip).unwrap()], &options(ColorBits::Sixteen), [window, clear(), present()]).frames[0]
            .unsound
    };
    assert!(fits("voodoo2", 800, 600) && !fits("voodoo2", 1024, 768) && fits("voodoo2-sli", 1024, 768));
}
