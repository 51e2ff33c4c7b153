//! A walk through a lightmapped level, drawn as a shooter of 1999 would draw it.
//!
//! Only depth is cleared. The sky comes first, then the surfaces in view, batched by material and nearest first within
//! each, then the models, and last whatever is blended.

mod effects;
mod level;
mod lightmap;
mod sky;
mod textures;

use crate::definition::{Painter, Start};
use crate::kit::camera::{Camera, Lens};
use crate::kit::mesh::{Carry, Mesh};
use crate::kit::{self, paint};
use crate::settings::Settings;
use crate::{Definition, Key, Parameter};
use effects::Effects;
use fillrate_stream::*;
use glam::{Vec3, vec3};
use level::{Face, Level};
use textures::{LIGHTMAP, Skin};

const FILTER: Parameter = Parameter::choice("filter", &["bilinear", "trilinear"], "how textures are filtered");
const MULTITEXTURE: Parameter =
    Parameter::switch("multitexture", true, "lightmaps are a second texture, and not a second pass");
const START: Parameter = Parameter::count("start", 0, 0..=1_000_000, "frames of the walk to skip; a lap is 240");

pub(crate) static SCENE: Definition = Definition {
    name: "arena",
    summary: "A walk through a lightmapped castle yard, drawn as a shooter of 1999 would draw it",
    size: (640, 480),
    frames: 60,
    parameters: &[FILTER, MULTITEXTURE, START],
    keys: &[Key::cycles('f', FILTER), Key::cycles('m', MULTITEXTURE)],
    start: Start::Whole(start),
};

const FRAMES_A_LAP: u32 = 240;
const LENS: Lens = Lens { field: 68.0, depth: 0.25..120.0 };

/// Places on the walk, equally far apart in time: round the yard, through an arch, along the cloister and out again.
const WALK: [Vec3; 12] = [
    vec3(2.2, 2.3, 8.7),
    vec3(7.6, 1.9, 7.2),
    vec3(8.2, 1.7, 2.5),
    vec3(7.8, 1.7, -2.5),
    vec3(7.4, 1.7, -7.4),
    vec3(1.5, 1.7, -7.6),
    vec3(-5.0, 1.7, -7.8),
    vec3(-8.4, 1.7, -4.6),
    vec3(-12.6, 1.7, -2.8),
    vec3(-12.8, 1.7, 2.6),
    vec3(-8.4, 1.7, 4.6),
    vec3(-3.5, 1.9, 8.2),
];

fn start(settings: &Settings, out: &mut Builder) -> Painter {
    let mut level = level::build();
    textures::load(lightmap::bake(&mut level), out);
    let world = World {
        multitexture: settings.switch(MULTITEXTURE),
        mipmap: if settings.choice(FILTER) == "trilinear" { Filter::Linear } else { Filter::Nearest },
    };
    let effects = Effects::new(&level);
    let (size, skipped) = (settings.size(), settings.count(START));
    Box::new(move |frame, out| {
        let lap = ((frame + skipped) % FRAMES_A_LAP) as f32 / FRAMES_A_LAP as f32;
        let camera = Camera::new(walk(lap), vec3(0.0, 3.9, 0.0) + 0.22 * walk(lap + 0.25).with_y(0.0), &LENS, size);
        out.push(Command::Clear(Clear::default().with_depth(Some(1.0)).with_stencil(Some(0))));
        camera.apply(out);
        sky::draw(&camera, lap, out);
        world.draw(&level, &camera, out);
        effects.draw(&camera, lap, out);
    })
}

/// The point so many laps along the Catmull-Rom spline through [`WALK`].
fn walk(laps: f32) -> Vec3 {
    let along = laps * WALK.len() as f32;
    let [a, b, c, d] = std::array::from_fn(|i| WALK[(along as usize + WALK.len() + i - 1) % WALK.len()]);
    let t = along.fract();
    b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
}

/// How the level's own surfaces are drawn.
struct World {
    multitexture: bool,
    mipmap: Filter,
}

impl World {
    fn draw(&self, level: &Level, camera: &Camera, out: &mut Builder) {
        let mut faces: Vec<&Face> =
            level.faces.iter().filter(|face| camera.may_see(face.centre, face.radius)).collect();
        let distance = |face: &Face| face.centre.distance_squared(camera.eye);
        faces.sort_by(|a, b| a.skin.cmp(&b.skin).then(distance(a).total_cmp(&distance(b))));
        for batch in faces.chunk_by(|a, b| a.skin == b.skin) {
            self.draw_batch(batch[0].skin, &batch.iter().map(|face| &face.patch).collect(), out);
        }
        out.push(Command::AlphaTest(None));
    }

    fn draw_batch(&self, skin: Skin, mesh: &Mesh, out: &mut Builder) {
        let draw = mesh.draw(&[Carry::Texcoords(2)]);
        let base = paint::modulate(skin.texture(), Some(self.mipmap));
        let light = paint::modulate(LIGHTMAP, None).with_coordinates(Coordinates::default().with_set(1));
        out.push(kit::cull_back_faces(!skin.is_cut_out()));
        out.push(Command::AlphaTest(skin.is_cut_out().then(|| AlphaTest::default().with_reference(128))));
        out.push(Command::Depth(Some(Depth::default().with_compare(Compare::LessEqual))));
        out.push(Command::Blend(None));
        // Either way the product is doubled, so that light can brighten a texture as well as darken it.
        if self.multitexture {
            out.push(Command::Stages(vec![base, light.with_scale([2, 1])])).push(draw);
        } else {
            out.push(Command::Stages(vec![base])).push(draw.clone());
            out.push(Command::Depth(Some(Depth::default().with_compare(Compare::Equal).with_write(false))));
            out.push(Command::Blend(Some(Blend::factors(BlendFactor::Destination, BlendFactor::Source))));
            out.push(Command::Stages(vec![light])).push(draw);
        }
    }
}
