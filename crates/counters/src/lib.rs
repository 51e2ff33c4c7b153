//! The counters of fillrate. The memory system and the timing model both count straight into [`Stats`].
//!
//! To add a counter, add a field below: its comment is also its entry in the manual and in reports.

use serde::{Deserialize, Serialize};
use std::ops::AddAssign;
use std::sync::LazyLock;

/// One figure of [`Stats`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Counter {
    /// Where it stands in JSON: `bytes.texture`.
    pub path: &'static str,
    /// What it counts.
    pub unit: &'static str,
    /// What it means.
    pub meaning: &'static str,
    read: fn(&Stats) -> f64,
}

impl Counter {
    /// Every counter, in the order of the JSON.
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Counter>> = LazyLock::new(Stats::counters);
        &ALL
    }

    /// Its value. All but `seconds` are whole numbers.
    pub fn value(&self, stats: &Stats) -> f64 {
        (self.read)(stats)
    }
}

macro_rules! summable {
    ($(#[doc = $about:literal])+ $name:ident { $($(#[doc = $meaning:literal])+ $field:ident: $type:ty,)+ }) => {
        $(#[doc = $about])+
        #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[doc = $meaning])+ pub $field: $type,)+
        }

        impl AddAssign<&Self> for $name {
            fn add_assign(&mut self, other: &Self) {
                $(self.$field += &other.$field;)+
            }
        }

        impl AddAssign for $name {
            fn add_assign(&mut self, other: Self) {
                *self += &other;
            }
        }
    };
}

macro_rules! counter {
    ($first:ident $(. $second:ident)?, $unit:literal, $($meaning:literal)+) => {
        Counter {
            path: concat!(stringify!($first) $(, ".", stringify!($second))?),
            unit: $unit,
            meaning: concat!($($meaning),+).trim_start(),
            read: |stats| stats.$first$(.$second)? as f64,
        }
    };
}

/// Declares [`Stats`], its groups and the table of counters.
macro_rules! stats {
    (
        { $($(#[doc = $meaning:literal])+ $field:ident: $type:ty = $unit:literal,)+ }
        $(#[doc = $about:literal] $group:ident: $name:ident {
            $($(#[doc = $member_meaning:literal])+ $member:ident: $member_unit:literal,)+
        })+
    ) => {
        summable! {
            /// What a draw, a frame or a run cost. Draws sum to their frame, and frames to their run.
            Stats { $($(#[doc = $meaning])+ $field: $type,)+ $(#[doc = $about] $group: $name,)+ }
        }
        $(summable! { #[doc = $about] $name { $($(#[doc = $member_meaning])+ $member: u64,)+ } })+

        impl Stats {
            fn counters() -> Vec<Counter> {
                vec![
                    $(counter!($field, $unit, $($meaning)+),)+
                    $($(counter!($group.$member, $member_unit, $($member_meaning)+),)+)+
                ]
            }
        }
    };
}

stats! {
    {
        /// The time that the card would take.
        seconds: f64 = "seconds",
        /// The time that the card would take, by the core clock.
        cycles: u64 = "core clocks",
        /// Triangles submitted, before clipping and culling. A line or a point counts as one.
        triangles: u64 = "triangles",
        /// Draws and pixel rectangles.
        draws: u64 = "draws",
    }

    /// The unit that the others waited for. These sum to `cycles`.
    limited_by: LimitedBy {
        /// Waiting for the host: the program, the driver, or the flip at a present.
        host: "core clocks",
        /// Waiting for AGP.
        bus: "core clocks",
        /// Waiting for the chip's transform and lighting.
        transform: "core clocks",
        /// Waiting for triangle setup.
        setup: "core clocks",
        /// Waiting for the pixel pipes.
        pixel: "core clocks",
        /// Waiting for video memory.
        memory: "core clocks",
        /// Waiting for the monitor's vertical retrace, under `display.vsync`.
        display: "core clocks",
    }

    /// What became of the pixels that primitives covered. Clears make none.
    fragments: Fragments {
        /// Pixels covered, culled ones included.
        rasterized: "fragments",
        /// Fragments rejected with their block by hierarchical Z.
        hier_z_culled: "fragments",
        /// Fragments rejected one by one before texturing, by early Z or within a tiler's tile.
        early_z_culled: "fragments",
        /// Fragments coloured by the pixel pipes, with textures if the draw has any.
        shaded: "fragments",
        /// Fragments that failed the depth comparison in a block that was not rejected.
        hidden: "fragments",
        /// Fragments that passed every test. A tiler counts only those that it shades.
        written: "fragments",
    }

    /// Video memory traffic by client, as transferred: in whole bursts.
    bytes: Bytes {
        /// Colour read for blending, logic operations and partial masks.
        color_read: "bytes",
        /// Colour written by draws.
        color_write: "bytes",
        /// Colour written by clears, and read by masked ones.
        color_clear: "bytes",
        /// Depth and stencil read by draws.
        depth_read: "bytes",
        /// Depth and stencil written by draws.
        depth_write: "bytes",
        /// Depth and stencil written by clears, and read by partial ones.
        depth_clear: "bytes",
        /// Texels read into the texture cache.
        texture: "bytes",
        /// Vertices read from static buffers, and a tiler's sorted scene, written and read.
        geometry: "bytes",
        /// Textures, pixels and vertices written on their arrival from the host.
        upload: "bytes",
        /// Pixels read and written by copies, and read for the host.
        copy: "bytes",
        /// Pixels read for the monitor during this time.
        scanout: "bytes",
        /// All traffic to and from video memory.
        total: "bytes",
    }

    /// Traffic between the host and the card.
    agp: AgpBytes {
        /// Vertices and indices of draws.
        geometry: "bytes",
        /// Texels read from textures that found no room in video memory.
        texture: "bytes",
        /// Textures, pixels and static vertices sent to the card.
        upload: "bytes",
        /// Pixels read back by the host.
        readback: "bytes",
        /// Draw commands and state.
        commands: "bytes",
        /// All that crossed the AGP bus.
        total: "bytes",
    }

    /// Work of the driver, besides transform and copying.
    driver: DriverWork {
        /// Calls that the program made to its API on the way to its draws.
        calls: "calls",
        /// Pieces of state, such as a matrix or the textures, that differed from one draw to the next.
        state_changes: "changes",
    }

    /// Work before the pixel pipes.
    geometry: GeometryWork {
        /// Vertices that the chip transformed.
        chip_vertices: "vertices",
        /// Vertices that the host transformed for the chip.
        host_vertices: "vertices",
        /// Passes beyond the first, for draws with more textures than one pass takes.
        extra_passes: "passes",
    }

    /// Work of the pixel pipes.
    pipes: PipeWork {
        /// Filtered look-ups: one for each texture, mip level and anisotropic probe of a shaded fragment.
        samples: "samples",
        /// Places in the pipes left empty at the edges of triangles.
        edge_waste: "pixels",
    }

    /// Cache look-ups.
    caches: Caches {
        /// 4x4 texel tiles that a block needed and found in the texture cache.
        texture_hits: "look-ups",
        /// 4x4 texel tiles that had to be fetched.
        texture_misses: "look-ups",
        /// Blocks that a draw found in the colour cache.
        color_hits: "look-ups",
        /// Blocks that took a new line of the colour cache.
        color_misses: "look-ups",
        /// Blocks that a draw found in the depth cache.
        depth_hits: "look-ups",
        /// Blocks that took a new line of the depth cache.
        depth_misses: "look-ups",
        /// Indices whose vertex was in the vertex cache.
        vertex_hits: "look-ups",
        /// Vertices that had to be fetched.
        vertex_misses: "look-ups",
    }

    /// How well video memory was used. The clocks are means over all channels, and sum to the elapsed time but for rounding.
    dram: Dram {
        /// Bursts to a page that was open, scan-out apart.
        page_hits: "bursts",
        /// Bursts that had to open their page, scan-out apart.
        page_misses: "bursts",
        /// The part of `bytes.total` that was wanted; the rest filled up bursts. Pixels count when they leave their cache,
        /// so one draw can show more than it moved.
        useful_bytes: "bytes",
        /// The memory bus carried data, for any client but scan-out.
        data_clocks: "memory clocks",
        /// The memory bus waited for a page to close or open.
        page_clocks: "memory clocks",
        /// The memory bus turned between reading and writing, or from one client to another.
        turnaround_clocks: "memory clocks",
        /// The memory bus served scan-out, with the page misses of that.
        scanout_clocks: "memory clocks",
        /// The DRAM was being refreshed.
        refresh_clocks: "memory clocks",
        /// Nothing asked for the memory bus.
        idle_clocks: "memory clocks",
    }

    /// Textures against the size of video memory.
    residency: Residency {
        /// Textures put out of video memory to make room.
        evictions: "textures",
        /// Draws that read a texture over AGP.
        agp_draws: "draws",
    }

    /// What hierarchical Z did.
    hier_z: HierZWork {
        /// Draws whose blocks hierarchical Z tested.
        draws: "draws",
        /// Blocks that hierarchical Z tested.
        blocks_tested: "blocks",
        /// Blocks that hierarchical Z rejected.
        blocks_rejected: "blocks",
        /// Rejected blocks that needed no test of their own, because a higher level of the pyramid covered them.
        blocks_rejected_by_region: "blocks",
        /// Hidden fragments that got through hierarchical Z because some pixel of their block might have been visible.
        hidden_passed: "fragments",
        /// Draws that hierarchical Z sat out because the comparison has no direction: always, never or not-equal.
        sat_out_no_direction: "draws",
        /// Draws that hierarchical Z sat out because the comparison runs against its stored depths.
        sat_out_opposite_direction: "draws",
        /// Draws that hierarchical Z sat out because hidden fragments must still update stencil.
        sat_out_stencil: "draws",
        /// Draws that hierarchical Z sat out because depth came from a pixel rectangle.
        sat_out_pixels: "draws",
    }

    /// Depth blocks written to memory with compression on, by the form that they took.
    compression: CompressionModes {
        /// Depth blocks stored as one plane, at a quarter of the size.
        quarter_one_plane: "blocks",
        /// Depth blocks stored as two planes, at a quarter of the size.
        quarter_two_planes: "blocks",
        /// Depth blocks stored as one plane, at half the size.
        half_one_plane: "blocks",
        /// Depth blocks stored as two planes, at half the size.
        half_two_planes: "blocks",
        /// Depth blocks stored without compression.
        full: "blocks",
    }

    /// What fast clear did.
    fast_clear: FastClearWork {
        /// Depth blocks cleared without a write.
        blocks: "blocks",
        /// Cleared blocks that were used without a read.
        reads_saved: "blocks",
    }

    /// What a tile-based deferred renderer did.
    tiler: TilerWork {
        /// Scenes rendered: one at each present, change of target, copy or read-back, and overflow.
        scenes: "scenes",
        /// Scenes rendered early, because the buffer for the sorted scene was full.
        overflows: "scenes",
        /// Entries in the tiles' lists: one for each tile that a triangle or a clear reaches.
        list_entries: "entries",
        /// Fragments that passed their tests and were never shaded, because a later one covered them.
        overdrawn: "fragments",
    }

    /// What occlusion queries saved and cost. The faces of a box count among the draws, triangles and fragments too.
    queries: QueryWork {
        /// Counts of fragments that were ended.
        counts: "queries",
        /// Boxes that were tested, such as the nodes of an octree.
        boxes_tested: "boxes",
        /// Those that were hidden or out of view.
        boxes_culled: "boxes",
        /// Groups that were skipped because their query found nothing, without those inside them.
        groups_skipped: "groups",
        /// Triangles in skipped groups, with those that the log says it leaves out of them.
        triangles_skipped: "triangles",
        /// Triangles that were submitted for the faces of boxes.
        test_triangles: "triangles",
        /// Fragments that those covered, up to the first block with a visible one.
        test_fragments: "fragments",
        /// The part of `cycles` that went on tests of boxes and on reads of results.
        test_cycles: "core clocks",
        /// Results that the host waited for.
        reads: "queries",
    }
}

impl LimitedBy {
    /// Each unit's name and core clocks, in the order of the pipeline.
    pub fn units(&self) -> impl Iterator<Item = (&'static str, u64)> + use<> {
        let Self { host, bus, transform, setup, pixel, memory, display } = *self;
        let names = ["host", "bus", "transform", "setup", "pixel", "memory", "display"];
        names.into_iter().zip([host, bus, transform, setup, pixel, memory, display])
    }

    /// The name of the unit that limited the most clocks.
    pub fn most(&self) -> &'static str {
        self.units().max_by_key(|&(_, cycles)| cycles).map_or("", |(name, _)| name)
    }
}

impl Dram {
    /// Turns clocks that are summed over so many channels into their mean. What does not divide is left in `carry` for
    /// the next call, so that the parts of a frame sum to the mean of the whole.
    pub fn average(&mut self, channels: u64, carry: &mut Self) {
        for (clocks, carried) in self.clocks().into_iter().zip(carry.clocks()) {
            let sum = *clocks + *carried;
            (*clocks, *carried) = (sum / channels, sum % channels);
        }
    }

    fn clocks(&mut self) -> [&mut u64; 6] {
        let Self { data_clocks, page_clocks, turnaround_clocks, scanout_clocks, refresh_clocks, idle_clocks, .. } =
            self;
        [data_clocks, page_clocks, turnaround_clocks, scanout_clocks, refresh_clocks, idle_clocks]
    }
}
