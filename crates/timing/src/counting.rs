//! The counters of draws and fragments, which both kinds of chip keep alike.

use crate::pipes::BlockCounts;
use fillrate_activity::{Bypass, Draw, HierZ};
use fillrate_counters::Stats;

pub(crate) fn count_draw(draw: &Draw, passes: usize, stats: &mut Stats) {
    stats.draws += 1;
    stats.triangles += u64::from(draw.triangles);
    stats.queries.test_triangles += draw.box_test.map_or(0, |_| u64::from(draw.triangles));
    stats.geometry.extra_passes += passes as u64 - 1;
    let hier_z = &mut stats.hier_z;
    match draw.hier_z {
        HierZ::Absent => {}
        HierZ::Active => hier_z.draws += 1,
        HierZ::Bypassed(Bypass::NoDirection) => hier_z.sat_out_no_direction += 1,
        HierZ::Bypassed(Bypass::OppositeDirection) => hier_z.sat_out_opposite_direction += 1,
        HierZ::Bypassed(Bypass::StencilOnFail) => hier_z.sat_out_stencil += 1,
        HierZ::Bypassed(Bypass::DepthFromPixels) => hier_z.sat_out_pixels += 1,
    }
}

/// Counts what the pixel pipes did with the fragments that reached them.
pub(crate) fn count_shading(counts: &BlockCounts, stats: &mut Stats) {
    let fragments = &mut stats.fragments;
    fragments.early_z_culled += counts.covered - counts.culled - counts.shaded;
    fragments.shaded += counts.shaded;
    fragments.written += counts.written;
    // The record has a look-up for each sample, where multisampling makes one for each pixel.
    stats.pipes.samples += counts.samples * counts.textured / counts.shaded.max(1);
}

/// Counts the fragments, and what the depth test made of them.
pub(crate) fn count_coverage(counts: &BlockCounts, hier_z: HierZ, stats: &mut Stats) {
    let fragments = &mut stats.fragments;
    fragments.rasterized += counts.covered;
    fragments.hier_z_culled += counts.culled;
    fragments.hidden += counts.hidden;
    if hier_z == HierZ::Active {
        stats.hier_z.blocks_tested += counts.blocks;
        stats.hier_z.blocks_rejected += counts.culled_blocks;
        stats.hier_z.blocks_rejected_by_region += counts.region_blocks;
        stats.hier_z.hidden_passed += counts.hidden;
    }
}
