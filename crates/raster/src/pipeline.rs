//! The order of the stages, for one draw in one band.
//!
//! The chips texture a fragment before they test its depth, and the record says so. The tests are nevertheless made first
//! here, block by block, so that a hidden fragment costs its texture addresses and no more. Blocks then gather into a
//! wave for the colour stages.

use crate::band::Band;
use crate::combiner::Register;
use crate::depth_test::{DepthSource, Tested};
use crate::dither::{Diffusion, Span};
use crate::interpolate::Perspective;
use crate::key::Key;
use crate::probe::{self, Fate, FragmentDetail, Trace, WriteDetail};
use crate::shade::Shader;
use crate::texture::Request;
use crate::wave::{BLOCKS, PerBlock, Strips};
use fearless_simd::{prelude::*, u32x16};
use fillrate_activity::{BLOCK_SIDE, Block, PixelMask};
use fillrate_block::Words;
use fillrate_block::each_strip;
use fillrate_depth::hyperz::pyramid::Outcome;
use fillrate_depth::{DrawPlan, z};
use fillrate_frontend::PixelRect;
use fillrate_stream::{Compare, PixelKind};
use fillrate_transform::{Triangle, Vec4, primitive_vertices};

/// What the triangles of one draw share.
#[derive(Clone, Copy)]
pub(crate) struct Draw<'a> {
    pub key: &'a Key,
    pub slots: &'a [Vec4],
    pub primitives: Option<&'a fillrate_stream::Draw>,
    pub pixels: Option<&'a PixelRect>,
}

impl Draw<'_> {
    /// What is known of a triangle's fragment before it is shaded.
    #[cold]
    fn detail(&self, triangle: &Triangle) -> FragmentDetail {
        let vertices = self.primitives.map(|draw| primitive_vertices(draw, triangle.primitive as usize));
        FragmentDetail {
            triangle: triangle.primitive,
            vertices: vertices.unwrap_or_default(),
            back: triangle.back,
            corners: triangle.corners(self.slots).map(|corner| self.key.context.color.in_pixels(corner)),
            shading: None,
            write: None,
        }
    }
}

/// The pixels that a primitive covers in the block of this column and row.
#[derive(Clone, Copy)]
pub(crate) struct Covered {
    pub primitive: u32,
    pub x: u16,
    pub y: u16,
    pub pixels: PixelMask,
}

/// The blocks that wait for the colour stages. Places beyond `count` have no pixels.
#[derive(Default)]
struct Wave {
    count: usize,
    /// Where each block is in the band's record, and in its colour buffer with its span.
    records: PerBlock<usize>,
    colors: PerBlock<(usize, Span)>,
    covered: PerBlock<PixelMask>,
    shaded: PerBlock<PixelMask>,
    /// The pixels whose colour matters.
    wanted: PerBlock<PixelMask>,
}

pub(crate) struct Pipeline<'a, 'b, S: Simd> {
    pub simd: S,
    pub draw: Draw<'a>,
    pub band: &'a mut Band<'b>,
    shader: &'a mut Shader<S>,
    /// The tests of the wave's blocks, where the write must wait for the alpha test.
    waiting: &'a mut Vec<Tested<S>>,
    wave: Wave,
    diffusion: Diffusion,
    draws_color: bool,
    /// The shader has this triangle's gradients. Many triangles cover no pixel, or none that hierarchical Z lets through.
    set_up: bool,
}

impl<'a, 'b, S: Simd> Pipeline<'a, 'b, S> {
    #[inline(always)]
    pub fn new(
        simd: S,
        draw: Draw<'a>,
        band: &'a mut Band<'b>,
        shader: &'a mut Shader<S>,
        waiting: &'a mut Vec<Tested<S>>,
    ) -> Self {
        let draws_color = draw.key.output.is_some() && band.outputs.pictures;
        shader.interpolators.places = draw.key.shading;
        Self {
            simd,
            draw,
            band,
            shader,
            waiting,
            wave: Wave::default(),
            diffusion: Diffusion::default(),
            draws_color,
            set_up: false,
        }
    }

    #[inline(always)]
    pub fn begin_triangle(&mut self) {
        self.set_up = false;
        if !self.waiting.is_empty() {
            // This triangle must be tested against what the last one wrote.
            self.flush();
        }
    }

