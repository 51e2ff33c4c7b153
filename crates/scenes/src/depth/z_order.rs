//! Two polygons that pass through each other: the depth buffer sorts them pixel by pixel.

use crate::definition::{Painter, Start};
use crate::kit::{self, screen};
use crate::settings::Settings;
use crate::{Definition, Key, Parameter};
use fillrate_stream::{Builder, Command, Depth, Primitive};

const FIRST: Parameter = Parameter::choice("first", &["triangle", "square"], "the polygon that is drawn first");
const DEPTH_TEST: Parameter = Parameter::switch("depth_test", true, "without it, the later polygon covers the earlier");

pub(crate) static SCENE: Definition = Definition {
    name: "z-order",
    summary: "Two overlapping polygons: the same picture in either order",
    size: (640, 480),
    frames: 1,
    parameters: &[FIRST, DEPTH_TEST],
    keys: &[Key::cycles('p', FIRST), Key::cycles('t', DEPTH_TEST)],
    start: Start::Whole(start),
};

/// Shares of the width and the height, and depth. The triangle's tip pierces the square.
const TRIANGLE: &[[f32; 3]] = &[[0.06, 0.2, 0.93], [0.14, 0.92, 0.87], [0.95, 0.42, 0.11]];
const SQUARE: &[[f32; 3]] = &[[0.3, 0.12, 0.5], [0.3, 0.84, 0.5], [0.84, 0.84, 0.5], [0.84, 0.12, 0.5]];

fn start(settings: &Settings, out: &mut Builder) -> Painter {
    let (width, height) = settings.size();
    let mut draws = [(TRIANGLE, [1.0, 0.55, 0.15, 1.0]), (SQUARE, [0.2, 0.5, 0.95, 1.0])].map(|(corners, color)| {
        let corners = corners.iter().map(|&[x, y, depth]| [x * width as f32, y * height as f32, depth]);
        screen::flat(Primitive::TriangleFan, corners, color)
    });
    if settings.choice(FIRST) == "square" {
        draws.reverse();
    }
    out.push(Command::Depth(settings.switch(DEPTH_TEST).then(Depth::default)));
    Box::new(move |_, out| {
        out.push(kit::clear_all(kit::BACKDROP));
        for draw in &draws {
            out.push(draw.clone());
        }
    })
}
