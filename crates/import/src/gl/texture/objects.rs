//! Texture objects: their names, parameters and completeness.

use super::Target;
use super::formats::{Base, Internal};
use super::palette::Paletted;
use crate::apitrace::Value;
use crate::budget::Reservation;
use crate::gl::prelude::*;
use crate::gl::scalar::clamp_color;
use crate::gl::units::{UNITS, texture_unit};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use stream::{Filter, Sampler, TextureFormat, TextureId, Wrap};

pub const FUNCTIONS: &[Function] = &[
    Function::listed("glActiveTexture", |gl, a| set(&mut gl.cx.active_unit, texture_unit(a.u32(0))?)),
    Function::listed("glSelectTexture", |gl, a| {
        gl.cx.active_unit = nth(a.u32(0), GL_TEXTURE0_SGIS, 2)?;
        set(&mut gl.cx.arrays.unit, gl.cx.active_unit)
    }),
    Function::state("glBindTexture", Dirty::STAGES, |gl, a| {
        let target = Target::of(a.u32(0))?;
        require(gl.texture(gl.cx.key_of(a.u32(1), target), target)?.target == target)?;
        set(&mut gl.cx.units[gl.cx.active_unit].bound[target as usize], a.u32(1))
    }),
    Function::direct("glDeleteTextures", delete),
    Function::state("glTexParameter*", Dirty::STAGES, parameter),
];

/// Enough for 4096 texels.
pub const LEVELS: u8 = 13;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key {
    Named(u32),
    /// Texture 0, of which each context has its own for each target.
    Default(u64, Target),
}

/// One image of a texture, without its border.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Level {
    pub size: (u32, u32),
    pub border: u32,
    pub format: Internal,
}

#[derive(Clone)]
pub struct Parameters {
    sampler: Sampler,
    pub base_level: u32,
    pub max_level: u32,
    pub generate_mipmap: bool,
}

pub struct Texture {
    pub id: TextureId,
    pub target: Target,
    pub parameters: Parameters,
    /// By face and level.
    pub levels: BTreeMap<(u8, u8), Level>,
    pub paletted: Paletted,
    /// Why its texels are not those that the program meant.
    pub unsupported: Option<Feature>,
    /// A command has defined it.
    pub sent: bool,
    _reservation: Reservation,
}

/// What a stage needs to know of a complete texture.
pub struct Sampled {
    pub id: TextureId,
    pub target: Target,
    pub base: Base,
    pub sampler: Sampler,
    /// Brings s and t to between 0 and 1.
    pub scale: [f32; 2],
}

impl Level {
    /// The level that lies `steps` further down a mip chain.
    pub fn reduced(self, steps: u8) -> Self {
        Self { size: ((self.size.0 >> steps).max(1), (self.size.1 >> steps).max(1)), ..self }
    }

    /// How many levels lie below it in a full chain.
    pub fn levels_below(self) -> u8 {
        self.size.0.max(self.size.1).max(1).ilog2() as u8
    }
}

impl Texture {
    /// `None` if it is incomplete, and so turns its unit off.
    pub fn sampled(&self) -> Option<Sampled> {
        let mut sampler = self.parameters.sampler.clone();
        let first = u8::try_from(self.parameters.base_level).ok()?;
        let top = *self.levels.get(&(0, first))?;
        let last = match sampler.mipmap {
            Some(_) => u32::from(first + top.levels_below()).min(self.parameters.max_level) as u8,
            None => first,
        };
        for face in 0..self.target.faces() {
            let present = self.levels.range((face, first)..).take(usize::from(last.checked_sub(first)?) + 1);
            let wanted = (first..=last).map(|level| ((face, level), top.reduced(level - first)));
            present.map(|(&place, &level)| (place, level)).eq(wanted).then_some(())?;
        }
        let base = if top.format.storage == TextureFormat::Palette { self.paletted.base? } else { top.format.base };
        sampler.levels = [first, last];
        sampler.border = base.keep(sampler.border, 0.0, 1.0);
        let scale = match self.target {
            Target::Rectangle => [top.size.0, top.size.1].map(|texels| 1.0 / texels as f32),
            Target::OneD => {
                sampler.wrap[1] = Wrap::Edge;
                [1.0, 0.0]
            }
            _ => [1.0; 2],
        };
        Some(Sampled { id: self.id, target: self.target, base, sampler, scale })
    }
}

