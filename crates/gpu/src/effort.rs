//! How much of its work a frame is given.

/// How much of its work a frame is given: see [`Gpu::set_effort`](crate::Gpu::set_effort).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// It is drawn and costed.
    #[default]
    Full,
    /// It is drawn, for the sake of later frames, but not costed: its [`costs`](crate::Frame::costs) mean nothing.
    Draw,
    /// Only its state, its resources and their places in video memory are followed. Its costs mean nothing either.
    Skip,
}
