//! A draw's state, reduced to what the pixel pipeline must do.

use crate::blend::Output;
use crate::color_buffer::blend_format;
use crate::combiner::{Formula, Join, Register, Step, Tap};
use crate::interpolate::ShadingPlaces;
use crate::lanes::pack;
use crate::texture::Unit;
use crate::texture::store::TextureStore;
use fillrate_activity::Access;
use fillrate_block::LanePlaces;
use fillrate_chip::Chip;
use fillrate_depth::{DepthBuffer, DrawPlan, stencil, z};
use fillrate_frontend::Context;
use fillrate_stream::limits::MAX_STAGES;
use fillrate_stream::{AlphaTest, Combine, Input, Operand, PixelKind, Stage, State, Stencil, StencilFace, StencilOp};
use std::sync::Arc;

#[derive(Debug)]
pub(crate) struct Key {
    pub context: Arc<Context>,
    /// Where coverage and depth are sampled.
    pub places: LanePlaces,
    /// Where colours and texture coordinates are.
    pub shading: ShadingPlaces,
    /// Present if depth or stencil is tested.
    pub depth: Option<DrawPlan>,
    /// The least and the greatest depth that may be stored.
    pub depth_limits: [u32; 2],
    /// With W-buffering, what w is reduced by and then multiplied by to give steps of depth.
    pub w_scale: Option<[f32; 2]>,
    pub early_z: bool,
    /// Depth and stencil cannot be written until the alpha test is made.
    pub writes_late: bool,
    /// Fragments that fail the stencil or the depth test change the stencil buffer.
    pub failures_write: bool,
    pub units: Vec<Unit>,
    /// Some unit's texels move another's addresses, so they are needed even for hidden fragments.
    pub bumps: bool,
    pub reads_primary: bool,
    pub interpolates_primary: bool,
    pub uses_secondary: bool,
    /// The stages and the secondary colour.
    pub steps: Vec<Step>,
    /// For the probe: how many steps lead to each stage's result, and the register that then holds it.
    pub stage_results: [(u8, Register); MAX_STAGES],
    /// The register that fog reads.
    pub unfogged: Register,
    pub fog: Option<Step>,
    /// Scales alpha by a smooth line's or point's coverage.
    pub smooth: Option<Step>,
    /// The register that ends up with the fragment's colour.
    pub result: Register,
    pub alpha_test: Option<AlphaTest>,
    pub output: Option<Output>,
}

impl Key {
    /// The key of the next draw, which is of primitives or of a pixel rectangle of the given kind.
    pub fn new(
        context: &Arc<Context>,
        pixels: Option<PixelKind>,
        buffer: Option<&mut DepthBuffer>,
        textures: &TextureStore,
        chip: &Chip,
    ) -> Self {
        let state = &context.state;
        let stencil_only = pixels == Some(PixelKind::Stencil);
        let depth = plan_depth(state, pixels, buffer);
        let max = depth.map_or(0, |plan| plan.max());
        let [near, far] = state.viewport.depth.map(|depth| z::quantize(depth, max));
        let w_range = state.depth.filter(|_| pixels.is_none()).and_then(|depth| depth.w_range);
        // A colour key drops fragments where the alpha test does, so it brings one along that all pass.
        let keyed = state.stages.iter().any(|stage| stage.texture.is_some() && stage.sampler.color_key.is_some());
        let all_pass = keyed.then(|| AlphaTest::default().with_compare(fillrate_stream::Compare::Always));
        let alpha_test = state.alpha_test.clone().or(all_pass).filter(|_| !stencil_only);

        let writes_late = alpha_test.is_some() && depth.is_some_and(|plan| plan.writes());

        let mut program = Program::new(context);
        let stages = if stencil_only { &[][..] } else { &state.stages };
        let mut stage_results = [(0, Register::ZERO); MAX_STAGES];
        for (index, (stage, result)) in stages.iter().zip(&mut stage_results).enumerate() {
            program.add_stage(index, stage);
            *result =
                (program.steps.len() as u8, if stage.to_temporary { program.temporary } else { program.previous });
        }
        if state.add_secondary {
            let [previous, secondary] = [program.previous, Register::SECONDARY].map(Tap::of);
            let step = program.color_step(Formula::sum([previous, Tap::ONE, secondary, Tap::ONE]), 0);
            program.steps.push(step);
        }
        let unfogged = program.previous;
        let fog = state.fog.as_ref().map(|fog| {
            let [previous, factor, color] = [program.previous, Register::FACTOR, Register::CONSTANT].map(Tap::of);
            program.color_step(Formula::sum([previous, factor, color, factor.inverted()]), pack(fog.color))
        });
        let smooth = context.layout.coverage.map(|_| {
            let [previous, factor] = [program.previous, Register::FACTOR].map(Tap::of);
            program.step(Formula::product(previous, Tap::ONE), Formula::product(previous, factor), 0)
        });
        let reads = |register| {
            program.previous == register
                || program.steps.iter().chain(&fog).chain(&smooth).any(|step| step.reads(register))
        };
        let reads_primary = reads(Register::PRIMARY);
        let bound = context.textures.iter().zip(stages).enumerate();
        let bound = bound.filter_map(|(index, (binding, _))| Some((index, textures.bind(binding.as_ref()?)?)));
        let samples = context.color.samples;
        Self {
            places: LanePlaces::new(|cell| samples.offset(cell)),
            shading: ShadingPlaces::new(&LanePlaces::new(|cell| samples.shading_offset(cell))),
            depth,
            depth_limits: if state.viewport.clip_depth { [0, max] } else { [near.min(far), near.max(far)] },
            w_scale: w_range.map(|[near, far]| [near, max as f32 / (far - near)]),
            early_z: chip.early_z && depth.is_some() && !writes_late,
            writes_late,
            failures_write: depth
                .iter()
                .flat_map(|plan| plan.stencil)
                .flatten()
                .any(|face| stencil::writes_on_failure(&face)),
            units: bound
                .enumerate()
                .map(|(number, (index, binding))| Unit::new(number, index, stages, binding, samples))
                .collect(),
            bumps: stages.iter().any(|stage| stage.bump.is_some()),
            reads_primary,
            interpolates_primary: reads_primary && pixels != Some(PixelKind::Color),
            uses_secondary: reads(Register::SECONDARY),
            stage_results,
            unfogged,
            fog,
            smooth,
            result: program.previous,
            alpha_test,
            output: Output::new(
                state,
                blend_format(context.color.format, &chip.raster),
                chip.raster.dither_method,
                program.previous,
            )
            .filter(|_| !stencil_only),
            steps: program.steps,
            context: Arc::clone(context),
        }
    }

