//! The window systems: their functions, and the windows and pbuffers that contexts draw to.

pub mod cgl;
pub mod config;
pub mod drawables;
pub mod egl;
pub mod framebuffer;
pub mod frames;
pub mod glx;
pub mod size;
pub mod system;
pub mod wgl;

use fillrate_stream::Rect;

/// A rectangle that counts rows from the bottom of a window as one that counts from the top.
pub fn flip(rect: Rect, window_height: u32) -> Rect {
    Rect { y: (window_height as i32).saturating_sub(rect.bottom()), ..rect }
}
