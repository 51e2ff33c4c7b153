//! Replays a command stream on a model of a 1998-2001 graphics chip: draws the frames, counts every byte that crosses
//! the memory bus, and estimates the time.
//!
//! Open a [`Log`], load a [`Chip`], and [`Replay`] the one on the other:
//!
//! ```
//! use fillrate::{Chip, Log, Options, Replay, Stats};
//!
//! let log = Log::open("scene:overdraw,layers=4,frames=2")?;
//! let chip = Chip::load("radeon-ddr,memory.mhz=200")?;
//! let mut total = Stats::default();
//! for frame in Replay::new(&log, &chip, &Options::default())? {
//!     total += frame?.stats();
//! }
//! assert_eq!(total.fragments.rasterized, 2 * 4 * 640 * 480);
//! println!("{:.1} frames a second", 2.0 / total.seconds);
//! # Ok::<(), fillrate::Error>(())
//! ```
//!
//! An emulator needs no log. It makes a [`Gpu`], and submits [`stream::Command`]s as its guest issues them:
//!
//! ```
//! use fillrate::stream::{Clear, Command, Present, Window};
//! use fillrate::{Chip, Gpu, Options};
//!
//! let mut gpu = Gpu::new(&Chip::preset("tnt")?, &Options::default())?;
//! gpu.submit(&Command::Window(Window::default()))?;
//! gpu.submit(&Command::Clear(Clear::default().with_color(Some([1.0, 0.0, 0.0, 1.0]))))?;
//! let frame = gpu.submit(&Command::Present(Present::default()))?.expect("a present ends a frame");
//!
//! assert!(frame.stats().bytes.color_clear > 0);
//! assert_eq!(gpu.pictures().expect("there is a window").color[0], [255, 0, 0, 255]);
//! # Ok::<(), fillrate::Error>(())
//! ```
//!
//! Each job of the command line is one call: a [`Benchmark`] replays or compares and explains, a [`Sweep`] varies keys,
//! [`Verify`] checks golden vectors, [`SavedReport::compare`] finds regressions, and a log has [`Log::inspect`],
//! [`Log::convert`] and [`Log::info`].
//!
//! The default feature `cli` builds the command line. A library wants `default-features = false`.

mod benchmark;
mod convert;
mod draw_numbers;
mod drawing;
mod error;
mod feed;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod heap;
mod info;
mod inspect;
mod log;
pub mod mode;
mod observer;
pub mod output;
mod pipe;
mod plan;
mod progress;
mod rating;
mod regression;
mod replay;
mod runner;
mod schedule;
mod selection;
mod sweep;
mod verify;
mod workers;

pub use benchmark::Benchmark;
pub use convert::Converted;
pub use draw_numbers::DrawNumbers;
pub use error::{Error, Result};
pub use feed::Feed;
pub use log::{Commands, Log};
pub use observer::Observer;
pub use regression::SavedReport;
pub use replay::{Replay, Step};
pub use selection::Selection;
pub use sweep::{Shard, Sweep, Vary};
pub use verify::Verify;

pub use fillrate_chip::Chip;
pub use fillrate_gpu::{ColorBits, Frame, Gpu, Hashes, Options, Pictures, Stats, Warning, WarningKind};
pub use fillrate_report::Report;

/// A chip's keys, the presets, and where their constants came from.
pub mod chip {
    pub use fillrate_chip::{
        Accuracy, Agp, Antialiasing, Bound, Cache, Chip, ChipSpec, Codec, Compression, Constant, DEFAULT_PC,
        DEFAULT_PRESET, Definition, Display, Dither, Error, FastClear, Force, ForcedFilter, Fsaa, Geometry, Group,
        HierZ, Host, HyperZ, Key, Memory, OnChipBits, Origin, Pc, Pixel, Preset, Raster, ScanoutFilter, Sli, Texture,
        Tiler, Value,
    };
}

/// What a [`Gpu`] hands back in detail: counters, draws, heat maps and probed fragments.
pub mod gpu {
    pub use fillrate_gpu::{
        AgpBytes, Bytes, Caches, ColorBits, CompressionModes, Counter, Coverage, DepthForm, Dram, DrawCost, DrawKind,
        Drawn, DriverWork, Effort, Error, FastClearWork, Fate, FogDetail, FragmentDetail, Fragments, Frame, FrameCost,
        GeometryWork, Gpu, Hashes, HeatMaps, HierZWork, LastDraw, LimitError, LimitedBy, Lookup, Map, Options,
        Pictures, PipeWork, ProbedFragment, QueryWork, Residency, ShadingDetail, StageDetail, Stats, Texel, TilerWork,
        TransformedVertex, Warning, WarningKind, WriteDetail,
    };
}

/// The parts of each job's result. Those that the command line prints implement `Display`.
pub mod report {
    pub use fillrate_report::regression::Regression;
    pub use fillrate_report::rows::{Format, Row};
    pub use fillrate_report::sweep::{SweepRun, SweepTable};
    pub use fillrate_report::{
        Breakdown, BreakdownStep, CaseResult, DrawInspection, DrawList, Effect, Finding, FrameInspection, FrameReport,
        HyperZRow, HyperZTable, Inspection, KeyChange, LeftOut, LogId, LogInfo, Outcome, Overrides, Phase, Run,
        Sensitivity, Speed, Totals, Verdict, Verification, write_json,
    };
}

/// The commands, and the files that store them.
pub mod stream {
    pub use fillrate_stream::FrameCounter;
    pub use fillrate_stream::commands::*;

    /// Reads and writes `.ron`, `.frlog` and `.jsonl` files.
    pub mod log {
        pub use fillrate_stream::log::{Error, Format, Reader, VERSION, Writer, open};
    }
}

/// What is known of an apitrace recording, and why one cannot be read.
pub mod import {
    pub use fillrate_import::{Api, Container, Error, Summary};
}

/// The built-in scenes and their parameters. [`Log::open`] takes one as `scene:NAME`.
pub mod scenes {
    pub use fillrate_scenes::{Definition, Error, Key, Parameter, Scene, list, open};
}
