//! Streets of houses seen from the ground, none of them culled: deep overdraw, as in the benchmarks for tilers.

use super::arrange;
use crate::definition::{Painter, Start};
use crate::kit::camera::{Camera, Lens, bearing};
use crate::kit::materials::{self, Masonry};
use crate::kit::mesh::{Carry, Mesh};
use crate::kit::noise::{fractal, random};
use crate::kit::patch::Patch;
use crate::kit::{self, paint, ramp};
use crate::settings::Settings;
use crate::{Definition, Key, Parameter};
use fillrate_stream::*;
use glam::{Mat4, Vec2, Vec3, Vec4, vec2, vec3};

const ORDER: Parameter =
    Parameter::choice("order", &["random", "front-to-back", "back-to-front"], "the order in which houses are drawn");
const ROWS: Parameter = Parameter::count("rows", 24, 1..=64, "rows of houses each way");
const TEXTURES: Parameter =
    Parameter::count("textures", 3, 1..=3, "on each surface: its own, grain, and cloud shadows");

pub(crate) static SCENE: Definition = Definition {
    name: "village",
    summary: "Streets of houses with deep overdraw: static geometry, lighting, fog, and trilinear S3TC textures",
    size: (640, 480),
    frames: 24,
    parameters: &[ORDER, ROWS, TEXTURES],
    keys: &[Key::cycles('p', ORDER), Key::adds('t', TEXTURES, -1.0), Key::adds('T', TEXTURES, 1.0)],
    start: Start::Whole(start),
};

const COBBLES: TextureId = TextureId(0);
const WALL: TextureId = TextureId(1);
const ROOF: TextureId = TextureId(2);
const GRAIN: TextureId = TextureId(3);
const HAZE: Color = [0.7, 0.8, 0.92, 1.0];
/// From one house to the next.
const PLOT: f32 = 8.0;
const CARRIED: &[Carry] = &[Carry::Normal, Carry::Color, Carry::Texcoords(1)];

/// Part of the village, in a static vertex buffer.
struct Piece {
    texture: TextureId,
    draw: Command,
}

fn start(settings: &Settings, out: &mut Builder) -> Painter {
    load_textures(out);
    let (size, rows, order) = (settings.size(), settings.count(ROWS), settings.choice(ORDER));
    let textures = settings.count(TEXTURES) as usize;
    let mut piece = |texture, mesh: Mesh| {
        let (upload, draw) = mesh.resident(CARRIED);
        out.push(upload);
        Piece { texture, draw }
    };
    let half = PLOT * rows as f32 / 2.0;
    let field = Patch::new([16, 16], |u, v| vec3(u - 0.5, 0.0, 0.5 - v) * (2.0 * half + 400.0));
    let ground = piece(COBBLES, Mesh::from_iter([field.tiled(4.0)]));
    let houses: Vec<_> = (0..rows * rows)
        .map(|plot| {
            let (across, back) = ((plot % rows) as f32 + 0.5 * (plot / rows % 2) as f32, (plot / rows) as f32);
            let foot = vec3(PLOT * (across + 0.25) - half, 0.0, -PLOT * back);
            let (walls, roof) = house(foot, plot);
            (foot, [piece(WALL, walls), piece(ROOF, roof)])
        })
        .collect();

    let lens = Lens { field: 22.0, depth: 4.0..700.0 };
    let fog = Fog::default().with_color(HAZE).with_curve(FogCurve::Linear(30.0, 200.0));
    let material = Material::default().with_ambient(Reflectance::Primary).with_diffuse(Reflectance::Primary);
    out.push(Command::Materials(Materials::default().with_front(material))).push(Command::Fog(Some(fog)));
    out.push(Command::Depth(Some(Depth::default()))).push(kit::cull_back_faces(true));
    Box::new(move |frame, out| {
        let sway = kit::circle(frame as f32 / 96.0);
        let eye = vec3(9.0 * sway.y, 6.0 + sway.x, 40.0);
        let camera = Camera::new(eye, vec3(-10.0 * sway.y, 4.5, -40.0), &lens, size);
        let sun = Light::default().with_position((camera.view * bearing(50.0, 40.0).extend(0.0)).to_array());
        let lights = vec![sun.with_diffuse([0.8, 0.72, 0.55, 1.0])];
        out.push(kit::clear_all(HAZE));
        out.push(Command::Lighting(Some(
            Lighting::default().with_lights(lights).with_ambient([0.45, 0.48, 0.58, 1.0]),
        )));
        camera.apply(out);
        let mut in_view: Vec<_> = houses.iter().filter(|(foot, _)| camera.may_see(foot.with_y(6.0), 10.0)).collect();
        in_view.sort_by(|a, b| a.0.distance_squared(eye).total_cmp(&b.0.distance_squared(eye)));
        arrange(&mut in_view, order);
        for piece in std::iter::once(&ground).chain(in_view.iter().flat_map(|(_, pieces)| pieces)) {
            out.push(Command::Stages(stages(piece.texture).into_iter().take(textures).collect()));
            out.push(piece.draw.clone());
        }
    })
}

