//! Direct3D 8: the methods that are its own.

mod declaration;
#[cfg(test)]
mod tests;

use crate::apitrace::Call;
use crate::com::runtime::Runtime;
use crate::com::values::{self, index};
use crate::com::{Method, OnDevice, device, resource};
use crate::d3d::Indices;
use crate::d3d::layout::Layout;
use crate::d3d::names::stage;
use crate::d3d::resources::Pool;
use crate::d3d::settings::{Setting, StreamSource};
use crate::error::Result;
use std::sync::Arc;

pub fn method(interface: &str, method: &str) -> Option<Method<Runtime>> {
    use Method::*;
    Some(match method {
        "GetBackBuffer" => TryImporter(|runtime, call| runtime.get_back_buffer(call, 1)),
        _ if interface != "Device" => return None,
        "GetFrontBuffer" => Importer(|runtime, call| runtime.get_front_buffer(call, 1)),
        "GetRenderTarget" => Device(|on, call| device::get_render_target(on, call, 1)),
        "SetRenderTarget" => Device(|on, call| {
            device::set_render_target(on, call, 1);
            let depth = on.hold(call.arg(2));
            on.device.set_depth_target(depth);
        }),
        "CopyRects" => Device(copy_rects),
        // A number of bytes leaves the choice to the driver; zero asks for all.
        "ResourceManagerDiscardBytes" => Device(|on, call| {
            if call.arg(1).u32() == 0 {
                on.resources.evict_managed();
            }
        }),

        "CreateRenderTarget" => TryDevice(|on, call| resource::create_target(on, call, 6)),
        "CreateDepthStencilSurface" => TryDevice(|on, call| resource::create_target(on, call, 5)),
        "CreateImageSurface" => TryDevice(|on, call| resource::create_surface(on, call, Pool::System, 4)),

        "SetRenderState" => TryDevice(device::set_render_state::<8>),
        "SetTextureStageState" => TryDevice(|on, call| match index(call, 2) {
            stage::CONSTANT.. => Ok(()),
            state => on.device.set(Setting::Stage(index(call, 1), state, call.arg(3).u32())),
        }),
        "SetStreamSource" => Set(|on, call| {
            let source = on.hold(call.arg(2)).map(|buffer| StreamSource { buffer, offset: 0, stride: index(call, 3) });
            Setting::Stream(index(call, 1), source)
        }),
        "SetIndices" => {
            Set(|on, call| Setting::Indices(on.hold(call.arg(1)).map(|buffer| (buffer, call.arg(2).u32()))))
        }

        "CreateVertexShader" => TryDevice(create_vertex_shader),
        "SetVertexShader" => Set(set_vertex_shader),
        "DeleteVertexShader" => {
            Device(|on, call| drop(on.device.objects.declarations.remove(&call.arg(1).u32().into())))
        }
        "DeletePixelShader" => Device(|on, call| {
            if on.device.settings.pixel_shader == call.arg(1).u64() {
                on.device.settings.pixel_shader = 0;
            }
        }),

        "ProcessVertices" => Device(|on, call| device::process_vertices(on, call, 5, None)),
        "DrawIndexedPrimitive" => {
            Device(|on, call| device::draw(on, call, 5, Indices::Bound { first: index(call, 4), base: 0 }, None))
        }
        _ => return None,
    })
}

/// One without a function is a declaration for the fixed function.
fn create_vertex_shader(on: &mut OnDevice, call: &Call) -> Result<()> {
    let layout = call.arg(2).is_null().then(|| declaration::parse(call.arg(1).items().map(|token| token.u32())));
    on.device.declare((values::output(call.arg(3)) as u32).into(), layout)
}

/// What is no handle is an FVF code.
fn set_vertex_shader(on: &mut OnDevice, call: &Call) -> Setting {
    let handle = call.arg(1).u32();
    let declared = on.device.objects.declarations.get(&handle.into()).cloned();
    Setting::Layout(declared.unwrap_or_else(|| Some(Arc::new(Layout::from_fvf(handle)))))
}

fn copy_rects(on: &mut OnDevice, call: &Call) {
    let (Some(from), Some(to)) = (on.part(call.arg(1)), on.part(call.arg(4))) else { return };
    let (rects, count) = (call.arg(2), index(call, 3));
    if rects.is_null() || count == 0 {
        on.resources.copy_rect(from, None, to, [0, 0], on.sink);
    } else if rects.items().count() < count {
        on.sink.unsound("CopyRects lacks all but its first rectangle, which is all that apitrace records");
    }
    let mut points = call.arg(5).items();
    for rect in rects.items().take(count).filter_map(values::rect) {
        // Without points, each rectangle keeps its place.
        let point = points.next().map_or([rect.x, rect.y], values::integers);
        on.resources.copy_rect(from, Some(rect), to, point, on.sink);
    }
}
