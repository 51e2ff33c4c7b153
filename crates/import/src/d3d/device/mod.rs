//! The device: its settings, what it draws to, and its clears.

mod draw;
mod process;

pub use draw::{Batch, Count, Indices};
pub use process::Process;

use super::block::StateBlock;
use super::format::Palette;
use super::layout::Layout;
use super::resources::{Hold, Id, Part, RecordedPalette, Resources};
use super::settings::{Setting, Settings};
use crate::error::{Limit, Result};
use crate::sink::Sink;
use fillrate_stream::{Clear, Color, Command, Rect, Target};
use rustc_hash::FxHashMap;
use std::sync::Arc;

const DECLARATIONS: Limit = Limit { most: 1 << 16, what: "vertex shaders and declarations on a device" };
const LIGHTS: Limit = Limit { most: 4096, what: "lights on a device" };
const BLOCK_SETTINGS: Limit = Limit { most: 1 << 20, what: "settings in a device's state blocks" };

/// What a clear fills the buffers with.
pub struct ClearValues {
    pub color: Option<Color>,
    pub depth: Option<f32>,
    pub stencil: Option<u8>,
}

/// Who transforms and lights vertices.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Processing {
    /// The card, if it can.
    Hardware,
    /// The host, so vertex buffers stay in its memory.
    Software,
    /// The program chooses, draw by draw.
    Mixed,
}

/// What a program has made on a device, by its handle or address. It outlasts a reset.
#[derive(Default)]
pub struct Objects {
    pub palettes: FxHashMap<u16, RecordedPalette>,
    /// None for one that only a shader can read.
    pub declarations: FxHashMap<u64, Option<Arc<Layout>>>,
    blocks: FxHashMap<u64, StateBlock>,
    /// Settings in all of `blocks`.
    block_settings: usize,
}

pub struct Device {
    pub settings: Settings,
    pub processing: Processing,
    pub objects: Objects,
    /// The palette that the card was last sent.
    loaded_palette: Option<Arc<Palette>>,
    /// The resource that is drawn to, and its plane.
    color: (Hold, usize),
    /// Without one, the depth buffer is the one attached to the colour surface.
    depth: Option<Hold>,
    /// While there is one, settings go to it and not to the device.
    recording: Option<StateBlock>,
}

/// The surfaces that are drawn to, as the stream knows them.
struct Surfaces {
    target: Target,
    size: (u32, u32),
    depth: Option<(Id, (u32, u32))>,
    stencil_mask: u8,
}

impl Device {
    /// A device as it is after its creation, or a reset.
    pub fn new(color: (Hold, usize), depth: Option<Hold>, processing: Processing, resources: &mut Resources) -> Self {
        let bounds = resources.bounds(Part { id: color.0.id(), plane: color.1 }).unwrap_or_default();
        let has_depth = depth.is_some() || attached_depth(color.0.id(), resources).is_some();
        Self {
            settings: Settings::new((bounds.width, bounds.height), has_depth),
            processing,
            objects: Objects::default(),
            loaded_palette: None,
            color,
            depth,
            recording: None,
        }
    }

    pub fn declare(&mut self, handle: u64, layout: Option<Layout>) -> Result<()> {
        self.objects.declarations.insert(handle, layout.map(Arc::new));
        DECLARATIONS.check(self.objects.declarations.len() as u64).map(drop)
    }

    pub fn set(&mut self, setting: Setting) -> Result<()> {
        match &mut self.recording {
            Some(block) => {
                block.record(setting);
                BLOCK_SETTINGS.check((self.objects.block_settings + block.size()) as u64).map(drop)
            }
            None => {
                self.settings.set(setting);
                LIGHTS.check(self.settings.lights.len() as u64).map(drop)
            }
        }
    }

    pub fn begin_block(&mut self) {
        self.recording = Some(StateBlock::default());
    }

    pub fn end_block(&mut self, token: u64) -> Result<()> {
        let block = self.recording.take().unwrap_or_default();
        self.add_block(token, block)
    }

    pub fn add_block(&mut self, token: u64, block: StateBlock) -> Result<()> {
        self.delete_block(token);
        self.objects.block_settings += block.size() + 1;
        self.objects.blocks.insert(token, block);
        BLOCK_SETTINGS.check(self.objects.block_settings as u64).map(drop)
    }

