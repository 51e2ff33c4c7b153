//! Texture environments, as combiner formulas.

use super::formats::Base;
use crate::gl::prelude::*;
use crate::gl::scalar::clamp_color;
use crate::gl::units::UNITS;
use stream::{Combine, Input, Operand, Stage};

pub const FUNCTIONS: &[Function] = &[Function::state("glTexEnv*", Dirty::STAGES, environment)];

const MODES: &[u32] = &[GL_MODULATE, GL_REPLACE, GL_DECAL, GL_BLEND, GL_ADD, GL_COMBINE, GL_COMBINE4_NV];
const FORMULAS: &[u32] = &[
    GL_REPLACE,
    GL_MODULATE,
    GL_ADD,
    GL_ADD_SIGNED,
    GL_INTERPOLATE,
    GL_SUBTRACT,
    GL_MODULATE_ADD_ATI,
    GL_MODULATE_SIGNED_ADD_ATI,
    GL_MODULATE_SUBTRACT_ATI,
];
const DOT3_FORMULAS: &[u32] = &[GL_DOT3_RGB, GL_DOT3_RGBA, GL_DOT3_RGB_EXT, GL_DOT3_RGBA_EXT];
const SOURCES: &[u32] = &[GL_TEXTURE, GL_PREVIOUS, GL_PRIMARY_COLOR, GL_CONSTANT, GL_ZERO, GL_ONE];
const ALPHA_OPERANDS: &[u32] = &[GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA];
const OPERANDS: &[u32] = &[GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR];

const TEXEL: Operand = Operand::Color(Input::Texture);
const PREVIOUS: Operand = Operand::Color(Input::Previous);
const UNCHANGED: Combine = Combine::Select(PREVIOUS);

/// The settings of `GL_COMBINE` for colour or for alpha.
#[derive(Clone, Copy)]
struct Combiner {
    formula: u32,
    sources: [u32; 4],
    operands: [u32; 4],
    scale: u8,
}

#[derive(Clone)]
pub struct Environment {
    mode: u32,
    constant: Color,
    color: Combiner,
    alpha: Combiner,
    lod_bias: f32,
}

impl Default for Environment {
    fn default() -> Self {
        let sources = [GL_TEXTURE, GL_PREVIOUS, GL_CONSTANT, GL_ZERO];
        let combiner = |operands| Combiner { formula: GL_MODULATE, sources, operands, scale: 1 };
        Self {
            mode: GL_MODULATE,
            constant: [0.0; 4],
            color: combiner([GL_SRC_COLOR, GL_SRC_COLOR, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_COLOR]),
            alpha: combiner([GL_SRC_ALPHA, GL_SRC_ALPHA, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA]),
            lod_bias: 0.0,
        }
    }
}

fn environment(gl: &mut Gl, a: &Args) -> GlResult {
    let unit = gl.cx.active_unit;
    let environment = &mut gl.cx.units[unit].environment;
    match (a.u32(0), a.u32(1)) {
        (GL_TEXTURE_ENV, name) => environment.set(name, a),
        (GL_TEXTURE_FILTER_CONTROL, GL_TEXTURE_LOD_BIAS) => set(&mut environment.lod_bias, a.param(2)),
        (GL_POINT_SPRITE, GL_COORD_REPLACE) => set(&mut gl.cx.points.replace_coordinates[unit], a.param(2) != 0.0),
        (GL_TEXTURE_SHADER_NV, _) => Ok(()),
        (target, _) => Err(GlError::Enum(target)),
    }
}

impl Environment {
    fn set(&mut self, name: u32, a: &Args) -> GlResult {
        let value = a.enum_param(2);
        let source = || nth(value, GL_TEXTURE0, UNITS).map(|_| value).or(one_of(value, SOURCES));
        let scale = || require([1.0, 2.0, 4.0].contains(&a.param(2))).map(|()| value as u8);
        let index = |first: u32| (name - first) as usize;
        match name {
            GL_TEXTURE_ENV_MODE => self.mode = one_of(value, MODES)?,
            GL_TEXTURE_ENV_COLOR => self.constant = clamp_color(a.color_param(2)?),
            GL_COMBINE_RGB => self.color.formula = one_of(value, FORMULAS).or(one_of(value, DOT3_FORMULAS))?,
            GL_COMBINE_ALPHA => self.alpha.formula = one_of(value, FORMULAS)?,
            GL_SRC0_RGB..=GL_SOURCE3_RGB_NV => self.color.sources[index(GL_SRC0_RGB)] = source()?,
            GL_SRC0_ALPHA..=GL_SOURCE3_ALPHA_NV => self.alpha.sources[index(GL_SRC0_ALPHA)] = source()?,
            GL_OPERAND0_RGB..=GL_OPERAND3_RGB_NV => {
                self.color.operands[index(GL_OPERAND0_RGB)] = one_of(value, OPERANDS)?
            }
            GL_OPERAND0_ALPHA..=GL_OPERAND3_ALPHA_NV => {
                self.alpha.operands[index(GL_OPERAND0_ALPHA)] = one_of(value, ALPHA_OPERANDS)?;
            }
            GL_RGB_SCALE => self.color.scale = scale()?,
            GL_ALPHA_SCALE => self.alpha.scale = scale()?,
            other => return Err(GlError::Enum(other)),
        }
        Ok(())
    }

