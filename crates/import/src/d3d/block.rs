//! State blocks: chosen settings, saved to be applied together.

use super::names::{Group, render, stage, transform};
use super::settings::{CLIP_PLANES, STAGES, STREAMS, Setting, Settings};
use std::collections::BTreeMap;

/// What a setting is for, without its value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Slot {
    Render(usize),
    Stage(usize, usize),
    Texture(usize),
    Transform(u32),
    Material,
    Light(u32),
    LightEnable(u32),
    Viewport,
    ClipPlane(usize),
    Stream(usize),
    Indices,
    Scissor,
    Layout,
    VertexShader,
    PixelShader,
    Palette,
}

impl Slot {
    fn of(setting: &Setting) -> Self {
        match *setting {
            Setting::Render(state, _) => Self::Render(state),
            Setting::Stage(index, state, _) => Self::Stage(index, state),
            Setting::Texture(index, _) => Self::Texture(index),
            Setting::Transform(state, _) => Self::Transform(state),
            Setting::Material(_) => Self::Material,
            Setting::Light(index, _) => Self::Light(index),
            Setting::LightEnable(index, _) => Self::LightEnable(index),
            Setting::Viewport(_) => Self::Viewport,
            Setting::ClipPlane(index, _) => Self::ClipPlane(index),
            Setting::Stream(index, _) => Self::Stream(index),
            Setting::Indices(_) => Self::Indices,
            Setting::Scissor(_) => Self::Scissor,
            Setting::Layout(_) => Self::Layout,
            Setting::VertexShader(_) => Self::VertexShader,
            Setting::PixelShader(_) => Self::PixelShader,
            Setting::Palette(_) => Self::Palette,
        }
    }

    fn read(self, from: &Settings) -> Option<Setting> {
        Some(match self {
            Self::Render(state) => Setting::Render(state, from.render.get(state)),
            Self::Stage(index, state) => Setting::Stage(index, state, from.stages.get(index)?.get(state)),
            Self::Texture(index) => Setting::Texture(index, from.textures.get(index)?.clone()),
            Self::Transform(state) => Setting::Transform(state, from.transform(state)),
            Self::Material => Setting::Material(from.material),
            Self::Light(index) => Setting::Light(index, *from.lights.get(&index)?),
            Self::LightEnable(index) => Setting::LightEnable(index, from.enabled_lights.contains(&index)),
            Self::Viewport => Setting::Viewport(from.viewport),
            Self::ClipPlane(index) => Setting::ClipPlane(index, *from.clip_planes.get(index)?),
            Self::Stream(index) => Setting::Stream(index, from.streams.get(index)?.clone()),
            Self::Indices => Setting::Indices(from.indices.clone()),
            Self::Scissor => Setting::Scissor(from.scissor),
            Self::Layout => Setting::Layout(from.layout.clone()),
            Self::VertexShader => Setting::VertexShader(from.vertex_shader),
            Self::PixelShader => Setting::PixelShader(from.pixel_shader),
            Self::Palette => Setting::Palette(from.palette),
        })
    }
}

#[derive(Default)]
pub struct StateBlock(BTreeMap<Slot, Setting>);

impl StateBlock {
    /// The pixel state, the vertex state, or with [`Group::Both`] everything.
    pub fn predefined(group: Group, from: &Settings) -> Self {
        let members = |table: &'static [(usize, u32, Group)]| {
            table
                .iter()
                .filter(move |row| group == Group::Both || [group, Group::Both].contains(&row.2))
                .map(|row| row.0)
        };
        let mut slots: Vec<_> = members(render::TABLE).map(Slot::Render).collect();
        slots.extend((0..STAGES).flat_map(|index| members(stage::TABLE).map(move |state| Slot::Stage(index, state))));
        if group != Group::Vertex {
            slots.push(Slot::PixelShader);
        }
        if group != Group::Pixel {
            slots.extend([Slot::Layout, Slot::VertexShader]);
            slots.extend(from.lights.keys().flat_map(|&index| [Slot::Light(index), Slot::LightEnable(index)]));
        }
        if group == Group::Both {
            slots.extend([Slot::Material, Slot::Viewport, Slot::Scissor, Slot::Indices, Slot::Palette]);
            slots.extend((0..STAGES).map(Slot::Texture).chain((0..STREAMS).map(Slot::Stream)));
            slots.extend((0..CLIP_PLANES).map(Slot::ClipPlane).chain((0..transform::END).map(Slot::Transform)));
        }
        Self(slots.into_iter().filter_map(|slot| Some((slot, slot.read(from)?))).collect())
    }

    pub fn record(&mut self, setting: Setting) {
        self.0.insert(Slot::of(&setting), setting);
    }

    /// Takes the current value of everything that it holds.
    pub fn capture(&mut self, from: &Settings) {
        for (slot, setting) in &mut self.0 {
            if let Some(current) = slot.read(from) {
                *setting = current;
            }
        }
    }

    pub fn settings(&self) -> impl Iterator<Item = Setting> {
        self.0.values().cloned()
    }

    /// How many settings it holds.
    pub fn size(&self) -> usize {
        self.0.len()
    }
}
