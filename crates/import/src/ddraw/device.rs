//! The creation of devices, and the states that Direct3D 7 and 6 number in their own way.

use super::DirectDraw;
use crate::Api;
use crate::apitrace::{Call, Value};
use crate::com::values::{self, index};
use crate::com::{self, DEVICES, OnDevice};
use crate::d3d::names::{render, stage, transform};
use crate::d3d::settings::Setting;
use crate::d3d::{Device, Processing};
use crate::error::Result;
use fillrate_stream::WarningKind;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// The card transforms, lights and draws.
    TransformingHal,
    /// The card only draws.
    Hal,
    /// The host does it all.
    Software,
}

impl Kind {
    /// By the first word of its GUID.
    pub fn of(guid: Value) -> Option<Self> {
        match values::integers(guid).map(|word| word as u32) {
            [0xf504_9e78] => Some(Self::TransformingHal),
            [0x84e6_3de0] => Some(Self::Hal),
            // RGB, MMX, ramp and reference.
            [0xa466_5c60 | 0x8819_49a1 | 0xf208_6b20 | 0x5093_6643] => Some(Self::Software),
            _ => None,
        }
    }
}

impl DirectDraw {
    pub(super) fn create_device(&mut self, call: &Call, api: Api) -> Result<()> {
        let (address, kind) = (self.new_object(call, 3), Kind::of(call.arg(1)));
        let Some((hold, part)) = self.part(call, 2).and_then(|part| self.resources.hold(part.id).zip(Some(part)))
        else {
            return Ok(());
        };
        if kind == Some(Kind::Software) {
            let message = "the program asks for Direct3D's software rasterizer; the chip draws in its place, and the host transforms";
            self.sink.notice(WarningKind::Assumed, message);
        }
        let processing = if kind == Some(Kind::TransformingHal) { Processing::Hardware } else { Processing::Software };
        let mut device = Device::new((hold, part.plane), None, processing, &mut self.resources);
        self.version6.remove(address);
        if api == Api::Direct3d6 {
            self.version6.add_device(address, &mut device)?;
        }
        self.api = api;
        self.devices.insert(address, device);
        DEVICES.check(self.devices.len() as u64).map(drop)
    }
}

/// The address may be one that the program has not had before, of an interface that it has yet to ask for.
pub fn get_render_target(on: &mut OnDevice, call: &Call) {
    if on.resources.find(values::output(call.arg(1))).is_none() {
        com::device::get_render_target(on, call, 1);
    }
}

/// The later number of a `D3DTRANSFORMSTATE_`.
pub fn transform(state: Value) -> u32 {
    match state.u32() {
        1 => transform::WORLD,
        further @ 4..=6 => transform::WORLD + further - 3,
        same => same,
    }
}

/// Some render states stand for states of the first stage, or for bits of `WRAP0`.
pub fn set_render_state(on: &mut OnDevice, call: &Call) -> Result<()> {
    const TEXTUREADDRESS: usize = 3;
    const WRAPU: usize = 5;
    const WRAPV: usize = 6;
    const TEXTUREMAG: usize = 17;
    const TEXTUREMIN: usize = 18;
    const BORDERCOLOR: usize = 43;
    const TEXTUREADDRESSU: usize = 44;
    const TEXTUREADDRESSV: usize = 45;
    const MIPMAPLODBIAS: usize = 46;
    const ANISOTROPY: usize = 49;

    let value = call.arg(2).u32();
    // A `D3DFILTER_` is nearest or linear, then both with the nearest mip level, then both between levels.
    let (filter, mipmap) = (2 - value % 2, value.saturating_sub(1) / 2);
    let of_stage: &[(usize, u32)] = match index(call, 1) {
        TEXTUREADDRESS => &[(stage::ADDRESSU, value), (stage::ADDRESSV, value)],
        TEXTUREADDRESSU => &[(stage::ADDRESSU, value)],
        TEXTUREADDRESSV => &[(stage::ADDRESSV, value)],
        TEXTUREMAG => &[(stage::MAGFILTER, filter)],
        TEXTUREMIN => &[(stage::MINFILTER, filter), (stage::MIPFILTER, mipmap)],
        BORDERCOLOR => &[(stage::BORDERCOLOR, value)],
        MIPMAPLODBIAS => &[(stage::MIPMAPLODBIAS, value)],
        ANISOTROPY => &[(stage::MAXANISOTROPY, value)],
        axis @ (WRAPU | WRAPV) => {
            let (wrap, bit) = (on.device.settings.render.get(render::WRAP0), 1 << (axis - WRAPU));
            return on.device.set(Setting::Render(render::WRAP0, if value == 0 { wrap & !bit } else { wrap | bit }));
        }
        _ => return com::device::set_render_state::<7>(on, call),
    };
    of_stage.iter().try_for_each(|&(state, value)| on.device.set(Setting::Stage(0, state, value)))
}

pub fn set_stage_state(on: &mut OnDevice, call: &Call) -> Result<()> {
    stage_states(call).try_for_each(|(state, value)| on.device.set(Setting::Stage(index(call, 1), state, value)))
}

/// The states that `SetTextureStageState` sets, with their values, by the later numbers.
pub fn stage_states(call: &Call) -> impl Iterator<Item = (usize, u32)> + use<> {
    const ADDRESS: usize = 12;
    let states = match (index(call, 2), call.arg(3).u32()) {
        (ADDRESS, value) => [Some((stage::ADDRESSU, value)), Some((stage::ADDRESSV, value))],
        (stage::MIPFILTER, value) => [Some((stage::MIPFILTER, value.saturating_sub(1))), None],
        // The two cubic filters came before the anisotropic one.
        (stage::MAGFILTER, value @ 3..=5) => [Some((stage::MAGFILTER, [4, 5, 3][value as usize - 3])), None],
        (state, value) => [(state <= stage::TEXTURETRANSFORMFLAGS).then_some((state, value)), None],
    };
    states.into_iter().flatten()
}