    /// Takes a block through the tests, and into the wave. `values` are those of a pixel rectangle.
    #[inline(always)]
    pub fn block<const RARE: bool>(
        &mut self,
        Covered { primitive, x, y, pixels }: Covered,
        triangle: &Triangle,
        depth: &DepthSource<S>,
        values: Option<&(PixelKind, Words)>,
    ) {
        let (simd, key) = (self.simd, self.draw.key);
        let corner = [u32::from(x) * BLOCK_SIDE, u32::from(y) * BLOCK_SIDE];
        let untested = |covered| Block { covered, primitive, x, y, ..Block::default() };
        if RARE && probe::probed(self.band.outputs.probe, &untested(pixels)) != 0 {
            self.flush();
        }
        let covered = self.cull::<RARE>(untested(pixels), triangle, &depth.plane);
        if covered == 0 {
            return;
        }
        let (index, color_index) = (self.band.record.blocks.len(), self.band.color_index(&untested(covered)));
        // It is filled in where it lies: copying it there afterwards would wait for each field's store.
        self.band.record.blocks.extend(std::iter::once_with(|| untested(covered)));
        let block = &mut self.band.record.blocks[index];
        let probed = if RARE { probe::probed(self.band.outputs.probe, block) } else { 0 };
        let mut tested = Tested::new([u32x16::splat(simd, 0); 4], covered);
        if let (Some(plan), Some(buffer)) = (&key.depth, &mut self.band.depth) {
            tested.depths = match (values, key.w_scale.filter(|_| RARE)) {
                (Some((PixelKind::Depth, values)), _) => {
                    each_strip!(|row| values.strip(simd, row) >> plan.max().leading_zeros())
                }
                (_, Some(scale)) => {
                    depth.w_block(simd, key, &Perspective::new(self.draw.slots, triangle.vertices), scale, corner)
                }
                _ => depth.wide.block(corner[0], corner[1]),
            };
            if let Some(faces) = plan.stencil.as_ref().filter(|_| RARE) {
                tested.face = Some(faces[usize::from(triangle.back)]);
            }
            if let Some((PixelKind::Stencil, values)) = values {
                tested.stencil_values = Some(values.strips(simd));
            }
            tested.test(simd, plan, buffer, block);
            if !(RARE && key.writes_late) {
                tested.store(simd, plan, buffer, block, covered);
            }
        }
        block.written = tested.stencil_passed & tested.depth_passed;
        block.shaded = if key.early_z { block.written } else { block.covered };
        let wanted = match key.alpha_test {
            Some(_) if RARE && key.failures_write => block.shaded,
            None if !self.draws_color => 0,
            _ => block.written,
        } | (probed & block.shaded);

        let place = self.wave.count % BLOCKS;
        let joins = wanted != 0 || (block.shaded != 0 && !key.units.is_empty());
        if joins {
            if !std::mem::replace(&mut self.set_up, true) {
                self.shader.interpolators.set_up(&key.context.layout, self.draw.slots, triangle.vertices);
            }
            self.shader.interpolators.place(place, corner);
            if let Some((PixelKind::Color, values)) = values {
                *self.shader.registers[Register::PRIMARY].block_mut(place) = values.strips(simd);
            }
            if RARE && key.writes_late {
                self.waiting.push(tested);
            }
            let wave = &mut self.wave;
            wave.records[place] = index;
            wave.colors[place] = (color_index, (primitive, y));
            (wave.covered[place], wave.shaded[place], wave.wanted[place]) = (covered, block.shaded, wanted);
            wave.count = place + 1;
        }
        if probed != 0 {
            let block = *block;
            self.finish_probed(&block, triangle, &tested, probed, wanted);
        } else if self.wave.count == BLOCKS {
            self.flush();
        }
    }

    /// Records the pixels that hierarchical Z rejects as a block of their own, and gives the rest.
    #[inline(always)]
    fn cull<const RARE: bool>(&mut self, block: Block, triangle: &Triangle, plane: &z::Plane) -> PixelMask {
        let (Some(DrawPlan { hier_z: Some(test), .. }), Some(buffer)) = (&self.draw.key.depth, &mut self.band.depth)
        else {
            return block.covered;
        };
        let outcome = buffer.test_hier_z(test, plane, &{ block });
        let covered = match outcome {
            Outcome::Draw => return block.covered,
            Outcome::RejectPart(pixels) => pixels,
            Outcome::Reject | Outcome::RejectedWithRegion => block.covered,
        };
        let culled_with_region = outcome == Outcome::RejectedWithRegion;
        let culled = Block { covered, culled: true, culled_with_region, ..block };
        if let Some((x, y)) = self.band.outputs.probe.filter(|&pixel| RARE && probe::probed(Some(pixel), &culled) != 0)
        {
            self.band.probe(&culled, Fate::HierZ, [0, plane.at(x, y)], Some(self.draw.detail(triangle)));
        }
        self.band.record.blocks.push(culled);
        block.covered & !covered
    }

