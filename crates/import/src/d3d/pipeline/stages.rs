//! Texture stages: their operations and arguments, and how they sample.

use super::{BoundTexture, coordinates};
use crate::d3d::lookup;
use crate::d3d::names::{op, render, stage};
use crate::d3d::settings::{STAGES, Settings, StageStates};
use fillrate_stream::*;

/// `D3DTA_`: an argument's source, and its modifiers.
const SOURCES: [Input; 7] = [
    Input::Primary,
    Input::Previous,
    Input::Texture,
    Input::Constant,
    Input::Secondary,
    Input::Temporary,
    Input::Constant,
];
const TFACTOR: u32 = 3;
const OWN_CONSTANT: u32 = 6;
const TEXTURE: u32 = 2;
const COMPLEMENT: u32 = 0x10;
const ALPHA_REPLICATE: u32 = 0x20;

const PASS: Combine = Combine::Select(Operand::Color(Input::Previous));

/// The colour or the alpha half of a stage.
struct Operation {
    op: u32,
    /// Arguments 0, 1 and 2.
    arguments: [u32; 3],
}

impl Operation {
    fn halves(states: &StageStates) -> [Self; 2] {
        [
            (stage::COLOROP, [stage::COLORARG0, stage::COLORARG1, stage::COLORARG2]),
            (stage::ALPHAOP, [stage::ALPHAARG0, stage::ALPHAARG1, stage::ALPHAARG2]),
        ]
        .map(|(op, arguments)| Self { op: states.get(op), arguments: arguments.map(|state| states.get(state)) })
    }

    fn has_texture_argument(&self) -> bool {
        self.reads(TEXTURE)
    }

    fn reads(&self, source: u32) -> bool {
        let used = match self.op {
            op::DISABLE => &[],
            op::SELECTARG1 | op::PREMODULATE => &self.arguments[1..2],
            op::SELECTARG2 => &self.arguments[2..],
            op::MULTIPLYADD | op::LERP => &self.arguments[..],
            _ => &self.arguments[1..],
        };
        used.iter().any(|&argument| argument & 0xf == source)
    }

    fn samples(&self) -> bool {
        self.has_texture_argument()
            || matches!(
                self.op,
                op::BLENDTEXTUREALPHA | op::BLENDTEXTUREALPHAPM | op::BUMPENVMAP | op::BUMPENVMAPLUMINANCE
            )
    }

    /// The formula and its scale. `next_texel` is that of the following stage, if it has a texture.
    fn formula(&self, has_texture: bool, next_texel: Option<Input>) -> (Combine, u8) {
        use Combine::*;
        use Operand::{Alpha, One};
        if self.has_texture_argument() && !has_texture {
            return (PASS, 1);
        }
        let [third, a, b] = self.arguments.map(operand);
        let alpha_of_a = operand(self.arguments[1] | ALPHA_REPLICATE);
        let formula = match self.op {
            op::SELECTARG1 => Select(a),
            op::SELECTARG2 => Select(b),
            op::MODULATE | op::MODULATE2X | op::MODULATE4X => Multiply(a, b),
            op::ADD => Add(a, b),
            op::ADDSIGNED | op::ADDSIGNED2X => SignedSum(a, One, b, One),
            op::SUBTRACT => Difference(a, One, b, One),
            op::ADDSMOOTH => Sum(a, One, b, a.inverse()),
            op::BLENDDIFFUSEALPHA => Interpolate(a, b, Alpha(Input::Primary)),
            op::BLENDTEXTUREALPHA => Interpolate(a, b, Alpha(Input::Texture)),
            op::BLENDFACTORALPHA => Interpolate(a, b, Alpha(Input::Constant)),
            op::BLENDCURRENTALPHA => Interpolate(a, b, Alpha(Input::Previous)),
            op::BLENDTEXTUREALPHAPM => Sum(a, One, b, Alpha(Input::Texture).inverse()),
            op::PREMODULATE => next_texel.map_or(Select(a), |texel| Multiply(a, Operand::Color(texel))),
            op::MODULATEALPHA_ADDCOLOR => Sum(a, One, b, alpha_of_a),
            op::MODULATECOLOR_ADDALPHA => Sum(a, b, alpha_of_a, One),
            op::MODULATEINVALPHA_ADDCOLOR => Sum(a, One, b, alpha_of_a.inverse()),
            op::MODULATEINVCOLOR_ADDALPHA => Sum(a.inverse(), b, alpha_of_a, One),
            op::DOTPRODUCT3 => Dot3(a, b),
            op::MULTIPLYADD => Sum(a, b, third, One),
            op::LERP => Interpolate(a, b, third),
            _ => PASS,
        };
        let scale = match self.op {
            op::MODULATE2X | op::ADDSIGNED2X => 2,
            op::MODULATE4X => 4,
            _ => 1,
        };
        (formula, scale)
    }
}

fn source(argument: u32) -> Input {
    SOURCES.get(argument as usize & 0xf).copied().unwrap_or(Input::Previous)
}

fn operand(argument: u32) -> Operand {
    let plain = if argument & ALPHA_REPLICATE == 0 { Operand::Color } else { Operand::Alpha }(source(argument));
    if argument & COMPLEMENT == 0 { plain } else { plain.inverse() }
}

