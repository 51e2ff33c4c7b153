//! Reduces a draw's state to what the chip can do, and says what is lost on the way.

use crate::context::{Binding, Context, MipMode, Shortfalls, drawable};
use crate::panel::force_filter;
use crate::resource::SurfaceInfo;
use crate::textures::Textures;
use fillrate_chip::Chip;
use fillrate_stream::WarningKind::{Approximate, Fallback, LostWork, MissingFeature};
use fillrate_stream::{
    BlendFactor, BlendFormula, BlendOp, Combine, Compare, Fill, Filter, Stage, State, SurfaceFormat, Wrap,
};
use fillrate_transform::{Layout, Transforms};

impl Context {
    pub(crate) fn new(
        state: &State,
        (color, depth): (SurfaceInfo, Option<SurfaceInfo>),
        vertices_give_q: bool,
        store: &Textures,
        chip: &Chip,
    ) -> Self {
        let mut shortfalls = Vec::new();
        let mut state = supported(state, depth, chip, &mut shortfalls);
        // The program means the slope over a pixel, and the rasterizer takes it over a sample.
        state.polygons.bias.slope *= color.samples.grid[0].max(color.samples.grid[1]) as f32;
        for coordinates in state.stages.iter_mut().map(|stage| &mut stage.coordinates) {
            // Dividing by one changes nothing, and takes time.
            let projects =
                coordinates.matrix.is_some_and(|matrix| matrix.0.map(|column| column[3]) != [0.0, 0.0, 0.0, 1.0]);
            coordinates.projective &= vertices_give_q || projects || coordinates.generate[3].is_some();
        }
        let textures = state.stages.iter().map(|stage| bind(stage, &state, store, chip, &mut shortfalls)).collect();
        let whole = drawable(color, depth.filter(|_| state.depth.is_some() || state.stencil.is_some()));
        if whole != color.rect() {
            shortfalls.push((
                LostWork,
                "the depth surface is smaller than the colour surface, so draws were cut to its size",
            ));
        }
        shortfalls.sort_unstable();
        shortfalls.dedup();
        Self {
            color,
            depth,
            textures,
            layout: Layout::of(&state),
            transforms: Transforms::of(&state),
            viewport: state.viewport.rect.map_or(color.rect(), |rect| color.rescale(rect)),
            scissor: state.scissor.map_or(whole, |rect| color.rescale(rect).intersection(whole)),
            vertices_give_q,
            subpixel_bits: chip.raster.subpixel_bits,
            subpixel_truncate: chip.raster.subpixel_truncate,
            shortfalls,
            state,
        }
    }
}

pub(crate) fn has_stencil(depth: SurfaceInfo, chip: &Chip) -> bool {
    chip.raster.stencil
        && depth.format == SurfaceFormat::Depth24Stencil8
        && depth.log_format == SurfaceFormat::Depth24Stencil8
}

fn supported(state: &State, depth: Option<SurfaceInfo>, chip: &Chip, shortfalls: &mut Shortfalls) -> State {
    let mut state = state.clone();
    state.depth = state.depth.filter(|_| depth.is_some());
    if !depth.is_some_and(|depth| has_stencil(depth, chip))
        && state.stencil.take().is_some()
        && depth.is_some_and(|depth| depth.log_format == SurfaceFormat::Depth24Stencil8)
    {
        shortfalls.push((
            MissingFeature,
            if chip.raster.stencil {
                "the chip has no stencil buffer with 16-bit colour, so draws that test stencil passed everywhere and \
             marked nothing; use 32-bit colour"
            } else {
                "the chip has no stencil buffer, so draws that test stencil passed everywhere and marked nothing"
            },
        ));
    }
    state.alpha_test.take_if(|test| test.compare == Compare::Always);
    if !chip.raster.alpha_test && state.alpha_test.take().is_some() {
        shortfalls
            .push((Approximate, "the chip has no alpha test, so draws that use it kept their transparent fragments"));
    }
    shortfalls.extend(lacking(&state, chip).map(|message| (MissingFeature, message)));
    state.stages.iter_mut().for_each(|stage| force_filter(&mut stage.sampler, &chip.force));
    state.output.dither &= chip.raster.dither;
    let depth_bits = if depth.is_some_and(|depth| depth.format == SurfaceFormat::Depth16) { 16 } else { 24 };
    state.polygons.bias.steps += std::mem::take(&mut state.polygons.depth_offset) * ((1 << depth_bits) - 1) as f32;
    state
}

