//! Why a call has no effect.

use super::enums::{GL_FIXED, GL_HALF_FLOAT};
use crate::error::{Limit, Problem, Result};
use crate::sink::Sink;
use fillrate_stream::WarningKind;

pub type GlResult<T = ()> = std::result::Result<T, GlError>;

#[derive(Debug)]
pub enum GlError {
    /// OpenGL raises an error and does nothing.
    Rejected,
    /// An enumerated value that does not belong there, or that comes from an extension that is not known here.
    Enum(u32),
    /// The call needs something that is not replayed.
    Unsupported(Feature),
    /// The recording lacks data that the call reads.
    MissingData,
    /// A draw asks for more than a limit allows, as it does when a count has wrapped below zero.
    Oversized(Limit),
    /// A display list stands for a glyph of the window system, which is not in the recording.
    MissingGlyph,
    /// The import cannot go on.
    Fatal(Box<Problem>),
}

/// Something that is not replayed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    Shaders,
    RegisterCombiners,
    Framebuffers,
    SampleCoverage,
    Accumulation,
    VolumeTextures,
    DepthTextures,
    LaterTextureFormats,
    LargeImages,
    Imaging,
    DepthBounds,
    VertexBlend,
    ScaledDepthCopy,
    PbufferTextures,
    ClientArrayElement,
    ColorIndex,
    FurtherBuffers,
    LaterVertexFormats,
    UnknownFunction,
}

impl Feature {
    /// Marks the frame as unsound.
    pub fn report(self, function: &str, sink: &mut Sink) {
        const OLDER_RENDERER: &str = "choose the program's oldest renderer in its settings";
        const TURN_OFF: &str = "turn that off in the program's settings";
        let (what, remedy) = match self {
            Self::Shaders => ("shaders", OLDER_RENDERER),
            Self::RegisterCombiners => ("register combiners or texture shaders", OLDER_RENDERER),
            Self::Framebuffers => ("frame buffer objects", OLDER_RENDERER),
            Self::SampleCoverage => ("sample coverage", TURN_OFF),
            Self::Accumulation => ("the accumulation buffer", TURN_OFF),
            Self::VolumeTextures => ("3D textures", TURN_OFF),
            Self::DepthTextures => ("depth textures", OLDER_RENDERER),
            Self::LaterTextureFormats => ("a texture format from after OpenGL 1.5", OLDER_RENDERER),
            Self::LargeImages => ("an image of more than 4096 pixels a side", "choose a lower detail in the program"),
            Self::Imaging => ("the imaging subset", TURN_OFF),
            Self::DepthBounds => ("the depth bounds test", OLDER_RENDERER),
            Self::VertexBlend => ("ARB_vertex_blend", TURN_OFF),
            Self::ScaledDepthCopy => ("a scale or bias on copied depth", TURN_OFF),
            Self::PbufferTextures => ("a pbuffer as a texture", TURN_OFF),
            Self::ClientArrayElement => ("glArrayElement on its own memory", "have it use glDrawElements"),
            Self::ColorIndex => ("a colour-index window", "choose true colour in the program's settings"),
            Self::FurtherBuffers => ("stereo or auxiliary buffers", TURN_OFF),
            Self::LaterVertexFormats => ("a vertex format from after OpenGL 1.5", OLDER_RENDERER),
            Self::UnknownFunction => (function, OLDER_RENDERER),
        };
        sink.unsound(format!("the program uses {what}, which fillrate cannot replay; {remedy}"));
    }
}

impl GlError {
    #[cold]
    pub fn report(self, function: &str, sink: &mut Sink) -> Result<()> {
        /// Nearly all extensions take their numbers from here up, so a lower one that is out of place is the program's mistake.
        const EXTENSIONS: u32 = 0x8000;
        let is_mistake = |value| value < EXTENSIONS && !matches!(value, GL_HALF_FLOAT | GL_FIXED);
        match self {
            Self::Enum(value) if is_mistake(value) => tracing::debug!(function, value, "OpenGL rejects the value"),
            Self::Rejected => tracing::debug!(function, "OpenGL rejects the call"),
            Self::Enum(value) => sink.notice(
                WarningKind::Approximate,
                format!("{function} is ignored: OpenGL 1.5 does not take {value:#x} there"),
            ),
            Self::Unsupported(feature) => feature.report(function, sink),
            Self::MissingData => sink.unsound(format!("{function} is skipped: the recording lacks data that it reads")),
            Self::Oversized(Limit { most, what }) => {
                sink.unsound(format!("{function} is skipped: it goes past the limit of {most} {what}"));
            }
            Self::MissingGlyph => sink.unsound("text is missing: apitrace did not record the glyphs of its font"),
            Self::Fatal(problem) => return Err(problem),
        }
        Ok(())
    }
}

impl From<Box<Problem>> for GlError {
    fn from(problem: Box<Problem>) -> Self {
        Self::Fatal(problem)
    }
}

impl From<Feature> for GlError {
    fn from(feature: Feature) -> Self {
        Self::Unsupported(feature)
    }
}

/// Rejects the call unless `valid`.
#[inline]
pub fn require(valid: bool) -> GlResult {
    if valid { Ok(()) } else { Err(GlError::Rejected) }
}
