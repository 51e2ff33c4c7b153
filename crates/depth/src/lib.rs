//! The Z, stencil and HyperZ units of fillrate.
//!
//! Each unit works on one block of 8x8 pixels at a time. [`DepthBuffer`] decides, in command order, what each clear and
//! draw may use; [`DepthBand`]s then carry that out side by side.

mod buffer;
pub mod hyperz;
pub mod stencil;
pub mod z;

pub use buffer::{ClearPlan, DepthBand, DepthBuffer, DrawPlan};

/// Where the stencil value lies in a depth word.
pub const STENCIL_SHIFT: u32 = 24;
/// The bits of a word that hold depth.
pub const DEPTH_BITS: u32 = (1 << STENCIL_SHIFT) - 1;