    /// Finishes a block that is alone in its wave, and tells what became of its probed pixel.
    #[cold]
    fn finish_probed(
        &mut self,
        block: &Block,
        triangle: &Triangle,
        tested: &Tested<S>,
        probed: PixelMask,
        wanted: PixelMask,
    ) {
        let (key, lane, is_shaded) = (self.draw.key, probed.trailing_zeros(), probed & wanted != 0);
        let destination = self.band.color(block).0[lane as usize].to_le_bytes();
        self.shader.trace = is_shaded.then(|| Trace::new(lane));
        let alive = self.flush()[0];
        let shading = self.shader.trace.take().and_then(|trace| trace.finish(key));
        let color = if is_shaded { self.shader.registers[self.draw.key.result].pixel(0, lane) } else { 0 };
        let tests =
            [(alive, Fate::AlphaTest), (tested.stencil_passed, Fate::Stencil), (tested.depth_passed, Fate::Depth)];
        let failed = tests.into_iter().find(|(passed, _)| passed & probed == 0);
        let depth = tested.depths[lane as usize / 16][lane as usize % 16];
        let (blend, logic) = (key.context.state.blend, key.context.state.output.logic);
        let write = (failed.is_none() && key.output.is_some()).then_some(WriteDetail { destination, blend, logic });
        let detail = FragmentDetail { shading, write, ..self.draw.detail(triangle) };
        self.band.probe(block, failed.map_or(Fate::Written, |(_, fate)| fate), [color, depth], Some(detail));
    }

    /// Takes the wave through the colour stages, and gives the pixels that passed the alpha test.
    #[inline(never)]
    pub fn flush(&mut self) -> PerBlock<PixelMask> {
        let mut alive = [PixelMask::MAX; BLOCKS];
        if self.wave.count == 0 {
            return alive;
        }
        self.simd.vectorize(
            #[inline(always)]
            || {
                let (simd, key, wave, shader) = (self.simd, self.draw.key, &self.wave, &mut *self.shader);
                shader.texture(key, &wave.covered, Request { shaded: &wave.shaded, wanted: &wave.wanted });
                if wave.wanted != [0; BLOCKS] {
                    shader.combine(key, &wave.wanted);
                }
                let mut written = [0; BLOCKS];
                for place in 0..wave.count.min(BLOCKS) {
                    let block = &mut self.band.record.blocks[wave.records[place]];
                    (block.footprints, block.samples) =
                        (shader.sampler.footprints.counts[place], shader.sampler.footprints.samples[place]);
                    if let Some(test) = &key.alpha_test {
                        let alpha = each_strip!(|row| shader.registers[key.result].block(place)[row] >> 24);
                        let reference = [u32x16::splat(simd, test.reference.into()); 4];
                        alive[place] = z::compare(test.compare, &alpha, &reference);
                        for unit in &key.units {
                            if let Some(color_key) = unit.color_key {
                                let texels = shader.registers[Register::texel(unit.stage)].block(place);
                                alive[place] &=
                                    z::compare(Compare::NotEqual, texels, &[u32x16::splat(simd, color_key); 4]);
                            }
                        }
                        alive[place] |= !wave.wanted[place];
                        block.written &= alive[place];
                    }
                    if let (Some(tested), Some(plan), Some(buffer)) =
                        (self.waiting.get(place), &key.depth, &mut self.band.depth)
                    {
                        tested.store(simd, plan, buffer, block, block.covered & alive[place]);
                    }
                    written[place] = block.written;
                }
                shader.sampler.footprints.move_to(&mut self.band.record.footprints);
                if let Some(output) = key.output.as_ref().filter(|_| self.draws_color) {
                    output.write(
                        simd,
                        &mut shader.registers,
                        &Strips::of(simd, &written),
                        &wave.colors,
                        &mut self.diffusion,
                        self.band.color_blocks,
                    );
                }
            },
        );
        (self.wave.count, self.wave.covered, self.wave.shaded, self.wave.wanted) = Default::default();
        self.waiting.clear();
        alive
    }
}
