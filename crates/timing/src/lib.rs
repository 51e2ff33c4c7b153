//! The timing model of fillrate: from the record of activity to bytes and time.
//!
//! It has two layers. A renderer takes the record through the caches and the DRAM, and cuts it into packets of work
//! that are measured in clocks and bytes. A timeline passes the packets through the queues between the units, at one set
//! of speeds. Chips that differ only in speeds share a renderer, and each has a timeline of its own. A board has a
//! renderer for each of its chips.

mod board;
mod cost;
mod counting;
mod geometry;
mod heat;
mod host;
mod immediate;
mod pipes;
mod queries;
mod rates;
mod renderer;
mod scanout;
mod tiler;
mod timeline;
mod timelines;
mod units;

pub use board::Board;
pub use cost::{DepthForm, DrawCost, DrawKind, FrameCost, HeatMaps, Map};
pub use rates::agp_bytes_per_second;
pub use renderer::{Detail, FrameEnd};
pub use scanout::{DisplayMode, check_display};
