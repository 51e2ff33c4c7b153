//! The driver of fillrate: commands in, jobs out.
//!
//! [`Frontend`] checks each command, keeps the state and the table of resources, and does what a driver of the time did
//! where the chip lacks a feature. What is left to do becomes [`Job`]s, with every name looked up and every size the
//! chip's own. It holds no pixel.

mod context;
mod draws;
mod driver;
mod fallback;
mod job;
mod limits;
mod panel;
mod queries;
mod query_state;
mod resource;
mod samples;
mod state_changes;
mod surfaces;
mod texture_format;
mod textures;
mod transfers;

pub use context::{Binding, Context, MipMode};
pub use driver::Frontend;
pub use job::{Blit, BlitSource, BlitTarget, ClearJob, DrawJob, Job, PixelRect, Shape, SurfaceRead};
pub use limits::Error;
pub use resource::{ColorBits, LevelInfo, Overrides, SurfaceInfo};
pub use samples::Samples;
