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
//! The default feature `cli` builds the command line. A library wants `default-features = false`.

mod benchmark;
mod convert;
mod drawing;
mod error;
mod feed;
mod info;
mod inspect;
mod log;
mod observer;
mod progress;
mod rating;
mod replay;
mod runner;
mod selection;
mod sweep;

pub use benchmark::Benchmark;
pub use convert::Converted;
pub use error::{Error, Result};
pub use feed::Feed;
pub use log::{Commands, Log};
pub use observer::Observer;
pub use replay::{Replay, Step};
pub use selection::Selection;
pub use sweep::{Shard, Sweep, Vary};

pub use fillrate_chip::Chip;
pub use fillrate_gpu::{ColorBits, Frame, Gpu, Hashes, Options, Pictures, Stats, Warning, WarningKind};
pub use fillrate_report::Report;

/// A chip's keys, the presets, and where their constants came from.
pub use fillrate_chip as chip;
/// What a [`Gpu`] hands back in detail: counters, draws, heat maps and probed fragments.
pub use fillrate_gpu as gpu;
/// The commands, and the files that store them.
pub use fillrate_stream as stream;

/// What is known of an apitrace recording, and why one cannot be read.
pub mod import {
    pub use fillrate_import::{Api, Container, Error, Summary};
}

/// Why a built-in scene cannot be started.
pub mod scenes {
    pub use fillrate_scenes::Error;
}