    /// Sets a stage's combiners. `units` has the texture unit of each stage.
    pub fn apply(&self, stage: &mut Stage, base: Base, units: &[usize]) {
        stage.sampler.lod_bias += self.lod_bias;
        stage.constant = self.constant;
        if !matches!(self.mode, GL_COMBINE | GL_COMBINE4_NV) {
            (stage.color, stage.alpha) = classic(self.mode, base);
            return;
        }
        let formula = |combiner: &Combiner| combiner.formula(self.mode == GL_COMBINE4_NV, units);
        let dot3_alpha = matches!(self.color.formula, GL_DOT3_RGBA | GL_DOT3_RGBA_EXT);
        let formulas = formula(&self.color).zip(formula(if dot3_alpha { &self.color } else { &self.alpha }));
        // ARB_texture_env_crossbar: a unit that names one without a texture does nothing.
        (stage.color, stage.alpha) = formulas.unwrap_or((UNCHANGED, UNCHANGED));
        stage.scale = match self.color.formula {
            _ if formulas.is_none() => [1, 1],
            // The older extension does not scale the product.
            GL_DOT3_RGBA_EXT => [1, 1],
            GL_DOT3_RGB_EXT => [1, self.alpha.scale],
            _ => [self.color.scale, self.alpha.scale],
        };
    }
}

/// Colour and alpha for the modes that came before `GL_COMBINE`.
fn classic(mode: u32, base: Base) -> (Combine, Combine) {
    let formula = match (mode, base) {
        (GL_DECAL, Base::Rgb) => return (Combine::Select(TEXEL), UNCHANGED),
        (GL_DECAL, Base::Rgba) => {
            return (Combine::Interpolate(TEXEL, PREVIOUS, Operand::Alpha(Input::Texture)), UNCHANGED);
        }
        (GL_DECAL, _) => UNCHANGED,
        (GL_REPLACE, _) => Combine::Select(TEXEL),
        (GL_BLEND, _) => Combine::Interpolate(Operand::Color(Input::Constant), PREVIOUS, TEXEL),
        (GL_ADD, _) => Combine::Add(TEXEL, PREVIOUS),
        _ => Combine::Multiply(TEXEL, PREVIOUS),
    };
    let alpha = match mode {
        _ if !base.has_alpha() => UNCHANGED,
        GL_BLEND | GL_ADD if base != Base::Intensity => Combine::Multiply(TEXEL, PREVIOUS),
        _ => formula,
    };
    (if base.has_color() { formula } else { UNCHANGED }, alpha)
}

impl Combiner {
    fn operand(&self, index: usize, units: &[usize]) -> Option<Operand> {
        let of = if ALPHA_OPERANDS.contains(&self.operands[index]) { Operand::Alpha } else { Operand::Color };
        let operand = match self.sources[index] {
            GL_ZERO => Operand::Zero,
            GL_ONE => Operand::One,
            GL_TEXTURE => of(Input::Texture),
            GL_PREVIOUS => of(Input::Previous),
            GL_PRIMARY_COLOR => of(Input::Primary),
            GL_CONSTANT => of(Input::Constant),
            unit => of(Input::TextureOf(units.iter().position(|&used| used as u32 == unit - GL_TEXTURE0)? as u8)),
        };
        let inverted = matches!(self.operands[index], GL_ONE_MINUS_SRC_COLOR | GL_ONE_MINUS_SRC_ALPHA);
        Some(if inverted { operand.inverse() } else { operand })
    }

    /// `None` if it reads a unit that has no texture.
    fn formula(&self, four_operands: bool, units: &[usize]) -> Option<Combine> {
        use Operand::One;
        let [a, b, c, d] = [0, 1, 2, 3].map(|index| self.operand(index, units));
        Some(match self.formula {
            GL_ADD if four_operands => Combine::Sum(a?, b?, c?, d?),
            GL_ADD_SIGNED if four_operands => Combine::SignedSum(a?, b?, c?, d?),
            GL_REPLACE => Combine::Select(a?),
            GL_MODULATE => Combine::Multiply(a?, b?),
            GL_ADD => Combine::Add(a?, b?),
            GL_ADD_SIGNED => Combine::SignedSum(a?, One, b?, One),
            GL_SUBTRACT => Combine::Difference(a?, One, b?, One),
            GL_INTERPOLATE => Combine::Interpolate(a?, b?, c?),
            GL_MODULATE_ADD_ATI => Combine::Sum(a?, c?, b?, One),
            GL_MODULATE_SIGNED_ADD_ATI => Combine::SignedSum(a?, c?, b?, One),
            GL_MODULATE_SUBTRACT_ATI => Combine::Difference(a?, c?, b?, One),
            _ => Combine::Dot3(a?, b?),
        })
    }
}
