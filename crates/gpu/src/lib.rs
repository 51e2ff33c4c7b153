//! The units of fillrate wired into a chip, with timing and counters.
//!
//! A [`Gpu`] takes commands one at a time, from a log or from a running emulator, and hands back each [`Frame`] as it ends.

mod cost;
mod engine;
mod frame;
mod gpu;
mod options;
mod threads;

pub use cost::*;
pub use fillrate_frontend::{ColorBits, Error as LimitError};
pub use fillrate_raster::{Fate, ProbedFragment};
pub use fillrate_stream::{Warning, WarningKind};
pub use frame::{Frame, Hashes, Pictures};
pub use gpu::{Error, Gpu};
pub use options::Options;
