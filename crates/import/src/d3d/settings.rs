//! Everything that a program can set on a device, as it gave it.

use super::layout::Layout;
use super::names::{op, render, stage, transform};
use super::resources::Hold;
use fillrate_stream::{Color, Matrix, Rect};
use glam::Vec3;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub const STAGES: usize = 8;
pub const STREAMS: usize = 16;
pub const CLIP_PLANES: usize = 8;

#[derive(Clone, Copy, Default)]
pub struct Material {
    pub diffuse: Color,
    pub ambient: Color,
    pub specular: Color,
    pub emissive: Color,
    pub power: f32,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum LightKind {
    Point,
    Spot,
    #[default]
    Directional,
}

/// A light, in world space.
#[derive(Clone, Copy, Default)]
pub struct Light {
    pub kind: LightKind,
    pub diffuse: Color,
    pub specular: Color,
    pub ambient: Color,
    pub position: Vec3,
    /// The way that it shines.
    pub direction: Vec3,
    pub range: f32,
    pub falloff: f32,
    pub attenuation: [f32; 3],
    /// The full angles of the inner and the outer cone, in radians.
    pub cones: [f32; 2],
    /// It fades towards its range by the rule of Direct3D 6.
    pub fades: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Viewport {
    pub rect: Rect,
    pub depth: [f32; 2],
}

impl Viewport {
    pub fn whole((width, height): (u32, u32)) -> Self {
        Self { rect: Rect::sized(width, height), depth: [0.0, 1.0] }
    }
}

/// A buffer of vertices.
#[derive(Clone)]
pub struct StreamSource {
    pub buffer: Hold,
    /// Bytes before the first vertex.
    pub offset: usize,
    pub stride: usize,
}

/// A buffer of indices, with the number that is added to each.
pub type IndexSource = Option<(Hold, u32)>;

/// What one call sets.
#[derive(Clone)]
pub enum Setting {
    Render(usize, u32),
    Stage(usize, usize, u32),
    Texture(usize, Option<Hold>),
    Transform(u32, Matrix),
    Material(Material),
    Light(u32, Light),
    LightEnable(u32, bool),
    Viewport(Viewport),
    ClipPlane(usize, [f32; 4]),
    Scissor(Rect),
    Stream(usize, Option<StreamSource>),
    Indices(IndexSource),
    /// None for one that only a shader can read.
    Layout(Option<Arc<Layout>>),
    /// Whether one is set.
    VertexShader(bool),
    /// Its handle or address; 0 for none.
    PixelShader(u64),
    Palette(u16),
}

/// Numbered states, each a word.
#[derive(Clone)]
pub struct Words<const N: usize>([u32; N]);

impl<const N: usize> Words<N> {
    fn with_defaults<G>(table: &[(usize, u32, G)]) -> Self {
        let mut words = [0; N];
        table.iter().for_each(|&(state, default, _)| words[state] = default);
        Self(words)
    }

    pub fn get(&self, state: usize) -> u32 {
        self.0.get(state).copied().unwrap_or(0)
    }

    pub fn is_on(&self, state: usize) -> bool {
        self.get(state) != 0
    }

    /// A float is set by its bits.
    pub fn float(&self, state: usize) -> f32 {
        f32::from_bits(self.get(state))
    }

