//! Settings that a draw asks for and does not get.

use super::stages::{mixes_constants, sampled_stages};
use crate::d3d::names::{render, stage};
use crate::d3d::settings::Settings;
use fillrate_stream::WarningKind::{self, Approximate, LostWork};

const SRGB: &str = "sRGB is beyond the period: colours are read and written as they are";

/// Render states that are ignored, each with the value that asks for nothing.
const IGNORED: [(usize, u32, WarningKind, &str); 10] = [
    (render::ANTIALIAS, 0, LostWork, "the render state ANTIALIAS is left out; record with antialiasing turned off"),
    (
        render::TEXTUREPERSPECTIVE,
        1,
        Approximate,
        "textures are corrected for perspective, though the program turns that off",
    ),
    (render::MONOENABLE, 0, Approximate, "MONOENABLE is ignored: lighting stays in colour"),
    (render::ROP2, 13, Approximate, "ROP2 is ignored, as it was by the cards: pixels are copied"),
    (render::PLANEMASK, u32::MAX, Approximate, "PLANEMASK is ignored, as it was by the cards: all bits are written"),
    (render::ZVISIBLE, 0, Approximate, "ZVISIBLE is ignored, as it was by the cards: its triangles are drawn"),
    (render::STIPPLEDALPHA, 0, Approximate, "STIPPLEDALPHA is ignored: alpha is blended"),
    (render::STIPPLEENABLE, 0, Approximate, "STIPPLEENABLE is ignored: polygons are solid"),
    (render::COLORKEYBLENDENABLE, 0, Approximate, "COLORKEYBLENDENABLE is ignored: keyed texels are not blended"),
    (render::SRGBWRITEENABLE, 0, Approximate, SRGB),
];

/// The warnings for a draw with these settings.
pub fn gaps(settings: &Settings) -> impl Iterator<Item = (WarningKind, &'static str)> {
    const ANISOTROPIC: u32 = 3;
    let any_stage = |state, above| sampled_stages(settings).any(|index| settings.stages[index].get(state) > above);
    let others = [
        (
            settings.pixel_shader != 0,
            LostWork,
            "pixel shaders are beyond the period, and the texture stages stand in; record with shaders turned off",
        ),
        (
            settings.render.float(render::PATCHSEGMENTS) > 1.0,
            LostWork,
            "N-patches are beyond the period, and are drawn flat; record with tessellation turned off",
        ),
        (any_stage(stage::MAGFILTER, ANISOTROPIC), Approximate, "cubic texture filters are drawn as bilinear"),
        (any_stage(stage::SRGBTEXTURE, 0), Approximate, SRGB),
        (
            mixes_constants(settings),
            Approximate,
            "a stage reads both TFACTOR and its own constant, and gets the latter",
        ),
    ];
    let ignored = IGNORED.map(|(state, nothing, kind, message)| {
        // Any number but zero turns a switch on.
        let value = if nothing <= 1 { settings.render.get(state).min(1) } else { settings.render.get(state) };
        (value != nothing, kind, message)
    });
    others.into_iter().chain(ignored).filter_map(|(applies, kind, message)| applies.then_some((kind, message)))
}
