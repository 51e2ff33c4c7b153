//! The methods of a device that are alike in several versions.

use super::values::{self, index};
use super::{Method, OnDevice};
use crate::apitrace::Call;
use crate::d3d::block::StateBlock;
use crate::d3d::layout::Layout;
use crate::d3d::names::{Group, render};
use crate::d3d::resources::RecordedPalette;
use crate::d3d::settings::Setting;
use crate::d3d::{self, Batch, ClearValues, Count, Indices, Process};
use crate::error::Result;
use fillrate_stream::Matrix;
use std::sync::Arc;

/// Those of Direct3D 7, 8 and 9.
pub fn common<I>(method: &str) -> Option<Method<I>> {
    use Method::*;
    Some(match method {
        "Clear" => Device(clear),
        "SetTexture" => Set(|on, call| Setting::Texture(index(call, 1), on.hold(call.arg(2)))),
        "SetMaterial" => Set(|_, call| Setting::Material(values::material(call.arg(1)))),
        "SetLight" => Set(|_, call| Setting::Light(call.arg(1).u32(), values::light(call.arg(2)))),
        "LightEnable" => Set(|_, call| Setting::LightEnable(call.arg(1).u32(), call.arg(2).bool())),
        "SetClipPlane" => Set(|_, call| Setting::ClipPlane(index(call, 1), values::floats(call.arg(2)))),
        "GetTexture" => Device(|on, call| on.resources.reclaim(values::output(call.arg(2)))),

        "BeginStateBlock" => Device(|on, _| on.device.begin_block()),
        "EndStateBlock" => TryDevice(|on, call| on.device.end_block(values::output(call.arg(1)))),
        "CreateStateBlock" => TryDevice(create_state_block),
        "ApplyStateBlock" => TryDevice(|on, call| on.device.apply_block(call.arg(1).u64())),
        "CaptureStateBlock" => Device(|on, call| on.device.capture_block(call.arg(1).u64())),
        "DeleteStateBlock" => Device(|on, call| on.device.delete_block(call.arg(1).u64())),
        _ => return None,
    })
}

/// Those of Direct3D 8 and 9 alone.
pub fn of_8_and_9<I>(method: &str) -> Option<Method<I>> {
    use Method::*;
    Some(match method {
        "SetTransform" => Set(|_, call| Setting::Transform(call.arg(1).u32(), values::matrix(call.arg(2)))),
        "MultiplyTransform" => {
            Device(|on, call| multiply_transform(on, call.arg(1).u32(), values::matrix(call.arg(2))))
        }
        "SetPaletteEntries" => Device(set_palette_entries),
        "SetCurrentTexturePalette" => Set(|_, call| Setting::Palette(call.arg(1).u32() as u16)),
        "SetPixelShader" => Set(|_, call| Setting::PixelShader(call.arg(1).u64())),
        "GetStreamSource" => Device(|on, call| on.resources.reclaim(values::output(call.arg(2)))),
        "GetIndices" => Device(|on, call| on.resources.reclaim(values::output(call.arg(1)))),
        "GetDepthStencilSurface" => Device(|on, call| {
            let depth = on.device.depth_target();
            depth.into_iter().for_each(|depth| on.resources.bind(values::output(call.arg(1)), depth, on.sink));
        }),
        "UpdateTexture" => Device(|on, call| {
            if let (Some(from), Some(to)) = (on.part(call.arg(1)), on.part(call.arg(2))) {
                on.resources.update_texture(from.id, to.id, on.sink);
            }
        }),

        "DrawPrimitive" => Device(|on, call| draw(on, call, 3, Indices::None(index(call, 2)), None)),
        "DrawPrimitiveUP" => Device(|on, call| draw(on, call, 2, Indices::None(0), Some(3))),
        "DrawIndexedPrimitiveUP" => Device(|on, call| {
            on.device.settings.indices = None;
            let (data, size) = (call.arg(5).bytes().unwrap_or_default(), values::index_bytes(call.arg(6)));
            draw(on, call, 4, Indices::User { data, size, base: 0 }, Some(7));
        }),

        "SetGammaRamp" | "ShowCursor" => Cosmetic,
        // These bear only on the cursor, shaders and patches, which are reported where they are shown or drawn.
        "SetCursorProperties" | "SetCursorPosition" | "CreatePixelShader" | "DeletePatch" => Ignored,
        _ if method.contains("ShaderConstant") => Ignored,
        _ => return None,
    })
}

/// The rectangles, the flags and the values are the arguments 1 to 6.
pub fn clear(on: &mut OnDevice, call: &Call) {
    let values = clear_values(call.arg(3).u32(), d3d::color(call.arg(4).u32()), call.arg(5).f32(), call.arg(6).u32());
    clear_with(on, call, &values);
}

