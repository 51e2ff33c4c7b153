//! Direct3D 9 without shaders: the methods that are its own.

mod declaration;
#[cfg(test)]
mod tests;

use crate::apitrace::Call;
use crate::com::runtime::Runtime;
use crate::com::values::{self, index};
use crate::com::{Method, OnDevice, device, resource};
use crate::d3d::layout::Layout;
use crate::d3d::names::{render, stage};
use crate::d3d::resources::{Blit, Pool};
use crate::d3d::settings::{Setting, StreamSource};
use crate::d3d::{Device, Indices};
use crate::error::Result;
use fillrate_stream::{Filter, WarningKind};
use std::sync::Arc;

/// The stage state that each `D3DSAMP_` was before version 9, from `D3DSAMP_ADDRESSU` on.
const SAMPLER_STATES: [usize; 11] = [
    stage::ADDRESSU,
    stage::ADDRESSV,
    stage::ADDRESSW,
    stage::BORDERCOLOR,
    stage::MAGFILTER,
    stage::MINFILTER,
    stage::MIPFILTER,
    stage::MIPMAPLODBIAS,
    stage::MAXMIPLEVEL,
    stage::MAXANISOTROPY,
    stage::SRGBTEXTURE,
];

pub fn method(interface: &str, method: &str) -> Option<Method<Runtime>> {
    use Method::*;
    Some(match (interface, method) {
        ("Device", _) => return of_device(method),
        (_, "CreateDeviceEx") => TryImporter(|runtime, call| runtime.create_device(call, 7)),
        ("SwapChain", "GetBackBuffer") => TryImporter(|runtime, call| runtime.get_back_buffer(call, 1)),
        ("SwapChain", "GetFrontBufferData") => Importer(|runtime, call| runtime.get_front_buffer(call, 1)),
        ("StateBlock", "Apply") => {
            TryImporter(|runtime, call| each_device(runtime, call, crate::d3d::Device::apply_block))
        }
        ("StateBlock", "Capture") => TryImporter(|runtime, call| {
            each_device(runtime, call, |device, block| {
                device.capture_block(block);
                Ok(())
            })
        }),
        ("StateBlock" | "VertexDeclaration", "Release") => Importer(release_from_devices),
        ("Surface", "ReleaseDC") => Resource(|_, _, sink| {
            sink.notice(WarningKind::Approximate, "the recording lacks whatever GDI drew on a surface, such as text");
        }),
        // Levels are made when a draw needs them, by averaging.
        (_, "GenerateMipSubLevels" | "SetAutoGenFilterType") => Ignored,
        _ => return None,
    })
}