    pub fn access(&self) -> Access {
        Access {
            color: self.output.as_ref().map(|_| self.context.color.buffer()),
            reads_color: self.output.as_ref().is_some_and(|output| output.reads),
            depth: self.depth.and(self.context.depth).map(|depth| depth.buffer()),
            reads_depth: self.depth.is_some_and(|plan| plan.reads()),
        }
    }
}

/// Settles how the next draw uses the depth buffer, if it tests depth or stencil.
pub(crate) fn plan_depth(
    state: &State,
    pixels: Option<PixelKind>,
    buffer: Option<&mut DepthBuffer>,
) -> Option<DrawPlan> {
    let (depth, stencil) = if pixels == Some(PixelKind::Stencil) {
        let write_mask = state.stencil.map_or(0xff, |stencil| stencil.front.write_mask);
        let face = StencilFace::default().with_pass(StencilOp::Replace).with_write_mask(write_mask);
        (None, Some(Stencil::default().with_front(face)))
    } else {
        (state.depth, state.stencil)
    };
    let buffer = buffer.filter(|_| depth.is_some() || stencil.is_some())?;
    Some(buffer.plan_draw(depth, stencil, pixels == Some(PixelKind::Depth)))
}

/// Turns stages into combiner steps, keeping track of which register each input is in.
struct Program<'a> {
    context: &'a Context,
    steps: Vec<Step>,
    previous: Register,
    temporary: Register,
}

impl<'a> Program<'a> {
    fn new(context: &'a Context) -> Self {
        Self { context, steps: Vec::new(), previous: Register::PRIMARY, temporary: Register::ZERO }
    }

    fn add_stage(&mut self, index: usize, stage: &Stage) {
        if stage.bump.is_some() {
            return;
        }
        let [color, alpha] =
            [(stage.color, stage.scale[0]), (stage.alpha, stage.scale[1])].map(|(combine, scale)| Formula {
                taps: combine.operands().map(|operand| self.tap(operand, index)),
                join: match combine {
                    Combine::SignedSum(..) => Join::SignedSum,
                    Combine::Difference(..) => Join::Difference,
                    Combine::Dot3(..) => Join::Dot3,
                    _ => Join::Sum,
                },
                doublings: scale.clamp(1, 4).ilog2(),
            });
        let source = color.taps[0].register;
        let is_copy = color == alpha && color == Formula::product(Tap::of(source), Tap::ONE);
        if stage.to_temporary {
            self.temporary = Register::TEMPORARY;
            self.steps.push(Step::new(color, alpha, pack(stage.constant), Register::TEMPORARY));
        } else if is_copy && ![Register::CONSTANT, Register::TEMPORARY].contains(&source) {
            self.previous = source;
        } else {
            let step = self.step(color, alpha, pack(stage.constant));
            self.steps.push(step);
        }
    }

    /// A step whose result is the previous colour from now on.
    fn step(&mut self, color: Formula, alpha: Formula, constant: u32) -> Step {
        self.previous = Register::CURRENT;
        Step::new(color, alpha, constant, Register::CURRENT)
    }

    /// The same, for one that leaves alpha as it is.
    fn color_step(&mut self, color: Formula, constant: u32) -> Step {
        self.step(color, Formula::product(Tap::of(self.previous), Tap::ONE), constant)
    }

    fn tap(&self, operand: Operand, stage: usize) -> Tap {
        let texel = |stage: usize| match self.context.textures.get(stage) {
            Some(Some(_)) => Tap::of(Register::texel(stage)),
            _ => Tap::ONE,
        };
        let tap = match operand.input() {
            Some(Input::Texture) => texel(stage),
            Some(Input::TextureOf(other)) => texel(other.into()),
            Some(Input::Previous) => Tap::of(self.previous),
            Some(Input::Primary) => Tap::of(Register::PRIMARY),
            Some(Input::Secondary) => Tap::of(Register::SECONDARY),
            Some(Input::Constant) => Tap::of(Register::CONSTANT),
            Some(Input::Temporary) => Tap::of(self.temporary),
            _ => Tap::ZERO,
        };
        let tap = Tap { alpha: matches!(operand, Operand::Alpha(_) | Operand::InverseAlpha(_)), ..tap };
        if matches!(operand, Operand::One | Operand::InverseColor(_) | Operand::InverseAlpha(_)) {
            tap.inverted()
        } else {
            tap
        }
    }
}