pub fn clear_values(flags: u32, color: fillrate_stream::Color, depth: f32, stencil: u32) -> ClearValues {
    ClearValues {
        color: (flags & 1 != 0).then_some(color),
        depth: (flags & 2 != 0).then_some(depth),
        stencil: (flags & 4 != 0).then_some(stencil as u8),
    }
}

pub fn clear_with(on: &mut OnDevice, call: &Call, values: &ClearValues) {
    let rects = call.arg(2).items().take(index(call, 1)).filter_map(values::rect);
    // Only a null list stands for the viewport; an empty one clears nothing.
    let viewport = call.arg(2).is_null().then_some(on.device.settings.viewport.rect);
    on.device.clear(rects.chain(viewport), values, on.resources, on.sink);
}

pub fn set_render_state<const VERSION: u32>(on: &mut OnDevice, call: &Call) -> Result<()> {
    let state = index(call, 1);
    if render::exists(state, VERSION) { on.device.set(Setting::Render(state, call.arg(2).u32())) } else { Ok(()) }
}

/// It acts on the device even while a state block is being recorded.
pub fn multiply_transform(on: &mut OnDevice, state: u32, matrix: Matrix) {
    let settings = &mut on.device.settings;
    settings.set(Setting::Transform(state, settings.transform(state) * matrix));
}

/// The program has been given the address of the colour target through this argument.
pub fn get_render_target(on: &mut OnDevice, call: &Call, argument: usize) {
    on.resources.bind(values::output(call.arg(argument)), on.device.color_target(), on.sink);
}

/// A new colour target brings a viewport and a scissor that fill it.
pub fn set_render_target(on: &mut OnDevice, call: &Call, argument: usize) {
    let Some(part) = on.part(call.arg(argument)) else { return };
    on.device.set_color_target(part, on.resources);
    if let Some(bounds) = on.resources.bounds(part) {
        on.device.settings.viewport = d3d::settings::Viewport::whole((bounds.width, bounds.height));
        on.device.settings.scissor = bounds;
    }
}

fn create_state_block(on: &mut OnDevice, call: &Call) -> Result<()> {
    let group = match call.arg(1).u32() {
        2 => Group::Pixel,
        3 => Group::Vertex,
        _ => Group::Both,
    };
    on.device.add_block(values::output(call.arg(2)), StateBlock::predefined(group, &on.device.settings))
}

fn set_palette_entries(on: &mut OnDevice, call: &Call) {
    let mut palette = RecordedPalette::new(true);
    palette.set(0, values::palette_entries(call.arg(2)));
    on.device.objects.palettes.insert(call.arg(1).u32() as u16, palette);
}

/// How vertices are laid out, unless a shader is to read them. Pre-transformed vertices pass a shader by.
fn layout(on: &mut OnDevice) -> Option<Arc<Layout>> {
    let settings = &on.device.settings;
    let layout = settings.layout.clone().filter(|layout| layout.transformed || !settings.vertex_shader);
    if layout.is_none() {
        on.sink.unsound(
            "vertex shaders are beyond the period, and their draws are left out; record with shaders turned off",
        );
    }
    layout
}

/// `count` and `vertices` are the places among the arguments of the primitive count and of the program's own vertices.
pub fn draw(on: &mut OnDevice, call: &Call, count: usize, indices: Indices, vertices: Option<usize>) {
    let user = vertices.map(|at| Some((call.arg(at).bytes().unwrap_or_default(), index(call, at + 1))));
    if user.is_some() {
        on.device.settings.streams[0] = None;
    }
    let Some(layout) = layout(on) else { return };
    let count = Count::Primitives(call.arg(count).u32());
    let batch = Batch { primitive_type: call.arg(1).u32(), count, indices, user_streams: user.as_slice() };
    on.device.draw(&batch, &layout, on.resources, on.sink);
}

/// `flags` is the place of those among the arguments, and `output` the layout of the result if it is not its buffer's.
pub fn process_vertices(on: &mut OnDevice, call: &Call, flags: usize, output: Option<Arc<Layout>>) {
    let [source, destination, count] = [1, 2, 3].map(|argument| index(call, argument));
    let (Some(layout), Some(buffer)) = (layout(on), on.part(call.arg(4))) else { return };
    let process = Process {
        user_streams: &[],
        source: source..source + count,
        destination: (buffer.id, destination),
        output: output.as_deref(),
        copies: call.arg(flags).u32() & DONOTCOPYDATA == 0,
    };
    on.device.process_vertices(&layout, process, on.resources, on.sink);
}

/// `D3DPV_DONOTCOPYDATA`
pub const DONOTCOPYDATA: u32 = 1;
