//! A fence that hides nearly everything, and yet no whole block.
//!
//! Hierarchical Z knows only the farthest depth of a block, so one open pixel lets all 64 through.

use super::squares;
use crate::definition::{Painter, Start};
use crate::kit::{self, screen};
use crate::settings::Settings;
use crate::{Definition, Key, Parameter};
use fillrate_stream::{Builder, Command, Depth, Primitive};

const SPACING: Parameter = Parameter::count("spacing", 8, 2..=256, "pixels from one hole to the next, both ways");
const HOLES: Parameter = Parameter::switch("holes", true, "pickets and rails leave holes of one pixel");
const LAYERS: Parameter = Parameter::count("layers", 8, 1..=256, "textured layers behind the fence, farthest first");

pub(crate) static SCENE: Definition = Definition {
    name: "picket-fence",
    summary: "One far pixel in every block: the worst case of hierarchical Z, where early Z wins",
    size: (640, 480),
    frames: 4,
    parameters: &[SPACING, HOLES, LAYERS],
    keys: &[Key::adds('s', SPACING, 4.0), Key::adds('S', SPACING, -4.0), Key::cycles('o', HOLES)],
    start: Start::Whole(start),
};

fn start(settings: &Settings, out: &mut Builder) -> Painter {
    let (size, spacing, layers) = (settings.size(), settings.count(SPACING), settings.count(LAYERS));
    let breadth = (spacing - u32::from(settings.switch(HOLES))) as f32;
    let bars = |across: u32, length: u32| {
        (0..across).step_by(spacing as usize).map(|edge| edge as f32).flat_map(move |edge| {
            [[edge, 0.0], [edge, length as f32], [edge + breadth, length as f32], [edge + breadth, 0.0]]
        })
    };
    let pickets =
        screen::flat(Primitive::Quads, bars(size.0, size.1).map(|[x, y]| [x, y, 0.1]), [0.5, 0.36, 0.22, 1.0]);
    let rails = screen::flat(Primitive::Quads, bars(size.1, size.0).map(|[y, x]| [x, y, 0.2]), [0.3, 0.2, 0.12, 1.0]);
    let texture = squares(out);
    out.push(Command::Depth(Some(Depth::default())));
    Box::new(move |_, out| {
        out.push(kit::clear_all(kit::BACKDROP)).push(Command::Stages(Vec::new()));
        out.push(pickets.clone()).push(rails.clone()).push(texture.clone());
        for layer in 0..layers {
            out.push(screen::layer(size, 0.9 - 0.5 * layer as f32 / layers as f32, [1.0, 1.0, 0.7, 1.0]));
        }
    })
}
