//! A plain scalar pipeline: one pixel at a time, in the chip's order, straight from the state.
//!
//! It is given the driver's jobs, the triangles that the transform makes of them, and the texels as the store holds them.
//! From there on, setup included, it shares no code with the kernel.

mod color;
mod setup;
mod texture;

use super::{Renderer, Tally};
use crate::texture::store::BoundTexture;
use crate::{Surfaces, TextureStore, blit};
use color::{Ditherer, ROUNDING, Rgba};
use fillrate_chip::Chip;
use fillrate_frontend::{ClearJob, Context, DrawJob, Job, PixelRect, SurfaceInfo};
use fillrate_stream::{Compare, DepthBias, PixelKind, StencilFace, StencilOp, SurfaceFormat};
use fillrate_transform::{Geometry, Layout, Triangle, Vec4};
use setup::{Point, Setup};
use std::array::from_fn;

pub struct Oracle {
    width: u32,
    max_depth: u32,
    color: Vec<Rgba>,
    depth: Vec<u32>,
    stencil: Vec<u8>,
    textures: TextureStore,
    ditherer: Ditherer,
    pub tallies: Vec<Tally>,
}

/// One sample of one triangle.
#[derive(Clone, Copy)]
struct Fragment<'a> {
    context: &'a Context,
    textures: &'a [Option<BoundTexture>],
    setup: &'a Setup,
    pixel: [u32; 2],
    /// The offsets from the triangle's base vertex, times w.
    at: [f32; 2],
    w: f32,
    /// The first and the last column of the pixels that the triangle covers in its 2x2 quad, and the same of rows.
    quad: [[u32; 2]; 2],
}

impl Fragment<'_> {
    /// The same triangle, at the middle of the quad's covered pixels.
    fn middle_of_quad(&self) -> Self {
        let (at, w) = self.setup.perspective(self.quad.map(|[first, last]| 128 * i64::from(first + last) + 128));
        Self { at, w, ..*self }
    }

    fn change(&self, slot: usize) -> Vec4 {
        self.setup.slots[slot].map(|[_, across, down]| self.at[0] * across + self.at[1] * down)
    }

    fn value(&self, slot: usize) -> Vec4 {
        let change = self.change(slot);
        from_fn(|i| change[i] + self.setup.slots[slot][i][0])
    }
}

/// Clamps, and takes NaN for `least`.
fn clamp(value: f32, least: f32, most: f32) -> f32 {
    value.max(least).min(most)
}

fn passes<T: Ord>(compare: Compare, incoming: T, stored: T) -> bool {
    match compare {
        Compare::Never => false,
        Compare::Less => incoming < stored,
        Compare::Equal => incoming == stored,
        Compare::LessEqual => incoming <= stored,
        Compare::Greater => incoming > stored,
        Compare::NotEqual => incoming != stored,
        Compare::GreaterEqual => incoming >= stored,
        Compare::Always => true,
    }
}

/// The place that lies so many eighths from the centre of a pixel.
fn place(pixel: [u32; 2], eighths: [i32; 2]) -> Point {
    from_fn(|axis| 256 * i64::from(pixel[axis]) + 128 + 32 * i64::from(eighths[axis]))
}

/// The value of a pixel rectangle that lies under the centre of a pixel.
fn value_under(PixelRect { quad, values, .. }: &PixelRect, pixel: [u32; 2]) -> u32 {
    let [column, row] = from_fn(|axis| {
        let from_corner = pixel[axis] as f32 + 0.5 - quad.position[axis];
        clamp(from_corner / quad.zoom[axis], 0.0, (quad.size[axis] - 1) as f32) as usize
    });
    values[row * quad.size[0] + column]
}

fn apply(face: &StencilFace, op: StencilOp, old: u8) -> u8 {
    let new = match op {
        StencilOp::Keep => old,
        StencilOp::Zero => 0,
        StencilOp::Replace => face.reference,
        StencilOp::Increment => old.saturating_add(1),
        StencilOp::Decrement => old.saturating_sub(1),
        StencilOp::Invert => !old,
        StencilOp::IncrementWrap => old.wrapping_add(1),
        StencilOp::DecrementWrap => old.wrapping_sub(1),
    };
    new & face.write_mask | old & !face.write_mask
}

