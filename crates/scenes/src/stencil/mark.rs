//! A polygon that draws no colour is compared with the stored depths, and the outcome is kept as flags.

use super::{blocks, invisibly, only_where, stencil};
use crate::definition::{Painter, Start};
use crate::kit::mesh::Mesh;
use crate::kit::patch::Patch;
use crate::kit::screen;
use crate::settings::Settings;
use crate::{Definition, Key, Parameter};
use fillrate_stream::{Blend, Builder, Command, Depth, StencilFace, StencilOp};
use glam::{Vec3, vec3};

const POSITION: Parameter = Parameter::number(
    "position",
    0.9,
    -6.0..=6.0,
    "metres from the middle of the floor to the polygon, towards the eye",
);
const TINT: Parameter = Parameter::switch("tint", true, "a red layer is blended over the flagged pixels");

pub(crate) static SCENE: Definition = Definition {
    name: "stencil-mark",
    summary: "An invisible polygon flags the pixels that lie behind it",
    size: (640, 480),
    frames: 1,
    parameters: &[POSITION, TINT],
    keys: &[Key::adds('p', POSITION, 0.3), Key::adds('P', POSITION, -0.3), Key::cycles('t', TINT)],
    start: Start::Whole(start),
};

fn start(settings: &Settings, _: &mut Builder) -> Painter {
    let (size, tint) = (settings.size(), settings.switch(TINT));
    let pane = Patch::quad(vec3(-2.6, -1.0, settings.number(POSITION)), Vec3::X * 5.2, Vec3::Y * 3.9);
    let pane = Mesh::from_iter([pane]).draw(&[]);
    Box::new(move |_, out| {
        blocks::begin_frame(size, out);
        invisibly(out, |out| {
            out.push(Command::Depth(Some(Depth::default().with_write(false))));
            out.push(stencil(StencilFace::default().with_reference(1).with_pass(StencilOp::Replace)));
            out.push(pane.clone());
        });
        if tint {
            out.push(Command::Depth(None)).push(only_where(1)).push(Command::Blend(Some(Blend::default())));
            out.push(screen::layer(size, 0.0, [1.0, 0.1, 0.3, 0.5]));
        }
    })
}
