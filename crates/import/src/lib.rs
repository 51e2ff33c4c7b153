//! Turns apitrace recordings of OpenGL, DirectDraw and Direct3D 6 to 9 into fillrate commands.
//!
//! `apitrace` turns a file's bytes into calls. An importer for the recording's API follows that API's state, and turns
//! its conventions into those of [`fillrate_stream`]. Nothing here knows a chip.
//!
//! ```no_run
//! for command in fillrate_import::open("game.trace", &Default::default())? {
//!     println!("{:?}", command?);
//! }
//! # Ok::<(), fillrate_import::Error>(())
//! ```

mod api;
mod apitrace;
mod budget;
mod com;
mod d3d;
mod d3d8;
mod d3d9;
mod ddraw;
mod error;
mod gl;
mod regions;
mod sink;
#[cfg(test)]
mod testing;
mod texels;
mod trace;

pub use api::Api;
pub use apitrace::Container;
pub use error::Error;
pub use trace::{Options, Summary, Trace, open};