impl Oracle {
    pub fn new(chip: &Chip) -> Self {
        let (color, depth, stencil, textures, tallies) = Default::default();
        let ditherer = Ditherer::new(chip.raster.dither_method);
        Self { width: 0, max_depth: 0, color, depth, stencil, textures, ditherer, tallies }
    }

    /// A triangle's depth at any place that it covers, given the positions of its vertices.
    fn depth_over<'a>(
        &self,
        job: &DrawJob,
        triangle: &Triangle,
        setup: &'a Setup,
        positions: [Vec4; 3],
    ) -> impl Fn(Point) -> u32 + use<'a> {
        let (state, max) = (&job.context.state, self.max_depth);
        let [near, far] = state.viewport.depth.map(|depth| setup::steps(depth, max));
        let limits = if state.viewport.clip_depth { [0, max] } else { [near.min(far), near.max(far)] };
        let bias = if triangle.biased { state.polygons.bias } else { DepthBias::default() };
        let w_range = state.depth.and_then(|depth| depth.w_range).filter(|_| job.pixels().is_none());
        let w_steps = w_range.map(|[near, far]| move |w: f32| (w - near) * (max as f32 / (far - near)));
        let plane = match w_steps {
            None => setup.depth(positions.map(|p| p[2]), bias, max, limits),
            Some(steps) => setup.depth(
                positions.map(|p| steps(1.0 / p[3]) / max as f32),
                DepthBias { slope: 0.0, ..bias },
                max,
                limits,
            ),
        };
        move |place| match (w_steps, plane.range.map(|depth| depth as f32)) {
            (None, _) => plane.at(place),
            (Some(steps), [least, most]) => {
                clamp(steps(setup.perspective(place).1) + (bias.steps + 0.5), least, most) as u32
            }
        }
    }

    fn fragment(
        &mut self,
        fragment: &Fragment,
        triangle: &Triangle,
        depth: u32,
        own: Option<(PixelKind, u32)>,
        tally: &mut Tally,
    ) {
        let (state, pixel) = (&fragment.context.state, (fragment.pixel[1] * self.width + fragment.pixel[0]) as usize);
        tally.covered += 1;
        let (primary, depth) = match own {
            Some((PixelKind::Stencil, value)) => {
                let face = state.stencil.unwrap_or_default().front.with_reference(value as u8);
                self.stencil[pixel] = apply(&face, StencilOp::Replace, self.stencil[pixel]);
                tally.written += 1;
                return;
            }
            Some((PixelKind::Color, value)) => (Some(color::unpack(value)), depth),
            Some((PixelKind::Depth, value)) => (None, value >> self.max_depth.leading_zeros()),
            _ => (None, depth),
        };
        let primary = primary.unwrap_or_else(|| fragment.value(Layout::PRIMARY).map(color::to_byte));
        let source = color::shade(fragment, primary, &texture::texels(fragment, tally));
        if state.alpha_test.as_ref().is_some_and(|test| !passes(test.compare, source[3], test.reference.into())) {
            return;
        }
        let depth_passes = state.depth.is_none_or(|test| passes(test.compare, depth, self.depth[pixel]));
        if let Some(stencil) = state.stencil {
            let (face, old) = (stencil.back.filter(|_| triangle.back).unwrap_or(stencil.front), self.stencil[pixel]);
            if !passes(face.compare, face.reference & face.read_mask, old & face.read_mask) {
                self.stencil[pixel] = apply(&face, face.fail, old);
                return;
            }
            self.stencil[pixel] = apply(&face, if depth_passes { face.pass } else { face.depth_fail }, old);
        }
        if depth_passes {
            tally.written += 1;
            if state.depth.is_some_and(|test| test.write) {
                self.depth[pixel] = depth;
            }
            self.color[pixel] = color::output(fragment, source, self.color[pixel], &mut self.ditherer);
        }
    }

    fn draw(&mut self, job: DrawJob) {
        let (mut geometry, mut tally) = (Geometry::default(), Tally::default());
        job.add_to(&mut geometry);
        let textures: Vec<_> =
            job.context.textures.iter().map(|binding| self.textures.bind(binding.as_ref()?)).collect();
        let (context, samples) = (&*job.context, job.context.color.samples);
        for triangle in &geometry.triangles {
            let vertices = triangle.vertices.map(|vertex| &geometry.slots[vertex as usize..][..context.layout.slots]);
            let setup = &Setup::new(vertices);
            let depth = self.depth_over(&job, triangle, setup, vertices.map(|slots| slots[Layout::POSITION]));
            let ([left, right], [top, bottom]) = (triangle.columns.map(u32::from), triangle.rows.map(u32::from));
            let stipple = context.state.polygons.stipple.as_deref().filter(|_| triangle.filled);
            let own = |pixel| job.pixels().map(|rect| (rect.kind, value_under(rect, pixel)));
            let covers = |&[x, y]: &[u32; 2]| {
                let pixel = [x, y];
                let [column, row] = from_fn(|axis| pixel[axis] / samples.grid[axis] % 32);
                (left..=right).contains(&x)
                    && (top..=bottom).contains(&y)
                    && setup.covers(place(pixel, samples.offset(pixel)))
                    && stipple.is_none_or(|rows| rows[row as usize] >> column & 1 == 1)
                    && own(pixel) != Some((PixelKind::Bitmap, 0))
            };
            for y in top..=bottom {
                self.ditherer.start_row(y);
                for pixel @ [x, _] in (left..=right).map(|x| [x, y]).filter(covers) {
                    let mates = [[x ^ 1, y], [x, y ^ 1], [x ^ 1, y ^ 1]].into_iter().filter(covers);
                    let quad = mates.fold(pixel.map(|at| [at; 2]), |quad, mate| {
                        from_fn(|axis| [quad[axis][0].min(mate[axis]), quad[axis][1].max(mate[axis])])
                    });
                    let (at, w) = setup.perspective(place(pixel, samples.shading_offset(pixel)));
                    let fragment = Fragment { context, textures: &textures, setup, pixel, at, w, quad };
                    self.fragment(
                        &fragment,
                        triangle,
                        depth(place(pixel, samples.offset(pixel))),
                        own(pixel),
                        &mut tally,
                    );
                }
            }
        }
        self.tallies.push(tally);
    }

    fn clear(&mut self, ClearJob { clear, color, rect, .. }: ClearJob) {
        for pixel in (rect.y..rect.bottom())
            .flat_map(|y| (rect.x..rect.right()).map(move |x| (y * color.width as i32 + x) as usize))
        {
            if let Some(new) = clear.color {
                let new = color::storable(new.map(color::to_byte), color.format, ROUNDING);
                self.color[pixel] = color::masked(new, self.color[pixel], clear.color_mask);
            }
            self.depth[pixel] = clear.depth.map_or(self.depth[pixel], |depth| setup::steps(depth, self.max_depth));
            let old = self.stencil[pixel];
            self.stencil[pixel] = clear.stencil.map_or(old, |new| new & clear.stencil_mask | old & !clear.stencil_mask);
        }
    }

    fn create_surface(&mut self, surface: &SurfaceInfo) {
        let pixels = (surface.width * surface.height) as usize;
        self.width = surface.width;
        if surface.format.is_depth() {
            self.max_depth = if surface.format == SurfaceFormat::Depth16 { 0xffff } else { 0xff_ffff };
            (self.depth, self.stencil) = (vec![self.max_depth; pixels], vec![0; pixels]);
        } else {
            self.color = vec![color::storable([0; 4], surface.format, ROUNDING); pixels];
        }
    }
}

impl Renderer for Oracle {
    /// The random streams have one window, and copy only into textures.
    fn run(&mut self, job: Job) {
        match job {
            Job::CreateSurface { surface, .. } => self.create_surface(&surface),
            Job::CreateLevel(level) => self.textures.create_level(&level),
            Job::Blit(job) => blit(&job, &mut Surfaces::default(), &mut self.textures),
            Job::Clear(job) => self.clear(*job),
            Job::Draw(job) => self.draw(job),
            _ => {}
        }
    }

    fn read(&self, surface: &SurfaceInfo) -> Vec<u32> {
        match surface.format.is_depth() {
            false => self.color.iter().map(|color| u32::from_le_bytes(color.map(|channel| channel as u8))).collect(),
            _ => {
                self.depth.iter().zip(&self.stencil).map(|(depth, &stencil)| depth | u32::from(stencil) << 24).collect()
            }
        }
    }
}
