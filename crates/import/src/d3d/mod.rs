//! The fixed-function device that Direct3D 6 to 9 share. Nothing here reads a recorded call.
//!
//! A [`Device`] holds [`settings`] as the program gave them. At each draw, [`pipeline`] turns them into the stream's
//! state, [`vertices`] decodes what the [`layout`] describes, and [`resources`] sends the card what it still lacks.
//!
//! States and formats go by the numbers of Direct3D 8. Another version translates the few that differ.

pub mod block;
pub mod depth_format;
mod device;
pub mod format;
pub mod layout;
pub mod names;
mod pipeline;
pub mod resources;
mod selection;
pub mod settings;
mod swap_chain;
mod vertices;

pub use device::{Batch, ClearValues, Count, Device, Indices, Process, Processing};
pub use swap_chain::{Presentation, SwapChain};
pub use vertices::Stream;

use fillrate_stream::{Color, Rect};

/// The channels of a `D3DCOLOR`.
pub fn color(argb: u32) -> Color {
    let [alpha, red, green, blue] = argb.to_be_bytes();
    [red, green, blue, alpha].map(|byte| f32::from(byte) / 255.0)
}

/// The rectangle between these edges; empty if they are the wrong way round.
pub fn rect([left, top, right, bottom]: [i32; 4]) -> Rect {
    Rect::new(left, top, right.max(left).abs_diff(left), bottom.max(top).abs_diff(top))
}

/// The entry for an enumeration that counts from 1, as most of Direct3D's do.
fn lookup<T: Copy>(table: &[T], value: u32) -> Option<T> {
    table.get(value.checked_sub(1)? as usize).copied()
}
