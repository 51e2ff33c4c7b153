//! The methods of `IDirect3DDevice8` that take more than a line.

use super::{OnDevice, values};
use crate::apitrace::{Call, Value};
use crate::d3d::block::StateBlock;
use crate::d3d::layout::Layout;
use crate::d3d::names::Group;
use crate::d3d::resources::{Hold, Part};
use crate::d3d::settings::{Binding, Setting};
use crate::d3d::{self, Batch, ClearValues, Indices, Process};
use crate::error::Result;
use std::sync::Arc;

impl OnDevice<'_> {
    fn part(&mut self, address: Value) -> Option<Part> {
        let part = self.resources.find(address.u64());
        if part.is_none() && address.u64() != 0 {
            self.sink
                .unsound("a call names a surface or buffer whose creation the recording lacks; record from the start");
        }
        part
    }

    pub fn hold(&mut self, address: Value) -> Option<Hold> {
        let part = self.part(address)?;
        self.resources.hold(part.id)
    }

    /// How vertices are laid out, unless a shader is to read them.
    fn layout(&mut self) -> Option<Layout> {
        let layout = self.declarations.layout(self.device.settings.vertex_format);
        if layout.is_none() {
            self.sink.unsound(
                "vertex shaders are beyond the period, and their draws are left out; record with shaders turned off",
            );
        }
        layout
    }

    /// The buffer at this argument, with the number that follows it.
    pub fn binding(&mut self, call: &Call, argument: usize) -> Binding {
        Some((self.hold(call.arg(argument))?, call.arg(argument + 1).u32()))
    }
}

pub fn clear(on: &mut OnDevice, call: &Call) -> Result<()> {
    let (count, rects, flags) = (call.arg(1).u32() as usize, call.arg(2), call.arg(3).u32());
    let values = ClearValues {
        color: (flags & 1 != 0).then(|| d3d::color(call.arg(4).u32())),
        depth: (flags & 2 != 0).then(|| call.arg(5).f32()),
        stencil: (flags & 4 != 0).then(|| call.arg(6).u32() as u8),
    };
    // Only a null list stands for the viewport; an empty one clears nothing.
    let viewport = rects.is_null().then_some(on.device.settings.viewport.rect);
    on.device.clear(rects.items().take(count).filter_map(values::rect).chain(viewport), &values, on.resources, on.sink);
    Ok(())
}

pub fn set_render_target(on: &mut OnDevice, call: &Call) -> Result<()> {
    let [color, depth] = [1, 2].map(|argument| on.part(call.arg(argument)));
    on.device.set_target(color, depth, on.resources, on.sink);
    Ok(())
}

/// A getter has given the address of one of the device's surfaces.
pub fn name_surface(on: &mut OnDevice, call: &Call, surface: Option<Part>) -> Result<()> {
    surface.into_iter().for_each(|surface| on.resources.bind(values::output(call.arg(1)), surface, on.sink));
    Ok(())
}

pub fn get_front_buffer(on: &mut OnDevice, call: &Call) -> Result<()> {
    if let Some(to) = on.part(call.arg(1)) {
        on.resources.copy_rect(on.device.swap_chain.front(), None, to, [0, 0], on.sink);
    }
    Ok(())
}

pub fn copy_rects(on: &mut OnDevice, call: &Call) -> Result<()> {
    let (Some(from), Some(to)) = (on.part(call.arg(1)), on.part(call.arg(4))) else {
        return Ok(());
    };
    on.device.swap_chain.settle(on.resources, on.sink);
    let (rects, count) = (call.arg(2), call.arg(3).u32() as usize);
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
    Ok(())
}

pub fn update_texture(on: &mut OnDevice, call: &Call) -> Result<()> {
    if let (Some(from), Some(to)) = (on.part(call.arg(1)), on.part(call.arg(2))) {
        on.resources.update_texture(from.id, to.id, on.sink);
    }
    Ok(())
}

/// A number of bytes leaves the choice to the driver; zero asks for all.
pub fn discard_bytes(on: &mut OnDevice, call: &Call) -> Result<()> {
    if call.arg(1).u32() == 0 {
        on.resources.evict_managed();
    }
    Ok(())
}

/// It acts on the device even while a state block is being recorded.
pub fn multiply_transform(on: &mut OnDevice, call: &Call) -> Result<()> {
    let (settings, state) = (&mut on.device.settings, call.arg(1).u32());
    settings.set(Setting::Transform(state, settings.transform(state) * values::matrix(call.arg(2))));
    Ok(())
}

pub fn get_viewport(on: &mut OnDevice, call: &Call) -> Result<()> {
    let rect = values::viewport(call.arg(1)).rect;
    on.device.learn_size((rect.right() as u32, rect.bottom() as u32), on.resources, on.sink);
    Ok(())
}

