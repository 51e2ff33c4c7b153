//! A fade through the stencil buffer.
//!
//! A field of pyramids is drawn into depth alone. A flat polygon then sinks through it, a step each frame, and sets the
//! stencil to one wherever it lies behind a pyramid. What comes next is drawn over the ones.

use super::{blocks, invisibly, only_where, stencil};
use crate::definition::{Painter, Start};
use crate::kit::{materials, paint, screen};
use crate::settings::Settings;
use crate::{Definition, Key, Parameter};
use fillrate_stream::*;
use glam::vec3;

const TO: Parameter = Parameter::choice("to", &["black", "picture"], "what is drawn over the ones");
const CELLS: Parameter = Parameter::count("cells", 8, 1..=64, "pyramids across and down");

pub(crate) static SCENE: Definition = Definition {
    name: "stencil-fade",
    summary: "Depth comparisons fill the stencil with ones and zeros, and black or a picture is drawn over the ones",
    size: (640, 480),
    frames: 16,
    parameters: &[TO, CELLS],
    keys: &[Key::cycles('t', TO), Key::adds('n', CELLS, 1.0), Key::adds('N', CELLS, -1.0)],
    start: Start::Whole(start),
};

fn start(settings: &Settings, out: &mut Builder) -> Painter {
    let (size, steps) = (settings.size(), (settings.frames() - 1).max(1));
    let pyramids = pyramids(size, settings.count(CELLS));
    let (stages, color) = if settings.choice(TO) == "picture" {
        paint::load(
            out,
            TextureId(0),
            TextureFormat::Rgb,
            materials::clouds(vec3(0.3, 0.55, 0.95), vec3(1.0, 1.0, 1.0)),
        );
        (vec![paint::modulate(TextureId(0), None)], WHITE)
    } else {
        (Vec::new(), BLACK)
    };
    Box::new(move |frame, out| {
        blocks::begin_frame(size, out);
        invisibly(out, |out| {
            out.push(Command::Depth(Some(Depth::default().with_compare(Compare::Always)))).push(pyramids.clone());
            out.push(Command::Depth(Some(Depth::default().with_compare(Compare::Greater).with_write(false))));
            out.push(stencil(StencilFace::default().with_reference(1).with_pass(StencilOp::Replace)));
            out.push(screen::layer(size, frame as f32 / steps as f32, WHITE));
        });
        out.push(Command::Depth(None)).push(only_where(1)).push(Command::Stages(stages.clone()));
        out.push(screen::layer(size, 0.0, color));
    })
}

/// Pyramids that point at the eye, farther away towards the right so that the fade sweeps across.
fn pyramids((width, height): (u32, u32), cells: u32) -> Command {
    let vertex = |[x, y, depth]: [f32; 3]| {
        let (x, y) = (x / cells as f32, y / cells as f32);
        [x * width as f32, y * height as f32, depth + 0.45 * x]
    };
    let corners = (0..cells * cells).flat_map(|cell| {
        let (x, y) = ((cell % cells) as f32, (cell / cells) as f32);
        let base = [[x, y], [x, y + 1.0], [x + 1.0, y + 1.0], [x + 1.0, y]].map(|[x, y]| [x, y, 0.54]);
        (0..4).flat_map(move |side| [[x + 0.5, y + 0.5, 0.01], base[side], base[(side + 1) % 4]])
    });
    screen::flat(Primitive::Triangles, corners.map(vertex), WHITE)
}
