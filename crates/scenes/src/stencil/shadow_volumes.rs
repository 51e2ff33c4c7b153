//! Shadows from counting, in the stencil buffer, the faces of shadow volumes in front of or behind each pixel.

use super::{blocks, invisibly, only_where, stencil};
use crate::definition::{Painter, Start};
use crate::kit;
use crate::kit::camera::{Camera, bearing};
use crate::kit::patch::Patch;
use crate::settings::Settings;
use crate::{Definition, Key, Parameter};
use fillrate_stream::*;
use glam::{Vec3, vec3};

const METHOD: Parameter =
    Parameter::choice("method", &["z-pass", "z-fail"], "count the faces in front of each pixel, or those behind it");
const INSIDE: Parameter = Parameter::switch("inside", false, "the eye stays in a shadow, where z-pass goes wrong");

pub(crate) static SCENE: Definition = Definition {
    name: "shadow-volumes",
    summary: "Stencil shadows from a circling lamp, by the z-pass or the z-fail method",
    size: (640, 480),
    frames: 24,
    parameters: &[METHOD, INSIDE],
    keys: &[Key::cycles('m', METHOD), Key::cycles('i', INSIDE)],
    start: Start::Whole(start),
};

/// How far volumes reach. They must end before the far plane, or z-fail would miss their caps.
const REACH: f32 = 25.0;
/// The middle of the lintel, in whose shadow the eye can stand.
const LINTEL: Vec3 = vec3(-0.2, 2.7, -1.0);

fn start(settings: &Settings, _: &mut Builder) -> Painter {
    let (size, z_fail, inside) = (settings.size(), settings.choice(METHOD) == "z-fail", settings.switch(INSIDE));
    let blocks: Vec<_> = blocks::faces().collect();
    // Either way the increments come first, since the count stops at zero.
    let count = StencilFace::default();
    let passes = if z_fail {
        [
            (Side::Back, count.with_depth_fail(StencilOp::Increment)),
            (Side::Front, count.with_depth_fail(StencilOp::Decrement)),
        ]
    } else {
        [(Side::Front, count.with_pass(StencilOp::Increment)), (Side::Back, count.with_pass(StencilOp::Decrement))]
    };
    Box::new(move |frame, out| {
        let lamp = 14.0 * bearing(3.0 * (frame % 120) as f32 - 130.0, if inside { 20.0 } else { 42.0 });
        let eye = if inside { LINTEL + 7.5 * (LINTEL - lamp).normalize() } else { blocks::EYE };
        let camera = Camera::new(eye, blocks::TARGET, &blocks::LENS, size);
        let quads = blocks.iter().flat_map(|block| volume(block, lamp, z_fail));
        let vertices = Vertices::default().with_position(quads.flatten().map(|corner| corner.to_array()).collect());
        let volumes = Command::Draw(Draw::default().with_primitive(Primitive::Quads).with_vertices(vertices));

        out.push(kit::clear_all(kit::BACKDROP))
            .push(Command::Stencil(None))
            .push(Command::Depth(Some(Depth::default())));
        blocks::draw(&camera, None, out);
        out.push(Command::Depth(Some(Depth::default().with_write(false))));
        invisibly(out, |out| {
            for (side, count) in passes {
                out.push(side.alone()).push(stencil(count)).push(volumes.clone());
            }
        });
        out.push(Command::Depth(Some(Depth::default().with_compare(Compare::Equal).with_write(false))));
        out.push(only_where(0));
        blocks::draw(&camera, Some(lamp), out);
    })
}

#[derive(Clone, Copy)]
enum Side {
    Front,
    Back,
}

impl Side {
    /// Culls the other side.
    fn alone(self) -> Command {
        Command::Polygons(match self {
            Self::Front => Polygons::default().with_back(Fill::Culled),
            Self::Back => Polygons::default().with_front(Fill::Culled),
        })
    }
}

/// The quads round the shadow of a convex block. It starts at the faces that are turned from the lamp: they are dark
/// whatever the count, so it does not matter how a cap fares against their depth.
fn volume(block: &[Patch], lamp: Vec3, capped: bool) -> Vec<[Vec3; 4]> {
    let unlit = block.iter().filter(|face| face.vertices[0].normal.dot(lamp - face.vertices[0].position) < 0.0);
    let faces: Vec<[Vec3; 4]> = unlit.map(|face| [0, 1, 3, 2].map(|corner| face.vertices[corner].position)).collect();
    let edges: Vec<_> = faces.iter().flat_map(|face| (0..4).map(|i| (face[i], face[(i + 1) % 4]))).collect();
    let is_shared = |(a, b): (Vec3, Vec3)| edges.iter().any(|&(c, d)| a.abs_diff_eq(d, 1e-3) && b.abs_diff_eq(c, 1e-3));
    let far = |corner: Vec3| corner + REACH * (corner - lamp).normalize();
    let sides = edges.iter().filter(|&&edge| !is_shared(edge)).map(|&(a, b)| [a, b, far(b), far(a)]);
    let caps = faces.iter().filter(|_| capped).flat_map(|&[a, b, c, d]| [[d, c, b, a], [a, b, c, d].map(far)]);
    sides.chain(caps).collect()
}
