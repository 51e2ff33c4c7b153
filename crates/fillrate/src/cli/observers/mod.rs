//! Observers that write pictures, rows and timelines as a run goes.

mod calls;
mod files;
mod png_writer;

pub use calls::CallPictures;
pub use files::{FramePictures, RowFile, TimelineFile};
pub use png_writer::PngWriter;
