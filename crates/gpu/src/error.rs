//! Why a chip cannot go on.

/// Why a chip cannot go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A command is past one of the limits.
    #[error(transparent)]
    Limit(#[from] fillrate_frontend::Error),
    /// The chip is impossible, or cannot show a window of this size.
    #[error(transparent)]
    Chip(#[from] fillrate_chip::Error),
    /// A counter depends on colour that was drawn earlier, and [`Options::pictures`](crate::Options::pictures) was off. Start again with it on.
    #[error("the figures of this log depend on its pictures; run it again with pictures on")]
    NeedsPictures,
    /// [`Gpu::with_variants`](crate::Gpu::with_variants) was given no chip, or chips that do not all draw alike.
    #[error("one drawing serves only chips that differ in nothing but cost, and at least one; give each its own Gpu")]
    Variants,
    /// The system would not start the threads.
    #[error("cannot start the drawing threads ({0}); ask for fewer")]
    Threads(String),
}