#[derive(Default)]
pub struct Textures(FxHashMap<Key, Texture>);

/// The parameters of the textures that were bound.
pub struct SavedParameters(Vec<(Key, Parameters)>);

impl Textures {
    pub fn get_mut(&mut self, key: Key) -> Option<&mut Texture> {
        self.0.get_mut(&key)
    }

    pub fn named(&mut self, name: u32) -> Option<&mut Texture> {
        self.get_mut(Key::Named(name))
    }

    /// The commands that free them all.
    pub fn deletions(&self) -> impl Iterator<Item = Command> {
        let mut ids: Vec<_> = self.0.values().filter(|texture| texture.sent).map(|texture| texture.id).collect();
        ids.sort_unstable();
        ids.into_iter().map(Command::DeleteTexture)
    }

    pub fn save_parameters(&self, cx: &Context) -> SavedParameters {
        let save = |(unit, target)| {
            let key = cx.texture_key(unit, target);
            (key, self.0.get(&key).map_or_else(|| Parameters::of(target), |texture| texture.parameters.clone()))
        };
        SavedParameters((0..UNITS).flat_map(|unit| Target::ALL.map(|target| (unit, target))).map(save).collect())
    }

    pub fn restore_parameters(&mut self, saved: SavedParameters, cx: &mut Context) {
        for (key, parameters) in saved.0 {
            match (self.get_mut(key), key) {
                (Some(texture), _) => texture.parameters = parameters,
                (None, Key::Named(deleted)) => cx.unbind_texture(deleted),
                (None, Key::Default(..)) => {}
            }
        }
    }
}

impl Parameters {
    fn of(target: Target) -> Self {
        let sampler = Sampler::default().with_magnify(Filter::Linear);
        let sampler = match target {
            Target::Rectangle => sampler.with_minify(Filter::Linear).with_mipmap(None).with_wrap([Wrap::Edge; 2]),
            _ => sampler.with_minify(Filter::Nearest).with_mipmap(Some(Filter::Linear)).with_wrap([Wrap::Repeat; 2]),
        };
        Self { sampler, base_level: 0, max_level: 1000, generate_mipmap: false }
    }
}

impl Context {
    fn key_of(&self, name: u32, target: Target) -> Key {
        if name == 0 { Key::Default(self.identity.serial, target) } else { Key::Named(name) }
    }

    pub fn texture_key(&self, unit: usize, target: Target) -> Key {
        self.key_of(self.units[unit].bound[target as usize], target)
    }

    fn unbind_texture(&mut self, name: u32) {
        self.units
            .iter_mut()
            .flat_map(|unit| &mut unit.bound)
            .filter(|bound| **bound == name)
            .for_each(|bound| *bound = 0);
    }
}

impl Gl {
    /// Makes the texture if it is new.
    fn texture(&mut self, key: Key, target: Target) -> GlResult<&mut Texture> {
        Ok(match self.objects.textures.0.entry(key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Texture {
                id: self.ids.next_texture(),
                target,
                parameters: Parameters::of(target),
                levels: BTreeMap::new(),
                paletted: Paletted::default(),
                unsupported: None,
                sent: false,
                // Enough for the texture and its map of levels.
                _reservation: self.budget.reserve(2048)?,
            }),
        })
    }

    /// The texture that is bound to a target of the active unit.
    pub(super) fn bound_texture(&mut self, target: Target) -> GlResult<&mut Texture> {
        self.texture(self.cx.texture_key(self.cx.active_unit, target), target)
    }
}

fn delete(gl: &mut Gl, a: &Args) -> GlResult {
    for name in a.arg(1).items().map(Value::u32) {
        if let Some(texture) = gl.objects.textures.0.remove(&Key::Named(name)) {
            gl.cx.unbind_texture(name);
            gl.dirty |= Dirty::STAGES;
            if texture.sent {
                gl.sink.push(Command::DeleteTexture(texture.id));
            }
        }
    }
    Ok(())
}

