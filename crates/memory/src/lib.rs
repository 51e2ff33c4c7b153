//! The memory system of fillrate: layout, caches, channels, DRAM and residency.
//!
//! Blocks of pixels and tiles of texels go in. Their addresses pass through the caches to the controller, which serves
//! them from the DRAM's banks and pages. Bytes and memory clocks come out. Nothing here knows how long a clock is, so
//! one simulation serves a chip at any speed.

mod cache;
mod channel;
mod client;
mod controller;
mod dram;
mod fifo;
mod layout;
mod residency;
mod system;
mod transfer;

pub use cache::{VertexCache, VertexReuse};
pub use controller::BlockBytes;
pub use layout::{Lines, Pattern};
pub use residency::{Overflow, TexturePlace};
pub use system::{Memory, Purpose, TileTraffic};
