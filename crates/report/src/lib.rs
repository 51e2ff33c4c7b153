//! The results of fillrate's jobs, and their tables, JSON, CSV, HTML and pictures.
//!
//! The `fillrate` library fills these types in. Nothing here runs a chip, chooses what to run, or opens a file.

mod breakdown;
pub mod counters;
mod csv;
mod debugger;
mod explanation;
mod figures;
pub mod flat;
mod gallery;
mod html;
mod hyperz;
mod info;
mod json;
mod phase;
pub mod picture;
mod ranking;
pub mod regression;
mod report;
pub mod rows;
mod run;
mod sampling;
mod sensitivity;
mod summary;
pub mod sweep;
mod table;
pub mod timeline;
pub mod units;
mod verdict;
mod verification;

pub use breakdown::{Breakdown, BreakdownStep, KeyChange};
pub use debugger::{
    DrawInspection, DrawList, DrawTexture, DrawValues, FrameInspection, FrameSteps, Inspection, Subject,
};
pub use gallery::{CostliestDraws, Gallery, Shot};
pub use hyperz::{HyperZRow, HyperZTable};
pub use info::LogInfo;
pub use json::write_json;
pub use phase::Phase;
pub use report::{LogId, Overrides, Report};
pub use run::{FrameReport, LeftOut, Run, Speed, Totals};
pub use sensitivity::{Effect, Sensitivity};
pub use table::{Table, printable};
pub use verdict::Verdict;
pub use verification::{CaseResult, Finding, Outcome, Verification};

/// The version of the JSON that is written, and the newest that is read. Members may be added without changing it.
pub const SCHEMA: u64 = 1;
const VERSION: &str = env!("CARGO_PKG_VERSION");
