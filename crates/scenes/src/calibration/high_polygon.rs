//! 3DMark2000's High Polygon Count test: 30 lit tori of 5000 triangles. Its score is triangles a second.
//!
//! The counts are published. The layout, and that the lights are point lights with highlights, are assumed.

use crate::definition::{Painter, Start};
use crate::kit::camera::{Camera, Lens};
use crate::kit::mesh::{Carry, Mesh};
use crate::kit::{self, circle, patch::Patch};
use crate::settings::Settings;
use crate::{Definition, Key, Parameter};
use fillrate_stream::{
    Builder, Command, Depth, Fill, Light, Lighting, Material, Materials, Polygons, Reflectance, WHITE,
};
use glam::{Mat4, Vec3, vec3};
use std::f32::consts::TAU;

const LIGHTS: Parameter = Parameter::count("lights", 1, 0..=8, "point lights");

/// Tori across and up.
const GRID: [u32; 2] = [6, 5];
/// Each cell is two triangles.
const CELLS: [u32; 2] = [50, 50];

pub(crate) static SCENE: Definition = Definition {
    name: "high-polygon",
    summary: "3DMark2000's polygon test: 30 lit tori, 150,000 triangles a frame",
    size: (1024, 768),
    frames: 4,
    parameters: &[LIGHTS],
    keys: &[Key::adds('l', LIGHTS, 1.0)],
    start: Start::Whole(start),
};

fn start(settings: &Settings, out: &mut Builder) -> Painter {
    let torus = Patch::new(CELLS, |u, v| {
        let (ring, tube) = (circle(u), circle(v) * 0.11);
        vec3(ring.y * (0.3 + tube.x), tube.y, ring.x * (0.3 + tube.x))
    });
    let (upload, draw) = Mesh::from_iter([torus]).resident(&[Carry::Normal]);
    let camera = Camera::new(Vec3::Z * 7.0, Vec3::ZERO, &Lens { field: 45.0, depth: 4.0..10.0 }, settings.size());
    camera.apply(out);
    out.push(upload);
    out.push(Command::Depth(Some(Depth::default())));
    out.push(Command::Polygons(Polygons::default().with_back(Fill::Culled)));
    let glossy = Material::default().with_specular(Reflectance::Fixed(WHITE)).with_shininess(24.0);
    out.push(Command::Materials(Materials::default().with_front(glossy)));
    let count = settings.count(LIGHTS);
    let lights = (0..count).map(|index| light(index as f32 / count as f32, 1.0 / (count as f32).sqrt()));
    out.push(Command::Lighting((count > 0).then(|| Lighting::default().with_lights(lights.collect()))));
    Box::new(move |frame, out| {
        out.push(kit::clear_all(kit::BACKDROP));
        for index in 0..GRID[0] * GRID[1] {
            let place = vec3((index % GRID[0]) as f32 - 2.5, (index / GRID[0]) as f32 - 2.0, 0.0);
            let turn = TAU * (index as f32 / 11.0 + frame as f32 / 120.0);
            camera.place(
                Mat4::from_translation(place) * Mat4::from_rotation_z(turn / 2.0) * Mat4::from_rotation_x(turn),
                out,
            );
            out.push(draw.clone());
        }
    })
}

/// The light that stands so many turns round the eye. Its hue goes round with it.
fn light(turns: f32, strength: f32) -> Light {
    let [red, green, blue] = [0.0, 1.0, 2.0].map(|third| strength * (0.6 + 0.4 * circle(turns + third / 3.0).x));
    let (place, color) = (circle(turns + 0.125) * 4.0, [red, green, blue, 1.0]);
    Light::default().with_position([place.x, place.y, -2.0, 1.0]).with_diffuse(color).with_specular(color)
}
