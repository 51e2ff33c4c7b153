//! Bytes that can be worked out by hand.

use crate::harness::*;
use fillrate_gpu::{ColorBits, DrawKind};
use fillrate_stream::*;

#[test]
fn eight_layers_read_depth_eight_times_and_write_colour_once_or_eight_times() {
    for (order, writes) in [([1, 2, 3, 4, 5, 6, 7, 8], 1), ([8, 7, 6, 5, 4, 3, 2, 1], 8)] {
        let layers = order.map(|step: u8| layer(f32::from(step) / 10.0));
        let bytes = Run::window("tnt", [clear(), depth_test()].into_iter().chain(layers)).last().bytes;
        assert_eq!((bytes.depth_read, bytes.color_read), (8 * 4 * PIXELS, 0));
        assert_eq!([bytes.color_write, bytes.depth_write], [writes * 4 * PIXELS; 2]);
        assert_eq!([bytes.color_clear, bytes.depth_clear], [4 * PIXELS; 2]);
    }
}

#[test]
fn a_quad_moves_the_bursts_along_its_diagonal_twice() {
    // Each row of a square has one burst of four pixels that holds the diagonal. In one row of four, that burst
    // belongs to one triangle alone.
    let scene = format!("overdraw,layers=1,frames=1,width={SIDE},height={SIDE}");
    let bytes = Run::scene("tnt,cache.depth_bytes=0", &scene, ColorBits::ThirtyTwo).last().bytes;
    assert_eq!(bytes.depth_read, 4 * PIXELS + u64::from(SIDE) * 3 / 4 * 16);
}

#[test]
fn blending_and_partial_masks_read_colour_and_opaque_writes_do_not() {
    let red_only = Command::Output(Output::default().with_mask(Channels::R));
    for (state, reads) in [(Command::Blend(None), 0), (Command::Blend(Some(Blend::default())), 1), (red_only, 1)] {
        let bytes = Run::window("tnt", [state, layer(0.5)]).last().bytes;
        assert_eq!((bytes.color_read, bytes.color_write, bytes.depth_read), (reads * 4 * PIXELS, 4 * PIXELS, 0));
    }
}

#[test]
fn a_column_of_pixels_wastes_the_rest_of_each_burst() {
    // Bursts hold 4x1 pixels on a TNT, 4x2 on a GeForce, and 8x1 when its surfaces are linear.
    for (chip, bytes_a_row) in [("tnt", 16), ("geforce2-gts", 16), ("geforce2-gts,memory.tiled=false", 32)] {
        let stats = Run::window(chip, [Command::Scissor(Some(Rect::new(5, 0, 1, SIDE))), layer(0.5)]).last();
        assert_eq!(stats.bytes.color_write, u64::from(SIDE) * bytes_a_row, "{chip}");
        assert_eq!(stats.dram.useful_bytes - stats.bytes.scanout, u64::from(SIDE) * 4, "{chip}");
    }
}

#[test]
fn a_cache_that_holds_the_surface_reads_and_writes_it_once() {
    let blended = [Command::Blend(Some(Blend::default())), layer(0.5), layer(0.5), layer(0.5)];
    for (cache_bytes, times) in [(4 * PIXELS, 1), (4 * PIXELS - 256, 3)] {
        let stats = Run::window(&format!("tnt,cache.color_bytes={cache_bytes}"), blended.clone()).last();
        assert_eq!([stats.bytes.color_read, stats.bytes.color_write], [times * 4 * PIXELS; 2]);
        assert_eq!(stats.caches.color_hits, (3 - times) * PIXELS / 64);
    }
}

#[test]
fn a_texture_mapped_one_to_one_is_read_once_at_the_size_that_the_chip_stores() {
    use TextureFormat::*;
    for (chip, format, bits) in [("tnt", Rgba8888, 32), ("tnt", Rgb565, 16), ("tnt", Dxt1, 16), ("radeon-ddr", Dxt1, 4)]
    {
        let stats = Run::window(chip, [texture(0, SIDE, format), stages([0]), layer(0.5)]).last();
        assert_eq!(
            [stats.bytes.texture, stats.bytes.upload, stats.agp.upload],
            [PIXELS * bits / 8; 3],
            "{chip} {format:?}"
        );
    }
}

