//! Long strips of tiny triangles: the case for which vendors quoted their peaks.

use crate::definition::{Painter, Start};
use crate::kit;
use crate::settings::Settings;
use crate::{Definition, Key, Parameter};
use fillrate_stream::{Builder, Command, Draw, Light, Lighting, Primitive, Vertices};

const STRIPS: Parameter = Parameter::count("strips", 200, 1..=10_000, "strips of 500 triangles in a frame");
const SIDE: Parameter = Parameter::number("side", 1.0, 0.0..=64.0, "pixels along the short sides of a triangle");
const LIGHTS: Parameter = Parameter::count("lights", 0, 0..=8, "directional lights");
const RESIDENT: Parameter = Parameter::switch("resident", true, "the vertices lie in a static buffer");

const TRIANGLES_IN_A_STRIP: u32 = 500;
/// A position and a normal.
const VERTEX_BYTES: u64 = 24;

pub(crate) static SCENE: Definition = Definition {
    name: "triangle-rate",
    summary: "Strips of tiny triangles, one vertex each, to load transform, setup and AGP",
    size: (640, 480),
    frames: 2,
    parameters: &[STRIPS, SIDE, LIGHTS, RESIDENT],
    keys: &[Key::adds('l', LIGHTS, 1.0), Key::cycles('r', RESIDENT)],
    start: Start::Whole(start),
};

fn start(settings: &Settings, out: &mut Builder) -> Painter {
    let ((width, height), side, resident) = (settings.size(), settings.number(SIDE), settings.switch(RESIDENT));
    let strip = |row: u32| {
        let top = (row as f32 * side) % height as f32;
        let corners = (0..TRIANGLES_IN_A_STRIP + 2).map(|i| ((i / 2) as f32 * side, top + (i % 2) as f32 * side));
        let tilt = |x: f32| kit::circle(0.2 * x / width as f32);
        let vertices = Vertices::default()
            .with_position(
                corners
                    .clone()
                    .map(|(x, y)| [2.0 * x / width as f32 - 1.0, 1.0 - 2.0 * y / height as f32, 0.5])
                    .collect(),
            )
            .with_normal(corners.map(|(x, _)| [tilt(x).y, 0.0, tilt(x).x]).collect());
        Command::Draw(
            Draw::default().with_primitive(Primitive::TriangleStrip).with_vertices(vertices).with_resident(resident),
        )
    };
    let strips: Vec<_> = (0..settings.count(STRIPS)).map(strip).collect();
    if resident {
        out.push(Command::UploadGeometry(strips.len() as u64 * u64::from(TRIANGLES_IN_A_STRIP + 2) * VERTEX_BYTES));
    }
    let lights = vec![Light::default(); settings.count(LIGHTS) as usize];
    out.push(Command::Lighting((!lights.is_empty()).then(|| Lighting::default().with_lights(lights))));
    out.push(kit::clear_all(kit::BACKDROP));
    Box::new(move |_, out| {
        for strip in &strips {
            out.push(strip.clone());
        }
    })
}
