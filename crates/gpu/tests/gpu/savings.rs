//! What each part of HyperZ, and early Z, saves.

use crate::harness::*;
use fillrate_gpu::Stats;
use fillrate_stream::{Clear, Command, Compare, Depth, Rect};

const BLOCKS: u64 = PIXELS / 64;
const FRONT_TO_BACK: [f32; 4] = [0.1, 0.2, 0.3, 0.4];
const BACK_TO_FRONT: [f32; 4] = [0.4, 0.3, 0.2, 0.1];

fn layers(switch: &str, depths: [f32; 4]) -> Stats {
    Run::window(&format!("tnt,{switch}=true"), [clear(), depth_test()].into_iter().chain(depths.map(layer))).last()
}

#[test]
fn a_rejected_block_touches_no_memory() {
    let stats = layers("hyperz.hier_z.enabled", FRONT_TO_BACK);
    assert_eq!((stats.fragments.hier_z_culled, stats.fragments.shaded), (3 * PIXELS, PIXELS));
    assert_eq!((stats.hier_z.blocks_tested, stats.hier_z.blocks_rejected), (4 * BLOCKS, 3 * BLOCKS));
    assert_eq!(stats.bytes.depth_read, 4 * PIXELS);
    assert_eq!(layers("hyperz.hier_z.enabled", BACK_TO_FRONT).fragments.hier_z_culled, 0);
}

#[test]
fn a_pyramid_rejects_the_same_blocks_in_less_time() {
    let [flat, pyramid] =
        [1, 4].map(|levels| layers(&format!("hyperz.hier_z.levels={levels},hyperz.hier_z.enabled"), FRONT_TO_BACK));
    assert_eq!(flat.fragments, pyramid.fragments);
    assert!(flat.hier_z.blocks_rejected_by_region == 0 && pyramid.hier_z.blocks_rejected_by_region > 2 * BLOCKS);
    assert!(pyramid.cycles < flat.cycles);
}

#[test]
fn a_pyramid_of_the_whole_screen_rejects_a_layer_in_one_step() {
    let own_tests = |levels| {
        let hier_z = layers(&format!("hyperz.hier_z.levels={levels},hyperz.hier_z.enabled"), FRONT_TO_BACK).hier_z;
        hier_z.blocks_rejected - hier_z.blocks_rejected_by_region
    };
    // Three hidden layers of 128x128 pixels, in squares of 8, 64 and 128 or more.
    assert_eq!([1, 4, 5, 11].map(own_tests), [3 * BLOCKS, 3 * 4, 3, 3]);
}

#[test]
fn a_hole_spoils_one_block_of_whatever_size() {
    for block in [4, 8, 16, 32] {
        let hole = Command::Clear(Clear::default().with_depth(Some(1.0)).with_rect(Some(Rect::new(37, 70, 1, 1))));
        let chip = format!("radeon-ddr,hyperz.hier_z.block={block}");
        let fragments = Run::window(&chip, [clear(), depth_test(), layer(0.1), hole, layer(0.5)]).last().fragments;
        assert_eq!((fragments.hier_z_culled, fragments.written), (PIXELS - block * block, PIXELS + 1));
    }
}

#[test]
fn hierarchical_z_counts_what_it_sat_out_and_what_got_through() {
    let test = |compare| Command::Depth(Some(Depth::default().with_compare(compare).with_write(false)));
    // An equal depth is hidden under `Less`, but not behind the block's rounded reference.
    let commands = [clear(), depth_test(), layer(0.3), layer(0.3), test(Compare::NotEqual), layer(0.5)];
    let hier_z = Run::window("radeon-ddr", commands).last().hier_z;
    assert_eq!((hier_z.draws, hier_z.sat_out_no_direction, hier_z.hidden_passed), (2, 1, PIXELS));
}

#[test]
fn early_z_saves_shading_and_time_but_not_depth_reads() {
    let (early, late) = (layers("early_z", FRONT_TO_BACK), layers("raster.dither", FRONT_TO_BACK));
    assert_eq!((early.fragments.early_z_culled, early.fragments.shaded), (3 * PIXELS, PIXELS));
    assert_eq!((early.bytes.depth_read, late.fragments.shaded), (late.bytes.depth_read, 4 * PIXELS));
    assert!(early.cycles < late.cycles);
}

#[test]
fn flat_depth_moves_at_a_quarter_of_its_size() {
    let stats = layers("hyperz.compression.enabled", BACK_TO_FRONT);
    assert_eq!(
        (stats.bytes.depth_clear, stats.bytes.depth_read, stats.bytes.depth_write),
        (PIXELS, 4 * PIXELS, 4 * PIXELS)
    );
    assert_eq!((stats.compression.quarter_one_plane, stats.compression.full), (5 * BLOCKS, 0));
}

const TILE_CODEC: &str = "tnt,hyperz.compression.codec=Tiles,hyperz.compression.enabled=true,cache.depth_bytes=0";

#[test]
fn flat_tiles_move_at_16_bytes_each() {
    let commands = [clear(), depth_test()].into_iter().chain(BACK_TO_FRONT.map(layer));
    let (tiles, bytes) = (PIXELS / 16, Run::window(TILE_CODEC, commands).last().bytes);
    assert_eq!([bytes.depth_clear, bytes.depth_read, bytes.depth_write], [16 * tiles, 4 * 16 * tiles, 4 * 16 * tiles]);
}

#[test]
fn only_the_tiles_that_a_draw_touches_move_and_one_with_an_edge_moves_whole() {
    let columns = |width| Command::Scissor(Some(fillrate_stream::Rect::new(0, 0, width, SIDE)));
    let commands = [
        vec![clear(), depth_test(), present()],
        vec![columns(4), layer(0.6), present()],
        vec![columns(6), layer(0.5), present()],
        vec![columns(SIDE), layer(0.9), present()],
    ];
    let (run, rows) = (Run::window(TILE_CODEC, commands.concat()), u64::from(SIDE / 4));
    let moved =
        |frame: usize| [run.frames[frame].stats().bytes.depth_read, run.frames[frame].stats().bytes.depth_write];
    assert_eq!([moved(1), moved(2)], [[16 * rows, 16 * rows], [2 * 16 * rows, (16 + 64) * rows]]);
    // The last layer is hidden in the first tile of each row, and leaves the edge in the second.
    assert_eq!(moved(3), [(31 * 16 + 64) * rows, (30 * 16 + 64) * rows]);
}

#[test]
fn fast_clear_saves_the_clear_and_the_first_read() {
    let stats = layers("hyperz.fast_clear.enabled", BACK_TO_FRONT);
    assert_eq!((stats.bytes.depth_clear, stats.bytes.depth_read), (0, 3 * 4 * PIXELS));
    assert_eq!((stats.fast_clear.blocks, stats.fast_clear.reads_saved), (BLOCKS, BLOCKS));
}

#[test]
fn clearing_stencil_alone_costs_a_write_and_under_a_mask_a_read_too() {
    for (mask, times) in [(0xff, 1), (0x0f, 2)] {
        let stencil_only = Command::Clear(Clear::default().with_stencil(Some(1)).with_stencil_mask(mask));
        let commands = [clear(), depth_test(), layer(0.5), present(), stencil_only];
        let stats = Run::window("tnt,hyperz.fast_clear.enabled=true", commands).last();
        assert_eq!((stats.bytes.depth_clear, stats.fast_clear.blocks), (times * 4 * PIXELS, 0));
    }
}
