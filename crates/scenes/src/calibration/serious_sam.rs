//! The fill-rate test of the Serious Engine.
//!
//! Its rate is width x height, divided by the time of a frame of three quads less that of a frame of two. So the clear
//! and the present cancel.

use super::squares;
use crate::definition::{Painter, Start};
use crate::kit::{self, paint, screen};
use crate::settings::Settings;
use crate::{Definition, Key, Parameter};
use fillrate_stream::{BLACK, Blend, Builder, Command, Compare, Depth, Filter, TextureFormat, TextureId};

const MODES: &[&str] = &["plain", "texture", "depth", "blend", "multitexture"];
const MODE: Parameter = Parameter::choice("mode", MODES, "each mode adds its feature to those before it");
const QUADS: Parameter = Parameter::count("quads", 3, 1..=256, "screen-filling quads");

pub(crate) static SCENE: Definition = Definition {
    name: "fill-sam",
    summary: "Serious Sam's fill test: screen-filling quads at one depth, in five modes",
    size: (1024, 768),
    frames: 2,
    parameters: &[MODE, QUADS],
    keys: &[Key::cycles('m', MODE)],
    start: Start::Whole(start),
};

fn start(settings: &Settings, out: &mut Builder) -> Painter {
    let (size, quads, mode) = (settings.size(), settings.count(QUADS), settings.choice(MODE));
    let has = |feature| MODES.iter().skip_while(|&&mode| mode != feature).any(|&later| later == mode);
    let stages = (0..u32::from(has("texture")) + u32::from(has("multitexture"))).map(|layer| {
        paint::load_mipmapped(out, TextureId(layer), TextureFormat::Rgb, squares(layer));
        paint::modulate(TextureId(layer), Some(Filter::Nearest))
    });
    let stages = stages.collect();
    out.push(Command::Stages(stages));
    out.push(Command::Depth(has("depth").then(|| Depth::default().with_compare(Compare::LessEqual))));
    out.push(Command::Blend(has("blend").then(Blend::default)));
    Box::new(move |_, out| {
        out.push(kit::clear_all(BLACK));
        for _ in 0..quads {
            out.push(screen::layer(size, 0.5, [1.0, 0.9, 0.8, 0.5]));
        }
    })
}
