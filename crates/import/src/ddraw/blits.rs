//! `Blt` and `BltFast`.

use super::description::color_key;
use super::{DirectDraw, surfaces};
use crate::apitrace::{Call, Value};
use crate::com::values::{self, any};
use crate::d3d::resources::{Blit, Keys, Part};
use crate::error::Result;
use fillrate_stream::Rect;

/// `DDBLT_`
const COLORFILL: u32 = 0x400;
const DDFX: u32 = 0x800;
const KEYDEST: u32 = 0x2000;
const KEYDESTOVERRIDE: u32 = 0x4000;
const KEYSRC: u32 = 0x8000;
const KEYSRCOVERRIDE: u32 = 0x1_0000;
const ROP: u32 = 0x2_0000;
const ROTATIONANGLE: u32 = 0x4_0000;
const DEPTHFILL: u32 = 0x200_0000;

/// `DDBLTFX_`
const MIRRORLEFTRIGHT: u32 = 0x2;
const MIRRORUPDOWN: u32 = 0x4;
const ROTATE180: u32 = 0x10;
const QUARTER_TURNS: u32 = 0x60;

/// GDI's raster operations.
const BLACKNESS: u32 = 0x42;
const SRCCOPY: u32 = 0xcc_0020;
const WHITENESS: u32 = 0xff_0062;

impl DirectDraw {
    pub(super) fn blt(&mut self, call: &Call) -> Result<()> {
        let Some(to) = self.part(call, 0) else { return Ok(()) };
        let place = self.aim(to.id, values::rect(call.arg(1)))?;
        let (flags, effects) = (call.arg(4).u32(), call.arg(5));
        let word = |flag: u32, name| (flags & flag != 0).then(|| effects.member(name).u32());
        let (operation, turns) = (word(ROP, "dwROP").unwrap_or(SRCCOPY), word(DDFX, "dwDDFX").unwrap_or(0));
        let fill = match operation {
            BLACKNESS => Some(0),
            WHITENESS => Some(u32::MAX),
            _ => (flags & (COLORFILL | DEPTHFILL) != 0)
                .then(|| any(effects, &["dwFillColor", "dwFillDepth", "dwFillPixel"]).u32()),
        };
        if let Some(pixel) = fill {
            self.resources.fill(to, place, pixel, &mut self.sink);
        } else if operation != SRCCOPY
            || turns & QUARTER_TURNS != 0
            || word(ROTATIONANGLE, "dwRotationAngle").unwrap_or(0) != 0
        {
            self.sink
                .unsound("a blit that turns its picture or combines it bit by bit is not supported, and is left out");
        } else if let Some(from) = self.part(call, 2) {
            let keys = self.keys(from, to, [flags & KEYSRC != 0, flags & KEYDEST != 0]);
            let given = |flag: u32, key: Value| color_key(key).filter(|_| flags & flag != 0);
            let keys = Keys {
                source: given(KEYSRCOVERRIDE, effects.member("ddckSrcColorkey")).or(keys.source),
                destination: given(KEYDESTOVERRIDE, effects.member("ddckDestColorkey")).or(keys.destination),
            };
            let mirror = [MIRRORLEFTRIGHT, MIRRORUPDOWN].map(|flag| (turns & flag != 0) != (turns & ROTATE180 != 0));
            let blit = Blit::new((from, self.locate(from.id, values::rect(call.arg(3)))), (to, place));
            self.resources.blit(&Blit { mirror, keys, ..blit }, &mut self.sink);
        }
        self.finish_blit(to);
        Ok(())
    }

    pub(super) fn blt_fast(&mut self, call: &Call) -> Result<()> {
        const SRCCOLORKEY: u32 = 0x1;
        const DESTCOLORKEY: u32 = 0x2;
        let (Some(to), Some(from)) = (self.part(call, 0), self.part(call, 3)) else { return Ok(()) };
        let rect = self.locate(from.id, values::rect(call.arg(4))).or(self.resources.bounds(from));
        let place = self.aim(to.id, rect.map(|rect| Rect { x: call.arg(1).i32(), y: call.arg(2).i32(), ..rect }))?;
        let keys = self.keys(from, to, [SRCCOLORKEY, DESTCOLORKEY].map(|flag| call.arg(5).u32() & flag != 0));
        self.resources.blit(&Blit { keys, ..Blit::new((from, rect), (to, place)) }, &mut self.sink);
        self.finish_blit(to);
        Ok(())
    }

    /// The source's source key and the destination's destination key, each if it is wanted.
    fn keys(&mut self, from: Part, to: Part, wanted: [bool; 2]) -> Keys {
        let mut keys =
            |part: Part| self.resources.pixmap(part.id).map(|pixmap| pixmap.attached.keys).unwrap_or_default();
        Keys {
            source: keys(from).source.filter(|_| wanted[0]),
            destination: keys(to).destination.filter(|_| wanted[1]),
        }
    }

    fn finish_blit(&mut self, to: Part) {
        surfaces::flush(to.id, &mut self.resources, &mut self.sink);
        self.show(to.id);
    }
}