    pub fn delete_block(&mut self, token: u64) {
        self.objects.block_settings -= self.objects.blocks.remove(&token).map_or(0, |block| block.size() + 1);
    }

    pub fn apply_block(&mut self, token: u64) -> Result<()> {
        let settings: Vec<_> = self.objects.blocks.get(&token).into_iter().flat_map(StateBlock::settings).collect();
        settings.into_iter().try_for_each(|setting| self.set(setting))
    }

    pub fn capture_block(&mut self, token: u64) {
        self.objects.blocks.entry(token).and_modify(|block| block.capture(&self.settings));
    }

    pub fn color_target(&self) -> Part {
        Part { id: self.color.0.id(), plane: self.color.1 }
    }

    pub fn depth_target(&self) -> Option<Part> {
        self.depth.as_ref().map(|depth| depth.id().into())
    }

    pub fn set_color_target(&mut self, part: Part, resources: &mut Resources) {
        if let Some(hold) = resources.hold(part.id) {
            self.color = (hold, part.plane);
        }
    }

    pub fn set_depth_target(&mut self, depth: Option<Hold>) {
        self.depth = depth;
    }

    /// Makes the stream's target the device's.
    fn aim(&mut self, resources: &mut Resources, sink: &mut Sink) -> Option<Surfaces> {
        resources.settle(sink);
        let part = self.color_target();
        let Some((color, size)) = resources.pixmap(part.id).and_then(|pixmap| pixmap.target(part.plane, sink)) else {
            sink.unsound(
                "drawing is left out: its render target is of an unsupported format, or past 4096 pixels a side",
            );
            return None;
        };
        resources.last_target = Some(part);
        let mut surfaces = Surfaces {
            target: Target::default().with_color(color).with_depth(None),
            size,
            depth: None,
            stencil_mask: 0,
        };
        let depth = self.depth.as_ref().map(Hold::id).or_else(|| attached_depth(part.id, resources));
        if let Some((id, depth)) = depth.and_then(|id| Some((id, resources.depth(id)?))) {
            depth.partner = Some(part);
            surfaces.target.depth = Some(depth.surface(sink));
            (surfaces.depth, surfaces.stencil_mask) = (Some((id, depth.size)), depth.format.stencil_mask());
        }
        sink.push(Command::Target(surfaces.target.clone()));
        Some(surfaces)
    }

    /// Notes that the colour target has changed, in case it is also a texture.
    fn touch_target(&self, resources: &mut Resources) {
        resources.pixmap(self.color.0.id()).into_iter().for_each(|pixmap| pixmap.touch(self.color.1));
    }

    /// Clears the parts of `rects` that are inside the viewport and the scissor.
    pub fn clear(
        &mut self,
        rects: impl Iterator<Item = Rect>,
        values: &ClearValues,
        resources: &mut Resources,
        sink: &mut Sink,
    ) {
        let Some(Surfaces { size, depth, stencil_mask, .. }) = self.aim(resources, sink) else { return };
        let whole = Rect::sized(size.0, size.1);
        let room = self.settings.active_scissor().unwrap_or(whole).intersection(self.settings.viewport.rect);
        let clear = Clear::default()
            .with_color(values.color)
            .with_depth(values.depth.filter(|_| depth.is_some()))
            .with_stencil(values.stencil.filter(|_| stencil_mask != 0).map(|value| value & stencil_mask));
        for rect in rects.map(|rect| rect.intersection(room).intersection(whole)).filter(|rect| !rect.is_empty()) {
            let is_all = rect == whole && depth.is_none_or(|(_, depth_size)| depth_size == size);
            sink.push(Command::Clear(clear.clone().with_rect((!is_all).then_some(rect))));
            if let Some(depth) =
                depth.filter(|_| is_all && clear.depth.is_some()).and_then(|(id, _)| resources.depth(id))
            {
                depth.drawn = false;
            }
        }
        if values.color.is_some() {
            self.touch_target(resources);
        }
    }
}

fn attached_depth(color: Id, resources: &mut Resources) -> Option<Id> {
    Some(resources.pixmap(color)?.attached.depth.as_ref()?.id())
}
