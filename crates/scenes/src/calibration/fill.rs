//! 3DMark2000's two fill-rate tests, as far as their details can be guessed.
//!
//! The score is 4 x width x height, divided by the seconds of the last frame.

use super::squares;
use crate::Definition;
use crate::definition::{Painter, Start};
use crate::kit::{self, paint, screen};
use crate::settings::Settings;
use fillrate_stream::{BLACK, Blend, BlendFactor, Builder, Command, Depth, TextureFormat, TextureId};

const LAYERS: [u32; 4] = [0, 1, 2, 3];

pub(crate) static SINGLE: Definition = Definition {
    name: "fill-single",
    summary: "3DMark2000's single-texture fill test: four screen-filling layers in four passes",
    size: (1024, 768),
    frames: 8,
    parameters: &[],
    keys: &[],
    start: Start::Whole(|settings, out| start(1, settings, out)),
};

pub(crate) static MULTI: Definition = Definition {
    name: "fill-multi",
    summary: "3DMark2000's multi-texture fill test: four screen-filling layers in two passes",
    start: Start::Whole(|settings, out| start(2, settings, out)),
    ..SINGLE
};

fn start(layers_in_a_pass: usize, settings: &Settings, out: &mut Builder) -> Painter {
    let size = settings.size();
    for layer in LAYERS {
        paint::load(out, TextureId(layer), TextureFormat::Rgb, squares(layer));
    }
    out.push(kit::clear_all(BLACK));
    out.push(Command::Depth(Some(Depth::default().with_write(false))));
    // Dim enough that the sum of the passes stays below white.
    let brightness = 0.35 * layers_in_a_pass as f32;
    Box::new(move |_, out| {
        for (pass, layers) in LAYERS.chunks(layers_in_a_pass).enumerate() {
            out.push(Command::Blend((pass > 0).then(|| Blend::factors(BlendFactor::One, BlendFactor::One))));
            out.push(Command::Stages(layers.iter().map(|&layer| paint::modulate(TextureId(layer), None)).collect()));
            out.push(screen::layer(size, 0.5, [brightness, brightness, brightness, 1.0]));
        }
    })
}
