//! The units of fillrate wired into a chip, and the scheduler that runs them.
//!
//! A [`Gpu`] takes commands one at a time, from a log or from a running emulator, and hands back each [`Frame`] as it ends.

mod error;
mod frame;
mod gpu;
mod options;
mod scheduler;

pub use error::Error;
pub use fillrate_counters::*;
pub use fillrate_frontend::{ColorBits, Error as LimitError};
pub use fillrate_raster::{Fate, ProbedFragment};
pub use fillrate_stream::{Warning, WarningKind};
pub use fillrate_timing::{DepthForm, DrawCost, DrawKind, FrameCost, HeatMaps, Map};
pub use frame::{Frame, Hashes, Pictures};
pub use gpu::Gpu;
pub use options::Options;
