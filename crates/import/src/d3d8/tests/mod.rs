//! Call sequences, and the commands that they must give. Numbers are those of `d3d8types.h`.

use crate::Options;
use crate::com::script::*;
use crate::testing::{self, Arg};
use fillrate_stream::Command;

const DEVICE: u64 = 0xd0;
const A8R8G8B8: u32 = 21;
const D24S8: u32 = 75;
const XYZ: u32 = 0x2;
const XYZRHW: u32 = 0x4;
const TEX1: u32 = 0x100;
const POINT_LIST: u32 = 1;

/// Records methods of the device: `device!(program, SetRenderState(7, 1); BeginScene();)`.
macro_rules! device {
    ($program:expr, $($name:ident($($arg:expr),*);)*) => {{
        $($program.method("Device", DEVICE, stringify!($name), vec![$(Arg::from($arg)),*]);)*
    }};
}

mod device;
mod draws;
mod pipeline;
mod textures;

fn presentation(width: u32, height: u32, format: u32, depth: u32) -> Arg {
    structure([
        ("BackBufferWidth", width.into()),
        ("BackBufferHeight", height.into()),
        ("BackBufferFormat", format.into()),
        ("EnableAutoDepthStencil", (depth != 0).into()),
        ("AutoDepthStencilFormat", depth.into()),
    ])
}

fn viewport(x: u32, y: u32, width: u32, height: u32) -> Arg {
    structure([
        ("X", x.into()),
        ("Y", y.into()),
        ("Width", width.into()),
        ("Height", height.into()),
        ("MaxZ", 1.0.into()),
    ])
}

struct Version8;
type Program = Script<Version8>;

impl Program {
    fn new() -> Self {
        Self::presenting(presentation(64, 48, A8R8G8B8, D24S8))
    }

    fn presenting(parameters: Arg) -> Self {
        Self::with_behaviour(0x40, parameters)
    }

    fn with_behaviour(flags: u32, parameters: Arg) -> Self {
        let mut program = Self::default();
        program.method(
            "",
            1,
            "CreateDevice",
            vec![0.into(), 1.into(), Arg::Null, flags.into(), parameters, out(DEVICE)],
        );
        device!(program, SetVertexShader(XYZ););
        program
    }

    fn method(&mut self, interface: &str, this: u64, name: &str, args: Vec<Arg>) {
        self.call(&format!("IDirect3D{interface}8::{name}"), this, args);
    }

    fn texture(&mut self, address: u64, side: u32, levels: u32, format: u32, pool: u32) {
        device!(self, CreateTexture(side, side, levels, 0, format, pool, out(address)););
    }

    fn lock(&mut self, texture: u64, level: u32, bits: u64, pitch: u32, rect: Arg, flags: u32) {
        let locked = structure([("Pitch", pitch.into()), ("pBits", at(bits))]);
        self.method("Texture", texture, "LockRect", vec![level.into(), locked, rect, flags.into()]);
    }

    /// Writes to a rectangle of the largest level.
    fn fill(&mut self, texture: u64, pitch: u32, rect: Arg, flags: u32, data: Arg) {
        self.lock(texture, 0, 0x9000, pitch, rect, flags);
        self.memcpy(0x9000, data);
        self.method("Texture", texture, "UnlockRect", vec![0.into()]);
    }

    fn point(&mut self, vertex: &[f32]) {
        device!(self, DrawPrimitiveUP(POINT_LIST, 1, Arg::blob(vertex), 4 * vertex.len() as u32););
    }

    fn draw(&mut self) {
        self.point(&[0.0; 8]);
    }
}