/// Features that the state uses and the chip lacks. No driver could stand in for them.
fn lacking(state: &State, chip: &Chip) -> impl Iterator<Item = &'static str> + use<> {
    use BlendFactor::{Constant, ConstantAlpha, InverseConstant, InverseConstantAlpha};
    let is_extended = |BlendFormula(source, destination, op)| {
        let constant = |factor| matches!(factor, Constant | InverseConstant | ConstantAlpha | InverseConstantAlpha);
        op != BlendOp::Add || constant(source) || constant(destination)
    };
    let is_dot3 = |stage: &Stage| matches!((stage.color, stage.alpha), (Combine::Dot3(..), _) | (_, Combine::Dot3(..)));
    let both_faces = state.polygons.front != Fill::Culled && state.polygons.back != Fill::Culled;
    let two_sided =
        both_faces && state.stencil.is_some_and(|stencil| stencil.back.is_some_and(|back| back != stencil.front));
    let extended = state.blend.is_some_and(|blend| is_extended(blend.color) || blend.alpha.is_some_and(is_extended));
    [
        (
            !chip.texture.dot3 && state.stages.iter().any(is_dot3),
            "the chip has no dot3 combiner; it is drawn as if it had, and charged nothing",
        ),
        (
            !chip.texture.bump_maps && state.stages.iter().any(|stage| stage.bump.is_some()),
            "the chip has no environment bump mapping; it is drawn and charged as plain textures are",
        ),
        (
            !chip.raster.blend_equations && extended && state.output.logic.is_none(),
            "the chip cannot subtract, take a minimum or maximum, or use a constant in blending; it is drawn as if it could",
        ),
        (
            !chip.raster.two_sided_stencil && two_sided,
            "the chip has no two-sided stencil; it is drawn as if it had, in one pass where the card needed two",
        ),
    ]
    .into_iter()
    .filter_map(|(lacks, message)| lacks.then_some(message))
}

fn bind(stage: &Stage, state: &State, store: &Textures, chip: &Chip, shortfalls: &mut Shortfalls) -> Option<Binding> {
    let id = stage.texture?;
    let Some(chain) = store.chain(id, stage) else {
        shortfalls.push((Approximate, "draws name a texture that is not defined, and took it for white"));
        return None;
    };
    let textures = state.stages.iter().filter(|stage| stage.texture.is_some()).count() as u32;
    let faces = if stage.cube { 6 } else { 1 };
    let probes = u32::from(stage.sampler.anisotropy).min(chip.texture.max_anisotropy).max(1);
    if stage.cube && !chip.texture.cube_maps {
        shortfalls.push((MissingFeature, "the chip has no cube maps; they are drawn and charged as if it had"));
    }
    let clamped = stage.sampler.wrap.iter().all(|wrap| matches!(wrap, Wrap::Edge | Wrap::Clamp | Wrap::Border));
    let is_rectangle = chip.texture.rectangles && clamped && chain.levels == 1 && !stage.cube;
    if !(chain.size.0.is_power_of_two() && chain.size.1.is_power_of_two()
        || chip.texture.non_power_of_two
        || is_rectangle)
    {
        let message =
            "the chip cannot sample these textures, whose sides are not powers of two; they are drawn as if it could";
        shortfalls.push((MissingFeature, message));
    }
    let mut warn = |applies: bool, message| {
        shortfalls.extend(applies.then_some((Fallback, message)));
        applies
    };
    warn(probes < stage.sampler.anisotropy.into(), "draws ask for more anisotropy than the chip has, and got its most");
    let mip_mode = if stage.sampler.mipmap != Some(Filter::Linear)
        || chain.levels == 1
        || warn(
            probes > 1 && !chip.texture.trilinear_with_anisotropy,
            "the chip cannot filter trilinearly and anisotropically at once, so draws took the nearest mip level",
        ) {
        MipMode::Nearest
    } else if warn(
        textures > chip.texture.trilinear_textures,
        "the chip cannot filter this many textures trilinearly, so draws dithered between mip levels",
    ) {
        MipMode::Dithered
    } else {
        MipMode::Linear
    };
    Some(Binding {
        id,
        levels: stage.sampler.levels[0]..stage.sampler.levels[0] + chain.levels,
        faces,
        mip_mode,
        probes,
        format: chain.format,
        rendered: chain.rendered,
    })
}