/// The chain ends at the first stage whose colour operation is disabled, or takes a texture that is not set.
fn chain(settings: &Settings) -> impl Iterator<Item = (usize, &StageStates)> {
    settings.stages.iter().enumerate().take_while(|&(index, states)| {
        let [color, _] = Operation::halves(states);
        color.op != op::DISABLE && (settings.textures[index].is_some() || !color.has_texture_argument())
    })
}

/// The stages whose texture is read. One that is merely bound costs nothing.
pub fn sampled_stages(settings: &Settings) -> impl Iterator<Item = usize> {
    let mut premodulated = false;
    chain(settings).filter_map(move |(index, states)| {
        let halves = Operation::halves(states);
        let wanted = std::mem::replace(&mut premodulated, halves.iter().any(|half| half.op == op::PREMODULATE));
        (wanted || halves.iter().any(Operation::samples)).then_some(index)
    })
}

/// Whether one operation needs two constants, where the stream's stages have one.
pub fn mixes_constants(settings: &Settings) -> bool {
    let mixes = |half: &Operation| half.reads(OWN_CONSTANT) && (half.reads(TFACTOR) || half.op == op::BLENDFACTORALPHA);
    chain(settings).any(|(_, states)| Operation::halves(states).iter().any(mixes))
}

pub fn translate(settings: &Settings, textures: &[Option<BoundTexture>; STAGES], draw: &mut Draw) -> Vec<Stage> {
    let factor = settings.render.color(render::TEXTUREFACTOR);
    let translate = |(index, states): (usize, &StageStates)| {
        let texture = textures[index];
        let next_texel = textures.get(index + 1).copied().flatten().map(|_| Input::TextureOf(index as u8 + 1));
        let halves = Operation::halves(states);
        let constant = |half: &Operation| if half.reads(OWN_CONSTANT) { states.color(stage::CONSTANT) } else { factor };
        let [[red, green, blue, of_color], [.., of_alpha]] = halves.each_ref().map(constant);
        let alpha_reads_one = halves[1].reads(OWN_CONSTANT) || halves[1].reads(TFACTOR);
        let constant = [red, green, blue, if alpha_reads_one { of_alpha } else { of_color }];
        let [color, alpha] = halves.map(|half| half.formula(texture.is_some(), next_texel));
        // A dot product goes to alpha as well.
        let alpha = if matches!(color.0, Combine::Dot3(..)) { color } else { alpha };
        let stage = Stage::default()
            .with_color(color.0)
            .with_alpha(alpha.0)
            .with_scale([color.1, alpha.1])
            .with_constant(constant)
            .with_to_temporary(source(states.get(stage::RESULTARG)) == Input::Temporary);
        let Some(texture) = texture else { return stage };
        stage
            .with_texture(Some(texture.id))
            .with_cube(texture.cube)
            .with_coordinates(coordinates::translate(settings, index, texture.cube, draw))
            .with_sampler(sampler(states, texture))
            .with_bump(bump(states))
    };
    chain(settings).map(translate).collect()
}

fn sampler(states: &StageStates, texture: BoundTexture) -> Sampler {
    const POINT: u32 = 1;
    const ANISOTROPIC: u32 = 3;
    let filter = |state| if states.get(state) <= POINT { Filter::Nearest } else { Filter::Linear };
    let wrap = |state| {
        let modes = [Wrap::Repeat, Wrap::Mirror, Wrap::Edge, Wrap::Border, Wrap::MirrorEdge];
        if texture.cube { Wrap::Edge } else { lookup(&modes, states.get(state)).unwrap_or(Wrap::Repeat) }
    };
    let mipmap = states.is_on(stage::MIPFILTER).then(|| filter(stage::MIPFILTER));
    let [largest, smallest] = texture.levels;
    let first = mipmap.map_or(0, |_| states.get(stage::MAXMIPLEVEL)).clamp(largest.into(), smallest.into());
    let anisotropy = if states.get(stage::MINFILTER) == ANISOTROPIC { states.get(stage::MAXANISOTROPY) } else { 1 };
    Sampler::default()
        .with_magnify(filter(stage::MAGFILTER))
        .with_minify(filter(stage::MINFILTER))
        .with_mipmap(mipmap)
        .with_anisotropy(anisotropy.clamp(1, 16) as u8)
        .with_wrap([stage::ADDRESSU, stage::ADDRESSV].map(wrap))
        .with_border(states.color(stage::BORDERCOLOR))
        .with_levels([first as u8, smallest])
        .with_color_key(texture.color_key)
        .with_lod_bias(states.float(stage::MIPMAPLODBIAS))
}

fn bump(states: &StageStates) -> Option<Bump> {
    let floats = |pair: [usize; 2]| pair.map(|state| states.float(state));
    let matrix = [[stage::BUMPENVMAT00, stage::BUMPENVMAT01], [stage::BUMPENVMAT10, stage::BUMPENVMAT11]];
    let bump = Bump::default().with_matrix(matrix.map(floats));
    match states.get(stage::COLOROP) {
        op::BUMPENVMAP => Some(bump),
        op::BUMPENVMAPLUMINANCE => {
            Some(bump.with_luminance(Some(floats([stage::BUMPENVLSCALE, stage::BUMPENVLOFFSET]))))
        }
        _ => None,
    }
}
