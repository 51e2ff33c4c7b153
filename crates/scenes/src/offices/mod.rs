//! A block of identical offices, after the model with which Greene, Kass and Miller showed hierarchical visibility.
//!
//! One module is built, and drawn wherever it is needed. [`walk`] goes down an octree from front to back, and wraps each
//! node in a group that depends on the test of its box, so the chip does the culling. A stream cannot wait for the
//! answers, since one reading of it serves many chips. To keep it short, distant nodes that [`portals`] prove hidden
//! still get their test, but their groups are left empty.

mod furniture;
mod octree;
mod portals;
mod room;
mod walk;

use crate::definition::{PartPainter, Start};
use crate::kit::camera::{Camera, Lens, bearing};
use crate::kit::{self, circle};
use crate::settings::Settings;
use crate::{Definition, Key, Parameter};
use fillrate_stream::{Builder, Command, Depth};
use glam::vec3;
use octree::Module;
use walk::{Culling, Walk};

const SIDE: Parameter = Parameter::count("side", 3, 1..=33, "modules of 15,000 triangles along each side");
const CULL: Parameter =
    Parameter::choice("cull", &["octree", "coherent", "none", "frustum"], "how modules and furniture are left out");
const REACH: Parameter =
    Parameter::count("reach", 2, 0..=33, "hidden modules are sent in full up to this many from the camera");

pub(crate) static SCENE: Definition = Definition {
    name: "offices",
    summary: "A block of furnished offices, nearly all hidden: Greene's octree, culled by occlusion queries",
    size: (640, 480),
    frames: 24,
    parameters: &[SIDE, CULL, REACH],
    keys: &[Key::cycles('u', CULL), Key::adds('b', SIDE, 1.0), Key::adds('B', SIDE, -1.0)],
    start: Start::InParts(start),
};

const LENS: Lens = Lens { field: 55.0, depth: 0.25..500.0 };
/// The camera is back where it began after so many frames.
const LAP: u32 = 240;

fn start(settings: &Settings, out: &mut Builder) -> PartPainter {
    let module = Module::new(out);
    let (size, side, reach) = (settings.size(), settings.count(SIDE) as i32, settings.count(REACH) as i32);
    let culling = match settings.choice(CULL) {
        "none" => Culling::None,
        "frustum" => Culling::Frustum,
        "coherent" => Culling::Coherent,
        _ => Culling::Octree,
    };
    out.push(Command::Depth(Some(Depth::default()))).push(kit::cull_back_faces(true));
    let mut walk = None;
    Box::new(move |frame, out| {
        let begin = || {
            let camera = camera(frame, side, size);
            out.push(kit::clear_all([0.62, 0.78, 0.95, 1.0]));
            camera.apply(out);
            Walk::new(camera, size, side, culling, reach)
        };
        let more = walk.get_or_insert_with(begin).advance(&module, out);
        walk.take_if(|_| !more);
        more
    })
}

/// Someone who walks up and down the aisle from the middle module, and looks about.
fn camera(frame: u32, side: i32, size: (u32, u32)) -> Camera {
    let lap = (frame % LAP) as f32 / LAP as f32;
    let (start, range) = if side < 3 { (0.0, 3.5) } else { (3.0, 9.0) };
    let eye = room::origin([side / 2; 3]) + vec3(0.2 * circle(2.0 * lap).x, 1.8, start - range * circle(lap).y);
    let gaze = bearing(188.0 + 35.0 * circle(4.0 * lap).y, -7.0 + 12.0 * circle(5.0 * lap).y);
    Camera::new(eye, eye + gaze, &LENS, size)
}