/// A surface's own texture, the grain at a finer scale, and the grain again, cast from above at a vast one.
fn stages(texture: TextureId) -> [Stage; 3] {
    let trilinear = |id| paint::modulate(id, Some(Filter::Linear));
    let finer = Coordinates::default().with_matrix(Some(Matrix(Mat4::from_scale(Vec3::splat(3.0)).to_cols_array_2d())));
    let planes = [[0.004, 0.002, 0.0, 0.0], [0.0, 0.002, 0.004, 0.0]].map(|plane| Some(Generate::Object(plane)));
    let from_above = Coordinates::default().with_generate([planes[0], planes[1], None, None]);
    let grain = |coordinates| trilinear(GRAIN).with_coordinates(coordinates).with_scale([2, 1]);
    [trilinear(texture), grain(finer), grain(from_above)]
}

/// The walls and the roof of a house of two to four storeys, each jutting over the one below.
fn house(foot: Vec3, plot: u32) -> (Mesh, Mesh) {
    const STOREY: f32 = 2.6;
    let luck = |which| random(plot, which, 1);
    let turn = glam::Mat3::from_rotation_y(
        (luck(0) - 0.5) * 0.7 + if luck(1) > 0.5 { std::f32::consts::FRAC_PI_2 } else { 0.0 },
    );
    let placed = |patch: Patch, color: Vec3| patch.rotated(turn).colored(color.extend(1.0)).map(|v| v.position += foot);
    let storeys = 2 + (3.0 * luck(2)) as u32;
    let half = |storey: u32| vec3(2.5, 0.0, 3.0) + vec3(0.2, 0.0, 0.2) * storey as f32;
    let mut walls = Vec::new();
    for storey in 0..storeys {
        let floor = Vec3::Y * STOREY * storey as f32;
        let [sides @ .., _, underside] = Patch::cuboid(floor - half(storey), floor + half(storey).with_y(STOREY));
        walls.extend(sides.map(|side| side.repeated(2.0, 1.0)));
        walls.push(underside.repeated(0.0, 0.0));
    }
    let (eaves, rise) = (half(storeys - 1).with_y(STOREY * storeys as f32), 2.4 + 1.2 * luck(3));
    let mut roof = Vec::new();
    for half_turn in [glam::Mat3::IDENTITY, glam::Mat3::from_diagonal(vec3(-1.0, 1.0, -1.0))] {
        let gable = Patch::new([1, 1], |u, v| eaves * vec3((2.0 * u - 1.0) * (1.0 - v), 1.0, 1.0) + Vec3::Y * rise * v);
        walls.push(gable.tiled(STOREY).rotated(half_turn));
        let (slope, length) = (vec3(-eaves.x, rise, 0.0), Vec3::Z * -(2.0 * eaves.z + 0.8));
        let corner = eaves + Vec3::Z * 0.4 - 0.15 * slope;
        roof.push(Patch::quad(corner + Vec3::Y * 0.1, length, 1.15 * slope).repeated(3.0, 2.0).rotated(half_turn));
        roof.push(Patch::quad(corner + length, -length, 1.15 * slope).rotated(half_turn));
    }
    let chimney = vec3(0.6, eaves.y, 1.0);
    roof.extend(Patch::cuboid(chimney, chimney + vec3(0.7, rise + 0.6, 0.7)).map(|side| side.tiled(1.5)));
    let plaster = vec3(1.0, 0.8 + 0.2 * luck(4), 0.62 + 0.38 * luck(4) * luck(5));
    let tiles = vec3(1.0, 0.55, 0.4).lerp(vec3(0.6, 0.62, 0.7), ramp(0.5, 0.9, luck(6)));
    (
        walls.into_iter().map(|wall| placed(wall, plaster)).collect(),
        roof.into_iter().map(|p| placed(p, tiles)).collect(),
    )
}

fn load_textures(out: &mut Builder) {
    let colors = [vec3(0.42, 0.42, 0.4), vec3(0.64, 0.6, 0.52)];
    let images = [
        (COBBLES, Masonry { side: 256, blocks: [8, 10], stagger: 0.5, colors, wear: 1.0 }.image()),
        (WALL, paint::picture(256, half_timber)),
        (ROOF, materials::shingles(Vec3::splat(0.9))),
        (GRAIN, paint::picture(128, |at| Vec3::splat(0.3 + 0.4 * fractal(at, 8, 1)).extend(1.0))),
    ];
    for (id, image) in images {
        paint::load_mipmapped(out, id, TextureFormat::Dxt1Rgb, image);
    }
}

/// Plaster between beams, round one window.
fn half_timber(at: Vec2) -> Vec4 {
    let (x, window) = ((at.x - 0.5).abs(), ((at - vec2(0.5, 0.42)).abs() - vec2(0.15, 0.2)).max_element());
    let brace = if x > 0.2 { (x - 0.2 - 0.3 * at.y).abs() } else { 1.0 };
    let glazing_bar = if window < 0.0 { 0.018 + x.min((at.y - 0.4).abs()) } else { 1.0 };
    let beam =
        [0.5 - x, at.y - 0.02, 1.0 - at.y, window.abs() + 0.008, brace, glazing_bar].into_iter().fold(1.0, f32::min);
    let infill = if window < 0.0 { vec3(0.12, 0.18, 0.28) * (1.6 - at.y) } else { vec3(0.92, 0.89, 0.82) };
    (vec3(0.27, 0.17, 0.1).lerp(infill, ramp(0.025, 0.033, beam)) * (0.8 + 0.35 * fractal(at, 4, 2))).extend(1.0)
}