#[test]
fn a_third_texture_costs_a_pass_on_a_chip_that_takes_two() {
    let textures = [0, 1, 2].map(|id| texture(id, SIDE, TextureFormat::Rgba8888));
    let commands = || textures.clone().into_iter().chain([clear(), depth_test(), stages(0..3), layer(0.5)]);
    for (per_pass, extra) in [(3, 0), (2, 1), (1, 2)] {
        let stats = Run::window(&format!("tnt,texture.per_pass={per_pass}"), commands()).last();
        let (bytes, pass) = (stats.bytes, 4 * PIXELS);
        assert_eq!((stats.geometry.extra_passes, stats.fragments.rasterized, stats.triangles), (extra, PIXELS, 1));
        assert_eq!([bytes.depth_read, bytes.color_write], [(1 + extra) * pass; 2]);
        assert_eq!((bytes.color_read, bytes.depth_write, bytes.texture), (extra * pass, pass, 3 * pass));
    }
}

#[test]
fn a_copy_reads_and_writes_and_a_read_back_crosses_agp() {
    let rect = Rect::new(0, 0, SIDE, SIDE);
    let transfers =
        [Command::Copy(CopyRect::default().with_rect(rect)), Command::ReadBack(ReadBack::default().with_rect(rect))];
    let mut drawing = options(ColorBits::ThirtyTwo);
    drawing.pictures = true;
    let setup = [Command::Window(Window::default()), texture(0, SIDE, TextureFormat::Rgba8888)];
    let run = Run::new(&[Default::default()], &drawing, setup.into_iter().chain(transfers).chain([present()]));
    let draws = &run.frames[0].costs[0].draws;
    let figures: Vec<_> = draws.iter().map(|draw| (draw.kind, draw.stats.bytes.copy, draw.stats.agp.total)).collect();
    let (size, kinds) = (4 * PIXELS, [DrawKind::Upload, DrawKind::Copy, DrawKind::Readback, DrawKind::Present]);
    assert_eq!(figures, [(kinds[0], 0, size), (kinds[1], 2 * size, 0), (kinds[2], size, size), (kinds[3], 0, 0)]);
    // AGP 2x sustains 70% of 533 MB/s.
    assert!((draws[2].stats.seconds * 373.3e6 / size as f64 - 1.0).abs() < 0.001);
}

#[test]
fn vertices_go_where_the_transform_is() {
    let run =
        |chip, resident| Run::scene(chip, &format!("triangle-rate,strips=2,resident={resident}"), ColorBits::Sixteen);
    let (host, sent, kept) = (run("tnt", true), run("geforce256-ddr", false), run("geforce256-ddr", true));
    let figures = [host, sent, kept].map(|run| run.last()).map(|stats| {
        (stats.geometry.host_vertices, stats.geometry.chip_vertices, stats.agp.geometry, stats.bytes.geometry > 0)
    });
    assert_eq!(figures, [(1004, 0, 1004 * 32, false), (0, 1004, 1004 * 24, false), (0, 1004, 0, true)]);
}

#[test]
fn scanout_reads_the_window_at_the_refresh_rate() {
    let stats = Run::window("tnt,display.refresh_hz=100,host.frame_ms=30", [present()]).last();
    assert_eq!((stats.seconds, stats.bytes.total), (0.03, 3 * 4 * PIXELS));
}

#[test]
fn a_draw_too_large_for_one_record_still_counts_as_one() {
    let position = [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]].into_iter().cycle().take(3 * 700).collect();
    let draw = Draw::default().with_vertices(Vertices::default().with_position(position));
    let run = Run::window("tnt", [Command::Draw(draw)]);
    let stats = run.last();
    assert_eq!((run.frames[0].costs[0].draws.len(), stats.draws, stats.triangles), (1, 1, 700));
    assert_eq!((stats.geometry.host_vertices, stats.bytes.color_write), (3 * 700, 700 * 4 * PIXELS));
}
