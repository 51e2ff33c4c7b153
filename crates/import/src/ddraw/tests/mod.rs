//! Call sequences, and the commands that they must give. Numbers are those of `ddraw.h` and `d3dtypes.h`.

use crate::com::script::*;
use crate::testing::{self, Arg};
use fillrate_stream::*;

/// Records methods of one object: `on!(program, "IDirectDraw7", DRAW, RestoreDisplayMode();)`.
macro_rules! on {
    ($program:expr, $interface:expr, $this:expr, $($name:ident($($arg:expr),*);)*) => {{
        $($program.call(&format!("{}::{}", $interface, stringify!($name)), $this, vec![$(Arg::from($arg)),*]);)*
    }};
}

mod devices;
mod surfaces;

const DRAW: u64 = 1;
const PRIMARY: u64 = 0xf0;
const BACK: u64 = 0xb0;
const SURFACE: &str = "IDirectDrawSurface7";

/// `DDSCAPS_`
const SYSTEM: u32 = 0x800;
const TEXTURE: u32 = 0x1000;
const DEVICE_3D: u32 = 0x2000;
const VIDEO: u32 = 0x4000;

struct Versions6And7;
type Program = Script<Versions6And7>;

fn words<const N: usize>(members: [(&'static str, u32); N]) -> Arg {
    structure(members.map(|(name, value)| (name, value.into())))
}

fn caps(caps: u32) -> Arg {
    words([("dwCaps", caps)])
}

fn key(pixel: u32) -> Arg {
    words([("dwColorSpaceLowValue", pixel), ("dwColorSpaceHighValue", pixel)])
}

/// A description with a size, and with further members under these `DDSD_` flags.
fn description((width, height): (u32, u32), kind: u32, flags: u32, more: Vec<(&'static str, Arg)>) -> Arg {
    let size =
        [("dwFlags", 0x7 | flags), ("dwWidth", width), ("dwHeight", height)].map(|(name, value)| (name, value.into()));
    Arg::from([Arg::Structure([size.into(), vec![("ddsCaps", caps(kind))], more].concat())])
}

impl Program {
    /// A screen of 4x2 pixels that flips between so many buffers behind it.
    fn full_screen(bits: u32, back_buffers: u32) -> Self {
        let mut program = Self::default();
        let chain = description((0, 0), 0x2218, 0x20, vec![("dwBackBufferCount", back_buffers.into())]);
        on!(program, "IDirectDraw7", DRAW, SetDisplayMode(4, 2, bits); CreateSurface(chain, out(PRIMARY)););
        on!(program, SURFACE, PRIMARY, GetAttachedSurface(caps(0x4), out(BACK)););
        program
    }

    /// A surface of the display's format.
    fn surface(&mut self, address: u64, size: (u32, u32), kind: u32) {
        on!(self, "IDirectDraw7", DRAW, CreateSurface(description(size, kind, 0, Vec::new()), out(address)););
    }

    fn lock(&mut self, surface: u64, pitch: u32, flags: u32) {
        let locked = structure([("lPitch", pitch.into()), ("lpSurface", at(0x9000))]);
        on!(self, SURFACE, surface, Lock(Arg::Null, locked, flags););
    }

    fn write(&mut self, surface: u64, pitch: u32, data: Arg) {
        self.lock(surface, pitch, 0);
        self.memcpy(0x9000, data);
        on!(self, SURFACE, surface, Unlock(Arg::Null););
    }

    fn flip(&mut self) {
        on!(self, SURFACE, PRIMARY, Flip(Arg::Null, 1););
    }

    /// The name of each command other than state.
    fn names(&self) -> Vec<String> {
        self.listing().iter().map(|line| line.split('(').next().unwrap().to_owned()).collect()
    }

    /// The red bytes of the last image that the card is given.
    fn last_image(&self) -> Vec<u8> {
        let image = |command: Command| match command {
            Command::Copy(CopyRect { from: Source::Image(image), .. })
            | Command::Blit(Blit { from: Source::Image(image), .. }) => Some(image),
            Command::Upload(upload) => Some(upload.image),
            Command::Texture(texture) => texture.image,
            _ => None,
        };
        self.import().0.into_iter().rev().find_map(image).unwrap().pixels().iter().map(|pixel| pixel[0]).collect()
    }

    fn error(&self) -> String {
        let trace = testing::open(self.recorder().file(), &Default::default());
        trace.unwrap().find_map(Result::err).unwrap().to_string()
    }
}
