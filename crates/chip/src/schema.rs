//! What a chip is made of. The comment on a field is also the manual's entry for its key.

use crate::choice::*;
use crate::key::{Layer, Node};
use crate::value::Allowed::*;
use crate::{Group, Key, Value};
use serde::Serialize;

/// Declares sections. A key is `name: type => group, first layer that reads it, allowed values;`.
macro_rules! sections {
    ($(#[doc = $about:literal] $section:ident {
        $($(#[doc = $meaning:literal])+ $field:ident: $type:ty $(=> $group:ident, $layer:ident, $allowed:expr)?;)+
    })+) => {$(
        #[doc = $about]
        #[derive(Clone, Debug, PartialEq, Serialize)]
        #[non_exhaustive]
        pub struct $section {
            $($(#[doc = $meaning])+ pub $field: $type,)+
        }

        impl Node for $section {
            fn blank() -> Self {
                Self { $($field: Node::blank(),)+ }
            }

            fn describe(prefix: &str, keys: &mut Vec<Key>) {$(
                let (path, _meaning) = (format!("{prefix}{}", stringify!($field)), concat!($($meaning),+));
                <$type>::describe(&format!("{path}."), keys);
                $(
                    let (group, layer) = (Group::$group, Layer::$layer);
                    keys.push(Key { index: keys.len(), path, meaning: _meaning, group, layer, allowed: $allowed });
                )?
            )+}

            fn map(&mut self, visit: &mut dyn FnMut(Value) -> Value) {
                $(Node::map(&mut self.$field, visit);)+
            }
        }
    )+};
}

sections! {
    /// A graphics card: its chip, its memory and the host that drives it.
    Chip {
        /// What reports call it.
        name: String;
        /// The core clock, in MHz.
        core_mhz: f64 => Clock, Timing, Real(1.0, 100_000.0);
        /// Depth and stencil are tested before texturing, where the state allows it.
        early_z: bool => EarlyZ, Drawing, Flag;
        /// The chip counts the fragments that pass, tests boxes, and skips groups of draws by the result.
        queries: bool => Other, Drawing, Flag;
        /// Transform, lighting and setup.
        geometry: Geometry;
        /// The pixel pipes.
        pixel: Pixel;
        /// Rasterisation and the frame buffer.
        raster: Raster;
        /// Texture formats and filters.
        texture: Texture;
        /// Full-scene antialiasing.
        fsaa: Fsaa;
        /// What the driver's panel overrides.
        force: Force;
        /// The three savers of depth traffic.
        hyperz: HyperZ;
        /// Tile-based deferred rendering.
        tiler: Tiler;
        /// Several chips on one picture.
        sli: Sli;
        /// The caches.
        cache: Cache;
        /// Video memory.
        memory: Memory;
        /// Scan-out.
        display: Display;
        /// The bus to the host.
        agp: Agp;
        /// The host's processor.
        host: Host;
        /// How far its figures can be trusted.
        accuracy: Accuracy;
    }

    /// How far a chip's figures can be trusted. This changes no picture and no counter.
    Accuracy {
        /// The share by which the model's frame rates miss the published ones, for this family of cards.
        error: f64 => Other, Timing, Real(0.0, 0.9);
    }

    /// Transform, lighting and setup.
    Geometry {
        /// The chip transforms and lights. Otherwise the host does, and sends finished vertices.
        hardware_transform: bool => Transform, Traffic, Flag;
        /// Core clocks to transform a vertex.
        vertex_cycles: u32 => Transform, Timing, Whole(0, 10_000);
        /// Further core clocks for each light on a vertex.
        light_cycles: u32 => Transform, Timing, Whole(0, 10_000);
        /// Yet further core clocks for each light that stands at a place, and not infinitely far off.
        local_light_cycles: u32 => Transform, Timing, Whole(0, 10_000);
        /// Core clocks to take a vertex to eye space for such lights. The lighting engine works beside this.
        eye_cycles: u32 => Transform, Timing, Whole(0, 10_000);
        /// Core clocks to set up or cull a triangle.
        setup_cycles: u32 => Transform, Timing, Whole(1, 10_000);
    }

    /// The pixel pipes.
    Pixel {
        /// Pixels a clock. Two pipes work on 2x1 pixels of one triangle, and four or more on 2x2.
        pipes: u32 => Pipes, Traffic, Whole(1, 64);
        /// Texture units in each pipe.
        texture_units: u32 => Pipes, Traffic, Whole(1, 8);
        /// Bilinear samples that a unit takes in a clock. With 2, trilinear filtering is free.
        samples_per_unit: u32 => Pipes, Traffic, Whole(1, 32);
        /// For more textures than a pipe has units, pipes pair up on one pixel. Otherwise each takes more clocks.
        pair_pipes: bool => Pipes, Traffic, Flag;
        /// Core clocks that the pipes stand idle at each 8x8 block of a textured triangle, for latency that they cannot hide.
        block_stall: u32 => Pipes, Traffic, Whole(0, 1000);
        /// Core clocks that the pipes stand idle while they empty, before a draw with other textures or tests.
        state_stall: u32 => Pipes, Traffic, Whole(0, 100_000);
        /// Memory clocks that the pipes wait for each missed line of texture that was not prefetched.
        miss_stall: f64 => Caches, Timing, Real(0.0, 1000.0);
        /// A clear goes through the pipes, colour and depth together, as an untextured quad would.
        clear_in_pipes: bool => Pipes, Traffic, Flag;
        /// Bytes that a copy, or any other clear, writes in a core clock.
        blit_bytes: u32 => Pipes, Traffic, Whole(1, 4096);
    }

    /// Rasterisation and the frame buffer.
    Raster {
        /// Bits of a vertex position below the pixel.
        subpixel_bits: u32 => Other, Drawing, Whole(1, 8);
        /// Positions are truncated to those bits. Otherwise they are rounded.
        subpixel_truncate: bool => Other, Drawing, Flag;
        /// 16-bit colour is dithered, if the program asks for that.
        dither: bool => Other, Drawing, Flag;
        /// The dither follows a matrix, or carries each pixel's error on to the next in its row.
        dither_method: Dither => Other, Drawing, Dither::NAMES;
        /// 16-bit colour is blended at 32 bits, as in a tiler's tile, and gets a 4x4 dither once, when it is shown or read.
        blend_at_32_bits: bool => Other, Drawing, Flag;
        /// The deepest colour buffer. A deeper mode is drawn at this depth, and is unsound.
        max_color_bits: u32 => Other, Drawing, OneOf(&[16, 32]);
        /// The chip has an alpha test.
        alpha_test: bool => Other, Drawing, Flag;
        /// 24-bit depth comes with 8 bits of stencil.
        stencil: bool => Other, Drawing, Flag;
        /// Front and back faces can have stencil operations of their own.
        two_sided_stencil: bool => Other, Drawing, Flag;
        /// Blending can subtract, take the minimum or maximum, and use a constant colour.
        blend_equations: bool => Other, Drawing, Flag;
        /// 16-bit colour may go with 24-bit depth, and the reverse.
        mixed_depth: bool => Other, Drawing, Flag;
        /// A log's colour, depth and texture bit depths are ignored, unless `--color-bits` is given.
        always_32_bit: bool => Other, Drawing, Flag;
    }

    /// Texture formats and filters.
    Texture {
        /// Textures in one pass. A draw with more is charged for further passes.
        per_pass: u32 => Pipes, Traffic, Whole(1, 8);
        /// Texels along the longest side. Larger textures are reduced.
        max_size: u32 => Other, Drawing, PowerOfTwo(1, 4096);
        /// The most bits in a texel. Deeper textures are reduced.
        max_bits: u32 => Other, Drawing, OneOf(&[16, 32]);
        /// S3TC textures stay compressed. Otherwise they are expanded to 16 bits.
        s3tc: bool => Other, Drawing, Flag;
        /// Paletted textures stay at 8 bits. Otherwise they are expanded.
        palette: bool => Other, Drawing, Flag;
        /// The chip has cube maps.
        cube_maps: bool => Other, Drawing, Flag;
        /// The combiners can take a dot product.
        dot3: bool => Other, Drawing, Flag;
        /// One texture can displace the coordinates of the next.
        bump_maps: bool => Other, Drawing, Flag;
        /// Sides need not be powers of two, if the texture is clamped and has no mip levels.
        rectangles: bool => Other, Drawing, Flag;
        /// Sides never need be powers of two.
        non_power_of_two: bool => Other, Drawing, Flag;
        /// The most probes of anisotropic filtering.
        max_anisotropy: u32 => Other, Drawing, Whole(1, 16);
        /// With more textures than this in a draw, trilinear filtering becomes a dither between mip levels.
        trilinear_textures: u32 => Other, Drawing, Whole(0, 8);
        /// Trilinear and anisotropic filtering work together.
        trilinear_with_anisotropy: bool => Other, Drawing, Flag;
    }

    /// Full-scene antialiasing.
    Fsaa {
        /// Samples in each pixel of a window. With 1, the program chooses.
        samples: u32 => Other, Drawing, PowerOfTwo(1, 8);
        /// The chip draws larger and scales down, averages shifted buffers at scan-out, or textures once for all samples.
        method: Antialiasing => Other, Drawing, Antialiasing::NAMES;
        /// Up to this many samples lie on a rotated grid. More lie on an ordered one.
        max_rotated: u32 => Other, Drawing, PowerOfTwo(1, 8);
        /// The most samples in a row of an antialiased window.
        max_width: u32 => Other, Drawing, Whole(1, 4096);
    }

    /// What the driver's panel overrides, as far as the chip can do it.
    Force {
        /// The filter of every texture that is drawn with mip levels.
        filter: ForcedFilter => Other, Drawing, ForcedFilter::NAMES;
        /// The anisotropy of those textures. With 0, the program chooses.
        anisotropy: u32 => Other, Drawing, Whole(0, 16);
        /// Colour textures are compressed with S3TC as they are loaded.
        s3tc: bool => Other, Drawing, Flag;
    }

    /// The three savers of depth traffic. None changes a picture.
    HyperZ {
        /// Rejection of hidden blocks.
        hier_z: HierZ;
        /// Lossless compression of depth blocks.
        compression: Compression;
        /// Clearing by block state.
        fast_clear: FastClear;
    }

    /// Hierarchical Z.
    HierZ {
        /// Hidden blocks are rejected before texturing.
        enabled: bool => HierZ, Drawing, Flag;
        /// Pixels along a side of the block that has one depth kept for it.
        block: u32 => HierZ, Drawing, OneOf(&[4, 8, 16, 32]);
        /// A triangle's nearest depth in a block comes from its vertices, or from its plane at the block's corners.
        bound: Bound => HierZ, Drawing, Bound::NAMES;
        /// Levels of the pyramid. Each covers squares of twice the side of the one below, so 11 reach any whole screen.
        levels: u32 => HierZ, Drawing, Whole(1, 11);
        /// Bits of the depth that is kept for a block.
        reference_bits: u32 => HierZ, Drawing, Whole(1, 24);
        /// The area that the chip has room for, in 8x8 pixels whatever `block` is. The rest of a surface goes without.
        capacity_blocks: u32 => HierZ, Drawing, Whole(0, 1 << 24);
        /// Pixels rejected in a core clock. Early Z goes at the same rate.
        reject_rate: u32 => HierZ, Traffic, Whole(1, 4096);
    }

    /// Depth compression.
    Compression {
        /// Depth blocks cross the bus at a quarter or half of their size, where they fit.
        enabled: bool => Compression, Drawing, Flag;
        /// Whole blocks are coded by their differences, as on a Radeon, or tiles of 64 bytes as planes, as on a GeForce3.
        codec: Codec => Compression, Drawing, Codec::NAMES;
    }

    /// Fast clear.
    FastClear {
        /// A cleared depth block is neither written by the clear nor read at its first use.
        enabled: bool => FastClear, Drawing, Flag;
    }

    /// Tile-based deferred rendering. It changes no picture.
    Tiler {
        /// The chip sorts a scene's triangles into tiles, then renders each tile on the chip and shades only what shows.
        enabled: bool => Tiler, Traffic, Flag;
        /// Pixels across a tile.
        width: u32 => Tiler, Traffic, PowerOfTwo(8, 64);
        /// Pixels down a tile.
        height: u32 => Tiler, Traffic, PowerOfTwo(8, 64);
        /// Pixels whose depth and stencil are tested in a core clock. A triangle takes whole rows of a tile.
        depth_rate: u32 => Tiler, Traffic, Whole(1, 4096);
        /// KiB of video memory for the sorted scene, but at most half of it. When they are full, what is there is rendered.
        buffer_kb: u32 => Tiler, Traffic, Whole(1, 1 << 20);
    }

    /// Several chips on one picture. Every other key describes one of them, with its own memory.
    Sli {
        /// Chips that take bands of lines in turn. Each sets up every triangle and holds every texture.
        chips: u32 => Sli, Traffic, PowerOfTwo(1, 8);
        /// Lines in a band.
        band_lines: u32 => Sli, Traffic, PowerOfTwo(1, 128);
    }

    /// The caches. Each is fully associative, replaces its oldest line, and holds at least one.
    Cache {
        /// Bytes of the texture cache, which all units share.
        texture_bytes: u32 => Caches, Traffic, Whole(0, 1 << 26);
        /// Bytes of one of its lines.
        texture_line_bytes: u32 => Caches, Traffic, PowerOfTwo(64, 256);
        /// Missed lines of a block's mip level that are fetched ahead of the pipes, and so cost no `pixel.miss_stall`.
        texture_prefetch: u32 => Caches, Traffic, Whole(0, 64);
        /// Bytes of the colour cache, whose lines are 8x8 blocks.
        color_bytes: u32 => Caches, Traffic, Whole(0, 1 << 26);
        /// Bytes of the depth cache, whose lines are 8x8 blocks.
        depth_bytes: u32 => Caches, Traffic, Whole(0, 1 << 26);
        /// Transformed vertices that are kept for indexed draws.
        vertices: u32 => Transform, Traffic, Whole(0, 1 << 16);
    }

    /// Video memory. Delays are in memory clocks.
    Memory {
        /// The real memory clock, in MHz. DDR moves two words in each.
        mhz: f64 => Clock, Timing, Real(1.0, 100_000.0);
        /// The width of the bus, in bits.
        bus_bits: u32 => Bus, Traffic, PowerOfTwo(8, 1024);
        /// Equal parts of the bus that work independently, each with its own controller and banks.
        channels: u32 => Bus, Traffic, PowerOfTwo(1, 8);
        /// Bytes of consecutive addresses in one channel, before the next channel's.
        interleave_bytes: u32 => Bus, Traffic, PowerOfTwo(64, 4096);
        /// Words move on both edges of the clock.
        ddr: bool => Bus, Traffic, Flag;
        /// Its size, in MiB.
        size_mb: u32 => Other, Traffic, Whole(1, 4096);
        /// MiB of a further memory for each texture unit, on a bus like the first. With 0, textures lie with the surfaces.
        texture_mb: u32 => Other, Traffic, Whole(0, 4096);
        /// Words in the smallest access of a channel. DDR takes at least 2.
        burst_length: u32 => Bus, Traffic, PowerOfTwo(1, 8);
        /// Banks, each with one open page.
        banks: u32 => Bus, Traffic, PowerOfTwo(1, 32);
        /// Bytes of a page, across the whole bus.
        page_bytes: u32 => Bus, Traffic, PowerOfTwo(1024, 65_536);
        /// A page holds a rectangle of a surface. Otherwise surfaces lie row by row, but for depth under compression
        /// or fast clear.
        tiled: bool => Bus, Traffic, Flag;
        /// Bursts that the controller gathers from one client before it serves them together.
        batch_bursts: u32 => Bus, Traffic, Whole(1, 1024);
        /// Requests that it can hold for one client, however few bursts they have. A block or a texture line is one.
        batch_requests: u32 => Bus, Traffic, Whole(1, 1024);
        /// Idle clocks when the controller turns from one client to another.
        client_switch: u32 => Bus, Traffic, Whole(0, 100);
        /// Clocks from a read command to its data.
        cas: u32 => Bus, Traffic, Whole(0, 100);
        /// Clocks from opening a page to reading or writing it.
        trcd: u32 => Bus, Traffic, Whole(0, 100);
        /// Clocks from closing a page to opening another in its bank.
        trp: u32 => Bus, Traffic, Whole(0, 100);
        /// Clocks that a page must stay open.
        tras: u32 => Bus, Traffic, Whole(0, 100);
        /// Clocks from the end of a write to closing its page.
        twr: u32 => Bus, Traffic, Whole(0, 100);
        /// Clocks from the end of a write to a read command.
        twtr: u32 => Bus, Traffic, Whole(0, 100);
        /// Idle clocks between the data of a read and that of a write.
        turnaround: u32 => Bus, Traffic, Whole(0, 100);
        /// Clocks that one refresh takes.
        trfc: u32 => Bus, Timing, Whole(0, 1000);
        /// Microseconds from one refresh to the next.
        refresh_us: f64 => Bus, Timing, Real(0.1, 1_000_000.0);
    }

    /// Scan-out.
    Display {
        /// Pictures sent to the monitor in a second. 0 turns scan-out off.
        refresh_hz: f64 => Other, Timing, Real(0.0, 10_000.0);
        /// Buffers are flipped only between two of those pictures.
        vsync: bool => Other, Timing, Flag;
        /// A window's colour buffers: 2 for double and 3 for triple buffering, or 0 for as many as the program asks for.
        buffers: u32 => Other, Traffic, OneOf(&[0, 2, 3]);
        /// Scan-out smooths 16-bit colour over four pixels of a row, or over a square of them below 1024 pixels across.
        filter: ScanoutFilter => Other, Drawing, ScanoutFilter::NAMES;
        /// Bytes that scan-out fetches at a time. Each fetch opens a page.
        fetch_bytes: u32 => Bus, Timing, PowerOfTwo(16, 65_536);
    }

    /// The bus to the host.
    Agp {
        /// The multiple of 266 MB/s, or 0 for PCI at 133 MB/s.
        mode: u32 => Transform, Timing, OneOf(&[0, 1, 2, 4, 8]);
        /// The share of that peak which is sustained.
        efficiency: f64 => Transform, Timing, Real(0.01, 1.0);
        /// Microseconds for the host to fetch the result of a query that is finished.
        round_trip_us: f64 => Transform, Timing, Real(0.0, 1_000_000.0);
        /// Bytes that cross it for each draw command, and for each piece of state.
        command_bytes: u32 => Transform, Traffic, Whole(0, 65_536);
        /// Textures that find no room can be read from the host's memory. Otherwise they are swapped in for each use.
        texturing: bool => Other, Traffic, Flag;
    }

    /// The host's processor, which works beside the chip. Its costs are in the clocks that a Pentium III would need.
    Host {
        /// Its clock, in MHz. With 0, whatever is given in clocks takes no time.
        mhz: f64 => Host, Timing, Real(0.0, 1_000_000.0);
        /// What it does in a clock, where a Pentium III does 1.
        work_per_clock: f64 => Host, Timing, Real(0.01, 100.0);
        /// Milliseconds that the program itself needs for a frame, besides the driver's time.
        frame_ms: f64 => Host, Timing, Real(0.0, 100_000.0);
        /// The same in clocks, so that it follows the processor. The two add up.
        frame_clocks: f64 => Host, Timing, Real(0.0, 1e12);
        /// Microseconds that the chip stands idle at a present, while the driver flips buffers.
        present_us: f64 => Host, Timing, Real(0.0, 1_000_000.0);
        /// Clocks for any call to the API, such as `glVertex`.
        call_clocks: f64 => Host, Timing, Real(0.0, 1e9);
        /// Clocks for a `glBegin` and its `glEnd`.
        begin_clocks: f64 => Host, Timing, Real(0.0, 1e9);
        /// Clocks for any other draw.
        draw_clocks: f64 => Host, Timing, Real(0.0, 1e9);
        /// Clocks for each piece of state that differs from the draw before, and for a clear or a transfer.
        state_clocks: f64 => Host, Timing, Real(0.0, 1e9);
        /// Further clocks in Direct3D's runtime for a batch: a draw that follows a change of state.
        batch_clocks: f64 => Host, Timing, Real(0.0, 1e9);
        /// Clocks to copy a byte of vertices or indices to where the card can fetch it.
        copy_clocks: f64 => Host, Timing, Real(0.0, 1e6);
        /// Clocks to convert and send a byte of a texture, a picture or a static buffer.
        upload_clocks: f64 => Host, Timing, Real(0.0, 1e6);
        /// Clocks to transform a vertex for a chip that cannot.
        vertex_clocks: f64 => Host, Timing, Real(0.0, 1e6);
        /// Further clocks for each light on such a vertex.
        light_clocks: f64 => Host, Timing, Real(0.0, 1e6);
        /// Unless 0, the nanoseconds to transform a vertex, in place of `host.vertex_clocks`.
        vertex_ns: f64 => Host, Timing, Real(0.0, 1_000_000.0);
        /// Unless 0, the nanoseconds for each light, in place of `host.light_clocks`.
        light_ns: f64 => Host, Timing, Real(0.0, 1_000_000.0);
    }
}
