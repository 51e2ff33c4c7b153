//! Textures, and the stages that the enabled units become.

pub mod coordinates;
pub mod environment;
mod formats;
pub mod images;
pub mod objects;
pub mod palette;

use super::prelude::*;
use super::units::UNITS;
use stream::Stage;

/// A kind of texture. Where several are enabled on a unit, the last one here is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Target {
    OneD,
    TwoD,
    Rectangle,
    ThreeD,
    Cube,
}

impl Target {
    pub const ALL: [Self; 5] = [Self::OneD, Self::TwoD, Self::Rectangle, Self::ThreeD, Self::Cube];

    pub fn of(name: u32) -> GlResult<Self> {
        Ok(match name {
            GL_TEXTURE_1D => Self::OneD,
            GL_TEXTURE_2D => Self::TwoD,
            GL_TEXTURE_RECTANGLE => Self::Rectangle,
            GL_TEXTURE_3D => Self::ThreeD,
            GL_TEXTURE_CUBE_MAP => Self::Cube,
            // A proxy only asks whether a texture would fit.
            GL_PROXY_TEXTURE_1D
            | GL_PROXY_TEXTURE_2D
            | GL_PROXY_TEXTURE_3D
            | GL_PROXY_TEXTURE_RECTANGLE
            | GL_PROXY_TEXTURE_CUBE_MAP => return Err(GlError::Rejected),
            other => return Err(GlError::Enum(other)),
        })
    }

    fn faces(self) -> u8 {
        if self == Self::Cube { 6 } else { 1 }
    }
}

#[derive(Clone, Default)]
pub struct Unit {
    /// The name that is bound to each target.
    bound: [u32; Target::ALL.len()],
    environment: environment::Environment,
    generators: coordinates::Generators,
}

impl Gl {
    /// Sends a stage for each unit that has a complete texture enabled.
    pub(super) fn update_stages(&mut self) {
        self.inputs.units.clear();
        self.inputs.unsupported = None;
        let mut used = Vec::new();
        for unit in 0..UNITS {
            let Some(target) = self.cx.enables.units[unit].target() else { continue };
            let Some(texture) = self.objects.textures.get_mut(self.cx.texture_key(unit, target)) else { continue };
            self.inputs.unsupported = self.inputs.unsupported.or(texture.unsupported);
            let shares_palette = self.cx.enables.has::<GL_SHARED_TEXTURE_PALETTE_EXT>();
            texture.paletted.send(shares_palette.then_some(&mut self.cx.shared_palette), &mut self.sink);
            if let Some(sampled) = texture.sampled() {
                self.inputs.units.push(unit);
                used.push(sampled);
            }
        }
        let (cx, units) = (&*self.cx, &self.inputs.units);
        let stage = |(set, (&unit, sampled)): (usize, (&usize, objects::Sampled))| {
            let mut stage = Stage::default()
                .with_texture(Some(sampled.id))
                .with_cube(sampled.target == Target::Cube)
                .with_coordinates(cx.stream_coordinates(unit, sampled.scale).with_set(set as u8))
                .with_sampler(sampled.sampler);
            cx.units[unit].environment.apply(&mut stage, sampled.base, units);
            stage
        };
        self.sink.push(Command::Stages(units.iter().zip(used).enumerate().map(stage).collect()));
    }

    /// What the coordinates of a unit's texture are multiplied by, to run from 0 to 1.
    pub(super) fn coordinate_scale(&mut self, unit: usize) -> [f32; 2] {
        let sampled = |target| self.objects.textures.get_mut(self.cx.texture_key(unit, target))?.sampled();
        self.cx.enables.units[unit].target().and_then(sampled).map_or([1.0; 2], |sampled| sampled.scale)
    }
}
