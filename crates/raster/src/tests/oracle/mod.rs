//! A plain scalar pipeline: one pixel at a time, in the chip's order, straight from the state.
//!
//! It shares the product's triangles and their setup, and nothing that is done for each pixel.

mod color;
mod texture;

use super::{Renderer, Tally};
use crate::interpolate::{Gradient, Perspective};
use crate::texture::store::BoundTexture;
use crate::traverse::value_at;
use crate::{Surfaces, TextureStore, blit};
use color::Rgba;
use fillrate_depth::z::{self, Plane};
use fillrate_frontend::{ClearJob, Context, DrawJob, Job, Shape, SurfaceInfo};
use fillrate_stream::{Compare, DepthBias, PixelKind, StencilFace, StencilOp, SurfaceFormat};
use fillrate_transform::{Geometry, Layout, Triangle, Vec4};

#[derive(Default)]
pub struct Oracle {
    width: u32,
    max_depth: u32,
    color: Vec<Rgba>,
    depth: Vec<u32>,
    stencil: Vec<u8>,
    textures: TextureStore,
    pub tallies: Vec<Tally>,
}

/// One pixel of one triangle.
struct Fragment<'a> {
    context: &'a Context,
    textures: &'a [Option<BoundTexture>],
    slots: &'a [Vec4],
    perspective: Perspective,
    pixel: [u32; 2],
    /// The offsets from the triangle's base vertex, times w.
    at: [f32; 2],
    w: f32,
}

impl<'a> Fragment<'a> {
    fn new(
        context: &'a Context,
        textures: &'a [Option<BoundTexture>],
        slots: &'a [Vec4],
        triangle: &Triangle,
        pixel: [u32; 2],
    ) -> Self {
        let perspective = Perspective::new(slots, triangle.vertices);
        let [x, y] = [0, 1].map(|axis| pixel[axis] as f32 + perspective.origin[axis]);
        let w = 1.0 / (x * perspective.rhw[1] + y * perspective.rhw[2] + perspective.rhw[0]);
        Self { context, textures, slots, perspective, pixel, at: [x * w, y * w], w }
    }

    fn gradient(&self, slot: usize) -> Gradient {
        self.perspective.gradient(self.slots, slot)
    }

    fn change(&self, slot: usize) -> Vec4 {
        let gradient = self.gradient(slot);
        std::array::from_fn(|i| self.at[0] * gradient.dx[i] + self.at[1] * gradient.dy[i])
    }

    fn value(&self, slot: usize) -> Vec4 {
        std::array::from_fn(|i| self.change(slot)[i] + self.gradient(slot).base[i])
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

fn covers(corners: [[i32; 2]; 3], [x, y]: [u32; 2]) -> bool {
    (0..3).all(|edge| {
        let [[ax, ay], [bx, by]] = [corners[edge], corners[(edge + 1) % 3]].map(|corner| corner.map(i64::from));
        let side = (bx - ax) * (i64::from(y) * 256 + 128 - ay) - (by - ay) * (i64::from(x) * 256 + 128 - ax);
        let (is_top, is_left) = (ay == by && bx > ax, by < ay);
        side > 0 || (side == 0 && (is_top || is_left))
    })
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
    fn depth_of(&self, fragment: &Fragment, triangle: &Triangle, corners: [[i32; 2]; 3], is_rect: bool) -> u32 {
        let (state, max) = (&fragment.context.state, self.max_depth);
        let positions = triangle.vertices.map(|vertex| fragment.slots[vertex as usize]);
        let [near, far] = state.viewport.depth.map(|depth| z::quantize(depth, max));
        let limits = if state.viewport.clip_depth { [0, max] } else { [near.min(far), near.max(far)] };
        let bias = if triangle.biased { state.polygons.bias } else { DepthBias::default() };
        let Some([near, far]) = state.depth.and_then(|depth| depth.w_range).filter(|_| !is_rect) else {
            return Plane::new(corners, positions.map(|p| p[2]), bias, max, limits)
                .at(fragment.pixel[0], fragment.pixel[1]);
        };
        let scale = max as f32 / (far - near);
        let depths = positions.map(|position| (1.0 / position[3] - near) * scale / max as f32);
        let [least, most] = Plane::new(corners, depths, DepthBias { slope: 0.0, ..bias }, max, limits).range;
        clamp((fragment.w - near) * scale + (bias.steps + 0.5), least as f32, most as f32) as u32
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
            self.color[pixel] = color::output(fragment, source, self.color[pixel]);
        }
    }

    fn draw(&mut self, job: DrawJob) {
        let (mut geometry, mut tally) = (Geometry::default(), Tally::default());
        job.add_to(&mut geometry);
        let textures: Vec<_> =
            job.context.textures.iter().map(|binding| self.textures.bind(binding.as_ref()?)).collect();
        for triangle in &geometry.triangles {
            let corners =
                triangle.vertices.map(|vertex| geometry.slots[vertex as usize]).map(|p| [p[0] as i32, p[1] as i32]);
            let ([left, right], [top, bottom]) = (triangle.columns.map(u32::from), triangle.rows.map(u32::from));
            let stipple = job.context.state.polygons.stipple.as_deref().filter(|_| triangle.filled);
            for [x, y] in (top..=bottom).flat_map(|y| (left..=right).map(move |x| [x, y])) {
                let own =
                    if let Shape::Pixels(rect) = &job.shape { Some((rect.kind, value_at(rect, x, y))) } else { None };
                let stippled_out = stipple.is_some_and(|rows| rows[y as usize % 32] >> (x % 32) & 1 == 0);
                if covers(corners, [x, y]) && !stippled_out && own != Some((PixelKind::Bitmap, 0)) {
                    let fragment = Fragment::new(&job.context, &textures, &geometry.slots, triangle, [x, y]);
                    let depth = self.depth_of(&fragment, triangle, corners, own.is_some());
                    self.fragment(&fragment, triangle, depth, own, &mut tally);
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
                let new = color::storable(new.map(color::to_byte), color.format, 8);
                self.color[pixel] = color::masked(new, self.color[pixel], clear.color_mask);
            }
            self.depth[pixel] = clear.depth.map_or(self.depth[pixel], |depth| z::quantize(depth, self.max_depth));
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
            self.color = vec![color::storable([0; 4], surface.format, 8); pixels];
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
            Job::Clear(job) => self.clear(job),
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