fn wrap(name: u32) -> GlResult<Wrap> {
    Ok(match name {
        GL_REPEAT => Wrap::Repeat,
        GL_MIRRORED_REPEAT => Wrap::Mirror,
        GL_CLAMP => Wrap::Clamp,
        GL_CLAMP_TO_EDGE => Wrap::Edge,
        GL_CLAMP_TO_BORDER => Wrap::Border,
        GL_MIRROR_CLAMP_EXT => Wrap::MirrorClamp,
        GL_MIRROR_CLAMP_TO_EDGE => Wrap::MirrorEdge,
        GL_MIRROR_CLAMP_TO_BORDER_EXT => Wrap::MirrorBorder,
        other => return Err(GlError::Enum(other)),
    })
}

/// The filter within a level, and the one between levels.
fn filters(name: u32) -> GlResult<(Filter, Option<Filter>)> {
    use Filter::{Linear, Nearest};
    Ok(match name {
        GL_NEAREST => (Nearest, None),
        GL_LINEAR => (Linear, None),
        GL_NEAREST_MIPMAP_NEAREST => (Nearest, Some(Nearest)),
        GL_LINEAR_MIPMAP_NEAREST => (Linear, Some(Nearest)),
        GL_NEAREST_MIPMAP_LINEAR => (Nearest, Some(Linear)),
        GL_LINEAR_MIPMAP_LINEAR => (Linear, Some(Linear)),
        other => return Err(GlError::Enum(other)),
    })
}

fn parameter(gl: &mut Gl, a: &Args) -> GlResult {
    let target = Target::of(a.u32(0))?;
    let Parameters { sampler, base_level, max_level, generate_mipmap } = &mut gl.bound_texture(target)?.parameters;
    let (number, name) = (a.param(2), a.enum_param(2));
    let level = u32::try_from(a.int_param(2)).map_err(|_| GlError::Rejected);
    let unless_rectangle = |allowed: bool| require(allowed || target != Target::Rectangle);
    match a.u32(1) {
        GL_TEXTURE_MAG_FILTER => sampler.magnify = filters(one_of(name, &[GL_NEAREST, GL_LINEAR])?)?.0,
        GL_TEXTURE_MIN_FILTER => {
            unless_rectangle(matches!(name, GL_NEAREST | GL_LINEAR))?;
            (sampler.minify, sampler.mipmap) = filters(name)?;
        }
        axis @ (GL_TEXTURE_WRAP_S | GL_TEXTURE_WRAP_T) => {
            unless_rectangle(matches!(name, GL_CLAMP | GL_CLAMP_TO_EDGE | GL_CLAMP_TO_BORDER))?;
            sampler.wrap[usize::from(axis == GL_TEXTURE_WRAP_T)] = wrap(name)?;
        }
        GL_TEXTURE_BORDER_COLOR => sampler.border = clamp_color(a.color_param(2)?),
        GL_TEXTURE_MIN_LOD => sampler.lod_range[0] = number,
        GL_TEXTURE_MAX_LOD => sampler.lod_range[1] = number,
        GL_TEXTURE_LOD_BIAS => sampler.lod_bias = number,
        GL_TEXTURE_MAX_ANISOTROPY => sampler.anisotropy = require(number >= 1.0).map(|()| number.min(16.0) as u8)?,
        GL_TEXTURE_BASE_LEVEL => *base_level = unless_rectangle(name == 0).and(level)?,
        GL_TEXTURE_MAX_LEVEL => *max_level = level?,
        GL_GENERATE_MIPMAP => *generate_mipmap = number != 0.0,
        // Advice, and what acts only on 3D and depth textures.
        GL_TEXTURE_PRIORITY | GL_TEXTURE_WRAP_R | GL_TEXTURE_COMPARE_FAIL_VALUE_ARB => {}
        GL_DEPTH_TEXTURE_MODE | GL_TEXTURE_COMPARE_MODE | GL_TEXTURE_COMPARE_FUNC => {}
        other => return Err(GlError::Enum(other)),
    }
    Ok(())
}
