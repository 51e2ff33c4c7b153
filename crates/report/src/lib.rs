//! Tables, JSON, CSV, HTML and golden vectors for fillrate. Nothing here knows how a unit of the chip works.
//!
//! This crate serves the `fillrate` command line. Its files are stable; its Rust interface is not meant for other uses.

mod breakdown;
pub mod counters;
mod csv;
mod explanation;
mod figures;
mod flat;
pub mod golden;
pub mod html;
mod hyperz;
mod info;
mod inspection;
mod json;
pub mod output;
mod phase;
pub mod picture;
pub mod regression;
mod report;
pub mod rows;
mod run;
mod summary;
pub mod sweep;
mod table;
pub mod timeline;
pub mod units;

pub use breakdown::{Breakdown, BreakdownStep, KeyChange};
pub use hyperz::{HyperZRow, HyperZTable};
pub use info::LogInfo;
pub use inspection::Inspection;
pub use json::write_json;
pub use phase::Phase;
pub use report::{LogId, Overrides, Report};
pub use run::{FrameReport, LeftOut, Run, Speed, Totals};
pub use table::{Table, printable};

/// The version of the JSON that is written, and the newest that is read. Members may be added without changing it.
pub const SCHEMA: u64 = 1;
const VERSION: &str = env!("CARGO_PKG_VERSION");
