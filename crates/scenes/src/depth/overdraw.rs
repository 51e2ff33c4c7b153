//! Stacked layers: what the order of drawing does to a depth buffer's traffic.

use super::{ORDER, arrange, squares};
use crate::definition::{Painter, Start};
use crate::kit::{self, screen};
use crate::settings::Settings;
use crate::{Definition, Key, Parameter};
use fillrate_stream::{BLACK, Builder, Command, Depth, Group, TestBox};

const LAYERS: Parameter = Parameter::count("layers", 8, 1..=256, "screen-filling layers");
const TEXTURED: Parameter = Parameter::switch("textured", true, "each layer has one 256x256 texture");
const BOXES: Parameter = Parameter::switch("boxes", false, "a layer is drawn only if the test of its box passes");

pub(crate) static SCENE: Definition = Definition {
    name: "overdraw",
    summary: "Opaque screen-filling layers: the same picture in any order, at very different costs",
    size: (640, 480),
    frames: 4,
    parameters: &[LAYERS, ORDER, TEXTURED, BOXES],
    keys: &[
        Key::adds('l', LAYERS, 1.0),
        Key::adds('L', LAYERS, -1.0),
        Key::cycles('p', ORDER),
        Key::cycles('t', TEXTURED),
        Key::cycles('u', BOXES),
    ],
    start: Start::Whole(start),
};

/// The layers' colours, nearest first, over and over.
const COLORS: [[f32; 4]; 4] = [[0.3, 0.6, 1.0, 1.0], [1.0, 0.5, 0.2, 1.0], [0.3, 0.8, 0.4, 1.0], [0.9, 0.3, 0.6, 1.0]];

fn start(settings: &Settings, out: &mut Builder) -> Painter {
    let (size, layers, boxes) = (settings.size(), settings.count(LAYERS), settings.switch(BOXES));
    let mut order: Vec<u32> = (0..layers).collect();
    arrange(&mut order, settings.choice(ORDER));
    if settings.switch(TEXTURED) {
        let texture = squares(out);
        out.push(texture);
    }
    out.push(Command::Depth(Some(Depth::default())));
    Box::new(move |_, out| {
        out.push(kit::clear_all(BLACK));
        for &layer in &order {
            let depth = (layer + 1) as f32 / (layers + 1) as f32;
            let draw = screen::layer(size, depth, COLORS[layer as usize % COLORS.len()]);
            if boxes {
                let test = TestBox::default().with_least([-1.0, -1.0, depth]).with_most([1.0, 1.0, depth]);
                out.push(Command::TestBox(test)).push(Command::BeginGroup(Group::default()));
                out.push(draw).push(Command::EndGroup);
            } else {
                out.push(draw);
            }
        }
    })
}
