//! A colour solid of keyed, blended slices: transparent texels still write depth.
//!
//! The chips are spaced evenly in CIELAB, which is close to Munsell's system, and stop where sRGB ends.

use crate::definition::{Painter, Start};
use crate::kit::camera::{Camera, Lens, bearing};
use crate::kit::mesh::{Carry, Mesh};
use crate::kit::patch::Patch;
use crate::kit::{self, circle, paint};
use crate::settings::Settings;
use crate::{Definition, Key, Parameter};
use fillrate_stream::*;
use glam::{Mat3, Vec3, vec3};

const ROTATE: Parameter = Parameter::angle("rotate", 0.0, "degrees round the grey axis");
const ELEVATE: Parameter = Parameter::number("elevate", 15.0, -89.0..=89.0, "degrees above the middle");
const ZOOM: Parameter = Parameter::number("zoom", 1.0, 0.1..=10.0, "magnification");
const KEYED: Parameter = Parameter::switch("keyed", true, "each slice's grey background is made transparent");
const CULL: Parameter = Parameter::switch("cull", false, "back faces are left out");
const ORDER: Parameter = Parameter::choice("order", &["fixed", "sorted"], "by hue, or from back to front");
const ALPHA_TEST: Parameter = Parameter::switch("alpha_test", false, "fragments with an alpha of zero are dropped");
const FILTER: Parameter = Parameter::choice("filter", &["linear", "nearest"], "how the slices are sampled");

pub(crate) static SCENE: Definition = Definition {
    name: "munsell",
    summary: "A colour solid of 20 keyed slices, whose invisible borders write depth and hide the slices behind",
    size: (640, 480),
    frames: 1,
    parameters: &[ROTATE, ELEVATE, ZOOM, KEYED, CULL, ORDER, ALPHA_TEST, FILTER],
    keys: &[
        Key::adds('r', ROTATE, 6.0),
        Key::adds('R', ROTATE, -6.0),
        Key::adds('e', ELEVATE, 5.0),
        Key::adds('E', ELEVATE, -5.0),
        Key::adds('z', ZOOM, 0.1),
        Key::adds('Z', ZOOM, -0.1),
        Key::cycles('t', KEYED),
        Key::cycles('b', CULL),
        Key::cycles('p', ORDER),
        Key::cycles('a', ALPHA_TEST),
    ],
    start: Start::Whole(start),
};

const SLICES: u32 = 20;
/// Texels a side of a slice, and across and down one chip of colour.
const SIDE: u32 = 128;
const CHIP: [u32; 2] = [12, 13];
/// Rows of chips, from light to dark.
const VALUES: u32 = 9;
/// CIELAB chroma from one column of chips to the next.
const CHROMA_STEP: f32 = 10.0;
/// The background of a slice's bitmap, which no chip has.
const KEY: [u8; 4] = [128, 128, 128, 255];

fn start(settings: &Settings, out: &mut Builder) -> Painter {
    // Keyed texels become transparent black, as they do in D3DX.
    let background = if settings.switch(KEYED) { [0; 4] } else { KEY };
    for hue in 0..SLICES {
        paint::load(out, TextureId(hue), TextureFormat::Rgba, slice(hue, background));
    }
    let eye = 6.0 * bearing(settings.number(ROTATE), settings.number(ELEVATE));
    let field = 2.0 * libm::atanf(0.225 / settings.number(ZOOM)).to_degrees();
    Camera::new(eye, Vec3::Y * -0.1, &Lens { field, depth: 3.0..9.0 }, settings.size()).apply(out);

    let outward = |hue: u32| bearing(360.0 * (hue as f32 + 0.5) / SLICES as f32, 0.0);
    let mut hues: Vec<u32> = (0..SLICES).collect();
    if settings.choice(ORDER) == "sorted" {
        hues.sort_by(|&a, &b| outward(a).dot(eye).total_cmp(&outward(b).dot(eye)));
    }
    let filter = if settings.choice(FILTER) == "nearest" { Filter::Nearest } else { Filter::Linear };
    let sampler = Sampler::default().with_magnify(filter).with_minify(filter).with_wrap([Wrap::Edge; 2]);
    out.push(kit::cull_back_faces(settings.switch(CULL)));
    out.push(Command::AlphaTest(settings.switch(ALPHA_TEST).then(AlphaTest::default)));
    out.push(Command::Depth(Some(Depth::default().with_compare(Compare::LessEqual))));
    out.push(Command::Blend(Some(Blend::default())));
    Box::new(move |_, out| {
        out.push(kit::clear_all(kit::BACKDROP));
        for &hue in &hues {
            out.push(Command::Stages(vec![paint::modulate(TextureId(hue), None).with_sampler(sampler.clone())]));
            let quad = Patch::quad(Vec3::NEG_Y, 1.7 * outward(hue), 2.0 * Vec3::Y);
            out.push(Mesh::from_iter([quad]).draw(&[Carry::Texcoords(1)]));
        }
    })
}

/// The chips of one hue, with the grey axis on the left.
fn slice(hue: u32, background: [u8; 4]) -> Image {
    let top = (SIDE - VALUES * CHIP[1]) / 2;
    let row_of_chips = |row: u32| -> Vec<[u8; 4]> {
        let chip = |column| srgb(10.0 * (VALUES - row) as f32, CHROMA_STEP * column as f32, hue as f32 / SLICES as f32);
        (0..SIDE / CHIP[0]).map_while(chip).collect()
    };
    let chips: Vec<_> = (0..VALUES).map(row_of_chips).collect();
    Image::from_fn(SIDE, SIDE, |x, y| {
        let row = y.checked_sub(top).and_then(|y| chips.get((y / CHIP[1]) as usize));
        row.and_then(|row| row.get((x / CHIP[0]) as usize)).copied().unwrap_or(background)
    })
}

/// The colour of a CIELAB lightness, chroma and hue (in turns) under D65, if a monitor can nearly show it.
fn srgb(lightness: f32, chroma: f32, hue: f32) -> Option<[u8; 4]> {
    const WHITE_POINT: Vec3 = vec3(0.9505, 1.0, 1.089);
    const XYZ_TO_RGB: Mat3 =
        Mat3::from_cols(vec3(3.2406, -0.9689, 0.0557), vec3(-1.5372, 1.8758, -0.204), vec3(-0.4986, 0.0415, 1.057));
    let opponents = circle(hue) * chroma;
    let roots = (lightness + 16.0) / 116.0 + vec3(opponents.x / 500.0, 0.0, -opponents.y / 200.0);
    let xyz =
        roots.map(|root| if root > 6.0 / 29.0 { root * root * root } else { (root - 4.0 / 29.0) * 108.0 / 841.0 });
    let linear = XYZ_TO_RGB * (xyz * WHITE_POINT);
    let encode = |c: f32| if c > 0.003_130_8 { 1.055 * libm::powf(c, 1.0 / 2.4) - 0.055 } else { 12.92 * c };
    let shown = linear.min_element() > -0.15 * xyz.y && linear.max_element() < 1.1;
    shown.then(|| paint::bytes(linear.map(encode).extend(1.0)))
}
