//! The device: its settings, what it draws to, and its clears.

mod draw;
mod process;
mod swap_chain;

pub use draw::{Batch, Indices};
pub use process::Process;
pub use swap_chain::{MULTISAMPLING, Presentation, SwapChain};

use super::block::StateBlock;
use super::format::Palette;
use super::resources::{Hold, Part, Resources};
use super::settings::{Setting, Settings, Viewport};
use crate::error::{Limit, Result};
use crate::sink::Sink;
use fillrate_stream::{Clear, Color, Command, Rect, Target};
use rustc_hash::FxHashMap;
use std::sync::Arc;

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

pub struct Device {
    pub settings: Settings,
    pub swap_chain: SwapChain,
    pub processing: Processing,
    pub palettes: FxHashMap<u16, Arc<Palette>>,
    /// The palette that the card was last sent.
    loaded_palette: Option<Arc<Palette>>,
    /// The resource that is drawn to, and its plane.
    color: (Hold, usize),
    depth: Option<Hold>,
    blocks: FxHashMap<u64, StateBlock>,
    /// Settings in all of `blocks`.
    block_settings: usize,
    /// While there is one, settings go to it and not to the device.
    recording: Option<StateBlock>,
}

/// The surfaces that are drawn to, as the stream knows them.
struct Surfaces {
    target: Target,
    size: (u32, u32),
    depth_size: Option<(u32, u32)>,
    stencil_mask: u8,
}

impl Device {
    /// A device as it is after its creation, or a reset.
    pub fn new(swap_chain: SwapChain, processing: Processing) -> Self {
        Self {
            settings: Settings::new(swap_chain.size(), swap_chain.depth.is_some()),
            color: (swap_chain.first_buffer(), 0),
            depth: swap_chain.depth.clone(),
            swap_chain,
            processing,
            loaded_palette: None,
            palettes: FxHashMap::default(),
            blocks: FxHashMap::default(),
            block_settings: 0,
            recording: None,
        }
    }

    /// Starts afresh but for state blocks and palettes. The old buffers are freed before the new ones are made.
    pub fn reset(self, presentation: Presentation, resources: &mut Resources, sink: &mut Sink) -> Result<Self> {
        let Self { processing, palettes, blocks, block_settings, .. } = { self };
        resources.sweep(sink);
        resources.evict_managed();
        let swap_chain = SwapChain::new(presentation, resources, sink)?;
        Ok(Self { palettes, blocks, block_settings, ..Self::new(swap_chain, processing) })
    }

    pub fn set(&mut self, setting: Setting) -> Result<()> {
        match &mut self.recording {
            Some(block) => {
                block.record(setting);
                BLOCK_SETTINGS.check((self.block_settings + block.size()) as u64).map(drop)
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
        self.block_settings += block.size() + 1;
        self.blocks.insert(token, block);
        BLOCK_SETTINGS.check(self.block_settings as u64).map(drop)
    }

    pub fn delete_block(&mut self, token: u64) {
        self.block_settings -= self.blocks.remove(&token).map_or(0, |block| block.size() + 1);
    }

    pub fn apply_block(&mut self, token: u64) -> Result<()> {
        let settings: Vec<_> = self.blocks.get(&token).into_iter().flat_map(StateBlock::settings).collect();
        settings.into_iter().try_for_each(|setting| self.set(setting))
    }

    pub fn capture_block(&mut self, token: u64) {
        self.blocks.entry(token).and_modify(|block| block.capture(&self.settings));
    }

    pub fn color_target(&self) -> Part {
        Part { id: self.color.0.id(), plane: self.color.1 }
    }

    pub fn depth_target(&self) -> Option<Part> {
        self.depth.as_ref().map(|depth| depth.id().into())
    }

    /// Without a colour surface, the current one stays. A new one brings a viewport that fills it.
    pub fn set_target(&mut self, color: Option<Part>, depth: Option<Part>, resources: &mut Resources, sink: &mut Sink) {
        let color = color.and_then(|part| Some((resources.hold(part.id)?, part.plane)));
        let is_new = color.map(|color| self.color = color).is_some();
        self.depth = depth.and_then(|part| resources.hold(part.id));
        if let Some(surfaces) = self.aim(resources, sink).filter(|_| is_new) {
            self.settings.viewport = Viewport::whole(surfaces.size);
        }
    }

    /// Makes the stream's target the device's.
    fn aim(&mut self, resources: &mut Resources, sink: &mut Sink) -> Option<Surfaces> {
        self.swap_chain.settle(resources, sink);
        let Some((color, size)) =
            resources.pixmap(self.color.0.id()).and_then(|pixmap| pixmap.target(self.color.1, sink))
        else {
            sink.unsound(
                "drawing is left out: its render target is of an unsupported format, or past 4096 pixels a side",
            );
            return None;
        };
        let depth = self.depth.as_ref().and_then(|depth| resources.depth(depth.id()));
        let target = Target::default().with_color(color).with_depth(depth.map(|depth| depth.surface.id));
        sink.push(Command::Target(target.clone()));
        let depth_size = depth.map(|depth| (depth.surface.width, depth.surface.height));
        Some(Surfaces { target, size, depth_size, stencil_mask: depth.map_or(0, |depth| depth.stencil_mask) })
    }

    /// Notes that the colour target has changed, in case it is also a texture.
    fn touch_target(&self, resources: &mut Resources) {
        resources.pixmap(self.color.0.id()).into_iter().for_each(|pixmap| pixmap.touch(self.color.1));
    }

    /// Clears the parts of `rects` that are inside the viewport.
    pub fn clear(
        &mut self,
        rects: impl Iterator<Item = Rect>,
        values: &ClearValues,
        resources: &mut Resources,
        sink: &mut Sink,
    ) {
        let Some(Surfaces { size, depth_size, stencil_mask, .. }) = self.aim(resources, sink) else { return };
        let whole = Rect::sized(size.0, size.1);
        let clear = Clear::default()
            .with_color(values.color)
            .with_depth(values.depth.filter(|_| depth_size.is_some()))
            .with_stencil(values.stencil.filter(|_| stencil_mask != 0).map(|value| value & stencil_mask));
        for rect in rects.map(|rect| rect.intersection(self.settings.viewport.rect).intersection(whole)) {
            let is_all = rect == whole && depth_size.is_none_or(|depth_size| depth_size == size);
            if !rect.is_empty() {
                sink.push(Command::Clear(clear.clone().with_rect((!is_all).then_some(rect))));
            }
        }
        self.touch_target(resources);
    }

    /// A window whose size the recording leaves out is taken to hold every viewport that is set on it.
    pub fn learn_size(&mut self, (width, height): (u32, u32), resources: &mut Resources, sink: &mut Sink) {
        if self.color.0.id() == self.swap_chain.first_buffer().id()
            && self.swap_chain.learn_size(width, height, resources, sink)
        {
            self.settings.viewport = Viewport::whole(self.swap_chain.size());
        }
    }

    /// The program was told the size of a surface, which may be one of the window's.
    pub fn learn_surface(&mut self, surface: Part, size: (u32, u32), resources: &mut Resources, sink: &mut Sink) {
        let was_whole = self.settings.viewport.rect == Viewport::whole(self.swap_chain.size()).rect;
        if self.swap_chain.learn_surface(surface, size, resources, sink) && was_whole {
            self.settings.viewport.rect = Viewport::whole(self.swap_chain.size()).rect;
        }
    }
}