fn of_device(method: &str) -> Option<Method<Runtime>> {
    use Method::*;
    Some(match method {
        "GetSwapChain" => Importer(|runtime, call| {
            runtime.chain_owners.insert(values::output(call.arg(2)), call.arg(0).u64());
        }),
        "GetBackBuffer" => TryImporter(|runtime, call| runtime.get_back_buffer(call, 2)),
        "GetFrontBufferData" => Importer(|runtime, call| runtime.get_front_buffer(call, 2)),
        "GetRenderTarget" => Device(|on, call| {
            if call.arg(1).u32() == 0 {
                device::get_render_target(on, call, 2);
            }
        }),
        "SetRenderTarget" => Device(set_render_target),
        "SetDepthStencilSurface" => Device(|on, call| {
            let depth = on.hold(call.arg(1));
            on.device.set_depth_target(depth);
        }),
        "GetRenderTargetData" => Device(|on, call| {
            if let (Some(from), Some(to)) = (on.part(call.arg(1)), on.part(call.arg(2))) {
                on.resources.copy_rect(from, None, to, [0, 0], on.sink);
            }
        }),
        "UpdateSurface" => Device(|on, call| {
            if let (Some(from), Some(to)) = (on.part(call.arg(1)), on.part(call.arg(3))) {
                on.resources.copy_rect(from, values::rect(call.arg(2)), to, values::integers(call.arg(4)), on.sink);
            }
        }),
        "StretchRect" => Device(stretch_rect),
        "ColorFill" => Device(color_fill),
        "EvictManagedResources" => Device(|on, _| on.resources.evict_managed()),

        "CreateRenderTarget" | "CreateRenderTargetEx" | "CreateDepthStencilSurface" | "CreateDepthStencilSurfaceEx" => {
            TryDevice(|on, call| resource::create_target(on, call, 7))
        }
        "CreateOffscreenPlainSurface" | "CreateOffscreenPlainSurfaceEx" => TryDevice(|on, call| {
            let is_on_card = resource::pool(call.arg(4), 0) == Pool::Video;
            resource::create_surface(on, call, if is_on_card { Pool::Target } else { Pool::System }, 5)
        }),

        "SetRenderState" => TryDevice(device::set_render_state::<9>),
        "SetTextureStageState" => TryDevice(|on, call| match index(call, 2) {
            state if SAMPLER_STATES.contains(&state) => Ok(()),
            state => on.device.set(Setting::Stage(index(call, 1), state, call.arg(3).u32())),
        }),
        "SetSamplerState" => TryDevice(|on, call| match SAMPLER_STATES.get(index(call, 2).wrapping_sub(1)) {
            Some(&state) => on.device.set(Setting::Stage(index(call, 1), state, call.arg(3).u32())),
            None => Ok(()),
        }),
        "SetScissorRect" => Set(|_, call| Setting::Scissor(values::rect(call.arg(1)).unwrap_or_default())),
        "SetSoftwareVertexProcessing" => {
            Set(|_, call| Setting::Render(render::SOFTWAREVERTEXPROCESSING, call.arg(1).u32()))
        }
        "SetNPatchMode" => Set(|_, call| Setting::Render(render::PATCHSEGMENTS, call.arg(1).f32().to_bits())),
        "SetStreamSource" => Set(|on, call| {
            let (offset, stride) = (index(call, 3), index(call, 4));
            Setting::Stream(index(call, 1), on.hold(call.arg(2)).map(|buffer| StreamSource { buffer, offset, stride }))
        }),
        "SetIndices" => Set(|on, call| Setting::Indices(on.hold(call.arg(1)).map(|buffer| (buffer, 0)))),

        "CreateVertexDeclaration" => {
            TryDevice(|on, call| on.device.declare(values::output(call.arg(2)), Some(declaration::parse(call.arg(1)))))
        }
        "SetVertexDeclaration" => Set(|on, call| Setting::Layout(Some(declared(on, call, 1).unwrap_or_default()))),
        // For an FVF code, the program is given a declaration that it never created.
        "GetVertexDeclaration" => TryDevice(|on, call| {
            let layout = on.device.settings.layout.as_deref().cloned();
            on.device.declare(values::output(call.arg(1)), layout)
        }),
        "SetFVF" => TryDevice(|on, call| match call.arg(1).u32() {
            0 => Ok(()),
            fvf => on.device.set(Setting::Layout(Some(Arc::new(Layout::from_fvf(fvf))))),
        }),
        "SetVertexShader" => Set(|_, call| Setting::VertexShader(call.arg(1).u64() != 0)),

        "ProcessVertices" => Device(|on, call| {
            let output = declared(on, call, 5);
            device::process_vertices(on, call, 6, output);
        }),
        "DrawIndexedPrimitive" => Device(|on, call| {
            device::draw(on, call, 6, Indices::Bound { first: index(call, 5), base: call.arg(2).i32().into() }, None);
        }),

        // Instancing takes a vertex shader, which is reported where it is drawn with.
        "CreateVertexShader" | "SetStreamSourceFreq" => Ignored,
        "SetDialogBoxMode" | "SetGPUThreadPriority" | "SetMaximumFrameLatency" | "WaitForVBlank" => Ignored,
        _ => return None,
    })
}

/// A state block does not say which device it belongs to, but only that one knows its address.
fn each_device(runtime: &mut Runtime, call: &Call, act: fn(&mut Device, u64) -> Result<()>) -> Result<()> {
    runtime.devices.values_mut().try_for_each(|device| act(device, call.arg(0).u64()))
}

fn release_from_devices(runtime: &mut Runtime, call: &Call) {
    for device in runtime.devices.values_mut().filter(|_| call.result().u32() == 0) {
        device.delete_block(call.arg(0).u64());
        device.objects.declarations.remove(&call.arg(0).u64());
    }
}

fn declared(on: &OnDevice, call: &Call, argument: usize) -> Option<Arc<Layout>> {
    on.device.objects.declarations.get(&call.arg(argument).u64())?.clone()
}

fn set_render_target(on: &mut OnDevice, call: &Call) {
    if call.arg(1).u32() == 0 {
        device::set_render_target(on, call, 2);
    } else if call.arg(2).u64() != 0 {
        on.sink.unsound("several render targets at once are beyond the period, and only the first is drawn to");
    }
}

fn stretch_rect(on: &mut OnDevice, call: &Call) {
    const POINT: u32 = 1;
    let (Some(from), Some(to)) = (on.part(call.arg(1)), on.part(call.arg(3))) else { return };
    let filter = if call.arg(5).u32() > POINT { Filter::Linear } else { Filter::Nearest };
    let blit = Blit::new((from, values::rect(call.arg(2))), (to, values::rect(call.arg(4))));
    on.resources.blit(&Blit { filter, ..blit }, on.sink);
}

fn color_fill(on: &mut OnDevice, call: &Call) {
    let Some(part) = on.part(call.arg(1)) else { return };
    let [alpha, red, green, blue] = call.arg(3).u32().to_be_bytes();
    let encode = on.resources.pixmap(part.id).and_then(|pixmap| pixmap.format().encoder());
    let pixel = encode.map_or(0, |encode| encode([red, green, blue, alpha]));
    on.resources.fill(part, values::rect(call.arg(2)), pixel, on.sink);
}