    pub fn color(&self, state: usize) -> Color {
        super::color(self.get(state))
    }
}

pub type RenderStates = Words<256>;
pub type StageStates = Words<34>;

pub struct Settings {
    pub render: RenderStates,
    pub stages: [StageStates; STAGES],
    pub textures: [Option<Hold>; STAGES],
    transforms: Vec<Matrix>,
    pub material: Material,
    pub lights: BTreeMap<u32, Light>,
    pub enabled_lights: BTreeSet<u32>,
    pub viewport: Viewport,
    /// In world space.
    pub clip_planes: [[f32; 4]; CLIP_PLANES],
    pub scissor: Rect,
    /// What a viewport of Direct3D 6 does after the projection.
    pub clip_volume: Matrix,
    /// As in Direct3D 6, normals are turned as if the matrix had no perspective.
    pub affine_normals: bool,
    pub streams: [Option<StreamSource>; STREAMS],
    pub indices: IndexSource,
    pub layout: Option<Arc<Layout>>,
    pub vertex_shader: bool,
    pub pixel_shader: u64,
    pub palette: u16,
}

impl Settings {
    /// As they are after a device is created or reset.
    pub fn new(size: (u32, u32), has_depth: bool) -> Self {
        let mut settings = Self {
            render: Words::with_defaults(render::TABLE),
            stages: std::array::from_fn(|_| Words::with_defaults(stage::TABLE)),
            textures: Default::default(),
            transforms: vec![Matrix::IDENTITY; transform::END as usize],
            material: Material::default(),
            lights: BTreeMap::new(),
            enabled_lights: BTreeSet::new(),
            viewport: Viewport::whole(size),
            clip_planes: Default::default(),
            streams: Default::default(),
            indices: None,
            layout: Some(Arc::default()),
            vertex_shader: false,
            scissor: Viewport::whole(size).rect,
            clip_volume: Matrix::IDENTITY,
            affine_normals: false,
            pixel_shader: 0,
            palette: 0,
        };
        settings.set(Setting::Render(render::ZENABLE, has_depth.into()));
        settings.set(Setting::Stage(0, stage::COLOROP, op::MODULATE));
        settings.set(Setting::Stage(0, stage::ALPHAOP, op::SELECTARG1));
        (0..STAGES).for_each(|index| settings.set(Setting::Stage(index, stage::TEXCOORDINDEX, index as u32)));
        settings
    }

    pub fn transform(&self, state: u32) -> Matrix {
        self.transforms.get(state as usize).copied().unwrap_or_default()
    }

    /// The rectangle outside which nothing is drawn or cleared, if there is one.
    pub fn active_scissor(&self) -> Option<Rect> {
        self.render.is_on(render::SCISSORTESTENABLE).then_some(self.scissor)
    }

    /// A setting for a stage, stream or state that does not exist has no effect.
    pub fn set(&mut self, setting: Setting) {
        fn store<T>(slots: &mut [T], index: usize, value: T) {
            if let Some(slot) = slots.get_mut(index) {
                *slot = value;
            }
        }
        match setting {
            Setting::Render(state, value) => store(&mut self.render.0, state, value),
            Setting::Stage(index, state, value) => {
                store(self.stages.get_mut(index).map_or(&mut [], |states| &mut states.0), state, value);
            }
            Setting::Texture(index, texture) => store(&mut self.textures, index, texture),
            Setting::Transform(state, matrix) => store(&mut self.transforms, state as usize, matrix),
            Setting::Material(material) => self.material = material,
            Setting::Light(index, light) => drop(self.lights.insert(index, light)),
            Setting::LightEnable(index, enable) => {
                // A light that was never set is white, and shines along z.
                let default = Light { diffuse: [1.0, 1.0, 1.0, 0.0], direction: Vec3::Z, ..Light::default() };
                self.lights.entry(index).or_insert(default);
                self.enabled_lights.remove(&index);
                self.enabled_lights.extend(enable.then_some(index));
            }
            Setting::Viewport(viewport) => self.viewport = viewport,
            Setting::ClipPlane(index, plane) => store(&mut self.clip_planes, index, plane),
            Setting::Stream(index, binding) => store(&mut self.streams, index, binding),
            Setting::Indices(binding) => self.indices = binding,
            Setting::Scissor(rect) => self.scissor = rect,
            Setting::Layout(layout) => self.layout = layout,
            Setting::VertexShader(is_set) => self.vertex_shader = is_set,
            Setting::PixelShader(handle) => self.pixel_shader = handle,
            Setting::Palette(number) => self.palette = number,
        }
    }
}
