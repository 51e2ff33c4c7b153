//! Call sequences, and the commands that they must give. Numbers are those of `d3d8types.h`.

use crate::Options;
use crate::testing::{self, Arg, Imported, Recorder};
use fillrate_stream::{Command, Draw, State};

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

fn at(address: u64) -> Arg {
    Arg::Pointer(address)
}

/// A pointer that an address was written through.
fn out(address: u64) -> Arg {
    Arg::from([at(address)])
}

fn structure<const N: usize>(members: [(&'static str, Arg); N]) -> Arg {
    Arg::from([Arg::Structure(members.into())])
}

fn rect(edges: [i32; 4]) -> Arg {
    Arg::from([Arg::Structure(["left", "top", "right", "bottom"].into_iter().zip(edges.map(Arg::from)).collect())])
}

fn matrix(matrix: glam::Mat4) -> Arg {
    structure([("m", matrix.to_cols_array_2d().into())])
}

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

/// Each call's name, and its arguments followed by its result.
#[derive(Clone, Default)]
struct Program(Vec<(String, Vec<Arg>)>);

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

    /// It returns zero: success, or the last `Release`.
    fn method(&mut self, interface: &str, this: u64, name: &str, args: Vec<Arg>) {
        self.0.push((format!("IDirect3D{interface}8::{name}"), [vec![at(this)], args, vec![0.into()]].concat()));
    }

    fn memcpy(&mut self, address: u64, data: Arg) {
        self.0.push(("memcpy".into(), vec![at(address), data, Arg::Null]));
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

    fn recorder(&self) -> Recorder {
        let mut recorder = Recorder::default();
        for (name, values) in &self.0 {
            let (result, args) = values.split_last().unwrap();
            recorder.call(name, args, Some(result.clone()));
        }
        recorder
    }

    /// Its commands. Every program also serves as the seed of mutants, which must be imported or refused without a
    /// panic.
    fn import(&self) -> Imported {
        let cases = std::env::var("FILLRATE_FUZZ_CASES").map_or(2000, |count| count.parse().unwrap());
        for seed in 0..cases / 20 {
            let file = self.mutant(&mut fastrand::Rng::with_seed(seed)).recorder().file();
            testing::open(file, &Options::default().with_memory_limit(8 << 20)).into_iter().flatten().for_each(drop);
        }
        self.recorder().import()
    }

    fn mutant(&self, rng: &mut fastrand::Rng) -> Self {
        let mut calls = self.0.clone();
        for _ in 0..rng.usize(1..6) {
            let (call, other) = (rng.usize(..calls.len()), rng.usize(..calls.len()));
            let donor = rng.choice(&calls[other].1).unwrap().clone();
            match rng.u8(..8) {
                0 => calls.insert(other, calls[call].clone()),
                1 => calls.swap(call, other),
                2 => *rng.choice(&mut calls[call].1).unwrap() = donor,
                _ => mutate(rng.choice(&mut calls[call].1).unwrap(), rng),
            }
        }
        Self(calls)
    }

    fn last_draw(&self) -> (State, Draw) {
        self.import().draws().pop().unwrap()
    }

    /// The commands other than state, each on a line.
    fn listing(&self) -> Vec<String> {
        let is_work = |command: &&Command| !matches!(command, Command::Call(_)) && !State::default().apply(command);
        self.import().0.iter().filter(is_work).map(Command::to_string).collect()
    }
}

fn mutate(value: &mut Arg, rng: &mut fastrand::Rng) {
    match value {
        Arg::Array(items) if !items.is_empty() => mutate(rng.choice(items).unwrap(), rng),
        Arg::Structure(members) => mutate(&mut rng.choice(members).unwrap().1, rng),
        Arg::Blob(bytes) => bytes.resize(rng.usize(..=2 * bytes.len()), 0xff),
        _ => {
            let (small, any) = (rng.i64(0..100), rng.u32(..).into());
            *value =
                Arg::Integer(rng.choice([0, 1, 3, -1, 0x7fff_ffff, -0x8000_0000, 0x3154_5844, small, any]).unwrap());
        }
    }
}
