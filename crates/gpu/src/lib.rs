//! The units of fillrate wired into a chip, and the scheduler that runs them.
//!
//! A [`Gpu`] takes commands one at a time, from a log or from a running emulator, and hands back each [`Frame`] as it ends.

mod coverage;
mod effort;
mod error;
mod frame;
mod gpu;
mod last_draw;
mod monitor;
mod numbering;
mod options;
mod scheduler;

pub use coverage::Coverage;
pub use effort::Effort;
pub use error::Error;
pub use fillrate_counters::*;
pub use fillrate_frontend::{ColorBits, Error as LimitError};
pub use fillrate_raster::{
    Fate, FogDetail, FragmentDetail, Lookup, ProbedFragment, ShadingDetail, StageDetail, Texel, WriteDetail,
};
pub use fillrate_stream::{Warning, WarningKind};
pub use fillrate_timing::{DepthForm, DrawCost, DrawKind, FrameCost, HeatMaps, Map};
pub use fillrate_transform::TransformedVertex;
pub use frame::{Frame, Hashes, Pictures};
pub use gpu::{Drawn, Gpu};
pub use last_draw::LastDraw;
pub use numbering::Numbering;
pub use options::Options;