pub fn set_viewport(on: &mut OnDevice, call: &Call) -> Result<()> {
    get_viewport(on, call)?;
    on.device.set(Setting::Viewport(values::viewport(call.arg(1))))
}

pub fn set_palette_entries(on: &mut OnDevice, call: &Call) -> Result<()> {
    let entries = call.arg(2);
    if entries.items().count() < 256 {
        on.sink.notice(
            fillrate_stream::WarningKind::Approximate,
            "the recording lacks most entries of a palette, so palettised textures show in shades of grey",
        );
    }
    let mut entries = entries.items().map(|entry| values::integers(entry).map(|channel| channel as u8));
    let palette =
        std::array::from_fn(|index| entries.next().unwrap_or([index as u8, index as u8, index as u8, u8::MAX]));
    on.device.palettes.insert(call.arg(1).u32() as u16, Arc::new(palette));
    Ok(())
}

pub fn delete_vertex_shader(on: &mut OnDevice, call: &Call) -> Result<()> {
    on.declarations.delete(call.arg(1).u32());
    unset_if_deleted(&mut on.device.settings.vertex_format, call)
}

pub fn delete_pixel_shader(on: &mut OnDevice, call: &Call) -> Result<()> {
    unset_if_deleted(&mut on.device.settings.pixel_shader, call)
}

fn unset_if_deleted(handle: &mut u32, call: &Call) -> Result<()> {
    if *handle == call.arg(1).u32() {
        *handle = 0;
    }
    Ok(())
}

pub fn begin_state_block(on: &mut OnDevice, _: &Call) -> Result<()> {
    on.device.begin_block();
    Ok(())
}

pub fn capture_state_block(on: &mut OnDevice, call: &Call) -> Result<()> {
    on.device.capture_block(call.arg(1).u64());
    Ok(())
}

pub fn delete_state_block(on: &mut OnDevice, call: &Call) -> Result<()> {
    on.device.delete_block(call.arg(1).u64());
    Ok(())
}

pub fn create_state_block(on: &mut OnDevice, call: &Call) -> Result<()> {
    let group = match call.arg(1).u32() {
        2 => Group::Pixel,
        3 => Group::Vertex,
        _ => Group::Both,
    };
    on.device.add_block(values::output(call.arg(2)), StateBlock::predefined(group, &on.device.settings))
}

pub fn process_vertices(on: &mut OnDevice, call: &Call) -> Result<()> {
    const DONOTCOPYDATA: u32 = 1;
    let [source, destination, count] = [1, 2, 3].map(|argument| call.arg(argument).u32() as usize);
    let (Some(layout), Some(buffer)) = (on.layout(), on.part(call.arg(4))) else { return Ok(()) };
    let copies = call.arg(5).u32() & DONOTCOPYDATA == 0;
    let process = Process { source: source..source + count, destination: (buffer.id, destination), copies };
    on.device.process_vertices(&layout, process, on.resources, on.sink);
    Ok(())
}

pub fn draw_primitive(on: &mut OnDevice, call: &Call) -> Result<()> {
    draw(on, call, 3, Indices::None(call.arg(2).u32() as usize), None)
}

pub fn draw_indexed_primitive(on: &mut OnDevice, call: &Call) -> Result<()> {
    draw(on, call, 5, Indices::Bound(call.arg(4).u32() as usize), None)
}

pub fn draw_primitive_up(on: &mut OnDevice, call: &Call) -> Result<()> {
    draw(on, call, 2, Indices::None(0), Some(3))
}

pub fn draw_indexed_primitive_up(on: &mut OnDevice, call: &Call) -> Result<()> {
    on.device.settings.indices = None;
    draw(on, call, 4, Indices::User(call.arg(5).bytes().unwrap_or_default(), values::index_bytes(call.arg(6))), Some(7))
}

/// `count` and `vertices` are the places among the arguments of the primitive count and of the program's own vertices.
fn draw(on: &mut OnDevice, call: &Call, count: usize, indices: Indices, vertices: Option<usize>) -> Result<()> {
    let user_vertices = vertices.map(|at| (call.arg(at).bytes().unwrap_or_default(), call.arg(at + 1).u32() as usize));
    if user_vertices.is_some() {
        on.device.settings.streams[0] = None;
    }
    let Some(layout) = on.layout() else { return Ok(()) };
    let batch = Batch { primitive_type: call.arg(1).u32(), primitives: call.arg(count).u32(), indices, user_vertices };
    on.device.draw(&batch, &layout, on.resources, on.sink);
    Ok(())
}
